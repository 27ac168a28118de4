"""Keyring backends for tests, which never open the developer's keyring."""

import json
import os
import threading
from pathlib import Path

from keyring.backend import KeyringBackend


class FileKeyring(KeyringBackend):
    """A keyring that is stored in a JSON file under `N8NWRIGHT_HOME`."""

    priority = 1

    @property
    def file(self):
        return Path(os.environ["N8NWRIGHT_HOME"], "keyring.json")

    def read_entries(self):
        """Return all stored entries."""
        return json.loads(self.file.read_bytes()) if self.file.exists() else {}

    def get_password(self, service, username):
        return self.read_entries().get(f"{service}/{username}")

    def set_password(self, service, username, password):
        self._write_entries(self.read_entries() | {f"{service}/{username}": password})

    def delete_password(self, service, username):
        self._write_entries(
            {key: value for key, value in self.read_entries().items() if key != f"{service}/{username}"}
        )

    def _write_entries(self, entries):
        self.file.write_text(json.dumps(entries), encoding="utf-8")


class BrokenKeyring(FileKeyring):
    """A keyring that raises on every access."""

    def read_entries(self):
        raise RuntimeError("the daemon is gone")


class LockedKeyring(FileKeyring):
    """A keyring that blocks indefinitely on every access."""

    def read_entries(self):
        threading.Event().wait()
