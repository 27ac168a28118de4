"""List the tools of an MCP server, by asking it or by inferring them from its workflow."""

from collections.abc import Iterable
from contextlib import closing
from typing import NotRequired, TypedDict

lazy import mcp_types

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.mcp_tools.inline_subworkflows import get_owned_subworkflow_id, get_subworkflow_id
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation import mcp_tool_schemas
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.subworkflow_inputs import get_input_mapping
from n8nwright.domain.workflow.model import Workflow
from n8nwright.n8n.client import N8nClient
from n8nwright.services.mcp_servers import client, token_store
from n8nwright.services.mcp_servers.endpoint import (
    McpEndpoint,
    TokenRejectedError,
    resolve_token,
)

INFERRED_TOOLS_NOTE = "The tools are inferred from the workflow"


class ServedTool(TypedDict):
    """A tool as an MCP server lists it."""

    name: str
    description: NotRequired[str]
    inputSchema: JsonObject


async def fetch_served_tools(
    n8n: N8nClient, server: McpEndpoint, notes: list[str], *, has_token_advice: bool = True
) -> list[ServedTool] | None:
    """Return the tools that `server` lists to a client.

    If it is unpublished or no token is stored for it, append the reason to `notes` and return None.
    """
    if not server.is_published:
        notes.append(f"{INFERRED_TOOLS_NOTE}, which is not published.")
        return None
    token = await resolve_token(n8n, server)
    try:
        return serialize_tools(await client.list_tools(n8n.config, server, token))
    except TokenRejectedError:
        if token and server.requires_token:
            raise
    advice = (
        f" {token_store.format_store_hint(server.workflow_id)}" if server.requires_token and has_token_advice else ""
    )
    notes.append(f"{INFERRED_TOOLS_NOTE}, since no token is stored to ask the server with.{advice}")
    return None


def serialize_tools(tools: Iterable[mcp_types.Tool]) -> list[ServedTool]:
    """Return the reply entries for `tools`."""
    return [
        {"name": tool.name, "description": tool.description or "", "inputSchema": tool.input_schema} for tool in tools
    ]


def infer_tools(workflow: Workflow, server: McpEndpoint, catalog: Catalog) -> list[ServedTool]:
    """Return the tools of `server` as inferred from `workflow`, without connecting to it."""
    tools = []
    for tool in mcp_tool_schemas.list_served_tools(WorkflowGraph(workflow, catalog), server.trigger.name):
        entry: ServedTool = {
            "name": mcp_tool_schemas.get_tool_name(tool),
            "inputSchema": mcp_tool_schemas.get_input_schema(tool),
        }
        if tool.is_known and (description := mcp_tool_schemas.get_static_description(tool)):
            entry["description"] = description
        tools.append(entry)
    return tools


def format_outline(tools: list[ServedTool], workflow: Workflow, server: McpEndpoint, catalog: Catalog) -> str:
    """Return a line for each of `tools`: its signature, and the sub-workflow that its node in `workflow` calls."""
    with closing(WorkflowGraph(workflow, catalog)) as graph:
        nodes = {
            mcp_tool_schemas.get_tool_name(tool): tool.node
            for tool in mcp_tool_schemas.list_served_tools(graph, server.trigger.name)
        }
    lines = []
    for tool in tools:
        node, schema = nodes.get(tool["name"]), tool["inputSchema"]
        # n8n lists an optional `input` for a sub-workflow tool without arguments, which `workflowCode` does not use.
        if node and get_owned_subworkflow_id(node) and "$fromAI(" not in repr(get_input_mapping(node)[0]):
            schema = {}
        workflow_id = node and get_subworkflow_id(node)
        lines.append(
            f"{tool['name']}({_format_parameters(schema)})" + (f" workflow {workflow_id}" if workflow_id else "")
        )
    return "\n".join(lines)


def _format_parameters(schema: JsonObject) -> str:
    """Return the properties of `schema` as `key?: type`, without `?` if required and without the type `string`."""
    properties, required = schema.get("properties"), schema.get("required")
    parameters = []
    for key, value in properties.items() if isinstance(properties, dict) else ():
        value_type = value["type"] if isinstance(value, dict) and isinstance(value.get("type"), str) else "json"
        optional_suffix = "" if isinstance(required, list) and key in required else "?"
        parameters.append(key + optional_suffix + ("" if value_type == "string" else f": {value_type}"))
    return ", ".join(parameters)
