"""Tests of `n8nwright host`."""

import json
import os
import stat
import sys
import tomllib
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from n8nwright.admin.hosts import config_paths
from tests.support.mcp_client import connect_agent
from tests.support.rest_client import RestClient, build_node, generate_unique_name

DESKTOP_CONFIG = "Claude/claude_desktop_config.json"
PACKAGE_DIRECTORY = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc"
OTHER_SERVER = {"command": "npx", "args": ["other", "--token", "hunter2"], "env": {"TOKEN": "hunter2"}}


def write_config(file, text):
    """Write `text` to `file`, creating its directory, and return `file`."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def read_config(file):
    """Parse `file` as TOML or JSON, according to its suffix."""
    return (tomllib if file.suffix == ".toml" else json).loads(file.read_text(encoding="utf-8"))


def start_server(entry):
    """Start `entry` as a desktop app does: with an empty PATH and none of this shell's variables."""
    environment = {"PATH": "", "PYTHONPATH": os.environ["PYTHONPATH"], **entry["env"]}
    return connect_agent(StdioServerParameters(command=entry["command"], args=entry["args"], env=environment))


@pytest.mark.parametrize(
    ("platform", "host", "path", "key"),
    [
        ("linux", "claude", f".config/{DESKTOP_CONFIG}", "mcpServers"),
        ("darwin", "claude", f"Library/Application Support/{DESKTOP_CONFIG}", "mcpServers"),
        ("win32", "claude", f"AppData/Roaming/{DESKTOP_CONFIG}", "mcpServers"),
        ("linux", "vscode", ".copilot/mcp-config.json", "mcpServers"),
        ("win32", "vscode", ".copilot/mcp-config.json", "mcpServers"),
        ("linux", "claude-code", ".claude.json", "mcpServers"),
        ("win32", "cursor", ".cursor/mcp.json", "mcpServers"),
        ("darwin", "codex", ".codex/config.toml", "mcp_servers"),
    ],
)
def test_enable_list_and_disable_use_default_file_of_each_host(home, run_cli, monkeypatch, platform, host, path, key):
    monkeypatch.setattr(config_paths, "PLATFORM", platform)
    os.environ.update(N8N_URL="https://n8n.example.com", N8N_API_KEY="hunter2")
    run_cli("host", host, "enable", "--env", "A=b=c", "--env", "B=")
    entry = read_config(home / path)[key]["n8nwright"]
    assert Path(entry["command"]).is_absolute()
    assert (entry["args"][-1], entry["env"]["A"], entry["env"]["B"]) == ("serve", "b=c", "")
    assert "hunter2" not in json.dumps(entry)
    assert "n8nwright  n8nwright serve" in run_cli("host", host, "list")
    assert "Already there" in run_cli("host", host, "enable")
    run_cli("host", host, "disable")
    assert not read_config(home / path).get(key)


def test_enable_packaged_claude_desktop_writes_working_command(home, run_cli, monkeypatch, mock_n8n, add_login_routes):
    monkeypatch.setattr(config_paths, "PLATFORM", "win32")
    stale = write_config(home / "AppData/Roaming" / DESKTOP_CONFIG, "{}")
    before = {"mcpServers": {"other": OTHER_SERVER}, "preferences": {"a": 1}}
    file = write_config(home / PACKAGE_DIRECTORY / "LocalCache/Roaming" / DESKTOP_CONFIG, json.dumps(before))
    run_cli("login", "--url", add_login_routes(mock_n8n).url, stdin="the-key")
    run_cli("host", "claude", "enable", "--read-only")
    after = read_config(file)
    with start_server(after["mcpServers"].pop("n8nwright")) as agent:
        assert agent.call("search_workflows")["data"] == []
        assert "update_workflow" not in agent.get_tools()
    assert (after, read_config(stale)) == (before, {})


def test_find_servers_file_prefers_unpackaged_file_to_missing_packaged_file(home, monkeypatch):
    monkeypatch.setattr(config_paths, "PLATFORM", "win32")
    (home / PACKAGE_DIRECTORY).mkdir(parents=True)
    assert config_paths.find_servers_file("claude") == home / PACKAGE_DIRECTORY / "LocalCache/Roaming" / DESKTOP_CONFIG
    unpackaged = write_config(home / "AppData/Roaming" / DESKTOP_CONFIG, "{}")
    assert config_paths.find_servers_file("claude") == unpackaged


@pytest.mark.parametrize(
    ("host", "text"),
    [
        ("vscode", '// Mine\r\n{\r\n\t"servers": {\r\n\t\t"é": {"url": "http://a//b"} // why\r\n\t},\r\n}\r\n'),
        ("cursor", json.dumps({"mcpServers": {"other": OTHER_SERVER}, "n": 1.0}, indent=4)),
        (
            "codex",
            "# Mine\r\nm = 1\r\n\r\n[mcp_servers.other] # why\r\ncommand = 'x'\r\n\r\n# Next\r\n[tui]\r\nk = 1\r\n",
        ),
    ],
)
def test_enable_then_disable_restores_original_text(home, run_cli, host, text):
    file = write_config(home / "config", text)
    run_cli("host", host, "enable", "--config-path", file)
    enabled = file.read_bytes().decode()
    assert "\r" not in text or "\n" not in enabled.replace("\r\n", "")
    run_cli("host", host, "disable", "--config-path", "~/config")
    assert file.read_bytes().decode() == text


@pytest.mark.parametrize(
    ("host", "content", "cause"),
    [
        ("claude", b'{\n  "mcpServers": {\n    "a": {}\n    "b": {}\n  }\n}', "line 4"),
        ("claude", b'{\n "a": "C:\\Users"}', "line 2"),
        ("claude", "{}".encode("utf-16"), "not UTF-8, at line 1"),
        ("claude", b"[]", "line 1"),
        ("claude", b'{"mcpServers": []}', "mcpServers must be"),
        ("codex", b'a = 1\nb = "\n', "line 2"),
        ("codex", b"a = 1\nb = [", "line 2"),
    ],
)
def test_enable_unparsable_file_is_not_modified(home, run_cli, host, content, cause):
    (file := home / "config").write_bytes(content)
    assert cause in run_cli("host", host, "enable", "--config-path", file, exit_code=1)
    assert file.read_bytes() == content


@pytest.mark.parametrize("text", ["", "\ufeff{}", "// nothing yet", '{"mcpServers": null}'])
def test_enable_empty_file_gets_entry(home, run_cli, text):
    file = write_config(home / ".cursor/mcp.json", text)
    run_cli("host", "cursor", "enable")
    assert "n8nwright" in json.loads(file.read_bytes().decode().removeprefix("// nothing yet"))["mcpServers"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_enable_preserves_symlink_and_mode(home, run_cli):
    target = write_config(home / "dotfiles/claude.json", "{}")
    target.chmod(0o640)
    (home / ".claude.json").symlink_to("dotfiles/claude.json")
    run_cli("host", "claude-code", "enable")
    assert (home / ".claude.json").is_symlink()
    assert (list(read_config(target)["mcpServers"]), stat.S_IMODE(target.stat().st_mode)) == (["n8nwright"], 0o640)


def test_host_other_server_is_not_replaced_removed_or_exposed(home, run_cli):
    text = json.dumps(
        {"mcpServers": {"n8n": OTHER_SERVER, "far": {"url": "https://me:hunter2@a.example/hunter2?hunter2"}}}
    )
    file = write_config(home / ".cursor/mcp.json", text)
    assert "--server-name" in run_cli("host", "cursor", "enable", "--server-name", "n8n", exit_code=1)
    run_cli("host", "cursor", "disable", "--server-name", "n8n", exit_code=1)
    assert run_cli("host", "cursor", "list").splitlines()[1:] == ["n8n  npx", "far  https://a.example"]
    assert file.read_text(encoding="utf-8") == text


def test_enable_existing_entry_preserves_restrictions(home, run_cli, sample_profiles):
    arguments = ["serve", "--read-only", "--deny", "a*", "--profile", "prod", "--toolsets", "runs"]
    entry = {"command": "uvx", "args": ["n8nwright", *arguments], "env": {"A": "b"}, "timeout": 5}
    file = write_config(home / ".cursor/mcp.json", json.dumps({"mcpServers": {"n8nwright": entry}}))
    output = run_cli("host", "cursor", "enable", "--toolsets", "all", "--deny", "n8n_*")
    assert "serve --read-only --deny 'a*' --profile prod --toolsets=all '--deny=n8n_*'\n" in output
    assert "the profile 'prod' at https://n8n.example.com/automation" in output
    entry = read_config(file)["mcpServers"]["n8nwright"]
    assert (entry["env"]["A"], entry["timeout"]) == ("b", 5)


@pytest.mark.parametrize(
    "invalid_option",
    [
        ("--profile", "nope"),
        ("--toolsets", "nope"),
        ("--deny", "delete"),
        ("--server-name", "a b"),
        ("--env", "hunter2"),
    ],
)
def test_enable_invalid_option_writes_nothing(home, run_cli, invalid_option):
    assert "hunter2" not in run_cli(
        "host", "cursor", "enable", *invalid_option, exit_code=2 if invalid_option[0] == "--env" else 1
    )
    assert not (home / ".cursor").exists()


def test_enable_workflow_writes_bridge_entry_without_token(newest_instance, home, run_cli):
    rest_client, path, token = (
        RestClient(newest_instance),
        generate_unique_name("served"),
        generate_unique_name("token"),
    )
    credential = rest_client.create_credential("httpBearerAuth", {"token": token})
    trigger = build_node(
        "Server", "@n8n/n8n-nodes-langchain.mcpTrigger", 2, {"path": path, "authentication": "bearerAuth"}
    )
    trigger |= {"webhookId": path, "credentials": {"httpBearerAuth": {"id": credential["id"], "name": "c"}}}
    nodes = [trigger, build_node("Calculator", "@n8n/n8n-nodes-langchain.toolCalculator")]
    connections = {"Calculator": {"ai_tool": [[{"node": "Server", "type": "ai_tool", "index": 0}]]}}
    workflow = rest_client.create_workflow(
        {"name": generate_unique_name(), "nodes": nodes, "connections": connections}, publish=True
    )
    run_cli("login", "--url", newest_instance.url, stdin=newest_instance.api_key)
    assert "No token is stored" in run_cli("host", "cursor", "enable", "--workflow", workflow, exit_code=1)
    run_cli("token", workflow, "--set", stdin=token)

    run_cli("host", "cursor", "enable", "--workflow", workflow)
    [(name, entry)] = read_config(home / ".cursor/mcp.json")["mcpServers"].items()
    assert name == f"n8n-{path.lower()}"
    assert token not in json.dumps(entry)
    assert entry["args"][-3:] == ["bridge", "--profile=default", workflow]
    with start_server(entry) as agent:
        assert len(agent.get_tools()) == 1
    run_cli("host", "cursor", "disable", "--workflow", workflow)
    assert read_config(home / ".cursor/mcp.json") == {"mcpServers": {}}
    rest_client.request_public_api("POST", f"/workflows/{workflow}/deactivate")
