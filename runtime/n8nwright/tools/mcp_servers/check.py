"""The handler of `check_mcp_server`."""

from collections.abc import Iterable

from n8nwright.domain.workflow.findings import Finding
from n8nwright.generated.inputs import mcp_servers as inputs
from n8nwright.generated.outputs import mcp_servers as outputs
from n8nwright.services.context import Context
from n8nwright.services.mcp_servers.check import check_server

_SEVERITIES = ("error", "warning", "setup")


async def check_mcp_server(context: Context, arguments: inputs.CheckMcpServerInput) -> outputs.CheckMcpServerOutput:
    """Return the tools, URL and findings of the MCP server in the workflow `arguments.workflow_id`."""
    report = await check_server(context, arguments.workflow_id)
    output: outputs.CheckMcpServerOutput = {
        "ok": not report.findings,
        "findings": serialize_server_findings(report.findings),
    }
    if arguments.view == "outline":
        output["outline"] = report.format_outline()
    else:
        output["tools"] = report.tools
    if report.url:
        output["url"] = report.url
    if report.notes:
        output["note"] = " ".join(report.notes)
    return output


def serialize_server_findings(findings: Iterable[Finding]) -> list[outputs.ServerFinding]:
    """Return the reply entries for `findings`, deduplicated and sorted by severity."""
    entries = []
    for finding in sorted(dict.fromkeys(findings), key=lambda finding: _SEVERITIES.index(finding.severity)):
        message = f"{finding.parameter_path}: {finding.message}" if finding.parameter_path else finding.message
        entry: outputs.ServerFinding = {"code": finding.code, "severity": finding.severity, "message": message}
        if finding.node_name is not None:
            entry["nodeName"] = finding.node_name
        entries.append(entry)
    return entries
