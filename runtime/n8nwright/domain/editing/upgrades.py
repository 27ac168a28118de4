"""Implement `upgradeNodes`, which rewrites the nodes that n8n 3 removes."""

from collections.abc import Iterable
from dataclasses import replace

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.removals import iter_node_removals
lazy from n8nwright.domain.migrations.upgrade import upgrade_nodes

_UPGRADE_CODES = {"upgrade_difference", "manual_upgrade"}
_ACCEPTANCE_HINT = " To accept that, repeat upgradeNodes with acceptDifferences: true."


def upgrade_batch_nodes(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `upgradeNodes` to the nodes `nodeNames`, or to all nodes, and report each outcome."""
    names = operation.get("nodeNames")
    for name in names or ():
        batch.get_node(name)
    result = upgrade_nodes(
        batch.workflow, None if names is None else set(names), accepts_impacts=bool(operation.get("acceptDifferences"))
    )
    batch.nodes[:] = result.workflow["nodes"]
    # An earlier operation of the batch may have skipped these nodes.
    handled_names = {node.name for node in result.upgraded} | {node.name for node in result.skipped}
    batch.findings[:] = [
        finding
        for finding in batch.findings
        if finding.code != "manual_upgrade" or finding.node_name not in handled_names
    ]
    batch.findings += [
        Finding("upgrade_difference", "warning", node.note, node.name) for node in result.upgraded if node.note
    ]
    batch.findings += [
        Finding("manual_upgrade", "warning", node.reason + _ACCEPTANCE_HINT * node.has_replacement, node.name)
        for node in result.skipped
    ]
    names_by_outcome: dict[str, list[str]] = {}
    for node in result.upgraded:
        outcome = ", ".join(filter(None, (node.new_type.rpartition(".")[2], node.summary)))
        names_by_outcome.setdefault(outcome, []).append(f"'{node.name}'")
    if names_by_outcome:
        entries = (f"{' and '.join(quoted_names)} ({outcome})" for outcome, quoted_names in names_by_outcome.items())
        batch.notes.append(f"Upgraded: {', '.join(entries)}.")
    else:
        batch.notes.append("No node was upgraded.")
    if not any(any(iter_node_removals(node)) for node in batch.nodes):
        batch.notes.append("No node is left that uses what n8n 3 removes.")


def merge_upgrade_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Return `findings` with each warning of `upgradeNodes` once, and its further nodes named in the message."""
    groups: dict[int | tuple[str, str], list[Finding]] = {}
    for index, finding in enumerate(findings):
        key = (finding.code, finding.message) if finding.code in _UPGRADE_CODES else index
        groups.setdefault(key, []).append(finding)
    merged_findings = []
    for first, *others in groups.values():
        names = ", ".join(f"'{finding.node_name}'" for finding in others)
        merged_findings.append(replace(first, message=f"{first.message} Also for {names}.") if others else first)
    return merged_findings


def drop_explained_removals(findings: Iterable[Finding], edit_findings: Iterable[Finding]) -> list[Finding]:
    """Return `findings` without the `removed_in_n8n3` warnings of nodes with a `manual_upgrade` in `edit_findings`."""
    skipped_names = {finding.node_name for finding in edit_findings if finding.code == "manual_upgrade"}
    return [
        finding
        for finding in findings
        if (finding.code, finding.severity) != ("removed_in_n8n3", "warning") or finding.node_name not in skipped_names
    ]
