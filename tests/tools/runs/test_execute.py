"""Test execute_workflow, get_execution and search_executions on real n8n."""

import json

import pytest

from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)

CHAT_TRIGGER_TYPE = "@n8n/n8n-nodes-langchain.chatTrigger"
LEAP_DAY_SCHEDULE = {"rule": {"interval": [{"field": "cronExpression", "expression": "0 0 29 2 *"}]}}


def create_published_workflow(agent, rest_client, *nodes, **fields):
    workflow_id = rest_client.create_workflow(build_linear_workflow(*nodes, **fields))
    agent.call("publish_workflow", workflowId=workflow_id)
    return workflow_id


def get_first_item(rest_client, execution_id, node_name):
    return rest_client.wait_for_execution(execution_id)["data"]["resultData"]["runData"][node_name][0]["data"]["main"][
        0
    ][0]["json"]


def test_execute_webhook_passes_inputs_without_server_secrets(agent, rest_client, instance):
    workflow_id = create_published_workflow(agent, rest_client, build_webhook_node())
    request = {"method": "POST", "query": {"q": "a&b c"}, "body": {"n": 1}, "headers": {"X-Tenant": "acme"}}
    started = agent.call("execute_workflow", workflowId=workflow_id, inputs={"type": "webhook", "webhookData": request})
    assert started["status"] == "started"
    item = get_first_item(rest_client, started["executionId"], "Hook")
    assert (item["query"], item["body"], item["headers"]["x-tenant"]) == ({"q": "a&b c"}, {"n": 1}, "acme")
    assert not {"cookie", "x-n8n-api-key"} & item["headers"].keys()
    execution_reply = agent.call("get_execution", workflowId=workflow_id, executionId=started["executionId"])
    assert (
        execution_reply["execution"]["status"],
        execution_reply["execution"]["mode"],
        "data" in execution_reply,
    ) == ("success", "webhook", False)
    for inputs, cause in (
        ({"webhookData": {"method": "PUT"}}, "listens for POST"),
        ({"webhookData": {"headers": {"a": "b\r\nHost: x"}}}, "line break"),
        ({"chatInput": "hi"}, "webhook 'Hook'"),
    ):
        assert cause in agent.call_expecting_error("execute_workflow", workflowId=workflow_id, inputs=inputs)


def test_execute_concurrent_calls_return_their_own_executions(key_agent, rest_client):
    workflow_id = create_published_workflow(
        key_agent, rest_client, build_webhook_node(), build_node("Pause", "wait", 1.1, {"amount": 0.2})
    )
    calls = [
        key_agent.start("execute_workflow", workflowId=workflow_id, inputs={"webhookData": {"body": {"n": n}}})
        for n in range(20)
    ]
    assert [call.result().content[0].text for call in calls if call.result().is_error] == []
    ids = [call.result().structured_content["executionId"] for call in calls]
    assert [get_first_item(rest_client, execution_id, "Hook")["body"]["n"] for execution_id in ids] == list(range(20))


def test_execute_ignores_execution_started_by_other_caller(key_agent, rest_client):
    workflow_id = rest_client.create_workflow(build_linear_workflow(hook := build_webhook_node()), publish=True)
    key_agent.call("execute_workflow", workflowId=workflow_id)
    rest_client.http.post(f"/webhook/{hook['parameters']['path']}", json={"from": "them"})
    result = key_agent.call(
        "execute_workflow", workflowId=workflow_id, inputs={"webhookData": {"body": {"by": "us"}}}, wait=True
    )
    assert result["output"][0]["body"] == {"by": "us"}


def test_execute_without_wait_returns_running_execution_that_search_finds(agent, rest_client):
    workflow_id = create_published_workflow(
        agent,
        rest_client,
        build_webhook_node(responseMode="lastNode"),
        build_node("Pause", "wait", 1.1, {"amount": 40}),
    )
    execution_id = agent.call("execute_workflow", workflowId=workflow_id)["executionId"]
    for statuses in ([], ["running"], ["running", "error"]):
        executions = wait_until(
            lambda statuses=statuses: agent.call("search_executions", workflowId=workflow_id, status=statuses)["data"]
        )
        assert [execution["id"] for execution in executions] == [execution_id]
    rest_client.request_public_api("POST", f"/executions/{execution_id}/stop")


def test_search_executions_finds_waiting_execution(agent, rest_client):
    wait_node = build_node("Pause", "wait", 1.1, {"amount": 1, "unit": "hours"}, webhookId=generate_unique_name())
    workflow_id = create_published_workflow(agent, rest_client, build_webhook_node(), wait_node)
    started = agent.call("execute_workflow", workflowId=workflow_id, wait=True)
    assert started["status"] == "waiting"
    for statuses in (["waiting"], ["waiting", "error"]):
        executions = agent.call("search_executions", workflowId=workflow_id, status=statuses)["data"]
        assert [(execution["id"], execution["status"]) for execution in executions] == [
            (started["executionId"], "waiting")
        ]
    rest_client.request_public_api("POST", f"/executions/{started['executionId']}/stop")


def test_execute_accepts_form_chat_and_path_parameter_inputs(key_agent, rest_client):
    fields = [
        {"fieldLabel": "Name"},
        {"fieldLabel": "Age", "fieldType": "number"},
        {"fieldLabel": "Pets", "fieldType": "checkbox", "fieldOptions": {"values": [{"option": "cat"}]}},
    ]
    workflow = build_linear_workflow(
        build_node("Form", "formTrigger", 2.3, {"formTitle": "F", "formFields": {"values": fields}})
    )
    workflow["nodes"] += [
        build_node("Chat", CHAT_TRIGGER_TYPE, 1.1, {"public": True}),
        build_webhook_node(path=f"{generate_unique_name()}/:user"),
    ]
    workflow_id = key_agent.call("create_workflow_from_code", code=json.dumps(workflow))["workflowId"]
    key_agent.call("publish_workflow", workflowId=workflow_id)

    def execute_and_get_output(**arguments):
        return key_agent.call("execute_workflow", workflowId=workflow_id, wait=True, **arguments)["output"][0]

    form = {"Age": 7, "Name": "Zoë", "Pets": ["cat"]}
    assert form.items() <= execute_and_get_output(inputs={"type": "form", "formData": form}).items()
    assert execute_and_get_output(triggerNodeName="Chat", inputs={"chatInput": "hi"})["chatInput"] == "hi"
    assert execute_and_get_output(inputs={"webhookData": {"params": {"user": "a b"}}})["params"]["user"] in (
        "a b",
        "a%20b",
    )
    assert "Did you mean 'Name'" in key_agent.call_expecting_error(
        "execute_workflow", workflowId=workflow_id, inputs={"formData": {"name": "x"}}
    )


@pytest.mark.parametrize(
    ("trigger", "mode"),
    [
        (build_node("T", "scheduleTrigger", 1.2, LEAP_DAY_SCHEDULE), "production"),
        (build_node("T", CHAT_TRIGGER_TYPE, 1.1), "production"),
        (build_node("T", "manualTrigger"), "manual"),
    ],
    ids=["schedule", "private chat", "manual"],
)
def test_execute_trigger_without_url_requires_login_in_production(agent, rest_client, auth_mode, trigger, mode):
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(trigger, build_set_node("Say", word="hi")), publish=mode == "production"
    )
    if auth_mode == "key" and mode == "production":
        assert "editor login" in agent.call_expecting_error(
            "execute_workflow", workflowId=workflow_id, executionMode=mode
        )
    else:
        result = agent.call("execute_workflow", workflowId=workflow_id, executionMode=mode, wait=True)
        assert (result["status"], result["output"]) == ("success", [{"word": "hi"}])


def test_execute_uses_published_version_in_production_and_draft_in_manual_mode(login_agent, rest_client):
    clock = build_node("Clock", "scheduleTrigger", 1.2, LEAP_DAY_SCHEDULE)
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(clock, build_set_node("Say", word="live")), publish=True
    )
    draft = build_linear_workflow(clock, build_set_node("Say", word="draft"))
    rest_client.request_editor_api(
        "PATCH", f"/workflows/{workflow_id}", {key: draft[key] for key in ("nodes", "connections")}
    )
    for mode, word in (("production", "live"), ("production", "live"), ("manual", "draft")):
        result = login_agent.call("execute_workflow", workflowId=workflow_id, executionMode=mode, wait=True)
        assert result["output"] == [{"word": word}]
        execution_reply = login_agent.call("get_execution", workflowId=workflow_id, executionId=result["executionId"])
        assert execution_reply["execution"]["workflowId"] == workflow_id
    assert len(rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"]) == 1


def test_execute_unpublished_workflow_or_unsaved_execution_is_explained(key_agent, rest_client):
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(
            build_webhook_node(responseMode="lastNode"), settings={"saveDataSuccessExecution": "none"}
        )
    )
    assert "not published" in key_agent.call_expecting_error("execute_workflow", workflowId=workflow_id)
    key_agent.call("publish_workflow", workflowId=workflow_id)
    reply = key_agent.call("execute_workflow", workflowId=workflow_id, wait=True)
    # n8n deletes the execution when it ends, so its ID is known only if it was listed while it ran.
    assert reply["status"] == ("unknown" if reply["executionId"] else "started")
    assert "not to save" in reply["note"]
    assert "output" not in reply
    assert rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"] == []


def test_get_execution_of_large_failure_keeps_error_and_item_counts(key_agent, rest_client):
    generator_node = build_code_node(
        "Many", "return Array.from({length: 5000}, (_, n) => ({json: {n, text: 'é'.repeat(80)}}));"
    )
    workflow_id = create_published_workflow(
        key_agent,
        rest_client,
        build_webhook_node(),
        generator_node,
        build_node("Pass", "noOp"),
        build_code_node("Throw", "throw new Error('out of cheese');"),
    )
    execute_reply = key_agent.call("execute_workflow", workflowId=workflow_id, wait=True)
    assert execute_reply["status"] == "error"
    assert "out of cheese" in execute_reply["error"]
    ids = {"workflowId": workflow_id, "executionId": execute_reply["executionId"], "includeData": True}
    execution_reply = key_agent.call("get_execution", **ids)
    result = execution_reply["data"]["resultData"]
    assert (result["lastNodeExecuted"], execution_reply["itemCounts"]["Many"]) == ("Throw", 5000)
    assert "out of cheese" in result["error"]["message"]
    assert f"first {len(result['runData']['Many'][0]['data']['main'][0])} items" in execution_reply["truncated"]
    two_item_reply = key_agent.call("get_workflow_execution", **ids, nodeNames=["Pass"], truncateData=2)
    assert [
        item["json"]["n"] for item in two_item_reply["data"]["resultData"]["runData"]["Pass"][0]["data"]["main"][0]
    ] == [0, 1]
    assert (list(two_item_reply["data"]["resultData"]["runData"]), "truncated" in two_item_reply) == (["Pass"], False)


def test_non_ascii_or_oversized_execution_id_is_rejected(key_agent):
    for digits in ("9" * 5000, "²", "٣"):
        assert "lastId" in key_agent.call_expecting_error("search_executions", lastId=digits)
        assert "not found" in key_agent.call_expecting_error("diagnose_execution", executionId=digits)


def test_search_executions_filters_and_paginates(agent, rest_client, auth_mode):
    hook = build_webhook_node(responseMode="lastNode")
    check = build_set_node("Check", ok="={{ $json.body.n % 2 ? 'odd' : $('Missing').item }}")
    workflow_id = rest_client.create_workflow(build_linear_workflow(hook, check), publish=True)
    for n in range(5):
        rest_client.http.post(f"/webhook/{hook['parameters']['path']}", json={"n": n})

    def search_executions(**arguments):
        return agent.call("search_executions", workflowId=workflow_id, **arguments)

    executions = wait_until(lambda: (page := search_executions(status=["success", "error"]))["count"] == 5 and page)[
        "data"
    ]
    ids = [execution["id"] for execution in executions]
    assert [execution["status"] for execution in executions] == ["error", "success", "error", "success", "error"]
    assert search_executions(status=["error"])["count"] == 3
    assert search_executions(status=["crashed"])["data"] == []
    first_page = search_executions(limit=2)
    assert ([execution["id"] for execution in first_page["data"]], first_page["count"]) == (
        ids[:2],
        5 if auth_mode == "login" else -1,
    )
    assert [execution["id"] for execution in search_executions(limit=2, lastId=ids[1])["data"]] == ids[2:4]
    time_range_page = search_executions(
        startedAfter=executions[3]["startedAt"], startedBefore=executions[1]["startedAt"]
    )
    assert [execution["id"] for execution in time_range_page["data"]] == ids[1:4]
    assert "ISO 8601" in agent.call_expecting_error("search_executions", startedAfter="yesterday")
    # Empty optional arguments and toolCallId are ignored.
    assert ids[0] in [
        execution["id"]
        for execution in agent.call("search_executions", workflowId="", status=[], lastId=None, toolCallId="x")["data"]
    ]
    assert "not found" in agent.call_expecting_error(
        "get_execution",
        workflowId=rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
        executionId=ids[0],
    )


def test_execute_webhook_with_ip_allowlist_is_reported_or_uses_editor(agent, rest_client, auth_mode):
    workflow_id = create_published_workflow(
        agent, rest_client, build_webhook_node(options={"ipWhitelist": "192.0.2.1"})
    )
    if auth_mode == "key":
        assert "responded with 403" in agent.call_expecting_error("execute_workflow", workflowId=workflow_id)
    else:
        assert agent.call("execute_workflow", workflowId=workflow_id, wait=True)["status"] == "success"
