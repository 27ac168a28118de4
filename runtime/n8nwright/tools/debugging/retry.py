"""The handler of `retry_executions`."""

from n8nwright.common.timestamps import parse_timestamp
from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import debugging as inputs
from n8nwright.generated.outputs import debugging as outputs
from n8nwright.services.context import Context
from n8nwright.services.executions.common_errors import mask_variable_text
from n8nwright.services.retries import batch
from n8nwright.services.retries.selection import RetrySelection

_MAX_GROUP_COUNT = 4
_MAX_ID_COUNT = 5
_MAX_NODE_COUNT = 30


async def retry_executions(context: Context, arguments: inputs.RetryExecutionsInput) -> outputs.RetryExecutionsOutput:
    """Retry the failed executions that match the filters in `arguments`, and return the counts and what remains."""
    selection = RetrySelection(
        arguments.workflow_id,
        arguments.error_text,
        arguments.node_name,
        parse_timestamp(arguments.started_after, "startedAfter"),
        parse_timestamp(arguments.started_before, "startedBefore"),
        arguments.execution_ids or (),
    )
    if not (arguments.dry_run or any(vars(selection).values())):
        raise N8nwrightError(
            "Pass at least one filter, such as workflowId or startedAfter. Nothing was retried. With dryRun and no "
            "filter, the reply lists all open failures."
        )
    options = batch.RetryOptions(
        arguments.version,
        arguments.max_per_minute,
        displaces_draft=bool(arguments.displace_draft),
        is_from_trigger=bool(arguments.from_trigger),
        repeatable_names=arguments.repeat_writes or (),
        marks_recovered=bool(arguments.mark_recovered),
    )
    result = await batch.retry_executions(context, selection, options)
    output: outputs.RetryExecutionsOutput = {"dryRun": True} if arguments.dry_run else {}
    if options.marks_recovered:
        output["wouldMark" if arguments.dry_run else "marked"] = result.marked_count
    elif arguments.dry_run:
        output["wouldRetry"] = _serialize_groups(result.planned)
    else:
        output["recovered"] = result.recovered_count
    if result.remaining_count or "recovered" in output:
        output["remaining"] = result.remaining_count
    if result.node_run_counts and len(result.node_run_counts) <= _MAX_NODE_COUNT:
        output["nodeRunCounts"] = dict(result.node_run_counts)
    if result.failed:
        output["failed"] = _serialize_groups(result.failed)
    if result.unfinished_ids:
        output["unfinished"] = result.unfinished_ids
    if result.unknown_ids:
        output["unknown"] = result.unknown_ids
    if result.already_recovered_count:
        output["alreadyRecovered"] = result.already_recovered_count
    if result.skipped:
        output["skipped"] = _serialize_groups(result.skipped)
    if result.notes:
        output["note"] = " ".join(result.notes)
    if result.stop_reason:
        output["stopped"] = result.stop_reason
        if result.next_started_at:
            output["stopped"] += f" To go on from there, repeat the call with startedAfter {result.next_started_at}."
            output["nextStartedAfter"] = result.next_started_at
    return output


def _serialize_groups(ids_by_reason: dict[str, list[str]]) -> list[outputs.ExecutionGroup]:
    """Return the largest groups and one for the rest. Reasons that differ only in variable text count as one."""
    merged: dict[str, tuple[str, list[str]]] = {}
    for reason, ids in ids_by_reason.items():
        # An error has the form "node: HTTP status: message", and only its message varies.
        prefix, _, message = reason.rpartition(": ")
        merged.setdefault(prefix + mask_variable_text(message), (reason, []))[1].extend(ids)
    groups = sorted(merged.values(), key=lambda group: -len(group[1]))
    if len(groups) > _MAX_GROUP_COUNT + 1:
        other_ids = [execution_id for _, ids in groups[_MAX_GROUP_COUNT:] for execution_id in ids]
        groups[_MAX_GROUP_COUNT:] = [("Other reasons.", other_ids)]
    return [{"reason": reason, "count": len(ids), "executionIds": ids[:_MAX_ID_COUNT]} for reason, ids in groups]
