"""Check for loops that end too early or never end."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.registry import graph_rule
from n8nwright.domain.validation.rules.runtime.lineage import LOOP, get_batch_output
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE, MAIN

# These output one item per input item, so they cannot end a loop. A loop with a Wait may be intentional.
_PASSTHROUGH_TYPES = {BASE + name for name in ("noOp", "set", "dateTime", "crypto", "markdown", "renameKeys", "sort")}


@graph_rule
def check_batch_loops(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report a Loop Over Items node whose loop output does not lead back to it."""
    for loop in graph.iter_nodes_of_type(LOOP):
        batch_output = get_batch_output(loop)
        connections = [connection for connection in graph.outgoing[loop.name] if connection.type == MAIN]
        returning_outputs = {
            connection.source_index
            for connection in connections
            if connection.target == loop.name or graph.has_path(graph.nodes_by_name[connection.target], loop)
        }
        if not connections or batch_output in returning_outputs:
            continue
        if not any(connection.source_index == batch_output for connection in connections):
            message = f"Nothing is connected to the loop output, {batch_output}. Output {1 - batch_output} is 'done'."
        elif loop.version >= 2 and any(
            connection.source_index in returning_outputs and connection.target != loop.name
            for connection in connections
        ):
            message = f"The outputs are swapped: {batch_output} is the loop, and {1 - batch_output} is 'done'."
        else:
            message = "Only the first batch runs. Connect the last node of the loop back to this one."
        yield loop.create_warning("open_loop", message)


@graph_rule
def check_endless_loops(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report a cycle in which no node can stop the flow of items."""
    passthrough_nodes = {
        context.name: context
        for context in graph.iter_nodes_of_type(*_PASSTHROUGH_TYPES)
        if context.name in graph.reachable
    }
    successors = {
        name: {connection.target for connection in graph.outgoing[name] if connection.source_index == 0}
        & passthrough_nodes.keys()
        for name in passthrough_nodes
    }
    try:
        TopologicalSorter(successors).prepare()
    except CycleError as error:
        first = min((passthrough_nodes[name] for name in error.args[1]), key=lambda context: context.index)
        yield first.create_warning(
            "endless_loop", "Connections lead back here, and nothing on the way can stop. Add an If."
        )
