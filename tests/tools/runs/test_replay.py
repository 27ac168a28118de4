"""Test replays of recorded executions, and mocks made from them, on real n8n."""

import json
import zlib
from datetime import datetime

import httpx
import pytest

from n8nwright.domain.workflow.model import LANGCHAIN
from tests.support.differential import check_generated_workflow
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    RestClient,
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    wait_until,
)
from tests.support.servers.proxy import respond_with, start_proxy, transform_response
from tests.support.workflows.agents import attach_subnodes, create_model_node
from tests.support.workflows.mcp_servers import build_workflow_tool
from tests.support.workflows.workflow_graphs import (
    build_call_node,
    build_if_node,
    build_request_node,
    build_respond_node,
    build_split_node,
    build_subworkflow_trigger,
)

SECRET = "kq83hfz0PLw92mvA71xt"
VOLATILE_TEXT = "={{ $execution.id }} at {{ $now.toISO() }}, {{ Math.random() }} {{ Math.random().toString(36) }}"


@pytest.fixture
def service():
    """Yield a loopback service that doubles the `id` of each request."""
    with start_proxy() as proxy:
        proxy.set_default_action(
            lambda call: call.reply(httpx.Response(200, json={"total": 2 * json.loads(call.exchange.body)["id"]}))
        )
        yield proxy


def record_executions(rest_client, nodes, requests, **subnodes):
    """Publish a workflow of `nodes`, send it `requests`, and return its id and those of its executions.

    `subnodes` belong to the last node.
    """
    workflow = attach_subnodes(build_linear_workflow(*nodes), nodes[-1]["name"], **subnodes)
    workflow_id = rest_client.create_workflow(workflow, publish=True)
    for request in requests:
        rest_client.http.post(f"/webhook/{nodes[0]['parameters']['path']}", **request)

    def list_execution_ids():
        executions = rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]
        execution_ids = [str(execution["id"]) for execution in reversed(executions) if execution["stoppedAt"]]
        return len(execution_ids) == len(requests) and execution_ids

    return workflow_id, wait_until(list_execution_ids)


def save_draft(rest_client, workflow_id, *nodes, **subnodes):
    draft = attach_subnodes(build_linear_workflow(*nodes), nodes[-1]["name"], **subnodes)
    rest_client.request_editor_api(
        "PATCH", f"/workflows/{workflow_id}", {key: draft[key] for key in ("nodes", "connections")}
    )


def test_replay_of_edited_draft_reports_only_real_changes(agent, rest_client, service):
    hook, rows = build_webhook_node(responseMode="responseNode"), build_split_node("Rows", "body.rows")
    price = build_request_node("Price", service.url, {"id": "={{ $json.id }}"})
    fields = {"id": "={{ $json.total }}", "note": VOLATILE_TEXT, "owner": "={{ $workflow.id }}"}
    charge = build_request_node("Charge", service.url, fields)
    respond = build_respond_node("Respond", "={{ {count: $input.all().length} }}")
    requests = [
        {"json": {"rows": [{"id": row_id} for row_id in row_ids]}, "headers": {"Authorization": f"Bearer {SECRET}"}}
        for row_ids in ([1, 2], [9, 3], [4])
    ]
    workflow_id, execution_ids = record_executions(rest_client, [hook, rows, price, charge, respond], requests)
    service.exchanges.clear()

    # The filter drops the first row of the second request, so the other row must still get its own recorded price.
    fields["id"] = "={{ $json.total == 8 ? $('Hook').item.json.headers.authorization.slice(7) : $json.total }}"
    renamed = {**build_request_node("Bill", service.url, fields), "id": charge["id"]}
    save_draft(rest_client, workflow_id, hook, rows, build_if_node("Small", "$json.id < 9"), price, renamed, respond)
    reply = agent.call("test_workflow", workflowId=workflow_id, replay={"last": 10})
    replay = reply["replay"]
    assert (reply["status"], replay["executionCount"], replay["changedCount"]) == ("success", 3, 2), replay
    changes = {(change.get("nodeName"), change["path"]): change for change in replay["changes"]}
    assert changes.keys() == {(None, "response.body.count"), ("Price", "sent"), ("Bill", "sent"), ("Bill", "body.id")}
    assert changes[None, "response.body.count"] == {
        "path": "response.body.count",
        "before": 2,
        "after": 1,
        "count": 1,
        "exampleId": execution_ids[1],
    }
    assert changes["Bill", "sent"]["before"]["body"]["id"] == 18
    assert (changes["Bill", "body.id"]["count"], changes["Bill", "body.id"]["after"]) == (1, "[REDACTED:secret]")
    assert SECRET not in json.dumps(reply)
    assert service.exchanges == []


def test_replay_with_unrecorded_node_is_not_covered_and_keeps_uploaded_file(key_agent, rest_client, service):
    hook = build_webhook_node(responseMode="lastNode")
    read = build_node("Read", "extractFromFile", 1, {"operation": "text", "binaryPropertyName": "report"})
    workflow_id, [execution_id] = record_executions(
        rest_client, [hook, read], [{"files": {"report": ("report.txt", b"42 rows", "text/plain")}}]
    )
    save_draft(
        rest_client, workflow_id, hook, read, build_request_node("Send", service.url, {"id": "={{ $json.data }}"})
    )
    replay = key_agent.call("test_workflow", workflowId=workflow_id, replay={"executionIds": [execution_id]})["replay"]
    assert replay["notCovered"] == [
        {"reason": "'Send' has no recording for its input", "count": 1, "exampleId": execution_id}
    ]
    assert [change["after"]["body"] for change in replay["changes"]] == [{"id": "42 rows"}]
    assert key_agent.call("test_workflow", workflowId=workflow_id)["effects"][0]["sent"]["body"] == {"id": "42 rows"}
    assert "either last or" in key_agent.call_expecting_error("test_workflow", workflowId=workflow_id, replay={})
    assert service.exchanges == []


def replay_last(agent, workflow_id):
    return agent.call("test_workflow", workflowId=workflow_id, replay={"last": 1})["replay"]


def list_changes(replay):
    return {(change["nodeName"], change["path"], change["before"], change["after"]) for change in replay["changes"]}


def test_replay_with_changed_subnodes_reports_them_and_workflow_tool_is_not_covered(key_agent, rest_client, service):
    sub_id = rest_client.create_workflow(build_linear_workflow(build_subworkflow_trigger()), publish=True)
    hook = build_webhook_node(responseMode="lastNode")
    assistant = build_node("Agent", f"{LANGCHAIN}agent", 3, {"promptType": "define", "text": "Go"})
    tool = build_workflow_tool("Look up", sub_id, text="={{ $fromAI('text') }}")
    memory_parameters = {"sessionIdType": "customKey", "sessionKey": "a"}
    memory = build_node("History", f"{LANGCHAIN}memoryBufferWindow", 1.3, memory_parameters)
    with create_model_node(rest_client, service) as model:
        subnodes = {"ai_languageModel": model, "ai_tool": tool, "ai_memory": memory}
        workflow_id, _ = record_executions(rest_client, [hook, assistant], [{}], **subnodes)
        model |= {"name": "Renamed model", "parameters": {"options": {"temperature": 0.1}}}
        tool["parameters"]["description"] = "Finds."
        memory["parameters"]["contextWindowLength"] = 9
        save_draft(rest_client, workflow_id, hook, assistant | {"name": "Renamed agent"}, **subnodes)
        replay = replay_last(key_agent, workflow_id)
    assert list_changes(replay) == {
        ("Renamed model", "node.parameters.options.temperature", None, 0.1),
        ("Look up", "node.parameters.description", "Looks up.", "Finds."),
        ("History", "node.parameters.contextWindowLength", 5, 9),
    }
    assert "the sub-workflow of 'Look up' was not compared" in replay["notCovered"][0]["reason"]


@pytest.mark.parametrize(
    "last_node",
    [build_node("Done", "noOp"), build_code_node("Fail", "throw new Error('no');")],
    ids=["success", "error"],
)
def test_replay_with_unsaved_subworkflow_execution_is_not_covered(key_agent, rest_client, last_node):
    settings = {"saveDataSuccessExecution": "none", "saveDataErrorExecution": "none"}
    subworkflow = build_linear_workflow(build_subworkflow_trigger(), last_node, settings=settings)
    sub_id = rest_client.create_workflow(subworkflow, publish=True)
    nodes = [build_webhook_node(responseMode="lastNode"), build_call_node("Call", sub_id)]
    workflow_id, _ = record_executions(rest_client, nodes, [{}])
    wait_until(lambda: not rest_client.request_public_api("GET", "/executions", workflowId=sub_id)["data"])
    reply = key_agent.call("test_workflow", workflowId=workflow_id, replay={"last": 1})
    replay = reply["replay"]
    assert (reply["status"], replay["changes"]) == ("unknown", [])
    assert "the sub-workflow of 'Call' was not compared" in replay["notCovered"][0]["reason"]


def test_replay_with_clock_reads_uses_start_of_recorded_execution(key_agent, rest_client, service):
    hook = build_webhook_node(responseMode="lastNode")
    send = build_request_node("Send", service.url, {"id": 1, "due": "={{ $now.toMillis() }}"})
    workflow_id, [execution_id] = record_executions(rest_client, [hook, send], [{}])
    assert replay_last(key_agent, workflow_id)["identicalEffectCounts"] == {"Send": 1}
    edited = build_request_node("Send", service.url, {"id": 1, "due": "={{ Date.now() + 1000 }}"})
    save_draft(rest_client, workflow_id, hook, edited)
    started_at = datetime.fromisoformat(
        rest_client.request_public_api("GET", f"/executions/{execution_id}")["startedAt"]
    )
    milliseconds = round(started_at.timestamp() * 1000)
    assert list_changes(replay_last(key_agent, workflow_id)) == {
        ("Send", "body.due", milliseconds, milliseconds + 1000)
    }


def test_replay_of_generated_workflow_equals_real_run(instance, rest_client, catalog):
    blocks = ("file", "paging", "error_output", "branch", "subworkflow", "loop")
    assert check_generated_workflow(instance, rest_client, 1, blocks)["HTTP requests"] > len(blocks)


def test_test_workflow_by_member_without_access_to_project_uses_personal_project(instance, rest_client):
    """Sharing needs a licence, so the proxy gives the member's own workflow the owner's project."""
    member = rest_client.create_member(instance)
    workflow_id = RestClient(member).create_workflow(build_linear_workflow(build_webhook_node()))
    project_id = rest_client.request_editor_api("GET", "/projects/personal")["id"]
    shares = [{"role": "workflow:owner", "projectId": project_id}]
    with start_proxy(instance.url) as proxy, start_server(build_environment(member, N8N_URL=proxy.url)) as agent:
        proxy.add_rule("GET", f"/workflows/{workflow_id}", transform_response(lambda body: body | {"shared": shares}))
        assert agent.call("test_workflow", workflowId=workflow_id, pinData={})["status"] == "success"
        creations = [
            exchange for exchange in proxy.find_requests("POST", "/workflows") if exchange.target.endswith("s")
        ]
    assert [exchange.status < 300 for exchange in creations] == [False, True]


def test_hotfix_is_tested_on_published_version_without_saving(key_agent, rest_client, service):
    hook = build_webhook_node(responseMode="lastNode")
    charge = build_request_node("Charge", f"{service.url}/v1", {"id": "={{ $json.body.id }}"})
    workflow_id, _ = record_executions(rest_client, [hook, charge], [{"json": {"id": 4}}])
    save_draft(rest_client, workflow_id, hook, build_code_node("Unfinished", "throw new Error('draft')"))
    stored = rest_client.get_workflow(workflow_id)
    service.exchanges.clear()
    hotfix = [{"type": "replaceInParameter", "nodeName": "Charge", "path": "/url", "find": "/v1", "replace": "/v2"}]

    replay = key_agent.call("test_workflow", workflowId=workflow_id, hotfix=hotfix, replay={"last": 5})["replay"]
    assert [(change["path"], change["after"]) for change in replay["changes"]] == [("url", f"{service.url}/v2")]
    reply = key_agent.call("test_workflow", workflowId=workflow_id, hotfix=hotfix)
    assert (reply["status"], reply["effects"][0]["sent"]["url"]) == ("success", f"{service.url}/v2")
    assert (rest_client.get_workflow(workflow_id), service.exchanges) == (stored, [])


def test_replay_of_subworkflow_reports_changed_return_value_and_wait(key_agent, rest_client):
    trigger, pause = build_subworkflow_trigger(), build_node("Pause", "wait", 1.1, {"amount": 0})
    subworkflow_id = rest_client.create_workflow(
        build_linear_workflow(trigger, pause, build_set_node("Result", total="={{ $json.body.id }}")), publish=True
    )
    nodes = [build_webhook_node(responseMode="lastNode"), build_call_node("Call", subworkflow_id)]
    record_executions(rest_client, nodes, [{"json": {"id": 4}}])
    longer_pause = {**pause, "parameters": {"amount": 30}}
    save_draft(rest_client, subworkflow_id, trigger, longer_pause, build_set_node("Result", total="={{ $json.id }}"))
    changes = replay_last(key_agent, subworkflow_id)["changes"]
    assert [(change["path"], change["before"], change["after"]) for change in changes] == [
        ("response.output[].total", "4", None),
        ("node.parameters.amount", 0, 30),
    ]


def test_chat_with_respond_node_reports_its_response(key_agent, rest_client):
    parameters = {"public": True, "mode": "webhook", "options": {"responseMode": "responseNode"}}
    chat = build_node("Chat", f"{LANGCHAIN}chatTrigger", 1.1, parameters)
    respond = build_respond_node("Respond", "={{ {output: $json.chatInput} }}")
    workflow_id = rest_client.create_workflow(build_linear_workflow(chat, respond))
    reply = key_agent.call("test_workflow", workflowId=workflow_id, pinData={"Chat": [{"json": {"chatInput": "Hi"}}]})
    assert reply["response"] == {"statusCode": 200, "body": {"output": "Hi"}}


def test_replay_reports_changed_trigger_and_text_file_of_equal_size(key_agent, rest_client, service):
    service.set_default_action(respond_with(200, json={}))
    parameters = {"method": "PUT", "sendBody": True, "contentType": "binaryData", "inputDataFieldName": "data"}
    hook, price = build_webhook_node(responseMode="lastNode"), build_set_node("Price", price="90")
    export = [
        build_node("Export", "convertToFile", 1.1, {"operation": "csv"}),
        build_node("Upload", "httpRequest", 4.2, {"url": service.url, **parameters}),
    ]
    workflow_id, _ = record_executions(rest_client, [hook, price, *export], [{"json": {}}])
    changed_hook = {**hook, "parameters": {**hook["parameters"], "httpMethod": "PUT"}}
    save_draft(rest_client, workflow_id, changed_hook, build_set_node("Price", price="99"), *export)
    [upload] = service.exchanges
    checksums = (f"{zlib.crc32(content):08x}" for content in (upload.body, upload.body.replace(b"90", b"99")))
    assert list_changes(replay_last(key_agent, workflow_id)) == {
        ("Upload", "body.crc32", *checksums),
        ("Hook", "node.parameters.httpMethod", "POST", "PUT"),
    }
