"""Render the report of a test or of a run as text, in which the effects of one node share a template."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, repeat

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import remove_stack_trace
from n8nwright.domain.sdk.compact_literals import extract_template, format_compact

# These stay fields of the reply, or have their own form in the outline.
_SEPARATE_FIELDS = {"executionId", "workflowId", "status", "error", "lastNode", "effects", "cases"}
# These describe the test rather than its result, so a value is stated only for its first case.
_SETUP_FIELDS = {"note", "nodesGivenEmptyItem"}
# The fields of a diagnosis that are left out if the run succeeded, as when a test covers an error that is handled.
_FAILURE_DETAILS = {"itemCounts", "expressions", "firstItem"}


def render_report_outline(report: JsonObject) -> str:
    """Return the templates of the effects in the redacted `report`, then the lines of each of its cases."""
    cases = report.get("cases", ())
    payloads_by_node: dict[str, list[JsonObject]] = defaultdict(list)
    for effect in (effect for case in (*cases, report) for effect in case.get("effects", ())):
        payloads_by_node[effect["nodeName"]].append(effect["sent"])
    lines = []
    texts_by_node: dict[str, Iterator[str]] = {}
    for name, payloads in payloads_by_node.items():
        template, texts = extract_template(payloads, min_uses=2)
        is_constant = len(set(texts)) == 1
        texts_by_node[name] = chain(texts[:1], repeat("the same")) if is_constant else iter(texts)
        if template:
            lines.append(f"{name} template: {template}")
    for index, case in enumerate(cases):
        last_node = f", last node {case['lastNode']}" if case.get("lastNode") else ""
        lines.append(f"cases[{index}]: {case['status']}, execution {case['executionId']}{last_node}")
        new_fields = {
            name: value
            for name, value in case.items()
            if name not in _SETUP_FIELDS or all(earlier.get(name) != value for earlier in cases[:index])
        }
        lines += (f" {line}" for line in _iter_case_lines(new_fields, texts_by_node))
    return "\n".join([*lines, *_iter_case_lines(report, texts_by_node)])


def _iter_case_lines(case: JsonObject, texts_by_node: dict[str, Iterator[str]]) -> Iterator[str]:
    """Yield a line for the effects of each node in `case`, taken from `texts_by_node`, and one for each other field."""
    sent_by_node: dict[str, list[str]] = defaultdict(list)
    for effect in case.get("effects", ()):
        repeat_suffix = f" x{effect['count']}" if "count" in effect else ""
        sent_by_node[effect["nodeName"]].append(next(texts_by_node[effect["nodeName"]]) + repeat_suffix)
    yield from (f"{name} would send {','.join(texts)}" for name, texts in sent_by_node.items())
    for name in case:
        if name not in _SEPARATE_FIELDS and (value := _shorten_field(case, name)) is not None:
            yield f"{name}: {value if isinstance(value, str) else format_compact(value)}"


def _shorten_field(case: JsonObject, name: str) -> object:
    """Return what the field `name` of `case` adds to the other lines, or None."""
    if name == "mockedNodes" or (name == "output" and case["output"] and not any(case["output"])):
        return None
    if name == "output":
        is_response = "response" in case and case["response"].get("body") in (case[name], *case[name][:1])
        return None if is_response and len(case[name]) == 1 else list(map(remove_stack_trace, case[name]))
    if name == "itemCounts":
        return {node_key: count for node_key, count in case[name].items() if count != 1} or None
    if name == "response" and case[name].keys() == {"statusCode", "body"}:
        return f"{case[name]['statusCode']} {format_compact(case[name]['body'])}"
    if (
        name == "diagnosis"
        and case[name].keys() == {"nodeName", "note"}
        and case[name]["nodeName"] == case.get("lastNode")
    ):
        return "no item went on from the last node"
    if name == "diagnosis":
        omitted_keys = {"executionId", "workflowId", "status"} | ({"itemCounts"} & case.keys())
        if case.get("status") == "success":
            omitted_keys |= _FAILURE_DETAILS
        return {key: member for key, member in case[name].items() if key not in omitted_keys}
    return case[name]
