"""Choose the workflow in which a real execution runs when it is started through the editor API.

That API runs only a stored draft with its stored pin data, and in manual mode: n8n then fires no error workflow,
discards changes to static data, and saves the execution according to `saveManualExecutions` alone. Any other graph,
pin data or setting needs a copy, which does not share the state that n8n keys by workflow id.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node, Workflow
from n8nwright.domain.workflow.triggers import Trigger
from n8nwright.domain.workflow_tests.graph import find_reachable_nodes, find_subnode_names
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.services.workflows import copies

_STATIC_DATA_ACCESS = re.compile(r"getWorkflowStaticData")
_IDENTITY_ACCESS = re.compile(r"\$workflow\b|\b_workflow\b")
_HISTORY_OPERATIONS = {"removeItemsSeenInPreviousExecutions", "clearDeduplicationHistory"}
_SAVE_SETTINGS = ("saveDataSuccessExecution", "saveDataErrorExecution")
_MANUAL_MODE_NOTE = "n8n records this run as manual, so it fires no error workflow."


class WorkflowStateError(N8nwrightError):
    """The node `node_name` would not run with the state that it has in the workflow's own executions."""

    def __init__(self, node_name: str, reason: str) -> None:
        """Build the message from `node_name` and `reason`."""
        super().__init__(f"Nothing ran: '{node_name}' {reason}")
        self.node_name = node_name


@dataclass(frozen=True)
class RunTarget:
    """The id of the workflow or copy to run, and what the reply must say about the execution."""

    workflow_id: str
    note: str | None = None


async def prepare_manual_run(n8n: N8nClient, draft: Workflow, trigger: Trigger, inputs: JsonObject) -> RunTarget:
    """Return the target that runs `draft`. The caller's inputs take precedence over the pin data of `trigger`."""
    pin_data = dict(draft.get("pinData") or {})
    if pin_data.pop(trigger.name, None) is None:
        return RunTarget(draft["id"])
    if not inputs.keys() - {"type"}:
        return RunTarget(draft["id"], f"No inputs were given, so '{trigger.name}' emitted its pin data.")
    copy = _build_copy(draft, pin_data=pin_data)
    _require_copyable(copy, trigger, inputs, f"'{trigger.name}' has pin data", "Unpin it in n8n, or omit inputs.")
    if _find_static_data_node(copy, trigger):
        copy["staticData"] = draft.get("staticData")
    return RunTarget(await copies.get_or_create_persistent_copy(n8n, draft, copy, draft["versionId"]))


async def prepare_production_run(
    n8n: N8nClient, draft: Workflow, published: Workflow, trigger: Trigger, inputs: JsonObject
) -> RunTarget:
    """Return the target that runs `published` with the workflow's state, and saves no more than its settings allow."""
    copy = _build_copy(published, pin_data={})
    if node := _find_static_data_node(copy, trigger):
        raise WorkflowStateError(
            node["name"],
            f"uses static data. n8n can start '{trigger.name}' on demand only in manual mode, which discards changes "
            'to static data, so the next run would repeat this one\'s work. executionMode "manual" runs the draft '
            "on those terms, and test_workflow has no side effects.",
        )
    settings = await _resolve_save_settings(n8n, draft)
    saves_all = all(settings[key] != "none" for key in _SAVE_SETTINGS)
    note = _MANUAL_MODE_NOTE
    if not saves_all:
        note += " It is not saved, because the workflow does not save all of its runs."
    if not model.has_same_graph(draft, published):
        cause, advice = "the draft differs from the published version", "Publish the draft, or restore that version."
    elif draft.get("pinData"):
        cause, advice = "the draft has pin data", "Unpin it in n8n."
    elif settings["saveManualExecutions"] and not saves_all:
        cause, advice = "the workflow saves manual runs but not all others", "Set saveManualExecutions to false."
    else:
        return RunTarget(draft["id"], note)
    _require_copyable(copy, trigger, inputs, cause, advice)
    copy["settings"]["saveManualExecutions"] = saves_all
    return RunTarget(await copies.get_or_create_persistent_copy(n8n, draft, copy, published["versionId"]), note)


def _build_copy(workflow: Workflow, pin_data: JsonObject) -> Workflow:
    settings = {key: value for key, value in (workflow.get("settings") or {}).items() if key != "errorWorkflow"}
    graph = {key: workflow[key] for key in ("nodes", "connections")}
    return {**graph, "settings": settings, "pinData": pin_data}


async def _resolve_save_settings(n8n: N8nClient, workflow: Workflow) -> JsonObject:
    """Return the workflow's settings for saving executions, with the instance's defaults filled in."""
    workflow_settings = {
        key: value for key, value in (workflow.get("settings") or {}).items() if value not in ("DEFAULT", None)
    }
    defaults = await n8n.request_editor_api("GET", "/settings")
    return {
        key: workflow_settings.get(key, defaults.get(key, True)) for key in (*_SAVE_SETTINGS, "saveManualExecutions")
    }


def iter_executable_nodes(workflow: Workflow, trigger: Trigger) -> Iterator[Node]:
    """Yield the enabled nodes without pin data that can run when `trigger` starts `workflow`."""
    names = (find_reachable_nodes(workflow, trigger.name) | find_subnode_names(workflow)) - workflow["pinData"].keys()
    return (node for node in workflow["nodes"] if node["name"] in names and not node.get("disabled"))


def _find_static_data_node(workflow: Workflow, trigger: Trigger) -> Node | None:
    nodes = iter_executable_nodes(workflow, trigger)
    return next((node for node in nodes if _STATIC_DATA_ACCESS.search(json.dumps(node.get("parameters")))), None)


def _require_copyable(copy: Workflow, trigger: Trigger, inputs: JsonObject, cause: str, advice: str) -> None:
    for node in iter_executable_nodes(copy, trigger):
        dependency = describe_state_dependency(node, trigger, "sessionId" in inputs)
        if not dependency and _IDENTITY_ACCESS.search(json.dumps(node.get("parameters"))):
            dependency = "the workflow's id or name ($workflow)"
        if dependency:
            raise WorkflowStateError(
                node["name"],
                f"depends on {dependency}, and this run needs a copy of the workflow because {cause}. {advice}",
            )


def describe_state_dependency(node: Node, trigger: Trigger, has_session: bool) -> str | None:
    """Return the state that `node` would lack in a copy, or None. `has_session` is whether a session id was given."""
    parameters = node.get("parameters") or {}
    if node["type"] == f"{BASE}removeDuplicates" and parameters.get("operation") in _HISTORY_OPERATIONS:
        return "the workflow's deduplication history"
    # Otherwise a chat execution has a new session id, so its memory is empty in either workflow.
    is_new_session = trigger.kind == "chat" and not has_session and parameters.get("sessionIdType") != "customKey"
    if node["type"] == f"{LANGCHAIN}memoryBufferWindow" and not is_new_session:
        return "the workflow's chat memory"
    if node["type"].startswith(f"{LANGCHAIN}vectorStoreInMemory") and not isinstance(parameters.get("memoryKey"), dict):
        return "the workflow's in-memory vector store"  # Later versions have a resource locator and a global key.
    return None
