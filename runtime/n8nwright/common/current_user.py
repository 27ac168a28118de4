"""The signed-in user of the current tool call. Only a server with OAuth has one."""

import hashlib
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class User:
    """An n8n user. The field names are part of the stored formats of grants and of the audit log."""

    id: str
    # The email address, or None if n8n does not report it to the user's API key.
    email: str | None = None

    @property
    def directory_name(self) -> str:
        """Return the name of the directory that holds this user's local files."""
        return hashlib.sha256(self.id.encode()).hexdigest()[:32]


# Tasks and `asyncio.to_thread` inherit the value, so background work stays with the user who started it.
current_user: ContextVar[User | None] = ContextVar("current_user", default=None)
