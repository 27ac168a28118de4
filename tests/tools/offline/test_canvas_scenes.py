"""Tests of the App's scene resource, against the in-memory n8n."""

import json

import httpx
import pytest
from mcp import MCPError

from n8nwright import limits
from n8nwright.common.connection import InstanceConfig
from n8nwright.server.canvas.resources import read_scene
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.servers.in_memory_n8n import API_KEY, URL
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow


@pytest.fixture
def fetch_scene(n8n, runner):
    """Return a function that reads the scene of `query` from a server that denies the tools `deny`."""

    async def read_contents(query, deny):
        catalog = ToolCatalog(ToolFilter(deny=deny))
        transport = httpx.MockTransport(n8n.handle_request)
        dispatcher = Dispatcher(catalog, InstanceConfig(URL, API_KEY), http_transport=transport)
        try:
            return (await read_scene(f"n8nwright://canvas?{query}", catalog, dispatcher.instance)).contents
        finally:
            await dispatcher.close()

    return lambda query, deny=(): json.loads(runner.run(read_contents(query, deny))[0].text)


def test_scene_of_pending_draft_has_redacted_changes(n8n, published_workflow, fetch_scene):
    n8n.edit_workflow(
        "workflow1", **build_workflow(nodes=[WEBHOOK_NODE, build_fetch_node(f"https://b.test/{API_KEY}")])
    )
    scene = fetch_scene("workflowId=workflow1&fromVersionId=version1")
    assert scene["summary"] == "From the published version to the current draft · 1 changed"
    assert scene["nodes"]["1"]["sections"]["Changes"].startswith('parameters.url\n- "https://example.com/orders"\n+ ')
    assert API_KEY not in json.dumps(scene)


def test_scene_of_restricted_workflow_or_its_execution_is_refused(n8n, fetch_scene):
    n8n.add_workflow(build_workflow(is_available_in_mcp=False))
    execution = n8n.add_execution("workflow1", {"Webhook": [{}]})
    for query in ("workflowId=workflow1", f"executionId={execution['id']}"):
        with pytest.raises(MCPError, match="not available in MCP"):
            fetch_scene(query)


@pytest.mark.parametrize(
    ("query", "denied_tool"),
    [
        ("workflowId=workflow1", "get_workflow_details"),
        ("workflowId=workflow1&toVersionId=version1", "get_workflow_versions_diff"),
        ("executionId=1", "get_execution"),
    ],
)
def test_scene_with_equivalent_tool_denied_is_refused(draft, fetch_scene, query, denied_tool):
    with pytest.raises(MCPError, match=f"turned {denied_tool} off"):
        fetch_scene(query, [denied_tool])


@pytest.mark.parametrize(
    ("query", "expected_message"),
    [
        ("", "needs a workflowId"),
        ("id=1", "no parameter 'id'"),
        ("workflowId=workflow1&diff=[", "not the complete diff"),
    ],
)
def test_scene_with_invalid_query_names_cause(draft, fetch_scene, query, expected_message):
    with pytest.raises(MCPError, match=expected_message):
        fetch_scene(query)


def test_scene_above_reply_limit_is_complete(n8n, fetch_scene):
    nodes = [build_fetch_node(id=str(index), name=f"Fetch {index}", position=[200 * index, 0]) for index in range(100)]
    n8n.add_workflow(build_workflow(nodes=nodes))
    scene = fetch_scene("workflowId=workflow1")
    assert len(scene["svg"]) > limits.MAX_REPLY_BYTES
    assert scene["svg"].count("data-node=") == len(scene["nodes"]) == 100
