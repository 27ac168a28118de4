"""Build the workflow of an MCP server: a trigger and the tool nodes connected to it."""

import copy
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.mcp_tools.tool_nodes import ToolBuildContext, build_tool_node
from n8nwright.domain.node_catalog.ports import TOOL
from n8nwright.domain.redaction import has_redaction_marker, replace_markers_with_placeholders, restore_secrets
from n8nwright.domain.validation.mcp_tool_schemas import MAX_TOOL_NAME_LENGTH, MCP_TRIGGER, sanitize_tool_name
from n8nwright.domain.workflow.model import (
    MAIN,
    Connection,
    Node,
    Workflow,
    index_nodes_by_name,
    insert_connection,
    iter_connections,
)
from n8nwright.errors import N8nwrightError

TRIGGER_NAME = "MCP Server Trigger"
_PATH_SEGMENT = re.compile(r"[\w~-][\w.~-]*")


def normalize_server_path(raw_path: str) -> str:
    """Return `raw_path` without surrounding whitespace and slashes. Raise `N8nwrightError` if a segment is invalid."""
    path = raw_path.strip().strip("/")
    if not all(map(_PATH_SEGMENT.fullmatch, path.split("/"))):
        raise N8nwrightError(
            f"path {raw_path[:80]!r} is invalid. It is the part of the URL after /mcp/, such as 'sales': "
            "letters, digits, _ - . and /."
        )
    return path


def build_empty_server(name: str, path: str) -> Workflow:
    """Return a workflow called `name` that contains only an MCP Server Trigger at `path`."""
    # Version 2.1 would also store each request's headers in its execution.
    trigger = {
        "name": TRIGGER_NAME,
        "type": MCP_TRIGGER,
        "typeVersion": 2,
        "parameters": {"path": normalize_server_path(path)},
    }
    return {"name": name, "nodes": [trigger], "connections": {}}


def assign_tool_names(requested_names: list[str]) -> list[str]:
    """Return a distinct name that n8n will not alter for each of `requested_names`.

    A name that is already valid is assigned to the first tool that requests it.
    """
    used_names = {name for name in requested_names if name == sanitize_tool_name(name)}
    unclaimed = set(used_names)
    names = []
    for tool_number, name in enumerate(requested_names, 1):
        if name in unclaimed:
            unclaimed.remove(name)
        else:
            unaccented = "".join(
                character for character in unicodedata.normalize("NFKD", name) if not unicodedata.combining(character)
            )
            name = base_name = sanitize_tool_name(unaccented).strip("_") or f"tool_{tool_number}"
            suffix_number = 1
            while name in used_names:
                suffix_number += 1
                name = f"{base_name[: MAX_TOOL_NAME_LENGTH - len(str(suffix_number)) - 1]}_{suffix_number}"
            used_names.add(name)
        names.append(name)
    return names


def build_tool_nodes(definitions: list[JsonObject], context: ToolBuildContext) -> list[Node]:
    """Return a node for each of `definitions`.

    Raise one `N8nwrightError` that lists the error of every invalid tool.
    """
    nodes, error_messages = [], []
    for name, definition in zip(assign_tool_names([tool["name"] for tool in definitions]), definitions, strict=True):
        try:
            nodes.append(build_tool_node(name, definition, context))
        except N8nwrightError as error:
            error_messages.append(f"Tool '{definition['name'][:80]}': {error}")
    if error_messages:
        raise N8nwrightError("\n".join(["Nothing was saved.", *error_messages]))
    return nodes


def replace_tools(workflow: Workflow, trigger_name: str, tools: list[Node], known_secrets: Collection[str]) -> Workflow:
    """Return a copy of `workflow` in which `tools` are the only tools of the trigger `trigger_name`.

    A previous tool or sub-node that is also connected to another node is kept.
    """
    existing_nodes = index_nodes_by_name(workflow)
    retained_connections = [
        connection
        for connection in iter_connections(workflow)
        if (connection.target, connection.type) != (trigger_name, TOOL)
    ]
    targets_by_source: defaultdict[str, set[str]] = defaultdict(set)
    subnodes_by_parent: defaultdict[str, list[str]] = defaultdict(list)
    for connection in retained_connections:
        targets_by_source[connection.source].add(connection.target)
        if connection.type != MAIN:
            subnodes_by_parent[connection.target].append(connection.source)
    removed_names: set[str] = set()
    pending = [
        connection.source
        for connection in iter_connections(workflow)
        if (connection.target, connection.type) == (trigger_name, TOOL)
    ]
    # An unconnected tool is replaced by a new one with the same name and type.
    pending += [tool["name"] for tool in tools if existing_nodes.get(tool["name"], {}).get("type") == tool["type"]]
    while pending:
        if (name := pending.pop()) not in removed_names and targets_by_source[name] <= removed_names:
            removed_names.add(name)
            pending += subnodes_by_parent[name]
    for tool in tools:
        previous_node = existing_nodes.get(tool["name"], {})
        if previous_node and tool["name"] not in removed_names:
            raise N8nwrightError(f"Another node of this workflow is named '{tool['name']}'. Rename it, or the tool.")
        tool.update({key: previous_node[key] for key in ("id", "position") if key in previous_node})
        if has_redaction_marker(tool) and previous_node:
            tool["parameters"] = restore_secrets(
                tool["parameters"], previous_node.get("parameters"), known_secrets, workflow.get("id")
            )
        replace_markers_with_placeholders(tool)
    connections: JsonObject = {}
    for connection in [*retained_connections, *(Connection(tool["name"], trigger_name, TOOL) for tool in tools)]:
        if connection.target not in removed_names:
            insert_connection(connections, connection)
    nodes = [copy.deepcopy(node) for node in workflow["nodes"] if node["name"] not in removed_names]
    return {**workflow, "nodes": nodes + tools, "connections": connections}
