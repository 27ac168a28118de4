"""Test network failures between the server and a real n8n: each is reported or recovered, and no write is repeated."""

import json
import time
from dataclasses import replace

import psutil
import pytest

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)
from tests.support.servers import proxy as faults

pytestmark = pytest.mark.xdist_group("faults")

LOST_RESPONSES = {
    "dropped": faults.drop_response,
    "truncated": faults.truncate_response,
    "502": faults.respond_with(502, forward_first=True, html="<h1>Bad gateway</h1>"),
}
lost_responses = pytest.mark.parametrize("lose_response", LOST_RESPONSES.values(), ids=LOST_RESPONSES)
RENAME_OPERATIONS = [{"type": "renameNode", "oldName": "Hook", "newName": "Entry"}]


@pytest.fixture(scope="module")
def newest_rest_client(newest_instance):
    return RestClient(newest_instance)


@pytest.fixture(scope="module")
def behind_proxy(newest_instance):
    # Every test in this module also covers an n8n that is served under a sub-path.
    with faults.start_proxy(newest_instance.url, "/n8n") as proxy:
        instance = replace(newest_instance, url=f"{proxy.url}/api/v1/")
        with (
            start_server(build_environment(instance)) as key,
            start_server(build_environment(instance, login=True)) as login,
        ):
            yield proxy, key, login


@pytest.fixture
def proxy(behind_proxy):
    behind_proxy[0].reset()
    return behind_proxy[0]


@pytest.fixture
def agent(behind_proxy):
    return behind_proxy[1]


@pytest.fixture
def login_agent(behind_proxy):
    return behind_proxy[2]


def test_urls_with_sub_path_keep_sub_path(agent, proxy):
    created = agent.call("create_workflow_from_code", code=json.dumps(build_linear_workflow(build_webhook_node())))
    [url] = agent.call("publish_workflow", workflowId=created["workflowId"])["urls"]
    assert created["url"].startswith(f"{proxy.url}/workflow/")
    assert url.startswith(f"{proxy.url}/webhook/")
    assert agent.call("execute_workflow", workflowId=created["workflowId"], wait=True)["status"] == "success"


def test_read_retries_transient_failures_and_honours_retry_after(agent, proxy, newest_rest_client):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    agent.call("get_workflow_details", workflowId=workflow_id)
    startup_responses = [
        faults.respond_with(200, text="n8n is starting up. Please wait"),
        faults.respond_with(404, html="Cannot GET"),
    ]
    for action in (
        faults.drop_request,
        faults.truncate_response,
        faults.respond_with(502, html="Bad gateway"),
        *startup_responses,
    ):
        proxy.add_rule("GET", workflow_id, action)
        assert agent.call("get_workflow_details", workflowId=workflow_id)["workflow"]["id"] == workflow_id
    request_times = []
    proxy.add_rule(
        "GET",
        workflow_id,
        lambda call: (
            request_times.append(time.monotonic()),
            faults.respond_with(429, headers={"Retry-After": "1"})(call),
        ),
    )
    proxy.add_rule(
        "GET", workflow_id, lambda call: (request_times.append(time.monotonic()), faults.forward_request(call))
    )
    agent.call("get_workflow_details", workflowId=workflow_id)
    assert request_times[1] - request_times[0] >= 1
    proxy.add_rule("GET", workflow_id, faults.respond_with(429, headers={"Retry-After": "3600"}))
    assert "asks to wait 3600 s" in agent.call_expecting_error("get_workflow_details", workflowId=workflow_id)


@lost_responses
def test_create_with_lost_response_is_looked_up(agent, proxy, newest_rest_client, lose_response):
    workflow = build_linear_workflow(build_webhook_node())
    proxy.add_rule("POST", "/workflows", lose_response)
    created = agent.call("create_workflow_from_code", code=json.dumps(workflow))
    assert [
        entry["id"]
        for entry in newest_rest_client.request_public_api("GET", "/workflows", name=workflow["name"])["data"]
    ] == [created["workflowId"]]


@lost_responses
def test_update_and_publish_with_lost_responses_are_looked_up(agent, proxy, newest_rest_client, lose_response):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    proxy.add_rule("PUT", workflow_id, lose_response)
    proxy.add_rule("POST", faults.PUBLISH_ROUTE, lose_response)
    agent.call("update_workflow", workflowId=workflow_id, operations=RENAME_OPERATIONS)
    agent.call("publish_workflow", workflowId=workflow_id)
    assert (len(proxy.find_requests("PUT", workflow_id)), len(proxy.find_requests("POST", faults.PUBLISH_ROUTE))) == (
        1,
        1,
    )
    assert newest_rest_client.get_workflow(workflow_id)["activeVersion"]["nodes"][0]["name"] == "Entry"


@lost_responses
def test_execute_with_lost_response_is_looked_up_and_not_repeated(agent, proxy, newest_rest_client, lose_response):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    proxy.add_rule("POST", "/webhook/", lose_response)
    result = agent.call("execute_workflow", workflowId=workflow_id, wait=True)
    assert [
        execution["id"]
        for execution in newest_rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]
    ] == [result["executionId"]]


@lost_responses
def test_add_rows_with_lost_response_reports_unknown_outcome_without_retry(
    agent, proxy, newest_rest_client, lose_response
):
    table = newest_rest_client.request_public_api(
        "POST", "/data-tables", {"name": generate_unique_name(), "columns": [{"name": "a", "type": "string"}]}
    )
    proxy.add_rule("POST", "/rows", lose_response)
    assert "unknown" in agent.call_expecting_error(
        "add_data_table_rows", dataTableId=table["id"], projectId=table["projectId"], rows=[{"a": "x"}]
    )
    assert len(newest_rest_client.request_public_api("GET", f"/data-tables/{table['id']}/rows")["data"]) == 1


def test_write_with_dropped_request_reports_unknown_outcome(agent, proxy, newest_rest_client):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    for method, path_fragment, tool, arguments in (
        (
            "POST",
            "/workflows",
            "create_workflow_from_code",
            {"code": json.dumps(build_linear_workflow(build_webhook_node()))},
        ),
        ("PUT", workflow_id, "update_workflow", {"workflowId": workflow_id, "operations": RENAME_OPERATIONS}),
        ("POST", "/webhook/", "execute_workflow", {"workflowId": workflow_id}),
    ):
        proxy.add_rule(method, path_fragment, faults.drop_request)
        result = agent.call_for_result(tool, **arguments)
        assert result.is_error and "unknown" in result.content[0].text
        assert result.structured_content is None
        assert len(proxy.find_requests(method, path_fragment)) == 1


def test_html_or_redirect_response_is_named_in_error(agent, proxy, newest_rest_client):
    page = faults.respond_with(200, html="<html>Sign in</html>")
    proxy.add_rule("GET", "/api/v1/data-tables", page)
    assert "HTML" in agent.call_expecting_error("search_data_tables")
    for action, cause in (
        (page, "HTML"),
        (faults.respond_with(302, headers={"Location": "/n8n/api/v1/workflows"}), "redirects"),
        (faults.respond_with(200, json={"data": []}), "no workflow id"),
    ):
        proxy.add_rule("POST", "/workflows", action)
        assert cause in agent.call_expecting_error(
            "create_workflow_from_code", code=json.dumps(build_linear_workflow(build_webhook_node()))
        )


def test_response_with_unknown_field_is_accepted_and_wrong_type_is_rejected(agent, proxy, newest_rest_client):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    proxy.add_rule(
        "GET", workflow_id, faults.transform_response(lambda workflow: {**workflow, "brandNew": {"a": [1]}}), times=2
    )
    agent.call("get_workflow_details", workflowId=workflow_id)
    agent.call("update_workflow", workflowId=workflow_id, operations=RENAME_OPERATIONS)
    proxy.add_rule("GET", workflow_id, faults.transform_response(lambda workflow: {**workflow, "triggerCount": "many"}))
    assert "workflow.triggerCount" in agent.call_expecting_error("get_workflow_details", workflowId=workflow_id)


def test_update_with_concurrent_save_reports_it(agent, proxy, newest_rest_client):
    hook = build_webhook_node()
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(hook))
    concurrent_save = {}

    def save_before_forwarding(call):
        other = build_linear_workflow(hook, build_set_node("Theirs", a="b"))
        concurrent_save.update(
            newest_rest_client.request_editor_api(
                "PATCH", f"/workflows/{workflow_id}", {key: other[key] for key in ("nodes", "connections")}
            )
        )
        faults.forward_request(call)

    proxy.add_rule("PUT", workflow_id, save_before_forwarding)
    note = agent.call("update_workflow", workflowId=workflow_id, operations=RENAME_OPERATIONS)["note"]
    assert concurrent_save["versionId"] in note


def test_expired_login_is_renewed_once(login_agent, proxy, newest_rest_client):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    login_agent.call("get_workflow_details", workflowId=workflow_id)
    proxy.reset()
    proxy.add_rule("PATCH", workflow_id, faults.respond_with(401, json={"status": "error", "message": "Unauthorized"}))
    login_agent.call("update_workflow", workflowId=workflow_id, operations=RENAME_OPERATIONS)
    assert len(proxy.find_requests("POST", "/rest/login")) == 1
    assert newest_rest_client.get_workflow(workflow_id)["nodes"][0]["name"] == "Entry"


def test_startup_deletes_copies_left_by_killed_server(newest_instance, proxy, newest_rest_client):
    workflow_id = newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    process_marker = generate_unique_name()
    environment = build_environment(replace(newest_instance, url=proxy.url), KILL_ME=process_marker)
    # The copy exists for as long as the request that starts it has no response.
    proxy.add_rule("POST", "/webhook/", faults.hang_request)

    def list_copies():
        return newest_rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"]

    with start_server(environment) as killed_agent:
        killed_agent.start("test_workflow", workflowId=workflow_id, pinData={})
        wait_until(lambda: proxy.find_requests("POST", "/webhook/"))
        [server] = [
            child
            for child in psutil.Process().children()
            if child.status() != "zombie" and child.environ().get("KILL_ME") == process_marker
        ]
        server.kill()
    assert len(list_copies()) == 1
    with start_server(environment):
        wait_until(lambda: not list_copies())


def test_custom_webhook_endpoint_is_reported_and_configurable(agent, proxy, newest_rest_client, newest_instance):
    def rewrite_endpoint(call):
        call.exchange.target = call.exchange.target.replace("/in/hooks/", "/webhook/")
        faults.forward_request(call)

    workflow_arguments = {"workflowId": newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node()))}
    proxy.add_rule(None, "/in/hooks/", rewrite_endpoint, times=None)
    proxy.add_rule(None, "/webhook/", faults.respond_with(404, html="<!DOCTYPE html>"), times=None)
    assert "N8N_ENDPOINT_WEBHOOK" in agent.call("publish_workflow", **workflow_arguments)["warnings"][0]
    assert "N8N_ENDPOINT_WEBHOOK" in agent.call_expecting_error("execute_workflow", **workflow_arguments)
    with start_server(
        build_environment(newest_instance, N8N_URL=proxy.url, N8N_ENDPOINT_WEBHOOK="/in/hooks/")
    ) as configured_agent:
        published = configured_agent.call("publish_workflow", **workflow_arguments)
        assert published["urls"][0].startswith(f"{proxy.url}/in/hooks/")
        assert "warnings" not in published
        assert configured_agent.call("execute_workflow", **workflow_arguments, wait=True)["status"] == "success"


def test_publish_waits_for_http_methods_of_trigger(agent, proxy, newest_rest_client):
    form = build_node("Form", "formTrigger", 2.3, {"formTitle": "F", "formFields": {"values": [{"fieldLabel": "a"}]}})
    for trigger in (build_webhook_node(), {**form, "webhookId": generate_unique_name()}):
        proxy.reset()
        # The probe's control request, to a path that does not exist, must reach n8n.
        proxy.add_rule("OPTIONS", "/none", faults.forward_request, times=None)
        proxy.add_rule(
            "OPTIONS", "", faults.respond_with(204, headers={"Access-Control-Allow-Methods": "OPTIONS, GET"}), times=3
        )
        assert "warnings" not in agent.call(
            "publish_workflow", workflowId=newest_rest_client.create_workflow(build_linear_workflow(trigger))
        )
        assert len(proxy.find_requests("OPTIONS", "")) - len(proxy.find_requests("OPTIONS", "/none")) > 3


def test_add_tags_with_concurrently_created_tag_uses_it(agent, proxy, newest_rest_client):
    workflow_id, name = (
        newest_rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
        generate_unique_name(),
    )
    proxy.add_rule(
        "POST", "/tags", faults.respond_with(409, forward_first=True, json={"message": "Tag already exists"})
    )
    agent.call("update_workflow", workflowId=workflow_id, operations=[{"type": "addTags", "names": [name]}])
    assert [tag["name"] for tag in newest_rest_client.get_workflow(workflow_id)["tags"]] == [name]
