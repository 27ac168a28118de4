"""The handler of `create_workflow_from_code`."""

from functools import partial

from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import building as inputs
from n8nwright.generated.outputs import building as outputs
from n8nwright.n8n.api import workflows
from n8nwright.services.context import Context
from n8nwright.services.editing.create import create_from_code
from n8nwright.tools.building.draft_test import DraftTest
from n8nwright.tools.findings import serialize_findings
lazy from n8nwright.services.templates.create import create_from_template


async def create_workflow_from_code(
    context: Context, arguments: inputs.CreateWorkflowFromCodeInput
) -> outputs.CreateWorkflowFromCodeOutput:
    """Validate the code or the template, lay out its nodes, assign credentials and create the workflow."""
    if arguments.code is not None and arguments.template_id is None:
        create_workflow = partial(create_from_code, context, arguments.code)
    elif arguments.template_id is not None and not arguments.code:
        try:
            context.require_tool("search_templates")
        except N8nwrightError as error:
            raise N8nwrightError(f"templateId works only where search_templates does. {error}") from error
        create_workflow = partial(create_from_template, context, arguments.template_id)
    else:
        raise N8nwrightError("Give `code`, or else a `templateId`, but not both.")
    test = DraftTest(context, arguments.test) if arguments.test else None
    result = await create_workflow(
        name=arguments.name,
        description=arguments.description,
        project_id=arguments.project_id,
        folder_id=arguments.folder_id,
    )
    created, project = result.workflow, result.project
    output: outputs.CreateWorkflowFromCodeOutput = {
        "workflowId": created["id"],
        "name": created["name"],
        "nodeCount": len(created["nodes"]),
        "url": workflows.build_editor_url(context.n8n, created["id"]),
        "autoAssignedCredentials": result.assigned_credentials,
        "targetProject": {"id": project["id"], "name": project["name"], "type": project["type"]},
    }
    if warnings := serialize_findings(result.findings, "warning"):
        output["warnings"] = warnings
    if setup := serialize_findings(result.findings, "setup"):
        output["setup"] = setup
    if result.notes:
        output["note"] = " ".join(result.notes)
    if test:
        output["test"] = await test.run(created["id"])
    return output
