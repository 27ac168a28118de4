"""Publish, unpublish and archive workflows."""

from contextlib import suppress

from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import workflows as inputs
from n8nwright.generated.outputs import workflows as outputs
from n8nwright.services.context import Context
from n8nwright.services.workflows import lifecycle


async def publish_workflow(context: Context, arguments: inputs.PublishWorkflowInput) -> outputs.PublishWorkflowOutput:
    """Publish `arguments.version_id`, or the draft, and return the production URLs and warnings."""
    catalog = None
    # A missing catalog must not block publishing.
    with suppress(N8nwrightError):
        catalog = await context.get_catalog()
    result = await lifecycle.publish_workflow(context.access, arguments.workflow_id, arguments.version_id, catalog)
    output: outputs.PublishWorkflowOutput = {
        "success": True,
        "workflowId": result.workflow["id"],
        "activeVersionId": result.active_version_id,
    }
    if result.urls:
        output["urls"] = result.urls
    if result.warnings:
        output["warnings"] = result.warnings
    return output


async def unpublish_workflow(
    context: Context, arguments: inputs.UnpublishWorkflowInput
) -> outputs.UnpublishWorkflowOutput:
    """Unpublish the workflow `arguments.workflow_id`."""
    workflow = await lifecycle.unpublish_workflow(context.access, arguments.workflow_id)
    return {"success": True, "workflowId": workflow["id"]}


async def archive_workflow(context: Context, arguments: inputs.ArchiveWorkflowInput) -> outputs.ArchiveWorkflowOutput:
    """Archive the workflow `arguments.workflow_id` unless it is already archived."""
    workflow = await lifecycle.archive_workflow(context.access, arguments.workflow_id)
    return {"archived": True, "workflowId": workflow["id"], "name": workflow["name"]}
