"""Sign in as two n8n users with the official TypeScript clients and Chromium: `nox -s sign_in`."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.other_servers import get_node_executable, install_npm_package
from n8nwright.cli.sandbox import find_free_port
from tests.support.oauth import create_temporary_member, start_oauth_server
from tests.support.rest_client import RestClient, build_linear_workflow, build_webhook_node, generate_unique_name

pytestmark = [pytest.mark.sign_in, pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")]
CLIENT_MODULES = {
    ("sdk", "1.32.3"): [f"@modelcontextprotocol/sdk/client/{name}.js" for name in ("index", "streamableHttp", "auth")],
    ("client", "2.6.0"): ["@modelcontextprotocol/client"],
}


@pytest.mark.parametrize(("package", "version"), CLIENT_MODULES)
def test_typescript_client_after_consent_in_chromium_acts_as_each_user(newest_instance, tmp_path, package, version):
    owner, name, port = newest_instance, generate_unique_name("signin"), find_free_port()
    with ExitStack() as stack:
        owner_client = RestClient(owner)
        member = stack.enter_context(create_temporary_member(owner_client, owner))
        member_client, workflow = RestClient(member), build_linear_workflow(build_webhook_node(), name=name)
        owner_workflow_id, member_workflow_id = (
            rest_client.create_workflow(workflow) for rest_client in (owner_client, member_client)
        )
        stack.callback(owner_client.request_public_api, "DELETE", f"/workflows/{owner_workflow_id}")
        host = stack.enter_context(
            start_oauth_server(
                os.environ | {"N8N_URL": owner.url}, f"--port={port}", public_url=f"http://127.0.0.1:{port}"
            )
        )
        config = {
            "url": host.url,
            "query": name,
            "credentialSecret": "entered-in-the-browser",
            "chromium": shutil.which("chromium"),
            "screenshotDirectory": str(tmp_path),
            "playwrightDirectory": str(install_npm_package("playwright-core", "1.66.1")),
            "clientDirectory": str(install_npm_package(f"@modelcontextprotocol/{package}", version)),
            "clientModules": CLIENT_MODULES[package, version],
            "users": [
                {"apiKey": owner.api_key, "access": "Read-only", "colorScheme": "dark"},
                {"apiKey": member.api_key, "access": "Full access", "colorScheme": "light"}
                | {"email": member.email, "password": member.password},
            ],
        }
        (config_file := tmp_path / "config.json").write_text(json.dumps(config), "utf-8")
        command = [get_node_executable(), Path(__file__).with_name("sign_in.mjs"), config_file]
        owner_result, member_result = json.loads(subprocess.check_output(command, timeout=300))
        [credential] = member_client.request_editor_api("GET", "/credentials")
        stored = member_client.request_editor_api("GET", f"/credentials/{credential['id']}", includeData="true")
    assert set(owner_result["workflowIds"]) == {owner_workflow_id, member_workflow_id}
    assert member_result["workflowIds"] == [member_workflow_id]
    assert ["update_workflow" in result["tools"] for result in (owner_result, member_result)] == [False, True]
    assert [result["credentialSaveStatus"] for result in (owner_result, member_result)] == [None, 200]
    assert (stored["name"], bool(stored["data"]["token"])) == (name, True)
    for result in (owner_result, member_result):
        assert result["isRefreshTokenRotated"]
        assert "TypeScript client" in result["consentText"] and "/callback" in result["consentText"]
