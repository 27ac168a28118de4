"""The handler of `create_mcp_server`."""

from n8nwright.generated.inputs import mcp_servers as inputs
from n8nwright.generated.outputs import mcp_servers as outputs
from n8nwright.services.context import Context
from n8nwright.services.mcp_servers.create import ServerRequest, save_server
from n8nwright.tools.mcp_servers import check


async def create_mcp_server(context: Context, arguments: inputs.CreateMcpServerInput) -> outputs.CreateMcpServerOutput:
    """Create or update an MCP server workflow, rolling back all changes if a step fails."""
    request = ServerRequest(
        [tool.dump_provided() for tool in arguments.tools or ()],
        workflow_id=arguments.workflow_id,
        name=arguments.name,
        path=arguments.path,
        project_id=arguments.project_id,
        auth=arguments.auth,
        publish=bool(arguments.publish),
    )
    saved = await save_server(context, request)
    output: outputs.CreateMcpServerOutput = {
        "workflowId": saved.draft["id"],
        "published": request.publish,
        "findings": check.serialize_server_findings(saved.report.findings),
    }
    if arguments.view == "outline":
        output["outline"] = saved.report.format_outline()
    else:
        output["tools"] = saved.report.tools
        if subworkflow_ids := saved.inline_subworkflow_ids:
            output["subworkflowIds"] = subworkflow_ids
    if saved.report.url:
        output["url"] = saved.report.url
    if saved.publication:
        output["activeVersionId"] = saved.publication.active_version_id
    if saved.published_subworkflows:
        output["publishedSubworkflows"] = [subworkflow["id"] for subworkflow in saved.published_subworkflows]
    if saved.before and (request.tools or saved.before["versionId"] != saved.draft["versionId"]):
        output["previousVersionId"] = saved.before["versionId"]
    if saved.report.notes:
        output["note"] = " ".join(saved.report.notes)
    return output
