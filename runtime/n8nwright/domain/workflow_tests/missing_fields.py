"""Find the fields that an expression read during an execution and that its item did not have."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path, get_value_at
from n8nwright.domain import javascript
from n8nwright.domain.diagnosis.node_runs import ExecutionView, NodeRun
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow.expressions import split_expression
from n8nwright.domain.workflow_tests.plan import iter_expressions, select_active_parameters

_MAX_LISTED_FIELDS = 20
_EXISTENCE_OPERATIONS = ("exists", "notExists", "empty", "notEmpty")
_EXISTENCE_TEST = re.compile(r"\b(?:undefined|null|typeof|is(?:Not)?Empty)\b|\$if(?:Empty)?\(")
_GUARDING_OPERATORS = (b"||", b"??", b"&&", b"!")


class _FieldRead(NamedTuple):
    # None for the input of the node.
    source_name: str | None
    # `item`, `first` or `last`.
    selector: str
    path: ParameterPath
    # The number of leading segments of `path` that may be missing, because `?.` follows them.
    optional_length: int
    # The source text that precedes `path`.
    root_text: str


class _ItemLocation(NamedTuple):
    node_run: NodeRun
    output_index: int
    item_index: int


def find_missing_fields(view: ExecutionView, catalog: Catalog, skipped_names: set[str]) -> list[JsonObject]:
    """Return one finding for each node and missing field. A read that has a fallback or a condition is left out."""
    findings: dict[tuple[str, str], JsonObject] = {}
    for name in view.tasks:
        if name in skipped_names or name not in view.nodes or view.nodes[name].get("disabled"):
            continue
        reads = list(_iter_node_reads(view.nodes[name], catalog))
        first_run = view.get_node_run(name, 0)
        for node_run in first_run.list_all_runs() if first_run and reads else ():
            for location in _list_inputs(node_run):
                for parameter_path, read in reads:
                    item = _select_item(view, location, read)
                    if item is not None and (fields := _find_existing_fields(item.get("json"), read)) is not None:
                        separator = "" if isinstance(read.path[0], int) else "."
                        path = f"{read.root_text}{separator}{format_path(read.path)}"
                        finding = {"nodeName": name, "parameter": format_path(parameter_path), "path": path}
                        findings.setdefault((name, path), {**finding, "existingFields": fields})
    return list(findings.values())


def _iter_node_reads(node: JsonObject, catalog: Catalog) -> Iterator[tuple[ParameterPath, _FieldRead]]:
    parameters = select_active_parameters(node, catalog)
    for path, text in iter_expressions(node, parameters):
        container = get_value_at(parameters, path[:-1])
        operator = container.get("operator") if isinstance(container, dict) else None
        if isinstance(operator, dict) and operator.get("operation") in _EXISTENCE_OPERATIONS:
            continue
        for part in split_expression(text):
            if part.is_code:
                for syntax_node in javascript.walk_tree(javascript.parse_source(f"({part.text}\n)").root_node):
                    if syntax_node.type == "identifier" and (read := _parse_read(syntax_node)):
                        yield path, read


def _parse_read(identifier: javascript.Node) -> _FieldRead | None:
    """Return the field that the member chain starting at `identifier` reads."""
    if (root := javascript.get_node_text(identifier)) not in {"$json", "$input", "$", "$node"}:
        return None
    # Each step is a key, or a tuple with the arguments of a call.
    steps: list[Any] = []
    chain, optional_length = [identifier], 0
    while (
        (parent := chain[-1].parent) and parent.children[0] == chain[-1] and (step := _parse_step(parent)) is not None
    ):
        if any(child.type == "optional_chain" for child in parent.children):
            optional_length = len(steps)
        steps.append(step)
        chain.append(parent)
    match root, steps:
        case "$json", _:
            source_name, selector, start = None, "item", 0
        case "$input", ["item", "json", *_]:
            source_name, selector, start = None, "item", 2
        case "$input", ["first" | "last" as selector, (), "json", *_]:
            source_name, start = None, 3
        case "$", [(str(source_name),), "item", "json", *_]:
            selector, start = "item", 3
        case "$", [(str(source_name),), "first" | "last" as selector, (), "json", *_]:
            start = 4
        case "$node", [str(source_name), "json", *_]:
            selector, start = "item", 2
        case _:
            return None
    # The key before a call is the name of a method.
    end = next((index - 1 for index in range(start, len(steps)) if isinstance(steps[index], tuple)), len(steps))
    if end <= start or _is_guarded(chain[-1]):
        return None
    root_text = javascript.get_node_text(chain[start])
    return _FieldRead(source_name, selector, tuple(steps[start:end]), optional_length - start, root_text)


def _parse_step(syntax_node: javascript.Node) -> Any:
    if syntax_node.type == "member_expression":
        return javascript.get_node_text(syntax_node.children[-1])
    if syntax_node.type == "call_expression":
        return tuple(map(javascript.get_string_value, javascript.get_operands(syntax_node.children[-1])))
    if syntax_node.type == "subscript_expression" and (index := syntax_node.child_by_field_name("index")):
        text = javascript.get_node_text(index)
        return int(text) if text.isdecimal() else javascript.get_string_value(index)
    return None


def _is_guarded(syntax_node: javascript.Node) -> bool:
    ancestor: javascript.Node | None = syntax_node
    while ancestor:
        operator = ancestor.child_by_field_name("operator")
        if ancestor.type in {"ternary_expression", "if_statement"} or (
            operator and operator.text in _GUARDING_OPERATORS
        ):
            return True
        if ancestor.type in {"call_expression", "binary_expression", "unary_expression"} and _EXISTENCE_TEST.search(
            javascript.get_node_text(ancestor)
        ):
            return True
        ancestor = ancestor.parent
    return False


def _list_inputs(node_run: NodeRun) -> list[_ItemLocation]:
    for source_run, output_index in node_run.iter_sources():
        item_count = 1 if node_run.node.get("executeOnce") else len(_get_items(source_run, output_index))
        return [_ItemLocation(source_run, output_index, index) for index in range(item_count)]
    return []


def _get_items(node_run: NodeRun, output_index: int) -> list[JsonObject]:
    outputs = (node_run.task.get("data") or {}).get("main") or []
    return (outputs[output_index] if output_index < len(outputs) else None) or []


def _select_item(view: ExecutionView, location: _ItemLocation, read: _FieldRead) -> JsonObject | None:
    """Return the item that `read` accesses for the input item at `location`, or None if it cannot be traced."""
    while location.item_index < len(items := _get_items(location.node_run, location.output_index)):
        if read.source_name in {None, location.node_run.name}:
            return items[{"first": 0, "last": -1}.get(read.selector, location.item_index)]
        pair = items[location.item_index].get("pairedItem")
        pair = pair[0] if isinstance(pair, list) and pair else pair
        if not isinstance(pair := {"item": pair} if isinstance(pair, int) else pair, dict):
            break
        sources, input_index = location.node_run.task.get("source") or [], pair.get("input") or 0
        source = pair.get("sourceOverwrite") or (sources[input_index] if input_index < len(sources) else None) or {}
        if not (source_run := view.get_node_run(source.get("previousNode"), source.get("previousNodeRun") or 0)):
            break
        if source_run.task.get("executionIndex", 0) >= location.node_run.task.get("executionIndex", 0):
            break  # A source precedes its target, so this pairing is cyclic.
        location = _ItemLocation(source_run, source.get("previousNodeOutput") or 0, pair.get("item", 0))
    return None


def _find_existing_fields(value: Any, read: _FieldRead) -> list[str] | None:
    """Return the paths that exist where `read.path` leaves `value`, or None if the field exists or is optional."""
    for depth, key in enumerate(read.path):
        if isinstance(value, dict) and str(key) in value:
            value = value[str(key)]
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        elif (
            depth + (value is not None) <= read.optional_length
            or (isinstance(value, str | list) and key == "length")
            or (isinstance(value, str) and isinstance(key, int))
        ):
            return None
        else:
            keys = list(value)[:_MAX_LISTED_FIELDS] if isinstance(value, dict) else []
            return [format_path((*read.path[:depth], existing_key)) for existing_key in keys]
    return None
