"""Tests of `check`, `diff`, environments, fingerprints and profile variables, without n8n."""

import json
import shutil
import subprocess
from unittest.mock import AsyncMock, Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.admin.backup import history, storage, tables
from n8nwright.admin.backup.environments import ENVIRONMENTS_FILE, load_environments
from n8nwright.admin.backup.fingerprints import build_fingerprint
from n8nwright.admin.backup.model import Backup, BackupWorkflow
from n8nwright.admin.backup.target import TargetInstance, resolve_workflow
from n8nwright.admin.profiles.resolver import resolve_instance, resolve_profile
from n8nwright.cli import progress
from n8nwright.common.paths import write_atomically
from n8nwright.errors import N8nwrightError
from n8nwright.services.catalog_loading.provider import NodeCatalogProvider
from tests.admin.conftest import SAMPLES
from tests.support.backups import edit_backup_file, read_files
from tests.support.catalog import WIDGET_NODE_TYPE, build_small_catalog
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node

ENVIRONMENTS = SAMPLES / "environments-format-1.toml"


@pytest.fixture
def backup(home):
    return shutil.copytree(SAMPLES / "backup-format-1", home / "n8n backup")


def convert_node(text, environment):
    node = build_node("Call", "httpRequest", 4.2, {"url": text}, credentials={"httpHeaderAuth": {"name": "CRM (test)"}})
    workflow = BackupWorkflow.model_validate({"name": "a", "nodes": [node], "connections": {}})
    return load_environments(ENVIRONMENTS).convert_workflow(workflow, environment).nodes[0]


def test_check_backup_with_references_is_clean(run_cli, backup):
    assert "3 workflows, 0 errors, 0 warnings, 0 to set up" in run_cli("check", backup, "--fix")
    assert read_files(backup) == read_files(SAMPLES / "backup-format-1")


@pytest.mark.parametrize(("value", "error_count"), [("{$workflow: 'Sub'}", 0), ("{$dataTable: 'Sub'}", 1)])
def test_check_sdk_file_accepts_only_valid_reference_by_name(run_cli, home, value, error_count):
    (path := home / "main.js").write_text(
        "const start = trigger({type: 'n8n-nodes-base.manualTrigger', version: 1, config: {name: 'Start'}});\n"
        "const call = node({type: 'n8n-nodes-base.executeWorkflow', version: 1.2, config: {name: 'Call',\n"
        f"  parameters: {{workflowId: {{__rl: true, mode: 'id', value: {value}}}}}}}}});\n"
        "export default workflow('main', 'Main').add(start).to(call);\n",
        encoding="utf-8",
    )
    assert f"1 workflow, {error_count} error" in run_cli("check", path, exit_code=error_count)


def test_check_error_in_published_graph_is_located_in_sarif(run_cli, backup, home):
    workflow = build_linear_workflow(
        build_webhook_node(), build_node("Call", "httpRequest", 4.2, {"url": "={{ 1 + }}"})
    )
    graph = {key: workflow[key] for key in ("nodes", "connections")}
    draft = build_linear_workflow(build_webhook_node(), build_node("Call", "noOp"))
    text = json.dumps({**draft, "published": graph}, indent=2)
    (backup / "workflows" / "new.json").write_text(text, encoding="utf-8")
    assert "In the published graph" in run_cli("check", backup, "--sarif", "out/check.sarif", exit_code=1)
    [run] = json.loads((home / "out" / "check.sarif").read_bytes())["runs"]
    [result] = run["results"]
    location = result["locations"][0]["physicalLocation"]
    assert (result["level"], location["artifactLocation"]["uri"]) == ("error", "n8n%20backup/workflows/new.json")
    assert location["region"]["startLine"] == text.count("\n", 0, text.rindex('"name": "Call"')) + 1
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]]


def test_check_backup_that_apply_rejects_exits_1(run_cli, backup):
    edit_backup_file(backup, "sample-orders", lambda table: table["rows"][0].update(size=1))
    assert "rows[0] has 'size'" in run_cli("check", backup, exit_code=1)


def test_check_parent_directory_reports_invalid_environments_file(run_cli, backup, home):
    (backup / ENVIRONMENTS_FILE).write_text("[values]", encoding="utf-8")
    assert "its first line must be `format = 1`" in run_cli("check", home, exit_code=1)


def test_load_backup_with_markdown_fence_names_cause(backup):
    (backup / "workflows" / "new.json").write_text('```json\n{"nodes": [], "connections": {}}\n```', encoding="utf-8")
    with pytest.raises(N8nwrightError, match="line 1, column 1: remove the ``` lines"):
        storage.load_backup(backup)


def test_load_backup_with_code_without_import_reads_only_workflows(backup):
    code = "const start = trigger({type: 'n8n-nodes-base.manualTrigger', version: 1, config: {}});"
    code += "const flow = workflow('a', 'Code').add(start); export default flow;"
    (backup / "flow.ts").write_text(code, encoding="utf-16")
    (backup / "eslint.config.js").write_text("export default [];", encoding="utf-8")
    workflows = storage.load_backup(backup).workflows
    assert (len(workflows), workflows[0].name, workflows[0].published) == (4, "Code", False)


def test_load_backup_from_part_or_parent_of_backup_is_refused(backup, home):
    for directory in (backup / "workflows", home):
        with pytest.raises(N8nwrightError, match="belong to the backup in"):
            storage.load_backup(directory)


@pytest.mark.parametrize(
    ("text", "environment", "expected"),
    [
        ("https://api.example.com/sandbox/v1", "production", "https://api.example.com/v1"),
        ("https://api.example.com/sandbox/v1", "test", "https://api.example.com/sandbox/v1"),
        ("={{ ['C01', 'C012', 'XC01'] }}", "production", "={{ ['C02', 'C012', 'XC01'] }}"),
    ],
)
def test_convert_workflow_with_format_1_sample_replaces_whole_values(text, environment, expected):
    node = convert_node(text, environment)
    assert node["parameters"]["url"] == expected
    assert node["credentials"]["httpHeaderAuth"]["name"] == {"test": "CRM (test)", "production": "CRM"}[environment]


@given(st.lists(st.sampled_from(["C01", "C012", "https://api.example.com/sandbox", "é", "\\1"]), max_size=6))
def test_convert_workflow_to_other_environment_and_back_is_lossless(words):
    text = " ".join(words)
    assert convert_node(convert_node(text, "production")["parameters"]["url"], "test")["parameters"]["url"] == text


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ('a = { test = "x", production = "y" }\nb = { test = "z" }', "values.b has no text for the environment prod"),
        ('a = { test = "x", production = "y" }\nb = { test = "x", production = "z" }', "ambiguous"),
        ('a = { test = "x", production = "{{ $env.KEY }}" }', "reads as syntax"),
        ("a = { test = 1, production = 2 }", "non-empty string"),
        ("a = ", "cannot be used"),
    ],
)
def test_load_environments_with_invalid_entry_names_cause(tmp_path, entries, cause):
    (file := tmp_path / ENVIRONMENTS_FILE).write_text(f"format = 1\n[values]\n{entries}", encoding="utf-8")
    with pytest.raises(N8nwrightError, match=cause):
        load_environments(file)


@pytest.mark.parametrize(
    ("credential_id", "blocking_reason"), [("7", None), (None, "node 'Call/Tell' has no credential")]
)
def test_resolve_workflow_json_without_credential_list_needs_id(credential_id, blocking_reason):
    telegram_node = build_node("Tell", "telegram", credentials={"telegramApi": {"id": credential_id, "name": "Bot"}})
    parameters = {"source": "parameter", "workflowJson": json.dumps(build_linear_workflow(telegram_node))}
    nodes = [build_node("Call", "executeWorkflow", 1.2, parameters)]
    workflow = BackupWorkflow(name="Main", nodes=nodes, connections={}, published=True)
    target = Mock(TargetInstance, credentials=None, project_id="project")
    desired = resolve_workflow(target, workflow, None)
    assert json.loads(desired.draft["nodes"][0]["parameters"]["workflowJson"])["nodes"][0] == telegram_node
    assert desired.blocking_reason == blocking_reason


def test_stored_records_in_format_1_are_read(tmp_path):
    shutil.copy(SAMPLES / "history-format-1.json", tmp_path / history.HISTORY_FILE)
    versions = history.load_history(tmp_path)
    # Stored hashes stay valid only as long as the same content has the same fingerprint.
    for workflow in storage.load_backup(SAMPLES / "backup-format-1").workflows:
        assert build_fingerprint(workflow) in versions[workflow.name]
    applied = history.AppliedVersion(directory="/srv/n8n-backup", name="Orders", fingerprint={"draft": "0123456789ab"})
    for store, name, expected in (
        (history.APPLIED_VERSIONS, "applied-versions", applied),
        (tables.UNFINISHED_FILLS, "table-fills", tables.UnfinishedFill(row_count=2)),
    ):
        write_atomically(store.get_path("5QVtc9UjrmMgHK1f"), (SAMPLES / f"{name}-format-1.json").read_bytes())
        assert store.read_records("5QVtc9UjrmMgHK1f") == [expected]


def test_diff_export_and_sdk_file_shows_parameter_without_secret(run_cli, home):
    parameters = {"url": "https://a.example/v1", "jsonHeaders": '{"apiKey": "k7Gq29xLpWm4Zr81TbVc"}'}
    export = build_linear_workflow(build_node("Call", "httpRequest", 4.2, parameters), name="A", id="1", tags=[])
    (home / "a.json").write_text(json.dumps(export), encoding="utf-8")

    def write_code(**changes):
        config = json.dumps({"name": "Call", "parameters": parameters | changes})
        node = f"node({{type: 'n8n-nodes-base.httpRequest', version: 4.2, config: {config}}})"
        (home / "a.ts").write_text(f"export default workflow('a', 'A').add({node});", encoding="utf-8")

    write_code()
    assert run_cli("diff", "a.json", "a.ts") == "No differences.\n"
    write_code(url="https://a.example/v2", jsonHeaders="{}")
    output = run_cli("diff", "a.json", "a.ts", exit_code=1)
    assert '~ node \'Call\' parameters.url: "https://a.example/v1" -> "https://a.example/v2"' in output
    assert "k7Gq29" not in output


@pytest.mark.parametrize(("has_login", "expected_index"), [(True, 3), (False, 1)])
def test_diff_sdk_file_with_community_node_locates_error_output(run_cli, home, monkeypatch, has_login, expected_index):
    catalog = build_small_catalog(home, [WIDGET_NODE_TYPE | {"outputs": ["main"] * 3}])
    monkeypatch.setattr(NodeCatalogProvider, "get_catalog", AsyncMock(return_value=catalog))
    login = {"N8N_EMAIL": "owner@example.com", "N8N_PASSWORD": "password"} if has_login else {}
    for name, value in {"N8N_URL": "https://n8n.example", "N8N_API_KEY": "key", **login}.items():
        monkeypatch.setenv(name, value)
    source = f"node({{type: '{WIDGET_NODE_TYPE['name']}', version: 2, config: {{onError: 'continueErrorOutput'}}}})"
    handler = "node({type: 'n8n-nodes-base.noOp', version: 1})"
    chains = {"a": f"{source}.output({expected_index}).to({handler})", "b": f"{source}.onError({handler})"}
    for name, chain in chains.items():
        (home / name).mkdir()
        (home / name / "flow.ts").write_text(f"export default workflow('a', 'A').add({chain});", encoding="utf-8")
    for operands in (("a", "b"), ("a/flow.ts", "b/flow.ts")):
        output = run_cli("diff", *operands)
        assert output.endswith("No differences.\n")
        assert output.count("are unknown, so .onError() is connected to output 1") == (not has_login)


@pytest.mark.parametrize("has_earlier_backup", [False, True])
def test_backup_beside_sdk_file_of_same_workflow_writes_hidden_file(run_cli, home, monkeypatch, has_earlier_backup):
    stored = BackupWorkflow(name="A", nodes=[build_node("Hotfix", "noOp")], connections={})
    monkeypatch.setattr(progress, "run_with_admin_client", lambda *_: Backup([stored], [], []))
    monkeypatch.setenv("N8N_URL", "https://n8n.example")
    monkeypatch.setenv("N8N_API_KEY", "key")
    (directory := home / "flows").mkdir()
    if has_earlier_backup:
        run_cli("backup", directory)
    code = (
        "export default workflow('a', 'A').add(node({type: 'n8n-nodes-base.noOp', version: 1, config: {name: 'Own'}}));"
    )
    (directory / "a.ts").write_text(code, encoding="utf-8")

    assert "`apply` reads workflow 'A' from" in run_cli("backup", directory)
    [workflow], [hidden_file] = storage.load_backup(directory).workflows, (directory / "workflows").iterdir()
    assert (workflow.nodes[0]["name"], (directory / "a.ts").read_text(encoding="utf-8")) == ("Own", code)
    assert json.loads(hidden_file.read_bytes())["nodes"] == stored.nodes
    assert (build_fingerprint(stored) in history.load_history(directory).get("A", [])) == has_earlier_backup
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Add workflows"]):
        subprocess.run(["git", *arguments], cwd=directory, check=True, capture_output=True)
    committed_names = {path.name for path, _ in history.iter_committed_files(directory)}
    assert committed_names & {"a.ts", hidden_file.name} == {"a.ts"}

    (directory / "a.ts").unlink()
    run_cli("backup", directory)
    assert (storage.load_backup(directory).workflows, hidden_file.exists()) == ([stored], False)


def test_diff_directories_lists_removed_workflow_and_added_column(run_cli, backup):
    next(backup.glob("workflows/*-2.json")).unlink()
    edit_backup_file(backup, "sample-orders", lambda table: table["columns"].append({"name": "n", "type": "date"}))
    assert run_cli("diff", SAMPLES / "backup-format-1", backup, exit_code=1).splitlines() == [
        "- workflow 'Sample: tell Zoë' #2",
        "~ data table 'Sample orders'",
        "    + column 'n': \"date\"",
    ]


def test_resolve_profile_from_variables_needs_no_keyring(monkeypatch, sample_profiles):
    monkeypatch.setattr("n8nwright.admin.profiles.secret_store.load_secrets", None)
    monkeypatch.setenv("N8N_URL", "https://other.example")
    monkeypatch.setenv("N8N_API_KEY", "other-key")
    monkeypatch.setenv("N8NWRIGHT_PROFILE_EU_TEST_URL", "https://eu.example")
    with pytest.raises(N8nwrightError, match="EU_TEST_API_KEY is not"):
        resolve_profile("eu-test")
    monkeypatch.setenv("N8NWRIGHT_PROFILE_EU_TEST_API_KEY", "eu-key")
    for instance in (resolve_profile("eu-test"), resolve_instance("eu-test")):
        assert (instance.config.url, instance.config.api_key) == ("https://eu.example", "eu-key")
    # The variables override the profile, so its name must not select an environment.
    assert resolve_instance("prod").profile_name is None
