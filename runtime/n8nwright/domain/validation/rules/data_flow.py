"""Check the fields that each node reads against the shape of the items that reach it."""

from collections.abc import Iterator
from itertools import islice

from n8nwright.domain.node_catalog.ports import MEMORY
from n8nwright.domain.validation.field_problems import iter_field_problems
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.registry import graph_rule, reports_no_error
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import LANGCHAIN
from n8nwright.domain.workflow.triggers import CHAT_TRIGGER

_MAX_FINDINGS_PER_NODE = 20


@graph_rule
@reports_no_error
def check_field_reads(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report the reads of fields that the items do not have."""
    for name, context in graph.nodes_by_name.items():
        if not context.is_disabled:
            for problem in islice(iter_field_problems(graph, name), _MAX_FINDINGS_PER_NODE):
                yield context.create_warning(problem.code, problem.message, problem.read.parameter_path)


def _find_source_without_field(graph: WorkflowGraph, node_name: str, field_name: str) -> str | None:
    """Return a node that feeds `node_name`, if no item on that input has `field_name`."""
    flow = graph.data_flow
    shape, connections = flow.get_input(node_name).json, flow.list_main_connections(node_name)
    return connections[0].source if connections and shape.is_closed and field_name not in shape.fields else None


@graph_rule
@reports_no_error
def check_chat_prompts(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report an agent or chain that reads `chatInput` from items that do not have it."""
    for context in graph.iter_nodes_of_type(f"{LANGCHAIN}agent", f"{LANGCHAIN}chainLlm"):
        if context.values.get_value("promptType") == "auto" and (
            source := _find_source_without_field(graph, context.name, "chatInput")
        ):
            message = f"It reads chatInput, which '{source}' does not give. Set it to 'define', and set text."
            yield context.create_warning("missing_prompt", message, ("promptType",))


@graph_rule
@reports_no_error
def check_session_ids(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report a memory node that reads `sessionId` from items that do not have it."""
    # n8n falls back to the session of a Chat Trigger.
    if any(trigger.type == CHAT_TRIGGER for trigger in graph.triggers):
        return
    for connection in graph.connections:
        memory, parent = graph.nodes_by_name.get(connection.source), graph.nodes_by_name.get(connection.target)
        if connection.type != MEMORY or not (memory and parent and memory.is_known) or memory.is_disabled:
            continue
        if memory.values.get_value("sessionIdType") == "fromInput" and (
            source := _find_source_without_field(graph, parent.name, "sessionId")
        ):
            message = f"It reads sessionId, which '{source}' does not give. Use 'customKey' and sessionKey."
            yield memory.create_warning("missing_session", message, ("sessionIdType",))
