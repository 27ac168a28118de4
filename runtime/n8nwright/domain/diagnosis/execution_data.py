"""Read the result data of an execution."""

from datetime import datetime
from typing import Literal

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import MAIN, Workflow


def list_unsaved_outcomes(workflow: Workflow) -> list[Literal["success", "error"]]:
    """Return the outcomes for which the settings of `workflow` disable saving production executions."""
    settings = workflow.get("settings") or {}
    return [
        outcome for outcome in ("success", "error") if settings.get(f"saveData{outcome.title()}Execution") == "none"
    ]


def get_result_data(execution: JsonObject) -> JsonObject:
    """Return the `resultData` of `execution`, or an empty dict."""
    return (execution.get("data") or {}).get("resultData") or {}


def get_tasks_by_node(execution: JsonObject) -> dict[str, list[JsonObject]]:
    """Return the tasks of `execution` by node name. A node has one task for each time that it ran.

    n8n stores a sub-node's task at its run index, so an index that was skipped is null. It is an empty task here.
    """
    tasks_by_node: dict[str, list[JsonObject]] = get_result_data(execution).get("runData") or {}
    if all(map(all, tasks_by_node.values())):
        return tasks_by_node
    return {name: [task or {} for task in tasks] for name, tasks in tasks_by_node.items()}


def is_inherited_task(execution: JsonObject, task: JsonObject) -> bool:
    """Return whether `execution` is a retry that copied `task` from the failed execution."""
    if not (execution.get("retryOf") and execution.get("startedAt") and task.get("startTime")):
        return False
    return bool(task["startTime"] < round(datetime.fromisoformat(execution["startedAt"]).timestamp() * 1000))


def list_pending_tasks(execution: JsonObject) -> list[JsonObject]:
    """Return the entries of the stack of nodes that `execution` had not finished when it stopped."""
    return ((execution.get("data") or {}).get("executionData") or {}).get("nodeExecutionStack") or []


def list_task_items(task: JsonObject, connection_type: str = MAIN) -> list[JsonObject]:
    """Return the items on all outputs of `task` that have `connection_type`."""
    return [item for items in (task.get("data") or {}).get(connection_type) or () for item in items or ()]


def remove_stack_trace(fields: JsonObject) -> JsonObject:
    """Return `fields`, the `json` of an item, without the stack trace of the `error` that a node continued past."""
    if not isinstance(error := fields.get("error"), dict):
        return fields
    return {**fields, "error": {key: value for key, value in error.items() if key != "stack"}}


def count_items(tasks: list[JsonObject]) -> int:
    """Return the total number of items on all outputs of `tasks`."""
    return sum(
        len(items or ()) for task in tasks for outputs in (task.get("data") or {}).values() for items in outputs or ()
    )
