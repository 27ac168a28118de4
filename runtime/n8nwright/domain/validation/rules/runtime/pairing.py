"""Check that each reference to an earlier node can be resolved for every item that reaches the reader."""

from collections.abc import Iterator

from n8nwright.common.json_values import format_value_preview
from n8nwright.domain import javascript
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext, NodeReference
from n8nwright.domain.validation.registry import graph_rule, reports_no_error
from n8nwright.domain.validation.rules.javascript.references import is_conditional_reference
from n8nwright.domain.validation.rules.runtime.lineage import Lineage, compute_input_lineages
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE


@graph_rule
@reports_no_error
def check_reference_resolution(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report references to a sub-node, to a node that a path bypasses, or to an item that n8n cannot trace."""
    readers = [context for context in graph.nodes_by_name.values() if context.references and not context.is_disabled]
    lineages = compute_input_lineages(graph) if readers else {}
    for reader in readers:
        problems: dict[str, Finding] = {}
        # A node that is also read under a condition is known to be optional.
        optional_names: set[str] = set()
        for reference in reader.references:
            if reference.is_guarded or reference.access == "settings" or reference.name not in graph.nodes_by_name:
                continue
            if reference.name not in optional_names and (problem := _find_problem(graph, lineages, reader, reference)):
                problems.setdefault(reference.name, reader.create_warning(*problem, reference.path))
                if is_conditional_reference(reader, reference):
                    optional_names.add(reference.name)
        yield from (finding for name, finding in problems.items() if name not in optional_names)


def _find_problem(
    graph: WorkflowGraph, lineages: dict[str, Lineage], reader: NodeContext, reference: NodeReference
) -> tuple[str, str] | None:
    """Return the finding code and message for `reference`, or None if it can be resolved."""
    referenced = graph.nodes_by_name[reference.name]
    if referenced.is_subnode:
        name = format_value_preview(reference.name, 80)
        parent = next((connection.target for connection in graph.outgoing[reference.name]), "its parent")
        return "subnode_reference", f"{name} is a sub-node, which has no items. Read the output of '{parent}'."
    lineage = lineages.get(reader.name)
    if not lineage or not (lineage.ambiguous | lineage.bypassed) >> referenced.index & 1:
        return None
    accessor = f"$({javascript.quote_string(reference.name)})"
    if reference.access == "item" and lineage.ambiguous >> referenced.index & 1:
        cause = lineage.ambiguous_since
        if graph.nodes_by_name[cause].type == f"{BASE}code":
            message = f"'{cause}' returns new items without pairedItem, so {accessor}.item fails. Set pairedItem there"
            return "ambiguous_item", f"{message}, or use {accessor}.first()."
        message = f"'{cause}' combines several items, so {accessor}.item fails with 'Multiple matches'."
        return "ambiguous_item", f"{message} Use {accessor}.first() or {accessor}.all()."
    if not lineage.bypassed >> referenced.index & 1:
        return None
    message = f"Items also arrive on a path that bypasses {format_value_preview(reference.name, 80)}, and then"
    if referenced.is_trigger or lineages[reference.name].conditions & ~lineage.conditions:
        advice = f"Test {accessor}.isExecuted first, or set the same field on each path and read it from $json."
        return "conditional_reference", f"{message} this fails. {advice}"
    if reference.access == "item":
        return "conditional_reference", f"{message} .item fails. Combine the paths in a Merge node, or use .first()."
    return None
