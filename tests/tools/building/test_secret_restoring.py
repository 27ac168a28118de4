"""Test secrets in edits and in execution data on real n8n."""

import json

import httpx
import pytest

from n8nwright.domain.redaction import MARKER_PATTERN, REDACTED
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import build_code_node, build_linear_workflow, build_node, build_webhook_node
from tests.support.servers.proxy import start_proxy

SECRETS = [f"q7Zk29fLm4Xw81Rt{index:04}" for index in range(3)]
BLOCKS = [f"const client{index} = {{\n  apiKey: '{secret}',\n}};" for index, secret in enumerate(SECRETS)]


def create_code_workflow(rest_client):
    return rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), build_code_node("Code", "\n\n".join(BLOCKS)))
    )


def get_blocks(workflow):
    return workflow["nodes"][-1]["parameters"]["jsCode"].split("\n\n")


def build_operations(operation_type, **fields):
    return [{"type": operation_type, "nodeName": "Code", "path": "/jsCode", **fields}]


def test_update_workflow_removing_and_reordering_blocks_keeps_each_secret(agent, rest_client):
    workflow_id = create_code_workflow(rest_client)
    redacted = get_blocks(agent.call("get_workflow_details", workflowId=workflow_id)["workflow"])
    assert not any(secret in "".join(redacted) for secret in SECRETS)

    operations = build_operations("replaceInParameter", find=f"\n\n{redacted[2]}", replace="")
    agent.call("update_workflow", workflowId=workflow_id, operations=operations)
    assert get_blocks(rest_client.get_workflow(workflow_id)) == BLOCKS[:2]

    operations = build_operations("setNodeParameter", value="\n\n".join(redacted[1::-1]))
    agent.call("update_workflow", workflowId=workflow_id, operations=operations)
    assert get_blocks(rest_client.get_workflow(workflow_id)) == BLOCKS[1::-1]

    for value in (redacted[2], MARKER_PATTERN.sub(REDACTED, redacted[0])):
        operations = build_operations("setNodeParameter", value=value)
        assert "Cannot tell" in agent.call_expecting_error(
            "update_workflow", workflowId=workflow_id, operations=operations
        )
    assert get_blocks(rest_client.get_workflow(workflow_id)) == BLOCKS[1::-1]


def test_marker_ids_read_by_another_process_restore_in_management_update(key_agent, rest_client, instance, tmp_path):
    workflow_id = create_code_workflow(rest_client)
    redacted = get_blocks(
        key_agent.call("get_workflow_details", workflowId=workflow_id, nodeNames=["Code"])["workflow"]
    )
    code_view = key_agent.call("get_workflow_details", workflowId=workflow_id, view="code")["code"]
    assert MARKER_PATTERN.findall(code_view) == MARKER_PATTERN.findall("".join(redacted))
    with start_server(build_environment(instance, N8NWRIGHT_HOME=str(tmp_path)), "--toolsets", "all") as other_agent:
        workflow = other_agent.call("n8n_workflows_get", workflowId=workflow_id)
        assert get_blocks(workflow) == redacted
        workflow["nodes"][-1]["parameters"]["jsCode"] = "\n\n".join(redacted[:0:-1])
        arguments = {"workflowId": workflow_id, "nodes": workflow["nodes"]}
        command = other_agent.call("n8n_workflows_update", **arguments, dryRun=True)["curl"]
        assert "REDACTED" not in command
        other_agent.call("n8n_workflows_update", **arguments)
    assert get_blocks(rest_client.get_workflow(workflow_id)) == BLOCKS[:0:-1]


def test_execution_tools_with_echoed_header_secret_redact_it(key_agent, rest_client):
    def echo_header(call):
        call.reply(httpx.Response(200, json={"received": call.exchange.headers["x-api-key"]}))

    with start_proxy() as service:
        service.add_rule("GET", "/echo", echo_header, times=None)
        headers = {"parameters": [{"name": "X-Api-Key", "value": SECRETS[0]}]}
        parameters = {"url": f"{service.url}/echo", "sendHeaders": True, "headerParameters": headers}
        failing = build_code_node("Fail", "throw new Error('Unknown caller ' + $input.first().json.received);")
        workflow_id = rest_client.create_workflow(
            build_linear_workflow(build_webhook_node(), build_node("Get", "httpRequest", 4.2, parameters), failing),
            publish=True,
        )
        try:
            result = key_agent.call_for_result("execute_workflow", workflowId=workflow_id, wait=True).structured_content
        finally:
            key_agent.call("unpublish_workflow", workflowId=workflow_id)
    ids = {"workflowId": workflow_id, "executionId": result["executionId"]}
    execution = key_agent.call("get_execution", **ids, includeData=True)
    diagnosis = key_agent.call("diagnose_execution", **ids)
    assert execution["data"]["resultData"]["runData"]["Get"][0]["data"]["main"][0][0]["json"] == {"received": REDACTED}
    assert f"Unknown caller {REDACTED}" in diagnosis["error"]
    summary = key_agent.call("summarize_executions", workflowId=workflow_id)
    assert f"Unknown caller {REDACTED}" in summary["workflows"][0]["errors"][0]["error"]
    assert SECRETS[0] not in json.dumps([result, execution, diagnosis, summary])


def test_test_workflow_with_typed_secret_in_output_redacts_it(key_agent, rest_client):
    source = f"const apiKey = '{SECRETS[0]}'; return [{{ json: {{ received: apiKey }} }}];"
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), build_code_node("Code", source))
    )
    assert key_agent.call("test_workflow", workflowId=workflow_id)["output"] == [{"received": REDACTED}]


@pytest.mark.parametrize("field_name", ["name", "settings", "nodeGroups"])
def test_create_workflow_with_marker_outside_nodes_is_refused(key_agent, field_name):
    workflow = build_linear_workflow(build_webhook_node(), build_code_node("Code", "return [];"))
    workflow["nodes"][-1]["id"] = "code-node"
    workflow[field_name] = {
        "name": f"Orders {REDACTED}",
        "settings": {"callerIds": REDACTED},
        "nodeGroups": [{"id": "group", "name": REDACTED, "nodeIds": ["code-node"]}],
    }[field_name]
    message = key_agent.call_expecting_error("create_workflow_from_code", code=json.dumps(workflow))
    assert message.startswith(field_name)
    assert "holds a redaction mark" in message
