"""Serialize node groups. n8n saves a group only if it can be collapsed into one box on the canvas."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.sdk.elements import Group, NodeValue
from n8nwright.domain.sdk.interpreter_state import InterpreterState
from n8nwright.domain.workflow.model import MAIN, STICKY_NOTE, Connection, Node

MAX_DESCRIPTION_LENGTH = 145


def serialize_groups(
    groups: list[Group], nodes: Mapping[NodeValue, Node], connections: Iterable[Connection], state: InterpreterState
) -> list[JsonObject]:
    """Return `groups` in n8n's format, and record an `invalid_group` finding for each that n8n would reject.

    Members of a group that have no ID are assigned one in place.
    """
    connections_by_node: defaultdict[str, list[Connection]] = defaultdict(list)
    for connection in connections:
        connections_by_node[connection.source].append(connection)
        connections_by_node[connection.target].append(connection)
    groups_by_name: dict[str, JsonObject] = {}
    grouped_names: set[str] = set()
    for name, node_values, options, offset in groups:
        members = {nodes[node_value]["name"]: nodes[node_value] for node_value in node_values if node_value in nodes}
        triggers = [
            nodes[node_value]["name"]
            for node_value in node_values
            if node_value in nodes and node_value.role == "trigger"
        ]
        violation: tuple[str | None, str] | None
        if name in groups_by_name or not members:
            violation = None, "needs a unique name" if members else "has no node that is in the workflow"
        elif shared_members := [member for member in members if member in grouped_names]:
            violation = shared_members[0], "shares this node with another group"
        elif triggers:
            violation = triggers[0], "cannot hold a trigger"
        else:
            connectable_members = [member for member, node in members.items() if node["type"] != STICKY_NOTE]
            violation = find_topology_violation(connectable_members, connections_by_node)
        if violation:
            message = f"The group '{name}' {violation[1]}. Change its members, or remove the .group()."
            state.add_finding("invalid_group", "error", message, violation[0], offset)
        grouped_names.update(members)
        for member, node in members.items():
            # A group refers to its members by ID, so they need their IDs now.
            if not isinstance(node.get("id"), str):
                node["id"] = _derive_stable_id("node", member)
        explicit_id, description = options.get("id"), options.get("description")
        groups_by_name[name] = {
            "id": explicit_id if isinstance(explicit_id, str) else _derive_stable_id("group", name),
            "name": name,
            "nodeIds": [node["id"] for node in members.values()],
        }
        if description and isinstance(description, str):
            groups_by_name[name]["description"] = description[:MAX_DESCRIPTION_LENGTH]
    return list(groups_by_name.values())


def find_topology_violation(
    members: list[str], connections_by_node: Mapping[str, list[Connection]]
) -> tuple[str | None, str] | None:
    """Return the node and the rule by which the nodes named `members` cannot form a group, or None."""
    member_names = set(members)
    entries, exits, internal_connections = set(), set(), []
    for connection in (
        connection
        for member in members
        for connection in connections_by_node[member]
        if connection.source != connection.target
    ):
        if connection.source in member_names and connection.target in member_names:
            internal_connections += [connection] if connection.type == MAIN else []
        elif connection.type != MAIN:
            return connection.source, "must hold a node together with its sub-nodes"
        elif connection.target in member_names:
            entries.add(connection.target)
        else:
            exits.add(connection.source)
    # A group that is a single cycle has no first or last node, and may be entered or left at any node.
    first_nodes, last_nodes = (
        member_names - {connection.target for connection in internal_connections},
        member_names - {connection.source for connection in internal_connections},
    )
    if len(entries) > 1 or (first_nodes and entries - first_nodes):
        return min(entries - first_nodes or entries), "must be entered at one node only, its first"
    if len(exits) > 1 or (last_nodes and exits - last_nodes):
        return min(exits - last_nodes or exits), "must be left from one node only, its last"
    visited, pending = set(members[:1]), members[:1]
    while pending:
        endpoints = {
            endpoint
            for connection in connections_by_node[pending.pop()]
            for endpoint in (connection.source, connection.target)
        }
        pending += (unvisited := (endpoints & member_names) - visited)
        visited |= unvisited
    return (min(member_names - visited), "must be one connected piece") if member_names - visited else None


def _derive_stable_id(namespace: str, name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{namespace}:{name!a}"))
