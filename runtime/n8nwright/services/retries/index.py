"""List the retries of a workflow's executions, reading each part of n8n's execution list only once."""

import json
import re
import time
from collections.abc import Iterable

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Workflow
from n8nwright.errors import ApiError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import execution_listing, execution_reads, executions, waiting_executions
from n8nwright.n8n.client import PAGE_SIZE, N8nClient

SMALL_PAGE_SIZE = 10
# A probe of the next ID cannot see past an execution that is deleted or not shared, so it covers only this interval.
_MAX_PROBE_INTERVAL_SECONDS = 1.0
_SUMMARY_FIELDS = ("workflowId", "status", "mode", "startedAt", "retryOf", "retrySuccessId")
# Matches the type or parameters of each built-in node that can make an execution wait, and some others.
_WAITING_NODE_PATTERN = re.compile(r"wait|hitl|chat|\.form\b|executeWorkflow|toolWorkflow|\.code\b", re.IGNORECASE)


def may_wait(graphs: Iterable[Workflow]) -> bool:
    """Return False only if no execution of one of `graphs` can have the status `waiting`."""
    return any(
        not node["type"].startswith((BASE, LANGCHAIN))
        or _WAITING_NODE_PATTERN.search(json.dumps([node["type"], node.get("parameters")]))
        for graph in graphs
        for node in graph["nodes"]
    )


def trim_execution(execution: JsonObject) -> JsonObject:
    """Return the fields of `execution` that order it and link it to its retries."""
    return {"id": str(execution["id"]), **{name: execution.get(name) for name in _SUMMARY_FIELDS}}


async def list_later_executions(
    n8n: N8nClient, workflow_id: str, after_id: int, page_size: int, *, with_unlisted: bool, with_queued: bool = True
) -> list[JsonObject]:
    """Return the workflow's executions with an ID above `after_id`, oldest first.

    `with_unlisted` adds the waiting ones that an older n8n omits. Without `with_queued`, one that leaves the queue
    during the call can be missed.
    """
    workflow_filter = executions.ExecutionFilter(workflow_id)
    # An execution that changes from queued to running to ended between two requests is in the later list.
    listings = [
        execution_listing.iter_status_pages(n8n, workflow_filter, status, page_size)
        for status in (None, "running", None)
    ]
    if with_unlisted and not await capabilities.can_list_waiting_executions(n8n):
        listings.insert(2, waiting_executions.iter_waiting_pages(n8n, workflow_id))
    executions_by_id: dict[int, JsonObject] = {}
    for index, listing in enumerate(listings):
        if index == 0 and not with_queued:
            continue
        async for page, _ in listing:
            executions_by_id |= {
                int(entry["id"]): trim_execution(entry) for entry in page if int(entry["id"]) > after_id
            }
            # The first listing only has to see queued executions, which are among the newest.
            if index == 0 or any(int(entry["id"]) <= after_id for entry in page):
                break
    return [executions_by_id[key] for key in sorted(executions_by_id)]


class RetryIndex:
    """The retries among one workflow's executions with an ID above `after_id`."""

    def __init__(self, n8n: N8nClient, workflow_id: str, after_id: int) -> None:
        """Create an empty index, without sending a request."""
        self._n8n, self._workflow_id = n8n, workflow_id
        self._retries_by_parent: dict[str, dict[str, JsonObject]] = {}
        self._oldest_id = self._after_id = after_id
        self._is_loaded = self._has_unlisted = False
        self._probe_deadline = 0.0
        self.newest_id = after_id

    def register_own_retry(self, retry_id: int, sent_at: float) -> None:
        """Register the retry that the caller sent at `sent_at`, a `time.monotonic` value.

        n8n numbers all executions in sequence, so a `retry_id` that follows the last known ID proves that no other
        execution began in between.
        """
        self._probe_deadline = 0.0
        if retry_id == self._after_id + 1:
            self.newest_id = self._after_id = retry_id
            self._probe_deadline = sent_at + _MAX_PROBE_INTERVAL_SECONDS

    def can_probe(self) -> bool:
        """Return whether one request for the next execution ID can show that the index is current."""
        return time.monotonic() < self._probe_deadline

    async def _has_next_execution(self) -> bool:
        try:
            await execution_reads.fetch_execution(self._n8n, str(self._after_id + 1))
        except ApiError as error:
            return error.status != 404
        return True

    async def load_new_executions(self, with_unlisted: bool = False) -> None:
        """Add the executions that began since the previous call.

        `with_unlisted` adds, once, the waiting ones that an older n8n omits, which can take 200 requests.
        """
        with_unlisted = with_unlisted and not (
            self._has_unlisted or await capabilities.can_list_waiting_executions(self._n8n)
        )
        is_first = with_unlisted or not self._is_loaded
        if not is_first and self.can_probe() and not await self._has_next_execution():
            return
        after_id, page_size = (self._oldest_id, PAGE_SIZE) if is_first else (self._after_id, SMALL_PAGE_SIZE)
        entries = await list_later_executions(
            self._n8n, self._workflow_id, after_id, page_size, with_unlisted=with_unlisted, with_queued=is_first
        )
        self._has_unlisted |= with_unlisted
        for entry in entries:
            if entry["retryOf"]:
                self._retries_by_parent.setdefault(str(entry["retryOf"]), {})[entry["id"]] = entry
        newest_id = int(entries[-1]["id"]) if entries else self.newest_id
        # Consecutive calls overlap, so the next one finds an execution that left the queue during this one.
        self._after_id = newest_id if is_first else self.newest_id
        for entry in entries:
            if int(entry["id"]) == self._after_id + 1:  # No execution can be missing between consecutive IDs.
                self._after_id += 1
        self.newest_id, self._is_loaded = max(newest_id, self.newest_id), True

    def list_descendants(self, execution_id: str) -> list[JsonObject]:
        """Return the retries of `execution_id` and their retries, each after its parent."""
        descendants = list(self._retries_by_parent.get(execution_id, {}).values())
        for retry in descendants:
            descendants += self._retries_by_parent.get(retry["id"], {}).values()
        return descendants
