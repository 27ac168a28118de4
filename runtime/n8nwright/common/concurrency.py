"""Helpers that overlap requests, shield cleanup from cancellation, and keep the event loop responsive."""

import asyncio
import importlib
import math
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import ModuleType
from typing import Any


@contextmanager
def prefetch[Result](coroutine: Coroutine[Any, Any, Result]) -> Iterator[asyncio.Task[Result]]:
    """Run `coroutine` concurrently with the block.

    Its result or exception is discarded unless the block awaits the task.
    """
    task = asyncio.create_task(coroutine)
    try:
        yield task
    finally:
        if not task.cancel() and not task.cancelled():
            task.exception()  # Mark the exception as retrieved.


_cleanup_tasks: set[asyncio.Task[Any]] = set()


async def run_shielded[Result](cleanup: Coroutine[Any, Any, Result]) -> Result:
    """Run `cleanup` in a separate task, so that it completes even if the caller is cancelled."""
    return await asyncio.shield(start_cleanup(cleanup))


def start_cleanup[Result](cleanup: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
    """Start `cleanup` as a task for which `wait_for_cleanup` waits."""
    task = asyncio.create_task(cleanup)
    _cleanup_tasks.add(task)
    task.add_done_callback(_cleanup_tasks.discard)
    return task


async def run_until_deadline(operation: Coroutine[Any, Any, None], deadline: float) -> None:
    """Run `operation`, and cancel it at `deadline`, a `time.monotonic` value, without waiting for its cleanup."""
    task = asyncio.create_task(operation)
    try:
        await asyncio.wait([task], timeout=None if math.isinf(deadline) else deadline - time.monotonic())
    except asyncio.CancelledError:
        task.cancel()
        await run_shielded(_wait_for_task(task))
        raise
    if task.cancel():
        start_cleanup(_wait_for_task(task))
    else:
        task.result()


async def _wait_for_task(task: asyncio.Task[None]) -> None:
    await asyncio.gather(task, return_exceptions=True)


def is_cleanup_running() -> bool:
    """Return whether a task that `run_shielded` or `start_cleanup` has started is still running."""
    return bool(_cleanup_tasks)


async def wait_for_cleanup() -> None:
    """Wait for all tasks that `run_shielded` or `start_cleanup` has started."""
    await asyncio.gather(*_cleanup_tasks)


# Below this input size, running the function takes less time than dispatching it to a thread.
_THREAD_THRESHOLD_BYTES = 30_000
# A tool call needs several iterations of the event loop, and would otherwise wait for one step in each.
_LOOP_ITERATIONS_PER_CALL = 12


async def run_in_thread_if_large[Result](size_bytes: int, function: Callable[[], Result]) -> Result:
    """Return the result of `function`, run in a thread if its input of `size_bytes` would block other calls."""
    return function() if size_bytes < _THREAD_THRESHOLD_BYTES else await asyncio.to_thread(function)


async def yield_to_other_calls() -> None:
    """Let other tool calls run, between two steps of a long computation in the event loop."""
    for _ in range(_LOOP_ITERATIONS_PER_CALL):
        await asyncio.sleep(0)


# With one thread, concurrent calls that need the same module occupy no thread of the default executor.
_import_executor = ThreadPoolExecutor(1, "import")
# `sys.modules` also has the modules whose import is still running.
_imported_modules: dict[str, ModuleType] = {}


async def import_in_thread(name: str) -> ModuleType:
    """Return the module `name`. Its first import runs in a thread, because it can take over 100 ms."""
    if name not in _imported_modules:
        loop = asyncio.get_running_loop()
        _imported_modules[name] = await loop.run_in_executor(_import_executor, importlib.import_module, name)
    return _imported_modules[name]
