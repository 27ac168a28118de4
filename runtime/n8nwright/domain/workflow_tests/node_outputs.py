"""Extract the output of single nodes from a case's result, in a form that two runs can be compared by."""

from collections.abc import Collection

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.workflow.model import LANGCHAIN, MAIN
from n8nwright.domain.workflow.triggers import CHAT_TRIGGER
from n8nwright.domain.workflow_tests.cases import CaseResult
from n8nwright.domain.workflow_tests.plan import SUBWORKFLOW_TRIGGER

# A file's `id` and `data` depend on where n8n stores it.
_FILE_FIELDS = ("fileName", "mimeType", "fileSize")
# The caller of these triggers gets the output of the last node.
_RETURNING_TRIGGERS = {SUBWORKFLOW_TRIGGER, CHAT_TRIGGER, f"{LANGCHAIN}manualChatTrigger"}


def describe_returned_output(result: CaseResult) -> JsonObject | None:
    """Return what a calling workflow or a chat gets from `result`, or None for another trigger or a failure."""
    trigger = result.plan.mocked_nodes[result.case.trigger_name].node
    if trigger["type"] not in _RETURNING_TRIGGERS or result.outcome["status"] != "success":
        return None
    last_run = ExecutionView(result.execution).last_node_run
    runs = last_run.list_all_runs() if last_run else []
    items = [_describe_item(item) for run in runs for output in run.list_outputs() for item in output]
    files = [item["binary"] for item in items if item["binary"]]
    return {"output": [item["json"] for item in items], **({"files": files} if files else {})}


def collect_node_outputs(result: CaseResult, node_names: Collection[str]) -> JsonObject:
    """Return the items of each successful run of each of `node_names` that is the trigger or was not mocked."""
    tasks_by_node, outputs = ExecutionView(result.execution).tasks, {}
    for name in node_names:
        if name == result.case.trigger_name or name not in result.mocked_keys:
            tasks = [task for task in tasks_by_node.get(name, ()) if task and MAIN in (task.get("data") or {})]
            if runs := [[list(map(_describe_item, items or ())) for items in task["data"][MAIN]] for task in tasks]:
                outputs[name] = runs
    return outputs


def _describe_item(item: JsonObject) -> JsonObject:
    files = {
        key: {field: file.get(field) for field in _FILE_FIELDS} for key, file in (item.get("binary") or {}).items()
    }
    return {"json": item.get("json"), "binary": files}
