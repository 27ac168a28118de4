"""Test reading the rows of a data table."""

import pytest

from tests.support.rest_client import generate_unique_name

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def table(rest_client):
    columns = [{"name": "label", "type": "string"}, {"name": "n", "type": "number"}]
    table = rest_client.request_public_api("POST", "/data-tables", {"name": generate_unique_name(), "columns": columns})
    labels = {3: "a&b: c", 20: "a&b: c", 11: "a&b: c", 12: "A+B", 13: None, 14: "", 15: "7"}
    rows = [{"label": labels.get(n, "other"), "n": n} for n in range(137)]
    rest_client.request_public_api("POST", f"/data-tables/{table['id']}/rows", {"data": rows})
    return {"dataTableId": table["id"], "projectId": table["projectId"]}


def test_get_rows_with_filter_and_sort_returns_matching_rows_in_order(agent, table):
    def get_row_numbers(*conditions, type="and", **arguments):
        reply = agent.call("get_data_table_rows", **table, filter={"type": type, "filters": conditions}, **arguments)
        assert reply["count"] == len(reply["rows"])
        return [row["n"] for row in reply["rows"]]

    assert get_row_numbers({"columnName": "label", "value": "a&b: c"}, sortBy="n:DESC") == [20, 11, 3]
    assert get_row_numbers({"columnName": "label", "condition": "ilike", "value": "a+b"}) == [12]
    assert get_row_numbers({"columnName": "label", "value": None}) == [13]
    assert get_row_numbers({"columnName": "label", "value": ""}) == [14]
    assert get_row_numbers({"columnName": "label", "value": "7"}) == [15]
    alternatives = ({"columnName": "n", "condition": "lt", "value": 1}, {"columnName": "n", "value": 136})
    assert get_row_numbers(*alternatives, type="or", sortBy="n") == [0, 136]
    assert get_row_numbers(*alternatives) == []


def test_get_rows_count_covers_all_pages(agent, table):
    for skip, limit in ((0, 100), (0, 1), (68, 1), (130, 100), (136, 1), (137, 5), (9000, 5)):
        reply = agent.call("get_data_table_rows", **table, sortBy="n:asc", skip=skip, limit=limit)
        assert ([row["n"] for row in reply["rows"]], reply["count"]) == (list(range(137))[skip : skip + limit], 137)


def test_get_rows_with_date_filter_compares_time_of_day(key_agent, rest_client):
    columns = [{"name": "at", "type": "date"}, {"name": "n", "type": "number"}]
    table_id = rest_client.request_public_api(
        "POST", "/data-tables", {"name": generate_unique_name(), "columns": columns}
    )["id"]
    days = ["27T23:59:59.999", "28T00:00:00", "28T06:00:00", "28T12:00:00", "29T00:00:00"]
    times = [*(f"2020-01-{day}Z" for day in days), None, *["2020-01-28T18:00:00Z"] * 260]
    rest_client.request_public_api(
        "POST", f"/data-tables/{table_id}/rows", {"data": [{"at": at, "n": n} for n, at in enumerate(times)]}
    )

    def query_rows(*conditions, type="and", **arguments):
        filters = [
            dict(zip(("columnName", "condition", "value"), condition_fields, strict=True))
            for condition_fields in conditions
        ]
        reply = key_agent.call(
            "get_data_table_rows", dataTableId=table_id, filter={"type": type, "filters": filters}, **arguments
        )
        return [row["n"] for row in reply["rows"]], reply["count"]

    expected = {"eq": [2], "neq": [0, 1, 3, 4, 5], "gt": [3, 4], "gte": [2, 3, 4], "lt": [0, 1], "lte": [0, 1, 2]}
    for condition, numbers in expected.items():
        assert query_rows(("at", condition, "2020-01-28T15:00:00+09:00"), ("n", "lt", 6)) == (numbers, len(numbers))
    assert query_rows(("at", "gte", "2020-01-28"), sortBy="n:asc", skip=249, limit=2) == ([251, 252], 264)
    assert query_rows(("at", "eq", "2020-01-28"), ("n", "eq", 4), type="or", sortBy="n:desc") == ([4, 1], 2)
    assert query_rows(("at", "lt", "2020-01-20")) == ([], 0)
    created = key_agent.call("get_data_table_rows", dataTableId=table_id, limit=1)["rows"][0]["createdAt"]
    assert query_rows(("createdAt", "gte", created), limit=1) == ([0], len(times))


def test_get_rows_with_invalid_column_or_direction_names_it(key_agent, table):
    assert "label" in key_agent.call_expecting_error("get_data_table_rows", **table, sortBy="lable:asc")
    assert "n:asc or n:desc" in key_agent.call_expecting_error("get_data_table_rows", **table, sortBy="n:up")
    invalid_filter = {"filters": [{"columnName": "nope", "value": 1}]}
    assert "no column 'nope'" in key_agent.call_expecting_error("get_data_table_rows", **table, filter=invalid_filter)
