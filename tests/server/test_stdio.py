"""Tests of the server over stdio, without n8n or with an unresponsive one."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from n8nwright import limits
from tests.support.mcp_client import build_environment, start_server
from tests.support.servers import proxy as faults

pytestmark = pytest.mark.xdist_group("stdio")

REFERENCE_TOOLS = """search_workflows get_workflow_details execute_workflow test_workflow prepare_test_pin_data
publish_workflow unpublish_workflow search_projects search_folders get_execution search_executions list_credentials
get_sdk_reference get_workflow_best_practices search_nodes get_node_types validate_workflow validate_node_config
create_workflow_from_code update_workflow archive_workflow search_data_tables create_data_table add_data_table_column
rename_data_table_column delete_data_table_column rename_data_table add_data_table_rows"""
PROGRAM_TEMPLATE = "export default workflow('w', 'Größe 表 ✅')"
PROGRAM_TEMPLATE += ".add(trigger({type: 'n8n-nodes-base.%s', version: 1, config: {name: '表'}}))"


@pytest.fixture(scope="module")
def agent(catalog):
    with start_server(build_environment(None)) as connected_agent:
        yield connected_agent


def iter_schemas(schema):
    yield schema
    subschemas = [
        *schema.get("properties", {}).values(),
        *schema.get("anyOf", ()),
        schema.get("items"),
        schema.get("additionalProperties"),
    ]
    for subschema in subschemas:
        if isinstance(subschema, dict):
            yield from iter_schemas(subschema)


def test_tool_list_default_includes_reference_tools_within_size_limit(agent):
    tools = agent.get_tools()
    assert set(REFERENCE_TOOLS.split()) <= tools.keys()
    definitions = [
        {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
        for tool in tools.values()
    ]
    assert len(tools) <= 45
    assert len(json.dumps(definitions, separators=(",", ":"))) <= 30_000


def test_tool_schemas_use_only_portable_keywords(agent):
    for tool in agent.get_tools().values():
        for root in (tool.input_schema, tool.output_schema):
            assert root["type"] == "object"
            assert not root.keys() & {"anyOf", "oneOf", "allOf"}
            for schema in iter_schemas(root):
                assert not schema.keys() & {"$ref", "$schema", "$defs"}, tool.name
                assert isinstance(schema.get("type", ""), str), tool.name
                assert schema.get("type") != "array" or schema["items"].keys() & {"type", "anyOf"}, tool.name
        assert all(schema.keys() & {"type", "anyOf"} for schema in iter_schemas(tool.input_schema)), tool.name


def test_server_without_n8n_runs_builder_tools_and_explains_configuration(agent):
    assert "n8n-nodes-base.slack" in agent.call("search_nodes", queries="slack")["results"]
    assert (
        "httpMethod"
        in agent.call("get_node_types", nodeIds='[{"nodeId": "n8n-nodes-base.webhook", "version": 2}]')["definitions"]
    )
    assert (
        agent.call("get_workflow_sdk_reference")["reference"]
        == agent.call_for_result("get_sdk_reference", section="all").content[0].text
    )
    assert "workflow(" in agent.call("get_workflow_best_practices", technique="triage")["documentation"]
    assert agent.call("validate_workflow", code=PROGRAM_TEMPLATE % "manualTrigger")["nodeCount"] == 1
    invalid = agent.call("validate_workflow", code=PROGRAM_TEMPLATE % "manualTriger")
    assert (invalid["valid"], invalid["errorDetails"][0]["nodeName"]) == (False, "表")
    assert "n8n-nodes-base.manualTrigger" in invalid["errors"][0]
    assert agent.call("validate_node_config", nodes=[{"type": "n8n-nodes-base.noOp"}])["valid"]
    for tool, arguments in (("search_workflows", {}), ("create_workflow_from_code", {"code": "x"})):
        assert "N8N_URL" in agent.call_expecting_error(tool, **arguments)
    assert "Did you mean 'search_nodes'" in agent.call_expecting_error("search_node")


def test_tool_input_over_limit_error_names_limit(agent):
    assert "2 MB" in agent.call_expecting_error("validate_workflow", code=" " * limits.MAX_CODE_BYTES + "x")
    assert "200" in agent.call_expecting_error("validate_node_config", nodes="[" * 100_000)


def test_reply_over_limit_reports_truncation(agent):
    nodes = [{"name": f"N{n}", "type": f"n8n-nodes-base.nothing{n}", "typeVersion": 1} for n in range(1500)]
    reply = agent.call("validate_workflow", code=json.dumps({"nodes": nodes, "connections": {}}))
    assert reply["valid"] is False
    assert f"errors has the first {len(reply['errors'])} of 1500" in reply["truncated"]


def test_read_only_and_deny_hide_and_reject_tools_and_aliases():
    with start_server(build_environment(None), "--read-only", "--deny", "get_exec*") as restricted_agent:
        assert all(tool.annotations.read_only_hint for tool in restricted_agent.get_tools().values())
        assert "get_execution" not in restricted_agent.get_tools()
        assert "--deny" in restricted_agent.call_expecting_error(
            "get_workflow_execution", workflowId="a", executionId="1"
        )
        assert "--read-only" in restricted_agent.call_expecting_error("archive_workflow", workflowId="a")


def test_server_unresponsive_n8n_blocks_only_dependent_calls(catalog):
    with faults.start_proxy() as unresponsive_server:
        unresponsive_server.add_rule(None, "", faults.hang_request, times=None)
        with start_server(build_environment(SimpleNamespace(url=unresponsive_server.url, api_key="key"))) as agent:
            assert agent.get_tools()
            assert unresponsive_server.exchanges == []
            blocked_call = agent.start("search_data_tables")
            assert "slack" in agent.call("search_nodes", queries=["slack"])["results"]
            assert not blocked_call.done()
            blocked_call.cancel()


def test_stdout_any_locale_is_utf8_json_rpc(agent):
    initialize_params = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    calls = [
        ("validate_workflow", {"code": PROGRAM_TEMPLATE % "nope"}),
        *((name, {"workflowId": "a"}) for name in agent.get_tools()),
    ]
    messages = [{"id": 0, "method": "initialize", "params": initialize_params}, {"method": "notifications/initialized"}]
    messages += [
        {"id": request_id, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        for request_id, (name, arguments) in enumerate(calls, 1)
    ]
    environment = build_environment(None, PYTHONIOENCODING="cp1252", LC_ALL="C", PYTHONUTF8="0")
    command = [sys.executable, "-m", "n8nwright", "serve", "--log-level", "debug"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as server:
        server.stdin.write(
            "".join(
                json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False) + "\n" for message in messages
            ).encode()
        )
        server.stdin.flush()
        responses = {
            response["id"]: response
            for response in (json.loads(server.stdout.readline()) for _ in range(len(calls) + 1))
        }
        server.stdin.close()
        assert server.stdout.read() == b""
    assert all("result" in response for response in responses.values())
    assert "表" in responses[1]["result"]["content"][0]["text"]
