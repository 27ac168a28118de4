"""Tests of deploying files: validation, unknown changes on the target, renames, environments, exports and SDK code."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from n8nwright.admin.backup.environments import ENVIRONMENTS_FILE
from n8nwright.common.paths import get_state_dir
from n8nwright.server import audit
from tests.admin.backup.test_apply import (
    build_call_node,
    build_response_node,
    build_trigger_node,
    change_response_text,
    fetch_production_response,
)
from tests.support.backups import edit_backup_file, read_files
from tests.support.mcp_client import build_environment
from tests.support.rest_client import build_linear_workflow, build_webhook_node
from tests.support.servers.proxy import start_proxy


@pytest.fixture
def deployer(create_operator, instance):
    return create_operator(instance, False)


def create_live_workflow(operator, text="old"):
    hook = build_webhook_node(responseMode="lastNode")
    return operator.create_workflow("live", build_linear_workflow(hook, build_response_node(text)), publish=True), hook


def save_response_text(operator, workflow_id, text, publish=False):
    workflow = operator.rest_client.get_workflow(workflow_id)
    workflow["nodes"][1]["parameters"] = build_response_node(text)["parameters"]
    graph = {key: workflow[key] for key in ("nodes", "connections")}
    operator.rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", graph)
    if publish:
        operator.rest_client.request_public_api("POST", f"/workflows/{workflow_id}/activate")


def remove_local_state():
    shutil.rmtree(get_state_dir(), ignore_errors=True)


def commit_files(directory):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Change"]):
        subprocess.run(["git", *arguments], cwd=directory, check=True, capture_output=True)


def test_apply_over_hotfix_shows_diff_and_needs_force(deployer, tmp_path):
    workflow_id, hook = create_live_workflow(deployer)
    deployer.run("backup", tmp_path)
    edit_backup_file(tmp_path, "live", change_response_text)
    save_response_text(deployer, workflow_id, "hotfix", publish=True)
    before = deployer.rest_client.get_workflow(workflow_id)
    output = deployer.run("apply", tmp_path, "--yes", "--publish", exit_code=1)
    assert "do not know its current draft, published version" in output
    assert '~ node \'Answer\' parameters.assignments.assignments[0].value: "hotfix" -> "new"' in output
    assert deployer.rest_client.get_workflow(workflow_id) == before
    deployer.run("apply", tmp_path, "--yes", "--publish", "--force")
    assert fetch_production_response(deployer, hook) == "new"
    [entry] = map(json.loads, audit.get_log_path().read_bytes().splitlines())
    assert (entry["tool"], entry["target"], entry["outcome"]) == ("apply", {"workflowId": workflow_id}, "done")


def test_apply_over_unrelated_workflow_of_same_name_changes_nothing(key_operator, tmp_path):
    create_live_workflow(key_operator)
    key_operator.run("backup", tmp_path)
    key_operator.delete_all()
    unrelated_id = key_operator.create_workflow("live", build_linear_workflow(build_trigger_node()))
    assert "- node 'Start'" in key_operator.run("apply", tmp_path, "--yes", exit_code=1)
    assert [node["name"] for node in key_operator.rest_client.get_workflow(unrelated_id)["nodes"]] == ["Start"]


def test_apply_publish_of_invalid_file_changes_nothing(key_operator, tmp_path):
    workflow_id, _ = create_live_workflow(key_operator)
    key_operator.run("backup", tmp_path)
    before = key_operator.rest_client.get_workflow(workflow_id)
    invalid_parameters = build_response_node("={{ 1 + }}")["parameters"]
    edit_backup_file(tmp_path, "live", lambda workflow: workflow["nodes"][1].update(parameters=invalid_parameters))
    assert "cannot be published" in key_operator.run("apply", tmp_path, "--yes", "--publish", exit_code=1)
    assert key_operator.rest_client.get_workflow(workflow_id) == before
    assert "its draft has the error" in key_operator.run("apply", tmp_path, "--dry-run")
    assert "PUBLISH" in key_operator.run("apply", tmp_path, "--dry-run", "--publish", "--skip-validation")


def test_apply_to_other_instance_uses_its_environment_and_follows_rename(
    deployer, create_operator, other_instance, tmp_path, monkeypatch
):
    source, target = deployer, create_operator(other_instance, False)
    workflow_id, hook = create_live_workflow(source, "https://test.example/v1")
    source.run("backup", tmp_path)
    entry = 'api = { test = "https://test.example", production = "https://example.com" }'
    (tmp_path / ENVIRONMENTS_FILE).write_text(f"format = 1\n[values]\n{entry}", encoding="utf-8")
    assert "Pass --env test|production" in target.run("apply", tmp_path, "--yes", exit_code=1)
    target.run("apply", tmp_path, "--yes", "--publish", "--env=production")
    assert fetch_production_response(target, hook) == "https://example.com/v1"

    for name, operator in (("TEST", source), ("PRODUCTION", target)):
        monkeypatch.setenv(f"N8NWRIGHT_PROFILE_{name}_URL", operator.instance.url)
        monkeypatch.setenv(f"N8NWRIGHT_PROFILE_{name}_API_KEY", operator.instance.api_key)
    assert "https://example.com/v1" in source.run("diff", "profile:production", "profile:test", exit_code=1)
    assert "No differences" in source.run("diff", "profile:production", tmp_path)

    save_response_text(source, workflow_id, "https://test.example/v2", publish=True)
    source.rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", {"name": f"{source.prefix} renamed"})
    source.run("backup", tmp_path)
    remove_local_state()
    source.run("apply", tmp_path, "--yes", "--publish", "--profile=production")
    assert [workflow["name"] for workflow in target.list_items("workflows")] == [f"{source.prefix} renamed"]
    assert fetch_production_response(target, hook) == "https://example.com/v2"


def test_apply_copy_with_same_node_ids_from_other_directory_keeps_original(key_operator, tmp_path):
    workflow = build_linear_workflow(build_trigger_node())
    for name, exit_code in (("eu", 0), ("us", 1)):
        (tmp_path / name).mkdir()
        content = json.dumps(workflow | {"name": f"{key_operator.prefix} {name}"})
        (tmp_path / name / "orders.json").write_text(content, encoding="utf-8")
        key_operator.run("apply", tmp_path / name, "--yes", exit_code=exit_code)
    assert [item["name"] for item in key_operator.list_items("workflows")] == [f"{key_operator.prefix} eu"]


def test_apply_sdk_file_and_exports_in_fresh_checkouts_uses_git_history(deployer, tmp_path):
    directory = tmp_path / "repository" / "flows"
    directory.mkdir(parents=True)
    hook = build_webhook_node(responseMode="lastNode")

    def write_code(name, text):
        hook_code, response_code = (
            json.dumps(
                {
                    "type": node["type"],
                    "version": node["typeVersion"],
                    "config": {"name": node["name"], "parameters": node["parameters"]},
                }
            )
            for node in (hook, build_response_node(text))
        )
        code = f"export default workflow('a', '{deployer.prefix} {name}').add(trigger({hook_code}))"
        (directory / "code.ts").write_text(f"{code}.to(node({response_code}));", encoding="utf-8")
        commit_files(directory.parent)
        remove_local_state()

    for name, nodes in (("sub", []), ("caller", [build_call_node("IdOfsub")])):
        export = build_linear_workflow(build_trigger_node(), *nodes, name=f"{deployer.prefix} {name}", id=f"IdOf{name}")
        export |= {"active": False, "meta": {}, "tags": [{"id": "1", "name": deployer.prefix}], "pinData": {}}
        (directory / f"{name}.json").write_text(json.dumps(export), encoding="utf-8")
    write_code("code", "one")
    deployer.run("apply", directory, "--yes", "--publish")
    [caller], [sub], [created] = map(deployer.find_workflows, ("caller", "sub", "code"))
    assert caller["nodes"][1]["parameters"]["workflowId"]["value"] == sub["id"]
    assert ([tag["name"] for tag in sub["tags"]], sub["activeVersionId"]) == ([deployer.prefix], None)
    assert fetch_production_response(deployer, hook) == "one"
    assert "Nothing to change" in deployer.run("apply", directory, "--publish")

    deployer.rest_client.request_editor_api("PATCH", f"/workflows/{created['id']}", {"description": "Kept"})
    write_code("renamed", "two")
    deployer.run("apply", directory, "--yes", "--publish")
    [renamed] = deployer.find_workflows("renamed")
    assert (renamed["id"], renamed["description"]) == (created["id"], "Kept")
    assert fetch_production_response(deployer, hook) == "two"

    save_response_text(deployer, created["id"], "a colleague's draft")
    write_code("renamed", "three")
    assert "do not know its current draft." in deployer.run("apply", directory, "--yes", "--publish", exit_code=1)


def test_apply_edited_draft_beside_published_graph_says_it_is_not_live(key_operator, tmp_path):
    workflow_id, hook = create_live_workflow(key_operator)
    save_response_text(key_operator, workflow_id, "draft")
    key_operator.run("backup", tmp_path / "both")
    edit_backup_file(tmp_path / "both", "live", change_response_text)
    assert "does not go live" in key_operator.run("apply", tmp_path / "both", "--yes", "--publish")
    assert fetch_production_response(key_operator, hook) == "old"
    key_operator.run("backup", tmp_path / "one", "--published")
    [saved] = (json.loads(file.read_bytes()) for file in tmp_path.glob("one/workflows/*"))
    assert (saved["published"], saved["nodes"][1]["parameters"]) == (True, build_response_node("old")["parameters"])


def test_backup_with_key_without_table_and_tag_scopes_saves_workflows_and_keeps_files(
    deployer, create_operator, tmp_path
):
    deployer.create_table("customers", {"email": "string"}, [{"email": "a@example.com"}])
    deployer.run("backup", tmp_path / "none", "--rows=none")
    assert b"a@example.com" not in b"".join(read_files(tmp_path / "none").values())
    deployer.run("backup", tmp_path / "all")
    before = read_files(tmp_path / "all")
    deployer.create_workflow("one", build_linear_workflow(build_trigger_node()))
    scopes = deployer.rest_client.request_editor_api("GET", "/api-keys/scopes")
    body = {
        "label": deployer.prefix,
        "expiresAt": None,
        "scopes": [scope for scope in scopes if scope.startswith("workflow:")],
    }
    key = deployer.rest_client.request_editor_api("POST", "/api-keys", body)
    try:
        limited = type(deployer)(replace(deployer.instance, api_key=key["rawApiKey"]), None, False, deployer.prefix)
        output = limited.run("backup", tmp_path / "all")
    finally:
        deployer.rest_client.request_editor_api("DELETE", f"/api-keys/{key['id']}")
    assert ("1 workflow" in output, "left out: data tables" in output, "left out: tags" in output) == (True,) * 3
    del before["n8nwright-backup.json"]
    assert before.items() < read_files(tmp_path / "all").items()


def test_apply_killed_during_rows_and_creation_completes_on_restart(deployer, tmp_path):
    deployer.create_table("rows", {"text": "string"}, [{"text": f"{number}" * 200_000} for number in range(3)])
    sub_id = deployer.create_workflow("sub", build_linear_workflow(build_trigger_node()), publish=True)
    deployer.create_workflow(
        "caller", build_linear_workflow(build_webhook_node(), build_call_node(sub_id)), publish=True
    )
    deployer.run("backup", tmp_path / "a")
    deployer.delete_all()
    command = [sys.executable, "-m", "n8nwright", "apply", tmp_path / "a", "--yes", "--publish"]
    for path in ("/rows", "/workflows"):
        with start_proxy(deployer.instance.url) as proxy:
            proxy.add_rule("POST", path, lambda call: (proxy.send_upstream(call.exchange), process.kill()))
            with subprocess.Popen(command, env=build_environment(deployer.instance, N8N_URL=proxy.url)) as process:
                assert process.wait() != 0
    remove_local_state()
    deployer.run("apply", tmp_path / "a", "--yes", "--publish")
    deployer.run("backup", tmp_path / "b")
    assert read_files(tmp_path / "b") == read_files(tmp_path / "a")
