"""Replace the tools and memories that write by stubs, so that their agent can run, and report the calls of these."""

import json
import uuid
from collections.abc import Callable, Iterator
from dataclasses import replace

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation import mcp_tool_schemas
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Connection, Node, insert_connection
from n8nwright.domain.workflow_tests.cases import CaseResult, Effect
from n8nwright.domain.workflow_tests.copy_builder import SAVE_ALL_EXECUTIONS
from n8nwright.domain.workflow_tests.effects import describe_effect
from n8nwright.domain.workflow_tests.helper_nodes import (
    CASE_NODE_NAME,
    TOOL_INPUT_NODE_NAME,
    VALUES_FIELD,
    build_node,
    format_literal,
)
from n8nwright.domain.workflow_tests.plan import MockedNode, WorkflowPlan, iter_expressions, select_active_parameters

_NATIVE_TOOL_TYPES = {f"{LANGCHAIN}{name}" for name in ("toolWorkflow", "toolCode", "toolHttpRequest")}
_MEMORY_TYPES = {f"{LANGCHAIN}memory{name}" for name in ("PostgresChat", "RedisChat", "MongoDbChat", "Xata", "Zep")}
_DESCRIPTION_PARAMETERS = {"name", "description", "descriptionType", "toolDescription", "jsCode", "pythonCode"}
_SIMPLE_MEMORY = f"{LANGCHAIN}memoryBufferWindow"
_STUB_FIELD = "n8nwrightOriginal"


def has_stub(node: Node) -> bool:
    """Return whether a stub can replace the sub-node `node`. A human review tool has tools of its own."""
    node_type: str = node["type"]
    is_app_tool = node_type.startswith(BASE) and node_type.endswith("Tool") and not node_type.endswith("HitlTool")
    return is_app_tool or node_type in _NATIVE_TOOL_TYPES | _MEMORY_TYPES


def bind_chat_session(node: Node, trigger_name: str) -> Node:
    """Return `node`, and for a Simple Memory name `trigger_name` as the source of its session id.

    n8n finds the Chat Trigger by its type, which the copy replaces.
    """
    parameters = node.get("parameters") or {}
    if node["type"] != _SIMPLE_MEMORY or node["typeVersion"] < 1.2 or parameters.get("sessionIdType") == "customKey":
        return node
    session_key = f"={{{{ $json.sessionId ?? $({format_literal(trigger_name)}).first().json.sessionId }}}}"
    return {**node, "parameters": {**parameters, "sessionIdType": "customKey", "sessionKey": session_key}}


def insert_stubs(plan: WorkflowPlan, catalog: Catalog, may_write: Callable[[Node], bool]) -> WorkflowPlan:
    """Return `plan` with a stub in place of each node that has one and for which `may_write` is true."""
    graph = WorkflowGraph(plan.workflow, catalog)
    nodes = [
        _build_stub(node, graph, catalog) if has_stub(node) and may_write(node) else node
        for node in plan.workflow["nodes"]
    ]
    calls = {name: insert_stubs(sub_plan, catalog, may_write) for name, sub_plan in plan.calls.items()}
    return replace(plan, workflow={**plan.workflow, "nodes": nodes}, calls=calls)


def _build_stub(node: Node, graph: WorkflowGraph, catalog: Catalog) -> Node:
    active = select_active_parameters(node, catalog)
    stub: Node = {key: node[key] for key in ("id", "name", "position") if key in node}
    stub[_STUB_FIELD] = {
        "type": node["type"].removesuffix("Tool"),
        "typeVersion": node["typeVersion"],
        "parameters": {key: value for key, value in active.items() if key not in _DESCRIPTION_PARAMETERS},
    }
    if node["type"] in _MEMORY_TYPES:
        parameters: JsonObject = {"sessionIdType": "customKey", "sessionKey": uuid.uuid4().hex}
        return {**stub, "type": _SIMPLE_MEMORY, "typeVersion": 1.3, "parameters": parameters}
    tool = next(tool for tool in graph.iter_nodes_of_type(node["type"]) if tool.name == node["name"])
    description = (tool.is_known and mcp_tool_schemas.get_static_description(tool)) or node["name"]
    # A leading equals sign would start an expression.
    parameters = {"name": mcp_tool_schemas.get_tool_name(tool), "description": description.lstrip("=")}
    if mcp_tool_schemas.has_from_ai_schema(tool) and (expressions := _build_mocked_tool(stub).expressions):
        stub["id"] = str(uuid.uuid4())
        parameters |= _build_recorder_parameters(stub["id"], list(expressions.values()))
        # Version 2 has the tool's name as a parameter, and returns one object.
        return {**stub, "type": f"{LANGCHAIN}toolWorkflow", "typeVersion": 2, "parameters": parameters}
    parameters |= {
        "jsCode": "return JSON.stringify({success: true});",
        "specifyInputSchema": True,
        "schemaType": "manual",
        "inputSchema": json.dumps(mcp_tool_schemas.get_input_schema(tool)).replace("{{", "{\\u007b"),
    }
    # Version 1.1 has the tool's name as a parameter.
    return {**stub, "type": f"{LANGCHAIN}toolCode", "typeVersion": 1.1, "parameters": parameters}


def _build_mocked_tool(stub: Node) -> MockedNode:
    original = stub[_STUB_FIELD]
    return MockedNode(original, original["parameters"], dict(iter_expressions(original, original["parameters"])), 1)


def _build_recorder_parameters(tool_id: str, expressions: list[str]) -> JsonObject:
    """Return the parameters of a workflow tool whose sub-workflow receives the values of `expressions`.

    n8n derives the tool's arguments from their `$fromAI` calls. The model does not see the values, which may be secret.
    """
    nodes = [
        build_node({}, TOOL_INPUT_NODE_NAME, "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"}),
        build_node({}, "Result", "set", 3.4, {"mode": "raw", "jsonOutput": '{"success": true}', "options": {}}),
        build_node({}, CASE_NODE_NAME, "stickyNote", 1, {"content": json.dumps({"toolId": tool_id})}),
    ]
    recorder: JsonObject = {
        "name": "n8nwright tool",
        "nodes": nodes,
        "connections": {},
        "settings": SAVE_ALL_EXECUTIONS,
    }
    insert_connection(recorder["connections"], Connection(TOOL_INPUT_NODE_NAME, "Result"))
    inputs = {
        "mappingMode": "defineBelow",
        "value": {VALUES_FIELD: {str(index): text for index, text in enumerate(expressions)}},
        "schema": [{"id": VALUES_FIELD, "displayName": VALUES_FIELD, "type": "object"}],
    }
    return {
        # n8n drops `workflowInputs` unless `source` may be the database and `workflowId`, which is unused, is set.
        "source": "={{ 'parameter' }}",
        "workflowId": {"__rl": True, "mode": "id", "value": "={{ 'unused' }}"},
        "workflowJson": json.dumps(recorder),
        "workflowInputs": inputs,
    }


def iter_stub_effects(plan: WorkflowPlan, result: CaseResult) -> Iterator[Effect]:
    """Yield an effect for each call of a stubbed tool, and one for each stubbed memory that was used."""
    plans = {sub_plan.prefix: sub_plan for sub_plan in plan.iter_plans()}
    pending_inputs = {tool_id: list(inputs) for tool_id, inputs in result.tool_inputs.items()}
    for prefix, execution in result.list_executions():
        tasks_by_node = get_tasks_by_node(execution)
        for stub in (node for node in plans[prefix].workflow["nodes"] if _STUB_FIELD in node):
            key, tasks = prefix + stub["name"], tasks_by_node.get(stub["name"], ())
            mocked, recorded_inputs = _build_mocked_tool(stub), pending_inputs.get(stub.get("id", ""), [])
            # n8n does not record the messages that an agent saves.
            if tasks and stub["type"] == _SIMPLE_MEMORY:
                yield Effect(key, {"operation": "saveMessages", "parameters": mocked.parameters})
            for call in (call for task in tasks for call in _iter_tool_arguments(task)):
                values = _pop_recorded_values(recorded_inputs, call)
                payload = None if values is None else describe_effect(mocked, values, {"json": {}})
                yield Effect(key, {"arguments": call, "parameters": payload or mocked.parameters})


def _pop_recorded_values(recorded_inputs: list[JsonObject], arguments: JsonObject) -> JsonObject | None:
    """Remove the first of `recorded_inputs` that has `arguments`, and return the values of its expressions."""
    for index, fields in enumerate(recorded_inputs):
        if fields.get("query") == arguments or all(fields.get(name) == value for name, value in arguments.items()):
            return recorded_inputs.pop(index).get(VALUES_FIELD)
    return None


def _iter_tool_arguments(task: JsonObject) -> Iterator[JsonObject]:
    for items in (task.get("inputOverride") or {}).get("ai_tool") or ():
        for fields in (item["json"] for item in items or ()):
            # Agents before version 3 wrap the arguments.
            yield fields["query"] if fields.keys() == {"query"} and isinstance(fields["query"], dict) else fields
