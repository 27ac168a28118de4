"""Execute a workflow once in a temporary copy, with either no mocks or only its writes mocked."""

import asyncio
import logging
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.draft_runs.subnode_stubs import bind_chat_session, iter_stub_effects
from n8nwright.domain.draft_runs.tool_calls import build_tool_workflow
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.trigger_files import build_trigger_item
from n8nwright.domain.workflow.trigger_selection import select_trigger
from n8nwright.domain.workflow.triggers import INPUT_FIELDS, Trigger
from n8nwright.domain.workflow_tests.cases import CaseResult, MockRun, WorkflowCase
from n8nwright.domain.workflow_tests.graph import find_subnode_names
from n8nwright.domain.workflow_tests.plan import WorkflowPlan
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api.execution_start import select_method
from n8nwright.n8n.transport import build_unknown_outcome_error
from n8nwright.services.context import Context, ignore_progress
from n8nwright.services.draft_runs.planning import plan_real_run, plan_run_with_mocked_writes, require_real_run_support
from n8nwright.services.executions import editor_runs
from n8nwright.services.executions.deadlines import GRACE_SECONDS, Deadlines
from n8nwright.services.executions.start import ExecutionRequest
from n8nwright.services.workflow_tests.mock_tests import store_executions
from n8nwright.services.workflow_tests.reporting import build_case_report, combine_case_reports
from n8nwright.services.workflow_tests.running_copy import open_running_copy

logger = logging.getLogger(__name__)

_STILL_RUNNING_NOTE = (
    "The run continues in a temporary copy while this server runs. Do not start it again: search_executions with this "
    "workflowId lists it once it has ended."
)
_TEST_FIELDS = {"mockedNodes", "nodesGivenEmptyItem", "nodesNotReached"}
_background_runs: set[asyncio.Task[tuple[CaseResult, bool]]] = set()


async def run_in_copy(
    context: Context, request: ExecutionRequest, deadlines: Deadlines, *, mock_writes: bool
) -> JsonObject:
    """Run `request` in a temporary copy, wait for it, and return the reply fields.

    At the deadline, a run with `mock_writes` is stopped. Any other continues, so that its writes are complete.
    """
    async with deadlines.limit_preparation():
        plan, case, notes = await _prepare_run(context, request, mock_writes)
    if mock_writes:
        result, is_stored = await _run_case(context, plan, case, deadlines.start - GRACE_SECONDS)
        result = replace(result, effects=[*result.effects, *iter_stub_effects(plan, result)])
        if result.execution["status"] == "canceled":
            notes.append("The run was stopped at the timeout. Raise waitSeconds.")
    else:
        # The run can outlast the call that started it, so it reports no progress.
        task = asyncio.create_task(_run_case(replace(context, progress=ignore_progress), plan, case, math.inf))
        _background_runs.add(task)
        task.add_done_callback(_background_runs.discard)
        if not (await asyncio.wait([task], timeout=deadlines.start - time.monotonic()))[0]:
            task.add_done_callback(_log_failure)
            return {"executionId": None, "status": "running", "note": _STILL_RUNNING_NOTE}
        result, is_stored = task.result()
        if result.execution["status"] == "waiting":
            notes.append("A node suspended the run. It will not resume, because its temporary copy is deleted.")
    report = await build_case_report(context, plan, result)
    if placeholder_keys := result.placeholder_keys:
        notes.append(f"Nothing in effects was sent. These output an empty item: {', '.join(placeholder_keys)}.")
        # That item lacks every field, which says nothing about the workflow.
        report["findings"] = [finding for finding in report.get("findings", ()) if finding["existingFields"]]
    # Item counts show lost or duplicated items, which a run with one item in each node does not have.
    if not any(count > 1 for count in report.get("itemCounts", {}).values()):
        report.pop("itemCounts", None)
    return {
        "executionId": result.execution["id"] if is_stored else None,
        "status": result.execution["status"],
        **{key: value for key, value in report.items() if key not in _TEST_FIELDS and (value or key == "output")},
        **({"note": " ".join(notes)} if notes else {}),
    }


async def run_cases_in_copies(
    context: Context, requests: Sequence[ExecutionRequest], deadlines: Deadlines
) -> JsonObject:
    """Run `requests` one after another with their writes mocked, and return the reply fields."""
    reports: list[JsonObject] = []
    for request in requests:
        try:
            reports.append(await run_in_copy(context, request, deadlines, mock_writes=True))
        except N8nwrightError as error:
            if not reports:
                raise
            return combine_case_reports(reports, str(error))
    return combine_case_reports(reports, None)


async def _prepare_run(
    context: Context, request: ExecutionRequest, mock_writes: bool
) -> tuple[WorkflowPlan, WorkflowCase, list[str]]:
    draft, inputs, notes = await context.access.get_workflow(request.workflow_id), request.trigger_inputs, []
    model.require_unarchived(draft)
    published = None if request.is_manual else model.get_published_version(draft)
    if not (request.is_manual or published):
        if not mock_writes:
            raise N8nwrightError('The workflow is not published. executionMode "manual" runs its draft.')
        notes.append("The workflow is not published, so its draft ran.")
    workflow = {**(published or draft), "pinData": {} if published else draft.get("pinData") or {}}
    catalog = await context.get_catalog()
    if call := inputs.get("toolCall"):
        if other_keys := inputs.keys() - {"toolCall"}:
            raise N8nwrightError(f"inputs.toolCall cannot be combined with inputs.{min(other_keys)}.")
        workflow, trigger, arguments = build_tool_workflow(workflow, request.trigger_name, call, catalog)
        case = WorkflowCase(trigger.name, MockRun([[{"json": arguments}]]))
    else:
        trigger = select_trigger(workflow, not published, request.trigger_name, inputs)
        case = _build_case(workflow, trigger, inputs, notes)
    workflow["pinData"] = {name: workflow["pinData"][name] for name in case.mocks}
    has_session = "sessionId" in inputs
    if not mock_writes:
        require_real_run_support(workflow, trigger, has_session)
    notes += [
        f"'{node['name']}' ran without {dependency}."
        for node in editor_runs.iter_executable_nodes(workflow, trigger)
        if (dependency := editor_runs.describe_state_dependency(node, trigger, has_session))
    ]
    if trigger.kind == "chat":
        workflow["nodes"] = [bind_chat_session(node, trigger.name) for node in workflow["nodes"]]
    return (
        await plan_run_with_mocked_writes(context, workflow) if mock_writes else plan_real_run(workflow, catalog),
        case,
        notes,
    )


def _build_case(workflow: Workflow, trigger: Trigger, inputs: JsonObject, notes: list[str]) -> WorkflowCase:
    """Return the case in which pinned nodes output their pin data, as in a manual execution."""
    names = {node["name"] for node in workflow["nodes"] if not node.get("disabled")} - find_subnode_names(workflow)
    mocks = {name: [MockRun.from_items(items)] for name, items in workflow["pinData"].items() if name in names}
    trigger_output = next(iter(mocks.pop(trigger.name, ())), None)
    if trigger_output and not inputs.keys() - {"type"}:
        notes.append(f"No inputs were given, so '{trigger.name}' emitted its pin data.")
    else:
        output_index = trigger.methods.index(select_method(trigger, inputs))
        items = [build_trigger_item(trigger, inputs)]
        # The copy builds a schedule's item itself, in the instance's time zone.
        trigger_output = MockRun.from_items(items, output_index) if trigger.kind in INPUT_FIELDS else None
    return WorkflowCase(trigger.name, trigger_output, mocks)


async def _run_case(
    context: Context, plan: WorkflowPlan, case: WorkflowCase, deadline: float
) -> tuple[CaseResult, bool]:
    """Return the result of `case`, and whether get_execution can read it."""
    async with open_running_copy(context, plan) as copy:
        results = [result async for result in copy.run_batch([case], deadline)]
    if not results:
        raise build_unknown_outcome_error("n8n kept no record of the run before the timeout")
    await context.access.redact_restricted_errors([results[0].execution])
    return results[0], await asyncio.to_thread(store_executions, context, results[0])


def _log_failure(task: asyncio.Task[tuple[CaseResult, bool]]) -> None:
    with suppress(asyncio.CancelledError):
        if error := task.exception():
            logger.warning("The run of a draft has no result: %s", error)
