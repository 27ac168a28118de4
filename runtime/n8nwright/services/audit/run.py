"""Audit the accessible workflows of an instance, one page at a time."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import NamedTuple

from n8nwright.common.concurrency import prefetch
from n8nwright.domain.audit.inspection import is_published
from n8nwright.domain.audit.model import CHECKS, AuditFinding, CheckName, WorkflowRecord
from n8nwright.domain.audit.references import Inventory, WorkflowState
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import ApiError, LoginRequiredError, N8nwrightError
from n8nwright.n8n.api import credentials, data_tables
from n8nwright.n8n.api.workflow_listing import iter_workflow_pages
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.audit.record_cache import RecordCache
from n8nwright.services.audit.record_loader import RecordLoader
from n8nwright.services.context import Progress
from n8nwright.services.workflows import copies

# The peak memory of an audit is proportional to this.
_PAGE_SIZE = 50


class AffectedWorkflow(NamedTuple):
    """A workflow with its findings of one check, those of the published version first."""

    record: WorkflowRecord
    findings: list[AuditFinding]

    @property
    def is_live(self) -> bool:
        """Return whether the published version has one of the findings."""
        return self.findings[0].is_live


@dataclass
class AuditResult:
    """The audited workflows, and those that each check affects, in descending order of harm."""

    records: list[WorkflowRecord] = field(default_factory=list)
    affected_by_check: dict[CheckName, list[AffectedWorkflow]] = field(default_factory=dict)
    inventory: Inventory = field(default_factory=Inventory)
    restricted_count: int = 0
    # What was not checked, as sentences.
    notes: list[str] = field(default_factory=list)


async def audit_workflows(
    access: AccessPolicy,
    catalog: Catalog,
    progress: Progress,
    *,
    matches_name: Callable[[str], bool] = lambda _: True,
    workflow_ids: Collection[str] = (),
    timeout_seconds: float = float("inf"),
) -> AuditResult:
    """Audit the accessible, unarchived workflows that pass `matches_name` and, if any are given, `workflow_ids`.

    The workflows are listed anew each time, and only changed ones are inspected again. Those that are left after
    `timeout_seconds` are counted in a note.
    """
    deadline, result = time.monotonic() + timeout_seconds, AuditResult()
    states, requested_ids, accessible_ids = result.inventory.workflows, set(workflow_ids), set()
    cache = await asyncio.to_thread(RecordCache, access, catalog)
    async with (
        aclosing(RecordLoader(cache, catalog, deadline)) as loader,
        aclosing(_iter_prefetched_pages(access)) as pages,
    ):
        async for page in pages:
            selected_workflows = []
            for workflow in page:
                if copies.get_original_id(workflow):
                    continue
                workflow_id, name = workflow["id"], redact_secrets(str(workflow.get("name")), access.n8n.secrets)
                state = states[workflow_id] = WorkflowState(
                    name, is_published(workflow), bool(workflow.get("isArchived"))
                )
                if access.is_accessible(workflow):
                    accessible_ids.add(workflow_id)
                if workflow_id in requested_ids:
                    access.require_accessible(workflow)
                    model.require_unarchived(workflow)
                if state.is_archived or not matches_name(name) or (requested_ids and workflow_id not in requested_ids):
                    continue
                if workflow_id in accessible_ids:
                    selected_workflows.append(workflow)
                else:
                    result.restricted_count += 1
            await loader.submit_workflows(selected_workflows, access.n8n.secrets)
            await progress(f"Listed {len(states)} workflows")
        pending_count = await loader.wait_for_records()
    result.records = sorted(loader.records, key=lambda record: (record.name.casefold(), record.id))
    for record in result.records:
        states[record.id] = states[record.id]._replace(has_error_trigger=record.has_error_trigger)
    if unknown_ids := requested_ids - states.keys():
        raise N8nwrightError(f"No workflow has the id {', '.join(sorted(unknown_ids))}. search_workflows lists them.")
    await asyncio.to_thread(cache.write_file, accessible_ids)
    if pending_count:
        result.notes.append(f"{pending_count} workflows are not audited yet. Call again to continue.")
    await _list_resources(access, result)
    result.affected_by_check = await asyncio.to_thread(_rank_findings, result)
    return result


async def _iter_prefetched_pages(access: AccessPolicy) -> AsyncGenerator[list[Workflow]]:
    """Yield the pages of workflows. n8n builds the next page while the caller inspects one."""
    pages = iter_workflow_pages(access.n8n, page_size=_PAGE_SIZE)

    async def fetch_page() -> list[Workflow] | None:
        return await anext(pages, None)

    page = await fetch_page()
    while page is not None:
        with prefetch(fetch_page()) as next_page:
            yield page
            page = await next_page


async def _list_resources(access: AccessPolicy, result: AuditResult) -> None:
    """Add the credentials and data tables to the inventory, if a workflow uses one and n8n lists them."""
    n8n, inventory = access.n8n, result.inventory
    kinds = {dependency.kind for record in result.records for dependency in record.dependencies}
    if "credential" in kinds:
        try:
            inventory.credential_names = {
                credential["id"]: redact_secrets(credential["name"], n8n.secrets)
                for credential in await credentials.list_credentials(n8n)
            }
        except ApiError, LoginRequiredError:
            result.notes.append("References to credentials were not checked: this API key may not list them.")
    if kinds & {"data table", "data table name"}:
        try:
            tables = await data_tables.list_tables(n8n)
        except ApiError as error:
            result.notes.append(f"References to data tables were not checked: n8n responded with {error.status}.")
            return
        inventory.table_names = {table["id"]: table["name"] for table in tables}
        # The project of a workflow is None if n8n's list omits it.
        inventory.table_ids = {
            (project_id, table["name"].lower()): table["id"]
            for table in tables
            for project_id in (table["projectId"], None)
        }


def _rank_findings(result: AuditResult) -> dict[CheckName, list[AffectedWorkflow]]:
    """Group the findings by check. What is in production comes first, among the checks and within each."""
    groups: dict[CheckName, list[AffectedWorkflow]] = {check: [] for check in CHECKS}
    for record in result.records:
        findings = [*record.findings, *result.inventory.iter_broken_references(record)]
        findings.sort(key=lambda finding: not finding.is_live)
        for check in {finding.check for finding in findings}:
            groups[check].append(AffectedWorkflow(record, [finding for finding in findings if finding.check == check]))
    for group in groups.values():
        group.sort(key=lambda affected: (not affected.is_live, -len(affected.findings)))
    found_checks = [check for check, group in groups.items() if group]
    return {check: groups[check] for check in sorted(found_checks, key=lambda check: not groups[check][0].is_live)}
