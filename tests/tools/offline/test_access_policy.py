"""Every tool that takes a workflow ID or an execution ID refuses a workflow that is not "Available in MCP".

The cases come from the tool catalog, so that a new tool is covered without a change here.
"""

import pytest

from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.tools.offline.workflows import build_workflow

ID_ARGUMENTS = {"workflowId": "workflow1", "executionId": "1"}
# A valid value for each other required parameter.
REQUIRED_ARGUMENTS = {
    **ID_ARGUMENTS,
    "destinationProjectId": "project2",
    "operations": [{"type": "removeNode", "nodeName": "Fetch"}],
    "runId": "run1",
    "status": ["running"],
    "tags": [{"id": "tag1"}],
    "tools": [{"name": "ping", "description": "Return pong.", "code": "return 'pong';"}],
    "versionId": "version1",
}


def iter_cases():
    """Yield the name and arguments of a call for each ID parameter of each tool."""
    for tool in ToolCatalog(ToolFilter(["all"])).tools:
        # Its `workflowId` is a search term that selects the callers. It does not read that workflow.
        if tool.name == "find_usages":
            continue
        schema = tool.listing["inputSchema"]
        for parameter in sorted(ID_ARGUMENTS.keys() & schema.get("properties", {}).keys()):
            arguments = {name: REQUIRED_ARGUMENTS[name] for name in (parameter, *schema.get("required", ()))}
            if tool.name == "update_workflow":  # It requires either this or `code`.
                arguments["operations"] = REQUIRED_ARGUMENTS["operations"]
            yield pytest.param(tool.name, arguments, id=f"{tool.name}-{parameter}")


@pytest.mark.parametrize(("tool", "arguments"), list(iter_cases()))
def test_tool_with_restricted_workflow_refuses_and_sends_no_write(n8n, call_failing_tool, tool, arguments):
    n8n.add_workflow(build_workflow(is_available_in_mcp=False), is_published=True)
    n8n.add_execution("workflow1", {"Webhook": [{}]}, errors={"Fetch": "Connection refused"})
    assert "Workflow workflow1 is not available in MCP." in call_failing_tool(tool, **arguments)
    assert n8n.list_writes() == []


def test_find_usages_with_restricted_workflow_counts_it_as_not_searched(n8n, call_tool):
    n8n.add_workflow(build_workflow(is_available_in_mcp=False))
    reply = call_tool("find_usages", nodeType="n8n-nodes-base.httpRequest")
    assert (reply["matches"], reply["count"], reply["notSearched"]) == ([], 0, 1)
