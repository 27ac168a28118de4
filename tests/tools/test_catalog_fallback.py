"""Test the tools while the instance's own node catalog is unavailable."""

import asyncio
import json
import shutil
import threading
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal

from n8nwright.common import nodejs
from n8nwright.common.connection import InstanceConfig
from n8nwright.domain.validation.validator import check_node
from n8nwright.errors import N8nwrightError
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from n8nwright.services.catalog_loading import download, provider
from n8nwright.services.catalog_loading.download import CatalogUnavailableError, load_npm_catalog
from n8nwright.services.catalog_loading.provider import NodeCatalogProvider
from n8nwright.services.workflows import locks
from tests.support.catalog import WIDGET_NODE_TYPE, build_small_catalog
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    wait_until,
)
from tests.support.servers.fake_npm import FakeNpm, get_npm_environment
from tests.support.servers.proxy import hang_request, respond_with, start_proxy

requires_npm = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not on PATH")


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("N8NWRIGHT_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """Yield a loopback registry for the real npm, which responds with 404 until a test adds a rule."""
    with start_proxy() as mock:
        for name, value in get_npm_environment(mock.url, tmp_path).items():
            monkeypatch.setenv(name, value)
        yield mock


@pytest.fixture
def npm(monkeypatch):
    monkeypatch.setattr(download, "run_npm", fake := FakeNpm())
    return fake


@contextmanager
def block_npm(npm, monkeypatch):
    """Make every npm command block until the context exits."""
    released = threading.Event()
    monkeypatch.setattr(download, "run_npm", lambda *arguments: (released.wait(), npm(*arguments))[1])
    try:
        yield
    finally:
        released.set()


async def ignore_progress(_):
    pass


@requires_npm
def test_catalog_from_npm_unresponsive_registry_times_out(registry, monkeypatch):
    registry.add_rule(None, "", hang_request, times=None)
    monkeypatch.setattr(download, "_VIEW_TIMEOUT_SECONDS", 1)
    with pytest.raises(CatalogUnavailableError, match="npm view timed out after 1 s"):
        load_npm_catalog("3.7.9", print)


@requires_npm
def test_catalog_from_npm_registry_error_omits_npm_output(registry):
    registry.add_rule(None, "", respond_with(503, json={"error": "text from the registry"}), times=None)
    with pytest.raises(CatalogUnavailableError) as raised:
        load_npm_catalog("3.7.9", print)
    assert raised.value.reason == "npm view failed (E503): the npm registry is unavailable"


def test_catalog_from_npm_without_npm_names_cause(tmp_path, monkeypatch):
    def fail_install(name, *_):
        raise N8nwrightError(f"{name} could not be installed")

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(nodejs, "install_from_conda", fail_install)
    with pytest.raises(CatalogUnavailableError, match="npm is not on PATH, and installing a private copy failed"):
        load_npm_catalog("3.7.9", print)


def test_get_catalog_after_failure_retries_only_after_interval(npm, monkeypatch):
    async def run_scenario():
        catalogs, npm.error_code = NodeCatalogProvider(None), "ECONNRESET"
        for _ in range(3):
            assert "cannot be reached" in (await catalogs.get_catalog(ignore_progress)).fallback_note
        assert npm.call_count == 1
        npm.error_code = None
        npm.publish(provider.NEWEST)
        monkeypatch.setattr(provider, "_CATALOG_TTL_SECONDS", 0)
        assert (await catalogs.get_catalog(ignore_progress, is_required=True)).fallback_note is None

    asyncio.run(run_scenario())


def test_get_catalog_slow_download_returns_cached_fallback_then_own(npm, monkeypatch):
    npm.publish("2.1.0", provider.NEWEST)
    load_npm_catalog("2.1.0", print)
    monkeypatch.setattr(provider, "_WAIT_SECONDS", 0.1)
    catalogs = NodeCatalogProvider(None)
    with start_blocking_portal() as portal:
        with block_npm(npm, monkeypatch):
            note = portal.call(catalogs.get_catalog, ignore_progress).fallback_note
            assert "n8n 2.1.0" in note
            assert "still running" in note
        wait_until(lambda: portal.call(catalogs.get_catalog, ignore_progress).fallback_note is None)


@pytest.mark.parametrize(
    ("node_type", "type_version", "expected_severity"),
    [
        ("n8n-nodes-base.widget", 3, "warning"),
        ("n8n-nodes-base.gadget", 1, "warning"),
        ("@n8n/n8n-nodes-langchain.widget", 1, "warning"),
        ("nodes-base.widget", 1, "error"),
        ("n8n-nodes-base.widget", "2", "error"),
    ],
)
def test_check_node_with_fallback_catalog_rejects_only_what_no_release_accepts(
    tmp_path, node_type, type_version, expected_severity
):
    catalog = build_small_catalog(tmp_path, [WIDGET_NODE_TYPE | {"name": "n8n-nodes-base.widget", "defaultVersion": 2}])
    node = {"type": node_type, "typeVersion": type_version, "parameters": {}}
    assert [finding.severity for finding in check_node(node, catalog)] == ["error"]
    catalog.fallback_note = "Using another release."
    [finding] = check_node(node, catalog)
    assert finding.severity == expected_severity
    assert (finding.repair is None) == (expected_severity == "warning")


@pytest.mark.parametrize("tool_name", ["update_workflow", "publish_workflow", "n8n_workflows_update"])
def test_dispatcher_during_download_does_not_hold_edit_lock(newest_instance, npm, monkeypatch, tool_name):
    rest_client = RestClient(newest_instance)
    workflow = build_linear_workflow(build_webhook_node(), build_set_node("Reply", word="one"))
    workflow_id = rest_client.create_workflow(workflow)
    arguments = {
        "update_workflow": {"operations": [{"type": "renameNode", "oldName": "Reply", "newName": "Answer"}]},
        "publish_workflow": {},
        "n8n_workflows_update": {"nodes": workflow["nodes"], "connections": {}},
    }[tool_name] | {"workflowId": workflow_id, "dryRun": True}
    monkeypatch.setattr(provider, "_WAIT_SECONDS", 2)
    lock_acquisitions = []

    async def acquire_edit_lock(step):
        async with asyncio.timeout(1), locks.lock_workflow(workflow_id):
            lock_acquisitions.append(step)

    async def run_scenario():
        connection = InstanceConfig(newest_instance.url, newest_instance.api_key)
        dispatcher = Dispatcher(ToolCatalog(ToolFilter(["all"])), connection)
        with block_npm(npm, monkeypatch):
            reply = await dispatcher.call_tool(tool_name, arguments, acquire_edit_lock)
        await dispatcher.close()
        return reply

    reply = asyncio.run(run_scenario())
    assert not reply.is_error, reply.text
    assert "still running" in reply.structured["catalogNote"]
    assert lock_acquisitions


@requires_npm
def test_tools_without_any_catalog_save_test_and_publish_with_note(instance, rest_client, registry):
    hook = build_webhook_node(responseMode="lastNode")
    del hook["webhookId"]
    source = json.dumps(build_linear_workflow(hook, build_set_node("Reply", word="one")))
    with start_server(build_environment(instance)) as agent:
        for name, arguments in (("search_nodes", {"queries": ["slack"]}), ("validate_workflow", {"code": source})):
            message = agent.call_expecting_error(name, **arguments)
            assert "the npm registry does not have the node packages" in message
            assert "npm error" not in message
        request_count = len(registry.exchanges)
        created = agent.call("create_workflow_from_code", code=source)
        workflow_id = created["workflowId"]
        rename = {"type": "renameNode", "oldName": "Reply", "newName": "Answer"}
        updated = agent.call("update_workflow", workflowId=workflow_id, operations=[rename])
        tested = agent.call("test_workflow", workflowId=workflow_id)
        published = agent.call("publish_workflow", workflowId=workflow_id)
        response = rest_client.http.post(f"/webhook/{hook['parameters']['path']}")
        agent.call("unpublish_workflow", workflowId=workflow_id)
    assert (tested["status"], tested["output"], response.json()) == ("success", [{"word": "one"}], {"word": "one"})
    for reply in (created, updated, tested, published):
        assert "were not checked" in reply["catalogNote"]
    assert len(registry.exchanges) == request_count


@requires_npm
def test_tools_without_any_catalog_refuse_invalid_schedule_and_timezone(newest_instance, registry):
    def build_workflow(settings=None, **rule):
        trigger = build_node("Timer", "scheduleTrigger", 1.3, {"rule": {"interval": [rule]}})
        return build_linear_workflow(trigger, settings=settings or {})

    workflows = {
        "invalid_schedule": build_workflow(field="minutes", minutesInterval=90),
        "invalid_cron": build_workflow(field="cronExpression", expression="0 25 * * *"),
        "invalid_timezone": build_workflow({"timezone": "Eastern"}),
    }
    with start_server(build_environment(newest_instance)) as agent:
        for error_code, workflow in workflows.items():
            validated = agent.call_for_result("validate_workflow", code=json.dumps(workflow)).structured_content
            assert not validated["valid"]
            assert error_code in validated["errors"][0]
            assert "No node catalog" in validated["catalogNote"]
            assert error_code in agent.call_expecting_error("create_workflow_from_code", code=json.dumps(workflow))
            assert error_code in agent.call_expecting_error(
                "publish_workflow", workflowId=RestClient(newest_instance).create_workflow(workflow)
            )
