"""Read and write a node's parameters by JSON Pointer (RFC 6901)."""

import re
from typing import Any

from n8nwright import limits
from n8nwright.common.text_matching import format_suggestion
from n8nwright.errors import LimitExceededError, N8nwrightError

_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")


def parse_pointer(pointer: str) -> list[str]:
    """Return the unescaped segments of `pointer`, or raise an error if it is malformed."""
    if not pointer.startswith("/"):
        suggestion = "/" + re.sub(r"[.\[\]]+", "/", pointer).strip("/")
        raise N8nwrightError(
            f"path '{pointer}' is not a JSON Pointer, which starts with '/'. Did you mean '{suggestion}'?"
        )
    segments = pointer[1:].split("/")
    if "" in segments or re.search(r"~(?![01])", pointer):
        raise N8nwrightError(
            f"path '{pointer}' has an empty step or a stray '~'. In a key, write '/' as ~1 and '~' as ~0."
        )
    if len(segments) > limits.MAX_NESTING_DEPTH:
        raise LimitExceededError(
            f"the path is nested deeper than the limit of {limits.MAX_NESTING_DEPTH}.", limit=limits.MAX_NESTING_DEPTH
        )
    return [segment.replace("~1", "/").replace("~0", "~") for segment in segments]


def _format_pointer(segments: list[str]) -> str:
    return "".join("/" + segment.replace("~", "~0").replace("/", "~1") for segment in segments)


def get_value(value: Any, segments: list[str]) -> Any:
    """Return the part of `value` at `segments`, or raise an error if there is none."""
    for depth, segment in enumerate(segments):
        if isinstance(value, list):
            value = value[_parse_index(segments, depth, len(value), len(value) - 1)]
        elif isinstance(value, dict) and segment in value:
            value = value[segment]
        else:
            keys = list(value) if isinstance(value, dict) else []
            hint = format_suggestion(segment, keys) or (f" The keys there: {', '.join(keys[:20])}." if keys else "")
            raise N8nwrightError(f"nothing is stored at '{_format_pointer(segments[: depth + 1])}'.{hint}")
    return value


def set_value(container: Any, segments: list[str], value: object, depth: int = 0) -> Any:
    """Return a copy of `container` with `value` at `segments`.

    Missing objects are created, and `-` or the next index appends to a list.
    """
    if depth == len(segments):
        return value
    segment, parent_pointer = segments[depth], _format_pointer(segments[:depth])
    if isinstance(container, list):
        index = len(container) if segment == "-" else _parse_index(segments, depth, len(container), len(container))
        item = container[index] if index < len(container) else None
        return [*container[:index], set_value(item, segments, value, depth + 1), *container[index + 1 :]]
    if container is None:
        if segment == "-" or _INDEX.fullmatch(segment):
            raise N8nwrightError(
                f"there is no list at '{parent_pointer}' yet. Set '{parent_pointer}' to the whole list."
            )
        container = {}
    if not isinstance(container, dict):
        raise N8nwrightError(
            f"'{parent_pointer}' holds a single value, with no '{segment}' inside. Set '{parent_pointer}' itself."
        )
    if re.fullmatch(r".+\[\d+\]", segment) and segment not in container:
        raise N8nwrightError(
            f"a list index is a step of its own. Did you mean '{parent_pointer}/{segment[:-1].replace('[', '/')}'?"
        )
    return {**container, segment: set_value(container.get(segment), segments, value, depth + 1)}


def _parse_index(segments: list[str], depth: int, length: int, max_index: int) -> int:
    if not _INDEX.fullmatch(segments[depth]) or int(segments[depth]) > max_index:
        raise N8nwrightError(
            f"'{_format_pointer(segments[:depth])}' is a list of {length}, counted from 0: it has no "
            f"'{segments[depth]}'."
        )
    return int(segments[depth])
