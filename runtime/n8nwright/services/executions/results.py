"""Report the result of an execution, for the tools that wait for one."""

from collections.abc import Collection
from functools import partial
from typing import TypedDict

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import estimate_json_size, get_json_size, truncate_json
from n8nwright.domain.diagnosis.empty_outputs import has_ended_early
from n8nwright.domain.diagnosis.failures import FAILED_STATUSES, find_fatal_failure, iter_handled_failures
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.redaction import collect_execution_secrets, redact_secrets
from n8nwright.services.context import Context
from n8nwright.services.executions.diagnosis import build_diagnosis

_MAX_OUTPUT_BYTES = 4_000


class ExecutionResult(TypedDict, total=False):
    """The reply fields that describe how an execution ended."""

    error: str
    output: list[JsonObject]
    outputCount: int
    response: JsonObject
    diagnosis: JsonObject
    truncated: str


async def build_execution_result(
    context: Context, execution: JsonObject, known_secrets: Collection[str] = ()
) -> ExecutionResult:
    """Return the error or the last node's output of `execution`, with a diagnosis if it failed or ended early."""
    size_bytes = estimate_json_size(execution)
    if known_secrets:
        execution = await run_in_thread_if_large(size_bytes, partial(redact_secrets, execution, known_secrets))
    execution_view = ExecutionView(execution)
    if execution["status"] in FAILED_STATUSES or find_fatal_failure(execution_view):
        diagnosis = await build_diagnosis(context, execution_view)
        parts = (diagnosis.get("nodeName"), diagnosis.get("error") or diagnosis.get("note"))
        return {"error": ": ".join(filter(None, parts)), "diagnosis": diagnosis}
    items = [
        item.get("json", {})
        for items in (execution_view.last_node_run.list_outputs() if execution_view.last_node_run else ())
        for item in items
    ]
    result = await run_in_thread_if_large(
        size_bytes, lambda: _truncate_output(items, collect_execution_secrets(execution, context.n8n.secrets))
    )
    if (
        execution["status"] != "success"
        or any(iter_handled_failures(execution_view))
        or has_ended_early(execution_view)
    ):
        result["diagnosis"] = await build_diagnosis(context, execution_view)
    return result


def format_response(response: JsonObject, secrets: list[str]) -> JsonObject:
    """Return the `response` that a trigger's caller got, redacted and with its body truncated."""
    redacted = redact_secrets(response, secrets)
    return {**redacted, "body": truncate_json(redacted["body"], _MAX_OUTPUT_BYTES)}


def _truncate_output(items: list[JsonObject], secrets: list[str]) -> ExecutionResult:
    """Return the leading `items` that fit the size limit, redacted.

    Truncate the first item if it alone is too large.
    """
    result: ExecutionResult = {"output": []}
    remaining_bytes = _MAX_OUTPUT_BYTES
    for item in items:
        redacted_item = redact_secrets(item, secrets)
        if (remaining_bytes := remaining_bytes - get_json_size(redacted_item) - 1) < 0:
            if not result["output"]:
                result["output"] = [truncate_json(redacted_item, _MAX_OUTPUT_BYTES)]
                result["truncated"] = "The item in `output` is truncated. get_execution has more of it."
            break
        result["output"].append(redacted_item)
    if len(result["output"]) < len(items):
        result["outputCount"] = len(items)
    return result
