"""Validate a workflow whose secrets the caller has not seen."""

from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import replace

from n8nwright.domain.data_flow.inference import KnownShapes
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.validation.validator import check_workflow
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Workflow


def check_stored_workflow(
    workflow: Workflow, catalog: Catalog, known_shapes: KnownShapes, secrets: Collection[str]
) -> list[Finding]:
    """Return the findings of `workflow`, with the messages that its redacted copy gets.

    A message can quote a parameter without the name that identifies it as a secret. The copy alone would not do,
    because a redaction marker counts as a placeholder.
    """
    findings, redacted = check_workflow(workflow, catalog, known_shapes), redact_secrets(workflow, secrets)
    if not findings or redacted == workflow:
        return findings
    messages: defaultdict[tuple[str | None, ...], deque[str]] = defaultdict(deque)
    for finding in check_workflow(redacted, catalog, known_shapes):
        messages[finding.code, finding.node_name, finding.parameter_path].append(finding.message)
    return [
        replace(finding, message=queue.popleft())
        if (queue := messages[finding.code, finding.node_name, finding.parameter_path])
        else finding
        for finding in findings
    ]
