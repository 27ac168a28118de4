"""Check the parameters that name a binary key of the input."""

import re
from collections.abc import Iterator

from n8nwright.common.json_values import ParameterPath, format_value_list, format_value_preview
from n8nwright.domain.data_flow.node_source import split_names
from n8nwright.domain.javascript import quote_string
from n8nwright.domain.node_catalog.parameters import Field
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import graph_rule, reports_no_error
from n8nwright.domain.workflow.findings import Finding

_PARAMETER_NAMES = ("binaryPropertyName", "binaryProperty", "inputDataFieldName", "inputFieldName", "property")
# The same names also select where a node stores its output, so only the label distinguishes input from output.
_INPUT_LABEL = re.compile(r"Input (?:Binary|Data) Field|Attachment Field Name", re.IGNORECASE)


def _iter_binary_parameters(context: NodeContext) -> Iterator[tuple[ParameterPath, object]]:
    """Yield the path and value of each active parameter that names binary keys of the input."""
    candidates: list[tuple[ParameterPath, object, Field]] = [
        entry for entry in context.texts if len(entry[0]) > 1 and entry[0][-1] in _PARAMETER_NAMES
    ]
    for name in _PARAMETER_NAMES:
        if name in context.values.fields.by_name and (field := context.values.get_visible_field(name)):
            candidates.append(((name,), context.values.get_value(name), field))
    return ((path, value) for path, value, field in candidates if _INPUT_LABEL.match(field.prop.get("displayName", "")))


@graph_rule
@reports_no_error
def check_binary_inputs(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report a node that takes a file from a binary key that its input does not have."""
    for name, context in graph.nodes_by_name.items():
        if not context.is_known or context.is_disabled or context.is_subnode:
            continue
        for path, value in _iter_binary_parameters(context):
            binary = graph.data_flow.get_input(name).binary
            missing_keys = [key for key in split_names(value) or () if key not in binary.fields]
            if binary.is_closed and missing_keys and "__PLACEHOLDER" not in missing_keys[0]:
                message = f"The input has no binary key {format_value_preview(missing_keys[0])}."
                advice = _suggest_binary_source(graph, name, missing_keys[0])
                yield context.create_warning("missing_binary", f"{message} {advice}", path)


def _suggest_binary_source(graph: WorkflowGraph, node_name: str, key: str) -> str:
    if keys := graph.data_flow.get_input(node_name).binary.fields:
        return f"It has: {format_value_list(keys, 8)}."
    origin = graph.field_index.find_origin(node_name, (key,), "binary")
    if origin and origin.lost_at:
        return (
            f"It was lost at '{origin.lost_at}'. Keep binary data there, or restore it in a Code node with "
            f"binary: $({quote_string(origin.provider)}).item.binary."
        )
    source = next((connection.source for connection in graph.data_flow.list_main_connections(node_name)), "")
    return f"'{source}' outputs no files. Keep binary data in the nodes since the file was loaded, or load it here."
