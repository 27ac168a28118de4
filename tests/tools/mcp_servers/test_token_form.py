"""Tests of the form on which a user enters the token of an MCP server that was made elsewhere."""

import asyncio
import os
import re

import httpx
import mcp_types as types
import pytest

from n8nwright.generated.versions import NEWEST
from tests.support.mcp_client import build_environment, connect_over_http, start_http_server, start_server
from tests.support.oauth import PUBLIC_URL, create_temporary_member, start_oauth_server
from tests.support.rest_client import RestClient
from tests.support.workflows.mcp_servers import McpServerFactory, build_date_tool, build_server_workflow

# The form does not depend on the n8n version.
pytestmark = pytest.mark.parametrize("instance", [NEWEST], indirect=True)
SERVER_TOKEN = "token-of-a-server-made-elsewhere"


def create_server(scene, header=None):
    workflow = build_server_workflow(build_date_tool("week"), credential=scene.create_credential(SERVER_TOKEN, header))
    return scene.create_workflow(workflow, publish=True)


def request_link(agent, workflow_id):
    return re.search(r"enter it at (\S+)", agent.call_expecting_error("call_mcp_tool", workflowId=workflow_id))[1]


def submit_form(link, **fields):
    return httpx.post(link, data=fields, trust_env=False, timeout=60)


def list_tool_names(agent, workflow_id):
    return [tool["name"] for tool in agent.call("call_mcp_tool", workflowId=workflow_id)["tools"]]


def test_token_link_over_stdio_stores_only_a_working_token_once(instance, scene):
    workflow_id = create_server(scene, "X-Key")
    with start_server(build_environment(instance)) as agent:
        link = request_link(agent, workflow_id)
        assert 'type="password"' in httpx.get(link, trust_env=False).text
        assert "header name" in submit_form(link, token=SERVER_TOKEN).text
        rejection = submit_form(link, token="wrong-token", header="X-Key")
        assert ("refuses this token" in rejection.text, "wrong-token" in rejection.text) == (True, False)
        assert submit_form(link, token=SERVER_TOKEN, header="X-Key").status_code == 200
        assert "expired or was used" in submit_form(link, token=SERVER_TOKEN, header="X-Key").text
        assert list_tool_names(agent, workflow_id) == ["week"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_url_elicitation_declined_then_accepted_completes_the_call(instance, scene, mode):
    workflow_id, actions = create_server(scene), ["decline", "accept"]

    async def open_url(_, params):
        if (action := actions.pop(0)) == "accept":
            (await asyncio.to_thread(submit_form, params.url, token=SERVER_TOKEN)).raise_for_status()
        return types.ElicitResult(action=action)

    with start_server(build_environment(instance), mode=mode, elicitation_callback=open_url) as agent:
        assert request_link(agent, workflow_id)
        assert list_tool_names(agent, workflow_id) == ["week"]
    assert actions == []


def test_token_link_with_static_token_uses_public_url(instance, scene):
    workflow_id = create_server(scene)
    with (
        start_http_server(build_environment(instance), "--public-url", PUBLIC_URL) as process,
        connect_over_http(process.url) as agent,
    ):
        link = request_link(agent, workflow_id)
        assert link.startswith(f"{PUBLIC_URL}/")
        submit_form(link.replace(PUBLIC_URL, process.url.removesuffix("/mcp")), token=SERVER_TOKEN).raise_for_status()
        assert list_tool_names(agent, workflow_id) == ["week"]


def test_token_link_with_oauth_serves_only_its_own_user(instance, rest_client, run_cli):
    with (
        create_temporary_member(rest_client, instance) as member,
        start_oauth_server(os.environ | {"N8N_URL": instance.url}) as host,
        connect_over_http(host.url, host.sign_in(instance.api_key)["access_token"]) as owner_agent,
        connect_over_http(host.url, host.sign_in(member.api_key)["access_token"]) as member_agent,
    ):
        member_scene = McpServerFactory(RestClient(member), instance.version)
        workflow_id = create_server(member_scene)
        path = request_link(member_agent, workflow_id).removeprefix(PUBLIC_URL)
        statuses = [
            host.http.post(path, data={"token": SERVER_TOKEN, "api_key": api_key}).status_code
            for api_key in ("", instance.api_key, member.api_key)
        ]
        assert statuses == [400, 403, 200]
        assert list_tool_names(member_agent, workflow_id) == ["week"]
        error = owner_agent.call_expecting_error("call_mcp_tool", workflowId=workflow_id)
        assert "none is stored" in error
        member_id = rest_client.request_public_api("GET", f"/users/{member.email}")["id"]
        assert run_cli("token", workflow_id, "--user", member_id).stdout == f"{SERVER_TOKEN}\n"
        assert run_cli("token", workflow_id).exit_code == 1
        member_scene.clear()
