"""The signed-in caller of an HTTP request."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mcp.server.context import ServerRequestContext

from n8nwright.common.current_user import User
from n8nwright.server.tool_catalog import ToolCatalog

# `dataclass` evaluates the annotations, which would trigger a lazy import.
if TYPE_CHECKING:
    from n8nwright.server.dispatch import Dispatcher

CALLER_SCOPE_KEY = "n8nwright.caller"


@dataclass(frozen=True)
class Caller:
    """A user, with the tools that their grant allows and the dispatcher that has their API key."""

    user: User
    grant_id: str
    catalog: ToolCatalog
    dispatcher: Dispatcher


def get_caller(request: ServerRequestContext[Any]) -> Caller | None:
    """Return the caller of `request`, or None on a server without OAuth."""
    return None if request.request is None else request.request.scope.get(CALLER_SCOPE_KEY)
