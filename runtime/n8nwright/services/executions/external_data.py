"""Select the nodes of an execution whose output cannot be derived from the workflow's parameters."""

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node
from n8nwright.domain.workflow.model import BASE
from n8nwright.domain.workflow_tests.graph import find_subnode_names
from n8nwright.services.workflow_tests.side_effects import needs_recording

# Their item has at most the time, which the execution's start gives too.
_DATALESS_TRIGGER_TYPES = {f"{BASE}{name}" for name in ("scheduleTrigger", "cron", "interval", "manualTrigger")}


def find_external_node_names(execution: JsonObject) -> set[str]:
    """Return the names of the trigger of `execution` and of its nodes that called out, except sub-nodes."""
    workflow = {"nodes": [], "connections": {}, **(execution.get("workflowData") or {})}
    tasks_by_node = get_tasks_by_node(execution)
    return {
        node["name"]
        for node in workflow["nodes"]
        if node["name"] in tasks_by_node
        and node["type"] not in _DATALESS_TRIGGER_TYPES
        and (needs_recording(node) or not any(tasks_by_node[node["name"]][0].get("source") or ()))
    } - find_subnode_names(workflow)
