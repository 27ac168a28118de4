"""Test `dryRun` on each real n8n. Management tools that send a single request are tested against a mock."""

import json
import os
import shutil
import subprocess
from dataclasses import replace

import pytest

from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.management import TOKEN, build_failing_workflow
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)
from tests.support.servers import proxy as faults
from tests.support.workflows.mcp_servers import build_date_tool, build_server_workflow

API_KEY_HEADER = '"X-N8N-API-KEY: $N8N_API_KEY"'
FIRST_VALUE = {"nodeName": "Say", "path": "/assignments/assignments/0/value"}
REPLACE_OPERATION = {"type": "replaceInParameter", **FIRST_VALUE, "find": "one", "replace": "two"}


@pytest.fixture(scope="module")
def proxied_login_agent(validating_agent, instance, tmp_path_factory):
    with faults.start_proxy(instance.url) as proxy:
        proxy.hide_node_types()
        home = str(tmp_path_factory.mktemp("home"))
        environment = build_environment(replace(instance, url=proxy.url), True, N8NWRIGHT_HOME=home)
        with start_server(environment, "--toolsets", "all") as agent:
            agent.proxy = proxy
            yield agent


def test_dry_run_of_every_write_tool_changes_nothing_and_returns_command(admin, proxied_login_agent, scene):
    rest_client = scene.rest_client
    workflow_id, execution_id = scene.create_execution(
        build_failing_workflow(build_set_node("Say", says="one", authorization=TOKEN)), "error"
    )
    workflow_arguments, version_id = {"workflowId": workflow_id}, rest_client.get_workflow(workflow_id)["versionId"]
    server_id = scene.create_workflow(build_server_workflow(build_date_tool("week")), publish=True)
    created_table = rest_client.request_public_api(
        "POST", "/data-tables", {"name": generate_unique_name(), "columns": [{"name": "a", "type": "string"}]}
    )
    scene.created_paths.append(f"/data-tables/{created_table['id']}")
    table = {"dataTableId": created_table["id"], "projectId": created_table["projectId"]}
    column = {**table, "columnId": created_table["columns"][0]["id"]}
    code_tool = {"name": "one", "description": "Gives 1.", "code": "return 1"}
    calls = {
        "create_workflow_from_code": {"code": json.dumps(build_linear_workflow(build_webhook_node()))},
        "update_workflow": {**workflow_arguments, "operations": [REPLACE_OPERATION], "publish": True},
        "restore_workflow_version": {**workflow_arguments, "versionId": version_id, "publish": True},
        **{f"{verb}_workflow": workflow_arguments for verb in ("execute", "test", "publish", "unpublish", "archive")},
        "create_mcp_server": {
            "name": generate_unique_name(),
            "path": generate_unique_name(),
            "tools": [code_tool],
            "publish": True,
        },
        "call_mcp_tool": {"workflowId": server_id, "tool": "week", "arguments": {"date": "2026-01-01"}},
        "create_data_table": {
            "projectId": "personal",
            "name": generate_unique_name(),
            "columns": [{"name": "a", "type": "date"}],
        },
        "rename_data_table": {**table, "name": "other"},
        "add_data_table_column": {**table, "name": "b", "type": "date"},
        "rename_data_table_column": {**column, "name": "b"},
        "delete_data_table_column": column,
        "add_data_table_rows": {**table, "rows": [{"a": "b"}]},
        "create_credential": {"type": "httpHeaderAuth", "name": generate_unique_name()},
    }
    # The dry run of a bulk tool lists what it would change, and has no single request.
    bulk_calls = {
        "replace_in_workflows": {"workflowIds": [workflow_id], "find": "one", "replace": "two", "publish": True},
        "retry_executions": workflow_arguments,
    }
    assert {*calls, *bulk_calls} == {tool.name for tool in ToolCatalog(ToolFilter()).tools if tool.risk != "read"}
    calls |= {
        "n8n_workflows_create": build_linear_workflow(build_webhook_node()),
        "n8n_workflows_update": {**workflow_arguments, "name": "Other"},
        "n8n_workflows_publish": workflow_arguments,
        "n8n_workflows_delete": {"workflowId": scene.shared_workflow_id},
        "n8n_executions_retry": {"executionId": execution_id},
    }
    for agent in (admin, proxied_login_agent):
        for name, arguments in calls.items():
            reply = agent.call(name, **arguments, dryRun=True)
            assert reply["dryRun"] and reply["curl"].startswith("curl -X "), name
            # These two tools call the workflow's own URL, which never receives the API key.
            assert (API_KEY_HEADER in reply["curl"]) == (name not in {"execute_workflow", "call_mcp_tool"}), name
            assert TOKEN not in json.dumps(reply), name
        for name, arguments in bulk_calls.items():
            reply = agent.call(name, **arguments, dryRun=True)
            assert reply["dryRun"] and (reply.get("changed") or reply.get("wouldRetry")), reply
        assert {
            exchange.target for exchange in agent.proxy.exchanges if exchange.method not in {"GET", "HEAD", "OPTIONS"}
        } <= {"/rest/login"}
    assert len(rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]) == 1


def test_dry_run_of_editor_request_uses_cookie_placeholder(proxied_login_agent, scene):
    workflow_arguments = {
        "workflowId": scene.create_workflow(build_linear_workflow(build_node("Start", "manualTrigger")))
    }
    curl = proxied_login_agent.call("execute_workflow", **workflow_arguments, executionMode="manual", dryRun=True)[
        "curl"
    ]
    assert '"Cookie: $N8N_COOKIE"' in curl
    assert "n8n-auth" not in curl


def test_update_dry_run_returns_diff_and_remaining_steps(admin, scene):
    workflow_arguments = {
        "workflowId": scene.create_workflow(
            build_linear_workflow(build_webhook_node(), build_set_node("Say", says="one"))
        )
    }
    operations = [REPLACE_OPERATION, {"type": "addTags", "names": ["new"]}]
    reply = admin.call("update_workflow", **workflow_arguments, operations=operations, publish=True, dryRun=True)
    [changed] = reply["diff"].pop("nodesChanged")
    assert (changed["node"], [(change["from"], change["to"]) for change in changed["changes"]]) == (
        "Say",
        [("one", "two")],
    )
    assert reply["diff"] == {"tagsAdded": ["new"]}
    assert "would change the tags and publish the draft" in reply["note"]
    invalid_operations = [{"type": "removeNode", "nodeName": "Absent"}]
    assert "Absent" in admin.call_expecting_error(
        "update_workflow", **workflow_arguments, operations=invalid_operations, dryRun=True
    )
    assert admin.list_write_requests() == []


@pytest.mark.skipif(not (shutil.which("sh") and shutil.which("curl")), reason="It needs a POSIX shell and curl.")
def test_update_dry_run_command_saves_draft_without_publishing(proxied_login_agent, scene, instance):
    text = 'it\'s $HOME `id` "one"\n表'
    workflow = build_linear_workflow(build_webhook_node(), build_set_node("Say", says=text, authorization=TOKEN))
    workflow_id = scene.create_workflow(workflow, publish=instance.version != "2.27.4")
    published_version_id = scene.rest_client.get_workflow(workflow_id)["activeVersionId"]
    curl = proxied_login_agent.call(
        "update_workflow", workflowId=workflow_id, operations=[REPLACE_OPERATION], dryRun=True
    )["curl"]
    secret = TOKEN.removeprefix("Bearer ") if "Bearer" in curl else TOKEN
    environment = {"PATH": os.environ["PATH"], "N8N_API_KEY": instance.api_key, "SECRET_1": secret}
    subprocess.run(["sh"], input=f"{curl} --fail".encode(), env=environment, capture_output=True, check=True)
    saved = scene.rest_client.get_workflow(workflow_id)
    values = [assignment["value"] for assignment in saved["nodes"][1]["parameters"]["assignments"]["assignments"]]
    assert (values, saved["activeVersionId"]) == ([text.replace("one", "two"), TOKEN], published_version_id)
