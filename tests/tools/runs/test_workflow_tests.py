"""Test the tools test_workflow and prepare_test_pin_data on real n8n."""

from pathlib import Path

import pytest

from n8nwright.common.connection import hash_instance_url
from n8nwright.common.paths import write_atomically
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)
from tests.support.servers.proxy import start_proxy
from tests.support.workflows.workflow_graphs import build_slow_node

LANGCHAIN = "@n8n/n8n-nodes-langchain."


@pytest.fixture
def external_url():
    """Yield the URL of a mock service, and assert that it received no request."""
    with start_proxy() as service:
        yield service.url
    assert service.exchanges == []


def test_workflow_test_passes_pinned_items_through_logic_nodes(agent, rest_client, external_url):
    total = build_code_node(
        "Total", "return [{json: {sum: $input.all().reduce((sum, item) => sum + Number(item.json.price), 0)}}];"
    )
    label = build_set_node("Label", price="={{ $json.price * $('Hook').item.json.body.factor }}")
    respond = build_node("Respond", "respondToWebhook", 1.1)
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(
            build_webhook_node(responseMode="responseNode"),
            build_node("Get", "httpRequest", 4.2, {"url": external_url}),
            label,
            total,
            respond,
        ),
        publish=True,
    )
    before = rest_client.get_workflow(workflow_id)
    pin_data = {
        "Hook": [{"json": {"body": {"factor": 2}}}],
        "Get": [{"json": {"price": 1, "note": "'`${x}\\ {{ y }}"}}, {"price": 3}],
    }
    tested = agent.call("test_workflow", workflowId=workflow_id, pinData=pin_data)
    assert (tested["status"], tested["output"]) == ("success", [{"sum": 8}])

    execution_reply = agent.call(
        "get_execution", workflowId=workflow_id, executionId=tested["executionId"], includeData=True
    )
    run_data = execution_reply["data"]["resultData"]["runData"]
    assert list(run_data) == ["Hook", "Get", "Label", "Total", "Respond"]
    assert run_data["Get"][0]["data"]["main"][0][0]["json"] == pin_data["Get"][0]["json"]
    assert [execution["id"] for execution in agent.call("search_executions", workflowId=workflow_id)["data"]] == [
        tested["executionId"]
    ]
    assert rest_client.get_workflow(workflow_id) == before
    assert rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"] == []
    assert "Did you mean 'Get'" in agent.call_expecting_error(
        "test_workflow", workflowId=workflow_id, pinData={"get": []}
    )


def test_workflow_test_without_pin_data_has_no_side_effects(agent, rest_client, external_url):
    table = rest_client.request_public_api(
        "POST", "/data-tables", {"name": generate_unique_name(), "columns": [{"name": "a", "type": "string"}]}
    )
    request_node = build_node("Get", "httpRequest", 4.2, {"url": external_url})
    error_workflow_id = rest_client.create_workflow(
        build_linear_workflow(build_node("Error", "errorTrigger"), request_node), publish=True
    )
    subworkflow_id = rest_client.create_workflow(
        build_linear_workflow(
            build_node("In", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"}), request_node
        ),
        publish=True,
    )
    credential = rest_client.create_credential(
        "openAiApi", {"apiKey": "not-real", "url": external_url, "header": False}
    )
    side_effect_nodes = [
        request_node,
        build_node(
            "Insert",
            "dataTable",
            1,
            {
                "dataTableId": {"__rl": True, "mode": "id", "value": table["id"]},
                "columns": {"mappingMode": "defineBelow", "value": {"a": "x"}},
            },
        ),
        build_node(
            "Child", "executeWorkflow", 1.2, {"workflowId": {"__rl": True, "mode": "id", "value": subworkflow_id}}
        ),
        build_code_node("Fetch", f"await this.helpers.httpRequest({{url: '{external_url}'}}); return $input.all();"),
        build_node("Feed", "rssFeedRead", 1.1, {"url": external_url}),
        build_node("Agent", f"{LANGCHAIN}agent", 2, {"promptType": "define", "text": "hi"}),
    ]
    workflow = build_linear_workflow(
        build_webhook_node(),
        *side_effect_nodes,
        build_node("Fail", "stopAndError", 1, {"errorMessage": "on purpose"}),
        settings={"errorWorkflow": error_workflow_id},
    )
    workflow["nodes"].append(
        build_node(
            "Model",
            f"{LANGCHAIN}lmChatOpenAi",
            1.2,
            credentials={"openAiApi": {"id": credential["id"], "name": credential["name"]}},
        )
    )
    workflow["connections"]["Model"] = {
        "ai_languageModel": [[{"node": "Agent", "type": "ai_languageModel", "index": 0}]]
    }
    tested = agent.call("test_workflow", workflowId=rest_client.create_workflow(workflow), pinData={})
    assert tested["status"] == "error"
    assert "on purpose" in tested["error"]
    assert tested["nodesGivenEmptyItem"] == ["Hook", "Get", "Fetch", "Feed", "Agent", "Child/Get"]
    assert rest_client.request_public_api("GET", f"/data-tables/{table['id']}/rows")["data"] == []
    assert [
        rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]
        for workflow_id in (error_workflow_id, subworkflow_id)
    ] == [[], []]


def test_workflow_test_starts_from_any_trigger(agent, rest_client):
    workflow = build_linear_workflow(
        build_node("Mail", "gmailTrigger", 1.2), build_set_node("Say", word="={{ $json.subject }}")
    )
    workflow["nodes"].insert(0, build_node("By hand", "manualTrigger"))
    workflow_id = rest_client.create_workflow(workflow)
    tested = agent.call(
        "test_workflow",
        workflowId=workflow_id,
        triggerNodeName="Mail",
        pinData='{"Mail": [{"json": {"subject": "hi"}}]}',
    )
    assert tested["output"] == [{"word": "hi"}]
    assert "By hand, Mail" in agent.call_expecting_error("test_workflow", workflowId=workflow_id, triggerNodeName="Say")


def test_pin_data_comes_from_last_successful_execution_or_node_type(agent, rest_client):
    hook = build_webhook_node()
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(hook, build_set_node("Say", word="={{ $json.body.city }}")), publish=True
    )
    rest_client.http.post(f"/webhook/{hook['parameters']['path']}", json={"city": "Oslo"})
    wait_until(
        lambda: rest_client.request_public_api("GET", "/executions", workflowId=workflow_id, status="success")["data"]
    )
    assert agent.call("test_workflow", workflowId=workflow_id)["output"] == [{"word": "Oslo"}]

    slack = build_node("Channel", "slack", 2.3, {"resource": "channel", "operation": "get"})
    draft = build_linear_workflow(
        hook,
        build_set_node("Say", word="x"),
        build_node("Get", "httpRequest", 4.2, {"url": "https://example.com"}),
        slack,
    )
    rest_client.request_editor_api(
        "PATCH", f"/workflows/{workflow_id}", {key: draft[key] for key in ("nodes", "connections")}
    )
    prepared = agent.call("prepare_test_pin_data", workflowId=workflow_id)
    assert prepared["nodeSchemasToGenerate"]["Hook"]["properties"]["body"]["properties"] == {"city": {"type": "string"}}
    assert (prepared["nodesWithoutSchema"], prepared["nodesSkipped"]) == (["Get"], ["Say"])
    assert prepared["coverage"] == {
        "withSchemaFromExecution": 1,
        "withSchemaFromDefinition": 1,
        "withoutSchema": 1,
        "skipped": 1,
        "total": 4,
    }
    tested = agent.call("test_workflow", workflowId=workflow_id)
    assert tested["output"][0].keys() == prepared["nodeSchemasToGenerate"]["Channel"]["properties"].keys()


def test_workflow_test_cancellation_deletes_copy(agent, rest_client):
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node(), build_slow_node(50)))
    call = agent.start("test_workflow", workflowId=workflow_id, pinData={})
    [copy] = wait_until(lambda: rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"])
    wait_until(
        lambda: rest_client.request_public_api("GET", "/executions", workflowId=copy["id"], status="running")["data"]
    )
    call.cancel()
    wait_until(lambda: not rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"])


def test_stored_execution_in_format_1_is_read(key_agent, rest_client, instance):
    workflow_id, execution_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node())), "900000388"
    stored = (Path(__file__).parent / "samples" / "kept-run-format-1.jsonl").read_text(encoding="utf-8")
    file = Path(key_agent.home, "state", hash_instance_url(instance.url), "test-runs", f"{execution_id}.jsonl")
    write_atomically(
        file, stored.replace("5QVtc9UjrmMgHK1f", workflow_id).replace('"388"', f'"{execution_id}"').encode()
    )
    assert [execution["id"] for execution in key_agent.call("search_executions", workflowId=workflow_id)["data"]] == [
        execution_id
    ]
    execution_reply = key_agent.call(
        "get_execution", workflowId=workflow_id, executionId=execution_id, includeData=True
    )
    [node_run] = execution_reply["data"]["resultData"]["runData"]["Split"]
    assert node_run["data"]["main"][0][0]["json"] == {"email": "a@b.c"}
    file.unlink()


def test_workflow_test_without_delete_scope_creates_no_copy(rest_client, instance):
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    scopes = [
        scope
        for scope in rest_client.request_editor_api("GET", "/api-keys/scopes")
        if scope not in {"workflow:delete", "tag:list"}
    ]
    key = rest_client.request_editor_api(
        "POST", "/api-keys", {"label": generate_unique_name(), "expiresAt": None, "scopes": scopes}
    )["rawApiKey"]
    with start_server(build_environment(instance, N8N_API_KEY=key), "--toolsets", "all") as agent:
        assert "lacks workflow:delete." in agent.call_expecting_error("test_workflow", workflowId=workflow_id)
        assert "scope for GET /api/v1/tags" in agent.call_expecting_error("n8n_tags_list")
    assert rest_client.request_public_api("GET", "/workflows", name=f"of {workflow_id}")["data"] == []


def test_workflow_test_with_mocked_table_writes_outputs_written_rows(key_agent, rest_client):
    def build_insert_node(name, columns):
        table = {"__rl": True, "mode": "name", "value": "orders"}
        return build_node(name, "dataTable", 1, {"dataTableId": table, "columns": columns})

    columns = {"total": "={{ $json.price * 2 }}", "state": "new", "note": "={{ $json.note }}"}
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(
            build_webhook_node(),
            build_insert_node("Mapped", {"mappingMode": "defineBelow", "value": columns}),
            build_set_node("Pick", label="={{ [$json.id, $json.state, $json.total, $json.note === null].join() }}"),
            build_insert_node("Automatic", {"mappingMode": "autoMapInputData", "value": {}}),
        )
    )
    pin_data = {"Hook": [{"json": {"price": 3, "note": "a"}}, {"json": {"price": 4, "note": None}}]}
    reply = key_agent.call("test_workflow", workflowId=workflow_id, pinData=pin_data)
    assert [row["label"] for row in reply["output"]] == ["1,new,6,false", "1,new,8,true"]
    assert not reply.keys() & {"findings", "nodesGivenEmptyItem"}
    reply = key_agent.call("test_workflow", workflowId=workflow_id, mocks={"Automatic": [{"items": [{"id": 9}]}]})
    assert reply["output"] == [{"id": 9}]
