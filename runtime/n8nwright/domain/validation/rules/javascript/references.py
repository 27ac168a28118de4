"""Check the references by name to other nodes in expressions and code."""

import re
from collections.abc import Iterator
from typing import Literal

from n8nwright.common.json_values import ParameterPath, format_value_preview
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain import javascript
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext, NodeReference
from n8nwright.domain.validation.registry import graph_rule
from n8nwright.domain.workflow.expressions import find_javascript_references
from n8nwright.domain.workflow.findings import Finding

_ITEM = re.compile(r"\s*\)\s*\??\.(?:item|itemMatching|pairedItem)\b")
_SETTINGS = re.compile(r"\s*[)\]]?\s*\??\.(?:params|parameter|context|runIndex)\b")


def classify_access(source: str, name_end: int) -> Literal["settings", "item", "data"]:
    """Return what `source` reads from the node whose name ends at offset `name_end`."""
    return "item" if _ITEM.match(source, name_end) else "settings" if _SETTINGS.match(source, name_end) else "data"


def record_references(
    context: NodeContext, source: str, tree: javascript.Tree, path: ParameterPath, has_guard: bool
) -> None:
    """Add the node references in the JavaScript `source`, whose syntax tree is `tree`, to `context.references`."""
    for name, start, end, enclosing_quote in find_javascript_references(source, tree):
        # A string literal may never reach `$evaluateExpression`, so a missing node in one is only a warning.
        is_guarded = has_guard or bool(enclosing_quote)
        context.references.append(NodeReference(path, name, classify_access(source, end), is_guarded, source, start))


@graph_rule
def check_references(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report references to nodes that do not exist, or that have no data when the referring node runs."""
    for context in graph.nodes:
        if context.is_disabled:
            continue
        # Only the first use of a name in each parameter is checked.
        first_references: dict[tuple[ParameterPath, str, str], NodeReference] = {}
        for reference in context.references:
            first_references.setdefault((reference.path, reference.name, reference.access), reference)
        for reference in first_references.values():
            path, name, access, is_guarded = reference[:4]
            referenced = graph.nodes_by_name.get(name)
            if name and name not in graph.names:
                message = (
                    f"No node is named {format_value_preview(name, 80)}.{format_suggestion(name, graph.nodes_by_name)}"
                )
                create_finding = (
                    context.create_warning
                    if is_guarded or is_conditional_reference(context, reference)
                    else context.create_error
                )
                yield create_finding("missing_reference", message, path)
            elif (
                referenced
                and context.needs_warnings
                and not is_guarded
                and (reason := _explain_early_reference(graph, context, referenced, access))
            ):
                yield context.create_warning("early_reference", f"{format_value_preview(name, 80)} {reason}", path)


def is_conditional_reference(context: NodeContext, reference: NodeReference) -> bool:
    """Return whether `reference`, which is in the node `context`, is evaluated only under a condition."""
    if not reference.source:
        return False
    root = context.parse_program(reference.source).root_node
    return javascript.is_conditional(javascript.get_token_at(root, reference.source, reference.offset))


def _explain_early_reference(
    graph: WorkflowGraph, reader: NodeContext, referenced: NodeContext, access: str
) -> str | None:
    if access == "settings" or referenced.is_subnode:
        return None
    if graph.has_path(referenced, reader) or reader.name not in graph.reachable:
        return None
    if referenced is reader:
        return "is this node, which has no data yet. For its input, use $json or $input."
    if graph.has_path(reader, referenced):
        return "runs after this node, so it has no data yet."
    # Another branch of the same execution may have finished first.
    if not (graph.get_ancestor_mask(referenced) | graph.build_mask([referenced])) & graph.get_ancestor_mask(reader):
        return "never runs before this node. Connect it upstream."
    if access == "item":
        return "is on another branch, where .item finds nothing. Use .first(), or merge the branches."
    return None
