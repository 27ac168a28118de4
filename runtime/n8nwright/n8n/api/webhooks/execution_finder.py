"""Find the execution that a webhook request started, by the `traceparent` header that n8n stores with it."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

from n8nwright.common.concurrency import prefetch
from n8nwright.errors import ApiError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import execution_listing, execution_reads, executions, waiting_executions
from n8nwright.n8n.client import N8nClient

_FIRST_PAGE_SIZE = 10
_finders: WeakValueDictionary[tuple[str, str], ExecutionFinder] = WeakValueDictionary()


def get_shared_finder(n8n: N8nClient, workflow_id: str) -> ExecutionFinder:
    """Return the finder of `workflow_id`, which exists for as long as a caller holds it."""
    return _finders.setdefault((n8n.url, workflow_id), ExecutionFinder())


@dataclass
class ExecutionFinder:
    """Shared by the callers of one workflow, so that each execution is fetched only once."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    traceparents_by_id: dict[str, str | None] = field(default_factory=dict)

    async def find_execution_id(
        self, n8n: N8nClient, workflow_id: str, min_execution_id: int, traceparent: str, is_last_attempt: bool
    ) -> str | None:
        """Return the ID of the execution of `workflow_id` that has `traceparent`, or None if it is not listed yet."""
        async with self.lock:
            if execution_id := self._get_cached_id(traceparent):
                return execution_id
            # If no other workflow has run since the last execution started here, this saves both list requests.
            if predicted_id := n8n.cache.next_execution_id:
                n8n.cache.next_execution_id = 0
                await self._fetch_traceparent(n8n, str(max(predicted_id, min_execution_id + 1)))
                if execution_id := self._get_cached_id(traceparent):
                    return execution_id
            scan = partial(self._scan_executions, n8n, workflow_id, min_execution_id, traceparent)
            # Queued, running, finished: in this order, a status change cannot hide an execution.
            if is_last_attempt:
                for status in (None, "running", None):
                    await scan(status)
                if not self._get_cached_id(traceparent) and not await capabilities.can_list_waiting_executions(n8n):
                    await scan("waiting")
            else:
                with prefetch(scan("running")) as running_scan:
                    await scan(None)
                    await running_scan
            execution_id = self._get_cached_id(traceparent)
            for stale_id in list(self.traceparents_by_id)[:-1000]:
                del self.traceparents_by_id[stale_id]
            return execution_id

    async def _scan_executions(
        self, n8n: N8nClient, workflow_id: str, min_execution_id: int, traceparent: str, status: str | None
    ) -> None:
        if status == "waiting":
            pages = waiting_executions.iter_waiting_pages(n8n, workflow_id)
        else:
            pages = execution_listing.iter_status_pages(
                n8n, executions.ExecutionFilter(workflow_id), status, _FIRST_PAGE_SIZE
            )
        async for page, _ in pages:
            ids = [str(execution["id"]) for execution in page if int(execution["id"]) > min_execution_id]
            await asyncio.gather(
                *(
                    self._fetch_traceparent(n8n, execution_id)
                    for execution_id in ids
                    if execution_id not in self.traceparents_by_id
                )
            )
            if len(ids) < len(page) or self._get_cached_id(traceparent):
                break

    def _get_cached_id(self, traceparent: str) -> str | None:
        return next(
            (
                execution_id
                for execution_id, stored_traceparent in self.traceparents_by_id.items()
                if stored_traceparent == traceparent
            ),
            None,
        )

    async def _fetch_traceparent(self, n8n: N8nClient, execution_id: str) -> None:
        try:
            execution = await execution_reads.fetch_execution(n8n, execution_id)
        except ApiError as error:
            if error.status != 404:
                raise
            return
        self.traceparents_by_id[execution_id] = (execution.get("tracingContext") or {}).get("traceparent")
