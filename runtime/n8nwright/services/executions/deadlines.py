"""Time limits of a call that starts a real execution. MCP hosts abandon a call after 60 s, and lose its reply."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from n8nwright.errors import N8nwrightError

DEFAULT_WAIT_SECONDS = 45
# The time after a deadline in which requests that are in flight may complete.
GRACE_SECONDS = 4


class PreparationTimeoutError(N8nwrightError):
    """The checks that precede an execution took more than `timeout_seconds`, so nothing was started."""

    def __init__(self, timeout_seconds: float) -> None:
        """Build the message from `timeout_seconds`."""
        super().__init__(
            f"The checks before the run timed out after {timeout_seconds:.0f} s, so this call started nothing. "
            "Try again, or raise waitSeconds."
        )
        self.timeout_seconds = timeout_seconds


@dataclass(frozen=True)
class Deadlines:
    """The `time.monotonic` values by which an execution must be identified (`start`) and the wait ends (`result`)."""

    start: float
    result: float

    @classmethod
    def from_wait_seconds(cls, wait_seconds: float | None, started_at: float | None = None) -> Deadlines:
        """Compute both deadlines from `started_at`, or from now. A short `wait_seconds` does not move `start`."""
        now = started_at or time.monotonic()
        wait_seconds = DEFAULT_WAIT_SECONDS if wait_seconds is None else wait_seconds
        return cls(start=now + max(wait_seconds, DEFAULT_WAIT_SECONDS), result=now + wait_seconds)

    @asynccontextmanager
    async def limit_preparation(self) -> AsyncIterator[None]:
        """Cancel the block, which must start no execution, early enough to leave time for starting one."""
        timeout_seconds = self.start - GRACE_SECONDS - time.monotonic()
        try:
            async with asyncio.timeout(timeout_seconds):
                yield
        except TimeoutError:
            raise PreparationTimeoutError(timeout_seconds) from None

    def limit_call(self) -> asyncio.Timeout:
        """Return a context manager that raises `TimeoutError` when the call must reply."""
        return asyncio.timeout(self.start + GRACE_SECONDS - time.monotonic())
