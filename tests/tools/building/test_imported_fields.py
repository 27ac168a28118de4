"""Test creating a workflow from another instance's export."""

import json

from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, generate_unique_name


def test_create_from_foreign_export_reports_missing_ids_and_keeps_tags(key_agent, rest_client):
    existing_id, tag_name = (
        rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
        generate_unique_name(),
    )

    def build_call_node(name, workflow_id):
        return build_node(
            name, "executeWorkflow", 1.2, {"workflowId": {"__rl": True, "mode": "id", "value": workflow_id}}
        )

    table = {"operation": "get", "dataTableId": {"__rl": True, "mode": "list", "value": "TableElsewhere01"}}
    nodes = [build_call_node("Here", existing_id), build_call_node("Gone", "FlowElsewhere001")]
    export = build_linear_workflow(build_webhook_node(), *nodes, build_node("Rows", "dataTable", 1, table))
    export |= {"settings": {"errorWorkflow": "FlowElsewhere002"}, "tags": [{"id": "foreign", "name": tag_name}]}
    reply = key_agent.call("create_workflow_from_code", code=json.dumps(export))
    missing = [finding.get("nodeName") for finding in reply["setup"] if finding["code"] == "unknown_reference"]
    [tag] = rest_client.get_workflow(reply["workflowId"])["tags"]
    assert (missing, tag["name"]) == ([None, "Gone", "Rows"], tag_name)
    for path in (f"/workflows/{reply['workflowId']}", f"/workflows/{existing_id}", f"/tags/{tag['id']}"):
        rest_client.request_public_api("DELETE", path)
