"""Read data tables and their rows."""

from n8nwright.common.json_values import JsonObject, format_value_preview
from n8nwright.common.text_matching import format_suggestion
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path, encode_cursor

# Reading up to this many rows costs n8n less than one more request does.
_MIN_PAGE_SIZE = 100


async def list_tables(n8n: N8nClient) -> list[JsonObject]:
    """Return all data tables, and cache the project ID of each."""
    tables = await n8n.list_all("/data-tables")
    n8n.cache.project_id_by_table_id = {table["id"]: table["projectId"] for table in tables}
    return tables


async def get_table(n8n: N8nClient, table_id: str) -> JsonObject:
    """Return the data table `table_id`, and cache its project ID."""
    table: JsonObject = await n8n.request_public_api("GET", build_path("/data-tables/{}", table_id))
    n8n.cache.project_id_by_table_id[table_id] = table["projectId"]
    return table


async def get_table_by_id_or_name(n8n: N8nClient, reference: str) -> JsonObject:
    """Return the data table whose ID is `reference`, or else the only one with that name."""
    tables = await list_tables(n8n)
    matches = [table for table in tables if table["id"] == reference] or [
        table for table in tables if table["name"] == reference
    ]
    if len(matches) > 1:
        ids = ", ".join(table["id"] for table in matches[:10])
        raise N8nwrightError(f"{len(matches)} data tables are named '{reference}'. Give an id: {ids}.")
    if not matches:
        suggestion = format_suggestion(reference, [table["name"] for table in tables])
        raise N8nwrightError(f"No data table has the id or name {format_value_preview(reference)}.{suggestion}")
    return matches[0]


def is_cached_in_project(n8n: N8nClient, table_id: str, project_id: str) -> bool:
    """Return whether an earlier read found the table `table_id` in the project `project_id`."""
    return n8n.cache.project_id_by_table_id.get(table_id) == project_id


async def fetch_rows_with_editor_api(
    n8n: N8nClient, table: JsonObject, query: JsonObject, skip: int, limit: int
) -> tuple[list[JsonObject], int]:
    """Return the same result as `fetch_rows`, in one request to the editor API."""
    request_path = build_path("/projects/{}/data-tables/{}/rows", table["projectId"], table["id"])
    response = await n8n.request_editor_api("GET", request_path, query={**query, "skip": skip, "take": limit})
    return response["data"], response["count"]


async def fetch_rows(
    n8n: N8nClient, table_id: str, query: JsonObject, skip: int, limit: int
) -> tuple[list[JsonObject], int]:
    """Return up to `limit` rows from `skip`, and the total match count. `query` may have `filter` and `sortBy`."""
    page_size = max(limit, _MIN_PAGE_SIZE)

    async def fetch_page(offset: int, conditions: JsonObject) -> JsonObject:
        page_query = {**conditions, "cursor": encode_cursor(offset=offset, limit=page_size)}
        return await n8n.get_page(build_path("/data-tables/{}/rows", table_id), page_query)

    # The public API returns no count, only whether more rows follow, so an exponential and then a binary search find
    # the last page.
    response = await fetch_page(skip, query)
    requested_rows, offset, min_count, max_count = response["data"][:limit], skip, 0, None
    while True:
        if response["data"]:
            min_count = offset + len(response["data"])
        if not response["data"] or not response["nextCursor"]:
            max_count = min_count if response["data"] else offset
        if max_count is not None and min_count >= max_count:
            return requested_rows, max_count
        offset = (
            min_count * 2 - page_size if max_count is None else max(min_count, (min_count + max_count - page_size) // 2)
        )
        response = await fetch_page(offset, {"filter": query.get("filter")})
