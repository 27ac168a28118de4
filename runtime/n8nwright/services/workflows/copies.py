"""Create and delete workflow copies, for executions that n8n cannot run in the original workflow.

A locked cleanup marker file is written before a temporary copy is created. An unlocked marker indicates a crash.
"""

import asyncio
import hashlib
import logging
import re
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock

from n8nwright.common.concurrency import run_shielded, start_cleanup
from n8nwright.common.paths import get_state_dir
from n8nwright.common.polling import PollingTimeoutError, wait_until
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import ApiError, N8nwrightError, TransportError, UnknownOutcomeError
from n8nwright.n8n.api import workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.services.workflows.locks import lock_workflow, try_acquire_lock

logger = logging.getLogger(__name__)

_COPY_NAME = re.compile(r"n8nwright copy [0-9a-f]{16} of (\S+)")
# Seconds between deletion attempts while n8n is unreachable or busy: during the call, and for an hour after it.
_FOREGROUND_RETRY_DELAYS = (0.1, 0.2, 0.4, 0.8)
_BACKGROUND_RETRY_DELAYS = (1, 2, 4, 8, *[15] * 240)
_DEFERRED_DELETION_TIMEOUT_SECONDS = 30
_background_deletions: set[asyncio.Task[None]] = set()


def get_original_id(workflow: Workflow) -> str | None:
    """Return the ID of the workflow that `workflow` is a copy of, or None if it is not a copy."""
    match = _COPY_NAME.fullmatch(workflow["name"])
    # An agent's workflow is always available in MCP, so its name cannot make it match as a copy.
    return match[1] if match and not model.is_available_in_mcp(workflow) else None


async def get_or_create_persistent_copy(n8n: N8nClient, original: Workflow, copy: Workflow, version_id: str) -> str:
    """Return the ID of the unpublished copy of `version_id`, creating it if needed.

    The copy is not deleted, because it holds the history of real executions.
    """
    pin_data, static_data = copy.get("pinData") or {}, copy.get("staticData") or {}
    copy_key = hashlib.sha256(f"{version_id} {copy['settings']} {pin_data}".encode()).hexdigest()[:16]
    async with lock_workflow(original["id"]):
        reusable = [
            candidate
            for candidate in await _find_copies(n8n, copy_key)
            if not candidate["isArchived"]
            and model.has_same_graph(candidate, copy)
            and (candidate.get("pinData") or {}) == pin_data
        ]
        stored = reusable[0] if reusable else await _create_copy(n8n, original, copy, copy_key)
        if "staticData" in copy and (stored.get("staticData") or {}) != static_data:
            await workflows.save_static_data(n8n, stored, static_data)
        return str(stored["id"])


async def list_copy_ids(n8n: N8nClient, workflow_id: str | None) -> list[str]:
    """Return the ids of the copies of `workflow_id`. Only the editor login runs real executions in copies."""
    if not (workflow_id and n8n.has_login):
        return []
    candidates = await n8n.list_all("/workflows", {"name": workflow_id, "excludePinnedData": True})
    return [candidate["id"] for candidate in candidates if get_original_id(candidate) == workflow_id]


async def _find_copies(n8n: N8nClient, copy_key: str) -> list[Workflow]:
    return list(filter(get_original_id, await n8n.list_all("/workflows", {"name": f"n8nwright copy {copy_key}"})))


async def _create_copy(n8n: N8nClient, original: Workflow, copy: Workflow, copy_key: str) -> Workflow:
    """Create `copy` as a restricted workflow in the project of `original`, whose data tables and variables it reads."""
    name = f"n8nwright copy {copy_key} of {original['id']}"
    settings = {**copy["settings"], "availableInMCP": False}
    return await workflows.create_workflow(
        n8n, {**copy, "name": name, "settings": settings}, model.get_project_id(original)
    )


@asynccontextmanager
async def create_temporary_copy(n8n: N8nClient, original: Workflow, copy: Workflow) -> AsyncIterator[Workflow]:
    """Create `copy` in the project of `original`, yield it, and delete it on exit."""
    copy_key = secrets.token_hex(8)
    marker_lock = FileLock(_get_marker_directory(n8n) / f"{copy_key}.lock", thread_local=False)
    try_acquire_lock(marker_lock)
    (_get_marker_directory(n8n) / copy_key).touch()
    copy_ids: list[str] | None = None
    try:
        try:
            created = await _create_copy(n8n, original, copy, copy_key)
        except UnknownOutcomeError:
            raise
        except Exception:
            copy_ids = []
            raise
        copy_ids = [created["id"]]
        yield created
    finally:
        await run_shielded(_delete_with_retries(n8n, copy_key, marker_lock, copy_ids, _FOREGROUND_RETRY_DELAYS))


@asynccontextmanager
async def defer_deletion[Owner](n8n: N8nClient, owner: AbstractAsyncContextManager[Owner]) -> AsyncIterator[Owner]:
    """Enter `owner`, which deletes temporary copies on exit. If the block succeeds, exit it in a cleanup task."""
    async with AsyncExitStack() as stack:
        yield await stack.enter_async_context(owner)
        # The lock tells the replicas, too, that a deletion is pending. It ends with the process.
        lock = FileLock(_get_marker_directory(n8n) / f"{secrets.token_hex(8)}.deleting", thread_local=False)
        lock.acquire()
        start_cleanup(stack.pop_all().aclose()).add_done_callback(lambda _: _remove_lock(lock))


async def wait_for_deferred_deletions(n8n: N8nClient) -> None:
    """Wait for the deletions that `defer_deletion` has started, in any process that shares the state directory.

    Until they end, n8n has the copies' raw executions.
    """
    locks = [FileLock(path, thread_local=False) for path in _get_marker_directory(n8n).glob("*.deleting")]

    async def have_deletions_ended() -> bool:
        while locks and try_acquire_lock(locks[-1]):
            _remove_lock(locks.pop())
        return not locks

    # A suspended process must not block the reads of the others.
    with suppress(PollingTimeoutError):
        await wait_until(have_deletions_ended, _DEFERRED_DELETION_TIMEOUT_SECONDS, interval_seconds=0.005)


def _remove_lock(lock: FileLock) -> None:
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()


async def delete_orphaned_copies(n8n: N8nClient) -> None:
    """Delete the copies whose cleanup marker is unlocked. No request is sent if there is none."""
    for cleanup_marker in _get_marker_directory(n8n).glob("?" * 16):
        marker_lock = FileLock(cleanup_marker.with_suffix(".lock"), thread_local=False)
        with suppress(N8nwrightError):
            if try_acquire_lock(marker_lock):
                await _delete_with_retries(n8n, cleanup_marker.name, marker_lock, None, ())


async def _delete_with_retries(
    n8n: N8nClient, copy_key: str, marker_lock: FileLock, copy_ids: list[str] | None, retry_delays: Sequence[float]
) -> None:
    try:
        for retry_delay in (0, *retry_delays):
            await asyncio.sleep(retry_delay)
            if (failure := await _try_delete(n8n, copy_key, copy_ids)) is None or not _is_transient(failure):
                break
    finally:
        _remove_lock(marker_lock)
    if failure:
        logger.warning("The temporary workflow 'n8nwright copy %s' is not removed yet: %s", copy_key, failure)
        if _is_transient(failure):
            task = asyncio.create_task(_delete_in_background(n8n, copy_key, copy_ids))
            _background_deletions.add(task)
            task.add_done_callback(_background_deletions.discard)


async def _delete_in_background(n8n: N8nClient, copy_key: str, copy_ids: list[str] | None) -> None:
    """Retry the deletion.

    Neither a call nor process exit waits for this: the cleanup marker remains for the next start.
    """
    for retry_delay in _BACKGROUND_RETRY_DELAYS:
        await asyncio.sleep(retry_delay)
        if await _try_delete(n8n, copy_key, copy_ids) is None:
            return


async def _try_delete(n8n: N8nClient, copy_key: str, copy_ids: list[str] | None) -> N8nwrightError | None:
    """Delete the copies and their cleanup marker, and return the error if that fails. This is idempotent."""
    try:
        if copy_ids is None:
            copy_ids = [workflow["id"] for workflow in await _find_copies(n8n, copy_key)]
        for copy_id in copy_ids:
            await workflows.delete_workflow(n8n, copy_id)
    except N8nwrightError as error:
        return error
    (_get_marker_directory(n8n) / copy_key).unlink(missing_ok=True)
    return None


def _is_transient(error: N8nwrightError) -> bool:
    return isinstance(error, TransportError) or (isinstance(error, ApiError) and error.status not in {401, 403})


def _get_marker_directory(n8n: N8nClient) -> Path:
    return get_state_dir() / n8n.config.directory_name / "copies"
