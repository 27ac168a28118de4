"""Types and helpers for reading, changing and describing JSON values."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def shorten_text(text: str, max_length: int) -> str:
    """Return `text`, or its start and an ellipsis if it has more than `max_length` characters."""
    return text if len(text) <= max_length else f"{text[: max_length - 1]}…"


def format_value_preview(value: object, limit: int = 40) -> str:
    """Format `value` for a message, truncated to `limit` characters."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    text = shorten_text(text, limit)
    return f"'{text}'" if isinstance(value, str) else text


def format_value_list(values: Iterable[object], limit: int = 16) -> str:
    """Join the first `limit` distinct `values` with commas, followed by the number of remaining ones."""
    names = list(
        dict.fromkeys(value if isinstance(value, str) and value else format_value_preview(value) for value in values)
    )
    return ", ".join(names[:limit]) + (f" and {len(names) - limit} more" if len(names) > limit else "")


def describe_json_type(value: object) -> str:
    """Return a phrase for the JSON type of `value`, without the value itself, which may be a secret."""
    descriptions = {dict: "an object", list: "a list", str: "a string", bool: "a boolean", type(None): "null"}
    return descriptions.get(type(value), "a number")


def get_value_at(value: Any, path: ParameterPath) -> Any:
    """Return the part of `value` at `path`."""
    for segment in path:
        value = value[segment]
    return value


def replace_values[Json](value: Json, replacements: Mapping[ParameterPath, object]) -> Json:
    """Return a copy of `value` with `replacements` applied. Only the containers along their paths are copied."""
    root: list[Any] = [value]
    copied_ids = set()
    for path, replacement in replacements.items():
        container: Any = root
        *parent_path, last_segment = 0, *path
        for segment in parent_path:
            if id(container[segment]) not in copied_ids:
                container[segment] = (
                    dict(container[segment]) if isinstance(container[segment], dict) else list(container[segment])
                )
                copied_ids.add(id(container[segment]))
            container = container[segment]
        container[last_segment] = replacement
    result: Json = root[0]
    return result


type JsonObject = dict[str, Any]


# Keys and list indexes, relative to a node's `parameters`.
type ParameterPath = tuple[str | int, ...]


def iter_strings(value: object, path: ParameterPath = ()) -> Iterator[tuple[ParameterPath, str]]:
    """Yield the path and text of every string in `value`."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from iter_strings(item, (*path, key))


def format_path(path: ParameterPath) -> str:
    """Format `path` as in `rules.values[0].outputKey`."""
    return "".join(f"[{segment}]" if isinstance(segment, int) else f".{segment}" for segment in path).removeprefix(".")


def drop_none_values(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return `fields` without the entries whose value is None."""
    return {key: value for key, value in fields.items() if value is not None}


def coerce_to_dict(value: object) -> JsonObject:
    """Return `value` if it is an object, and otherwise an empty one."""
    return value if isinstance(value, dict) else {}
