"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import knowledge as inputs
from n8nwright.generated.outputs import knowledge as outputs
from n8nwright.tools import knowledge
from n8nwright.tools.binding import Binding, Handler

get_sdk_reference: Handler[inputs.GetSdkReferenceInput, outputs.GetSdkReferenceOutput] = knowledge.get_sdk_reference
get_workflow_best_practices: Handler[inputs.GetWorkflowBestPracticesInput, outputs.GetWorkflowBestPracticesOutput] = (
    knowledge.get_workflow_best_practices
)
search_nodes: Handler[inputs.SearchNodesInput, outputs.SearchNodesOutput] = knowledge.search_nodes
get_node_types: Handler[inputs.GetNodeTypesInput, outputs.GetNodeTypesOutput] = knowledge.get_node_types

BINDINGS: dict[str, Binding[Any, Any]] = {
    "get_sdk_reference": Binding(inputs.GetSdkReferenceInput, outputs.GetSdkReferenceOutput, get_sdk_reference),
    "get_workflow_best_practices": Binding(
        inputs.GetWorkflowBestPracticesInput, outputs.GetWorkflowBestPracticesOutput, get_workflow_best_practices
    ),
    "search_nodes": Binding(inputs.SearchNodesInput, outputs.SearchNodesOutput, search_nodes),
    "get_node_types": Binding(inputs.GetNodeTypesInput, outputs.GetNodeTypesOutput, get_node_types),
}
