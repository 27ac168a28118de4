"""Test check_mcp_server on servers built as in the n8n editor."""

import json
import uuid

import pytest

from n8nwright.generated.versions import NEWEST
from n8nwright.services.mcp_servers import client
from tests.support.corpus import SHARED_DIRECTORY
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, generate_unique_name
from tests.support.servers import proxy as faults
from tests.support.workflows.mcp_servers import (
    build_call_parameters,
    build_date_tool,
    build_server_workflow,
    build_subworkflow,
    build_workflow_tool,
    get_finding_codes,
)

CASES_FILE = SHARED_DIRECTORY / "mcp-traps.json"
CASES = json.loads(CASES_FILE.read_bytes()) if CASES_FILE.exists() else {"sound": [], "traps": []}
requires_cases = pytest.mark.skipif(not CASES_FILE.exists(), reason="mcp-traps.json is not in ../shared")
EXPECTED_CODES = {
    "no-authentication": "mcp_no_authentication",
    "random-path": "mcp_random_path",
    "taken-path": "mcp_taken_path",
    "unpublished-server": "mcp_unpublished_server",
    "unpublished-subworkflow": "mcp_unpublished_subworkflow",
    "draft-differs": "mcp_draft_differs",
    "no-arguments": "mcp_no_arguments",
    "fromai-as-text": "missing_equals",
    "bad-key": "from_ai_key",
    "reserved-key": "from_ai_key",
    "conflicting-key": "from_ai_conflict",
    "tenant-opened": "mcp_open_tenant",
    "secret-opened": "mcp_open_secret",
    "inputs-mismatch": "mcp_input_mismatch",
    "names-collide": "mcp_name_collision",
    "loose-tool": "unreachable_node",
    "caller-refused": "mcp_caller_refused",
    "url-opened": "mcp_open_url",
    "node-after-trigger": "mcp_node_after_trigger",
}
TOKEN = "the-token-of-a-hand-made-server"
FROM_AI_EXPRESSION = "={{ $fromAI('a', 'A value') }}"


def create_case_server(scene, case, shared):
    """Create the server of `case` and return its ID.

    `shared` holds the IDs of credentials and of reused sub-workflows.
    """
    values = {"$PATH": generate_unique_name("case"), "$URL": scene.rest_client.url, **shared}

    def substitute_placeholders(workflow):
        text = json.dumps(workflow)
        for name, value in {**values, "$UUID": str(uuid.uuid4())}.items():
            text = text.replace(name, value)
        substituted = json.loads(text)
        for workflow_node in substituted["nodes"]:
            # The cases were made on the newest release, whose trigger has one more version.
            if workflow_node["type"].endswith("mcpTrigger") and scene.version != NEWEST:
                workflow_node["typeVersion"] = min(workflow_node["typeVersion"], 2)
        return substituted | {
            "nodes": [{"id": workflow_node["name"], **workflow_node} for workflow_node in substituted["nodes"]]
        }

    for index, entry in enumerate(case.get("subworkflows", ())):
        if (key := json.dumps(entry)) not in shared:
            shared[key] = scene.create_workflow(substitute_placeholders(entry["workflow"]), publish=entry["publish"])
        values[f"$SUB{index}"] = shared[key]
    workflow_id = scene.create_workflow(substitute_placeholders(case["workflow"]), publish=case["publish"])
    if "draft" in case:
        draft = substitute_placeholders(case["draft"])
        draft["nodes"][0] = scene.rest_client.get_workflow(workflow_id)["nodes"][0]
        scene.rest_client.request_editor_api(
            "PATCH", f"/workflows/{workflow_id}", {key: draft[key] for key in ("nodes", "connections")}
        )
    return workflow_id


@pytest.fixture
def credential_ids(scene):
    return {
        "$CREDENTIAL": scene.create_credential(TOKEN)["id"],
        "$HEADER_CREDENTIAL": scene.create_credential(TOKEN, "X-Key")["id"],
    }


@requires_cases
def test_check_mcp_server_with_defect_reports_it_on_its_node(key_agent, scene, credential_ids):
    for case in CASES["traps"]:
        reply = key_agent.call("check_mcp_server", workflowId=create_case_server(scene, case, credential_ids))
        assert not reply["ok"], case["id"]
        assert (EXPECTED_CODES[case["id"]], case["nodeName"]) in get_finding_codes(reply), (
            case["id"],
            reply["findings"],
        )
        assert len(reply["findings"]) == 1 + (case["id"] == "names-collide"), (case["id"], reply["findings"])


@requires_cases
def test_check_mcp_server_with_valid_server_infers_tools_without_findings(agent, scene, credential_ids, run_cli):
    for case in CASES["sound"]:
        workflow_id = create_case_server(scene, case, credential_ids)
        result_without_token = agent.call("check_mcp_server", workflowId=workflow_id)
        assert (result_without_token["ok"], result_without_token["findings"]) == (True, [])
        assert "--set" in result_without_token["note"]
        assert result_without_token["url"].endswith("/sse") == (case["id"] == "dates")
        assert "--set" in agent.call_expecting_error("call_mcp_tool", workflowId=workflow_id)
        token_input = f"X-Key: {TOKEN}" if case["id"] == "status" else TOKEN
        assert run_cli("token", workflow_id, "--set", home=agent.home, input=token_input).exit_code == 0
        result_with_token = agent.call("check_mcp_server", workflowId=workflow_id)
        assert (result_with_token["ok"], result_with_token.get("note")) == (True, None)
        for tool in result_with_token["tools"]:
            tool["inputSchema"].pop("$schema")
        assert sorted(result_without_token["tools"], key=lambda tool: tool["name"]) == sorted(
            result_with_token["tools"], key=lambda tool: tool["name"]
        )
    called = agent.call("call_mcp_tool", workflowId=workflow_id, tool="get_week", arguments={"date": "2026-01-08"})
    assert called == {"result": [{"datePart": 2}]}


def test_check_mcp_server_with_http_500_names_cause(key_agent, scene):
    conflicting_key_tool = build_date_tool(
        "week", date="={{ $fromAI('k','first','string') }}", outputFieldName="={{ $fromAI('k','second','string') }}"
    )
    for tools, expected_words in (
        ([conflicting_key_tool], ("'k'", "date", "outputFieldName")),
        ([build_date_tool("날짜"), build_date_tool("시간")], ("날짜", "'_'")),
    ):
        workflow_id = scene.create_workflow(build_server_workflow(*tools), publish=True)
        assert "500" in key_agent.call_expecting_error("call_mcp_tool", workflowId=workflow_id)
        findings = key_agent.call("check_mcp_server", workflowId=workflow_id)["findings"]
        [error] = [finding for finding in findings if finding["severity"] == "error"]
        assert all(word in error["message"] for word in expected_words)


def test_check_mcp_server_with_nested_defect_reports_calling_tool(login_agent, scene):
    inner_id = scene.create_workflow(build_subworkflow({"a": "string"}), publish=True)
    middle_id = scene.create_workflow(
        build_subworkflow(
            {"a": "string"}, build_node("On", "executeWorkflow", 1.2, build_call_parameters(inner_id, b="x"))
        ),
        publish=True,
    )
    scene.rest_client.request_public_api("POST", f"/workflows/{inner_id}/deactivate")
    restricted_id = scene.create_workflow(build_subworkflow({"secret_name": "string"}), available=False, publish=True)
    tools = [
        build_workflow_tool(name, target, a=FROM_AI_EXPRESSION)
        for name, target in (("far", middle_id), ("gone", "nothing"), ("shut", restricted_id))
    ]
    workflow = build_server_workflow(*tools)
    workflow_id = scene.create_workflow(workflow, publish=True)
    scene.edit_draft(workflow_id, lambda nodes: nodes["far"].update(position=[500, 500], notes="Moved."))
    reply = login_agent.call("check_mcp_server", workflowId=workflow_id)
    assert reply["url"] == f"{scene.rest_client.url}/mcp/{workflow['nodes'][0]['parameters']['path']}"
    assert {tool["name"] for tool in reply["tools"]} == {"far", "gone", "shut"}
    assert sorted(get_finding_codes(reply)) == [
        ("mcp_input_mismatch", "far"),
        ("mcp_missing_subworkflow", "gone"),
        ("mcp_no_authentication", "Server"),
        ("mcp_unpublished_subworkflow", "far"),
    ]
    assert restricted_id in reply["note"]
    assert "secret_name" not in json.dumps(reply)
    assert "not active" in login_agent.call_expecting_error(
        "call_mcp_tool", workflowId=workflow_id, tool="far", arguments={"a": "1"}
    )


def test_check_mcp_server_reports_unpublished_server_and_taken_path(key_agent, scene):
    credential, hook = scene.create_credential(TOKEN), build_webhook_node()
    scene.create_workflow(build_linear_workflow(hook), publish=True)
    for path, code in (
        (generate_unique_name(), "mcp_unpublished_server"),
        (hook["parameters"]["path"], "mcp_taken_path"),
    ):
        workflow_id = scene.create_workflow(
            build_server_workflow(build_date_tool("week"), credential=credential, path=path)
        )
        reply = key_agent.call("check_mcp_server", workflowId=workflow_id)
        assert (get_finding_codes(reply), reply["url"]) == ([(code, "Server")], f"{scene.rest_client.url}/mcp/{path}")


@pytest.mark.parametrize("endpoint_variable", ["N8N_ENDPOINT_WEBHOOK", "N8N_ENDPOINT_MCP"])
def test_check_mcp_server_with_multi_segment_prefix_reports_taken_path(
    scene, behind_proxy, monkeypatch, endpoint_variable
):
    (_, call), hook = behind_proxy, build_webhook_node()
    scene.create_workflow(build_linear_workflow(hook), publish=True)
    conflicting_server = build_server_workflow(
        build_date_tool("week"), credential=scene.create_credential(TOKEN), path=hook["parameters"]["path"]
    )
    monkeypatch.setenv(endpoint_variable, "in/from/outside")
    assert get_finding_codes(
        call("check_mcp_server", workflowId=scene.create_workflow(conflicting_server)).structured
    ) == [("mcp_taken_path", "Server")]


def test_check_mcp_server_behind_buffering_proxy_reports_buffered_stream(scene, behind_proxy, monkeypatch):
    proxy, call = behind_proxy
    workflow = build_server_workflow(build_date_tool("week"), version=1.1)
    workflow_id = scene.create_workflow(workflow, publish=True)
    monkeypatch.setattr(client, "CONNECT_TIMEOUT_SECONDS", 0.5)
    proxy.add_rule("GET", "/sse", faults.hang_request)
    reply = call("check_mcp_server", workflowId=workflow_id).structured
    assert get_finding_codes(reply)[0] == ("mcp_stream_buffered", "Server")
    assert reply["url"] == f"{proxy.url}/mcp/{workflow['nodes'][0]['parameters']['path']}/sse"
    assert [tool["name"] for tool in reply["tools"]] == ["week"]
