"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import history as inputs
from n8nwright.generated.outputs import history as outputs
from n8nwright.tools import history
from n8nwright.tools.binding import Binding, Handler

get_workflow_history: Handler[inputs.GetWorkflowHistoryInput, outputs.GetWorkflowHistoryOutput] = (
    history.get_workflow_history
)
get_workflow_version: Handler[inputs.GetWorkflowVersionInput, outputs.GetWorkflowVersionOutput] = (
    history.get_workflow_version
)
get_workflow_versions_diff: Handler[inputs.GetWorkflowVersionsDiffInput, outputs.GetWorkflowVersionsDiffOutput] = (
    history.get_workflow_versions_diff
)
restore_workflow_version: Handler[inputs.RestoreWorkflowVersionInput, outputs.RestoreWorkflowVersionOutput] = (
    history.restore_workflow_version
)

BINDINGS: dict[str, Binding[Any, Any]] = {
    "get_workflow_history": Binding(
        inputs.GetWorkflowHistoryInput, outputs.GetWorkflowHistoryOutput, get_workflow_history
    ),
    "get_workflow_version": Binding(
        inputs.GetWorkflowVersionInput, outputs.GetWorkflowVersionOutput, get_workflow_version
    ),
    "get_workflow_versions_diff": Binding(
        inputs.GetWorkflowVersionsDiffInput, outputs.GetWorkflowVersionsDiffOutput, get_workflow_versions_diff
    ),
    "restore_workflow_version": Binding(
        inputs.RestoreWorkflowVersionInput, outputs.RestoreWorkflowVersionOutput, restore_workflow_version
    ),
}
