"""Tests of the operator's tool filter."""

import pytest

from n8nwright.errors import N8nwrightError
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("update_workflow", "replace_in_workflows"),
        ("execute_*", "retry_executions"),
        ("n8n_executions_retry", "retry_executions"),
        ("n8n_credentials_*", "create_credential"),
        ("get_workflow_details", "get_workflow_version"),
    ],
)
def test_deny_disables_tools_with_the_same_effect(pattern, name):
    assert ToolCatalog(ToolFilter()).get_tool(name).name == name
    with pytest.raises(N8nwrightError, match="--deny"):
        ToolCatalog(ToolFilter(deny=[pattern])).get_tool(name)


def test_deny_of_bulk_tool_keeps_single_tool():
    catalog = ToolCatalog(ToolFilter(deny=["replace_in_workflows", "retry_executions"]))
    assert {"update_workflow", "execute_workflow"} <= {tool.name for tool in catalog.tools}


def test_denied_with_names_only_existing_tools():
    tools = ToolCatalog(ToolFilter(["all"])).tools
    assert {name for tool in tools for name in tool.denied_with} <= {tool.name for tool in tools}
