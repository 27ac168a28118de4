"""Read the inputs that a sub-workflow declares, and compare them with what a calling node sends."""

from collections.abc import Iterator

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.validation.mcp_tool_schemas import get_json_type, parse_json_parameter
from n8nwright.domain.workflow.findings import Severity
from n8nwright.domain.workflow.model import BASE, Node, Workflow

# The type of each input: any, string, number, boolean, array or object.
type InputTypes = dict[str, str]

_SUBWORKFLOW_TRIGGER = f"{BASE}executeWorkflowTrigger"


def find_subworkflow_trigger(workflow: Workflow) -> Node | None:
    """Return the first enabled Execute Sub-workflow Trigger of `workflow`, or `None`."""
    return next(
        (node for node in workflow["nodes"] if node["type"] == _SUBWORKFLOW_TRIGGER and not node.get("disabled")), None
    )


def get_declared_inputs(workflow: Workflow) -> InputTypes | None:
    """Return the type of each input that `workflow` declares, or `None` if it accepts any data."""
    trigger = find_subworkflow_trigger(workflow)
    if not trigger or trigger.get("typeVersion", 1) < 1.1:
        return None
    parameters = trigger.get("parameters") or {}
    match parameters.get("inputSource", "workflowInputs"):
        case "workflowInputs":
            fields = (parameters.get("workflowInputs") or {}).get("values") or ()
            return {field["name"]: field.get("type", "string") for field in fields if field.get("name")}
        case "jsonExample" if example := parse_json_parameter(parameters.get("jsonExample")):
            return {name: "any" if value is None else get_json_type(value) for name, value in example.items()}
    return None


def get_argument_type(input_type: str | None) -> str | None:
    """Return the `$fromAI` type that matches `input_type`, or `None` if any type does."""
    return "json" if input_type in ("array", "object") else None if input_type == "any" else input_type


def get_input_mapping(node: Node) -> tuple[JsonObject, dict[str, JsonObject]]:
    """Return the values that the calling `node` sends, and its stored schema of the inputs by ID.

    n8n sends no values if that schema is missing.
    """
    parameters = node.get("parameters")
    mapping = parameters.get("workflowInputs") if isinstance(parameters, dict) else None
    if not isinstance(mapping, dict) or not isinstance(schema := mapping.get("schema"), list) or not schema:
        return {}, {}
    columns = {str(column.get("id")): column for column in schema if isinstance(column, dict)}
    values = mapping["value"] if isinstance(mapping.get("value"), dict) else {}
    return {key: value for key, value in values.items() if not columns.get(key, {}).get("removed")}, columns


def iter_input_mismatches(node: Node, inputs: InputTypes, *, is_tool: bool) -> Iterator[tuple[Severity, str]]:
    """Yield a severity and message for each difference between the values that `node` sends and `inputs`.

    Missing inputs are reported only if `is_tool`, because a node with a main input also passes its items on.
    """
    mapped_values, columns = get_input_mapping(node)
    missing_inputs = [name for name in inputs if name not in mapped_values and not columns.get(name, {}).get("removed")]
    unknown_keys = [key for key in mapped_values if key not in inputs]
    for key in unknown_keys:
        advice = format_suggestion(key, missing_inputs) or f" Its inputs are: {', '.join(inputs) or 'none'}."
        yield "error", f"has no input '{key}', so that value is dropped.{advice}"
    for key in mapped_values:
        stored_type = columns.get(key, {}).get("type", "any")
        if inputs.get(key, "any") not in ("any", stored_type) and stored_type != "any":
            yield "warning", f"takes '{key}' as {inputs[key]}, but is sent {stored_type}. Refresh the node's inputs."
    if missing_inputs and is_tool and not unknown_keys:
        yield "warning", f"gets null for {', '.join(missing_inputs)}. Give each an argument ($fromAI) or a fixed value."
