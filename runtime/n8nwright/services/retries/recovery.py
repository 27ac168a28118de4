"""Identify recovered failures, for which a retry or a resend has succeeded, and mark a failure as recovered."""

import asyncio
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.failures import FAILED_STATUSES
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api.executions import ExecutionFilter
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.executions import listing, retry
from n8nwright.services.retries import records
from n8nwright.services.retries.index import trim_execution

_LOOKUP_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class RecoveryStates:
    """The failed executions of a list, divided by whether a retry has succeeded."""

    # The ID of the successful retry, by the ID of each recovered failure.
    success_ids: dict[str, str]
    # The latest failure of each retry tree that has no successful retry.
    open_ids: list[str]


def classify_failures(executions: Iterable[JsonObject], successful_ids: Collection[int] = ()) -> RecoveryStates:
    """Classify the failures in `executions`, which must include their retries. Local records cover unsaved retries.

    A successful resend that its record does not show yet must be in `executions` or in `successful_ids`.
    """
    trees: dict[str, list[JsonObject]] = {}
    root_ids: dict[str, str] = {}
    for execution in sorted(executions, key=lambda execution: int(execution["id"])):
        parent_id = str(execution.get("retryOf") or execution["id"])
        root_id = root_ids[str(execution["id"])] = root_ids.get(parent_id, parent_id)
        trees.setdefault(root_id, []).append(execution)
    chains: dict[str, tuple[records.RetryRecord | None, list[JsonObject]]] = {}
    for root_id, members in trees.items():
        if root_id in chains or any(member["status"] in FAILED_STATUSES for member in members):
            last_id, record = records.find_last_tree(members[0]["workflowId"], root_id)
            chains.setdefault(last_id, (record, []))[1].extend(members)
    states = RecoveryStates({}, [])
    for last_id, (record, members) in chains.items():
        failed_ids = [str(member["id"]) for member in members if member["status"] in FAILED_STATUSES]
        if success_id := last_id if int(last_id) in successful_ids else records.get_success_id(members, record):
            states.success_ids.update(dict.fromkeys(failed_ids, success_id))
        else:
            states.open_ids.append(failed_ids[-1])
    return states


async def mark_recovered(workflow_id: str, root_id: str) -> None:
    """Record that the work of the tree of `root_id` is done, so that no tree of its chain is retried."""
    while True:
        async with records.lock_tree(workflow_id, root_id):
            last_id, record = records.find_last_tree(workflow_id, root_id)
            if last_id == root_id:
                if not (record and record.status == "success"):
                    mark = records.RetryRecord(
                        retry_of=root_id, sent_at=time.time(), status="success", kind="markRecovered"
                    )
                    records.write_record(workflow_id, root_id, mark)
                return
        root_id = last_id


async def fetch_success_ids(
    access: AccessPolicy, page: list[JsonObject], execution_filter: ExecutionFilter
) -> dict[str, str]:
    """Return the ID of the successful retry by the ID of each recovered failure in `page`, a result of the filter.

    n8n marks only the direct parent of a successful retry, so the other failed members of each tree are looked up,
    until the timeout.
    """
    executions_by_id = {str(execution["id"]): execution for execution in page}
    recovered_ids = classify_failures(page).success_ids
    if not (
        failures := [
            executions_by_id[key]
            for key in executions_by_id.keys() - recovered_ids
            if executions_by_id[key]["status"] in FAILED_STATUSES
        ]
    ):
        return recovered_ids

    async def find_member(execution_id: str) -> JsonObject | None:
        if execution_id not in executions_by_id and (execution := await retry.find_execution(access, execution_id)):
            executions_by_id[execution_id] = execution
        return executions_by_id.get(execution_id)

    is_newest_page = not (execution_filter.below_id or execution_filter.started_before)
    has_all_errors = not execution_filter.statuses or "error" in execution_filter.statuses
    with suppress(TimeoutError, N8nwrightError):
        async with asyncio.timeout(_LOOKUP_TIMEOUT_SECONDS):
            for failure in failures:
                root_id = str(failure["id"])
                while (member := await find_member(root_id)) and member.get("retryOf"):
                    root_id = str(member["retryOf"])
                if (last_id := records.find_last_tree(failure["workflowId"], root_id)[0]) != root_id:
                    await find_member(last_id)
            if not (is_newest_page and has_all_errors):
                oldest_id = min(int(failure["id"]) for failure in failures)
                error_filter = ExecutionFilter(execution_filter.workflow_id, ("error",))
                async for entries in listing.iter_execution_pages(access.n8n, error_filter):
                    executions_by_id |= {
                        str(entry["id"]): trim_execution(entry) for entry in entries if entry.get("retryOf")
                    }
                    if entries and int(entries[-1]["id"]) <= oldest_id:
                        break
    return classify_failures(executions_by_id.values()).success_ids
