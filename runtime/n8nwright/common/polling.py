"""Poll for a condition, with a timeout."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any


class PollingTimeoutError(TimeoutError):
    """The probe's result was still `last_result` after `timeout_seconds`."""

    def __init__(self, timeout_seconds: float, last_result: Any) -> None:
        """Build the message from `timeout_seconds`. It omits `last_result`, which may contain secrets."""
        super().__init__(f"The condition was not met within timeout_seconds={timeout_seconds:g}.")
        self.timeout_seconds = timeout_seconds
        self.last_result = last_result


async def wait_until[Result](
    probe: Callable[[], Awaitable[Result]],
    timeout_seconds: float,
    *,
    interval_seconds: float | Callable[[float], float],
    is_done: Callable[[Result], bool] = bool,
) -> Result:
    """Call `probe` until its result satisfies `is_done`, and return that result.

    Raise `PollingTimeoutError` if a call that ends after `timeout_seconds` does not satisfy it. `probe` is called at
    least once and is never cancelled by the timeout. `interval_seconds` may be a function of the elapsed seconds.
    """
    started_at = time.monotonic()
    while not is_done(result := await probe()):
        elapsed_seconds = time.monotonic() - started_at
        if elapsed_seconds >= timeout_seconds:
            raise PollingTimeoutError(timeout_seconds, result)
        await asyncio.sleep(interval_seconds(elapsed_seconds) if callable(interval_seconds) else interval_seconds)
    return result


async def poll_while_pending[Result](
    task: asyncio.Future[Any],
    probe: Callable[[], Awaitable[Result | None]],
    timeout_seconds: float,
    *,
    interval_seconds: Callable[[float], float],
) -> Result | None:
    """Call `probe` after each interval until it has a result, and return that, or None as soon as `task` is done.

    `interval_seconds` is a function of the elapsed seconds. Raise `PollingTimeoutError` as `wait_until` does.
    """
    started_at = time.monotonic()

    async def probe_after_interval() -> Result | None:
        await asyncio.wait([task], timeout=interval_seconds(time.monotonic() - started_at))
        return None if task.done() else await probe()

    return await wait_until(
        probe_after_interval, timeout_seconds, interval_seconds=0, is_done=lambda result: bool(result) or task.done()
    )


def wait_until_blocking(is_done: Callable[[], bool], timeout_seconds: float, *, interval_seconds: float) -> None:
    """Block the thread until `is_done` returns true, or raise `PollingTimeoutError` as `wait_until` does."""
    deadline = time.monotonic() + timeout_seconds
    while not is_done():
        if time.monotonic() >= deadline:
            raise PollingTimeoutError(timeout_seconds, False)
        time.sleep(interval_seconds)
