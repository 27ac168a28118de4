"""Find a Merge node whose two inputs had no matching keys."""

import json
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.data_flow.node_source import NodeSource, get_literal, split_names
from n8nwright.domain.data_flow.reads import parse_field_name
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.workflow.model import BASE

_MAX_SAMPLES = 3


class UnmatchedMerge(NamedTuple):
    """A Merge node that matched nothing."""

    node_name: str
    # For each input: the node that it came from, its item count, and the first distinct keys.
    inputs: list[JsonObject]
    explanation: str


def _list_match_fields(source: NodeSource) -> list[list[str]]:
    """Return the names of the fields that the Merge node compares, for each of its two inputs."""
    if names := split_names(source.get_parameter("fieldsToMatchString")):
        return [names, names]
    entries = source.list_entries("mergeByFields.values") or []
    fields = [[get_literal(entry.get(key)) or "" for entry in entries] for key in ("field1", "field2")]
    return fields if entries and all(map(all, fields)) else []


def _get_field_value(item: JsonObject, name: str, source: NodeSource) -> object:
    value = item.get("json")
    for segment in parse_field_name(name, uses_dot_notation=source.uses_dot_notation):
        if isinstance(value, list) and str(segment).isdecimal() and int(segment) < len(value):
            value = value[int(segment)]
        else:
            value = value.get(segment) if isinstance(value, dict) else None
    return value


def find_unmatched_merge(view: ExecutionView, graph: WorkflowGraph) -> UnmatchedMerge | None:
    """Return the first Merge node of `view` whose last run had items on both inputs, but no key in both."""
    for context in graph.iter_nodes_of_type(f"{BASE}merge"):
        node_run, source = view.get_node_run(context.name), NodeSource(context, {})
        fields, origins = _list_match_fields(source), list(node_run.iter_sources()) if node_run else []
        if not node_run or not fields or len(origins) != 2 or source.get_parameter("joinMode") == "keepNonMatches":
            continue
        if source.get_parameter("options.fuzzyCompare") and any(node_run.list_outputs()):
            continue
        inputs, distinct_keys = [], []
        for (origin, output), names in zip(origins, fields, strict=True):
            items = origin.get_output_items(output)
            keys = ({name: _get_field_value(item, name, source) for name in names} for item in items)
            distinct = {json.dumps(list(key.values()), sort_keys=True): key for key in keys}
            inputs.append({"from": origin.name, "items": len(items), "keys": list(distinct.values())[:_MAX_SAMPLES]})
            distinct_keys.append(distinct)
        first, second = distinct_keys
        if first and second and all(None in first[key].values() for key in first.keys() & second.keys()):
            return UnmatchedMerge(context.name, inputs, _explain_mismatch(distinct_keys))
    return None


def _explain_mismatch(distinct_keys: list[dict[str, JsonObject]]) -> str:
    for number, keys in enumerate(distinct_keys, 1):
        for name in next(iter(keys.values())):
            if all(key[name] is None for key in keys.values()):
                return f"No item of input {number} has a value in '{name}'."
    first, second = ({tuple(map(str, key.values())) for key in keys.values()} for keys in distinct_keys)
    if first & second:
        return "The keys differ only in type. Convert one input's, or set options.fuzzyCompare."
    return "No key is in both inputs."
