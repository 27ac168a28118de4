"""Compare two versions of a workflow by node and parameter path."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path, get_value_at
from n8nwright.common.text_matching import extract_excerpt
from n8nwright.domain.redaction import REDACTED
from n8nwright.domain.redaction.values import find_secrets, mask_secrets
from n8nwright.domain.workflow.model import Node, Workflow, index_nodes_by_name, iter_connections
from n8nwright.domain.workflow.views import format_connection, get_short_type

_MAX_UNABRIDGED_LENGTH = 120
_CONTEXT_LENGTH = 30
_MAX_VALUE_LENGTH = 400
_MAX_REGIONS = 10
# Alignment time is proportional to the product of the lengths.
_MAX_ALIGNED_LENGTH = 20_000
_ABSENT: Any = object()


def diff_workflows(before: Workflow, after: Workflow, known_secrets: Collection[str] = ()) -> JsonObject:
    """Return the changes from `before` to `after`, using the node names of `after`.

    Empty sections are omitted, so the result for equal workflows is `{}`.
    """
    pairs, removed, added = _pair_nodes(before.get("nodes") or [], after.get("nodes") or [])
    new_names = {old["name"]: new["name"] for old, new in pairs}
    changed = [
        {"node": new["name"], "changes": changes}
        for old, new in pairs
        if old is not new
        and (changes := _list_changes(_get_comparable_fields(old), _get_comparable_fields(new), known_secrets))
    ]
    old_connections = dict.fromkeys(
        connection._replace(
            source=new_names.get(connection.source, connection.source),
            target=new_names.get(connection.target, connection.target),
        )
        for connection in iter_connections(before)
    )
    new_connections = dict.fromkeys(iter_connections(after))
    sources = index_nodes_by_name({"nodes": [*removed, *(after.get("nodes") or [])]})
    sections = {
        "workflowChanged": _list_changes(_get_metadata(before), _get_metadata(after), known_secrets),
        "nodesAdded": [{"name": node["name"], "type": get_short_type(node)} for node in added],
        "nodesRemoved": [{"name": node["name"], "type": get_short_type(node)} for node in removed],
        "nodesRenamed": [{"from": old, "to": new} for old, new in new_names.items() if old != new],
        "nodesChanged": changed,
        "linksAdded": [
            format_connection(connection, sources.get(connection.source))
            for connection in new_connections
            if connection not in old_connections
        ],
        "linksRemoved": [
            format_connection(connection, sources.get(connection.source))
            for connection in old_connections
            if connection not in new_connections
        ],
        "nodesMoved": sum(old.get("position") != new.get("position") for old, new in pairs),
    }
    return {key: section for key, section in sections.items() if section}


def find_renamed_nodes(before: Workflow, after: Workflow) -> dict[str, str]:
    """Map the name in `before` of each renamed node to its name in `after`."""
    pairs, _, _ = _pair_nodes(before["nodes"], after["nodes"])
    return {old["name"]: new["name"] for old, new in pairs if old["name"] != new["name"]}


def _pair_nodes(removed: list[Node], added: list[Node]) -> tuple[list[tuple[Node, Node]], list[Node], list[Node]]:
    """Return the node pairs matched by ID and then by name, followed by the removed and the added nodes."""
    pairs = []
    for keys in (("id", "name"), ("id",), ("name",)):
        candidates_by_identity: dict[tuple[object, ...], list[Node]] = {}
        for node in removed:
            candidates_by_identity.setdefault(tuple(map(node.get, keys)), []).append(node)
        unmatched = []
        for node in added:
            identity = tuple(map(node.get, keys))
            if None not in identity and candidates_by_identity.get(identity):
                pairs.append((candidates_by_identity[identity].pop(0), node))
            else:
                unmatched.append(node)
        removed, added = [node for nodes in candidates_by_identity.values() for node in nodes], unmatched
    return pairs, removed, added


def _get_comparable_fields(node: Node) -> JsonObject:
    """Return the fields of `node` to compare. False and empty ones are omitted, since only the API retains them."""
    fields = {key: value for key, value in node.items() if value not in (None, "", {}) and value is not False}
    return {key: value for key, value in {"parameters": {}, **fields}.items() if key not in ("id", "name", "position")}


def _get_metadata(workflow: Workflow) -> JsonObject:
    set_fields = {key: workflow[key] for key in ("name", "description", "nodeGroups") if workflow.get(key)}
    return {**set_fields, "settings": workflow.get("settings") or {}}


class _DiffSide:
    """One version of a value. Changes are detected in `stored` and quoted from `redacted`."""

    def __init__(self, stored: JsonObject, known_secrets: Collection[str]) -> None:
        """Locate and redact the secrets in `stored`."""
        self.stored = stored
        self.spans = find_secrets(stored, known_secrets)
        self.redacted = mask_secrets(stored, self.spans)

    def get_redacted_value(self, path: ParameterPath | None) -> Any:
        """Return the redacted value at `path`, or `_ABSENT` if `path` is None."""
        return _ABSENT if path is None else get_value_at(self.redacted, path)

    def get_secrets(self, path: ParameterPath | None) -> list[str]:
        """Return the secrets in the value at `path`."""
        if path is None:
            return []
        return [str(get_value_at(self.stored, path))[start:end] for start, end in self.spans.get(path, ())]


def _list_changes(before: JsonObject, after: JsonObject, known_secrets: Collection[str]) -> list[JsonObject]:
    if _serialize_canonical_json(before) == _serialize_canonical_json(after):
        return []
    old, new = _DiffSide(before, known_secrets), _DiffSide(after, known_secrets)
    changes = []
    for old_path, new_path in _iter_differing_paths(before, after, (), ()):
        old_value, new_value = old.get_redacted_value(old_path), new.get_redacted_value(new_path)
        excerpts = (
            list(_iter_changed_regions(old_value, new_value))
            if isinstance(old_value, str) and isinstance(new_value, str)
            else [(old_value, new_value)]
        )
        old_secrets, new_secrets = old.get_secrets(old_path), new.get_secrets(new_path)
        if not excerpts or (len(old_secrets) == len(new_secrets) and old_secrets != new_secrets):
            excerpts.append((REDACTED, REDACTED))
        for pair in excerpts:
            sides = {
                key: _truncate_value(side)
                for key, side in zip(("from", "to"), pair, strict=True)
                if side is not _ABSENT
            }
            changes.append({"path": format_path(new_path or old_path or ()), **sides})
    return changes


def _iter_differing_paths(
    old: Any, new: Any, old_path: ParameterPath, new_path: ParameterPath
) -> Iterator[tuple[ParameterPath | None, ParameterPath | None]]:
    """Yield the paths in `old` and in `new` of each differing value, with None where it is absent."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if key in old and key in new:
                yield from _iter_differing_paths(old[key], new[key], (*old_path, key), (*new_path, key))
            else:
                yield ((*old_path, key), None) if key in old else (None, (*new_path, key))
    elif isinstance(old, list) and isinstance(new, list):
        for old_range, new_range in _find_differing_ranges(
            [*map(_serialize_canonical_json, old)], [*map(_serialize_canonical_json, new)]
        ):
            for old_index, new_index in zip(old_range, new_range, strict=False):
                yield from _iter_differing_paths(
                    old[old_index], new[new_index], (*old_path, old_index), (*new_path, new_index)
                )
            yield from (((*old_path, index), None) for index in old_range[len(new_range) :])
            yield from ((None, (*new_path, index)) for index in new_range[len(old_range) :])
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield old_path, new_path


def _find_differing_ranges(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    """Return the index ranges in which `old` and `new` differ, aligned so that an insertion shifts nothing."""
    if min(len(old), len(new)) > _MAX_ALIGNED_LENGTH:
        return [(range(len(old)), range(len(new)))]
    ranges: list[tuple[range, range]] = []
    for opcode in Levenshtein.opcodes(old, new):
        if opcode.tag != "equal":
            old_start, new_start = opcode.src_start, opcode.dest_start
            if ranges and (ranges[-1][0].stop, ranges[-1][1].stop) == (old_start, new_start):
                old_start, new_start = (index_range.start for index_range in ranges.pop())
            ranges.append((range(old_start, opcode.src_end), range(new_start, opcode.dest_end)))
    return ranges


def _iter_changed_regions(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Yield `old` and `new` in full if they are short, otherwise each changed region with some context."""
    if old == new:
        return
    if max(len(old), len(new)) <= _MAX_UNABRIDGED_LENGTH:
        yield old, new
        return
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    ranges = _find_differing_ranges(old_lines, new_lines)
    for old_range, new_range in ranges[:_MAX_REGIONS]:
        old_start, new_start = sum(map(len, old_lines[: old_range.start])), sum(map(len, new_lines[: new_range.start]))
        old_text, new_text = (
            "".join(old_lines[old_range.start : old_range.stop]),
            "".join(new_lines[new_range.start : new_range.stop]),
        )
        prefix_length = Prefix.similarity(old_text, new_text)
        suffix_length = Postfix.similarity(old_text[prefix_length:], new_text[prefix_length:])
        yield (
            extract_excerpt(old, old_start + prefix_length, old_start + len(old_text) - suffix_length, _CONTEXT_LENGTH),
            extract_excerpt(new, new_start + prefix_length, new_start + len(new_text) - suffix_length, _CONTEXT_LENGTH),
        )
    if len(ranges) > _MAX_REGIONS:
        yield _ABSENT, f"…and {len(ranges) - _MAX_REGIONS} more changed regions"


def _truncate_value(value: object) -> object:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if len(text) <= _MAX_VALUE_LENGTH:
        return value
    half_length = _MAX_VALUE_LENGTH // 2 - 15
    return f"{text[:half_length]}…({len(text) - 2 * half_length:,} more characters)…{text[-half_length:]}"


def _serialize_canonical_json(value: object) -> str:
    return json.dumps(value, sort_keys=True)
