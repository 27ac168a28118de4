"""Cases for the codes of MCP servers that need only the workflow."""

from tests.domain.validation.builders import build_chain, build_node
from tests.support.workflows.mcp_servers import build_date_tool, build_server_workflow, build_workflow_tool


def build_argument_case(text):
    """Return a server whose only tool has `text` as a parameter value."""
    return build_server_workflow(build_date_tool("week", date=text))


def build_input_case(**workflow_inputs):
    """Return a server whose tool calls a sub-workflow with the number input `count`, as `workflow_inputs` map it."""
    tool = build_workflow_tool("lookup", "1")
    tool["parameters"]["workflowInputs"] |= {"schema": [{"id": "count", "type": "number"}], "value": workflow_inputs}
    return build_server_workflow(tool)


CASES = [
    ("mcp_ignored_argument", build_argument_case("=$fromAI('date')")),
    ("mcp_input_mismatch", build_input_case(count="={{ $fromAI('count', 'How many', 'string') }}")),
    ("mcp_name_collision", build_server_workflow(build_date_tool("날짜"), build_date_tool("시간"))),
    ("mcp_no_arguments", build_input_case()),
    ("mcp_no_authentication", build_server_workflow(build_date_tool("week"))),
    ("mcp_no_description", build_server_workflow(build_node("code", "@toolCode", jsCode="return 1"))),
    ("mcp_no_tools", build_server_workflow()),
    (
        "mcp_node_after_trigger",
        build_chain(build_node("Server", "@mcpTrigger"), build_node("Log", "noOp"), start=False),
    ),
    ("mcp_open_secret", build_argument_case("={{ $fromAI('api_key') }}")),
    ("mcp_open_tenant", build_argument_case("={{ $fromAI('tenant_id') }}")),
    ("mcp_open_url", build_server_workflow(build_node("get", "httpRequestTool", url="={{ $fromAI('url') }}"))),
    ("mcp_random_path", build_server_workflow(path="3f2b8c1e-6a4d-4e9f-8b7a-1c2d3e4f5a6b")),
    ("mcp_unreadable_argument", build_argument_case("={{ $fromAI('date }}")),
    ("mcp_unreadable_name", build_server_workflow(build_date_tool("날짜"))),
]
