"""The handler of `audit_workflows`."""

from itertools import count

from n8nwright.common.json_values import shorten_text
from n8nwright.common.truncation import get_json_size
from n8nwright.domain.audit.model import CHECKS
from n8nwright.generated.inputs.audit import AuditWorkflowsInput
from n8nwright.generated.outputs.audit import AuditedWorkflow, AuditGroup, AuditWorkflowsOutput
from n8nwright.services.audit import run
from n8nwright.services.context import Context

MAX_AUDIT_REPLY_BYTES = 4000
# An MCP host cancels a call after 60 s, and the catalog may have taken 20 s.
_TIMEOUT_SECONDS = 30
_MAX_NODE_NAMES = 5
_OMISSION_NOTE = "Not all are listed: filter by name or workflowIds, or the user can run `n8nwright audit`."


async def audit_workflows(context: Context, arguments: AuditWorkflowsInput) -> AuditWorkflowsOutput:
    """Return the count of every check's findings, and as many of the affected workflows as fit in 4 KB."""
    access, words = context.access, (arguments.name or "").casefold().split()
    result = await run.audit_workflows(
        access,
        await context.get_catalog(),
        context.progress,
        matches_name=lambda name: all(word in name.casefold() for word in words),
        workflow_ids=arguments.workflow_ids or (),
        timeout_seconds=_TIMEOUT_SECONDS,
    )
    groups: list[AuditGroup] = [
        {"check": check, "count": len(affected), "fix": CHECKS[check].fix, "workflows": []}
        for check, affected in result.affected_by_check.items()
    ]
    output: AuditWorkflowsOutput = {
        "audited": len(result.records),
        "notAudited": result.restricted_count,
        "findings": groups,
    }
    # The dispatcher adds the catalog note.
    additions = {"note": " ".join([*result.notes, _OMISSION_NOTE]), "catalogNote": context.catalog_usage.get_note()}
    is_complete = _fill_groups(groups, result, MAX_AUDIT_REPLY_BYTES - get_json_size({**output, **additions}))
    if notes := result.notes + [_OMISSION_NOTE] * (not is_complete):
        output["note"] = " ".join(notes)
    return output


def _fill_groups(groups: list[AuditGroup], result: run.AuditResult, remaining_bytes: int) -> bool:
    """Add one workflow to each group in turn, so that no check displaces another. Return whether all fit."""
    for index in count():
        candidates = [
            (group, affected[index])
            for group, affected in zip(groups, result.affected_by_check.values(), strict=True)
            if index < len(affected)
        ]
        if not candidates:
            break
        for group, workflow in candidates:
            entry = _serialize_workflow(workflow)
            if (remaining_bytes := remaining_bytes - get_json_size(entry) - 1) < 0:
                return False
            group["workflows"].append(entry)
    return True


def _serialize_workflow(affected: run.AffectedWorkflow) -> AuditedWorkflow:
    entry: AuditedWorkflow = {
        "id": affected.record.id,
        "name": shorten_text(affected.record.name, 50),
        "detail": shorten_text(affected.findings[0].detail, 110),
    }
    if names := list(dict.fromkeys(finding.node_name for finding in affected.findings if finding.node_name)):
        entry["nodes"] = [shorten_text(name, 80) for name in names[:_MAX_NODE_NAMES]]
    if len(names) > _MAX_NODE_NAMES:
        entry["moreNodes"] = len(names) - _MAX_NODE_NAMES
    if not affected.is_live:
        entry["draftOnly"] = True
    return entry
