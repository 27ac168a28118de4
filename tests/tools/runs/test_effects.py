"""Test the effects, findings, responses and mocks of test_workflow on real n8n."""

import json
import uuid

import pytest

from n8nwright.domain.workflow.model import LANGCHAIN
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
)
from tests.support.servers.proxy import respond_with, start_proxy
from tests.support.workflows.workflow_graphs import (
    build_call_node,
    build_graph_workflow,
    build_if_node,
    build_request_node,
    build_respond_node,
    build_split_node,
    build_subworkflow_trigger,
)

SECRET = "kq83hfz0PLw92mvA71xt"


@pytest.fixture
def url():
    """Yield the URL of a mock service, and assert that it received no request."""
    with start_proxy() as service:
        yield service.url
    assert service.exchanges == []


def run_test(agent, workflow_id, body=None, **mocks):
    mocks = {"Hook": [{"items": [{"body": body or {}}]}], **mocks}
    return agent.call_for_result("test_workflow", workflowId=workflow_id, mocks=mocks).structured_content


def list_bodies(reply, node_name):
    return [effect["sent"]["body"] for effect in reply["effects"] if effect["nodeName"] == node_name]


def test_test_workflow_with_mocked_nodes_reports_effects_findings_and_response(agent, rest_client, url):
    request = build_request_node(
        "Save",
        f"={url}/{{{{ $workflow.id }}}}",
        {"size": "={{ $json.size }}", "unit": "={{ $json.unit ?? undefined }}"},
    )
    headers = [{"name": "X-Forward", "value": "={{ $('Hook').item.json.body.password }}"}]
    request["parameters"] |= {"sendHeaders": True, "headerParameters": {"parameters": headers}}
    # The hidden `blocksUi` is never evaluated.
    message = {"text": "=Hello {{ $('Rows').item.json.nmae }},", "blocksUi": "={{ $('Absent').item.json }}"}
    nodes = [
        build_webhook_node(responseMode="responseNode"),
        build_split_node("Rows", "body.rows"),
        request,
        build_node("Pause", "wait", 1.1, {"amount": 1, "unit": "hours"}),
        build_node("Tell", "slack", 2.3, {"select": "channel", **message}),
        build_if_node("Valid", "true"),
        build_respond_node("Accept", "={{ {id: $('Save').first().json.id} }}", 429),
    ]
    workflow = build_linear_workflow(*nodes)
    workflow["nodes"].append(build_set_node("Unused", word="x"))
    workflow_id = rest_client.create_workflow(workflow)
    rows = [{"name": "Ada", "size": size} for size in (1, 1, 2)]
    reply = run_test(agent, workflow_id, {"rows": rows, "password": SECRET}, Save=[{"items": [{"id": 7}] * 3}])

    assert reply["status"] == "success", reply
    first, second, told = reply["effects"]
    sent = {"method": "POST", "url": f"{url}/{workflow_id}", "headers": {"X-Forward": "[REDACTED:secret]"}}
    assert first == {"nodeName": "Save", "sent": {**sent, "body": {"size": 1}}, "count": 2}
    assert second == {"nodeName": "Save", "sent": {**sent, "body": {"size": 2}}}
    assert (told["sent"]["text"], told["count"]) == ("Hello ,", 3)
    assert reply["findings"] == [
        {
            "nodeName": "Tell",
            "parameter": "text",
            "path": "$('Rows').item.json.nmae",
            "existingFields": ["name", "size"],
        }
    ]
    assert reply["response"] == {"statusCode": 429, "body": {"id": 7}}
    assert reply["itemCounts"] == {"Hook": 1, **{node["name"]: 3 for node in nodes[1:]}}
    assert (reply["nodesNotReached"], reply["mockedNodes"]) == (["Unused"], ["Save", "Tell"])
    stored = agent.call("get_execution", workflowId=workflow_id, executionId=reply["executionId"], includeData=True)
    assert SECRET not in json.dumps([reply, stored])


@pytest.mark.parametrize(
    ("parameters", "expected_error"),
    [
        ({"url": "={{ $('Absent').item.json.url }}"}, "Send: Referenced node doesn't exist"),
        (
            {"sendBody": True, "specifyBody": "json", "jsonBody": '={"size": {{ $json.size }} }'},
            "Send: The parameter jsonBody is not valid JSON",
        ),
    ],
)
def test_test_workflow_with_failing_expression_fails_at_that_node(
    key_agent, rest_client, url, parameters, expected_error
):
    request = build_node("Send", "httpRequest", 4.2, {"url": url, **parameters})
    workflow = build_linear_workflow(build_webhook_node(responseMode="lastNode"), request)
    reply = run_test(key_agent, rest_client.create_workflow(workflow))
    assert (reply["status"], reply["error"], reply["response"]["statusCode"]) == ("error", expected_error, 500)
    assert "effects" not in reply


def test_mocks_with_rounds_and_errors_select_each_branch(key_agent, rest_client, url):
    nodes = [
        build_webhook_node(),
        build_request_node("Page", url, {"page": "={{ $runIndex }}"}, onError="continueErrorOutput"),
        build_if_node("More", "$json.more"),
        build_request_node("Alert", url, {"text": "={{ $json.error }} after {{ $json.cursor }}"}),
    ]
    connections = [("Hook", "Page"), ("Page", "More"), ("More", "Page"), ("Page", "Alert", 1)]
    workflow_id = rest_client.create_workflow(build_graph_workflow(nodes, connections))
    pages = [{"items": [{"more": True, "cursor": cursor}]} for cursor in "ab"]

    reply = run_test(key_agent, workflow_id, Page=[*pages, {"error": "503: down"}], Alert=[{"error": "Error: no: 1"}])
    assert list_bodies(reply, "Page") == [{"page": 0}, {"page": 1}, {"page": 2}]
    assert list_bodies(reply, "Alert") == [{"text": "503: down after b"}]
    assert (reply["status"], reply["error"]) == ("error", "Alert: Error: no: 1")

    reply = run_test(key_agent, workflow_id, Page=[{"items": [{"error": "x"}], "outputIndex": 1}])
    assert (reply["status"], reply["nodesNotReached"]) == ("success", ["More"])
    assert "last output is 1" in run_test(key_agent, workflow_id, Page=[{"items": [], "outputIndex": 2}])["error"]
    assert "either items" in run_test(key_agent, workflow_id, Page=[{"items": [], "error": "x"}])["error"]


def test_effects_of_agent_and_table_writes_have_prompt_and_rows(key_agent, rest_client):
    def build_mapping(mode, **values):
        return {
            "columns": {
                "mappingMode": mode,
                "value": values,
                "schema": [{"id": key, "type": "string"} for key in values],
            }
        }

    def select(value):
        return {"__rl": True, "mode": "id", "value": value}

    prompt = {
        "promptType": "define",
        "text": "=Greet {{ $json.name }}",
        "options": {"systemMessage": "=Plan: {{ $json.plan }}"},
    }
    sheet = {"operation": "append", "documentId": select("d1"), "sheetName": select("0")}
    fields = {"fieldValues": [{"fieldId": "name", "fieldValue": "={{ $json.name }}"}]}
    nodes = [
        build_node("Agent", f"{LANGCHAIN}agent", 3, prompt),
        build_node("Chat agent", f"{LANGCHAIN}agent", 2),
        build_node("Old agent", f"{LANGCHAIN}agent", 1.6),
        build_node("Chain", f"{LANGCHAIN}chainLlm", 1.7),
        build_node(
            "Table",
            "dataTable",
            1,
            {"dataTableId": select("t1"), **build_mapping("defineBelow", name="={{ $json.name }}")},
        ),
        build_node("Sheet", "googleSheets", 4.5, sheet | build_mapping("autoMapInputData")),
        build_node("Postgres", "postgres", 2.5, {"table": select("users"), **build_mapping("autoMapInputData")}),
        build_node("MySQL", "mySql", 2.4, {"table": select("users")}),
        build_node("Supabase", "supabase", 1, {"tableId": "users", "fieldsUi": fields}),
    ]
    connections = [("Hook", "Rows"), *(("Rows", node["name"]) for node in nodes)]
    workflow = build_graph_workflow([build_webhook_node(), build_split_node("Rows", "body.rows"), *nodes], connections)
    row = {"name": "Ada", "plan": "pro", "chatInput": "Hi"}
    reply = run_test(key_agent, rest_client.create_workflow(workflow), {"rows": [row]})
    payloads = {effect["nodeName"]: effect["sent"] for effect in reply["effects"]}
    assert (payloads["Agent"]["text"], payloads["Agent"]["options"]) == ("Greet Ada", {"systemMessage": "Plan: pro"})
    assert [payloads[name]["text"] for name in ("Chat agent", "Old agent", "Chain")] == ["Hi"] * 3
    assert payloads["Table"] == {
        "resource": "row",
        "operation": "insert",
        "dataTableId": "t1",
        "columns": {"name": "Ada"},
    }
    assert [payloads["Sheet"]["columns"], payloads["Postgres"]["columns"], payloads["MySQL"]["row"]] == [row] * 3
    assert payloads["Supabase"]["fieldsUi"]["fieldValues"] == [{"fieldId": "name", "fieldValue": "Ada"}]


def test_test_workflow_with_endless_loop_stops_at_round_limit(key_agent, rest_client):
    nodes = [build_webhook_node(), build_node("Again", "noOp")]
    workflow = build_graph_workflow(nodes, [("Hook", "Again"), ("Again", "Again")])
    assert (
        "Again: The test stopped a loop after 1000"
        in run_test(key_agent, rest_client.create_workflow(workflow))["error"]
    )


def test_test_workflow_with_cases_reports_each_and_nodes_that_none_reached(agent, rest_client, url):
    nodes = [
        build_webhook_node(responseMode="responseNode"),
        build_if_node("Valid", "$json.body.size > 0"),
        build_request_node("Save", url, {"size": "={{ $json.body.size }}"}),
        build_respond_node("Accept", "={{ {id: $json.id} }}", 201),
    ]
    workflow = build_linear_workflow(*nodes)
    workflow["nodes"].append(build_set_node("Unused", word="x"))
    arguments = {"workflowId": rest_client.create_workflow(workflow), "mocks": {"Save": [{"items": [{"id": 7}]}]}}
    cases = [{"Hook": [{"items": [{"body": {"size": size}}]}]} for size in (2, 0, 3)]
    cases[2] = {"mocks": cases[2] | {"Save": [{"error": "down"}]}}
    reply = agent.call_for_result("test_workflow", **arguments, cases=cases).structured_content

    assert (reply["status"], reply["error"], reply["nodesNotReached"]) == ("error", "cases[2]: Save: down", ["Unused"])
    accepted, ignored, failed = reply["cases"]
    assert (list_bodies(accepted, "Save"), accepted["response"]["body"]) == ([{"size": 2}], {"id": 7})
    assert (ignored["lastNode"], "effects" in ignored, list(ignored["diagnosis"])) == (
        "Valid",
        False,
        ["nodeName", "note"],
    )
    assert (list_bodies(failed, "Save"), failed["diagnosis"]["nodeName"]) == ([{"size": 3}], "Save")
    outline = agent.call("get_execution", executionId=accepted["executionId"], view="outline", nodeNames=["Save"])
    assert outline["outline"].endswith("Save: 1 [{id:7}]")
    lines = agent.call("test_workflow", **arguments, cases=[cases[0], cases[0]], view="outline")["outline"].splitlines()
    assert lines[1].startswith(f" Save would send {{method:'POST',url:'{url}")
    assert lines[4:6] == [" Save would send the same", " response: 201 {id:7}"]
    for invalid_case, message in (
        ({"Hook": [{"body": {}}]}, "cases[1] must have the form of mocks"),
        ({"Hok": [{"items": []}]}, "Did you mean 'Hook'"),
    ):
        assert message in agent.call_expecting_error("test_workflow", **arguments, cases=[{}, invalid_case])


def test_subworkflow_runs_with_mocks_unless_it_is_restricted(agent, rest_client, url):
    child = build_linear_workflow(
        build_subworkflow_trigger(),
        build_request_node("Get", url, {"user": "={{ $json.user }}", "text": "={{ 'a\\nb' }} \"{{ $json.absent }}"}),
        build_code_node("Double", "return $input.all().map(({json}) => ({json: {total: json.total * 2}}));"),
    )
    mapping = {
        "mappingMode": "defineBelow",
        "value": {"user": "={{ $json.body.id }}"},
        "schema": [{"id": "user", "displayName": "user", "type": "string"}],
        "convertFieldsToString": True,
        "attemptToConvertTypes": True,
    }
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(
            build_webhook_node(),
            build_call_node("Call", child_id := rest_client.create_workflow(child), {"workflowInputs": mapping}),
            build_request_node("Report", url, {"total": "={{ $json.total }}"}),
            build_call_node("Restricted", rest_client.create_workflow(child, available=False)),
        )
    )
    reply = run_test(agent, workflow_id, {"id": 5}, **{"Call/Get": [{"items": [{"total": 4}]}]})
    assert reply["status"] == "success", reply
    assert list_bodies(reply, "Call/Get") == [{"user": "5", "text": 'a\nb "'}]
    assert list_bodies(reply, "Report") == [{"total": 8}]
    assert sorted(reply["mockedNodes"]) == ["Call/Get", "Report", "Restricted"]
    assert [(finding["nodeName"], finding["path"]) for finding in reply["findings"]] == [("Call/Get", "$json.absent")]
    stored = agent.call("get_execution", executionId=reply["executionId"], includeData=True, nodeNames=["Call"])
    assert stored["data"]["resultData"]["runData"]["Call"][0]["metadata"]["subExecution"]["workflowId"] == child_id

    failed = run_test(agent, workflow_id, {"id": 5}, **{"Call/Get": [{"error": "down"}]})
    assert (failed["error"], failed["diagnosis"]["calledFrom"][0]["nodeName"]) == ("Get: down", "Call")


def test_schedule_trigger_and_empty_mock_behave_as_in_real_run(key_agent, rest_client, url):
    workflow = build_linear_workflow(
        build_node("Daily", "scheduleTrigger", 1.2),
        build_request_node("Find", url, alwaysOutputData=True),
        build_set_node("Compare", zone="={{ $('Daily').first().json.Timezone.startsWith($now.zoneName) }}"),
    )
    reply = key_agent.call(
        "test_workflow", workflowId=rest_client.create_workflow(workflow), mocks={"Find": [{"items": []}]}
    )
    assert reply["output"] == [{"zone": "true"}]
    assert "response" not in reply


def test_test_workflow_with_429_from_copy_sends_one_request(rest_client, instance):
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    with start_proxy(instance.url) as proxy, start_server(build_environment(instance, N8N_URL=proxy.url)) as agent:
        proxy.add_rule("POST", "/webhook/", respond_with(429, json={"message": "Limit reached"}), times=None)
        assert "Limit reached" in agent.call_expecting_error("test_workflow", workflowId=workflow_id, pinData={})
        assert len(proxy.find_requests("POST", "/webhook/")) == 1
    assert rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"] == []


@pytest.mark.parametrize("response_mode", ["onReceived", "lastNode"])
def test_response_of_tested_form_equals_that_of_real_run(key_agent, rest_client, response_mode):
    parameters = {"formTitle": "Ask", "formFields": {"values": [{"fieldLabel": "Name"}]}, "responseMode": response_mode}
    form = build_node("Form", "formTrigger", 2.2, parameters, webhookId=str(uuid.uuid4()))
    workflow_id = rest_client.create_workflow(build_linear_workflow(form, build_set_node("Greet", word="hi")))
    tested = key_agent.call("test_workflow", workflowId=workflow_id)
    key_agent.call("publish_workflow", workflowId=workflow_id)
    executed = key_agent.call("execute_workflow", workflowId=workflow_id, inputs={"formData": {"Name": "A"}}, wait=True)
    assert tested["response"] == executed["response"]
