"""Repair the quoting errors that n8n tolerates, and map offsets in the result back to the original source."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class TextEdit(NamedTuple):
    """A replacement of `removed_length` bytes at `offset` by `inserted`."""

    offset: int
    removed_length: int
    inserted: bytes


def apply_edits(data: bytes, edits: list[TextEdit]) -> bytes:
    """Return `data` with `edits` applied. The edits must be sorted by offset."""
    fragments, copied_until = [], 0
    for offset, removed_length, inserted in edits:
        fragments += [data[copied_until:offset], inserted]
        copied_until = offset + removed_length
    return b"".join([*fragments, data[copied_until:]])


def get_original_offset(offset: int, edits: list[TextEdit]) -> int:
    """Map `offset` in the edited source to the offset before `edits` were applied."""
    for edit in edits:
        if edit.offset >= offset:
            break
        offset = max(edit.offset, offset - len(edit.inserted) + edit.removed_length)
    return offset


_SKIPPED = rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]++|\\.)*+"?"""
# Each pattern consumes everything up to the next character that may need a repair.
_SKIP_TO_TEMPLATE = re.compile(rb"""(?:[^`'"/]++|'(?:[^'\\\n]++|\\.)*+'?|%b|/)*+""" % _SKIPPED, re.S)
_SKIP_TO_ANY_ERROR = re.compile(rb"""(?:[^`'"/\\i]++|(?!\bimport\s)i|%b|/)*+""" % _SKIPPED, re.S)
_IMPORT = re.compile(rb"""import\s[\w\s{},*$]{0,1000}+['"][^'"\n]*['"];?""")
_TEMPLATE_TOKEN = re.compile(rb"\\.|`|\$\{|\}", re.S)
_STRING_TOKEN = re.compile(
    rb"""(?P<reference>\$\((?:\\\\)?'[^\n]{0,160}?'\)|\['[^\n]{0,160}?'\])|\\.|(?P<apostrophe>(?<=[a-zA-Z])'(?=[a-z]))|'|\n""",
    re.S,
)
_QUOTE_OR_ESCAPE = re.compile(rb"\\\\'|\\.|'", re.S)
_JSON_ESCAPES = {b"\\n": b"\n", b"\\r": b"\r", b"\\t": b"\t", b'\\"': b'"', b"\\\\": b"\\"}


def find_quoting_errors(data: bytes, *, has_syntax_error: bool) -> list[TextEdit]:
    """Return the edits that escape each `${...}` in `data` that is meant for run time.

    With `has_syntax_error`, also repair unescaped quotes, imports and JSON-escaped line breaks.
    """
    edits: list[TextEdit] = []
    skip_pattern = _SKIP_TO_ANY_ERROR if has_syntax_error else _SKIP_TO_TEMPLATE
    offset = 0
    while (match := skip_pattern.match(data, offset)) and (offset := match.end()) < len(data):
        if data.startswith(b"`", offset):
            offset = _repair_template(data, offset + 1, edits)
        elif data.startswith(b"'", offset):
            offset = _repair_string(data, offset + 1, edits)
        # An import may name TypeScript types, which is invalid JavaScript.
        elif import_match := _IMPORT.match(data, offset):
            edits.append(TextEdit(offset, len(import_match[0]), b""))
            offset = import_match.end()
        elif unescaped := _JSON_ESCAPES.get(data[offset : offset + 2]):
            edits.append(TextEdit(offset, 2, unescaped))
            offset += 2
        else:
            offset += 1
    return edits


_RUNTIME_SUBSTITUTION = re.compile(rb"\s{0,80}\$|\{")


def _repair_template(data: bytes, start: int, edits: list[TextEdit]) -> int:
    depth, in_inner_template = 0, False
    for token in _TEMPLATE_TOKEN.finditer(data, start):
        if token[0] == b"\\`":
            in_inner_template = not in_inner_template
        elif token[0] == b"${":
            if (in_inner_template and not depth) or _RUNTIME_SUBSTITUTION.match(data, token.end()):
                edits.append(TextEdit(token.start(), 0, b"\\"))
            else:
                depth += 1
        elif token[0] == b"}" and depth:
            depth -= 1
        elif token[0] == b"`" and not depth:
            return token.end()
    return len(data)


def _repair_string(data: bytes, start: int, edits: list[TextEdit]) -> int:
    for token in _STRING_TOKEN.finditer(data, start):
        if token.lastgroup:
            edits.extend(_escape_quotes(data, *token.span()))
        elif token[0] in (b"'", b"\n"):
            return token.end()
    return len(data)


def _escape_quotes(data: bytes, start: int, end: int) -> Iterator[TextEdit]:
    for token in _QUOTE_OR_ESCAPE.finditer(data, start, end):
        if token[0] in (b"'", b"\\\\'"):
            yield TextEdit(token.start(), len(token[0]), b"\\'")
