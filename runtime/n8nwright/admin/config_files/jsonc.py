"""Edit JSON that may contain comments and trailing commas."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from n8nwright.admin.config_files import ConfigDocument, KeyPath

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
# Each pattern first skips as much as it can in one match, because Claude Code's file grows to megabytes.
_COMMENT = re.compile(rf"(?:{_STRING}|[^\"/]++)++|(//[^\r\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"(?:{_STRING}|[\[{{](?:\s*+,)?|[^\",\[{{]++|,(?!\s*+[\]}}]))++|(,)")
_SEPARATOR = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | None
    start: int
    value_start: int
    end: int


class JsonDocument(ConfigDocument):
    """A JSON document that is edited by splicing its text."""

    def render_text(self) -> str:
        """Return the text with all edits applied."""
        return self._text

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            data = json.loads(_blank_trailing_commas(_blank_matches(_COMMENT, text)).rstrip() or "{}")
        except json.JSONDecodeError as error:
            raise self.build_error(f"line {error.lineno}, column {error.colno} is not JSON ({error.msg})") from error
        except (RecursionError, ValueError) as error:
            raise self.build_error("it is nested too deeply, or holds too long a number") from error
        if not isinstance(data, dict):
            raise self.build_error("line 1 must open a JSON object")
        return data

    def _load(self, text: str) -> None:
        self._text = text
        # Offsets are identical in all three versions of the text.
        self._uncommented = _blank_matches(_COMMENT, text)
        self._strict_json = _blank_trailing_commas(self._uncommented)
        if not self._strict_json.strip():
            self._load(f"{text.rstrip()}{self._newline}{{}}{self._newline}".lstrip())
        indent_match = re.search(r'^([ \t]+)"', self._strict_json, re.MULTILINE)
        self._indent_unit = indent_match[1] if indent_match else "  "

    def update(self, keys: KeyPath, entries: dict[str, Any]) -> None:
        """Set each of `entries` at `keys`. New entries are added in one pass, since there may be hundreds."""
        if entries and self.get(*keys) is None:
            self.set(keys, entries)
            return
        existing_entries = self.get_container(dict, *keys)
        super().update(keys, {key: value for key, value in entries.items() if key in existing_entries})
        if new_entries := {key: value for key, value in entries.items() if key not in existing_entries}:
            self._append_members(keys, new_entries)
            existing_entries.update(new_entries)

    def _set(self, keys: KeyPath, value: Any) -> None:
        if keys[-1] in self.get(*keys[:-1]):
            member = self._find_member(keys)
            self._splice_text(
                member.value_start, member.end, self._serialize_value(value, self._get_indent_at(member.start))
            )
        else:
            self._append_members(keys[:-1], {keys[-1]: value})

    def _extend(self, keys: KeyPath, values: Sequence[Any]) -> None:
        self._append_members(keys, list(values))

    def _remove(self, keys: KeyPath) -> None:
        while True:  # A key may be duplicated.
            members, _ = self._parse_members(self._find_value_offset(keys[:-1]))
            if not (member := next((candidate for candidate in members if candidate.key == keys[-1]), None)):
                return
            trailing_comma = self._find_comma_after(member.end)
            if trailing_comma is not None:
                self._splice_text(trailing_comma, trailing_comma + 1, "")
            preceding_text = self._text[: member.start].rstrip(" \t")
            rest_of_line = re.compile(r"[ \t]*\r?\n").match(self._text, member.end)
            if preceding_text.endswith("\n") and rest_of_line:
                self._splice_text(len(preceding_text), rest_of_line.end(), "")
            else:
                self._splice_text(member.start, member.end, "")
            if trailing_comma is None and len(members) > 1 and (comma := self._find_comma_after(members[-2].end)):
                self._splice_text(comma, comma + 1, "")

    def _append_members(self, keys: KeyPath, new_members: dict[str, Any] | list[Any]) -> None:
        opening_offset = self._find_value_offset(keys)
        members, closing_offset = self._parse_members(opening_offset)
        indent = self._get_indent_at(opening_offset)
        lines = self._serialize_value(new_members, indent)[1:-1].rstrip()
        # Insert after any comment, so that it stays next to the member that it describes.
        end = len(self._text[:closing_offset].rstrip())
        self._splice_text(end, closing_offset, lines + self._newline + indent)
        if members and self._find_comma_after(members[-1].end) is None:
            self._splice_text(members[-1].end, members[-1].end, ",")

    def _find_value_offset(self, keys: KeyPath) -> int:
        return self._find_member(keys).value_start if keys else self._strict_json.index("{")

    def _find_member(self, keys: KeyPath) -> _Member:
        """Return the member at `keys`. If a key is duplicated, the last occurrence applies."""
        members, _ = self._parse_members(self._find_value_offset(keys[:-1]))
        return next(member for member in reversed(members) if member.key == keys[-1])

    def _parse_members(self, opening_offset: int) -> tuple[list[_Member], int]:
        """Return the members of the object or array at `opening_offset`, and the offset of its closing bracket."""
        members, start = [], self._skip_separators(opening_offset + 1)
        while self._strict_json[start] not in "]}":
            key, value_start = None, start
            if self._strict_json[opening_offset] == "{":
                key, end = _DECODER.raw_decode(self._strict_json, start)
                value_start = self._skip_separators(end)
            _, end = _DECODER.raw_decode(self._strict_json, value_start)
            members.append(_Member(key, start, value_start, end))
            start = self._skip_separators(end)
        return members, start

    def _skip_separators(self, offset: int) -> int:
        match = _SEPARATOR.match(self._strict_json, offset)
        return match.end() if match else offset

    def _find_comma_after(self, offset: int) -> int | None:
        comma = re.compile(r"\s*,").match(self._uncommented, offset)
        return comma.end() - 1 if comma else None

    def _get_indent_at(self, offset: int) -> str:
        line = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _serialize_value(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self._indent_unit, ensure_ascii=False).replace("\n", self._newline + indent)

    def _splice_text(self, start: int, end: int, replacement: str) -> None:
        self._text, self._uncommented = (
            text[:start] + replacement + text[end:] for text in (self._text, self._uncommented)
        )
        self._strict_json = _blank_trailing_commas(self._uncommented)


def _blank_trailing_commas(text: str) -> str:
    # Most files have no trailing comma, which this search detects much faster.
    return _blank_matches(_TRAILING_COMMA, text) if re.search(r",\s*+[\]}]", text) else text


def _blank_matches(pattern: re.Pattern[str], text: str) -> str:
    """Replace the first group of each match of `pattern` with spaces, preserving line and column numbers."""
    return pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[1]) if match[1] else match[0], text)
