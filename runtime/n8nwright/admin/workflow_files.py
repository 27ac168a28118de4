"""Find workflow files, validate them, and write repairs back in their original format."""

import difflib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from n8nwright import limits
from n8nwright.admin.backup import validation
from n8nwright.admin.config_files.jsonc import JsonDocument
from n8nwright.common import paths
from n8nwright.domain.editing.repairs import repair_workflow
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.validator import check_code
from n8nwright.domain.workflow.findings import Finding
from n8nwright.errors import LimitExceededError, N8nwrightError

CODE_SUFFIXES = (".js", ".mjs", ".ts")
_SDK_IMPORT, _DEFAULT_EXPORT = "@n8n/workflow-sdk", re.compile(r"\bexport\s+default\b")
_WORKFLOW_EXPRESSION = re.compile(r"(?<![.\w])workflow\s*\(|\btypeVersion\b")
# `n8n export:workflow --all` puts a whole instance into one file.
_MAX_FILE_BYTES = 16 * limits.MAX_REQUEST_BYTES


class WorkflowReport(NamedTuple):
    """The name and findings of one workflow in a file."""

    name: str | None
    findings: list[Finding]


class FileReport(NamedTuple):
    """The reports of a file's workflows, and the diff of any repairs."""

    path: Path
    workflows: list[WorkflowReport]
    diff: str = ""


def iter_workflow_files(directory: Path) -> Iterator[Path]:
    """Yield the files under `directory` that are or may be workflows, skipping package.json and similar."""
    errors: list[OSError] = []
    for parent, subdirectories, file_names in os.walk(directory, onerror=errors.append):
        subdirectories[:] = sorted(
            name for name in subdirectories if name != "node_modules" and not name.startswith(".")
        )
        for path in (Path(parent, name) for name in sorted(file_names) if not name.startswith(".")):
            if path.suffix.lower() in (".json", *CODE_SUFFIXES) and _may_contain_workflow(path):
                yield path
    yield from (Path(error.filename) for error in errors)


def _may_contain_workflow(path: Path) -> bool:
    """Return False only if the content of `path` is readable and is something other than a workflow."""
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            return True
        if not path.is_file():
            return False
        content = path.read_bytes()
    except OSError:
        return True
    text = content.decode(json.detect_encoding(content), "replace")
    if path.suffix.lower() in CODE_SUFFIXES:
        return _SDK_IMPORT in text or bool(_DEFAULT_EXPORT.search(text) and _WORKFLOW_EXPRESSION.search(text))
    if '"nodes"' in text and re.search(r'"connections"|"typeVersion"|"n8n-nodes-base\.', text):
        return True
    try:
        return any(map(_has_workflow_keys, extract_workflows(json.loads(text))))
    except ValueError, RecursionError:
        return not _is_commented_json(path, text)


def _has_workflow_keys(value: object) -> bool:
    if not isinstance(value, dict) or value.keys() & {"edges", "links"}:
        return False
    has_graph = "nodes" in value or isinstance(value.get("connections"), dict)
    return has_graph and bool(value.keys() & {"name", "pinData", "versionId"})


def _is_commented_json(path: Path, text: str) -> bool:
    """Return whether `text` is a configuration with comments or trailing commas, such as tsconfig.json."""
    try:
        document = JsonDocument(path, text).data
    except N8nwrightError:
        return False
    return bool(text.strip()) and not _has_workflow_keys(document)


def read_limited_file(path: Path) -> bytes:
    """Return the content of the workflow file `path`, or raise `LimitExceededError` if it is too large."""
    with path.open("rb") as file:
        content = file.read(_MAX_FILE_BYTES + 1)
    if len(content) > _MAX_FILE_BYTES:
        raise LimitExceededError(
            f"Larger than {_MAX_FILE_BYTES // limits.MEGABYTE} MB. Export with --separate.", limit=_MAX_FILE_BYTES
        )
    return content


def decode_text(content: bytes) -> str:
    """Return the text of a workflow file in any Unicode encoding, such as the UTF-16 that Windows PowerShell writes."""
    return content.decode(json.detect_encoding(content))


def check_file(path: Path, catalog: Catalog, fix: bool) -> FileReport:
    """Validate the workflows in `path`, and repair them if `fix` is true.

    An unreadable file is reported as a finding, so that the remaining files are still checked.
    """

    def report_unreadable(message: str, line: int | None = None, column: int | None = None) -> FileReport:
        return FileReport(
            path, [WorkflowReport(None, [Finding("unreadable_file", "error", message, line=line, column=column)])]
        )

    try:
        content = read_limited_file(path)
        encoding = json.detect_encoding(content)
        text = content.decode(encoding)
        if path.suffix.lower() in CODE_SUFFIXES or (path.suffix.lower() != ".json" and text.lstrip()[:1] not in "[{"):
            program = check_code(text, catalog)
            findings = validation.list_program_findings(program)
            return FileReport(path, [WorkflowReport(_get_workflow_name(program.workflow), findings)])
        document = json.loads(text, parse_constant=_reject_constant)
    except UnicodeDecodeError as error:
        return report_unreadable(f"Byte {error.start} is not {error.encoding}. Save the file as UTF-8.")
    except json.JSONDecodeError as error:
        return report_unreadable(f"Not JSON: {describe_json_error(error)}", error.lineno, error.colno)
    except RecursionError:
        return report_unreadable(f"Nested deeper than {limits.MAX_NESTING_DEPTH} levels.")
    except (OSError, ValueError, LimitExceededError) as error:
        return report_unreadable(str(error))

    workflows = extract_workflows(document)
    graphs = (graph for workflow in workflows for graph in validation.iter_graphs(workflow))
    repair_count = sum(len(repair_workflow(graph, catalog)) for graph in graphs) if fix else 0
    diff = rewrite_file(path, text, encoding, document) if repair_count else ""
    return FileReport(
        path,
        [
            WorkflowReport(_get_workflow_name(workflow), validation.check_document(workflow, catalog))
            for workflow in workflows
        ],
        diff,
    )


def describe_json_error(error: json.JSONDecodeError) -> str:
    """Return the cause of `error` or its correction, as the end of a sentence."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not before and not after:
        return "the file is empty."
    if after.startswith("```"):
        return "remove the ``` lines of Markdown."
    if after.startswith(("//", "/*", "#")):
        return "remove the comment."
    if (before.endswith(",") and after.startswith(("}", "]"))) or "trailing comma" in error.msg:
        return "remove the comma before the closing bracket."
    return f"{error.msg}. Correct it, or export the workflow again."


def _reject_constant(name: str) -> NoReturn:
    raise ValueError(f"Not JSON: {name} is not a number that n8n can parse.")


def extract_workflows(document: Any) -> list[Any]:
    """Return the workflows in `document`, removing the wrappers that n8n's APIs and template pages add."""
    while isinstance(document, dict) and "connections" not in document and document.keys() & {"data", "workflow"}:
        document = document["workflow" if "workflow" in document else "data"]
    return document if isinstance(document, list) and document else [document]


def _get_workflow_name(workflow: object) -> str | None:
    name = workflow.get("name") if isinstance(workflow, dict) else None
    return name if isinstance(name, str) else None


def rewrite_file(path: Path, text: str, encoding: str, document: object) -> str:
    """Write `document` to `path` with the encoding, indentation and line endings of `text`, and return the diff."""
    indent = re.match(r"\s*[\[{]\r?\n([ \t]*)", text)
    new_text = json.dumps(
        document, indent=indent and indent[1], separators=None if indent else (",", ":"), ensure_ascii=text.isascii()
    )
    new_text = new_text.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[len(text.rstrip()) :]
    paths.write_atomically(path.resolve(), new_text.encode(encoding, "backslashreplace"), path.stat().st_mode & 0o777)
    # Format both sides identically, so that a single-line file also gets a readable diff.
    before, after = (
        json.dumps(json.loads(content), indent=2, ensure_ascii=False).splitlines() for content in (text, new_text)
    )
    return "\n".join(difflib.unified_diff(before, after, str(path), f"{path} (fixed)", lineterm=""))
