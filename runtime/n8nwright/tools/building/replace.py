"""The handler of `replace_in_workflows`."""

from n8nwright.common.truncation import truncate_text
from n8nwright.domain.editing.text_replacement import TextReplacement
from n8nwright.generated.inputs import usages as inputs
from n8nwright.generated.outputs import usages as outputs
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.services.context import Context
from n8nwright.services.editing import bulk_replace
from n8nwright.services.editing.bulk_replace import ReplaceRequest, WorkflowOutcome

_MAX_REASON_BYTES = 1_000


async def replace_in_workflows(
    context: Context, arguments: inputs.ReplaceInWorkflowsInput
) -> outputs.ReplaceInWorkflowsOutput:
    """Replace `arguments.find` in the selected workflows, and report each workflow's outcome."""
    replacement = TextReplacement(arguments.find, arguments.replace, arguments.node_type)
    request = ReplaceRequest(replacement, arguments.name, arguments.workflow_ids or (), bool(arguments.publish))
    result = await bulk_replace.replace_in_workflows(context, request)
    outcomes = sorted(result.outcomes, key=lambda outcome: (outcome.name, outcome.workflow_id))
    changed, notes = [outcome for outcome in outcomes if not outcome.error], list(result.notes)
    output: outputs.ReplaceInWorkflowsOutput = {"count": len(changed), "changed": list(map(_serialize_change, changed))}
    if skipped := [_serialize_error(outcome) for outcome in outcomes if outcome.error and not outcome.is_failed]:
        output["skipped"] = skipped
    if failed := [_serialize_error(outcome) for outcome in outcomes if outcome.is_failed]:
        output["failed"] = failed
    if result.restricted_count:
        output["notSearched"] = result.restricted_count
    if unfixed_count := sum(outcome.has_unfixed_published_match for outcome in changed):
        notes.append(f"The published version of {unfixed_count} keeps the old text. `publish: true` fixes those too.")
    if is_dry_run():
        output["dryRun"] = True
    elif changed:
        output["undo"] = _describe_undo(changed)
    if notes:
        output["note"] = " ".join(notes)
    return output


def _serialize_change(outcome: WorkflowOutcome) -> outputs.ChangedWorkflow:
    entry: outputs.ChangedWorkflow = {"workflowId": outcome.workflow_id, "name": outcome.name}
    if outcome.is_published:
        entry["published"] = True
    if is_dry_run():
        entry["matches"] = [
            f"{match.node_name} > {match.parameter_path} > {match.excerpt}" for match in outcome.matches
        ]
        return entry
    if outcome.match_count > 1:
        entry["matchCount"] = outcome.match_count
    if outcome.previous_version_id:
        entry["previousVersionId"] = outcome.previous_version_id
    if outcome.previous_active_version_id:
        entry["previousActiveVersionId"] = outcome.previous_active_version_id
    if outcome.notes:
        entry["note"] = " ".join(outcome.notes)
    return entry


def _serialize_error(outcome: WorkflowOutcome) -> outputs.UnchangedWorkflow:
    reason = truncate_text(outcome.error or "", _MAX_REASON_BYTES)
    return {"workflowId": outcome.workflow_id, "name": outcome.name, "reason": reason}


def _describe_undo(changed: list[WorkflowOutcome]) -> str:
    undo = "restore_workflow_version with previousVersionId"
    if any(outcome.is_published for outcome in changed):
        undo += ", and publish: true if published"
    if any(outcome.previous_active_version_id for outcome in changed):
        undo += ". With a previousActiveVersionId, omit publish and pass that id to publish_workflow"
    return f"{undo}."
