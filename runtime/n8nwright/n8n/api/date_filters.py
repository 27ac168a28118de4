"""Filter data table rows by date.

On SQLite, n8n compares a stored `2026-01-31 12:00` with the filter's `2026-01-31T08:00` as text, so every row of that
day counts as earlier. If a table has such rows, the dates are compared on the client.
"""

import asyncio
import operator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import data_tables
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path

_TIMEOUT_SECONDS = 25
_COMPARISON_OPERATORS = {
    "eq": operator.eq,
    "neq": operator.ne,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}


class _DateCondition(NamedTuple):
    column: str
    condition: str
    timestamp: datetime

    def matches_row(self, row: JsonObject) -> bool:
        if not (cell := row.get(self.column)):
            return self.condition == "neq"
        return bool(_COMPARISON_OPERATORS[self.condition](datetime.fromisoformat(cell), self.timestamp))

    def build_filter(self, condition: str, timestamp: datetime) -> JsonObject:
        return {
            "columnName": self.column,
            "condition": condition,
            "value": timestamp.isoformat(timespec="milliseconds"),
        }

    def build_probe_filters(self) -> list[JsonObject]:
        """Return two filters that no date satisfies together.

        Rows of the same day satisfy both if they are compared as text.
        """
        midnight = self.timestamp.replace(hour=0, minute=0, second=0, microsecond=0)
        return [self.build_filter("gt", midnight - timedelta(milliseconds=1)), self.build_filter("lt", midnight)]

    def build_superset_filters(self) -> list[JsonObject]:
        """Return filters that select at least all rows that match this condition."""
        day_start_filter, _ = self.build_probe_filters()
        lower_bounds = [day_start_filter] if self.condition in {"eq", "gt", "gte"} else []
        return (
            [*lower_bounds, self.build_filter("lte", self.timestamp)]
            if self.condition in {"eq", "lt", "lte"}
            else lower_bounds
        )


async def read_filtered_rows(
    n8n: N8nClient, table: JsonObject, query: JsonObject, skip: int, limit: int
) -> tuple[list[JsonObject], int]:
    """Return up to `limit` rows of `table` that match `query` after `skip` rows, and the total match count.

    A date without a time zone is interpreted as UTC.
    """
    date_columns = {
        "createdAt",
        "updatedAt",
        *(column["name"] for column in table["columns"] if column["type"] == "date"),
    }
    date_conditions, other_filters = [], []
    for condition in query["filter"]["filters"] if "filter" in query else ():
        if date_condition := _parse_date_condition(condition) if condition["columnName"] in date_columns else None:
            date_conditions.append(date_condition)
        else:
            other_filters.append(condition)
    if not date_conditions:
        return await _fetch_rows(n8n, table, query, skip, limit)
    rows_path, filter_type = build_path("/data-tables/{}/rows", table["id"]), query["filter"]["type"]
    for date_condition in date_conditions:
        if (
            await n8n.request_public_api(
                "GET", rows_path, query={**_build_filter_query("and", date_condition.build_probe_filters()), "limit": 1}
            )
        )["data"]:
            break
    else:
        exact_filters = [
            date_condition.build_filter(date_condition.condition, date_condition.timestamp)
            for date_condition in date_conditions
        ]
        return await _fetch_rows(
            n8n, table, query | _build_filter_query(filter_type, [*other_filters, *exact_filters]), skip, limit
        )
    order = {"sortBy": query.get("sortBy", "id:asc")}
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            if filter_type == "and":
                superset_query = order | _build_filter_query(
                    filter_type,
                    [
                        *other_filters,
                        *(
                            superset_filter
                            for date_condition in date_conditions
                            for superset_filter in date_condition.build_superset_filters()
                        ),
                    ],
                )
                matched_ids, combine = set(), all
            else:
                matched_ids = (
                    {
                        row["id"]
                        for row in await n8n.list_all(rows_path, _build_filter_query(filter_type, other_filters))
                    }
                    if other_filters
                    else set()
                )
                superset_query, combine = order, any
            rows: list[JsonObject] = []
            match_count = 0
            async for page in n8n.iter_pages(rows_path, superset_query):
                matches = [
                    row
                    for row in page
                    if row["id"] in matched_ids
                    or combine(date_condition.matches_row(row) for date_condition in date_conditions)
                ]
                rows += matches[max(skip - match_count, 0) :][: limit - len(rows)]
                match_count += len(matches)
            return rows, match_count
    except TimeoutError as error:
        raise N8nwrightError(
            f"Comparing the dates took over {_TIMEOUT_SECONDS} s. Narrow the filter with more conditions."
        ) from error


async def _fetch_rows(n8n: N8nClient, table: JsonObject, query: JsonObject, *page: int) -> tuple[list[JsonObject], int]:
    if n8n.has_login:
        return await data_tables.fetch_rows_with_editor_api(n8n, table, query, *page)
    return await data_tables.fetch_rows(n8n, table["id"], query, *page)


def _parse_date_condition(condition: JsonObject) -> _DateCondition | None:
    """Parse `condition` as a date comparison, or return None if only n8n can evaluate it."""
    with suppress(ValueError, TypeError, OverflowError):
        timestamp = datetime.fromisoformat(condition["value"])
        timestamp = timestamp.replace(tzinfo=timestamp.tzinfo or UTC).astimezone(UTC)
        if condition["condition"] in _COMPARISON_OPERATORS and timestamp.year > 1:
            return _DateCondition(condition["columnName"], condition["condition"], timestamp)
    return None


def _build_filter_query(filter_type: str, conditions: list[JsonObject]) -> JsonObject:
    return {"filter": {"type": filter_type, "filters": conditions}} if conditions else {}
