"""Test `update_workflow` with `target: "published"`, including a crash at each request."""

import json
import shutil
from copy import deepcopy
from pathlib import Path

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from n8nwright.services.workflows.records import displaced_drafts, read_versions, version_labels
from tests.support.servers.in_memory_n8n import API_KEY, URL
from tests.support.workflows.edits import build_add_node_operation, build_operation
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow

OLD_URL, NEW_URL = "https://example.com/orders", "https://example.com/v2/orders"
SET_URL = build_operation("setNodeParameter", nodeName="Fetch", path="/url", value=NEW_URL)
HOTFIX = {"workflowId": "workflow1", "target": "published", "operations": [SET_URL]}
SAMPLES = Path(__file__).parents[2] / "services/workflows/samples"


class SimulatedCrashError(Exception):
    """Ends a call without any of the handling that expected errors get."""


def edit_draft(n8n, **fields):
    graph = build_workflow(nodes=[WEBHOOK_NODE, build_fetch_node(**fields)])
    n8n.edit_workflow("workflow1", nodes=graph["nodes"], connections=graph["connections"])


def get_fetch_nodes(workflow):
    """Return the Fetch node of the published version and of the draft."""
    return workflow["activeVersion"]["nodes"][1], workflow["nodes"][1]


def test_hotfix_without_pending_draft_publishes_one_version(call_tool, published_workflow):
    reply = call_tool("update_workflow", **HOTFIX)
    assert (reply["activeVersionId"], reply["previousActiveVersionId"]) == ("version2", "version1")
    assert published_workflow["versionId"] == "version2"


def test_hotfix_with_pending_draft_fixes_both_and_keeps_draft_foreign(
    call_tool, call_failing_tool, n8n, published_workflow
):
    edit_draft(n8n, name="Load", notes="unfinished")
    call_tool("update_workflow", **HOTFIX)
    assert get_fetch_nodes(published_workflow) == (
        build_fetch_node(NEW_URL),
        build_fetch_node(NEW_URL, name="Load", notes="unfinished"),
    )
    assert displaced_drafts.STORE.list_workflow_ids() == []
    message = call_failing_tool("publish_workflow", workflowId="workflow1")
    assert "unfinished" in message and NEW_URL not in message


def test_hotfix_with_conflicting_draft_leaves_draft(call_tool, n8n, published_workflow):
    edit_draft(n8n, url="https://example.com/other")
    reply = call_tool("update_workflow", **HOTFIX)
    assert reply["draftConflict"] and "'Fetch' at parameters.url" in reply["note"]
    assert get_fetch_nodes(published_workflow) == (
        build_fetch_node(NEW_URL),
        build_fetch_node("https://example.com/other"),
    )


def test_hotfix_that_connects_to_node_removed_in_draft_leaves_draft(call_tool, n8n, published_workflow):
    n8n.edit_workflow("workflow1", nodes=[WEBHOOK_NODE], connections={})
    operations = [build_add_node_operation("Done"), build_operation("addConnection", source="Fetch", target="Done")]
    assert call_tool("update_workflow", **HOTFIX | {"operations": operations})["draftConflict"]
    assert (published_workflow["nodes"], published_workflow["connections"]) == ([WEBHOOK_NODE], {})


def test_hotfix_rename_moves_pin_data_of_draft(call_tool, n8n, published_workflow):
    edit_draft(n8n, notes="unfinished")
    n8n.edit_workflow("workflow1", pinData={"Fetch": [{"json": {}}]})
    call_tool(
        "update_workflow", **HOTFIX | {"operations": [build_operation("renameNode", oldName="Fetch", newName="Get")]}
    )
    assert published_workflow["pinData"] == {"Get": [{"json": {}}]}


def test_hotfix_of_settings_publishes_nothing(call_tool, n8n, published_workflow):
    edit_draft(n8n, notes="unfinished")
    operation = build_operation("setWorkflowSettings", settings={"timezone": "Europe/Berlin"})
    call_tool("update_workflow", **HOTFIX | {"operations": [operation]})
    assert published_workflow["settings"]["timezone"] == "Europe/Berlin"
    assert (published_workflow["activeVersionId"], published_workflow["versionId"]) == ("version1", "version2")


def test_hotfix_of_unpublished_workflow_is_refused(call_failing_tool, n8n, draft):
    assert "is not published" in call_failing_tool("update_workflow", **HOTFIX)
    assert "publish: false" in call_failing_tool("update_workflow", **HOTFIX, publish=False)
    assert n8n.list_writes() == []


def test_hotfix_dry_run_shows_only_the_fix(call_tool, n8n, published_workflow):
    edit_draft(n8n, notes="unfinished")
    diff = call_tool("update_workflow", **HOTFIX, dryRun=True)["diff"]
    assert diff == {
        "nodesChanged": [{"node": "Fetch", "changes": [{"path": "parameters.url", "from": OLD_URL, "to": NEW_URL}]}]
    }
    assert n8n.list_writes() == displaced_drafts.STORE.list_workflow_ids() == []


def test_version_name_of_draft_is_listed_and_sent_with_publish(call_tool, n8n, published_workflow):
    call_tool("update_workflow", workflowId="workflow1", operations=[SET_URL], versionName="Use v2")
    call_tool("publish_workflow", workflowId="workflow1")
    assert n8n.list_writes()[-1][2] == {"name": "Use v2", "versionId": "version2"}
    newest = call_tool("get_workflow_history", workflowId="workflow1")["versions"][0]
    assert (newest["name"], newest["isPublished"]) == ("Use v2", True)


@pytest.fixture
def call_through(runner, tool_catalog):
    """Return a function that runs `update_workflow` in a new dispatcher whose requests go to `handle_request`."""

    def call_update(handle_request, **arguments):
        transport = httpx.MockTransport(handle_request)
        dispatcher = Dispatcher(tool_catalog, InstanceConfig(URL, API_KEY), http_transport=transport)
        reply = runner.run(dispatcher.call_tool("update_workflow", arguments))
        runner.run(dispatcher.close())
        return reply

    return call_update


def crash_at_write(n8n, write_index, is_applied):
    """Return a request handler that crashes at the write `write_index`, after n8n applies it if `is_applied`."""

    def handle_request(request):
        if request.method in {"PUT", "POST"} and len(n8n.list_writes()) == write_index:
            if is_applied:
                n8n.handle_request(request)
            raise SimulatedCrashError
        return n8n.handle_request(request)

    return handle_request


@pytest.mark.parametrize("is_applied", [False, True])
@pytest.mark.parametrize("write_index", range(3))
def test_hotfix_after_crash_at_each_write_keeps_draft_and_can_be_repeated(
    call_through, call_tool, n8n, published_workflow, write_index, is_applied
):
    edit_draft(n8n, notes="unfinished")
    assert "SimulatedCrashError" in call_through(crash_at_write(n8n, write_index, is_applied), **HOTFIX).text
    assert call_tool("get_workflow_details", workflowId="workflow1")["workflow"]["nodes"][1]["notes"] == "unfinished"
    assert "notes" not in get_fetch_nodes(published_workflow)[0]
    call_tool("update_workflow", **HOTFIX)
    assert get_fetch_nodes(published_workflow) == (
        build_fetch_node(NEW_URL),
        build_fetch_node(NEW_URL, notes="unfinished"),
    )
    assert displaced_drafts.STORE.list_workflow_ids() == []


def test_hotfix_that_adds_node_repeated_after_crash_adds_it_once(call_through, call_tool, n8n, published_workflow):
    hotfix = HOTFIX | {"operations": [build_add_node_operation("Done")]}
    call_through(crash_at_write(n8n, 1, False), **hotfix)
    assert "draftConflict" not in call_tool("update_workflow", **hotfix)
    assert published_workflow["nodes"] == published_workflow["activeVersion"]["nodes"]
    assert [node["name"] for node in published_workflow["nodes"]] == ["Webhook", "Fetch", "Done"]


def test_recovery_after_later_edit_keeps_both_edits(call_through, call_tool, n8n, published_workflow):
    edit_draft(n8n, notes="unfinished")
    call_through(crash_at_write(n8n, 0, True), **HOTFIX)
    edit_draft(n8n, url=NEW_URL, retryOnFail=True)
    call_tool("get_workflow_details", workflowId="workflow1")
    assert published_workflow["nodes"][1] == build_fetch_node(NEW_URL, notes="unfinished", retryOnFail=True)


def test_recovery_after_conflicting_edit_names_earlier_draft(call_through, call_tool, n8n, published_workflow):
    edit_draft(n8n, notes="unfinished")
    call_through(crash_at_write(n8n, 0, True), **HOTFIX)
    edit_draft(n8n, url=NEW_URL, notes="rewritten")
    reply = call_tool("update_workflow", workflowId="workflow1", operations=[SET_URL])
    assert "the earlier draft is version version2" in reply["note"]
    assert published_workflow["nodes"][1]["notes"] == "rewritten"


@pytest.mark.parametrize("draft_fields", [{}, {"notes": "unfinished"}])
def test_hotfix_with_rejected_publish_reverts_draft(call_through, n8n, published_workflow, draft_fields):
    edit_draft(n8n, **draft_fields)
    expected = deepcopy(get_fetch_nodes(published_workflow))

    def reject_publish(request):
        is_publish = request.url.path.endswith(("/activate", "/publish"))
        return httpx.Response(400, json={"message": "No"}) if is_publish else n8n.handle_request(request)

    assert "The draft is as it was" in call_through(reject_publish, **HOTFIX).text
    assert get_fetch_nodes(published_workflow) == expected


@pytest.mark.parametrize("module", [displaced_drafts, read_versions, version_labels])
def test_record_sample_of_format_1_is_read_whole(module):
    path = module.STORE.get_path("workflow1")
    sample = SAMPLES / f"{path.parent.name}-format-1.json"
    path.parent.mkdir(parents=True)
    shutil.copy(sample, path)
    records = [record.model_dump() for record in module.STORE.read_records("workflow1")]
    assert records == json.loads(sample.read_bytes())["records"]


@pytest.mark.parametrize(
    ("operation", "expected_message"),
    [
        (SET_URL | {"type": "setNodeParam"}, "has an unknown type"),
        (SET_URL | {"nodeName": "Fetsh"}, "Fetch"),
        (SET_URL | {"value": "={{ 1 + }}"}, "would bring in these errors"),
        ({"type": "renameNode", "oldName": "Fetch", "newName": "[REDACTED:secret]"}, "holds a redaction marker"),
    ],
)
def test_test_workflow_with_invalid_hotfix_writes_nothing(
    call_failing_tool, n8n, published_workflow, operation, expected_message
):
    assert expected_message in call_failing_tool("test_workflow", workflowId="workflow1", hotfix=[operation])
    assert n8n.list_writes() == []


def test_test_workflow_with_hotfix_of_unpublished_workflow_is_refused(call_failing_tool, draft):
    assert "is not published" in call_failing_tool("test_workflow", workflowId="workflow1", hotfix=[SET_URL])


def test_test_workflow_with_hotfix_is_refused_if_update_workflow_is_denied(n8n, runner, published_workflow):
    dispatcher = Dispatcher(
        ToolCatalog(ToolFilter(deny=["update_workflow"])),
        InstanceConfig(URL, API_KEY),
        http_transport=httpx.MockTransport(n8n.handle_request),
    )
    reply = runner.run(dispatcher.call_tool("test_workflow", {"workflowId": "workflow1", "hotfix": [SET_URL]}))
    runner.run(dispatcher.close())
    assert (reply.is_error, "--deny" in reply.text, n8n.list_writes()) == (True, True, [])
