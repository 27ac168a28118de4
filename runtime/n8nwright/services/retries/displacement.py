"""Make the published graph the draft during retries, because n8n can load no other version for them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from n8nwright.common.concurrency import run_shielded
from n8nwright.domain.editing.merge import MergeConflictError, get_graph
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.executions.retry import LOST_RESPONSE_SECONDS
from n8nwright.services.workflows import locks
from n8nwright.services.workflows.hotfix import plan_displacement
from n8nwright.services.workflows.records import displaced_drafts
from n8nwright.services.workflows.save import restore_displaced_draft, restore_journaled_draft, save_workflow


@dataclass
class Displacement:
    """The state of a workflow whose draft is displaced. `notes` is complete once the draft is restored."""

    workflow: Workflow
    # Whether a request may still be on its way to n8n. It must arrive before the draft is restored.
    has_pending_request: bool = True
    notes: list[str] = field(default_factory=list)


async def fetch_restored_workflow(access: AccessPolicy, workflow_id: str) -> Workflow:
    """Return `workflow_id` once no process has its draft displaced, since that draft could return before a retry."""
    workflow = await access.get_workflow(workflow_id)
    if is_dry_run() or not displaced_drafts.find_entry(workflow):
        return workflow
    async with locks.lock_workflow(workflow_id):
        workflow = await access.get_workflow(workflow_id)
        if entry := displaced_drafts.find_entry(workflow):
            # After a conflict nothing is restored, and the next save reports it.
            with suppress(MergeConflictError):
                await restore_displaced_draft(access, workflow, entry)
            workflow = await access.get_workflow(workflow_id)
        return workflow


@asynccontextmanager
async def displace_draft(access: AccessPolicy, workflow_id: str) -> AsyncIterator[Displacement]:
    """Hold the edit lock, and replace a pending draft with the published graph until the block ends.

    The draft is in the journal meanwhile, so it is restored after a crash too. A dry run saves nothing.
    """
    async with locks.lock_workflow(workflow_id):
        draft = await access.get_workflow(workflow_id)
        published = model.get_published_version(draft)
        if not published or model.has_same_graph(draft, published):
            yield Displacement(draft)
            return
        if is_dry_run():
            yield Displacement((await plan_displacement(access.n8n, draft)).workflow)
            return
        displacement = Displacement(draft)
        try:
            try:
                saved = await save_workflow(access, workflow_id, lambda newest: plan_displacement(access.n8n, newest))
            except N8nwrightError as error:
                displacement.has_pending_request = isinstance(error, UnknownOutcomeError)
                raise
            displacement.notes, draft = saved.notes, saved.before
            displacement.workflow = draft | {"versionId": saved.draft["versionId"]} | get_graph(saved.draft)
            yield displacement
        finally:
            await run_shielded(_restore_draft(access, draft, displacement))


async def _restore_draft(access: AccessPolicy, draft: Workflow, displacement: Displacement) -> None:
    if displacement.has_pending_request:
        await asyncio.sleep(LOST_RESPONSE_SECONDS)
    try:
        displacement.notes += await restore_journaled_draft(access, draft["id"]) or ["The draft is restored."]
    except N8nwrightError as error:
        displacement.notes.append(
            f"The draft is still displaced: {error} It is version {draft['versionId']}, and the next save or retry of "
            "this workflow restores it."
        )
