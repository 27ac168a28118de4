"""Tests that a large call leaves little work to the garbage collector, which blocks all other calls."""

import asyncio
import gc
import weakref

import pytest

from n8nwright.common.concurrency import start_cleanup, yield_to_other_calls
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.validation.validator import check_edit, check_workflow
from n8nwright.server import call_tracker
from tests.support.rest_client import build_linear_workflow, build_set_node


def test_validation_leaves_no_cyclic_garbage_per_node(catalog):
    workflow = build_linear_workflow(
        *(build_set_node(f"Set {index}", total="={{ $json.sum }}") for index in range(200))
    )
    check_workflow(workflow, catalog)
    gc.collect()
    gc.disable()
    try:
        check_workflow(workflow, catalog)
        check_edit(workflow, workflow, catalog, {})
        assert gc.collect() < 200
    finally:
        gc.enable()


def test_execution_view_after_listing_node_runs_is_freed_without_collection():
    run_data = {"Second": [{"startTime": 2}], "First": [{"startTime": 1}, None, {"startTime": 3}]}
    view = ExecutionView({"data": {"resultData": {"runData": run_data}}})
    assert [(run.name, run.index) for run in view.node_runs] == [("First", 0), ("Second", 0), ("First", 2)]
    reference = weakref.ref(view)
    del view
    assert reference() is None


@pytest.mark.parametrize("is_cleanup", [False, True])
def test_full_collection_waits_until_no_call_or_cleanup_runs(monkeypatch, is_cleanup):
    async def run_overlapping_calls():
        tracker, released, collected = call_tracker.CallTracker(), asyncio.Event(), asyncio.Event()
        monkeypatch.setattr(call_tracker, "collect_old_garbage", collected.set)
        slow_task = (
            start_cleanup(released.wait()) if is_cleanup else asyncio.create_task(tracker.run_call(1, released.wait()))
        )
        await tracker.run_call(2, asyncio.sleep(0))
        await yield_to_other_calls()
        assert not collected.is_set()
        released.set()
        await slow_task
        await collected.wait()

    monkeypatch.setattr(call_tracker, "_IDLE_SECONDS", 0)
    asyncio.run(run_overlapping_calls())
