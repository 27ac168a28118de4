"""Find the other workflows that a workflow calls."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node, Workflow

CALLING_TYPES = {f"{BASE}executeWorkflow", f"{LANGCHAIN}toolWorkflow", f"{LANGCHAIN}retrieverWorkflow"}
_SELF_REFERENCE = re.compile(r"=\s*\{\{\s*\$workflow\.id\s*\}\}\s*")


class SubworkflowCall(NamedTuple):
    """A call to a sub-workflow or to the error workflow."""

    # None for the error workflow.
    node_name: str | None
    # A workflow ID or, if it is computed at run time, the text that determines it.
    target: str
    is_static: bool = True
    # Whether it is an errorWorkflow setting, of the workflow or of an inline sub-workflow.
    is_error_handler: bool = False


def iter_subworkflow_calls(workflow: Workflow) -> Iterator[SubworkflowCall]:
    """Yield the error workflow of `workflow` and the calls of its enabled nodes."""
    error_workflow = (workflow.get("settings") or {}).get("errorWorkflow")
    if error_workflow and error_workflow != "DEFAULT":
        yield SubworkflowCall(None, str(error_workflow), is_error_handler=True)
    for node in workflow["nodes"]:
        if node.get("disabled") is True:  # n8n runs a node with any other value.
            continue
        if node["type"] in CALLING_TYPES:
            yield from _iter_node_calls(node)
        elif node["type"] == f"{LANGCHAIN}code" and "executeWorkflow" in (text := json.dumps(node.get("parameters"))):
            yield SubworkflowCall(node["name"], text, is_static=False)


def list_inline_nodes(parameters: JsonObject) -> list[Node]:
    """Return the nodes of the sub-workflow that a node's `parameters` define as literal JSON, if any."""
    if parameters.get("source") != "parameter":
        return []
    try:
        return [node for node in json.loads(parameters["workflowJson"])["nodes"] if isinstance(node, dict)]
    except ValueError, LookupError, TypeError, RecursionError:
        return []


def _iter_node_calls(node: Node) -> Iterator[SubworkflowCall]:
    parameters = node.get("parameters") or {}
    source = parameters.get("source", "database")
    if source == "database":
        target = parameters.get("workflowId")
        target = str((target.get("value") if isinstance(target, dict) else target) or "")
        if target and not _SELF_REFERENCE.fullmatch(target):
            is_static = not (target.startswith("=") and "{{" in target)
            yield SubworkflowCall(node["name"], target.removeprefix("=").strip() if is_static else target, is_static)
        return
    try:
        nested_calls = (
            list(iter_subworkflow_calls(json.loads(parameters["workflowJson"]))) if source == "parameter" else None
        )
    except ValueError, LookupError, TypeError, AttributeError:
        nested_calls = None
    if nested_calls is None:
        target_parameters = [
            parameters.get(key) for key in ("source", "workflowId", "workflowJson", "workflowPath", "workflowUrl")
        ]
        nested_calls = [SubworkflowCall(None, json.dumps(target_parameters), is_static=False)]
    yield from (call._replace(node_name=node["name"]) for call in nested_calls)
