"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NDataTablesListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
    filter: dict[str, Any] | None = None
    sort_by: Annotated[str | None, Field(alias="sortBy")] = None


class N8NDataTablesCreateColumnsItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(min_length=1)]
    type: Literal["string", "number", "boolean", "date"]


class N8NDataTablesCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(max_length=128, min_length=1)]
    columns: list[N8NDataTablesCreateColumnsItem]
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]


class N8NDataTablesUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    name: Annotated[str, Field(max_length=128, min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesListColumnsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    cursor: str | None = None


class N8NDataTablesAddColumnInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    name: Annotated[str, Field(max_length=63, min_length=1, pattern="^[a-zA-Z][a-zA-Z0-9_]*$")]
    type: Literal["string", "number", "boolean", "date"]
    index: Annotated[int | None, Field(ge=0)] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesUpdateColumnInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    column_id: Annotated[str, Field(alias="columnId", min_length=1)]
    name: Annotated[str | None, Field(max_length=63, min_length=1, pattern="^[a-zA-Z][a-zA-Z0-9_]*$")] = None
    index: Annotated[int | None, Field(ge=0)] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesDeleteColumnInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    column_id: Annotated[str, Field(alias="columnId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesListRowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
    filter: dict[str, Any] | None = None
    sort_by: Annotated[str | None, Field(alias="sortBy")] = None
    search: str | None = None


class N8NDataTablesInsertRowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    data: Annotated[list[dict[str, Any]], Field(min_length=1)]
    return_type: Annotated[Literal["count", "id", "all"], Field(alias="returnType")] = "count"
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesClearRowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesDeleteRowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    filter: dict[str, Any]
    return_data: Annotated[bool, Field(alias="returnData")] = False
    preview: bool = False
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesUpdateRowsFilterFiltersItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    column_name: Annotated[str, Field(alias="columnName")]
    condition: Literal["eq", "neq", "like", "ilike", "gt", "gte", "lt", "lte"]
    value: Any


class N8NDataTablesUpdateRowsFilter(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["and", "or"] = "and"
    filters: Annotated[list[N8NDataTablesUpdateRowsFilterFiltersItem], Field(min_length=1)]


class N8NDataTablesUpdateRowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    filter: N8NDataTablesUpdateRowsFilter
    data: dict[str, Any]
    return_data: Annotated[bool, Field(alias="returnData")] = False
    preview: bool = False
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NDataTablesUpsertRowFilterFiltersItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    column_name: Annotated[str, Field(alias="columnName")]
    condition: Literal["eq", "neq", "like", "ilike", "gt", "gte", "lt", "lte"]
    value: Any


class N8NDataTablesUpsertRowFilter(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["and", "or"] = "and"
    filters: Annotated[list[N8NDataTablesUpsertRowFilterFiltersItem], Field(min_length=1)]


class N8NDataTablesUpsertRowInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    data_table_id: Annotated[str, Field(alias="dataTableId", min_length=1)]
    filter: N8NDataTablesUpsertRowFilter
    data: dict[str, Any]
    return_data: Annotated[bool, Field(alias="returnData")] = False
    preview: bool = False
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
