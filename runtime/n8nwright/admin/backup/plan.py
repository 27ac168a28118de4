"""Compute the changes that `apply` would make, without modifying the instance."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from n8nwright.admin.backup import matching, references, sources, tables, validation
from n8nwright.admin.backup.drift import DriftDetector
from n8nwright.admin.backup.export import ProgressCallback, fetch_credentials, fetch_workflows, read_if_permitted
from n8nwright.admin.backup.history import AppliedVersion
from n8nwright.admin.backup.model import (
    Backup,
    BackupTable,
    BackupWorkflow,
    ImportedWorkflow,
    ItemKey,
    WorkflowGraph,
    build_keys_by_id,
    format_count,
    format_truncated_list,
)
from n8nwright.admin.backup.references import TABLE_REFERENCE, WORKFLOW_REFERENCE
from n8nwright.admin.backup.tables import RowMode, TableChange
from n8nwright.admin.backup.target import DesiredWorkflow, TargetInstance, resolve_workflow
from n8nwright.admin.backup.workflows import WorkflowDiff, compare_workflow, format_changes
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.findings import filter_errors
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.generated.versions import NEWEST
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import projects, workflow_reads
from n8nwright.n8n.api.tags import list_tags
from n8nwright.n8n.client import N8nClient
from n8nwright.services.catalog_loading.download import CatalogUnavailableError, is_release, load_npm_catalog

_EMPTY_WORKFLOW: Workflow = {"nodes": [], "connections": {}, "isArchived": False}


@dataclass(frozen=True)
class ApplyOptions:
    """The flags of `apply` that affect its plan."""

    publish: bool = False
    rows: RowMode = "auto"
    force: bool = False
    validate: bool = True


@dataclass
class WorkflowChange:
    """A backup workflow, its match on the target, and the difference between them."""

    backup_workflow: BackupWorkflow
    # None until it is created.
    current: Workflow | None
    desired: DesiredWorkflow
    diff: WorkflowDiff
    record: AppliedVersion
    diff_lines: list[str] = field(default_factory=list)
    # The parts that were changed on the target, and that the files do not know of. It is then not modified.
    conflicts: list[str] = field(default_factory=list)

    @property
    def is_needed(self) -> bool:
        """Return whether the workflow must be created or updated."""
        return self.current is None or bool(self.diff.describe_changes() and not self.conflicts)


@dataclass
class ApplyPlan:
    """The changes to tags, data tables and workflows that apply a backup to `target`."""

    target: TargetInstance
    publish: bool
    # The IDs of the instance's existing tags, by name.
    tag_ids: dict[str, str]
    new_tags: list[str]
    tables: list[TableChange]
    workflows: list[WorkflowChange]
    warnings: list[str] = field(default_factory=list)

    def describe_steps(self) -> Iterator[str]:
        """Yield a description of each change."""
        yield from (f"create tag {name!r}" for name in self.new_tags)
        for table in self.tables:
            details = [f"add column {column.name}" for column in table.columns if table.id]
            details += [f"add {format_count(len(table.rows), 'row')}"] * bool(table.rows)
            if table.is_needed:
                yield _format_step(
                    "update" if table.id else "create",
                    f"data table {table.name!r}{self._format_location(TABLE_REFERENCE, table.id)}",
                    details,
                )
        for change in self.workflows:
            if change.current is None:
                states = ["archived"] * change.backup_workflow.archived + ["PUBLISH"] * bool(
                    change.diff.graph_to_publish
                )
                yield _format_step("create", f"workflow {change.backup_workflow.key}", states)
            elif change.is_needed:
                subject = (
                    "workflow "
                    f"{change.backup_workflow.key}{self._format_location(WORKFLOW_REFERENCE, change.current['id'])}"
                )
                yield _format_step("update", subject, change.diff.describe_changes()) + _indent_lines(change.diff_lines)

    def _format_location(self, reference_type: str, item_id: str | None) -> str:
        if item_id is None:
            return ""
        is_in_other_project = self.target.project_id not in (None, self.target.project_ids[reference_type][item_id])
        return f" ({item_id}{', in another project' * is_in_other_project})"

    def list_warnings(self) -> list[str]:
        """Return each distinct warning with the workflows that it applies to."""
        keys_by_warning = defaultdict(list)
        for change in self.workflows:
            for warning in change.desired.warnings:
                keys_by_warning[warning].append(change.backup_workflow.key)
        return self.warnings + [
            f"{format_truncated_list(keys)}: {warning}" for warning, keys in keys_by_warning.items()
        ]

    def list_omissions(self, with_diffs: bool = False) -> list[str]:
        """Return a description of each part of the backup that the plan does not apply."""
        omissions = [table.omission for table in self.tables if table.omission]
        for change in self.workflows:
            if change.conflicts and change.current:
                omissions.append(
                    f"{change.backup_workflow.key} ({change.current['id']}): the files do not know its current "
                    f"{', '.join(change.conflicts)}. Take that change into the files, or pass --force to overwrite it"
                    + _indent_lines(change.diff_lines if with_diffs else [])
                )
                continue
            omissions += [
                f"{change.backup_workflow.key}: {reason}"
                for reason in (*change.diff.omissions, *change.desired.omissions)
            ]
        return omissions


def _indent_lines(lines: list[str]) -> str:
    return "".join(f"\n      {line}" for line in lines)


def _format_step(verb: str, subject: str, details: list[str]) -> str:
    return f"{verb} {subject}" + (f": {', '.join(details)}" if details else "")


async def build_plan(
    n8n: N8nClient, backup: Backup, options: ApplyOptions, drift: DriftDetector, progress: ProgressCallback
) -> ApplyPlan:
    """Return the plan that applies `backup`. Raise one `N8nwrightError` that lists all blocking problems."""
    names = {workflow.name for workflow in backup.workflows}
    existing_workflows, other_workflows = await fetch_workflows(n8n, names.__contains__, progress)
    # A key without the scopes for data tables or tags can apply files that have none.
    listed_tables = (
        await (tables.list_tables(n8n) if backup.tables else read_if_permitted(tables.list_tables(n8n))) or []
    )
    listed_tags = await list_tags(n8n) if backup.tags else []
    credentials, errors = await fetch_credentials(n8n), list[str]()
    keys = {
        WORKFLOW_REFERENCE: build_keys_by_id([*existing_workflows, *other_workflows]),
        TABLE_REFERENCE: build_keys_by_id(listed_tables),
    }
    drift.set_target(keys, {credential["id"]: credential["name"] for credential in credentials or ()})
    pairs = _match_by_name(backup.workflows, existing_workflows, errors)
    renamed_ids = matching.match_renamed_workflows(
        [workflow for workflow in backup.workflows if workflow.key not in pairs],
        [summary for summary in other_workflows if summary["name"] not in drift.file_names],
        drift.was_named,
    )
    pairs |= {key: await workflow_reads.fetch_workflow(n8n, workflow_id) for key, workflow_id in renamed_ids.items()}
    table_changes = []
    for completed, backup_table in enumerate(backup.tables, 1):
        try:
            table_changes.append(await _plan_table_change(n8n, backup, backup_table, listed_tables, options.rows))
        except tables.TableConflictError as conflict:
            errors.append(str(conflict))
        progress("Comparing data tables", completed, len(backup.tables))
    project_id = await projects.resolve_project_id(n8n, projects.PERSONAL)
    target = TargetInstance(
        ids={
            WORKFLOW_REFERENCE: {workflow.key: pairs.get(workflow.key, {}).get("id") for workflow in backup.workflows},
            TABLE_REFERENCE: dict.fromkeys(table.key for table in backup.tables)
            | {change.backup_table.key: change.id for change in table_changes},
        },
        existing_items={WORKFLOW_REFERENCE: [*existing_workflows, *other_workflows], TABLE_REFERENCE: listed_tables},
        project_ids={
            WORKFLOW_REFERENCE: {
                workflow["id"]: model.get_project_id(workflow) for workflow in (*existing_workflows, *pairs.values())
            },
            TABLE_REFERENCE: {table["id"]: table.get("projectId") for table in listed_tables},
        },
        credentials=credentials,
        project_id=project_id,
        supports_drafts=await capabilities.can_save_drafts(n8n),
        has_login=n8n.has_login,
    )
    changes = []
    for file_workflow in backup.workflows:
        current = pairs.get(file_workflow.key)
        try:
            workflow = sources.fill_unstated_fields(file_workflow, current)
            if isinstance(workflow, ImportedWorkflow):
                workflow = references.link_cached_names(workflow, keys)
            desired = resolve_workflow(target, workflow, current, placeholder_id="(new)")
        except N8nwrightError as error:
            errors.append(str(error))
            continue
        diff = compare_workflow(target, workflow, desired, current or _EMPTY_WORKFLOW, options.publish)
        change = WorkflowChange(workflow, current, desired, diff, drift.build_record(file_workflow))
        if current and change.is_needed:
            change.diff_lines = format_changes(target, current, diff, n8n.secrets)
            change.conflicts = [] if options.force else drift.list_unknown_parts(file_workflow, current, diff)
        if options.publish and change.is_needed:
            desired.warnings += _iter_publish_warnings(change)
        changes.append(change)
    tag_ids = {tag["name"]: tag["id"] for tag in listed_tags}
    new_tags = [name for name in backup.tags if name not in tag_ids]
    tag_ids |= {tag["name"]: tag["id"] for workflow in pairs.values() for tag in workflow.get("tags") or ()}
    plan = ApplyPlan(target, options.publish, tag_ids, new_tags, table_changes, changes)
    if options.validate:
        errors += await _validate_changes(n8n, plan)
    if errors:
        raise N8nwrightError("\n".join(["Nothing was changed.", *errors]))
    return plan


def _iter_publish_warnings(change: WorkflowChange) -> Iterator[str]:
    """Yield why --publish does not publish the graph that the file has as its draft."""
    workflow, is_published = change.backup_workflow, change.current and change.current.get("activeVersionId")
    if change.current and change.diff.fields.keys().isdisjoint({"nodes", "connections"}):
        return
    if isinstance(workflow.published, WorkflowGraph):
        yield (
            "the top graph of its file is saved as a draft and does not go live, since the file has a separate "
            '"published" graph. Set "published": true to publish the top graph'
        )
    elif not workflow.published and (is_published or isinstance(workflow, ImportedWorkflow)):
        yield 'it is saved as a draft and does not go live, since its file is not marked "published" or "active"'


async def _validate_changes(n8n: N8nClient, plan: ApplyPlan) -> list[str]:
    """Return the errors of the graphs that `plan` publishes. The errors of its drafts become warnings."""
    if not (changes := [change for change in plan.workflows if change.is_needed]):
        return []
    version, hint = await n8n.get_version(), "--skip-validation publishes without this check."
    try:
        catalog = await asyncio.to_thread(
            load_npm_catalog, version if version and is_release(version) else NEWEST, lambda _: None
        )
    except CatalogUnavailableError as error:
        plan.warnings.append(f"the files were not validated: {error}")
        return [str(error), hint] if any(change.diff.graph_to_publish for change in changes) else []
    plan.warnings += filter(None, [catalog.fallback_note])
    errors = []
    for change in changes:
        workflow, published = change.backup_workflow, change.backup_workflow.get_published_graph()
        fields = {"name": workflow.name, "settings": workflow.settings}
        if change.diff.graph_to_publish and published:
            findings = filter_errors(validation.check_graph(fields | published, catalog))
            errors += [f"Workflow {workflow.key} cannot be published: {finding}" for finding in findings]
        if not (change.diff.graph_to_publish and workflow.published is True):
            findings = filter_errors(validation.check_graph(fields | workflow.get_draft_graph(), catalog))
            change.desired.warnings += [f"its draft has the error {finding}" for finding in findings]
    return [*errors, hint] if errors else []


def _match_by_name(
    backup_workflows: list[BackupWorkflow], existing_workflows: list[Workflow], errors: list[str]
) -> dict[ItemKey, Workflow]:
    keys = build_keys_by_id(existing_workflows)
    by_name: dict[str, tuple[list[BackupWorkflow], list[Workflow]]] = defaultdict(lambda: ([], []))
    for backup_workflow in backup_workflows:
        by_name[backup_workflow.name][0].append(backup_workflow)
    for workflow in sorted(existing_workflows, key=lambda workflow: keys[workflow["id"]]):
        by_name[workflow["name"]][1].append(workflow)
    pairs: dict[ItemKey, Workflow] = {}
    for backup_group, existing_group in by_name.values():
        try:
            pairs |= matching.match_workflows(backup_group, existing_group)
        except N8nwrightError as error:
            errors.append(str(error))
    return pairs


async def _plan_table_change(
    n8n: N8nClient, backup: Backup, backup_table: BackupTable, existing_tables: list[JsonObject], rows: RowMode
) -> TableChange:
    """Return the change for `backup_table`.

    Tables with the same name come from different projects. Within one project, the second is named "Name (2)".
    """
    keys = build_keys_by_id(existing_tables)
    by_key = {keys[table["id"]]: table for table in existing_tables}
    target_count, backup_count = (
        sum(item.name == backup_table.name for item in items) for items in (by_key, backup.tables)
    )
    if target_count > 1 and target_count != backup_count:
        raise tables.TableConflictError(
            f"This n8n has {target_count} data tables named {backup_table.name!r}, and the backup {backup_count}. "
            "Rename them on one side.",
            table_name=backup_table.name,
        )
    name = backup_table.name + (f" ({backup_table.number})" if backup_table.number > 1 else "")
    if table := by_key.get(backup_table.key) or by_key.get(ItemKey(name)):
        return await tables.compare_table(n8n, backup_table, table, rows)
    return TableChange(backup_table, name, None, backup_table.columns, [] if rows == "none" else backup_table.rows)
