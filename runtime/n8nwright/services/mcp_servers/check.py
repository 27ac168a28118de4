"""Check an MCP server that is hosted in n8n: its workflow, its sub-workflows and its URL path."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import LoginRequiredError, N8nwrightError
from n8nwright.n8n.api import credentials
from n8nwright.n8n.api.webhooks.public_urls import list_production_urls
from n8nwright.n8n.client import N8nClient
from n8nwright.services.context import Context
from n8nwright.services.mcp_servers import client
from n8nwright.services.mcp_servers.endpoint import (
    McpEndpoint,
    TokenRejectedError,
    find_path_owner,
    get_endpoint,
    is_route_registered,
    list_endpoints,
)
from n8nwright.services.mcp_servers.graph_checks import (
    UNPUBLISHED_SUBWORKFLOW,
    build_restricted_notes,
    check_server_graph,
    list_changed_nodes,
)
from n8nwright.services.mcp_servers.served_tools import (
    INFERRED_TOOLS_NOTE,
    ServedTool,
    fetch_served_tools,
    format_outline,
    infer_tools,
)
from n8nwright.services.workflows.call_graph import CallGraphLoader

_PUBLISH_ADVICE = "Use publish_workflow."


@dataclass(frozen=True)
class ServerReport:
    """The tools, findings and production URL of an MCP server."""

    tools: list[ServedTool]
    # Only the outline view calls this, since it builds the workflow's graph again.
    format_outline: Callable[[], str]
    findings: list[Finding]
    url: str | None
    notes: list[str]


async def check_server(context: Context, workflow_id: str) -> ServerReport:
    """Check the draft and the published version of the MCP server in the workflow `workflow_id`."""
    n8n, catalog = context.n8n, await context.get_catalog()
    draft = await context.access.get_workflow(workflow_id)
    server, published, call_graph = (
        get_endpoint(draft),
        model.get_published_version(draft),
        CallGraphLoader(context.access),
    )
    call_edges = await call_graph.list_call_edges(draft)
    findings = await check_server_graph(context.access, draft, call_edges, catalog)
    publish_advice = (
        "Use create_mcp_server with only workflowId and publish."
        if any(finding.code == UNPUBLISHED_SUBWORKFLOW for finding in findings)
        else _PUBLISH_ADVICE
    )
    if published and (changed_names := list_changed_nodes(published, draft)):
        findings_in_draft = set(findings)
        findings += [
            replace(finding, message=f"In the published version: {finding.message}")
            for finding in await check_server_graph(
                context.access, published, await call_graph.list_call_edges(published), catalog
            )
            if finding not in findings_in_draft
        ]
        findings += build_draft_findings(changed_names, publish_advice)
    served_version = published if server.is_published and published else draft
    findings += await _check_missing_credentials(n8n, served_version)
    findings += await check_path_conflicts(n8n, draft)
    if not published and not any(finding.code == "mcp_taken_path" for finding in findings):
        fix = "The user can unarchive it in n8n." if draft.get("isArchived") else publish_advice
        message = f"The server is not published, so its URL returns 404. {fix}"
        findings.append(Finding("mcp_unpublished_server", "error", message, server.trigger.name))
    tools, notes = None, build_restricted_notes(context.access, call_edges)
    try:
        tools = await fetch_served_tools(n8n, server, notes)
    except N8nwrightError as error:
        notes.append(f"{INFERRED_TOOLS_NOTE}.")
        findings += _build_unreachable_findings(error, server, findings)
    if tools is None:
        tools = infer_tools(served_version, server, catalog)
    urls = await list_production_urls(n8n, [server.trigger], notes)
    return ServerReport(
        tools,
        partial(format_outline, tools, served_version, server, catalog),
        findings,
        urls[0] if urls else None,
        notes,
    )


def build_draft_findings(changed_names: list[str], advice: str = _PUBLISH_ADVICE) -> list[Finding]:
    """Return an `mcp_draft_differs` warning for each node in `changed_names`."""
    message = f"The draft changes this node, and clients still get the published version. {advice}"
    return [Finding("mcp_draft_differs", "warning", message, name) for name in changed_names]


async def check_path_conflicts(n8n: N8nClient, draft: Workflow) -> list[Finding]:
    """Return a finding for each server path in `draft` that another published workflow already uses."""
    published = model.get_published_version(draft)
    owned_paths = {endpoint.trigger.build_path() for endpoint in list_endpoints(published)} if published else set()
    findings = []
    for server in list_endpoints(draft):
        if (path := server.trigger.build_path()) is None or path in owned_paths:
            continue
        if await is_route_registered(n8n, server) is False:
            continue
        if owner := await find_path_owner(n8n, server):
            message = (
                f"The published workflow '{owner['name']}' ({owner['id']}) has this path, so the URL is its own and "
                "this one cannot be published. Choose another path."
            )
            findings.append(Finding("mcp_taken_path", "error", message, server.trigger.name))
    return findings


async def _check_missing_credentials(n8n: N8nClient, workflow: Workflow) -> list[Finding]:
    references = [
        (node["name"], credential_type, credential_id)
        for node in workflow["nodes"]
        if not node.get("disabled")
        for credential_type, credential_id in model.iter_credential_ids(node)
    ]
    with suppress(LoginRequiredError):
        visible_ids = (
            {credential["id"] for credential in await credentials.list_credentials(n8n)} if references else set()
        )
        message = "Its {} credential {} is deleted, or this user cannot see it. Choose another with setNodeCredential."
        return [
            Finding("unknown_credential", "warning", message.format(credential_type, credential_id), name)
            for name, credential_type, credential_id in references
            if credential_id not in visible_ids
        ]
    return []


def _build_unreachable_findings(error: N8nwrightError, server: McpEndpoint, findings: list[Finding]) -> list[Finding]:
    if isinstance(error, TokenRejectedError):
        return [Finding("mcp_token_refused", "warning", str(error), server.trigger.name)]
    if isinstance(error, client.StreamTimeoutError):
        return [Finding("mcp_stream_buffered", "error", str(error), server.trigger.name)]
    cause_codes = ("mcp_name_collision", "mcp_unreadable_argument", "from_ai_conflict", "from_ai_key", "from_ai_type")
    if getattr(error, "status", None) == 500 and any(finding.code in cause_codes for finding in findings):
        return []
    return [Finding("mcp_unreachable", "error", str(error), server.trigger.name)]
