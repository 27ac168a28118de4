"""Format the findings of `check` as SARIF 2.1.0, which code hosts show as annotations."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from n8nwright import __version__
from n8nwright.admin.backup.validation import PUBLISHED_PREFIX
from n8nwright.admin.workflow_files import FileReport
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.validation.codes import load_finding_codes
from n8nwright.domain.workflow.findings import Finding

_LEVELS = {"error": "error", "warning": "warning", "setup": "note"}
_NAME_PROPERTY = re.compile(r"""\bname["']?\s*:\s*("(?:[^"\\\n]|\\.)*"|'[^'\n]*')""")
_PUBLISHED_PROPERTY = re.compile(r'"published"\s*:\s*\{')


def build_sarif_log(reports: Sequence[FileReport]) -> JsonObject:
    """Return the SARIF log of `reports`. Paths below the working directory are relative to it."""
    results = []
    for report in reports:
        if findings := [finding for workflow in report.workflows for finding in workflow.findings]:
            node_lines = _index_node_lines(report.path)
            results += [_build_result(report.path, finding, node_lines) for finding in findings]
    rules = [
        {"id": code, "shortDescription": {"text": load_finding_codes()[code].summary}}
        for code in sorted({result["ruleId"] for result in results})
    ]
    driver = {"name": "n8nwright", "version": __version__, "rules": rules}
    return {"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]}


def _build_result(path: Path, finding: Finding, node_lines: dict[tuple[bool, str], int]) -> JsonObject:
    node_line = node_lines.get((finding.message.startswith(PUBLISHED_PREFIX), finding.node_name or ""))
    region = {"startLine": finding.line or node_line or 1} | ({"startColumn": finding.column} if finding.column else {})
    location = ", ".join(filter(None, (finding.node_name and f"Node '{finding.node_name}'", finding.parameter_path)))
    return {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity],
        "message": {"text": f"{location}: {finding.message}" if location else finding.message},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": _build_uri(path)}, "region": region}}],
    }


def _build_uri(path: Path) -> str:
    path, root = path.resolve(), Path.cwd().resolve()
    return quote(bytes(path.relative_to(root)).replace(b"\\", b"/")) if path.is_relative_to(root) else path.as_uri()


def _index_node_lines(path: Path) -> dict[tuple[bool, str], int]:
    """Return the line of each `name` property in `path`, by whether it is in the published graph and by its value.

    Of equal names, the least indented is chosen, since a parameter can have the name of a node.
    """
    candidates: dict[tuple[bool, str], tuple[int, int]] = {}
    with suppress(OSError, UnicodeDecodeError):
        content, is_published = path.read_bytes(), False
        for number, line in enumerate(content.decode(json.detect_encoding(content)).split("\n"), 1):
            is_published = is_published or bool(_PUBLISHED_PROPERTY.search(line))
            for match in _NAME_PROPERTY.finditer(line):
                name = match[1][1:-1]
                with suppress(ValueError):
                    name = json.loads(match[1])
                candidate = (len(line) - len(line.lstrip()), number)
                candidates[is_published, name] = min(candidate, candidates.get((is_published, name), candidate))
    return {key: number for key, (_, number) in candidates.items()}
