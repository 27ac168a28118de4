"""Count the calls and bytes of common tasks on n8nwright, n8n's built-in server and n8n-mcp.

The benchmark starts its own n8n and prints the table of docs/benchmarks/tokens.md. It fails if a result is wrong or a
target is missed.
"""

import argparse
import asyncio
import os
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks import other_servers
from benchmarks.jobs.building import BuildAndRun
from benchmarks.jobs.editing import ThreeEdits, ThreeNamedEdits, Undo
from benchmarks.jobs.job import Meter
from benchmarks.jobs.production import BulkReplace, Hotfix
from benchmarks.jobs.recovery import Recovery
from benchmarks.jobs.searching import BadItem, Ranking, Usages
from benchmarks.speed.environment import start_instance
from n8nwright.common.connection import InstanceConfig
from n8nwright.common.truncation import get_json_size
from n8nwright.n8n.api import workflows
from n8nwright.n8n.client import N8nClient

JOBS = {
    job.__name__: job
    for job in (BuildAndRun, ThreeEdits, ThreeNamedEdits, BadItem, Undo, Usages, Ranking, Recovery, Hotfix, BulkReplace)
}
# Server labels by the name of the `Job` method that runs on that server.
SERVERS = {"run_on_n8nwright": "n8nwright", "run_on_built_in": "n8n's built-in server", "run_on_n8n_mcp": "n8n-mcp"}
MIN_TARGET_BYTES, MAX_TARGET_BYTES = 300, 4_000
MAX_TOOL_COUNT, MAX_TOOL_LIST_BYTES = 45, 30_000


def connect_n8nwright(n8n, home):
    """Return a client for n8nwright that has only an API key, as n8n-mcp does."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("N8N_")}
    environment |= {"N8N_URL": n8n["url"], "N8N_API_KEY": n8n["api_key"], "N8NWRIGHT_HOME": home}
    return Client(StdioServerParameters(command=sys.executable, args=["-m", "n8nwright", "serve"], env=environment))


def print_row(*cells):
    """Print `cells` as a Markdown table row."""
    print(f"| {' | '.join(cells)} |", flush=True)


async def measure_job(job, clients, is_verbose):
    """Run `job` on every server, print its row, and return whether n8nwright met the target."""
    meters = {server: Meter(client) for server, client in clients.items() if getattr(job, server)}
    for server, meter in meters.items():
        job.prepare()
        try:
            result = await getattr(job, server)(meter)
        finally:
            for tool, _, text in meter.log[:8] if is_verbose else ():
                other_servers.print_progress(f"{server} {tool}, {len(text.encode())} bytes: {text[:5000]}")
        if not job.is_correct(result):
            raise RuntimeError(f"{SERVERS[server]} returned a wrong result for '{job.title}': {result}")
    n8nwright_meter, *other_meters = meters.values()
    max_calls, max_bytes = (
        min(meter.call_count for meter in other_meters),
        int(min(meter.bytes_received for meter in other_meters) * job.max_byte_ratio),
    )
    if job.max_byte_ratio < 1:
        max_bytes = min(max(max_bytes, MIN_TARGET_BYTES), MAX_TARGET_BYTES)
    max_calls, max_bytes = job.fixed_target or (max_calls, max_bytes)
    is_met = n8nwright_meter.call_count <= max_calls and n8nwright_meter.bytes_received <= max_bytes
    costs = (
        f"{meter.call_count}, {meter.bytes_received:,} ({meter.bytes_sent:,})" if meter else "not possible"
        for meter in map(meters.get, clients)
    )
    print_row(job.title, *costs, f"{max_calls}, {max_bytes:,}: {'met' if is_met else 'MISSED'}")
    return is_met


async def measure_tool_lists(clients):
    """Print the size of each server's tool list, and return whether n8nwright met the target."""
    sizes = []
    for client in clients.values():
        tools = (await client.list_tools()).tools
        definitions = [
            {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema} for tool in tools
        ]
        sizes.append((len(tools), get_json_size(definitions)))
    is_met = sizes[0][0] <= MAX_TOOL_COUNT and sizes[0][1] <= MAX_TOOL_LIST_BYTES
    target = f"{MAX_TOOL_COUNT} tools, {MAX_TOOL_LIST_BYTES:,}: {'met' if is_met else 'MISSED'}"
    print_row("The tool list", *(f"{count} tools, {size:,}" for count, size in sizes), target)
    return is_met


async def delete_all_workflows(instance):
    """Delete every workflow, because some jobs query the whole instance."""
    n8n = N8nClient(InstanceConfig(instance.n8n["url"], instance.n8n["api_key"]))
    try:
        for workflow in await n8n.list_all("/workflows"):
            await workflows.delete_workflow(n8n, workflow["id"])
    finally:
        await n8n.close()


async def run_jobs(instance, home, options):
    """Run the selected jobs, print the table, and return whether every target was met."""
    async with AsyncExitStack() as stack:
        connections = (
            connect_n8nwright(instance.n8n, home),
            other_servers.connect_built_in_server(instance.n8n),
            other_servers.connect_n8n_mcp(instance.n8n),
        )
        clients = {
            name: await stack.enter_async_context(connection)
            for name, connection in zip(SERVERS, connections, strict=True)
        }
        print(
            f"n8n {instance.n8n['version']}, n8n-mcp {other_servers.N8N_MCP_VERSION}. Calls, bytes received (bytes "
            "sent).\n"
        )
        print_row("Job", *SERVERS.values(), "Target")
        print_row(*["---"] * 5)
        results = []
        for name in options.job or JOBS:
            await delete_all_workflows(instance)
            results.append(await measure_job(JOBS[name](instance), clients, options.verbose))
        return all([*results, await measure_tool_lists(clients)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--job", action="append", choices=JOBS, help="run only this job; repeatable")
    parser.add_argument("--verbose", action="store_true", help="show each script's first replies")
    parser.add_argument("--port", type=int, help="n8n's port (default: a free port)")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as directory,
        start_instance(Path(directory, "n8n"), options.port) as benchmark_instance,
    ):
        sys.exit(not asyncio.run(run_jobs(benchmark_instance, str(Path(directory, "home")), options)))
