"""Rewrite an execution of a test copy as one of the original workflow, and extract its effects."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from n8nwright.common.json_values import JsonObject, iter_strings, replace_values
from n8nwright.domain.diagnosis.execution_data import get_result_data, get_tasks_by_node, list_task_items
from n8nwright.domain.diagnosis.failures import find_fatal_failure
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.workflow.model import MAIN, index_nodes_by_name
from n8nwright.domain.workflow_tests.cases import CaseResult, Effect, WorkflowCase
from n8nwright.domain.workflow_tests.effects import describe_effect
from n8nwright.domain.workflow_tests.helper_nodes import (
    CASE_NODE_NAME,
    TOOL_INPUT_NODE_NAME,
    VALUES_FIELD,
    Role,
    format_helper_name,
    get_owner_name,
)
from n8nwright.domain.workflow_tests.plan import MockedNode, WorkflowPlan
from n8nwright.domain.workflow_tests.written_rows import build_row_template

_CHAIN_ROLES: tuple[Role, ...] = ("input", "values", "mock")


def get_entry_item(execution: JsonObject) -> JsonObject:
    """Return the `json` that the secret Webhook node output in `execution`, or an empty dict."""
    for name, tasks in get_tasks_by_node(execution).items():
        if name == format_helper_name(get_owner_name(name), "entry"):
            return next((item["json"] for item in list_task_items(tasks[0])), {})
    return {}


def get_case_payload(execution: JsonObject) -> JsonObject:
    """Return the case that `execution` ran, as `encode_case` built it, or an empty dict if n8n did not save it."""
    case_node = index_nodes_by_name({"nodes": [], **(execution.get("workflowData") or {})}).get(CASE_NODE_NAME)
    payload: JsonObject = (
        json.loads(case_node["parameters"]["content"]) if case_node else get_entry_item(execution).get("body", {})
    )
    return payload


def build_case_result(
    plan: WorkflowPlan, case: WorkflowCase, executions: list[JsonObject], response: JsonObject | None
) -> CaseResult:
    """Return the result of `case` from `executions`: that of the copy, followed by those of its sub-workflows."""
    plans_by_prefix = {sub_plan.prefix: sub_plan for sub_plan in plan.iter_plans()}
    mock_activity = _MockActivity()
    folded = []
    tool_inputs: dict[str, list[JsonObject]] = defaultdict(list)
    for execution in executions:
        payload = get_case_payload(execution)
        if "toolId" in payload:
            tasks = get_tasks_by_node(execution).get(TOOL_INPUT_NODE_NAME, ())
            tool_inputs[payload["toolId"]] += [item["json"] for task in tasks for item in list_task_items(task)]
            continue
        execution_plan = plans_by_prefix[payload.get("prefix", "")]
        _observe_mocked_nodes(execution_plan, execution, payload, mock_activity)
        folded.append((execution_plan.prefix, _fold_execution(execution_plan, execution)))
    (_, root), *sub_executions = folded
    outcome = {"status": root["status"]}
    if failure := find_fatal_failure(ExecutionView(root)):
        outcome |= {"nodeName": failure.node_name, "error": failure.message}
    return CaseResult(
        case,
        plan,
        root,
        sub_executions,
        mock_activity.effects,
        response,
        outcome,
        mocked_keys=list(dict.fromkeys(mock_activity.mocked)),
        placeholder_keys=list(dict.fromkeys(mock_activity.placeholders)),
        uncovered_keys=list(dict.fromkeys(mock_activity.uncovered)),
        tool_inputs=dict(tool_inputs),
    )


@dataclass
class _MockActivity:
    effects: list[Effect] = field(default_factory=list)
    mocked: list[str] = field(default_factory=list)
    placeholders: list[str] = field(default_factory=list)
    uncovered: list[str] = field(default_factory=list)


def _observe_mocked_nodes(
    plan: WorkflowPlan, execution: JsonObject, payload: JsonObject, mock_activity: _MockActivity
) -> None:
    tasks_by_node = get_tasks_by_node(execution)
    has_mock = dict(zip(plan.mocked_nodes, payload.get("mocks", ()), strict=False))
    for helper_name, tasks in tasks_by_node.items():
        name = get_owner_name(helper_name)
        if name not in plan.mocked_nodes or name in plan.trigger_names:
            continue
        key, mocked = plan.prefix + name, plan.mocked_nodes[name]
        if helper_name == format_helper_name(name, "mock"):
            items = (item for task in tasks for item in list_task_items(task))
            if any(item.get("index") == mocked.output_count and item["json"].get("isUncovered") for item in items):
                mock_activity.uncovered.append(key)
            elif not (has_mock.get(name) or build_row_template(mocked)):
                mock_activity.placeholders.append(key)
        elif helper_name == format_helper_name(name, "values"):
            mock_activity.mocked.append(key)
            if mocked.parameters is not None:
                mock_tasks = tasks_by_node.get(format_helper_name(name, "mock"), ())
                for values_task, mock_task in zip_longest(tasks, mock_tasks):
                    payloads = _iter_effect_payloads(mocked, values_task, mock_task or {})
                    mock_activity.effects += [Effect(key, effect_payload) for effect_payload in payloads]


def _iter_effect_payloads(mocked: MockedNode, values_task: JsonObject, mock_task: JsonObject) -> Iterator[JsonObject]:
    """Yield what one run of `mocked` sends for each item. The last item of `mock_task` is the script's summary."""
    summary: JsonObject = next((item["json"] for item in reversed(list_task_items(mock_task))), {})
    unsent_indexes, checksums = set(summary.get("unsentIndexes", ())), summary.get("checksums")
    for index, item in enumerate(list_task_items(values_task)):
        fields, files = dict(item["json"]), dict(item.get("binary") or {})
        for file_field, checksum in checksums[index].items() if checksums else ():
            files[file_field] = {**files[file_field], "crc32": checksum}
        if (values := fields.pop(VALUES_FIELD, None)) is not None and index not in unsent_indexes:
            yield describe_effect(mocked, values, {"json": fields, "binary": files})


def _fold_execution(plan: WorkflowPlan, execution: JsonObject) -> JsonObject:
    workflow, result_data = plan.workflow, get_result_data(execution)
    tasks_by_node, nodes = get_tasks_by_node(execution), index_nodes_by_name(workflow)
    run_data = {
        name: _restore_called_workflow_id(plan, name, _fold_node_runs(plan, name, tasks_by_node))
        for name in dict.fromkeys(map(get_owner_name, tasks_by_node))
        if name in nodes
    }
    folded_result: JsonObject = {"runData": {name: tasks for name, tasks in run_data.items() if tasks}}
    if last_name := result_data.get("lastNodeExecuted"):
        folded_result["lastNodeExecuted"] = get_owner_name(last_name)
    if error := result_data.get("error"):
        folded_result["error"] = _fold_error(error, nodes)
    parent = {key: value for key, value in (execution.get("data") or {}).items() if key == "parentExecution"}
    return execution | {
        "workflowId": workflow["id"],
        "workflowVersionId": workflow.get("versionId"),
        "mode": "integrated" if plan.prefix else "manual",
        "workflowData": {key: workflow[key] for key in ("id", "name", "nodes", "connections")},
        "data": {"resultData": folded_result, **parent},
    }


def _restore_called_workflow_id(plan: WorkflowPlan, name: str, tasks: list[JsonObject]) -> list[JsonObject]:
    """Return the `tasks` of the node `name` with the id of its sub-workflow in place of the id of that one's copy."""
    if name not in plan.calls:
        return tasks
    paths = (
        path for path, _ in iter_strings(tasks) if path[-2:] == ("subExecution", "workflowId") and "json" not in path
    )
    return replace_values(tasks, dict.fromkeys(paths, plan.calls[name].workflow["id"]))


def _fold_node_runs(plan: WorkflowPlan, name: str, tasks_by_node: dict[str, list[JsonObject]]) -> list[JsonObject]:
    """Return one task for each run of the node `name`. Every node of a chain runs once for each of those runs."""
    chain_names = [*(format_helper_name(name, role) for role in _CHAIN_ROLES), name]
    chain = [tasks_by_node[chain_name] for chain_name in chain_names if chain_name in tasks_by_node]
    mock_tasks = tasks_by_node.get(format_helper_name(name, "mock"), [])
    nodes = {name: plan.mocked_nodes[name].node} if name in plan.mocked_nodes else None
    folded = []
    for run_index, head in enumerate(chain[0] if chain else ()):
        tail = next(tasks[run_index] for tasks in reversed(chain) if run_index < len(tasks))
        task: JsonObject = {**tail, **{key: head[key] for key in ("startTime", "executionIndex") if key in head}}
        is_root_trigger = name in plan.trigger_names and not plan.prefix
        task["source"] = (
            [] if is_root_trigger else [_skip_guard(source, tasks_by_node) for source in head.get("source") or ()]
        )
        if name in plan.mocked_nodes and "data" in task:
            mock_items = list_task_items(mock_tasks[run_index]) if run_index < len(mock_tasks) else []
            outputs = (task["data"].get(MAIN) or [])[: plan.mocked_nodes[name].output_count]
            task["data"] = {MAIN: [[_restore_pairing(item, mock_items) for item in items or ()] for items in outputs]}
        if "error" in task:
            task["error"] = _fold_error(task["error"], nodes or index_nodes_by_name(plan.workflow))
        folded.append(task)
    for helper_name, tasks in tasks_by_node.items():
        is_stop_node = helper_name.startswith(format_helper_name(name, "stop").removesuffix(")"))
        if is_stop_node and folded and "error" in tasks[-1]:
            error = _fold_error(tasks[-1]["error"], index_nodes_by_name(plan.workflow))
            folded[-1] |= {"error": error, "executionStatus": "error"}
            if helper_name == format_helper_name(name, "stop"):
                del folded[-1]["data"]
    return folded


def _skip_guard(source: JsonObject | None, tasks_by_node: dict[str, list[JsonObject]]) -> Any:
    """Return `source`, or the source of the loop guard that it names."""
    if source and get_owner_name(name := source["previousNode"]) != name:
        return tasks_by_node[name][source.get("previousNodeRun") or 0]["source"][0]
    return source


def _restore_pairing(item: JsonObject, mock_items: list[JsonObject]) -> JsonObject:
    """Pair the output `item` of a Switch node with the input of the mocked node, instead of with its mock item."""
    restored = {key: value for key, value in item.items() if key != "index"}
    if "index" in item and isinstance(pair := item.get("pairedItem"), dict) and mock_items:
        paired = mock_items[pair["item"]].get("pairedItem", 0)
        restored["pairedItem"] = {"item": paired} if isinstance(paired, int) else paired
    return restored


def _fold_error(error: JsonObject, nodes: dict[str, JsonObject]) -> JsonObject:
    """Return `error` with the original node in place of the copy's."""
    if not isinstance(node := error.get("node"), dict) or "name" not in node:
        return error
    name = get_owner_name(node["name"])
    folded = {**error, "node": nodes.get(name) or {"name": name}}
    if name != node["name"] and isinstance(error.get("context"), dict):
        folded["context"] = {key: value for key, value in error["context"].items() if key != "parameter"}
    return folded
