"""Tests of the MCP App's resources and of `n8nwright render`, with a real MCP client and n8n."""

import json
import subprocess
import sys

from tests.support.mcp_client import build_environment, start_server
from tests.support.workflows.canvas import ERROR_MESSAGE, call_canvas_tools


def test_canvas_resources_and_render_command_show_tool_results(instance):
    environment = build_environment(instance)
    with start_server(environment) as agent, call_canvas_tools(agent, instance) as calls:

        def read_resource(uri):
            return agent.portal.call(agent.client.read_resource, uri).contents[0]

        page_uris = {name: tool.meta["ui"]["resourceUri"] for name, tool in agent.get_tools().items() if tool.meta}
        assert page_uris.keys() == calls.keys()
        assert read_resource(page_uris["test_workflow"]).mime_type == "text/html;profile=mcp-app"
        assert not any("<svg" in result.model_dump_json() for _, result in calls.values())

        update, test = (calls[name][1].structured_content for name in ("update_workflow", "test_workflow"))
        scene_uri = f"n8nwright://canvas?workflowId={update['workflowId']}"
        diff = json.loads(read_resource(f"{scene_uri}&fromVersionId={update['previousVersionId']}").text)
        assert diff["summary"].endswith("to the current draft · 1 changed")
        run = json.loads(read_resource(f"{scene_uri}&executionId={test['executionId']}").text)
        assert run["summary"].endswith("error · 2 succeeded · 1 failed")

        command = [
            sys.executable,
            "-m",
            "n8nwright",
            "render",
            update["workflowId"],
            "--execution",
            test["executionId"],
        ]
        assert f"Fail: {ERROR_MESSAGE}" in subprocess.check_output(command, env=environment, encoding="utf-8")
