"""Count the users of a resource that no list of workflows shows, with the dependencies routes of n8n 2.46."""

from contextlib import suppress

from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.n8n.requests import build_path


async def describe_unindexed_usages(n8n: N8nClient, ids_by_collection: dict[str, str]) -> list[str]:
    """Return a note for each ID in `ids_by_collection` that an n8n agent or a hidden resource is related to.

    The notes only complement a search of the index, so a failed request adds none.
    """
    notes = []
    for collection, resource_id in ids_by_collection.items():
        with suppress(N8nwrightError):
            if resource_id and await capabilities.has_dependency_routes(n8n):
                agent_count, hidden_count = await _count_dependencies(n8n, collection, resource_id)
                if agent_count or hidden_count:
                    notes.append(
                        f"For {resource_id}, n8n also counts {agent_count} agents that use it, and {hidden_count} "
                        "dependencies that this API key may not see."
                    )
    return notes


async def _count_dependencies(n8n: N8nClient, collection: str, resource_id: str) -> tuple[int, int]:
    """Return how many n8n agents use the resource, and how many of its dependencies n8n does not list."""
    path, agent_count, cursor = build_path("/{}/{}/dependencies", collection, resource_id), 0, None
    while True:
        page = await n8n.get_page(path, {"limit": PAGE_SIZE, "cursor": cursor})
        agent_count += sum(dependency["type"] == "agent" for dependency in page["data"])
        if not (cursor := page.get("nextCursor")):
            return agent_count, page.get("inaccessibleCount", 0)
