"""Downgrade the errors that a new workflow inherits from the workflow or template of which it is a copy."""

import re
from dataclasses import replace

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.domain.validation.validator import check_workflow
from n8nwright.domain.workflow.findings import Finding, filter_errors
from n8nwright.domain.workflow.model import estimate_size
from n8nwright.errors import N8nwrightError
from n8nwright.services.context import Context

# With one of these, later edits could not address the nodes.
_STRUCTURAL_CODES = {"malformed_workflow", "too_many_nodes", "duplicate_name"}
_ORIGINAL_ID_PATTERN = re.compile(r"""^export default workflow\(['"]([\w-]{1,64})['"]""", re.MULTILINE)


async def downgrade_inherited_errors(context: Context, code: str, findings: list[Finding]) -> list[Finding]:
    """Return `findings` with the errors that the original workflow also has downgraded to warnings.

    The original is identified by the ID in `code`. Without the downgrade, a workflow with errors could not be copied.
    """
    if not (filter_errors(findings) and (id_match := _ORIGINAL_ID_PATTERN.search(code))):
        return findings
    try:
        original = await context.access.get_workflow(id_match[1])
    except N8nwrightError:
        return findings
    catalog = await context.get_catalog()
    inherited = set(
        filter_errors(await run_in_thread_if_large(estimate_size(original), lambda: check_workflow(original, catalog)))
    )
    return [
        replace(finding, severity="warning", message=f"An error that the original has too: {finding.message}")
        if finding in inherited
        else finding
        for finding in findings
    ]


def downgrade_template_errors(findings: list[Finding]) -> list[Finding]:
    """Return `findings` with each error that an edit can correct downgraded to a warning."""
    return [
        replace(finding, severity="warning", message=f"An error in the template: {finding.message}")
        if finding.severity == "error" and finding.code not in _STRUCTURAL_CODES
        else finding
        for finding in findings
    ]
