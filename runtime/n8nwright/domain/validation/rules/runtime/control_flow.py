"""Check that loops process all their items, and that a webhook responds on every branch."""

from collections import defaultdict
from collections.abc import Iterator

from n8nwright.domain.javascript import quote_string
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import graph_rule, reports_no_error
from n8nwright.domain.validation.rules.runtime.lineage import LOOP, get_batch_output, is_branching, is_splitting
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE, MAIN
from n8nwright.domain.workflow.triggers import RESPOND, WEBHOOK

_IF = f"{BASE}if"


def _group_targets(graph: WorkflowGraph, name: str) -> dict[int, list[NodeContext]]:
    """Return the nodes that are connected to each main output of the node `name`."""
    targets = defaultdict(list)
    for connection in graph.outgoing[name]:
        if connection.type == MAIN:
            targets[connection.source_index].append(graph.nodes_by_name[connection.target])
    return dict(targets)


@graph_rule
@reports_no_error
def check_loop_resets(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report an inner loop that keeps its state between outer iterations, and a loop that is always reset."""
    for loop in graph.iter_nodes_of_type(LOOP):
        flow, options = graph.data_flow, loop.values.get_value("options")
        reset = options.get("reset") if isinstance(options, dict) else None
        sources = [connection.source for connection in flow.list_main_connections(loop.name)]
        entries = [name for name in sources if flow.ranks[name] < flow.ranks[loop.name]]
        if not entries or len(entries) == len(sources):
            continue
        fix = f"Set options.reset to ={{{{ $prevNode.name === {quote_string(entries[0])} }}}}."
        has_done_target = loop.version >= 2 and 1 - get_batch_output(loop) in _group_targets(graph, loop.name)
        if reset is True and has_done_target:
            message = f"The loop restarts whenever items return to it, so it never reaches 'done'. {fix}"
            yield loop.create_warning("loop_reset", message, ("options", "reset"))
        elif not reset and any(graph.has_path(loop, graph.nodes_by_name[name]) for name in entries):
            message = f"This loop is inside another, and skips its items from the second outer iteration on. {fix}"
            yield loop.create_warning("loop_reset", message, ("options", "reset"))


@graph_rule
@reports_no_error
def check_stalled_loops(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report a Filter or If node that can drop the only item of an iteration, after which no batch follows."""
    visited: set[str] = set()
    for loop in graph.iter_nodes_of_type(LOOP):
        if loop.values.get_value("batchSize") != 1:
            continue
        targets = _group_targets(graph, loop.name).get(get_batch_output(loop), [])
        while len(targets) == 1 and (context := targets[0]).type != LOOP and context.name not in visited:
            visited.add(context.name)
            outputs = _group_targets(graph, context.name)
            if len(outputs) != 1 or is_splitting(context) or not graph.has_path(context, loop):
                break
            if context.type in (_IF, f"{BASE}filter"):
                if not context.is_disabled and not context.node.get("alwaysOutputData"):
                    yield context.create_warning(
                        "stalled_loop",
                        f"When no item passes, nothing returns to '{loop.name}', and its remaining items are skipped. "
                        "Use an If node, and connect its other output back to the loop.",
                    )
                break
            targets = next(iter(outputs.values()))


@graph_rule
@reports_no_error
def check_branches_without_response(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report the outputs of a branching node after which a Webhook's request gets no Respond to Webhook node."""
    pending = [
        trigger
        for trigger in graph.iter_nodes_of_type(WEBHOOK)
        if trigger.values.get_value("responseMode") == "responseNode"
    ]
    if not pending:
        return
    # n8n responds with an error when the execution fails, so Stop and Error also counts as a response.
    responding_mask = 0
    for responder in graph.iter_nodes_of_type(RESPOND, f"{BASE}stopAndError"):
        responding_mask |= graph.get_ancestor_mask(responder) | 1 << responder.index
    visited: set[str] = set()
    while pending:
        context = pending.pop()
        if context.name in visited or context.type in (RESPOND, LOOP):
            continue
        visited.add(context.name)
        outputs = _group_targets(graph, context.name)
        responding = {
            index: matches
            for index, targets in outputs.items()
            if (matches := [target for target in targets if responding_mask >> target.index & 1])
        }
        # Of parallel branches, any one may respond.
        pending += [targets[0] for targets in responding.values() if len(targets) == 1]
        is_filter = context.type == f"{BASE}filter" and not context.is_disabled
        if responding and is_filter and len(outputs) == 1 and not context.node.get("alwaysOutputData"):
            yield context.create_warning(
                "missing_response",
                "When no item passes, Respond to Webhook does not run, and the caller gets an empty 200 response. "
                "Use an If node with a response on each output, or set alwaysOutputData.",
            )
        elif responding and is_branching(context):
            indexes = outputs.keys() | ({0, 1} if context.type == _IF else set())
            if missing_indexes := sorted(indexes - responding.keys()):
                yield context.create_warning(
                    "missing_response",
                    f"No Respond to Webhook node follows output {', '.join(map(str, missing_indexes))}, so the caller "
                    "gets an empty 200 response when items go there. Connect one.",
                )
