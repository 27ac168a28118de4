"""Tests of `audit_workflows` against the in-memory n8n."""

import asyncio
import json
import threading

import httpx

from n8nwright.common.connection import InstanceConfig
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.audit import record_loader
from n8nwright.services.audit.run import audit_workflows
from tests.support.rest_client import build_node
from tests.support.servers.in_memory_n8n import API_KEY, URL
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow


def index_groups(reply):
    return {group["check"]: group for group in reply["findings"]}


def test_audit_workflows_with_broken_references_names_each_cause(n8n, call_tool):
    unpublished = n8n.add_workflow(build_workflow("Inner"))
    cases = {
        "sub-workflow gone was not found": build_node("Use", "executeWorkflow", 1, {"workflowId": "gone"}),
        f"sub-workflow {unpublished['id']} (Inner) is not published": build_node(
            "Use", "executeWorkflow", 1, {"workflowId": unpublished["id"]}
        ),
        "data table gone was not found": build_node("Use", "dataTable", 1, {"dataTableId": {"value": "gone"}}),
        "credential gone (Old) was not found": build_fetch_node(
            name="Use", credentials={"httpHeaderAuth": {"id": "gone", "name": "Old"}}
        ),
    }
    expected = {
        n8n.add_workflow(build_workflow(nodes=[WEBHOOK_NODE, node]), is_published=True)["id"]: (["Use"], detail)
        for detail, node in cases.items()
    }
    entries = index_groups(call_tool("audit_workflows"))["broken_reference"]["workflows"]
    assert {entry["id"]: (entry["nodes"], entry["detail"]) for entry in entries} == expected
    assert n8n.list_writes() == []


def test_audit_workflows_with_many_findings_counts_all_within_4_kb(n8n, dispatch):
    n8n.add_workflow(build_workflow("Draft", [build_node("Old", "function")]))
    for number in range(40):
        nodes = [WEBHOOK_NODE, *(build_node(f"{'節' * 100}{index}", "function") for index in range(number % 8))]
        n8n.add_workflow(build_workflow(f"{'名' * 100} {number}", nodes), is_published=True)
    reply = dispatch("audit_workflows")
    assert len(reply.text.encode()) <= 4000
    groups = index_groups(reply.structured)
    assert [(check, group["count"]) for check, group in groups.items()] == [
        ("removed_in_n8n3", 36),
        ("open_webhook", 40),
        ("unreported_failure", 40),
    ]
    assert all(group["workflows"] for group in groups.values())
    assert groups["removed_in_n8n3"]["workflows"][0]["moreNodes"] == 2
    assert "Not all are listed" in reply.structured["note"]


def test_audit_workflows_with_restricted_workflow_discloses_nothing(n8n, call_tool, call_failing_tool):
    workflow = n8n.add_workflow(build_workflow("Payroll"), is_published=True)
    assert call_tool("audit_workflows")["audited"] == 1
    workflow["settings"]["availableInMCP"] = False
    assert call_tool("audit_workflows") == {"audited": 0, "notAudited": 1, "findings": []}
    assert "is not available in MCP" in call_failing_tool("audit_workflows", workflowIds=[workflow["id"]])


def test_audit_workflows_with_filters_selects_workflows(n8n, call_tool, call_failing_tool):
    first, second = (n8n.add_workflow(build_workflow(name), is_published=True) for name in ("New orders", "Refunds"))
    assert second["id"] not in json.dumps(call_tool("audit_workflows", name="ORDERS new"))
    reply = call_tool("audit_workflows", workflowIds=[second["id"]])
    assert (reply["audited"], first["id"] in json.dumps(reply)) == (1, False)
    assert "No workflow has the id typo" in call_failing_tool("audit_workflows", workflowIds=["typo"])


def test_audit_workflows_after_edit_reports_new_state(call_tool, published_workflow):
    assert "pending_draft" not in index_groups(call_tool("audit_workflows"))
    call_tool("update_workflow", workflowId="workflow1", operations=[{"type": "removeNode", "nodeName": "Fetch"}])
    assert "pending_draft" in index_groups(call_tool("audit_workflows"))


def test_audit_after_timeout_counts_remaining_workflows(n8n, runner, catalog, published_workflow):
    client = N8nClient(InstanceConfig(URL, API_KEY), httpx.MockTransport(n8n.handle_request))
    result = runner.run(audit_workflows(AccessPolicy(client), catalog, lambda _: asyncio.sleep(0), timeout_seconds=-1))
    runner.run(client.close())
    assert (result.records, result.notes) == ([], ["1 workflows are not audited yet. Call again to continue."])


def test_audit_when_cancelled_inspects_no_further_workflow(n8n, catalog, monkeypatch, tmp_path):
    started, released, inspected_ids = threading.Event(), threading.Event(), []
    inspect_workflow = record_loader.inspect_workflow

    def inspect_when_released(workflow, *arguments):
        inspected_ids.append(workflow["id"])
        started.set()
        released.wait(60)
        return inspect_workflow(workflow, *arguments)

    async def cancel_audit():
        client = N8nClient(InstanceConfig(URL, API_KEY), httpx.MockTransport(n8n.handle_request))
        audit = asyncio.create_task(audit_workflows(AccessPolicy(client), catalog, lambda _: asyncio.sleep(0)))
        assert await asyncio.to_thread(started.wait, 60)
        audit.cancel()
        await asyncio.wait([audit])
        released.set()
        await client.close()

    for number in range(3):
        n8n.add_workflow(build_workflow(f"Workflow {number}"))
    monkeypatch.setenv("N8NWRIGHT_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(record_loader, "inspect_workflow", inspect_when_released)
    # `asyncio.run` waits for the thread.
    asyncio.run(cancel_audit())
    assert len(inspected_ids) == 1


def test_audit_workflows_uses_cache_file_and_survives_its_corruption(call_tool, published_workflow, tmp_path):
    first_reply = call_tool("audit_workflows")
    [file] = tmp_path.glob("audits/*/*.json")
    file.write_bytes(file.read_bytes().replace(b"webhook URL", b"from the cache"))
    assert "from the cache" in json.dumps(call_tool("audit_workflows"))
    file.write_bytes(b'{"workflow1": [1')
    assert call_tool("audit_workflows") == first_reply
    published_workflow["settings"]["availableInMCP"] = False
    call_tool("audit_workflows")
    assert file.read_bytes() == b"{}"
