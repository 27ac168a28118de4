"""Filter findings and serialize them for replies."""

from collections.abc import Iterable

from n8nwright.domain.workflow.findings import Finding, Severity
from n8nwright.generated.outputs.building import ReportedFinding


def serialize_findings(findings: Iterable[Finding], *severities: Severity) -> list[ReportedFinding]:
    """Return the reply entries for the `findings` that have one of `severities`."""
    return [_serialize_finding(finding) for finding in findings if finding.severity in severities]


def _serialize_finding(finding: Finding) -> ReportedFinding:
    location = f"Line {finding.line}, column {finding.column}: " if finding.line else ""
    entry: ReportedFinding = {"code": finding.code, "message": location + finding.message}
    if finding.node_name is not None:
        entry["nodeName"] = finding.node_name
    if finding.parameter_path:
        entry["parameterPath"] = finding.parameter_path
    return entry
