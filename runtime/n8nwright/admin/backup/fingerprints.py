"""Hash each part of a workflow, so that equal content has equal hashes on every instance and in every file form."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from n8nwright.admin.backup import references
from n8nwright.admin.backup.model import BackupWorkflow
from n8nwright.common.json_values import JsonObject

DRAFT, PUBLISHED = "draft", "published version"
# The hash of each part that is not empty, by the name of the part.
type Fingerprint = dict[str, str]

# n8n or the layout assigns these, and a file can lack them.
_GENERATED_NODE_FIELDS = ("id", "position", "webhookId")
_HASH_LENGTH = 12


def build_fingerprint(workflow: BackupWorkflow) -> Fingerprint:
    """Return the fingerprint of `workflow`, whose references must be names."""
    published = workflow.get_published_graph()
    settings = references.map_setting_references(workflow.settings, _get_reference_name)
    parts = {
        DRAFT: _normalize_graph(workflow.get_draft_graph()),
        PUBLISHED: published and _normalize_graph(published),
        "description": workflow.description,
        "tags": sorted(set(workflow.tags)),
        "pin data": workflow.pin_data,
        "archived state": workflow.archived,
        **{f"setting {name}": [value] for name, value in settings.items()},
    }
    return {name: _hash_value(value) for name, value in parts.items() if value}


def is_known_part(part: str, candidates: Sequence[Fingerprint], known: Sequence[Fingerprint]) -> bool:
    """Return whether `part` of one of `candidates`, the forms of one workflow, is that of a version in `known`."""
    if part == DRAFT:
        known_hashes = {version.get(name) for version in known for name in (DRAFT, PUBLISHED)}
    elif part == PUBLISHED:
        # Publishing a draft that the files have beside another published graph is a change.
        known_hashes = {version.get(PUBLISHED) or version.get(DRAFT) for version in known}
    else:
        known_hashes = {version.get(part) for version in known}
    return any(candidate.get(part) in known_hashes for candidate in candidates)


def _get_reference_name(reference_type: str, value: Any) -> Any:
    """Return a reference without its number, which depends on the instance."""
    key = references.parse_reference(reference_type, value)
    return {reference_type: key.name} if key else value


def _normalize_graph(graph: JsonObject) -> JsonObject:
    nodes = references.map_node_references(
        graph["nodes"], _get_reference_name, lambda _, __, credential: {"name": credential.get("name")}
    )
    nodes_by_name = {}
    for node in nodes:
        for name, _, locator in references.iter_reference_parameters(node):
            if isinstance(locator, dict):
                node["parameters"][name] = {key: value for key, value in locator.items() if key != "cachedResultName"}
        nodes_by_name[str(node.get("name"))] = {
            key: value for key, value in node.items() if value and key not in _GENERATED_NODE_FIELDS
        }
    return {"nodes": nodes_by_name, "connections": _drop_empty_outputs(graph["connections"])}


def _drop_empty_outputs(value: Any) -> Any:
    """Return connections with lists as objects by index and without empty members, which the editor adds and drops."""
    if not isinstance(value, dict | list):
        return value
    entries = value.items() if isinstance(value, dict) else enumerate(value)
    return {str(key): pruned for key, item in entries if (pruned := _drop_empty_outputs(item))}


def _hash_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:_HASH_LENGTH]
