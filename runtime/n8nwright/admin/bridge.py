"""Operator access to an MCP server inside n8n. The "Available in MCP" access policy does not apply."""

import asyncio
import re
from dataclasses import dataclass, field
from typing import Literal

from n8nwright.common.connection import InstanceConfig
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.mcp_servers import endpoint, token_store
from n8nwright.services.mcp_servers.endpoint import McpEndpoint
from n8nwright.services.mcp_servers.token_store import Token


@dataclass(frozen=True)
class HostEndpoint:
    """The name, URL, transport and headers with which a host connects to an MCP server inside n8n."""

    # The entry name in a host's server list: lower-case letters, digits, _ and -.
    name: str
    url: str
    transport: Literal["http", "sse"]
    # The token header, and the headers for a proxy in front of n8n.
    headers: dict[str, str] = field(repr=False)


async def locate_mcp_server(n8n: N8nClient, workflow_id: str) -> tuple[McpEndpoint, Token | None]:
    """Return the MCP server of `workflow_id` and its token, which is None if the server requires none."""
    server = endpoint.get_endpoint(await AccessPolicy(n8n, all_workflows=True).get_workflow(workflow_id))
    if not server.requires_token:
        return server, None
    if not (token := await endpoint.resolve_token(n8n, server)):
        raise N8nwrightError(
            f"No token is stored for server {workflow_id}. {token_store.format_store_hint(workflow_id)}"
        )
    return server, token


def resolve_host_endpoint(instance_config: InstanceConfig, workflow_id: str) -> HostEndpoint:
    """Return the endpoint of `workflow_id`.

    Raise `N8nwrightError` if the workflow is not a published MCP server or its token is not stored.
    """

    async def fetch_server() -> tuple[McpEndpoint, Token | None]:
        async with N8nClient(instance_config) as n8n:
            return await locate_mcp_server(n8n, workflow_id)

    server, token = asyncio.run(fetch_server())
    server.require_published()
    token_headers = token.headers if token else {}
    proxy_headers = {
        name: value
        for name, value in instance_config.headers.items()
        if name.lower() not in map(str.lower, token_headers)
    }
    path = str(server.trigger.parameters.get("path") or "")
    name = re.sub(r"[^a-z0-9_]+", "-", path.lower()).strip("-")[:40] or workflow_id.lower()
    return HostEndpoint(
        f"n8n-{name}", instance_config.url + server.path, server.transport, proxy_headers | token_headers
    )
