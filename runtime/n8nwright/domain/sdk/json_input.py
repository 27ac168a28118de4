"""Read workflow JSON that is supplied instead of a program. The validator checks its structure."""

import json
import math
import re
from typing import Any

from n8nwright import limits
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.sdk.interpreter_state import check_node_count, raise_nesting_error
from n8nwright.domain.sdk.values import normalize_number
from n8nwright.domain.workflow.model import MAIN, Workflow
from n8nwright.domain.workflow.node_outputs import get_error_output_index

_JSON_START = re.compile(r"\s*+(?://[^\n]*+\s*+)*+(?:export\s+default\s*)?(?=[{\[])")


def _parse_finite_float(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


_DECODER = json.JSONDecoder(parse_float=_parse_finite_float, parse_constant=_parse_finite_float)


def decode_json_source(code: str) -> Any:
    """Return the value of `code` if it is plain JSON, optionally after comments and `export default`, or None."""
    if not (start := _JSON_START.match(code)):
        return None
    try:
        value, end = _DECODER.raw_decode(code, start.end())
    except RecursionError:
        raise_nesting_error()
    except ValueError:
        return None
    if code[end:].strip() not in ("", ";"):
        return None
    level = [value]
    for _ in range(limits.MAX_NESTING_DEPTH):
        level = [
            item
            for parent in level
            for item in (parent.values() if type(parent) is dict else parent)
            if type(item) is dict or type(item) is list
        ]
        if not level:
            return value
    raise_nesting_error()


def expand_shorthand(workflow: JsonObject, catalog: Catalog | None) -> Workflow:
    """Expand, in place, the abbreviated forms in `workflow` that n8n also accepts, and return it."""
    check_node_count(len(workflow["nodes"]))
    nodes_by_name = {}
    for node in workflow["nodes"]:
        if isinstance(node, dict):
            if node.get("parameters") is None:
                node["parameters"] = {}
            if "typeVersion" in node:
                node["typeVersion"] = _parse_numeric_string(node["typeVersion"])
            if isinstance(node.get("position"), list):
                node["position"] = list(map(_parse_numeric_string, node["position"]))
            if isinstance(node.get("name"), str):
                nodes_by_name[node["name"]] = node
    if workflow.get("connections") is None:
        workflow["connections"] = {}
    for source, outputs_by_type in _list_entries(workflow["connections"]):
        for connection_type, outputs in _list_entries(outputs_by_type):
            for targets in outputs if isinstance(outputs, list) else ():
                if targets and isinstance(targets, list):
                    _expand_targets(targets, connection_type)
        if isinstance(outputs_by_type, dict) and "error" in outputs_by_type and source in nodes_by_name:
            _move_error_connections(outputs_by_type, get_error_output_index(nodes_by_name[source], catalog))
    return workflow


def _parse_numeric_string(value: object) -> object:
    is_numeral = isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", value)
    return normalize_number(float(str(value))) if is_numeral else value


def _list_entries(value: object) -> list[tuple[str, Any]]:
    return list(value.items()) if isinstance(value, dict) else []


def _expand_targets(targets: list[Any], connection_type: str) -> None:
    if isinstance(targets[0], str) and len(targets) <= 3 and targets[1:2] in ([], [connection_type]):
        targets[:] = [dict(zip(("node", "type", "index"), targets, strict=False))]
    for target in targets:
        if isinstance(target, dict):
            target.setdefault("type", MAIN if connection_type == "error" else connection_type)
            target.setdefault("index", 0)


def _move_error_connections(outputs_by_type: JsonObject, output: int) -> None:
    match outputs_by_type["error"], outputs_by_type.get(MAIN) or []:
        case [list(handlers)], list(outputs) if all(isinstance(targets, list) for targets in outputs):
            outputs.extend([] for _ in range(output + 1 - len(outputs)))
            outputs[output] += [
                {**connection, "type": MAIN} if isinstance(connection, dict) else connection for connection in handlers
            ]
            outputs_by_type[MAIN] = outputs
            del outputs_by_type["error"]
