"""Test that n8n_executions_retry never repeats the work of another retry, and replies within its timeout."""

from pathlib import Path

import httpx
import pytest

from n8nwright.common.paths import write_atomically
from n8nwright.services.retries import records
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, generate_unique_name
from tests.support.servers import proxy as faults

TOOL = "n8n_executions_retry"


@pytest.fixture
def service():
    """Yield a loopback service that accepts every request whose path is not in its `failing_paths`."""
    with faults.start_proxy() as mock:
        mock.failing_paths = {"/order"}

        def respond(call):
            call.reply(httpx.Response(500 if call.path in mock.failing_paths else 200, json={}))

        mock.add_rule(None, "", respond, times=None)
        yield mock


def create_request_node(service, name):
    return build_node(name, "httpRequest", 4.2, {"method": "POST", "url": f"{service.url}/{name}"})


def create_failed_execution(scene, service, *later_nodes, **fields):
    workflow = build_linear_workflow(
        build_webhook_node(), create_request_node(service, "order"), *later_nodes, **fields
    )
    return scene.create_execution(workflow, "error")[1]


def count_accepted_orders(service):
    return sum(exchange.status == 200 for exchange in service.find_requests("POST", "/order"))


@pytest.mark.parametrize("save_success", ["all", "none"])
def test_retry_after_successful_retry_is_refused_naming_it(admin, scene, service, save_success):
    execution_id = create_failed_execution(scene, service, settings={"saveDataSuccessExecution": save_success})
    service.failing_paths.clear()
    result = admin.call(TOOL, executionId=execution_id)
    assert result["status"] == "success"
    assert f"retry {result['id']} " in admin.call_expecting_error(TOOL, executionId=execution_id)
    assert count_accepted_orders(service) == 1


def test_retry_after_successful_retry_of_retry_in_editor_is_refused_for_whole_tree(admin, rest_client, scene, service):
    root_id = create_failed_execution(scene, service)
    first_id, second_id = (admin.call(TOOL, executionId=root_id)["id"] for _ in range(2))
    service.failing_paths.clear()
    success_id = rest_client.request_public_api("POST", f"/executions/{first_id}/retry", {})["id"]
    for execution_id in (root_id, first_id, second_id):
        assert f"retry {success_id} has already succeeded" in admin.call_expecting_error(TOOL, executionId=execution_id)
    assert count_accepted_orders(service) == 1


def test_retry_after_retry_that_failed_at_later_node_names_that_retry(admin, scene, service):
    root_id = create_failed_execution(scene, service, create_request_node(service, "invoice"))
    service.failing_paths = {"/invoice"}
    retry_id = admin.call(TOOL, executionId=root_id)["id"]
    service.failing_paths.clear()
    assert f"Retry {retry_id} instead" in admin.call_expecting_error(TOOL, executionId=root_id)
    assert admin.call(TOOL, executionId=retry_id)["status"] == "success"
    assert count_accepted_orders(service) == 1


def test_retry_past_wait_seconds_returns_running_and_blocks_another(admin, rest_client, scene, service):
    execution_id = create_failed_execution(scene, service, build_node("Pause", "wait", 1.1, {"amount": 60}))
    service.failing_paths.clear()
    result = admin.call(TOOL, executionId=execution_id, waitSeconds=1)
    assert (result["status"], str(result["retryOf"])) == ("running", execution_id)
    assert f"retry {result['id']} has the status running" in admin.call_expecting_error(TOOL, executionId=execution_id)
    rest_client.request_public_api("POST", f"/executions/{result['id']}/stop")
    # The server closed this request, so the proxy has no complete exchange to validate.
    admin.proxy.reset()


def test_retry_while_retry_from_editor_is_waiting_is_refused(admin, rest_client, scene, service):
    wait_node = build_node("Pause", "wait", 1.1, {"amount": 1, "unit": "hours"}, webhookId=generate_unique_name())
    execution_id = create_failed_execution(scene, service, wait_node)
    service.failing_paths.clear()
    retry_id = rest_client.request_public_api("POST", f"/executions/{execution_id}/retry", {})["id"]
    assert f"retry {retry_id} has the status" in admin.call_expecting_error(TOOL, executionId=execution_id)
    rest_client.request_public_api("POST", f"/executions/{retry_id}/stop")


def test_retry_from_concurrent_calls_in_two_processes_runs_once(admin, scene, service):
    execution_id = create_failed_execution(scene, service)
    service.failing_paths.clear()
    calls = [agent.start(TOOL, executionId=execution_id) for agent in (admin, admin.unrestricted) * 2]
    assert sorted(call.result().is_error for call in calls) == [False, True, True, True]
    assert count_accepted_orders(service) == 1


def test_retry_with_lost_response_is_looked_up(admin, scene, service):
    execution_id = create_failed_execution(scene, service)
    service.failing_paths.clear()
    admin.proxy.add_rule("POST", "/retry", faults.drop_response)
    assert admin.call(TOOL, executionId=execution_id)["status"] == "success"
    assert count_accepted_orders(service) == 1
    admin.proxy.reset()


def test_retry_rejected_by_n8n_does_not_block_the_next(admin, scene, service):
    execution_id = create_failed_execution(scene, service)
    admin.proxy.add_rule("POST", "/retry", faults.respond_with(429, json={"message": "Too many requests"}))
    assert "429" in admin.call_expecting_error(TOOL, executionId=execution_id)
    assert admin.call(TOOL, executionId=execution_id)["status"] == "error"


@pytest.mark.parametrize("status", ["crashed", "canceled"])
def test_retry_after_interrupted_retry_is_refused_naming_it(admin, scene, service, status):
    execution_id = create_failed_execution(scene, service)
    retry_id = admin.call(TOOL, executionId=execution_id)["id"]
    set_status = faults.transform_response(lambda execution: execution | {"status": status})
    admin.proxy.add_rule("GET", f"/executions/{retry_id}?", set_status, times=None)
    assert f"retry {retry_id} ended as {status}" in admin.call_expecting_error(TOOL, executionId=execution_id)
    assert len(admin.proxy.find_requests("POST", "/retry")) == 1
    admin.proxy.reset()


@pytest.mark.parametrize("save_success", ["all", "none"])
def test_retry_after_unconfirmed_request_is_refused_until_proven_lost(admin, scene, service, save_success, monkeypatch):
    execution_id = create_failed_execution(scene, service, settings={"saveDataSuccessExecution": save_success})
    service.failing_paths.clear()
    admin.proxy.add_rule("POST", "/retry", faults.drop_request)
    assert "unknown" in admin.call_expecting_error(TOOL, executionId=execution_id)
    assert "is unconfirmed" in admin.call_expecting_error(TOOL, executionId=execution_id)

    monkeypatch.setenv("N8NWRIGHT_HOME", str(admin.home))
    key = f"{scene.rest_client.request_public_api('GET', f'/executions/{execution_id}')['workflowId']}/{execution_id}"
    [record] = records.STORE.read_records(key)
    records.STORE.write_records(key, [record.model_copy(update={"sent_at": 0.0})])
    if save_success == "all":
        assert admin.call(TOOL, executionId=execution_id)["status"] == "success"
    else:
        assert "may not have saved it" in admin.call_expecting_error(TOOL, executionId=execution_id)
    assert count_accepted_orders(service) == (save_success == "all")
    admin.proxy.reset()


def test_retry_record_in_format_1_is_read():
    sample = Path(__file__).parent / "samples" / "retry-record-format-1.json"
    write_atomically(records.STORE.get_path("5QVtc9UjrmMgHK1f/41"), sample.read_bytes())
    expected = records.RetryRecord(retry_of="41", sent_at=1799428200.5, retry_id="42", status="success")
    assert records.STORE.read_records("5QVtc9UjrmMgHK1f/41") == [expected]
