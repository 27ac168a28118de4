"""Count executions and rank workflows by their failures."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.failures import FAILED_STATUSES
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.schedules import iter_schedule_rules
from n8nwright.n8n.api import executions
from n8nwright.n8n.api.executions import parse_start_time
from n8nwright.n8n.api.workflow_listing import fetch_workflows_by_id, iter_workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.services.context import Context
from n8nwright.services.executions import listing
from n8nwright.services.executions.common_errors import ErrorSample, sample_errors
from n8nwright.services.executions.missed_schedules import MissedSchedule, check_schedules
from n8nwright.services.retries.index import trim_execution
from n8nwright.services.retries.recovery import RecoveryStates, classify_failures
from n8nwright.services.workflows import copies

_COUNT_TIMEOUT_SECONDS = 25


@dataclass
class ExecutionStats:
    """The execution count, failed execution IDs and durations of one workflow."""

    execution_count: int = 0
    failed_ids: list[int] = field(default_factory=list)
    successful_ids: set[int] = field(default_factory=set)
    durations_ms: list[float] = field(default_factory=list)
    # The executions that failed or are retries.
    retry_tree_members: list[JsonObject] = field(default_factory=list)

    @cached_property
    def recovery(self) -> RecoveryStates:
        """Return the recovered and the open failures. Read it only after all executions have been added."""
        return classify_failures(self.retry_tree_members, self.successful_ids)

    def add_execution(self, execution: JsonObject) -> None:
        """Count `execution`, and record its failure and duration if it has them."""
        self.execution_count += 1
        if execution["status"] in FAILED_STATUSES:
            self.failed_ids.append(int(execution["id"]))
        elif execution["status"] == "success":
            self.successful_ids.add(int(execution["id"]))
        if execution["status"] in FAILED_STATUSES or execution.get("retryOf"):
            self.retry_tree_members.append(trim_execution(execution))
        if (
            execution["status"] in {"success", "error"}
            and execution["stoppedAt"]
            and (start := parse_start_time(execution))
        ):
            self.durations_ms.append((datetime.fromisoformat(execution["stoppedAt"]) - start).total_seconds() * 1000)

    def merge(self, other: ExecutionStats) -> None:
        """Add the statistics of `other` to these."""
        self.execution_count += other.execution_count
        self.failed_ids += other.failed_ids
        self.successful_ids |= other.successful_ids
        self.durations_ms += other.durations_ms
        self.retry_tree_members += other.retry_tree_members


@dataclass(frozen=True)
class WorkflowRanking:
    """A workflow with its statistics, and a sample of its errors if it has open failures."""

    workflow: Workflow
    stats: ExecutionStats
    error_sample: ErrorSample | None


@dataclass(frozen=True)
class ExecutionSummary:
    """The execution counts of all accessible workflows, and the workflows with the most failures."""

    execution_count: int
    failure_count: int
    recovered_count: int
    open_count: int
    rankings: list[WorkflowRanking]
    # The numbers of workflows with executions that are past the limit, and that are not available in MCP.
    omitted_count: int
    restricted_count: int
    # Set if only the newest executions were counted.
    coverage_note: str | None
    missed_schedules: list[MissedSchedule]
    # The IDs of the workflows whose schedules could not be checked, by reason.
    unchecked_schedules: dict[str, list[str]]


async def summarize_executions(
    context: Context, execution_filter: executions.ExecutionFilter, limit: int
) -> ExecutionSummary:
    """Count the executions that match `execution_filter`, rank `limit` workflows by failures, and check schedules."""
    n8n, workflow_id = context.n8n, execution_filter.workflow_id
    workflows_by_id = (
        {workflow_id: _trim_workflow(await context.access.get_workflow(workflow_id))}
        if workflow_id
        else await _fetch_published_workflows(n8n)
    )
    stats_by_id, last_start_times, coverage_note = await _count_executions(context, execution_filter)
    await _load_missing_workflows(n8n, workflows_by_id, set(stats_by_id))
    for copy_id in [
        counted_id
        for counted_id in stats_by_id
        if counted_id in workflows_by_id and copies.get_original_id(workflows_by_id[counted_id])
    ]:
        stats_by_id[copies.get_original_id(workflows_by_id[copy_id]) or ""].merge(stats_by_id.pop(copy_id))
    await _load_missing_workflows(n8n, workflows_by_id, set(stats_by_id))
    is_accessible = {known_id: context.access.is_accessible(workflow) for known_id, workflow in workflows_by_id.items()}
    ranked_ids = sorted(
        filter(is_accessible.get, stats_by_id),
        key=lambda counted_id: (
            -len(stats_by_id[counted_id].recovery.open_ids),
            -len(stats_by_id[counted_id].failed_ids),
            -stats_by_id[counted_id].execution_count,
            counted_id,
        ),
    )
    top_stats = {ranked_id: stats_by_id[ranked_id] for ranked_id in ranked_ids[:limit]}
    error_samples = await sample_errors(
        context.access,
        {
            top_id: list(map(int, stats.recovery.open_ids))
            for top_id, stats in top_stats.items()
            if stats.recovery.open_ids
        },
    )
    published = [
        workflows_by_id[known_id]
        for known_id in workflows_by_id
        if is_accessible[known_id] and not copies.get_original_id(workflows_by_id[known_id])
    ]
    missed, unchecked = await check_schedules(n8n, published, last_start_times)
    return ExecutionSummary(
        execution_count=sum(stats_by_id[ranked_id].execution_count for ranked_id in ranked_ids),
        failure_count=sum(len(stats_by_id[ranked_id].failed_ids) for ranked_id in ranked_ids),
        recovered_count=sum(len(stats_by_id[ranked_id].recovery.success_ids) for ranked_id in ranked_ids),
        open_count=sum(len(stats_by_id[ranked_id].recovery.open_ids) for ranked_id in ranked_ids),
        rankings=[
            WorkflowRanking(workflows_by_id[top_id], stats, error_samples.get(top_id))
            for top_id, stats in top_stats.items()
        ],
        omitted_count=len(ranked_ids) - len(top_stats),
        restricted_count=sum(is_accessible.get(counted_id) is False for counted_id in stats_by_id),
        coverage_note=coverage_note,
        missed_schedules=missed,
        unchecked_schedules=dict(unchecked),
    )


async def _count_executions(
    context: Context, execution_filter: executions.ExecutionFilter
) -> tuple[dict[str, ExecutionStats], dict[str, datetime], str | None]:
    """Return the statistics and the last triggered execution time by workflow ID.

    Also return a note if the count is partial.
    """
    stats_by_id: dict[str, ExecutionStats] = defaultdict(ExecutionStats)
    last_start_times: dict[str, datetime] = {}
    deadline, counted_ids = time.monotonic() + _COUNT_TIMEOUT_SECONDS, set()
    async for page in listing.iter_execution_pages(context.n8n, execution_filter):
        for execution in page:
            if execution["id"] not in counted_ids:  # An execution that ends during the scan is listed twice.
                counted_ids.add(execution["id"])
                stats_by_id[execution["workflowId"]].add_execution(execution)
            if execution["mode"] == "trigger" and (start := parse_start_time(execution)):
                last_start_times.setdefault(execution["workflowId"], start)
        if time.monotonic() > deadline:
            range_text = f", back to {page[-1]['startedAt']}" if page else ""
            return (
                stats_by_id,
                last_start_times,
                f"Only the newest runs{range_text}. Give a workflowId or a later startedAfter.",
            )
        if len(counted_ids) >= 5_000 and len(counted_ids) % 5_000 < len(page):
            await context.progress(f"Counted {len(counted_ids)} runs")
    return stats_by_id, last_start_times, None


def _trim_workflow(workflow: Workflow) -> Workflow:
    """Return the ID, name and settings of `workflow`, with its published nodes only if they include a schedule."""
    published = model.get_published_version(workflow)
    nodes = published["nodes"] if published and any(iter_schedule_rules(published)) else []
    return {**{key: workflow.get(key) for key in ("id", "name", "settings")}, "nodes": nodes}


async def _fetch_published_workflows(n8n: N8nClient) -> dict[str, Workflow]:
    return {workflow["id"]: _trim_workflow(workflow) async for workflow in iter_workflows(n8n, active=True)}


async def _load_missing_workflows(n8n: N8nClient, workflows_by_id: dict[str, Workflow], ids: set[str]) -> None:
    """Add the workflows in `ids` that `workflows_by_id` lacks, skipping those that have been deleted."""
    workflows_by_id |= {
        workflow_id: workflow
        for workflow_id, workflow in (
            await fetch_workflows_by_id(n8n, ids - workflows_by_id.keys(), _trim_workflow)
        ).items()
        if workflow
    }
