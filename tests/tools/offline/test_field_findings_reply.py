"""The field findings in the replies of the tools that validate and update a workflow."""

CODE = """
const hook = trigger({type: 'n8n-nodes-base.webhook', version: 2, config: {name: 'Hook', parameters: {path: 'p'}}});
const prepare = node({type: 'n8n-nodes-base.set', version: 3.4, config: {name: 'Prepare', parameters: {
    assignments: {assignments: [{id: '1', name: 'parcel', type: 'string', value: '={{ $json.body.id }}'}]}}}});
const book = node({type: 'n8n-nodes-base.httpRequest', version: 4.2,
    config: {name: 'Book', parameters: {url: '=https://example.com/{{ $json.parcel }}'}}});
export default workflow('parcels', 'Parcels').add(hook).to(prepare).to(book);
"""


def test_validate_workflow_misspelled_field_is_valid_with_warning(call_tool):
    reply = call_tool("validate_workflow", code=CODE.replace("$json.parcel", "$json.parcle"))
    assert reply["valid"] is True
    assert "Did you mean 'parcel'?" in str(reply)


def test_update_workflow_renamed_field_names_its_reader(call_tool):
    workflow_id = call_tool("create_workflow_from_code", code=CODE)["workflowId"]
    path = "/assignments/assignments/0/name"
    operation = {"type": "setNodeParameter", "nodeName": "Prepare", "path": path, "value": "parcelId"}
    reply = str(call_tool("update_workflow", workflowId=workflow_id, operations=[operation]))
    assert "'Book'" in reply
    assert "Did you mean 'parcelId'?" in reply
