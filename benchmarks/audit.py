"""Time `audit_workflows` on a mock n8n that serves copies of the corpus, all marked as published. Nothing is run.

The results are in docs/benchmarks/audit.md.
"""

import argparse
import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle, islice
from multiprocessing import Pipe, Process
from pathlib import Path
from statistics import median

import psutil

from benchmarks.speed import servers
from benchmarks.speed.report import print_heading, print_row
from n8nwright.common.paths import get_cache_dir
from tests.support.catalog import load_catalog
from tests.support.corpus import load_corpus
from tests.support.servers.large_instance_mock import start_large_instance_mock

OTHER_CALL = ("get_sdk_reference", {"section": "rules"})


def serve_mock(workflow_count, connection):
    """Send the URL and API key of a mock to `connection`, and serve it until a message arrives there."""
    with start_large_instance_mock(0) as n8n:
        for number, record in enumerate(islice(cycle(load_corpus("workflows")), workflow_count)):
            graph = {key: record["workflow"][key] for key in ("nodes", "connections")}
            n8n.add(number, **graph, activeVersionId="v", activeVersion=graph)
        connection.send((n8n.url, n8n.api_key))
        connection.recv()


def time_audit(server, workflow_count):
    """Return the seconds that an audit takes, its reply size, its worker's peak MB and the other calls' latencies."""
    latencies, workers, worker_megabytes, start_time = [], [], 0, time.perf_counter()

    def complete_audit():
        # On a busy machine, a call can reach its timeout.
        while "not audited yet" in (text := server.call("audit_workflows", {})):
            pass
        return text, time.perf_counter() - start_time

    with ThreadPoolExecutor() as executor:
        audit = executor.submit(complete_audit)
        while not audit.done():
            latencies.append(server.time_call(*OTHER_CALL, "."))
            with suppress(OSError, psutil.Error):
                workers = [worker for worker in workers if worker.is_running()] or server.process.children()
                worker_megabytes = max(worker_megabytes, sum(map(servers.get_peak_memory_megabytes, workers)))
            time.sleep(0.05)
    text, seconds = audit.result()
    if json.loads(text)["audited"] != workflow_count:
        raise servers.UnexpectedReplyError(text)
    return seconds, len(text.encode()), worker_megabytes, latencies


def report_size(workflow_count):
    """Print the rows of two audits of `workflow_count` workflows, each in a new server."""
    connection, mock_connection = Pipe()
    # In its own process, the mock does not delay the client's measurements.
    Process(target=serve_mock, args=(workflow_count, mock_connection), daemon=True).start()
    url, api_key = connection.recv()
    with tempfile.TemporaryDirectory() as home:
        # An installed package has bytecode, without which each import compiles its source.
        excluded_prefixes = ("N8N_", "PYTHONDONTWRITEBYTECODE")
        variables = {name: value for name, value in os.environ.items() if not name.startswith(excluded_prefixes)}
        variables |= {"N8N_URL": url, "N8N_API_KEY": api_key, "N8NWRIGHT_HOME": home, "N8NWRIGHT_CACHE_DIR": home}
        Path(home, "catalogs").symlink_to(get_cache_dir() / "catalogs", target_is_directory=True)
        for label in ("Nothing cached", "Cached"):
            with servers.start_stdio_server([*servers.N8NWRIGHT, "serve"], variables) as server:
                server.call("validate_node_config", {"nodes": [{"type": "n8n-nodes-base.noOp"}]})
                server.call(*OTHER_CALL)
                cpu_start = server.get_cpu_milliseconds()
                seconds, size, worker_megabytes, latencies = time_audit(server, workflow_count)
                print_row(
                    *(str(workflow_count), label, seconds, (server.get_cpu_milliseconds() - cpu_start) / 1000),
                    *(str(size), server.get_peak_memory_megabytes(), worker_megabytes or None),
                    *(median(latencies), max(latencies)),
                )
    connection.send(None)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audit", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 2000, 4000], help="workflow counts")
    sizes = parser.parse_args().sizes
    load_catalog()
    columns = ("Workflows", "Audit", "Seconds", "CPU seconds", "Reply bytes", "Server's peak MB", "Worker's peak MB")
    print_heading("Audit", *columns, "Other call, median ms", "Other call, slowest ms")
    for workflow_count in sizes:
        report_size(workflow_count)


if __name__ == "__main__":
    main()
