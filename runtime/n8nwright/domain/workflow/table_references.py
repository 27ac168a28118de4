"""Find the data tables and columns that a workflow's nodes refer to."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from n8nwright.common.json_values import JsonObject, coerce_to_dict
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, Workflow

_TABLE_NODE_TYPES = {f"{BASE}dataTable", f"{BASE}dataTableTool"}
_SYSTEM_COLUMNS = {"id", "createdAt", "updatedAt"}


class TableReference(NamedTuple):
    """One node's use of a table. `table` is its name if `is_name` is true, and otherwise its id."""

    node_name: str
    table: str
    is_name: bool
    column_names: list[str]


def iter_table_references(workflow: Workflow) -> Iterator[TableReference]:
    """Yield the references of enabled row operations, except those that only an execution can resolve."""
    parameters_by_node = {
        node["name"]: coerce_to_dict(node.get("parameters"))
        for node in workflow["nodes"]
        if node["type"] in _TABLE_NODE_TYPES and not node.get("disabled")
    }
    creates_tables = any(
        parameters.get("resource") == "table" and parameters.get("operation") == "create"
        for parameters in parameters_by_node.values()
    )
    for node_name, parameters in parameters_by_node.items():
        locator = parameters.get("dataTableId")
        table = locator.get("value") if isinstance(locator, dict) else locator
        is_name = coerce_to_dict(locator).get("mode") == "name"
        if parameters.get("resource", "row") == "row" and _is_literal(table) and not (is_name and creates_tables):
            yield TableReference(node_name, str(table), is_name, _list_column_names(parameters))


def _list_column_names(parameters: JsonObject) -> list[str]:
    """Return the columns that the operation uses. The editor keeps the parameters of an earlier operation."""
    operation, mapping = parameters.get("operation", "insert"), coerce_to_dict(parameters.get("columns"))
    names: list[Any] = []
    if operation in ("insert", "update", "upsert") and mapping.get("mappingMode") != "autoMapInputData":
        names += coerce_to_dict(mapping.get("value"))
    if operation != "insert" and isinstance(
        conditions := coerce_to_dict(parameters.get("filters")).get("conditions"), list
    ):
        names += [coerce_to_dict(condition).get("keyName") for condition in conditions]
    if operation == "get" and parameters.get("orderBy"):
        names.append(parameters.get("orderByColumn"))
    return [name for name in dict.fromkeys(filter(_is_literal, names)) if name not in _SYSTEM_COLUMNS]


def _is_literal(value: object) -> bool:
    return isinstance(value, str) and bool(value) and not is_expression(value)
