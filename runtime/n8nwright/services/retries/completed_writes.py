"""Find the writes that an execution has made, which a run from its trigger would repeat."""

import json
from collections.abc import Iterator

from n8nwright.domain.diagnosis.node_runs import NodeRun
from n8nwright.domain.node_catalog.catalog import Catalog, is_trigger
from n8nwright.domain.workflow.model import BASE, Node, Workflow
from n8nwright.domain.workflow.subworkflow_calls import CALLING_TYPES
from n8nwright.domain.workflow_tests.recordings import Recording
from n8nwright.services.draft_runs.read_operations import may_write
from n8nwright.services.workflow_tests.side_effects import needs_recording


def iter_completed_writes(recording: Recording, catalog: Catalog, prefix: str = "") -> Iterator[str]:
    """Yield the names of the nodes that may have written in `recording`, as `Call/Node` inside a sub-workflow.

    A call whose executions are not recorded counts as a write itself.
    """
    view = recording.view
    execution = view.execution
    # n8n stores no progress of an execution that crashed or is unfinished, and a retry has progress of its own.
    has_all_tasks = execution["status"] in {"success", "error"} and not execution.get("retrySuccessId")
    for name in iter_writing_nodes(view.workflow, catalog):
        if not has_all_tasks:
            yield prefix + name
        elif calls := recording.calls.get(name):
            for call in calls.values():
                yield from iter_completed_writes(call, catalog, f"{prefix}{name}/")
        elif (last_run := view.get_node_run(name)) and any(map(_may_have_written, last_run.list_all_runs())):
            yield prefix + name


def _may_have_written(node_run: NodeRun) -> bool:
    """Return whether the run of a writing node succeeded, or failed after it may have done a part of its work."""
    is_call = node_run.node["type"] in CALLING_TYPES
    return is_call or not node_run.task.get("error") or len(node_run.list_input_items()) > 1


def iter_writing_nodes(workflow: Workflow, catalog: Catalog) -> Iterator[str]:
    """Yield the names of the nodes of `workflow` that may change a service or the workflow's own state."""
    for node in workflow["nodes"]:
        if not (node.get("disabled") or is_trigger(node, catalog)) and (may_write(node, catalog) or _has_state(node)):
            yield node["name"]


def _has_state(node: Node) -> bool:
    """Return whether `node` may remember an input, so that a second run would drop it as a duplicate."""
    if node["type"] == f"{BASE}removeDuplicates":
        return needs_recording(node)
    return "getWorkflowStaticData" in json.dumps(node.get("parameters"))
