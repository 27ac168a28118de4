"""Measure tenfold inputs and inputs that exceed the limits.

Each row starts a new server, to isolate its peak memory.
"""

import json
import re
import time
from functools import partial
from random import Random
from statistics import median

import psutil

from benchmarks.speed import cases, inputs, management_cases, servers
from benchmarks.speed.cases import Call, build_get_requests
from benchmarks.speed.report import print_heading, print_row
from benchmarks.speed.servers import UnexpectedReplyError, get_elapsed_milliseconds
from benchmarks.speed.timing import has_enough_samples, time_server_call
from n8nwright import limits
from tests.support import jsonrpc

_MEMORY_LIMIT_BYTES = 400 * limits.MEGABYTE


def get_workflow_with_executions(instance, random, size):
    """Return a cached workflow with `size` executions, of which only the oldest failed."""

    def create_executions():
        failed = instance.create_and_execute(inputs.generate_failing_workflow(random))
        instance.copy_execution(failed["executionId"], size - 1, status="success")
        return failed

    return instance.get_or_create(("runs", size), create_executions)


def build_newest_executions_call(instance, random, size):
    """Return the call that lists the newest 20 of `size` executions."""
    workflow_id = get_workflow_with_executions(instance, random, size)["id"]
    rest_requests = build_get_requests(f"/executions?workflowId={workflow_id}&limit=20")
    return Call({"workflowId": workflow_id, "limit": 20}, "success", rest_requests=rest_requests)


def build_oldest_execution_call(instance, random, size):
    """Return the call that finds the only failed one of `size` executions."""
    execution = get_workflow_with_executions(instance, random, size)
    arguments = {"workflowId": execution["id"], "status": ["error", "crashed"]}
    return Call(
        arguments,
        rf'"id": ?"?{execution["executionId"]}\b',
        rest_requests=build_get_requests(f"/executions?workflowId={execution['id']}&status=error"),
    )


def build_summary_call(instance, random, size):
    """Return the call that summarizes `size` executions."""
    return Call({"workflowId": get_workflow_with_executions(instance, random, size)["id"]}, rf'"runs": ?{size}\b')


def build_large_diagnosis_call(instance, random, size):
    """Return the call that diagnoses an execution with `size` items."""
    execution_id = cases.get_large_execution(instance, size)["executionId"]
    return Call(
        {"executionId": execution_id},
        execution_id,
        rest_requests=build_get_requests(f"/executions/{execution_id}?includeData=true"),
    )


def build_large_management_call(instance, random, size):
    """Return the `n8n_executions_get` call for an execution with `size` items."""
    call = build_large_diagnosis_call(instance, random, size)
    call.arguments["includeData"] = True
    return call


# The tool, its case, and the larger size with its unit.
_SCALING_CASES = [
    ("validate_workflow", cases.validate_workflow, 1_000, "nodes"),
    ("create_workflow_from_code", cases.create_workflow_from_code, 1_000, "nodes"),
    ("get_workflow_details", cases.get_workflow_details, 1_000, "nodes"),
    ("update_workflow", cases.update_workflow, 1_000, "nodes"),
    ("get_execution", cases.get_execution_with_many_items, 50_000, "items of 1 KB"),
    ("diagnose_execution", build_large_diagnosis_call, 50_000, "items of 1 KB"),
    ("search_executions", build_newest_executions_call, 50_000, "runs, the newest 20"),
    ("search_executions", build_oldest_execution_call, 50_000, "runs, the one that failed"),
    ("summarize_executions", build_summary_call, 50_000, "runs"),
    ("add_data_table_rows", cases.add_data_table_rows, 1_000, "rows"),
    ("n8n_workflows_create", management_cases.workflows_create, 1_000, "nodes"),
    ("n8n_workflows_get", management_cases.workflows_get, 1_000, "nodes"),
    ("n8n_workflows_update", management_cases.workflows_update, 1_000, "nodes"),
    ("n8n_executions_get", build_large_management_call, 50_000, "items of 1 KB"),
    ("n8n_data_tables_insert_rows", management_cases.data_tables_insert_rows, 1_000, "rows"),
]


def run_benchmark(instance, options):
    """Print the tables for tenfold inputs and for inputs that exceed the limits."""
    columns = "A tenth, ms", "All, ms", "Bare REST, ms", "A tenth, MB", "All, MB", "Growth in time"
    print_heading("Ten times the input", "Call", *columns)
    for tool, make, size, unit in _SCALING_CASES:
        if options.only.search(label := f"{tool}, {size:,} {unit}"):
            print_row(label, *_measure_growth(instance, tool, make, size, options))
    if options.only.search("limits"):
        title = f"Time to refuse input above a limit, with memory capped at {_MEMORY_LIMIT_BYTES // limits.MEGABYTE} MB"
        print_heading(title, "Input", "ms", "MB")
        for label, (code, limit_pattern) in _build_oversized_inputs().items():
            print_row(label, *_measure_rejection(instance, code, limit_pattern))


def _measure_growth(instance, tool, make, size, options):
    random, times, peaks = Random(options.seed), [], []

    def measure_median_time(name, server, input_size):
        samples = []
        while not has_enough_samples(samples, options):
            samples.append(time_server_call(name, server, instance, tool, make(instance, random, input_size)))
        return median(samples)

    with servers.start_n8nwright(instance, "--toolsets", "all") as server:
        time_server_call("stdio", server, instance, tool, make(instance, random, size // 10))
        for input_size in (size // 10, size):
            times.append(measure_median_time("stdio", server, input_size))
            peaks.append(server.get_peak_memory_megabytes())
    # Rows that send the same requests share one measurement.
    requests = json.dumps(make(instance, random, size).rest_requests)
    rest_time = (
        None if requests == "[]" else instance.get_or_create(requests, partial(measure_median_time, "REST", None, size))
    )
    return *times, rest_time, *peaks, f"{times[1] / times[0]:.2f}"


def _build_oversized_inputs():
    """Return, by label, code that exceeds a limit and a pattern for the limit that its error must name."""
    doubling = "".join(f"const a{step + 1} = a{step} + a{step};\n" for step in range(60))
    many_nodes = inputs.build_linear_workflow([("noOp", 1, {})] * limits.MAX_NODES)
    return {
        "10 MB of code": ("const a = 1;\n" * 800_000, "2 MB"),
        "Code nested 100,000 deep": ("const a = " + "[" * 100_000 + "]" * 100_000, "200"),
        "2,001 nodes": (json.dumps(many_nodes), "2,?000"),
        "A text that doubles 60 times": (f"const a0 = 'text';\n{doubling}", "16 MB"),
        "A request of 500 MB": ("a" * 500_000_000, "16 MB"),
    }


def _measure_rejection(instance, code, limit_pattern):
    with servers.start_n8nwright(instance) as server:
        fast_call = "validate_node_config", cases.validate_node_config(instance, Random(), 1).arguments, "valid"
        server.time_call(*fast_call)
        if hasattr(psutil, "RLIMIT_DATA"):
            server.process.rlimit(psutil.RLIMIT_DATA, (_MEMORY_LIMIT_BYTES, _MEMORY_LIMIT_BYTES))
        line = jsonrpc.encode_tool_call(-1, "validate_workflow", code=code)
        start_time = time.perf_counter()
        response = json.dumps(server.send_message(-1, line))
        elapsed = get_elapsed_milliseconds(start_time)
        if not re.search(f"limit.*{limit_pattern}|{limit_pattern}.*limit", response):
            raise UnexpectedReplyError(
                f"Expected an error that names the limit {limit_pattern}, but got: {response[:600]}"
            )
        server.time_call(*fast_call)
        return elapsed, server.get_peak_memory_megabytes()
