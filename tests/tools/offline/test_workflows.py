"""The handlers that search, read, publish and archive workflows, and that read and restore their versions."""

import pytest

from tests.support.servers.in_memory_n8n import TIMESTAMP
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow

EDITED_NODES = [WEBHOOK_NODE, build_fetch_node("https://example.com/v2")]


@pytest.fixture
def edited_workflow(n8n, published_workflow):
    """Return `workflow1`, with `version1` published and the draft `version2`."""
    n8n.edit_workflow("workflow1", nodes=EDITED_NODES)
    return published_workflow


def test_search_workflows_with_query_returns_only_matches(n8n, call_tool, published_workflow):
    n8n.add_workflow(build_workflow("Invoices", [build_fetch_node("https://example.com")]))
    reply = call_tool("search_workflows", query="orders")
    assert (reply["count"], reply["data"]) == (
        1,
        [
            {
                "id": "workflow1",
                "name": "Orders",
                "description": None,
                "active": True,
                "createdAt": TIMESTAMP,
                "updatedAt": TIMESTAMP,
                "triggerCount": 1,
                "availableInMCP": True,
            }
        ],
    )
    assert n8n.list_writes() == []


def test_find_usages_of_node_type_returns_workflow_and_node_names(n8n, call_tool, draft):
    n8n.add_workflow(build_workflow("Other", [WEBHOOK_NODE]))
    reply = call_tool("find_usages", nodeType="n8n-nodes-base.httpRequest")
    assert reply["matches"] == [{"workflowId": "workflow1", "name": "Orders", "published": False, "nodes": ["Fetch"]}]
    assert (reply["count"], reply["notSearched"]) == (1, 0)


def test_get_workflow_details_of_published_workflow_returns_graph_and_trigger(n8n, call_tool, published_workflow):
    assert call_tool("get_workflow_details", workflowId="workflow1") == {
        "workflow": {
            **build_workflow(),
            "id": "workflow1",
            "active": True,
            "isArchived": False,
            "versionId": "version1",
            "activeVersionId": "version1",
            "activeVersion": {"sameAsDraft": True},
            "triggerCount": 1,
            "createdAt": TIMESTAMP,
            "updatedAt": TIMESTAMP,
            "tags": [],
            "meta": None,
        },
        "triggerInfo": "webhook 'Webhook', POST http://n8n.test/webhook/orders, takes inputs.webhookData",
    }
    assert n8n.list_reads() == ["/workflows/workflow1"]


def test_get_workflow_details_with_unknown_id_reports_not_found(call_failing_tool):
    assert call_failing_tool("get_workflow_details", workflowId="missing").startswith("Workflow missing was not found.")


def test_publish_workflow_activates_draft_and_returns_production_url(n8n, call_tool, draft):
    assert call_tool("publish_workflow", workflowId="workflow1") == {
        "success": True,
        "workflowId": "workflow1",
        "activeVersionId": "version1",
        "urls": ["http://n8n.test/webhook/orders"],
    }
    assert n8n.list_writes() == [("POST", "/workflows/workflow1/publish", {"versionId": "version1"})]


def test_publish_workflow_with_missing_required_parameter_returns_warning(n8n, call_tool):
    n8n.add_workflow(build_workflow(nodes=[WEBHOOK_NODE, build_fetch_node("")]))
    [warning] = call_tool("publish_workflow", workflowId="workflow1")["warnings"]
    assert warning.startswith("missing_required (node 'Fetch', url)")


def test_unpublish_workflow_deactivates_workflow(n8n, call_tool, published_workflow):
    assert call_tool("unpublish_workflow", workflowId="workflow1") == {"success": True, "workflowId": "workflow1"}
    assert n8n.list_writes() == [("POST", "/workflows/workflow1/unpublish", None)]


def test_archive_workflow_called_twice_sends_one_write(n8n, call_tool, draft):
    for _ in range(2):
        assert call_tool("archive_workflow", workflowId="workflow1") == {
            "archived": True,
            "workflowId": "workflow1",
            "name": "Orders",
        }
    assert n8n.list_writes() == [("POST", "/workflows/workflow1/archive", None)]


@pytest.mark.parametrize(
    ("offset", "expected_version", "expected_paging"),
    [
        (0, {"versionId": "version2", "isDraft": True}, {"nextOffset": 1}),
        (1, {"versionId": "version1", "isPublished": True}, {}),
    ],
)
def test_get_workflow_history_with_limit_returns_page_newest_first(
    call_tool, edited_workflow, offset, expected_version, expected_paging
):
    assert call_tool("get_workflow_history", workflowId="workflow1", limit=1, offset=offset) == {
        "success": True,
        "workflowId": "workflow1",
        "versions": [{"createdAt": TIMESTAMP, "authors": "Owner", **expected_version}],
        "count": 1,
        **expected_paging,
    }


def test_get_workflow_versions_diff_by_default_compares_published_version_with_draft(n8n, call_tool, edited_workflow):
    change = {"path": "parameters.url", "from": "https://example.com/orders", "to": "https://example.com/v2"}
    assert call_tool("get_workflow_versions_diff", workflowId="workflow1") == {
        "success": True,
        "workflowId": "workflow1",
        "fromVersionId": "version1",
        "toVersionId": "version2",
        "nodesChanged": [{"node": "Fetch", "changes": [change]}],
    }
    assert n8n.list_reads() == ["/workflows/workflow1"]


def test_restore_workflow_version_saves_its_graph_as_draft(n8n, call_tool, draft):
    n8n.edit_workflow("workflow1", nodes=EDITED_NODES)
    assert call_tool("restore_workflow_version", workflowId="workflow1", versionId="version1") == {
        "success": True,
        "workflowId": "workflow1",
        "newVersionId": "version3",
        "previousVersionId": "version2",
    }
    assert n8n.list_writes() == [("PUT", "/workflows/workflow1", build_workflow() | {"settings": {}})]


def test_restore_workflow_version_with_unknown_version_sends_no_write(n8n, call_failing_tool, draft):
    message = call_failing_tool("restore_workflow_version", workflowId="workflow1", versionId="missing")
    assert message.startswith("Workflow workflow1 has no version missing.")
    assert n8n.list_writes() == []


def test_get_workflow_details_with_exact_name_returns_that_workflow(n8n, call_tool):
    n8n.add_workflow(build_workflow("Orders EU copy"))
    n8n.add_workflow(build_workflow("Orders EU"))["isArchived"] = True
    expected = n8n.add_workflow(build_workflow("Orders EU"))
    assert call_tool("get_workflow_details", workflowId="Orders EU")["workflow"]["id"] == expected["id"]


@pytest.mark.parametrize("tool", ["get_workflow_details", "diagnose_execution"])
def test_workflow_name_that_is_ambiguous_partial_or_restricted_is_rejected(n8n, call_failing_tool, tool):
    for name in ("Orders", "Orders", "Payroll"):
        last_workflow = n8n.add_workflow(build_workflow(name))
    last_workflow["settings"] = {"availableInMCP": False}
    assert "Give an id: workflow1, workflow2" in call_failing_tool(tool, workflowId="Orders")
    assert "was not found" in call_failing_tool(tool, workflowId="Order")
    assert "not available in MCP" in call_failing_tool(tool, workflowId="Payroll")
