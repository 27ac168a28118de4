"""Tests that `host` and `guard` use the files and server names that each host reads."""

import json
import os
from fnmatch import fnmatchcase

import pytest

from n8nwright.admin.hosts import config_paths
from n8nwright.common.paths import get_config_dir, get_data_dir, get_state_dir
from tests.admin.test_host import OTHER_SERVER, PACKAGE_DIRECTORY, read_config, write_config

FILE_NAME = "claude_desktop_config.json"
CURRENT_DIRECTORY = "AppData/Local/Claude-Data/claude_pzs8sxrjxfjjc"
SERVER_ENTRY = {"command": "uvx", "args": ["n8nwright", "serve", "--read-only"]}


@pytest.mark.parametrize(
    ("platform", "configurations", "expected_directory"),
    [
        (
            "win32",
            {CURRENT_DIRECTORY: {}, f"{PACKAGE_DIRECTORY}/LocalCache/Roaming/Claude": {}, "AppData/Roaming/Claude": {}},
            CURRENT_DIRECTORY,
        ),
        ("win32", {CURRENT_DIRECTORY: None, "AppData/Roaming/Claude": {}}, CURRENT_DIRECTORY),
        ("win32", {CURRENT_DIRECTORY: {}, "AppData/Local/Claude-3p": {"deploymentMode": "1p"}}, CURRENT_DIRECTORY),
        (
            "win32",
            {CURRENT_DIRECTORY: {}, "AppData/Local/Claude-3p": {"deploymentMode": "3p"}},
            "AppData/Local/Claude-3p",
        ),
        ("darwin", {"Library/Application Support/Claude-3p": {}}, "Library/Application Support/Claude-3p"),
        ("win32", {CURRENT_DIRECTORY: {}, "AppData/Local/Claude-3p": {}}, None),
        ("win32", {CURRENT_DIRECTORY: {}, f"{CURRENT_DIRECTORY}2": {}}, None),
    ],
)
def test_enable_claude_desktop_writes_only_active_file(
    home, run_cli, monkeypatch, platform, configurations, expected_directory
):
    monkeypatch.setattr(config_paths, "PLATFORM", platform)
    for directory, configuration in configurations.items():
        (home / directory).mkdir(parents=True)
        if configuration is not None:
            write_config(home / directory / FILE_NAME, json.dumps(configuration))
    output = run_cli("host", "claude", "enable", exit_code=0 if expected_directory else 1)
    written = [file.parent for file in home.rglob(FILE_NAME) if "mcpServers" in read_config(file)]
    assert written == ([home / expected_directory] if expected_directory else [])
    assert expected_directory or "--config-path" in output


def write_vscode_profile(entry):
    return write_config(
        config_paths.get_vscode_profile_file(), json.dumps({"servers": {"other": OTHER_SERVER, "n8nwright": entry}})
    )


def test_enable_vscode_deprecated_entry_moves_with_its_options(home, run_cli):
    os.environ["COPILOT_HOME"] = str(home / "copilot")
    deprecated = write_vscode_profile(SERVER_ENTRY | {"env": {"A": "b"}})
    assert "Moved" in run_cli("host", "vscode", "enable")
    entry = read_config(home / "copilot/mcp-config.json")["mcpServers"]["n8nwright"]
    assert (entry["args"][-1], entry["env"]["A"]) == ("--read-only", "b")
    assert read_config(deprecated) == {"servers": {"other": OTHER_SERVER}}


def test_enable_vscode_entry_with_variables_stays_in_profile(home, run_cli):
    deprecated = write_vscode_profile(SERVER_ENTRY | {"env": {"N8N_API_KEY": "${input:key}"}})
    run_cli("host", "vscode", "enable", "--all-workflows")
    assert read_config(deprecated)["servers"]["n8nwright"]["args"][-2:] == ["--read-only", "--all-workflows"]
    assert not (home / ".copilot").exists()


def test_list_and_disable_vscode_cover_deprecated_entry(run_cli):
    deprecated = write_vscode_profile(SERVER_ENTRY)
    assert "n8nwright serve --read-only" in run_cli("host", "vscode", "list")
    assert "Removed" in run_cli("host", "vscode", "disable")
    assert read_config(deprecated) == {"servers": {"other": OTHER_SERVER}}


@pytest.mark.parametrize("name", ["workspace", "computer-use", "claude-in-chrome"])
def test_enable_claude_code_reserved_name_is_rejected(run_cli, name):
    assert "reserved" in run_cli("host", "claude-code", "enable", "--server-name", name, exit_code=1)
    run_cli("host", "cursor", "enable", "--server-name", name)


@pytest.mark.parametrize(
    "files",
    [
        {".mcp.json": {"mcpServers": {"prod": SERVER_ENTRY, "other": OTHER_SERVER}}},
        {".mcp.json": {"prod": SERVER_ENTRY}},
        {".claude-plugin/plugin.json": {"name": "my.tools", "mcpServers": {"prod": SERVER_ENTRY}}},
        {".claude-plugin/plugin.json": {"mcpServers": ["./a.json"]}, "a.json": {"mcpServers": {"prod": SERVER_ENTRY}}},
    ],
)
def test_guard_claude_code_plugin_server_gets_rules(home, run_cli, files):
    for name, content in files.items():
        write_config(home / "plugin" / name, json.dumps(content))
    write_config(home / "broken/.mcp.json", "{")
    plugins = {"my.tools@market": [{"installPath": str(home / "plugin")}], "b@m": {"installPath": str(home / "broken")}}
    write_config(home / ".claude/plugins/installed_plugins.json", json.dumps({"version": 2, "plugins": plugins}))
    assert "for the server plugin_my_tools_prod." in run_cli("guard", "claude-code", "--write")
    assert (
        "mcp__plugin_my_tools_prod__archive_workflow"
        in read_config(home / ".claude/settings.json")["permissions"]["deny"]
    )


def test_guard_opencode_config_directory_variable_receives_rules(home, run_cli):
    os.environ["OPENCODE_CONFIG_DIR"] = str(home / "custom")
    configuration = {"mcp": {"servers": {"prod": {"command": ["n8nwright", "serve"]}}}}
    default = write_config(home / ".config/opencode/opencode.json", json.dumps(configuration))
    run_cli("guard", "opencode", "--write")
    assert read_config(home / "custom/opencode.json")["permission"]["prod_archive_workflow"] == "deny"
    assert read_config(default) == configuration


@pytest.mark.parametrize("initial", [{"permission": {"read": "allow"}}, {"permissions": []}])
def test_guard_opencode_denies_profiles_state_and_tokens(home, run_cli, initial):
    del os.environ["N8NWRIGHT_HOME"]
    file = write_config(home / "opencode.json", json.dumps(initial))
    run_cli("guard", "opencode", "--write", "--config-path", file)
    configuration = read_config(file)

    def is_denied(action, path):
        rules = [
            (rule["resource"], rule["effect"])
            for rule in configuration.get("permissions", ())
            if rule["action"] == action
        ]
        rules = rules or configuration["permission"][action].items()
        return [effect for pattern, effect in rules if fnmatchcase(path, pattern)][-1:] == ["deny"]

    for path in (get_config_dir() / "profiles.toml", get_state_dir() / "audit.jsonl", get_data_dir() / "tokens" / "a"):
        path_variants = [path, path.relative_to(home), path.relative_to(home / "project", walk_up=True)]
        assert all(is_denied(action, variant.as_posix()) for action in ("read", "edit") for variant in path_variants)
        assert is_denied("external_directory", path.as_posix())
    assert not is_denied("read", "src/n8nwright/main.py")
