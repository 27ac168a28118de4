"""Apply a plan. A failed item blocks only its dependents, and a second run applies the remainder."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from n8nwright.admin.backup import history, references, tables
from n8nwright.admin.backup.export import ProgressCallback
from n8nwright.admin.backup.model import ItemKey, format_truncated_list
from n8nwright.admin.backup.plan import ApplyPlan, WorkflowChange
from n8nwright.admin.backup.references import TABLE_REFERENCE, WORKFLOW_REFERENCE
from n8nwright.admin.backup.target import resolve_workflow
from n8nwright.admin.backup.workflows import apply_workflow_diff, compare_workflow
from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError, TransportError
from n8nwright.n8n.api import tags, workflow_reads, workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.server import audit
from n8nwright.services.workflows import locks

_REVISION_FIELDS = ("updatedAt", "versionId", "activeVersionId", "isArchived")


def record_matched_versions(plan: ApplyPlan) -> None:
    """Record the files' versions as known to the matched workflows, so that a later edit of a file applies."""
    for change in plan.workflows:
        if change.current and not change.conflicts:
            history.record_applied_version(change.current["id"], change.record)


async def apply_plan(n8n: N8nClient, plan: ApplyPlan, progress: ProgressCallback) -> list[str]:
    """Apply `plan`, and return a message for each item that failed."""
    failures: dict[str, str] = {}
    # Workflows whose published version differs from the backup's, and which therefore must not get new callers.
    outdated_keys = {
        change.backup_workflow.key for change in plan.workflows if change.diff.is_publish_blocked or change.conflicts
    }

    @contextmanager
    def record_outcome(subject: str, get_ids: Callable[[], JsonObject]) -> Iterator[None]:
        """Write the outcome of the block to the audit log, and keep its error for the result."""
        outcome: audit.AuditOutcome = "unknown"
        try:
            yield
            outcome = "done"
        except TransportError as error:
            raise N8nwrightError(f"Stopped at {subject}: {error} Run apply again to do the rest.") from error
        except N8nwrightError as error:
            failures[subject], outcome = str(error), "failed"
        finally:
            audit.record_call(n8n.url, "apply", drop_none_values(get_ids()), outcome)

    def record_workflow_outcome(change: WorkflowChange) -> AbstractContextManager[None]:
        subject = f"workflow {change.backup_workflow.key}"
        return record_outcome(subject, lambda: {"workflowId": change.current and change.current["id"]})

    for name in plan.new_tags:
        with record_outcome(f"tag {name!r}", lambda: {"tagId": plan.tag_ids.get(name)}):  # noqa: B023 - called in this iteration
            plan.tag_ids[name] = await tags.get_or_create_tag(n8n, name)
    needed_tables = [table for table in plan.tables if table.is_needed]
    for completed, table in enumerate(needed_tables, 1):
        with record_outcome(f"data table {table.name!r}", lambda: {"dataTableId": table.id}):  # noqa: B023 - as above
            await tables.apply_table_change(n8n, table)
        plan.target.ids[TABLE_REFERENCE][table.backup_table.key] = table.id
        progress("Writing data tables", completed, len(needed_tables))
    # Create all workflows before updating any, since their calls may form a cycle.
    needed_changes = [change for change in plan.workflows if change.is_needed]
    new_workflows = [change for change in needed_changes if change.current is None]
    for completed, change in enumerate(new_workflows, 1):
        with record_workflow_outcome(change):
            await _create_workflow(n8n, plan, change)
        progress("Creating workflows", completed, len(new_workflows))
    for completed, change in enumerate(_sort_callees_first(needed_changes), 1):
        outdated_callees = sorted(change.desired.called_workflows & outdated_keys - {change.backup_workflow.key})
        outdated_keys.add(change.backup_workflow.key)
        if change.current:
            with record_workflow_outcome(change):
                await _update_workflow(n8n, plan, change, change.current, outdated_callees)
                if not change.diff.is_publish_blocked:
                    outdated_keys.remove(change.backup_workflow.key)
        progress("Finishing workflows", completed, len(needed_changes))
    return [f"{subject}: {reason}" for subject, reason in failures.items()]


async def _create_workflow(n8n: N8nClient, plan: ApplyPlan, change: WorkflowChange) -> None:
    backup_workflow, target = change.backup_workflow, plan.target
    desired = resolve_workflow(target, backup_workflow, None)
    workflow = {
        "name": backup_workflow.name,
        **desired.draft,
        "nodes": references.add_editor_urls(desired.draft["nodes"], target.project_id),
        # Set explicitly, since an instance can be configured to make every new workflow available in MCP.
        "settings": {"availableInMCP": False, **desired.settings},
        "pinData": backup_workflow.pin_data or None,
        "description": backup_workflow.description or None,
    }
    created = await workflows.create_workflow(n8n, workflow)
    target.ids[WORKFLOW_REFERENCE][backup_workflow.key] = created["id"]
    history.record_applied_version(created["id"], change.record)
    change.current = await workflow_reads.fetch_workflow(n8n, created["id"])
    target.project_id = model.get_project_id(change.current)


async def _update_workflow(
    n8n: N8nClient, plan: ApplyPlan, change: WorkflowChange, planned: Workflow, outdated_callees: list[ItemKey]
) -> None:
    backup_workflow, target = change.backup_workflow, plan.target
    missing = [str(key) for reference_type, key in change.desired.dependencies if not target.ids[reference_type][key]]
    missing += [f"tag {name!r}" for name in backup_workflow.tags if name not in plan.tag_ids]
    if missing:
        raise N8nwrightError(f"It is not finished, since {', '.join(sorted(missing))} could not be created.")
    async with locks.lock_workflow(planned["id"]):
        current = await workflow_reads.fetch_workflow(n8n, planned["id"])
        if any(current.get(key) != planned.get(key) for key in _REVISION_FIELDS):
            raise N8nwrightError(
                "It was changed in n8n after the plan was made, and was not modified. Run apply again."
            )
        desired = resolve_workflow(target, backup_workflow, current)
        change.desired.warnings = desired.warnings
        if outdated_callees:
            desired.blocking_reason = (
                f"it calls {format_truncated_list(outdated_callees)}, which could not be published"
            )
        change.diff = compare_workflow(target, backup_workflow, desired, current, plan.publish)
        if change.diff.describe_changes():
            await apply_workflow_diff(n8n, target, desired, current, change.diff)
            change.desired.warnings += change.diff.warnings


def _sort_callees_first(changes: list[WorkflowChange]) -> Iterator[WorkflowChange]:
    """Yield `changes` with callees first, because n8n publishes a workflow only after its sub-workflows."""
    pending: dict[ItemKey, WorkflowChange] = {change.backup_workflow.key: change for change in changes}
    while pending:
        stack = [pending.pop(next(iter(pending)))]
        while stack:
            if callee := next((key for key in sorted(stack[-1].desired.called_workflows) if key in pending), None):
                stack.append(pending.pop(callee))
            else:
                yield stack.pop()
