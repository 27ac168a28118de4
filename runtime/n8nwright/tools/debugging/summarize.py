"""The handler of `summarize_executions`."""

import statistics

from n8nwright.common.timestamps import parse_timestamp
from n8nwright.domain.diagnosis.execution_data import list_unsaved_outcomes
from n8nwright.generated.inputs import debugging as inputs
from n8nwright.generated.outputs import debugging as outputs
from n8nwright.n8n.api import executions
from n8nwright.services.context import Context
from n8nwright.services.executions import summary


async def summarize_executions(
    context: Context, arguments: inputs.SummarizeExecutionsInput
) -> outputs.SummarizeExecutionsOutput:
    """Return execution counts, common errors and missed schedules, with workflows ranked by failure count."""
    started_after = parse_timestamp(arguments.started_after, "startedAfter")
    execution_filter = executions.ExecutionFilter(arguments.workflow_id, started_after=started_after)
    result = await summary.summarize_executions(context, execution_filter, arguments.limit)
    output: outputs.SummarizeExecutionsOutput = {
        "runs": result.execution_count,
        "failures": result.failure_count,
        "workflows": [_serialize_ranking(ranking) for ranking in result.rankings],
    }
    if result.open_count != result.failure_count:
        output["recovered"], output["open"] = result.recovered_count, result.open_count
    if result.omitted_count:
        output["moreWorkflows"] = result.omitted_count
    if result.restricted_count:
        output["workflowsNotShown"] = result.restricted_count
    if result.coverage_note:
        output["covers"] = result.coverage_note
    if result.missed_schedules:
        output["missedSchedules"] = result.missed_schedules
    if result.unchecked_schedules:
        output["uncheckedSchedules"] = result.unchecked_schedules
    return output


def _serialize_ranking(ranking: summary.WorkflowRanking) -> outputs.WorkflowSummary:
    workflow, stats = ranking.workflow, ranking.stats
    entry: outputs.WorkflowSummary = {
        "workflowId": workflow["id"],
        "name": workflow["name"],
        "runs": stats.execution_count,
        "failures": len(stats.failed_ids),
    }
    if (open_count := len(stats.recovery.open_ids)) != len(stats.failed_ids):
        entry["recovered"], entry["open"] = len(stats.recovery.success_ids), open_count
    if discarded := list_unsaved_outcomes(workflow):
        entry["notSaved"] = discarded
    if stats.durations_ms:
        entry["medianMs"] = round(statistics.median(stats.durations_ms))
    if sample := ranking.error_sample:
        entry["errors"] = sample.errors
        if sample.size < open_count:
            entry["errorsSampled"] = sample.size
    return entry
