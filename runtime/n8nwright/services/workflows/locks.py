"""Serialize the edits of each workflow across all n8nwright processes of this user."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

from n8nwright.common.paths import get_shared_state_dir, hash_file_name
from n8nwright.common.polling import PollingTimeoutError, wait_until
from n8nwright.errors import N8nwrightError

_TIMEOUT_SECONDS = 120
_process_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
_held_locks: ContextVar[tuple[FileLock, ...]] = ContextVar("held_locks", default=())


@asynccontextmanager
async def lock_workflow(workflow_id: str) -> AsyncIterator[None]:
    """Hold the edit lock of `workflow_id`. It is reentrant for the holder's task and for tasks that the holder starts.

    It is keyed by the ID alone, because two processes may reach one n8n instance by different URLs.
    """
    lock_name = hash_file_name(workflow_id)
    lock = FileLock(get_shared_state_dir() / "locks" / f"{lock_name}.lock", thread_local=False)
    if any(held_lock.is_locked and held_lock.lock_file == lock.lock_file for held_lock in _held_locks.get()):
        yield
        return

    async def try_acquire() -> bool:
        return try_acquire_lock(lock)

    async with _process_locks.setdefault(lock_name, asyncio.Lock()):
        try:
            await wait_until(try_acquire, _TIMEOUT_SECONDS, interval_seconds=0.005)
        except PollingTimeoutError:
            raise N8nwrightError(
                f"Another n8nwright process is still editing this workflow after {_TIMEOUT_SECONDS} s. "
                "Nothing was changed."
            ) from None
        try:
            with _held_locks.set((*_held_locks.get(), lock)):
                yield
        finally:
            lock.release()


def try_acquire_lock(lock: FileLock) -> bool:
    """Acquire `lock` without blocking, and return whether that succeeded."""
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    except OSError as error:
        raise N8nwrightError(
            f"A lock file cannot be created ({error}). Point N8NWRIGHT_HOME at a writable directory."
        ) from error
    return True
