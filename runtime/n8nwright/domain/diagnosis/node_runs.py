"""Provide access to the node runs of an execution, with their inputs, outputs and predecessors."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import get_result_data, get_tasks_by_node
from n8nwright.domain.workflow.model import BASE, MAIN, Node, Workflow, index_nodes_by_name, iter_connections

SUB_WORKFLOW = f"{BASE}executeWorkflow"
# These record more outputs than can be connected: a Filter's discarded items, and all outputs of a sub-workflow's last
# node.
_SINGLE_OUTPUT_TYPES = (f"{BASE}filter", SUB_WORKFLOW)


class ExecutionView:
    """An execution, indexed by node name and run index."""

    def __init__(self, execution: JsonObject) -> None:
        """Index the tasks and nodes of `execution`."""
        self.execution = execution
        self.tasks = get_tasks_by_node(execution)
        # The workflow as it was when it was executed.
        self.workflow: Workflow = {"nodes": [], **(execution.get("workflowData") or {})}
        self.nodes = index_nodes_by_name(self.workflow)

    @property
    def node_runs(self) -> list[NodeRun]:
        """Return all node runs in the order in which they started."""
        # Caching these would create a reference cycle, and leave the whole execution to the garbage collector.
        return [NodeRun(self, name, index) for name, index in self._start_order]

    @cached_property
    def _start_order(self) -> list[tuple[str, int]]:
        start_keys = {
            (name, index): (task.get("startTime") or 0, task.get("executionIndex") or 0)
            for name, tasks in self.tasks.items()
            for index, task in enumerate(tasks)
            if task
        }
        return sorted(start_keys, key=start_keys.__getitem__)

    @property
    def last_node_run(self) -> NodeRun | None:
        """Return the latest run of the last executed node, or `None`."""
        return self.get_node_run(get_result_data(self.execution).get("lastNodeExecuted"))

    def get_node_run(self, name: str | None, index: int = -1) -> NodeRun | None:
        """Return run `index` (default: the latest) of the node `name`, or `None` if it does not exist."""
        tasks = self.tasks.get(name or "") or []
        return NodeRun(self, name, index % len(tasks)) if name and max(index, 0) < len(tasks) and tasks[index] else None


@dataclass(frozen=True)
class NodeRun:
    """One run of one node within an execution."""

    view: ExecutionView
    name: str
    index: int

    @property
    def task(self) -> JsonObject:
        """Return the task data that n8n recorded for this run."""
        return self.view.tasks[self.name][self.index]

    @property
    def node(self) -> Node:
        """Return the node as it was executed, or a stub if the execution does not include it."""
        return self.view.nodes.get(self.name) or {"name": self.name, "type": ""}

    @property
    def is_subnode(self) -> bool:
        """Return whether this is the run of a sub-node, such as a model or a tool."""
        return bool(self.task.get("inputOverride"))

    @property
    def parent(self) -> NodeRun | None:
        """Return the node run that invoked this sub-node, or `None` if this is not a sub-node."""
        return next((node_run for node_run, _ in self.iter_sources()), None) if self.is_subnode else None

    @property
    def error_output(self) -> int | None:
        """Return the index of the node's error output, or `None` if it has none."""
        count = len(self.list_outputs())
        return count - 1 if self.node.get("onError") == "continueErrorOutput" and count > 1 else None

    @property
    def sub_execution_id(self) -> str | None:
        """Return the ID of the sub-workflow execution that this run started, or `None`."""
        return get_sub_execution_id(self.task)

    def is_output_connected(self, output: int) -> bool:
        """Return whether the node has a connection from the output with index `output`."""
        return any(
            (connection.source, connection.source_index) == (self.name, output)
            for connection in iter_connections(self.view.workflow)
        )

    def list_all_runs(self) -> list[NodeRun]:
        """Return every run of this node in the execution."""
        return [NodeRun(self.view, self.name, index) for index, task in enumerate(self.view.tasks[self.name]) if task]

    def get_output_items(self, index: int) -> list[JsonObject]:
        """Return the items of output `index`, or an empty list if it does not exist."""
        outputs = self.list_outputs()
        return outputs[index] if index < len(outputs) else []

    def list_outputs(self) -> list[list[JsonObject]]:
        """Return the items of each main output that can be connected."""
        outputs = [items or [] for items in (self.task.get("data") or {}).get(MAIN) or ()]
        if self.node["type"] in _SINGLE_OUTPUT_TYPES:
            return outputs[: 2 if self.node.get("onError") == "continueErrorOutput" else 1]
        return outputs

    def iter_sources(self) -> Iterator[tuple[NodeRun, int]]:
        """Yield, for each input, the node run and output index from which its items came."""
        for source in filter(None, self.task.get("source") or ()):
            if node_run := self.view.get_node_run(source.get("previousNode"), source.get("previousNodeRun") or 0):
                yield node_run, source.get("previousNodeOutput") or 0

    def list_input_items(self) -> list[JsonObject]:
        """Return the `json` of each item of the first input. For a sub-node, n8n records the input in the task."""
        if input_override := self.task.get("inputOverride"):
            items = [item for outputs in input_override.values() for items in outputs or () for item in items or ()]
        else:
            items = next((node_run.get_output_items(output) for node_run, output in self.iter_sources()), [])
        return [item.get("json") or {} for item in items[: 1 if self.node.get("executeOnce") else None]]

    def count_upstream_items(self, max_nodes: int) -> dict[str, int]:
        """Return the item counts that the nearest `max_nodes` upstream nodes passed on, earliest node first.

        For a node in a loop, the count is that of its latest iteration.
        """
        counts: dict[str, int] = {}
        counted_runs: dict[str, NodeRun] = {}
        pending, visited = deque(self.iter_sources()), set()
        while pending and len(counts) < max_nodes:
            node_run, output = source = pending.popleft()
            if source not in visited:
                visited.add(source)
                is_counted = node_run.name != self.name and node_run.list_outputs() and node_run != self.parent
                # Several outputs of one run lead here if their branches are merged.
                if is_counted and counted_runs.setdefault(node_run.name, node_run) == node_run:
                    counts[node_run.name] = counts.get(node_run.name, 0) + len(node_run.get_output_items(output))
                pending.extend(node_run.iter_sources())
        return dict(reversed(counts.items()))


def get_sub_execution_id(task_or_item: JsonObject) -> str | None:
    """Return the ID of the sub-workflow execution that a task started or that an item came from, or `None`."""
    return ((task_or_item.get("metadata") or {}).get("subExecution") or {}).get("executionId")
