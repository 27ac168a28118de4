"""Have the host open the token form with URL elicitation, and then repeat the call that lacked the token."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError

from n8nwright.services.mcp_servers.token_links import token_link_factory
lazy from n8nwright.server.token_form.page import wait_for_submission

# This tool asks for a link only after n8n refused its request, so repeating the call runs nothing twice.
_TOOL_NAME = "call_mcp_tool"
_INPUT_KEY = "token"
_MESSAGE = "Enter the token of the MCP server that the agent wants to call. The agent will not see it."
# The first protocol version in which a server asks for input in a result, instead of in a request of its own.
_INPUT_REQUIRED_VERSION = "2026-07-28"
# A host cancels a call after 60 s.
_SUBMISSION_TIMEOUT_SECONDS = 45


async def call_with_elicitation(
    request: ServerRequestContext[Any],
    params: types.CallToolRequestParams,
    call_tool: Callable[[], Awaitable[dict[str, Any]]],
) -> dict[str, Any]:
    """Return the result of `call_tool`, after asking the user for a missing token if the host can open a URL.

    If the host cannot, or the user declines, the result is the error whose message has the link.
    """
    if params.name != _TOOL_NAME or not (create_link := token_link_factory.get()):
        return await call_tool()
    if params.request_state:
        if getattr((params.input_responses or {}).get(_INPUT_KEY), "action", None) == "accept":
            await wait_for_submission(params.request_state, _SUBMISSION_TIMEOUT_SECONDS)
        return await call_tool()
    links: list[str] = []

    def record_link(workflow_id: str) -> str:
        links.append(create_link(workflow_id))
        return links[-1]

    with token_link_factory.set(record_link):
        result = await call_tool()
    capabilities = request.session.client_capabilities
    if not (links and result["isError"] and capabilities and capabilities.elicitation):
        return result
    if capabilities.elicitation.url is None:
        return result
    link, request_id = links[-1], links[-1].rpartition("=")[2]
    if request.protocol_version >= _INPUT_REQUIRED_VERSION:
        elicitation = {"method": "elicitation/create", "params": {"mode": "url", "message": _MESSAGE, "url": link}}
        return {"resultType": "input_required", "inputRequests": {_INPUT_KEY: elicitation}, "requestState": request_id}
    with suppress(MCPError):
        if (await request.session.elicit_url(_MESSAGE, link, request_id, request.request_id)).action == "accept":
            await wait_for_submission(request_id, _SUBMISSION_TIMEOUT_SECONDS)
            return await call_tool()
    return result
