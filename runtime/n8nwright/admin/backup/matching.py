"""Match backup workflows to those of the target instance: by name, and by their nodes where names repeat or change."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from n8nwright.admin.backup.model import BackupWorkflow, ItemKey
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import Node, Workflow
from n8nwright.errors import N8nwrightError

# Shorter node IDs, such as "1", are written by hand and recur in unrelated workflows.
_MIN_UNIQUE_ID_LENGTH = 16


class NodeSummary(NamedTuple):
    """The hashes of the IDs and of the contents of a workflow's nodes. They are valid within one process."""

    ids: frozenset[int]
    contents: frozenset[int]


def summarize_nodes(nodes: list[Node]) -> NodeSummary:
    """Return the summary by which a workflow with `nodes` is recognized under another name."""
    return NodeSummary(
        frozenset(hash(str(node["id"])) for node in nodes if len(str(node.get("id"))) >= _MIN_UNIQUE_ID_LENGTH),
        frozenset(
            hash(json.dumps([node.get("name"), node["parameters"]], sort_keys=True))
            for node in nodes
            if node.get("parameters")
        ),
    )


def has_same_node_ids(nodes: list[Node], other: NodeSummary) -> bool:
    """Return whether at least half of the node IDs of the smaller workflow are in the other too."""
    return _measure_overlap(summarize_nodes(nodes).ids, other.ids) >= 0.5


def match_renamed_workflows(
    backup_workflows: Sequence[BackupWorkflow], summaries: Sequence[JsonObject], was_named: Callable[[str, str], bool]
) -> dict[ItemKey, str]:
    """Return the ID of the workflow in `summaries` that each of `backup_workflows` is under another name, if any.

    Node IDs survive a rename. Without them, as in SDK code, equal nodes count only if `was_named(name, id)` confirms
    that the files once had that name.
    """
    ranked = []
    for workflow in backup_workflows:
        nodes = summarize_nodes(workflow.nodes)
        has_ids = len(nodes.ids) * 2 > len(workflow.nodes)
        for summary in summaries:
            other: NodeSummary = summary["nodeSummary"]
            overlap = _measure_overlap(*((nodes.ids, other.ids) if has_ids else (nodes.contents, other.contents)))
            if overlap >= 0.5:
                is_former_name = was_named(summary["name"], summary["id"])
                if is_former_name or (has_ids and not summary["isArchived"]):
                    ranked.append((not is_former_name, -overlap, workflow.key, summary["id"]))
    ids_by_key: dict[ItemKey, str] = {}
    for *_, key, workflow_id in sorted(ranked):
        if key not in ids_by_key and workflow_id not in ids_by_key.values():
            ids_by_key[key] = workflow_id
    return ids_by_key


def _measure_overlap(first: frozenset[int], second: frozenset[int]) -> float:
    return len(first & second) / max(min(len(first), len(second)), 1)


def match_workflows(
    backup_workflows: Sequence[BackupWorkflow], existing_workflows: Sequence[Workflow]
) -> dict[ItemKey, Workflow]:
    """Return the match in `existing_workflows` for each key of `backup_workflows`. Unmatched ones must be created.

    All workflows have the same name, and are ordered by their numbers.
    """
    backup_features = [_extract_features(workflow.nodes) for workflow in backup_workflows]
    existing_features = [_extract_features(workflow["nodes"]) for workflow in existing_workflows]
    ranked = sorted(
        (
            -len(backup_set & existing_set) / len(backup_set | existing_set),
            backup_workflows[backup_index].archived != existing_workflows[existing_index]["isArchived"],
            backup_index,
            existing_index,
        )
        for backup_index, backup_set in enumerate(backup_features)
        for existing_index, existing_set in enumerate(existing_features)
        if backup_set & existing_set
    )
    pairs: dict[int, int] = {}
    for *_, backup_index, existing_index in ranked:
        if backup_index not in pairs and existing_index not in pairs.values():
            pairs[backup_index] = existing_index
    # Workflows with no common features are matched only if there is a single candidate.
    for archived_states in ({False}, {True}, {False, True}):
        unmatched_backup = [
            index
            for index, workflow in enumerate(backup_workflows)
            if index not in pairs and workflow.archived in archived_states
        ]
        unmatched_existing = [
            index
            for index, workflow in enumerate(existing_workflows)
            if index not in pairs.values() and workflow["isArchived"] in archived_states
        ]
        if len(unmatched_backup) == len(unmatched_existing) == 1:
            pairs[unmatched_backup[0]] = unmatched_existing[0]
        elif unmatched_backup and unmatched_existing and len(archived_states) == 1:
            raise N8nwrightError(
                f"The backup has {len(backup_workflows)} workflows named {backup_workflows[0].name!r} and this n8n "
                f"has {len(existing_workflows)} ({', '.join(workflow['id'] for workflow in existing_workflows)}), and "
                "their nodes do not distinguish them. Rename them on one side."
            )
    return {
        backup_workflows[backup_index].key: existing_workflows[existing_index]
        for backup_index, existing_index in pairs.items()
    }


def _extract_features(nodes: list[Node]) -> set[str]:
    """Return the IDs and contents of `nodes`. Node IDs survive both edits and `apply`."""
    ids = {str(node["id"]) for node in nodes if node.get("id")}
    contents = {
        json.dumps([node.get("id"), node.get("name"), node.get("parameters")], sort_keys=True) for node in nodes
    }
    return ids | contents or {"no nodes"}
