"""Read a workflow's version history."""

from n8nwright.common.json_values import JsonObject
from n8nwright.n8n import capabilities
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path, encode_cursor


async def list_versions(n8n: N8nClient, workflow_id: str, limit: int, offset: int = 0) -> list[JsonObject]:
    """Return up to `limit` versions from `offset`, newest first and without their graphs."""
    if await capabilities.has_public_version_history(n8n):
        request_path = build_path("/workflows/{}/history", workflow_id)
        return list(
            (
                await n8n.request_public_api(
                    "GET", request_path, query={"cursor": encode_cursor(offset=offset, limit=limit)}
                )
            )["data"]
        )
    n8n.require_login(
        "the public API of this n8n does not list a workflow's versions (an id that you have, such as an edit's "
        "previousVersionId, can be compared and restored without it)"
    )
    request_path = build_path("/workflow-history/workflow/{}", workflow_id)
    return list(await n8n.request_editor_api("GET", request_path, query={"take": limit, "skip": offset}))
