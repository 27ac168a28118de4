"""Write Codex's rules: for tools in the server's table in config.toml, and for commands in a .rules file."""

import json
import sys

from n8nwright.admin.config_files import ConfigDocument
from n8nwright.admin.guard import DENIAL_HINT, GUARD_VARIABLE
from n8nwright.admin.guard.policy import Decision, GuardPolicy, GuardResult
from n8nwright.admin.hosts.servers import get_launch_command

_APPROVAL_MODES = {"allow": "approve", "ask": "prompt"}
_DECISIONS_BY_MODE = {"approve": "allow", "prompt": "ask"}
_SHELL_DECISIONS = {"ask": "prompt", "deny": "forbidden"}


def add_rules(document: ConfigDocument, policy: GuardPolicy) -> GuardResult:
    """Add the tool rules of `policy` to `document`, and report what was added and which existing rules are weaker."""
    result = GuardResult()
    # No prefix rule matches a relative path or a command with leading variable assignments.
    if document.get(*(variable_keys := ("shell_environment_policy", "set", GUARD_VARIABLE))) is None:
        document.set(variable_keys, "1")
        result.added_count += 1
    for server in policy.server_names:
        server_keys = ("mcp_servers", server)
        disabled_tools = document.get_container(list, *server_keys, "disabled_tools")
        prompts_by_default = document.get(*server_keys, "default_tools_approval_mode") == "prompt"
        denied_tools, modes = [], {}
        for tool, decision in policy.tool_decisions.items():
            mode = document.get(*server_keys, "tools", tool, "approval_mode")
            existing_decision = "deny" if tool in disabled_tools else _DECISIONS_BY_MODE.get(mode, mode)
            if policy.preserves_existing_rule(existing_decision, decision):
                result.record_existing_rule(f"{server}.{tool}", existing_decision, decision)
            elif decision == "deny":
                denied_tools.append(tool)
            elif not prompts_by_default:
                modes[tool] = _APPROVAL_MODES[decision]
        document.extend((*server_keys, "disabled_tools"), denied_tools)
        for tool, mode in modes.items():
            document.set((*server_keys, "tools", tool, "approval_mode"), mode)
        result.added_count += len(denied_tools) + len(modes)
    return result


def build_shell_rules(policy: GuardPolicy, existing_text: str) -> list[str]:
    """Return the command rules of `policy` that `existing_text` lacks.

    Codex matches a command's prefix exactly, so each way to start n8nwright needs its own rule.
    """
    programs = ["n8nwright", "n8nwright.exe", *(get_launch_command() if len(get_launch_command()) == 1 else [])]
    interpreters = ["python", "python3", "py", sys.executable]
    prefixes: list[list[str | list[str]]] = [
        [programs],
        [interpreters, "-m", "n8nwright"],
        [interpreters, "-P", "-m", "n8nwright"],
        ["uvx", ["n8nwright", "n8nwright@latest"]],
        [["uv", "pipx", "poetry"], "run", "n8nwright"],
        ["uv", "tool", "run", "n8nwright"],
    ]
    commands_by_decision: dict[Decision, list[str]] = {}
    for name, decision in policy.command_decisions.items():
        commands_by_decision.setdefault(decision, []).append(name)
    lines = []
    for decision, commands in commands_by_decision.items():
        for prefix in prefixes:
            pattern = f"pattern={json.dumps([*prefix, commands], ensure_ascii=False)}"
            if pattern not in existing_text:
                decision_arguments = f'decision="{_SHELL_DECISIONS[decision]}", justification="{DENIAL_HINT}"'
                lines.append(f"prefix_rule({pattern}, {decision_arguments})")
    return lines
