"""Describe the endpoint of an MCP server inside n8n, and probe it with plain HTTP requests."""

import json
from dataclasses import dataclass
from typing import Literal

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.triggers import Trigger, list_triggers
from n8nwright.errors import N8nwrightError, TransportError
from n8nwright.n8n.api.webhooks.preflight import fetch_preflight_methods
from n8nwright.n8n.api.workflow_listing import iter_workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.services.mcp_servers import token_store
from n8nwright.services.mcp_servers.token_store import Token

_PROBE_TIMEOUT_SECONDS = 10


class TokenRejectedError(N8nwrightError):
    """The server in the workflow `workflow_id` requires a token, and none or an invalid one was sent."""

    def __init__(self, message: str, *, workflow_id: str) -> None:
        """Store `workflow_id`."""
        super().__init__(message)
        self.workflow_id = workflow_id


@dataclass(frozen=True)
class McpEndpoint:
    """The endpoint of one MCP Server Trigger."""

    workflow_id: str
    # The trigger of the published version if there is one, and otherwise of the draft.
    trigger: Trigger
    is_published: bool

    @property
    def transport(self) -> Literal["http", "sse"]:
        """Return the MCP transport, which is SSE before version 2 of the trigger."""
        return "sse" if self.trigger.node["typeVersion"] < 2 else "http"

    @property
    def requires_token(self) -> bool:
        """Return whether the trigger uses bearer or header authentication."""
        return self.trigger.parameters.get("authentication") in ("bearerAuth", "headerAuth")

    @property
    def path(self) -> str:
        """Return the path that clients connect to, or raise if it is not a literal."""
        if (path := self.trigger.build_path()) is None:
            raise N8nwrightError(
                f"The path of '{self.trigger.name}' is an expression or has a dot segment. Give it plain text."
            )
        return path

    @property
    def base_path(self) -> str:
        """Return `path` without the suffix of the SSE transport."""
        return self.path.removesuffix("/sse") if self.transport == "sse" else self.path

    @property
    def message_path(self) -> str:
        """Return the path to which clients post messages."""
        return f"{self.base_path}/messages" if self.transport == "sse" else self.path

    @property
    def routes(self) -> set[tuple[str, str]]:
        """Return the methods and paths that n8n registers for the endpoint."""
        return {("GET", self.path), ("POST", self.message_path), ("DELETE", self.base_path)}

    def require_published(self) -> None:
        """Raise unless the endpoint is published."""
        if not self.is_published:
            raise N8nwrightError(
                f"Server {self.workflow_id} is not published, so its URL responds with 404. Use publish_workflow, or "
                'test a tool with execute_workflow, executionMode "manual" and inputs.toolCall.'
            )


def list_endpoints(workflow: Workflow, is_published: bool = False) -> list[McpEndpoint]:
    """Return an endpoint for each enabled MCP Server Trigger in `workflow`."""
    return [
        McpEndpoint(workflow.get("id", ""), trigger, is_published)
        for trigger in list_triggers(workflow)
        if trigger.kind == "mcp"
    ]


def get_endpoint(workflow: Workflow) -> McpEndpoint:
    """Return the first endpoint of the published version of `workflow`, or else of its draft.

    Raise if there is none.
    """
    published = model.get_published_version(workflow)
    if endpoints := (list_endpoints(published, True) if published else []) or list_endpoints(workflow):
        return endpoints[0]
    raise N8nwrightError(
        f"Workflow {workflow['id']} has no enabled MCP Server Trigger. Add or enable one, or use create_mcp_server."
    )


async def is_token_accepted(n8n: N8nClient, server: McpEndpoint, token: Token) -> bool | None:
    """Return whether `server` accepts `token`, or None if that cannot be determined.

    n8n checks the token first, and a ping outside a session executes nothing.
    """
    if not server.is_published:
        return None
    ping = json.dumps({"jsonrpc": "2.0", "id": 0, "method": "ping"}).encode()
    headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    request = n8n.transport.build_request("POST", server.message_path, headers, ping)
    request.headers.update(token.headers)
    try:
        response = await n8n.transport.send_read(request, _PROBE_TIMEOUT_SECONDS)
    except TransportError:
        return None
    return {200: True, 400: True, 401: False, 403: False}.get(response.status_code)


async def resolve_token(n8n: N8nClient, server: McpEndpoint) -> Token | None:
    """Return the stored token of `server`. After an interrupted rotation, probe which of the two tokens it accepts."""
    token = token_store.load_token(n8n.config, server.workflow_id)
    if token and token.pending and server.trigger.has_authentication:
        pending_token = Token(token.pending, token.header)
        if await is_token_accepted(n8n, server, pending_token):
            token_store.store_token(n8n.config, server.workflow_id, pending_token)
            return pending_token
    return token


async def is_route_registered(n8n: N8nClient, server: McpEndpoint) -> bool | None:
    """Return whether a published workflow serves a route of `server`, or None if a preflight cannot determine that."""
    for path in {path for _, path in server.routes}:
        if (allowed_methods := await fetch_preflight_methods(n8n, path)) is None:
            return None
        if server.routes & {(method, path) for method in allowed_methods}:
            return True
    return False


async def find_path_owner(n8n: N8nClient, server: McpEndpoint) -> Workflow | None:
    """Return another published workflow that has the path of `server`, or None.

    Webhooks are included, because n8n keeps one routing table for all prefixes.
    """

    def strip_prefix(trigger: Trigger, routes: set[tuple[str, str]]) -> set[tuple[str, str]]:
        return {(method, path.split("/", len(trigger.prefix) + 1)[-1]) for method, path in routes}

    server_routes = strip_prefix(server.trigger, server.routes)
    async for workflow in iter_workflows(n8n, active=True):
        for trigger in list_triggers(model.get_published_version(workflow) or workflow):
            if workflow["id"] != server.workflow_id and (path := trigger.build_path()):
                is_mcp = trigger.kind == "mcp"
                routes = (
                    McpEndpoint("", trigger, True).routes if is_mcp else {(method, path) for method in trigger.methods}
                )
                if server_routes & strip_prefix(trigger, routes):
                    return workflow
    return None
