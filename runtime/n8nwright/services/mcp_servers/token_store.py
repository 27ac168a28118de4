"""Store the tokens of MCP servers inside n8n for the operator, because n8n never returns them."""

import json
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from n8nwright.common.connection import InstanceConfig
from n8nwright.common.current_user import current_user
from n8nwright.common.paths import get_data_dir, hash_file_name, write_atomically
from n8nwright.errors import N8nwrightError
from n8nwright.services.mcp_servers.token_links import token_link_factory

_FORMAT = 1


@dataclass(frozen=True, repr=False)
class Token:
    """The token of an MCP server. The field names are part of the stored format."""

    value: str
    # The header that carries it. None for a bearer token.
    header: str | None = None
    # The replacement token, stored from before a rotation is sent until n8n is known to have accepted it.
    pending: str | None = None

    @property
    def headers(self) -> dict[str, str]:
        """Return the HTTP headers that authenticate with this token."""
        return {self.header: self.value} if self.header else {"Authorization": f"Bearer {self.value}"}

    @property
    def secrets(self) -> list[str]:
        """Return the values that must be redacted."""
        return [secret for secret in (self.value, self.pending) if secret]


def generate_token_value() -> str:
    """Return a random 256-bit token in hexadecimal."""
    return secrets.token_hex(32)


def get_token_path(config: InstanceConfig, workflow_id: str) -> Path:
    """Return the path of the token file of `workflow_id`."""
    return get_data_dir() / "tokens" / config.directory_name / f"{hash_file_name(workflow_id)}.json"


def load_token(config: InstanceConfig, workflow_id: str) -> Token | None:
    """Return the stored token of `workflow_id`, or None if there is none."""
    file = get_token_path(config, workflow_id)
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] != _FORMAT:
            raise N8nwrightError(f"{file} has format {stored['format']}, which needs a newer n8nwright.")
        return Token(stored["value"], stored.get("header"), stored.get("pending"))
    except FileNotFoundError, NotADirectoryError:
        return None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise N8nwrightError(
            f"The token file {file} cannot be read ({type(error).__name__}). Delete it, then run "
            f"`{format_token_command(workflow_id)}` with --set or --rotate."
        ) from error


def store_token(config: InstanceConfig, workflow_id: str, token: Token) -> None:
    """Write `token` to the owner-only token file of `workflow_id`."""
    content = {"format": _FORMAT, "instance": config.url, "workflowId": workflow_id, **asdict(token)}
    file = get_token_path(config, workflow_id)
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(file, json.dumps(content).encode())
    except OSError as error:
        raise N8nwrightError(
            f"The token cannot be stored ({error}). Point N8NWRIGHT_HOME at a writable directory."
        ) from error


def delete_token(config: InstanceConfig, workflow_id: str) -> None:
    """Delete the stored token of `workflow_id`, if any."""
    get_token_path(config, workflow_id).unlink(missing_ok=True)


def format_store_hint(workflow_id: str) -> str:
    """Return the hint on how to store the token of `workflow_id`, with a link to a form if the server offers one."""
    hint = f"The operator can store its token with `{format_token_command(workflow_id)} --set`."
    if create_link := token_link_factory.get():
        with suppress(N8nwrightError):
            link = create_link(workflow_id)
            return f"Never ask for the token in chat: have the user enter it at {link} (valid for 15 minutes). {hint}"
    return hint


def format_token_command(workflow_id: str) -> str:
    """Return the command that prints the current user's token of `workflow_id`."""
    user = current_user.get()
    return f"n8nwright token {workflow_id}" + (f" --user {user.id}" if user else "")
