"""Locate each host's user-level configuration files."""

import os
import sys
from pathlib import Path

lazy from n8nwright.admin.hosts import claude_desktop

HOST_DISPLAY_NAMES = {
    "claude": "Claude Desktop",
    "claude-code": "Claude Code",
    "cursor": "Cursor",
    "vscode": "VS Code",
    "codex": "Codex",
}
PLATFORM: str = sys.platform


def find_servers_file(host: str) -> Path:
    """Return the file in which `host` lists its MCP servers."""
    match host:
        case "claude":
            local_directory = _resolve_directory("LOCALAPPDATA", "AppData/Local") if PLATFORM == "win32" else None
            return claude_desktop.find_config_file(_get_application_directory(), local_directory)
        case "claude-code":
            return _resolve_directory("CLAUDE_CONFIG_DIR") / ".claude.json"
        case "cursor":
            return Path.home() / ".cursor" / "mcp.json"
        case "vscode":
            return _resolve_directory("COPILOT_HOME", ".copilot") / "mcp-config.json"
        case _:
            return _resolve_directory("CODEX_HOME", ".codex") / "config.toml"


def find_permissions_file(host: str) -> Path:
    """Return the file in which `host` stores its permission rules."""
    match host:
        case "claude-code":
            return get_claude_code_directory() / "settings.json"
        case "opencode":
            # The location is the same on every platform. If both files exist, the .jsonc file takes precedence.
            file = list_opencode_directories()[0] / "opencode.jsonc"
            return file if file.exists() else file.with_suffix(".json")
        case _:
            return find_servers_file(host)


def get_claude_code_directory() -> Path:
    """Return the directory with Claude Code's user settings and plugins."""
    return _resolve_directory("CLAUDE_CONFIG_DIR", ".claude")


def list_opencode_directories() -> list[Path]:
    """Return OpenCode's global directories, highest priority first.

    `OPENCODE_CONFIG_DIR` replaces the default directory in version 2. Version 1 reads both.
    """
    default = _resolve_directory("XDG_CONFIG_HOME", ".config") / "opencode"
    return [Path(custom), default] if (custom := os.environ.get("OPENCODE_CONFIG_DIR")) else [default]


def get_vscode_profile_file() -> Path:
    """Return the deprecated `mcp.json` of VS Code's default profile, which n8nwright 0.1.1 wrote to."""
    return _get_application_directory() / "Code" / "User" / "mcp.json"


def _get_application_directory() -> Path:
    if PLATFORM == "win32":
        return _resolve_directory("APPDATA", "AppData/Roaming")
    if PLATFORM == "darwin":
        return Path.home() / "Library" / "Application Support"
    return _resolve_directory("XDG_CONFIG_HOME", ".config")


def _resolve_directory(variable: str, default_subdirectory: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / default_subdirectory)
