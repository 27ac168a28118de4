"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_data_tables as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_data_tables_list": bind_operation(
        inputs.N8NDataTablesListInput,
        Operation(
            "n8n_data_tables_list",
            {
                "2.27.4": Route(
                    "GET /data-tables",
                    query={"limit": "limit", "cursor": "cursor", "filter": "filter", "sortBy": "sortBy"},
                ),
                "2.34.6": Route(
                    "GET /data-tables",
                    query={"limit": "limit", "cursor": "cursor", "filter": "filter", "sortBy": "sortBy"},
                ),
                "2.41.1": Route(
                    "GET /data-tables",
                    query={"limit": "limit", "cursor": "cursor", "filter": "filter", "sortBy": "sortBy"},
                ),
            },
            is_list=True,
        ),
    ),
    "n8n_data_tables_create": bind_operation(
        inputs.N8NDataTablesCreateInput,
        Operation(
            "n8n_data_tables_create",
            {
                "2.27.4": Route(
                    "POST /data-tables", body={"name": "name", "columns": "columns", "projectId": "projectId"}
                ),
                "2.34.6": Route(
                    "POST /data-tables", body={"name": "name", "columns": "columns", "projectId": "projectId"}
                ),
                "2.41.1": Route(
                    "POST /data-tables", body={"name": "name", "columns": "columns", "projectId": "projectId"}
                ),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_get": bind_operation(
        inputs.N8NDataTablesGetInput,
        Operation(
            "n8n_data_tables_get",
            {
                "2.27.4": Route("GET /data-tables/{dataTableId}"),
                "2.34.6": Route("GET /data-tables/{dataTableId}"),
                "2.41.1": Route("GET /data-tables/{dataTableId}"),
            },
        ),
    ),
    "n8n_data_tables_update": bind_operation(
        inputs.N8NDataTablesUpdateInput,
        Operation(
            "n8n_data_tables_update",
            {
                "2.27.4": Route("PATCH /data-tables/{dataTableId}", body={"name": "name"}),
                "2.34.6": Route("PATCH /data-tables/{dataTableId}", body={"name": "name"}),
                "2.41.1": Route("PATCH /data-tables/{dataTableId}", body={"name": "name"}),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_delete": bind_operation(
        inputs.N8NDataTablesDeleteInput,
        Operation(
            "n8n_data_tables_delete",
            {
                "2.27.4": Route("DELETE /data-tables/{dataTableId}"),
                "2.34.6": Route("DELETE /data-tables/{dataTableId}"),
                "2.41.1": Route("DELETE /data-tables/{dataTableId}"),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_list_columns": bind_operation(
        inputs.N8NDataTablesListColumnsInput,
        Operation(
            "n8n_data_tables_list_columns",
            {
                "2.27.4": Route("GET /data-tables/{dataTableId}/columns"),
                "2.34.6": Route("GET /data-tables/{dataTableId}/columns"),
                "2.41.1": Route("GET /data-tables/{dataTableId}/columns"),
            },
            is_list=True,
        ),
    ),
    "n8n_data_tables_add_column": bind_operation(
        inputs.N8NDataTablesAddColumnInput,
        Operation(
            "n8n_data_tables_add_column",
            {
                "2.27.4": Route(
                    "POST /data-tables/{dataTableId}/columns", body={"name": "name", "type": "type", "index": "index"}
                ),
                "2.34.6": Route(
                    "POST /data-tables/{dataTableId}/columns", body={"name": "name", "type": "type", "index": "index"}
                ),
                "2.41.1": Route(
                    "POST /data-tables/{dataTableId}/columns", body={"name": "name", "type": "type", "index": "index"}
                ),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_update_column": bind_operation(
        inputs.N8NDataTablesUpdateColumnInput,
        Operation(
            "n8n_data_tables_update_column",
            {
                "2.27.4": Route(
                    "PATCH /data-tables/{dataTableId}/columns/{columnId}", body={"name": "name", "index": "index"}
                ),
                "2.34.6": Route(
                    "PATCH /data-tables/{dataTableId}/columns/{columnId}", body={"name": "name", "index": "index"}
                ),
                "2.41.1": Route(
                    "PATCH /data-tables/{dataTableId}/columns/{columnId}", body={"name": "name", "index": "index"}
                ),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_delete_column": bind_operation(
        inputs.N8NDataTablesDeleteColumnInput,
        Operation(
            "n8n_data_tables_delete_column",
            {
                "2.27.4": Route("DELETE /data-tables/{dataTableId}/columns/{columnId}"),
                "2.34.6": Route("DELETE /data-tables/{dataTableId}/columns/{columnId}"),
                "2.41.1": Route("DELETE /data-tables/{dataTableId}/columns/{columnId}"),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_list_rows": bind_operation(
        inputs.N8NDataTablesListRowsInput,
        Operation(
            "n8n_data_tables_list_rows",
            {
                "2.27.4": Route(
                    "GET /data-tables/{dataTableId}/rows",
                    query={
                        "limit": "limit",
                        "cursor": "cursor",
                        "filter": "filter",
                        "sortBy": "sortBy",
                        "search": "search",
                    },
                ),
                "2.34.6": Route(
                    "GET /data-tables/{dataTableId}/rows",
                    query={
                        "limit": "limit",
                        "cursor": "cursor",
                        "filter": "filter",
                        "sortBy": "sortBy",
                        "search": "search",
                    },
                ),
                "2.41.1": Route(
                    "GET /data-tables/{dataTableId}/rows",
                    query={
                        "limit": "limit",
                        "cursor": "cursor",
                        "filter": "filter",
                        "sortBy": "sortBy",
                        "search": "search",
                    },
                ),
            },
            is_list=True,
        ),
    ),
    "n8n_data_tables_insert_rows": bind_operation(
        inputs.N8NDataTablesInsertRowsInput,
        Operation(
            "n8n_data_tables_insert_rows",
            {
                "2.27.4": Route(
                    "POST /data-tables/{dataTableId}/rows", body={"data": "data", "returnType": "returnType"}
                ),
                "2.34.6": Route(
                    "POST /data-tables/{dataTableId}/rows", body={"data": "data", "returnType": "returnType"}
                ),
                "2.41.1": Route(
                    "POST /data-tables/{dataTableId}/rows", body={"data": "data", "returnType": "returnType"}
                ),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_clear_rows": bind_operation(
        inputs.N8NDataTablesClearRowsInput,
        Operation(
            "n8n_data_tables_clear_rows",
            {
                "2.34.6": Route("DELETE /data-tables/{dataTableId}/rows/clear"),
                "2.41.1": Route("DELETE /data-tables/{dataTableId}/rows/clear"),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_delete_rows": bind_operation(
        inputs.N8NDataTablesDeleteRowsInput,
        Operation(
            "n8n_data_tables_delete_rows",
            {
                "2.27.4": Route(
                    "DELETE /data-tables/{dataTableId}/rows/delete",
                    query={"filter": "filter", "returnData": "returnData", "preview": "dryRun"},
                ),
                "2.34.6": Route(
                    "DELETE /data-tables/{dataTableId}/rows/delete",
                    query={"filter": "filter", "returnData": "returnData", "preview": "dryRun"},
                ),
                "2.41.1": Route(
                    "DELETE /data-tables/{dataTableId}/rows/delete",
                    query={"filter": "filter", "returnData": "returnData", "preview": "dryRun"},
                ),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_update_rows": bind_operation(
        inputs.N8NDataTablesUpdateRowsInput,
        Operation(
            "n8n_data_tables_update_rows",
            {
                "2.27.4": Route(
                    "PATCH /data-tables/{dataTableId}/rows/update",
                    body={"filter": "filter", "data": "data", "returnData": "returnData", "preview": "dryRun"},
                ),
                "2.34.6": Route(
                    "PATCH /data-tables/{dataTableId}/rows/update",
                    body={"filter": "filter", "data": "data", "returnData": "returnData", "preview": "dryRun"},
                ),
                "2.41.1": Route(
                    "PATCH /data-tables/{dataTableId}/rows/update",
                    body={"filter": "filter", "data": "data", "returnData": "returnData", "preview": "dryRun"},
                ),
            },
            writes=True,
        ),
    ),
    "n8n_data_tables_upsert_row": bind_operation(
        inputs.N8NDataTablesUpsertRowInput,
        Operation(
            "n8n_data_tables_upsert_row",
            {
                "2.27.4": Route(
                    "POST /data-tables/{dataTableId}/rows/upsert",
                    body={"filter": "filter", "data": "data", "returnData": "returnData", "preview": "dryRun"},
                ),
                "2.34.6": Route(
                    "POST /data-tables/{dataTableId}/rows/upsert",
                    body={"filter": "filter", "data": "data", "returnData": "returnData", "preview": "dryRun"},
                ),
                "2.41.1": Route(
                    "POST /data-tables/{dataTableId}/rows/upsert",
                    body={"filter": "filter", "data": "data", "returnData": "returnData", "preview": "dryRun"},
                ),
            },
            writes=True,
        ),
    ),
}
