"""Describe which nodes of a workflow a test mocks, and which sub-workflows it runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from n8nwright.common.json_values import JsonObject, ParameterPath, iter_strings
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.parameters import get_parameter_values
from n8nwright.domain.node_catalog.ports import get_node_outputs
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, is_template
from n8nwright.domain.workflow.model import BASE, MAIN, Node, Workflow, iter_connections

HTTP_REQUEST = f"{BASE}httpRequest"
SUBWORKFLOW_TRIGGER = f"{BASE}executeWorkflowTrigger"
# These parameters are reported even if they have their default value. The last ones name an input file.
_IDENTIFYING_PARAMETERS = {"resource", "operation", "method", "requestMethod", "dataMode", "dataToSend", "columns"}
_IDENTIFYING_PARAMETERS |= {"fieldsToSend", "sendInputData", "addAllFields", "updateAllFields", "updateKey"}
FILE_PARAMETERS = {"inputDataFieldName", "binaryPropertyName", "dataPropertyName", "binaryProperty"}


@dataclass(frozen=True)
class MockedNode:
    """A node that the copy replaces."""

    node: Node
    # The parameters that n8n would use, or None if the node has no effect, like a trigger or a pinned Set node.
    parameters: JsonObject | None
    # The expressions that n8n evaluates for each item, by their path in `parameters`.
    expressions: dict[ParameterPath, str]
    # Including the error output.
    output_count: int


@dataclass(frozen=True)
class WorkflowPlan:
    """A workflow with its mocked nodes and the plans of the sub-workflows that run."""

    workflow: Workflow
    # What precedes a node's name in its key: empty for the tested workflow, `Call/` for the one that `Call` runs.
    prefix: str
    trigger_names: list[str]
    mocked_nodes: dict[str, MockedNode] = field(default_factory=dict)
    calls: dict[str, WorkflowPlan] = field(default_factory=dict)
    # False for a real execution, in which a Wait node has to wait.
    skips_waits: bool = True

    def iter_plans(self) -> Iterator[WorkflowPlan]:
        """Yield this plan and those of all its sub-workflows."""
        yield self
        for plan in self.calls.values():
            yield from plan.iter_plans()


def build_mocked_node(workflow: Workflow, node: Node, catalog: Catalog, *, has_effect: bool) -> MockedNode:
    """Return the description of the mocked `node`. Its expressions are evaluated only if `has_effect` is set."""
    parameters = select_active_parameters(node, catalog) if has_effect else None
    expressions = dict(iter_expressions(node, parameters or {}))
    return MockedNode(node, parameters, expressions, _count_outputs(workflow, node, catalog))


def select_active_parameters(node: Node, catalog: Catalog) -> JsonObject:
    """Return the parameters that n8n uses for `node`, without hidden ones and uninformative defaults."""
    if not (description := catalog.get_description(node["type"], node["typeVersion"])):
        return dict(node.get("parameters") or {})
    values = get_parameter_values(description, node)
    # The workflow in an execution has every default filled in, so whether a parameter is stored must not matter.
    parameters = values.resolve_parameters()
    if parameters.get("promptType") == "auto":  # Older AI nodes read this field without a parameter for it.
        parameters.setdefault("text", "={{ $json.chatInput }}")
    return {
        name: value
        for name, value in parameters.items()
        if name in _IDENTIFYING_PARAMETERS | FILE_PARAMETERS
        or (is_expression(value) and "$json" in value)
        or ((parameter := values.get_visible_field(name)) and value != parameter.prop.get("default"))
    }


def iter_expressions(node: Node, parameters: JsonObject) -> Iterator[tuple[ParameterPath, str]]:
    """Yield the expressions in `parameters` that depend only on the input item."""
    for path, text in iter_strings(parameters):
        # Pagination expressions read `$response`, which exists only during a real request.
        if get_code_language(node, path) or "pagination" in path:
            continue
        if is_expression(text):
            yield path, text
        elif is_template(path) and "{{" in text:
            yield path, f"={text}"


def get_error_mode(node: Node) -> str:
    """Return the `onError` value of `node`, which older workflows express as `continueOnFail`."""
    return node.get("onError") or ("continueRegularOutput" if node.get("continueOnFail") else "stopWorkflow")


def _count_outputs(workflow: Workflow, node: Node, catalog: Catalog) -> int:
    description = catalog.get_description(node["type"], node["typeVersion"])
    ports = description and get_node_outputs(description, get_parameter_values(description, node), node["typeVersion"])
    regular_count = ports[MAIN].port_count if ports and MAIN in ports else 1
    connected_counts = (
        connection.source_index + 1
        for connection in iter_connections({"connections": {"": workflow["connections"].get(node["name"])}})
        if connection.type == MAIN
    )
    return max([1, regular_count + (get_error_mode(node) == "continueErrorOutput"), *connected_counts])
