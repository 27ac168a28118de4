"""Find the error that ended an execution, and the errors after which it continued."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import get_result_data, list_task_items
from n8nwright.domain.diagnosis.node_runs import SUB_WORKFLOW, ExecutionView, NodeRun, get_sub_execution_id
from n8nwright.domain.workflow.model import LANGCHAIN

FAILED_STATUSES = ("error", "crashed")
_MAX_ITERATIONS_MESSAGE = "Agent stopped due to max iterations."
_DROPPED_ITEM_MESSAGE = (
    "This item came out of neither output. Before version 1.3, the node drops it if its sub-workflow fails."
)
_HAS_ISSUES = re.compile(r"The '(.+)' node has issues")


@dataclass(frozen=True)
class Failure:
    """An error of an execution, and the node run in which it occurred."""

    error: JsonObject
    # None if the execution failed before or between nodes.
    node_run: NodeRun | None = None
    # The run of the model, tool or other sub-node of `node_run` that failed.
    subnode_run: NodeRun | None = None

    @property
    def message(self) -> str:
        """Return the error's message, or its description if it has none."""
        return str(self.error.get("message") or self.error.get("description") or "n8n gave no message.")

    @property
    def context(self) -> JsonObject:
        """Return the error's context.

        It is `{}` if the error came from a sub-node or sub-workflow, where it describes another node's items.
        """
        is_own = not (self.subnode_run or self.error.get("executionId"))
        return self.error["context"] if is_own and isinstance(self.error.get("context"), dict) else {}

    @property
    def node_name(self) -> str | None:
        """Return the name of the innermost node that failed, or `None` if it is unknown."""
        if node_run := self.subnode_run or self.node_run:
            return node_run.name
        match = _HAS_ISSUES.match(self.message)
        return match[1] if match else _get_error_node_name(self.error)


def find_fatal_failure(view: ExecutionView) -> Failure | None:
    """Return the failure that ended the execution `view`, or `None`."""
    result, last_run = get_result_data(view.execution), view.last_node_run
    node_run = last_run if last_run and last_run.task.get("error") else None
    has_failed = view.execution["status"] in FAILED_STATUSES
    if not (error := result.get("error") or (has_failed and node_run and node_run.task["error"])):
        return None
    failure = Failure(_normalize_error(error), node_run)
    if node_run and not failure.error.get("executionId"):
        return Failure(failure.error, node_run, _find_failed_subnode_run(node_run, failure))
    return failure


def _find_failed_subnode_run(node_run: NodeRun, failure: Failure) -> NodeRun | None:
    """Return the sub-node run that `failure` names, or whose message the parent `node_run` rethrew as its own."""
    failed_node_name = _get_error_node_name(failure.error)
    for candidate in reversed(node_run.view.node_runs):
        if candidate.name == node_run.name or not (error := candidate.task.get("error")):
            continue
        if candidate.name == failed_node_name or (
            candidate.is_subnode and Failure(_normalize_error(error)).message == failure.message
        ):
            return candidate
    return None


def _get_error_node_name(error: JsonObject) -> str | None:
    return error["node"].get("name") if isinstance(error.get("node"), dict) else None


def _normalize_error(error: object) -> JsonObject:
    return error if isinstance(error, dict) else {"message": str(error)}


def iter_handled_failures(view: ExecutionView) -> Iterator[Failure]:
    """Yield the errors that a node's "On Error" setting or an agent handled, so that the execution continued."""
    for node_run in view.node_runs:
        if node_run.task.get("error"):
            yield Failure(_normalize_error(node_run.task["error"]), node_run)
        elif node_run.is_subnode:
            tool_results = [item.get("json") or {} for item in list_task_items(node_run.task, "ai_tool")]
            yield from (
                Failure(_normalize_error(tool_result["error"]), node_run)
                for tool_result in tool_results
                if tool_result.keys() == {"error"}
            )
        elif str(node_run.node.get("onError")).startswith("continue") or node_run.node.get("continueOnFail"):
            yield from _iter_item_failures(node_run)
            yield from _iter_dropped_item_failures(node_run)
        elif node_run.node["type"] == f"{LANGCHAIN}agent":
            stopped_items = [
                item
                for item in node_run.get_output_items(0)
                if (item.get("json") or {}).get("output") == _MAX_ITERATIONS_MESSAGE
            ]
            yield from (
                _build_item_failure({"message": _MAX_ITERATIONS_MESSAGE}, item, node_run) for item in stopped_items
            )


def _iter_item_failures(node_run: NodeRun) -> Iterator[Failure]:
    uses_error_output = node_run.node.get("onError") == "continueErrorOutput" and node_run.node["type"] != SUB_WORKFLOW
    items = list_task_items(node_run.task)
    if uses_error_output:
        items = [] if node_run.error_output is None else node_run.get_output_items(node_run.error_output)
    input_items = node_run.list_input_items() if items else []
    for item in items:
        if error := item.get("error") or (item.get("json") or {}).get("error"):
            index = _get_paired_index(item)
            # An `error` field may be part of the input data, or an earlier node's error.
            if index is None or index >= len(input_items) or input_items[index].get("error") != error:
                yield _build_item_failure(_normalize_error(error), item, node_run)


def _iter_dropped_item_failures(node_run: NodeRun) -> Iterator[Failure]:
    """Yield a failure if an Execute Sub-workflow node before version 1.3 dropped item 1.

    The node writes a failed item to the output with the item's own index, and n8n then overwrites output 1.
    """
    node = node_run.node
    is_affected = node["type"] == SUB_WORKFLOW and (node.get("typeVersion") or 0) < 1.3 and node_run.error_output == 1
    is_called_per_item = (
        is_affected and (node.get("parameters") or {}).get("mode") == "each" and len(node_run.list_input_items()) > 1
    )
    if is_called_per_item and 1 not in map(_get_paired_index, list_task_items(node_run.task)):
        yield Failure({"message": _DROPPED_ITEM_MESSAGE, "context": {"itemIndex": 1}}, node_run)


def _build_item_failure(error: JsonObject, item: JsonObject, node_run: NodeRun) -> Failure:
    derived_fields = {
        "context": {"itemIndex": _get_paired_index(item)},
        "httpCode": error.get("status") if error.get("name") == "AxiosError" else None,
        "executionId": get_sub_execution_id(item) if _get_paired_index(item) is None else None,
    }
    return Failure(error | {key: value for key, value in derived_fields.items() if value}, node_run)


def _get_paired_index(item: JsonObject) -> int | None:
    """Return the index of the input item from which `item` came, or `None` unless there is exactly one."""
    paired = item.get("pairedItem")
    if isinstance(paired, list):
        paired = paired[0] if len(paired) == 1 else None
    index = paired.get("item") if isinstance(paired, dict) else paired
    return index if type(index) is int else None
