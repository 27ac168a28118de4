"""Encode and parse JSON bodies, large ones without blocking other calls.

The `json` module holds the GIL until it finishes, except while it calls a Python function. So a large body is processed
in a thread, with a hook that does no other work.
"""

import asyncio
import codecs
import json
from dataclasses import dataclass
from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.limits import MEGABYTE

_THREADED_PARSE_BYTES = MEGABYTE // 2
_THREADED_ENCODE_ITEMS = 200
_SEPARATORS = (",", ":")


async def parse_body(content: bytes) -> Any:
    """Return the value of the JSON `content`, or raise `ValueError`."""
    if len(content) < _THREADED_PARSE_BYTES:
        return json.loads(content)
    return await asyncio.to_thread(parse_in_steps, content)


def parse_in_steps(content: bytes) -> Any:
    """Parse the JSON `content` in short steps, between which other threads can take the GIL."""
    text = ""
    chunks = (content[start : start + MEGABYTE] for start in range(0, len(content), MEGABYTE))
    for part in codecs.iterdecode(chunks, "utf-8-sig", "surrogatepass"):
        text += part  # CPython extends the string in place, where `join` would copy all parts in one step.
    return json.loads(text, object_hook=lambda value: value)


async def encode_body(body: object) -> bytes:
    """Return `body` as compact JSON."""
    if isinstance(body, dict) and any(map(_is_long_list, body.values())):
        return await asyncio.to_thread(_encode_in_steps, body)
    return json.dumps(body, separators=_SEPARATORS).encode()


@dataclass(slots=True)
class _ListItem:
    """A wrapper that makes the encoder call its `default` hook."""

    value: object


def _is_long_list(value: object) -> bool:
    return isinstance(value, list) and len(value) > _THREADED_ENCODE_ITEMS


def _encode_in_steps(body: JsonObject) -> bytes:
    wrapped = {key: list(map(_ListItem, value)) if _is_long_list(value) else value for key, value in body.items()}
    return json.dumps(wrapped, separators=_SEPARATORS, default=lambda item: item.value).encode()
