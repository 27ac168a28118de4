"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import workflows as inputs
from n8nwright.generated.outputs import workflows as outputs
from n8nwright.tools.binding import Binding, Handler
from n8nwright.tools.workflows import details, lifecycle, search

search_workflows: Handler[inputs.SearchWorkflowsInput, outputs.SearchWorkflowsOutput] = search.search_workflows
get_workflow_details: Handler[inputs.GetWorkflowDetailsInput, outputs.GetWorkflowDetailsOutput] = (
    details.get_workflow_details
)
publish_workflow: Handler[inputs.PublishWorkflowInput, outputs.PublishWorkflowOutput] = lifecycle.publish_workflow
unpublish_workflow: Handler[inputs.UnpublishWorkflowInput, outputs.UnpublishWorkflowOutput] = (
    lifecycle.unpublish_workflow
)
archive_workflow: Handler[inputs.ArchiveWorkflowInput, outputs.ArchiveWorkflowOutput] = lifecycle.archive_workflow

BINDINGS: dict[str, Binding[Any, Any]] = {
    "search_workflows": Binding(inputs.SearchWorkflowsInput, outputs.SearchWorkflowsOutput, search_workflows),
    "get_workflow_details": Binding(
        inputs.GetWorkflowDetailsInput, outputs.GetWorkflowDetailsOutput, get_workflow_details
    ),
    "publish_workflow": Binding(inputs.PublishWorkflowInput, outputs.PublishWorkflowOutput, publish_workflow),
    "unpublish_workflow": Binding(inputs.UnpublishWorkflowInput, outputs.UnpublishWorkflowOutput, unpublish_workflow),
    "archive_workflow": Binding(inputs.ArchiveWorkflowInput, outputs.ArchiveWorkflowOutput, archive_workflow),
}
