"""Read and write case files, which are YAML 1.2. An update keeps the comments and the layout."""

import io
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarbool import ScalarBoolean

from n8nwright import limits
from n8nwright.admin.saved_tests.model import SavedCase
from n8nwright.common.json_values import JsonObject, ParameterPath, format_path
from n8nwright.common.paths import write_atomically
from n8nwright.errors import N8nwrightError

# n8n accepts a request of 16 MB, in which the mocks are escaped JSON.
MAX_FILE_BYTES = 8 * limits.MEGABYTE
_TIMESTAMP_TAG = "tag:yaml.org,2002:timestamp"
_SUFFIXES = {".yaml", ".yml"}
_COMMENT_LINE = re.compile(r"^[ \t]*(#.*)$", re.MULTILINE)


class CaseFileError(N8nwrightError):
    """The case file `path` is invalid at `line`."""

    def __init__(self, path: Path, line: int, reason: str) -> None:
        """Build the message from `path`, `line` and `reason`."""
        super().__init__(f"{path}:{line}: {reason}")
        self.path = path
        self.line = line


class _UnquotedDate(str):
    """The text of a date that a file has without quotes, and that an update writes back the same way."""

    __slots__ = ()


class _Constructor(RoundTripConstructor):
    """Reads a date as a string, as JSON has it."""


_Constructor.add_constructor(_TIMESTAMP_TAG, lambda _, node: _UnquotedDate(node.value))


class _Representer(RoundTripRepresenter):
    """Writes a string with control characters in double quotes, since the other styles alter some line breaks."""

    def represent_text(self, text: str) -> Any:
        """Return the YAML node for `text`."""
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if text.isprintable() else '"')


_Representer.add_representer(str, _Representer.represent_text)
_Representer.add_representer(_UnquotedDate, lambda self, text: self.represent_scalar(_TIMESTAMP_TAG, str(text)))


def _create_yaml() -> YAML:
    yaml = YAML()
    yaml.Constructor, yaml.Representer = _Constructor, _Representer
    yaml.preserve_quotes, yaml.width = True, 100_000
    yaml.representer.ignore_aliases = lambda _: True
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


@dataclass(frozen=True)
class CaseFile:
    """A case file with its text, its YAML document and its validated content."""

    path: Path
    text: str
    document: Any
    case: SavedCase

    def build_error(self, location: ParameterPath, reason: str) -> CaseFileError:
        """Return the error for the value at `location`."""
        return CaseFileError(self.path, _find_line(self.document, location), reason)


def list_case_paths(root: Path) -> list[Path]:
    """Return `root` if it is a file, and otherwise the YAML files under it, except hidden ones."""
    if not root.is_dir():
        return [root]
    paths = []
    for parent, subdirectories, file_names in root.walk(on_error=_raise_error):
        subdirectories[:] = [name for name in subdirectories if name != "node_modules" and not name.startswith(".")]
        paths += [parent / name for name in file_names if not name.startswith(".")]
    return sorted(path for path in paths if path.suffix.lower() in _SUFFIXES)


def _raise_error(error: OSError) -> None:
    raise error


def load_case_file(path: Path) -> CaseFile:
    """Read and validate `path`. Raise `CaseFileError` with the line of the first problem."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CaseFileError(path, 1, f"The file is larger than {MAX_FILE_BYTES // limits.MEGABYTE} MB.")
        content = path.read_bytes()
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise CaseFileError(path, content.count(b"\n", 0, error.start) + 1, "Save the file as UTF-8.") from None
    except OSError as error:
        raise CaseFileError(path, 1, f"{error.strerror}.") from None
    return parse_case_file(path, text)


def parse_case_file(path: Path, text: str) -> CaseFile:
    """Parse and validate `text`, the content of `path`."""
    normalized = re.sub(r"\r\n?", "\n", text)
    try:
        document = _create_yaml().load(normalized)
        if not isinstance(document, dict):
            raise CaseFileError(path, 1, "A case is a mapping that starts with `format: 1` and `workflow: NAME`.")
        case = SavedCase.model_validate(_convert_to_json(path, document, document, (), set()))
    except MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed only later.
        is_unclosed = "quoted scalar" in str(error.context) or "flow" in str(error.context)
        mark = (error.context_mark if is_unclosed else None) or error.problem_mark or error.context_mark
        reason = ", ".join(filter(None, [error.context, error.problem]))
        raise CaseFileError(path, mark.line + 1, f"Invalid YAML: {reason}.") from None
    except ValidationError as error:
        first = min(error.errors(), key=lambda entry: entry["type"] == "missing")
        reason = "This key is unknown" if first["type"] == "extra_forbidden" else first["msg"]
        reason = re.sub(r"^Value error, | or instance of \w+", "", reason)
        label = format_path(first["loc"]) if first["loc"] else "The case"
        raise CaseFileError(path, _find_line(document, first["loc"]), f"{label}: {reason}.") from None
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        line = normalized.count("\n", 0, getattr(error, "position", 0)) + 1
        raise CaseFileError(path, line, f"Invalid YAML: {str(error).partition('\n')[0]}.") from None
    return CaseFile(path, text, document, case)


def _convert_to_json(path: Path, document: Any, value: Any, location: ParameterPath, visited_ids: set[int]) -> Any:
    """Return `value` with built-in types. An alias is refused, because an update would change both of its uses."""
    if isinstance(value, dict | list):
        if id(value) in visited_ids or getattr(value, "merge", None):
            raise CaseFileError(path, _find_line(document, location), "Write the value out instead of an alias.")
        visited_ids.add(id(value))
        entries = {
            key: _convert_to_json(path, document, entry, (*location, key), visited_ids)
            for key, entry in (value.items() if isinstance(value, dict) else enumerate(value))
        }
        return (
            list(entries.values()) if isinstance(value, list) else {_format_key(key): entries[key] for key in entries}
        )
    if value is None or isinstance(value, bool | ScalarBoolean):
        return None if value is None else bool(value)
    for scalar_type in (str, int, float):
        if isinstance(value, scalar_type) and not (isinstance(value, float) and not math.isfinite(value)):
            return scalar_type(value)
    raise CaseFileError(path, _find_line(document, location), "This is no JSON value. Put it in quotes.")


def _format_key(key: object) -> str:
    """Return `key` as a JSON key. `{{ x }}` without quotes is a mapping as a key, which is refused."""
    return str(key) if isinstance(key, str) else json.dumps(key)


def _find_line(document: Any, location: ParameterPath) -> int:
    """Return the line of the value at `location`, or of its closest ancestor that exists."""
    line, value = document.lc.line, document
    for key in location:
        try:
            line, value = value.lc.data[key][0], value[key]
        except AttributeError, LookupError, TypeError:
            break
    return int(line) + 1


def format_yaml(value: object) -> str:
    """Return `value` as YAML."""
    stream = io.StringIO()
    _create_yaml().dump(value, stream)
    return stream.getvalue()


def update_case_file(file: CaseFile, fields: JsonObject) -> None:
    """Write `file` with the top-level `fields` replaced. Values that are equal keep their spelling and comments."""
    for key, value in fields.items():
        if key in file.document:
            file.document[key] = _merge_value(file.document[key], value)
        else:
            file.document.insert(len(file.document) - ("expect" in file.document), key, value)
    text = format_yaml(file.document)
    # ruamel.yaml attaches a comment line to the value before it, which may have been removed.
    text += "".join(
        f"{comment.rstrip()}\n" for comment in _COMMENT_LINE.findall(file.text) if comment.rstrip() not in text
    )
    parse_case_file(file.path, text)
    content = text.replace("\n", "\r\n" if "\r\n" in file.text else "\n").encode()
    write_atomically(file.path.resolve(), content, file.path.stat().st_mode & 0o777)


def _merge_value(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        old_keys = {_format_key(key): key for key in old}
        for key in old_keys.keys() - new.keys():
            del old[old_keys[key]]
        for key, value in new.items():
            old_key = old_keys.get(key, key)
            old[old_key] = _merge_value(old[old_key], value) if key in old_keys else value
        return old
    if isinstance(old, list) and isinstance(new, list):
        while len(old) > len(new):
            old.pop()
        for index, value in enumerate(new[: len(old)]):
            old[index] = _merge_value(old[index], value)
        old.extend(new[len(old) :])
        return old
    return old if old == new and isinstance(old, bool) == isinstance(new, bool) else new
