"""Read and edit the server list in a host's configuration file."""

import os
import re
import sys
import sysconfig
from pathlib import Path
from typing import Any

from n8nwright.admin.config_files import ConfigDocument
from n8nwright.admin.config_files.files import read_text
from n8nwright.admin.config_files.jsonc import JsonDocument
from n8nwright.admin.hosts.config_paths import find_servers_file, get_vscode_profile_file
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.config_files.toml import TomlDocument

DEFAULT_SERVER_NAME = "n8nwright"
# Hosts start servers with a minimal environment. These variables contain no secrets, and locate the profiles and the
# keyring.
_DIRECTORY_VARIABLES = (
    "N8NWRIGHT_HOME",
    "N8NWRIGHT_CACHE_DIR",
    *(f"XDG_{category}_HOME" for category in ("CACHE", "CONFIG", "DATA", "STATE")),
)
_KEYRING_VARIABLE = "PYTHON_KEYRING_BACKEND"
_EXECUTABLE_PATTERN = re.compile(r"(?:.*[\\/])?n8nwright(?:\.exe|@.*)?", re.IGNORECASE)
_RESERVED_NAMES = {"claude-code": {"workspace", "computer-use", "claude-in-chrome"}}
_STDIO = {"type": "stdio"}
# Applied unless the entry already has a value.
_ENTRY_DEFAULTS: dict[str, dict[str, Any]] = {
    "claude": {},
    "claude-code": _STDIO,
    "cursor": _STDIO,
    "vscode": _STDIO,
    # Codex defaults to 30 s for startup and 300 s per call. A call that waits for a long execution can exceed that.
    "codex": {"startup_timeout_sec": 30, "tool_timeout_sec": 600},
}


class HostConfig:
    """A host's configuration file and the server entries in it."""

    def __init__(self, host: str, path: Path | None = None) -> None:
        """Open `path`, which defaults to the user-level file of `host`."""
        self._host = host
        path = path or find_servers_file(host)
        self.document: ConfigDocument
        if host == "codex":
            self.document, self.servers_key = TomlDocument.open(path), "mcp_servers"
        else:
            is_vscode_format = host == "vscode" and path.name not in {".mcp.json", "mcp-config.json"}
            self.document, self.servers_key = JsonDocument.open(path), "servers" if is_vscode_format else "mcpServers"

    @property
    def entries(self) -> dict[str, Any]:
        """Return the server entries by name."""
        return self.document.get_container(dict, self.servers_key)

    def get_arguments(self, name: str) -> list[str]:
        """Return the arguments that the entry `name` passes to n8nwright, or [] if it starts another program."""
        return extract_arguments(self.entries.get(name))

    def find_entries(self, subcommand: str) -> list[str]:
        """Return the names of the entries that run the n8nwright `subcommand`."""
        return [name for name in self.entries if self.get_arguments(name)[:1] == [subcommand]]

    def find_bridge_entries(self, workflow_id: str) -> list[str]:
        """Return the names of the entries that run a bridge to `workflow_id`."""
        return [name for name in self.find_entries("bridge") if workflow_id in self.get_arguments(name)]

    def enable_server(self, name: str, arguments: list[str], environment: dict[str, str]) -> None:
        """Add or update the entry `name`, preserving its other settings, such as variables and guard rules."""
        if name in self.entries and name not in self.find_entries(arguments[0]):
            raise N8nwrightError(
                f"{self.document.path} has another server named '{name}'. Choose a name with --server-name."
            )
        command, *launcher_arguments = get_launch_command()
        entry_keys = (self.servers_key, name)
        existing_entry = self.document.get_container(dict, *entry_keys)
        defaults = dict(_ENTRY_DEFAULTS[self._host])
        if self._host == "codex" and sys.platform == "linux":
            defaults["env_vars"] = ["DBUS_SESSION_BUS_ADDRESS"]  # The keyring's D-Bus address.
        self.document.update(
            entry_keys,
            {"command": command, "args": [*launcher_arguments, *arguments]}
            | {key: value for key, value in defaults.items() if key not in existing_entry},
        )
        self.document.update((*entry_keys, "env"), _get_forwarded_variables() | environment)

    def disable_server(self, name: str) -> None:
        """Remove the entry `name`. Raise `N8nwrightError` if it starts another program."""
        if name in self.entries and not self.get_arguments(name):
            raise N8nwrightError(
                f"The server '{name}' in {self.document.path} is not n8nwright, so it was not removed."
            )
        self.document.remove((self.servers_key, name))

    def is_portable(self, name: str) -> bool:
        """Return whether the entry `name` uses none of VS Code's own keys and `${...}` variables."""
        entry = self.entries[name]
        return entry.keys() <= {"type", "command", "args", "env"} and "${" not in str(entry)

    def move_entry(self, name: str, destination: HostConfig) -> None:
        """Move the entry `name` to `destination`, without saving either document."""
        destination.document.set((destination.servers_key, name), self.entries[name])
        self.document.remove((self.servers_key, name))


def open_deprecated_config(host: str) -> HostConfig | None:
    """Return the deprecated configuration of `host`, if that file mentions n8nwright."""
    path = get_vscode_profile_file()
    return HostConfig(host, path) if host == "vscode" and "n8nwright" in read_text(path) else None


def extract_arguments(entry: object) -> list[str]:
    """Return the arguments that `entry` passes to n8nwright, or an empty list if it starts another program."""
    parts = [entry.get("command"), entry.get("args")] if isinstance(entry, dict) else []
    argv = [str(argument) for part in parts for argument in (part if isinstance(part, list) else [part])]
    for index, argument in enumerate(argv[:-1], 1):
        if _EXECUTABLE_PATTERN.fullmatch(argument) and argv[index] in {"serve", "bridge"}:
            return argv[index:]
    return []


def get_launch_command() -> list[str]:
    """Return the command that starts n8nwright, with an absolute path because desktop apps have a minimal PATH."""
    script = Path(sysconfig.get_path("scripts"), "n8nwright.exe" if os.name == "nt" else "n8nwright")
    if script.is_file():
        return [str(script)]
    # -P prevents imports from the project that is open in the host.
    return [sys.executable, "-P", "-m", "n8nwright"]


def validate_server_name(name: str, host: str) -> None:
    """Raise `N8nwrightError` if `host` does not accept `name` as a server name."""
    if name in _RESERVED_NAMES.get(host, ()):
        raise N8nwrightError(f"The server name {name!r} is reserved by {host}. Choose another with --server-name.")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise N8nwrightError(f"Hosts do not accept {name!r} as a server name. Use letters, digits, '-' and '_'.")


def _get_forwarded_variables() -> dict[str, str]:
    variables = {name: str(Path(os.environ[name]).absolute()) for name in _DIRECTORY_VARIABLES if os.environ.get(name)}
    return variables | ({_KEYRING_VARIABLE: os.environ[_KEYRING_VARIABLE]} if os.environ.get(_KEYRING_VARIABLE) else {})
