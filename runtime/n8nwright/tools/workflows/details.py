"""Read a workflow in full or as an outline, a Mermaid diagram, SDK code or the fields of its items."""

from n8nwright import limits
from n8nwright.common.truncation import truncate_at_line
from n8nwright.domain.sdk.base_line import SELECTION_LINE, build_code_base, format_base_line
from n8nwright.domain.workflow import model, views
from n8nwright.domain.workflow.model import Workflow
from n8nwright.generated.inputs import workflows as inputs
from n8nwright.generated.outputs import workflows as outputs
from n8nwright.services.context import Context
from n8nwright.services.workflows.records.read_versions import record_read
from n8nwright.services.workflows.text_views import render_text_view
from n8nwright.services.workflows.trigger_info import format_trigger_info

# Nearly every accessible workflow has these settings, so the outline omits them.
_USUAL_SETTINGS = [("availableInMCP", True), ("executionOrder", "v1"), ("callerPolicy", "workflowsFromSameOwner")]


async def get_workflow_details(
    context: Context, arguments: inputs.GetWorkflowDetailsInput
) -> outputs.GetWorkflowDetailsOutput:
    """Return a workflow, or the requested nodes of it, in the format `arguments.view`."""
    n8n, is_complete = context.n8n, arguments.view == "full" and not arguments.node_names
    workflow = await context.access.get_workflow_by_id_or_name(arguments.workflow_id, with_permissions=is_complete)
    if arguments.version_id:
        workflow = await context.access.get_version(workflow, arguments.version_id)
    base = build_code_base(workflow, n8n.secrets)
    # A later page continues a read, and an update with `code` needs the state at its start.
    if arguments.view in {"full", "code"} and not arguments.node_names and not arguments.offset:
        record_read(base)
    if is_complete:
        return {"workflow": _serialize_workflow(workflow), "triggerInfo": await format_trigger_info(n8n, workflow)}
    selection = views.select_nodes(workflow, arguments.node_names) if arguments.node_names else workflow
    output: outputs.GetWorkflowDetailsOutput = {"workflow": _serialize_header(workflow)}
    if arguments.view in {"outline", "parameters"} and not arguments.offset:
        _add_outline_fields(output["workflow"], workflow)
    if arguments.view == "full":
        output["workflow"]["nodes"] = views.summarize_credentials(selection["nodes"])
        output["workflow"]["connections"] = selection["connections"]
    else:
        text = await render_text_view(context, arguments.view, workflow, selection)
        if arguments.view == "code":
            text = (SELECTION_LINE if arguments.node_names else format_base_line(base)) + text
        output[arguments.view] = page = truncate_at_line(text[arguments.offset :], limits.MAX_PAGE_BYTES)
        if (end := arguments.offset + len(page)) < len(text):
            output["nextOffset"] = end
            output["truncated"] = f"Call again with offset {end} and this versionId, and join the parts as they are."
    return output


def _serialize_header(workflow: Workflow) -> outputs.WorkflowDetails:
    return {
        "id": workflow["id"],
        "name": workflow["name"],
        "active": bool(workflow.get("activeVersionId")),
        "versionId": workflow["versionId"],
    }


def _add_outline_fields(details: outputs.WorkflowDetails, workflow: Workflow) -> None:
    if published := model.get_published_version(workflow):
        details["differsFromPublished"] = not model.has_same_graph(published, workflow)
    if workflow.get("isArchived"):
        details["isArchived"] = True
    if workflow.get("description"):
        details["description"] = workflow["description"]
    stored_settings = workflow.get("settings") or {}
    if settings := {key: value for key, value in stored_settings.items() if (key, value) not in _USUAL_SETTINGS}:
        details["settings"] = settings


def _serialize_workflow(workflow: Workflow) -> outputs.WorkflowDetails:
    details: outputs.WorkflowDetails = {
        **_serialize_header(workflow),
        "isArchived": workflow["isArchived"],
        "activeVersionId": workflow.get("activeVersionId"),
        "triggerCount": workflow["triggerCount"],
        "createdAt": workflow["createdAt"],
        "updatedAt": workflow["updatedAt"],
        "settings": workflow.get("settings"),
        "connections": workflow["connections"],
        "nodes": views.summarize_credentials(workflow["nodes"]),
        "activeVersion": _serialize_active_version(workflow),
        "tags": [{"id": tag["id"], "name": tag["name"]} for tag in workflow.get("tags") or ()],
        "meta": workflow.get("meta"),
    }
    if workflow.get("description"):
        details["description"] = workflow["description"]
    if "scopes" in workflow:
        details["parentFolderId"] = (workflow.get("parentFolder") or {}).get("id")
        details["scopes"] = workflow["scopes"]
        details["canExecute"] = "workflow:execute" in workflow["scopes"]
    return details


def _serialize_active_version(workflow: Workflow) -> outputs.ActiveVersion | None:
    if not (published := model.get_published_version(workflow)):
        return None
    if model.has_same_graph(published, workflow):
        return {"sameAsDraft": True}
    return {
        "sameAsDraft": False,
        "nodes": views.summarize_credentials(published["nodes"]),
        "connections": published["connections"],
    }
