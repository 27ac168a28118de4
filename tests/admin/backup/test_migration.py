"""Tests of applying a backup to another instance, and of restoring it to the same one."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.backups import read_files
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)
from tests.support.servers.proxy import start_proxy

SAMPLE_BACKUP = Path(__file__).parents[1] / "samples" / "backup-format-1"
SECRET = "1:not-a-real-token"


def build_locator(value):
    return {"__rl": True, "mode": "list", "value": value, "cachedResultUrl": f"/workflow/{value}"}


def build_call_node(name, workflow_id):
    return build_node(name, "executeWorkflow", 1.2, {"workflowId": build_locator(workflow_id)})


def build_trigger_node():
    return build_node("Start", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"})


def create_bot_credential(operator):
    return operator.rest_client.create_credential("telegramApi", {"accessToken": SECRET}, f"{operator.prefix} bot")[
        "id"
    ]


def populate_source_instance(source):
    rows = [{"n": 1.5, "s": "é\n", "b": True, "d": "2026-01-02T03:04:05.000Z"}, {"n": 2}, {"n": 2}]
    table = source.create_table("orders", {"s": "string", "n": "number", "b": "boolean", "d": "date"}, rows)
    error_workflow = source.create_workflow(
        "errors", build_linear_workflow(build_node("Error", "errorTrigger")), publish=True
    )
    source.create_workflow(
        "sub", build_linear_workflow(build_trigger_node(), build_set_node("Other", a="1")), available=False
    )
    subworkflow = source.create_workflow(
        "sub", build_linear_workflow(build_trigger_node(), build_set_node("Wanted", a="2")), publish=True
    )
    credentials = {"telegramApi": {"id": create_bot_credential(source), "name": "its old name"}}
    nodes = [
        build_webhook_node(),
        build_call_node("Call", subworkflow),
        build_node("Rows", "dataTable", 1, {"operation": "get", "dataTableId": build_locator(table)}),
        build_node("Tell", "telegram", 1.2, {"chatId": "1", "text": "hi"}, credentials=credentials),
    ]
    tag = source.rest_client.request_public_api("POST", "/tags", {"name": f"{source.prefix} tag"})["id"]
    settings = {"errorWorkflow": error_workflow, "timezone": "Asia/Tokyo", "binaryMode": "separate"}
    fields = {"description": "The main one", "tags": [tag], "pinData": {"Hook": [{"json": {"a": 1}}]}}
    main = source.create_workflow("a main", build_linear_workflow(*nodes, settings=settings, **fields), publish=True)
    draft = build_linear_workflow(*nodes, build_set_node("Draft only", a="3"))
    source.rest_client.request_editor_api(
        "PATCH", f"/workflows/{main}", {key: draft[key] for key in ("nodes", "connections")}
    )
    caller_settings = {"callerPolicy": "workflowsFromAList", "callerIds": main}
    archived = source.create_workflow(
        'CON: <old>/..\\"?* ',
        build_linear_workflow(build_trigger_node(), build_call_node("Loop", main), settings=caller_settings),
    )
    source.rest_client.request_public_api("POST", f"/workflows/{archived}/archive")
    return [table, error_workflow, subworkflow, main, archived, tag, credentials["telegramApi"]["id"]]


def test_apply_to_other_version_remaps_ids_and_round_trips(operator, create_operator, other_instance, tmp_path):
    source, target = operator, create_operator(other_instance, operator.login)
    source_ids = populate_source_instance(source)
    assert "5 workflows, 1 tag and 1 data table" in source.run("backup", tmp_path / "a")
    text = b"".join(read_files(tmp_path / "a").values()).decode()
    assert [value for value in (*source_ids, SECRET, source.instance.api_key) if value in text] == []
    assert "written: 0, removed: 0" in source.run("backup", tmp_path / "a")
    assert "Nothing to change" in source.run("apply", tmp_path / "a", "--publish")

    credential = create_bot_credential(target)
    assert "Creating workflows: 5/5" in target.run("apply", tmp_path / "a", "--yes")
    assert [workflow["activeVersionId"] for workflow in target.list_items("workflows")] == [None] * 5
    [main], [error_workflow], [_, subworkflow] = (
        target.find_workflows("main"),
        target.find_workflows("errors"),
        target.find_workflows("sub"),
    )
    _, call, rows, telegram_node, _ = main["nodes"]
    assert (subworkflow["nodes"][1]["name"], call["parameters"]["workflowId"]) == (
        "Wanted",
        build_locator(subworkflow["id"]),
    )
    assert rows["parameters"]["dataTableId"]["value"] == target.list_items("data-tables")[0]["id"]
    assert telegram_node["credentials"] == {"telegramApi": {"id": credential, "name": f"{target.prefix} bot"}}
    assert main["settings"]["errorWorkflow"] == error_workflow["id"]

    assert target.run("apply", tmp_path / "a", "--yes", "--publish").count("PUBLISH") == 3
    with start_proxy(target.instance.url) as proxy:
        assert "Nothing to change" in target.run("apply", tmp_path / "a", "--yes", "--publish", url=proxy.url)
    assert {exchange.method for exchange in proxy.exchanges if "/login" not in exchange.target} == {"GET"}
    target.run("backup", tmp_path / "b")
    assert read_files(tmp_path / "b") == read_files(tmp_path / "a")
    source.rest_client.request_public_api("DELETE", f"/credentials/{source_ids[-1]}")
    target.rest_client.request_public_api("DELETE", f"/credentials/{credential}")


@pytest.mark.parametrize("login", [False, True])
def test_apply_format_1_sample_as_member_round_trips(instance, get_rest_client, create_operator, login, tmp_path):
    member = create_operator(get_rest_client(instance).create_member(instance), login, prefix="Sample")
    member.delete_all = lambda: None
    shutil.copytree(SAMPLE_BACKUP, tmp_path / "a")
    member.run("apply", tmp_path / "a", "--yes")
    member.run("backup", tmp_path / "b")
    assert read_files(tmp_path / "b") == read_files(SAMPLE_BACKUP)


def test_apply_duplicate_names_restores_only_missing_workflow(operator, tmp_path):
    ids = [
        operator.create_workflow("twin", build_linear_workflow(build_trigger_node(), build_set_node("Set", a=value)))
        for value in "123"
    ]
    operator.create_workflow("caller", build_linear_workflow(build_webhook_node(), build_call_node("Call", ids[0])))
    operator.run("backup", tmp_path)
    operator.delete_workflow(operator.rest_client.get_workflow(ids[0]))
    operator.create_workflow("newer", build_linear_workflow(build_webhook_node()))
    untouched = [operator.rest_client.get_workflow(workflow_id) for workflow_id in ids[1:]] + operator.find_workflows(
        "newer"
    )
    assert "Done: 2 of 2 changes" in operator.run("apply", tmp_path, "--yes")
    *others, restored = operator.find_workflows("twin")
    assert others + operator.find_workflows("newer") == untouched
    assert restored["nodes"][1]["parameters"] == build_set_node("Set", a="1")["parameters"]
    assert operator.find_workflows("caller")[0]["nodes"][1]["parameters"]["workflowId"]["value"] == restored["id"]
    assert "Nothing to change" in operator.run("apply", tmp_path)


def test_apply_ambiguous_duplicate_names_changes_nothing(key_operator, tmp_path):
    key_operator.create_workflow("twin", build_linear_workflow(build_webhook_node()))
    key_operator.create_workflow("other", build_linear_workflow(build_webhook_node()))
    key_operator.run("backup", tmp_path)
    key_operator.delete_all()
    for _ in range(2):
        key_operator.create_workflow("twin", build_linear_workflow(build_webhook_node()))
    assert "do not distinguish them" in key_operator.run("apply", tmp_path, "--yes", exit_code=1)
    assert key_operator.find_workflows("other") == []


def test_apply_credential_of_other_user_is_not_assigned(key_operator, get_rest_client, tmp_path):
    name = generate_unique_name("theirs ")
    member = get_rest_client(key_operator.rest_client.create_member(key_operator.instance))
    member.create_credential("telegramApi", {"accessToken": SECRET}, name)
    telegram_node = build_node("Tell", "telegram", 1.2, credentials={"telegramApi": {"id": None, "name": name}})
    key_operator.create_workflow("main", build_linear_workflow(build_webhook_node(), telegram_node))
    key_operator.run("backup", tmp_path)
    key_operator.delete_all()
    assert f"has no telegramApi credentials named '{name}'" in key_operator.run("apply", tmp_path, "--yes")
    assert key_operator.find_workflows("main")[0]["nodes"][1]["credentials"]["telegramApi"]["id"] is None


def test_apply_credential_in_workflow_json_is_linked_by_name(key_operator, tmp_path):
    old_id, name = create_bot_credential(key_operator), f"{key_operator.prefix} bot"
    credentials = {"telegramApi": {"id": old_id, "name": name}}
    telegram_node = build_node("Tell", "telegram", 1.2, {"chatId": "1", "text": "hi"}, credentials=credentials)
    workflow_json = json.dumps(build_linear_workflow(build_trigger_node(), telegram_node))
    call_node = build_node("Call", "executeWorkflow", 1.2, {"source": "parameter", "workflowJson": workflow_json})
    key_operator.create_workflow("main", build_linear_workflow(build_webhook_node(), call_node))
    key_operator.run("backup", tmp_path)
    assert old_id not in str(read_files(tmp_path))
    assert "Nothing to change" in key_operator.run("apply", tmp_path, "--yes")

    key_operator.delete_all()
    key_operator.rest_client.request_public_api("DELETE", f"/credentials/{old_id}")
    assert f"has no telegramApi credentials named '{name}'" in key_operator.run("apply", tmp_path, "--dry-run")
    new_id = create_bot_credential(key_operator)
    key_operator.run("apply", tmp_path, "--yes")
    applied_json = key_operator.find_workflows("main")[0]["nodes"][1]["parameters"]["workflowJson"]
    assert json.loads(applied_json) == json.loads(workflow_json.replace(old_id, new_id))


def test_backup_warns_of_literal_secrets_and_ids_and_preserves_external_ids(key_operator, tmp_path):
    subworkflow = key_operator.create_workflow("sub", build_linear_workflow(build_trigger_node()))
    github = build_node("Dispatch", "github", 1.1, {"workflowId": build_locator("161335")})
    literal_node = build_set_node("Typed", apiKey=f"sk-{generate_unique_name() * 3}", target=subworkflow)
    key_operator.create_workflow("main", build_linear_workflow(build_webhook_node(), github, literal_node))
    output = key_operator.run("backup", tmp_path)
    assert f"typed or pinned into '{key_operator.prefix} main'" in output
    assert "cannot remap the id of a workflow or data table that is typed into node 'Typed'" in output
    key_operator.delete_all()
    assert "neither in the backup nor here" not in key_operator.run("apply", tmp_path, "--yes")
    assert key_operator.find_workflows("main")[0]["nodes"][1]["parameters"] == github["parameters"]
