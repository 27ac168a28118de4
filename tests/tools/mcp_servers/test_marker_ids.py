"""Test redaction markers with an ID in the tools of an existing MCP server."""

from n8nwright.domain.redaction import MARKER_PATTERN

SECRETS = ["q7Zk29fLm4Xw81Rt0001", "q7Zk29fLm4Xw81Rt0002"]


def build_tool(first_secret, second_secret):
    source = f"const a = {{apiKey: '{first_secret}'}};\nconst b = {{apiKey: '{second_secret}'}};\nreturn 'done';"
    node = {"type": "@n8n/n8n-nodes-langchain.toolCode", "parameters": {"jsCode": source}}
    return {"name": "lookup", "description": "Looks up a value.", "node": node}


def get_tool_source(workflow):
    return next(node["parameters"]["jsCode"] for node in workflow["nodes"] if node["name"] == "lookup")


def test_create_mcp_server_with_swapped_marker_ids_restores_each_secret(key_agent, scene, rest_client):
    workflow_id = scene.create_server(key_agent, build_tool(*SECRETS))["workflowId"]
    redacted = key_agent.call("get_workflow_details", workflowId=workflow_id)["workflow"]
    markers = MARKER_PATTERN.findall(get_tool_source(redacted))
    assert len(set(markers)) == 2
    scene.create_server(key_agent, build_tool(*reversed(markers)), workflowId=workflow_id)
    assert (
        get_tool_source(rest_client.get_workflow(workflow_id))
        == build_tool(*reversed(SECRETS))["node"]["parameters"]["jsCode"]
    )
