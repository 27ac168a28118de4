"""Test a `test_workflow` execution that exceeds its timeout."""

import asyncio

from n8nwright.common.connection import InstanceConfig
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.rest_client import build_linear_workflow, build_webhook_node
from tests.support.workflows.workflow_graphs import build_slow_node


def test_test_workflow_past_timeout_names_cause(instance, rest_client, catalog):
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node(), build_slow_node(40)))

    async def ignore_progress(_):
        pass

    async def call_tool():
        dispatcher = Dispatcher(ToolCatalog(ToolFilter(["all"])), InstanceConfig(instance.url, instance.api_key))
        try:
            return await dispatcher.call_tool(
                "test_workflow", {"workflowId": workflow_id, "timeout": 6}, ignore_progress
            )
        finally:
            await dispatcher.close()

    output = asyncio.run(call_tool()).structured
    assert output["status"] == "canceled"
    assert "Timeout: test_workflow stopped the run at its limit of 6 s" in output["error"]
