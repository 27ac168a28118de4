"""Find and mask the errors that an execution received from a sub-workflow.

n8n copies such errors in full, including the sub-workflow's node and values.
"""

from collections.abc import Collection, Iterable, Iterator

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import get_result_data, get_tasks_by_node
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import index_nodes_by_name
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.errors import ApiError
from n8nwright.n8n.api import workflow_reads
from n8nwright.n8n.client import N8nClient

_MASKED_ERROR_MESSAGE = "Its error is not shown here, because it may come from a workflow that is not available in MCP."


def find_error_source_ids(execution: JsonObject) -> set[str]:
    """Return the IDs of the other workflows from which the errors of `execution` may originate."""
    return {workflow_id for _, source_ids in _iter_failed_tasks(execution) for workflow_id in source_ids}


def mask_subworkflow_errors(execution: JsonObject, restricted_ids: Collection[str]) -> None:
    """Replace, in place, each error in `execution` that may originate from a workflow in `restricted_ids`.

    Copies of the error in a parent node or in the execution's result are replaced too.
    """
    replacements = {}
    for task, source_ids in _iter_failed_tasks(execution):
        if restricted_sources := sorted(source_ids.intersection(restricted_ids)):
            error = task["error"]
            replacements[error.get("message")] = {
                "message": f"Sub-workflow {restricted_sources[0]} failed. {_MASKED_ERROR_MESSAGE}",
                **{key: error[key] for key in ("executionId", "workflowId") if key in error},
                "context": {"itemIndex": None if "executionId" in error else _get_item_index(error)},
            }
    for container in (get_result_data(execution), *(task for task, _ in _iter_failed_tasks(execution))):
        if isinstance(error := container.get("error"), dict):
            container["error"] = replacements.get(error.get("message"), error)


def _get_item_index(error: JsonObject) -> object:
    return error["context"].get("itemIndex") if isinstance(error.get("context"), dict) else None


def _iter_failed_tasks(execution: JsonObject) -> Iterator[tuple[JsonObject, set[str]]]:
    nodes = index_nodes_by_name({"nodes": [], **(execution.get("workflowData") or {})})
    for name, tasks in get_tasks_by_node(execution).items():
        for task in (task for task in tasks if task and isinstance(task.get("error"), dict)):
            error, sub_execution = task["error"], (task.get("metadata") or {}).get("subExecution") or {}
            source_ids = [error.get("workflowId"), sub_execution.get("workflowId")]
            # A node that calls a sub-workflow once per item may record no ID. An ExpressionError is the calling node's
            # own error.
            if name in nodes and error.get("name") != "ExpressionError":
                source_ids += [
                    call.target for call in iter_subworkflow_calls({"nodes": [nodes[name]]}) if call.is_static
                ]
            yield (
                task,
                {workflow_id for workflow_id in source_ids if isinstance(workflow_id, str)} - {execution["workflowId"]},
            )


async def redact_restricted_errors(n8n: N8nClient, executions: Iterable[JsonObject]) -> None:
    """Remove the errors of restricted sub-workflows from `executions`, in place."""
    failed = [(execution, origins) for execution in executions if (origins := find_error_source_ids(execution))]
    callee_ids = {callee_id for _, origins in failed for callee_id in origins}
    restricted_ids = [callee_id for callee_id in callee_ids if await _can_reach_restricted(n8n, callee_id, set())]
    for execution, _ in failed:
        mask_subworkflow_errors(execution, restricted_ids)


async def _can_reach_restricted(n8n: N8nClient, workflow_id: str, visited_ids: set[str]) -> bool:
    """Return whether `workflow_id` is restricted or may call a restricted workflow.

    An error that propagates through two calls names only the last one.
    """
    visited_ids.add(workflow_id)
    try:
        workflow = await workflow_reads.fetch_workflow(n8n, workflow_id)
    except ApiError as error:
        if error.status not in {403, 404}:
            raise
        return error.status == 403
    if not model.is_available_in_mcp(workflow):
        return True
    for call in iter_subworkflow_calls(
        {"nodes": [*workflow["nodes"], *(model.get_published_version(workflow) or {}).get("nodes", ())]}
    ):
        if not call.is_static or (
            call.target not in visited_ids and await _can_reach_restricted(n8n, call.target, visited_ids)
        ):
            return True
    return False
