"""The workflow and the tool calls of the canvas tests."""

import json
from contextlib import contextmanager
from uuid import uuid4

import httpx

from tests.tools.offline.workflows import build_workflow

MARKUP_NAME = "<img src=x onerror=alert(1)> 注文"
ERROR_MESSAGE = "No total"


def build_failing_workflow():
    """Return a workflow whose last node fails."""
    definitions = [
        ("Start", "manualTrigger", {}),
        (MARKUP_NAME, "noOp", {}),
        ("Fail", "stopAndError", {"errorMessage": ERROR_MESSAGE}),
    ]
    nodes = [
        {"name": name, "type": f"n8n-nodes-base.{node_type}", "typeVersion": 1, "parameters": parameters}
        for name, node_type, parameters in definitions
    ]
    return build_workflow(f"Canvas {uuid4().hex[:8]}", nodes)


@contextmanager
def call_canvas_tools(agent, instance):
    """Call each tool that has a picture on a temporary workflow, and yield its arguments and result by tool name."""
    calls = {}

    def record_call(name, **arguments):
        calls[name] = (arguments, result := agent.call_for_result(name, **arguments))
        assert not result.is_error, result.content[0].text
        return result.structured_content

    workflow_id = record_call("create_workflow_from_code", code=json.dumps(build_failing_workflow()))["workflowId"]
    try:
        operations = [{"type": "renameNode", "oldName": "Start", "newName": "Begin"}]
        version_id = record_call("update_workflow", workflowId=workflow_id, operations=operations)["previousVersionId"]
        record_call("get_workflow_versions_diff", workflowId=workflow_id, fromVersionId=version_id)
        record_call("test_workflow", workflowId=workflow_id)
        record_call("diagnose_execution", workflowId=workflow_id)
        yield calls
    finally:
        headers = {"X-N8N-API-KEY": instance.api_key}
        httpx.delete(f"{instance.url}/api/v1/workflows/{workflow_id}", headers=headers, timeout=60, trust_env=False)
