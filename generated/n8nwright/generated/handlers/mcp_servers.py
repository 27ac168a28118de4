"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import mcp_servers as inputs
from n8nwright.generated.outputs import mcp_servers as outputs
from n8nwright.tools.binding import Binding, Handler
from n8nwright.tools.mcp_servers import call, check, create

create_mcp_server: Handler[inputs.CreateMcpServerInput, outputs.CreateMcpServerOutput] = create.create_mcp_server
check_mcp_server: Handler[inputs.CheckMcpServerInput, outputs.CheckMcpServerOutput] = check.check_mcp_server
call_mcp_tool: Handler[inputs.CallMcpToolInput, outputs.CallMcpToolOutput] = call.call_mcp_tool

BINDINGS: dict[str, Binding[Any, Any]] = {
    "create_mcp_server": Binding(inputs.CreateMcpServerInput, outputs.CreateMcpServerOutput, create_mcp_server),
    "check_mcp_server": Binding(inputs.CheckMcpServerInput, outputs.CheckMcpServerOutput, check_mcp_server),
    "call_mcp_tool": Binding(inputs.CallMcpToolInput, outputs.CallMcpToolOutput, call_mcp_tool),
}
