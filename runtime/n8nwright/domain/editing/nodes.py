"""Implement the operations that add, remove and rename nodes, and set fields other than `parameters`."""

from copy import deepcopy
from dataclasses import replace
from uuid import uuid4

from n8nwright import limits
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.editing.connections import redirect_connections
from n8nwright.domain.editing.copied_nodes import replace_redacted_secrets
from n8nwright.domain.editing.parameters import add_locator_flags
from n8nwright.domain.redaction import REDACTED, has_redaction_marker
from n8nwright.domain.workflow.expressions import rename_references
from n8nwright.domain.workflow.model import MAIN, iter_connections
from n8nwright.errors import LimitExceededError, N8nwrightError

# n8n indexes nodes by name in plain JavaScript objects, where these keys are reserved.
_OBJECT_MEMBERS = {
    *("__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__", "constructor"),
    *("hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "prototype", "toLocaleString", "toString", "valueOf"),
}


def add_node(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `addNode`. Redaction markers in the new node become placeholders."""
    node = deepcopy(operation["node"])
    _validate_new_name(batch, node["name"])
    if len(batch.nodes) >= limits.MAX_NODES:
        raise LimitExceededError(
            f"a workflow has at most {limits.MAX_NODES:,} nodes. Move some into a sub-workflow.", limit=limits.MAX_NODES
        )
    node["id"] = node.get("id") or str(uuid4())
    if existing_node := next((other for other in batch.nodes if other.get("id") == node["id"]), None):
        raise N8nwrightError(
            f"'{existing_node['name']}' has the id '{node['id']}' already. Leave the id out to get a new one."
        )
    node["parameters"] = add_locator_flags(node.get("parameters") or {}, {})
    batch.findings += replace_redacted_secrets(node)
    batch.nodes.append(node)


def remove_node(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `removeNode`, which also removes the node's connections, data and group memberships."""
    name = operation["nodeName"]
    node = batch.nodes.pop(batch.get_node_index(name))
    if groups := batch.workflow.get("nodeGroups"):
        batch.workflow["nodeGroups"] = [
            {**group, "nodeIds": [member for member in group["nodeIds"] if member != node.get("id")]}
            if node.get("id") in group.get("nodeIds", ())
            else group
            for group in groups
            if group.get("nodeIds") != [node.get("id")]
        ]
    if name in batch.list_node_names():  # A duplicate keeps the entries under this name.
        return
    for connection in iter_connections(batch.workflow):
        if connection.target == name and connection.type != MAIN:
            batch.detached_from[connection.source] = name
    batch.removed.add(name)
    batch.findings = [finding for finding in batch.findings if finding.node_name != name]
    _move_node_entries(batch, name, None)


def rename_node(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `renameNode`, which also updates connections, data and references in other nodes."""
    old_name, new_name = operation["oldName"], operation["newName"]
    batch.get_node(old_name)
    if new_name == old_name:
        return
    _validate_new_name(batch, new_name)
    batch.update_node(old_name, name=new_name)
    if old_name in batch.list_node_names():  # A duplicate keeps the entries under the old name.
        batch.original_names[new_name] = new_name
        return
    for index, node in enumerate(batch.nodes):
        if old_name in batch.get_referenced_names(node):
            redacted_node = rename_references(
                {**node, "parameters": batch.get_redacted_parameters(node)}, old_name, new_name
            )
            batch.nodes[index] = {**node, "parameters": batch.restore_node_secrets(redacted_node["parameters"], node)}
    batch.findings = [
        replace(finding, node_name=new_name) if finding.node_name == old_name else finding for finding in batch.findings
    ]
    _move_node_entries(batch, old_name, new_name)


def _move_node_entries(batch: EditBatch, old_name: str, new_name: str | None) -> None:
    """Move everything keyed by `old_name` to `new_name`, or delete it if `new_name` is None."""

    def rename_key(entries: JsonObject, prefix: str = "") -> JsonObject:
        result = {key: entry for key, entry in entries.items() if key != prefix + old_name}
        if new_name is not None and prefix + old_name in entries:
            result[prefix + new_name] = entries[prefix + old_name]
        return result

    redirect_connections(batch, old_name, new_name)
    for field, prefix in (("pinData", ""), ("staticData", "node:")):
        if isinstance(batch.workflow.get(field), dict):
            batch.workflow[field] = rename_key(batch.workflow[field], prefix)
    batch.original_names = rename_key(batch.original_names)
    batch.detached_from = rename_key(batch.detached_from)


def _validate_new_name(batch: EditBatch, name: str) -> None:
    if not name.strip() or name in _OBJECT_MEMBERS or REDACTED in name:
        raise N8nwrightError(f"a node cannot be named '{name}'. Choose another name.")
    names = set(batch.list_node_names())
    if name in names:
        available_name = next(
            f"{name} {number}" for number in range(1, len(names) + 2) if f"{name} {number}" not in names
        )
        raise N8nwrightError(f"a node named '{name}' exists already. Choose another name, such as '{available_name}'.")


def set_node_credential(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `setNodeCredential`. The node's other credentials are unchanged."""
    credential = {"id": operation["credentialId"], "name": operation["credentialName"]}
    if has_redaction_marker(credential):
        raise N8nwrightError(
            f"{REDACTED} is not a valid credentialId or credentialName. Take the id and the name from list_credentials."
        )
    stored_credentials = batch.get_node(operation["nodeName"]).get("credentials") or {}
    batch.update_node(operation["nodeName"], credentials={**stored_credentials, operation["credentialKey"]: credential})


def set_node_position(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `setNodePosition`."""
    batch.update_node(operation["nodeName"], position=list(operation["position"]))


def set_node_disabled(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `setNodeDisabled`."""
    batch.update_node(operation["nodeName"], disabled=operation["disabled"])


def set_node_settings(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `setNodeSettings`."""
    settings = operation["settings"]
    if not settings:
        raise N8nwrightError("`settings` is empty. Give at least one, such as onError or retryOnFail.")
    # In n8n, the legacy continueOnFail overrides onError.
    if "onError" in settings and batch.get_node(operation["nodeName"]).get("continueOnFail"):
        settings = {**settings, "continueOnFail": False}
    batch.update_node(operation["nodeName"], **settings)
