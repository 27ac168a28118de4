"""Diagnose an execution, following a failure into the sub-workflow that caused it."""

import asyncio
from datetime import UTC, datetime, timedelta
from functools import partial

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.empty_outputs import find_empty_outputs
from n8nwright.domain.diagnosis.execution_data import count_items, list_unsaved_outcomes
from n8nwright.domain.diagnosis.failures import FAILED_STATUSES, Failure
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.diagnosis.report import Diagnosis, build_report, prepend_note, truncate_diagnosis
from n8nwright.domain.redaction import collect_execution_secrets
from n8nwright.domain.workflow.model import estimate_size
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import executions
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context
from n8nwright.services.executions import local_store, retention
lazy from n8nwright.domain.diagnosis.data_problems import add_data_problems
lazy from n8nwright.services.dependencies import load_dependencies

_MAX_CALL_DEPTH = 10
_MAX_CANDIDATES = 5
_CALLER_FIELDS = ("executionId", "workflowId", "status", "nodeName", "runIndex", "itemIndex")
_NOT_SAVED_NOTE = "Its setting saveDataErrorExecution is none, so n8n discards its failed runs."
_TIME_MARGIN = timedelta(milliseconds=50)


async def diagnose_execution(context: Context, execution_id: str | None, workflow_id: str | None) -> JsonObject:
    """Diagnose `execution_id`, or else the latest failed execution of `workflow_id`, or else its latest execution."""
    n8n, note = context.n8n, ""
    if not execution_id:
        if not workflow_id:
            raise N8nwrightError("Give an executionId, or a workflowId for its latest failure.")
        workflow = await context.access.get_workflow_by_id_or_name(workflow_id)
        workflow_id = workflow["id"]
        if "error" in list_unsaved_outcomes(workflow):
            note = _NOT_SAVED_NOTE
        if not (
            execution_id := await _find_latest_execution_id(
                n8n, executions.ExecutionFilter(workflow_id, FAILED_STATUSES)
            )
        ):
            note = f"No failed run of this workflow is on record, so this is its latest run. {note}".strip()
            execution_id = await _find_latest_execution_id(n8n, executions.ExecutionFilter(workflow_id))
        if not execution_id:
            hint = _NOT_SAVED_NOTE if _NOT_SAVED_NOTE in note else "test_workflow or execute_workflow makes one."
            raise N8nwrightError(f"Workflow {workflow_id} has no saved runs. {hint}")
    execution = await context.access.get_execution(execution_id, include_data=True, workflow_id=workflow_id)
    return await build_diagnosis(context, ExecutionView(execution), note)


async def _find_latest_execution_id(n8n: N8nClient, execution_filter: executions.ExecutionFilter) -> str | None:
    """Return the ID of the newest execution that matches `execution_filter`, including test executions, or None."""
    matches = list(
        filter(execution_filter.matches, local_store.list_stored_executions(n8n, execution_filter.workflow_id or ""))
    )
    matches += await retention.list_latest_executions(n8n, execution_filter, 1)
    return str(executions.sort_newest_first(matches)[0]["id"]) if matches else None


async def build_diagnosis(context: Context, execution_view: ExecutionView, note: str = "") -> JsonObject:
    """Return the diagnosis of `execution_view`, with `note` added.

    If the cause is in a sub-workflow execution, diagnose that execution instead.
    """
    callers: list[JsonObject] = []
    access, secrets = context.access, context.n8n.secrets
    while True:
        # The secrets of the callers accumulate, because a caller may pass one to its sub-workflow.
        size_bytes = 200 * sum(map(count_items, execution_view.tasks.values())) + estimate_size(execution_view.workflow)
        secrets = await run_in_thread_if_large(
            size_bytes, partial(collect_execution_secrets, execution_view.execution, secrets)
        )
        diagnosis = await run_in_thread_if_large(size_bytes, partial(build_report, execution_view, secrets))
        fields = diagnosis.fields
        if "request" in fields and await _is_request_unreliable(access.n8n, diagnosis):
            del fields["request"]
            fields.pop("requestBody", None)
        if execution_view.tasks:
            workflow, catalog = execution_view.workflow, await context.get_catalog()
            # The first use imports the validator, which would block other calls for over 100 ms.
            await asyncio.to_thread(lambda: (load_dependencies, add_data_problems))
            findings = (await load_dependencies(access, workflow, catalog)).check_inputs(workflow)
            fields = await run_in_thread_if_large(
                size_bytes,
                partial(add_data_problems, execution_view, diagnosis, catalog, secrets, findings),
            )
        try:
            sub_execution = (
                await _find_causing_sub_execution(access, diagnosis) if len(callers) < _MAX_CALL_DEPTH else None
            )
        except N8nwrightError as error:
            fields, sub_execution = prepend_note(fields, f"The sub-workflow's run is not shown. {error}"), None
        if not sub_execution:
            break
        callers.append({key: fields[key] for key in _CALLER_FIELDS if key in fields})
        execution_view = ExecutionView(sub_execution)
    return truncate_diagnosis(
        (prepend_note(fields, note) if note else fields) | ({"calledFrom": callers} if callers else {})
    )


async def _is_request_unreliable(n8n: N8nClient, diagnosis: Diagnosis) -> bool:
    """Return whether the request in `diagnosis` may belong to another item.

    Older n8n releases store a node's requests in the order of their responses, but look them up by item index.
    """
    node_run = diagnosis.failure and diagnosis.failure.node_run
    return bool(
        node_run and len(node_run.list_input_items()) > 1
    ) and not await capabilities.stores_requests_in_item_order(n8n)


async def _find_causing_sub_execution(access: AccessPolicy, diagnosis: Diagnosis) -> JsonObject | None:
    """Return the sub-workflow execution that holds the cause of `diagnosis`, or None."""
    if diagnosis.empty_sub_execution_id:
        sub_execution = await access.get_execution(diagnosis.empty_sub_execution_id, include_data=True)
        return sub_execution if find_empty_outputs(ExecutionView(sub_execution)) else None
    return await _find_failed_sub_execution(access, diagnosis.failure) if diagnosis.failure else None


async def _find_failed_sub_execution(access: AccessPolicy, failure: Failure) -> JsonObject | None:
    """Return the failed execution of the sub-workflow that the node of `failure` called, or None."""
    if not (node_run := failure.subnode_run or failure.node_run):
        return None
    if execution_id := failure.error.get("executionId") or node_run.sub_execution_id:
        sub_execution = await access.get_execution(str(execution_id), include_data=True)
        return sub_execution if sub_execution["status"] in FAILED_STATUSES else None
    # A node that calls once per item records no execution ID, but the sub-execution references its parent.
    for call in iter_subworkflow_calls({"nodes": [node_run.node]}):
        if call.is_static:
            await access.get_workflow(call.target)
            started_at = datetime.fromtimestamp(node_run.task["startTime"] / 1000, UTC)
            stopped_at = started_at + timedelta(milliseconds=node_run.task.get("executionTime") or 0)
            execution_filter = executions.ExecutionFilter(
                call.target, ["error"], started_at - _TIME_MARGIN, stopped_at + _TIME_MARGIN
            )
            for candidate in await retention.list_latest_executions(access.n8n, execution_filter, _MAX_CANDIDATES):
                sub_execution = await access.get_execution(str(candidate["id"]), include_data=True)
                caller = (sub_execution.get("data") or {}).get("parentExecution") or {}
                if caller.get("executionId") == node_run.view.execution["id"]:
                    return sub_execution
    return None
