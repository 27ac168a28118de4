"""Define a test case, and the result of running it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow_tests.plan import WorkflowPlan

# An n8n item: `json`, and optionally `binary` and `pairedItem`.
type Item = JsonObject
# By node key, one entry for each run. The key of a node in a sub-workflow is `Call/Node` for every call,
# `Call[1]/Node` for the call in run 1 of the node `Call`, or `Call[1][2]/Node` for its call for item 2.
type Mocks = Mapping[str, Sequence[MockRun]]

_CALL_INDEXES = re.compile(r"(?:\[\d+\]){1,2}/")


@dataclass(frozen=True)
class MockRun:
    """The result of one run of a mocked node."""

    # The items of each output.
    outputs: list[list[Item]] = field(default_factory=list)
    # The message with which the node fails. Its `onError` setting then applies.
    error: str | None = None
    # The `json` of the input items of a recorded run. If the same items arrive in another order or grouping, each
    # still gets its own output items.
    inputs: list[JsonObject] | None = None
    # Whether `outputs` is repeated for each input item.
    is_per_item: bool = False

    @classmethod
    def from_items(cls, items: list[JsonObject], output_index: int = 0) -> MockRun:
        """Return a run with `items` on `output_index`. An object that is not an n8n item becomes an item's `json`."""
        wrapped_items = [
            item
            if isinstance(item.get("json"), dict) and item.keys() <= {"json", "binary", "pairedItem"}
            else {"json": item}
            for item in items
        ]
        return cls([*([] for _ in range(output_index)), wrapped_items])


@dataclass(frozen=True)
class WorkflowCase:
    """The input of one test execution."""

    trigger_name: str
    # What the trigger outputs. None is one empty item, or the current time for a Schedule Trigger.
    trigger_output: MockRun | None = None
    mocks: Mocks = field(default_factory=dict)
    # Whether a run without a mock stops the execution as not covered. Otherwise the node's last mock repeats, and a
    # node without any outputs one empty item for each input item.
    is_strict: bool = False
    # The current time in Unix milliseconds, for a plan that `freeze_clock` rewrote.
    now_milliseconds: int | None = None


class Effect(NamedTuple):
    """What the mocked node `node_key` would have sent for one item, with expressions resolved."""

    node_key: str
    payload: JsonObject


@dataclass(frozen=True)
class CaseResult:
    """The result of one case. Nothing in it is redacted."""

    case: WorkflowCase
    # The plan of the copy that ran the case.
    plan: WorkflowPlan
    # The execution, rewritten to the nodes of the original workflow.
    execution: JsonObject
    # The executions of sub-workflows in the order of their start, each with the prefix of its node keys.
    sub_executions: list[tuple[str, JsonObject]]
    effects: list[Effect]
    # The `statusCode` and `body` that the caller of a webhook or form gets.
    response: JsonObject | None
    # The `status`, and for a failure the `nodeName` and `error`.
    outcome: JsonObject
    # The keys of the mocked nodes that ran, and of those among them that had no mock.
    mocked_keys: list[str]
    placeholder_keys: list[str]
    # The keys of the nodes at which a strict case had no mock.
    uncovered_keys: list[str]
    # By the id of each stubbed tool node that evaluates expressions, the `json` that it recorded for each call.
    tool_inputs: dict[str, list[JsonObject]] = field(default_factory=dict)

    def list_executions(self) -> list[tuple[str, JsonObject]]:
        """Return `execution` and then `sub_executions`, each with the prefix of its node keys."""
        return [("", self.execution), *self.sub_executions]


def remove_call_indexes(node_key: str) -> str:
    """Return `node_key` without the indexes that select one call of a sub-workflow."""
    return _CALL_INDEXES.sub("/", node_key)
