"""Tests that signed-in users share nothing but locks and records of sent requests, with an owner and a member."""

import json
import os
import re
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from mcp import MCPError

from n8nwright.common import paths
from n8nwright.common.current_user import User, current_user
from n8nwright.server import audit
from n8nwright.services.retries import records
from n8nwright.services.workflows.records import draft_ownership, removed_node_data
from tests.support.mcp_client import connect_over_http
from tests.support.oauth import create_temporary_member, start_oauth_server
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)

pytestmark = pytest.mark.xdist_group("oauth-isolation")
RUNTIME = Path(paths.__file__).parents[1]
# The modules that keep files for all users. Add one only if no reply can contain another user's data from its files.
SHARING_MODULES = {
    "common/paths.py",
    # Public downloads.
    "common/nodejs.py",
    "services/catalog_loading/download.py",
    # Markers of changed workflow ids, and one index for each API key.
    "n8n/change_tracker.py",
    # Read only by the operator, or by the key of a record.
    "server/audit.py",
    "server/expiring_store.py",
    # Locks, and the ids of retries, which are read only after the caller's key has read the execution.
    "services/workflows/locks.py",
    "services/workflows/records/record_store.py",
    "services/retries/records.py",
    # The hotfix journal, whose drafts are saved only to a workflow that the caller's key can edit.
    "server/dispatch.py",
    "services/workflows/records/displaced_drafts.py",
}


def test_shared_directories_are_used_only_by_reviewed_modules():
    modules = {
        file.relative_to(RUNTIME).as_posix()
        for file in RUNTIME.rglob("*.py")
        if re.search(r"get_shared_\w+_dir|is_shared=True|platformdirs", file.read_text(encoding="utf-8"))
    }
    assert {module for module in modules if not module.startswith(("cli/", "admin/"))} == SHARING_MODULES


def test_paths_for_two_users_differ_except_retry_records():
    def get_paths(user):
        with current_user.set(user):
            directories = paths.get_state_dir(), paths.get_data_dir(), paths.get_cache_dir()
            stores = draft_ownership.STORE, removed_node_data.STORE, records.STORE
            return {*directories, *(store.get_path("1") for store in stores)}

    first, second, operator = map(get_paths, (User("a"), User("../a"), None))
    assert first & second == first & operator == {records.STORE.get_path("1")}


@pytest.fixture(scope="module")
def team(instance, tmp_path_factory):
    """Yield an owner and a member, each with a workflow and an agent that is signed in to the same server."""
    home, owner_client = tmp_path_factory.mktemp("home"), RestClient(instance)
    with ExitStack() as stack:
        member_instance = stack.enter_context(create_temporary_member(owner_client, instance))
        host = stack.enter_context(
            start_oauth_server(os.environ | {"N8N_URL": instance.url, "N8NWRIGHT_HOME": str(home)})
        )

        def create_user(user_instance, rest_client):
            name = generate_unique_name("oauth")
            workflow = build_linear_workflow(build_webhook_node(), build_set_node("Set", text=name), name=name)
            workflow_id = rest_client.create_workflow(workflow)
            stack.callback(rest_client.request_public_api, "DELETE", f"/workflows/{workflow_id}")
            agent = stack.enter_context(
                connect_over_http(host.url, host.sign_in(user_instance.api_key)["access_token"])
            )
            return SimpleNamespace(agent=agent, name=name, workflow_id=workflow_id, email=user_instance.email)

        owner, member = create_user(instance, owner_client), create_user(member_instance, RestClient(member_instance))
        yield SimpleNamespace(owner=owner, member=member, home=home, owner_client=owner_client, host=host)


def test_searches_after_owner_search_show_member_only_own_data(team):
    owner, member = team.owner, team.member
    for user in (owner, member):
        assert [entry["id"] for entry in user.agent.call("search_workflows", query=user.name)["data"]] == [
            user.workflow_id
        ]
    assert [entry["id"] for entry in member.agent.call("search_workflows")["data"]] == [member.workflow_id]
    assert owner.name not in member.agent.call_expecting_error("get_workflow_details", workflowId=owner.workflow_id)
    assert owner.email in json.dumps(owner.agent.call("search_projects"))
    assert [member.email in project["name"] for project in member.agent.call("search_projects")["data"]] == [True]
    owner.agent.call("list_credentials")
    assert "An OAuth sign-in cannot" in member.agent.call_expecting_error("list_credentials")


def test_stored_test_run_is_hidden_from_other_user_with_workflow_access(team):
    owner, member = team.owner, team.member
    arguments = {"workflowId": member.workflow_id}
    run = member.agent.call("test_workflow", **arguments, pinData={"Hook": [{"json": {"private": "member-input"}}]})
    assert run["status"] == "success"
    arguments |= {"executionId": run["executionId"], "includeData": True}
    assert "member-input" in json.dumps(member.agent.call("get_execution", **arguments))
    assert "member-input" not in owner.agent.call_expecting_error("get_execution", **arguments)
    scene_uri = f"n8nwright://canvas?executionId={run['executionId']}"
    assert member.name in member.agent.portal.call(member.agent.client.read_resource, scene_uri).contents[0].text
    with pytest.raises(MCPError, match="was not found"):
        owner.agent.portal.call(owner.agent.client.read_resource, scene_uri)
    assert {path.name for path in team.home.iterdir()} == {"state"}
    assert [file.relative_to(team.home).parts[1] for file in team.home.rglob("test-runs/*")] == ["users"]


def test_concurrent_edits_by_two_users_are_all_saved_and_audited_by_name(team, monkeypatch):
    users, workflow_id = [team.owner, team.member] * 2, team.member.workflow_id
    futures = [
        user.agent.start(
            "update_workflow",
            workflowId=workflow_id,
            operations=[
                {"type": "addNode", "node": {"name": f"N{index}", "type": "n8n-nodes-base.noOp", "typeVersion": 1}}
            ],
        )
        for index, user in enumerate(users)
    ]
    assert [future.result().content[0].text for future in futures if future.result().is_error] == []
    assert {"N0", "N1", "N2", "N3"} <= {node["name"] for node in team.owner_client.get_workflow(workflow_id)["nodes"]}
    monkeypatch.setenv("N8NWRIGHT_HOME", str(team.home))
    entries = map(json.loads, audit.get_log_path().read_bytes().splitlines())
    emails = [entry["user"]["email"] for entry in entries if entry["tool"] == "update_workflow"]
    assert sorted(emails) == sorted(user.email for user in users)
