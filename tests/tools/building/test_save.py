"""Test saving on each real n8n: concurrent saves, tags, access, the draft rule and undo."""

import base64
import json
from dataclasses import replace

import httpx
import pytest

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)
from tests.support.servers import proxy as faults

RENAME_NODE = {"type": "renameNode", "oldName": "Hook", "newName": "Entry"}
TOOL = {"name": "get_one", "description": "Returns a number.", "code": "return 1;"}


@pytest.fixture(scope="module")
def proxied_server(instance):
    with faults.start_proxy(instance.url) as proxy:
        environment = build_environment(replace(instance, url=proxy.url))
        with start_server(environment, "--toolsets", "default,workflows") as agent:
            yield proxy, agent


@pytest.fixture
def proxy(proxied_server):
    proxied_server[0].reset()
    return proxied_server[0]


@pytest.fixture
def proxied_agent(proxied_server):
    return proxied_server[1]


def patch_after_first_read(proxy, rest_client, workflow_id, body):
    def respond(call):
        response = proxy.send_upstream(call.exchange)
        rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", body)
        call.reply(response)

    proxy.add_rule("GET", f"/workflows/{workflow_id}", respond)


def create_server(agent):
    return agent.call(
        "create_mcp_server", name=generate_unique_name(), path=generate_unique_name(), auth="none", tools=[TOOL]
    )["workflowId"]


def test_save_with_concurrent_rename_keeps_both(proxied_agent, proxy, rest_client):
    calls = [
        (
            "update_workflow",
            rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
            {"operations": [RENAME_NODE]},
            "Entry",
        ),
        (
            "n8n_workflows_update",
            rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
            {"nodes": [build_webhook_node("Entry")]},
            "Entry",
        ),
        ("create_mcp_server", create_server(proxied_agent), {"tools": [TOOL | {"name": "get_two"}]}, "get_two"),
    ]
    for tool_name, workflow_id, arguments, node_name in calls:
        patch_after_first_read(proxy, rest_client, workflow_id, {"name": (name := generate_unique_name())})
        proxied_agent.call(tool_name, workflowId=workflow_id, **arguments)
        stored = rest_client.get_workflow(workflow_id)
        assert stored["name"] == name, tool_name
        assert node_name in [node["name"] for node in stored["nodes"]], tool_name


def test_create_mcp_server_with_concurrent_graph_edit_is_refused(proxied_agent, proxy, rest_client):
    stored = rest_client.get_workflow(workflow_id := create_server(proxied_agent))
    nodes = [*stored["nodes"], build_node("Added", "noOp")]
    patch_after_first_read(proxy, rest_client, workflow_id, {"nodes": nodes, "connections": stored["connections"]})
    message = proxied_agent.call_expecting_error(
        "create_mcp_server", workflowId=workflow_id, tools=[TOOL | {"name": "get_two"}]
    )
    assert "saved again" in message
    assert rest_client.get_workflow(workflow_id)["nodes"] == nodes


def test_update_with_tags_and_key_without_tag_scope_saves_nothing(instance, rest_client):
    scopes = ["workflow:read", "workflow:update", "tag:list", "tag:create"]
    key = rest_client.request_editor_api(
        "POST", "/api-keys", {"label": generate_unique_name(), "expiresAt": None, "scopes": scopes}
    )
    before = rest_client.get_workflow(
        workflow_id := rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    )
    operations = [RENAME_NODE, {"type": "addTags", "names": [generate_unique_name()]}]
    with start_server(build_environment(replace(instance, api_key=key["rawApiKey"]))) as agent:
        assert "workflowTags:update" in agent.call_expecting_error(
            "update_workflow", workflowId=workflow_id, operations=operations
        )
    rest_client.request_editor_api("DELETE", f"/api-keys/{key['id']}")
    assert rest_client.get_workflow(workflow_id) == before


@pytest.mark.parametrize("target", ["/tags", "/workflows/"])
def test_update_with_tags_and_failing_write_saves_nothing(proxied_agent, proxy, rest_client, target):
    before = rest_client.get_workflow(
        workflow_id := rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    )
    if target != "/tags":
        proxy.add_rule("PUT", "/tags", faults.forward_request, times=None)
    proxy.add_rule("PUT", target, faults.respond_with(403, json={"message": "Forbidden"}))
    operations = [RENAME_NODE, {"type": "addTags", "names": [generate_unique_name()]}]
    assert "403" in proxied_agent.call_expecting_error("update_workflow", workflowId=workflow_id, operations=operations)
    assert rest_client.get_workflow(workflow_id) == before


def test_update_with_failing_publish_reverts_settings(login_agent, rest_client):
    taken_hook = build_webhook_node()
    workflow_ids = [
        rest_client.create_workflow(build_linear_workflow(hook), publish=True)
        for hook in (taken_hook, build_webhook_node())
    ]
    operations = [
        {"type": "setNodeParameter", "nodeName": "Hook", "path": "/path", "value": taken_hook["parameters"]["path"]},
        {"type": "setWorkflowSettings", "settings": {"executionOrder": "v0", "timezone": "Asia/Tokyo"}},
    ]
    before = rest_client.get_workflow(workflow_ids[1])
    login_agent.call_expecting_error("update_workflow", workflowId=before["id"], operations=operations, publish=True)
    after = rest_client.get_workflow(before["id"])
    assert (after["activeVersionId"], after["settings"]) == (before["activeVersionId"], before["settings"])
    for workflow_id in workflow_ids:
        rest_client.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")


def test_management_publish_with_lost_response_succeeds(proxied_agent, proxy, rest_client):
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    proxy.add_rule("POST", workflow_id, faults.drop_response)
    reply = proxied_agent.call("n8n_workflows_publish", workflowId=workflow_id)
    assert reply["activeVersionId"] == rest_client.get_workflow(workflow_id)["activeVersionId"] is not None
    assert len(proxy.find_requests("POST", workflow_id)) == 1
    rest_client.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")


def test_management_update_with_empty_description_clears_it(server_factory, instance, auth_mode, rest_client):
    agent = server_factory(instance, auth_mode == "login", "--toolsets", "default,workflows")
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    for description in ("Takes orders.", ""):
        agent.call("n8n_workflows_update", workflowId=workflow_id, description=description)
        assert (rest_client.get_workflow(workflow_id)["description"] or "") == description


def test_update_adding_call_of_restricted_error_workflow_is_refused(key_agent, rest_client):
    restricted_id = rest_client.create_workflow(
        build_linear_workflow(build_node("Error", "errorTrigger")), available=False
    )
    call = build_node("Call", "executeWorkflow", 1, {"workflowId": restricted_id})
    added = {"name": "Second", "type": call["type"], "typeVersion": 1, "parameters": call["parameters"]}
    for workflow in (
        build_linear_workflow(build_webhook_node(), settings={"errorWorkflow": restricted_id}),
        build_linear_workflow(build_webhook_node(), call),
    ):
        workflow_id = rest_client.create_workflow(workflow)
        message = key_agent.call_expecting_error(
            "update_workflow", workflowId=workflow_id, operations=[{"type": "addNode", "node": added}]
        )
        assert f"'Second' calls workflow {restricted_id}, which is not available in MCP" in message
    rename = {"type": "renameNode", "oldName": "Call", "newName": "Renamed"}
    key_agent.call("update_workflow", workflowId=workflow_id, operations=[rename])


def test_update_of_active_workflow_on_release_without_drafts_is_refused(instance, rest_client):
    before = rest_client.get_workflow(
        workflow_id := rest_client.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    )
    release = base64.b64encode(json.dumps({"release": "n8n@1.100.0"}).encode()).decode()

    def respond_as_version_1(call):
        if call.path == "/":
            call.reply(httpx.Response(200, html=f'<meta name="n8n:config:sentry" content="{release}">'))
        elif call.path.endswith(workflow_id):
            faults.transform_response(
                lambda body: {k: v for k, v in body.items() if not k.startswith("activeVersion")}
            )(call)
        else:
            faults.forward_request(call)

    with faults.start_proxy(instance.url) as proxy:
        proxy.add_rule("GET", "", respond_as_version_1, times=None)
        with start_server(
            build_environment(replace(instance, url=proxy.url), login=True), "--toolsets", "workflows"
        ) as agent:
            assert "has no drafts" in agent.call_expecting_error(
                "n8n_workflows_update", workflowId=workflow_id, pinData={"Hook": []}
            )
    assert rest_client.get_workflow(workflow_id) == before
    rest_client.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")


def test_restore_of_removed_node_after_restart_brings_back_its_data(instance, agent, auth_mode, rest_client):
    data = {
        "pinData": {"Send": [{"json": {"ok": True}}]},
        "staticData": {"node:Send": {"cursor": 7}, "global": {"a": 1}},
    }
    workflow = build_linear_workflow(build_webhook_node(), build_set_node("Send", a="b"))
    workflow_id = rest_client.create_workflow(workflow)
    rest_client.request_public_api("PUT", f"/workflows/{workflow_id}", workflow | data | {"settings": {}})
    operations = [{"type": "removeNode", "nodeName": "Send"}]
    version_id = agent.call("update_workflow", workflowId=workflow_id, operations=operations)["previousVersionId"]
    assert not rest_client.get_workflow(workflow_id)["pinData"]
    agent.call("update_workflow", workflowId=workflow_id, operations=[RENAME_NODE])
    with start_server(build_environment(instance, auth_mode == "login", N8NWRIGHT_HOME=agent.home)) as restarted:
        restarted.call("restore_workflow_version", workflowId=workflow_id, versionId=version_id)
    stored = rest_client.get_workflow(workflow_id)
    assert {field: stored[field] for field in data} == data
