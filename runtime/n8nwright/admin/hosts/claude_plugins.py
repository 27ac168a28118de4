"""Find the MCP servers that installed Claude Code plugins provide."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from n8nwright.admin.config_files.jsonc import JsonDocument
from n8nwright.admin.hosts.config_paths import get_claude_code_directory
from n8nwright.errors import N8nwrightError


def list_plugin_servers() -> Iterator[tuple[str, Any]]:
    """Yield the entry of each plugin's server, with the name that its tools have: `plugin_PLUGIN_SERVER`."""
    registry = JsonDocument.open(get_claude_code_directory() / "plugins" / "installed_plugins.json")
    for plugin_id, installations in registry.get_container(dict, "plugins").items():
        # Version 1 of the registry has one installation per plugin, and version 2 one per scope.
        for installation in _ensure_list(installations):
            if isinstance(installation, dict) and isinstance(installation.get("installPath"), str):
                yield from _list_servers(plugin_id.partition("@")[0], Path(installation["installPath"]))


def _list_servers(default_name: str, plugin_directory: Path) -> Iterator[tuple[str, Any]]:
    manifest = _read_plugin_file(plugin_directory / ".claude-plugin" / "plugin.json")
    for source in (".mcp.json", *_ensure_list(manifest.get("mcpServers"))):
        is_file = isinstance(source, str) and source.endswith(".json")
        config = _read_plugin_file(plugin_directory / source) if is_file else source
        servers = config.get("mcpServers", config) if isinstance(config, dict) else None
        for name, entry in servers.items() if isinstance(servers, dict) else ():
            yield re.sub(r"[^A-Za-z0-9_-]", "_", f"plugin_{manifest.get('name') or default_name}_{name}"), entry


def _read_plugin_file(path: Path) -> dict[str, Any]:
    try:
        return JsonDocument.open(path).data
    except N8nwrightError:
        return {}  # Claude Code loads no server from a file that it cannot parse.


def _ensure_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
