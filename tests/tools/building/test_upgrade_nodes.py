"""Test the `upgradeNodes` operation of `update_workflow` on a real n8n."""

from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, wait_until

COUNTER_CODE = """const data = getWorkflowStaticData('node');
data.runs = (data.runs ?? 0) + 1;
return [{json: {runs: data.runs}}];"""


def test_upgrade_nodes_on_published_workflow_keeps_static_data(key_agent, rest_client):
    webhook = build_webhook_node(responseMode="lastNode")
    workflow = build_linear_workflow(webhook, build_node("Count", "function", 1, {"functionCode": COUNTER_CODE}))
    workflow_id = rest_client.create_workflow(workflow, publish=True)
    path = f"/webhook/{webhook['parameters']['path']}"
    try:
        assert rest_client.http.post(path).json() == {"runs": 1}
        wait_until(lambda: (rest_client.get_workflow(workflow_id)["staticData"] or {}).get("node:Count"))
        reply = key_agent.call(
            "update_workflow", workflowId=workflow_id, operations=[{"type": "upgradeNodes"}], publish=True
        )
        assert "Upgraded: 'Count' (code, same script but for $getWorkflowStaticData)." in reply["note"]
        assert ("No node is left" in reply["note"]) == all(
            warning["code"] != "removed_in_n8n3" for warning in reply["validationWarnings"]
        )
        assert rest_client.get_workflow(workflow_id)["activeVersion"]["nodes"][1]["type"] == "n8n-nodes-base.code"
        wait_until(lambda: rest_client.is_path_registered(path))
        assert rest_client.http.post(path).json() == {"runs": 2}
    finally:
        rest_client.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")


def test_upgrade_nodes_with_names_reports_skipped_node_and_rejects_unknown_name(key_agent, rest_client):
    nodes = build_node("Timer", "interval"), build_node("Orbit", "orbit"), build_node("Other", "function")
    workflow_id = rest_client.create_workflow(build_linear_workflow(*nodes))
    operation = {"type": "upgradeNodes", "nodeNames": ["Timer", "Orbit"]}
    reply = key_agent.call("update_workflow", workflowId=workflow_id, operations=[operation])
    warnings = {(warning["code"], warning["nodeName"]) for warning in reply["validationWarnings"]}
    assert warnings >= {("upgrade_difference", "Timer"), ("manual_upgrade", "Orbit"), ("removed_in_n8n3", "Other")}
    operations = [operation | {"nodeNames": ["Timr"]}]
    error = key_agent.call_expecting_error("update_workflow", workflowId=workflow_id, operations=operations)
    assert "no node named 'Timr'" in error
