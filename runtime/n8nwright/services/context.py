"""Define the context that is passed to every tool handler."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.catalog_loading.provider import NodeCatalogProvider

type Progress = Callable[[str], Awaitable[None]]
# Returns raw arguments as one tool would receive them, or raises if it would reject them.
type ArgumentValidator = Callable[[JsonObject], JsonObject]
type ToolCaller = Callable[[str, JsonObject], Awaitable[JsonObject]]


async def _refuse_tool_call(name: str, _: JsonObject) -> JsonObject:
    raise N8nwrightError(f"{name} can only be called by a server.")


async def ignore_progress(_: str) -> None:
    """Discard a progress message."""


@dataclass
class CatalogUsage:
    """The node catalog of one call, which is None until the handler requests it."""

    # Whether the call fails when no catalog is available, instead of getting an empty one.
    is_required: bool = False
    catalog: Catalog | None = None

    def get_note(self) -> str | None:
        """Return the note for the reply if the call used a fallback catalog."""
        return self.catalog.fallback_note if self.catalog else None


@dataclass(frozen=True)
class Context:
    """The n8n client, access policy, node catalogs and progress callback of one tool call."""

    # The access policy with its client, or the error that explains why there is none.
    instance: AccessPolicy | N8nwrightError
    catalogs: NodeCatalogProvider
    progress: Progress
    catalog_usage: CatalogUsage = field(default_factory=CatalogUsage)
    # Returns the named tool's argument validator, or raises the reason why the operator has not enabled that tool.
    require_tool: Callable[[str], ArgumentValidator] = lambda _: dict
    # Makes a call of the named tool, with its own checks and audit entry, and returns its output or failure fields.
    call_tool: ToolCaller = _refuse_tool_call

    @property
    def n8n(self) -> N8nClient:
        """Return the n8n client, or raise the error that explains why none is configured."""
        return self.access.n8n

    @property
    def access(self) -> AccessPolicy:
        """Return the access policy, or raise the error that explains why no instance is configured."""
        if isinstance(self.instance, N8nwrightError):
            raise self.instance.with_traceback(None)
        return self.instance

    async def get_catalog(self) -> Catalog:
        """Return the call's node catalog.

        Only the first request can wait, so make it before taking an edit lock.
        """
        usage = self.catalog_usage
        if usage.catalog is None:
            usage.catalog = await self.catalogs.get_catalog(self.progress, is_required=usage.is_required)
        return usage.catalog
