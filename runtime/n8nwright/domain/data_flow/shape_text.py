"""Describe the fields of each node's input as text."""

from collections.abc import Iterable

from n8nwright.common.json_values import format_value_list
from n8nwright.domain.data_flow.inference import DataFlow
from n8nwright.domain.data_flow.reads import format_field_path
from n8nwright.domain.data_flow.shapes import Shape

_MAX_DEPTH = 5
_MAX_LENGTH = 900


def _format_shape(shape: Shape, depth: int) -> str:
    """Format `shape` like a TypeScript type, with `depth` levels of fields. `...` stands for unlisted fields."""
    if shape.type == "array":
        return f"{_format_shape(shape.element or Shape(), depth)}[]"
    if shape.type != "object":
        return "any" if shape.type in ("null", "never") else shape.type
    if not depth:
        return "{...}"
    entries = [
        f"{format_field_path((name,)).removeprefix('.')}{'?' * (name in shape.optional)}: "
        + _format_shape(child, depth - 1)
        for name, child in shape.fields.items()
    ]
    return f"{{{', '.join(entries if shape.is_closed else [*entries, '...'])}}}"


def format_shape(shape: Shape) -> str:
    """Format `shape` with as many levels of fields as fit in `_MAX_LENGTH` characters."""
    for depth in range(_MAX_DEPTH, 0, -1):
        if len(text := _format_shape(shape, depth)) <= _MAX_LENGTH:
            return text
    return f"{text[:_MAX_LENGTH].rpartition(', ')[0] or '{'}, ...}}"


def render_input_fields(flow: DataFlow, node_names: Iterable[str]) -> str:
    """Return a line with the fields and binary keys of each input of the nodes `node_names`."""
    lines = []
    for name in node_names:
        if not (context := flow.graph.nodes_by_name.get(name)):
            continue
        indexes: list[int | None] = [
            *sorted({connection.target_index for connection in flow.list_main_connections(name)})
        ]
        if not indexes and not context.is_subnode:
            lines.append(f"{name}: no input")
        for index in [None] if context.is_subnode else indexes:
            json, binary = flow.get_input(name, index)
            line = f"{name}{f'[{index}]' if len(indexes) > 1 else ''}: $json {format_shape(json)}"
            line += f", $binary {{{format_value_list(binary.fields)}}}" if binary.fields else ""
            if json.is_observed:
                line += " (from a recorded run)"
            elif json.replaced_by:
                line += f" (the response of '{json.replaced_by}', which a run would show)"
            lines.append(line)
    return "\n".join(lines)
