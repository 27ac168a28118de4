"""Test publishing on real n8n instances: checks, rollback, waits and the version that is reported as published."""

import asyncio
import socket
from dataclasses import replace
from unittest.mock import AsyncMock

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import publication_waits, publishing
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows import publish, publish_rollback
from n8nwright.services.workflows.publish_rollback import PublishError
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)
from tests.support.servers import proxy as faults

PUBLIC_URL = "https://hooks.example.com/automation"
BLOCKED_PREFLIGHTS = {
    "405": faults.respond_with(405, html="Not allowed"),
    "empty_204": faults.respond_with(204),
    "fixed_methods": faults.respond_with(204, headers={"Access-Control-Allow-Methods": "OPTIONS, GET, POST"}),
    "dropped": faults.drop_request,
}


@pytest.fixture
def create_workflow(rest_client):
    """Yield a function that creates workflows, and unpublish them after the test."""
    workflow_ids = []

    def create_tracked_workflow(workflow, **options):
        workflow_ids.append(rest_client.create_workflow(workflow, **options))
        return workflow_ids[-1]

    yield create_tracked_workflow
    for workflow_id in reversed(workflow_ids):
        if rest_client.get_workflow(workflow_id)["activeVersionId"]:
            rest_client.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")


@pytest.fixture
def closed_port():
    with socket.socket() as reserved_socket:
        reserved_socket.bind(("127.0.0.1", 0))
        yield reserved_socket.getsockname()[1]


@pytest.fixture
def imap_trigger(rest_client, closed_port):
    data = {"user": "user", "password": "unused", "host": "127.0.0.1", "port": closed_port, "secure": False}
    credential = rest_client.create_credential("imap", data)
    reference = {"id": credential["id"], "name": credential["name"]}
    return build_node("Mail", "emailReadImap", 2, {"options": {}}, credentials={"imap": reference})


@pytest.fixture(scope="module")
def proxied_server(instance):
    with (
        faults.start_proxy(instance.url) as proxy,
        start_server(build_environment(replace(instance, url=proxy.url))) as agent,
    ):
        yield proxy, agent


@pytest.fixture
def proxy(proxied_server):
    proxied_server[0].reset()
    return proxied_server[0]


@pytest.fixture
def proxied_agent(proxied_server):
    return proxied_server[1]


@pytest.fixture
def run_with_client(instance, proxy):
    """Return a function that runs `action(access, workflow)` in this process, where a test can shorten timeouts."""

    def run_in_process(workflow_id, action, has_login=False):
        async def run_action():
            login = {"email": instance.email, "password": instance.password} if has_login else {}
            n8n = N8nClient(InstanceConfig(proxy.url, instance.api_key, **login))
            access = AccessPolicy(n8n)
            try:
                return await action(access, await access.get_workflow(workflow_id))
            finally:
                await n8n.close()

        return asyncio.run(run_action())

    return run_in_process


def build_responder(trigger, version):
    trigger = {**trigger, "parameters": {**trigger["parameters"], "responseMode": "lastNode"}}
    return build_linear_workflow(trigger, build_set_node("Reply", version=version))


def save_draft(rest_client, workflow_id, workflow):
    graph = {key: workflow[key] for key in ("nodes", "connections")}
    return rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", graph)["versionId"]


def get_path(trigger):
    return f"/webhook/{trigger['parameters']['path']}"


def assert_version_published(rest_client, workflow_id, version_id, trigger, message):
    assert f"ersion {version_id} is" in message
    assert rest_client.get_workflow(workflow_id)["activeVersionId"] == version_id
    assert rest_client.http.post(get_path(trigger)).json() == {"version": "old"}


def build_call(name, target_id, node_type="executeWorkflow", version=1.2):
    return build_node(name, node_type, version, {"workflowId": {"__rl": True, "mode": "id", "value": target_id}})


def build_subworkflow(*nodes, **fields):
    return build_linear_workflow(
        build_node("Start", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"}), *nodes, **fields
    )


def test_publish_taken_path_keeps_previous_version_published(agent, rest_client, create_workflow):
    own_trigger, other_trigger = build_webhook_node(), build_webhook_node()
    create_workflow(build_linear_workflow(other_trigger), publish=True, available=False)
    workflow_id = create_workflow(build_responder(own_trigger, "old"), publish=True)
    previous_id = rest_client.get_workflow(workflow_id)["activeVersionId"]
    save_draft(
        rest_client, workflow_id, build_responder({**own_trigger, "parameters": other_trigger["parameters"]}, "new")
    )
    message = agent.call_expecting_error("publish_workflow", workflowId=workflow_id)
    assert "conflict" in message
    assert_version_published(rest_client, workflow_id, previous_id, own_trigger, message)


def test_update_with_publish_and_taken_path_keeps_previous_version_published(agent, rest_client, create_workflow):
    own_trigger, other_trigger = build_webhook_node(), build_webhook_node()
    create_workflow(build_linear_workflow(other_trigger), publish=True)
    workflow_id = create_workflow(build_responder(own_trigger, "old"), publish=True)
    previous_id = rest_client.get_workflow(workflow_id)["activeVersionId"]
    taken_path = other_trigger["parameters"]["path"]
    operations = [{"type": "setNodeParameter", "nodeName": "Hook", "path": "/path", "value": taken_path}]
    message = agent.call_expecting_error("update_workflow", workflowId=workflow_id, operations=operations, publish=True)
    assert "conflict" in message
    assert_version_published(rest_client, workflow_id, previous_id, own_trigger, message)


def test_publish_unreachable_mail_server_keeps_previous_version_published(
    agent, rest_client, create_workflow, imap_trigger
):
    trigger = build_webhook_node()
    workflow_id = create_workflow(build_responder(trigger, "old"), publish=True)
    previous_id = rest_client.get_workflow(workflow_id)["activeVersionId"]
    draft = build_responder(trigger, "new")
    save_draft(rest_client, workflow_id, {**draft, "nodes": [*draft["nodes"], imap_trigger]})
    message = agent.call_expecting_error("publish_workflow", workflowId=workflow_id)
    assert "ECONNREFUSED" in message
    assert_version_published(rest_client, workflow_id, previous_id, trigger, message)


def test_publish_failing_poll_trigger_is_an_error_or_named(
    key_agent, instance, rest_client, create_workflow, closed_port
):
    parameters = {"feedUrl": f"http://127.0.0.1:{closed_port}/feed", "pollTimes": {"item": [{"mode": "everyDay"}]}}
    workflow_id = create_workflow(build_linear_workflow(build_node("Feed", "rssFeedReadTrigger", 1, parameters)))
    if instance.version == "2.27.4":
        assert "is not published" in key_agent.call_expecting_error("publish_workflow", workflowId=workflow_id)
    else:
        [warning] = key_agent.call("publish_workflow", workflowId=workflow_id)["warnings"]
        assert "Not confirmed to have started: 'Feed'" in warning
        assert "usually means that one is failing" in warning


def test_publish_delayed_start_with_failed_credential_test_rolls_back(
    instance, rest_client, create_workflow, run_with_client, closed_port, monkeypatch
):
    monkeypatch.setattr(publication_waits, "_TRIGGER_RETRY_SECONDS", 0.5)
    credential = rest_client.create_credential(
        "telegramApi", {"accessToken": "unused", "baseUrl": f"http://127.0.0.1:{closed_port}"}
    )
    credentials = {"telegramApi": {"id": credential["id"], "name": credential["name"]}}
    trigger = build_node(
        "Chat",
        "telegramTrigger",
        1.2,
        {"updates": ["message"]},
        credentials=credentials,
        webhookId=generate_unique_name(),
    )
    workflow_id = create_workflow(build_linear_workflow(trigger))
    expected_message = (
        "is not published" if instance.version == "2.27.4" else "'Chat': the test of .* unpublished again"
    )
    with pytest.raises(PublishError, match=expected_message):
        run_with_client(workflow_id, publish.publish_workflow)
    assert rest_client.get_workflow(workflow_id)["activeVersionId"] is None


def test_publish_valid_schedule_has_no_warnings(key_agent, create_workflow):
    rule = {"interval": [{"field": "cronExpression", "expression": "0 0 3 1 1 *"}]}
    workflow_id = create_workflow(build_linear_workflow(build_node("Clock", "scheduleTrigger", 1.2, {"rule": rule})))
    for _ in range(2):
        assert "warnings" not in key_agent.call("publish_workflow", workflowId=workflow_id)


def test_publish_unknown_version_names_published_version(key_agent, rest_client, create_workflow):
    trigger = build_webhook_node()
    workflow_id = create_workflow(build_responder(trigger, "old"), publish=True)
    message = key_agent.call_expecting_error("publish_workflow", workflowId=workflow_id, versionId="missing")
    assert_version_published(
        rest_client, workflow_id, rest_client.get_workflow(workflow_id)["versionId"], trigger, message
    )


def test_republish_returns_once_new_version_responds(key_agent, rest_client, create_workflow):
    trigger = build_webhook_node()
    workflow_id = create_workflow(build_responder(trigger, "old"), publish=True)
    version_id = save_draft(rest_client, workflow_id, build_responder(trigger, "new"))
    assert key_agent.call("publish_workflow", workflowId=workflow_id)["activeVersionId"] == version_id
    assert rest_client.http.post(get_path(trigger)).json() == {"version": "new"}


def test_publish_lost_response_is_looked_up(proxied_agent, proxy, rest_client, create_workflow):
    workflow_id = create_workflow(build_linear_workflow(build_webhook_node()))
    proxy.add_rule("POST", faults.PUBLISH_ROUTE, faults.drop_response)
    result = proxied_agent.call("publish_workflow", workflowId=workflow_id)
    assert result["activeVersionId"] == rest_client.get_workflow(workflow_id)["versionId"]
    assert len(proxy.find_requests("POST", faults.PUBLISH_ROUTE)) == 1


def test_publish_lost_request_reports_unknown_outcome(proxied_agent, proxy, create_workflow):
    proxy.add_rule("POST", faults.PUBLISH_ROUTE, faults.drop_request)
    message = proxied_agent.call_expecting_error(
        "publish_workflow", workflowId=create_workflow(build_linear_workflow(build_webhook_node()))
    )
    assert "outcome is unknown" in message
    assert "is not published" in message


@pytest.fixture
def short_timeout(monkeypatch):
    def wait_with_short_timeout(n8n, previous, activated, **options):
        return publication_waits.wait_until_published(n8n, previous, activated, 0.3, **options)

    monkeypatch.setattr(publish, "wait_until_published", wait_with_short_timeout)


def test_publish_route_timeout_rolls_back(proxy, rest_client, create_workflow, run_with_client, short_timeout):
    old_trigger, new_trigger = build_webhook_node(), build_webhook_node()
    workflow_id = create_workflow(build_responder(old_trigger, "old"), publish=True)
    previous_id = rest_client.get_workflow(workflow_id)["activeVersionId"]
    save_draft(rest_client, workflow_id, build_responder(new_trigger, "new"))
    unregistered = faults.respond_with(204, headers={"Access-Control-Allow-Methods": "OPTIONS"})
    proxy.add_rule("OPTIONS", get_path(new_trigger), unregistered, times=None)
    with pytest.raises(PublishError, match=r"did not serve .* Rolled back") as caught:
        run_with_client(workflow_id, publish.publish_workflow)
    assert_version_published(rest_client, workflow_id, previous_id, old_trigger, str(caught.value))


def test_publish_status_timeout_is_an_error(
    proxy, rest_client, create_workflow, run_with_client, short_timeout, monkeypatch
):
    monkeypatch.setattr(publish_rollback, "_ROLLBACK_TIMEOUT_SECONDS", 0.3)
    monkeypatch.setattr(capabilities, "is_publishing_asynchronous", AsyncMock(return_value=True))
    workflow_id = create_workflow(build_linear_workflow(build_webhook_node()))
    in_progress = faults.respond_with(200, json={"data": {"status": "in_progress", "triggers": []}})
    proxy.add_rule("GET", "/publication-status", in_progress, times=None)
    with pytest.raises(PublishError, match=r"still in_progress.*rollback .* was not confirmed") as caught:
        run_with_client(workflow_id, publish.publish_workflow, has_login=True)
    assert caught.value.active_version_id is rest_client.get_workflow(workflow_id)["activeVersionId"] is None


def test_unpublish_route_timeout_is_an_error(proxy, create_workflow, run_with_client):
    trigger = build_webhook_node()
    workflow_id = create_workflow(build_linear_workflow(trigger), publish=True)

    def report_route_served(call):
        methods = "OPTIONS, POST" if call.exchange.target == get_path(trigger) else "OPTIONS"
        call.reply(httpx.Response(204, headers={"Access-Control-Allow-Methods": methods}))

    proxy.add_rule("OPTIONS", "", report_route_served, times=None)
    with pytest.raises(N8nwrightError, match="as unpublished, but its trigger 'Hook' may still start executions"):
        run_with_client(workflow_id, lambda access, workflow: publishing.unpublish_workflow(access.n8n, workflow, 0.3))


@pytest.mark.parametrize("action", BLOCKED_PREFLIGHTS.values(), ids=BLOCKED_PREFLIGHTS)
def test_tools_with_blocked_preflight_succeed(proxied_agent, proxy, rest_client, create_workflow, action):
    trigger = build_webhook_node()
    workflow_id = create_workflow(build_responder(trigger, "new"))
    proxy.add_rule("OPTIONS", "", action, times=None)
    assert proxied_agent.call("test_workflow", workflowId=workflow_id, pinData={})["status"] == "success"
    assert "warnings" not in proxied_agent.call("publish_workflow", workflowId=workflow_id)
    assert rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"] == []
    assert proxied_agent.call("execute_workflow", workflowId=workflow_id, wait=True)["status"] == "success"
    proxied_agent.call("unpublish_workflow", workflowId=workflow_id)
    assert not rest_client.is_path_registered(get_path(trigger))


def test_publish_with_blocked_preflight_never_calls_head_webhook(proxied_agent, proxy, create_workflow):
    first_trigger, second_trigger = build_webhook_node("First"), build_webhook_node("Second")
    create_workflow(
        build_linear_workflow(build_webhook_node(path=second_trigger["parameters"]["path"], httpMethod="HEAD")),
        publish=True,
    )
    workflow_id = create_workflow({**build_linear_workflow(first_trigger), "nodes": [first_trigger, second_trigger]})
    proxy.add_rule("OPTIONS", "", BLOCKED_PREFLIGHTS["405"], times=None)
    [warning] = proxied_agent.call("publish_workflow", workflowId=workflow_id)["warnings"]
    assert "at the URL of 'Second'." in warning
    assert not proxy.find_requests("HEAD", get_path(second_trigger))


def test_publish_unusable_error_workflow_warns(key_agent, create_workflow):
    error_trigger = build_node("Failure", "errorTrigger")
    expected_warnings = {
        "missingWorkflow01": "does not exist",
        create_workflow(build_linear_workflow(error_trigger)): "is not published. Call publish_workflow",
        create_workflow(build_linear_workflow(error_trigger), available=False): "is not published. Ask the user",
        create_workflow(build_subworkflow(), publish=True): "has no Error Trigger",
        create_workflow(
            build_linear_workflow(error_trigger, settings={"callerPolicy": "none"}), publish=True
        ): "callerPolicy is none",
        create_workflow(build_subworkflow(), publish=True, available=False): None,
        create_workflow(build_linear_workflow(error_trigger), publish=True): None,
    }
    for target_id, expected_warning in expected_warnings.items():
        workflow_id = create_workflow(
            build_linear_workflow(build_webhook_node(), settings={"errorWorkflow": target_id})
        )
        warnings = key_agent.call("publish_workflow", workflowId=workflow_id).get("warnings", [])
        assert len(warnings) == bool(expected_warning)
        assert all(target_id in warning and expected_warning in warning for warning in warnings)


def test_publish_nested_unpublished_subworkflow_warns(key_agent, rest_client, create_workflow):
    inner_id = create_workflow(build_subworkflow(), publish=True)
    outer_id = create_workflow(build_subworkflow(build_call("Inner", inner_id)), publish=True)
    rest_client.request_public_api("POST", f"/workflows/{inner_id}/deactivate")
    workflow_id = create_workflow(build_linear_workflow(build_webhook_node(), build_call("Outer", outer_id)))
    [warning] = key_agent.call("publish_workflow", workflowId=workflow_id)["warnings"]
    assert warning.startswith(f"Node 'Inner' of sub-workflow {outer_id} will fail: workflow {inner_id}")


def test_publish_rejected_for_subworkflow_names_the_fix(key_agent, create_workflow):
    workflow_id = create_workflow(
        build_linear_workflow(build_webhook_node(), build_call("Call", create_workflow(build_subworkflow())))
    )
    assert "Call publish_workflow on it" in key_agent.call_expecting_error("publish_workflow", workflowId=workflow_id)


def test_publish_missing_table_or_column_warns(key_agent, rest_client, create_workflow):
    table = rest_client.request_public_api(
        "POST", "/data-tables", {"name": generate_unique_name("Orders"), "columns": [{"name": "sku", "type": "string"}]}
    )

    def build_table_node(name, mode, value, **parameters):
        return build_node(
            name, "dataTable", 1, {"dataTableId": {"__rl": True, "mode": mode, "value": value}, **parameters}
        )

    columns = {"mappingMode": "defineBelow", "value": {"sku": "a", "price": "1"}}
    filters = {"conditions": [{"keyName": "id", "keyValue": "1"}, {"keyName": "color", "keyValue": "red"}]}
    workflow = build_linear_workflow(
        build_webhook_node(),
        build_table_node("Valid", "name", table["name"].upper(), operation="get"),
        build_table_node("Dynamic", "id", "={{ $json.table }}", operation="get"),
        build_table_node("Gone", "id", "missingTable0001", operation="get"),
        build_table_node("Insert", "id", table["id"], columns=columns),
        build_table_node("Filter", "id", table["id"], operation="get", filters=filters),
    )
    missing_table, insert, filtered = key_agent.call("publish_workflow", workflowId=create_workflow(workflow))[
        "warnings"
    ]
    assert "Node 'Gone' will fail: data table 'missingTable0001' was not found" in missing_table
    assert "Node 'Insert'" in insert and "has no column 'price'." in insert
    assert "Node 'Filter'" in filtered and "has no column 'color'." in filtered


@pytest.mark.parametrize("source", ["login", "anonymous_settings", "test_execution", "environment"])
def test_production_url_with_public_webhook_url_uses_it(instance, proxy, create_workflow, source):
    def replace_base_url(call):
        response = proxy.send_upstream(call.exchange)
        content = response.content.replace(instance.url.encode(), PUBLIC_URL.encode())
        call.reply(httpx.Response(response.status_code, content=content, headers={"Content-Type": "application/json"}))

    trigger = build_webhook_node()
    workflow_id = create_workflow(build_linear_workflow(trigger))
    variables = {"WEBHOOK_URL": f"{PUBLIC_URL}/"} if source == "environment" else {}
    proxy.hide_node_types()
    if not variables:
        proxy.add_rule(
            "GET", "/executions" if source == "test_execution" else "/rest/settings", replace_base_url, times=None
        )
    with start_server(build_environment(replace(instance, url=proxy.url), source == "login", **variables)) as agent:
        if source == "test_execution":
            agent.call("test_workflow", workflowId=workflow_id, pinData={})
        assert agent.call("publish_workflow", workflowId=workflow_id)["urls"] == [PUBLIC_URL + get_path(trigger)]
        assert PUBLIC_URL in agent.call("get_workflow_details", workflowId=workflow_id)["triggerInfo"]
        assert agent.call("execute_workflow", workflowId=workflow_id, wait=True)["status"] == "success"
    assert proxy.find_requests("POST", get_path(trigger))


@pytest.mark.parametrize(
    ("interval", "timezone", "expected_code"),
    [
        ({"field": "hours", "hoursInterval": 24}, "Europe/Berlin", "invalid_schedule"),
        ({"field": "minutes", "minutesInterval": 90}, "Europe/Berlin", "invalid_schedule"),
        ({"field": "days"}, "Eastern", "invalid_timezone"),
    ],
)
def test_publish_schedule_that_never_fires_is_rejected(
    key_agent, rest_client, create_workflow, interval, timezone, expected_code
):
    trigger = build_node("Clock", "scheduleTrigger", 1.3, {"rule": {"interval": [interval]}})
    workflow_id = create_workflow(build_linear_workflow(trigger, settings={"timezone": timezone}))
    assert expected_code in key_agent.call_expecting_error("publish_workflow", workflowId=workflow_id)
    assert rest_client.get_workflow(workflow_id)["activeVersionId"] is None


def test_publish_invalid_webhook_url_variable_warns_without_its_value(instance, create_workflow):
    workflow_id = create_workflow(build_linear_workflow(build_webhook_node()))
    with start_server(build_environment(instance, WEBHOOK_URL="https://user:hidden@hooks.example.com")) as agent:
        result = agent.call("publish_workflow", workflowId=workflow_id)
        trigger_info = agent.call("get_workflow_details", workflowId=workflow_id)["triggerInfo"]
    assert "urls" not in result
    for text in (result["warnings"][0], trigger_info):
        assert "WEBHOOK_URL" in text
        assert "hidden" not in text


def test_publish_failure_fields_have_published_version(key_agent, rest_client, create_workflow):
    own_trigger, other_trigger = build_webhook_node(), build_webhook_node()
    create_workflow(build_linear_workflow(other_trigger), publish=True)
    workflow_id = create_workflow(build_linear_workflow(own_trigger), publish=True)
    previous_id = rest_client.get_workflow(workflow_id)["activeVersionId"]
    save_draft(
        rest_client, workflow_id, build_linear_workflow({**own_trigger, "parameters": other_trigger["parameters"]})
    )
    for arguments in ({}, {"versionId": "missing"}):
        failure = key_agent.call_for_result("publish_workflow", workflowId=workflow_id, **arguments).structured_content
        assert (failure["success"], failure["activeVersionId"]) == (False, previous_id)
