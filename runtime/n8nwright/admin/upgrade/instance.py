"""Upgrade the workflows of an instance: save drafts, verify them, and publish the identical ones on request."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

from n8nwright.admin.backup.model import matches_name_patterns
from n8nwright.admin.upgrade.report import UpgradeReport
from n8nwright.admin.upgrade.verification import verify_draft
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.migrations.upgrade import upgrade_nodes
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.removals import find_removals
from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api.workflow_listing import iter_workflow_pages
from n8nwright.services.context import Context
from n8nwright.services.editing.update import apply_and_validate_operations
from n8nwright.services.workflows import copies
from n8nwright.services.workflows.edits import StaleWorkflowError, rebase_edit
from n8nwright.services.workflows.locks import lock_workflow
from n8nwright.services.workflows.publish import publish_workflow
from n8nwright.services.workflows.save import save_workflow


async def list_outdated_workflows(context: Context, patterns: Sequence[str]) -> tuple[dict[str, str], int]:
    """Return the names, by ID, of the workflows that use something removed, and how many match `patterns` at all."""
    names, match_count = {}, 0
    async for page in iter_workflow_pages(context.n8n):
        for workflow in page:
            is_excluded = workflow.get("isArchived") or copies.get_original_id(workflow)
            if not is_excluded and matches_name_patterns(workflow["name"], patterns):
                match_count += 1
                # n8n does not validate what it stores. An audit reports a malformed workflow.
                with suppress(LookupError, TypeError):
                    if find_removals(workflow) or find_removals(model.get_published_version(workflow) or workflow):
                        names[workflow["id"]] = workflow["name"]
    return names, match_count


async def upgrade_workflows(
    context: Context, names_by_id: dict[str, str], run_count: int, *, should_publish: bool
) -> AsyncIterator[UpgradeReport]:
    """Upgrade each workflow in turn, replaying up to `run_count` executions. A failure affects only its workflow."""
    for workflow_id, name in names_by_id.items():
        report = UpgradeReport(workflow_id, name)
        try:
            await _upgrade_workflow(context, report, run_count, should_publish)
        except N8nwrightError as error:
            report.verdict = "failed"
            report.details += str(error).splitlines()
        yield report


async def _upgrade_workflow(context: Context, report: UpgradeReport, run_count: int, should_publish: bool) -> None:
    stored = await context.access.get_workflow(report.source)
    published = model.get_published_version(stored)
    draft, stored = await _save_draft(context, stored, report)
    # An earlier run of the command may have saved the draft, so the comparison is with the published version.
    expected = upgrade_nodes(published) if published else None
    if expected:
        report.upgraded = list({node.name: node for node in (*expected.upgraded, *report.upgraded)}.values())
    if not report.upgraded and report.skipped:
        return
    report.verdict = "not covered"
    if not (published and expected):
        report.details.append("The workflow is not published, so there is nothing to compare it with.")
    elif _normalize_graph(expected.workflow) != _normalize_graph(draft):
        report.details.append("The draft has other unpublished changes. Review and publish it yourself.")
    else:
        rewritten_names = {node.name for node in expected.upgraded}
        old_nodes = [
            node for node in published["nodes"] if node["name"] in rewritten_names and not node.get("disabled")
        ]
        report.verdict, evidence = await verify_draft(context, draft, old_nodes, run_count)
        report.details += evidence
        if should_publish and report.verdict == "identical":
            report.details += ["Published.", *await _publish_draft(context, stored, draft)]
            report.is_published = True


async def _save_draft(context: Context, stored: Workflow, report: UpgradeReport) -> tuple[Workflow, Workflow]:
    """Return the upgraded draft and the stored workflow. They differ only where n8n cannot save a draft."""
    _, report.upgraded, report.skipped = upgrade_nodes(stored)
    if not report.upgraded:
        return stored, stored
    catalog = await context.get_catalog()
    validated = await apply_and_validate_operations(context.access, stored, [{"type": "upgradeNodes"}], catalog)
    draft = validated.edit.workflow
    if stored.get("activeVersionId") and not await capabilities.can_save_drafts(context.n8n):
        report.details.append("Only --publish saves it: with an API key alone, this n8n cannot save a draft.")
        return draft, stored
    result = await save_workflow(context.access, stored["id"], rebase_edit(stored, draft), by_operator=True)
    report.details += [f"Saved as draft {result.draft['versionId']}.", *result.notes]
    saved = result.before | {key: result.draft[key] for key in ("versionId", "nodes", "connections")}
    return saved, saved


async def _publish_draft(context: Context, stored: Workflow, draft: Workflow) -> list[str]:
    """Publish the verified `draft` and return the warnings. Raise if the workflow has changed from `stored`."""
    access, catalog = context.access, await context.get_catalog()
    async with lock_workflow(stored["id"]):
        newest = await access.get_workflow(stored["id"])
        if any(newest.get(key) != stored.get(key) for key in ("versionId", "activeVersionId")):
            raise StaleWorkflowError(stored["id"])
        if draft is stored:
            return (await publish_workflow(access, newest, newest["versionId"], catalog=catalog)).warnings
        edit = rebase_edit(stored, draft)
        return (await save_workflow(access, stored["id"], edit, publish=True, catalog=catalog, by_operator=True)).notes


def _normalize_graph(workflow: Workflow) -> tuple[list[JsonObject], JsonObject]:
    """Return the nodes and connections without `webhookId`, which a rewrite generates at random."""
    return [{**node, "webhookId": None} for node in workflow["nodes"]], workflow["connections"]
