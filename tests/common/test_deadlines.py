"""Test the deadline for an operation whose cleanup is slow."""

import asyncio
import time

from n8nwright.common.concurrency import run_until_deadline, wait_for_cleanup


def test_run_until_deadline_with_slow_cleanup_returns_before_it_ends():
    async def run_scenario():
        events, may_finish = [], asyncio.Event()

        async def run_operation():
            try:
                await asyncio.Event().wait()
            finally:
                await may_finish.wait()
                events.append("cleaned")

        await run_until_deadline(run_operation(), time.monotonic() + 0.01)
        events.append("returned")
        may_finish.set()
        await wait_for_cleanup()
        return events

    assert asyncio.run(run_scenario()) == ["returned", "cleaned"]
