"""Give offline tool calls priority over the calls that wait for n8n.

All calls share one event loop. In a burst, the CPU time of the calls to n8n would otherwise add to the latency of each
offline call behind them.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

from n8nwright.common.concurrency import yield_to_other_calls

type CallKind = Literal["offline", "read", "write"]

# The limit on the sum of one call's delays, so that a continuous stream of offline calls cannot starve it.
MAX_DELAY_SECONDS = 0.5
# This long after the last offline call started, other calls no longer check for a queue of them.
_BURST_TIMEOUT_SECONDS = 0.25


class CallScheduler:
    """Delays the calls to n8n while offline calls are queued.

    The queue is inside the transport and mcp, so it is detected by offline calls that keep starting. An offline call
    that runs for a long time in a thread therefore delays nothing.
    """

    def __init__(self) -> None:
        """Start with no delayed calls."""
        self._offline_call_count = 0
        self._last_offline_start_time = -math.inf
        # The lock is fair, so delayed calls resume one at a time, in the order of their arrival.
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def schedule_call(self, kind: CallKind) -> AsyncIterator[None]:
        """Run the block as one tool call. Unless its `kind` is offline, it first yields to queued offline calls."""
        if kind == "offline":
            self._offline_call_count += 1
            self._last_offline_start_time = time.monotonic()
        budget = _DelayBudget(self, 0 if kind == "offline" else MAX_DELAY_SECONDS)
        with _delay_budget.set(budget):
            await yield_to_offline_calls()
            # A delay between a write and the reads that check it would give other writers more time to conflict.
            if kind == "write":
                budget.remaining_seconds = 0
            yield

    async def wait_for_offline_calls(self, timeout_seconds: float) -> None:
        """Wait until no more offline calls start, or `timeout_seconds` elapses."""
        if not self._lock.locked() and time.monotonic() > self._last_offline_start_time + _BURST_TIMEOUT_SECONDS:
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_seconds), self._lock:
                previous_count = None
                while previous_count != self._offline_call_count:
                    previous_count = self._offline_call_count
                    await yield_to_other_calls()


@dataclass
class _DelayBudget:
    scheduler: CallScheduler
    remaining_seconds: float


_delay_budget: ContextVar[_DelayBudget | None] = ContextVar("delay_budget", default=None)


async def yield_to_offline_calls() -> None:
    """Let queued offline calls run first. This returns immediately except in a server's call of the kind "read"."""
    if (budget := _delay_budget.get()) and budget.remaining_seconds > 0:
        start_time = time.monotonic()
        await budget.scheduler.wait_for_offline_calls(budget.remaining_seconds)
        budget.remaining_seconds -= time.monotonic() - start_time
