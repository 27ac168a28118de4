"""List waiting executions on older releases, whose public API omits those that began to wait since n8n's last start."""

import asyncio
from collections.abc import AsyncIterator

from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.errors import ApiError
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path

# Without the editor login, executions are fetched by ID, among this many of the instance's latest.
RECENT_ID_COUNT = 200
_BATCH_SIZE = 20
_EDITOR_PAGE_SIZE = 100


async def iter_waiting_pages(n8n: N8nClient, workflow_id: str | None) -> AsyncIterator[tuple[list[JsonObject], bool]]:
    """Yield each page of the waiting executions of `workflow_id`, newest first, and whether it is the last."""
    if not n8n.has_login:
        yield (
            [
                execution
                for execution in await _probe_waiting_executions(n8n)
                if workflow_id in {None, execution["workflowId"]}
            ],
            True,
        )
        return
    query = {"filter": drop_none_values({"workflowId": workflow_id, "status": ["waiting"]}), "limit": _EDITOR_PAGE_SIZE}
    while (
        len(page := (await n8n.request_editor_api("GET", "/executions", query=query))["results"]) == _EDITOR_PAGE_SIZE
    ):
        yield page, False
        query["lastId"] = min(int(execution["id"]) for execution in page)
    yield page, True


async def _probe_waiting_executions(n8n: N8nClient) -> list[JsonObject]:
    """Fetch waiting executions by ID.

    IDs are sequential per instance, so an unlisted one is in a gap of the list or above it.
    """
    listed_ids = {
        int(execution["id"]) for execution in (await n8n.get_page("/executions", {"limit": RECENT_ID_COUNT}))["data"]
    }
    max_id, executions = max(listed_ids, default=0), []
    unlisted_ids = [
        execution_id
        for execution_id in range(max(max_id - RECENT_ID_COUNT, 0) + 1, max_id)
        if execution_id not in listed_ids
    ]
    for start in range(0, len(unlisted_ids), _BATCH_SIZE):
        executions += await _fetch_existing(n8n, unlisted_ids[start : start + _BATCH_SIZE])
    while newer_executions := await _fetch_existing(n8n, list(range(max_id + 1, max_id + _BATCH_SIZE + 1))):
        executions += newer_executions
        max_id += _BATCH_SIZE
    return [execution for execution in reversed(executions) if execution["status"] == "waiting"]


async def _fetch_existing(n8n: N8nClient, execution_ids: list[int]) -> list[JsonObject]:
    async def fetch_execution(execution_id: int) -> JsonObject | None:
        try:
            execution: JsonObject = await n8n.request_public_api("GET", build_path("/executions/{}", str(execution_id)))
        except ApiError as error:
            if error.status != 404:
                raise
            return None
        return execution | {"id": str(execution_id)}

    return [execution for execution in await asyncio.gather(*map(fetch_execution, execution_ids)) if execution]
