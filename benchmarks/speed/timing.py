"""Time a case on several servers, with their calls interleaved."""

import json
import time
from collections import defaultdict
from random import Random
from statistics import median

from benchmarks import other_servers
from benchmarks.speed import servers
from benchmarks.speed.cases import BUILT_IN_NAMES, SAME_ARGUMENTS
from benchmarks.speed.report import print_heading, print_row, record_failure
from benchmarks.speed.servers import UnexpectedReplyError, get_elapsed_milliseconds

TRANSPORT_COLUMNS = ("stdio", "HTTP", "CLI")
N8NWRIGHT_COLUMNS = ("stdio", "login", "all", "HTTP", "CLI")
COLUMNS = (*N8NWRIGHT_COLUMNS, "built-in", "n8n-mcp", "REST")
_MIN_ROUNDS, MAX_ROUNDS = 5, 40
# For the CLI and for calls of `_SLOW_MILLISECONDS` or more, whose times vary less.
_SLOW_ROUNDS = 3
_SLOW_MILLISECONDS = 500
# A call is profiled if it takes this many times as long as on another server.
_PROFILE_RATIO = 1.5


def print_table(title, cases, columns, instance, running_servers, options, profile=None):
    """Time the `cases` that `options.only` selects, and print a row for each. `profile` receives the slower cases."""
    print_heading(title, "Call", *columns)
    for case in (case for case in cases if options.only.search(case.label)):
        with record_failure(case.label):
            times = measure_medians(case, instance, running_servers, columns, options)
            print_row(case.label, *map(times.get, columns))
            other_times = [times[name] for name in ("built-in", "n8n-mcp") if name in times]
            is_slower = any(times["stdio"] > other_time * _PROFILE_RATIO for other_time in other_times)
            if profile and (is_slower or options.profile):
                profile(case)


def measure_medians(case, instance, running_servers, columns, options):
    """Return the median milliseconds of `case` by column. Round 0 is a warm-up, and the CLI skips it.

    The order is shuffled in each round, because a call can leave background work in n8n that slows the next call.
    """
    names = [name for name in columns if name not in (*options.without, *case.skipped_columns)]
    samples, server_seconds = defaultdict(list), 0
    for round_index in range(0 if case.needs_warm_up else 1, options.max_rounds + 1):
        seed = f"{options.seed} {case.label} {round_index}"
        for name in Random(seed).sample(names, len(names)):
            if (name, round_index) == ("CLI", 0):
                continue
            start_time = time.monotonic()
            elapsed = _time_case(case, name, instance, running_servers, Random(seed))
            if elapsed is None:
                names.remove(name)
            elif round_index:
                samples[name].append(elapsed)
                server_seconds += time.monotonic() - start_time if name != "CLI" else 0
        names = [name for name in names if name != "CLI" or len(samples[name]) < _SLOW_ROUNDS]
        if server_seconds >= options.seconds:
            names = [name for name in names if not has_enough_samples(samples[name], options)]
    return {name: median(times) for name, times in samples.items() if times}


def has_enough_samples(times, options):
    """Return whether there are enough `times`, in milliseconds, to report their median."""
    is_slow = bool(times) and median(times) >= _SLOW_MILLISECONDS
    return len(times) >= min(_SLOW_ROUNDS if is_slow else _MIN_ROUNDS, options.max_rounds)


def _time_case(case, name, instance, running_servers, random):
    call = case.make(instance, random)
    needs_other_server = name in N8NWRIGHT_COLUMNS and call.only not in {None, name}
    server = running_servers.get((name, call.only) if needs_other_server else name)
    try:
        return time_server_call(name, server, instance, case.tool, call)
    except UnexpectedReplyError as error:
        if name in N8NWRIGHT_COLUMNS:
            raise UnexpectedReplyError(f"{case.label} through {name}: {error}") from None
        other_servers.print_progress(f"Not counted: {case.label} by {name}: {error}")
        return None


def time_server_call(name, server, instance, tool, call):
    """Return the milliseconds that `call` takes on the server `name`, or None if it has no equivalent there."""
    if name == "ping":
        return server.time_ping()
    if name == "REST":
        return _time_rest_requests(instance, call) if call.rest_requests else None
    if name == "n8n-mcp":
        return call.n8n_mcp and server.time_call(*call.n8n_mcp, call.expected)
    if name == "built-in":
        arguments = call.arguments if call.built_in is SAME_ARGUMENTS else call.built_in
        return None if arguments is None else server.time_call(BUILT_IN_NAMES.get(tool, tool), arguments, call.expected)
    if name == "CLI" and call.command:
        return servers.time_reply(lambda: server.run_command(call.command, exit_code=call.exit_code), call.expected)
    if call.resource_uri:
        return servers.time_reply(lambda: server.read_resource(call.resource_uri), call.expected)
    return server and server.time_call(tool, call.arguments, call.expected)


def _time_rest_requests(instance, call):
    start_time = time.perf_counter()
    for request in call.rest_requests:
        json.loads(text := instance.send(*request) or "null")
    elapsed = get_elapsed_milliseconds(start_time)
    servers.require_match("" if text == "null" else text, call.expected)
    return elapsed
