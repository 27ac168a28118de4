"""The precomputed tool catalog, which the server reads in place of building schemas at start."""

import json

from n8nwright.codegen.management import ManagementSpec
from n8nwright.codegen.schemas import Schema, build_listed_schema
from n8nwright.codegen.spec import Tool, Toolset


def render_tool_catalog(toolset: Toolset) -> str:
    """Return the catalog JSON of the tools in `toolset`."""
    return json.dumps([_build_catalog_entry(tool) for tool in toolset.tools], indent=1, ensure_ascii=False) + "\n"


def render_release_catalog(management: ManagementSpec) -> str:
    """Return JSON with each management tool's arguments and reply per n8n release, one per line for readable diffs."""
    lines = [
        json.dumps(
            {
                "tool": name,
                "n8n": version,
                "inputSchema": build_listed_schema(
                    operation.get_tool_for_version(version).input_schema, is_argument=True
                ),
                "reply": release.reply,
            }
        )
        for name, operation in management.operations.items()
        for version, release in operation.releases.items()
    ]
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _build_catalog_entry(tool: Tool) -> Schema:
    return {
        "listing": {
            "name": tool.name,
            "description": tool.description,
            "inputSchema": build_listed_schema(tool.input_schema, is_argument=True),
            "outputSchema": build_listed_schema(tool.reply_schema, is_argument=False),
            "annotations": {
                "readOnlyHint": tool.risk == "read",
                "destructiveHint": tool.risk == "destructive",
                "idempotentHint": tool.idempotent or tool.risk == "read",
                "openWorldHint": tool.open_world,
            },
        },
        **tool.model_dump(include={"since", "aliases", "risk", "text", "failure", "truncation_hint", "redacted"}),
        **tool.model_dump(include={"listed", "denied_with", "offline"}, exclude_defaults=True),
    }
