"""Convert the recorded runs of old nodes that a replay does not execute to the runs that their upgrades would have."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from n8nwright.common.json_values import JsonObject, ParameterPath, replace_values
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, MAIN, Workflow, index_nodes_by_name
from n8nwright.domain.workflow.triggers import build_schedule_item
from n8nwright.domain.workflow_tests.recordings import Recording

_FILE_METADATA = ("mimeType", "fileType", "fileName", "fileExtension", "fileSize")

# Takes an output item of the old node and the execution's start time, and returns the new node's item.
type _ItemConverter = Callable[[JsonObject, datetime], JsonObject]


def _add_time_fields(item: JsonObject, start_time: datetime) -> JsonObject:
    return item | {"json": build_schedule_item(start_time)}


def _replace_json_with_metadata(item: JsonObject, _: datetime) -> JsonObject:
    """Return `item` with the metadata of its file as its JSON. An item without a file is unchanged."""
    for file in (item.get("binary") or {}).values():
        return item | {"json": {name: file[name] for name in _FILE_METADATA if name in file}}
    return item


def _keep_item(item: JsonObject, _: datetime) -> JsonObject:
    return item


# By old and new node type.
_CONVERTERS: dict[tuple[str, str], _ItemConverter] = {
    (f"{BASE}cron", f"{BASE}scheduleTrigger"): _add_time_fields,
    (f"{BASE}interval", f"{BASE}scheduleTrigger"): _add_time_fields,
    (f"{BASE}readBinaryFile", f"{BASE}readWriteFile"): _replace_json_with_metadata,
    (f"{BASE}readBinaryFiles", f"{BASE}readWriteFile"): _replace_json_with_metadata,
    (f"{BASE}writeBinaryFile", f"{BASE}readWriteFile"): _keep_item,
    (f"{BASE}openAi", f"{LANGCHAIN}openAi"): _replace_json_with_metadata,
}


def upgrade_recording(recording: Recording, draft: Workflow) -> Recording:
    """Return `recording` with the type and the output of the new node for each node that `draft` has upgraded."""
    view, draft_nodes = recording.view, index_nodes_by_name(draft)
    replacements: dict[ParameterPath, object] = {}
    for node_index, node in enumerate(view.workflow["nodes"]):
        new_type = draft_nodes.get(node["name"], node)["type"]
        if not (convert_item := _CONVERTERS.get((node["type"], new_type))):
            continue
        replacements["workflowData", "nodes", node_index, "type"] = new_type
        start_time = datetime.fromisoformat(view.execution["startedAt"]).astimezone(UTC)
        for run_index, task in enumerate(view.tasks.get(node["name"], ())):
            if outputs := ((task or {}).get("data") or {}).get(MAIN):
                path = ("data", "resultData", "runData", node["name"], run_index, "data", MAIN, 0)
                replacements[path] = [convert_item(item, start_time) for item in outputs[0] or ()]
    if not replacements:
        return recording
    return replace(recording, view=ExecutionView(replace_values(view.execution, replacements)))
