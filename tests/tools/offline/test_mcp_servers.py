"""The handlers of the MCP server tools, on drafts. The client of a published server has its own HTTP transport."""

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.servers.in_memory_n8n import API_KEY, URL
from tests.support.workflows.mcp_servers import build_subworkflow, get_finding_codes

SERVER = {"name": "Fleet", "path": "fleet", "auth": "none"}
TOOL = {"name": "ping", "description": "Return pong for a health check.", "code": "return 'pong';"}
TOOL_LISTING = {
    "name": "ping",
    "description": TOOL["description"],
    "inputSchema": {"type": "object", "properties": {}, "additionalProperties": False},
}


@pytest.fixture
def creation_reply(call_tool):
    """Create the unpublished server `workflow1`, and return the reply."""
    return call_tool("create_mcp_server", name="Shop", path="shop", auth="none", tools=[TOOL])


def test_create_mcp_server_by_default_creates_draft(n8n, creation_reply):
    expected = {
        "workflowId": "workflow1",
        "published": False,
        "tools": [TOOL_LISTING],
        "url": "http://n8n.test/mcp/shop",
    }
    assert {key: creation_reply[key] for key in expected} == expected
    [(method, path, body)] = n8n.list_writes()
    assert (method, path) == ("POST", "/workflows")
    assert body["connections"] == {
        "ping": {"ai_tool": [[{"node": "MCP Server Trigger", "type": "ai_tool", "index": 0}]]}
    }


def test_check_mcp_server_of_draft_infers_tools_and_reports_findings(call_tool, creation_reply):
    reply = call_tool("check_mcp_server", workflowId="workflow1")
    assert (reply["ok"], reply["tools"]) == (False, [TOOL_LISTING])
    assert {finding["code"]: finding["severity"] for finding in reply["findings"]} == {
        "mcp_unpublished_server": "error",
        "mcp_no_authentication": "warning",
    }


def test_call_mcp_tool_of_draft_reports_unpublished_server(call_failing_tool, creation_reply):
    message = call_failing_tool("call_mcp_tool", workflowId="workflow1", tool="ping")
    assert message.startswith("Server workflow1 is not published")


def build_code(step_name="Done", prefix=""):
    step = f"node({{type: 'n8n-nodes-base.noOp', version: 1, config: {{name: '{step_name}'}}}})"
    return f"{prefix}export default workflow('id', 'Steps').add(input).to({step})"


def build_tool(name="find", code=None, **fields):
    return {"name": name, "description": "Finds vans.", "workflowCode": code or build_code(), **fields}


@pytest.fixture
def create_server(call_tool):
    return lambda *tools, **arguments: call_tool("create_mcp_server", tools=list(tools), **SERVER | arguments)


@pytest.fixture
def call_with_denied_tool(n8n, runner):
    async def call_tool(denied_tool, arguments):
        transport = httpx.MockTransport(n8n.handle_request)
        tool_catalog = ToolCatalog(ToolFilter(deny=[denied_tool]))
        dispatcher = Dispatcher(tool_catalog, InstanceConfig(URL, API_KEY), http_transport=transport)
        try:
            return await dispatcher.call_tool("create_mcp_server", SERVER | arguments)
        finally:
            await dispatcher.close()

    return lambda denied_tool, **arguments: runner.run(call_tool(denied_tool, arguments))


def test_workflow_code_input_declares_arguments_and_fixed_keys(n8n, create_server):
    arguments = [{"key": "depot"}, {"key": "limit", "default": 5}, {"key": "filter", "type": "json"}]
    reply = create_server(build_tool(arguments=arguments, fixed={"regions": ["north"]}))
    assert reply["subworkflowIds"] == {"find": "workflow1"}
    assert get_finding_codes(reply) == [("mcp_no_authentication", "MCP Server Trigger")]
    trigger = n8n.workflows["workflow1"]["nodes"][0]
    input_types = {field["name"]: field["type"] for field in trigger["parameters"]["workflowInputs"]["values"]}
    assert (trigger["name"], input_types) == (
        "Input",
        {"depot": "string", "limit": "number", "filter": "any", "regions": "array"},
    )
    assert n8n.workflows["workflow2"]["nodes"][1]["parameters"]["workflowId"]["value"] == "workflow1"


def test_workflow_code_with_own_trigger_uses_its_inputs(n8n, create_server, call_failing_tool):
    code = build_code(
        prefix="const input = trigger({type: 'n8n-nodes-base.executeWorkflowTrigger', version: 1.1, config: "
        "{name: 'Start', parameters: {workflowInputs: {values: [{name: 'days', type: 'number'}]}}}});"
    )
    message = call_failing_tool("create_mcp_server", **SERVER, tools=[build_tool(code=code, arguments=[{"key": "x"}])])
    assert "Tool 'find': Its workflowCode has no input 'x'" in message
    reply = create_server(build_tool(code=code, arguments=[{"key": "days"}]), view="outline")
    assert reply["outline"] == "find(days: number) workflow workflow1"
    assert [node["name"] for node in n8n.workflows["workflow1"]["nodes"]] == ["Start", "Done"]


def test_input_outside_workflow_code_is_undefined(create_server, call_failing_tool):
    create_server(build_tool())
    assert "'input'" in call_failing_tool("create_workflow_from_code", code=build_code())


def test_workflow_code_errors_name_each_tool_and_source_position(n8n, call_failing_tool):
    code = "export default workflow('id', 'Steps').add(input).to(missing)"
    tools = [build_tool(), build_tool("first", code), build_tool("second", fixed={"={{ 1 }}": 1})]
    message = call_failing_tool("create_mcp_server", **SERVER, tools=tools)
    assert "Tool 'first': Fix these errors in its workflowCode:" in message
    assert f"line 1, column {code.index('missing') + 1}" in message
    assert "Tool 'second': The key '={{ 1 }}' must be" in message
    assert n8n.list_writes() == []


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        (build_tool(code=build_code().replace(".add(input).to(", ".add(")), ".add(input)"),
        (build_tool() | {"code": "return 1;"}, "it has workflowCode and code"),
        (build_tool(code=build_code().replace("'Steps'", "'Steps', {callerPolicy: 'none'}")), "'Steps' lets no"),
        (
            build_tool(code=build_code() + ".add(trigger({type: 'n8n-nodes-base.scheduleTrigger', version: 1.2}))"),
            "Remove that trigger from its workflowCode",
        ),
        (build_tool(code=build_code().replace("'Steps'", "'Steps', {errorWorkflow: 'workflow1'}")), "not available"),
    ],
)
def test_workflow_code_that_cannot_be_served_creates_nothing(n8n, call_failing_tool, tool, expected):
    n8n.add_workflow(build_subworkflow({"a": "string"}) | {"settings": {"availableInMCP": False}})
    assert expected in call_failing_tool("create_mcp_server", **SERVER, tools=[tool], publish=True)
    assert n8n.list_writes() == []


def test_workflow_code_warning_names_tool_and_node(create_server):
    prefix = "const spare = node({type: 'n8n-nodes-base.noOp', version: 1, config: {name: 'Spare'}});\n"
    finding = create_server(build_tool(code=build_code(prefix=prefix)))["findings"][0]
    assert (finding["code"], finding["nodeName"]) == ("unused_node", "find")
    assert finding["message"].startswith("workflowCode (line 1, column 15, node 'Spare'): ")


def test_workflow_code_in_dry_run_creates_nothing(n8n, create_server):
    assert "executeWorkflowTrigger" in create_server(build_tool(), publish=True, dryRun=True)["curl"]
    assert n8n.list_writes() == []


def test_workflow_code_with_denied_creation_tool_is_refused(n8n, call_with_denied_tool):
    reply = call_with_denied_tool("create_workflow_from_code", tools=[build_tool()])
    assert reply.is_error
    assert "only where create_workflow_from_code does" in reply.text
    assert n8n.list_writes() == []


def test_failed_server_creation_deletes_subworkflows(n8n, runner, tool_catalog):
    def reject_server(request):
        is_server = b"mcpTrigger" in request.content
        return httpx.Response(400, json={"message": "rejected"}) if is_server else n8n.handle_request(request)

    transport = httpx.MockTransport(reject_server)
    dispatcher = Dispatcher(tool_catalog, InstanceConfig(URL, API_KEY), http_transport=transport)
    reply = runner.run(dispatcher.call_tool("create_mcp_server", SERVER | {"tools": [build_tool(), build_tool("b")]}))
    runner.run(dispatcher.close())
    assert "The call was undone" in reply.text
    assert [method for method, _, _ in n8n.list_writes()] == ["POST", "POST", "DELETE", "DELETE"]
    assert n8n.workflows == {}


def test_replacing_tools_reuses_equal_and_archives_unpublished_subworkflows(n8n, create_server):
    foreign_id = n8n.add_workflow(build_subworkflow({"a": "string"}) | {"settings": {"availableInMCP": True}})["id"]
    foreign_tool = {"name": "foreign", "description": "Looks.", "workflowId": foreign_id, "fixed": {"a": "x"}}
    first = create_server(build_tool("same"), build_tool("changed"), build_tool("by_id"), foreign_tool)
    ids = first["subworkflowIds"]
    by_id_tool = {"name": "by_id", "description": "Looks.", "workflowId": ids["by_id"]}
    second = create_server(
        build_tool("same"), build_tool("changed", build_code("Other")), by_id_tool, workflowId=first["workflowId"]
    )
    assert second["subworkflowIds"] == ids | {"changed": "workflow6"}
    assert [workflow["id"] for workflow in n8n.workflows.values() if workflow["isArchived"]] == [ids["changed"]]
    assert f"Archived the replaced sub-workflows {ids['changed']}." in second["note"]


def test_replacing_tools_reports_published_subworkflow_without_changing_it(n8n, create_server, call_tool):
    server_id = create_server(build_tool())["workflowId"]
    call_tool("publish_workflow", workflowId="workflow1")
    n8n.exchanges.clear()
    reply = create_server(build_tool(code=build_code("Other")), workflowId=server_id)
    assert "no longer calls the sub-workflows workflow1." in reply["note"]
    assert [path for _, path, _ in n8n.list_writes()] == ["/workflows", f"/workflows/{server_id}"]


def test_publish_workflow_of_server_first_publishes_only_its_own_subworkflows(n8n, create_server, call_tool):
    foreign_id = n8n.add_workflow(build_subworkflow({"a": "string"}) | {"settings": {"availableInMCP": True}})["id"]
    foreign_tool = {"name": "foreign", "description": "Looks.", "workflowId": foreign_id, "fixed": {"a": "x"}}
    created = create_server(build_tool(), foreign_tool)
    n8n.exchanges.clear()
    reply = call_tool("publish_workflow", workflowId=created["workflowId"])
    published_ids = [path.split("/")[2] for _, path, _ in n8n.list_writes() if path.startswith("/workflows")]
    assert published_ids == [created["subworkflowIds"]["find"], created["workflowId"]]
    assert [warning for warning in reply["warnings"] if "not published" in warning] == [
        warning for warning in reply["warnings"] if foreign_id in warning
    ]


def test_replacing_tools_with_denied_archiving_reports_subworkflow(n8n, create_server, call_with_denied_tool):
    server_id = create_server(build_tool())["workflowId"]
    reply = call_with_denied_tool("archive_workflow", workflowId=server_id, tools=[build_tool("other")])
    assert "no longer calls the sub-workflows workflow1." in reply.structured["note"]
    assert not n8n.workflows["workflow1"]["isArchived"]


def test_draft_reports_unpublished_subworkflow_that_publish_would_refuse(create_server):
    code = build_code() + ".add(trigger({type: 'n8n-nodes-base.scheduleTrigger', version: 1.2}))"
    assert ("mcp_unpublished_subworkflow", "find") in get_finding_codes(create_server(build_tool(code=code)))


def test_outline_replaces_tools_with_signatures(create_server, call_tool):
    arguments = [{"key": "depot"}, {"key": "limit", "default": 5}, {"key": "filter", "type": "json"}]
    code_tool = {"name": "ping", "description": "Answers.", "code": "return 'pong';", "arguments": [{"key": "input"}]}
    created = create_server(build_tool(arguments=arguments), build_tool("list"), code_tool, view="outline")
    for reply in (created, call_tool("check_mcp_server", workflowId=created["workflowId"], view="outline")):
        assert "tools" not in reply
        assert reply["outline"].splitlines() == [
            "find(depot, limit?: number, filter: json) workflow workflow1",
            "list() workflow workflow2",
            "ping(input)",
        ]
