"""Convert the raw arguments from an MCP host to a tool's typed arguments."""

import json
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails, to_json

from n8nwright import limits
from n8nwright.common.json_values import JsonObject, format_path
from n8nwright.common.text_matching import format_suggestion
from n8nwright.errors import LimitExceededError, N8nwrightError
from n8nwright.server.markers import reject_markers
from n8nwright.server.read_only_fields import get_read_only_fields
from n8nwright.server.tool_catalog import Tool
from n8nwright.tools.binding import Arguments

_MAX_REPORTED_ERRORS = 10
# Keys that hosts add to the arguments of every tool: n8n's AI Agent (the first five), Gemini CLI, Cline, and clients
# that put MCP's request metadata there.
_HOST_KEYS = frozenset(
    {"toolCallId", "tool", "sessionId", "action", "chatInput", "wait_for_previous", "task_progress", "_meta"}
)
_NON_CLEARABLE_FIELDS = frozenset({"name", "type", "version", "nodes"})


class UnknownArgumentError(N8nwrightError):
    """A call has arguments, `unknown_names`, that the tool does not define."""

    def __init__(self, tool: Tool, unknown_names: list[str]) -> None:
        """Build a message that suggests the closest argument of `tool` for each of `unknown_names`."""
        self.unknown_names = unknown_names
        listed_names = list(tool.listing["inputSchema"]["properties"])
        messages = [
            f"{tool.name} has no argument '{name[:100]}'.{format_suggestion(name[:100], listed_names)}"
            for name in unknown_names[:_MAX_REPORTED_ERRORS]
        ]
        super().__init__(f"{' '.join(messages)} Nothing was done. Its arguments: {', '.join(listed_names) or 'none'}.")


def read_arguments[Input: Arguments](tool: Tool, model: type[Input], raw_arguments: JsonObject) -> Input:
    """Convert and validate `raw_arguments`.

    Reject unknown names, and redaction markers that `tool` would use as text.
    """
    schema = tool.listing["inputSchema"]
    _require_within_limits(raw_arguments)
    # The model also has the arguments that tools/list omits.
    schemas_by_name = {field.alias or name: {} for name, field in model.model_fields.items()} | schema["properties"]
    if unknown_names := [
        name for name in raw_arguments if name not in schemas_by_name and not _is_ignorable(tool, name, raw_arguments)
    ]:
        raise UnknownArgumentError(tool, unknown_names)
    arguments, cleared_names = {}, _find_cleared_fields(tool, raw_arguments)
    for name, value in raw_arguments.items():
        if name in schemas_by_name:
            value = _coerce_value(value, schemas_by_name[name], (name,))
            if name in schema.get("required", ()) or name in cleared_names or not _is_blank(value):
                arguments[name] = value
    reject_markers(tool, arguments)
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        messages = list(
            dict.fromkeys(
                _format_validation_error(details, arguments, schema)
                for details in _filter_relevant_errors(error.errors(include_url=False))
            )
        )
        overflow_note = (
            f"\nAnd {len(messages) - _MAX_REPORTED_ERRORS} more." if len(messages) > _MAX_REPORTED_ERRORS else ""
        )
        raise N8nwrightError(
            f"Wrong arguments for {tool.name}:\n" + "\n".join(messages[:_MAX_REPORTED_ERRORS]) + overflow_note
        ) from None


def _is_ignorable(tool: Tool, name: str, raw_arguments: JsonObject) -> bool:
    """Return whether dropping the unknown argument `name` leaves the meaning of the call unchanged."""
    if _is_blank(raw_arguments[name]) or (name.replace("_", "").lower() == "dryrun" and tool.risk == "read"):
        return True
    if name == "chatInput" and "inputs" in tool.listing["inputSchema"]["properties"]:
        # With none of these keys, it is a misplaced `inputs.chatInput`, and the run would start without it.
        return not raw_arguments.keys().isdisjoint({"inputs", "toolCallId", "sessionId"})
    return name in _HOST_KEYS or name in get_read_only_fields(tool.name, raw_arguments)


def _find_cleared_fields(tool: Tool, raw_arguments: JsonObject) -> set[str]:
    """Return the arguments of a management update tool whose empty string or list means "clear this field"."""
    if not (tool.name.startswith("n8n_") and "_update" in tool.name):
        return set()
    properties = tool.listing["inputSchema"]["properties"]
    empty_names = {name for name in properties if raw_arguments.get(name) in ("", [])}
    clearable_names = {
        name
        for name in empty_names - _NON_CLEARABLE_FIELDS
        if not name.endswith("Id")
        and properties[name].get("type") == ("string" if raw_arguments[name] == "" else "array")
        and properties[name].keys().isdisjoint({"enum", "pattern", "minLength", "minItems"})
    }
    # An empty value in a non-clearable field indicates a host that fills in every optional argument.
    return clearable_names if clearable_names == empty_names else set()


def _is_blank(value: object) -> bool:
    return value is None or value == [] or (isinstance(value, str) and not value.strip())


def _require_within_limits(value: object) -> None:
    containers = [value]
    for _ in range(limits.MAX_NESTING_DEPTH):
        if not (
            containers := [
                child
                for container in containers
                for child in _get_children(container)
                if isinstance(child, dict | list)
            ]
        ):
            break
    else:
        raise LimitExceededError(
            f"The arguments are nested more than {limits.MAX_NESTING_DEPTH} deep, which is the limit.",
            limit=limits.MAX_NESTING_DEPTH,
        )
    try:
        size = len(to_json(value))
    except ValueError as error:
        raise N8nwrightError(f"The arguments are not valid Unicode text: {error}.") from error
    if size > limits.MAX_REQUEST_BYTES:
        raise LimitExceededError(
            f"The request is over the limit of {limits.MAX_REQUEST_BYTES // limits.MEGABYTE} MB.",
            limit=limits.MAX_REQUEST_BYTES,
        )


def _get_children(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value


def _coerce_value(value: Any, schema: JsonObject, path: tuple[str | int, ...]) -> Any:
    """Undo the conversions that hosts apply to `value`. pydantic itself parses numbers and booleans from strings."""
    if "anyOf" in schema:
        object_schemas = [choice for choice in schema["anyOf"] if choice["type"] == "object" and "properties" in choice]
        is_object = isinstance(value, dict) or (isinstance(value, str) and value.startswith("{"))
        return _coerce_value(value, object_schemas[0], path) if object_schemas and is_object else value
    expected_type = schema.get("type")
    if expected_type == "string" and isinstance(value, int | float | dict | list) and not _is_blank(value):
        return json.dumps(value) if path == ("code",) or not isinstance(value, dict | list) else value
    if expected_type in {"array", "object"} and isinstance(value, str) and value.strip():
        value = _parse_json_argument(value, schema, path)
    if expected_type == "array" and isinstance(value, dict) and _is_indexed_list(value, schema["items"]):
        value = [value[str(index)] for index in range(len(value))]
    if expected_type == "array" and isinstance(value, dict | int):
        value = [value]
    if expected_type == "array" and isinstance(value, list):
        return [_coerce_value(item, schema["items"], (*path, index)) for index, item in enumerate(value)]
    if expected_type == "object" and isinstance(value, dict):
        if properties := schema.get("properties"):
            return {
                key: _coerce_value(item, properties.get(key, {}), (*path, key))
                for key, item in value.items()
                if not _is_absent(item, properties.get(key))
            }
        if isinstance(value_schema := schema.get("additionalProperties"), dict):
            return {key: _coerce_value(item, value_schema, (*path, key)) for key, item in value.items()}
    return value


def _is_indexed_list(value: JsonObject, item_schema: JsonObject) -> bool:
    """Return whether `value` is a list serialized as an object with the keys "0", "1" and so on, not a single item."""
    if value.keys() != {str(index) for index in range(len(value))}:
        return False
    if item_schema.get("type") != "object":
        return True
    return bool(value) and all(
        isinstance(item, dict) or (isinstance(item, str) and item.startswith("{")) for item in value.values()
    )


def _is_absent(value: object, schema: JsonObject | None) -> bool:
    """Return whether the nested `value` means "omitted".

    An empty string can be intended, as can null in an untyped field.
    """
    if schema is None or len(schema.get("anyOf", ())) > 2:
        return False
    return value is None or (value == "" and ("enum" in schema or schema.get("type") not in {"string", None}))


def _parse_json_argument(text: str, schema: JsonObject, path: tuple[str | int, ...]) -> Any:
    item_schema = schema.get("items", {})
    accepts_strings = any(choice.get("type") == "string" for choice in (item_schema, *item_schema.get("anyOf", ())))
    if accepts_strings and text.lstrip()[0] not in "[{" and text != "null":
        return [text]
    try:
        value = json.loads(text)
    except ValueError as error:
        raise N8nwrightError(
            f"{format_path(path)} should be a JSON {schema['type']}, and this text does not parse: {error}."
        ) from None
    except RecursionError:
        raise LimitExceededError(
            f"{format_path(path)} is nested more than {limits.MAX_NESTING_DEPTH} deep, which is the limit.",
            limit=limits.MAX_NESTING_DEPTH,
        ) from None
    _require_within_limits([value])
    return value


def _filter_relevant_errors(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """Drop the "not a string" error for an object that is passed where a string or an object is accepted."""
    return [error for error in errors if not (error["loc"][-1:] == ("str",) and isinstance(error["input"], dict))]


def _format_validation_error(error: ErrorDetails, value: Any, schema: JsonObject) -> str:
    path: list[str | int] = []
    property_names: list[str] = []
    for segment in error["loc"]:
        is_last = len(path) and segment == error["loc"][-1] and error["type"] == "missing"
        is_in_value = (isinstance(value, dict) and segment in value) or (
            isinstance(value, list) and isinstance(segment, int)
        )
        if is_in_value:
            property_names = list(schema.get("properties", ()))
            value, schema = value[segment], schema.get("items") or schema.get("properties", {}).get(segment, {})
        # pydantic also lists the member of a union that it tried.
        if is_in_value or is_last or not path:
            path.append(segment)
    match error["type"]:
        case "missing":
            message = "is required."
        case "extra_forbidden":
            message = f"is not a field here.{format_suggestion(str(path[-1]), set(property_names) - {path[-1]})}"
        case "union_tag_not_found":
            message = "needs `type`, which names the operation."
        case "union_tag_invalid":
            tags = schema["properties"]["type"]["enum"]
            message = (
                f"has an unknown type.{format_suggestion(str(value['type']), tags)} The types are: {', '.join(tags)}."
            )
        case _:
            message = (
                error["msg"].removeprefix("Input ").replace("a valid dictionary or instance of", "an object:") + "."
            )
    return f"{format_path(tuple(path))}: {message}"
