"""Test that create_mcp_server rolls back its changes after a failure at any step."""

import asyncio

import pytest

from n8nwright.common.paths import get_data_dir
from tests.support.rest_client import generate_unique_name
from tests.support.servers import proxy as faults
from tests.support.workflows.mcp_servers import build_date_tool, build_server_workflow, build_subworkflow

SERVER_ERROR = faults.respond_with(500, json={"message": "broken"})


@pytest.fixture
def new_server(scene):
    """Return the arguments for a new server, and a function that asserts that its creation was rolled back."""
    subworkflow_id, name = scene.create_workflow(build_subworkflow({"a": "string"})), generate_unique_name("Never ")
    tool = {"name": "look", "description": "Looks.", "workflowId": subworkflow_id, "arguments": [{"key": "a"}]}

    def assert_rolled_back():
        assert scene.rest_client.request_public_api("GET", "/workflows", name=name)["data"] == []
        assert not [
            credential
            for credential in scene.rest_client.request_editor_api("GET", "/credentials")
            if name in credential["name"]
        ]
        assert not scene.rest_client.get_workflow(subworkflow_id)["active"]
        assert not list(get_data_dir().glob("tokens/*/*"))

    return {"name": name, "path": generate_unique_name(), "tools": [tool], "publish": True}, assert_rolled_back


def test_create_mcp_server_failure_rolls_back_new_server(behind_proxy, new_server):
    (proxy, call), (arguments, assert_rolled_back) = behind_proxy, new_server
    for path_fragment, failure in (
        ("/api/v1/workflows", SERVER_ERROR),
        (faults.PUBLISH_ROUTE, faults.respond_with(500, forward_first=True, json={"message": "broken"})),
        ("/mcp/", SERVER_ERROR),
    ):
        proxy.add_rule("POST", path_fragment, failure)
        reply = call("create_mcp_server", **arguments)
        assert reply.is_error
        assert "undone" in reply.text
        assert_rolled_back()


def test_create_mcp_server_cancellation_rolls_back(behind_proxy, new_server):
    (proxy, call), (arguments, assert_rolled_back) = behind_proxy, new_server

    def cancel_and_forward(request):
        call.cancel()
        faults.forward_request(request)

    proxy.add_rule("POST", "/api/v1/workflows", cancel_and_forward)
    with pytest.raises(asyncio.CancelledError):
        call("create_mcp_server", **arguments)
    assert_rolled_back()


def test_create_mcp_server_failure_restores_draft_and_published_version(behind_proxy, new_server, scene):
    (proxy, call), (arguments, assert_rolled_back) = behind_proxy, new_server
    workflow_id = scene.create_workflow(build_server_workflow(build_date_tool("week")), publish=True)
    scene.edit_draft(workflow_id, lambda nodes: nodes["week"]["parameters"].update(part="year"))
    before = scene.rest_client.get_workflow(workflow_id)
    proxy.add_rule("POST", "/mcp/", SERVER_ERROR)
    assert "The call was undone" in call("create_mcp_server", **arguments, workflowId=workflow_id, auth="bearer").text
    after = scene.rest_client.get_workflow(workflow_id)
    assert all(after[key] == before[key] for key in ("name", "nodes", "connections", "activeVersionId"))
    assert_rolled_back()
    called = call("call_mcp_tool", workflowId=workflow_id, tool="week", arguments={"date": "2026-01-08"})
    assert called.structured == {"result": [{"datePart": 2}]}


def test_call_mcp_tool_with_lost_response_is_not_repeated(behind_proxy, scene):
    proxy, call = behind_proxy
    workflow_id = scene.create_workflow(build_server_workflow(build_date_tool("week")), publish=True)
    is_tool_call = lambda exchange: b"tools/call" in exchange.body  # noqa: E731
    proxy.add_rule(
        "POST",
        "/mcp/",
        lambda request: (faults.drop_response if is_tool_call(request.exchange) else faults.forward_request)(request),
        None,
    )
    reply = call("call_mcp_tool", workflowId=workflow_id, tool="week", arguments={"date": "2026-01-08"})
    assert "unknown" in reply.text
    assert len(list(filter(is_tool_call, proxy.exchanges))) == 1
    assert not any("x-n8n-api-key" in exchange.headers for exchange in proxy.find_requests("POST", "/mcp/"))
