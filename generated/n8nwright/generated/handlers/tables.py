"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.common.json_values import drop_none_values
from n8nwright.generated.inputs import tables as inputs
from n8nwright.generated.outputs import tables as outputs
from n8nwright.n8n.requests import build_path
from n8nwright.services.context import Context
from n8nwright.tools import tables
from n8nwright.tools.binding import Binding, Handler

search_data_tables: Handler[inputs.SearchDataTablesInput, outputs.SearchDataTablesOutput] = tables.search_data_tables


async def create_data_table(context: Context, arguments: inputs.CreateDataTableInput) -> outputs.CreateDataTableOutput:
    provided = arguments.dump_provided()
    await tables.resolve_project(context, provided)
    response_body = await context.n8n.request_public_api(
        "POST",
        "/data-tables",
        body=drop_none_values(
            {"name": provided.get("name"), "columns": provided.get("columns"), "projectId": provided.get("projectId")}
        ),
    )
    return {"id": response_body["id"], "name": response_body["name"], "projectId": response_body["projectId"]}


async def rename_data_table(context: Context, arguments: inputs.RenameDataTableInput) -> outputs.RenameDataTableOutput:
    provided = arguments.dump_provided()
    await tables.require_table_in_project(context, provided)
    await context.n8n.request_public_api(
        "PATCH",
        build_path("/data-tables/{}", provided["dataTableId"]),
        body=drop_none_values({"name": provided.get("name")}),
    )
    return {"success": True, "message": "Table renamed."}


async def add_data_table_column(
    context: Context, arguments: inputs.AddDataTableColumnInput
) -> outputs.AddDataTableColumnOutput:
    provided = arguments.dump_provided()
    await tables.require_table_in_project(context, provided)
    response_body = await context.n8n.request_public_api(
        "POST",
        build_path("/data-tables/{}/columns", provided["dataTableId"]),
        body=drop_none_values({"name": provided.get("name"), "type": provided.get("type")}),
    )
    return {
        "success": True,
        "message": "Column added.",
        "column": {"id": response_body["id"], "name": response_body["name"], "type": response_body["type"]},
    }


async def rename_data_table_column(
    context: Context, arguments: inputs.RenameDataTableColumnInput
) -> outputs.RenameDataTableColumnOutput:
    provided = arguments.dump_provided()
    await tables.require_table_in_project(context, provided)
    response_body = await context.n8n.request_public_api(
        "PATCH",
        build_path("/data-tables/{}/columns/{}", provided["dataTableId"], provided["columnId"]),
        body=drop_none_values({"name": provided.get("name")}),
    )
    return {
        "success": True,
        "message": "Column renamed.",
        "column": {"id": response_body["id"], "name": response_body["name"], "type": response_body["type"]},
    }


async def delete_data_table_column(
    context: Context, arguments: inputs.DeleteDataTableColumnInput
) -> outputs.DeleteDataTableColumnOutput:
    provided = arguments.dump_provided()
    await tables.require_table_in_project(context, provided)
    await context.n8n.request_public_api(
        "DELETE", build_path("/data-tables/{}/columns/{}", provided["dataTableId"], provided["columnId"])
    )
    return {"success": True, "message": "Column deleted."}


async def add_data_table_rows(
    context: Context, arguments: inputs.AddDataTableRowsInput
) -> outputs.AddDataTableRowsOutput:
    provided = arguments.dump_provided()
    await tables.require_table_in_project(context, provided)
    await tables.require_plain_values(context, provided)
    response_body = await context.n8n.request_public_api(
        "POST",
        build_path("/data-tables/{}/rows", provided["dataTableId"]),
        body=drop_none_values({"data": provided.get("rows"), "returnType": "count"}),
    )
    return {"success": True, "insertedCount": response_body["insertedRows"]}


get_data_table_rows: Handler[inputs.GetDataTableRowsInput, outputs.GetDataTableRowsOutput] = tables.get_data_table_rows

BINDINGS: dict[str, Binding[Any, Any]] = {
    "search_data_tables": Binding(inputs.SearchDataTablesInput, outputs.SearchDataTablesOutput, search_data_tables),
    "create_data_table": Binding(inputs.CreateDataTableInput, outputs.CreateDataTableOutput, create_data_table),
    "rename_data_table": Binding(inputs.RenameDataTableInput, outputs.RenameDataTableOutput, rename_data_table),
    "add_data_table_column": Binding(
        inputs.AddDataTableColumnInput, outputs.AddDataTableColumnOutput, add_data_table_column
    ),
    "rename_data_table_column": Binding(
        inputs.RenameDataTableColumnInput, outputs.RenameDataTableColumnOutput, rename_data_table_column
    ),
    "delete_data_table_column": Binding(
        inputs.DeleteDataTableColumnInput, outputs.DeleteDataTableColumnOutput, delete_data_table_column
    ),
    "add_data_table_rows": Binding(inputs.AddDataTableRowsInput, outputs.AddDataTableRowsOutput, add_data_table_rows),
    "get_data_table_rows": Binding(inputs.GetDataTableRowsInput, outputs.GetDataTableRowsOutput, get_data_table_rows),
}
