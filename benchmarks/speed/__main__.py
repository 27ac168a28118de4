"""Print the tables of docs/benchmarks/speed.md and speed-management.md.

The benchmark starts its own n8n. It exits with 1 if a tool has no row, or if a row fails or gets an unexpected reply.
"""

import argparse
import os
import platform
import re
import secrets
import signal
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import other_servers
from benchmarks.speed import cases, default_tools, features, load, management, restart, sizes, startup, whole_instance
from benchmarks.speed.environment import start_instance
from benchmarks.speed.report import FAILED_LABELS, record_failure
from benchmarks.speed.timing import COLUMNS, MAX_ROUNDS
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter

PARTS = {
    module.__name__.rpartition(".")[2]: module
    for module in (startup, whole_instance, default_tools, features, management, load, sizes, restart)
}


def list_unmeasured_tools():
    """Return the names of the listed tools, other than the management tools, that have no row."""
    measured = {case.tool for case in (*cases.OFFLINE_CASES, *cases.CASES, *whole_instance.CASES, *features.CASES)}
    return [tool.name for tool in ToolCatalog(ToolFilter(["default", "templates"])).tools if tool.name not in measured]


def parse_options():
    """Return the command-line options."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add_option = parser.add_argument
    add_option("--part", action="append", choices=PARTS, help="run only this part; repeatable")
    add_option("--only", type=re.compile, default="", help="regular expression that selects the rows to measure")
    add_option("--without", action="append", default=[], choices=COLUMNS[1:], help="omit this column")
    add_option("--seconds", type=float, default=0.5, help="time per row up to which rounds are added to the minimum")
    add_option("--max-rounds", type=int, default=MAX_ROUNDS, help="most rounds per row; 1 only checks that rows run")
    add_option("--sample-cli", action="store_true", help="time the CLI on one management tool of each toolset")
    add_option("--profile", action="store_true", help="profile every call, not only those slower than another server")
    add_option("--calls", type=int, default=10_000, help="number of calls in the `load` part")
    add_option("--seed", type=int, default=secrets.randbelow(10**6), help="random seed (default: a new seed)")
    add_option("--port", type=int, help="n8n's port (default: a free port)")
    add_option("--data-directory", type=Path, help="directory for n8n's data (default: temporary)")
    return parser.parse_args()


def main():
    options = parse_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if unmeasured := list_unmeasured_tools():
        sys.exit(f"These tools have no benchmark case: {', '.join(unmeasured)}")
    with (
        tempfile.TemporaryDirectory() as directory,
        start_instance(options.data_directory or Path(directory), options.port) as instance,
    ):
        print(
            f"n8n {instance.n8n['version']}, n8n-mcp {other_servers.N8N_MCP_VERSION}, Python "
            f"{platform.python_version()}, {platform.system()} on {os.cpu_count()} cores, seed {options.seed}"
        )
        for name, part in PARTS.items():
            if name in (options.part or PARTS):
                start_time = time.monotonic()
                with record_failure(name):
                    part.run_benchmark(instance, options)
                other_servers.print_progress(f"{name} took {time.monotonic() - start_time:.0f} s")
    if FAILED_LABELS:
        sys.exit(f"Failed: {'; '.join(FAILED_LABELS)}")


main()
