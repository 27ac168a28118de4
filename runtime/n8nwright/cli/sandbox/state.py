"""Persist a sandbox's port, owner credentials and process identity."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from n8nwright.cli.sandbox.ports import DEFAULT_PORT, LOOPBACK
from n8nwright.common import paths
from n8nwright.errors import N8nwrightError

RECORD_FORMAT_VERSION = 1


@dataclass(frozen=True)
class SandboxDetails:
    """The URL, credentials and n8n version of a running sandbox."""

    url: str
    api_key: str = field(repr=False)
    email: str
    password: str = field(repr=False)
    version: str

    def environment(self) -> dict[str, str]:
        """Return the environment variables that connect n8nwright to the sandbox."""
        return {
            "N8N_URL": self.url,
            "N8N_API_KEY": self.api_key,
            "N8N_EMAIL": self.email,
            "N8N_PASSWORD": self.password,
        }


def _generate_password() -> str:
    # n8n requires an uppercase letter and a digit, which the random part does not guarantee.
    return f"N8{secrets.token_hex(12)}"


@dataclass
class SandboxRecord:
    """The contents of sandbox.json. The field names are part of the stored format."""

    port: int = DEFAULT_PORT
    email: str = "owner@example.com"
    password: str = field(default_factory=_generate_password, repr=False)
    api_key: str = field(default="", repr=False)
    pid: int = 0
    # Also set in the process's environment, to distinguish it from a later process with the same PID.
    run_id: str = ""

    @property
    def url(self) -> str:
        """Return the sandbox's base URL."""
        return f"http://{LOOPBACK}:{self.port}"

    def get_details(self, version: str) -> SandboxDetails:
        """Return the connection details of this sandbox, which runs n8n `version`."""
        return SandboxDetails(self.url, self.api_key, self.email, self.password, version)


def load_record(path: Path) -> SandboxRecord:
    """Return the record stored at `path`, or a new one if the file does not exist.

    Raise `N8nwrightError` if the file is corrupt or has a newer format.
    """
    if not path.exists():
        return SandboxRecord()
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > RECORD_FORMAT_VERSION:
            raise N8nwrightError(f"{path} was written by a newer n8nwright. Upgrade n8nwright to use this sandbox.")
        return SandboxRecord(**{name: type(default)(stored[name]) for name, default in asdict(SandboxRecord()).items()})
    except (ValueError, KeyError, TypeError) as error:
        raise N8nwrightError(
            f"{path} is damaged ({type(error).__name__}: {error}). It holds the sandbox's password and key: repair it, "
            f"or move {path.parent} away to begin with an empty n8n."
        ) from error


def save_record(path: Path, record: SandboxRecord) -> None:
    """Write `record` to `path` atomically."""
    paths.write_atomically(path, json.dumps({"format": RECORD_FORMAT_VERSION, **asdict(record)}, indent=2).encode())
