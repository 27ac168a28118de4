"""The host-independent policy for what an agent may do."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from n8nwright.admin.guard import APPROVAL_COMMANDS, UNRESTRICTED_COMMANDS
from n8nwright.common.paths import get_config_dir, get_data_dir, get_state_dir
from n8nwright.generated.toolsets import TOOLSETS
from n8nwright.server.tool_catalog import load_tools

Decision = Literal["allow", "ask", "deny"]
DECISIONS_BY_STRICTNESS: tuple[Decision, ...] = ("allow", "ask", "deny")


@dataclass(frozen=True)
class GuardPolicy:
    """The decisions for the tools of `server_names`, and for n8nwright's commands and directories."""

    server_names: list[str]
    # The names of all of n8nwright's subcommands.
    command_names: list[str]
    deny_all_writes: bool = False

    @property
    def tool_decisions(self) -> dict[str, Decision]:
        """Return the decision for each tool name and alias of every toolset, since the server's options can change."""
        by_risk: dict[str, Decision] = {"read": "allow", "write": "deny" if self.deny_all_writes else "ask"}
        tools = [tool for toolset in TOOLSETS for tool in load_tools(toolset)]
        return {name: by_risk.get(tool.risk, "deny") for tool in tools for name in tool.names}

    @property
    def command_decisions(self) -> dict[str, Decision]:
        """Return the decision for each restricted subcommand."""
        names = sorted(set(self.command_names) - UNRESTRICTED_COMMANDS)
        return {name: "ask" if name in APPROVAL_COMMANDS else "deny" for name in names}

    @property
    def shell_patterns(self) -> dict[str, Decision]:
        """Return the decision for each shell pattern.

        The wildcards cover a path, `uvx`, `python -m`, leading variable assignments, `.exe` and `@version`.
        """
        return {
            f"*n8nwright* {name}{suffix}": decision
            for name, decision in self.command_decisions.items()
            for suffix in ("", " *")
        }

    @property
    def protected_directories(self) -> list[Path]:
        """Return the directories that the agent must neither read nor edit."""
        # The profiles define the agent's access. The state directory has the login cookie and the audit log.
        return [directory.absolute() for directory in (get_config_dir(), get_state_dir(), get_data_dir() / "tokens")]

    def preserves_existing_rule(self, existing: object, required: Decision) -> bool:
        """Return whether the decision `existing` is kept instead of `required`.

        Only `--all-writes` replaces ask with deny.
        """
        return existing is not None and not (self.deny_all_writes and existing == "ask" and required == "deny")


@dataclass
class GuardResult:
    """The number of rules added, and the existing rules that are weaker than the policy."""

    added_count: int = 0
    # The user's rules that allow more than the policy, each with a description of the difference.
    weaker_rules: dict[str, str] = field(default_factory=dict)

    def record_existing_rule(self, rule: str, existing: object, required: Decision) -> None:
        """Record `rule` if its decision `existing` is weaker than `required`."""
        if existing not in DECISIONS_BY_STRICTNESS[DECISIONS_BY_STRICTNESS.index(required) :]:
            self.weaker_rules[rule] = f"{existing}, where the guard would {required}"
