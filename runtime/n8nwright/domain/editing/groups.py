"""Implement the operations on node groups, with the arguments of n8n's built-in MCP server."""

from collections import Counter, defaultdict
from uuid import uuid4

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.node_catalog.catalog import is_trigger
from n8nwright.domain.redaction import has_redaction_marker
from n8nwright.domain.sdk.groups import MAX_DESCRIPTION_LENGTH, find_topology_violation
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import STICKY_NOTE, Connection, iter_connections
from n8nwright.errors import N8nwrightError


def set_node_groups(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `setNodeGroups`, which replaces all groups."""
    batch.workflow["nodeGroups"] = []
    for group in operation["nodeGroups"]:
        add_node_group(batch, group)


def add_node_group(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `addNodeGroup`."""
    groups = batch.workflow.get("nodeGroups") or []
    group_id = operation.get("id") or str(uuid4())
    if any(group.get("id") == group_id for group in groups):
        raise N8nwrightError(f"a group has the id '{group_id}' already. Leave the id out to get a new one.")
    batch.workflow["nodeGroups"] = [*groups, _build_group(batch, {"id": group_id}, operation["name"], operation)]


def remove_node_group(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `removeNodeGroup`, which keeps the group's nodes."""
    removed = _get_group(batch, operation["groupName"])
    batch.workflow["nodeGroups"] = [group for group in batch.workflow["nodeGroups"] if group is not removed]


def update_node_group(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `updateNodeGroup`. An empty `description` removes the description."""
    if operation.keys().isdisjoint(("newName", "nodeNames", "description")):
        raise N8nwrightError("give at least one of `newName`, `nodeNames` and `description`.")
    stored = _get_group(batch, operation["groupName"])
    updated = _build_group(batch, stored, operation.get("newName") or stored["name"], operation)
    batch.workflow["nodeGroups"] = [updated if group is stored else group for group in batch.workflow["nodeGroups"]]


def _get_group(batch: EditBatch, name: str) -> JsonObject:
    groups_by_name: dict[str, JsonObject] = {group["name"]: group for group in batch.workflow.get("nodeGroups") or ()}
    if name not in groups_by_name:
        raise N8nwrightError(f"there is no group named '{name}'.{format_suggestion(name, groups_by_name)}")
    return groups_by_name[name]


def _build_group(batch: EditBatch, stored: JsonObject, name: str, operation: JsonObject) -> JsonObject:
    name = name.strip()
    if not name or has_redaction_marker([name, operation.get("description")]):
        raise N8nwrightError("a group's name cannot be empty, and its text cannot contain a redaction marker.")
    if any(group["name"] == name and group is not stored for group in batch.workflow.get("nodeGroups") or ()):
        raise N8nwrightError(f"a group named '{name}' exists already.")
    group = stored | {"name": name}
    if "nodeNames" in operation:
        group["nodeIds"] = [batch.get_node(node_name)["id"] for node_name in dict.fromkeys(operation["nodeNames"])]
        batch.regrouped_ids.add(group["id"])
    if "description" in operation:
        group["description"] = operation["description"].strip()
        if (length := len(group["description"])) > MAX_DESCRIPTION_LENGTH:
            raise N8nwrightError(
                f"a group's description has at most {MAX_DESCRIPTION_LENGTH} characters, not {length}."
            )
        if not group["description"]:
            del group["description"]
    return group


def check_group_members(batch: EditBatch) -> list[Finding]:
    """Return an error for each group whose members the batch has set, and that n8n could not collapse."""
    groups = batch.workflow.get("nodeGroups") or ()
    if not (changed_groups := [group for group in groups if group.get("id") in batch.regrouped_ids]):
        return []
    connections_by_node: defaultdict[str, list[Connection]] = defaultdict(list)
    for connection in iter_connections(batch.workflow):
        connections_by_node[connection.source].append(connection)
        connections_by_node[connection.target].append(connection)
    nodes_by_id = {node.get("id"): node for node in batch.nodes}
    membership_counts = Counter(node_id for group in groups for node_id in group["nodeIds"])
    findings = []
    for group in changed_groups:
        members = [nodes_by_id[node_id] for node_id in group["nodeIds"] if node_id in nodes_by_id]
        violation: tuple[str | None, str] | None
        if shared := [node for node in members if membership_counts[node["id"]] > 1]:
            violation = shared[0]["name"], "shares this node with another group"
        elif triggers := [node for node in members if batch.catalog and is_trigger(node, batch.catalog)]:
            violation = triggers[0]["name"], "cannot hold a trigger"
        else:
            names = [node["name"] for node in members if node["type"] != STICKY_NOTE]
            violation = find_topology_violation(names, connections_by_node)
        if violation:
            message = f"The group '{group['name']}' {violation[1]}. Change its nodeNames."
            findings.append(Finding("invalid_group", "error", message, violation[0]))
    return findings
