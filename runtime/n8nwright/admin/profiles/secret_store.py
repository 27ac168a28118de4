"""Store a profile's secrets in the operating system's keyring."""

import json
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

lazy import keyring
lazy from keyring.backend import KeyringBackend

from n8nwright.errors import N8nwrightError

_SERVICE_NAME = "n8nwright"
_FORMAT_VERSION = 1
# A locked keyring blocks on user input, and hosts time out a server that takes 10 s to start.
_NONINTERACTIVE_TIMEOUT_SECONDS = 7.0
_NO_KEYRING_HINT = (
    "Without one, set N8N_URL and N8N_API_KEY (and N8N_EMAIL and N8N_PASSWORD for the editor login) in the server's "
    "environment, as with `n8nwright host HOST enable --env NAME=value`."
)


@dataclass(frozen=True, repr=False)
class Secrets:
    """A profile's secrets. The field names are the keys of the stored JSON."""

    api_key: str
    password: str | None = None
    headers: dict[str, str] = field(default_factory=dict)


def require_keyring() -> None:
    """Raise `N8nwrightError` if no usable keyring is available."""
    with _open_keyring():
        pass


def load_secrets(profile_name: str, url: str) -> Secrets:
    """Return the secrets of `profile_name` for `url`.

    Raise `N8nwrightError` if they are missing or the read times out.
    """
    future: Future[str | None] = Future()

    def read_entry() -> None:
        try:
            with _open_keyring() as keyring:
                future.set_result(keyring.get_password(_SERVICE_NAME, _build_account_name(profile_name, url)))
        except N8nwrightError as error:
            future.set_exception(error)

    threading.Thread(target=read_entry, daemon=True).start()
    try:
        entry = json.loads(future.result(None if sys.stdin.isatty() else _NONINTERACTIVE_TIMEOUT_SECONDS) or "")
        if entry["format"] == _FORMAT_VERSION:
            return Secrets(entry["api_key"], entry["password"], entry["headers"])
    except TimeoutError:
        raise N8nwrightError(
            "The keyring did not respond. Unlock it or allow the access, and restart the server."
        ) from None
    except ValueError, LookupError, TypeError:
        pass
    raise N8nwrightError(
        f"The keyring has no usable key of '{profile_name}' for {url}. Run `n8nwright login --profile {profile_name}`."
    )


def store_secrets(profile_name: str, url: str, secrets: Secrets) -> None:
    """Store `secrets` for `profile_name` and `url`, replacing any existing entry."""
    with _open_keyring() as keyring:
        keyring.set_password(
            _SERVICE_NAME,
            _build_account_name(profile_name, url),
            json.dumps({"format": _FORMAT_VERSION, **asdict(secrets)}),
        )


def delete_secrets(profile_name: str, url: str) -> None:
    """Delete the secrets of `profile_name` for `url`, if there are any."""
    with _open_keyring() as keyring:
        if keyring.get_password(_SERVICE_NAME, _build_account_name(profile_name, url)) is not None:
            keyring.delete_password(_SERVICE_NAME, _build_account_name(profile_name, url))


def _build_account_name(profile_name: str, url: str) -> str:
    """Return the keyring account name. It includes `url`, so editing the profile cannot redirect the secrets."""
    return f"{profile_name}@{url}"


@contextmanager
def _open_keyring() -> Iterator[KeyringBackend]:
    # Hosts start servers with a minimal environment, which lacks the D-Bus address that Linux keyrings need.
    if sys.platform == "linux" and (bus_path := Path(f"/run/user/{os.getuid()}/bus")).exists():
        os.environ.setdefault("DBUS_SESSION_BUS_ADDRESS", f"unix:path={bus_path}")
    try:
        backend = keyring.get_keyring()
        if backend.priority <= 0:
            raise N8nwrightError(f"No keyring is available to store secrets. {_NO_KEYRING_HINT}")
        yield backend
    except N8nwrightError:
        raise
    except Exception as error:  # Each backend has its own exception types.
        raise N8nwrightError(
            f"The keyring cannot be used ({type(error).__name__}: {error}). {_NO_KEYRING_HINT}"
        ) from error
