"""Describe the output of a mocked node that returns the row that it writes, such as a Data Table insert."""

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import BASE
from n8nwright.domain.workflow_tests.plan import MockedNode

_DATA_TABLE = f"{BASE}dataTable"
_INSERT_OPERATIONS = {"insert", "append"}
_WRITE_OPERATIONS = {
    _DATA_TABLE: {"insert", "update", "upsert"},
    f"{BASE}googleSheets": {"append", "appendOrUpdate", "update"},
}
_SAMPLE_TIMESTAMP = "2026-01-01T12:00:00.000Z"
_GENERATED_COLUMNS = {"id": 1, "createdAt": _SAMPLE_TIMESTAMP, "updatedAt": _SAMPLE_TIMESTAMP}


def build_row_template(mocked: MockedNode) -> JsonObject | None:
    """Return how the mock script builds the output row of `mocked`, or None if the node does not output its row.

    `constants` has the fixed columns, and `valueKeys` has the index of each other column's expression.
    """
    parameters = mocked.parameters or {}
    columns, options = parameters.get("columns"), parameters.get("options")
    if (
        str(parameters.get("operation")) not in _WRITE_OPERATIONS.get(mocked.node["type"], ())
        or not isinstance(columns, dict)
        or (isinstance(options, dict) and options.get("optimizeBulk"))
    ):
        return None
    generated = _GENERATED_COLUMNS if mocked.node["type"] == _DATA_TABLE else {}
    if columns.get("mappingMode") == "autoMapInputData":
        return {"isAutoMapped": True, "constants": generated, "valueKeys": {}}
    if not isinstance(values := columns.get("value"), dict):
        return None
    value_keys = {path[2]: index for index, path in enumerate(mocked.expressions) if path[:-1] == ("columns", "value")}
    constants = {name: value for name, value in values.items() if name not in value_keys}
    return {"isAutoMapped": False, "constants": constants | generated, "valueKeys": value_keys}


def is_row_insert(mocked: MockedNode) -> bool:
    """Return whether `mocked` inserts a row, so that its output follows from its input and needs no recording."""
    return build_row_template(mocked) is not None and (mocked.parameters or {})["operation"] in _INSERT_OPERATIONS
