"""Format the differences between two workflows as lines of text, by node and parameter."""

import json
from collections.abc import Collection, Iterator

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.diff import diff_workflows
from n8nwright.domain.workflow.model import Workflow


def format_workflow_diff(before: Workflow, after: Workflow, known_secrets: Collection[str] = ()) -> list[str]:
    """Return a line for each change from `before` to `after`, with secrets redacted."""
    try:
        diff = diff_workflows(before, after, known_secrets)
    except AttributeError, LookupError, TypeError:
        return [] if before == after else ["~ the graphs differ, and one is malformed"]
    return list(_iter_lines(diff))


def format_change(subject: str, change: JsonObject) -> str:
    """Return the line for `change` of `subject`. It has `from`, `to` or both."""
    sides = [json.dumps(change[key], ensure_ascii=False) for key in ("from", "to") if key in change]
    sign = "~" if len(sides) == 2 else "+" if "to" in change else "-"
    # A lone surrogate cannot be encoded for a terminal.
    return f"{sign} {subject}: {' -> '.join(sides)}".encode(errors="backslashreplace").decode()


def _iter_lines(diff: JsonObject) -> Iterator[str]:
    yield from (format_change(change["path"], change) for change in diff.get("workflowChanged", ()))
    for sign, section in (("+", "nodesAdded"), ("-", "nodesRemoved")):
        yield from (f"{sign} node {node['name']!r} ({node['type']})" for node in diff.get(section, ()))
    yield from (f"~ node {names['from']!r} renamed to {names['to']!r}" for names in diff.get("nodesRenamed", ()))
    for node in diff.get("nodesChanged", ()):
        yield from (format_change(f"node {node['node']!r} {change['path']}", change) for change in node["changes"])
    for sign, section in (("+", "linksAdded"), ("-", "linksRemoved")):
        yield from (f"{sign} connection {connection}" for connection in diff.get(section, ()))
    if moved_count := diff.get("nodesMoved"):
        yield f"~ nodes moved: {moved_count}"
