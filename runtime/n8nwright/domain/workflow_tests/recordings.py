"""Turn a recorded execution into a test case for the same or an edited workflow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.failures import Failure
from n8nwright.domain.diagnosis.node_runs import SUB_WORKFLOW, ExecutionView, NodeRun, get_sub_execution_id
from n8nwright.domain.workflow.model import Node
from n8nwright.domain.workflow.views import get_short_type
from n8nwright.domain.workflow_tests.cases import Item, MockRun, WorkflowCase
from n8nwright.domain.workflow_tests.plan import HTTP_REQUEST, WorkflowPlan
from n8nwright.errors import N8nwrightError

_ITEM_KEYS = ("json", "binary", "pairedItem")
# The messages with which the HTTP Request node rejects its own parameters.
_INVALID_REQUEST = re.compile(
    r"^Invalid URL|^URL parameter|^JSON parameter|field is not valid JSON|^Data after transformation must be"
    r"|^Header name must be|^source\.on is not a function|^Arrays are not supported"
    r"|to contain a binary file|has no binary field"
)


class UnusableRecordingError(N8nwrightError):
    """The execution `execution_id` cannot become a test case."""

    def __init__(self, execution_id: str, reason: str) -> None:
        """Build the message from `execution_id` and `reason`."""
        super().__init__(f"Execution {execution_id} cannot be replayed: {reason}.")
        self.execution_id = execution_id
        self.reason = reason


@dataclass(frozen=True)
class Recording:
    """An unredacted execution, with the executions of the sub-workflows that it called."""

    view: ExecutionView
    # By the name of the calling node and then by call index, as in `[0]` or `[0][2]`. A node is absent unless all of
    # its calls were recorded.
    calls: dict[str, dict[str, Recording]] = field(default_factory=dict)

    def iter_recordings(self, prefix: str = "") -> Iterator[tuple[str, Recording]]:
        """Yield this recording and those of its sub-workflows, each with the prefix of its node keys."""
        yield prefix, self
        for name, recordings in self.calls.items():
            for recording in recordings.values():
                yield from recording.iter_recordings(f"{prefix}{name}/")


def list_sub_execution_ids(view: ExecutionView) -> dict[str, dict[str, str]]:
    """Return the ids of the executions that each Execute Workflow node started, by call index, if all are known."""
    ids_by_node = {}
    for name, node in view.nodes.items():
        if node["type"] == SUB_WORKFLOW and (first_run := view.get_node_run(name, 0)):
            ids = dict(entry for node_run in first_run.list_all_runs() for entry in _iter_call_ids(node_run))
            if all(ids.values()):
                ids_by_node[name] = {call_index: str(execution_id) for call_index, execution_id in ids.items()}
    return ids_by_node


def _iter_call_ids(node_run: NodeRun) -> Iterator[tuple[str, str | None]]:
    items = [item for items in (node_run.task.get("data") or {}).get("main") or () for item in items or ()]
    if (node_run.node.get("parameters") or {}).get("mode") != "each":
        candidates = (
            node_run.sub_execution_id,
            (node_run.task.get("error") or {}).get("executionId"),
            *map(get_sub_execution_id, items),
        )
        yield f"[{node_run.index}]", next(filter(None, candidates), None)
        return
    ids_by_item = {
        item["pairedItem"].get("item"): get_sub_execution_id(item)
        for item in items
        if isinstance(item.get("pairedItem"), dict)
    }
    for item_index in range(len(node_run.list_input_items())):
        yield f"[{node_run.index}][{item_index}]", ids_by_item.get(item_index)


def build_recorded_case(recording: Recording, plan: WorkflowPlan) -> WorkflowCase:
    """Return a strict case in which the trigger and the mocked nodes of `plan` repeat what `recording` has."""
    view = recording.view
    trigger_run = next((run for run in view.node_runs if not any(run.task.get("source") or ())), None)
    if not trigger_run or not any(trigger_run.list_outputs()):
        raise UnusableRecordingError(view.execution["id"], "n8n saved no output of its trigger")
    trigger_name = next(
        (
            name
            for name in plan.trigger_names
            if _find_recorded_name(view, plan.mocked_nodes[name].node) == trigger_run.name
        ),
        None,
    )
    if trigger_name is None:
        reason = f"the workflow no longer has its {get_short_type(trigger_run.node)} trigger '{trigger_run.name}'"
        raise UnusableRecordingError(view.execution["id"], reason)
    trigger_output = MockRun(_build_mock_run(trigger_run).outputs)
    now_milliseconds = round(datetime.fromisoformat(view.execution["startedAt"]).timestamp() * 1000)
    mocks = build_recorded_mocks(recording, plan)
    return WorkflowCase(trigger_name, trigger_output, mocks, is_strict=True, now_milliseconds=now_milliseconds)


def build_recorded_mocks(recording: Recording, plan: WorkflowPlan) -> dict[str, list[MockRun]]:
    """Return the recorded runs of the nodes that `plan` mocks, except triggers.

    A call whose sub-workflow execution is not recorded is mocked itself.
    """
    view = recording.view
    mocks: dict[str, list[MockRun]] = {}
    for node in plan.workflow["nodes"]:
        name = node["name"]
        if name in plan.trigger_names or not (name in plan.mocked_nodes or name in plan.calls):
            continue
        recorded_name = _find_recorded_name(view, node)
        if not (first_run := view.get_node_run(recorded_name, 0)) or first_run.node.get("disabled"):
            continue
        if name in plan.calls and first_run.name in recording.calls:
            for call_index, sub_recording in recording.calls[first_run.name].items():
                sub_mocks = build_recorded_mocks(sub_recording, plan.calls[name])
                mocks |= {f"{name}{call_index}/{key}": runs for key, runs in sub_mocks.items()}
        else:
            node_runs = first_run.list_all_runs()
            if runs := [_build_mock_run(run) for run in node_runs if not _has_failed_locally(run, name in plan.calls)]:
                mocks[name] = runs
    return mocks


def match_recorded_names(recording: Recording, plan: WorkflowPlan) -> dict[str, str]:
    """Return the key that each recorded node has in `plan`, by its recorded key."""
    keys = {}
    for node in plan.workflow["nodes"]:
        if recorded_name := _find_recorded_name(recording.view, node):
            keys[recorded_name] = name = node["name"]
            for sub_recording in recording.calls.get(recorded_name, {}).values() if name in plan.calls else ():
                sub_keys = match_recorded_names(sub_recording, plan.calls[name])
                keys |= {f"{recorded_name}/{old_key}": f"{name}/{new_key}" for old_key, new_key in sub_keys.items()}
    return keys


def _find_recorded_name(view: ExecutionView, node: Node) -> str | None:
    """Return the name that `node` had in `view`. The id identifies a renamed node."""
    candidates = [recorded for recorded in view.nodes.values() if recorded["type"] == node["type"]]
    matches = (
        recorded["name"] for key in ("id", "name") for recorded in candidates if recorded.get(key) == node.get(key, "")
    )
    return next(matches, None)


def _has_failed_locally(node_run: NodeRun, is_call: bool) -> bool:
    """Return whether `node_run` failed for a reason that a test reproduces, so that its error is no response."""
    if "data" in node_run.task or not (error := node_run.task.get("error")):
        return False
    if is_call or error.get("name") == "ExpressionError":
        return True
    return node_run.node["type"] == HTTP_REQUEST and bool(_INVALID_REQUEST.search(Failure(error).message))


def _build_mock_run(node_run: NodeRun) -> MockRun:
    inputs = node_run.list_input_items()
    if "data" not in node_run.task and (error := node_run.task.get("error")):
        return MockRun(error=Failure(error).message, inputs=inputs)
    return MockRun([list(map(_copy_item, items)) for items in node_run.list_outputs()], inputs=inputs)


def _copy_item(item: JsonObject) -> Item:
    return {key: item[key] for key in _ITEM_KEYS if item.get(key) is not None}
