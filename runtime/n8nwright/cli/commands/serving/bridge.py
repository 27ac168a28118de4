"""`n8nwright bridge`: proxy an MCP server inside n8n over stdio."""

from typing import Any
lazy import asyncio

import click
lazy import mcp_types as types
lazy from mcp.server.lowlevel import Server
lazy from mcp.server.stdio import stdio_server
lazy from mcp.shared.exceptions import MCPError

from n8nwright import __version__
from n8nwright.cli.options import profile_option, resolve_instance_config
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.bridge import locate_mcp_server
lazy from n8nwright.common.connection import InstanceConfig
lazy from n8nwright.domain.redaction import REDACTED
lazy from n8nwright.n8n.client import N8nClient
lazy from n8nwright.services.mcp_servers import client

_CALL_TIMEOUT_SECONDS = 300


@click.command("bridge")
@click.argument("workflow_id")
@profile_option
def command(workflow_id: str, profile: str | None) -> None:
    """Serve the tools of an MCP server inside n8n over standard input and output.

    It adds the stored token, so the host's config holds no secret and outlasts a rotation.

    \b
    Example:
      n8nwright bridge Xk3fP0aQ9mZ1bC7d
    """
    asyncio.run(_run_bridge(resolve_instance_config(profile), workflow_id))


async def _run_bridge(instance_config: InstanceConfig, workflow_id: str) -> None:
    """Forward MCP requests to `workflow_id`.

    Each request looks up the server and its token again, so the bridge survives n8n restarts and workflow edits.
    """
    async with N8nClient(instance_config) as n8n:

        async def list_tools(*_: Any) -> types.ListToolsResult:
            try:
                return types.ListToolsResult(
                    tools=await client.list_tools(instance_config, *await locate_mcp_server(n8n, workflow_id))
                )
            except N8nwrightError as error:
                raise MCPError(types.INTERNAL_ERROR, str(error)) from error

        async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
            try:
                server, token = await locate_mcp_server(n8n, workflow_id)
                arguments = params.arguments or {}
                result = await client.call_tool(
                    instance_config, server, token, params.name, arguments, _CALL_TIMEOUT_SECONDS
                )
            except N8nwrightError as error:
                return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
            for block in result.content:
                if token and isinstance(block, types.TextContent):
                    block.text = block.text.replace(token.value, REDACTED)
            return result

        bridge = Server("n8nwright-bridge", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)
        async with stdio_server() as (read_stream, write_stream):
            await bridge.run(read_stream, write_stream, bridge.create_initialization_options())
