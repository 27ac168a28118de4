"""Build the scene of an unsaved edit, from the diff in the reply of its dry run."""

import json
import re
from collections.abc import Collection
from typing import Annotated, Any, NotRequired, TypedDict

from pydantic import Field, TypeAdapter

from n8nwright import limits
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.rendering.scene import Scene, build_diff_scene
from n8nwright.domain.workflow.model import BASE, MAIN, Connection, Workflow, insert_connection, iter_connections
from n8nwright.errors import N8nwrightError

# The inverse of `format_connection`, which quotes a name that has an arrow, a bracket or a quote.
_NAME = r'"(?:[^"\\]|\\.)*+"|[^"\[\]]+?'
_CONNECTION = re.compile(rf"({_NAME}) (?:-([^\W\d]\w*+|\d{{1,3}}))?-> ({_NAME})(?:\[(\d{{1,3}})\])?")
_IF_OUTPUT_INDEXES = {"true": "0", "false": "1"}

type _ConnectionText = Annotated[str, Field(max_length=4_000)]
_Rename = TypedDict("_Rename", {"from": str, "to": str})
_Change = TypedDict("_Change", {"path": str, "from": NotRequired[Any], "to": NotRequired[Any]})


class _NodeReference(TypedDict):
    name: str
    type: str


class _NodeChanges(TypedDict):
    node: str
    changes: list[_Change]


class _Diff(TypedDict, total=False):
    nodesAdded: Annotated[list[_NodeReference], Field(max_length=limits.MAX_NODES)]
    nodesRemoved: list[_NodeReference]
    nodesRenamed: list[_Rename]
    nodesChanged: list[_NodeChanges]
    linksAdded: list[_ConnectionText]
    linksRemoved: list[_ConnectionText]


_DIFF_ADAPTER = TypeAdapter(_Diff)


def build_preview_scene(before: Workflow, diff_json: str, known_secrets: Collection[str] = ()) -> Scene:
    """Return the scene of `before` with `diff_json`, a result of `diff_workflows`, applied to its graph.

    A diff has only the name and type of an added node, so that node gets a free position and no parameters.
    """
    try:
        diff = _DIFF_ADAPTER.validate_json(diff_json)
        after = _apply_diff(before, diff)
    except ValueError as error:
        raise N8nwrightError("`diff` is not the complete diff of a dry run.") from error
    # Nodes are paired by ID, which an old workflow may lack.
    before = {**before, "nodes": [{**node, "id": node["name"]} for node in before["nodes"]]}
    scene = build_diff_scene(before, after, "Dry run, not saved", known_secrets)
    nodes = {node.node["name"]: node for node in scene.nodes.values() if node.state != "removed"}
    for entry in diff.get("nodesChanged", ()):
        if node := nodes.get(entry["node"]):
            node.state = "changed"
            node.changes += redact_secrets([dict(change) for change in entry["changes"]], known_secrets)
    return scene


def _apply_diff(before: Workflow, diff: _Diff) -> Workflow:
    new_names = {rename["from"]: rename["to"] for rename in diff.get("nodesRenamed", ())}
    removed_names = {node["name"] for node in diff.get("nodesRemoved", ())}
    nodes = [
        {**node, "id": node["name"], "name": new_names.get(node["name"], node["name"])}
        for node in before["nodes"]
        if node["name"] not in removed_names
    ]
    nodes += [{"name": node["name"], "type": BASE + node["type"]} for node in diff.get("nodesAdded", ())]
    removed_connections = set(map(_parse_connection, diff.get("linksRemoved", ())))
    connections: JsonObject = {}
    for connection in iter_connections(before):
        source, target = (new_names.get(name, name) for name in (connection.source, connection.target))
        if (renamed_connection := connection._replace(source=source, target=target)) not in removed_connections:
            insert_connection(connections, renamed_connection)
    for text in diff.get("linksAdded", ()):
        insert_connection(connections, _parse_connection(text))
    return {**before, "nodes": nodes, "connections": connections}


def _parse_connection(text: str) -> Connection:
    if not (match := _CONNECTION.fullmatch(text)):
        raise ValueError(f"{text!r} is not a connection.")
    source, target = (json.loads(name) if name.startswith('"') else name for name in (match[1], match[3]))
    output = _IF_OUTPUT_INDEXES.get(match[2], match[2] or "0")
    connection_type, source_index = (MAIN, int(output)) if output.isdecimal() else (output, 0)
    return Connection(source, target, connection_type, source_index, int(match[4] or 0))
