"""Workflow definitions for the offline handler tests."""

from itertools import pairwise

from tests.support.servers.in_memory_n8n import WEBHOOK_TYPE

WEBHOOK_NODE = {
    "id": "node1",
    "name": "Webhook",
    "type": WEBHOOK_TYPE,
    "typeVersion": 2,
    "position": [0, 0],
    "parameters": {"httpMethod": "POST", "path": "orders"},
    "webhookId": "webhook1",
}


def build_fetch_node(url="https://example.com/orders", **fields):
    """Return an HTTP Request node named Fetch that requests `url`."""
    return {
        "id": "node2",
        "name": "Fetch",
        "type": "n8n-nodes-base.httpRequest",
        "typeVersion": 4.2,
        "position": [200, 0],
        "parameters": {"url": url},
        **fields,
    }


def build_workflow(name="Orders", nodes=None, *, is_available_in_mcp=True):
    """Return a workflow that connects `nodes` in sequence, by default Webhook and Fetch."""
    nodes = nodes or [WEBHOOK_NODE, build_fetch_node()]
    connections = {
        source["name"]: {"main": [[{"node": target["name"], "type": "main", "index": 0}]]}
        for source, target in pairwise(nodes)
    }
    settings = {"executionOrder": "v1", "availableInMCP": is_available_in_mcp}
    return {"name": name, "nodes": nodes, "connections": connections, "settings": settings}
