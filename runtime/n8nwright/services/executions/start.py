"""Start an execution with real side effects, and wait for its result."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from n8nwright.common.concurrency import prefetch
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.redaction import collect_execution_secrets
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.trigger_files import build_trigger_item
from n8nwright.domain.workflow.trigger_selection import get_url_blocking_reason, select_trigger
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import execution_start, executions
from n8nwright.n8n.transport import build_unknown_outcome_error
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context
from n8nwright.services.executions import waits
from n8nwright.services.executions.deadlines import Deadlines
from n8nwright.services.executions.editor_runs import prepare_manual_run, prepare_production_run
from n8nwright.services.executions.results import ExecutionResult, build_execution_result, format_response
from n8nwright.services.executions.webhook_ownership import require_webhook_ownership

type StartExecution = Callable[[], Awaitable[str | None]]
# n8n responds at the latest when the execution ends.
_RESPONSE_TIMEOUT_SECONDS = 2
_NOT_SAVED_NOTE = (
    "The URL accepted the call, but n8n kept no record of a run. The workflow may be set not to save its runs, or its "
    "trigger may have filtered the call out. Do not repeat it just to get an id."
)
_STILL_RUNNING_NOTE = "The run continues. Do not start it again: read its result with get_execution."
_RESULT_TIMEOUT_NOTE = "Reading the result timed out. Do not start the run again: read it with get_execution."


@dataclass(frozen=True)
class ExecutionRequest:
    """The workflow to execute: its draft if `is_manual` is set, and otherwise its published version."""

    workflow_id: str
    is_manual: bool = False
    trigger_name: str | None = None
    trigger_inputs: JsonObject = field(default_factory=dict)


@dataclass
class StartedExecution:
    """The last known state of an execution. `execution_id` is None if n8n kept no record of it."""

    execution_id: str | None
    status: str = "started"
    notes: list[str] = field(default_factory=list)
    # Empty until the execution has ended and was read.
    result: ExecutionResult = field(default_factory=ExecutionResult)


async def execute_workflow(
    context: Context, request: ExecutionRequest, deadlines: Deadlines, *, wait: bool = False
) -> StartedExecution:
    """Check `request` and start one execution. If `wait` is set, wait for its result until `deadlines.result`."""
    response: asyncio.Future[JsonObject] = asyncio.Future()
    with prefetch(execution_start.get_latest_execution_id(context.n8n, request.workflow_id)) as min_execution_id:
        async with deadlines.limit_preparation():
            start_execution, note = await _prepare_execution(
                context.access, request, min_execution_id, deadlines, response
            )
    try:
        async with deadlines.limit_call():
            execution_id = await start_execution()
    except TimeoutError:
        raise build_unknown_outcome_error("n8n did not report an execution id before the timeout") from None
    started = StartedExecution(execution_id, notes=[note] if note else [])
    if execution_id is None:
        started.notes.append(_NOT_SAVED_NOTE)
    elif wait:
        started.status = "running"
        try:
            async with deadlines.limit_call():
                await _add_result(context, started, execution_id, deadlines, response)
        except TimeoutError:
            started.notes.append(_RESULT_TIMEOUT_NOTE)
    return started


async def _add_result(
    context: Context,
    started: StartedExecution,
    execution_id: str,
    deadlines: Deadlines,
    response: asyncio.Future[JsonObject],
) -> None:
    """Update `started` step by step, so that it keeps the status if the diagnosis times out."""
    timeout_seconds = deadlines.result - time.monotonic()
    execution = await waits.wait_for_execution(context.access, execution_id, timeout_seconds, context.progress)
    if not execution or execution["status"] not in {*executions.UNFINISHED_STATUSES, "waiting"}:
        await asyncio.wait([response], timeout=_RESPONSE_TIMEOUT_SECONDS)
    if response.done() and not response.cancelled():
        secrets = collect_execution_secrets(execution or {}, context.n8n.secrets)
        started.result["response"] = format_response(response.result(), secrets)
    if not execution:
        started.status = "unknown"
        started.notes.append("The run has ended, and this workflow is set not to save it.")
        return
    started.status = execution["status"]
    if execution["status"] in executions.UNFINISHED_STATUSES:
        started.notes.append(_STILL_RUNNING_NOTE)
    else:
        started.result |= await build_execution_result(context, execution)


async def _prepare_execution(
    access: AccessPolicy,
    request: ExecutionRequest,
    min_execution_id: Awaitable[int],
    deadlines: Deadlines,
    response: asyncio.Future[JsonObject],
) -> tuple[StartExecution, str | None]:
    """Run all checks, and return the function that starts the execution and a note for the reply.

    `response` gets the response of the trigger's URL. It is cancelled if no URL is called.
    """
    n8n = access.n8n
    is_manual, trigger_inputs = request.is_manual, request.trigger_inputs
    draft = await access.get_workflow(request.workflow_id)
    model.require_unarchived(draft)
    if not (graph := draft if is_manual else model.get_published_version(draft)):
        raise N8nwrightError(
            'The workflow is not published. Use publish_workflow first, executionMode "manual", or test_workflow.'
        )
    trigger = select_trigger(graph, is_manual, request.trigger_name, trigger_inputs)
    # A Webhook node has one output for each of its methods, in their order.
    output_index = trigger.methods.index(execution_start.select_method(trigger, trigger_inputs))
    blocking_reason = (
        "a manual run can only be started there" if is_manual else get_url_blocking_reason(trigger, n8n.has_login)
    )
    if not blocking_reason:
        await require_webhook_ownership(n8n, draft, trigger, trigger_inputs)
        return partial(
            execution_start.start_by_url,
            n8n,
            trigger,
            trigger_inputs,
            await min_execution_id,
            deadlines.start,
            response,
        ), None
    response.cancel()
    items = [build_trigger_item(trigger, trigger_inputs)]
    n8n.require_login(f'{blocking_reason}. executionMode "manual" and test_workflow work with the API key alone')
    if is_manual:
        target = await prepare_manual_run(n8n, draft, trigger, trigger_inputs)
    else:
        target = await prepare_production_run(n8n, draft, graph, trigger, trigger_inputs)
    return partial(
        execution_start.start_in_editor, n8n, target.workflow_id, trigger.name, items, output_index
    ), target.note
