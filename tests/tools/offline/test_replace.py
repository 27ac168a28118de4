"""Test `replace_in_workflows`, and the fields of `find_usages` that prepare for it."""

import pytest

from tests.support.workflows.edits import SECRET
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow

MOVE = {"find": "example.com/api", "replace": "example.com/api/v2"}
OLD_URL, NEW_URL = "https://example.com/api/Orders", "https://example.com/api/v2/Orders"


@pytest.fixture
def add_workflow(n8n):
    def add_with_url(name, url=OLD_URL, is_published=False, **options):
        webhook = WEBHOOK_NODE | {"parameters": {"path": name.replace(" ", "-")}}
        return n8n.add_workflow(
            build_workflow(name, [webhook, build_fetch_node(url)], **options), is_published=is_published
        )

    return add_with_url


def get_urls(workflow):
    """Return the URL in the draft, and that in the published version or None."""
    return tuple(
        version and version["nodes"][1]["parameters"]["url"] for version in (workflow, workflow["activeVersion"])
    )


def test_replace_with_publish_keeps_each_state_and_is_undone_by_reply(call_tool, n8n, add_workflow):
    workflows = [add_workflow("A"), add_workflow("B", is_published=True), add_workflow("C", is_published=True)]
    n8n.edit_workflow("workflow3", nodes=[workflows[2]["nodes"][0], build_fetch_node(f"{OLD_URL}?draft")])
    restricted, before = add_workflow("D", is_available_in_mcp=False), list(map(get_urls, workflows))
    reply = call_tool("replace_in_workflows", **MOVE, publish=True)
    assert list(map(get_urls, workflows)) == [(NEW_URL, None), (NEW_URL, NEW_URL), (f"{NEW_URL}?draft", NEW_URL)]
    assert (reply["count"], reply["notSearched"], get_urls(restricted)) == (3, 1, (OLD_URL, None))
    assert call_tool("replace_in_workflows", **MOVE, publish=True)["changed"] == []
    for entry in reply["changed"]:
        active_id, workflow_id = entry.get("previousActiveVersionId"), entry["workflowId"]
        publish = "published" in entry and not active_id
        call_tool(
            "restore_workflow_version", workflowId=workflow_id, versionId=entry["previousVersionId"], publish=publish
        )
        if active_id:
            call_tool("publish_workflow", workflowId=workflow_id, versionId=active_id)
    assert list(map(get_urls, workflows)) == before


def test_replace_without_publish_changes_only_draft(call_tool, add_workflow):
    workflow = add_workflow("A", is_published=True)
    assert "keeps the old text" in call_tool("replace_in_workflows", **MOVE)["note"]
    assert get_urls(workflow) == (NEW_URL, OLD_URL)
    assert "Only its published version" in call_tool("replace_in_workflows", **MOVE)["skipped"][0]["reason"]
    call_tool("replace_in_workflows", **MOVE, publish=True)
    assert get_urls(workflow) == (NEW_URL, NEW_URL)


def test_replace_dry_run_with_filters_shows_matches_and_writes_nothing(call_tool, n8n, add_workflow):
    add_workflow("Shop orders", is_published=True)
    add_workflow("Billing")
    reply = call_tool("replace_in_workflows", **MOVE, name="SHOP", nodeType="httpRequest", publish=True, dryRun=True)
    entry = {
        "workflowId": "workflow1",
        "name": "Shop orders",
        "published": True,
        "matches": [f"Fetch > url > {OLD_URL}"],
    }
    assert reply == {"count": 1, "changed": [entry], "dryRun": True}
    assert call_tool("replace_in_workflows", **MOVE, nodeType="slack")["count"] == 0
    assert n8n.list_writes() == []


def test_replace_that_breaks_one_workflow_skips_it(call_tool, add_workflow):
    broken, valid = add_workflow("A", "=https://example.com/{{ 'Orders' }}"), add_workflow("B")
    reply = call_tool(
        "replace_in_workflows", find="Orders", replace="O'rders", workflowIds=["workflow1", "workflow2", "x"]
    )
    assert [entry["workflowId"] for entry in reply["skipped"]] == ["x", "workflow1"]
    assert (broken["versionId"], get_urls(valid)[0]) == ("version1", "https://example.com/api/O'rders")


def test_replace_never_matches_or_uncovers_secret(call_tool, add_workflow):
    workflow = add_workflow("A", f"{OLD_URL}?api_key={SECRET}")
    for find in (SECRET[:6], f"={SECRET[0]}", "REDACTED"):
        assert call_tool("replace_in_workflows", find=find, replace="x") == {"count": 0, "changed": []}
    assert "uncover" in call_tool("replace_in_workflows", find="api_key", replace="q")["skipped"][0]["reason"]
    assert SECRET[:4] not in str(call_tool("replace_in_workflows", find="Orders", replace="", dryRun=True))
    call_tool("replace_in_workflows", **MOVE)
    assert get_urls(workflow)[0] == f"{NEW_URL}?api_key={SECRET}"


def test_find_usages_with_name_returns_matched_text_and_published_state(call_tool, add_workflow):
    add_workflow("Shop orders", "https://example.com/Straße/API/x", is_published=True)
    add_workflow("Billing")
    assert call_tool("find_usages", text="/api/", name="shop")["matches"] == [
        {
            "workflowId": "workflow1",
            "name": "Shop orders",
            "published": True,
            "nodes": ["Fetch"],
            "matchedText": ["…tps://example.com/Straße/API/x"],
        }
    ]
