"""Resolve the names in a backup to the IDs of the target instance."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from n8nwright.admin.backup import references
from n8nwright.admin.backup.model import BackupWorkflow, ItemKey
from n8nwright.admin.backup.references import TABLE_REFERENCE, WORKFLOW_REFERENCE
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Node, Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import credentials

_TYPE_LABELS = {WORKFLOW_REFERENCE: "workflow", TABLE_REFERENCE: "data table"}


@dataclass
class TargetInstance:
    """The items and capabilities of the instance that a backup is applied to."""

    # The ID of each backup item, by reference type. None until the item is created.
    ids: dict[str, dict[ItemKey, str | None]]
    # All items of the instance, by reference type.
    existing_items: dict[str, list[JsonObject]]
    # The project of each table and of each workflow that the backup names, by reference type and ID.
    project_ids: dict[str, dict[str, str | None]]
    # None if the API key may not list credentials. n8n then resolves their names itself.
    credentials: list[JsonObject] | None
    # The project for new workflows, or None if it is not yet known.
    project_id: str | None
    # False where saving a published workflow publishes it, and node groups cannot be written.
    supports_drafts: bool
    has_login: bool


@dataclass
class DesiredWorkflow:
    """A backup workflow with its references resolved to the target's IDs."""

    draft: JsonObject = field(default_factory=dict)
    published: JsonObject | None = None
    settings: JsonObject = field(default_factory=dict)
    # The backup items that the workflow references.
    dependencies: set[tuple[str, ItemKey]] = field(default_factory=set)
    # The dependencies that its nodes call.
    called_workflows: set[ItemKey] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    # The parts of the backup that this instance cannot store.
    omissions: list[str] = field(default_factory=list)
    # Why it must not be published.
    blocking_reason: str | None = None


def resolve_workflow(
    target: TargetInstance, backup_workflow: BackupWorkflow, current: Workflow | None, placeholder_id: str = ""
) -> DesiredWorkflow:
    """Resolve the references of `backup_workflow`, using `placeholder_id` for items that are not yet created."""
    desired = DesiredWorkflow()
    project_id = model.get_project_id(current) if current else target.project_id

    def resolve_reference(reference_type: str, value: Any) -> Any:
        if key := references.parse_reference(reference_type, value):
            if key in target.ids[reference_type]:
                desired.dependencies.add((reference_type, key))
            item_id = (
                target.ids[reference_type][key]
                if key in target.ids[reference_type]
                else _resolve_external_reference(target, backup_workflow, reference_type, key)
            )
            item_project_id = target.project_ids[reference_type].get(item_id or "", target.project_id)
            if reference_type == TABLE_REFERENCE and project_id and item_project_id not in (None, project_id):
                desired.warnings.append(
                    f"data table {key} is in another project here, so the workflow cannot access it"
                )
            return item_id or placeholder_id
        is_id = isinstance(value, str) and value and "{{" not in value
        if is_id and all(item["id"] != value for item in target.existing_items[reference_type]):
            desired.warnings.append(f"{_TYPE_LABELS[reference_type]} {value!r} is neither in the backup nor here")
        return value

    def resolve_graph(version: JsonObject, stored: Workflow | None, is_published: bool) -> JsonObject:
        existing_nodes = (stored or {}).get("nodes", ())
        stored_nodes: dict[str, Node] = defaultdict(
            dict,
            {str(node.get("name")): node for node in (*references.iter_inline_nodes(existing_nodes), *existing_nodes)},
        )
        inline_node_names = {node["name"] for node in references.iter_inline_nodes(version["nodes"])}

        def resolve_credential(node: Node, credential_type: str, credential: JsonObject) -> JsonObject:
            name = credential.get("name", "")
            current_credential = (stored_nodes[node["name"]].get("credentials") or {}).get(credential_type)
            candidates = _find_credential_candidates(target, project_id, credential_type, name, current_credential)
            if len(candidates) == 1:
                # Until a workflow reveals the user's project, n8n resolves the name within that project.
                return {"id": candidates[0]["id"] if project_id else None, "name": name}
            if not (isinstance(current_credential, dict) and current_credential.get("name") == name):
                current_credential = {"id": None, "name": name}
            if target.credentials is not None:
                warning = f"this n8n has {len(candidates) or 'no'} {credential_type} credentials named {name!r}"
            elif node["name"] not in inline_node_names or current_credential.get("id"):
                return current_credential
            elif credential.get("id"):
                return credential
            else:  # n8n resolves no name within `workflowJson`.
                warning = (
                    f"node {node['name']!r} needs the ID of the credential {name!r} in workflowJson, and this API key "
                    "may not list credentials. Provide the editor login, or add the ID to the file"
                )
            desired.warnings.append(warning)
            if is_published and not node.get("disabled"):
                desired.blocking_reason = f"node {node['name']!r} has no credential"
            return current_credential

        nodes = references.map_node_references(version["nodes"], resolve_reference, resolve_credential)
        for node in nodes:  # n8n generates these IDs for a node that lacks them.
            stored_node = stored_nodes[node["name"]]
            node |= {key: stored_node[key] for key in ("id", "webhookId") if stored_node.get(key) and not node.get(key)}
        return {**version, "nodes": nodes}

    desired.draft = resolve_graph(backup_workflow.get_draft_graph(), current, backup_workflow.published is True)
    if backup_workflow.published is True:
        desired.published = desired.draft
    elif published := backup_workflow.get_published_graph():
        desired.published = resolve_graph(
            published, current and (model.get_published_version(current) or current), True
        )
    desired.called_workflows = {
        key for reference_type, key in desired.dependencies if reference_type == WORKFLOW_REFERENCE
    }
    desired.settings = references.map_setting_references(backup_workflow.settings, resolve_reference)
    if (
        backup_workflow.node_groups
        and not target.supports_drafts
        and backup_workflow.node_groups != (current or {}).get("nodeGroups")
    ):
        desired.omissions.append("node groups are left out: this n8n takes them only with the editor login")
    if current and not target.has_login:
        # The public API merges settings, and accepts no DEFAULT for the four `save...` settings.
        desired.omissions += [
            f"setting {name} stays {value!r}: resetting it needs the editor login, or a value in the file"
            for name, value in (current.get("settings") or {}).items()
            if name.startswith("save") and name not in desired.settings and value not in (None, "DEFAULT")
        ]
    desired.warnings = list(dict.fromkeys(desired.warnings))
    return desired


def _resolve_external_reference(
    target: TargetInstance, backup_workflow: BackupWorkflow, reference_type: str, key: ItemKey
) -> str:
    matches = [item for item in target.existing_items[reference_type] if item["name"] == key.name]
    matches = [item for item in matches if not item.get("isArchived")] or matches
    if len(matches) == 1 and key.number == 1:
        return str(matches[0]["id"])
    raise N8nwrightError(
        f"Workflow {backup_workflow.key} needs the {_TYPE_LABELS[reference_type]} {key}, which is not among what is "
        f"applied, and this n8n has {len(matches) or 'none'} of that name. Apply it too, or give exactly one here "
        "that name."
    )


def _find_credential_candidates(
    target: TargetInstance, project_id: str | None, credential_type: str, name: str, current_credential: object
) -> list[JsonObject]:
    """Return `current_credential` if its name matches, or else the project's matches, never another user's."""
    matches = [
        credential
        for credential in target.credentials or ()
        if (credential["type"], credential["name"]) == (credential_type, name)
    ]
    if project_id is None:
        return matches[:1]
    current_matches = [
        credential
        for credential in matches
        if isinstance(current_credential, dict) and credential["id"] == current_credential.get("id")
    ]
    return current_matches or [
        credential
        for credential in matches
        if credential.get("isGlobal") or project_id in credentials.get_project_ids(credential)
    ]
