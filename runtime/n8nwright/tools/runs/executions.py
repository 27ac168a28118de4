"""Read and search executions."""

from functools import partial
from typing import cast

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject, format_value_preview
from n8nwright.common.timestamps import parse_timestamp
from n8nwright.common.truncation import estimate_json_size
from n8nwright.domain.diagnosis.outline import MAX_ITEM_BYTES, ItemLimits, format_summaries, render_execution_outline
from n8nwright.domain.diagnosis.run_data import extract_run_data
from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import runs as inputs
from n8nwright.generated.outputs import runs as outputs
from n8nwright.n8n.api import executions
from n8nwright.services.context import Context
from n8nwright.services.executions import search
from n8nwright.services.retries import recovery


async def get_execution(context: Context, arguments: inputs.GetExecutionInput) -> outputs.GetExecutionOutput:
    """Return an execution and, if requested, its redacted run data truncated to fit the reply."""
    execution = await context.access.get_execution(
        arguments.execution_id,
        include_data=bool(arguments.include_data) or arguments.view == "outline",
        workflow_id=arguments.workflow_id,
    )
    if arguments.view == "outline":
        names = arguments.node_names
        item_limits = ItemLimits(names, MAX_ITEM_BYTES, arguments.truncate_data) if names else None
        render = partial(render_execution_outline, execution, names, context.n8n.secrets, item_limits)
        return {"outline": await run_in_thread_if_large(estimate_json_size(execution), render)}
    retries = [None if execution.get(key) is None else str(execution[key]) for key in ("retryOf", "retrySuccessId")]
    fields = {**_serialize_execution(execution), "retryOf": retries[0], "retrySuccessId": retries[1]}
    output: outputs.GetExecutionOutput = {"execution": cast("outputs.Execution", fields)}
    if not arguments.include_data:
        return output
    excerpt = extract_run_data(execution, arguments.node_names, arguments.truncate_data, context.n8n.secrets)
    output["data"] = excerpt.data
    if excerpt.item_counts is not None:
        output["itemCounts"] = excerpt.item_counts
    if (max_items := excerpt.max_items) is not None:
        output["truncated"] = (
            f"To fit the reply, each output has its first {max_items} items, and each node at most {max_items + 1} of "
            "its runs with the last among them. itemCounts has the true numbers. Use `nodeNames` to see more of one "
            "node."
        )
    return output


async def search_executions(
    context: Context, arguments: inputs.SearchExecutionsInput
) -> outputs.SearchExecutionsOutput:
    """Return the newest accessible executions that match the filters in `arguments`, including test executions."""
    if arguments.last_id and not executions.is_execution_id(arguments.last_id):
        raise N8nwrightError(
            f"lastId must be the id of the previous page's last execution, "
            f"not {format_value_preview(arguments.last_id)}."
        )
    workflow = None
    if arguments.node_names or arguments.include_data:
        if not arguments.workflow_id:
            raise N8nwrightError("nodeNames and includeData need the workflowId whose runs to read.")
        workflow = await context.access.get_workflow_by_id_or_name(arguments.workflow_id)
    execution_filter = executions.ExecutionFilter(
        workflow["id"] if workflow else arguments.workflow_id,
        arguments.status or (),
        parse_timestamp(arguments.started_after, "startedAfter"),
        parse_timestamp(arguments.started_before, "startedBefore"),
        int(arguments.last_id) if arguments.last_id else None,
    )
    limit = min(arguments.limit, search.MAX_OUTLINED_EXECUTIONS) if workflow else arguments.limit
    result = await search.search_executions(context, execution_filter, limit)
    output: outputs.SearchExecutionsOutput = {
        "data": list(map(_serialize_execution, result.executions)),
        "count": result.count,
        "estimated": result.is_count_estimated,
    }
    success_ids = await recovery.fetch_success_ids(context.access, result.executions, execution_filter)
    for preview, execution in zip(output["data"], result.executions, strict=True):
        if execution.get("retryOf"):
            preview["retryOf"] = str(execution["retryOf"])
        if success_id := success_ids.get(preview["id"]):
            preview["recoveredBy"] = success_id
    if result.truncation_note:
        output["truncated"] = result.truncation_note
    if arguments.view == "full" and not workflow:
        return output
    previews = output.pop("data")
    if result.count == -1:
        del output["count"], output["estimated"]
    lines = [_format_outline_line(preview, not arguments.workflow_id) for preview in previews]
    template_lines: list[str] = []
    if workflow:
        execution_ids = [preview["id"] for preview in previews]
        summaries = await search.load_node_summaries(context, workflow, execution_ids, arguments.node_names)
        template_lines, node_lines = format_summaries(summaries)
        lines = ["\n ".join([line, *details]) for line, details in zip(lines, node_lines, strict=False)]
        has_more = len(previews) == limit < arguments.limit and result.count != limit
        if has_more or len(lines) < len(previews):
            output["truncated"] = f"Older runs may match. For those, pass lastId {execution_ids[len(lines) - 1]}."
    output["outline"] = "\n".join([*template_lines, *lines])
    return output


def _format_outline_line(preview: outputs.ExecutionPreview, has_workflow_id: bool) -> str:
    details = {
        "workflow": has_workflow_id and preview["workflowId"],
        "retry of": preview.get("retryOf"),
        "recovered by": preview.get("recoveredBy"),
    }
    summary = f"{preview['id']} {preview['status']} {preview['mode']} {preview['startedAt'] or 'not started'}"
    return ", ".join([summary, *(f"{label} {value}" for label, value in details.items() if value)])


def _serialize_execution(execution: JsonObject) -> outputs.ExecutionPreview:
    return {
        "id": str(execution["id"]),
        "workflowId": execution["workflowId"],
        "status": execution["status"],
        "mode": execution["mode"],
        "startedAt": execution.get("startedAt"),
        "stoppedAt": execution.get("stoppedAt"),
        "waitTill": execution.get("waitTill"),
    }
