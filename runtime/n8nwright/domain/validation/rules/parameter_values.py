"""Check one parameter's value against its property, with a function for each property type."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from n8nwright.common.json_values import ParameterPath, describe_json_type, format_value_list, format_value_preview
from n8nwright.common.placeholders import INFORMAL_PLACEHOLDER, PLACEHOLDER_PREFIX, is_likely_placeholder
from n8nwright.common.text_matching import find_closest_match
from n8nwright.domain.node_catalog.parameters import LOCATOR_TYPES, Field, ParameterValues, is_same_value
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.rules.structured_parameters import (
    check_assignments,
    check_filter,
    check_mapper,
    is_numeric,
)
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.findings import Finding

_HTTP_METHOD_PARAMETERS = ("method", "httpMethod", "requestMethod")
_JSON_PARAMETERS = (
    "jsonBody",
    "jsonHeaders",
    "jsonQuery",
    "jsonOutput",
    "responseBody",
    "jsonSchemaExample",
    "inputSchema",
)
_SELECTORS = ("resource", "operation")
# n8n's patterns backtrack, so they are not applied to text that is too long for an ID or URL.
_MAX_MATCHED_LENGTH = 500
type ValueCheck = Callable[[NodeContext, Field, Any, ParameterPath, ParameterValues], Iterator[Finding]]


def has_dynamic_options(field: Field) -> bool:
    """Return whether the options of `field` are loaded from the user's account, and are therefore unknown."""
    return "loadOptionsMethod" in field.type_options or "loadOptions" in field.type_options


def is_empty_locator(locator: object) -> bool:
    """Return whether `locator` is a resource locator in which no value is selected."""
    if not isinstance(locator, dict) or locator.get("value") not in (None, ""):
        return False
    return all(key in ("mode", "value") or key.startswith(("__", "cached")) for key in locator)


def check_placeholder_value(context: NodeContext, value: object, path: ParameterPath) -> Finding | None:
    """Return a setup finding if the invalid `value` is a placeholder for the user, otherwise None."""
    if not isinstance(value, str) or not is_likely_placeholder(value):
        return None
    match = INFORMAL_PLACEHOLDER.search(value)
    return context.create_finding("setup", "placeholder", f"Fill in: {(match[0] if match else value)[:80]}", path)


def _check_string(
    context: NodeContext, field: Field, value: Any, path: ParameterPath, _: ParameterValues
) -> Iterator[Finding]:
    if isinstance(value, dict | list):
        # Most nested values are only forwarded to a service, which may accept a list or an object.
        message = f"Must be a string, not {describe_json_type(value)}."
        if value or len(path) == 1:
            yield context.create_finding("error" if len(path) == 1 else "warning", "wrong_type", message, path)
    elif field.prop.get("validateType") == "string-alphanumeric" and value and not _IDENTIFIER.fullmatch(str(value)):
        yield context.create_error("invalid_value", "Use only letters, digits and _, and no digit first.", path)


_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def _check_boolean(
    context: NodeContext, field: Field, value: Any, path: ParameterPath, values: ParameterValues
) -> Iterator[Finding]:
    if isinstance(value, bool) or value == "":
        return
    intended_value = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}.get(
        str(value).lower()
    )
    repair = None if intended_value is None else context.create_parameter_repair(path, intended_value)
    # n8n compares strictly when it decides what else applies, and otherwise takes any value as true or false.
    is_fatal = (intended_value is not bool(value) and len(path) == 1) or (
        intended_value and field.name in values.fields.controlling_names
    )
    message = f"Must be true or false, not {describe_json_type(value)}."
    yield context.create_finding("error" if is_fatal else "warning", "wrong_type", message, path, repair)


def _check_number(
    context: NodeContext, field: Field, value: Any, path: ParameterPath, _: ParameterValues
) -> Iterator[Finding]:
    # The editor stores {} for a number that was cleared.
    if value in ("", {}, field.prop.get("default")):
        return
    if not is_numeric(value):
        create_finding = context.create_error if value and len(path) == 1 else context.create_warning
        yield check_placeholder_value(context, value, path) or create_finding(
            "wrong_type", f"Must be a number, not {describe_json_type(value)}.", path
        )
        return
    number = float(value) if isinstance(value, str) else value
    minimum, maximum = field.type_options.get("minValue"), field.type_options.get("maxValue")
    if minimum is not None and number < minimum:
        yield context.create_warning("out_of_range", f"Must be at least {minimum}.", path)
    elif maximum is not None and number > maximum:
        yield context.create_warning("out_of_range", f"Must be at most {maximum}.", path)


def _check_option(
    context: NodeContext, field: Field, value: Any, path: ParameterPath, values: ParameterValues
) -> Iterator[Finding]:
    if type(value) is str and value in field.option_values:
        return
    if isinstance(value, dict | list):
        if isinstance(value, dict) and "value" in value and not isinstance(value["value"], dict | list):
            unwrap_repair = context.create_parameter_repair(path, value["value"])
            yield context.create_error("wrong_type", "Must be the plain value, not an object.", path, unwrap_repair)
        elif value:
            choices = f": {format_value_list(field.option_values)}" if field.option_values else ""
            yield context.create_error(
                "wrong_type", f"Must be one value, not {describe_json_type(value)}{choices}.", path
            )
        return
    if not field.option_values or has_dynamic_options(field) or field.prop.get("allowArbitraryValues"):
        return
    if is_expression(value):
        if "$fromAI" in value or not field.prop.get("noDataExpression") or value[1:] in field.option_values:
            return
        yield context.create_error(
            "invalid_option", f"Takes no expression. Use one of: {format_value_list(field.option_values)}.", path
        )
        return
    if value in ("", field.prop.get("default")) or any(is_same_value(value, choice) for choice in field.option_values):
        return
    controls_display = field.name in values.fields.controlling_names
    if (
        controls_display
        and field.name not in _SELECTORS
        and any(value in other_field.show.get(field.name, ()) for other_field in values.fields)
    ):
        return  # Removed from the options, but the node still supports it.
    if not controls_display and (str(value) in map(str, field.option_values) or "model" in field.name.lower()):
        return  # Forwarded unchanged. A vendor has more models than n8n lists.

    lowercase_value = str(value).lower()
    labels = {str(option.get("name")).lower(): option.get("value") for option in field.prop["options"]}
    equivalent_choices = [choice for choice in field.option_values if str(choice).lower() == lowercase_value]
    equivalent_choices = equivalent_choices or ([labels[lowercase_value]] if lowercase_value in labels else [])
    suggestion = (
        equivalent_choices[0]
        if equivalent_choices
        else find_closest_match(
            lowercase_value, [choice for choice in field.option_values if isinstance(choice, str)], 80
        )
    )
    hint = (
        f"Use one of: {format_value_list(field.option_values)}."
        if suggestion is None
        else f"Did you mean {format_value_preview(suggestion)}?"
    )
    # Most values are only forwarded to a service, which may accept more than n8n lists.
    is_fatal = len(path) == 1 and (
        controls_display or (field.name in _HTTP_METHOD_PARAMETERS and not equivalent_choices)
    )
    # The Merge node also accepts the options of combineBy as its mode.
    if any(value in other_field.option_values for other_field in values.fields.by_name.get("combineBy", ())):
        is_fatal = False
    repair = context.create_parameter_repair(path, equivalent_choices[0]) if len(equivalent_choices) == 1 else None
    message = f"{format_value_preview(value)} is not an option. {hint}"
    yield context.create_finding("error" if is_fatal else "warning", "invalid_option", message, path, repair)


def _check_multi_options(
    context: NodeContext, field: Field, value: Any, path: ParameterPath, values: ParameterValues
) -> Iterator[Finding]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            if not is_expression(item) and PLACEHOLDER_PREFIX not in str(item):
                yield from _check_option(context, field, item, (*path, index), values)
    elif value != "":
        repair = context.create_parameter_repair(path, [value]) if value in field.option_values else None
        yield context.create_error("wrong_type", f"Must be a list, not {describe_json_type(value)}.", path, repair)


def _check_json(
    context: NodeContext, field: Field, value: Any, path: ParameterPath, _: ParameterValues
) -> Iterator[Finding]:
    if not isinstance(value, str) or not value.strip() or "{{" in value or value == field.prop.get("default"):
        return
    if field.name in _JSON_PARAMETERS and not context.is_tool:
        try:
            json.loads(value)
        except json.JSONDecodeError as error:
            message = f"Not JSON: {error.msg} at line {error.lineno}, column {error.colno}."
            yield context.create_warning("invalid_json", message, path)


def _check_locator(
    context: NodeContext, field: Field, value: Any, path: ParameterPath, values: ParameterValues
) -> Iterator[Finding]:
    modes: dict[str, Any] = {
        mode["name"]: mode for mode in field.prop.get("modes") or ({"name": "list"}, {"name": "id"})
    }
    shape = f"{{__rl: true, mode, value}}, with mode one of {format_value_list(modes)}"
    if isinstance(value, str | int):
        # Some nodes take a bare value, and others read `.value` of it. Old versions are from before locators.
        if value != "" and int(context.version) == int(context.catalog.list_versions(context.type)[-1]):
            yield context.create_warning("wrong_shape", f"Must be {shape}.", path)
        return
    if is_empty_locator(value):
        # n8n validates even an empty value against the mode's pattern. A required one is reported as missing.
        if modes.get(str(value.get("mode")), {}).get("validation") and not field.prop.get("required"):
            yield context.create_finding(
                "setup", "unpicked_value", f"Choose the {field.prop.get('displayName')}.", path
            )
        return
    if not isinstance(value, dict) or "value" not in value or not isinstance(value.get("mode"), str):
        # Many nodes read only the value.
        create_finding = (
            context.create_warning if isinstance(value, dict) and value.get("value") else context.create_error
        )
        yield create_finding("wrong_shape", f"Must be {shape}.", path)
        return
    selected_value, mode = value["value"], modes.get(value["mode"])
    if isinstance(selected_value, dict | list):
        yield context.create_error(
            "wrong_type", f"Must be a string, not {describe_json_type(selected_value)}.", (*path, "value")
        )
    elif mode is None:
        # n8n forwards the value unchanged, which is correct if the whole control was switched to an expression.
        if value["mode"] in ("", "expression") and is_expression(selected_value):
            return
        yield context.create_warning(
            "invalid_option",
            f"{format_value_preview(value['mode'])} is not a mode. Use one of: {format_value_list(modes)}.",
            (*path, "mode"),
        )
    elif (
        not is_expression(selected_value)
        and PLACEHOLDER_PREFIX not in str(selected_value)
        and len(str(selected_value)) <= _MAX_MATCHED_LENGTH
    ):
        for rule in mode.get("validation") or ():
            # A pattern that only JavaScript can read is left unchecked.
            with suppress(re.error):
                if rule.get("type") == "regex" and not re.search(
                    f"^{rule['properties']['regex']}$", str(selected_value)
                ):
                    example = (
                        f", such as {format_value_preview(mode['placeholder'], 70)}" if mode.get("placeholder") else ""
                    )
                    message = f"Mode '{mode['name']}' needs a real value{example}. Leave it empty if you have none."
                    # n8n does not validate this inside a collection.
                    create_finding, value_path = (
                        context.create_error if values.use_defaults else context.create_warning,
                        (*path, "value"),
                    )
                    yield check_placeholder_value(context, selected_value, value_path) or create_finding(
                        "invalid_value", message, value_path
                    )


VALUE_CHECKS: dict[str, ValueCheck] = {
    "string": _check_string,
    "dateTime": _check_string,
    "color": _check_string,
    "boolean": _check_boolean,
    "number": _check_number,
    "options": _check_option,
    "multiOptions": _check_multi_options,
    "json": _check_json,
    "filter": check_filter,
    "assignmentCollection": check_assignments,
    "resourceMapper": check_mapper,
    **dict.fromkeys(LOCATOR_TYPES, _check_locator),
}
