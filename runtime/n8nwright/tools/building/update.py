"""The handler of `update_workflow`."""

from n8nwright.common.json_values import drop_none_values
from n8nwright.domain.sdk.base_line import format_base_line
from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import building as inputs
from n8nwright.generated.outputs import building as outputs
from n8nwright.n8n.api import workflows
from n8nwright.services.context import Context
from n8nwright.services.editing import update
from n8nwright.tools.building.draft_test import DraftTest
from n8nwright.tools.findings import serialize_findings

# Only a few inherited findings are listed, so that not every edit's reply repeats all of them.
_MAX_INHERITED_FINDINGS = 5


async def update_workflow(context: Context, arguments: inputs.UpdateWorkflowInput) -> outputs.UpdateWorkflowOutput:
    """Apply `arguments.operations` or `arguments.code` atomically to the draft or to the published version."""
    request = _build_request(arguments)
    test = DraftTest(context, arguments.test) if arguments.test else None
    result = await update.update_workflow(context, arguments.workflow_id, request)
    saved, notes = result.saved.draft, list(result.notes)
    node_setup, inherited = result.validated.node_setup, result.validated.inherited_findings
    output: outputs.UpdateWorkflowOutput = {
        "workflowId": saved["id"],
        "name": saved["name"],
        "nodeCount": len(saved["nodes"]),
        "url": workflows.build_editor_url(context.n8n, saved["id"]),
        "appliedOperations": len(request.operations) or 1,
        "previousVersionId": result.saved.before["versionId"],
        "autoAssignedCredentials": node_setup.assigned_credentials,
        "validationWarnings": serialize_findings(
            [*node_setup.findings, *inherited[:_MAX_INHERITED_FINDINGS]], "error", "warning"
        ),
    }
    if len(inherited) > _MAX_INHERITED_FINDINGS:
        notes.append(
            f"The workflow has {len(inherited) - _MAX_INHERITED_FINDINGS} more findings from before this edit."
        )
    if result.validated.other_warning_count:
        output["otherWarningCount"] = result.validated.other_warning_count
    if setup := serialize_findings(node_setup.findings, "setup"):
        output["setup"] = setup
    if result.saved.publication:
        output["activeVersionId"] = result.saved.publication.active_version_id
        if request.is_hotfix:
            output["previousActiveVersionId"] = result.saved.before["activeVersionId"]
    if result.has_draft_conflict:
        output["draftConflict"] = True
    if result.code_base:
        output["baseLine"] = format_base_line(result.code_base).strip()
    if notes:
        output["note"] = " ".join(notes)
    if test and not arguments.dry_run:
        output["test"] = await test.run(saved["id"])
    return output


def _build_request(arguments: inputs.UpdateWorkflowInput) -> update.UpdateRequest:
    if (arguments.operations is None) == (arguments.code is None):
        raise N8nwrightError("Give either `operations` or `code`. Nothing was saved.")
    is_hotfix = arguments.target == "published"
    if is_hotfix and arguments.publish is False:
        raise N8nwrightError('target "published" publishes the edit, so omit `publish: false`. Nothing was saved.')
    if arguments.test and (is_hotfix or arguments.publish):
        raise N8nwrightError(
            "The edit would be live before `test` has run. Test the draft and then call publish_workflow, or test a "
            "hotfix with test_workflow. Nothing was saved."
        )
    return update.UpdateRequest(
        operations=[operation.dump_provided() for operation in arguments.operations or ()],
        code=arguments.code,
        publish=bool(arguments.publish),
        is_hotfix=is_hotfix,
        version_labels=drop_none_values({"name": arguments.version_name, "description": arguments.version_description}),
    )
