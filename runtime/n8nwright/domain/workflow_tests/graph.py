"""Query the connections of a workflow: sub-nodes, reachability and cycles."""

from collections import defaultdict

from n8nwright.domain.workflow.model import MAIN, Connection, Workflow, iter_connections


def find_subnode_names(workflow: Workflow) -> set[str]:
    """Return the names of models, tools and other sub-nodes, which run only for their parent."""
    types_by_node = defaultdict(set)
    for connection in iter_connections(workflow):
        types_by_node[connection.source].add(connection.type)
        if connection.type == MAIN:
            types_by_node[connection.target].add(MAIN)
    return {name for name, connection_types in types_by_node.items() if MAIN not in connection_types}


def find_reachable_nodes(workflow: Workflow, start: str) -> set[str]:
    """Return `start` and the names of the nodes that its main connections lead to."""
    targets = defaultdict(list)
    for connection in iter_connections(workflow):
        if connection.type == MAIN:
            targets[connection.source].append(connection.target)
    return _traverse_graph(targets, [start])


def find_attached_subnodes(workflow: Workflow, parent_names: list[str]) -> set[str]:
    """Return the names of the sub-nodes of `parent_names`, including those of other sub-nodes."""
    sources = defaultdict(list)
    for connection in iter_connections(workflow):
        if connection.type != MAIN:
            sources[connection.target].append(connection.source)
    return _traverse_graph(sources, parent_names) - set(parent_names)


def find_back_connections(workflow: Workflow, start_names: list[str]) -> list[Connection]:
    """Return the main connections that close a cycle in a depth-first search from `start_names`."""
    outgoing = defaultdict(list)
    for connection in iter_connections(workflow):
        if connection.type == MAIN:
            outgoing[connection.source].append(connection)
    back_connections, visited = [], set(start_names)
    for start in start_names:
        stack = {start: iter(outgoing[start])}
        while stack:
            if (edge := next(stack[next(reversed(stack))], None)) is None:
                stack.popitem()
            elif edge.target in stack:
                back_connections.append(edge)
            elif edge.target not in visited:
                visited.add(edge.target)
                stack[edge.target] = iter(outgoing[edge.target])
    return back_connections


def _traverse_graph(neighbors: dict[str, list[str]], start_names: list[str]) -> set[str]:
    visited, pending = set(start_names), list(start_names)
    while pending:
        for neighbor in neighbors.get(pending.pop(), ()):
            if neighbor not in visited:
                visited.add(neighbor)
                pending.append(neighbor)
    return visited
