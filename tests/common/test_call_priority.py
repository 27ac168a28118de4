"""Tests of the order in which offline calls and calls to n8n run."""

import asyncio
import itertools

import httpx
import pytest

from n8nwright.common import call_priority
from n8nwright.common.call_priority import CallScheduler, yield_to_offline_calls
from n8nwright.common.connection import InstanceConfig
from n8nwright.n8n.transport import Transport
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter

OFFLINE_CALL_COUNT = 30


@pytest.fixture(autouse=True)
def disable_timeouts(monkeypatch):
    monkeypatch.setattr(call_priority, "MAX_DELAY_SECONDS", 3600)
    monkeypatch.setattr(call_priority, "_BURST_TIMEOUT_SECONDS", 3600)


class RecordingServer:
    """Runs calls through one scheduler, and records their names in `events`."""

    def __init__(self):
        self.scheduler, self.events = CallScheduler(), []

    async def run_call(self, name, kind="read"):
        async with self.scheduler.schedule_call(kind):
            self.events.append(name)

    def start_offline_calls(self, indexes=range(OFFLINE_CALL_COUNT)):
        """Return a task that starts one offline call in every second iteration of the event loop, as stdio does."""

        async def run_calls():
            for _ in indexes:
                await self.run_call("offline", "offline")
                await asyncio.sleep(0)
                await asyncio.sleep(0)

        return asyncio.create_task(run_calls(), eager_start=True)


def test_scheduler_burst_runs_offline_calls_first_and_others_in_order():
    async def run_burst():
        await asyncio.gather(
            server.start_offline_calls(), *map(server.run_call, "abc", ("write", "read", "write"), strict=True)
        )

    server = RecordingServer()
    asyncio.run(run_burst())
    assert server.events == [*["offline"] * OFFLINE_CALL_COUNT, *"abc"]


def test_scheduler_without_offline_calls_does_not_suspend_call():
    async def is_call_done_eagerly():
        return asyncio.create_task(RecordingServer().run_call("read"), eager_start=True).done()

    assert asyncio.run(is_call_done_eagerly())


def test_scheduler_unfinished_offline_call_does_not_block_other_calls():
    async def run_during_offline_call():
        async with server.scheduler.schedule_call("offline"):
            await asyncio.create_task(server.run_call("read"))

    server = RecordingServer()
    asyncio.run(run_during_offline_call())
    assert server.events == ["read"]


def test_scheduler_endless_offline_calls_delay_call_only_until_budget_is_spent(monkeypatch):
    async def count_offline_calls_in_second_delay():
        offline_task = server.start_offline_calls(itertools.count())
        async with server.scheduler.schedule_call("read"):
            # A timer can fire slightly before its deadline, which leaves a remainder of the budget.
            await yield_to_offline_calls()
            event_count = len(server.events)
            await yield_to_offline_calls()
        offline_task.cancel()
        return len(server.events) - event_count

    monkeypatch.setattr(call_priority, "MAX_DELAY_SECONDS", 0.02)
    server = RecordingServer()
    assert asyncio.run(count_offline_calls_in_second_delay()) == 0


def test_scheduler_cancelled_delayed_call_never_starts_and_releases_next():
    async def cancel_first_call():
        offline_task = server.start_offline_calls()
        first_task, second_task = (asyncio.create_task(server.run_call(name), eager_start=True) for name in "ab")
        first_task.cancel()
        await asyncio.gather(offline_task, second_task)

    server = RecordingServer()
    asyncio.run(cancel_first_call())
    assert server.events[OFFLINE_CALL_COUNT:] == ["b"]


@pytest.mark.parametrize(("kind", "is_delayed"), [("read", True), ("write", False), ("offline", False)])
def test_transport_read_during_burst_is_delayed_only_in_read_call(kind, is_delayed):
    async def is_burst_done_after_request():
        server, transport = RecordingServer(), Transport(InstanceConfig("http://n8n.test", "key"), http_transport)
        async with server.scheduler.schedule_call(kind):
            offline_task = server.start_offline_calls()
            await transport.send_read(transport.build_request("GET", "/api/v1/workflows"))
        return offline_task.done()

    http_transport = httpx.MockTransport(lambda _: httpx.Response(200, json={}))
    assert asyncio.run(is_burst_done_after_request()) is is_delayed


@pytest.mark.parametrize(
    ("name", "kind"),
    [("search_nodes", "offline"), ("get_execution", "read"), ("update_workflow", "write"), ("unknown", "write")],
)
def test_catalog_call_kind_follows_spec(name, kind):
    assert ToolCatalog(ToolFilter()).get_call_kind(name) == kind
