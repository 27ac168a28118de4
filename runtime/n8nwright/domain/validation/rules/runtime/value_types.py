"""Check the types of computed values where n8n does not convert them."""

import re
from collections.abc import Iterator

from n8nwright.common.json_values import JsonObject, ParameterPath, format_value_preview, get_value_at
from n8nwright.domain.data_flow.reads import format_field_path, parse_plain_read
from n8nwright.domain.data_flow.shapes import Shape, get_descendant, has_field
from n8nwright.domain.javascript import quote_string
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import graph_rule, reports_no_error
from n8nwright.domain.validation.subworkflow_inputs import get_input_mapping
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, is_template, split_expression
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE

_TYPE_DESCRIPTIONS = {
    "string": "text",
    "number": "a number",
    "boolean": "a boolean",
    "array": "a list",
    "object": "an object",
}
_CONVERSIONS = {"string": "String(...)", "number": "Number(...)", "boolean": ".toBoolean()"}
_STRING_VARIABLE = re.compile(r"=\{\{\s*\$(?:execution\.(?:id|mode)|workflow\.(?:id|name)|env\.\w+|vars\.\w+)\s*\}\}")
_SINGLE_EXPRESSION = re.compile(r"=\{\{[^{}]*+\}\}")
_ARRAY_METHODS = {"map", "filter", "forEach", "reduce", "find", "flatMap", "some", "every", "sort", "slice", "join"}


def _is_request_text(graph: WorkflowGraph, node_name: str, value: str) -> bool:
    """Return whether `value` reads one query parameter, path parameter or header of a Webhook's request."""
    read = parse_plain_read(value.removeprefix("={{").removesuffix("}}"))
    if not read or len(read.path) != 2 or read.path[0] not in ("query", "params", "headers"):
        return False
    shape = graph.data_flow.get_read_shape(node_name, read)
    return "webhookUrl" in shape.fields and not has_field(shape, read.path)


def _explain_mismatch(graph: WorkflowGraph, node_name: str, value: object, expected_type: object) -> str | None:
    """Return why the expression `value` does not have `expected_type`, with the fix, or None if it may have it."""
    if not isinstance(value, str) or not is_expression(value) or "{{" not in value:
        return None
    expected = _TYPE_DESCRIPTIONS.get(str(expected_type))
    # A repeated query parameter is a list.
    is_string = _STRING_VARIABLE.fullmatch(value) or (
        expected_type in ("number", "boolean") and _is_request_text(graph, node_name, value)
    )
    actual_type = "string" if is_string else graph.data_flow.evaluate_parameter(node_name, value).type
    if not expected or actual_type == expected_type or actual_type not in _TYPE_DESCRIPTIONS:
        return None
    if (actual_type, expected_type) == ("array", "object"):
        return None
    if len(split_expression(value)) > 1:
        return f"Text outside {{{{ }}}}, even a space, makes the value text, but {expected} is required. Remove it."
    conversion = _CONVERSIONS.get(str(expected_type))
    advice = f"Convert it with {conversion}, or change the type." if conversion else "Change the type."
    return f"The value is {_TYPE_DESCRIPTIONS[actual_type]}, but {expected} is required. {advice}"


def _get_parent(context: NodeContext, path: ParameterPath, levels: int = 1) -> JsonObject:
    parent = get_value_at(context.node["parameters"], path[:-levels])
    return parent if isinstance(parent, dict) else {}


def _get_strict_type(context: NodeContext, path: ParameterPath) -> object:
    """Return the type that the condition operand at `path` must have, or None if n8n converts or ignores it."""
    operator, options = _get_parent(context, path).get("operator"), _get_parent(context, path, 3).get("options")
    if not isinstance(operator, dict) or not isinstance(options, dict) or options.get("typeValidation") != "strict":
        return None
    if context.values.provided.get("looseTypeValidation") or any(
        context.values.get_condition_value(f"options.{name}") for name in ("looseTypeValidation", "ignoreTypeErrors")
    ):
        return None
    if path[-1] == "leftValue":
        return operator.get("type")
    return None if operator.get("singleValue") else operator.get("rightType") or operator.get("type")


@graph_rule
@reports_no_error
def check_operand_types(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report an operand of a strict condition, or a numeric Set field, whose expression has another type."""
    for name, context in graph.nodes_by_name.items():
        for path, text, field in () if context.is_disabled else context.texts:
            if field.type == "filter" and path[-1] in ("leftValue", "rightValue") and len(path) > 3:
                if reason := _explain_mismatch(graph, name, text, _get_strict_type(context, path)):
                    yield context.create_warning("type_mismatch", reason, path)
            elif field.type == "assignmentCollection" and path[-1] == "value" and _is_invalid_number(context, path):
                message = "The text outside {{ }} is not part of a number. Remove it, or set the type to 'string'."
                yield context.create_warning("type_mismatch", message, path)


def _holds_objects(shape: Shape) -> bool:
    element = shape.element if shape.type == "array" and shape.element else shape
    return element.type == "object" and element.is_closed and bool(element.fields)


@graph_rule
@reports_no_error
def check_object_conversions(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report an object, or a list of objects, that is inserted in text or given as the name of a field."""
    for name, context in graph.nodes_by_name.items():
        for path, text, field in () if context.is_disabled else context.texts:
            is_field_name = path[-1] == "fieldToSplitOut"
            if "{{" not in text or (not is_field_name and _SINGLE_EXPRESSION.fullmatch(text)):
                continue
            if not is_expression(text) or field.prop.get("noDataExpression") or get_code_language(context.node, path):
                continue
            # Set serializes the objects in its JSON itself, and so do the SQL and HTML editors.
            if path[-1] in ("jsonOutput", "objectValue") or is_template(path):
                continue
            parts = split_expression(text)
            for part in parts if len(parts) > 1 or is_field_name else ():
                read = parse_plain_read(part.text) if part.is_code else None
                if not read or not _holds_objects(
                    get_descendant(graph.data_flow.get_read_shape(name, read), read.path)
                ):
                    continue
                code = format_value_preview(part.text.strip(), 80)
                message = (
                    f"{code} is the value, but this takes the field's name: {format_field_path(read.path).lstrip('.')}."
                    if is_field_name
                    else f"{code} becomes '[object Object]' in text. Select a field, or use JSON.stringify(...)."
                )
                yield context.create_warning("type_mismatch", message, path)
                break


def _is_invalid_number(context: NodeContext, path: ParameterPath) -> bool:
    assignment = _get_parent(context, path)
    if assignment.get("type") != "number" or not is_expression(assignment["value"]):
        return False
    return not context.values.get_condition_value("options.ignoreConversionErrors") and any(
        not part.is_code and re.search(r"[^\d\s.eE+-]", part.text) for part in split_expression(assignment["value"])
    )


@graph_rule
def check_input_mappings(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report the values for a sub-workflow that the calling node itself rejects."""
    for context in graph.iter_nodes_of_type(f"{BASE}executeWorkflow"):
        values, columns = get_input_mapping(context.node)
        if not columns or not context.values.get_visible_field("workflowInputs"):
            continue
        mapping, path = context.values.provided["workflowInputs"], ("workflowInputs", "value")
        if mapping.get("value", {}) is None:
            is_handled = context.node.get("onError", "stopWorkflow") != "stopWorkflow"
            is_fatal = context.name in graph.reachable and not is_handled and not context.node.get("continueOnFail")
            message = f"n8n fails on null. Give an object with a value for: {', '.join(columns)}."
            yield context.create_finding("error" if is_fatal else "warning", "null_input_mapping", message, path)
        for key, value in () if mapping.get("attemptToConvertTypes") else values.items():
            expected_type = columns.get(key, {}).get("type")
            if expected_type != "string" and (reason := _explain_mismatch(graph, context.name, value, expected_type)):
                yield context.create_warning("type_mismatch", reason, (*path, key))


@graph_rule
@reports_no_error
def check_array_methods(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report an array method that is called on the whole `json` of an item."""
    for name, context in graph.nodes_by_name.items():
        for read in () if context.is_disabled else graph.data_flow.list_reads(name):
            if read.path or read.part != "json" or read.method not in _ARRAY_METHODS:
                continue
            if not any("isArray" in text for _, text, _ in context.texts):
                source = f"$({quote_string(read.source)})" if read.source else "$input"
                yield context.create_warning(
                    "item_as_list",
                    f"{f'Line {read.line}: ' if read.line else ''}An item's json is an object, and has no "
                    f".{read.method}(). n8n splits a list into items: use {source}.all().map(item => item.json).",
                    read.parameter_path,
                )
            break
