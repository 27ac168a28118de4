"""Call a tool of an MCP server that is hosted in n8n."""

import json
import re
import time
from contextlib import suppress
from typing import Any

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.redaction.values import extract_secrets, find_secrets
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.dry_run import DryRunInterceptError
from n8nwright.n8n.transport import build_unknown_outcome_error
from n8nwright.services.context import Context
from n8nwright.services.executions.deadlines import Deadlines
from n8nwright.services.mcp_servers import client, endpoint
from n8nwright.services.mcp_servers.served_tools import ServedTool, serialize_tools
from n8nwright.services.mcp_servers.token_store import Token

# Older releases of n8n send a failure as an ordinary result.
_FAILURE_PATTERN = re.compile(r"(?:\w*Error: |(?:HTTP \d{3} )?There was an error: )")


async def list_tools(context: Context, workflow_id: str) -> list[ServedTool]:
    """Return the redacted tools of the published MCP server in the workflow `workflow_id`."""
    n8n = context.n8n
    workflow, server = await _get_published_server(context, workflow_id)
    token = await endpoint.resolve_token(n8n, server)
    tools = serialize_tools(await client.list_tools(n8n.config, server, token))
    return redact_secrets(tools, _collect_secrets(workflow, token))


async def call_tool(
    context: Context,
    workflow_id: str,
    tool_name: str,
    tool_arguments: JsonObject,
    deadlines: Deadlines,
    *,
    dry_run: bool = False,
) -> Any:
    """Call `tool_name` on the published MCP server in the workflow `workflow_id`, and return the redacted result."""
    n8n = context.n8n
    workflow, server = await _get_published_server(context, workflow_id)
    if dry_run:
        request = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool_name, "arguments": tool_arguments},
        }
        raise DryRunInterceptError("POST", n8n.url + server.message_path, {}, request)
    token = await endpoint.resolve_token(n8n, server)
    secrets = _collect_secrets(workflow, token)
    timeout_seconds = max(deadlines.result - time.monotonic(), 1)
    try:
        async with deadlines.limit_call():
            result = await client.call_tool(n8n.config, server, token, tool_name, tool_arguments, timeout_seconds)
    except TimeoutError:
        raise build_unknown_outcome_error(
            f"the tool did not respond within waitSeconds ({timeout_seconds:.0f} s)"
        ) from None
    text = "\n".join(getattr(block, "text", f"[{block.type}]") for block in result.content)
    if result.is_error or _FAILURE_PATTERN.match(text):
        raise N8nwrightError(f"Tool '{tool_name}' failed: {redact_secrets(text, secrets)}")
    return await run_in_thread_if_large(len(text), lambda: redact_secrets(_parse_json_or_text(text), secrets))


async def _get_published_server(context: Context, workflow_id: str) -> tuple[Workflow, endpoint.McpEndpoint]:
    workflow = await context.access.get_workflow(workflow_id)
    server = endpoint.get_endpoint(workflow)
    server.require_published()
    return workflow, server


def _collect_secrets(workflow: Workflow, token: Token | None) -> list[str]:
    # A service may echo a secret under a field name that redaction does not recognize.
    nodes = (model.get_published_version(workflow) or workflow)["nodes"]
    return [*(token.secrets if token else ()), *extract_secrets(nodes, find_secrets(nodes))]


def _parse_json_or_text(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text, parse_constant=str), dict | list):
            return value
    return text
