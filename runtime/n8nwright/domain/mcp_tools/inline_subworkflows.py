"""Describe the sub-workflow of a tool with `workflowCode`: its trigger, its temporary ID and its ownership record."""

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.mcp_tools.template_variables import TemplateVariables, parse_argument, require_valid_key
from n8nwright.domain.validation.mcp_tool_schemas import WORKFLOW_TOOL, get_json_type
from n8nwright.domain.workflow.model import BASE, Node, Workflow
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls

# No ID in n8n contains a colon.
_PLANNED_ID_PREFIX = "planned:"
# The notes of a tool node. They contain the ID, so they do not apply once the node calls another workflow.
_OWNERSHIP_NOTES = "Sub-workflow {} was created for this server."


def build_input_trigger(definition: JsonObject) -> JsonObject:
    """Return the argument of `trigger()` whose inputs are the arguments and fixed keys of the tool `definition`."""
    arguments = [parse_argument(argument, None) for argument in definition.get("arguments", ())]
    variables = TemplateVariables(arguments, definition.get("fixed", {}))
    for key in variables.fixed:
        require_valid_key(key)
    # A json argument can be an object or an array.
    types = {argument.key: "any" if argument.type == "json" else argument.type for argument in arguments}
    types |= {key: "any" if value is None else get_json_type(value) for key, value in variables.fixed.items()}
    values = [{"name": key, "type": input_type} for key, input_type in types.items()]
    # n8n rejects an empty list of inputs.
    parameters = {"workflowInputs": {"values": values}} if values else {"inputSource": "passthrough"}
    config = {"name": "Input", "parameters": parameters}
    return {"type": f"{BASE}executeWorkflowTrigger", "version": 1.1, "config": config}


def build_planned_id(tool_name: str) -> str:
    """Return the ID that represents the sub-workflow of `tool_name` until it is created."""
    return _PLANNED_ID_PREFIX + tool_name


def is_planned_id(workflow_id: str) -> bool:
    """Return whether `workflow_id` represents a sub-workflow that is not created yet."""
    return workflow_id.startswith(_PLANNED_ID_PREFIX)


def get_subworkflow_id(tool: Node) -> str | None:
    """Return the literal ID of the workflow that the node `tool` calls, or None."""
    calls = iter_subworkflow_calls({"nodes": [tool]}) if tool.get("type") == WORKFLOW_TOOL else ()
    return next((call.target for call in calls if call.is_static), None)


def set_owned_subworkflow(tool: Node, workflow_id: str) -> None:
    """Make the node `tool` call `workflow_id`, and record that this sub-workflow was created for its server."""
    tool["parameters"]["workflowId"]["value"] = workflow_id
    tool["notes"] = _OWNERSHIP_NOTES.format(workflow_id)


def get_owned_subworkflow_id(tool: Node) -> str | None:
    """Return the ID of the workflow that the node `tool` calls if it was created from `workflowCode`, or None."""
    workflow_id = get_subworkflow_id(tool)
    return workflow_id if workflow_id and tool.get("notes") == _OWNERSHIP_NOTES.format(workflow_id) else None


def index_owned_subworkflow_ids(server: Workflow | None) -> dict[str, str]:
    """Return the IDs of the sub-workflows of `server` that were created from `workflowCode`, by tool name."""
    return {
        node["name"]: workflow_id
        for node in (server["nodes"] if server else ())
        if (workflow_id := get_owned_subworkflow_id(node))
    }
