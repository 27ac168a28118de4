"""Truncate a JSON value to a size in bytes. Redact it first, because a truncated secret may be undetectable."""

import json
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path
from n8nwright.limits import MAX_REPLY_BYTES

# A smaller part of a value is not informative.
_MIN_VALUE_BYTES = 300
_PRIORITY_KEYS = ("error", "errors", "message", "lastNodeExecuted", "itemCounts")


def encode_json(value: Any) -> tuple[Any, bytes]:
    """Return `value` made encodable as UTF-8, and its compact JSON. Lone surrogates, which n8n can send, become `?`."""
    try:
        return value, to_json(value)
    except PydanticSerializationError:
        content = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        return json.loads(content), content


def serialize_json(value: object) -> str:
    """Return `value` as compact JSON text."""
    return encode_json(value)[1].decode()


def get_json_size(value: object) -> int:
    """Return the size in bytes of `value` as compact JSON."""
    return len(encode_json(value)[1])


def estimate_json_size(value: object, max_bytes: int = MAX_REPLY_BYTES) -> int:
    """Return a lower bound of `get_json_size(value)`, and stop traversing `value` once that exceeds `max_bytes`.

    Serializing a large value holds the GIL, and so blocks other calls even from a thread.
    """
    size_bytes, pending = 0, [value]
    while pending and size_bytes <= max_bytes:
        if isinstance(value := pending.pop(), str):
            size_bytes += len(value) + 2
        elif isinstance(value, dict):
            size_bytes += 2 * len(value)
            pending += [*value, *value.values()]
        elif isinstance(value, list):
            size_bytes += len(value)
            pending += value
        else:
            size_bytes += 1
    return size_bytes


def _get_capped_size(value: object, max_bytes: int) -> int:
    """Return `get_json_size(value)` if it is at most `max_bytes`, and otherwise some larger number."""
    size_bytes = estimate_json_size(value, max_bytes)
    return size_bytes if size_bytes > max_bytes else get_json_size(value)


def truncate_text(text: str, max_bytes: int) -> str:
    """Return `text` truncated to `max_bytes` as a JSON string, with the number of omitted characters."""
    if len(text) <= max_bytes and get_json_size(text) <= max_bytes:
        return text
    prefix = _get_prefix(text[:max_bytes], max(max_bytes - 40, 0))
    return f"{prefix}... [{len(text) - len(prefix)} characters cut]"


def truncate_at_line(text: str, max_bytes: int) -> str:
    """Return the longest prefix of `text` within `max_bytes`, in whole lines if at least one fits."""
    prefix = _get_prefix(text[:max_bytes], max_bytes)
    return prefix if len(prefix) == len(text) else prefix[: prefix.rfind("\n") + 1] or prefix


def _get_prefix(text: str, max_bytes: int) -> str:
    while text and (size := get_json_size(text)) > max_bytes:
        text = text[: len(text) * max_bytes // size]
    return text


def truncate_json(value: Any, max_bytes: int, truncations: list[str] | None = None) -> Any:
    """Return `value` truncated to `max_bytes`, and describe each truncation in `truncations`."""
    return (
        value
        if _get_capped_size(value, max_bytes) <= max_bytes
        else _truncate_value(value, max_bytes, (), [] if truncations is None else truncations)
    )


def _truncate_value(value: Any, max_bytes: int, path: ParameterPath, truncations: list[str]) -> Any:
    if isinstance(value, str):
        truncations.append(f"{format_path(path)} is shortened")
        return truncate_text(value, max_bytes)
    if isinstance(value, list):
        return _truncate_list(value, max_bytes, path, truncations)
    return _truncate_object(value, max_bytes, path, truncations) if isinstance(value, dict) else value


def _truncate_list(items: list[Any], max_bytes: int, path: ParameterPath, truncations: list[str]) -> list[Any]:
    """Return the leading items that fit in `max_bytes`, or else a truncated first item."""
    result, remaining_bytes = [], max_bytes - 2
    for item in items:
        if (remaining_bytes := remaining_bytes - _get_capped_size(item, max_bytes) - 1) < 0:
            break
        result.append(item)
    if items and not result and max_bytes >= _MIN_VALUE_BYTES // 2:
        result = [_truncate_value(items[0], max_bytes - 2, (*path, 0), truncations)]
        result = result if get_json_size(result) <= max_bytes else []
    if len(result) < len(items):
        truncations.insert(0, f"{format_path(path)} has the first {len(result)} of {len(items)}")
    return result


def _truncate_object(fields: JsonObject, max_bytes: int, path: ParameterPath, truncations: list[str]) -> JsonObject:
    """Keep small fields whole and divide the remaining bytes among large ones. Priority keys get up to half first."""
    sizes = {key: _get_capped_size(value, max(max_bytes, _MIN_VALUE_BYTES)) for key, value in fields.items()}
    remaining_bytes, selected_keys = max_bytes - 2, []
    reserved_bytes = 0
    for key in sorted(fields, key=lambda key: key not in _PRIORITY_KEYS):
        if (
            reserved_bytes + (required_bytes := get_json_size(key) + 2 + min(sizes[key], _MIN_VALUE_BYTES))
            <= max_bytes - 2
        ):
            reserved_bytes += required_bytes
            remaining_bytes -= get_json_size(key) + 2
            selected_keys.append(key)
    if len(selected_keys) < len(fields):
        truncations.append(f"{format_path(path)} has {len(selected_keys)} of {len(fields)} fields")
    surplus_bytes = remaining_bytes - sum(min(sizes[key], _MIN_VALUE_BYTES) for key in selected_keys)
    result = {}
    for index, key in enumerate(sorted(selected_keys, key=lambda key: (key not in _PRIORITY_KEYS, sizes[key]))):
        remaining_count = len(selected_keys) - index
        min_bytes = min(sizes[key], _MIN_VALUE_BYTES)
        allowed_bytes = min_bytes + surplus_bytes // (
            min(remaining_count, 2) if key in _PRIORITY_KEYS else remaining_count
        )
        result[key] = (
            fields[key]
            if sizes[key] <= allowed_bytes
            else _truncate_value(fields[key], allowed_bytes, (*path, key), truncations)
        )
        surplus_bytes -= (sizes[key] if sizes[key] <= allowed_bytes else get_json_size(result[key])) - min_bytes
    return {key: result[key] for key in fields if key in result}
