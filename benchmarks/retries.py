"""Compare retry_executions with the bare REST calls that it needs, and measure the server's memory.

The benchmark starts its own n8n. It fails if an order is lost or repeated, or if a target is missed.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import psutil

from benchmarks.speed.environment import start_instance
from tests.support.mcp_client import build_environment, connect_over_http, start_http_server
from tests.support.rest_client import RestClient
from tests.support.servers.order_service import start_order_scenario

MAX_TIME_RATIO, MAX_MEMORY_GROWTH_MB = 1.5, 10
WARM_UP_COUNT = 20


def measure_bare_retries(instance, scenario, run_count):
    """Return the seconds to list `run_count` new failures, read each one's error, and retry it, with no other check."""
    scenario.create_workflow()
    scenario.create_failures(range(run_count))
    started_at = time.perf_counter()
    for execution_id in scenario.list_failed_ids():
        execution = instance.request_public_api("GET", f"/executions/{execution_id}?includeData=true")
        if execution["data"]["resultData"]["error"]["httpCode"] == "503":
            instance.request_public_api("POST", f"/executions/{execution_id}/retry", {"loadWorkflow": False})
    return time.perf_counter() - started_at


def measure_tool_retries(agent, scenario, run_count):
    """Return the seconds and the calls in which the tool recovers `run_count` new failures."""
    arguments = {"workflowId": scenario.create_workflow(), "errorText": "503", "maxPerMinute": 6000}
    scenario.create_failures(range(run_count))
    scenario.accepted_orders.clear()
    started_at, call_count = time.perf_counter(), 1
    while (reply := agent.call("retry_executions", **arguments))["remaining"]:
        arguments["startedAfter"], call_count = reply["nextStartedAfter"], call_count + 1
    seconds = time.perf_counter() - started_at
    if scenario.accepted_orders != list(range(run_count)):
        raise RuntimeError(f"The orders were not sent once each, in order: {scenario.accepted_orders}")
    return seconds, call_count


def run_benchmark(instance, home, run_count):
    """Print the results for `run_count` failures, and return whether the targets were met."""
    details = SimpleNamespace(**instance.n8n)
    with (
        start_order_scenario(RestClient(details)) as scenario,
        start_http_server(build_environment(details, N8NWRIGHT_HOME=home)) as process,
        connect_over_http(process.url) as agent,
    ):
        measure_tool_retries(agent, scenario, WARM_UP_COUNT)
        # Half of the bare calls run before the tool and half after it, which cancels a steady change in load.
        bare_seconds = measure_bare_retries(instance, scenario, run_count // 2)
        megabytes_before = psutil.Process(process.pid).memory_info().rss / 1e6
        tool_seconds, call_count = measure_tool_retries(agent, scenario, run_count)
        megabytes_after = psutil.Process(process.pid).memory_info().rss / 1e6
        bare_seconds += measure_bare_retries(instance, scenario, run_count - run_count // 2)
    ratio = tool_seconds / bare_seconds
    print(f"n8n {details.version}, {run_count} runs, load average {psutil.getloadavg()[1]:.1f}")
    print(f"Bare REST calls: {bare_seconds:.1f} s. Tool: {tool_seconds:.1f} s in {call_count} calls ({ratio:.2f}x).")
    print(f"Server memory: {megabytes_before:.0f} MB after {WARM_UP_COUNT} runs, {megabytes_after:.0f} MB at the end.")
    return ratio <= MAX_TIME_RATIO and megabytes_after - megabytes_before <= MAX_MEMORY_GROWTH_MB


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="the number of failed runs (default: 500)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory, start_instance(Path(directory, "n8n"), None) as benchmark_instance:
        sys.exit(not run_benchmark(benchmark_instance, str(Path(directory, "home")), options.runs))
