"""Check filters, assignments and resource mappers, whose structure node descriptions do not specify."""

import re
from collections.abc import Iterator
from typing import Any

from n8nwright.common.json_values import (
    JsonObject,
    ParameterPath,
    describe_json_type,
    format_value_list,
    format_value_preview,
)
from n8nwright.common.placeholders import PLACEHOLDER_PREFIX, is_likely_placeholder
from n8nwright.common.text_matching import find_closest_match
from n8nwright.domain.node_catalog.parameters import Field, ParameterValues
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import node_rule
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE

_UNARY_OPERATIONS = ["exists", "notExists", "empty", "notEmpty"]
_EQUALITY_OPERATIONS = ["equals", "notEquals"]
_STRING_OPERATIONS = [
    "contains",
    "notContains",
    "startsWith",
    "notStartsWith",
    "endsWith",
    "notEndsWith",
    "regex",
    "notRegex",
]
_LENGTH_OPERATIONS = [f"length{test}" for test in ("Equals", "NotEquals", "Gt", "Lt", "Gte", "Lte")]
_OPERATIONS = {
    "string": [*_EQUALITY_OPERATIONS, *_STRING_OPERATIONS, *_UNARY_OPERATIONS],
    "number": [*_EQUALITY_OPERATIONS, "gt", "lt", "gte", "lte", *_UNARY_OPERATIONS],
    "dateTime": [*_EQUALITY_OPERATIONS, "after", "before", "afterOrEquals", "beforeOrEquals", *_UNARY_OPERATIONS],
    "boolean": ["true", "false", *_EQUALITY_OPERATIONS, *_UNARY_OPERATIONS],
    "array": ["contains", "notContains", *_LENGTH_OPERATIONS, *_UNARY_OPERATIONS],
    "object": _UNARY_OPERATIONS,
    "any": _UNARY_OPERATIONS[:2],
}
_CONDITION_SHAPE = "{leftValue, operator: {type, operation}, rightValue}"
_ASSIGNED_TYPES = ("string", "number", "boolean", "array", "object", "binary")
_FIELD_NAME = re.compile(r"(?!true$|false$)[A-Za-z_][\w.]{0,60}", re.ASCII)
_NUMERIC = re.compile(r"\s*[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*")


def is_numeric(value: object) -> bool:
    """Return whether `value` is a number or a string in decimal notation."""
    return bool(_NUMERIC.fullmatch(value)) if isinstance(value, str) else type(value) in (int, float)


def _is_static(value: object) -> bool:
    return (
        value is not None
        and not is_expression(value)
        and not (isinstance(value, str) and ("{{" in value or PLACEHOLDER_PREFIX in value))
    )


def _is_convertible(value: object, value_type: object) -> bool:
    """Return False only if n8n is certain to reject the static `value` as `value_type`."""
    if value_type == "number":
        return is_numeric(value) or isinstance(value, bool | list) or str(value).strip()[:2] in ("", "0x", "In")
    if value_type == "boolean":
        return str(value).lower().strip() in ("true", "false", "0", "1")
    if value_type == "array":
        return isinstance(value, list) or str(value).lstrip().startswith("[")
    if value_type == "object":
        return isinstance(value, dict) or str(value).lstrip().startswith("{")
    return True


def check_filter(
    context: NodeContext, _: Field, value: Any, path: ParameterPath, values: ParameterValues
) -> Iterator[Finding]:
    """Report a filter with a wrong shape, an invalid combinator or invalid conditions."""
    if value == {}:
        return
    if not isinstance(value, dict) or not isinstance(value.get("conditions"), list):
        yield context.create_error(
            "wrong_shape", f"Must be {{combinator: 'and', conditions: [{_CONDITION_SHAPE}]}}.", path
        )
        return
    combinator = value.get("combinator")
    if combinator not in (None, "and", "or") and _is_static(combinator):
        suggestion, value_path = str(combinator).lower(), (*path, "combinator")
        repair = context.create_parameter_repair(value_path, suggestion) if suggestion in ("and", "or") else None
        yield context.create_error(
            "invalid_option", "Must be 'and' or 'or'. Nothing passes otherwise.", value_path, repair
        )
    options = value.get("options")
    is_strict = not isinstance(options, dict) or options.get("typeValidation", "strict") == "strict"
    root = (values.root or values).provided
    is_loose = root.get("looseTypeValidation") or context.values.get_condition_value("options.looseTypeValidation")
    # An unknown operator evaluates to false, so with 'or' another condition can still match.
    can_match = (combinator == "or" or is_expression(combinator)) and any(map(_has_known_operator, value["conditions"]))
    for index, condition in enumerate(value["conditions"]):
        condition_path = (*path, "conditions", index)
        if isinstance(condition, dict) and isinstance(condition.get("operator"), dict):
            yield from _check_condition(context, condition, condition_path, is_strict and not is_loose, can_match)
        else:
            yield context.create_error("wrong_shape", f"Must be {_CONDITION_SHAPE}.", condition_path)


def _has_known_operator(condition: object) -> bool:
    operator = condition.get("operator") if isinstance(condition, dict) else None
    if not isinstance(operator, dict):
        return False
    value_type, operation = operator.get("type"), operator.get("operation")
    return is_expression(value_type) or is_expression(operation) or operation in _OPERATIONS.get(str(value_type), ())


def _check_condition(
    context: NodeContext, condition: JsonObject, path: ParameterPath, is_strict: bool, can_match: bool
) -> Iterator[Finding]:
    operator = condition["operator"]
    value_type, operation = operator.get("type"), operator.get("operation")
    operations = _OPERATIONS.get(value_type) if isinstance(value_type, str) else None
    if is_expression(value_type) or is_expression(operation):
        return
    create_finding = context.create_warning if can_match else context.create_error
    if operations is None:
        yield create_finding(
            "invalid_option", f"Use one of: {format_value_list(_OPERATIONS)}.", (*path, "operator", "type")
        )
        return
    if operation not in operations:
        suggestion = find_closest_match(str(operation), operations, 80)
        hint = f"Did you mean '{suggestion}'?" if suggestion else f"Use one of: {format_value_list(operations)}."
        message = (
            f"{format_value_preview(operation)} is no {value_type} operation, so the condition is never true. {hint}"
        )
        yield create_finding("invalid_option", message, (*path, "operator", "operation"))
        if not can_match:
            return
    elif "leftValue" not in condition:
        yield context.create_warning("wrong_shape", f"Has no leftValue. Must be {_CONDITION_SHAPE}.", path)
    elif reason := _explain_invalid_condition(condition, value_type, operation, is_strict):
        yield context.create_warning("invalid_condition", reason, path)
    # n8n checks the type of the right side even where the operation has none, unless `singleValue` is set.
    right, expected_type = condition.get("rightValue"), operator.get("rightType") or value_type
    if operator.get("singleValue") or not _is_static(right):
        return
    python_type = {"string": str, "number": int | float, "boolean": bool, "array": list, "object": dict}.get(
        str(expected_type)
    )
    if not is_strict or not python_type or isinstance(right, python_type):
        return
    if operation in (*_UNARY_OPERATIONS, "true", "false"):
        repair = context.create_parameter_repair((*path, "operator", "singleValue"), True)
        if not (expected_type == "number" and right == ""):
            yield context.create_error(
                "wrong_type",
                "Set singleValue: true, or n8n rejects the unused rightValue.",
                (*path, "operator"),
                repair,
            )
    elif operation in _LENGTH_OPERATIONS and "rightType" not in operator:
        repair = context.create_parameter_repair((*path, "operator", "rightType"), "number")
        yield context.create_error("wrong_type", "Set rightType: 'number'.", (*path, "operator"), repair)
    elif not (expected_type == "number" and right == ""):
        fix_hint = "Set operator.rightType: 'any'" if expected_type == "array" else "Change it or the operator's type"
        message = f"A strict {expected_type} comparison fails on {describe_json_type(right)}. {fix_hint}."
        yield context.create_error("wrong_type", message, (*path, "rightValue"))


def _explain_invalid_condition(
    condition: JsonObject, value_type: object, operation: object, is_strict: bool
) -> str | None:
    left, right = condition["leftValue"], condition.get("rightValue")
    is_binary = operation not in (*_UNARY_OPERATIONS, "true", "false")
    if is_binary and "rightValue" not in condition:
        return f"Give {operation} a rightValue."
    if operation in ("regex", "notRegex") and isinstance(right, str) and right.startswith(("*", "+", "?")):
        return "rightValue is no regular expression. For any text, write .* and not *."
    if not isinstance(left, str):
        return None
    if is_strict and value_type in ("number", "boolean", "array", "object") and re.match(r"=\s+\{\{", left):
        return f"The space after = makes leftValue a string, which a strict {value_type} comparison refuses."
    if _FIELD_NAME.fullmatch(left) and not is_likely_placeholder(left) and (not is_binary or _is_static(right)):
        return f"leftValue is fixed text, so all items go the same way. For a field, write ={{{{ $json.{left} }}}}."
    return None


def check_assignments(
    context: NodeContext, _: Field, value: Any, path: ParameterPath, values: ParameterValues
) -> Iterator[Finding]:
    """Report assignments with a wrong shape, an unknown type or a value that cannot be converted."""
    if value == {}:
        return
    if not isinstance(value, dict) or not isinstance(value.get("assignments"), list):
        repair = context.create_parameter_repair(path, {"assignments": value}) if isinstance(value, list) else None
        yield context.create_error("wrong_shape", "Must be {assignments: [{name, value, type}]}.", path, repair)
        return
    ignores_conversion_errors = values.get_condition_value("options.ignoreConversionErrors")
    for index, assignment in enumerate(value["assignments"]):
        assignment_path = (*path, "assignments", index)
        if not isinstance(assignment, dict) or not isinstance(assignment.get("name"), str):
            yield context.create_error("wrong_shape", "Must be {name, value, type}.", assignment_path)
            continue
        value_type, assigned_value = assignment.get("type"), assignment.get("value")
        if value_type not in _ASSIGNED_TYPES:
            hint = f"Set type to one of: {format_value_list(_ASSIGNED_TYPES)}."
            # n8n leaves the value unchanged if it does not know the type.
            create_finding = context.create_warning if isinstance(value_type, str) else context.create_error
            yield create_finding("invalid_option", hint, (*assignment_path, "type"))
        elif "value" not in assignment:
            yield context.create_warning("wrong_shape", "Has no value. Must be {name, value, type}.", assignment_path)
        elif (
            _is_static(assigned_value)
            and not _is_convertible(assigned_value, value_type)
            and not ignores_conversion_errors
        ):
            yield context.create_error(
                "wrong_type", f"Cannot be read as {value_type}. Change it or the type.", (*assignment_path, "value")
            )


def check_mapper(
    context: NodeContext, field: Field, value: Any, path: ParameterPath, _: ParameterValues
) -> Iterator[Finding]:
    """Report a resource mapper with a wrong shape or mode, or without its required or matching columns."""
    shape = "Must be {mappingMode: 'defineBelow', value: {column: ...}} or {mappingMode: 'autoMapInputData'}."
    if not isinstance(value, dict) or (value and not value.keys() & {"mappingMode", "value"}):
        yield context.create_error("wrong_shape", shape, path)
        return
    mode, mapped = value.get("mappingMode", "defineBelow"), value.get("value")
    if mode not in ("defineBelow", "autoMapInputData", "nothing") and _is_static(mode):
        yield context.create_error(
            "invalid_option", "Must be 'defineBelow' or 'autoMapInputData'.", (*path, "mappingMode")
        )
    elif mapped and not isinstance(mapped, dict) and _is_static(mapped) and mode == "defineBelow":
        yield context.create_error("wrong_shape", shape, (*path, "value"))
    for key in ("schema", "matchingColumns"):
        if not isinstance(value.get(key), list | None) and _is_static(value[key]):
            yield context.create_error(
                "wrong_shape", f"Must be a list, not {describe_json_type(value[key])}.", (*path, key)
            )
            return
    mapper_mode = (field.type_options.get("resourceMapper") or {}).get("mode")
    if mapper_mode in ("update", "upsert") and mapped and not value.get("matchingColumns"):
        message = "Name the columns that identify the row to update."
        yield context.create_warning("missing_required", message, (*path, "matchingColumns"))
    if mapper_mode == "add" and mode == "defineBelow" and isinstance(mapped, dict | None) and "value" in value:
        columns = [column for column in value.get("schema") or () if isinstance(column, dict)]
        missing_columns = [
            column.get("id")
            for column in columns
            if column.get("required") and str(column.get("id")) not in (mapped or {})
        ]
        if missing_columns:
            yield context.create_error(
                "missing_required", f"Set the required columns: {format_value_list(missing_columns)}.", (*path, "value")
            )


@node_rule(f"{BASE}googleSheets", f"{BASE}googleSheetsTool")
def check_sheet_schema(context: NodeContext) -> Iterator[Finding]:
    """Report a missing `columns.schema`. The editor writes it, and the node compares it with the sheet's header row."""
    columns, operation = context.values.provided.get("columns"), context.values.get_value("operation")
    if context.version < 4.4 or not isinstance(columns, dict) or not context.values.get_condition_value("sheetName"):
        return
    is_mapped = columns.get("mappingMode", "defineBelow") == "defineBelow"
    if (operation == "append" and is_mapped and not columns.get("schema")) or (
        operation == "appendOrUpdate" and "schema" not in columns
    ):
        message = "n8n fails without the sheet's columns, in order: [{id, displayName, type}, ...]."
        yield context.create_warning("missing_required", message, ("columns", "schema"))
