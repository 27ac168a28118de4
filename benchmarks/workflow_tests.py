"""Check replays of generated workflows against real runs, or time test cases against n8n's built-in server."""

import argparse
import asyncio
import json
import math
import os
import re
import time
import tracemalloc
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import httpx
import psutil

from benchmarks.speed import servers
from n8nwright.cli.sandbox.processes import is_listening
from n8nwright.domain.workflow_tests.cases import MockRun, WorkflowCase
from n8nwright.errors import N8nwrightError
from n8nwright.generated.versions import NEWEST
from n8nwright.n8n.api import scopes
from n8nwright.services.workflow_tests.runner import BATCH_SIZE, open_case_runner
from tests.support.catalog import load_catalog
from tests.support.differential import check_generated_workflow, delete_workflow, open_context
from tests.support.instances import InstancePool
from tests.support.rest_client import RestClient, build_linear_workflow, build_set_node, build_webhook_node
from tests.support.workflows.workflow_graphs import build_if_node, build_request_node, build_respond_node

_CASE_COUNT = 20
# The label, the number of cases, and whether the editor login is used.
_SCENARIOS = ((f"{_CASE_COUNT} cases, key", _CASE_COUNT, False), ("1 case, key", 1, False), ("1 case, login", 1, True))
# The first pattern that matches a request's method and path names its step.
_STEP_PATTERNS = {
    "delete": r"^DELETE|/(unpublish|deactivate)$",
    "publish or register": r"^OPTIONS|/(publish|activate|run)$",
    "execute": r"^POST /webhook",
    "read executions": r"/executions$",
    "read draft and create": "",
}


def run_differential(instance, options):
    """Print each generated workflow whose replay disagrees with its real run, and return their number."""
    rest_client, deadline = RestClient(instance), time.monotonic() + options.timeout

    def check_seed(seed):
        if time.monotonic() > deadline:
            return Counter(skipped=1)
        try:
            counts = check_generated_workflow(instance, rest_client, seed)
        except (AssertionError, N8nwrightError, httpx.HTTPError) as error:
            print(f"Seed {seed} disagrees: {error!r}", flush=True)
            return Counter(failures=1)
        print(f"Seed {seed} agrees: {dict(counts)}", flush=True)
        return counts

    # Most of the time goes to waiting for n8n to publish and unpublish.
    with ThreadPoolExecutor(options.jobs) as pool:
        totals = sum(pool.map(check_seed, range(options.seed, options.seed + options.size)), Counter())
    failure_count = totals.pop("failures", 0)
    checked_count = options.size - totals.pop("skipped", 0)
    print(
        f"{checked_count - failure_count} of {checked_count} workflows agree on n8n {instance.version}: {dict(totals)}"
    )
    return failure_count


def build_pin_data(index):
    """Return the items of the trigger and of both mocked nodes for case `index`."""
    items = {"Hook": {"body": {"user": index}}, "Get": {"name": f"User {index}"}, "Save": {"id": index}}
    return {name: [{"json": item}] for name, item in items.items()}


def iter_cases(case_count):
    """Yield `case_count` cases with the data of `build_pin_data`."""
    for index in range(case_count):
        mocks = {name: [MockRun.from_items(items)] for name, items in build_pin_data(index).items()}
        yield WorkflowCase("Hook", mocks.pop("Hook")[0], mocks)


def list_n8n_processes(instance):
    """Return the process that listens on the port of `instance`, and its task runners."""
    port = httpx.URL(instance.url).port
    server = next(process for process in psutil.process_iter() if is_listening(process, port))
    return [server, *server.children(recursive=True)]


def read_cpu_seconds(processes):
    """Return the CPU time that `processes` have used, over all their threads."""
    return sum((times := process.cpu_times()).user + times.system for process in processes)


class TimingTransport(httpx.AsyncHTTPTransport):
    """Sums, by step, the seconds in which a request to n8n is in flight. Concurrent requests count once."""

    def __init__(self):
        super().__init__()
        self.seconds_by_step, self._end_time = Counter(), 0

    async def handle_async_request(self, request):
        start_time = time.perf_counter()
        response = await super().handle_async_request(request)
        await response.aread()
        # A request that started earlier and ended before this one has been counted already.
        start_time, self._end_time = max(start_time, self._end_time), time.perf_counter()
        target = f"{request.method} {request.url.path}"
        step = next(step for step, pattern in _STEP_PATTERNS.items() if re.search(pattern, target))
        self.seconds_by_step[step] += self._end_time - start_time
        return response


async def time_cases(instance, workflow_id, case_count, *, has_login=False):
    """Return the seconds of each step from reading the workflow to deleting the copy that ran `case_count` cases.

    One case is timed without the deletion, which the reply of `test_workflow` does not wait for.
    """
    transport, n8n_processes = TimingTransport(), list_n8n_processes(instance)
    async with open_context(instance, transport, has_login=has_login) as context:
        # A server makes these requests once.
        await context.get_catalog()
        await scopes.require_scopes(context.n8n, [], "")
        if has_login:
            await context.n8n.request_editor_api("GET", "/projects/personal")
        transport.seconds_by_step.clear()
        start_n8n_cpu_time = read_cpu_seconds(n8n_processes)
        start_time, start_cpu_time = time.perf_counter(), time.process_time()

        def read_times():
            total_seconds = time.perf_counter() - start_time
            return {
                **{step: transport.seconds_by_step[step] for step in _STEP_PATTERNS},
                "between requests": total_seconds - transport.seconds_by_step.total(),
                "total": total_seconds,
                "n8nwright CPU": time.process_time() - start_cpu_time,
                "n8n CPU": read_cpu_seconds(n8n_processes) - start_n8n_cpu_time,
            }

        async with open_case_runner(context, await context.access.get_workflow(workflow_id)) as runner:
            ids = [result.response["body"]["id"] async for result in runner.run_cases(iter_cases(case_count))]
            times = read_times()
        assert ids == list(range(case_count))
        return times if case_count == 1 else read_times()


def time_empty_executions(instance, path):
    """Return the seconds of `_CASE_COUNT` requests to the webhook at `path`, as many at a time as the runner sends."""
    n8n_processes = list_n8n_processes(instance)
    with httpx.Client(base_url=instance.url, timeout=60) as client, ThreadPoolExecutor(BATCH_SIZE) as pool:
        start_cpu_time, start_time = read_cpu_seconds(n8n_processes), time.perf_counter()
        list(pool.map(lambda _: client.post(f"/webhook/{path}").raise_for_status(), range(_CASE_COUNT)))
        return {
            f"{_CASE_COUNT} executions": time.perf_counter() - start_time,
            "n8n CPU": read_cpu_seconds(n8n_processes) - start_cpu_time,
        }


def time_built_in_server(server, workflow_id):
    """Return the seconds of `_CASE_COUNT` tests on the built-in server, each with a read of its execution.

    Also return the median of one test without the read.
    """
    read_tool = "get_execution" if "get_execution" in server.tools else "get_workflow_execution"
    start_time, test_seconds = time.perf_counter(), []
    for index in range(_CASE_COUNT):
        test_start_time = time.perf_counter()
        tested = json.loads(server.call("test_workflow", {"workflowId": workflow_id, "pinData": build_pin_data(index)}))
        test_seconds.append(time.perf_counter() - test_start_time)
        arguments = {"workflowId": workflow_id, "executionId": tested["executionId"], "includeData": True}
        servers.require_match(server.call(read_tool, arguments), f"Hello User {index}")
    return {f"{_CASE_COUNT} tests with reads": time.perf_counter() - start_time, "1 test": median(test_seconds)}


def run_speed(instance, options):
    """Print the median times of both servers, and the peak memory for two numbers of cases."""
    workflow = build_linear_workflow(
        build_webhook_node(responseMode="responseNode"),
        build_request_node("Get", "=https://example.com/users/{{ $json.body.user }}"),
        build_if_node("Found", "!!$json.name"),
        build_set_node("Greet", text="=Hello {{ $json.name }}"),
        build_request_node("Save", "https://example.com/messages", {"text": "={{ $json.text }}"}),
        build_respond_node("Respond", "={{ $json }}"),
    )
    rest_client, hook = RestClient(instance), build_webhook_node(responseMode="lastNode")
    workflow_id, samples = rest_client.create_workflow(workflow), defaultdict(list)
    empty_id = rest_client.create_workflow(build_linear_workflow(hook), publish=True)
    try:
        with servers.connect_built_in_server(SimpleNamespace(n8n=asdict(instance))) as server:
            for _ in range(options.repeats):
                for label, case_count, has_login in _SCENARIOS:
                    samples[label].append(
                        asyncio.run(time_cases(instance, workflow_id, case_count, has_login=has_login))
                    )
                samples["Built-in server"].append(time_built_in_server(server, workflow_id))
                samples["A Webhook node alone"].append(time_empty_executions(instance, hook["parameters"]["path"]))
        for label, timings in samples.items():
            medians = (f"{step} {median(timing[step] for timing in timings) * 1000:.0f}" for step in timings[0])
            print(f"{label}, in ms: {', '.join(medians)}")
        for case_count in (_CASE_COUNT, options.size):
            tracemalloc.start()
            asyncio.run(time_cases(instance, workflow_id, case_count))
            print(f"Peak Python allocations for {case_count} cases: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
            tracemalloc.stop()
    finally:
        delete_workflow(instance, workflow_id)
        delete_workflow(instance, empty_id)
    return 0


@contextmanager
def open_instance(version):
    """Yield n8n `version`: the one in N8NWRIGHT_TEST_INSTANCES, or a temporary one."""
    with TemporaryDirectory() as directory:
        pool = InstancePool(Path(directory), os.getpid())
        try:
            pool.prepare(version)
            yield pool.get(version)
        finally:
            pool.stop_all()


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workflow_tests", description=__doc__)
    parser.add_argument("part", choices=["differential", "speed"])
    parser.add_argument("--size", type=int, default=200, help="generated workflows, or cases for the memory figure")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first generated workflow")
    parser.add_argument("--jobs", type=int, default=2, help="generated workflows that are checked at a time")
    parser.add_argument("--timeout", type=float, default=math.inf, help="seconds after which no workflow is started")
    parser.add_argument("--repeats", type=int, default=5, help="timings of each server")
    parser.add_argument("--n8n-version", default=NEWEST)
    options = parser.parse_args()
    load_catalog(options.n8n_version)
    with open_instance(options.n8n_version) as instance:
        raise SystemExit(bool((run_differential if options.part == "differential" else run_speed)(instance, options)))


if __name__ == "__main__":
    main()
