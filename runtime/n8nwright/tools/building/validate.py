"""Validate SDK code, saved workflows and individual node configurations."""

from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.validator import check_node
from n8nwright.domain.workflow.findings import Finding, Severity, filter_errors
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import building as inputs
from n8nwright.generated.outputs import building as outputs
from n8nwright.services import validation
from n8nwright.services.context import Context
from n8nwright.tools.findings import serialize_findings


async def validate_workflow(
    context: Context, arguments: inputs.ValidateWorkflowInput
) -> outputs.ValidateWorkflowOutput:
    """Return the findings of `arguments.code`, or of the draft of `arguments.workflow_id`."""
    if arguments.workflow_id and not arguments.code:
        draft = await context.access.get_workflow(arguments.workflow_id)
        return _serialize_result(draft, await validation.validate_draft(context, draft))
    if arguments.code is None or arguments.workflow_id:
        raise N8nwrightError("Give either code, or the workflowId of a saved workflow.")
    program = await validation.validate_code(context, arguments.code)
    return _serialize_result(program.workflow, program.findings)


def _serialize_result(workflow: Workflow | None, findings: list[Finding]) -> outputs.ValidateWorkflowOutput:
    error_findings = filter_errors(findings)
    output: outputs.ValidateWorkflowOutput = {"valid": not error_findings}
    if error_findings:
        output["errors"] = [str(finding) for finding in error_findings]
        if locations := [
            _serialize_location(finding, finding.node_name)
            for finding in error_findings
            if finding.node_name is not None
        ]:
            output["errorDetails"] = locations
    if workflow is None:
        output["hint"] = 'get_sdk_reference with section "rules" says what the language allows.'
    elif not error_findings:
        output["nodeCount"] = len(workflow["nodes"])
    if warnings := serialize_findings(findings, "warning"):
        output["warnings"] = warnings
    if setup := serialize_findings(findings, "setup"):
        output["setup"] = setup
    return output


def _serialize_location(finding: Finding, node_name: str) -> outputs.ErrorLocation:
    location: outputs.ErrorLocation = {"code": finding.code, "nodeName": node_name}
    if finding.parameter_path:
        location["parameterPath"] = finding.parameter_path
    return location


async def validate_node_config(
    context: Context, arguments: inputs.ValidateNodeConfigInput
) -> outputs.ValidateNodeConfigOutput:
    """Validate each of `arguments.nodes` against its node description."""
    nodes = arguments.nodes
    size_bytes = sum(len(repr(node.parameters)) for node in nodes)
    results = await validation.validate_with_catalog(
        context,
        lambda catalog: [_validate_node(index, node, catalog) for index, node in enumerate(nodes)],
        lambda results: not any(result["valid"] for result in results),
        size_bytes,
    )
    return {"valid": all(result["valid"] for result in results), "results": results}


def _validate_node(index: int, config: inputs.NodeConfig, catalog: Catalog) -> outputs.NodeResult:
    version = int(config.type_version) if config.type_version == int(config.type_version) else config.type_version
    node = {
        "name": config.name or "Node",
        "type": config.type,
        "typeVersion": version,
        "parameters": config.parameters or {},
    }
    findings = check_node(node, catalog, is_tool=bool(config.is_tool_node), subnodes=config.subnodes)

    def serialize_by_severity(severity: Severity) -> list[outputs.NodeFinding]:
        return [
            {
                "code": finding.code,
                "path": f"parameters.{finding.parameter_path}" if finding.parameter_path else "",
                "message": finding.message,
            }
            for finding in findings
            if finding.severity == severity
        ]

    errors = serialize_by_severity("error")
    result: outputs.NodeResult = {"index": index, "type": config.type, "valid": not errors}
    if config.name is not None:
        result["name"] = config.name
    if errors:
        result["errors"] = errors
    if warnings := serialize_by_severity("warning"):
        result["warnings"] = warnings
    if setup := serialize_by_severity("setup"):
        result["setup"] = setup
    return result
