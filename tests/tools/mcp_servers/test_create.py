"""Test create_mcp_server and call_mcp_tool on real n8n."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

import httpx

from n8nwright.domain.redaction import REDACTED
from tests.support.mcp_client import connect_over_http
from tests.support.rest_client import build_node, build_webhook_node, generate_unique_name
from tests.support.workflows.mcp_servers import (
    ESCAPING_TEST_STRINGS,
    build_call_parameters,
    build_date_tool,
    build_server_workflow,
    build_subworkflow,
    get_finding_codes,
)

SERVICE_KEY = "k3y0fTheD4taServ1ce77"
PING_TOOL = {"name": "ping", "description": "Answers.", "code": "return 'pong';"}


def build_lookup_subworkflow(service, name, inputs):
    """Return a sub-workflow that queries `service` with `inputs` and the API key that it receives."""
    query_parameters = [{"name": key, "value": f"={{{{ $json.{key} }}}}"} for key in inputs]
    query_parameters.append({"name": "k", "value": "={{ $json.api_key }}"})
    request = {"url": f"{service.url}/{name}", "sendQuery": True, "queryParameters": {"parameters": query_parameters}}
    return build_subworkflow(inputs | {"api_key": "string"}, build_node("Ask", "httpRequest", 4.2, request))


def test_create_mcp_server_with_subworkflow_tools_serves_external_client(agent, scene, service, get_token):
    expected_inputs = {
        "search_region_code": {"region": "string"},
        "get_apartment_trades": {"lawd_cd": "string", "deal_ymd": "string"},
        "summarize_price_trend": {"lawd_cd": "string", "months": "number"},
    }
    tools = [
        {
            "name": name,
            "description": f"Does {name}.",
            "workflowId": scene.create_workflow(build_lookup_subworkflow(service, name, inputs)),
            "arguments": [
                {"key": key, "description": key} | ({"default": 6} if key == "months" else {}) for key in inputs
            ],
            "fixed": {"api_key": SERVICE_KEY},
        }
        for name, inputs in expected_inputs.items()
    ]
    created = scene.create_server(agent, *tools)
    assert (created["published"], created["findings"]) == (True, [])
    assert set(created["publishedSubworkflows"]) == {tool["workflowId"] for tool in tools}
    listed = {tool["name"]: tool["inputSchema"] for tool in created["tools"]}
    assert {
        name: {key: schema["type"] for key, schema in listed[name]["properties"].items()} for name in listed
    } == expected_inputs
    assert listed["summarize_price_trend"]["required"] == ["lawd_cd"]

    token = get_token(agent, created["workflowId"])
    with connect_over_http(created["url"], token, mode="legacy") as external_client:
        assert {name: tool.input_schema for name, tool in external_client.get_tools().items()} == listed
        result = external_client.start("summarize_price_trend", lawd_cd="11680", api_key="mine").result()
    assert json.loads(result.content[0].text)[0]["query"] == {"lawd_cd": "11680", "months": "6", "k": SERVICE_KEY}
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        assert httpx.post(created["url"], json={}, headers=headers, trust_env=False).status_code == 403

    workflow_arguments = {"workflowId": created["workflowId"]}
    call_result = agent.call(
        "call_mcp_tool", **workflow_arguments, tool="search_region_code", arguments={"region": "강남구"}
    )
    assert call_result["result"][0]["query"] == {"region": "강남구", "k": REDACTED}
    check_result = agent.call("check_mcp_server", **workflow_arguments)
    assert check_result == {"ok": True, "url": created["url"], "tools": created["tools"], "findings": []}
    replies = json.dumps([created, call_result, check_result, agent.call("get_workflow_details", **workflow_arguments)])
    assert token not in replies
    assert SERVICE_KEY not in replies


def test_create_mcp_server_with_documented_example_succeeds(key_agent, scene, service):
    page = (Path(__file__).parents[3] / "docs" / "guides" / "workflows" / "mcp-servers.md").read_text(encoding="utf-8")
    example = json.loads(
        re.search("```json(.*?)```", page, re.DOTALL)[1].replace("https://shop.example.com", service.url)
    )
    created = scene.create_server(key_agent, *example.pop("tools"), **example | {"path": generate_unique_name("shop")})
    assert created["findings"] == []
    workflow_arguments = {"workflowId": created["workflowId"]}
    assert key_agent.call("call_mcp_tool", **workflow_arguments, tool="add_tax", arguments={"net": 50}) == {
        "result": {"gross": 60}
    }
    order = key_agent.call("call_mcp_tool", **workflow_arguments, tool="get_order", arguments={"number": "A-1042"})
    assert order["result"][0]["path"] == "/north/orders/A-1042"


def test_create_mcp_server_with_special_characters_keeps_text_literal(key_agent, instance, scene, service):
    fixed = {f"f{index}": text for index, text in enumerate(ESCAPING_TEST_STRINGS)} | {
        "nested": {"a": {"b": [ESCAPING_TEST_STRINGS[1], 1]}}
    }
    defaults = {f"a{index}": text for index, text in enumerate(ESCAPING_TEST_STRINGS)} | {
        "shape": {"a": {"b": ESCAPING_TEST_STRINGS}},
        "n": -1.5,
    }
    arguments = [
        {"key": key, "description": " ".join(ESCAPING_TEST_STRINGS), "default": value}
        for key, value in defaults.items()
    ]
    expected = fixed | defaults
    body = {"method": "POST", "url": service.url, "sendBody": True, "specifyBody": "json"}
    backings = {
        "workflow": {"workflowId": scene.create_workflow(build_subworkflow(dict.fromkeys(expected, "any")))},
        "http": {"http": {"method": "post", "url": service.url}},
        "code": {"code": "return query; // the end"},
        "node": {
            "node": {
                "type": "httpRequest",
                "parameters": body | {"jsonBody": json.dumps({k: f"{{{k}}}" for k in expected})},
            }
        },
    }
    description = " ".join([*ESCAPING_TEST_STRINGS[1:], ESCAPING_TEST_STRINGS[0]])
    tools = [
        {"name": name, "description": description, "arguments": arguments, "fixed": fixed, **backing}
        for name, backing in backings.items()
    ]
    created = scene.create_server(key_agent, *tools)
    assert created["findings"] == []
    for tool in created["tools"]:
        is_raw = instance.version == "2.27.4" and tool["name"] in ("http", "node")
        assert (tool["description"].replace("\u2060", "") if is_raw else tool["description"]) == description
        properties = tool["inputSchema"]["properties"]
        assert {key: schema["default"] for key, schema in properties.items()} == defaults, tool["name"]
        assert {schema["description"] for schema in properties.values()} == {" ".join(ESCAPING_TEST_STRINGS)}, tool[
            "name"
        ]
        call_arguments = {"a0": ESCAPING_TEST_STRINGS[1]} | ({} if tool["name"] == "code" else {"f0": "mine"})
        result = key_agent.call(
            "call_mcp_tool", workflowId=created["workflowId"], tool=tool["name"], arguments=call_arguments
        )["result"]
        received = result if tool["name"] == "code" else result[0].get("sent", result[0])
        assert received == expected | {"a0": ESCAPING_TEST_STRINGS[1]}, tool["name"]


def test_http_tool_argument_cannot_escape_its_url_component(key_agent, scene, service):
    request = {"url": service.url + "/v1/{area}/items/{id}?q={q}&key={api_key}", "headers": {"X-Note": "for {q}."}}
    tool = {
        "name": "get_item",
        "description": "Gets one.",
        "http": request,
        "arguments": [{"key": "id"}, {"key": "q", "default": "a&b=c#d"}, {"key": "all", "default": True}],
        "fixed": {"area": "a/b c", "api_key": SERVICE_KEY},
        "credentialId": scene.create_credential("from-the-credential", "X-Service")["id"],
    }
    created = scene.create_server(key_agent, tool, auth="header")
    assert created["findings"] == []
    call = {"workflowId": created["workflowId"], "tool": "get_item"}
    for value in ("../../admin?x=1#y", "@other/\\..", "%2e%2e", "{{ 6 * 7 }} 날짜"):
        [received] = key_agent.call("call_mcp_tool", **call, arguments={"id": value})["result"]
        assert [unquote(part) for part in received["path"].split("/")] == ["", "v1", "a/b c", "items", value]
        assert received["query"] == {"q": "a&b=c#d", "key": REDACTED, "all": "true"}
    assert SERVICE_KEY in service.exchanges[0].target
    assert {"x-note": "for a&b=c#d.", "x-service": "from-the-credential"}.items() <= service.exchanges[
        0
    ].headers.items()
    service.exchanges.clear()
    for value in ("..", ".", ""):
        assert "id cannot be empty or only dots" in key_agent.call_expecting_error(
            "call_mcp_tool", **call, arguments={"id": value}
        )
    assert "requires id" in key_agent.call_expecting_error("call_mcp_tool", **call)
    for value in (None, [".."]):
        assert "id" in key_agent.call_expecting_error("call_mcp_tool", **call, arguments={"id": value})
    assert "It has: get_item" in key_agent.call_expecting_error("call_mcp_tool", **call | {"tool": "get_itm"})
    assert "curl" in key_agent.call("call_mcp_tool", **call, arguments={"id": "1"}, dryRun=True)
    assert service.exchanges == []
    assert SERVICE_KEY not in json.dumps(key_agent.call("get_workflow_details", workflowId=created["workflowId"]))


def test_create_mcp_server_replacing_tools_preserves_url_token_and_secret(agent, scene, service, get_token):
    tool_with_key = {
        "name": "keyed",
        "description": "Asks.",
        "http": {"url": service.url},
        "fixed": {"api_key": SERVICE_KEY},
    }
    first = scene.create_server(agent, PING_TOOL, tool_with_key)
    workflow_arguments, token = {"workflowId": first["workflowId"]}, get_token(agent, first["workflowId"])
    week = {"type": "n8n-nodes-base.dateTime", "parameters": {"operation": "extractDate", "part": "week"}}
    date_tools = [
        {"name": name, "description": "Gives the week.", "node": week, "arguments": [{"key": "date"}]}
        for name in ("날짜", "시간", "x" * 70, "x" * 71)
    ]
    second = scene.create_server(
        agent, *date_tools, tool_with_key | {"fixed": {"api_key": REDACTED}}, **workflow_arguments, path="elsewhere"
    )
    assert (second["url"], get_token(agent, first["workflowId"]), second["findings"]) == (first["url"], token, [])
    names = {tool["name"] for tool in second["tools"]}
    assert len(names) == 5
    assert all(re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) and name != "ping" for name in names)
    call_result = agent.call("call_mcp_tool", **workflow_arguments, tool="tool_1", arguments={"date": "2026-01-08"})
    assert call_result == {"result": [{"datePart": 2}]}
    agent.call("call_mcp_tool", **workflow_arguments, tool="keyed")
    assert service.exchanges[-1].target == f"/?api_key={SERVICE_KEY}"


def test_create_mcp_server_without_publish_publishes_nothing(key_agent, scene):
    subworkflow_id = scene.create_workflow(build_subworkflow({"a": "string", "b": "string"}))
    tool = {"name": "look", "description": "Looks.", "workflowId": subworkflow_id, "arguments": [{"key": "a"}]}
    created = scene.create_server(key_agent, tool, publish=False, auth=scene.create_credential("theirs")["name"])
    assert get_finding_codes(created) == [("mcp_input_mismatch", "look")]
    assert created["tools"][0]["inputSchema"]["required"] == ["a"]
    assert not any(
        scene.rest_client.get_workflow(workflow_id)["active"] for workflow_id in (subworkflow_id, created["workflowId"])
    )
    assert "publish_workflow" in key_agent.call_expecting_error("call_mcp_tool", workflowId=created["workflowId"])


def test_create_mcp_server_without_tools_publishes_draft_and_its_subworkflow(agent, scene):
    sub_id = scene.create_workflow(build_subworkflow({"a": "string"}))
    tool = {"name": "look", "description": "Looks.", "workflowId": sub_id, "fixed": {"a": "y"}}
    workflow_id = scene.create_server(agent, tool, publish=False)["workflowId"]
    published = agent.call("create_mcp_server", workflowId=workflow_id, publish=True)
    assert (published["publishedSubworkflows"], published["findings"]) == ([sub_id], [])
    assert agent.call("call_mcp_tool", workflowId=workflow_id, tool="look") == {"result": [{"a": "y"}]}
    assert "needs name, path and tools" in agent.call_expecting_error("create_mcp_server", name="A", path="a")


def test_create_mcp_server_with_workflow_code_is_testable_as_draft_and_publishable(key_agent, scene, service):
    page = (Path(__file__).parents[3] / "docs" / "guides" / "workflows" / "mcp-servers.md").read_text(encoding="utf-8")
    code = re.search("```js\n(.*?)```", page, re.DOTALL)[1].replace("https://fleet.example.com", service.url)
    echo_code = "export default workflow('id', 'Echo').add(input)"
    fixed = {"text": ESCAPING_TEST_STRINGS[1], "limit": 2}
    tools = [
        {"name": "count_vans", "description": "Counts.", "workflowCode": code, "arguments": [{"key": "depot"}]},
        {"name": "echo", "description": "Echoes.", "workflowCode": echo_code, "fixed": fixed},
    ]
    created = scene.create_server(key_agent, *tools, publish=False)
    workflow_arguments, subworkflow_ids = {"workflowId": created["workflowId"]}, created["subworkflowIds"]
    assert created["findings"] == []
    cases = [{"toolCall": {"name": "count_vans", "arguments": {"depot": "A&B"}}}]
    tested = key_agent.call(
        "execute_workflow", **workflow_arguments, executionMode="manual", mockWrites=True, cases=cases
    )
    assert (tested["cases"][0]["output"], service.exchanges[-1].target) == ([{"vans": 1}], "/vans?depot=A%26B")

    published = key_agent.call("create_mcp_server", **workflow_arguments, tools=tools, publish=True, view="outline")
    assert sorted(published["outline"].splitlines()) == [
        f"count_vans(depot) workflow {subworkflow_ids['count_vans']}",
        f"echo() workflow {subworkflow_ids['echo']}",
    ]
    assert key_agent.call("call_mcp_tool", **workflow_arguments, tool="echo") == {"result": [fixed]}


def test_create_mcp_server_publishes_nested_subworkflows_but_no_pending_draft(key_agent, scene):
    published_id = scene.create_workflow(build_subworkflow({"a": "string"}), publish=True)
    scene.edit_draft(
        published_id, lambda nodes: nodes["Inputs"]["parameters"]["workflowInputs"]["values"][0].update(name="b")
    )
    published_version_id = scene.rest_client.get_workflow(published_id)["activeVersionId"]
    inner_id = scene.create_workflow(
        build_subworkflow(
            {"a": "string"}, build_node("On", "executeWorkflow", 1.2, build_call_parameters(published_id, a="deep"))
        )
    )
    outer_id = scene.create_workflow(
        build_subworkflow(
            {"a": "string"}, build_node("On", "executeWorkflow", 1.2, build_call_parameters(inner_id, a="x"))
        )
    )
    created = scene.create_server(
        key_agent, {"name": "look", "description": "Looks.", "workflowId": outer_id, "fixed": {"a": "y"}}
    )
    assert created["publishedSubworkflows"] == [inner_id, outer_id]
    assert get_finding_codes(created) == [("mcp_subworkflow_draft", "look")]
    assert scene.rest_client.get_workflow(published_id)["activeVersionId"] == published_version_id
    assert key_agent.call("call_mcp_tool", workflowId=created["workflowId"], tool="look") == {"result": [{"a": "deep"}]}


def test_create_mcp_server_with_invalid_or_restricted_target_changes_nothing(login_agent, scene):
    restricted_id = scene.create_workflow(build_subworkflow({"a": "string"}), available=False)
    valid_id = scene.create_workflow(build_subworkflow({"a": "string"}))
    restricted_caller_id = scene.create_workflow(
        build_subworkflow(
            {"a": "string"}, build_node("On", "executeWorkflow", 1.2, build_call_parameters(restricted_id, a="x"))
        )
    )
    webhook_subworkflow = build_subworkflow({"a": "string"})
    webhook_subworkflow["nodes"].append(build_webhook_node())
    unpublished_id = scene.create_workflow(build_subworkflow({"a": "string"}), publish=True)
    scene.rest_client.request_public_api("POST", f"/workflows/{unpublished_id}/deactivate")
    path_owner = build_server_workflow(build_date_tool("week"))
    path_owner_id = scene.create_workflow(path_owner, publish=True)
    name = generate_unique_name("Never ")
    for workflow_id, overrides, cause in (
        (restricted_id, {}, "not available in MCP"),
        (restricted_caller_id, {}, "not available in MCP"),
        (scene.create_workflow(webhook_subworkflow), {}, "would also start its trigger 'Hook'"),
        (unpublished_id, {}, "turned off"),
        (
            scene.create_workflow(build_subworkflow({"a": "string"}, settings={"callerPolicy": "none"})),
            {},
            "mcp_caller_refused",
        ),
        (scene.create_workflow(build_subworkflow({"ab": "string"})), {}, "has no input 'a'"),
        ("nothing", {}, "was not found"),
        (valid_id, {"path": path_owner["nodes"][0]["parameters"]["path"]}, path_owner_id),
        (valid_id, {"path": "../up"}, "after /mcp/"),
        (valid_id, {"auth": "no such"}, "no such credential"),
        (valid_id, {"workflowId": valid_id}, "no enabled MCP Server Trigger"),
        (valid_id, {"workflowId": restricted_id}, "not available in MCP"),
    ):
        tool = {"name": "look", "description": "Looks.", "workflowId": workflow_id, "arguments": [{"key": "a"}]}
        arguments = {"name": name, "path": generate_unique_name(), "tools": [tool], "publish": True} | overrides
        assert cause in login_agent.call_expecting_error("create_mcp_server", **arguments)
    tool["workflowId"] = valid_id
    dry_run = login_agent.call(
        "create_mcp_server", name=name, path=generate_unique_name(), tools=[tool], publish=True, dryRun=True
    )
    assert "toolWorkflow" in dry_run["curl"]
    assert not any(
        scene.rest_client.get_workflow(subworkflow_id)["active"]
        for subworkflow_id in (restricted_id, valid_id, restricted_caller_id)
    )
    assert scene.rest_client.request_public_api("GET", "/workflows", name=name)["data"] == []
    assert not [
        credential
        for credential in scene.rest_client.request_editor_api("GET", "/credentials")
        if name in credential["name"]
    ]
    for tool_name in ("check_mcp_server", "call_mcp_tool"):
        assert "not available in MCP" in login_agent.call_expecting_error(tool_name, workflowId=restricted_id)
