"""Detect published schedules that were due but did not run."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import TypedDict

from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.schedules import ScheduleRule, iter_schedule_rules
from n8nwright.errors import ApiError
from n8nwright.n8n.api import workflow_reads
from n8nwright.n8n.client import N8nClient
from n8nwright.services.executions.retention import RetentionInspector

# The tolerated delay in starting an execution or in registering a newly published schedule.
_GRACE_PERIOD = timedelta(seconds=30)
_TIMEOUT_SECONDS = 15


class MissedSchedule(TypedDict):
    """A published schedule that was due and did not start an execution."""

    workflowId: str
    name: str
    nodeName: str
    problem: str


class _InconclusiveCheckError(Exception):
    """Raised when the available data does not show whether a schedule was missed."""


async def check_schedules(
    n8n: N8nClient, published: list[Workflow], last_start_times: Mapping[str, datetime]
) -> tuple[list[MissedSchedule], dict[str, list[str]]]:
    """Return the missed schedules in `published`, and the IDs of the workflows that could not be checked, by reason.

    `last_start_times` has the start of the last trigger execution by workflow ID. It only saves requests.
    """
    missed: list[MissedSchedule] = []
    unchecked: dict[str, list[str]] = defaultdict(list)
    pending = [workflow for workflow in published if any(iter_schedule_rules(workflow))]
    if not pending:
        return missed, unchecked
    retention = await RetentionInspector.create(n8n)
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            while pending:
                workflow = pending[-1]
                try:
                    missed += await _check_workflow_schedules(
                        n8n, retention, workflow, last_start_times.get(workflow["id"])
                    )
                except (_InconclusiveCheckError, ApiError) as reason:
                    unchecked[str(reason)].append(workflow["id"])
                pending.pop()
    except TimeoutError:
        unchecked["The check timed out. Pass a workflowId."] += [workflow["id"] for workflow in pending]
    return missed, unchecked


async def _check_workflow_schedules(
    n8n: N8nClient, retention: RetentionInspector, workflow: Workflow, last_started_at: datetime | None
) -> list[MissedSchedule]:
    def report_missed(rule: ScheduleRule, problem: str) -> list[MissedSchedule]:
        return [
            {"workflowId": workflow["id"], "name": workflow["name"], "nodeName": rule.node_name, "problem": problem}
        ]

    if invalid_rule := next((rule for rule in iter_schedule_rules(workflow) if rule.find_error()), None):
        return report_missed(invalid_rule, f"It never fires {invalid_rule}. {invalid_rule.find_error()}")
    timezone = (workflow.get("settings") or {}).get("timezone")
    timezone = retention.settings.get("timezone") if timezone in {None, "", "DEFAULT"} else timezone
    due_rules = [
        (due_at, rule)
        for rule in iter_schedule_rules(workflow)
        if (due_at := rule.compute_due_time(retention.now - _GRACE_PERIOD, timezone, last_started_at))
    ]
    if not due_rules:
        raise _InconclusiveCheckError("Only n8n can evaluate the rule.")
    due_at, rule = max(due_rules, key=lambda due_rule: due_rule[0])
    due_at -= timedelta(seconds=1)  # Timers can fire slightly early.
    if (last_started_at and last_started_at >= due_at) or await retention.has_triggered_since(workflow["id"], due_at):
        return []
    current = await workflow_reads.fetch_workflow(n8n, workflow["id"])
    if not current.get("activeVersion") or _get_last_change_time(current) + _GRACE_PERIOD > due_at:
        return []
    if not (is_saved := await retention.is_saving_executions(current)):
        raise _InconclusiveCheckError(
            "Not all runs are saved."
            if is_saved is False
            else "Only the editor login shows whether successful runs are saved."
        )
    if not await retention.has_history_since(due_at):
        raise _InconclusiveCheckError("No run is on record, but n8n may have pruned it.")
    problem = f"It fires {rule}, but has no run since {last_started_at or due_at:%Y-%m-%dT%H:%M:%SZ}"
    return report_missed(rule, f"{problem}." if last_started_at else f"{problem} or earlier.")


def _get_last_change_time(workflow: Workflow) -> datetime:
    """Return when `workflow` was last saved or published.

    Any save counts, because settings such as the time zone take effect without publishing.
    """
    events = workflow["activeVersion"].get("workflowPublishHistory") or ()
    return max(map(datetime.fromisoformat, [workflow["updatedAt"], *(event["createdAt"] for event in events)]))
