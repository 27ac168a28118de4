"""Compare a backup workflow with the target's, and save the difference without publishing unless requested."""

from dataclasses import dataclass, field

from n8nwright.admin.backup import references
from n8nwright.admin.backup.diff_text import format_change, format_workflow_diff
from n8nwright.admin.backup.model import BackupWorkflow
from n8nwright.admin.backup.target import DesiredWorkflow, TargetInstance
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.n8n.api import publishing, workflow_reads, workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows.edits import rebase_edit
from n8nwright.services.workflows.publish import publish_workflow
from n8nwright.services.workflows.publish_checks import check_publishable
from n8nwright.services.workflows.publish_rollback import restore_published_version_on_error
from n8nwright.services.workflows.save import save_workflow

# n8n merges settings, so a setting is removed by sending this value. The public API accepts it only for free-text
# settings.
_RESET_VALUE = "DEFAULT"
_RESETTABLE_WITH_LOGIN = (
    "saveDataErrorExecution",
    "saveDataSuccessExecution",
    "saveManualExecutions",
    "saveExecutionProgress",
)
_FIELD_LABELS = {"pinData": "pin data", "nodeGroups": "node groups"}


@dataclass
class WorkflowDiff:
    """The changes that make a workflow match the backup, and those that are omitted."""

    # The draft fields and the settings to save.
    fields: JsonObject = field(default_factory=dict)
    settings: JsonObject = field(default_factory=dict)
    # The graph to publish.
    graph_to_publish: JsonObject | None = None
    tags: list[str] | None = None
    archived: bool | None = None
    # The differences that are not applied, each with its reason.
    omissions: list[str] = field(default_factory=list)
    # The notes and warnings of the save and the publish.
    warnings: list[str] = field(default_factory=list)
    # True if the workflow should be published but cannot be.
    is_publish_blocked: bool = False

    def describe_changes(self) -> list[str]:
        """Return a label for each change."""
        labels = [_FIELD_LABELS.get(name, name) for name in self.fields]
        labels += [f"setting {name}" for name in self.settings]
        labels += ["tags"] * (self.tags is not None)
        labels += [] if self.archived is None else ["archive" if self.archived else "unarchive"]
        return labels + ["PUBLISH"] * (self.graph_to_publish is not None)


def compare_workflow(
    target: TargetInstance, backup_workflow: BackupWorkflow, desired: DesiredWorkflow, current: Workflow, publish: bool
) -> WorkflowDiff:
    """Return the changes that turn `current` into `desired`. A published version changes only if `publish` is true."""
    diff, published = WorkflowDiff(), model.get_published_version(current)
    fields = {
        **_normalize_graph(target, desired.draft),
        "name": backup_workflow.name,
        "description": backup_workflow.description,
        "pinData": backup_workflow.pin_data,
    }
    stored = {**current, **_normalize_graph(target, current)}
    diff.fields = {name: value for name, value in fields.items() if (stored.get(name) or None) != (value or None)}
    diff.settings = _diff_settings(target, desired.settings, current)
    if sorted(tag["name"] for tag in current.get("tags") or ()) != sorted(set(backup_workflow.tags)):
        diff.tags = sorted(set(backup_workflow.tags))
    if backup_workflow.archived and published:
        diff.omissions.append("it is not archived, since that would unpublish it")
    elif backup_workflow.archived != current["isArchived"]:
        diff.archived = backup_workflow.archived

    graph_to_publish = (
        _normalize_graph(target, desired.published)
        if publish and desired.published and not backup_workflow.archived
        else None
    )
    if graph_to_publish and published and graph_to_publish == _normalize_graph(target, published) and not diff.settings:
        graph_to_publish = None
    if graph_to_publish and desired.blocking_reason:
        diff.omissions.append(f"it is not published, since {desired.blocking_reason}")
        diff.is_publish_blocked, graph_to_publish = True, None
    diff.graph_to_publish = graph_to_publish
    if published and diff.settings and not graph_to_publish:
        names = ", ".join(diff.settings)
        diff.omissions.append(
            f"settings ({names}) would take effect immediately: they need --publish, or unpublishing it"
        )
        diff.settings = {}
    if published and not target.supports_drafts:
        _omit_draft_changes(
            target, desired, diff, _normalize_graph(target, current), _normalize_graph(target, published)
        )
    return diff


def format_changes(target: TargetInstance, current: Workflow, diff: WorkflowDiff, secrets: list[str]) -> list[str]:
    """Return a line for each change that `diff` makes to `current`, by node and parameter."""
    before = {**current, **_normalize_graph(target, current)}
    after = {**before, **diff.fields, "settings": {**(current.get("settings") or {}), **diff.settings}}
    lines = format_workflow_diff(before, after, secrets)
    lines += ["~ pin data"] * ("pinData" in diff.fields)
    if diff.archived is not None:
        lines.append(format_change("archived", {"from": current["isArchived"], "to": diff.archived}))
    if diff.tags is not None:
        lines.append(
            format_change("tags", {"from": [tag["name"] for tag in current.get("tags") or ()], "to": diff.tags})
        )
    if diff.graph_to_publish and (published := model.get_published_version(current)):
        published_lines = format_workflow_diff(_normalize_graph(target, published), diff.graph_to_publish, secrets)
        if not set(published_lines) <= set(lines) or not model.has_same_graph(current, published):
            lines += [f"published: {line}" for line in published_lines]
    return lines


def _omit_draft_changes(
    target: TargetInstance,
    desired: DesiredWorkflow,
    diff: WorkflowDiff,
    stored_graph: JsonObject,
    published_graph: JsonObject,
) -> None:
    """Restrict `diff` to the graph that is to be published, for an instance on which every save publishes."""
    draft = _normalize_graph(target, desired.draft)
    if diff.graph_to_publish == draft or not (diff.fields or diff.graph_to_publish):
        return
    if not diff.graph_to_publish and draft == stored_graph == published_graph:
        return
    diff.omissions.append(
        "its draft is not saved: with a key alone, this n8n would publish it. Provide the editor login, or unpublish it"
    )
    retained_fields = diff.fields.keys() - draft.keys() if diff.graph_to_publish else set()
    diff.fields = {name: value for name, value in diff.fields.items() if name in retained_fields}


async def apply_workflow_diff(
    n8n: N8nClient, target: TargetInstance, desired: DesiredWorkflow, current: Workflow, diff: WorkflowDiff
) -> None:
    """Apply `diff` to `current`. If publishing fails, republish the previous version."""

    def merge_fields(before: Workflow, fields: JsonObject) -> Workflow:
        after = {**before, **fields, "settings": {**(before.get("settings") or {}), **diff.settings}}
        if "nodes" in fields:
            after["nodes"] = references.add_editor_urls(after["nodes"], model.get_project_id(current))
        return after

    async def save_fields(before: Workflow, fields: JsonObject, may_change_production: bool = False) -> Workflow:
        build_edit = rebase_edit(before, merge_fields(before, fields), tag_names=diff.tags)
        result = await save_workflow(
            AccessPolicy(n8n, all_workflows=True),
            before["id"],
            build_edit,
            allow_production_changes=may_change_production,
            by_operator=True,
        )
        diff.settings = {}
        diff.warnings += result.notes
        return result.draft

    remains_archived = current["isArchived"] and diff.archived is None
    if current["isArchived"]:
        await n8n.request_public_api("POST", build_path("/workflows/{}/unarchive", current["id"]))
        current = await workflow_reads.fetch_workflow(n8n, current["id"])
    try:
        if diff.graph_to_publish:
            fields, draft = diff.fields | diff.graph_to_publish, _normalize_graph(target, desired.draft)
            check_warnings = await check_publishable(
                AccessPolicy(n8n, all_workflows=True), merge_fields(current, fields), None
            )
            async with restore_published_version_on_error(n8n, current):
                # Only a saved version can be published, so that graph is saved first and then overwritten with the
                # draft.
                version_id = (await save_fields(current, fields, may_change_production=True))["versionId"]
                if (target.supports_drafts or not current.get("activeVersionId")) and draft != diff.graph_to_publish:
                    await save_fields(await workflow_reads.fetch_workflow(n8n, current["id"]), draft)
            publication = await publish_workflow(
                AccessPolicy(n8n, all_workflows=True), current, version_id, check_warnings=check_warnings
            )
            diff.warnings += publication.warnings
        elif diff.fields or diff.settings or diff.tags is not None:
            await save_fields(current, diff.fields)
    finally:
        if remains_archived or diff.archived:
            await publishing.archive_workflow(n8n, current)


def _normalize_graph(target: TargetInstance, version: JsonObject) -> JsonObject:
    """Return the graph of `version` in a form in which equivalent graphs compare equal."""
    credential_names = {credential["id"]: credential["name"] for credential in target.credentials or ()}
    nodes = references.map_node_references(
        version["nodes"],
        lambda _, value: value.removeprefix("=").strip() if isinstance(value, str) and "{{" not in value else value,
        lambda _, __, credential: {
            "id": credential.get("id"),
            "name": credential_names.get(credential.get("id"), credential.get("name", "")),
        },
    )
    graph = {"nodes": nodes, "connections": version["connections"] or {}}
    return graph | ({"nodeGroups": version.get("nodeGroups") or []} if target.supports_drafts else {})


def _diff_settings(target: TargetInstance, desired: JsonObject, current: Workflow) -> JsonObject:
    stored = references.map_setting_references(current.get("settings"), lambda _, value: value)
    resets = dict.fromkeys(
        [*workflows.SETTINGS_WITH_DEFAULT, *(_RESETTABLE_WITH_LOGIN if target.has_login else ())], _RESET_VALUE
    )
    removed = {name: value for name, value in (references.DEFAULT_SETTINGS | resets).items() if name in stored}
    return {name: value for name, value in (removed | desired).items() if stored.get(name) != value}
