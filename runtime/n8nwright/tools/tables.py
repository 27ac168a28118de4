"""Search data tables, read their rows, and run the argument checks that the spec declares for table tools."""

from n8nwright.common.json_values import JsonObject, describe_json_type
from n8nwright.common.text_matching import matches_query
from n8nwright.domain.redaction import redact_secrets
from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import tables as inputs
from n8nwright.generated.outputs import tables as outputs
from n8nwright.n8n.api import data_tables, projects
from n8nwright.services import table_reads
from n8nwright.services.context import Context
lazy from n8nwright.domain.sdk.compact_literals import format_compact


async def search_data_tables(
    context: Context, arguments: inputs.SearchDataTablesInput
) -> outputs.SearchDataTablesOutput:
    """Return the data tables that match `arguments.query` and `arguments.project_id`."""
    project_id = await projects.resolve_project_id(context.n8n, arguments.project_id)
    matches = [
        table
        for table in await data_tables.list_tables(context.n8n)
        if matches_query(table["name"], arguments.query) and project_id in {None, table["projectId"]}
    ]
    return {"data": [_serialize_table(table) for table in matches[: arguments.limit]], "count": len(matches)}


def _serialize_table(table: JsonObject) -> outputs.DataTable:
    return {
        "id": table["id"],
        "name": table["name"],
        "projectId": table["projectId"],
        "createdAt": table["createdAt"],
        "updatedAt": table["updatedAt"],
        "columns": [
            {"id": column["id"], "name": column["name"], "type": column["type"], "index": column["index"]}
            for column in sorted(table["columns"], key=lambda column: column["index"])
        ],
    }


async def get_data_table_rows(
    context: Context, arguments: inputs.GetDataTableRowsInput
) -> outputs.GetDataTableRowsOutput:
    """Return one page of a table's rows, filtered and sorted as requested, and the total match count."""
    is_outline = arguments.view == "outline"
    table = await data_tables.get_table_by_id_or_name(context.n8n, arguments.data_table_id) if is_outline else None
    rows, count = await table_reads.read_rows(
        context.n8n,
        table["id"] if table else arguments.data_table_id,
        arguments.project_id,
        row_filter=arguments.filter.model_dump(by_alias=True) if arguments.filter else None,
        sort_by=arguments.sort_by,
        skip=arguments.skip,
        limit=arguments.limit,
    )
    if not table:
        return {"rows": rows, "count": count}
    return {"count": count, "outline": _render_rows_outline(table, redact_secrets(rows, context.n8n.secrets))}


def _render_rows_outline(table: JsonObject, rows: list[JsonObject]) -> str:
    """Return a line with the ID and the columns of `table`, and one with the values of each of `rows`."""
    columns = [{"name": "id", "type": "number"}, *sorted(table["columns"], key=lambda column: column["index"])]
    header = f"table {table['id']}: " + ", ".join(f"{column['name']} {column['type']}" for column in columns)
    lines = (",".join(format_compact(row.get(column["name"])) for column in columns) for row in rows)
    return "\n".join([header, *lines])


async def resolve_project(_: Context, arguments: JsonObject) -> None:
    """Remove `projectId` from `arguments` if it is "personal", which is n8n's default."""
    if arguments["projectId"] == projects.PERSONAL:
        del arguments["projectId"]


async def require_table_in_project(context: Context, arguments: JsonObject) -> None:
    """Raise unless the table in `arguments` belongs to the project in `arguments`."""
    await table_reads.require_table_in_project(context.n8n, arguments["dataTableId"], arguments["projectId"])


async def require_plain_values(_: Context, arguments: JsonObject) -> None:
    """Raise if a cell of `arguments["rows"]` is an object or an array."""
    for index, row in enumerate(arguments["rows"]):
        for column, value in row.items():
            if isinstance(value, dict | list):
                raise N8nwrightError(
                    f"rows[{index}].{column} must be a string, number, boolean or null, "
                    f"not {describe_json_type(value)}. No row was inserted."
                )
