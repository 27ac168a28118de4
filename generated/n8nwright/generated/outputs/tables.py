"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any, NotRequired, TypedDict


class Column(TypedDict):
    id: str
    name: str
    type: str
    index: int


class DataTable(TypedDict):
    id: str
    name: str
    projectId: str
    createdAt: str
    updatedAt: str
    columns: list[Column]


class SearchDataTablesOutput(TypedDict):
    data: list[DataTable]
    count: int


class CreateDataTableOutput(TypedDict):
    id: str
    name: str
    projectId: str


class RenameDataTableOutput(TypedDict):
    success: bool
    message: str


class ChangedColumn(TypedDict):
    id: str
    name: str
    type: str


class AddDataTableColumnOutput(TypedDict):
    success: bool
    message: str
    column: ChangedColumn


class RenameDataTableColumnOutput(TypedDict):
    success: bool
    message: str
    column: ChangedColumn


class DeleteDataTableColumnOutput(TypedDict):
    success: bool
    message: str


class AddDataTableRowsOutput(TypedDict):
    success: bool
    insertedCount: int


class GetDataTableRowsOutput(TypedDict):
    outline: NotRequired[str]
    rows: NotRequired[list[dict[str, Any]]]
    count: int
    error: NotRequired[str]
