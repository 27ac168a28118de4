"""Keep a separate n8n client, with all its in-memory caches, for each grant."""

import asyncio
import time
from dataclasses import dataclass, replace

from n8nwright.common.current_user import current_user
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.server.caller import Caller
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.oauth.config import WRITE_SCOPE, OAuthConfig
from n8nwright.server.oauth.grants import VerifiedToken
from n8nwright.server.options import ServerOptions
from n8nwright.server.tool_catalog import Tool, ToolCatalog
from n8nwright.services.catalog_loading.provider import NodeCatalogProvider

# Longer than the longest call, and than the background deletion of its temporary copy, which last an hour each.
_IDLE_TIMEOUT_SECONDS = 3 * 3_600


class _ReadOnlyCatalog(ToolCatalog):
    """The tools of a read-only grant, on a server that also offers tools that write."""

    def __init__(self, options: ServerOptions, full_catalog: ToolCatalog) -> None:
        super().__init__(replace(options.tool_filter, read_only=True))
        self._full_catalog = full_catalog

    def get_tool(self, name: str) -> Tool:
        if (tool := self._full_catalog.get_tool(name)).risk != "read":
            raise N8nwrightError(f"{name} needs full access, and the user granted read-only access at sign-in.")
        return tool


@dataclass
class _Session:
    catalog: ToolCatalog
    dispatcher: Dispatcher
    last_used_at: float = 0.0


class SessionPool:
    """The dispatchers of the grants that this replica has served recently."""

    def __init__(self, config: OAuthConfig, options: ServerOptions) -> None:
        """Offer each user the tools that `options` enables."""
        self._config, self._options = config, options
        self._full_catalog = ToolCatalog(options.tool_filter)
        self._read_only_catalog = (
            self._full_catalog if options.tool_filter.read_only else _ReadOnlyCatalog(options, self._full_catalog)
        )
        # Without a login the node catalog is that of n8n's public release, so all users share one copy in memory.
        self._node_catalogs = NodeCatalogProvider(N8nClient(config.build_anonymous_config()))
        self._sessions: dict[tuple[str, bool], _Session] = {}
        self._background_tasks: set[asyncio.Task[None]] = set()

    def get_caller(self, token: VerifiedToken) -> Caller:
        """Return the user, tools and dispatcher for a request that presented `token`."""
        can_write = WRITE_SCOPE in token.issued.scopes
        session_key = token.grant.id, can_write
        if not (session := self._sessions.get(session_key)):
            self._close_idle_sessions()
            session = self._sessions[session_key] = self._create_session(token, can_write)
        session.last_used_at = time.monotonic()
        return Caller(token.grant.user, token.grant.id, session.catalog, session.dispatcher)

    async def close(self) -> None:
        """Close all dispatchers."""
        await asyncio.gather(*(session.dispatcher.close() for session in self._sessions.values()))

    def _create_session(self, token: VerifiedToken, can_write: bool) -> _Session:
        catalog = self._full_catalog if can_write else self._read_only_catalog
        instance_config = self._config.build_instance_config(token.decrypt_api_key())
        with current_user.set(token.grant.user):
            dispatcher = Dispatcher(
                catalog, instance_config, self._options.all_workflows, node_catalogs=self._node_catalogs
            )
            # Only the user's own key can delete the copies that a crashed replica left.
            if can_write:
                self._track_task(asyncio.create_task(dispatcher.delete_orphaned_copies()))
        return _Session(catalog, dispatcher)

    def _close_idle_sessions(self) -> None:
        for session_key, session in list(self._sessions.items()):
            if time.monotonic() - session.last_used_at > _IDLE_TIMEOUT_SECONDS:
                del self._sessions[session_key]
                self._track_task(asyncio.create_task(session.dispatcher.close()))

    def _track_task(self, task: asyncio.Task[None]) -> None:
        self._background_tasks.add(task)
        task.add_done_callback(self._background_tasks.discard)
