"""Compute the output of the nodes in which the author defines the fields: Set, Code and Rename Keys."""

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.evaluation import Evaluator
from n8nwright.domain.data_flow.json_shapes import get_shape_of_type
from n8nwright.domain.data_flow.node_source import get_literal, split_names
from n8nwright.domain.data_flow.outputs.registry import NodeInputs, output_rule
from n8nwright.domain.data_flow.python_returns import infer_python_items
from n8nwright.domain.data_flow.reads import resolve_field_name
from n8nwright.domain.data_flow.shapes import EMPTY_OBJECT, OPEN_OBJECT, UNKNOWN, UNKNOWN_ITEM, ItemShape, Shape
from n8nwright.domain.workflow.expressions import is_expression, split_expression
from n8nwright.domain.workflow.model import BASE


@output_rule(BASE, "set")
def infer_set(inputs: NodeInputs) -> ItemShape:
    """Return the included input fields with the assigned ones."""
    if inputs.version < 3:
        return _infer_legacy_set(inputs)
    get_parameter = inputs.node.get_parameter
    include = get_parameter("include", "all")
    if inputs.version >= 3.3 and (includes_others := get_parameter("includeOtherFields", False)) is not True:
        include = None if includes_others else "none"
    json = _select_included_fields(inputs, include)
    if inputs.version >= 3.4:
        keeps_binary = include != "none" and not get_parameter("options.stripBinary")
    else:
        keeps_binary = bool(get_parameter("options.includeBinary"))
    binary = inputs.item.binary if keeps_binary else EMPTY_OBJECT
    if get_parameter("mode") == "raw":
        assigned = _evaluate_json(inputs, get_parameter("jsonOutput"))
        if not assigned.is_closed:
            return ItemShape(shapes.merge_objects(json, assigned), binary)
        for name, value in assigned.fields.items():
            json = inputs.assign_field(json, f"={name}", value if name not in assigned.optional else UNKNOWN)
        return ItemShape(json._replace(optional=json.optional | (assigned.optional & json.fields.keys())), binary)
    entries = inputs.node.list_entries("assignments.assignments" if inputs.version >= 3.3 else "fields.values")
    if entries is None or is_expression(get_parameter("assignments")):
        return UNKNOWN_ITEM
    for entry in entries:
        type_name = str(entry.get("type"))
        if type_name == "binary":
            binary = inputs.assign_field(binary, entry.get("name"), UNKNOWN, uses_dot_notation=False)
            continue
        value = _convert_value(inputs, entry.get("value" if inputs.version >= 3.3 else type_name), type_name)
        json = inputs.assign_field(json, entry.get("name"), value)
    return ItemShape(json, binary)


def _select_included_fields(inputs: NodeInputs, include: object) -> Shape:
    json, uses_dot_notation = inputs.item.json, inputs.node.uses_dot_notation
    if include in ("all", "none"):
        return json if include == "all" else EMPTY_OBJECT
    names = split_names(inputs.node.get_parameter("includeFields" if include == "selected" else "excludeFields"))
    if names is None or include not in ("selected", "except"):
        return shapes.join_shapes(json, EMPTY_OBJECT)
    selected = EMPTY_OBJECT
    for name in names:
        path = resolve_field_name(json, name, uses_dot_notation=uses_dot_notation)
        if include == "except":
            json = shapes.remove_field(json, path)
        else:
            # A nested field moves to the top level, under its last name.
            key = name.rpartition(".")[2] if uses_dot_notation else name
            selected = inputs.assign_field(selected, f"={key}", shapes.get_descendant(json, path))
    return json if include == "except" else selected._replace(optional=frozenset(selected.fields))


def _convert_value(inputs: NodeInputs, value: object, type_name: str) -> Shape:
    """Return the shape of `value` after Set has converted it to `type_name`."""
    declared = get_shape_of_type(type_name.removesuffix("Value"))
    if declared.type in ("object", "array"):
        parsed = _evaluate_json(inputs, value)
        if parsed.type == declared.type:
            return parsed
    is_lenient = declared.type != "string" and inputs.node.get_parameter("options.ignoreConversionErrors")
    return UNKNOWN if is_lenient else declared


def _evaluate_json(inputs: NodeInputs, value: object) -> Shape:
    """Return the shape of `value`, which is JSON text that may have expressions in it."""
    if not isinstance(value, str):
        return inputs.evaluate_parameter(value)
    if not is_expression(value):
        return inputs.evaluate_code(value)
    parts = [part for part in split_expression(value) if part.is_code or part.text.strip()]
    if len(parts) == 1 and parts[0].is_code:
        shape = inputs.evaluate_code(parts[0].text)
        return shape if shape.type in ("object", "array") else UNKNOWN
    # Each expression becomes an undefined name. That is valid as a value or in a string, and is detected in a key.
    placeholder = "__expression__"
    return _open_computed_keys(
        inputs.evaluate_code("".join(placeholder if part.is_code else part.text for part in parts)), placeholder
    )


def _open_computed_keys(shape: Shape, placeholder: str) -> Shape:
    if shape.element:
        return shapes.create_array(_open_computed_keys(shape.element, placeholder))
    if shape.type != "object":
        return shape
    fields = {
        name: _open_computed_keys(child, placeholder) for name, child in shape.fields.items() if placeholder not in name
    }
    is_closed = shape.is_closed and len(fields) == len(shape.fields)
    return shapes.create_object(fields, is_closed=is_closed, optional=shape.optional)


def _infer_legacy_set(inputs: NodeInputs) -> ItemShape:
    keeps_only_set = inputs.node.get_parameter("keepOnlySet", False)
    json, binary = ItemShape(EMPTY_OBJECT, EMPTY_OBJECT) if keeps_only_set is True else inputs.item
    for type_name in ("boolean", "number", "string"):
        if (entries := inputs.node.list_entries(f"values.{type_name}")) is None:
            return UNKNOWN_ITEM
        for entry in entries:
            # Only a boolean is converted. The other values keep the type of their expression.
            value = inputs.evaluate_parameter(entry.get("value")) if type_name == "string" else UNKNOWN
            json = inputs.assign_field(json, entry.get("name"), shapes.BOOLEAN if type_name == "boolean" else value)
    return ItemShape(json, binary)


@output_rule(BASE, "code", "aiTransform", "function", "functionItem")
def infer_code(inputs: NodeInputs) -> ItemShape:
    """Return the shape of the items that the node's program returns."""
    if python_source := get_literal(inputs.node.get_parameter("pythonCode")):
        return infer_python_items(python_source)
    source = inputs.node.get_parameter("jsCode") or inputs.node.get_parameter("functionCode")
    if not isinstance(source, str) or is_expression(source) or not (locator := inputs.node.parse_program(source)):
        return UNKNOWN_ITEM
    returns_json = inputs.node.context.type == f"{BASE}functionItem"
    return Evaluator(locator, inputs.resolve_items).evaluate_returned_items(returns_json=returns_json)


@output_rule(BASE, "renameKeys")
def infer_rename_keys(inputs: NodeInputs) -> ItemShape:
    """Return the input with its keys renamed. A regular expression makes all of them unknown."""
    entries = inputs.node.list_entries("keys.key")
    original = json = inputs.item.json
    if entries is None or inputs.node.get_parameter("additionalOptions.regexReplacement.replacements"):
        return ItemShape(OPEN_OBJECT, inputs.item.binary)
    for entry in entries:
        old_name, new_name = get_literal(entry.get("currentKey")), get_literal(entry.get("newKey"))
        if old_name is None or new_name is None:
            return ItemShape(OPEN_OBJECT, inputs.item.binary)
        old_path = resolve_field_name(original, old_name)
        if not old_name or not new_name or old_name == new_name:
            continue
        value = shapes.get_descendant(original, old_path)
        renamed = shapes.remove_field(inputs.assign_field(json, f"={new_name}", value), old_path)
        is_required = len(old_path) == 1 and old_name in original.fields and old_name not in original.optional
        # n8n skips the entry for an item that lacks the old key.
        json = renamed if is_required else shapes.join_shapes(renamed, shapes.remove_field(json, old_path))
    return ItemShape(json, inputs.item.binary)
