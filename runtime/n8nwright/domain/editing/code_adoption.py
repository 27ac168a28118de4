"""Complete the graph of edited code with what its nodes have in the version that the code is based on."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection

from n8nwright.domain.editing.copied_nodes import replace_redacted_secrets
from n8nwright.domain.redaction import has_redaction_marker, redact_secrets, restore_secrets
from n8nwright.domain.redaction.markers import strip_marker_ids
from n8nwright.domain.workflow.expressions import rename_references
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Node, Workflow
from n8nwright.errors import N8nwrightError


def adopt_graph(source: Workflow, base: Workflow, known_secrets: Collection[str]) -> tuple[Workflow, list[Finding]]:
    """Return `base` with the graph of `source`, whose nodes are modified, and the findings of the new nodes.

    A node of `base` keeps its ID and secrets, and the webhook ID, credentials and position that `source` omits.
    """
    nodes, findings = source["nodes"], []
    originals = _match_nodes(nodes, base["nodes"], known_secrets)
    used_ids = {key: {node.get(key) for node in originals.values()} for key in ("id", "webhookId")}
    new_ids: dict[object, object] = {}
    for index, node in enumerate(nodes):
        if has_redaction_marker(node["name"]):
            raise N8nwrightError(f"A node cannot be named '{node['name']}', which contains a redaction marker.")
        if original := originals.get(index):
            new_ids[node.get("id")] = original.get("id")
            node.pop("id", None)
            inherited = ("id", "position", *(("webhookId", "credentials") if node["type"] == original["type"] else ()))
            node |= {key: original[key] for key in inherited if key in original and node.get(key) is None}
        else:
            # A declaration that was copied from another node has that node's IDs and position.
            if node.get("id") and node["id"] in used_ids["id"]:
                node.pop("position", None)
            for key, values in used_ids.items():
                if key in node and node[key] in values:
                    del node[key]
            findings += replace_redacted_secrets(node)
    for index, original in originals.items():
        nodes[index] = restore_secrets(nodes[index], original, known_secrets, base["id"])
    names = {node["name"] for node in nodes}
    for index, original in originals.items():
        if original["name"] not in names:
            renamed_nodes = [rename_references(node, original["name"], nodes[index]["name"]) for node in nodes]
            for node, renamed in zip(nodes, renamed_nodes, strict=True):
                node.update(renamed)
    adopted = base | {"nodes": nodes, "connections": source["connections"]}
    if "nodeGroups" in source:
        groups = restore_secrets(source["nodeGroups"] or [], base.get("nodeGroups") or [], known_secrets, base["id"])
        adopted["nodeGroups"] = [
            group | {"nodeIds": [new_ids.get(node_id, node_id) for node_id in group["nodeIds"]]} for group in groups
        ]
    return adopted, findings


def _match_nodes(nodes: list[Node], stored: list[Node], known_secrets: Collection[str]) -> dict[int, Node]:
    """Map the index of each of `nodes` to the node of `stored` that it is an edit of, if there is exactly one."""

    def get_content(node: Node) -> str:
        content = [node["type"], redact_secrets(node.get("parameters") or {}, known_secrets)]
        return strip_marker_ids(json.dumps(content, sort_keys=True))

    # A node without an ID that was renamed is recognized by its webhook ID or by its unchanged parameters.
    identity_functions: list[Callable[[Node], object]] = [
        lambda node: node.get("id") and (node["id"], node["name"]),
        lambda node: node.get("id"),
        lambda node: node["name"],
        lambda node: node.get("webhookId"),
        get_content,
    ]
    originals: dict[int, Node] = {}
    for get_identity in identity_functions:
        matched_ids = set(map(id, originals.values()))
        candidates: defaultdict[object, tuple[list[int], list[Node]]] = defaultdict(lambda: ([], []))
        for index, node in enumerate(nodes):
            if index not in originals:
                candidates[get_identity(node)][0].append(index)
        for node in stored:
            if id(node) not in matched_ids:
                candidates[get_identity(node)][1].append(node)
        for identity, (indexes, stored_nodes) in candidates.items():
            if identity and len(indexes) == len(stored_nodes) == 1:
                originals[indexes[0]] = stored_nodes[0]
    return originals
