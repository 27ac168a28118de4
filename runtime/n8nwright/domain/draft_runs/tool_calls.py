"""Build a workflow that runs one tool of an MCP server as an ordinary node, with the arguments as its input item."""

import json
import re

from n8nwright.common.json_values import JsonObject, iter_strings, replace_values
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation import mcp_tool_schemas
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Connection, Node, Workflow, insert_connection
from n8nwright.domain.workflow.triggers import Trigger, list_triggers
from n8nwright.errors import N8nwrightError

_FROM_AI_CALL = re.compile(r"\$from(?:AI|Ai|ai)\s*\(")
_ARGUMENT_READ = "((key, description, type, fallback) => $json[key] ?? fallback)("
_TYPES_BY_SCHEMA_TYPE = {"string": (str,), "number": (int, float), "boolean": (bool,)}


def build_tool_workflow(
    workflow: Workflow, trigger_name: str | None, call: JsonObject, catalog: Catalog
) -> tuple[Workflow, Trigger, JsonObject]:
    """Return the workflow that runs the tool `call["name"]`, its trigger, and the arguments with their defaults."""
    graph = WorkflowGraph(workflow, catalog)
    tools = {
        mcp_tool_schemas.get_tool_name(tool): (trigger, tool)
        for trigger in reversed(list_triggers(workflow))
        if trigger.kind == "mcp" and trigger_name in {None, trigger.name}
        for tool in mcp_tool_schemas.list_served_tools(graph, trigger.name)
    }
    if call["name"] not in tools:
        raise N8nwrightError(
            f"No MCP Server Trigger has the tool '{call['name'][:100]}'. There is: {', '.join(tools) or 'none'}."
        )
    trigger, tool = tools[call["name"]]
    arguments = _resolve_arguments(call, mcp_tool_schemas.get_input_schema(tool))
    connections: JsonObject = {}
    insert_connection(connections, Connection(trigger.name, tool.name))
    nodes = [trigger.node, _convert_tool(tool.node, catalog)]
    return {**workflow, "nodes": nodes, "connections": connections, "pinData": {}}, trigger, arguments


def _resolve_arguments(call: JsonObject, schema: JsonObject) -> JsonObject:
    properties = {key: value for key, value in (schema.get("properties") or {}).items() if isinstance(value, dict)}
    arguments = {key: value["default"] for key, value in properties.items() if "default" in value}
    arguments |= call.get("arguments") or {}
    if missing := [key for key in schema.get("required", ()) if key not in arguments]:
        raise N8nwrightError(f"Tool '{call['name']}' was not called: it requires {', '.join(missing)}.")
    for key, value in (call.get("arguments") or {}).items():
        schema_type = str(properties.get(key, {}).get("type"))
        if type(value) not in _TYPES_BY_SCHEMA_TYPE.get(schema_type, (type(value),)):
            raise N8nwrightError(f"Tool '{call['name']}' was not called: {key} must be a {schema_type}.")
    return arguments


def _convert_tool(tool: Node, catalog: Catalog) -> Node:
    parameters = tool.get("parameters") or {}
    parameters = replace_values(
        parameters,
        {
            path: _FROM_AI_CALL.sub(_ARGUMENT_READ, text)
            for path, text in iter_strings(parameters)
            if is_expression(text)
        },
    )
    if tool["type"] == f"{LANGCHAIN}toolWorkflow" and tool["typeVersion"] >= 2:
        call_parameters = {key: parameters[key] for key in parameters.keys() & {"source", "workflowId", "workflowJson"}}
        call_parameters["workflowInputs"] = parameters.get("workflowInputs") or {}
        return {**tool, "type": f"{BASE}executeWorkflow", "typeVersion": 1.2, "parameters": call_parameters}
    if tool["type"] == f"{LANGCHAIN}toolCode" and parameters.get("language", "javaScript") == "javaScript":
        query = "$input.first().json" + ("" if parameters.get("specifyInputSchema") else ".input")
        source = (
            f"let query = {query}; const response = await (async () => {{ {parameters.get('jsCode', '')}\n}})();\n"
            "return [{json: {response}}];"
        )
        return {**tool, "type": f"{BASE}code", "typeVersion": 2, "parameters": {"jsCode": source}}
    node_type = tool["type"].removesuffix("Tool")
    if node_type == tool["type"] or not catalog.get_description(node_type, tool["typeVersion"]):
        raise N8nwrightError(
            f"The tool {json.dumps(tool['name'])} ({tool['type']}) runs only in a published server. Use call_mcp_tool."
        )
    return {**tool, "type": node_type, "parameters": parameters}
