"""Test that retry_executions recovers the matching failures in order, and never sends a request twice."""

import threading
from contextlib import suppress

import pytest

from n8nwright.services.retries.recovery import classify_failures
from n8nwright.services.retries.selection import RetrySelection, matches_failure, should_load_workflow
from tests.support.mcp_client import build_environment, connect_over_http, start_http_server, start_server
from tests.support.rest_client import build_code_node, build_linear_workflow, build_node, generate_unique_name
from tests.support.servers.order_service import start_order_scenario
from tests.support.servers.proxy import drop_response, start_proxy

TOOL = "retry_executions"


@pytest.fixture
def scenario(rest_client):
    with start_order_scenario(rest_client) as scenario:
        yield scenario


def test_retry_executions_after_outage_recovers_matching_runs_in_order(key_agent, scenario):
    workflow_id = scenario.create_workflow()
    scenario.create_failures(range(6))
    [rejected_id] = scenario.create_failures([503], status=400)
    arguments = {"workflowId": workflow_id, "errorText": "503"}
    [planned] = key_agent.call(TOOL, **arguments, dryRun=True)["wouldRetry"]
    assert (planned["count"], planned["reason"][:10], scenario.attempt_count) == (6, "Send: 503:", 7)

    scenario.status = 503
    stopped = key_agent.call(TOOL, **arguments)
    assert "5 retries in a row failed" in stopped["stopped"]
    assert "note" not in stopped
    assert (stopped["failed"][0]["count"], stopped["remaining"], scenario.attempt_count) == (5, 2, 12)
    assert key_agent.call("summarize_executions", workflowId=workflow_id)["open"] == 7

    scenario.status = 200
    assert key_agent.call(TOOL, **arguments, nodeName="Hook") == {"recovered": 0, "remaining": 0}
    assert key_agent.call(TOOL, **arguments) == {"recovered": 6, "remaining": 0, "nodeRunCounts": {"Send": 6}}
    assert key_agent.call(TOOL, **arguments) == {"recovered": 0, "alreadyRecovered": 6, "remaining": 0}
    assert scenario.accepted_orders == list(range(6))

    [summary] = key_agent.call("summarize_executions", workflowId=workflow_id)["workflows"]
    assert (summary["failures"], summary["recovered"], summary["open"]) == (12, 11, 1)
    assert [error["executionId"] for error in summary["errors"]] == [rejected_id]
    for page in ({}, {"lastId": str(int(rejected_id) + 1)}):
        failures = key_agent.call("search_executions", workflowId=workflow_id, status=["error"], **page)["data"]
        assert [failure["id"] for failure in failures if "recoveredBy" not in failure] == [rejected_id]


def test_retry_executions_with_pending_draft_runs_it_only_on_request(key_agent, scenario):
    workflow_id = scenario.create_workflow()
    ids = scenario.create_failures(range(4))
    scenario.save_path("/fix")
    assert key_agent.call(TOOL, executionIds=ids[:1])["recovered"] == 1
    scenario.publish_draft()
    assert key_agent.call(TOOL, executionIds=ids[1:2])["recovered"] == 1
    scenario.save_path("/draft")
    [skipped] = key_agent.call(TOOL, workflowId=workflow_id)["skipped"]
    assert (skipped["executionIds"], "unpublished draft" in skipped["reason"]) == (ids[2:], True)
    key_agent.call(TOOL, executionIds=ids[2:3], version="original")
    key_agent.call(TOOL, executionIds=ids[3:], version="draft")
    assert scenario.accepted_paths == ["/order", "/fix", "/order", "/draft"]


def test_retry_executions_with_failure_after_fix_explains_recorded_input(key_agent, scenario):
    workflow_id = scenario.create_workflow()
    scenario.create_failures(range(2))
    scenario.save_path("/fix")
    scenario.status = 422
    reply = key_agent.call(TOOL, workflowId=workflow_id, version="draft")
    assert (reply["failed"][0]["count"], reply["note"].count("recorded input")) == (2, 1)


def test_retry_executions_dry_run_with_changed_earlier_node_names_it(key_agent, scenario):
    workflow_id = scenario.create_workflow(build_code_node("Prepare", "return items;"), scenario.build_request_node())
    scenario.create_failures(range(1))
    for source, path, is_named in (
        ("return items;", "/order", False),
        ("return $input.all();", "/order", True),
        ("return $input.all();", "/fix", False),
    ):
        draft = build_linear_workflow(
            scenario.hook, build_code_node("Prepare", source), scenario.build_request_node(path)
        )
        graph = {key: draft[key] for key in ("nodes", "connections")}
        scenario.rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", graph)
        reply = key_agent.call(TOOL, workflowId=workflow_id, version="draft", dryRun=True)
        assert (reply["wouldRetry"][0]["count"], "'Prepare' has changed" in reply.get("note", "")) == (1, is_named)

    names = [node["name"] for node in draft["nodes"][1:]]
    assert key_agent.call(TOOL, workflowId=workflow_id, version="draft")["nodeRunCounts"] == {names[1]: 1}
    lines = key_agent.call("search_executions", workflowId=workflow_id, nodeNames=names)["outline"].splitlines()
    assert ["before the retry" in line for line in lines] == [False, True, False, False, False, False]
    assert ", error: 503: " in lines[-1]


def test_retry_executions_of_runs_that_failed_beside_draft_tells_their_version(key_agent, scenario):
    scenario.create_workflow()
    scenario.save_path("/fix")
    ids = scenario.create_failures(range(2))
    assert key_agent.call(TOOL, executionIds=ids[:1])["recovered"] == 1
    scenario.publish_draft()
    scenario.save_path("/draft")
    assert "displaceDraft" in key_agent.call(TOOL, executionIds=ids[1:])["skipped"][0]["reason"]
    assert scenario.accepted_paths == ["/order"]


def create_failures_before_hotfix(scenario, order_count):
    """Return a workflow that has failures, then a published fix, and then a pending draft."""
    workflow_id = scenario.create_workflow()
    scenario.create_failures(range(order_count))
    scenario.save_path("/fix")
    scenario.publish_draft()
    scenario.save_path("/draft")
    return scenario.rest_client.get_workflow(workflow_id)


def test_retry_executions_with_displace_draft_runs_fix_and_restores_draft(agent, auth_mode, instance, scenario):
    before = create_failures_before_hotfix(scenario, 2)
    arguments = {"workflowId": before["id"], "displaceDraft": True}
    if (instance.version, auth_mode) == ("2.27.4", "key"):
        assert "needs the editor login" in agent.call_expecting_error(TOOL, **arguments)
        assert (scenario.rest_client.get_workflow(before["id"]), scenario.accepted_paths) == (before, [])
        return
    assert agent.call(TOOL, **arguments, dryRun=True)["wouldRetry"][0]["count"] == 2
    assert scenario.rest_client.get_workflow(before["id"]) == before
    assert agent.call(TOOL, **arguments) == {
        "recovered": 2,
        "nodeRunCounts": {"Send": 2},
        "remaining": 0,
        "note": "The draft is restored.",
    }
    after = scenario.rest_client.get_workflow(before["id"])
    assert (after["nodes"], after["activeVersionId"]) == (before["nodes"], before["activeVersionId"])
    assert scenario.accepted_paths == ["/fix", "/fix"]


def test_retry_executions_killed_with_draft_displaced_restores_it(instance, scenario):
    before = create_failures_before_hotfix(scenario, 3)
    arguments = {"workflowId": before["id"], "displaceDraft": True}
    with start_proxy(instance.url) as proxy:
        proxy.hide_node_types()
        environment = build_environment(instance, instance.version == "2.27.4", N8N_URL=proxy.url)
        with start_http_server(environment) as process:
            scenario.on_order = lambda order: order == 1 and process.kill()
            with suppress(Exception), connect_over_http(process.url) as agent:
                agent.call(TOOL, **arguments)
        assert scenario.rest_client.get_workflow(before["id"])["nodes"] == before["activeVersion"]["nodes"]
        with start_server(environment) as agent:
            assert agent.call(TOOL, **arguments)["recovered"] == 1
    assert scenario.rest_client.get_workflow(before["id"])["nodes"] == before["nodes"]
    assert (scenario.accepted_orders, scenario.accepted_paths) == ([0, 1, 2], ["/fix"] * 3)


def test_retry_executions_with_editor_retry_during_call_skips_run(key_agent, rest_client, scenario):
    workflow_id = scenario.create_workflow()
    ids = scenario.create_failures(range(3))
    scenario.on_order = lambda order: (
        order == 1 and rest_client.request_public_api("POST", f"/executions/{ids[2]}/retry", {})
    )
    assert key_agent.call(TOOL, workflowId=workflow_id)["recovered"] == 2
    assert scenario.accepted_orders == [0, 1, 2]


def test_retry_executions_with_draft_saved_during_call_stops(key_agent, scenario):
    workflow_id = scenario.create_workflow()
    scenario.create_failures(range(2))
    scenario.save_path("/fix")
    scenario.publish_draft()
    scenario.on_order = lambda _: scenario.save_path("/draft")
    result = key_agent.call(TOOL, workflowId=workflow_id)
    assert (result["recovered"], result["remaining"], scenario.accepted_paths) == (1, 1, ["/fix"])
    assert "was changed during the call" in result["stopped"]


def test_retry_executions_with_unsaved_successes_sends_once(key_agent, scenario):
    workflow_id = scenario.create_workflow(settings={"saveDataSuccessExecution": "none"})
    scenario.create_failures(range(2))
    assert [key_agent.call(TOOL, workflowId=workflow_id)["recovered"] for _ in range(2)] == [2, 0]
    assert key_agent.call("summarize_executions", workflowId=workflow_id)["open"] == 0
    assert scenario.accepted_orders == [0, 1]


def test_retry_executions_with_waiting_retry_from_editor_skips_run(key_agent, rest_client, scenario):
    pause = build_node("Pause", "wait", 1.1, {"amount": 1, "unit": "hours"}, webhookId=generate_unique_name())
    workflow_id = scenario.create_workflow(scenario.build_request_node(), pause)
    [execution_id] = scenario.create_failures([1])
    retry_id = rest_client.request_public_api("POST", f"/executions/{execution_id}/retry", {})["id"]
    [skipped] = key_agent.call(TOOL, workflowId=workflow_id)["skipped"]
    rest_client.request_public_api("POST", f"/executions/{retry_id}/stop")
    assert (skipped["executionIds"], scenario.accepted_orders) == ([execution_id], [1])


def test_retry_executions_with_lost_response_reports_error_of_retry(instance, scenario):
    workflow_id = scenario.create_workflow()
    scenario.create_failures([1])
    scenario.status = 500
    with start_proxy(instance.url) as proxy, start_server(build_environment(instance, N8N_URL=proxy.url)) as agent:
        proxy.add_rule("POST", "/retry", drop_response)
        [failed] = agent.call(TOOL, workflowId=workflow_id)["failed"]
    assert (failed["reason"][:10], scenario.attempt_count) == ("Send: 500:", 2)


def test_retry_executions_after_kill_and_from_two_processes_sends_each_order_once(key_agent, instance, scenario):
    workflow_id = scenario.create_workflow()
    scenario.create_failures(range(7))
    environment = build_environment(instance, N8NWRIGHT_HOME=key_agent.home)
    is_killed = threading.Event()
    with start_http_server(environment) as process:
        scenario.on_order = lambda order: order == 2 and (process.kill(), process.wait(), is_killed.set())
        with suppress(Exception), connect_over_http(process.url) as agent:
            agent.call(TOOL, workflowId=workflow_id)
    assert is_killed.wait(30)
    with start_http_server(environment) as process, connect_over_http(process.url) as agent:
        calls = [caller.start(TOOL, workflowId=workflow_id) for caller in (agent, key_agent)]
        assert sum(call.result().structured_content["recovered"] for call in calls) == 4
    assert sorted(scenario.accepted_orders) == list(range(7))


def test_retry_executions_with_failed_subworkflow_retries_only_the_caller(key_agent, scenario):
    start = build_node("Start", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"})
    sub_id = scenario.publish_workflow(build_linear_workflow(start, scenario.build_request_node()))
    locator = {"__rl": True, "mode": "id", "value": sub_id}
    scenario.create_workflow(build_node("Call", "executeWorkflow", 1.2, {"workflowId": locator}))
    caller_ids = scenario.create_failures([1])
    [skipped] = key_agent.call(TOOL, workflowId=sub_id)["skipped"]
    result = key_agent.call(TOOL, executionIds=[*skipped["executionIds"], *caller_ids])
    assert (result["recovered"], scenario.accepted_orders) == (1, [1])
    assert "Its caller failed too" in result["skipped"][0]["reason"]


def test_retry_executions_of_restricted_workflow_sends_nothing(key_agent, scenario):
    workflow_id = scenario.create_workflow(settings={"availableInMCP": False})
    ids = scenario.create_failures([1])
    for arguments in ({"workflowId": workflow_id}, {"executionIds": ids}):
        assert "not available in MCP" in key_agent.call_expecting_error(TOOL, **arguments)
    assert "at least one filter" in key_agent.call_expecting_error(TOOL)
    assert scenario.attempt_count == 1


def test_retry_executions_at_low_rate_stops_and_continues_from_cursor(key_agent, scenario):
    workflow_id = scenario.create_workflow()
    scenario.create_failures(range(3))
    first = key_agent.call(TOOL, workflowId=workflow_id, maxPerMinute=1)
    assert (first["recovered"], first["remaining"]) == (1, 2)
    second_batch = key_agent.call(TOOL, workflowId=workflow_id, startedAfter=first["nextStartedAfter"])
    assert (second_batch, scenario.accepted_orders) == (
        {"recovered": 2, "nodeRunCounts": {"Send": 2}, "remaining": 0},
        [0, 1, 2],
    )


@pytest.mark.parametrize(
    ("error_text", "diagnosis", "expected"),
    [
        ("503", {"httpCode": "503", "error": "Unavailable"}, True),
        ("503", {"httpCode": "400", "description": "Order 503 is invalid"}, False),
        ("503", {"error": "Order 15031 is invalid"}, False),
        ("503", {"error": "Request failed with status code 503"}, True),
        ("econnrefused", {"httpCode": "ECONNREFUSED", "error": "The service refused the connection"}, True),
    ],
)
def test_matches_failure_with_error_text_compares_status_or_message(error_text, diagnosis, expected):
    assert matches_failure(RetrySelection(error_text=error_text), diagnosis) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, False),
        ({"settings": {"timezone": "Asia/Tokyo"}}, True),
        ({"staticData": {"global": {"cursor": 1}}}, True),
        ({"nodes": [build_code_node("Count", "return [$getWorkflowStaticData('global')];")]}, True),
        ({"nodes": [build_node("Custom", "n8n-nodes-acme.custom")]}, True),
    ],
)
def test_should_load_workflow_with_unchanged_graph_loads_only_for_other_state(changes, expected):
    stored = build_linear_workflow(build_node("Step", "noOp"), settings={}, versionId="1")
    workflow = stored | changes
    assert (
        should_load_workflow(workflow | {"activeVersion": workflow}, {"workflowData": stored}, "published", True)
        == expected
    )


def test_classify_failures_with_retry_chain_marks_whole_tree():
    rows = [(1, "error", None), (2, "error", None), (3, "error", 1), (4, "error", 2), (5, "success", 3)]
    states = classify_failures(
        {"id": number, "workflowId": "w", "status": status, "retryOf": parent} for number, status, parent in rows
    )
    assert (states.success_ids, states.open_ids) == ({"1": "5", "3": "5"}, ["4"])
