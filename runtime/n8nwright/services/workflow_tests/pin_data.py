"""Describe the output of the nodes that a test mocks, as JSON Schemas."""

import json
from contextlib import suppress
from dataclasses import dataclass

from n8nwright.common.concurrency import prefetch, run_in_thread_if_large, yield_to_other_calls
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import estimate_json_size
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node, list_task_items
from n8nwright.domain.node_catalog.parameters import get_parameter_values
from n8nwright.domain.workflow.model import LANGCHAIN, Node, Workflow, index_nodes_by_name
from n8nwright.domain.workflow.triggers import Trigger, list_triggers
from n8nwright.domain.workflow_tests import graph
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests.planning import NODES_PER_STEP
from n8nwright.services.workflow_tests.sample_data import infer_schema
from n8nwright.services.workflow_tests.side_effects import needs_pin

_STRING: JsonObject = {"type": "string"}
# The field in which each node returns the model's answer if it has no output parser.
_ANSWER_FIELDS = {f"{LANGCHAIN}agent": "output", f"{LANGCHAIN}chainLlm": "text"}
_FORM_FIELD_SCHEMAS: dict[str, JsonObject] = {
    "number": {"type": "number"},
    "email": {"type": "string", "format": "email"},
    "date": {"type": "string", "format": "date"},
    "file": infer_schema([{"filename": "", "mimetype": "", "size": 0}]),
}


@dataclass(frozen=True)
class PinSchemas:
    """The output schemas of the nodes to pin, by node name and by where they come from."""

    from_execution: dict[str, JsonObject]
    from_definition: dict[str, JsonObject]
    names_without_schema: list[str]
    # The enabled nodes that a test executes, and that therefore need no pin data.
    skipped_names: list[str]


async def load_pin_schemas(context: Context, workflow_id: str) -> PinSchemas:
    """Return the output schemas of the nodes to pin, from the last successful execution or the node definitions."""
    with prefetch(context.access.get_last_successful_execution(workflow_id)) as last_execution:
        workflow = await context.access.get_workflow(workflow_id)
        tasks = get_tasks_by_node(await last_execution or {})
    subnode_names = graph.find_subnode_names(workflow)
    enabled_nodes = [node for node in workflow["nodes"] if not node.get("disabled")]

    def observe_outputs() -> tuple[list[str], dict[str, JsonObject]]:
        names = [node["name"] for node in enabled_nodes if node["name"] not in subnode_names and needs_pin(node)]
        return names, {
            name: infer_schema([item["json"] for item in items])
            for name in names
            if tasks.get(name) and (items := list_task_items(tasks[name][0]))
        }

    names, observed_schemas = await run_in_thread_if_large(estimate_json_size([enabled_nodes, tasks]), observe_outputs)
    defined_schemas = await load_output_schemas(
        context, workflow, [name for name in names if name not in observed_schemas]
    )
    names_without_schema = [name for name in names if name not in observed_schemas and name not in defined_schemas]
    pinned_names = set(names)
    skipped = [node["name"] for node in enabled_nodes if node["name"] not in pinned_names]
    return PinSchemas(observed_schemas, defined_schemas, names_without_schema, skipped)


async def load_output_schemas(context: Context, workflow: Workflow, names: list[str]) -> dict[str, JsonObject]:
    """Return the output schemas that follow from the types and parameters of the nodes `names`."""
    schemas, nodes = {}, index_nodes_by_name(workflow)
    forms = {trigger.name: trigger for trigger in list_triggers(workflow) if trigger.kind == "form"}
    catalog = await context.get_catalog()
    for index, name in enumerate(names, 1):
        if index % NODES_PER_STEP == 0:
            await yield_to_other_calls()
        node = nodes[name]
        if name in forms:
            schemas[name] = _build_form_schema(forms[name])
        elif node["type"] in _ANSWER_FIELDS:
            schemas[name] = _build_answer_schema(workflow, node)
        # Only the npm packages have output schemas. Without them, a node's output is treated as unknown.
        elif (description := catalog.get_description(node["type"], node["typeVersion"])) and (
            schema_catalog := await context.catalogs.get_schema_catalog(catalog, context.progress)
        ):
            values = get_parameter_values(description, node)
            if schema := schema_catalog.get_output_schema(
                node["type"], node["typeVersion"], values.get_value("resource"), values.get_value("operation")
            ):
                schemas[name] = schema
    return schemas


def _build_form_schema(form: Trigger) -> JsonObject:
    properties = {}
    for field in form.form_fields:
        choices = [choice.get("option") for choice in (field.get("fieldOptions") or {}).get("values") or ()]
        schema = _FORM_FIELD_SCHEMAS.get(
            field.get("fieldType", ""), {**_STRING, "enum": choices} if choices else _STRING
        )
        is_list = field.get("multiselect") or field.get("fieldType") == "checkbox"
        if field["key"] and field.get("fieldType") != "html":
            properties[field["key"]] = {"type": "array", "items": schema} if is_list else schema
    metadata = {
        "submittedAt": {**_STRING, "format": "date-time"},
        "formMode": {**_STRING, "enum": ["test", "production"]},
    }
    return {"type": "object", "properties": properties | metadata}


def _build_answer_schema(workflow: Workflow, node: Node) -> JsonObject:
    nodes = index_nodes_by_name(workflow)
    subnodes = (nodes[name] for name in graph.find_attached_subnodes(workflow, [node["name"]]) if name in nodes)
    parsers = [subnode for subnode in subnodes if subnode["type"] == f"{LANGCHAIN}outputParserStructured"]
    if not (parsers and (node.get("parameters") or {}).get("hasOutputParser", node["typeVersion"] < 1.3)):
        return {"type": "object", "properties": {_ANSWER_FIELDS[node["type"]]: _STRING}}
    parameters, schema = parsers[0].get("parameters") or {}, {"type": "object"}
    with suppress(ValueError, LookupError, TypeError):  # The schema is a default or an expression.
        if parsers[0]["typeVersion"] < 1.2:
            schema = dict(json.loads(parameters["jsonSchema"]))
        elif parameters.get("schemaType") == "manual":
            schema = dict(json.loads(parameters["inputSchema"]))
        else:
            schema = infer_schema([json.loads(parameters["jsonSchemaExample"])])
    return {"type": "object", "properties": {"output": schema}}
