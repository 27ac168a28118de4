"""The handler of `execute_workflow`."""

from dataclasses import replace
from typing import cast

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import runs as inputs
from n8nwright.generated.outputs import runs as outputs
from n8nwright.services.context import Context
from n8nwright.services.executions import start
from n8nwright.services.executions.deadlines import Deadlines
from n8nwright.tools.runs.cases import validate_cases
from n8nwright.tools.runs.views import apply_report_view
lazy from n8nwright.domain.diagnosis.report import prepend_note
lazy from n8nwright.services.draft_runs.one_off import open_one_off_workflow
lazy from n8nwright.services.draft_runs.run import run_cases_in_copies, run_in_copy


async def execute_workflow(context: Context, arguments: inputs.ExecuteWorkflowInput) -> outputs.ExecuteWorkflowOutput:
    """Start one real execution, and return its ID before the deadline even if it has not ended."""
    deadlines = Deadlines.from_wait_seconds(arguments.wait_seconds)
    if arguments.wait is False and arguments.wait_seconds is not None:
        raise N8nwrightError(f"waitSeconds: {arguments.wait_seconds} contradicts wait: false. Omit one of them.")
    if arguments.workflow_id and not arguments.code:
        report = await _run_workflow(context, arguments.workflow_id, arguments, deadlines)
    elif arguments.code and not arguments.workflow_id:
        notes: list[str] = []
        async with open_one_off_workflow(context, arguments.code, notes) as workflow_id:
            report = await _run_workflow(context, workflow_id, arguments, deadlines) | {"workflowId": workflow_id}
        if notes:
            report = prepend_note(report, " ".join(notes))
    else:
        raise N8nwrightError("Give workflowId, or else code, but not both. Nothing was run.")
    return cast(outputs.ExecuteWorkflowOutput, await apply_report_view(context, report, arguments.view))


async def _run_workflow(
    context: Context, workflow_id: str, arguments: inputs.ExecuteWorkflowInput, deadlines: Deadlines
) -> JsonObject:
    request = start.ExecutionRequest(
        workflow_id,
        is_manual=arguments.execution_mode == "manual" or bool(arguments.code),
        trigger_name=arguments.trigger_node_name,
        trigger_inputs=arguments.inputs.dump_provided() if arguments.inputs else {},
    )
    mock_writes = bool(arguments.mock_writes)
    if arguments.cases:
        if not mock_writes or request.trigger_inputs:
            raise N8nwrightError("cases needs mockWrites, and replaces inputs. Nothing was run.")
        cases = validate_cases(context, "execute_workflow", "inputs", arguments.cases)
        requests = [replace(request, trigger_inputs=case) for case in cases]
        return await run_cases_in_copies(context, requests, deadlines)
    needs_copy = request.is_manual and (arguments.code or not context.n8n.has_login)
    if needs_copy or mock_writes or "toolCall" in request.trigger_inputs:
        return await run_in_copy(context, request, deadlines, mock_writes=mock_writes)
    wait = bool(arguments.wait) or arguments.wait_seconds is not None
    started = await start.execute_workflow(context, request, deadlines, wait=wait)
    output: JsonObject = {"executionId": started.execution_id, "status": started.status}
    if started.notes:
        output["note"] = " ".join(started.notes)
    return {**output, **started.result}
