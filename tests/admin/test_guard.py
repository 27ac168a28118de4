"""Tests of `n8nwright guard`."""

import json
import os
import tomllib
from fnmatch import fnmatchcase

import pytest

from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter

TOOLS = ToolCatalog(ToolFilter(["all"])).tools
BYPASS_COMMANDS = [
    "n8nwright call archive_workflow '{}'",
    "n8nwright login",
    "n8nwright token abc",
    "n8nwright guard claude-code --write",
    "/opt/venv/bin/n8nwright host cursor enable --all-workflows",
    "python3 -m n8nwright serve --all-workflows",
    "N8NWRIGHT_PROFILE=prod uvx n8nwright@latest call x",
    '"C:\\My Tools\\n8nwright.exe" use prod',
]
UNRESTRICTED_COMMANDS = ["n8nwright check a.json", "n8nwright doctor", "pip install n8nwright tokenizers", "nvm use 24"]


def get_expected_decisions(all_writes=False):
    """Return the expected decision for each tool name, derived from the annotations that hosts receive."""
    decisions = {}
    for tool in TOOLS:
        hints = tool.listing["annotations"]
        decision = "allow" if hints["readOnlyHint"] else "deny" if hints["destructiveHint"] or all_writes else "ask"
        decisions |= dict.fromkeys(tool.names, decision)
    return decisions


def get_claude_decision(file, tool, command=None):
    permissions = json.loads(file.read_bytes())["permissions"]
    call = f"Bash({command})" if command else f"mcp__n8nwright__{tool}"
    return next(
        (
            decision
            for decision in ("deny", "ask", "allow")
            if any(fnmatchcase(call, pattern) for pattern in permissions.get(decision, []))
        ),
        None,
    )


def get_opencode_decision(file, tool, command="x"):
    config, decision = json.loads(file.read_bytes()), None
    rules = [tuple(rule.values()) for rule in config.get("permissions", [])] or [
        (action, *rule)
        for action, value in config["permission"].items()
        for rule in (value if isinstance(value, dict) else {"*": value}).items()
    ]
    requested_action = f"n8nwright_{tool}" if tool else "shell" if "permissions" in config else "bash"
    for action, resource, effect in rules:
        decision = effect if fnmatchcase(requested_action, action) and fnmatchcase(command, resource) else decision
    return decision


def get_codex_decision(file, tool):
    server = tomllib.loads(file.read_text(encoding="utf-8"))["mcp_servers"]["n8nwright"]
    if tool in server["disabled_tools"]:
        return "deny"
    return {"approve": "allow", "prompt": "ask"}[server["tools"][tool]["approval_mode"]]


def get_decisions(get_decision, file):
    return {name: get_decision(file, name) for name in ("get_workflow_sdk_reference", *get_expected_decisions())}


@pytest.mark.parametrize(
    ("host", "path", "initial_text", "expected_text"),
    [
        ("claude-code", ".claude/settings.json", "", get_claude_decision),
        (
            "codex",
            ".codex/config.toml",
            '[mcp_servers.n8nwright]\ncommand = "n8nwright"\nargs = ["serve"]\n',
            get_codex_decision,
        ),
        ("opencode", ".config/opencode/opencode.json", '{"permission": "allow"}', get_opencode_decision),
        ("opencode", ".config/opencode/opencode.jsonc", '{"permissions": []}', get_opencode_decision),
    ],
)
def test_guard_writes_rule_per_tool_and_all_writes_denies_writes(
    home, run_cli, host, path, initial_text, expected_text
):
    (file := home / path).parent.mkdir(parents=True)
    file.write_text(initial_text, encoding="utf-8")
    assert "archive_workflow" in run_cli("guard", host)
    assert file.read_text(encoding="utf-8") == initial_text
    assert "Kept" not in run_cli("guard", host, "--write")
    assert get_decisions(expected_text, file) == get_expected_decisions()
    assert run_cli("guard", host, "--write").startswith("Added 0 rules")
    run_cli("guard", host, "--write", "--all-writes")
    run_cli("guard", host, "--write")
    assert get_decisions(expected_text, file) == get_expected_decisions(all_writes=True)
    if host != "codex":
        assert {expected_text(file, None, command) for command in BYPASS_COMMANDS} == {"deny"}
        assert not {expected_text(file, None, command) for command in UNRESTRICTED_COMMANDS} & {"deny", "ask"}


def test_guard_claude_code_preserves_user_rules(home, run_cli):
    user_rules = {
        "ask": ["mcp__n8nwright__execute_workflow"],
        "deny": ["Bash(rm *)", "mcp__n8nwright__list_credentials"],
    }
    (file := home / "settings.json").write_text(json.dumps({"model": "x", "permissions": user_rules}), encoding="utf-8")
    output = run_cli("guard", "claude-code", "--write", "--config-path", file)
    assert "Kept your rule for mcp__n8nwright__execute_workflow: ask, where the guard would deny." in output
    assert get_decisions(get_claude_decision, file) == get_expected_decisions() | {
        "execute_workflow": "ask",
        "list_credentials": "deny",
    }
    assert json.loads(file.read_bytes())["permissions"]["deny"][:2] == user_rules["deny"]


def test_guard_opencode_does_not_weaken_user_rules(home, run_cli):
    user_rules = {"n8nwright_search_*": "deny", "n8nwright_execute_workflow": "ask", "bash": "deny"}
    (file := home / "opencode.json").write_text(json.dumps({"permission": user_rules}), encoding="utf-8")
    run_cli("guard", "opencode", "--write", "--config-path", file)
    searches = {name: "deny" for name in get_expected_decisions() if name.startswith("search_")}
    assert get_decisions(get_opencode_decision, file) == get_expected_decisions() | searches | {
        "execute_workflow": "ask"
    }
    assert {get_opencode_decision(file, None, command) for command in ("ls", "n8nwright sandbox")} == {"deny"}


def test_guard_codex_requires_server_and_preserves_user_rules(home, run_cli):
    assert "host codex enable" in run_cli("guard", "codex", "--write", exit_code=1)
    assert not (home / ".codex").exists()
    run_cli("host", "codex", "enable")
    with (file := home / ".codex/config.toml").open("a", encoding="utf-8") as stream:
        stream.write('\n[mcp_servers.n8nwright.tools.execute_workflow]\napproval_mode = "prompt" # mine\n')
    (rules := home / ".codex/rules/n8nwright.rules").parent.mkdir()
    rules.write_text("# mine", encoding="utf-8")
    run_cli("guard", "codex", "--write")
    run_cli("host", "codex", "enable", "--read-only")
    assert get_decisions(get_codex_decision, file) == get_expected_decisions() | {"execute_workflow": "ask"}

    user_comment, *lines = rules.read_text(encoding="utf-8").splitlines()
    parsed = [eval(line, {"prefix_rule": dict}) for line in lines]
    forbidden = [rule["pattern"] for rule in parsed if rule["decision"] == "forbidden"]
    assert user_comment == "# mine"
    assert {"call", "login", "token", "guard", "host", "serve"} <= set(forbidden[0][-1])
    assert ["-m", "n8nwright"] in [pattern[1:3] for pattern in forbidden]


def test_cli_in_guarded_codex_shell_denies_restricted_commands(home, run_cli):
    (file := home / ".codex/config.toml").parent.mkdir()
    file.write_text('[shell_environment_policy]\nset = { MINE = "x" }\n', encoding="utf-8")
    run_cli("host", "codex", "enable")
    run_cli("guard", "codex", "--write")
    os.environ.update(tomllib.loads(file.read_text(encoding="utf-8"))["shell_environment_policy"]["set"])
    assert os.environ["MINE"] == "x"
    for arguments in (["token", "abc"], ["--", "call", "search_workflows"], ["guard", "codex"], ["login"]):
        assert "The guard denies" in run_cli(*arguments, exit_code=1)
    run_cli("profiles")


def test_guard_multiple_servers_all_get_rules(run_cli, sample_profiles):
    run_cli("host", "claude-code", "enable", "--server-name", "live", "--profile", "prod")
    run_cli("host", "claude-code", "enable", "--server-name", "dev", "--config-path", ".mcp.json")
    output = run_cli("guard", "claude-code")
    assert "mcp__live__archive_workflow" in output
    assert "mcp__dev__archive_workflow" in output
