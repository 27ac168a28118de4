"""Time `replace_in_workflows` against the bare REST calls that it needs, and record the server's memory.

The benchmark starts its own n8n and prints the table of docs/benchmarks/bulk-replace.md. It fails if a result is wrong
or the time ratio is above the target.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from benchmarks.jobs.production import NEW_PATH, OLD_PATH, build_api_workflow, create_published_workflow, get_url
from benchmarks.speed.environment import start_instance
from benchmarks.speed.servers import start_n8nwright
from n8nwright.services.editing.bulk_replace import MAX_CONCURRENT_SAVES

MAX_TIME_RATIO = 1.5
# n8n registers the triggers of a publish after its response. That work must not fall into the next measurement.
SETTLE_SECONDS = 3


def iter_workflows(instance):
    """Yield every workflow of `instance` from the list."""
    cursor = ""
    while cursor is not None:
        page = instance.request_public_api("GET", f"/workflows?limit=250{cursor and f'&cursor={cursor}'}")
        yield from page["data"]
        cursor = page["nextCursor"]


def replace_with_rest(instance, find, replacement):
    """List the workflows, then read and save each match with the tool's concurrency. A save also publishes."""

    def replace_in_workflow(workflow_id):
        text = instance.send("GET", f"/workflows/{workflow_id}")
        instance.save_workflow(json.loads(text.replace(find, replacement)))

    workflow_ids = [entry["id"] for entry in iter_workflows(instance) if find in get_url(entry)]
    with ThreadPoolExecutor(MAX_CONCURRENT_SAVES) as executor:
        list(executor.map(replace_in_workflow, workflow_ids))


def time_replacement(instance, replace_text, find, replacement):
    """Return the seconds that `replace_text(find, replacement)` takes, and check its result."""
    time.sleep(SETTLE_SECONDS)
    start_time = time.perf_counter()
    replace_text(find, replacement)
    elapsed_seconds = time.perf_counter() - start_time
    for workflow in iter_workflows(instance):
        if any(replacement not in get_url(version) for version in (workflow, workflow["activeVersion"] or workflow)):
            raise RuntimeError(f"Workflow {workflow['id']} does not have '{replacement}'.")
    return elapsed_seconds


def measure_sizes(instance, sizes, repeat_count):
    """Print a row for each of `sizes`, in which every second workflow is published. Return the last time ratio."""
    random, created_count = Random(0), 0
    print("| Workflows | Bare REST, s | n8nwright, s | Ratio | Peak memory, MB |\n|---|---|---|---|---|")
    for size in sorted(sizes):
        for index in range(created_count, size):
            workflow = build_api_workflow(random)
            create_published_workflow(instance, workflow) if index % 2 else instance.create_workflow(workflow)
        created_count = size
        with start_n8nwright(instance) as server:

            def replace_with_tool(find, replacement, server=server):
                server.call("replace_in_workflows", {"find": find, "replace": replacement, "publish": True})

            replace_with_tool("no such text", "")  # Import the handler and load the node catalog.
            samples = [
                (
                    time_replacement(instance, lambda *texts: replace_with_rest(instance, *texts), OLD_PATH, NEW_PATH),
                    time_replacement(instance, replace_with_tool, NEW_PATH, OLD_PATH),
                )
                for _ in range(repeat_count)
            ]
            rest_seconds, tool_seconds = map(statistics.median, zip(*samples, strict=True))
            ratio, megabytes = tool_seconds / rest_seconds, server.get_peak_memory_megabytes()
        print(f"| {size} | {rest_seconds:.1f} | {tool_seconds:.1f} | {ratio:.2f} | {megabytes:.0f} |", flush=True)
    return ratio


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, action="append", help="a number of workflows (default: 50 and 200)")
    parser.add_argument("--repeat", type=int, default=3, help="measurements of each size (default: 3)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory, start_instance(Path(directory, "n8n"), None) as benchmark_instance:
        sys.exit(measure_sizes(benchmark_instance, options.size or [50, 200], options.repeat) > MAX_TIME_RATIO)
