"""Apply the automatic repairs of findings, for `check --fix` and the `repairNodes` operation."""

from contextlib import suppress
from copy import deepcopy
from typing import Any
from uuid import uuid4

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.validator import list_repairable_findings
from n8nwright.domain.workflow.findings import Finding

# One repair can uncover the next, as when a corrected type lets the parameters be checked.
_MAX_REPAIR_PASSES = 5
_MAX_LISTED_REPAIRS = 20


def repair_workflow(workflow: Any, catalog: Catalog, node_name: str | None = None) -> list[Finding]:
    """Repair `workflow`, or only its node `node_name`, in place, and return the repaired findings."""
    repaired = []
    for _ in range(_MAX_REPAIR_PASSES):
        repairs = [
            (finding, finding.repair)
            for finding in list_repairable_findings(workflow, catalog)
            if finding.repair and node_name in {None, finding.node_name}
        ]
        if not repairs:
            break
        for finding, repair in repairs:
            # An earlier repair may have invalidated this one's path. The next pass finds it again.
            with suppress(LookupError, TypeError):
                repair(workflow)
                repaired.append(finding)
    return repaired


def repair_nodes(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `repairNodes` to the node `nodeName`, or to all nodes, and record what it repaired in `batch.notes`."""
    assert batch.catalog is not None
    if node_name := operation.get("nodeName"):
        batch.get_node(node_name)
    # Repairs mutate values that the batch shares with the stored workflow.
    batch.nodes[:] = deepcopy(batch.nodes)
    batch.connections.update(deepcopy(batch.connections))
    repaired = repair_workflow(batch.workflow, batch.catalog, node_name or None)
    for node in batch.nodes:
        node.setdefault("id", str(uuid4()))  # The repair of a duplicate id removes it.
    entries = [
        f"{finding.code} in '{finding.node_name}'" + (f" at {finding.parameter_path}" if finding.parameter_path else "")
        for finding in repaired[:_MAX_LISTED_REPAIRS]
    ]
    overflow = f" and {len(repaired) - len(entries)} more" if len(repaired) > len(entries) else ""
    batch.notes.append(
        f"Repaired {', '.join(entries)}{overflow}." if repaired else "No finding has an automatic repair."
    )
