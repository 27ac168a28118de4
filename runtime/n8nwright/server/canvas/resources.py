"""Serve the App's page and its scenes. Neither is in resources/list, since they are not meant for a model."""

from importlib.resources import files
from urllib.parse import parse_qsl

import mcp_types as types
from mcp.shared.exceptions import MCPError

from n8nwright import __version__
from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import serialize_json
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.rendering.details import serialize_scene
from n8nwright.errors import N8nwrightError
from n8nwright.server.canvas import PAGE_URI, SCENE_URI_PREFIX
from n8nwright.server.tool_catalog import ToolCatalog
from n8nwright.services import scenes
from n8nwright.services.access.policy import AccessPolicy

_QUERY_PARAMETERS = ("workflowId", "fromVersionId", "toVersionId", "executionId", "diff")
# The approximate size of one node's SVG and details.
_NODE_BYTES = 2_000


def read_page() -> types.ReadResourceResult:
    """Return the page with its script and style sheet inlined. It declares no origin, so the host allows no request."""
    page, style_sheet, script = (
        (files(__package__) / f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    contents = types.TextResourceContents(
        uri=PAGE_URI,
        mime_type="text/html;profile=mcp-app",
        text=page.format(style_sheet=style_sheet, script=script, version=__version__),
        _meta={"ui": {"prefersBorder": True}},
    )
    return types.ReadResourceResult(contents=[contents])


async def read_scene(uri: str, catalog: ToolCatalog, access: AccessPolicy | N8nwrightError) -> types.ReadResourceResult:
    """Return the scene that the query of `uri` selects, as JSON, or raise `MCPError`."""
    if isinstance(access, N8nwrightError):
        raise MCPError(types.INVALID_PARAMS, str(access))
    try:
        scene = await _load_scene(dict(parse_qsl(uri.removeprefix(SCENE_URI_PREFIX))), catalog, access)
    except N8nwrightError as error:
        raise MCPError(types.INVALID_PARAMS, redact_secrets(str(error), access.n8n.secrets)) from error
    contents = types.TextResourceContents(uri=uri, mime_type="application/json", text=serialize_json(scene))
    return types.ReadResourceResult(contents=[contents])


async def _load_scene(query: dict[str, str], catalog: ToolCatalog, access: AccessPolicy) -> JsonObject:
    if unknown_names := sorted(query.keys() - _QUERY_PARAMETERS):
        raise N8nwrightError(
            f"A scene has no parameter {unknown_names[0][:100]!r}. It has: {', '.join(_QUERY_PARAMETERS)}."
        )
    # A scene has what these tools return, so `--deny` and `--toolsets` must turn it off with them.
    catalog.get_tool("get_workflow_details")
    if query.keys() & {"fromVersionId", "toVersionId"}:
        catalog.get_tool("get_workflow_versions_diff")
    if "executionId" in query:
        catalog.get_tool("get_execution")
        scene = await scenes.load_execution_scene(access, query["executionId"], query.get("workflowId"))
    elif "workflowId" in query and "diff" in query:
        scene = await scenes.load_preview_scene(access, query["workflowId"], query.get("fromVersionId"), query["diff"])
    elif "workflowId" in query:
        scene = await scenes.load_workflow_scene(
            access, query["workflowId"], query.get("fromVersionId"), query.get("toVersionId")
        )
    else:
        raise N8nwrightError("A scene needs a workflowId or an executionId.")
    return await run_in_thread_if_large(_NODE_BYTES * len(scene.nodes), lambda: serialize_scene(scene))
