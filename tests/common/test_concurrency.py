"""Tests of imports that leave the event loop free."""

import asyncio
import sys
import threading
from types import SimpleNamespace

import pytest

from n8nwright.common.concurrency import import_in_thread


def test_import_in_thread_during_running_import_returns_only_complete_module(tmp_path, monkeypatch):
    async def import_twice():
        first_import = asyncio.create_task(import_in_thread("blocking_module"))
        await asyncio.to_thread(events.started.wait)
        second_import = asyncio.create_task(import_in_thread("blocking_module"))
        await asyncio.sleep(0)
        first_import.cancel()
        was_done_early = second_import.done()
        events.released.set()
        return was_done_early, (await second_import).IS_RELEASED

    events = SimpleNamespace(started=threading.Event(), released=threading.Event())
    source = "from import_events import released, started\nstarted.set()\nIS_RELEASED = released.wait(60)\n"
    (tmp_path / "blocking_module.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "import_events", events)
    assert asyncio.run(import_twice()) == (False, True)


def test_import_in_thread_with_missing_module_raises():
    with pytest.raises(ModuleNotFoundError):
        asyncio.run(import_in_thread("n8nwright.missing_module"))
