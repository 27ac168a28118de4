"""Measure concurrent callers, and the latency of fast calls during a slow call."""

import gc
import json
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from random import Random
from statistics import median, quantiles
from urllib.parse import urlsplit

import psutil

from benchmarks import other_servers
from benchmarks.speed import cases, inputs, servers, slow_calls
from benchmarks.speed.report import format_verdict, print_heading, print_row
from benchmarks.speed.servers import UnexpectedReplyError, get_elapsed_milliseconds
from n8nwright.domain.sdk.code_generator import generate_program

_CALLER_COUNT = 50
_MAX_MEMORY_GROWTH = 1.05
_MAX_LATENCY_MILLISECONDS = 100
_MAX_OFFLINE_MILLISECONDS = 50
# All callers begin each of the two phases at the same moment.
_BURST_SECONDS = 1
_OFFLINE_TOOLS = {"search_nodes", "validate_node_config", "validate_workflow"}
_BARE_READ_LABEL = "A workflow read sent straight to n8n"
_PING_LABEL = "A ping, from all callers at once"
_PINGS_PER_CALLER = 10


class Caller:
    """A client with its own workflow. Each reply must contain a value that is specific to its request."""

    def __init__(self, instance, server, seed, table):
        self._instance, self._server, self._random, self._table = instance, server, Random(seed), table
        self._workflow = instance.create_workflow(inputs.generate_workflow(self._random, 5))
        self._expected_name = self._workflow["name"]
        self._call_weights = {
            self._build_node_validation_call: 8,
            self._build_search_call: 6,
            self._build_code_validation_call: 2,
            self._build_read_call: 3,
            self._build_edit_call: 0.5,
        }
        self._call_weights[self._build_add_row_call] = 0.5
        self.times_by_tool, self.errors, self.row_count = defaultdict(list), [], 0

    def warm_up(self):
        """Make one untimed call of each tool, so that the server has imported its code."""
        for build_call in self._call_weights:
            self._server.time_call(*build_call())

    def build_calls(self, count):
        """Return `count` random calls. Building them during the measurement would delay the other callers' threads."""
        builders = self._random.choices(list(self._call_weights), list(self._call_weights.values()), k=count)
        return [build_call() for build_call in builders]

    def make_calls(self, calls):
        """Make `calls` in order, and record their errors, and each latency with whether it is in the first burst."""
        burst_end_time = time.monotonic() + _BURST_SECONDS
        for tool, arguments, expected in calls:
            is_in_burst = time.monotonic() < burst_end_time
            try:
                self.times_by_tool[tool].append((self._server.time_call(tool, arguments, expected), is_in_burst))
            except UnexpectedReplyError as error:
                self.errors.append(f"{tool}: {error}")

    def _build_node_validation_call(self):
        [node], name = (
            cases.validate_node_config(self._instance, self._random, 1).arguments["nodes"],
            inputs.generate_unique_name(),
        )
        return "validate_node_config", {"nodes": [{**node, "name": name}]}, name

    def _build_search_call(self):
        call = cases.search_nodes(self._instance, self._random)
        return "search_nodes", call.arguments, call.expected

    def _build_code_validation_call(self):
        size = self._random.randrange(3, 12)
        code = generate_program(inputs.generate_workflow(self._random, size))
        return "validate_workflow", {"code": code}, rf'"nodeCount":{size}\b'

    def _build_read_call(self):
        return "get_workflow_details", {"workflowId": self._workflow["id"]}, self._expected_name

    def _build_edit_call(self):
        self._expected_name = inputs.generate_unique_name()
        edit = {"type": "setWorkflowMetadata", "name": self._expected_name}
        return "update_workflow", {"workflowId": self._workflow["id"], "operations": [edit]}, self._expected_name

    def _build_add_row_call(self):
        self.row_count += 1
        return (
            "add_data_table_rows",
            {**cases.get_table_ids(self._table), "rows": inputs.generate_rows(self._random, 1)},
            "true",
        )


def run_benchmark(instance, options):
    """Print the tables for concurrent callers and for fast calls during a slow call."""
    if options.only.search("callers"):
        _report_concurrent_callers(instance, options)
    if options.only.search("slow calls"):
        _report_slow_calls(instance, options)


def _report_concurrent_callers(instance, options):
    print_heading(
        f"{_CALLER_COUNT} callers at once, {options.calls:,} mixed calls",
        "Through",
        "Calls a second",
        "n8nwright's CPU, % of a core",
        "n8n's CPU, % of a core",
        "The client's longest garbage collection, ms",
        "Wrong or failed",
        "MB at a fifth",
        "MB at the end",
        "No error, no growth",
    )
    times_by_transport = {}
    for name, start, is_client_gc_enabled in (
        ("stdio", servers.start_n8nwright, True),
        ("stdio, client's GC off", servers.start_n8nwright, False),
        ("HTTP", servers.start_n8nwright_over_http, True),
    ):
        if name not in options.without:
            with start(instance) as server:
                cells, times_by_transport[name] = _measure_under_load(instance, server, options, is_client_gc_enabled)
            print_row(name, *cells)
    columns = "Calls", "Median ms", "99th percentile ms", f"Offline, under {_MAX_OFFLINE_MILLISECONDS} ms"
    columns += (f"99th percentile without the first {_BURST_SECONDS} s of each phase",)
    print_heading("Latency of each tool under that load", "Through", "Call", *columns)
    for name, times_by_tool in times_by_transport.items():
        for tool in sorted(times_by_tool, key=lambda tool: (tool not in _OFFLINE_TOOLS, tool.swapcase())):
            times = [elapsed for elapsed, _ in times_by_tool[tool]]
            later_times = [elapsed for elapsed, is_in_burst in times_by_tool[tool] if not is_in_burst]
            percentile_99 = _compute_99th_percentile(times)
            verdict = format_verdict(percentile_99 < _MAX_OFFLINE_MILLISECONDS) if tool in _OFFLINE_TOOLS else None
            print_row(
                name,
                tool,
                str(len(times)),
                median(times),
                percentile_99,
                verdict,
                _compute_99th_percentile(later_times),
            )


def _compute_99th_percentile(times):
    return quantiles(times, n=100, method="inclusive")[-1] if times else None


@contextmanager
def _record_gc_pauses(is_gc_enabled):
    """Yield a list that receives the milliseconds of each garbage collection in this process.

    A collection stops all callers, and so adds to the latency of every call in flight.
    """
    pauses, start_times = [], []

    def record_phase(phase, _):
        if phase == "start":
            start_times.append(time.perf_counter())
        else:
            pauses.append(get_elapsed_milliseconds(start_times.pop()))

    gc.callbacks.append(record_phase)
    if not is_gc_enabled:
        gc.disable()
    try:
        yield pauses
    finally:
        gc.enable()
        gc.callbacks.remove(record_phase)


def _measure_under_load(instance, server, options, is_client_gc_enabled):
    """Return the cells of the summary row, and the latencies by tool."""
    table, calls_per_caller = instance.create_table(), options.calls // _CALLER_COUNT
    callers = [Caller(instance, server, f"{options.seed} {index}", table) for index in range(_CALLER_COUNT)]
    callers[0].warm_up()
    phases = [
        [caller.build_calls(count) for caller in callers]
        for count in (calls_per_caller // 5, calls_per_caller - calls_per_caller // 5)
    ]
    read_target = f"/workflows/{instance.create_workflow(inputs.generate_workflow(Random(options.seed), 5))['id']}"
    processes = server.process, _find_listening_process(urlsplit(instance.n8n["url"]).port)
    for process in processes:
        process.cpu_percent()
    start_time, memory, times_by_tool = time.monotonic(), [], defaultdict(list)
    with _record_gc_pauses(is_client_gc_enabled) as gc_pauses, ThreadPoolExecutor(_CALLER_COUNT) as pool:
        for phase in phases:
            futures = [pool.submit(caller.make_calls, calls) for caller, calls in zip(callers, phase, strict=True)]
            # These reads bypass n8nwright, so their latency is n8n's alone.
            while wait(futures, timeout=0.05).not_done:
                read_start_time = time.perf_counter()
                instance.send("GET", read_target)
                times_by_tool[_BARE_READ_LABEL].append((get_elapsed_milliseconds(read_start_time), False))
            for future in futures:
                future.result()
            memory.append(server.get_memory_megabytes())
    rate = calls_per_caller * _CALLER_COUNT / (time.monotonic() - start_time)
    cpu_percentages = [process.cpu_percent() for process in processes]
    # A ping runs no tool, so this is the share of the client, the transport and mcp in the latency of a burst.
    with _record_gc_pauses(is_client_gc_enabled), ThreadPoolExecutor(_CALLER_COUNT) as pool:
        futures = [pool.submit(server.time_ping) for _ in range(_CALLER_COUNT * _PINGS_PER_CALLER)]
    times_by_tool[_PING_LABEL] = [(future.result(), True) for future in futures]
    for caller in callers:
        for tool, times in caller.times_by_tool.items():
            times_by_tool[tool] += times
    errors = [error for caller in callers for error in caller.errors]
    stored_row_count = json.loads(server.call("get_data_table_rows", {**cases.get_table_ids(table), "limit": 1}))[
        "count"
    ]
    if stored_row_count != (added_row_count := sum(caller.row_count for caller in callers)):
        errors.append(f"{added_row_count} rows were added, and the table has {stored_row_count}")
    for error in errors[:5]:
        other_servers.print_progress(error)
    is_met = not errors and memory[1] <= memory[0] * _MAX_MEMORY_GROWTH
    cells = rate, *cpu_percentages, max(gc_pauses, default=None), str(len(errors)), *memory, format_verdict(is_met)
    return cells, times_by_tool


def _find_listening_process(port):
    listeners = (entry for entry in psutil.net_connections("tcp") if entry.status == psutil.CONN_LISTEN)
    return psutil.Process(next(entry.pid for entry in listeners if entry.laddr.port == port))


def _report_slow_calls(instance, options):
    columns = "Its own ms", "Quick calls", "Their median ms", "Their longest ms"
    print_heading("Quick calls beside a slow one", "The slow call", *columns, f"Under {_MAX_LATENCY_MILLISECONDS} ms")
    with servers.start_n8nwright(instance, "--toolsets", "all") as server:
        for description, call in slow_calls.iter_slow_calls(instance, Random(options.seed)):
            print_row(f"{call[0]}, {description}", *_measure_during_slow_call(server, call))


def _measure_during_slow_call(server, slow_call):
    fast_call, times = ("search_nodes", {"queries": ["slack"]}, "slack"), []
    server.time_call(*fast_call)
    with ThreadPoolExecutor(1) as pool:
        slow_future = pool.submit(server.time_call, *slow_call)
        while not slow_future.done():
            times.append(server.time_call(*fast_call))
            time.sleep(0.01)
    return (
        slow_future.result(),
        str(len(times)),
        median(times),
        max(times),
        format_verdict(max(times) < _MAX_LATENCY_MILLISECONDS),
    )
