"""Test the runs of execute_workflow in a temporary copy, and its file, text and session inputs, on real n8n."""

import json

import pytest

from n8nwright.domain.workflow.model import LANGCHAIN
from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)
from tests.support.servers.proxy import start_proxy
from tests.support.workflows.agents import attach_subnodes, create_model_node
from tests.support.workflows.mcp_servers import build_server_workflow, build_workflow_tool, echo_request
from tests.support.workflows.workflow_graphs import build_call_node, build_request_node, build_subworkflow_trigger


@pytest.fixture
def service():
    """Yield a mock service that echoes each request."""
    with start_proxy() as proxy:
        proxy.add_rule(None, "/read", echo_request, times=None)
        proxy.add_rule(None, "/write", echo_request, times=None)
        yield proxy


def execute_draft(agent, workflow_id, **arguments):
    return agent.call("execute_workflow", workflowId=workflow_id, executionMode="manual", wait=True, **arguments)


def list_targets(service):
    return [exchange.target for exchange in service.exchanges]


def build_write_tool(service):
    return build_request_node("Save", f"{service.url}/write", {"text": "={{ $fromAI('text', 'The text') }}"}) | {
        "type": "n8n-nodes-base.httpRequestTool"
    }


def test_execute_code_runs_once_and_archives_its_workflow(agent, rest_client, service):
    workflow = build_linear_workflow(
        build_node("Start", "manualTrigger"), build_request_node("Save", f"{service.url}/write", {"text": "a"})
    )
    arguments = {"code": json.dumps(workflow)}
    assert agent.call("execute_workflow", **arguments, dryRun=True)["dryRun"]
    authentication = {"authentication": "genericCredentialType", "genericAuthType": "httpHeaderAuth"}
    unauthenticated = build_node("Last", "httpRequest", 4.2, {"url": f"{service.url}/read", **authentication})
    incomplete_code = json.dumps(build_linear_workflow(*workflow["nodes"], unauthenticated))
    assert "missing_credential" in agent.call_expecting_error("execute_workflow", code=incomplete_code)
    mocked = agent.call("execute_workflow", **arguments, mockWrites=True, view="outline")
    assert ("Save would send" in mocked["outline"], list_targets(service)) == (True, [])

    reply = agent.call("execute_workflow", **arguments)
    assert (reply["output"][0]["sent"], list_targets(service)) == ({"text": "a"}, ["/write"])
    assert agent.call("get_execution", executionId=reply["executionId"])["execution"]["status"] == "success"
    stored = rest_client.request_public_api("GET", "/workflows", name=workflow["name"])["data"]
    assert {entry["id"]: entry["isArchived"] for entry in stored if entry["name"] == workflow["name"]} == {
        mocked["workflowId"]: True,
        reply["workflowId"]: True,
    }
    assert "not both" in agent.call_expecting_error("execute_workflow", **arguments, workflowId=reply["workflowId"])


def test_execute_draft_with_key_writes_and_applies_pin_data(key_agent, rest_client, service):
    nodes = [
        build_webhook_node(responseMode="lastNode"),
        build_request_node("Pinned", f"{service.url}/write/pinned", {"a": "b"}),
        build_node("Pause", "wait", 1.1, {"amount": 0.1}),
        build_request_node("Save", f"{service.url}/write", {"text": "={{ $json.word + $('Hook').item.json.body }}"}),
    ]
    workflow = build_linear_workflow(*nodes, pinData={"Pinned": [{"json": {"word": "Hello "}}]})
    workflow_id = rest_client.create_workflow(workflow)
    reply = execute_draft(key_agent, workflow_id, inputs={"webhookData": {"body": "Ada"}})
    assert reply["response"]["body"]["sent"] == {"text": "Hello Ada"}, reply
    assert list_targets(service) == ["/write"]
    stored = key_agent.call("get_execution", workflowId=workflow_id, executionId=reply["executionId"])
    assert stored["execution"]["status"] == "success"


@pytest.mark.parametrize(
    "node",
    [
        build_node("Block", "removeDuplicates", 2, {"operation": "removeItemsSeenInPreviousExecutions"}),
        build_node("Block", "wait", 1.1, {"amount": 2, "unit": "days"}),
    ],
    ids=["history", "long wait"],
)
def test_execute_draft_with_key_that_a_copy_would_change_is_refused(key_agent, rest_client, service, node):
    workflow = build_linear_workflow(build_webhook_node(), node, build_request_node("Read", f"{service.url}/read"))
    arguments = {"workflowId": rest_client.create_workflow(workflow), "executionMode": "manual"}
    assert "Nothing ran: 'Block'" in key_agent.call_expecting_error("execute_workflow", **arguments)
    assert service.exchanges == []


def test_mock_writes_with_subworkflow_sends_only_reads(agent, rest_client, service):
    save = build_request_node("Save", f"{service.url}/write", {"path": "={{ $json.path }}"})
    sub_id = rest_client.create_workflow(build_linear_workflow(build_subworkflow_trigger(), save))
    nodes = [build_webhook_node(), build_request_node("Read", f"{service.url}/read"), build_call_node("Call", sub_id)]
    reply = execute_draft(agent, rest_client.create_workflow(build_linear_workflow(*nodes)), mockWrites=True)
    assert [(effect["nodeName"], effect["sent"]["body"]) for effect in reply["effects"]] == [
        ("Call/Save", {"path": "/read"})
    ]
    assert list_targets(service) == ["/read"]


def test_mock_writes_with_several_items_has_item_counts_and_no_finding_for_empty_output(
    key_agent, rest_client, service
):
    nodes = [
        build_webhook_node(),
        build_code_node("Rows", "return [{json: {id: 1}}, {json: {id: 2}}];"),
        build_request_node("Save", f"{service.url}/write", {"id": "={{ $json.id }}", "name": "={{ $json.name }}"}),
        build_set_node("Pick", key="={{ $json.key }}"),
    ]
    reply = execute_draft(key_agent, rest_client.create_workflow(build_linear_workflow(*nodes)), mockWrites=True)
    assert reply["itemCounts"] == {"Hook": 1, "Rows": 2, "Save": 2, "Pick": 2}
    assert [finding["path"] for finding in reply["findings"]] == ["$json.name"]


@pytest.mark.parametrize(
    ("agent_version", "memory_type", "held_back_names"),
    [(3, "memoryRedisChat", {"Save", "History"}), (2, "memoryBufferWindow", {"Save"})],
)
def test_mock_writes_with_agent_calls_model_and_holds_back_tool(
    key_agent, rest_client, service, agent_version, memory_type, held_back_names
):
    workflow = build_linear_workflow(
        build_node("Chat", f"{LANGCHAIN}chatTrigger", 1.1),
        build_set_node("Prompt", chatInput="Go", team="sales"),
        build_node("Agent", f"{LANGCHAIN}agent", agent_version),
    )
    tool = build_write_tool(service)
    team_field = {"name": "team", "value": "={{ $('Prompt').first().json.team.toTitleCase() }}"}
    tool["parameters"]["bodyParameters"]["parameters"].append(team_field)
    memory = build_node("History", LANGCHAIN + memory_type, 1.3)
    with create_model_node(rest_client, service) as model:
        attach_subnodes(workflow, "Agent", ai_languageModel=model, ai_tool=tool, ai_memory=memory)
        reply = execute_draft(
            key_agent, rest_client.create_workflow(workflow), mockWrites=True, inputs={"chatInput": "Go"}
        )
    assert reply.get("output") == [{"output": "Done"}], reply
    sent = {effect["nodeName"]: effect["sent"] for effect in reply["effects"]}
    assert (sent["Save"]["arguments"]["text"], sent.keys()) == ("Hi", held_back_names)
    expected_request = {"method": "POST", "url": f"{service.url}/write", "body": {"text": "Hi", "team": "Sales"}}
    assert sent["Save"]["parameters"] == expected_request
    assert list_targets(service) == ["/chat/completions"] * 2
    assert b"Sales" not in service.exchanges[-1].body


def test_tool_call_on_unpublished_server_runs_or_holds_back_tool(key_agent, rest_client, service):
    save = build_request_node("Save", f"{service.url}/write", {"text": "={{ $json.text }}"})
    sub_id = rest_client.create_workflow(build_linear_workflow(build_subworkflow_trigger(), save))
    code = build_node("Shout", f"{LANGCHAIN}toolCode", 1.3, {"jsCode": "return query.toUpperCase();"})
    forward = build_workflow_tool("Forward", sub_id, text="={{ $fromAI('text') }}")
    workflow_id = rest_client.create_workflow(build_server_workflow(build_write_tool(service), forward, code))

    def call_tool(name, arguments, **options):
        return execute_draft(
            key_agent, workflow_id, inputs={"toolCall": {"name": name, "arguments": arguments}}, **options
        )

    assert call_tool("Forward", {"text": "a"}, mockWrites=True)["effects"][0]["sent"]["body"] == {"text": "a"}
    assert call_tool("Shout", {"input": "a"}, mockWrites=True)["output"] == [{"response": "A"}]
    calls = [
        {"name": "Shout", "arguments": {"input": "b"}},
        {"name": "Save", "arguments": {"text": "c"}},
        {"name": "X"},
    ]
    cases = [{"toolCall": call} for call in calls]
    reply = key_agent.call_for_result("execute_workflow", workflowId=workflow_id, mockWrites=True, cases=cases)
    shouted, saved = reply.structured_content["cases"]
    assert (shouted["output"], saved["effects"][0]["sent"]["body"]) == ([{"response": "B"}], {"text": "c"})
    assert reply.structured_content["error"].startswith("Only the first 2 cases have a result.")
    assert "needs mockWrites" in key_agent.call_expecting_error("execute_workflow", workflowId=workflow_id, cases=cases)
    assert service.exchanges == []
    assert call_tool("Save", {"text": "b"})["output"][0]["sent"] == {"text": "b"}


@pytest.mark.parametrize("kind", ["webhook", "form", "chat"])
def test_execute_with_files_gives_draft_the_same_item_as_url(key_agent, rest_client, kind):
    fields = {"formTitle": "A", "formFields": {"values": [{"fieldLabel": "My file", "fieldType": "file"}]}}
    trigger, inputs = {
        "webhook": (build_webhook_node(), {"webhookData": {"body": {"a": "b"}}}),
        "form": (build_node("Form", "formTrigger", 2.2, fields), {}),
        "chat": (build_node("Chat", f"{LANGCHAIN}chatTrigger", 1.1, {"public": True}), {"sessionId": "s1"}),
    }[kind]
    source = """const {json, binary} = $input.first();
    return [{body: json.body, session: json.sessionId, file: json['My file'], keys: Object.keys(binary),
      name: Object.values(binary)[0].fileName}];"""
    workflow = build_linear_workflow(trigger | {"webhookId": generate_unique_name()}, build_code_node("Read", source))
    workflow_id = rest_client.create_workflow(workflow)
    key_agent.call("publish_workflow", workflowId=workflow_id)
    inputs = {**inputs, "files": [{"fileName": "a.csv", "text": "x,y"}]}
    [live] = key_agent.call("execute_workflow", workflowId=workflow_id, inputs=inputs, wait=True)["output"]
    assert (live["name"], live.get("session")) == ("a.csv", inputs.get("sessionId"))
    assert execute_draft(key_agent, workflow_id, inputs=inputs)["output"] == [live]


def test_execute_with_text_body_sends_it_unchanged_to_url(key_agent, rest_client):
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    reply = key_agent.call(
        "execute_workflow", workflowId=workflow_id, inputs={"webhookData": {"body": "Zoë;1"}}, wait=True
    )
    assert reply["output"][0]["body"] == "Zoë;1"


def test_execute_draft_with_invalid_file_is_refused(key_agent, rest_client):
    arguments = {
        "workflowId": rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
        "executionMode": "manual",
    }
    inputs = {"files": [{"fileName": "a.png", "base64": "not base64!"}]}
    assert "inputs.files[0] is invalid" in key_agent.call_expecting_error(
        "execute_workflow", **arguments, inputs=inputs
    )
