"""Test the `test` argument of create_workflow_from_code and update_workflow on real n8n."""

import json

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node

CASES = [{"Hook": [{"items": [{"body": {"id": number}}]}]} for number in (1, 2)]


def build_request_workflow():
    parameters = {"method": "DELETE", "url": "=https://example.com/{{ $json.body.id }}"}
    return build_linear_workflow(build_webhook_node(), build_node("Call", "httpRequest", 4.2, parameters))


def build_url_operations(url):
    return [{"type": "setNodeParameter", "nodeName": "Call", "path": "/url", "value": url}]


def test_create_and_update_with_test_report_it_and_keep_a_failing_draft(key_agent, rest_client):
    created = key_agent.call(
        "create_workflow_from_code", code=json.dumps(build_request_workflow()), test={"cases": CASES}
    )
    workflow_id = created["workflowId"]
    assert created["test"]["status"] == "success"
    assert [line for line in created["test"]["outline"].splitlines() if "Call " in line] == [
        "Call template: {method:'DELETE',url:?}",
        " Call would send ('https://example.com/1')",
        " Call would send ('https://example.com/2')",
    ]

    edit = {"workflowId": workflow_id, "operations": build_url_operations("={{ $json.body.id }}")}
    failed = key_agent.call("update_workflow", **edit, test={"mocks": CASES[0], "view": "full"})["test"]
    assert (failed["status"], failed["diagnosis"]["nodeName"]) == ("error", "Call")

    edit["operations"] = build_url_operations("https://example.com/last")
    refused = key_agent.call("update_workflow", **edit, test={"replay": {"last": 1}})["test"]
    assert (refused["status"], "no saved production execution" in refused["error"]) == ("error", True)
    assert rest_client.get_workflow(workflow_id)["nodes"][1]["parameters"]["url"] == "https://example.com/last"


def test_update_with_unusable_test_saves_nothing(key_agent, rest_client, instance):
    workflow_id = rest_client.create_workflow(build_request_workflow())
    before = rest_client.get_workflow(workflow_id)
    edit = {"workflowId": workflow_id, "operations": build_url_operations("https://example.com/a")}
    for arguments, message in (
        ({"test": {"mockWrites": True}}, "test_workflow has no argument 'mockWrites'"),
        ({"test": {"hotfix": edit["operations"]}}, "omit its hotfix"),
        ({"test": {"cases": CASES}, "publish": True}, "live before `test` has run"),
        ({"test": {"cases": CASES}, "target": "published"}, "live before `test` has run"),
    ):
        assert message in key_agent.call_expecting_error("update_workflow", **edit, **arguments)
    assert "test" not in key_agent.call("update_workflow", **edit, test={"cases": CASES}, dryRun=True)
    with start_server(build_environment(instance), "--deny", "test_workflow") as agent:
        assert "`test` cannot be run" in agent.call_expecting_error("update_workflow", **edit, test={"cases": CASES})
    assert rest_client.get_workflow(workflow_id) == before
