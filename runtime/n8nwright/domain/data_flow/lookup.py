"""Look up a read in a shape, and find the fields that the reader may have meant."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from n8nwright.domain.data_flow.reads import Read
from n8nwright.domain.data_flow.shapes import EACH_ELEMENT, EMPTY_OBJECT, MAX_FIELDS, UNKNOWN, FieldPath, Shape

# The properties that JavaScript and n8n's expressions provide on every value.
_BUILT_IN_PROPERTIES = {"constructor", "toString", "hasOwnProperty", "valueOf", "toJSON"}
_MAX_SEARCHED_OBJECTS = 50


class Unresolved(NamedTuple):
    """The first segment of a path that a shape does not list."""

    # absent: no item has it. wrong_type: its parent is not an object. unlisted: its parent is open or unknown.
    reason: Literal["absent", "wrong_type", "unlisted"]
    segment_index: int
    parent: Shape


def find_unresolved_segment(shape: Shape, path: FieldPath) -> Unresolved | None:
    """Return where the lookup of `path` in `shape` fails, or None if `shape` lists the whole path."""
    for index, segment in enumerate(path):
        if segment in _BUILT_IN_PROPERTIES:
            return None
        if isinstance(segment, int):
            if shape.type == "object" and shape.is_closed and segment != EACH_ELEMENT:
                if str(segment) not in shape.fields:
                    return Unresolved("wrong_type", index, shape)
                shape = shape.fields[str(segment)]
            else:
                shape = shape.element or UNKNOWN
        elif segment in shape.fields:
            shape = shape.fields[segment]
        elif shape.type in ("string", "array") and (segment == "length" or segment.isdecimal()):
            return None
        elif shape.type in ("string", "number", "boolean", "array"):
            return Unresolved("wrong_type", index, shape)
        else:
            return Unresolved("absent" if shape.is_closed else "unlisted", index, shape)
    return None


def find_unresolved_read(shape: Shape, read: Read) -> Unresolved | None:
    """Return where `read` fails in `shape`, the `json` or `binary` of its item, or None if it is found or optional."""
    unresolved = find_unresolved_segment(EMPTY_OBJECT if read.omits_json else shape, read.path)
    return unresolved if unresolved and unresolved.segment_index >= read.guarded_length else None


@lru_cache(maxsize=4 * MAX_FIELDS)
def _normalize_name(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def find_misspelled_field(name: str, shape: Shape) -> str | None:
    """Return the field of `shape` that differs from `name` only in case, in separators or by one edit."""
    matches = process.extract(name, list(shape.fields), scorer=OSA.distance, processor=_normalize_name, score_cutoff=1)
    for candidate, distance, _ in matches:
        # A short name or a numbered one is often one edit away from another real field.
        is_long = max(len(name), len(candidate)) > 3
        if not distance or (is_long and re.sub(r"\D", "", name) == re.sub(r"\D", "", candidate)):
            return candidate
    return None


def is_name_variant(first: str, second: str) -> bool:
    """Return whether two names differ only in case, separators or a plural `s`, as real fields often do."""
    return _normalize_name(first).removesuffix("s") == _normalize_name(second).removesuffix("s")


def find_nested_field(name: str, shape: Shape) -> FieldPath | None:
    """Return the shortest path in `shape` that ends in the field `name`, or None."""

    def iter_descendants() -> Iterator[tuple[FieldPath, Shape]]:
        pending: list[tuple[FieldPath, Shape]] = [((), shape)]
        for path, parent in pending:
            yield path, parent
            pending += [((*path, key), child) for key, child in parent.fields.items() if child.depth]
            if parent.element:
                pending.append(((*path, 0), parent.element))

    descendants = islice(iter_descendants(), _MAX_SEARCHED_OBJECTS)
    return next(((*path, name) for path, parent in descendants if name in parent.fields), None)
