"""The hook through which the running server offers a form for the token of an MCP server."""

from collections.abc import Callable
from contextvars import ContextVar

# Takes a workflow id and returns the URL of a new form. None in a command, and on a server with no known address.
token_link_factory: ContextVar[Callable[[str], str] | None] = ContextVar("token_link_factory", default=None)
