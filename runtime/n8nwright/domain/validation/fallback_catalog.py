"""Adjust parameter findings for a fallback catalog, whose release can have other options than the instance's."""

from dataclasses import replace

from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.findings import Finding

_UNKNOWN_VALUE_CODES = {"invalid_option", "unknown_parameter", "inactive_parameter"}
# An unknown parameter or option value can replace or hide a parameter that the fallback catalog requires.
_UNCERTAIN_CODES = {*_UNKNOWN_VALUE_CODES, "missing_required"}


def downgrade_uncertain_findings(context: NodeContext, findings: list[Finding]) -> list[Finding]:
    """Return the parameter `findings` of `context`, with those that another release can invalidate as warnings.

    If there are any, reset the ports of `context` that are computed from its parameters to None (unknown).
    """
    if not context.catalog.fallback_note or not any(finding.code in _UNKNOWN_VALUE_CODES for finding in findings):
        return findings
    if isinstance(context.description.get("inputs"), str):
        context.inputs = None
    if isinstance(context.description.get("outputs"), str):
        context.outputs = None
    prefix = f"According to the fallback catalog of n8n {context.catalog.n8n_version}: "
    return [
        replace(finding, severity="warning", message=prefix + finding.message, repair=None)
        if finding.code in _UNCERTAIN_CODES
        else finding
        for finding in findings
    ]
