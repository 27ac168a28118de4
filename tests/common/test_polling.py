"""Tests of the polling functions."""

import asyncio
from unittest.mock import AsyncMock, Mock

import pytest

from n8nwright.common.polling import PollingTimeoutError, poll_while_pending, wait_until, wait_until_blocking


def test_wait_until_condition_met_returns_first_satisfying_result():
    probe, get_interval = AsyncMock(side_effect=[None, 0, "ready", "later"]), Mock(return_value=0)
    assert asyncio.run(wait_until(probe, 60, interval_seconds=get_interval)) == "ready"
    assert (probe.await_count, get_interval.call_count) == (3, 2)


def test_wait_until_custom_condition_can_return_falsy_result():
    probe = AsyncMock(side_effect=[2, 1, 0])
    assert asyncio.run(wait_until(probe, 60, interval_seconds=0, is_done=lambda count: count == 0)) == 0


@pytest.mark.parametrize("timeout_seconds", [0, -1])
def test_wait_until_expired_timeout_probes_once_and_raises_with_last_result(timeout_seconds):
    probe = AsyncMock(return_value=[])
    with pytest.raises(PollingTimeoutError) as caught:
        asyncio.run(wait_until(probe, timeout_seconds, interval_seconds=0))
    assert (caught.value.timeout_seconds, caught.value.last_result, probe.await_count) == (timeout_seconds, [], 1)


def test_wait_until_probe_error_propagates():
    with pytest.raises(KeyError):
        asyncio.run(wait_until(AsyncMock(side_effect=[False, KeyError()]), 60, interval_seconds=0))


def run_poll_while_pending(probe, timeout_seconds=60, *, is_task_done=False):
    async def poll():
        task = asyncio.get_running_loop().create_future()
        if is_task_done:
            task.set_result("response")
        return await poll_while_pending(task, probe, timeout_seconds, interval_seconds=lambda _: 0)

    return asyncio.run(poll())


def test_poll_while_pending_pending_task_returns_first_result():
    assert run_poll_while_pending(AsyncMock(side_effect=[None, "7", "8"])) == "7"


def test_poll_while_pending_done_task_returns_none_without_probing():
    probe = AsyncMock(return_value="7")
    assert (run_poll_while_pending(probe, is_task_done=True), probe.await_count) == (None, 0)


def test_poll_while_pending_expired_timeout_raises():
    with pytest.raises(PollingTimeoutError):
        run_poll_while_pending(AsyncMock(return_value=None), 0)


def test_wait_until_blocking_condition_met_stops_polling():
    is_done = Mock(side_effect=[False, False, True])
    wait_until_blocking(is_done, 60, interval_seconds=0)
    assert is_done.call_count == 3


def test_wait_until_blocking_expired_timeout_probes_once_and_raises():
    is_done = Mock(return_value=False)
    with pytest.raises(PollingTimeoutError):
        wait_until_blocking(is_done, 0, interval_seconds=0)
    assert is_done.call_count == 1
