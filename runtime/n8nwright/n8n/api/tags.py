"""List and create tags, and count their usages."""

from collections import Counter

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import ApiError
from n8nwright.n8n.api.workflow_listing import iter_workflow_pages
from n8nwright.n8n.client import N8nClient


async def list_tags(n8n: N8nClient) -> list[JsonObject]:
    """Return all tags of the instance."""
    return await n8n.list_all("/tags")


async def count_tag_usages(n8n: N8nClient) -> dict[str, int]:
    """Return the number of unarchived workflows by tag ID. The public API's tag list has no counts."""
    usage_counts: Counter[str] = Counter()
    async for page in iter_workflow_pages(n8n):
        usage_counts.update(
            tag["id"] for workflow in page if not workflow.get("isArchived") for tag in workflow.get("tags") or ()
        )
    return usage_counts


async def get_or_create_tag(n8n: N8nClient, name: str) -> str:
    """Create the tag `name` and return its ID, or return the ID of an existing tag with that name."""
    try:
        return str((await n8n.request_public_api("POST", "/tags", body={"name": name}))["id"])
    except ApiError as error:
        if error.status != 409:
            raise
        for tag in await list_tags(n8n):
            if tag["name"] == name:
                return str(tag["id"])
        raise
