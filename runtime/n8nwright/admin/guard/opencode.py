"""Write OpenCode's rules, which are ordered: the last match applies.

Version 1 stores them in the object `permission`, which version 2 also reads. Version 2's native format is the list
`permissions`.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

from n8nwright.admin.config_files import ConfigDocument
from n8nwright.admin.guard.policy import DECISIONS_BY_STRICTNESS, GuardPolicy, GuardResult


class Rule(NamedTuple):
    """An OpenCode permission rule. The field names are the keys in the `permissions` list."""

    action: str
    resource: str
    effect: Any


def add_rules(document: ConfigDocument, policy: GuardPolicy) -> GuardResult:
    """Add the rules of `policy` to `document`, and report what was added and which existing rules are weaker."""
    is_list_format = document.get("permissions") is not None
    shell_action = "shell" if is_list_format else "bash"
    # OpenCode allows anything that no rule matches, such as a tool of a later n8nwright release.
    policy_rules = [
        Rule(f"{server}_*", "*", "deny" if policy.deny_all_writes else "ask") for server in policy.server_names
    ]
    policy_rules += [
        Rule(f"{server}_{tool}", "*", decision)
        for server in policy.server_names
        for tool, decision in policy.tool_decisions.items()
    ]
    policy_rules += [Rule(shell_action, pattern, decision) for pattern, decision in policy.shell_patterns.items()]
    policy_rules += [rule for directory in policy.protected_directories for rule in _build_path_rules(directory)]

    rules = _read_rules(document, shell_action)
    existing_effects = {rule[:2]: rule.effect for rule in rules}
    new_rules = []
    for rule in policy_rules:
        if policy.preserves_existing_rule(existing_effects.get(rule[:2]), rule.effect) or _evaluate_rules(
            rules, rule
        ) in _get_stricter_effects(rule.effect):
            continue
        # If appended, a server-wide rule would override the existing rules for that server's tools.
        is_appended = is_list_format or rule[:2] not in existing_effects
        if not (
            rule.action.endswith("*")
            and is_appended
            and any(_matches_pattern(rule.action, existing_rule.action) for existing_rule in rules)
        ):
            new_rules.append(rule)
    if is_list_format:
        document.extend(("permissions",), [rule._asdict() for rule in new_rules])
    else:
        _add_rules_to_object(document, new_rules)

    result, rules = GuardResult(len(new_rules)), _read_rules(document, shell_action)
    for rule in policy_rules:
        if not rule.action.endswith("*"):
            label = (
                rule.resource if rule.action == shell_action else f"{rule.action} {rule.resource}".removesuffix(" *")
            )
            result.record_existing_rule(label, _evaluate_rules(rules, rule), rule.effect)
    return result


def _build_path_rules(directory: Path) -> list[Rule]:
    """Return the rules that deny access to the files in `directory`."""
    # `read` and `edit` may be matched against a path relative to the project, which no absolute pattern matches.
    base = Path.home() if directory.is_relative_to(Path.home()) else directory.anchor
    suffix = directory.relative_to(base).as_posix()
    rules = [
        Rule(action, pattern, "deny") for action in ("read", "edit") for pattern in (f"{suffix}/*", f"*/{suffix}/*")
    ]
    return [*rules, Rule("external_directory", f"{directory.as_posix()}/*", "deny")]


def _read_rules(document: ConfigDocument, shell_action: str) -> list[Rule]:
    rules = []
    for action, value in _expand_shorthand(document, "permission").items():
        by_resource = value if isinstance(value, dict) else {"*": value}
        rules += [Rule(shell_action if action == "bash" else action, *entry) for entry in by_resource.items()]
    for entry in document.get_container(list, "permissions"):
        if not isinstance(entry, dict) or not all(isinstance(entry.get(key), str) for key in Rule._fields):
            raise document.build_error("each of its permissions needs an action, a resource and an effect")
        rules.append(Rule(*(entry[key] for key in Rule._fields)))
    return rules


def _add_rules_to_object(document: ConfigDocument, rules: list[Rule]) -> None:
    entries_by_keys: dict[tuple[str, ...], dict[str, Any]] = {}
    for action, resource, effect in rules:
        if resource == "*":
            entries_by_keys.setdefault(("permission",), {})[action] = effect
        else:
            entries_by_keys.setdefault(("permission", action), {})[resource] = effect
    for keys, entries in entries_by_keys.items():
        if isinstance(document.get("permission"), str):
            document.set(("permission",), _expand_shorthand(document, "permission"))
        if isinstance(document.get(*keys), str):
            document.set(keys, _expand_shorthand(document, *keys))
        document.update(keys, entries)


def _expand_shorthand(document: ConfigDocument, *keys: str) -> dict[str, Any]:
    """Return the object at `keys`, expanding a string such as "ask" to {"*": "ask"}."""
    value = document.get(*keys)
    return {"*": value} if isinstance(value, str) else document.get_container(dict, *keys)


def _evaluate_rules(rules: list[Rule], target_rule: Rule) -> Any:
    """Return the effect of `rules` on the tool of `target_rule`, or on the simplest form of its command."""
    resource = target_rule.resource.replace(" *", " x").replace("*", "")
    for rule in reversed(rules):
        if _matches_pattern(rule.action, target_rule.action) and _matches_pattern(rule.resource, resource):
            return rule.effect
    return None


def _get_stricter_effects(effect: Any) -> tuple[str, ...]:
    return DECISIONS_BY_STRICTNESS[DECISIONS_BY_STRICTNESS.index(effect) + 1 :]


def _matches_pattern(pattern: str, text: str) -> bool:
    expression = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return bool(re.fullmatch(expression, text) or (pattern.endswith(" *") and _matches_pattern(pattern[:-2], text)))
