"""Provide a workflow for code that is run once, and archive it afterwards as the record of what ran."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from n8nwright.common.concurrency import run_shielded
from n8nwright.errors import N8nwrightError
from n8nwright.services.context import Context
from n8nwright.services.editing.create import create_planned_workflow, plan_workflow
from n8nwright.services.workflows.lifecycle import archive_workflow


@asynccontextmanager
async def open_one_off_workflow(context: Context, code: str, notes: list[str]) -> AsyncIterator[str]:
    """Yield the ID of a new, unpublished workflow made from `code`. Append to `notes` what the caller must know."""
    try:
        context.require_tool("create_workflow_from_code")
        context.require_tool("archive_workflow")
    except N8nwrightError as error:
        raise N8nwrightError(f"code creates and archives a workflow. {error}") from error
    plan = await plan_workflow(context, code, error_prefix="Nothing was run. Fix these errors:")
    # A run would stop at such a node, after the writes of the earlier ones.
    if setup_messages := [str(finding) for finding in plan.findings if finding.severity == "setup"]:
        raise N8nwrightError("\n".join(["Nothing was run. Set these up in `code`:", *setup_messages, *plan.notes]))
    created, creation_notes = await create_planned_workflow(context.access, plan)
    workflow_id = created["id"]
    notes += [*plan.notes, *creation_notes, *map(str, plan.findings)]
    try:
        yield workflow_id
    finally:
        # The run's outcome matters more than this step, so its failure is only reported.
        try:
            await run_shielded(archive_workflow(context.access, workflow_id))
        except N8nwrightError as error:
            notes.append(f"Workflow {workflow_id} is unpublished, but was not archived: {error}")
