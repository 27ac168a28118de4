"""Profile tool calls in this process, without MCP and its transport."""

import asyncio
import cProfile
import logging
import os
import pstats
import re
import time
from collections import Counter
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.speed import servers
from benchmarks.speed.report import print_heading, print_row
from benchmarks.speed.servers import UnexpectedReplyError, get_elapsed_milliseconds
from n8nwright.common import concurrency
from n8nwright.common.connection import InstanceConfig
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter

_CALL_COUNT = 5
_COMPONENT_PATTERNS = {
    "HTTP client": r"/(httpx|httpcore|h11|anyio|sniffio|asyncio|http|urllib|email)/|selectors|socket",
    "redaction": r"/domain/redaction/",
    "JSON": r"/json/|/truncation|/pydantic",
    "SDK reader": r"/domain/sdk/",
    "rules": r"/domain/(validation|workflow/expressions|javascript|node_catalog/(parameters|ports))",
    "node types and search": r"/domain/node_catalog/",
    "layout": r"/domain/workflow/layout",
}


@contextmanager
def collect_profiles(title, instance, options):
    """Yield a function that profiles a case, and print the table `title` on exit.

    Each case is profiled on the instance in the state in which it was timed.
    """
    os.environ.update(item for item in servers.build_environment(instance).items() if item[0].startswith("N8NWRIGHT_"))
    dispatcher = Dispatcher(
        ToolCatalog(ToolFilter(["all"])), InstanceConfig(instance.n8n["url"], instance.n8n["api_key"])
    )
    # The transport logs each request.
    requests, log = BufferingHandler(10_000), logging.getLogger("n8nwright.n8n.transport")
    log.addHandler(requests)
    log.setLevel(logging.DEBUG)
    # Disable worker threads, so that they do not distort the profile.
    concurrency._THREAD_THRESHOLD_BYTES = float("inf")
    rows, call_count = [], min(_CALL_COUNT, options.max_rounds)

    async def measure_call(case, call):
        requests.flush()
        start_time, start_cpu_time = time.perf_counter(), time.process_time()
        reply = await dispatcher.call_tool(case.tool, call.arguments)
        elapsed = get_elapsed_milliseconds(start_time)
        # The requests and the CPU time include the deletion of a temporary copy, which follows the reply.
        await concurrency.wait_for_cleanup()
        if reply.is_error or not re.search(call.expected, reply.text):
            raise UnexpectedReplyError(f"{case.label}: {reply.text}")
        return len(requests.buffer), elapsed, (time.process_time() - start_cpu_time) * 1000

    async def profile_case(case):
        calls = (case.make(instance, Random(f"{options.seed} {index}")) for index in range(call_count + 2))
        if (warm_up_call := next(calls)).resource_uri or warm_up_call.command or warm_up_call.only:
            return
        await measure_call(case, warm_up_call)
        count, *times = map(
            median, zip(*[await measure_call(case, next(calls)) for _ in range(call_count)], strict=True)
        )
        profiler = cProfile.Profile()
        call = next(calls)
        with profiler:
            await measure_call(case, call)
        rows.append((case.label, f"{count:.0f}", *times, _format_time_shares(profiler)))

    with asyncio.Runner() as runner:
        yield lambda case: runner.run(profile_case(case))
        runner.run(dispatcher.close())
    log.removeHandler(requests)
    if rows:
        print_heading(title, "Call", "Requests", "ms", "Own CPU, ms", "Of that")
    for cells in rows:
        print_row(*cells)


def _format_time_shares(profile):
    """Return each component's share of the time. C functions count toward their callers, and I/O waits are excluded."""
    seconds = Counter()
    for (file, _, name), (_, _, own_seconds, _, callers) in pstats.Stats(profile).stats.items():
        if file != "~":
            seconds[_get_component(file)] += own_seconds
        elif not re.search(r"\bselect\b", name):
            for (caller, _, _), (_, _, call_seconds, _) in callers.items():
                seconds[_get_component(caller)] += call_seconds
    shares = [
        (component, component_seconds / seconds.total()) for component, component_seconds in seconds.most_common()
    ]
    return ", ".join(f"{component} {share:.0%}" for component, share in shares if component and share >= 0.1)


def _get_component(file):
    return next(
        (component for component, pattern in _COMPONENT_PATTERNS.items() if re.search(pattern, Path(file).as_posix())),
        None,
    )
