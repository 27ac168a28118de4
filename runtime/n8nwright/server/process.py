"""The server process lifecycle: fast startup, signal handling and prompt exit."""

import asyncio
import gc
import importlib
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType
from typing import NoReturn

lazy import psutil
lazy from pydantic import BaseModel

# These modules import mcp's client, high-level server and HTTP stack, none of which a stdio server needs to start.
_LAZILY_IMPORTING_MODULES = {
    "mcp",
    "mcp.server",
    "mcp.server.lowlevel.server",
    "mcp.server.streamable_http_manager",
    "mcp.server.transport_security",
}
# A collection blocks all threads for a time that is proportional to the objects that it visits. The first two
# thresholds limit the young generations to 15,000 objects. The third leaves most full collections to an idle server.
_COLLECTION_THRESHOLDS = (5_000, 1, 240)
_IDLE_COLLECTION_THRESHOLD = 8


@contextmanager
def optimize_imports() -> Iterator[None]:
    """Defer garbage collection and pydantic model building while importing mcp, which dominates startup time."""
    # Imports allocate many objects and produce no garbage.
    gc.disable()
    # mcp defines hundreds of models, of which a server uses a few. So each is built when it is first used.
    BaseModel.model_config["defer_build"] = True
    try:
        yield
    finally:
        del BaseModel.model_config["defer_build"]
        gc.freeze()
        gc.set_threshold(*_COLLECTION_THRESHOLDS)
        gc.enable()


def import_mcp_lazily() -> None:
    """Import mcp's low-level server, and defer the import of mcp's other parts until their first use."""
    mode, import_filter = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(lambda importer, *_: importer in _LAZILY_IMPORTING_MODULES)
    sys.set_lazy_imports("all")
    try:
        importlib.import_module("mcp.server.lowlevel.server")
    finally:
        sys.set_lazy_imports(mode)
        sys.set_lazy_imports_filter(import_filter)


def collect_old_garbage() -> None:
    """Run a full collection if enough objects have reached the oldest generation. Call it while no tool call runs."""
    if gc.get_count()[2] >= _IDLE_COLLECTION_THRESHOLD:
        gc.collect()


def handle_stop_signals(callback: Callable[[], object]) -> None:
    """Call `callback` in the running event loop on SIGINT, SIGTERM and SIGHUP."""
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK):
            signal.signal(signal_number, lambda *_: loop.call_soon_threadsafe(callback))
    else:
        loop.add_signal_handler(signal.SIGINT, callback)
        loop.add_signal_handler(signal.SIGTERM, callback)
        # nohup sets SIG_IGN, so that the process outlives its terminal.
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            loop.add_signal_handler(signal.SIGHUP, callback)


@contextmanager
def interrupt_on_stop_signals() -> Iterator[None]:
    """Handle the first SIGTERM or SIGHUP like Ctrl-C, in a command that also works outside an event loop."""
    is_interrupted = False

    def handle_signal(number: int, frame: FrameType | None) -> None:
        nonlocal is_interrupted
        # A closing terminal can send SIGHUP twice, and a second exception would interrupt the clean-up.
        if not is_interrupted:
            is_interrupted = True
            # During `asyncio.run`, the SIGINT handler cancels the main task.
            handler = signal.getsignal(signal.SIGINT)
            (handler if callable(handler) else signal.default_int_handler)(number, frame)

    with ExitStack() as stack:
        # Only the main thread can set handlers. Windows has no SIGHUP, and nohup sets it to SIG_IGN.
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, getattr(signal, "SIGHUP", None)):
                if number and signal.getsignal(number) != signal.SIG_IGN:
                    stack.callback(signal.signal, number, signal.signal(number, handle_signal))
        yield


def run_server(serve: Callable[[asyncio.Event], Awaitable[None]]) -> NoReturn:
    """Run `serve` with an event that SIGTERM, SIGHUP and SIGINT set, and exit the process when it returns."""

    async def main() -> NoReturn:
        # A short call releases the GIL several times, and by default waits 5 ms each time for a busy thread.
        sys.setswitchinterval(0.001)
        stop_event = asyncio.Event()
        handle_stop_signals(stop_event.set)
        await serve(stop_event)
        await _stop_background_tasks()
        # After SIGHUP, the terminal can be closed.
        with suppress(OSError):
            sys.stderr.flush()
        # Python would wait for threads that cannot be interrupted, such as one that waits for another's download.
        os._exit(0)

    asyncio.run(main())


async def _stop_background_tasks() -> None:
    """Cancel all tasks and kill child processes, so that a catalog download can delete its temporary files."""
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    executor_shutdown = asyncio.create_task(asyncio.get_running_loop().shutdown_default_executor())
    for _ in range(10):
        if not (await asyncio.wait([executor_shutdown, *tasks], timeout=0.1))[1]:
            return
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
