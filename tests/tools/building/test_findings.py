"""Test how each type of finding affects validation, creation and editing on real n8n."""

import json

import pytest

from tests.domain.validation.builders import (
    URL,
    build_agent_workflow_with_http_tools,
    build_chain,
    build_code_node,
    build_node,
    build_request_node,
    build_set_node,
)
from tests.support.rest_client import generate_unique_name

NEXT_NODE = build_node("Next", "noOp")
MCP_SERVER_WORKFLOW = build_chain(
    build_node("Server", "@mcpTrigger", path="cases", authentication="bearerAuth"),
    start=False,
    extra=[build_node("Look", "httpRequestTool", url=URL)],
    links=[("Look", "Server", "ai_tool")],
)


def test_validate_with_valid_javascript_has_no_warning(key_agent):
    workflow = build_chain(
        build_code_node("return [{json:{a:{b:$('Start').first().json}}}]"), build_set_node("={{ `${$json.a}!` }}")
    )
    reply = key_agent.call("validate_workflow", code=json.dumps(workflow))
    assert reply["valid"]
    assert not reply.get("warnings")


@pytest.mark.parametrize(
    "workflow", [build_agent_workflow_with_http_tools("Look"), MCP_SERVER_WORKFLOW], ids=["agent", "server"]
)
def test_update_treats_sub_nodes_as_connected(key_agent, workflow):
    created = key_agent.call("create_workflow_from_code", code=json.dumps(workflow))
    rename = {"type": "renameNode", "oldName": "Look", "newName": "Find"}
    edited = key_agent.call("update_workflow", workflowId=created["workflowId"], operations=[rename])
    assert "unreachable_node" not in json.dumps([created, edited])


def test_unknown_community_node_warns_once_and_is_saved(key_agent, rest_client):
    source = json.dumps(build_chain(build_node("Spin", "n8n-nodes-acme.widget", operation="spin")))
    reply = key_agent.call("validate_workflow", code=source)
    assert (reply["valid"], [warning["code"] for warning in reply["warnings"]]) == (True, ["unchecked_node"])
    stored = rest_client.get_workflow(key_agent.call("create_workflow_from_code", code=source)["workflowId"])
    assert stored["nodes"][1]["parameters"] == {"operation": "spin"}


def test_create_with_object_instead_of_list_is_rejected(key_agent, rest_client):
    name, route = generate_unique_name(), build_node("Route", "switch", rules={"values": {"outputKey": "a"}})
    message = key_agent.call_expecting_error(
        "create_workflow_from_code", code=json.dumps(build_chain(route)), name=name
    )
    assert "rules.values" in message and "[{conditions" in message
    assert rest_client.request_public_api("GET", "/workflows", name=name)["data"] == []


def test_validate_reports_node_and_fix_for_each_finding(key_agent):
    workflow = build_chain(
        build_request_node(retryOnFail=True),
        build_node("Agent", "@agent"),
        extra=[NEXT_NODE],
        links=[("Get", "Next", "main", 1)],
    )
    reply = key_agent.call("validate_workflow", code=json.dumps(workflow))
    [output, model], [setting] = reply["errors"], reply["warnings"]
    assert not reply["valid"]
    assert "'Get'" in output and "continueErrorOutput" in output
    assert "'Agent'" in model and "ai_languageModel" in model
    assert (setting["nodeName"], setting["parameterPath"]) == ("Get", "retryOnFail")


def test_update_with_unsupported_type_version_lists_supported_versions(key_agent):
    created = key_agent.call("create_workflow_from_code", code=json.dumps(build_chain(NEXT_NODE)))
    add = {"type": "addNode", "node": build_set_node("a") | {"typeVersion": 9}}
    assert "3.3, 3.4" in key_agent.call_expecting_error(
        "update_workflow", workflowId=created["workflowId"], operations=[add]
    )


def test_update_is_blocked_only_by_new_errors(key_agent, rest_client):
    workflow_id = rest_client.create_workflow(
        build_chain(build_node("Get", "httpRequest", {"position": [200, 0]}), start=False)
    )
    rename = {"type": "renameNode", "oldName": "Get", "newName": "Fetch"}
    key_agent.call("update_workflow", workflowId=workflow_id, operations=[rename])
    assert rest_client.get_workflow(workflow_id)["nodes"][0]["name"] == "Fetch"
    invalid_operation = {"type": "setNodeParameter", "nodeName": "Fetch", "path": "/url", "value": "={{ 1 + }}"}
    assert "expression_syntax" in key_agent.call_expecting_error(
        "update_workflow", workflowId=workflow_id, operations=[invalid_operation]
    )
