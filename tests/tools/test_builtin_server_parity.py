"""Compare each tool's replies with those of n8n's built-in MCP server."""

import json

import httpx2
import pytest
from mcp.client.streamable_http import streamable_http_client

from tests.support.mcp_client import connect_agent
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)

RENAMED_TOOLS = {
    "get_execution": "get_workflow_execution",
    "search_executions": "search_workflow_executions",
    "prepare_test_pin_data": "prepare_workflow_pin_data",
    "get_sdk_reference": "get_workflow_sdk_reference",
}
WORKFLOW_SOURCE = """
const hook = trigger({type: 'n8n-nodes-base.webhook', version: 2,
  config: {name: 'Hook', parameters: {path: '%s', httpMethod: 'POST'}}});
const big = ifElse({version: 2.2, config: {name: 'Big?', parameters: {conditions: {combinator: 'and',
  options: {caseSensitive: true, leftValue: '', typeValidation: 'loose'},
  conditions: [{leftValue: expr('{{ $json.body.n }}'), rightValue: 5,
    operator: {type: 'number', operation: 'gt'}}]}}}});
const yes = node({type: 'n8n-nodes-base.noOp', version: 1, config: {name: 'Yes'}});
const no = node({type: 'n8n-nodes-base.noOp', version: 1, config: {name: 'No'}});
export default workflow('w', 'Parity').add(hook).to(big.onTrue(yes).onFalse(no));
"""


@pytest.fixture(scope="module")
def builtin_server(instance):
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {instance.mcp_token}"}, timeout=120, trust_env=False)
    with connect_agent(streamable_http_client(f"{instance.url}/mcp-server/http", http_client=http)) as server:

        def call_tool(name, /, **arguments):
            result = server.start(name if name in server.get_tools() else RENAMED_TOOLS[name], **arguments).result()
            assert not result.is_error, result.content[0].text
            return result.structured_content

        call_tool.tools = server.get_tools()
        yield call_tool


def assert_shared_fields_equal(actual, expected, ignored=(), path=""):
    """Assert that the fields present in both `actual` and `expected` are equal, except those in `ignored`."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        assert not actual or not expected or actual.keys() & expected.keys(), path
        for key in (actual.keys() & expected.keys()) - set(ignored):
            assert_shared_fields_equal(actual[key], expected[key], ignored, f"{path}.{key}")
    elif isinstance(actual, list) and isinstance(expected, list):
        assert len(actual) == len(expected), path
        if path.endswith("scopes"):
            actual, expected = sorted(actual), sorted(expected)
        for index, (actual_item, expected_item) in enumerate(zip(actual, expected, strict=True)):
            assert_shared_fields_equal(actual_item, expected_item, ignored, f"{path}[{index}]")
    else:
        assert actual == expected, path


def get_graph(workflow):
    nodes = {
        workflow_node["name"]: (
            workflow_node["type"],
            workflow_node["typeVersion"],
            workflow_node.get("parameters") or {},
            workflow_node.get("disabled"),
        )
        for workflow_node in workflow["nodes"]
    }
    return nodes, workflow["connections"]


def test_tools_accept_arguments_required_by_builtin_server(key_agent, builtin_server):
    shared = {
        name: builtin_server.tools.get(name) or builtin_server.tools.get(RENAMED_TOOLS.get(name))
        for name in key_agent.get_tools()
    }
    assert sum(map(bool, shared.values())) >= 27  # Without a licence for folders, it may not list search_folders.
    # n8nwright infers these arguments, so it accepts them without listing them.
    unlisted = {"methodType", "credentialType"}
    for name, builtin_tool in shared.items():
        if builtin_tool:
            listed = key_agent.get_tools()[name].input_schema["properties"].keys()
            assert set(builtin_tool.input_schema.get("required", ())) <= listed | unlisted, name


def test_create_update_and_publish_match_builtin_server(agent, builtin_server, rest_client):
    code, callers = WORKFLOW_SOURCE % generate_unique_name(), (agent.call, builtin_server)
    assert_shared_fields_equal(
        *(call_tool("validate_workflow", code=code) for call_tool in callers), ignored=["warnings"]
    )
    created = [call_tool("create_workflow_from_code", code=code) for call_tool in callers]
    assert_shared_fields_equal(*created, ignored=["workflowId", "url", "warnings", "note"])
    ids = [reply["workflowId"] for reply in created]
    assert get_graph(rest_client.get_workflow(ids[0])) == get_graph(rest_client.get_workflow(ids[1]))

    operations = [
        {"type": "addNode", "node": {"name": "End", "type": "n8n-nodes-base.noOp", "typeVersion": 1}},
        {"type": "addConnection", "source": "Big?", "target": "End", "sourceIndex": 1},
        {"type": "renameNode", "oldName": "Yes", "newName": "Sure"},
        {"type": "removeNode", "nodeName": "No"},
        {"type": "updateNodeParameters", "nodeName": "Hook", "parameters": {"options": {"rawBody": True}}},
        {"type": "setNodeDisabled", "nodeName": "Sure", "disabled": True},
    ]
    for tool, arguments in (
        ("update_workflow", {"operations": operations}),
        ("publish_workflow", {}),
        ("unpublish_workflow", {}),
        ("archive_workflow", {}),
    ):
        replies = []
        for call_tool, workflow_id in zip(callers, ids, strict=True):
            replies.append(call_tool(tool, workflowId=workflow_id, **arguments))
            if tool == "publish_workflow":  # Both workflows use the same webhook path.
                agent.call("unpublish_workflow", workflowId=workflow_id)
        assert_shared_fields_equal(
            *replies, ignored=["workflowId", "url", "activeVersionId", "validationWarnings", "note"], path=tool
        )
    assert get_graph(rest_client.get_workflow(ids[0])) == get_graph(rest_client.get_workflow(ids[1]))


def test_execute_and_read_tools_match_builtin_server(agent, builtin_server, rest_client, instance):
    request_node = build_node("Get", "httpRequest", 4.2, {"url": "https://example.com"}, disabled=True)
    workflow = build_linear_workflow(
        build_webhook_node(), build_set_node("Say", word="={{ $json.body.word }}"), request_node
    )
    workflow_id, callers = rest_client.create_workflow(workflow, publish=True), (agent.call, builtin_server)
    workflow_arguments = {"workflowId": workflow_id}
    inputs = {"webhookData": {"method": "POST", "body": {"word": "hi"}}}
    input_arguments = (
        {"inputs": {"type": "webhook", **inputs}}
        if instance.version == "2.27.4"
        else {"inputs": inputs, "triggerNodeName": "Hook"}
    )
    started = [
        call_tool("execute_workflow", **workflow_arguments, executionMode="production", **input_arguments)
        for call_tool in callers
    ]
    assert_shared_fields_equal(*started, ignored=["executionId"])
    outputs = [
        rest_client.wait_for_execution(reply["executionId"])["data"]["resultData"]["runData"]["Say"][0]["data"]
        for reply in started
    ]
    assert outputs[0] == outputs[1]
    wait_until(
        lambda: (
            rest_client.request_public_api("GET", f"/workflows/{workflow_id}")["triggerCount"]
            and len(rest_client.request_public_api("GET", "/executions", **workflow_arguments)["data"]) == 2
        )
    )

    for tool, arguments, ignored in (
        ("get_workflow_details", workflow_arguments, ["triggerInfo", "activeVersion"]),
        ("search_workflows", {"query": workflow["name"].split()[1]}, []),
        (
            "get_execution",
            {**workflow_arguments, "executionId": started[0]["executionId"], "includeData": True, "nodeNames": ["Say"]},
            [],
        ),
        ("search_executions", workflow_arguments, []),
        ("prepare_test_pin_data", workflow_arguments, []),
    ):
        assert_shared_fields_equal(*(call_tool(tool, **arguments) for call_tool in callers), ignored, tool)
    pin_data = {"Hook": [{"json": {"body": {"word": "test"}}}]}
    assert_shared_fields_equal(
        *(call_tool("test_workflow", **workflow_arguments, pinData=pin_data) for call_tool in callers),
        ignored=["executionId"],
    )


def test_lookup_and_data_table_tools_match_builtin_server(agent, builtin_server, rest_client):
    rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    personal, callers = rest_client.request_editor_api("GET", "/projects/personal"), (agent.call, builtin_server)
    credential = rest_client.create_credential("httpHeaderAuth", {"name": "a", "value": "b"})
    assert_shared_fields_equal(
        *(call_tool("search_projects", query=personal["name"]) for call_tool in callers), ignored=["hint"]
    )
    assert_shared_fields_equal(*(call_tool("list_credentials", query=credential["name"]) for call_tool in callers))

    def run_table_lifecycle(call_tool):
        name, columns = generate_unique_name(), [{"name": "a", "type": "string"}]
        created = call_tool("create_data_table", projectId=personal["id"], name=name, columns=columns)
        table = {"dataTableId": created["id"], "projectId": personal["id"]}
        added = call_tool("add_data_table_column", **table, name="b", type="number")
        column = {**table, "columnId": added["column"]["id"]}
        replies = [created, added, call_tool("rename_data_table_column", **column, name="c")]
        replies.append(call_tool("add_data_table_rows", **table, rows=[{"a": "x", "c": 1}]))
        assert_shared_fields_equal(*(caller("search_data_tables", query=name) for caller in callers))
        replies += [
            call_tool("delete_data_table_column", **column),
            call_tool("rename_data_table", **table, name=f"{name}x"),
        ]
        return json.loads(json.dumps(replies).replace(name, "name"))

    assert_shared_fields_equal(*map(run_table_lifecycle, callers), ignored=["id", "message"])


def test_search_folders_matches_builtin_server(agent, builtin_server, rest_client, instance):
    if instance.version != "2.27.4":
        assert "search_folders" not in builtin_server.tools
        pytest.skip(f"The built-in server of n8n {instance.version} lists search_folders only with a folder licence")
    project_id = rest_client.request_editor_api("GET", "/projects/personal")["id"]
    actual, expected = (call_tool("search_folders", projectId=project_id) for call_tool in (agent.call, builtin_server))
    assert (actual["data"], actual["count"]) == (expected["data"], expected["count"])


def test_builder_tools_match_builtin_server(key_agent, builtin_server):
    callers = (key_agent.call, builtin_server)
    for call_tool in callers:
        assert "n8n-nodes-base.gmail" in call_tool("search_nodes", queries=["gmail"])["results"]
        send = {"nodeId": "n8n-nodes-base.gmail", "resource": "message", "operation": "send"}
        assert "sendTo" in call_tool("get_node_types", nodeIds=[send])["definitions"]
        assert "workflow(" in call_tool("get_sdk_reference", section="patterns")["reference"]
    actual, expected = (
        {
            entry["technique"]
            for entry in call_tool("get_workflow_best_practices", technique="list")["availableTechniques"]
        }
        for call_tool in callers
    )
    assert actual == expected
    nodes = [
        {
            "type": "n8n-nodes-base.httpRequest",
            "typeVersion": 4.2,
            "parameters": {"url": "https://example.com", "method": method},
        }
        for method in ("GET", "FETCH")
    ]
    assert_shared_fields_equal(
        *(call_tool("validate_node_config", nodes=nodes) for call_tool in callers), ignored=["message"]
    )


def test_version_and_tag_reads_match_builtin_server(key_agent, builtin_server, rest_client):
    if "get_workflow_version" not in builtin_server.tools:
        pytest.skip("This n8n's built-in server has no get_workflow_version.")
    workflow_id, tag_name = (
        rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
        generate_unique_name(),
    )
    key_agent.call("update_workflow", workflowId=workflow_id, operations=[{"type": "addTags", "names": [tag_name]}])
    arguments = {"workflowId": workflow_id, "versionId": rest_client.get_workflow(workflow_id)["versionId"]}
    versions, tags = [], []
    for call_tool in (key_agent.call, builtin_server):
        versions.append(call_tool("get_workflow_version", **arguments))
        tags.append(next(tag for tag in call_tool("list_workflow_tags")["data"] if tag["name"] == tag_name))
    assert (versions[0], tags[0]) == (versions[1], tags[1])
