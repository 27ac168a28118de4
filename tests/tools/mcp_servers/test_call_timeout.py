"""Test that call_mcp_tool replies after `waitSeconds`, even if the tool has not responded."""

from tests.support.rest_client import build_node
from tests.support.workflows.mcp_servers import build_server_workflow, build_subworkflow, build_workflow_tool


def test_call_mcp_tool_past_wait_seconds_reports_unknown_outcome(key_agent, scene):
    wait_node = build_node("Pause", "wait", 1.1, {"amount": 8})
    subworkflow_id = scene.create_workflow(build_subworkflow({"text": "string"}, wait_node), publish=True)
    workflow_id = scene.create_workflow(
        build_server_workflow(build_workflow_tool("slow", subworkflow_id, text="a")), publish=True
    )
    assert "outcome is unknown" in key_agent.call_expecting_error(
        "call_mcp_tool", workflowId=workflow_id, tool="slow", waitSeconds=1
    )
