"""Check that each node is reachable from a trigger."""

import re
from collections.abc import Iterator

from n8nwright.common.json_values import format_value_list
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import graph_rule
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import STICKY_NOTE

_READS_DATA = re.compile(r"\$(?:json|input|binary|node|items|\()|\b_?items\b")
_HALF_NODE_SIZE = 48


@graph_rule
def check_reachability(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report a workflow without a trigger, unreachable branches and unattached sub-nodes."""
    enabled_nodes = [context for context in graph.nodes if context.type != STICKY_NOTE and not context.is_disabled]
    if not graph.triggers and not graph.malformed and all(context.is_known for context in enabled_nodes):
        yield Finding("no_trigger", "warning", "Nothing starts this workflow. Add a trigger.")
    unreachable_nodes = [
        context for context in enabled_nodes if context.name not in graph.reachable and context.is_known
    ]
    if not unreachable_nodes:
        return
    # An edit that disconnects a node is always reported, regardless of the node's position.
    isolated_groups = [] if graph.is_edited else _find_isolated_groups(graph)
    saturated_types = set() if graph.is_edited else _find_saturated_types(graph)
    for context in unreachable_nodes:
        if context.is_subnode:
            # Users keep spare models on the canvas. If every matching input is occupied, no connection is missing.
            if not graph.outgoing[context.name] and saturated_types.isdisjoint(context.outputs or ()):
                connection_type = format_value_list(context.outputs or ())
                yield context.create_warning(
                    "unreachable_node", f"Attached to nothing. Connect it by {connection_type}, or remove it."
                )
        elif (
            graph.triggers
            and _is_branch_root(context, graph)
            and not _is_intentionally_detached(context, graph, isolated_groups)
        ):
            yield context.create_warning(
                "unreachable_node", "No trigger leads here, so it never runs. Connect it or remove it."
            )


def _find_saturated_types(graph: WorkflowGraph) -> set[str]:
    """Return the sub-node connection types that are in use and for which no node has a free input."""
    connection_types = {connection.type for connection in graph.connections}
    for context in graph.nodes:
        for connection_type, ports in (context.inputs or {}).items():
            if (
                not ports.is_single_connection
                or len(graph.list_subnodes(context.name, connection_type)) < ports.port_count
            ):
                connection_types.discard(connection_type)
    return connection_types


def _is_branch_root(context: NodeContext, graph: WorkflowGraph) -> bool:
    """Return whether to report an unreachable branch on this node: its root, or the first node of a rootless cycle."""
    ancestor_mask, node_mask = graph.get_ancestor_mask(context), graph.build_mask([context])
    return not ancestor_mask or (ancestor_mask & -ancestor_mask == node_mask and not ancestor_mask & graph.root_mask)


def _is_intentionally_detached(root: NodeContext, graph: WorkflowGraph, isolated_groups: list[set[str]]) -> bool:
    """Return whether the branch at `root` reads no input and has its own sticky note.

    Such a branch is an example or a manual step.
    """
    note_groups = [group for group in isolated_groups if root.name in group]
    if not note_groups or any(_READS_DATA.search(text) for _, text, _ in root.texts):
        return False
    branch = {context.name for context in graph.nodes if graph.has_path(root, context)} - graph.reachable
    return any(branch <= group for group in note_groups)


def _find_isolated_groups(graph: WorkflowGraph) -> list[set[str]]:
    """Return the node names on each sticky note that covers no reachable node."""
    positions = {
        context.name: position
        for context in graph.nodes
        if (position := _parse_number_pair(context.node.get("position")))
    }
    centers = {
        name: (x + _HALF_NODE_SIZE, y + _HALF_NODE_SIZE)
        for name, (x, y) in positions.items()
        if graph.nodes_by_name[name].type != STICKY_NOTE
    }
    groups = []
    for note in graph.iter_nodes_of_type(STICKY_NOTE):
        size = _parse_number_pair([note.values.get_value("width"), note.values.get_value("height")])
        if size and note.name in positions:
            left, top = positions[note.name]
            group = {name for name, (x, y) in centers.items() if 0 <= x - left <= size[0] and 0 <= y - top <= size[1]}
            groups += [group] if group and group.isdisjoint(graph.reachable) else []
    return groups


def _parse_number_pair(pair: object) -> tuple[float, float] | None:
    match pair:
        case [int() | float() as first, int() | float() as second] if abs(first) < 1e9 and abs(second) < 1e9:
            return first, second
    return None
