"""Decide which reads of a node cannot find their field, and describe the fix for each."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from n8nwright.common.json_values import format_value_list, format_value_preview
from n8nwright.common.text_matching import find_closest_match
from n8nwright.domain.data_flow.lookup import (
    Unresolved,
    find_misspelled_field,
    find_nested_field,
    find_unresolved_read,
)
from n8nwright.domain.data_flow.provenance import FieldOrigin
from n8nwright.domain.data_flow.reads import Read, format_field_path
from n8nwright.domain.data_flow.shapes import FieldPath, Shape, has_field
from n8nwright.domain.javascript import quote_string
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.open_shapes import is_probably_lost, is_probably_misspelled
from n8nwright.domain.workflow.model import BASE, LANGCHAIN

_TYPE_DESCRIPTIONS = {"string": "text", "number": "a number", "boolean": "a boolean", "array": "a list"}
_PARSING_TYPES = (f"{LANGCHAIN}agent", f"{LANGCHAIN}chainLlm")


class FieldProblem(NamedTuple):
    """A read that finds no value. `missing_path` is its path up to the first segment that is missing."""

    code: Literal["unknown_field", "lost_field"]
    read: Read
    missing_path: FieldPath
    message: str
    origin: FieldOrigin | None = None


def iter_field_problems(graph: WorkflowGraph, node_name: str) -> Iterator[FieldProblem]:
    """Yield a problem for each missing field that the node `node_name` reads, once for each parameter."""
    flow = graph.data_flow
    checked = set()
    for read in flow.list_reads(node_name):
        if _is_early_reference(graph, node_name, read):
            continue
        shape = flow.get_read_shape(node_name, read)
        # In a field-name parameter, lodash prefers an existing key that has a dot in it.
        if read.syntax == "field_name" and ".".join(map(str, read.path)) in shape.fields:
            continue
        unresolved = find_unresolved_read(shape, read)
        if unresolved is None:
            continue
        key = (read.parameter_path, read.source, read.part, read.path[: unresolved.segment_index + 1])
        if key not in checked and (problem := diagnose_read(graph, node_name, read, unresolved)):
            yield problem
        checked.add(key)


def _is_early_reference(graph: WorkflowGraph, node_name: str, read: Read) -> bool:
    """Return whether `read` refers to the reader itself or to a later node, which `early_reference` reports."""
    reader, source = graph.nodes_by_name[node_name], graph.nodes_by_name.get(read.source or "")
    return bool(source and not graph.has_path(source, reader) and (source is reader or graph.has_path(reader, source)))


def diagnose_read(graph: WorkflowGraph, node_name: str, read: Read, unresolved: Unresolved) -> FieldProblem | None:
    """Return the problem of `read`, whose lookup stopped at `unresolved`, or None if the field may well exist."""
    reason, index, parent = unresolved
    missing_path = read.path[: index + 1]
    name = str(missing_path[-1])
    root = graph.data_flow.get_read_shape(node_name, read)
    prefix = f"Line {read.line}: " if read.line else ""
    subject = _describe_subject(graph, node_name, read, index)
    noun = "binary key" if read.part == "binary" and not index else "field"
    quoted_name = format_value_preview(name, 60)

    if read.omits_json:
        message = f"{prefix}An item's fields are under json. Use {_format_read(read, read.path)}."
        return FieldProblem("unknown_field", read, missing_path, message)
    if name != name.lower() and index == 1 and read.path[0] == "headers" and _has_received_headers(root):
        message = f"{prefix}n8n gives header names in lowercase. Use {_format_read(read, ('headers', name.lower()))}."
        return FieldProblem("unknown_field", read, missing_path, message)
    if reason == "wrong_type":
        message = f"{prefix}{subject} {_explain_wrong_type(graph, node_name, read, unresolved)}"
        return FieldProblem("unknown_field", read, missing_path, message)

    misspelled = find_misspelled_field(name, parent) if parent.fields else None
    origin = None
    if reason == "absent" or (not index and parent.replaced_by):
        origin = graph.field_index.find_origin(node_name, read.path, read.part, known_length=index + 1)
    if reason == "unlisted":
        if origin and not misspelled and is_probably_lost(graph, node_name, read, origin, parent):
            message = (
                f"{prefix}'{parent.replaced_by}' replaces the item with its response, so the {noun} {quoted_name} of "
                f"'{origin.provider}' is lost. Use {format_fix(read, origin)}."
            )
            return FieldProblem("lost_field", read, missing_path, message, origin)
        if not misspelled or not is_probably_misspelled(graph, name, misspelled, parent):
            return None
        message = f"{prefix}{subject} has no known {noun} {quoted_name}. Did you mean '{misspelled}'?"
        return FieldProblem("unknown_field", read, missing_path, message)

    message = f"{prefix}{subject} {'had' if parent.is_observed else 'has'} no {noun} {quoted_name}"
    message += " in the recorded run." if parent.is_observed else "."
    nested = None if misspelled else find_nested_field(name, root)
    if nested and (len(nested) <= index + 2 or not origin):
        fix = _format_read(read, (*nested, *read.path[index + 1 :]))
        if 0 in nested[1:]:
            list_path = format_field_path(nested[: nested.index(0, 1)]).removeprefix(".")
            fix += f" for the first element, or Split Out '{list_path}' to process each"
        return FieldProblem("unknown_field", read, missing_path, f"{message} Use {fix}.")
    remaining_path = (*read.path[:index], *read.path[index + 1 :])
    if not misspelled and read.path[index + 1 :] and _is_flattened(graph, root, remaining_path, origin):
        return FieldProblem("unknown_field", read, missing_path, f"{message} Use {_format_read(read, remaining_path)}.")
    # The origin of a field that one input of a Merge lacks may be on the other input.
    if origin and not (misspelled and read.input_index is not None):
        location = f" It was lost at '{origin.lost_at}'." if origin.lost_at else ""
        message += f"{location} Use {format_fix(read, origin)}."
        return FieldProblem("lost_field", read, missing_path, message, origin)
    if not index and "webhookUrl" in parent.fields and not misspelled:
        advice = f"What was sent is under {_format_read(read, ('body',))} or {_format_read(read, ('query',))}."
    elif suggestion := misspelled or find_closest_match(name, parent.fields):
        advice = f"Did you mean '{suggestion}'?"
    else:
        required = [field for field in parent.fields if field not in parent.optional]
        is_representative = len(required) > 1 or len(required) == len(parent.optional)
        names = required if is_representative else list(dict.fromkeys([*required, *parent.fields]))
        advice = f"It has: {format_value_list(names, 8)}." if names else f"It has no {noun}s."
    return FieldProblem("unknown_field", read, missing_path, f"{message} {advice}")


def _has_received_headers(root: Shape) -> bool:
    """Return whether `root` is the envelope of a Webhook's request or of a full HTTP response."""
    return root.is_closed and not root.fields.keys().isdisjoint(("webhookUrl", "statusMessage"))


def _is_flattened(graph: WorkflowGraph, root: Shape, path: FieldPath, origin: FieldOrigin | None) -> bool:
    """Return whether `path`, which is a read's path without its missing level, is what the read means in `root`."""
    dropping_node = graph.nodes_by_name.get(origin.lost_at or "") if origin else None
    is_split = dropping_node is not None and dropping_node.type == f"{BASE}splitOut"
    return (origin is None or is_split) and isinstance(path[0], str) and has_field(root, path)


def _format_read(read: Read, path: FieldPath) -> str:
    """Return the text that reads `path` from the same item as `read`, in the syntax of `read`."""
    if read.syntax == "field_name":
        return format_field_path(path).removeprefix(".")
    if read.syntax == "python":
        keys = (max(segment, 0) if isinstance(segment, int) else segment for segment in (read.part, *path))
        return (f"_({read.source!r}).item" if read.source else "item") + "".join(f"[{key!r}]" for key in keys)
    item = f"$({quote_string(read.source)}).item." if read.source else "item." if read.syntax == "code" else "$"
    return item + read.part + format_field_path(path)


def format_fix(read: Read, origin: FieldOrigin) -> str:
    """Return the phrase after "Use" with which `read` gets its field from `origin`."""
    # A field name cannot refer to another node, and neither can n8n's native Python.
    if read.syntax in ("field_name", "python"):
        return f"a Set node to restore it from {origin.expression}"
    return origin.expression


def _list_source_names(graph: WorkflowGraph, node_name: str, read: Read) -> list[str]:
    if read.source:
        return [read.source]
    connections = graph.data_flow.list_main_connections(node_name)
    return [connection.source for connection in connections if read.input_index in (None, connection.target_index)]


def _describe_subject(graph: WorkflowGraph, node_name: str, read: Read, index: int) -> str:
    """Return a phrase for the object in which the segment at `index` of `read` is looked up."""
    names = _list_source_names(graph, node_name, read)
    item = f"the item from '{names[0]}'" if len(names) == 1 else "the input"
    if not index:
        return item[0].upper() + item[1:]
    return f"{format_value_preview(format_field_path(read.path[:index]).removeprefix('.'), 60)} in {item}"


def _explain_wrong_type(graph: WorkflowGraph, node_name: str, read: Read, unresolved: Unresolved) -> str:
    segment, parent = read.path[unresolved.segment_index], unresolved.parent
    if parent.type == "object":
        return f"is an object, so [{segment}] is undefined. Remove the index."
    explanation = f"is {_TYPE_DESCRIPTIONS[parent.type]}, which has no field {format_value_preview(segment, 60)}."
    if parent.type == "array":
        return f"{explanation} Select an element, as in [0]{format_field_path((segment,))}, or add a Split Out node."
    if parent.type != "string":
        return explanation
    is_model_reply = read.path[: unresolved.segment_index] in (("output",), ("text",)) and any(
        graph.nodes_by_name[name].type in _PARSING_TYPES for name in _list_source_names(graph, node_name, read)
    )
    if is_model_reply:
        return f"{explanation} Connect a Structured Output Parser to that node, and set hasOutputParser."
    return f"{explanation} If it is JSON, use {'json.loads' if read.syntax == 'python' else 'JSON.parse'} first."
