"""Read executions with no access check and no redaction. Tools use `AccessPolicy` instead."""

from n8nwright.common.json_values import JsonObject
from n8nwright.n8n import capabilities
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.n8n.requests import build_path


async def fetch_execution(n8n: N8nClient, execution_id: str, *, include_data: bool = False) -> JsonObject:
    """Fetch the execution `execution_id`. Its data can contain the errors of restricted sub-workflows."""
    query = await _build_data_query(n8n) if include_data else None
    return _normalize_id(await n8n.request_public_api("GET", build_path("/executions/{}", execution_id), query=query))


async def fetch_last_successful_execution(n8n: N8nClient, workflow_id: str) -> JsonObject | None:
    """Fetch the latest successful execution of `workflow_id` with its data, or return None."""
    query = {"workflowId": workflow_id, "status": "success", "limit": 1, **await _build_data_query(n8n)}
    matches = (await n8n.get_page("/executions", query))["data"]
    return _normalize_id(matches[0]) if matches else None


async def fetch_latest_executions(n8n: N8nClient, workflow_id: str, limit: int) -> list[JsonObject]:
    """Fetch the latest `limit` executions of `workflow_id` that are not running, with their data, newest first."""
    query = {"workflowId": workflow_id, **await _build_data_query(n8n)}
    executions: list[JsonObject] = []
    cursor = None
    while len(executions) < limit and (cursor or not executions):
        page = await n8n.get_page("/executions", {**query, "limit": min(limit, PAGE_SIZE), "cursor": cursor})
        if not page["data"]:
            break
        executions += map(_normalize_id, page["data"])
        cursor = page.get("nextCursor")
    return executions[:limit]


async def _build_data_query(n8n: N8nClient) -> JsonObject:
    return {"includeData": True, "ignoreDataSizeLimit": await capabilities.can_ignore_data_size_limit(n8n) or None}


def _normalize_id(execution: JsonObject) -> JsonObject:
    return execution | {"id": str(execution["id"])}
