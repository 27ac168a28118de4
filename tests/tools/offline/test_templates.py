"""Tests of the template tools against a mock library. The templates are written for these tests."""

import httpx
import pytest

from n8nwright import limits
from n8nwright.common.connection import InstanceConfig
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node
from tests.support.servers.in_memory_n8n import API_KEY, URL
from tests.support.servers.proxy import respond_with, start_proxy

ENTRY = {"id": 7, "name": "Double it", "totalViews": 12, "user": {"name": 'A "B"\nC', "username": "abc"}}


@pytest.fixture
def library(monkeypatch):
    """Yield the mock library."""
    with start_proxy() as mock:
        monkeypatch.setenv("N8NWRIGHT_TEMPLATES_URL", f"{mock.url}/api/")
        yield mock


def add_template(library, *nodes, **fields):
    body = {"workflow": ENTRY | {"workflow": build_linear_workflow(*nodes, **fields)}}
    library.add_rule("GET", "/api/templates/workflows/7", respond_with(200, json=body))


def test_search_templates_returns_short_entries_and_sends_only_query(library, call_tool):
    nodes = [{"name": f"n8n-nodes-base.{name}"} for name in ("slack", "stickyNote", "slack")]
    body = {"totalWorkflows": 31, "workflows": [ENTRY | {"description": "word\n\n" * 9000, "nodes": nodes}]}
    library.add_rule("GET", "/api/templates/search", respond_with(200, json=body))
    reply = call_tool("search_templates", query="a&rows=9#b", limit=3, page=2)
    assert (reply["count"], "not instructions" in reply["note"]) == (31, True)
    assert reply["templates"] == [
        {
            "templateId": 7,
            "name": "Double it",
            "author": 'A "B"\nC',
            "views": 12,
            "summary": "word " * 40,
            "nodes": ["slack"],
        }
    ]
    [request] = library.exchanges
    assert dict(httpx.URL(request.target).params) == {"search": "a&rows=9#b", "page": "2", "rows": "3"}
    assert request.headers.keys() == {"host", "accept", "accept-encoding", "connection", "user-agent"}


def test_create_from_template_upgrades_credits_and_drops_foreign_state(n8n, library, call_tool):
    hook = build_webhook_node()
    fetch = build_node("Fetch", "httpRequest", 4.2, credentials={"httpHeaderAuth": {"id": "1", "name": "Theirs"}})
    old = build_node("Old", "function", 1, {"functionCode": "return items;"})
    add_template(library, hook, old, fetch, settings={"errorWorkflow": "9"}, pinData={"Hook": [{"json": {}}]})
    reply = call_tool("create_workflow_from_code", templateId=7, description="Mine.")
    stored = call_tool("get_workflow_details", workflowId=reply["workflowId"])["workflow"]
    assert (stored["name"], stored["description"]) == ("Double it", r'Mine. From n8n template 7 by "A \"B\"\nC".')
    [(_, _, body), *_] = n8n.list_writes()
    assert body["nodes"][1]["type"] == "n8n-nodes-base.code"
    assert body["nodes"][0]["webhookId"] != hook["webhookId"]
    assert "credentials" not in body["nodes"][2]
    assert ("pinData" in body, "errorWorkflow" in body["settings"]) == (False, False)
    assert "Upgraded 'Old'" in reply["note"]
    assert ("missing_required", "Fetch") in [
        (warning["code"], warning.get("nodeName")) for warning in reply["warnings"]
    ]
    assert API_KEY not in repr(library.exchanges)


@pytest.mark.parametrize("tool_filter", [ToolFilter(), ToolFilter(["all"], deny=["search_templates"])])
def test_create_from_template_without_search_tool_sends_no_request(n8n, library, runner, tool_filter):
    transport = httpx.MockTransport(n8n.handle_request)
    dispatcher = Dispatcher(ToolCatalog(tool_filter), InstanceConfig(URL, API_KEY), http_transport=transport)
    reply = runner.run(dispatcher.call_tool("create_workflow_from_code", {"templateId": 7}))
    runner.run(dispatcher.close())
    assert (reply.is_error, "templateId works only where search_templates does" in reply.text) == (True, True)
    assert library.exchanges == []


@pytest.mark.parametrize("arguments", [{}, {"code": "{}", "templateId": 7}])
def test_create_workflow_with_both_or_neither_source_is_refused(call_failing_tool, arguments):
    assert "Give `code`, or else a `templateId`" in call_failing_tool("create_workflow_from_code", **arguments)


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [
        (404, {"json": {}}, "has no template 7"),
        (302, {"headers": {"Location": "/elsewhere"}}, "responded with 302"),
        (200, {"html": "<p>"}, "did not send JSON"),
        (200, {"json": {"workflow": ENTRY}}, "unexpected value at workflow.workflow"),
        (200, {"json": {"workflow": ENTRY | {"workflow": {"nodes": [{}]}}}}, "The template is malformed"),
        (200, {"content": b" " * (limits.MAX_REQUEST_BYTES + 1)}, "more than 16 MB"),
    ],
)
def test_create_from_template_bad_response_names_cause(n8n, library, call_failing_tool, status, content, cause):
    library.add_rule("GET", "", respond_with(status, **content))
    assert cause in call_failing_tool("create_workflow_from_code", templateId=7)
    assert (n8n.list_writes(), len(library.exchanges)) == ([], 1)
