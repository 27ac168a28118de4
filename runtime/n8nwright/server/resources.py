"""The guides as MCP resources, for hosts that let a user attach one."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError

from n8nwright.domain.guides import library

_MARKDOWN = "text/markdown"


class _Guide(NamedTuple):
    title: str
    description: str
    read: Callable[[], str]


_GUIDES = {
    f"n8nwright://sdk/{section}": _Guide(
        f"Workflow SDK: {section.replace('_', ' ')}",
        "A section of the reference for workflow code",
        partial(library.read_sdk_reference, section),
    )
    for section in library.SECTIONS
} | {
    f"n8nwright://techniques/{technique}": _Guide(
        f"Technique: {technique.replace('_', ' ')}", purpose, partial(library.read_best_practices, technique)
    )
    for technique, purpose in library.TECHNIQUES.items()
}


def get_resource_contents(uri: str) -> types.TextResourceContents:
    """Return the guide at `uri`, or raise `MCPError` if there is none."""
    if uri not in _GUIDES:
        message = f"There is no resource {uri[:200]}. resources/list names them all."
        raise MCPError(types.INVALID_PARAMS, message, {"uri": uri[:200]})
    return types.TextResourceContents(uri=uri, mime_type=_MARKDOWN, text=_GUIDES[uri].read())


async def list_resources(
    _: ServerRequestContext[Any], __: types.PaginatedRequestParams | None
) -> types.ListResourcesResult:
    """Handle resources/list."""
    return types.ListResourcesResult(
        resources=[
            types.Resource(
                uri=uri,
                name=uri.removeprefix("n8nwright://"),
                title=guide.title,
                description=guide.description,
                mime_type=_MARKDOWN,
            )
            for uri, guide in _GUIDES.items()
        ]
    )


async def list_templates(
    _: ServerRequestContext[Any], __: types.PaginatedRequestParams | None
) -> types.ListResourceTemplatesResult:
    """Return an empty list.

    Hosts request templates from every server with resources, and show an error if that fails.
    """
    return types.ListResourceTemplatesResult(resource_templates=[])


async def read_resource(
    _: ServerRequestContext[Any], params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    """Handle resources/read."""
    return types.ReadResourceResult(contents=[get_resource_contents(params.uri)])
