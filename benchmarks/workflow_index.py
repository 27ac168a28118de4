"""Time `search_workflows` and `find_usages` on 2,000 workflows, interleaved with the search of n8n's built-in server.

It also replays the requests of the slower searches without n8nwright, to show how much of their time is n8n's.

The benchmark starts its own n8n and fills it with unpublished copies of the corpus. The results are in
docs/benchmarks/workflow-search.md.
"""

import argparse
import asyncio
import json
import os
import tempfile
import time
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median

import httpx

from benchmarks import other_servers
from benchmarks.speed import cases, inputs, servers
from benchmarks.speed.environment import PersistentConnection, start_instance
from benchmarks.speed.report import format_verdict, print_heading, print_row
from benchmarks.speed.servers import get_elapsed_milliseconds
from n8nwright.common.connection import InstanceConfig
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.corpus import load_corpus
from tests.support.rest_client import RestClient

WORKFLOW_COUNT = 2_000
SMALL_WORKFLOW_COUNT = 200
EXECUTED_WORKFLOW_COUNT = 10
ROUNDS = 21
PROFILE_ROUNDS = 11
SINGLE_MATCH_CALL = ("search_workflows", {"query": "#1234:"})
NO_MATCH_CALL = ("search_workflows", {"query": "no-such-name"})
CALLS = [
    SINGLE_MATCH_CALL,
    ("search_workflows", {"query": "slack"}),
    ("search_workflows", {}),
    ("find_usages", {"text": "marker-1234."}),
    ("find_usages", {"nodeType": "postgres"}),
    ("find_usages", {"nodeType": "httpRequest"}),
]
PROFILED_CALLS = [
    ("search_workflows", {"query": "#123:"}),
    NO_MATCH_CALL,
    ("search_workflows", {"query": "no-such-name", "view": "outline"}),
    ("search_executions", {"limit": 20}),
]
# The server's options, and whether it has the login.
SETUPS = {"Key": ((), False), "Key, --all-workflows": (("--all-workflows",), False), "Login": ((), True)}


def create_workflows(rest_client, workflow_count):
    """Create copies of corpus workflows until the instance has `workflow_count` workflows. Return its count."""
    count = len(rest_client.request_editor_api("GET", "/workflows"))
    for record in cycle(load_corpus("workflows")):
        if count >= workflow_count:
            break
        first, *others = record["workflow"]["nodes"]
        copy = {
            "name": f"#{count}: {record['workflow']['name']}"[:128],
            "description": f"Copy {count} of a template",
            "nodes": [{**first, "notes": f"marker-{count}."}, *others],
            "connections": record["workflow"]["connections"],
        }
        try:
            rest_client.create_workflow(copy)
            count += 1
        except AssertionError as error:
            other_servers.print_progress(f"n8n rejected {record['id']}: {error}"[:200])
    return count


def create_executions(instance):
    """Publish and execute `EXECUTED_WORKFLOW_COUNT` generated workflows, unless the instance has executions."""
    if not instance.request_public_api("GET", "/executions?limit=1")["data"]:
        for seed in range(EXECUTED_WORKFLOW_COUNT):
            instance.create_and_execute(inputs.generate_workflow(Random(seed), 10, inputs.SIDE_EFFECT_FREE_STEPS))


def time_call(server, tool, arguments):
    """Call `tool`, and return the elapsed milliseconds and the parsed reply."""
    start_time = time.perf_counter()
    text = server.call(tool, arguments)
    return get_elapsed_milliseconds(start_time), json.loads(text)


def start_server(instance, setup):
    """Return a context manager that starts n8nwright with the configuration `SETUPS[setup]`."""
    options, login = SETUPS[setup]
    return servers.start_n8nwright(instance, *options, login=login)


def report_cold_calls(instance, index_directory):
    """Print the latency of the calls that wait for the index to be built or refreshed."""
    print_heading("Calls that wait (ms)", "Server", "First call", "All descriptions", "No match", "File MB", "Peak MB")
    for setup in SETUPS:
        existing_files = set(index_directory.rglob("index.sqlite"))
        with start_server(instance, setup) as server:
            start_time = time.perf_counter()
            first_call_ms, reply = time_call(server, *SINGLE_MATCH_CALL)
            while "note" in reply:
                time.sleep(0.5)
                reply = time_call(server, *SINGLE_MATCH_CALL)[1]
            descriptions_ms = get_elapsed_milliseconds(start_time)
            no_match_ms = median(time_call(server, *NO_MATCH_CALL)[0] for _ in range(3))
            [file] = set(index_directory.rglob("index.sqlite")) - existing_files
            print_row(
                setup,
                first_call_ms,
                descriptions_ms,
                no_match_ms,
                file.stat().st_size / 1e6,
                server.get_peak_memory_megabytes(),
            )


def report_audits(instance):
    """Print the time of the first audit of all workflows with an API key alone, and of the next one."""
    print_heading("Audit (ms)", "Audit", "Workflows", "Time")
    with start_server(instance, "Key") as server:
        # The cache directory is new, so the first call that needs the node catalog downloads it.
        server.call("search_nodes", {"queries": ["slack"]})
        for label in ("Nothing cached", "Cached"):
            milliseconds, reply = time_call(server, "audit_workflows", {})
            print_row(label, str(reply["audited"]), milliseconds)


def report_warm_calls(instance, built_in):
    """Print the latency of new server processes on the index that `report_cold_calls` built.

    The built-in server has no `find_usages`, so its search is the baseline for that tool too.
    """
    print_heading("Later calls (ms)", "Server", "Call", "Matches", "n8nwright", "Built-in search", "Ratio")
    for setup in SETUPS:
        with start_server(instance, setup) as server:
            for tool, arguments in CALLS:
                search = (tool, arguments) if tool == "search_workflows" else SINGLE_MATCH_CALL
                rounds = [(*time_call(server, tool, arguments), *time_call(built_in, *search)) for _ in range(ROUNDS)]
                times, replies, built_in_times, built_in_replies = zip(*rounds, strict=True)
                count, ratio = replies[-1]["count"], median(times) / median(built_in_times)
                if not count or (tool == "search_workflows" and count != built_in_replies[-1]["count"]):
                    raise servers.UnexpectedReplyError(f"{tool} {arguments} found {count} workflows")
                call = f"`{tool} {json.dumps(arguments)}`"
                print_row(
                    setup, call, str(count), median(times), median(built_in_times), format_verdict(ratio < 1, ratio)
                )


class RecordingTransport(httpx.AsyncHTTPTransport):
    """A transport that appends each request to `requests`."""

    def __init__(self):
        super().__init__()
        self.requests = []

    async def handle_async_request(self, request):
        self.requests.append(request)
        return await super().handle_async_request(request)


async def record_requests(instance, tool, arguments):
    """Return the requests that a running server with an API key sends for a call of `tool`."""
    transport, config = RecordingTransport(), InstanceConfig(instance.n8n["url"], instance.n8n["api_key"])
    dispatcher = Dispatcher(ToolCatalog(ToolFilter(["default"])), config, http_transport=transport)
    for _ in range(2):
        transport.requests.clear()
        await dispatcher.call_tool(tool, arguments)
    await dispatcher.close()
    return transport.requests


def time_requests(connection, requests):
    """Return the milliseconds that `requests` take in sequence on the `http.client` connection `connection`."""
    start_time = time.perf_counter()
    for request in requests:
        status, text = connection.send(request.method, request.url.raw_path.decode(), None, dict(request.headers))
        if status not in {httpx.codes.OK, httpx.codes.NOT_MODIFIED}:
            raise servers.UnexpectedReplyError(f"{request.url} returned HTTP {status}: {text[:300]}")
    return get_elapsed_milliseconds(start_time)


def report_time_shares(instance, built_in, workflow_count):
    """Print the time of each of `PROFILED_CALLS`, beside that of its requests alone and of the built-in server."""
    columns = "Requests", "n8nwright", "Its requests alone", "n8nwright's CPU", "Built-in", "Ratio"
    print_heading(f"Whose time it is, among {workflow_count:,} workflows (ms)", "Call", *columns)
    connection = PersistentConnection(instance.n8n["url"])
    with start_server(instance, "Key") as server:
        while "note" in time_call(server, "search_workflows", {"limit": 1})[1]:
            time.sleep(0.5)
        for tool, arguments in PROFILED_CALLS:
            requests = asyncio.run(record_requests(instance, tool, arguments))
            built_in_arguments = {name: value for name, value in arguments.items() if name != "view"}
            time_call(server, tool, arguments)
            start_cpu_ms, rounds = server.get_cpu_milliseconds(), []
            for _ in range(PROFILE_ROUNDS):
                own_ms, reply = time_call(server, tool, arguments)
                requests_ms = time_requests(connection, requests)
                built_in_ms, expected = time_call(built_in, cases.BUILT_IN_NAMES.get(tool, tool), built_in_arguments)
                if len(reply.get("data", ())) != len(expected["data"]):
                    raise servers.UnexpectedReplyError(f"{tool} {arguments} differs from the built-in server")
                rounds.append((own_ms, requests_ms, built_in_ms))
            cpu_ms = (server.get_cpu_milliseconds() - start_cpu_ms) / PROFILE_ROUNDS
            own_ms, requests_ms, built_in_ms = map(median, zip(*rounds, strict=True))
            call, ratio = f"`{tool} {json.dumps(arguments)}`", own_ms / built_in_ms
            print_row(call, str(len(requests)), own_ms, requests_ms, cpu_ms, built_in_ms, f"{ratio:.1f}")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workflow_index", description=__doc__)
    parser.add_argument("--data-directory", type=Path, help="directory for n8n's data (default: temporary)")
    parser.add_argument("--shares-only", action="store_true", help="print only the tables of whose time it is")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        start_instance(options.data_directory or Path(temporary_directory), None) as instance,
        servers.connect_built_in_server(instance) as built_in,
    ):
        rest_client = RestClient(instance.sandbox.get_running_details())
        create_executions(instance)
        for workflow_count in (SMALL_WORKFLOW_COUNT, WORKFLOW_COUNT):
            # A reused data directory can have more workflows than the smaller count.
            if (actual_count := create_workflows(rest_client, workflow_count)) < 2 * workflow_count:
                cache_directory = str(Path(temporary_directory, str(workflow_count)))
                os.environ["N8NWRIGHT_CACHE_DIR"] = instance.variables["N8NWRIGHT_CACHE_DIR"] = cache_directory
                report_time_shares(instance, built_in, actual_count)
        if not options.shares_only:
            index_directory = Path(temporary_directory, "cache")
            instance.variables["N8NWRIGHT_CACHE_DIR"] = str(index_directory)
            report_cold_calls(instance, index_directory)
            report_warm_calls(instance, built_in)
            report_audits(instance)


if __name__ == "__main__":
    main()
