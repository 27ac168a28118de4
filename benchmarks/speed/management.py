"""Time the management tools: on n8n if its free edition supports them, and otherwise on a mock."""

from contextlib import ExitStack
from copy import copy
from dataclasses import replace
from itertools import groupby
from statistics import median

from benchmarks.speed import servers
from benchmarks.speed.cases import Case
from benchmarks.speed.management_cases import ANY_REPLY, CASES, build_call, build_rest_request
from benchmarks.speed.profiles import collect_profiles
from benchmarks.speed.report import print_heading, print_row
from benchmarks.speed.timing import TRANSPORT_COLUMNS, measure_medians, print_table
from n8nwright.generated.toolsets import TOOLSETS
from n8nwright.generated.versions import NEWEST
from tests.support.management import generate_arguments, get_management_tools, mock_from_openapi
from tests.support.servers.proxy import start_proxy

_ALL_TOOLSETS_FLAGS = ("--toolsets", "all")


def run_benchmark(instance, options):
    """Print the latency tables of the management tools."""
    columns = ("stdio", "all", "HTTP", "CLI", "n8n-mcp", "REST")
    toolsets = {name: toolset for toolset, tools in _list_tools_by_toolset().items() for name in tools}
    cases = [
        case
        for _, toolset_cases in groupby(CASES, lambda case: toolsets[case.tool])
        for case in _sample_cli(list(toolset_cases), options)
    ]
    with ExitStack() as stack:
        running_servers = servers.start_transports(stack, instance, *_ALL_TOOLSETS_FLAGS)
        unrestricted_servers = servers.start_transports(stack, instance, *_ALL_TOOLSETS_FLAGS, "--all-workflows")
        running_servers |= {
            "all": unrestricted_servers["stdio"],
            ("HTTP", "all"): unrestricted_servers["HTTP"],
            ("CLI", "all"): unrestricted_servers["CLI"],
        }
        if "n8n-mcp" not in options.without:
            running_servers["n8n-mcp"] = stack.enter_context(servers.start_n8n_mcp(instance))
        profile = stack.enter_context(collect_profiles("Profiles of management tools", instance, options))
        print_table("On n8n (ms)", cases, columns, instance, running_servers, options, profile)
    _measure_on_mock(instance, options)


def _list_tools_by_toolset():
    toolsets = (name.removeprefix("n8n_") for name in TOOLSETS if name.startswith("n8n_"))
    return {toolset: get_management_tools(NEWEST, toolset) for toolset in toolsets}


def _sample_cli(cases, options):
    """Return `cases`, which belong to one toolset. With --sample-cli, all but the first skip the CLI."""
    return cases[:1] + [replace(case, skipped_columns=("CLI",)) if options.sample_cli else case for case in cases[1:]]


def _measure_on_mock(instance, options):
    """Time every management tool that has no case against a mock of n8n."""
    columns, measured_tools = (*TRANSPORT_COLUMNS, "REST"), {case.tool for case in CASES}
    print_heading("On a mock (ms)", "Toolset", "Tools", *columns, "The most added, through stdio")
    with start_proxy() as mock, ExitStack() as stack:
        mock.add_rule(None, "", mock_from_openapi(NEWEST, _force_success), times=None)
        instance = instance.copy_with_url(mock.url)
        running_servers = servers.start_transports(stack, instance, *_ALL_TOOLSETS_FLAGS, "--all-workflows")
        for toolset, tools in _list_tools_by_toolset().items():
            cases = [
                _build_mock_case(name, tool)
                for name, tool in tools.items()
                if name not in measured_tools and options.only.search(name)
            ]
            if cases:
                # The tools of a row share its time.
                tool_options = copy(options)
                tool_options.seconds /= len(cases)
                times = {
                    case.tool: measure_medians(case, instance, running_servers, columns, tool_options)
                    for case in _sample_cli(cases, options)
                }
                _print_toolset_row(toolset, times, columns)


def _build_mock_case(name, tool):
    call = build_call(
        arguments := generate_arguments(tool), ANY_REPLY, rest_requests=(build_rest_request(name, arguments),)
    )
    return Case(name, name, lambda *_: call)


def _print_toolset_row(toolset, times_by_tool, columns):
    column_times = ([times[name] for times in times_by_tool.values() if name in times] for name in columns)
    added, slowest = max((times["stdio"] - times.get("REST", 0), name) for name, times in times_by_tool.items())
    medians = (median(times) if times else None for times in column_times)
    print_row(toolset, str(len(times_by_tool)), *medians, f"{added:+.1f}, `{slowest}`")


def _force_success(_, response_body):
    return (
        response_body | {"success": True}
        if isinstance(response_body, dict) and "success" in response_body
        else response_body
    )
