"""Serialize a scene for the interactive page: the picture, and the details of each node."""

import json

from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import truncate_text
from n8nwright.domain.rendering.scene import STATE_LABELS, Scene, SceneNode, format_quantity
from n8nwright.domain.rendering.svg import render_svg
from n8nwright.domain.workflow.views import get_short_type

_MAX_SECTION_BYTES = 8_000


def serialize_scene(scene: Scene) -> JsonObject:
    """Return the header texts of `scene`, its SVG without a header, and the details by node key."""
    return {
        "title": scene.title,
        "summary": scene.summary,
        "error": truncate_text(scene.error, _MAX_SECTION_BYTES),
        "svg": render_svg(scene, has_header=False),
        "nodes": {key: _serialize_node(node) for key, node in scene.nodes.items()},
    }


def _serialize_node(scene_node: SceneNode) -> JsonObject:
    node = scene_node.node
    summary_parts = [
        get_short_type(node),
        f"version {node['typeVersion']}" if "typeVersion" in node else "",
        "disabled" if node.get("disabled") else "",
        STATE_LABELS.get(scene_node.state),
    ]
    if scene_node.run_count:
        summary_parts.append(
            f"{format_quantity(scene_node.item_count, 'item')} in {format_quantity(scene_node.run_count, 'run')}"
        )
    credentials = (node.get("credentials") or {}).values()
    sections = {
        "Error": scene_node.error,
        "Changes": "\n\n".join(map(_format_change, scene_node.changes)),
        "Credentials": "\n".join(str(entry.get("name", "")) for entry in credentials if isinstance(entry, dict)),
        "Notes": str(node.get("notes") or ""),
        "Parameters": json.dumps(node["parameters"], indent=1, ensure_ascii=False) if node.get("parameters") else "",
    }
    return {
        "name": node["name"],
        "summary": " · ".join(filter(None, summary_parts)),
        "sections": {heading: truncate_text(text, _MAX_SECTION_BYTES) for heading, text in sections.items() if text},
    }


def _format_change(change: JsonObject) -> str:
    sides = [
        f"{sign} {json.dumps(change[key], ensure_ascii=False)}"
        for sign, key in (("-", "from"), ("+", "to"))
        if key in change
    ]
    return "\n".join([change["path"], *sides])
