"""Test that retry_executions resends a trigger's input unchanged and at most once, and marks runs as recovered."""

import threading
import uuid
from contextlib import suppress

import pytest

from n8nwright.services.retries import records
from n8nwright.services.retries.recovery import classify_failures
from n8nwright.services.retries.trigger_input import UnsendableInputError, build_trigger_request
from tests.support.mcp_client import build_environment, connect_over_http, start_http_server
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, wait_until
from tests.support.servers.order_service import start_order_scenario

TOOL = "retry_executions"


@pytest.fixture
def scenario(rest_client):
    with start_order_scenario(rest_client) as scenario:
        yield scenario


def build_prepare_node(expression):
    output = f"={{{{ {{body: {{order: {expression}}} }} }}}}"
    return build_node("Prepare", "set", 3.4, {"mode": "raw", "jsonOutput": output})


def publish_graph(scenario, workflow):
    graph = {key: workflow[key] for key in ("nodes", "connections")}
    scenario.rest_client.request_editor_api("PATCH", f"/workflows/{scenario.workflow_ids[-1]}", graph)
    scenario.publish_draft()


def get_recovery_ids(agent, workflow_id):
    failures = agent.call("search_executions", workflowId=workflow_id, status=["error"], view="full")["data"]
    return [failure.get("recoveredBy") for failure in reversed(failures)]


def test_from_trigger_after_earlier_fix_recovers_each_input_once(key_agent, scenario):
    workflow_id = scenario.create_workflow(build_prepare_node("-1"), scenario.build_request_node())
    ids = scenario.create_failures([1, 2])
    fixed_nodes = build_prepare_node("$json.body.order"), scenario.build_request_node()
    publish_graph(scenario, build_linear_workflow(scenario.hook, *fixed_nodes))
    scenario.status = 422
    assert "'Prepare' has changed" in key_agent.call(TOOL, executionIds=ids[:1])["note"]
    arguments = {"workflowId": workflow_id, "fromTrigger": True}
    planned = key_agent.call(TOOL, **arguments, dryRun=True)
    assert (list(planned), len(planned["wouldRetry"]), scenario.attempt_count) == (["dryRun", "wouldRetry"], 2, 3)

    [failed] = key_agent.call(TOOL, **arguments)["failed"]
    summary = key_agent.call("summarize_executions", workflowId=workflow_id)
    assert (failed["count"], summary["failures"], summary["open"]) == (2, 5, 2)

    scenario.status = 200
    # A retry of the original continues from the resent execution, which has the output of the fixed node.
    assert key_agent.call(TOOL, executionIds=[ids[0], failed["executionIds"][0]])["recovered"] == 1
    assert key_agent.call(TOOL, **arguments) == {
        "recovered": 1,
        "remaining": 0,
        "nodeRunCounts": {"Hook": 1, "Prepare": 1, "Send": 1},
        "alreadyRecovered": 1,
    }
    assert key_agent.call(TOOL, workflowId=workflow_id) == {"recovered": 0, "remaining": 0, "alreadyRecovered": 2}
    assert scenario.accepted_orders == [1, 2]
    assert key_agent.call("summarize_executions", workflowId=workflow_id)["open"] == 0
    assert all(get_recovery_ids(key_agent, workflow_id))


@pytest.mark.parametrize("instance", ["2.41.1"], indirect=True)
def test_dry_run_after_earlier_fix_names_writes_that_from_trigger_would_repeat(key_agent, scenario):
    send, stop = scenario.build_request_node(), build_node("Stop", "stopAndError", 1, {"errorMessage": "Invalid"})
    workflow_id = scenario.create_workflow(send, build_prepare_node("-1"), stop)
    [execution_id] = scenario.create_failures([1], status=200)
    publish_graph(scenario, build_linear_workflow(scenario.hook, send, build_prepare_node("1"), stop))
    assert key_agent.call(TOOL, workflowId=workflow_id, dryRun=True)["note"].startswith(
        f"'Prepare' has changed, but a retry of {execution_id} keeps its old output. "
        "fromTrigger would repeat the writes of 'Send'."
    )


@pytest.mark.parametrize("instance", ["2.41.1"], indirect=True)
def test_from_trigger_with_completed_subworkflow_write_needs_its_name(key_agent, scenario):
    start = build_node("Start", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"})
    stop = build_node("Stop", "stopAndError", 1, {"errorMessage": "Invalid order"})
    sub_id = scenario.publish_workflow(build_linear_workflow(start, scenario.build_request_node(), stop))
    locator = {"__rl": True, "mode": "id", "value": sub_id}
    workflow_id = scenario.create_workflow(build_node("Call", "executeWorkflow", 1.2, {"workflowId": locator}))
    ids = scenario.create_failures([1, 2], status=200)
    [skipped] = key_agent.call(TOOL, executionIds=ids, fromTrigger=True)["skipped"]
    assert (skipped["executionIds"], "writes of 'Call/Send':" in skipped["reason"]) == (ids, True)

    assert "needs executionIds" in key_agent.call_expecting_error(TOOL, workflowId=workflow_id, markRecovered=True)
    assert key_agent.call(TOOL, executionIds=ids, markRecovered=True, dryRun=True) == {"dryRun": True, "wouldMark": 2}
    assert key_agent.call(TOOL, executionIds=ids[:1], markRecovered=True) == {"marked": 1}
    reply = key_agent.call(TOOL, workflowId=workflow_id, fromTrigger=True, repeatWrites=["Call/Send"])
    assert (reply["alreadyRecovered"], reply["failed"][0]["count"], scenario.accepted_orders) == (1, 1, [1, 2, 2])
    assert get_recovery_ids(key_agent, workflow_id) == ["markRecovered", None, None]
    assert key_agent.call(TOOL, executionIds=ids, markRecovered=True) == {"marked": 1, "alreadyRecovered": 1}
    assert key_agent.call("summarize_executions", workflowId=workflow_id)["open"] == 0


@pytest.mark.parametrize("instance", ["2.41.1"], indirect=True)
def test_from_trigger_after_kill_and_from_two_calls_sends_each_order_once(key_agent, instance, scenario):
    workflow_id = scenario.create_workflow()
    scenario.create_failures(range(3))
    arguments = {"workflowId": workflow_id, "fromTrigger": True}
    environment = build_environment(instance, N8NWRIGHT_HOME=key_agent.home)
    is_killed = threading.Event()
    with start_http_server(environment) as process:
        scenario.on_order = lambda order: order == 0 and (process.kill(), process.wait(), is_killed.set())
        with suppress(Exception), connect_over_http(process.url) as agent:
            agent.call(TOOL, **arguments)
    assert is_killed.wait(30)
    for call in [key_agent.start(TOOL, **arguments) for _ in range(2)]:
        call.result()
    wait_until(lambda: key_agent.call(TOOL, **arguments).get("alreadyRecovered") == 3)
    assert sorted(scenario.accepted_orders) == [0, 1, 2]


def test_from_trigger_with_each_trigger_kind_repeats_its_output(key_agent, rest_client, scenario):
    hook = build_webhook_node(multipleMethods=True, httpMethod=["GET", "PUT"])
    hook["parameters"]["path"] += "/:user"
    fields = [{"fieldLabel": "Name"}, {"fieldLabel": "Age", "fieldType": "number"}, {"fieldLabel": "Unset"}]
    form = build_node("Form", "formTrigger", 2.2, {"formTitle": "F", "formFields": {"values": fields}})
    chat = build_node("Chat", "@n8n/n8n-nodes-langchain.chatTrigger", 1.1, {"public": True})
    form["webhookId"], chat["webhookId"] = str(uuid.uuid4()), str(uuid.uuid4())
    workflow = build_linear_workflow(hook, build_node("Stop", "stopAndError", 1, {"errorMessage": "Invalid"}))
    workflow["nodes"] += [form, chat]
    output = workflow["connections"]["Hook"]["main"]
    workflow["connections"] = {"Hook": {"main": output * 2}, "Form": {"main": output}, "Chat": {"main": output}}
    workflow_id = scenario.publish_workflow(workflow)
    url = f"/webhook/{hook['webhookId']}/{hook['parameters']['path'].replace(':user', 'a%20b')}"
    rest_client.http.get(f"{url}?tag=a&tag=b&filter[size]=L&text=%C3%A4+%26", headers={"X-Shop": "one"})
    rest_client.http.put(url, data={"name": "ä &", "tag": ["a", "b"]})
    rest_client.http.put(url, json=[{"name": "ä", "size": None}])
    rest_client.http.post(
        f"/form/{form['webhookId']}?source=mail", files={"field-0": (None, "A"), "field-1": (None, "3")}
    )
    rest_client.http.post(f"/webhook/{chat['webhookId']}/chat", json={"chatInput": "Hi", "metadata": {"page": 1}})
    wait_until(lambda: len(scenario.list_failed_ids()) == 5)

    def read_trigger_output(execution_id):
        execution = rest_client.request_public_api("GET", f"/executions/{execution_id}", includeData="true")
        [[task]] = [tasks for name, tasks in execution["data"]["resultData"]["runData"].items() if name != "Stop"]
        for [item] in filter(None, task["data"]["main"]):
            item["json"].pop("submittedAt", None)
            for name in ("traceparent", "content-length", "accept-encoding", "connection", "cookie"):
                item["json"].get("headers", {}).pop(name, None)
        return task["data"]["main"]

    original_ids = scenario.list_failed_ids()
    [failed] = key_agent.call(TOOL, workflowId=workflow_id, fromTrigger=True)["failed"]
    resent_outputs = list(map(read_trigger_output, failed["executionIds"]))
    assert len(resent_outputs) == 5
    for execution_id in original_ids:
        assert read_trigger_output(execution_id) in resent_outputs


@pytest.mark.parametrize(
    ("parameters", "item", "expected_reason"),
    [
        ({"authentication": "headerAuth"}, {}, "its own authentication"),
        ({"options": {"rawBody": True}}, {}, "raw body"),
        ({}, {"binary": {"data": {}}}, "a file"),
        ({}, {"json": {}}, "does not show"),
        ({}, {"json": {"headers": {"content-type": "text/xml"}, "body": {"a": "1"}}}, "text/xml body"),
        ({}, {"json": {"headers": {"x-hub-signature": "1"}}}, "reads the signature"),
        ({}, {"json": {"query": {"a[b]": "1"}}}, "query string"),
    ],
)
def test_build_trigger_request_with_unsendable_input_gives_reason(parameters, item, expected_reason):
    check = build_node("Check", "set", 3.4, {"jsonOutput": "={{ $json.headers['X-Hub-Signature'] }}"})
    workflow = build_linear_workflow(build_webhook_node(**parameters), check)
    tasks = {"Hook": [{"data": {"main": [[{"json": {"headers": {}}, **item}]]}}]}
    with pytest.raises(UnsendableInputError, match=expected_reason):
        build_trigger_request({"workflowData": workflow, "data": {"resultData": {"runData": tasks}}}, workflow)


def test_classify_failures_with_resend_that_succeeded_later_is_recovered():
    record = records.RetryRecord(retry_of="1", sent_at=0, retry_id="2", status="waiting", kind="fromTrigger")
    records.write_record("resent", "1", record)
    failures = [{"id": "1", "workflowId": "resent", "status": "error"}]
    assert (classify_failures(failures).open_ids, classify_failures(failures, {2}).success_ids) == (["1"], {"1": "2"})
