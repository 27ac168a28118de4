"""The handlers that validate, create and update workflows, and those that describe nodes and the SDK."""

from unittest.mock import ANY

import pytest

from tests.support.rest_client import build_set_node, build_webhook_node
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow

CODE = """
const start = trigger({type: 'n8n-nodes-base.manualTrigger', version: 1, config: {name: 'Start'}});
const fetch = node({type: 'n8n-nodes-base.httpRequest', version: 4.2,
    config: {name: 'Fetch', parameters: {url: 'https://example.com/orders'}}});
export default workflow('orders', 'Orders').add(start).to(fetch);
"""
SET_URL = {"type": "setNodeParameter", "nodeName": "Fetch", "path": "/url", "value": "https://example.com/v2"}


def test_validate_workflow_with_valid_code_sends_no_api_request(n8n, call_tool):
    assert call_tool("validate_workflow", code=CODE) == {"valid": True, "nodeCount": 2}
    assert (n8n.list_reads(), n8n.list_writes()) == ([], [])


def test_validate_node_config_without_required_parameter_reports_its_path(call_tool):
    node_type = "n8n-nodes-base.httpRequest"
    error = {"code": "missing_required", "path": "parameters.url", "message": ANY}
    assert call_tool("validate_node_config", nodes=[{"type": node_type, "typeVersion": 4.2}]) == {
        "valid": False,
        "results": [{"index": 0, "type": node_type, "valid": False, "errors": [error]}],
    }


def test_create_workflow_from_code_creates_workflow_available_in_mcp(n8n, call_tool):
    assert call_tool("create_workflow_from_code", code=CODE) == {
        "workflowId": "workflow1",
        "name": "Orders",
        "nodeCount": 2,
        "url": "http://n8n.test/workflow/workflow1",
        "autoAssignedCredentials": [],
        "targetProject": {"id": "project1", "name": "Owner <owner@example.com>", "type": "personal"},
    }
    start_node = {
        "id": ANY,
        "name": "Start",
        "type": "n8n-nodes-base.manualTrigger",
        "typeVersion": 1,
        "parameters": {},
        "position": [0, 0],
    }
    expected = build_workflow(nodes=[start_node, build_fetch_node(id=ANY, position=[224, 0])])
    assert n8n.list_writes() == [("POST", "/workflows", expected)]


def test_update_workflow_of_published_workflow_saves_only_draft(n8n, call_tool, published_workflow):
    assert call_tool("update_workflow", workflowId="workflow1", operations=[SET_URL]) == {
        "workflowId": "workflow1",
        "name": "Orders",
        "nodeCount": 2,
        "url": "http://n8n.test/workflow/workflow1",
        "appliedOperations": 1,
        "previousVersionId": "version1",
        "autoAssignedCredentials": [],
        "validationWarnings": [],
    }
    expected = build_workflow(nodes=[WEBHOOK_NODE, build_fetch_node(SET_URL["value"])]) | {"settings": {}}
    assert n8n.list_writes() == [("PUT", "/workflows/workflow1", expected)]
    assert (published_workflow["versionId"], published_workflow["activeVersionId"]) == ("version2", "version1")


def test_update_workflow_with_failing_operation_sends_no_write(n8n, call_failing_tool, draft):
    operations = [SET_URL, {"type": "removeNode", "nodeName": "Missing"}]
    assert "Missing" in call_failing_tool("update_workflow", workflowId="workflow1", operations=operations)
    assert n8n.list_writes() == []


def test_update_workflow_with_new_tag_creates_and_assigns_it(n8n, call_tool, draft):
    call_tool("update_workflow", workflowId="workflow1", operations=[{"type": "addTags", "names": ["sales"]}])
    assert n8n.list_writes() == [
        ("POST", "/tags", {"name": "sales"}),
        ("PUT", "/workflows/workflow1/tags", [{"id": "tag1"}]),
    ]


@pytest.mark.parametrize(
    ("tool", "arguments", "expected_request"),
    [
        ("create_workflow_from_code", {"code": CODE}, "POST http://n8n.test/api/v1/workflows"),
        (
            "update_workflow",
            {"workflowId": "workflow1", "operations": [SET_URL]},
            "PUT http://n8n.test/api/v1/workflows/workflow1?publishIfActive=false",
        ),
        ("publish_workflow", {"workflowId": "workflow1"}, "POST http://n8n.test/api/v1/workflows/workflow1/publish"),
        ("archive_workflow", {"workflowId": "workflow1"}, "POST http://n8n.test/api/v1/workflows/workflow1/archive"),
    ],
)
def test_write_tool_with_dry_run_returns_request_without_sending_it(
    n8n, call_tool, draft, tool, arguments, expected_request
):
    reply = call_tool(tool, **arguments, dryRun=True)
    assert expected_request in reply["curl"].replace("'", "")
    assert n8n.list_writes() == []


@pytest.mark.parametrize(
    ("tool", "arguments", "field", "expected_prefix"),
    [
        ("get_sdk_reference", {"section": "import"}, "reference", "# Import\n"),
        ("get_workflow_best_practices", {"technique": "triage"}, "documentation", "# Triage\n"),
        ("search_nodes", {"queries": ["slack"]}, "results", "# slack\nn8n-nodes-base.slack v"),
        (
            "get_node_types",
            {"nodeIds": [{"nodeId": "n8n-nodes-base.noOp"}]},
            "definitions",
            "export type NoOp={type:'n8n-nodes-base.noOp',version:1,",
        ),
    ],
)
def test_knowledge_tool_returns_requested_entry_without_api_request(
    n8n, call_tool, tool, arguments, field, expected_prefix
):
    assert call_tool(tool, **arguments)[field].startswith(expected_prefix)
    assert n8n.list_reads() == []


def test_explore_node_resources_without_login_names_login_variables(call_failing_tool):
    message = call_failing_tool("explore_node_resources", nodeType="n8n-nodes-base.slack", methodName="getChannels")
    assert "N8N_EMAIL and N8N_PASSWORD" in message


def test_update_workflow_with_earlier_field_warnings_lists_only_those_of_changed_nodes(n8n, call_tool):
    readers = [build_set_node(name, value="={{ $('Hook').item.json.email }}") for name in ("First", "Second")]
    workflow = n8n.add_workflow(build_workflow("Orders", [build_webhook_node(), *readers]))
    operation = {"type": "setNodeSettings", "nodeName": "Second", "settings": {"executeOnce": True}}
    reply = call_tool("update_workflow", workflowId=workflow["id"], operations=[operation])
    assert [finding["nodeName"] for finding in reply["validationWarnings"]] == ["Second"]
    assert reply["otherWarningCount"] == 1
