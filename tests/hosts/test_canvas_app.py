"""Test the MCP App in Chromium, in a host page built on `@modelcontextprotocol/ext-apps`: `nox -s hosts`."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks.other_servers import get_node_executable, install_npm_package
from tests.support.mcp_client import SERVE_COMMAND, build_environment, start_server
from tests.support.workflows.canvas import MARKUP_NAME, call_canvas_tools

pytestmark = [pytest.mark.hosts, pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")]

PACKAGES = {
    "apps": ("@modelcontextprotocol/ext-apps", "2.2.0"),
    "esbuild": ("esbuild", "0.28.2"),
    "playwright": ("playwright-core", "1.66.1"),
}
EXPECTED_SUMMARIES = {
    "create_workflow_from_code": "3 nodes",
    "update_workflow": "to the current draft · 1 changed",
    "update_workflow dry run": "Dry run, not saved · 1 removed",
    "get_workflow_versions_diff": "to the current draft · 1 changed",
    "test_workflow": "error · 2 succeeded · 1 failed",
    "diagnose_execution": "error · 2 succeeded · 1 failed",
}


def test_app_in_host_page_renders_pans_zooms_and_shows_details(newest_instance, tmp_path):
    environment = build_environment(newest_instance)
    with start_server(environment) as agent, call_canvas_tools(agent, newest_instance) as calls:
        workflow_id = calls["update_workflow"][0]["workflowId"]
        arguments = {
            "workflowId": workflow_id,
            "operations": [{"type": "removeNode", "nodeName": "Fail"}],
            "dryRun": True,
        }
        calls["update_workflow dry run"] = (arguments, agent.call_for_result("update_workflow", **arguments))
        config = {
            "packages": {name: str(install_npm_package(*package)) for name, package in PACKAGES.items()},
            "command": SERVE_COMMAND,
            "chromium": shutil.which("chromium"),
            "screenshotDirectory": str(tmp_path),
            "calls": [
                {"name": name, "arguments": arguments, "result": result.model_dump(by_alias=True, exclude_none=True)}
                for name, (arguments, result) in calls.items()
            ],
        }
        (config_file := tmp_path / "config.json").write_text(json.dumps(config), "utf-8")
        command = [get_node_executable(), Path(__file__).with_name("canvas_host.mjs"), config_file]
        observations = json.loads(subprocess.check_output(command, env=environment, timeout=300))
    for name, expected_summary in EXPECTED_SUMMARIES.items():
        observation = observations[name]
        assert observation["summary"].endswith(expected_summary)
        assert MARKUP_NAME in observation["details"]
        assert (observation["panOffset"], observation["isSelectedByDrag"]) == ([50, 30], False)
        assert observation["wheelZoom"] < 0.9 and observation["buttonZoom"] > 1.1
        assert (observation["imageCount"], observation["problems"]) == (0, [])
