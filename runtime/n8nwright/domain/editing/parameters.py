"""Implement the operations on a node's parameters."""

import re
from typing import Any

from n8nwright import limits
from n8nwright.common.json_values import JsonObject, iter_strings
from n8nwright.domain.editing import json_pointer
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.redaction import MARKER_PATTERN, REDACTED
from n8nwright.domain.redaction.matching import bind_plain_markers, bind_unchanged_markers
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node
from n8nwright.errors import LimitExceededError, N8nwrightError

_LOCATOR_KEYS = {"mode", "value", "cachedResultName", "cachedResultUrl"}
_TYPES_WITH_PARAMETERS_KEY = (f"{BASE}cortex", f"{BASE}cortexTool", f"{LANGCHAIN}mcpClient")


def update_node_parameters(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `updateNodeParameters`: merge the new parameters recursively, or replace all if `replace` is set."""
    name, new_parameters = operation["nodeName"], operation["parameters"]
    redacted_parameters = batch.get_redacted_parameters(batch.get_node(name))
    if (
        list(new_parameters) == ["parameters"]
        and isinstance(new_parameters["parameters"], dict)
        and not _has_parameters_key(batch.get_node(name))
    ):
        new_parameters = new_parameters["parameters"]
        _record_extra_level_warning(batch, name)
    _store_parameters(
        batch,
        name,
        new_parameters if operation.get("replace") else _merge_values(redacted_parameters, new_parameters),
        redacted_parameters,
    )


def set_node_parameter(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `setNodeParameter`, which sets the value at a JSON Pointer."""
    redacted_parameters = batch.get_redacted_parameters(batch.get_node(operation["nodeName"]))
    edited = json_pointer.set_value(
        redacted_parameters, _parse_parameter_path(batch, operation), operation.get("value")
    )
    _store_parameters(batch, operation["nodeName"], edited, redacted_parameters)


def replace_in_parameter(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `replaceInParameter`, which replaces literal text in a string parameter."""
    redacted_parameters = batch.get_redacted_parameters(batch.get_node(operation["nodeName"]))
    segments = _parse_parameter_path(batch, operation)
    text = json_pointer.get_value(redacted_parameters, segments)
    if not isinstance(text, str):
        nested_path = next((path for path, nested_text in iter_strings(text) if operation["find"] in nested_text), None)
        hint = (
            f"Did you mean '{'/'.join(map(str, (operation['path'], *nested_path)))}'?"
            if nested_path
            else "Use setNodeParameter."
        )
        raise N8nwrightError(f"'{operation['path']}' does not hold text. {hint}")
    replaced = _replace_text(text, operation["find"], operation.get("replace", ""), operation.get("all", False))
    _store_parameters(
        batch,
        operation["nodeName"],
        json_pointer.set_value(redacted_parameters, segments, replaced),
        redacted_parameters,
    )


def _replace_text(text: str, find: str, replacement: str, replace_all: bool) -> str:
    if not find:
        raise N8nwrightError("`find` is empty. Give the text to replace, or set the whole value with setNodeParameter.")
    # Each marker becomes one unused character, so that a match can contain it but cannot split it.
    used_characters = set(text + find + replacement)
    unused_characters = (chr(code) for code in range(0xE000, 0x110000) if chr(code) not in used_characters)
    stored_markers = set(MARKER_PATTERN.findall(text))
    markers = stored_markers.union(MARKER_PATTERN.findall(find))
    character_by_marker = dict(zip(markers, unused_characters, strict=False))
    if len(character_by_marker) < len(markers):
        raise LimitExceededError(
            "the text has too many distinct characters. Set the whole value with setNodeParameter.",
            limit=len(character_by_marker),
        )
    text, find = (MARKER_PATTERN.sub(lambda match: character_by_marker[match[0]], part) for part in (text, find))
    # A marker without an id in `find` matches any marker.
    literals = find.split(character_by_marker[REDACTED]) if REDACTED in markers else [find]
    pattern = re.compile(f"[{''.join(character_by_marker.values())}]".join(map(re.escape, literals)))
    count = sum(1 for _ in pattern.finditer(text))
    if count == 0:
        normalized_text, normalized_find = ("".join(part.lower().split()) for part in (text, find))
        is_near_match = normalized_find and normalized_find in normalized_text
        cause = "It differs in case or white space" if is_near_match else "It is matched literally"
        raise N8nwrightError(f"`find` is not in that parameter. {cause}: copy it from get_workflow_details.")
    if count > 1 and not replace_all:
        raise N8nwrightError(f"`find` is there {count} times. Add text around it to pick one, or pass all: true.")
    if len(text) + count * (len(replacement) - len(find)) > limits.MAX_CODE_BYTES and len(replacement) > len(find):
        raise LimitExceededError(
            f"the text would exceed the limit of {limits.MAX_CODE_BYTES // limits.MEGABYTE} MB.",
            limit=limits.MAX_CODE_BYTES,
        )
    marker_by_code = {ord(character): marker for marker, character in character_by_marker.items()}
    bind_markers = bind_plain_markers if len(stored_markers) == 1 else bind_unchanged_markers

    def bind_replacement(match: re.Match[str]) -> str:
        if REDACTED not in replacement or (matched := match[0].translate(marker_by_code)) == match[0]:
            return replacement
        if (bound := bind_markers(replacement, matched)) is None:
            raise N8nwrightError(
                "Cannot tell which stored secret the marker without an id in `replace` stands for. Copy the marker "
                "with its id from get_workflow_details, or leave it out of both `find` and `replace`."
            )
        return bound

    return pattern.sub(bind_replacement, text).translate(marker_by_code)


def _parse_parameter_path(batch: EditBatch, operation: JsonObject) -> list[str]:
    segments = json_pointer.parse_pointer(operation["path"])
    if segments[0] != "parameters" or _has_parameters_key(batch.get_node(operation["nodeName"])):
        return segments
    if len(segments) == 1:
        raise N8nwrightError(
            "paths start inside `parameters`. To set them all, use updateNodeParameters with replace: true."
        )
    _record_extra_level_warning(batch, operation["nodeName"])
    return segments[1:]


def _has_parameters_key(node: Node) -> bool:
    return "parameters" in (node.get("parameters") or {}) or node.get("type") in _TYPES_WITH_PARAMETERS_KEY


def _record_extra_level_warning(batch: EditBatch, name: str) -> None:
    message = (
        "Paths start inside `parameters`, so that level was left out. Write it twice for a parameter of that name."
    )
    batch.findings.append(Finding("extra_parameters_level", "warning", message, name))


def _merge_values(stored: object, update: Any) -> Any:
    if not (isinstance(stored, dict) and isinstance(update, dict)):
        return update
    return {**stored, **{key: _merge_values(stored.get(key), value) for key, value in update.items()}}


def _store_parameters(batch: EditBatch, name: str, edited: JsonObject, redacted_parameters: JsonObject) -> None:
    batch.update_node(
        name,
        parameters=batch.restore_node_secrets(add_locator_flags(edited, redacted_parameters), batch.get_node(name)),
    )


def add_locator_flags(parameters: JsonObject, stored: JsonObject) -> JsonObject:
    """Return `parameters` with `__rl` added to each `{mode, value}` object that differs from `stored`.

    n8n recognizes a resource locator only by that flag.
    """

    def add_flags(value: Any, stored_value: Any) -> Any:
        if value == stored_value:
            return value
        if isinstance(value, list):
            stored_items = stored_value if isinstance(stored_value, list) else []
            return [
                add_flags(item, stored_items[index] if index < len(stored_items) else None)
                for index, item in enumerate(value)
            ]
        if not isinstance(value, dict):
            return value
        if "value" in value and isinstance(value.get("mode"), str) and value.keys() <= _LOCATOR_KEYS:
            return {"__rl": True, **value}
        return add_locator_flags(value, stored_value if isinstance(stored_value, dict) else {})

    return {key: add_flags(value, stored.get(key)) for key, value in parameters.items()}
