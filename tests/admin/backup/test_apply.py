"""Tests of the confirmation, publishing rules and interruption recovery of `apply`."""

import json

import pytest

from n8nwright.cli import progress
from n8nwright.common.connection import InstanceConfig
from tests.support.backups import edit_backup_file, read_files
from tests.support.instances import VERSIONS
from tests.support.rest_client import build_linear_workflow, build_node, build_set_node, build_webhook_node
from tests.support.servers.proxy import drop_response, forward_request, respond_with, start_proxy


def build_response_node(text):
    return build_set_node("Answer", text=text)


def change_response_text(workflow):
    workflow["nodes"][1]["parameters"] = build_response_node("new")["parameters"]


def fetch_production_response(operator, hook):
    return operator.rest_client.http.post(f"/webhook/{hook['parameters']['path']}").json()["text"]


def build_call_node(workflow_id):
    return build_node(
        "Call", "executeWorkflow", 1.2, {"workflowId": {"__rl": True, "mode": "id", "value": workflow_id}}
    )


def build_trigger_node():
    return build_node("Start", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"})


def test_apply_without_confirmation_writes_nothing(key_operator, tmp_path):
    key_operator.create_workflow("one", build_linear_workflow(build_webhook_node()))
    key_operator.run("backup", tmp_path)
    key_operator.delete_all()
    step = f"create workflow '{key_operator.prefix} one'"
    assert step in key_operator.run("apply", tmp_path, "--dry-run", "--yes")
    for user_input in ("n\n", "\n", ""):
        output = key_operator.run("apply", tmp_path, stdin=user_input, exit_code=1)
        assert output.index(step) < output.index("Make 1 change to")
        assert "Nothing was changed" in output
    with progress.lock_apply(InstanceConfig(key_operator.instance.url, "key")):
        assert "Another `n8nwright apply`" in key_operator.run("apply", tmp_path, "--yes", exit_code=1)
    assert key_operator.list_items("workflows") == []
    key_operator.run("apply", tmp_path, stdin="y\n")
    assert len(key_operator.list_items("workflows")) == 1


def test_apply_published_version_changes_only_with_publish_flag(operator, tmp_path):
    hook = build_webhook_node(responseMode="lastNode")
    workflow_id = operator.create_workflow(
        "live", build_linear_workflow(hook, build_response_node("old")), publish=True
    )
    before = operator.rest_client.get_workflow(workflow_id)
    has_drafts = operator.login or operator.instance.version != "2.27.4"
    operator.run("backup", tmp_path)

    edit_backup_file(tmp_path, "live", lambda workflow: workflow.update(description="Not versioned"))
    operator.run("apply", tmp_path, "--yes")
    edit_backup_file(tmp_path, "live", change_response_text)
    output = operator.run("apply", tmp_path, "--yes", exit_code=0 if has_drafts else 1)
    assert ("its draft is not saved" in output) != has_drafts
    edit_backup_file(tmp_path, "live", lambda workflow: workflow["settings"].update(timezone="Asia/Tokyo"))
    assert "settings (timezone) would take effect" in operator.run("apply", tmp_path, "--dry-run", exit_code=1)
    assert "settings (timezone) would take effect" in operator.run("apply", tmp_path, "--yes", exit_code=1)
    current = operator.rest_client.get_workflow(workflow_id)
    assert (current["activeVersionId"], current["settings"]) == (before["activeVersionId"], before["settings"])
    assert (current["description"], current["nodes"] != before["nodes"]) == ("Not versioned", has_drafts)
    assert fetch_production_response(operator, hook) == "old"

    operator.run("apply", tmp_path, "--yes", "--publish")
    current = operator.rest_client.get_workflow(workflow_id)
    assert (current["activeVersion"]["nodes"][1]["parameters"]) == build_response_node("new")["parameters"]
    assert current["settings"]["timezone"] == "Asia/Tokyo"

    edit_backup_file(tmp_path, "live", lambda workflow: workflow.update(published=False, archived=True))
    assert "that would unpublish it" in operator.run("apply", tmp_path, "--yes", "--publish", exit_code=1)
    assert operator.rest_client.get_workflow(workflow_id) == current


def test_apply_failed_activation_keeps_previous_version_published(operator, tmp_path):
    hook = build_webhook_node(responseMode="lastNode")
    workflow_id = operator.create_workflow(
        "live", build_linear_workflow(hook, build_response_node("old")), publish=True
    )
    version_id = operator.rest_client.get_workflow(workflow_id)["activeVersionId"]
    operator.run("backup", tmp_path)
    rule = {"interval": [{"field": "cronExpression", "expression": "not a rule"}]}
    edit_backup_file(
        tmp_path,
        "live",
        lambda workflow: workflow["nodes"].append(build_node("At", "scheduleTrigger", 1.2, {"rule": rule})),
    )
    # The newest n8n reports a failed trigger only through the editor API.
    is_failure_reported = operator.login or operator.instance.version == "2.27.4"
    output = operator.run(
        "apply", tmp_path, "--yes", "--publish", "--skip-validation", exit_code=1 if is_failure_reported else 0
    )
    if is_failure_reported:
        assert f"version {version_id} is live again" in output or f"Version {version_id} is still live" in output
        assert operator.rest_client.get_workflow(workflow_id)["activeVersionId"] == version_id
    assert fetch_production_response(operator, hook) == "old"


def test_apply_unpublishable_sub_workflow_blocks_publishing_caller(key_operator, tmp_path):
    subworkflow = key_operator.create_workflow(
        "sub", build_linear_workflow(build_trigger_node(), build_response_node("old")), publish=True
    )
    key_operator.create_workflow(
        "caller",
        build_linear_workflow(build_webhook_node(), build_response_node("old"), build_call_node(subworkflow)),
        publish=True,
    )
    key_operator.run("backup", tmp_path)
    published_version_ids = [workflow["activeVersionId"] for workflow in key_operator.list_items("workflows")]
    telegram_node = build_node("Tell", "telegram", 1.2, credentials={"telegramApi": {"name": "Missing here"}})
    edit_backup_file(tmp_path, "sub", lambda workflow: workflow["nodes"].append(telegram_node))
    edit_backup_file(tmp_path, "caller", change_response_text)
    output = key_operator.run("apply", tmp_path, "--yes", "--publish", exit_code=1)
    assert "not published, since node 'Tell' has no credential" in output
    assert f"not published, since it calls '{key_operator.prefix} sub'" in output
    assert [workflow["activeVersionId"] for workflow in key_operator.list_items("workflows")] == published_version_ids


def test_apply_concurrent_edit_is_preserved(key_operator, tmp_path, monkeypatch):
    workflow_id = key_operator.create_workflow(
        "one", build_linear_workflow(build_webhook_node(), build_response_node("old"))
    )
    key_operator.run("backup", tmp_path)
    edit_backup_file(tmp_path, "one", change_response_text)
    concurrent_edit = {
        key: value
        for key, value in build_linear_workflow(build_webhook_node(), build_response_node("theirs")).items()
        if key != "name"
    }
    monkeypatch.setattr(
        "click.confirm",
        lambda _: key_operator.rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", concurrent_edit),
    )
    assert "changed in n8n after the plan" in key_operator.run("apply", tmp_path, exit_code=1)
    assert key_operator.rest_client.get_workflow(workflow_id)["nodes"] == concurrent_edit["nodes"]


def test_apply_reverts_added_settings_tags_pin_data_and_description(operator, tmp_path):
    workflow_id = operator.create_workflow("one", build_linear_workflow(build_webhook_node()), available=False)
    operator.run("backup", tmp_path / "a")
    tag = operator.rest_client.request_public_api("POST", "/tags", {"name": operator.prefix})["id"]
    settings = {"availableInMCP": True, "timezone": "Asia/Tokyo", "executionTimeout": 5, "errorWorkflow": workflow_id}
    added_fields = {"description": "d", "tags": [tag], "pinData": {"Hook": [{"json": {}}]}, "settings": settings}
    operator.rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", added_fields)
    operator.rest_client.request_public_api("POST", f"/workflows/{workflow_id}/archive")
    output = operator.run("apply", tmp_path / "a", "--yes", exit_code=1)
    assert "its current description, pin data, tags, archived state, setting " in output
    operator.run("apply", tmp_path / "a", "--yes", "--force")
    operator.rest_client.request_public_api("DELETE", f"/tags/{tag}")
    operator.run("backup", tmp_path / "b")
    assert read_files(tmp_path / "b") == read_files(tmp_path / "a")


def test_apply_edited_row_is_neither_changed_nor_duplicated(create_operator, instance, tmp_path):
    operator = create_operator(instance, False)
    table = operator.create_table(
        "orders", {"n": "number", "state": "string"}, [{"n": n, "state": "open"} for n in range(260)]
    )
    operator.run("backup", tmp_path)

    def change_row(method, action, number, **body_fields):
        row_filter = {"type": "and", "filters": [{"columnName": "n", "condition": "eq", "value": number}]}
        body, query = (
            ({"filter": row_filter, **body_fields}, {})
            if body_fields
            else (None, {"filter": json.dumps(row_filter, separators=(",", ":"))})
        )
        operator.rest_client.request_public_api(method, f"/data-tables/{table}/rows/{action}", body, **query)

    change_row("DELETE", "delete", 255)
    assert "Nothing to change" in operator.run("apply", tmp_path, "--rows=none")
    assert "is not empty" in operator.run("apply", tmp_path, "--yes", exit_code=1)
    assert "add 1 row\n" in operator.run("apply", tmp_path, "--yes", "--rows=missing")
    change_row("PATCH", "update", 7, data={"state": "paid"})
    edit_backup_file(tmp_path, "orders", lambda table: table["columns"].append({"name": "note", "type": "string"}))
    assert "Would not be applied:\n  data table" in operator.run("apply", tmp_path, "--dry-run", exit_code=1)
    operator.run("apply", tmp_path, "--dry-run", "--rows=none")
    output = operator.run("apply", tmp_path, "--yes", exit_code=1)
    assert ": add column note\n" in output
    assert "Not applied:\n  data table" in output
    assert "lacks 1 row of the backup, but is not empty" in output
    assert "add 1 row\n" in operator.run("apply", tmp_path, "--yes", "--rows=missing")
    assert "Nothing to change" in operator.run("apply", tmp_path, "--rows=missing")
    edit_backup_file(tmp_path, "orders", lambda table: table["columns"][2].update(type="date"))
    assert "is a date in the backup and a string here" in operator.run("apply", tmp_path, "--yes", exit_code=1)


def test_apply_iso_date_variants_are_normalized_and_added_once(create_operator, instance, tmp_path):
    operator = create_operator(instance, False)
    table = operator.create_table("dates", {"at": "date"})
    operator.run("backup", tmp_path)
    forms = ["2026-01-02 03:04:05", "2026-01-02T08:34:05+0530", "2026-01-02T03:04:05.000400Z", "20260102T030405Z"]
    edit_backup_file(tmp_path, "dates", lambda saved: saved.update(rows=[{"at": form} for form in forms]))
    operator.run("apply", tmp_path, "--yes")
    stored = operator.rest_client.request_public_api("GET", f"/data-tables/{table}/rows")["data"]
    assert [row["at"] for row in stored] == ["2026-01-02T03:04:05.000Z"] * 4
    assert "Nothing to change" in operator.run("apply", tmp_path, "--rows=missing")


@pytest.mark.parametrize(
    "failure_handler", [drop_response, respond_with(502, html="Bad gateway")], ids=["done", "not done"]
)
def test_apply_interrupted_at_each_write_converges(key_operator, tmp_path, failure_handler):
    operator = key_operator
    operator.create_table("orders", {"n": "number"}, [{"n": 1}, {"n": 1}])
    tag = operator.rest_client.request_public_api("POST", "/tags", {"name": operator.prefix})["id"]
    first = operator.create_workflow("twin", build_linear_workflow(build_trigger_node(), description="d", tags=[tag]))
    archived_id = operator.create_workflow("twin", build_linear_workflow(build_trigger_node(), build_call_node(first)))
    operator.rest_client.request_public_api("POST", f"/workflows/{archived_id}/archive")
    operator.create_workflow("a caller", build_linear_workflow(build_webhook_node(), build_call_node(first)))
    operator.run("backup", tmp_path / "a")
    operator.delete_all()

    seen_requests, is_down = set(), False

    def fail_first_write_attempt(call):
        nonlocal is_down
        request = (call.exchange.method, call.exchange.target, call.exchange.body)
        if is_down:
            return respond_with(500, html="Down")(call)
        is_down = request[0] != "GET" and request not in seen_requests
        seen_requests.add(request)
        return (failure_handler if is_down else forward_request)(call)

    with start_proxy(operator.instance.url) as proxy:
        proxy.add_rule(None, "", fail_first_write_attempt, times=None)
        attempt_count = 0
        while "Nothing to change" not in operator.run("apply", tmp_path / "a", "--dry-run"):
            is_down, attempt_count = False, attempt_count + 1
            assert attempt_count < 20
            operator.run("apply", tmp_path / "a", "--yes", url=proxy.url, exit_code=None)
    assert attempt_count >= 8
    operator.run("backup", tmp_path / "b")
    assert read_files(tmp_path / "b") == read_files(tmp_path / "a")


def test_apply_unsupported_node_groups_exits_1(create_operator, instance, tmp_path):
    operator = create_operator(instance, False)
    operator.create_workflow(
        "grouped", build_linear_workflow(build_trigger_node(), set_node := build_set_node("Work", a="b"))
    )
    operator.run("backup", tmp_path)
    groups = [{"id": "group", "name": "Group", "nodeIds": [set_node["id"]]}]
    edit_backup_file(tmp_path, "grouped", lambda workflow: workflow.update(nodeGroups=groups))
    is_unsupported = instance.version == min(VERSIONS)
    for option in ("--dry-run", "--yes"):
        output = operator.run("apply", tmp_path, option, exit_code=1 if is_unsupported else 0)
        assert ("node groups are left out" in output) == is_unsupported


def test_apply_save_setting_reset_succeeds_or_exits_1(operator, tmp_path):
    workflow_id = operator.create_workflow(
        "settings", build_linear_workflow(build_trigger_node(), settings={"saveDataSuccessExecution": "none"})
    )
    operator.run("backup", tmp_path)
    edit_backup_file(tmp_path, "settings", lambda workflow: workflow["settings"].pop("saveDataSuccessExecution"))
    output = operator.run("apply", tmp_path, "--yes", exit_code=0 if operator.login else 1)
    is_reset = "saveDataSuccessExecution" not in operator.rest_client.get_workflow(workflow_id)["settings"]
    assert (is_reset, "saveDataSuccessExecution stays 'none'" in output) == (operator.login, not operator.login)
    assert "Nothing to change" not in output
