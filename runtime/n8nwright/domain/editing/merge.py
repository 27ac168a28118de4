"""Merge two edits of the same version of a workflow's graph."""

import json
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from typing import Any
from uuid import uuid4

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path, format_value_list
from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.workflow.diff import find_renamed_nodes
from n8nwright.domain.workflow.model import Node, Workflow, index_nodes_by_name, iter_connections
from n8nwright.errors import N8nwrightError

_ABSENT: Any = object()
# Alignment time can be proportional to the product of the lengths.
_MAX_ALIGNED_LENGTH = 5_000
_GENERATED_FIELDS = ("id", "webhookId")


class MergeConflictError(N8nwrightError):
    """Both edits changed each of `locations`, in different ways."""

    def __init__(self, locations: list[str]) -> None:
        """Build the message from `locations`."""
        super().__init__(f"both changed {format_value_list(locations, 5)}")
        self.locations = locations


def get_graph(workflow: Workflow) -> JsonObject:
    """Return the fields of `workflow` that n8n versions."""
    return {key: workflow[key] for key in ("nodes", "connections")} | {"nodeGroups": workflow.get("nodeGroups") or []}


def apply_graph(workflow: Workflow, source: Workflow) -> Workflow:
    """Return `workflow` with the graph of `source`. Unlike `replace_graph`, this keeps its version ID."""
    stored = get_graph(workflow)
    return workflow | {key: value for key, value in get_graph(source).items() if value != stored[key]}


def merge_graphs(base: Workflow, edited: Workflow, current: Workflow, known_secrets: Collection[str] = ()) -> Workflow:
    """Return `current` with the changes from `base` to `edited`, or raise `MergeConflictError`.

    A rename on either side applies to the other's connections and expressions. The pin data and static data of
    `current` follow its nodes. The result needs validation: one side may refer to a node that the other has removed.
    """
    if any(len(index_nodes_by_name(side)) < len(side["nodes"]) for side in (base, edited, current)):
        if get_graph(base) != get_graph(current):
            raise MergeConflictError(["a workflow with duplicate node names"])
        return apply_graph(current, edited)
    base, edited, current = _unify_names(base, edited, current, known_secrets)
    conflicts: list[str] = []
    nodes = _merge_nodes(base, edited, current, conflicts)
    connections = _merge_connections(base, edited, current, conflicts)
    group_paths: list[ParameterPath] = []
    base_groups, edited_groups, current_groups = (get_graph(side)["nodeGroups"] for side in (base, edited, current))
    groups = _merge_values(base_groups, edited_groups, current_groups, (), group_paths)
    if conflicts or group_paths:
        raise MergeConflictError(conflicts or ["the node groups"])
    node_ids = {node.get("id") for node in nodes}
    groups = [
        group | {"nodeIds": member_ids}
        for group in groups
        if (member_ids := [node_id for node_id in group["nodeIds"] if node_id in node_ids]) or not group["nodeIds"]
    ]
    merged = apply_graph(current, {"nodes": nodes, "connections": connections, "nodeGroups": groups})
    removed_names = index_nodes_by_name(current).keys() - index_nodes_by_name(merged).keys()
    for field, prefix in (("pinData", ""), ("staticData", "node:")):
        if isinstance(merged.get(field), dict):
            removed_keys = {prefix + name for name in removed_names}
            merged[field] = {key: value for key, value in merged[field].items() if key not in removed_keys}
    return merged


def _unify_names(base: Workflow, edited: Workflow, current: Workflow, known_secrets: Collection[str]) -> list[Workflow]:
    """Return the three workflows with each node under its name in the merge, so that names identify nodes."""
    edited_names, current_names = _map_base_names(base, edited), _map_base_names(base, current)
    used_names = {
        node["name"]
        for side, names in ((edited, edited_names), (current, current_names))
        for node in side["nodes"]
        if names.get(node["name"]) != node["name"]
    }
    merged_names = {}
    for name in index_nodes_by_name(base):
        new_names = {edited_names.get(name, name), current_names.get(name, name)} - {name}
        is_removed = name not in edited_names or name not in current_names
        if len(new_names) > 1 or (new_names and is_removed):
            raise MergeConflictError([f"the name of '{name}'"])
        # A removed node releases its name if another node has taken it.
        default_name = f"{name} (removed)" if is_removed and name in used_names else name
        merged_names[name] = new_names.pop() if new_names else default_name
    return [
        _rename_nodes(side, {names[name]: merged_names[name] for name in names}, known_secrets)
        for side, names in (
            (base, {name: name for name in merged_names}),
            (edited, edited_names),
            (current, current_names),
        )
    ]


def _map_base_names(base: Workflow, edited: Workflow) -> dict[str, str]:
    """Map the name of each node of `base` that `edited` still has to its name there."""
    renames = find_renamed_nodes(base, edited)
    common_names = (index_nodes_by_name(base).keys() & index_nodes_by_name(edited).keys()) - set(renames.values())
    return {name: name for name in common_names} | renames


def _rename_nodes(workflow: Workflow, new_names: dict[str, str], known_secrets: Collection[str]) -> Workflow:
    renames = {old: new for old, new in new_names.items() if old != new}
    if taken_names := (index_nodes_by_name(workflow).keys() - renames.keys()) & set(renames.values()):
        raise MergeConflictError([f"the node named '{name}'" for name in sorted(taken_names)])
    if len(set(renames.values())) < len(renames):
        raise MergeConflictError(["a node's name to the same new name"])
    # A name that another node is to take is first exchanged for a temporary one.
    temporary_names = {old: f"node{uuid4().hex}" for old in renames.keys() & renames.values()}
    steps = [*temporary_names.items(), *((temporary_names.get(old, old), new) for old, new in renames.items())]
    operations = [{"type": "renameNode", "oldName": old, "newName": new} for old, new in steps]
    return apply_operations(workflow, operations, known_secrets).workflow if operations else workflow


def _merge_nodes(base: Workflow, edited: Workflow, current: Workflow, conflicts: list[str]) -> list[Node]:
    base_nodes, edited_nodes, current_nodes = map(index_nodes_by_name, (base, edited, current))
    nodes = []
    for name in current_nodes | edited_nodes:
        base_node, edited_node, current_node = base_nodes.get(name), edited_nodes.get(name), current_nodes.get(name)
        paths: list[ParameterPath] = []
        if base_node and edited_node and current_node:
            nodes.append(_merge_values(base_node, edited_node, current_node, (), paths))
        elif edited_node and current_node:
            # Both added it, as when an interrupted edit is repeated. Only the generated fields may differ.
            nodes.append(current_node | {key: edited_node[key] for key in _GENERATED_FIELDS if key in edited_node})
            paths = [(key,) for key, value in edited_node.items() if nodes[-1].get(key) != value]
        elif not base_node:
            nodes.append(edited_nodes.get(name) or current_nodes[name])
        elif (edited_node or current_nodes[name]) | {"position": None} != base_node | {"position": None}:
            conflicts.append(f"'{name}', which one removed")
        conflicts += [f"'{name}' at {format_path(path)}" for path in paths if path[:1] != ("position",)]
    return nodes


def _merge_connections(base: Workflow, edited: Workflow, current: Workflow, conflicts: list[str]) -> JsonObject:
    """Merge by source node. Its outputs are not merged singly, because their indexes shift with its parameters."""
    merged = dict(current["connections"])
    for source in base["connections"] | edited["connections"]:
        base_set, edited_set, current_set = (
            set(iter_connections({"connections": {source: side["connections"].get(source)}}))
            for side in (base, edited, current)
        )
        if edited_set in (base_set, current_set):
            continue
        if current_set != base_set:
            conflicts.append(f"the connections from '{source}'")
        elif edited_set:
            merged[source] = edited["connections"][source]
        else:
            del merged[source]
    return merged


def _merge_values(base: Any, edited: Any, current: Any, path: ParameterPath, conflicts: list[ParameterPath]) -> Any:
    """Return the merged value. Where that is impossible, return `current` and append `path` to `conflicts`."""
    if edited in (base, current):
        return current
    if current == base:
        return edited
    sides = (base, edited, current)
    if isinstance(edited, dict) and isinstance(current, dict) and (isinstance(base, dict) or base is _ABSENT):
        objects = ({} if base is _ABSENT else base, edited, current)
        merged = {}
        for key in current | edited:
            base_item, edited_item, current_item = (side.get(key, _ABSENT) for side in objects)
            merged[key] = _merge_values(base_item, edited_item, current_item, (*path, key), conflicts)
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    if all(isinstance(side, str) for side in sides) and (
        lines := _merge_sequences(*(side.split("\n") for side in sides))
    ):
        return "\n".join(lines)
    is_list = all(isinstance(side, list) for side in sides) and path != ("position",)
    if is_list and (items := _merge_lists(base, edited, current, path, conflicts)) is not None:
        return items
    conflicts.append(path)
    return current


def _merge_lists(
    base: list[Any], edited: list[Any], current: list[Any], path: ParameterPath, conflicts: list[ParameterPath]
) -> list[Any] | None:
    """Merge items that have an `id` or `name` by that key, and other items as whole values."""
    sides = (base, edited, current)
    for key in ("id", "name"):
        indexes = [
            {item[key]: item for item in side if isinstance(item, dict) and isinstance(item.get(key), str)}
            for side in sides
        ]
        if list(map(len, indexes)) == list(map(len, sides)):
            order = _merge_sequences(*map(list, indexes))
            if order is None or len(set(order)) < len(order):
                return None
            items = {}
            for identity in indexes[2] | indexes[1]:
                base_item, edited_item, current_item = (index.get(identity, _ABSENT) for index in indexes)
                item_path = (*path, order.index(identity)) if identity in order else path
                items[identity] = _merge_values(base_item, edited_item, current_item, item_path, conflicts)
            return [items[identity] for identity in order if items[identity] is not _ABSENT]
    tokens = _merge_sequences(*([json.dumps(item, sort_keys=True) for item in side] for side in sides))
    return None if tokens is None else list(map(json.loads, tokens))


def _merge_sequences(base: Sequence[str], edited: Sequence[str], current: Sequence[str]) -> list[str] | None:
    """Return `base` with the changed ranges of both sides, or None if two different ones overlap."""
    if max(map(len, (base, edited, current))) > _MAX_ALIGNED_LENGTH:
        return None
    changes = {
        (start, end, tuple(side[new_start:new_end]))
        for side in (edited, current)
        for tag, start, end, new_start, new_end in SequenceMatcher(None, base, side).get_opcodes()
        if tag != "equal"
    }
    merged: list[str] = []
    previous_start, previous_end = -1, 0
    for start, end, replacement in sorted(changes):
        if start < previous_end or start == previous_start:
            return None
        merged += [*base[previous_end:start], *replacement]
        previous_start, previous_end = start, end
    return [*merged, *base[previous_end:]]
