"""The handlers of the data table tools, and those that list projects, folders and credentials."""

import json

import pytest

from tests.support.servers.in_memory_n8n import PROJECT_ID, TIMESTAMP

TABLE_ARGUMENTS = {"dataTableId": "table1", "projectId": PROJECT_ID}
TIMESTAMPS = {"createdAt": TIMESTAMP, "updatedAt": TIMESTAMP}
PROJECT = {"id": PROJECT_ID, "name": "Owner <owner@example.com>"}
TABLE_WRITES = [
    (
        "rename_data_table",
        {"name": "sales"},
        {"message": "Table renamed."},
        ("PATCH", "/data-tables/table1", {"name": "sales"}),
    ),
    (
        "add_data_table_column",
        {"name": "total", "type": "number"},
        {"message": "Column added.", "column": {"id": "column2", "name": "total", "type": "number"}},
        ("POST", "/data-tables/table1/columns", {"name": "total", "type": "number"}),
    ),
    (
        "rename_data_table_column",
        {"columnId": "column1", "name": "code"},
        {"message": "Column renamed.", "column": {"id": "column1", "name": "code", "type": "string"}},
        ("PATCH", "/data-tables/table1/columns/column1", {"name": "code"}),
    ),
    (
        "delete_data_table_column",
        {"columnId": "column1"},
        {"message": "Column deleted."},
        ("DELETE", "/data-tables/table1/columns/column1", None),
    ),
    (
        "add_data_table_rows",
        {"rows": [{"sku": "c"}]},
        {"insertedCount": 1},
        ("POST", "/data-tables/table1/rows", {"data": [{"sku": "c"}], "returnType": "count"}),
    ),
]


@pytest.fixture
def table(n8n):
    """Return `table1`, which has the string column `sku` and no rows."""
    return n8n.add_table("orders", {"sku": "string"})


def test_search_data_tables_with_query_returns_matches_with_columns(n8n, call_tool, table):
    n8n.add_table("stock", {})
    columns = [{"id": "column1", "name": "sku", "type": "string", "index": 0}]
    assert call_tool("search_data_tables", query="ORD") == {
        "data": [{"id": "table1", "name": "orders", "projectId": PROJECT_ID, "columns": columns, **TIMESTAMPS}],
        "count": 1,
    }


@pytest.mark.parametrize(("project_id", "expected_fields"), [(PROJECT_ID, {"projectId": PROJECT_ID}), ("personal", {})])
def test_create_data_table_sends_project_id_unless_personal(n8n, call_tool, project_id, expected_fields):
    definition = {"name": "stock", "columns": [{"name": "sku", "type": "string"}]}
    assert call_tool("create_data_table", projectId=project_id, **definition) == {
        "id": "table1",
        "name": "stock",
        "projectId": PROJECT_ID,
    }
    assert n8n.list_writes() == [("POST", "/data-tables", definition | expected_fields)]


@pytest.mark.parametrize(("tool", "arguments", "expected_reply", "expected_write"), TABLE_WRITES)
def test_table_write_tool_sends_one_write(n8n, call_tool, table, tool, arguments, expected_reply, expected_write):
    assert call_tool(tool, **TABLE_ARGUMENTS, **arguments) == {"success": True, **expected_reply}
    assert n8n.list_writes() == [expected_write]


@pytest.mark.parametrize(("tool", "arguments"), [case[:2] for case in TABLE_WRITES])
def test_table_write_tool_with_wrong_project_sends_no_write(n8n, call_failing_tool, table, tool, arguments):
    message = call_failing_tool(tool, dataTableId="table1", projectId="project2", **arguments)
    assert message == "Data table 'orders' is in project project1, not in project2."
    assert n8n.list_writes() == []


def test_add_data_table_rows_with_nested_value_sends_no_write(n8n, call_failing_tool, table):
    message = call_failing_tool("add_data_table_rows", **TABLE_ARGUMENTS, rows=[{"sku": "a"}, {"sku": ["b"]}])
    assert message.startswith("rows[1].sku must be a string, number, boolean or null, not ")
    assert n8n.list_writes() == []


@pytest.mark.parametrize("row_count", [2, 101, 102, 777])
def test_get_data_table_rows_returns_page_and_total_count(n8n, call_tool, row_count):
    n8n.add_table("orders", {"index": "number"}, [{"index": index} for index in range(row_count)])
    assert call_tool("get_data_table_rows", **TABLE_ARGUMENTS, skip=1, limit=1) == {
        "rows": [{"id": 2, "index": 1, **TIMESTAMPS}],
        "count": row_count,
    }


def test_get_data_table_rows_forwards_filter_and_sort_order(n8n, call_tool, table):
    row_filter = {"type": "and", "filters": [{"columnName": "sku", "condition": "eq", "value": "a b"}]}
    call_tool("get_data_table_rows", **TABLE_ARGUMENTS, filter=row_filter, sortBy="sku")
    [query] = [exchange.query for exchange in n8n.exchanges if exchange.path == "/data-tables/table1/rows"]
    assert (json.loads(query["filter"]), query["sortBy"]) == (row_filter, "sku:asc")


def test_search_projects_on_free_edition_finds_personal_project_through_workflow(call_tool, draft):
    assert call_tool("search_projects") == {"data": [PROJECT | {"type": "personal"}], "count": 1}


def test_search_folders_with_query_returns_only_matches(n8n, call_tool):
    n8n.add_folder("Sales")
    n8n.add_folder("Support")
    assert call_tool("search_folders", projectId=PROJECT_ID, query="sal") == {
        "data": [{"id": "folder1", "name": "Sales", "parentFolderId": None}],
        "count": 1,
    }
    assert n8n.list_reads() == ["/projects/project1/folders"]


def test_get_data_table_rows_outline_takes_name_and_has_columns_and_redacted_values(n8n, call_tool, call_failing_tool):
    rows = [{"sku": "a,b", "password": "kq83hfz0PLw92mvA71xt"}, {"sku": None, "password": ""}]
    table_id = n8n.add_table("Stock", {"sku": "string", "password": "string"}, rows)["id"]
    expected_lines = [f"table {table_id}: id number, sku string, password string", "1,'a,b','[REDACTED:secret]'"]
    for reference in ("Stock", table_id):
        reply = call_tool("get_data_table_rows", dataTableId=reference, view="outline", limit=1)
        assert reply == {"count": 2, "outline": "\n".join(expected_lines)}
    assert "Did you mean 'Stock'" in call_failing_tool("get_data_table_rows", dataTableId="Stok", view="outline")
    n8n.add_table("Stock", {"sku": "string"})
    assert "2 data tables are named" in call_failing_tool("get_data_table_rows", dataTableId="Stock", view="outline")


def test_list_credentials_outline_has_one_line_each(n8n, call_tool):
    n8n.add_credential("Shop", "httpHeaderAuth")
    n8n.add_credential("Team\nchat", "slackApi")
    assert call_tool("list_credentials", view="outline") == {
        "count": 2,
        "outline": "credential1 'Shop' httpHeaderAuth\ncredential2 'Team\\nchat' slackApi",
    }


def test_list_credentials_with_type_returns_only_matches(n8n, call_tool):
    n8n.add_credential("Shop", "httpHeaderAuth")
    n8n.add_credential("Chat", "slackApi")
    assert call_tool("list_credentials", type="slackApi") == {
        "data": [{"id": "credential2", "name": "Chat", "type": "slackApi", "homeProject": PROJECT}],
        "count": 1,
    }
    assert n8n.list_reads() == ["/credentials"]
