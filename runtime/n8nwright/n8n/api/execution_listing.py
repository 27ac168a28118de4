"""List and count executions with no access check."""

import math
from collections.abc import AsyncIterator, Collection
from dataclasses import replace

from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import waiting_executions
from n8nwright.n8n.api.executions import ExecutionFilter, parse_start_time, sort_newest_first
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.n8n.requests import encode_cursor

# The statuses that every supported release can filter by. On 2.27.4, `error` also returns crashed executions.
_FILTERABLE_STATUSES = {"canceled", "error", "running", "success", "waiting"}
# In lifecycle order, so that an execution whose status changes between two requests is in the later response.
_STATUSES = ("new", "running", "waiting", "success", "error", "crashed", "canceled", "unknown")


async def iter_execution_pages(
    n8n: N8nClient, execution_filter: ExecutionFilter, copy_ids: Collection[str], page_size: int = PAGE_SIZE
) -> AsyncIterator[list[JsonObject]]:
    """Yield pages of the executions that match `execution_filter`, newest first, with no access check.

    The executions of the workflows in `copy_ids` count as those of the filter's workflow.
    A page can be empty. `page_size` applies to the first page only.
    """
    statuses = await _select_status_queries(n8n, set(execution_filter.statuses))
    workflow_ids = [execution_filter.workflow_id, *copy_ids]
    page_iterators = {
        (workflow_id, status): iter_status_pages(
            n8n, replace(execution_filter, workflow_id=workflow_id), status, page_size
        )
        for workflow_id in workflow_ids
        for status in statuses
    }
    # Without the editor login, listing waiting executions takes many requests, so the filter must name that status.
    if (
        "waiting" in execution_filter.statuses or (n8n.has_login and not execution_filter.statuses)
    ) and not await capabilities.can_list_waiting_executions(n8n):
        page_iterators |= {
            (workflow_id, "unlisted"): waiting_executions.iter_waiting_pages(n8n, workflow_id)
            for workflow_id in workflow_ids
        }
    # The lowest ID read so far from each list that has more pages.
    min_read_ids = dict.fromkeys(page_iterators, math.inf)
    buffered: dict[int, JsonObject] = {}
    while min_read_ids:
        list_key = max(min_read_ids, key=min_read_ids.__getitem__)
        page, is_last = await anext(page_iterators[list_key])
        # An execution of a copy is attributed to the original workflow.
        buffered |= {
            int(execution["id"]): execution | {"workflowId": execution_filter.workflow_id or execution["workflowId"]}
            for execution in page
        }
        if is_last:
            del min_read_ids[list_key]
        else:
            min_read_ids[list_key] = min(int(execution["id"]) for execution in page)
        if (min_complete_id := max(min_read_ids.values(), default=0)) < math.inf:
            yield sort_newest_first(
                filter(
                    execution_filter.matches, [buffered.pop(key) for key in list(buffered) if key >= min_complete_id]
                )
            )


async def _select_status_queries(n8n: N8nClient, statuses: set[str]) -> list[str | None]:
    """Return the statuses to query.

    n8n filters by one at a time, and its unfiltered list (None) omits running executions.
    """
    if "crashed" in statuses and not await capabilities.has_crashed_status_filter(n8n):
        statuses = statuses - {"crashed"} | {"error"}
    if statuses and (statuses <= _FILTERABLE_STATUSES or await capabilities.can_filter_by_any_status(n8n)):
        return [status for status in _STATUSES if status in statuses]
    return ["running", None] if not statuses or "running" in statuses else [None]


async def iter_status_pages(
    n8n: N8nClient, execution_filter: ExecutionFilter, status: str | None, page_size: int
) -> AsyncIterator[tuple[list[JsonObject], bool]]:
    """Yield each page of n8n's execution list for `status`, and whether it is the last relevant page."""
    query: JsonObject = {"workflowId": execution_filter.workflow_id, "status": status}
    if (
        execution_filter.started_after or execution_filter.started_before
    ) and await capabilities.can_filter_by_start_time(n8n):
        query |= _build_time_query(execution_filter)
    below_id, is_last = execution_filter.below_id, False
    while not is_last:
        page_cursor = None if below_id is None else encode_cursor(lastId=str(below_id), limit=page_size)
        response_body = await n8n.get_page("/executions", {**query, "limit": page_size, "cursor": page_cursor})
        page = response_body["data"]
        start_times = [started_at for started_at in map(parse_start_time, page) if started_at]
        is_too_old = bool(
            execution_filter.started_after and start_times and max(start_times) < execution_filter.started_after
        )
        is_last = is_too_old or not (page and response_body.get("nextCursor"))
        yield page, is_last
        below_id, page_size = min((int(execution["id"]) for execution in page), default=None), PAGE_SIZE


async def count_executions(
    n8n: N8nClient, execution_filter: ExecutionFilter, copy_ids: Collection[str]
) -> tuple[int, bool]:
    """Return the number of executions that match `execution_filter`, and whether it is an estimate.

    The count includes the executions of the workflows in `copy_ids`. Needs the editor API.
    """
    # Without a status filter, n8n omits running executions from the count.
    conditions = {"status": list(execution_filter.statuses or _STATUSES), **_build_time_query(execution_filter)}
    responses = []
    for workflow_id in (execution_filter.workflow_id, *copy_ids):
        query = {"filter": drop_none_values({"workflowId": workflow_id, **conditions}), "limit": 1}
        responses.append(await n8n.request_editor_api("GET", "/executions", query=query))
    return sum(response["count"] for response in responses), any(response["estimated"] for response in responses)


def _build_time_query(execution_filter: ExecutionFilter) -> JsonObject:
    times = {"startedAfter": execution_filter.started_after, "startedBefore": execution_filter.started_before}
    return {key: timestamp.isoformat(timespec="milliseconds") for key, timestamp in times.items() if timestamp}
