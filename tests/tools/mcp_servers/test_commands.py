"""Test the commands `n8nwright token` and `n8nwright bridge`."""

import os
import shutil
import stat
import sys
from pathlib import Path

import httpx
import pytest
from mcp import StdioServerParameters

from n8nwright.common.connection import InstanceConfig
from n8nwright.common.paths import get_data_dir
from n8nwright.errors import N8nwrightError
from n8nwright.services.mcp_servers import token_store
from tests.support.mcp_client import build_environment, connect_agent
from tests.support.workflows.mcp_servers import build_date_tool, build_server_workflow, get_finding_codes

SAMPLE = Path(__file__).parent / "samples" / "token-format-1.json"
ADD_TOOL = {
    "name": "add",
    "description": "Adds.",
    "code": "return query.a + 1;",
    "arguments": [{"key": "a", "type": "number"}],
}


def is_forbidden(url, **headers):
    return httpx.post(url, json={}, headers=headers, trust_env=False).status_code == 403


def test_token_load_reads_format_1_and_rejects_corrupt_file():
    connection = InstanceConfig("https://n8n.example.com", "key")
    file = token_store.get_token_path(connection, "Xk3fP0aQ9mZ1bC7d")
    file.parent.mkdir(parents=True)
    shutil.copy(SAMPLE, file)
    token = token_store.load_token(connection, "Xk3fP0aQ9mZ1bC7d")
    assert (token.headers, token.pending) == ({"X-MCP-Token": "sample-token"}, "its-successor")
    for content, cause in ((b'{"format": 2}', "newer n8nwright"), (b'{"form', "--set or --rotate")):
        file.write_bytes(content)
        with pytest.raises(N8nwrightError, match=cause):
            token_store.load_token(connection, "Xk3fP0aQ9mZ1bC7d")


def test_bridge_after_token_rotation_keeps_working(key_agent, instance, scene, run_cli, get_token):
    created = scene.create_server(key_agent, ADD_TOOL, auth="header")
    workflow_id, home, old_token = created["workflowId"], key_agent.home, get_token(key_agent, created["workflowId"])
    if os.name == "posix":
        assert {stat.S_IMODE(file.stat().st_mode) for file in Path(home).glob("data/tokens/*/*")} == {0o600}
    command = {"command": sys.executable, "args": ["-m", "n8nwright", "bridge", workflow_id]}
    with connect_agent(
        StdioServerParameters(**command, env=build_environment(instance, N8NWRIGHT_HOME=str(home)))
    ) as host:
        assert host.get_tools()["add"].input_schema == created["tools"][0]["inputSchema"]
        assert host.start("add", a=1).result().content[0].text == "2"
        new_token = run_cli("token", workflow_id, "--rotate", home=home).stdout.strip()
        assert old_token != new_token == get_token(key_agent, workflow_id)
        assert is_forbidden(created["url"], **{"X-MCP-Token": old_token})
        assert host.start("add", a=2).result().content[0].text == "3"
        assert host.start("nothing").result().is_error


def test_token_set_normalizes_input_and_keeps_token_on_invalid_input(scene, run_cli):
    workflow_id = scene.create_workflow(
        build_server_workflow(build_date_tool("week"), credential=scene.create_credential("s3cret")), publish=True
    )
    assert "--set" in run_cli("token", workflow_id).stderr
    for token_input in ("s3cret\r\n", ' "s3cret" ', "Bearer s3cret", "Authorization: Bearer s3cret\n"):
        shutil.rmtree(get_data_dir(), ignore_errors=True)
        assert run_cli("token", workflow_id, "--set", input=token_input).output == ""
        assert run_cli("token", workflow_id).output == "s3cret\n"
    for token_input in ("wrong", "", "two\nlines"):
        assert run_cli("token", workflow_id, "--set", input=token_input).exit_code == 1
    assert run_cli("token", workflow_id).output == "s3cret\n"


def test_token_rotate_with_shared_credential_leaves_other_server_accessible(scene, run_cli, behind_proxy):
    credential = scene.create_credential("shared")
    rotated_server, other_server = (
        build_server_workflow(build_date_tool("week"), credential=credential) for _ in range(2)
    )
    rotated_id, other_id = (
        scene.create_workflow(workflow, publish=True) for workflow in (rotated_server, other_server)
    )
    rotated_url, other_url = (
        f"{scene.rest_client.url}/mcp/{workflow['nodes'][0]['parameters']['path']}"
        for workflow in (rotated_server, other_server)
    )
    new_token = run_cli("token", rotated_id, "--rotate").stdout.strip()
    assert is_forbidden(rotated_url, Authorization="Bearer shared")
    assert not is_forbidden(rotated_url, Authorization=f"Bearer {new_token}")
    assert not is_forbidden(other_url, Authorization="Bearer shared")

    proxy, call = behind_proxy
    token_store.store_token(InstanceConfig(proxy.url, "key"), other_id, token_store.Token("stale"))
    assert get_finding_codes(call("check_mcp_server", workflowId=other_id).structured) == [
        ("mcp_token_refused", "Server")
    ]
