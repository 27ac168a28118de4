"""List, compare and restore the saved versions of a workflow."""

from typing import cast

from n8nwright.common.concurrency import prefetch, run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model, views
from n8nwright.domain.workflow.diff import diff_workflows
from n8nwright.domain.workflow.model import Workflow, estimate_size
from n8nwright.generated.inputs import history as inputs
from n8nwright.generated.outputs import history as outputs
from n8nwright.n8n.api import workflow_versions
from n8nwright.services.context import Context
from n8nwright.services.editing.restore import restore_version
from n8nwright.services.workflows.records.version_labels import load_labels

_NOT_VERSIONED_NOTE = "n8n keeps no versions of a workflow's name, description, settings and tags."


async def get_workflow_history(
    context: Context, arguments: inputs.GetWorkflowHistoryInput
) -> outputs.GetWorkflowHistoryOutput:
    """Return one page of the workflow's saved versions."""
    with prefetch(
        workflow_versions.list_versions(context.n8n, arguments.workflow_id, arguments.limit + 1, arguments.offset)
    ) as versions_task:
        workflow = await context.access.get_workflow(arguments.workflow_id)
        versions = await versions_task
    labels = load_labels(workflow["id"])
    page = [
        _serialize_version(version, workflow, labels.get(version["versionId"], {}))
        for version in versions[: arguments.limit]
    ]
    output: outputs.GetWorkflowHistoryOutput = {
        "success": True,
        "workflowId": workflow["id"],
        "versions": page,
        "count": len(page),
    }
    if len(versions) > len(page):
        output["nextOffset"] = arguments.offset + len(page)
    return output


async def get_workflow_version(
    context: Context, arguments: inputs.GetWorkflowVersionInput
) -> outputs.GetWorkflowVersionOutput:
    """Return the graph and the labels of the saved version `arguments.version_id`."""
    workflow = await context.access.get_workflow(arguments.workflow_id)
    version = await context.access.fetch_version(workflow, arguments.version_id)
    labels = load_labels(workflow["id"]).get(arguments.version_id, {})
    return {
        "success": True,
        "workflowId": workflow["id"],
        "versionId": arguments.version_id,
        "authors": version.get("authors"),
        "name": version.get("name") or labels.get("name"),
        "description": version.get("description") or labels.get("description"),
        "createdAt": version.get("createdAt"),
        "updatedAt": version.get("updatedAt"),
        "nodes": views.summarize_credentials(version["nodes"]),
        "connections": version["connections"],
        "nodeGroups": views.list_node_groups(version),
    }


def _serialize_version(version: JsonObject, workflow: Workflow, labels: JsonObject) -> outputs.SavedVersion:
    optional = {
        "name": version.get("name") or labels.get("name"),
        "description": version.get("description") or labels.get("description"),
        "isDraft": version["versionId"] == workflow["versionId"],
        "isPublished": version["versionId"] == workflow.get("activeVersionId"),
    }
    required = {key: version[key] for key in ("versionId", "createdAt", "authors")}
    return cast(outputs.SavedVersion, required | {key: value for key, value in optional.items() if value})


async def get_workflow_versions_diff(
    context: Context, arguments: inputs.GetWorkflowVersionsDiffInput
) -> outputs.GetWorkflowVersionsDiffOutput:
    """Return the differences between two versions, by default the published version and the draft."""
    n8n = context.n8n
    from_version: Workflow | None
    if arguments.from_version_id:
        draft, from_version = await context.access.get_draft_and_version(
            arguments.workflow_id, arguments.from_version_id
        )
    else:
        draft = await context.access.get_workflow(arguments.workflow_id)
        from_version = model.get_published_version(draft)
    after = await context.access.get_version(draft, arguments.to_version_id or draft["versionId"])
    before = from_version or {**after, "nodes": [], "connections": {}}
    changes = await run_in_thread_if_large(estimate_size(after), lambda: diff_workflows(before, after, n8n.secrets))
    return cast(
        outputs.GetWorkflowVersionsDiffOutput,
        {
            "success": True,
            "workflowId": draft["id"],
            "fromVersionId": arguments.from_version_id or draft.get("activeVersionId"),
            "toVersionId": after["versionId"],
            **(changes or {"note": f"Their nodes and connections are the same. {_NOT_VERSIONED_NOTE}"}),
        },
    )


async def restore_workflow_version(
    context: Context, arguments: inputs.RestoreWorkflowVersionInput
) -> outputs.RestoreWorkflowVersionOutput:
    """Save the graph of `arguments.version_id` as the draft, and publish it if requested."""
    result = await restore_version(
        context, arguments.workflow_id, arguments.version_id, publish=bool(arguments.publish)
    )
    output: outputs.RestoreWorkflowVersionOutput = {
        "success": True,
        "workflowId": result.draft["id"],
        "newVersionId": result.draft["versionId"],
        "previousVersionId": result.before["versionId"],
    }
    if result.publication:
        output["activeVersionId"] = result.publication.active_version_id
    notes = list(result.notes)
    if output["newVersionId"] == output["previousVersionId"]:
        notes.append(f"The draft had these nodes and connections already. {_NOT_VERSIONED_NOTE}")
    if notes:
        output["note"] = " ".join(notes)
    return output
