"""Replace fields of a workflow and move it to a folder, under one edit lock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from n8nwright.common.error_messages import copy_with_message
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import operations
from n8nwright.services.editing import field_replacement
from n8nwright.services.management.calls import OperationCall, send_request
from n8nwright.services.workflows import locks


@dataclass(frozen=True)
class WorkflowUpdate:
    """The workflow after an update, with the findings and notes of the save."""

    workflow: Workflow
    previous_version_id: str
    findings: Sequence[Finding] = ()
    notes: Sequence[str] = ()


async def update_workflow(
    call: OperationCall,
    workflow_id: str,
    fields: JsonObject,
    *,
    folder_id: str | None,
    expected_version_id: str | None,
    should_publish: bool,
) -> WorkflowUpdate:
    """Replace `fields` in the draft of `workflow_id`, then move the workflow if `folder_id` is set."""
    needs_catalog = should_publish or fields.keys() & field_replacement.GRAPH_FIELDS
    catalog = await call.context.get_catalog() if needs_catalog else None
    async with locks.lock_workflow(workflow_id):
        if folder_id:
            # Raises before the save if this n8n release cannot move a workflow.
            await operations.select_route(call.n8n, call.operation, ["parentFolderId", *call.operation.fixed])
        if fields or should_publish or not folder_id:
            result, findings = await field_replacement.replace_fields(
                call.access,
                workflow_id,
                fields,
                catalog,
                expected_version_id=expected_version_id,
                publish=should_publish,
            )
            workflow = result.publication.workflow if result.publication else result.draft
            update = WorkflowUpdate(workflow, result.before["versionId"], findings, result.notes)
        else:
            workflow = await call.access.get_workflow(workflow_id)
            field_replacement.require_version(workflow, expected_version_id)
            update = WorkflowUpdate(workflow, workflow["versionId"])
        if not folder_id:
            return update
        draft = await call.access.get_workflow(workflow_id)
        return replace(update, workflow=await _move_workflow(call, draft, folder_id))


async def _move_workflow(call: OperationCall, workflow: Workflow, folder_id: str) -> Workflow:
    """Move `workflow` to `folder_id`. It must be current, because the request repeats its name and graph."""
    arguments = {key: workflow[key] for key in ("name", "nodes", "connections")}
    arguments |= {"workflowId": workflow["id"], "settings": {}, "parentFolderId": folder_id}
    try:
        return dict(await send_request(call.with_arguments(arguments)))
    except N8nwrightError as error:
        message = f"The draft is version {workflow['versionId']}, but was not moved to the folder: {error}"
        raise copy_with_message(error, message) from error
