"""Time the default tools beside the other servers."""

from contextlib import ExitStack

from benchmarks.speed import servers
from benchmarks.speed.cases import CASES, OFFLINE_CASES
from benchmarks.speed.profiles import collect_profiles
from benchmarks.speed.report import print_heading, print_row
from benchmarks.speed.timing import COLUMNS, print_table


def run_benchmark(instance, options):
    """Print the latency and peak memory tables of the default tools."""
    with ExitStack() as stack:
        running_servers = servers.start_compared_servers(stack, instance, options.without)
        peak_servers = {name: server for name, server in running_servers.items() if server.process}
        running_servers |= {
            "ping": stack.enter_context(servers.start_n8nwright(instance)),
            ("HTTP", "login"): stack.enter_context(servers.start_n8nwright_over_http(instance, login=True)),
            ("CLI", "login"): servers.CliRunner(servers.build_environment(instance, login=True)),
        }
        profile = stack.enter_context(collect_profiles("Profiles of default tools", instance, options))
        context = instance, running_servers, options, profile
        print_table("Node search and validation (ms)", OFFLINE_CASES, (*COLUMNS[:-1], "ping"), *context)
        print_table("Other tools (ms)", CASES, COLUMNS, *context)
        print_heading("Peak memory after those two tables (MB)", *peak_servers)
        print_row(*(server.get_peak_memory_megabytes() for server in peak_servers.values()))
