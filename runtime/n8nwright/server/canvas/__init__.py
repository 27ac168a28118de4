"""The MCP App that shows a tool's result as a picture.

The host loads the page and passes it the tool's reply. The page then reads a scene resource with the IDs in that reply.
A tool call therefore does no work for the App, and its reply is the same for every host.
"""

from typing import Any

PAGE_URI = "ui://n8nwright/canvas.html"
SCENE_URI_PREFIX = "n8nwright://canvas?"
_TOOL_NAMES = frozenset(
    {
        "create_workflow_from_code",
        "update_workflow",
        "get_workflow_versions_diff",
        "test_workflow",
        "diagnose_execution",
    }
)


def add_app_metadata(listing: dict[str, Any]) -> dict[str, Any]:
    """Return the tools/list entry `listing`, with a reference to the page if its tool has a picture.

    The client's capabilities are not consulted, because a stateless HTTP request of an older protocol has none.
    """
    if listing["name"] not in _TOOL_NAMES:
        return listing
    return {**listing, "_meta": {**listing.get("_meta", {}), "ui": {"resourceUri": PAGE_URI}}}
