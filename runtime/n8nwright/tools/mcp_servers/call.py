"""The handler of `call_mcp_tool`."""

from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import mcp_servers as inputs
from n8nwright.generated.outputs import mcp_servers as outputs
from n8nwright.services.context import Context
from n8nwright.services.executions.deadlines import Deadlines
from n8nwright.services.mcp_servers import call


async def call_mcp_tool(context: Context, arguments: inputs.CallMcpToolInput) -> outputs.CallMcpToolOutput:
    """Call `arguments.tool` on a published MCP server and return the redacted result.

    If `arguments.tool` is omitted, list the server's tools.
    """
    tool_name, tool_arguments = arguments.tool, arguments.arguments or {}
    deadlines = Deadlines.from_wait_seconds(arguments.wait_seconds)
    if tool_arguments and not tool_name:
        raise N8nwrightError("arguments needs tool too. Leave both out to list the tools.")
    if not tool_name:
        return {"tools": await call.list_tools(context, arguments.workflow_id)}
    result = await call.call_tool(
        context, arguments.workflow_id, tool_name, tool_arguments, deadlines, dry_run=bool(arguments.dry_run)
    )
    return {"result": result}
