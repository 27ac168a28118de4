"""Edit TOML one statement at a time.

In a whole file, tomlkit attaches the comment above a table to the previous table, and so moves or drops it.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit

from n8nwright.admin.config_files import ConfigDocument, KeyPath

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*+"|'[^']*+\''''
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\[\]{{}}\n]", re.DOTALL)
_KEY = re.compile(rf"\s*(\[*)((?:{_STRING}|[^=\]#\"'\s]|[ \t])++)")


@dataclass
class _Statement:
    """A table header, a key-value pair, or a line with neither."""

    text: str
    table: KeyPath
    keys: KeyPath = ()

    @property
    def is_header(self) -> bool:
        return bool(self.keys) and self.keys == self.table


class TomlDocument(ConfigDocument):
    """A TOML document that is edited as a list of statements."""

    def render_text(self) -> str:
        """Return the text with all edits applied."""
        return "".join(statement.text for statement in self._statements)

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            return tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            end = f"line {len(text.splitlines())}, the end"
            raise self.build_error(str(error).replace("end of document", end)) from error

    def _load(self, text: str) -> None:
        self._statements = list(_parse_statements(text))

    def _set(self, keys: KeyPath, value: Any) -> None:
        if self._edit_within_value(keys, lambda parent: parent.update({keys[-1]: value})):
            return
        self._remove(keys)
        sibling_indexes = [
            index
            for index, statement in enumerate(self._statements)
            if statement.keys and _has_prefix(statement.keys, keys[:-1]) and _has_prefix(keys[:-1], statement.table)
        ]
        if isinstance(value, dict) or not (sibling_indexes or len(keys) == 1):
            for key in reversed(keys):
                value = {key: value}
            self._insert_statements(len(self._statements), (), "\n" * bool(self._statements) + tomlkit.dumps(value))
        else:
            index, table = (
                (sibling_indexes[-1] + 1, self._statements[sibling_indexes[-1]].table) if sibling_indexes else (0, ())
            )
            key = ".".join(tomlkit.key(part).as_string() for part in keys[len(table) :])
            self._insert_statements(index, table, f"{key} = {tomlkit.item(value).as_string()}\n")

    def _extend(self, keys: KeyPath, values: Sequence[Any]) -> None:
        self._edit_within_value(keys, lambda parent: parent[keys[-1]].extend(values))

    def _remove(self, keys: KeyPath) -> None:
        remaining: list[_Statement] = []
        for statement in self._statements:
            if not _has_prefix(statement.keys, keys):
                remaining.append(statement)
            elif statement.is_header and remaining and not remaining[-1].text.strip():
                remaining.pop()
        self._statements = remaining
        self._edit_within_value(keys, lambda parent: parent.pop(keys[-1]))

    def _edit_within_value(self, keys: KeyPath, edit: Callable[[Any], object]) -> bool:
        """Apply `edit` to the parent of `keys` if one statement's value is or contains it.

        Return whether such a statement exists.
        """
        for statement in self._statements:
            if statement.keys and not statement.is_header and _has_prefix(keys, statement.keys):
                parsed = tomlkit.parse(statement.text)
                parent: Any = parsed
                for key in keys[len(statement.table) : -1]:
                    parent = parent[key]
                edit(parent)
                statement.text = re.sub(r"\r?\n", self._newline, parsed.as_string())
                return True
        return False

    def _insert_statements(self, index: int, table: KeyPath, text: str) -> None:
        if index and not self._statements[index - 1].text.endswith("\n"):
            self._statements[index - 1].text += self._newline
        self._statements[index:index] = _parse_statements(text.replace("\n", self._newline), table)


def _has_prefix(keys: KeyPath, prefix: KeyPath) -> bool:
    return keys[: len(prefix)] == prefix


def _parse_statements(text: str, table: KeyPath = ()) -> Iterator[_Statement]:
    """Yield the statements of `text`, which must be valid TOML."""
    for statement_text in _split_statements(text):
        if not (match := _KEY.match(statement_text)) or not match[2].strip():
            yield _Statement(statement_text, table)
        elif match[1]:
            table = _parse_dotted_key(match[2])
            yield _Statement(statement_text, table, table)
        else:
            yield _Statement(statement_text, table, table + _parse_dotted_key(match[2]))


def _split_statements(text: str) -> Iterator[str]:
    """Split `text` at each newline outside strings and brackets."""
    start = depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and not depth:
            yield text[start : token.end()]
            start = token.end()
    if text[start:]:
        yield text[start:]


def _parse_dotted_key(dotted_key: str) -> KeyPath:
    keys, inner = [], tomllib.loads(f"{dotted_key} = 0")
    while inner:
        [(key, inner)] = inner.items()
        keys.append(key)
    return tuple(keys)
