"""Write Claude Code's rules: three lists under `permissions`, with the precedence deny, ask, allow."""

from pathlib import Path

from n8nwright.admin.config_files import ConfigDocument
from n8nwright.admin.guard.policy import DECISIONS_BY_STRICTNESS, Decision, GuardPolicy, GuardResult


def add_rules(document: ConfigDocument, policy: GuardPolicy) -> GuardResult:
    """Add the rules of `policy` to `document`, and report what was added and which existing rules are weaker."""
    rules = {
        f"mcp__{server}__{tool}": decision
        for server in policy.server_names
        for tool, decision in policy.tool_decisions.items()
    }
    for shell in ("Bash", "PowerShell"):
        rules |= {f"{shell}({pattern})": decision for pattern, decision in policy.shell_patterns.items()}
    for directory in policy.protected_directories:
        rules[f"Read({_format_absolute_path(directory)}/**)"] = rules[
            f"Edit({_format_absolute_path(directory)}/**)"
        ] = "deny"

    existing_rules = {
        str(rule): decision
        for decision in DECISIONS_BY_STRICTNESS
        for rule in document.get_container(list, "permissions", decision)
    }
    result = GuardResult()
    new_rules: dict[Decision, list[str]] = {decision: [] for decision in DECISIONS_BY_STRICTNESS}
    for rule, decision in rules.items():
        if policy.preserves_existing_rule(existing_rules.get(rule), decision):
            result.record_existing_rule(rule, existing_rules[rule], decision)
        else:
            new_rules[decision].append(rule)
            result.added_count += 1
    for decision, patterns in new_rules.items():
        document.extend(("permissions", decision), patterns)
    return result


def _format_absolute_path(directory: Path) -> str:
    """Return `directory` in rule syntax, where a single leading slash would be relative to the settings file.

    A Windows drive C: is written as //c.
    """
    if directory.is_relative_to(Path.home()):
        return f"~/{directory.relative_to(Path.home()).as_posix()}"
    return "//" + "/".join(filter(None, [directory.drive.rstrip(":").lower(), *directory.parts[1:]]))
