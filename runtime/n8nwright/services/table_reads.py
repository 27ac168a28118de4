"""Read the rows of a data table, and check that the table is in the project that the caller named."""

from n8nwright.common.json_values import JsonObject, format_value_preview
from n8nwright.common.text_matching import format_suggestion
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import data_tables, date_filters, projects
from n8nwright.n8n.client import N8nClient


async def read_rows(
    n8n: N8nClient,
    table_id: str,
    project_id: str | None,
    *,
    row_filter: JsonObject | None,
    sort_by: str | None,
    skip: int,
    limit: int,
) -> tuple[list[JsonObject], int]:
    """Return one page of the rows of `table_id` that match `row_filter`, and the total match count."""
    if row_filter or sort_by or n8n.has_login:
        table = await _get_table_in_project(n8n, table_id, project_id)
        query = _build_row_query(table, row_filter, sort_by)
        return await date_filters.read_filtered_rows(n8n, table, query, skip, limit)
    await require_table_in_project(n8n, table_id, project_id)
    return await data_tables.fetch_rows(n8n, table_id, {}, skip, limit)


def _build_row_query(table: JsonObject, row_filter: JsonObject | None, sort_by: str | None) -> JsonObject:
    user_columns = sorted(table["columns"], key=lambda column: column["index"])
    columns = [*(column["name"] for column in user_columns), "id", "createdAt", "updatedAt"]
    query: JsonObject = {}
    if row_filter:
        query["filter"] = row_filter
        for condition in row_filter["filters"]:
            _require_column(condition["columnName"], columns)
    if sort_by:
        column, _, direction = (part.strip() for part in sort_by.partition(":"))
        _require_column(column, columns)
        if direction.lower() not in {"", "asc", "desc"}:
            raise N8nwrightError(
                f"sortBy must be {column}:asc or {column}:desc, not {format_value_preview(sort_by, 80)}."
            )
        query["sortBy"] = f"{column}:{direction.lower() or 'asc'}"
    return query


def _require_column(name: str, columns: list[str]) -> None:
    if name not in columns:
        raise N8nwrightError(
            f"The table has no column '{name}'.{format_suggestion(name, columns)} It has: {', '.join(columns)}."
        )


async def require_table_in_project(n8n: N8nClient, table_id: str, project_id: str | None) -> None:
    """Raise unless the table `table_id` belongs to `project_id`.

    The check only confirms that the caller means this table, so a cached project membership is sufficient.
    """
    project_id = await projects.resolve_project_id(n8n, project_id)
    if project_id and not data_tables.is_cached_in_project(n8n, table_id, project_id):
        await _get_table_in_project(n8n, table_id, project_id)


async def _get_table_in_project(n8n: N8nClient, table_id: str, project_id: str | None) -> JsonObject:
    """Return the table `table_id`, or raise if it is not in `project_id`.

    n8n's public API ignores the project, and a wrong project suggests a wrong table.
    """
    table = await data_tables.get_table(n8n, table_id)
    if await projects.resolve_project_id(n8n, project_id) not in {None, table["projectId"]}:
        raise N8nwrightError(f"Data table '{table['name']}' is in project {table['projectId']}, not in {project_id}.")
    return table
