"""Override the plain request of a management operation. spec/management.yaml names these functions."""

from collections.abc import Sequence

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.findings import Finding
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api.publication_waits import wait_until_unpublished
from n8nwright.services.editing import field_replacement
from n8nwright.services.management import workflow_update
from n8nwright.services.management.access_checks import build_workflow_preview, mark_self_locking
from n8nwright.services.management.calls import OperationCall, send_request
from n8nwright.services.management.stored_fields import merge_stored_fields as merge_stored_fields
from n8nwright.services.workflows import lifecycle
from n8nwright.tools.findings import serialize_findings
from n8nwright.tools.management.retry import retry_execution as retry_execution


async def get_workflow_draft(call: OperationCall) -> JsonObject:
    """Return the workflow's draft without the published graph, which `activeVersionId` identifies."""
    workflow = call.checked_workflow
    excluded_fields = {"activeVersion", "shared", *(["pinData"] if call.arguments.get("excludePinnedData") else [])}
    return {key: value for key, value in workflow.items() if key not in excluded_fields} | build_workflow_preview(
        workflow
    )


async def send_and_preview_workflow(call: OperationCall) -> JsonObject:
    """Send the request, and return a preview of the workflow in its response."""
    return build_workflow_preview(await send_request(call))


async def create_workflow(call: OperationCall) -> JsonObject:
    """Validate and create the workflow in the arguments of `call`, and return its preview with any findings."""
    arguments = dict(call.arguments)
    project_id, folder_id = arguments.pop("projectId", None), arguments.pop("parentFolderId", None)
    _require_savable_fields(call, arguments)
    created, findings = await field_replacement.create_from_fields(call.context, arguments, project_id, folder_id)
    return build_workflow_preview(created) | _serialize_finding_fields(findings)


@mark_self_locking
async def save_workflow(call: OperationCall) -> JsonObject:
    """Replace the given fields of the draft, then move the workflow if `parentFolderId` is given."""
    fields = dict(call.arguments)
    workflow_id, expected_version_id = fields.pop("workflowId"), fields.pop("versionId", None)
    should_publish, folder_id = bool(fields.pop("publish", False)), fields.pop("parentFolderId", None)
    _require_savable_fields(call, fields)
    result = await workflow_update.update_workflow(
        call,
        workflow_id,
        fields,
        folder_id=folder_id,
        expected_version_id=expected_version_id,
        should_publish=should_publish,
    )
    reply = build_workflow_preview(result.workflow) | {"previousVersionId": result.previous_version_id}
    return (
        reply | _serialize_finding_fields(result.findings) | ({"note": " ".join(result.notes)} if result.notes else {})
    )


@mark_self_locking
async def publish_workflow(call: OperationCall) -> JsonObject:
    """Publish a version, labelled with `name` and `description` if they are given."""
    arguments = call.arguments
    catalog = await call.context.get_catalog()
    labels: JsonObject = {key: arguments[key] for key in ("name", "description") if key in arguments}
    result = await lifecycle.publish_workflow(
        call.access, arguments["workflowId"], arguments.get("versionId"), catalog, version_labels=labels
    )
    return build_workflow_preview(result.workflow) | ({"warnings": result.warnings} if result.warnings else {})


async def send_and_wait_until_unpublished(call: OperationCall) -> JsonObject:
    """Send an unpublish or archive request, wait until the triggers have stopped, and return a preview."""
    workflow_preview = await send_and_preview_workflow(call)
    await wait_until_unpublished(call.n8n, call.checked_workflow)
    return workflow_preview


async def delete_workflow(call: OperationCall) -> JsonObject:
    """Delete the workflow and return its preview. Raise if it is published."""
    await lifecycle.delete_unpublished_workflow(call.n8n, call.checked_workflow)
    return build_workflow_preview(call.checked_workflow)


def _require_savable_fields(call: OperationCall, arguments: JsonObject) -> None:
    if unsupported_fields := arguments.keys() - field_replacement.SAVABLE_FIELDS:
        raise N8nwrightError(
            f"{call.operation.name} cannot save {', '.join(sorted(unsupported_fields))} yet. Leave that out."
        )


def _serialize_finding_fields(findings: Sequence[Finding]) -> JsonObject:
    finding_fields = {"errors": serialize_findings(findings, "error"), "setup": serialize_findings(findings, "setup")}
    return {key: value for key, value in finding_fields.items() if value}
