"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import building as inputs
from n8nwright.generated.outputs import building as outputs
from n8nwright.tools.binding import Binding, Handler
from n8nwright.tools.building import create, update, validate

validate_workflow: Handler[inputs.ValidateWorkflowInput, outputs.ValidateWorkflowOutput] = validate.validate_workflow
validate_node_config: Handler[inputs.ValidateNodeConfigInput, outputs.ValidateNodeConfigOutput] = (
    validate.validate_node_config
)
create_workflow_from_code: Handler[inputs.CreateWorkflowFromCodeInput, outputs.CreateWorkflowFromCodeOutput] = (
    create.create_workflow_from_code
)
update_workflow: Handler[inputs.UpdateWorkflowInput, outputs.UpdateWorkflowOutput] = update.update_workflow

BINDINGS: dict[str, Binding[Any, Any]] = {
    "validate_workflow": Binding(inputs.ValidateWorkflowInput, outputs.ValidateWorkflowOutput, validate_workflow),
    "validate_node_config": Binding(
        inputs.ValidateNodeConfigInput, outputs.ValidateNodeConfigOutput, validate_node_config
    ),
    "create_workflow_from_code": Binding(
        inputs.CreateWorkflowFromCodeInput, outputs.CreateWorkflowFromCodeOutput, create_workflow_from_code
    ),
    "update_workflow": Binding(inputs.UpdateWorkflowInput, outputs.UpdateWorkflowOutput, update_workflow),
}
