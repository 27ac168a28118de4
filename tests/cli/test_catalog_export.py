"""Tests of `n8nwright tools` with --toolsets, --n8n, --format and --diff."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from n8nwright import __version__
from n8nwright.cli.main import cli
from n8nwright.server.catalog_versions import iter_schema_changes


def run_cli(*arguments):
    return CliRunner().invoke(cli, arguments)


def list_tools(*options):
    return {tool["name"]: tool for tool in json.loads(run_cli("tools", *options).stdout)["tools"]}


def test_tools_toolsets_option_selects_default_named_or_all():
    default, all_tools = list_tools(), list_tools("--toolsets", "all")
    assert len(default) <= 45 and not [name for name in default if name.startswith("n8n_")]
    tags = {f"n8n_tags_{verb}" for verb in ("list", "create", "get", "update", "delete")}
    assert list_tools("--toolsets", "tags").keys() == tags
    assert list_tools("--toolsets", "default, Tags").keys() == default.keys() | tags < all_tools.keys()
    assert list_tools("--toolsets", "data-tables", "--toolsets", "tags") == list_tools("--toolsets", "tags,data_tables")
    assert "no toolset tagz. Choose from: default, all" in run_cli("tools", "--toolsets", "tagz").stderr
    assert "toolset 'tags', which the operator can add with --toolsets" in run_cli("call", "n8n_tags_list").stderr
    assert "N8N_URL" in run_cli("call", "n8n_tags_list", "--toolsets", "tags").stderr


def test_tools_n8n_option_prints_catalog_of_that_release():
    old, new = list_tools("--n8n", "2.27.4"), list_tools("--n8n", "2.41.1")
    assert "n8n_roles_list" not in old
    assert [
        "startedAfter" in tools_by_name["n8n_executions_list"]["inputSchema"]["properties"]
        for tools_by_name in (old, new)
    ] == [0, 1]
    first_version_by_tool = {"n8n_tags_list": "2.27.4", "n8n_settings_get_otel": "2.34.6", "n8n_roles_list": "2.41.1"}
    assert {name: new[name]["since"] for name in first_version_by_tool} == first_version_by_tool
    assert all(tool["since"] for tool in new.values())
    intermediate_catalog = json.loads(run_cli("tools", "--n8n", "2.30.0").stdout)
    assert (
        intermediate_catalog["catalogVersion"],
        intermediate_catalog["n8nVersion"],
        intermediate_catalog["describedBy"],
    ) == (
        __version__,
        "2.30.0",
        "2.27.4",
    )
    page = run_cli("tools", "--n8n", "2.27.4", "--format", "markdown").stdout
    assert [line[3:] for line in page.splitlines() if line.startswith("## ")] == list(old)


@pytest.mark.parametrize("options", [("--n8n", "2.41.1"), ("--diff", "2.27.4", "2.41.1")])
def test_tools_in_another_process_prints_identical_bytes(options):
    environment = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(
        [sys.executable, "-m", "n8nwright", "tools", *options], env=environment, capture_output=True
    )
    assert result.stdout == run_cli("tools", *options).stdout_bytes != b""


def test_tools_diff_flags_breaking_changes():
    def get_changes(old, new):
        changes = json.loads(run_cli("tools", "--diff", old, new, "--format", "json").stdout)["changes"]
        return {(change["tool"], change["detail"] or change["kind"]): change["breaking"] for change in changes}

    upgrade, downgrade = get_changes("2.27.4", "2.41.1"), get_changes("2.41.1", "2.27.4")
    assert (upgrade["n8n_roles_list", "added"], downgrade["n8n_roles_list", "removed"]) == (False, True)
    assert upgrade["n8n_executions_list", "argument startedAfter is new"] is False
    assert downgrade["n8n_executions_list", "argument startedAfter is gone"] is True
    assert get_changes("2.41.1", "2.41.1") == {}
    assert "- BREAKING `n8n_roles_list`\n" in run_cli("tools", "--diff", "2.41.1", "2.27.4").stdout


@pytest.mark.parametrize(
    ("old", "new", "is_breaking", "is_reverse_breaking"),
    [
        ({"type": "integer"}, {"type": "number"}, False, True),
        ({"enum": ["a"]}, {"enum": ["a", "b"]}, False, True),
        ({"maximum": 9}, {}, False, True),
        ({"minLength": 1}, {"minLength": 2}, True, False),
        ({"default": 1}, {"default": 2}, True, True),
        ({"items": {"type": "string"}}, {"items": {"type": "object"}}, True, True),
        ({"properties": {}}, {"properties": {"a": {}}, "required": ["a"]}, True, True),
        ({"properties": {"a": {}}, "required": ["a"]}, {"properties": {"a": {}}}, False, True),
    ],
)
def test_schema_changes_each_direction_is_classified(old, new, is_breaking, is_reverse_breaking):
    assert [breaking for _, breaking in iter_schema_changes(old, new, "x")] == [is_breaking]
    assert [breaking for _, breaking in iter_schema_changes(new, old, "x")] == [is_reverse_breaking]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--n8n", "2.41"), "not an n8n version"),
        (("--diff", "1.0.0", "2.41.1"), "older than any release"),
        (("--n8n", "2.41.1", "--diff", "2.27.4", "2.41.1"), "not both"),
    ],
)
def test_tools_invalid_version_fails_and_preserves_output_file(options, cause, tmp_path):
    (file := tmp_path / "tools.json").write_bytes(b"earlier")
    result = run_cli("tools", *options, "-o", str(file))
    assert result.exit_code and cause in result.stderr
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (b"earlier", [file])
