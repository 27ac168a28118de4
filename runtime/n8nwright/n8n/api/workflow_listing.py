"""List an instance's workflows consistently while other clients create and delete workflows."""

import asyncio
import base64
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import aclosing, suppress

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import ApiError
from n8nwright.n8n.client import PAGE_SIZE, N8nClient, Query
from n8nwright.n8n.requests import build_path

# Reading one workflow takes about as long as listing this many.
READ_COST_IN_LIST_ENTRIES = 12
_MAX_CONCURRENT_READS = 8
_PAGE_OVERLAP = 5
# The fields that show whether a workflow has changed.
_FINGERPRINT_FIELDS = ("id", "updatedAt", "versionId", "activeVersionId", "isArchived", "settings", "shared")

type PageCache = dict[str | None, JsonObject]


async def iter_workflow_pages(
    n8n: N8nClient, page_cache: PageCache | None = None, filters: Query = None, page_size: int = PAGE_SIZE
) -> AsyncGenerator[list[Workflow]]:
    """Yield pages of workflows, without descriptions or pin data. A workflow that exists throughout appears once.

    n8n paginates by offset, so a deletion moves an unseen workflow onto a page that was already read. Pages therefore
    overlap, and a page with no overlap is requested again from a lower offset.

    Reusing `page_cache` between listings avoids downloading a page that n8n reports as unmodified. The workflows of
    such a page have no name or nodes.
    """
    seen_ids: set[str] = set()
    cached_pages, cursor = dict(page_cache or {}), None
    if page_cache:
        page_cache.clear()
    while True:
        query = {**(filters or {}), "limit": page_size, "excludePinnedData": True, "cursor": cursor}
        page = await n8n.get_page("/workflows", query, cached_pages.get(cursor))
        if page_cache is not None:
            page_cache[cursor] = page | {
                "data": [{key: workflow.get(key) for key in _FINGERPRINT_FIELDS} for workflow in page["data"]]
            }
        new_workflows = [workflow for workflow in page["data"] if workflow["id"] not in seen_ids]
        if (
            cursor
            and len(new_workflows) == len(page["data"])
            and (rewound_cursor := _rewind_cursor(cursor, page_size // 2))
        ):
            cursor = rewound_cursor
            continue
        seen_ids.update(workflow["id"] for workflow in new_workflows)
        yield new_workflows
        if not page.get("nextCursor"):
            return
        cursor = _rewind_cursor(page["nextCursor"], min(_PAGE_OVERLAP, len(page["data"]) // 2)) or page["nextCursor"]


async def iter_workflows(n8n: N8nClient, **filters: object) -> AsyncIterator[Workflow]:
    """Yield each workflow that matches n8n's query parameters in `filters`, as `iter_workflow_pages` lists it."""
    async for page in iter_workflow_pages(n8n, filters=filters):
        for workflow in page:
            yield workflow


async def fetch_workflows_by_id[Part](
    n8n: N8nClient, workflow_ids: Iterable[str], extract: Callable[[Workflow], Part]
) -> dict[str, Part | None]:
    """Return `extract(workflow)` for each of `workflow_ids` that exists, or None for one that the API key cannot read.

    The size of the list is unknown, so it is paginated only for as long as individual requests would take.
    """
    requested_ids, semaphore = set(workflow_ids), asyncio.Semaphore(_MAX_CONCURRENT_READS)
    results: dict[str, Part | None] = {}
    remaining_page_count = len(requested_ids) * READ_COST_IN_LIST_ENTRIES // PAGE_SIZE
    async with aclosing(iter_workflow_pages(n8n)) as pages:
        while (
            remaining_page_count
            and len(results) < len(requested_ids)
            and (page := await anext(pages, None)) is not None
        ):
            results |= {workflow["id"]: extract(workflow) for workflow in page if workflow["id"] in requested_ids}
            remaining_page_count -= 1

    async def fetch_workflow(workflow_id: str) -> None:
        try:
            async with semaphore:
                workflow = await n8n.request_public_api(
                    "GET", build_path("/workflows/{}", workflow_id), query={"excludePinnedData": True}
                )
            results[workflow_id] = extract(workflow)
        except ApiError as error:
            if error.status == 403:
                results[workflow_id] = None
            elif error.status != 404:
                raise

    await asyncio.gather(*map(fetch_workflow, requested_ids - results.keys()))
    return results


async def list_published_workflows(n8n: N8nClient, max_read_count: int) -> list[Workflow]:
    """Return as many published workflows as one request lists in the time of `max_read_count` individual reads.

    Send no request if an earlier one showed that the instance has more of them.
    """
    # An entry has the published graph as well as the draft.
    limit = min(max_read_count * READ_COST_IN_LIST_ENTRIES // 2, PAGE_SIZE)
    if limit <= 0 or limit < n8n.cache.min_published_count:
        return []
    try:
        page = await n8n.get_page("/workflows", {"active": True, "limit": limit, "excludePinnedData": True})
    except ApiError as error:
        # Listing and reading are separate API key scopes.
        if error.status != 403:
            raise
        n8n.cache.min_published_count = PAGE_SIZE + 1
        return []
    n8n.cache.min_published_count = len(page["data"]) + bool(page.get("nextCursor"))
    return list(page["data"])


def _rewind_cursor(cursor: str, entry_count: int) -> str | None:
    """Return `cursor` moved back by `entry_count`, or None if it is at the start of the list or has no offset."""
    with suppress(ValueError, LookupError, TypeError):
        cursor_fields = json.loads(base64.b64decode(cursor))
        if cursor_fields["offset"] > 0:
            return base64.b64encode(
                json.dumps({**cursor_fields, "offset": max(cursor_fields["offset"] - entry_count, 0)}).encode()
            ).decode()
    return None
