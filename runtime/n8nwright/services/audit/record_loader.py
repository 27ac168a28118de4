"""Get the records of an audit from its cache, or by inspection in a thread and, for a large audit, a worker process."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress

from n8nwright.common.concurrency import run_shielded
from n8nwright.domain.audit.inspection import inspect_workflow
from n8nwright.domain.audit.model import WorkflowRecord
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow.model import Workflow
from n8nwright.services.audit.record_cache import RecordCache
from n8nwright.services.audit.worker import InspectionWorker

logger = logging.getLogger(__name__)

# Starting a worker takes about as long as inspecting this many workflows.
_WORKER_THRESHOLD = 100
# Concurrent audits would otherwise multiply the worker's memory.
_worker_lock = threading.Lock()


class RecordLoader:
    """Collects the records of the submitted workflows in `records`, in no particular order."""

    def __init__(self, cache: RecordCache, catalog: Catalog, deadline: float) -> None:
        """Create a loader that starts no inspection after `deadline`, a `time.monotonic` value."""
        self.records: list[WorkflowRecord] = []
        self._cache, self._catalog, self._deadline = cache, catalog, deadline
        self._submitted_count = self._uncached_count = 0
        self._can_start_worker = (os.process_cpu_count() or 1) > 1
        self._futures: list[asyncio.Future[None]] = []
        self._exit_stack = AsyncExitStack()
        # Each thread inspects by itself, or through its worker.
        self._idle_threads: asyncio.Queue[tuple[ThreadPoolExecutor, InspectionWorker | None]] = asyncio.Queue()
        self._add_thread(None)

    async def submit_workflows(self, workflows: list[Workflow], known_secrets: list[str]) -> None:
        """Start loading the records of `workflows`. This waits while every process is busy, which limits memory."""
        uncached_workflows = []
        for workflow in workflows:
            if record := self._cache.get_record(workflow):
                self.records.append(record)
            else:
                uncached_workflows.append(workflow)
        self._submitted_count += len(workflows)
        if not uncached_workflows or self._is_expired():
            return
        self._uncached_count += len(uncached_workflows)
        if self._uncached_count > _WORKER_THRESHOLD:
            self._start_worker()
        executor, worker = await self._idle_threads.get()
        future = asyncio.wrap_future(
            executor.submit(self._inspect_workflows, uncached_workflows, known_secrets, worker)
        )
        future.add_done_callback(lambda _: self._idle_threads.put_nowait((executor, worker)))
        self._futures.append(future)

    async def wait_for_records(self) -> int:
        """Wait for all inspections, and return the number of workflows that have no record because of the deadline."""
        await asyncio.gather(*self._futures)
        return self._submitted_count - len(self.records)

    async def aclose(self) -> None:
        """Stop the inspections and the worker."""
        self._deadline = float("-inf")
        for future in self._futures:
            future.cancel()
        await run_shielded(self._exit_stack.aclose())

    def _is_expired(self) -> bool:
        return time.monotonic() > self._deadline

    def _add_thread(self, worker: InspectionWorker | None) -> None:
        # Each thread has its own malloc arena, so memory would grow with every thread of the default executor.
        executor = ThreadPoolExecutor(1, "audit")
        self._exit_stack.callback(executor.shutdown, wait=False)
        self._idle_threads.put_nowait((executor, worker))

    def _start_worker(self) -> None:
        if self._can_start_worker and _worker_lock.acquire(blocking=False):
            self._can_start_worker = False
            self._exit_stack.callback(_worker_lock.release)
            with suppress(OSError):
                worker = InspectionWorker(self._catalog)
                self._exit_stack.push_async_callback(asyncio.to_thread, worker.close)
                self._add_thread(worker)

    def _inspect_workflows(
        self, workflows: list[Workflow], known_secrets: list[str], worker: InspectionWorker | None
    ) -> None:
        worker_records = _iter_records_until_failure(worker, workflows, known_secrets) if worker else iter(())
        for workflow in workflows:
            if self._is_expired():
                return
            record = next(worker_records, None) or inspect_workflow(workflow, self._catalog, known_secrets)
            self._cache.put_record(workflow, record)
            self.records.append(record)


def _iter_records_until_failure(
    worker: InspectionWorker, workflows: list[Workflow], known_secrets: list[str]
) -> Iterator[WorkflowRecord]:
    try:
        yield from worker.iter_records(workflows, known_secrets)
    except Exception as error:
        logger.info("The audit continues without its worker process: %s", type(error).__name__)
        worker.close()
