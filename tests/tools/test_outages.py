"""Test n8n restarts during a call, expired logins, and corrupt or unwritable local files."""

import json
import shutil
import time
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from n8nwright.common.paths import get_cache_dir
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)
from tests.support.servers import proxy as faults

pytestmark = pytest.mark.xdist_group("outages")


@pytest.fixture(scope="module")
def newest_rest_client(newest_instance):
    return RestClient(newest_instance)


@pytest.fixture(scope="module")
def behind_proxy(newest_instance):
    with faults.start_proxy(newest_instance.url) as proxy:
        instance = replace(newest_instance, url=proxy.url)
        with start_server(build_environment(instance)) as agent:
            agent.call("search_data_tables", limit=1)
            yield proxy, agent, instance


@pytest.fixture
def proxy(behind_proxy):
    behind_proxy[0].reset()
    return behind_proxy[0]


@pytest.fixture
def agent(behind_proxy):
    return behind_proxy[1]


@pytest.fixture(scope="module")
def workflow_id(newest_rest_client):
    return newest_rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), build_set_node("Fields", a="b"))
    )


def build_rename_arguments(workflow_id):
    return {"workflowId": workflow_id, "operations": [{"type": "setWorkflowMetadata", "name": generate_unique_name()}]}


def list_copies(newest_rest_client, workflow_id):
    return newest_rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"]


def list_execution_ids(newest_rest_client, workflow_id):
    return [
        execution["id"]
        for execution in newest_rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]
    ]


def test_lone_surrogate_in_response_becomes_question_mark(agent, proxy, workflow_id):
    def add_lone_surrogates(workflow):
        workflow["nodes"][1]["parameters"] = {"key\ud83d": "value\ud83d"}
        return httpx.Response(200, content=json.dumps(workflow))

    proxy.add_rule(
        "GET",
        workflow_id,
        lambda call: call.reply(add_lone_surrogates(proxy.send_upstream(call.exchange).json())),
        times=None,
    )
    details = agent.call("get_workflow_details", workflowId=workflow_id)
    assert details["workflow"]["nodes"][1]["parameters"] == {"key?": "value?"}
    assert "value" in agent.call("get_workflow_details", workflowId=workflow_id, view="code")["code"]
    assert "value?" in agent.call("update_workflow", **build_rename_arguments(workflow_id), dryRun=True)["curl"]


def test_read_during_restart_is_retried(agent, proxy, workflow_id):
    proxy.add_rule("GET", workflow_id, faults.simulate_restart())
    assert agent.call("get_workflow_details", workflowId=workflow_id)["workflow"]["id"] == workflow_id
    assert [exchange.status for exchange in proxy.find_requests("GET", workflow_id)] == [None, 200, 404, 200]


def test_update_saved_before_restart_is_looked_up(agent, proxy, newest_rest_client, workflow_id):
    proxy.add_rule("PUT", workflow_id, faults.simulate_restart(forward_first=True))
    assert (
        agent.call("update_workflow", **build_rename_arguments(workflow_id))["name"]
        == newest_rest_client.get_workflow(workflow_id)["name"]
    )
    assert len(proxy.find_requests("PUT", workflow_id)) == 1


def test_execution_started_before_restart_is_looked_up(agent, proxy, newest_rest_client):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    proxy.add_rule("POST", "/webhook/", faults.simulate_restart(forward_first=True))
    result = agent.call("execute_workflow", workflowId=workflow_id, wait=True)
    assert (result["status"], [result["executionId"]]) == (
        "success",
        list_execution_ids(newest_rest_client, workflow_id),
    )


def test_write_during_n8n_startup_reports_no_effect(agent, proxy, newest_rest_client):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    proxy.add_rule("POST", "/webhook/", faults.respond_starting_up)
    assert "starting" in agent.call_expecting_error("execute_workflow", workflowId=workflow_id)
    proxy.add_rule("POST", "/workflows", faults.respond_starting_up)
    message = agent.call_expecting_error(
        "create_workflow_from_code", code=json.dumps(build_linear_workflow(build_webhook_node()))
    )
    assert "starting" in message and "Nothing was done" in message
    assert list_execution_ids(newest_rest_client, workflow_id) == []


def test_execute_with_sign_in_page_response_reports_unknown_outcome(agent, proxy, newest_rest_client):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    proxy.add_rule("POST", "/webhook/", faults.respond_with(200, html="<!DOCTYPE html><html>Sign in</html>"))
    assert "unknown" in agent.call_expecting_error("execute_workflow", workflowId=workflow_id)


@pytest.mark.parametrize(
    ("method", "path_fragment", "failure"),
    [
        ("POST", "/workflows", faults.simulate_restart(forward_first=True)),
        ("POST", faults.PUBLISH_ROUTE, faults.simulate_restart(forward_first=True)),
        ("POST", "/webhook/", faults.simulate_restart(forward_first=True)),
        ("DELETE", "/workflows", faults.simulate_restart()),
        ("DELETE", "/workflows", faults.respond_with(429, json={})),
    ],
    ids=["create", "publish", "run", "delete", "429 for delete"],
)
def test_workflow_test_with_failure_at_any_step_leaves_no_copy(
    agent, proxy, newest_rest_client, workflow_id, method, path_fragment, failure
):
    proxy.add_rule(method, path_fragment, failure)
    assert agent.call("test_workflow", workflowId=workflow_id, pinData={})["status"] == "success"
    assert len(proxy.find_requests("POST", "/webhook/")) == 1
    wait_until(lambda: not list_copies(newest_rest_client, workflow_id))


def test_copy_is_deleted_when_n8n_recovers_after_call(agent, proxy, newest_rest_client, workflow_id):
    proxy.add_rule("DELETE", "/workflows", faults.respond_with(503, html="Unavailable"), times=None)
    assert agent.call("test_workflow", workflowId=workflow_id, pinData={})["status"] == "success"
    assert len(list_copies(newest_rest_client, workflow_id)) == 1
    proxy.reset()
    wait_until(lambda: not list_copies(newest_rest_client, workflow_id))


def test_expired_login_is_renewed_once_for_concurrent_calls_or_reported(behind_proxy, proxy, workflow_id):
    expired_cookies = set()

    def check_cookie(call):
        is_expired = call.exchange.headers.get("cookie") in expired_cookies
        (faults.respond_with(401, json={"message": "Unauthorized"}) if is_expired else faults.forward_request)(call)

    def expire_cookies():
        expired_cookies.update(
            exchange.headers["cookie"] for exchange in proxy.exchanges if "cookie" in exchange.headers
        )
        proxy.reset()

    with start_server(build_environment(behind_proxy[2], login=True)) as agent:
        agent.call("search_projects")
        time.sleep(1)  # Two logins in one second get the same cookie.
        expire_cookies()
        proxy.add_rule("GET", "/rest/", check_cookie, times=None)
        calls = [agent.start("search_projects") for _ in range(10)]
        assert [call.result().content[0].text for call in calls if call.result().is_error] == []
        assert len(proxy.find_requests("POST", "/rest/login")) == 1

        expire_cookies()
        proxy.add_rule("GET", "/rest/", check_cookie, times=None)
        proxy.add_rule("POST", "/rest/login", faults.respond_with(401, json={"message": "Wrong password"}), times=None)
        assert all("N8N_PASSWORD" in agent.call_expecting_error("search_projects") for _ in range(3))
        assert len(proxy.find_requests("POST", "/rest/login")) == 1
        assert agent.call("search_executions", workflowId=workflow_id)["data"] == []


@pytest.fixture
def isolated_environment(newest_instance, catalog, tmp_path):
    """Return an environment with private directories. The node catalog is copied, because it is slow to build."""
    shutil.copytree(
        get_cache_dir() / "catalogs", tmp_path / "cache" / "catalogs", ignore=shutil.ignore_patterns("inst*")
    )
    (tmp_path / "home").mkdir()
    directories = {"N8NWRIGHT_HOME": str(tmp_path / "home"), "N8NWRIGHT_CACHE_DIR": str(tmp_path / "cache")}
    return build_environment(newest_instance, **directories)


def read_workflow_and_execution_ids(agent, workflow_id):
    name = agent.call("get_workflow_details", workflowId=workflow_id)["workflow"]["name"]
    assert [workflow["id"] for workflow in agent.call("search_workflows", query=name)["data"]] == [workflow_id]
    return [execution["id"] for execution in agent.call("search_executions", workflowId=workflow_id)["data"]]


def test_corrupt_files_lose_only_their_own_data(isolated_environment, newest_rest_client, tmp_path):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    with start_server(isolated_environment) as agent:
        execution_id = agent.call("test_workflow", workflowId=workflow_id, pinData={})["executionId"]
        assert read_workflow_and_execution_ids(agent, workflow_id) == [execution_id]
    files = [path for path in tmp_path.rglob("*") if path.is_file() and path.parent.name != "catalogs"]
    [execution_file] = [path for path in files if path.parent.name == "test-runs"]
    shutil.copy(execution_file, execution_file.with_stem(f"{execution_id} (copy)"))
    for file in files:
        file.write_bytes(file.read_bytes()[:40] + b"\xff\x00" * 500)
    with start_server(isolated_environment) as agent:
        for content in (b"\xff\x00", b"", b"[]\n[]", b"{}\n{}", b"null\n1"):
            execution_file.write_bytes(content)
            assert read_workflow_and_execution_ids(agent, workflow_id) == []
            assert "not found" in agent.call_expecting_error(
                "get_execution", workflowId=workflow_id, executionId=execution_id
            )
        agent.call("update_workflow", **build_rename_arguments(workflow_id))
        assert agent.call("test_workflow", workflowId=workflow_id, pinData={})["status"] == "success"


def replace_with_file(directory):
    """Make `directory` unwritable by replacing it with a file. Permissions would not restrict root."""
    shutil.rmtree(directory, ignore_errors=True)
    Path(directory).write_bytes(b"")


def test_unwritable_directories_are_skipped_or_reported(isolated_environment, newest_rest_client, tmp_path):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    replace_with_file(tmp_path / "cache" / "workflows")
    with start_server(isolated_environment) as agent:
        agent.call("test_workflow", workflowId=workflow_id, pinData={})
        replace_with_file(next(tmp_path.rglob("test-runs")))
        tested = agent.call("test_workflow", workflowId=workflow_id, pinData={})
        assert (tested["status"], tested["executionId"]) == ("success", None)
        agent.call("update_workflow", **build_rename_arguments(workflow_id))
        replace_with_file(tmp_path / "home")
        assert read_workflow_and_execution_ids(agent, workflow_id) == []
        assert "N8NWRIGHT_HOME" in agent.call_expecting_error("update_workflow", **build_rename_arguments(workflow_id))
        assert "N8NWRIGHT_HOME" in agent.call_expecting_error("test_workflow", workflowId=workflow_id, pinData={})
    assert list_copies(newest_rest_client, workflow_id) == []
