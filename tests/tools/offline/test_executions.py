"""The handlers that start, test, read and diagnose executions."""

import asyncio
import shlex
from copy import deepcopy
from unittest.mock import ANY

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.domain.workflow.model import LANGCHAIN
from n8nwright.n8n.api import workflows
from n8nwright.server.dispatch import Dispatcher
from tests.support.rest_client import build_node
from tests.support.servers.in_memory_n8n import API_KEY, TIMESTAMP, URL

EXECUTION_FIELDS = {
    "workflowId": "workflow1",
    "mode": "webhook",
    "startedAt": TIMESTAMP,
    "stoppedAt": TIMESTAMP,
    "waitTill": None,
}

RESPONSE = {"statusCode": 200, "body": {"message": "Workflow was started"}}


@pytest.fixture
def executions(n8n, published_workflow):
    """Store the successful execution 1 and the failed execution 2 of `workflow1`."""
    n8n.add_execution("workflow1", {"Webhook": [{"sku": "a"}], "Fetch": [{"total": 3}]})
    n8n.add_execution("workflow1", {"Webhook": [{"sku": "b"}]}, errors={"Fetch": "Connection refused"})


def test_get_execution_by_default_returns_metadata_only(n8n, call_tool, executions):
    assert call_tool("get_execution", workflowId="workflow1", executionId="1") == {
        "execution": {"id": "1", "status": "success", "retryOf": None, "retrySuccessId": None, **EXECUTION_FIELDS}
    }
    assert n8n.list_reads() == ["/executions/1", "/workflows/workflow1"]


def test_get_execution_without_workflow_id_applies_access_policy(n8n, call_tool, call_failing_tool, executions):
    assert call_tool("get_execution", executionId="1")["execution"]["workflowId"] == "workflow1"
    n8n.workflows["workflow1"]["settings"]["availableInMCP"] = False
    assert "not available in MCP" in call_failing_tool("get_execution", executionId="1")


def test_get_execution_with_node_names_returns_only_their_data(n8n, call_tool, executions):
    reply = call_tool("get_execution", workflowId="workflow1", executionId="1", includeData=True, nodeNames=["Fetch"])
    fetch_runs = n8n.executions["1"]["data"]["resultData"]["runData"]["Fetch"]
    assert reply["data"] == {"resultData": {"lastNodeExecuted": "Fetch", "runData": {"Fetch": fetch_runs}}}


@pytest.mark.parametrize(
    ("arguments", "expected_statuses"),
    [
        ({}, {"2": "error", "1": "success"}),
        ({"status": ["error"]}, {"2": "error"}),
        ({"lastId": "2"}, {"1": "success"}),
    ],
)
def test_search_executions_returns_matches_newest_first(call_tool, executions, arguments, expected_statuses):
    assert call_tool("search_executions", workflowId="workflow1", **arguments)["data"] == [
        {"id": execution_id, "status": status, **EXECUTION_FIELDS} for execution_id, status in expected_statuses.items()
    ]


@pytest.mark.parametrize("arguments", [{"executionId": "2"}, {"workflowId": "workflow1"}])
def test_diagnose_execution_returns_failing_node_and_item(call_tool, executions, arguments):
    assert call_tool("diagnose_execution", **arguments) == {
        "executionId": "2",
        "workflowId": "workflow1",
        "status": "error",
        "nodeName": "Fetch",
        "itemCounts": {"Webhook": 1},
        "error": "Connection refused",
        "itemIndex": 0,
        "item": {"sku": "b"},
    }


def test_summarize_executions_groups_failures_by_error(n8n, call_tool, executions):
    n8n.add_execution("workflow1", {"Webhook": [{}]}, errors={"Fetch": "Connection refused"})
    error = {"error": "Connection refused", "count": 2, "executionId": "3", "nodeName": "Fetch"}
    assert call_tool("summarize_executions", workflowId="workflow1", startedAfter="2025-12-31T00:00:00Z") == {
        "runs": 3,
        "failures": 2,
        "workflows": [
            {"workflowId": "workflow1", "name": "Orders", "runs": 3, "failures": 2, "medianMs": 0, "errors": [error]}
        ],
    }


def test_prepare_test_pin_data_infers_schemas_from_last_successful_execution(call_tool, executions):
    assert call_tool("prepare_test_pin_data", workflowId="workflow1") == {
        "nodeSchemasToGenerate": {
            "Webhook": {"type": "object", "properties": {"sku": {"type": "string"}}},
            "Fetch": {"type": "object", "properties": {"total": {"type": "number"}}},
        },
        "nodesWithoutSchema": [],
        "nodesSkipped": [],
        "coverage": {
            "withSchemaFromExecution": 2,
            "withSchemaFromDefinition": 0,
            "withoutSchema": 0,
            "skipped": 0,
            "total": 2,
        },
    }


def test_execute_workflow_calls_webhook_once_without_api_key(n8n, call_tool, executions):
    n8n.node_outputs = {"Fetch": [{"total": 5}]}
    reply = call_tool(
        "execute_workflow", workflowId="workflow1", inputs={"webhookData": {"body": {"sku": "c"}}}, wait=True
    )
    assert reply == {"executionId": "3", "status": "success", "output": [{"total": 5}], "response": RESPONSE}
    assert n8n.list_writes() == [("POST", "/webhook/orders", {"sku": "c"})]
    assert not any(
        "X-N8N-API-KEY" in exchange.request.headers
        for exchange in n8n.exchanges
        if exchange.path.startswith("/webhook/")
    )


def test_execute_workflow_of_unpublished_workflow_sends_no_write(n8n, call_failing_tool, draft):
    assert call_failing_tool("execute_workflow", workflowId="workflow1").startswith("The workflow is not published.")
    assert n8n.list_writes() == []


def test_test_workflow_runs_stubbed_copy_and_deletes_it(n8n, call_tool, wait_for_cleanup, draft):
    n8n.node_outputs = {"Webhook": [{"sku": "a"}], "Fetch": [{"total": 5}]}
    pin_data = {name: [{"json": item} for item in items] for name, items in n8n.node_outputs.items()}
    reply = call_tool("test_workflow", workflowId="workflow1", pinData=pin_data)
    wait_for_cleanup()
    assert reply == {
        "executionId": "1",
        "status": "success",
        "output": [{"total": 5}],
        "response": RESPONSE,
        "itemCounts": {"Webhook": 1, "Fetch": 1},
    }
    writes = n8n.list_writes()
    entry_node, *stub_nodes = writes[0][2]["nodes"]
    assert {node["type"].split(".")[1] for node in stub_nodes} == {"code", "set", "switch", "stopAndError"}
    assert writes == [
        ("POST", "/workflows", ANY),
        ("POST", "/workflows/workflow2/publish", {"versionId": "version2"}),
        ("POST", f"/webhook/{entry_node['parameters']['path']}", ANY),
        ("POST", "/workflows/workflow2/unpublish", None),
        ("DELETE", "/workflows/workflow2", None),
    ]
    assert list(n8n.workflows) == ["workflow1"]


def test_prepare_test_pin_data_derives_schemas_from_form_fields_and_output_parser(n8n, call_tool, draft):
    fields = [{"fieldLabel": "Age", "fieldType": "number"}, {"fieldLabel": "Name"}]
    parser_parameters = {"jsonSchemaExample": '{"urgent": true}'}
    n8n.workflows["workflow1"] |= {
        "nodes": [
            build_node("Form", "formTrigger", 2.2, {"formFields": {"values": fields}}),
            build_node("Chain", f"{LANGCHAIN}chainLlm", 1.7, {"hasOutputParser": True}),
            build_node("Parser", f"{LANGCHAIN}outputParserStructured", 1.3, parser_parameters),
        ],
        "connections": {
            "Form": {"main": [[{"node": "Chain", "type": "main", "index": 0}]]},
            "Parser": {"ai_outputParser": [[{"node": "Chain", "type": "ai_outputParser", "index": 0}]]},
        },
    }
    schemas = call_tool("prepare_test_pin_data", workflowId="workflow1")["nodeSchemasToGenerate"]
    assert list(schemas["Form"]["properties"]) == ["Age", "Name", "submittedAt", "formMode"]
    assert schemas["Chain"]["properties"] == {
        "output": {"type": "object", "properties": {"urgent": {"type": "boolean"}}}
    }


@pytest.fixture
def may_delete(monkeypatch):
    """Return the event for which the deletion of a workflow waits."""
    may_delete, delete_workflow = asyncio.Event(), workflows.delete_workflow

    async def delete_when_allowed(client, workflow_id):
        await may_delete.wait()
        await delete_workflow(client, workflow_id)

    monkeypatch.setattr(workflows, "delete_workflow", delete_when_allowed)
    return may_delete


def test_search_executions_on_other_replica_waits_until_copy_is_deleted(
    n8n, call_tool, draft, may_delete, runner, tool_catalog
):
    transport = httpx.MockTransport(n8n.handle_request)
    replica = Dispatcher(tool_catalog, InstanceConfig(URL, API_KEY), http_transport=transport)
    assert call_tool("test_workflow", workflowId="workflow1", pinData={})["status"] == "success"

    async def search_during_deletion():
        search = asyncio.create_task(replica.call_tool("search_executions", {}))
        # The search can end within the timeout only if it does not wait for the deletion.
        _, pending = await asyncio.wait([search], timeout=0.1)
        may_delete.set()
        reply = await search
        await replica.close()
        return bool(pending), reply.structured["data"]

    assert runner.run(search_during_deletion()) == (True, [])


def test_test_workflow_replies_before_copy_is_deleted(n8n, call_tool, draft, may_delete):
    assert call_tool("test_workflow", workflowId="workflow1", pinData={})["status"] == "success"
    assert list(n8n.workflows) == ["workflow1", "workflow2"]
    may_delete.set()
    assert [execution["workflowId"] for execution in call_tool("search_executions")["data"]] == []
    assert list(n8n.workflows) == ["workflow1"]


@pytest.fixture
def many_executed_workflows(n8n, published_workflow):
    """Store one execution each of five published workflows and of the unpublished `copy5`."""
    for index in range(6):
        state = {"active": False, "activeVersionId": None} if index == 5 else {}
        n8n.workflows[f"copy{index}"] = deepcopy(n8n.workflows["workflow1"]) | {"id": f"copy{index}", **state}
        n8n.add_execution(f"copy{index}", {"Webhook": [{}]})


def test_search_executions_of_all_workflows_checks_published_ones_in_one_request(
    n8n, call_tool, many_executed_workflows
):
    assert len(call_tool("search_executions")["data"]) == 6
    assert [path for path in n8n.list_reads() if path.startswith("/workflows")] == ["/workflows", "/workflows/copy5"]


def test_search_executions_omits_workflows_restricted_since_previous_call(n8n, call_tool, many_executed_workflows):
    call_tool("search_executions")
    for workflow_id in ("copy1", "copy5"):
        n8n.workflows[workflow_id]["settings"]["availableInMCP"] = False
    workflow_ids = [execution["workflowId"] for execution in call_tool("search_executions")["data"]]
    assert workflow_ids == ["copy4", "copy3", "copy2", "copy0"]


@pytest.mark.parametrize(
    ("webhook_data", "expected_type", "expected_body"),
    [
        ({"body": {"a": 1}}, "application/json", '{"a":1}'),
        ({"body": 'a "b"'}, "text/plain; charset=utf-8", 'a "b"'),
        ({"body": "<a/>", "headers": {"content-type": "text/xml"}}, "text/xml", "<a/>"),
    ],
)
def test_execute_workflow_dry_run_command_has_body_and_type_of_real_request(
    call_tool, published_workflow, webhook_data, expected_type, expected_body
):
    reply = call_tool("execute_workflow", workflowId="workflow1", inputs={"webhookData": webhook_data}, dryRun=True)
    words = shlex.split(reply["curl"])
    assert [word.lower() for word in words if word.lower().startswith("content-type")] == [
        f"content-type: {expected_type}"
    ]
    assert words[-2:] == ["--data-raw", expected_body]


@pytest.mark.parametrize(
    ("tool", "arguments", "expected_text"),
    [
        ("get_execution", {"executionId": "2", "includeData": True}, "Connection refused"),
        ("get_execution", {"executionId": "2", "view": "outline"}, "Connection refused"),
        ("diagnose_execution", {"executionId": "2"}, "Connection refused"),
        ("prepare_test_pin_data", {}, "total"),
        ("get_workflow_details", {"view": "fields"}, "Webhook: no input"),
    ],
)
def test_execution_with_null_run_is_read(n8n, dispatch, executions, tool, arguments, expected_text):
    for execution in n8n.executions.values():
        execution["data"]["resultData"]["runData"]["Fetch"].insert(0, None)
    reply = dispatch(tool, workflowId="workflow1", **arguments)
    assert not reply.is_error, reply.text
    assert expected_text in reply.text
