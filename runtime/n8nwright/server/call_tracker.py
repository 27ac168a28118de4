"""Track in-flight tool calls, for cancellation, shutdown and garbage collection between calls."""

import asyncio
from collections.abc import Coroutine, Hashable
from typing import Any
from weakref import WeakSet

from n8nwright.common.concurrency import is_cleanup_running
from n8nwright.errors import N8nwrightError
from n8nwright.server.process import collect_old_garbage

# The time for a cancelled call to stop its execution and delete its copy. The next start deletes what remains.
CLEANUP_TIMEOUT_SECONDS = 3
_IDLE_SECONDS = 0.2


class CallCancelledError(N8nwrightError):
    """A tool call was cancelled by its caller or by server shutdown. Unless it `has_started`, it had no effect."""

    def __init__(self, *, is_shutdown: bool, has_started: bool) -> None:
        """Build the message from `is_shutdown` and `has_started`."""
        cause = "because the server is shutting down" if is_shutdown else "by its caller"
        super().__init__(
            f"The call was cancelled {cause}. Whether it changed anything is unknown, so check first."
            if has_started
            else "The server is shutting down, so nothing was done. Try again when it is back."
        )
        self.is_shutdown, self.has_started = is_shutdown, has_started


class CallTracker:
    """The in-flight tool calls of one server."""

    def __init__(self) -> None:
        """Start with no in-flight calls."""
        self._keys_by_task: dict[asyncio.Task[Any], Hashable] = {}
        self._cancelled: WeakSet[asyncio.Task[Any]] = WeakSet()
        self._is_shutting_down = False
        self._idle_timer: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        """Return the number of in-flight calls."""
        return len(self._keys_by_task)

    async def run_call[Result](self, call_key: Hashable, coroutine: Coroutine[Any, Any, Result]) -> Result:
        """Run `coroutine` under `call_key` and return its result, or raise `CallCancelledError`.

        It runs in a separate task that is cancelled only once, because mcp would also cancel every await in its
        cleanup.
        """
        if self._is_shutting_down:
            coroutine.close()
            raise CallCancelledError(is_shutdown=True, has_started=False)
        # Most offline calls never suspend. An eager start saves them three iterations of a busy event loop.
        task = asyncio.create_task(coroutine, eager_start=True)
        self._keys_by_task[task] = call_key
        task.add_done_callback(self._remove_task)
        try:
            if not task.done():
                await asyncio.wait([task])
        finally:
            self._cancel_once(task)
        if task.cancelled():
            raise CallCancelledError(is_shutdown=self._is_shutting_down, has_started=True)
        return task.result()

    def cancel_call(self, call_key: Hashable) -> None:
        """Cancel the call with `call_key`. Do nothing if several calls have it, since one belongs to another client."""
        match [task for task, task_key in self._keys_by_task.items() if task_key == call_key]:
            case [task]:
                self._cancel_once(task)

    async def shut_down(self, grace_seconds: float) -> None:
        """Reject new calls, and cancel those that are still running after `grace_seconds`."""
        if self._is_shutting_down:
            return
        self._is_shutting_down = True
        await self._wait_for_calls(grace_seconds)
        for task in self._keys_by_task:
            self._cancel_once(task)
        await self._wait_for_calls(CLEANUP_TIMEOUT_SECONDS)

    def _remove_task(self, task: asyncio.Task[Any]) -> None:
        del self._keys_by_task[task]
        self._restart_idle_timer()

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._collect_garbage_if_idle)

    def _collect_garbage_if_idle(self) -> None:
        # A cleanup task keeps its call's data alive, and a collection would visit all of it.
        if is_cleanup_running():
            self._restart_idle_timer()
        elif not self._keys_by_task:
            collect_old_garbage()

    async def _wait_for_calls(self, timeout_seconds: float) -> None:
        if self._keys_by_task:
            await asyncio.wait(self._keys_by_task, timeout=timeout_seconds)

    def _cancel_once(self, task: asyncio.Task[Any]) -> None:
        if task not in self._cancelled and task.cancel():
            self._cancelled.add(task)
