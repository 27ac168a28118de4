"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class SearchDataTablesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    query: str | None = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    limit: Annotated[int, Field(ge=1, le=100)] = 100


class NewColumn(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(max_length=63, pattern="^[a-zA-Z][a-zA-Z0-9_]*$")]
    type: Literal["string", "number", "boolean", "date"]


class CreateDataTableInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId")]
    name: Annotated[str, Field(max_length=128, min_length=1)]
    columns: Annotated[list[NewColumn], Field(min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class RenameDataTableInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId")]
    project_id: Annotated[str, Field(alias="projectId")]
    name: Annotated[str, Field(max_length=128, min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class AddDataTableColumnInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId")]
    project_id: Annotated[str, Field(alias="projectId")]
    name: Annotated[str, Field(max_length=63, pattern="^[a-zA-Z][a-zA-Z0-9_]*$")]
    type: Literal["string", "number", "boolean", "date"]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class RenameDataTableColumnInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId")]
    project_id: Annotated[str, Field(alias="projectId")]
    column_id: Annotated[str, Field(alias="columnId")]
    name: Annotated[str, Field(max_length=63, pattern="^[a-zA-Z][a-zA-Z0-9_]*$")]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class DeleteDataTableColumnInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId")]
    project_id: Annotated[str, Field(alias="projectId")]
    column_id: Annotated[str, Field(alias="columnId")]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class AddDataTableRowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId")]
    project_id: Annotated[str, Field(alias="projectId")]
    rows: Annotated[list[dict[str, Any]], Field(max_length=1000, min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class RowCondition(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    column_name: Annotated[str, Field(alias="columnName")]
    condition: Literal["eq", "neq", "like", "ilike", "gt", "gte", "lt", "lte"] = "eq"
    value: str | float | bool | None = None


class RowFilter(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["and", "or"] = "and"
    filters: Annotated[list[RowCondition], Field(min_length=1)]


class GetDataTableRowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId")]
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    filter: RowFilter | None = None
    sort_by: Annotated[str | None, Field(alias="sortBy")] = None
    limit: Annotated[int, Field(ge=1, le=100)] = 100
    skip: Annotated[int, Field(ge=0)] = 0
    view: Literal["full", "outline"] = "full"
