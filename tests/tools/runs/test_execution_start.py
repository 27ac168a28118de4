"""Test that execute_workflow starts the requested workflow, branch and inputs with its state, within the timeout."""

import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.n8n.client import N8nClient
from n8nwright.services.executions import local_store
from n8nwright.services.executions.deadlines import GRACE_SECONDS, Deadlines, PreparationTimeoutError
from tests.support.management import ResourceFactory
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    wait_until,
)
from tests.support.servers import proxy as faults

YEARLY = {"rule": {"interval": [{"field": "cronExpression", "expression": "0 0 29 2 *"}]}}
DEDUPLICATION = {"operation": "removeItemsSeenInPreviousExecutions", "dedupeValue": "order-1"}
READ_CURSOR = "return [{json: {cursor: $getWorkflowStaticData('global').cursor, body: $json.body}}];"


@pytest.fixture
def scene(rest_client, instance):
    scene = ResourceFactory(rest_client)
    yield scene
    scene.clear(instance.api_key)


def create_schedule_trigger():
    return build_node("Clock", "scheduleTrigger", 1.2, YEARLY)


def list_executions(rest_client, workflow_id):
    return rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]


def edit_draft(rest_client, workflow_id):
    draft = rest_client.get_workflow(workflow_id)
    body = {"nodes": [*draft["nodes"], build_node("Unused", "noOp")], "connections": draft["connections"]}
    rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", body)


def republish_with_path(rest_client, instance, workflow_id, path):
    body = build_linear_workflow(build_webhook_node(path=path), settings={})
    headers = {"X-N8N-API-KEY": instance.api_key}
    assert rest_client.http.put(f"/api/v1/workflows/{workflow_id}", json=body, headers=headers).status_code == 409


def test_execute_workflow_after_republish_with_taken_path_never_runs_the_owner(key_agent, rest_client, instance, scene):
    owner_id = scene.create_workflow(build_linear_workflow(hook := build_webhook_node()), publish=True)
    workflow_id = scene.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    republish_with_path(rest_client, instance, workflow_id, hook["parameters"]["path"])
    result = key_agent.call_for_result("execute_workflow", workflowId=workflow_id, wait=True)
    # Only 2.27.4 marks the rejected version as published.
    assert result.is_error == (instance.version == "2.27.4")
    assert list_executions(rest_client, owner_id) == []
    assert key_agent.call("execute_workflow", workflowId=owner_id, wait=True)["status"] == "success"


def test_execute_workflow_with_path_owner_that_has_an_expression_never_runs_it(key_agent, rest_client, instance, scene):
    path = build_webhook_node()["parameters"]["path"]
    owner_id = scene.create_workflow(
        build_linear_workflow(build_webhook_node(path=f"={{{{ '{path}' }}}}")), available=False
    )
    rest_client.request_public_api("POST", f"/workflows/{owner_id}/activate")
    wait_until(lambda: rest_client.is_path_registered(f"/webhook/{path}"))
    workflow_id = scene.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    republish_with_path(rest_client, instance, workflow_id, path)
    result = key_agent.call_for_result("execute_workflow", workflowId=workflow_id, wait=True)
    assert result.is_error == (instance.version == "2.27.4")
    assert list_executions(rest_client, owner_id) == []


def test_execute_workflow_after_concurrent_publishes_of_one_path_runs_no_other(key_agent, rest_client, instance, scene):
    path = build_webhook_node()["parameters"]["path"]
    workflow_ids = [scene.create_workflow(build_linear_workflow(build_webhook_node(path=path))) for _ in range(2)]
    headers = {"X-N8N-API-KEY": instance.api_key}
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda published_id: rest_client.http.post(
                    f"/api/v1/workflows/{published_id}/activate", headers=headers
                ),
                workflow_ids,
            )
        )
    wait_until(lambda: rest_client.is_path_registered(f"/webhook/{path}"))
    for workflow_id, other_id in (workflow_ids, workflow_ids[::-1]):
        executions_before = list_executions(rest_client, other_id)
        key_agent.call_for_result("execute_workflow", workflowId=workflow_id, wait=True)
        assert list_executions(rest_client, other_id) == executions_before


def test_execute_workflow_with_two_activated_claims_on_a_path_is_refused(rest_client, instance, scene):
    owner_id = scene.create_workflow(build_linear_workflow(hook := build_webhook_node()), available=False, publish=True)
    workflow_id = scene.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)

    def claim_path(workflow):
        workflow["activeVersion"]["nodes"][0]["parameters"]["path"] = hook["parameters"]["path"]
        return workflow

    with (
        faults.start_proxy(instance.url) as proxy,
        start_server(build_environment(replace(instance, url=proxy.url))) as agent,
    ):
        proxy.add_rule("GET", f"/workflows/{workflow_id}", faults.transform_response(claim_path), times=None)
        assert f"workflow {owner_id} has the same path" in agent.call_expecting_error(
            "execute_workflow", workflowId=workflow_id
        )
        assert proxy.find_requests("POST", "/webhook/") == []


@pytest.mark.parametrize("mode", ["manual", "production"])
def test_execute_workflow_through_editor_with_method_runs_that_branch(login_agent, scene, mode):
    hook = build_webhook_node(multipleMethods=True, httpMethod=["DELETE", "GET"], options={"ignoreBots": True})
    workflow = build_linear_workflow(hook, build_set_node("Delete", branch="DELETE"))
    workflow["nodes"].append(build_set_node("Get", branch="GET"))
    workflow["connections"]["Hook"]["main"].append([{"node": "Get", "type": "main", "index": 0}])
    arguments = {"workflowId": scene.create_workflow(workflow, publish=True), "executionMode": mode, "wait": True}
    for method in ("GET", "DELETE"):
        result = login_agent.call("execute_workflow", **arguments, inputs={"webhookData": {"method": method}})
        assert result["output"] == [{"branch": method}]
    assert "not PUT" in login_agent.call_expecting_error(
        "execute_workflow", **arguments, inputs={"webhookData": {"method": "PUT"}}
    )


def test_execute_workflow_with_pinned_trigger_runs_inputs_with_current_static_data(login_agent, rest_client, scene):
    pin_data = {"Hook": [{"json": {"body": {"order": "pinned"}}}]}
    workflow = build_linear_workflow(build_webhook_node(), build_code_node("Read", READ_CURSOR))
    workflow_id = scene.create_workflow({**workflow, "pinData": pin_data})
    arguments = {"workflowId": workflow_id, "executionMode": "manual", "wait": True}
    for cursor in (1, 2):
        body = {**workflow, "settings": {}, "staticData": {"global": {"cursor": cursor}}}
        rest_client.request_public_api("PUT", f"/workflows/{workflow_id}", body)
        result = login_agent.call("execute_workflow", **arguments, inputs={"webhookData": {"body": {"order": "new"}}})
        assert result["output"] == [{"cursor": cursor, "body": {"order": "new"}}]
    assert rest_client.get_workflow(workflow_id)["pinData"] == pin_data
    result = login_agent.call("execute_workflow", **arguments)
    assert result["output"][0]["body"] == {"order": "pinned"}
    assert "pin data" in result["note"]


def test_execute_workflow_with_pinned_trigger_keeps_other_pin_data(login_agent, scene):
    pin_data = {"Hook": [{"json": {}}], "Charge": [{"json": {"charge": "pinned"}}]}
    workflow_id = scene.create_workflow(
        build_linear_workflow(build_webhook_node(), build_set_node("Charge", charge="real"), pinData=pin_data)
    )
    inputs = {"webhookData": {"body": {}}}
    result = login_agent.call(
        "execute_workflow", workflowId=workflow_id, executionMode="manual", inputs=inputs, wait=True
    )
    assert result["output"] == [{"charge": "pinned"}]


def test_execute_workflow_with_deduplication_history_runs_in_place_or_is_refused(login_agent, rest_client, scene):
    workflow = build_linear_workflow(
        create_schedule_trigger(), build_node("Once", "removeDuplicates", 2, DEDUPLICATION)
    )
    workflow_id = scene.create_workflow(workflow, publish=True)
    assert login_agent.call("execute_workflow", workflowId=workflow_id, wait=True)["status"] == "success"
    edit_draft(rest_client, workflow_id)
    assert "'Once' depends on" in login_agent.call_expecting_error("execute_workflow", workflowId=workflow_id)
    assert rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"] == []


def test_search_executions_with_runs_in_a_copy_lists_them_under_the_original(login_agent, rest_client, scene):
    workflow_id = scene.create_workflow(build_linear_workflow(create_schedule_trigger()), publish=True)
    first_id = login_agent.call("execute_workflow", workflowId=workflow_id, wait=True)["executionId"]
    edit_draft(rest_client, workflow_id)
    second_id = login_agent.call("execute_workflow", workflowId=workflow_id, wait=True)["executionId"]
    executions = login_agent.call("search_executions", workflowId=workflow_id)["data"]
    assert [(entry["id"], entry["workflowId"]) for entry in executions] == [
        (second_id, workflow_id),
        (first_id, workflow_id),
    ]
    assert login_agent.call("search_executions", workflowId=workflow_id, limit=1)["count"] == 2


def test_execute_workflow_of_schedule_with_static_data_is_refused(login_agent, rest_client, scene):
    workflow_id = scene.create_workflow(
        build_linear_workflow(create_schedule_trigger(), build_code_node("Read", READ_CURSOR)), publish=True
    )
    assert "'Read' uses static data" in login_agent.call_expecting_error("execute_workflow", workflowId=workflow_id)
    assert list_executions(rest_client, workflow_id) == []


@pytest.mark.parametrize("draft_differs", [False, True])
def test_execute_workflow_of_schedule_that_saves_no_runs_stores_no_data(login_agent, rest_client, scene, draft_differs):
    settings = {"saveDataSuccessExecution": "none", "saveDataErrorExecution": "none"}
    workflow = build_linear_workflow(
        create_schedule_trigger(), build_set_node("Say", word="private"), settings=settings
    )
    workflow_id = scene.create_workflow(workflow, publish=True)
    if draft_differs:
        edit_draft(rest_client, workflow_id)
    result = login_agent.call("execute_workflow", workflowId=workflow_id, wait=True)
    # In queue mode a worker saves the finished execution, and a poll can read it before the main process deletes it.
    assert result["status"] in {"unknown", "success"}
    arguments = {"workflowId": workflow_id, "executionId": result["executionId"]}
    wait_until(lambda: login_agent.call_for_result("get_execution", **arguments).is_error)
    assert "not found" in login_agent.call_expecting_error("get_execution", **arguments)


@pytest.mark.parametrize("response_mode", ["onReceived", "lastNode"])
def test_execute_workflow_past_wait_seconds_returns_running_with_id(agent, rest_client, scene, response_mode):
    workflow = build_linear_workflow(
        build_webhook_node(responseMode=response_mode), build_node("Pause", "wait", 1.1, {"amount": 60})
    )
    workflow_id = scene.create_workflow(workflow, publish=True)
    result = agent.call("execute_workflow", workflowId=workflow_id, waitSeconds=1)
    assert (result["status"], result.keys() - {"response"}) == ("running", {"executionId", "status", "note"})
    running = rest_client.request_public_api("GET", "/executions", workflowId=workflow_id, status="running")["data"]
    assert [str(execution["id"]) for execution in running] == [result["executionId"]]
    rest_client.request_public_api("POST", f"/executions/{result['executionId']}/stop")


def test_deadlines_by_default_end_within_50_seconds():
    deadlines = Deadlines.from_wait_seconds(None, started_at=1000)
    assert deadlines.result <= deadlines.start + GRACE_SECONDS < 1050
    assert Deadlines.from_wait_seconds(300, started_at=1000).result == 1300


def test_limit_preparation_past_the_deadline_reports_that_nothing_started():
    async def prepare_forever():
        async with Deadlines(time.monotonic(), time.monotonic()).limit_preparation():
            await asyncio.Event().wait()

    with pytest.raises(PreparationTimeoutError, match="started nothing"):
        asyncio.run(prepare_forever())


def test_keep_after_execution_ids_restart_deletes_the_oldest_file():
    n8n = N8nClient(InstanceConfig("http://127.0.0.1:1", "unused-key"))
    for execution_id in range(1000, 1200):
        local_store.store_execution(n8n, {"id": str(execution_id), "workflowId": "old"})
    for file in local_store._list_files(n8n):
        os.utime(file, (int(file.stem), int(file.stem)))
    for execution_id in ("1", "2"):
        assert local_store.store_execution(n8n, {"id": execution_id, "workflowId": "new"})
    assert sorted(execution["id"] for execution in local_store.list_stored_executions(n8n, "new")) == ["1", "2"]
    assert sorted(int(execution["id"]) for execution in local_store.list_stored_executions(n8n, "old")) == list(
        range(1002, 1200)
    )
