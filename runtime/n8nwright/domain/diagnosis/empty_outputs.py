"""Find the nodes that produced no items in an execution that did not fail."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from n8nwright.domain.diagnosis.node_runs import ExecutionView, NodeRun
from n8nwright.domain.workflow.model import BASE, MAIN, iter_connections

_LOOP = f"{BASE}splitInBatches"
_DONE_OUTPUT, _BATCH_OUTPUT = 0, 1


class EmptyOutput(NamedTuple):
    """A node run that passed no items to some or all of its successors."""

    node_run: NodeRun
    # A verb phrase that follows the node's name in a sentence.
    description: str
    # The nodes that would have been next.
    not_reached: list[str]
    # False if items continued along another branch.
    is_dead_end: bool


def find_empty_outputs(view: ExecutionView) -> list[EmptyOutput]:
    """Return the empty outputs of `view`, most likely cause first.

    Outputs at which the execution stopped precede the others, and later ones precede earlier ones.
    """
    connections = _ConnectionIndex(view)
    latest_runs = [
        node_run
        for node_run in reversed(view.node_runs)
        if node_run == view.get_node_run(node_run.name) and not node_run.is_subnode
    ]
    empty_outputs = [
        empty_output
        for node_run in latest_runs
        if (
            empty_output := _detect_unfinished_loop(node_run, connections)
            or _detect_unused_outputs(node_run, connections)
            or _detect_placeholder_item(node_run)
        )
    ]
    if (
        (last_run := view.last_node_run)
        and not last_run.is_subnode
        and not any(empty_output.node_run == last_run for empty_output in empty_outputs)
    ):
        # The last node produced no items or, in a loop, passed none on in this iteration.
        targets_by_output = connections.targets[last_run.name]
        has_exited_loop = (
            empty_outputs
            and targets_by_output
            and not any(map(last_run.get_output_items, targets_by_output))
            and last_run.node["type"] != _LOOP
        )
        if has_exited_loop or not any(last_run.list_outputs()):
            empty_outputs.insert(
                0,
                EmptyOutput(
                    last_run,
                    _describe_empty_output(last_run),
                    [*connections.iter_targets(last_run.name, targets_by_output)],
                    True,
                ),
            )
    empty_outputs.sort(key=lambda empty_output: not empty_output.is_dead_end)
    return (
        _move_cause_first(empty_outputs, connections)
        if empty_outputs and empty_outputs[0].is_dead_end
        else empty_outputs
    )


def has_ended_early(view: ExecutionView) -> bool:
    """Return whether the whole execution `view`, and not just one of its branches, stopped before its end."""
    return any(
        empty_output.is_dead_end and (empty_output.node_run == view.last_node_run or _is_loop(empty_output.node_run))
        for empty_output in find_empty_outputs(view)
    )


class _ConnectionIndex:
    def __init__(self, view: ExecutionView) -> None:
        """Index the main connections of the workflow of `view`."""
        self._view = view
        # `targets` is keyed by node and output index, `_sources` by node and input index.
        self.targets: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._sources: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for connection in iter_connections(view.workflow):
            if connection.type == MAIN:
                self.targets[connection.source][connection.source_index].append(connection.target)
                self._sources[connection.target][connection.target_index].append(connection.source)

    def iter_targets(self, name: str, outputs: Iterable[int]) -> Iterator[str]:
        """Yield the names of the nodes connected to `outputs` of the node `name`."""
        return (target for output in sorted(outputs) for target in self.targets[name].get(output, ()))

    def find_empty_input_sources(self, node_run: NodeRun) -> set[str]:
        """Return the nearest executed nodes upstream of those inputs of `node_run` that received no items."""
        received_inputs = {index for index, source in enumerate(node_run.task.get("source") or ()) if source}
        pending = [
            name
            for index, names in self._sources[node_run.name].items()
            if index not in received_inputs
            for name in names
        ]
        visited = set()
        while pending:
            if (name := pending.pop()) not in visited:
                visited.add(name)
                if name not in self._view.tasks:
                    pending += [source for names in self._sources[name].values() for source in names]
        return visited & self._view.tasks.keys()


def _is_loop(node_run: NodeRun) -> bool:
    """Return whether `node_run` is a loop node of version 3 or later. Earlier versions have different outputs."""
    return node_run.node["type"] == _LOOP and (node_run.node.get("typeVersion") or 0) >= 3


def _detect_unfinished_loop(node_run: NodeRun, connections: _ConnectionIndex) -> EmptyOutput | None:
    if not (
        _is_loop(node_run)
        and node_run.get_output_items(_BATCH_OUTPUT)
        and connections.targets[node_run.name].get(_BATCH_OUTPUT)
    ):
        return None
    node_runs = node_run.list_all_runs()
    start = max(
        (index + 1 for index, iteration in enumerate(node_runs) if not iteration.get_output_items(_BATCH_OUTPUT)),
        default=0,
    )
    emitted_count, total_count = (
        sum(len(iteration.get_output_items(_BATCH_OUTPUT)) for iteration in node_runs[start:]),
        len(node_runs[start].list_input_items()),
    )
    not_reached = list(connections.iter_targets(node_run.name, [_DONE_OUTPUT]))
    if emitted_count >= total_count and not not_reached:
        return None
    progress = f" after {emitted_count} of {total_count} items" if emitted_count < total_count else ""
    return EmptyOutput(
        node_run, f"stopped{progress}, because no item returned to it in its last iteration", not_reached, True
    )


def _detect_unused_outputs(node_run: NodeRun, connections: _ConnectionIndex) -> EmptyOutput | None:
    """Report the connected outputs of `node_run` that had no items in any run. An empty error output is ignored."""
    targets_by_output, node_runs = connections.targets[node_run.name], node_run.list_all_runs()
    used_outputs = {
        output for output in targets_by_output if any(iteration.get_output_items(output) for iteration in node_runs)
    }
    if not (unused_outputs := targets_by_output.keys() - used_outputs - {node_run.error_output}):
        return None
    is_last_run = not used_outputs and node_run == node_run.view.last_node_run
    not_reached = [
        name
        for name in connections.iter_targets(node_run.name, unused_outputs)
        if is_last_run or name not in node_run.view.tasks
    ]
    description = "sent no items down one of its branches" if used_outputs else _describe_empty_output(node_run)
    return EmptyOutput(node_run, description, not_reached, is_dead_end=bool(not_reached) and not used_outputs)


def _detect_placeholder_item(node_run: NodeRun) -> EmptyOutput | None:
    items = node_run.get_output_items(0) if node_run.node.get("alwaysOutputData") else []
    if len(items) == 1 and not (items[0].get("json") or items[0].get("binary")):
        return EmptyOutput(
            node_run, 'had no items to give, and "Always Output Data" made it pass on an empty one', [], False
        )
    return None


def _describe_empty_output(node_run: NodeRun) -> str:
    if any(node_run.list_outputs()):
        return "sent all its items to an output that is not connected"
    input_counts = [len(source.get_output_items(output)) for source, output in node_run.iter_sources()]
    count = sum(input_counts) if len(input_counts) > 1 else len(node_run.list_input_items())
    return f"got {count} item{'' if count == 1 else 's'} and gave none"


def _move_cause_first(empty_outputs: list[EmptyOutput], connections: _ConnectionIndex) -> list[EmptyOutput]:
    """Move the upstream cause to the front.

    A Merge that produced nothing because one input was empty is only an effect.
    """
    effect = empty_outputs[0]
    source_names = connections.find_empty_input_sources(effect.node_run)
    if not (
        cause := next(
            (empty_output for empty_output in empty_outputs[1:] if empty_output.node_run.name in source_names), None
        )
    ):
        return empty_outputs
    description = f"{cause.description}, which left an input of '{effect.node_run.name}' empty"
    root_cause = EmptyOutput(cause.node_run, description, [*cause.not_reached, *effect.not_reached], True)
    return [root_cause, *(empty_output for empty_output in empty_outputs if empty_output is not cause)]
