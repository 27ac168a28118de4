"""Measure the time from process start to the `tools/list` response."""

import subprocess
import sys
import time
from collections import defaultdict
from statistics import median

from benchmarks.speed import servers
from benchmarks.speed.report import print_heading, print_row
from benchmarks.speed.servers import get_elapsed_milliseconds

_BARE_SERVER_SOURCE = """
import asyncio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

async def list_tools(context, params):
    return types.ListToolsResult(tools=[types.Tool(name="echo", input_schema={"type": "object"})])

async def main():
    server = Server("bare", on_list_tools=list_tools)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

asyncio.run(main())
"""
_ROUNDS = 5


def run_benchmark(instance, options):
    """Print the start-up time, CPU time and memory of each server."""
    environment = servers.build_environment(instance)
    server_factories = {
        "n8nwright serve": lambda: servers.start_n8nwright(instance),
        "n8nwright serve --toolsets all": lambda: servers.start_n8nwright(instance, "--toolsets", "all"),
        "A bare server on the mcp package": lambda: servers.start_stdio_server(
            [sys.executable, "-c", _BARE_SERVER_SOURCE], environment
        ),
        "n8n-mcp": lambda: servers.start_n8n_mcp(instance),
    }
    samples, help_times = defaultdict(list), []
    for _ in range(min(_ROUNDS, options.max_rounds)):
        for name in (name for name in server_factories if name not in options.without):
            server_context, start_time = server_factories[name](), time.perf_counter()
            with server_context as server:
                samples[name].append(
                    (get_elapsed_milliseconds(start_time), server.get_cpu_milliseconds(), server.get_memory_megabytes())
                )
        start_time = time.perf_counter()
        subprocess.run([*servers.N8NWRIGHT, "--help"], env=environment, capture_output=True, check=True)
        help_times.append(get_elapsed_milliseconds(start_time))
    medians = {name: list(map(median, zip(*values, strict=True))) for name, values in samples.items()}
    print_heading("Launch to the tools/list response", "Server", "ms", "CPU ms", "MB then")
    for name, values in medians.items():
        print_row(name, *values)
    print_row("n8nwright --help, to its end", median(help_times), None, None)
