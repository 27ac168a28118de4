"""The tools that a server offers. The operator's filter applies to both listing and calling."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from n8nwright import generated
from n8nwright.errors import N8nwrightError
from n8nwright.generated.toolsets import TOOLSETS
lazy from n8nwright.common.call_priority import CallKind
lazy from n8nwright.common.text_matching import format_suggestion

_CATALOG_DIRECTORY = Path(generated.__file__).parent / "catalog"


@dataclass(frozen=True)
class Tool:
    """One entry of the generated tool catalog."""

    toolset: str
    # The entry in tools/list.
    listing: dict[str, Any]
    since: str | None
    aliases: dict[str, str]
    risk: Literal["read", "write", "destructive"]
    text: str | None
    failure: dict[str, Any] | None
    truncation_hint: str
    redacted: bool
    # False for a tool that can be called, but is omitted from tools/list.
    listed: bool = True
    # Tools whose effect this one also has, so that denying one of them denies this one.
    denied_with: Collection[str] = ()
    # True for a read tool that usually sends no request to n8n.
    offline: bool = False

    @property
    def name(self) -> str:
        """Return the tool's canonical name."""
        return str(self.listing["name"])

    @property
    def names(self) -> list[str]:
        """Return the canonical name, followed by the aliases."""
        return [self.name, *self.aliases]

    @property
    def handler_module(self) -> str:
        """Return the name of the generated module that has the tool's binding."""
        return f"n8nwright.generated.handlers.{self.toolset}"


@dataclass(frozen=True)
class ToolFilter:
    """The operator's choice of tools: --toolsets, --read-only and --deny."""

    toolsets: Collection[str] = ("default",)
    read_only: bool = False
    deny: Collection[str] = ()

    def resolve_toolsets(self) -> list[str]:
        """Return the generated toolsets that `toolsets` selects, or raise `N8nwrightError` for an unknown name."""
        requested = set(map(_normalize_name, self.toolsets))
        choices = ["default", "all", *sorted(set(map(get_public_toolset_name, TOOLSETS)))]
        if unknown := requested - {*choices, *TOOLSETS}:
            raise N8nwrightError(
                f"There is no toolset {', '.join(sorted(unknown))}. Choose from: {', '.join(choices)}."
            )
        return [
            name
            for name, is_default in TOOLSETS.items()
            if requested & {name, get_public_toolset_name(name), "all"} or (is_default and "default" in requested)
        ]

    def get_disabling_option(self, tool: Tool) -> str | None:
        """Return the command-line option that disables `tool`, or None if it is enabled."""
        if self.read_only and tool.risk != "read":
            return "--read-only"
        names = [*tool.names, *tool.denied_with]
        is_denied = any(fnmatchcase(name, _normalize_name(pattern)) for name in names for pattern in self.deny)
        return "--deny" if is_denied else None


def get_public_toolset_name(toolset: str) -> str:
    """Return the --toolsets name of `toolset`. `workflows` covers both `workflows` and `n8n_workflows`."""
    return toolset.removeprefix("n8n_")


def _normalize_name(name: str) -> str:
    return name.lower().replace("-", "_")


def load_tools(toolset: str) -> list[Tool]:
    """Load the tools of `toolset` from the generated catalog."""
    return [Tool(toolset, **entry) for entry in json.loads((_CATALOG_DIRECTORY / f"{toolset}.json").read_bytes())]


class ToolCatalog:
    """The enabled tools, indexed by name and alias."""

    def __init__(self, tool_filter: ToolFilter) -> None:
        """Load the tools that `tool_filter` enables."""
        self._tool_filter = tool_filter
        enabled_tools = [
            tool
            for toolset in tool_filter.resolve_toolsets()
            for tool in load_tools(toolset)
            if not tool_filter.get_disabling_option(tool)
        ]
        self.tools = [tool for tool in enabled_tools if tool.listed]
        self._tools_by_name = {name: tool for tool in enabled_tools for name in tool.names}

    def get_call_kind(self, name: str) -> CallKind:
        """Return the scheduling kind of a call of `name`. An unavailable tool counts as "write"."""
        tool = self._tools_by_name.get(name)
        if tool is None or tool.risk != "read":
            return "write"
        return "offline" if tool.offline else "read"

    def get_tool(self, name: str) -> Tool:
        """Return the enabled tool `name`, or raise `N8nwrightError` with the reason that it is unavailable."""
        if name in self._tools_by_name:
            return self._tools_by_name[name]
        for tool in (tool for toolset in TOOLSETS for tool in load_tools(toolset) if name in tool.names):
            if option := self._tool_filter.get_disabling_option(tool):
                raise N8nwrightError(f"The operator has turned {name} off ({option}).")
            raise N8nwrightError(
                f"{name} is in the toolset '{get_public_toolset_name(tool.toolset)}', which the operator can add with "
                "--toolsets."
            )
        raise N8nwrightError(f"There is no tool {name[:100]}.{format_suggestion(name[:100], self._tools_by_name)}")
