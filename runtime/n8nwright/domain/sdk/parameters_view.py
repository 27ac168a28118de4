"""Render a workflow's outline with the parameters and settings of each node, without what only the editor needs."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from n8nwright.common.json_values import JsonObject, coerce_to_dict
from n8nwright.domain.sdk.compact_literals import format_compact
from n8nwright.domain.workflow.model import STICKY_NOTE, Node, Workflow
from n8nwright.domain.workflow.views import get_short_type, render_outline

# The outline has some of these, and the others do not affect an execution.
_OMITTED_NODE_KEYS = {"id", "name", "type", "typeVersion", "position", "parameters", "credentials", "disabled"}
_OMITTED_NODE_KEYS |= {"webhookId", "notesInFlow"}
# The editor gives each entry of such a list an `id`. The second key distinguishes it from a user's data.
_ENTRY_KEY_BY_LIST_NAME = {"assignments": "type", "conditions": "operator"}
_MIN_SAVED_LENGTH = 60


def render_parameters(workflow: Workflow) -> str:
    """Return the outline of `workflow`, with a second line for each node: its version, parameters and settings.

    The parameters that all nodes of a type have in common are stated once, before the outline.
    """
    nodes_by_type: dict[str, list[Node]] = defaultdict(list)
    for node in workflow["nodes"]:
        nodes_by_type[str(node.get("type"))].append(node)
    lines: list[str] = []
    suffixes: dict[str, str] = {}
    for node_type, nodes in nodes_by_type.items():
        if shared := {} if node_type == STICKY_NOTE else _find_shared_parameters(nodes):
            lines.append(f"Each {get_short_type(nodes[0])} also has {format_compact(shared)}")
        suffixes |= {node["name"]: f"\n {_format_node(node, shared.keys())}" for node in nodes}
    return "\n".join([*lines, render_outline(workflow, suffixes)])


def _find_shared_parameters(nodes: list[Node]) -> JsonObject:
    """Return the text parameters that are equal in all `nodes`, if stating them once makes the view shorter."""
    first, *others = (coerce_to_dict(node.get("parameters")) for node in nodes)
    shared = {
        name: value
        for name, value in first.items()
        if isinstance(value, str) and all(parameters.get(name) == value for parameters in others)
    }
    is_shorter = len(others) * len(format_compact(shared)) > _MIN_SAVED_LENGTH
    return shared if is_shorter else {}


def _format_node(node: Node, shared_names: Collection[str]) -> str:
    parameters = coerce_to_dict(node.get("parameters"))
    if node.get("type") == STICKY_NOTE:
        return format_compact(parameters.get("content", ""))
    parameters = {
        name: _remove_entry_ids(value) for name, value in parameters.items() if value != {} and name not in shared_names
    }
    settings = {key: value for key, value in node.items() if key not in _OMITTED_NODE_KEYS and value is not False}
    parts = [f"v{node.get('typeVersion', 1)}", format_compact(parameters)]
    return " ".join([*parts, f"settings {format_compact(settings)}"] if settings else parts)


def _remove_entry_ids(value: Any, name: str = "") -> Any:
    """Return `value`, which is stored under the key `name`, without the ids of its assignments and conditions."""
    if isinstance(value, list):
        return [_remove_entry_ids(entry, name) for entry in value]
    if not isinstance(value, dict):
        return value
    if _ENTRY_KEY_BY_LIST_NAME.get(name) in value:
        return {key: member for key, member in value.items() if key != "id"}
    return {key: _remove_entry_ids(member, key) for key, member in value.items()}
