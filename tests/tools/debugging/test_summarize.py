"""Test summarize_executions on real n8n."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import build_linear_workflow, build_node, wait_until
from tests.support.servers import proxy as faults
from tests.support.workflows.failing_workflows import ORDERS, build_number_field_node, build_orders_workflow

pytestmark = pytest.mark.live


def create_workflow_with_executions(rest_client, *orders, **options):
    """Publish a workflow, execute it once for each of `orders`, and return its ID."""
    workflow = build_orders_workflow(build_number_field_node())
    workflow_id = rest_client.create_workflow(workflow, publish=True, **options)
    for order in orders:
        rest_client.http.post(f"/webhook/{workflow['nodes'][0]['parameters']['path']}", json={"orders": [order]})

    def list_finished_executions():
        return [
            execution
            for execution in rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]
            if execution["stoppedAt"]
        ]

    wait_until(lambda: len(list_finished_executions()) == len(orders))
    return workflow_id


@pytest.fixture(scope="module")
def scene(rest_client):
    started_after, valid_order, invalid_order = datetime.now(UTC).isoformat(), ORDERS[0], ORDERS[1]
    return {
        "since": started_after,
        "worst": create_workflow_with_executions(
            rest_client, invalid_order, {**invalid_order, "amount": "lots"}, valid_order
        ),
        "busiest": create_workflow_with_executions(rest_client, valid_order, valid_order, valid_order, invalid_order),
        "restricted": create_workflow_with_executions(rest_client, invalid_order, available=False),
    }


@pytest.fixture(scope="module")
def behind_proxy(instance):
    with (
        faults.start_proxy(instance.url) as proxy,
        start_server(build_environment(instance, N8N_URL=proxy.url)) as agent,
    ):
        yield agent, proxy


def test_summary_ranks_workflows_by_failures(agent, scene):
    summary = agent.call("summarize_executions", startedAfter=scene["since"], limit=200)
    most_failing, most_executed = (entry for entry in summary["workflows"] if entry["workflowId"] in scene.values())
    assert (most_failing["workflowId"], most_failing["runs"], most_failing["failures"]) == (scene["worst"], 3, 2)
    assert (most_executed["workflowId"], most_executed["runs"], most_executed["failures"]) == (scene["busiest"], 4, 1)
    [error] = most_failing["errors"]
    assert (error["nodeName"], error["count"]) == ("Bad", 2)
    assert agent.call("diagnose_execution", executionId=error["executionId"])["error"] == error["error"]
    assert summary["workflowsNotShown"] >= 1
    assert scene["restricted"] not in str(summary)
    assert "not available in MCP" in agent.call_expecting_error("summarize_executions", workflowId=scene["restricted"])


def test_summary_with_started_after_counts_only_later_executions(key_agent, rest_client, scene):
    executions = rest_client.request_public_api("GET", "/executions", workflowId=scene["busiest"])["data"]
    started_after = sorted(execution["startedAt"] for execution in executions)[-2]
    assert key_agent.call("summarize_executions", workflowId=scene["busiest"], startedAfter=started_after)["runs"] == 2
    assert "startedAfter" in key_agent.call_expecting_error("summarize_executions", startedAfter="yesterday")


def test_summary_reports_unsaved_executions(key_agent, rest_client):
    workflow = build_orders_workflow(build_number_field_node(), settings={"saveDataErrorExecution": "none"})
    workflow_arguments = {"workflowId": rest_client.create_workflow(workflow, publish=True)}
    assert "discards its failed runs" in key_agent.call_expecting_error("diagnose_execution", **workflow_arguments)
    key_agent.call(
        "execute_workflow", **workflow_arguments, inputs={"webhookData": {"body": {"orders": ORDERS[:1]}}}, wait=True
    )
    assert key_agent.call("summarize_executions", **workflow_arguments)["workflows"][0]["notSaved"] == ["error"]
    assert "discards its failed runs" in key_agent.call("diagnose_execution", **workflow_arguments)["note"]


def test_summary_counts_cover_all_pages(behind_proxy, scene):
    agent, proxy = behind_proxy

    def limit_page_to_single_execution(call):
        call.exchange.target = call.exchange.target.replace("limit=250", "limit=1")
        faults.forward_request(call)

    proxy.reset()
    proxy.add_rule("GET", "/executions?", limit_page_to_single_execution, times=None)
    summary = agent.call("summarize_executions", workflowId=scene["busiest"])
    assert (summary["runs"], summary["failures"], summary.get("covers")) == (4, 1, None)
    assert proxy.find_requests("GET", "cursor=")


@pytest.fixture
def create_schedule(rest_client):
    workflow_ids = []

    def publish_schedule(rule, **settings):
        trigger = build_node("Clock", "scheduleTrigger", 1.2, {"rule": {"interval": [rule]}})
        workflow_ids.append(
            rest_client.create_workflow(
                build_linear_workflow(trigger, build_node("Work", "noOp"), settings=settings), publish=True
            )
        )
        return workflow_ids[-1]

    yield publish_schedule
    for workflow_id in workflow_ids:
        rest_client.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")


def test_summary_reports_missed_schedule_only_after_due_time(behind_proxy, create_schedule, scene):
    agent, proxy = behind_proxy
    now, respond_healthy = datetime.now(UTC), faults.respond_with(200, json={})
    rule = {"field": "cronExpression", "expression": f"{(now.minute + 30) % 60} * * * *"}
    saved_id = create_schedule(rule, timezone="UTC", saveDataSuccessExecution="all")
    unsaved_id = create_schedule(rule, timezone="UTC", saveDataSuccessExecution="none")

    def summarize_after(workflow_id, minutes):
        """Return the summary as if `minutes` had passed on n8n's clock without an execution."""
        date = format_datetime(now + timedelta(minutes=minutes), usegmt=True)
        proxy.reset()
        proxy.add_rule(
            "GET", "/healthz", lambda call: (setattr(call, "date_time_string", lambda: date), respond_healthy(call))
        )
        return agent.call("summarize_executions", workflowId=workflow_id)

    assert summarize_after(saved_id, 20) == {"runs": 0, "failures": 0, "workflows": []}
    [missed] = summarize_after(saved_id, 40)["missedSchedules"]
    assert (missed["workflowId"], missed["nodeName"]) == (saved_id, "Clock")
    assert rule["expression"] in missed["problem"]
    assert summarize_after(unsaved_id, 40)["uncheckedSchedules"] == {"Not all runs are saved.": [unsaved_id]}


def test_summary_does_not_report_running_schedule(agent, rest_client, create_schedule):
    workflow_id = create_schedule({"field": "seconds", "secondsInterval": 1})
    wait_until(lambda: rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"])
    summary = agent.call("summarize_executions", workflowId=workflow_id)
    assert summary["runs"] >= 1
    assert summary.keys() == {"runs", "failures", "workflows"}


def test_summary_reports_schedule_that_never_fires(agent, create_schedule, instance):
    if instance.version == "2.27.4":
        pytest.skip("this release refuses to publish it")
    workflow_id = create_schedule({"field": "cronExpression", "expression": "61 * * * *"})
    [missed] = agent.call("summarize_executions", workflowId=workflow_id)["missedSchedules"]
    assert "never fires" in missed["problem"]
