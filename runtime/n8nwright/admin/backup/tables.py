"""Find and add the columns and rows that a data table lacks. n8n assigns row IDs, so rows are matched by value."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from n8nwright.admin.backup.model import BackupTable, Column, format_count, normalize_date
from n8nwright.common.json_values import JsonObject
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.limits import MEGABYTE
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.n8n.requests import build_path
from n8nwright.services.workflows.records.record_store import Record, RecordStore

type RowMode = Literal["auto", "missing", "none"]


class UnfinishedFill(Record):
    """The record of a data table into which `apply` has begun to insert rows, and has not finished."""

    row_count: int


UNFINISHED_FILLS = RecordStore("table-fills", 1, UnfinishedFill)


class TableConflictError(N8nwrightError):
    """A data table in the backup cannot be reconciled with the target's."""

    def __init__(self, message: str, *, table_name: str) -> None:
        """Store `table_name`, the name of the table in the backup."""
        super().__init__(message)
        self.table_name = table_name


@dataclass
class TableChange:
    """The columns and rows to add to a data table."""

    backup_table: BackupTable
    name: str
    # None until it is created.
    id: str | None = None
    columns: list[Column] = field(default_factory=list)
    rows: list[JsonObject] = field(default_factory=list)
    # Why rows of the backup are not added.
    omission: str | None = None

    @property
    def is_needed(self) -> bool:
        """Return whether the table must be created or extended."""
        return bool(self.id is None or self.columns or self.rows)


async def list_tables(n8n: N8nClient) -> list[JsonObject]:
    """Return all data tables, or an empty list if the module is disabled."""
    try:
        return await n8n.list_all("/data-tables")
    except ApiError as error:
        if error.status != 404:  # The module is turned off.
            raise
        return []


def get_column_types(table: JsonObject) -> dict[str, str]:
    """Return the type of each column of `table` by name, in column order."""
    return {column["name"]: column["type"] for column in sorted(table["columns"], key=lambda column: column["index"])}


async def fetch_rows(n8n: N8nClient, table: JsonObject) -> list[JsonObject]:
    """Return all rows of `table`. Pagination is by ID, so a concurrent deletion skips no rows."""
    rows: list[JsonObject] = []
    while True:
        query = {"limit": PAGE_SIZE, "sortBy": "id:asc", "filter": _build_id_filter(rows[-1]["id"]) if rows else None}
        page = await n8n.get_page(build_path("/data-tables/{}/rows", table["id"]), query)
        rows += page["data"]
        if not (page["data"] and page.get("nextCursor")):
            return rows


async def compare_table(n8n: N8nClient, backup_table: BackupTable, table: JsonObject, row_mode: RowMode) -> TableChange:
    """Return what `table` lacks of `backup_table`. Raise `TableConflictError` if a column's type differs."""
    existing_types = get_column_types(table)
    for column in backup_table.columns:
        if existing_types.get(column.name, column.type) != column.type:
            raise TableConflictError(
                f"Column {column.name!r} of data table {backup_table.key} is a {column.type} in the backup and a "
                f"{existing_types[column.name]} here. n8n cannot change a type: rename one of the two.",
                table_name=backup_table.name,
            )
    change = TableChange(
        backup_table,
        table["name"],
        table["id"],
        [column for column in backup_table.columns if column.name not in existing_types],
    )
    if row_mode == "none" or not backup_table.rows:
        return change
    stored_rows = await fetch_rows(n8n, table)
    unmatched = Counter(_build_row_key(row, backup_table.columns) for row in stored_rows)
    for row in backup_table.rows:
        if unmatched[values := _build_row_key(row, backup_table.columns)]:
            unmatched[values] -= 1
        else:
            change.rows.append(row)
    # A table in use has rows of its own, and a row that was edited or deleted there looks like a missing one.
    is_partly_filled = not unmatched.total() and UNFINISHED_FILLS.read_records(table["id"])
    if change.rows and row_mode == "auto" and stored_rows and not is_partly_filled:
        change.omission = (
            f"data table {change.name!r} lacks {format_count(len(change.rows), 'row')} of the backup, but is not "
            "empty, so none is added. `--rows missing` adds them, and `--rows none` skips them"
        )
        change.rows = []
    return change


async def apply_table_change(n8n: N8nClient, change: TableChange) -> None:
    """Create the table or add the columns of `change`, and insert its rows."""
    columns = [column.model_dump() for column in change.columns]
    if change.id is None:
        change.id = (
            await n8n.request_public_api("POST", "/data-tables", body={"name": change.name, "columns": columns})
        )["id"]
    else:
        for column in columns:
            await n8n.request_public_api("POST", build_path("/data-tables/{}/columns", change.id), body=column)
    if not change.rows:
        return
    UNFINISHED_FILLS.write_records(change.id, [UnfinishedFill(row_count=len(change.rows))])
    for batch in _iter_batches(_normalize_row(row, change.backup_table.columns) for row in change.rows):
        await n8n.request_public_api("POST", build_path("/data-tables/{}/rows", change.id), body={"data": batch})
    UNFINISHED_FILLS.write_records(change.id, [])


def _build_id_filter(row_id: int) -> JsonObject:
    return {"type": "and", "filters": [{"columnName": "id", "condition": "gt", "value": row_id}]}


def _normalize_row(row: JsonObject, columns: list[Column]) -> JsonObject:
    """Return the value of each of `columns` in `row`, as n8n stores it."""
    return {
        column.name: (column.type == "date" and normalize_date(row.get(column.name))) or row.get(column.name)
        for column in columns
    }


def _build_row_key(row: JsonObject, columns: list[Column]) -> tuple[object, ...]:
    cells = _normalize_row(row, columns).values()
    return tuple(json.dumps(cell, sort_keys=True) if isinstance(cell, dict | list) else cell for cell in cells)


def _iter_batches(rows: Iterable[JsonObject]) -> Iterator[list[JsonObject]]:
    """Yield `rows` in batches that fit a proxy's body limit and the database's limit on values per statement."""
    batch: list[JsonObject] = []
    size = 0
    for row in rows:
        row_size = len(json.dumps(row)) + 100 * len(row)
        if batch and size + row_size > MEGABYTE // 2:
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += row_size
    if batch:
        yield batch
