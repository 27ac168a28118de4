"""Kill and restart n8n during concurrent writes, then check each reply against the stored data."""

import json
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

from benchmarks.speed import cases, inputs, servers
from benchmarks.speed.report import print_heading, print_row
from benchmarks.speed.servers import UnexpectedReplyError

_CALLERS_PER_TOOL = 3
# n8n reports readiness shortly before it registers its webhooks again.
_MAX_ATTEMPTS_AFTER_RESTART = 20
# How many times a write may be stored in n8n, by the outcome that its reply reported.
_ALLOWED_WRITE_COUNTS = {"done": {1}, "unknown": {0, 1}, "not done": {0}}


def run_benchmark(instance, options):
    """Restart n8n during writes, and print how many replies contradict the stored data."""
    random, table = Random(options.seed), instance.create_table()
    webhook_workflow_id = instance.publish_and_trigger(instance.create_workflow(inputs.build_linear_workflow([])))["id"]
    test_workflow_id = instance.create_workflow(inputs.generate_workflow(random, 3, inputs.SIDE_EFFECT_FREE_STEPS))[
        "id"
    ]
    # For each tool: a function that builds arguments with a unique value, and the endpoint that lists the stored
    # writes.
    writes = {
        "add_data_table_rows": (
            lambda unique_value: {**cases.get_table_ids(table), "rows": [{"title": unique_value}]},
            f"/data-tables/{table['id']}/rows?limit=250",
        ),
        "create_workflow_from_code": (
            lambda unique_value: {
                "code": json.dumps(inputs.build_linear_workflow([])),
                "name": f"Restart {unique_value}",
            },
            "/workflows?name=Restart&limit=250",
        ),
        "execute_workflow": (
            lambda unique_value: {
                "workflowId": webhook_workflow_id,
                "inputs": {"webhookData": {"body": {"mark": unique_value}}},
            },
            f"/executions?workflowId={webhook_workflow_id}&includeData=true&limit=250",
        ),
    }
    calls = {tool: build_arguments for tool, (build_arguments, _) in writes.items()}
    calls["test_workflow"] = lambda _: {"workflowId": test_workflow_id, "pinData": {}}
    restarted, tools = threading.Event(), [*calls] * _CALLERS_PER_TOOL
    with servers.start_n8nwright(instance) as server, ThreadPoolExecutor(len(tools)) as pool:
        for tool, build_arguments in calls.items():
            server.call(tool, build_arguments(inputs.generate_unique_name()))
        callers = [pool.submit(_call_until_recovered, server, tool, calls[tool], restarted) for tool in tools]
        time.sleep(2)
        try:
            instance.restart()
        finally:
            restarted.set()
        replies = {tool: {} for tool in calls}
        for tool, caller in zip(tools, callers, strict=True):
            replies[tool] |= caller.result()
        instance.wait_until_copies_deleted(test_workflow_id)

    print_heading(
        "A restart of n8n during writes",
        "Call",
        *(outcome.capitalize() for outcome in _ALLOWED_WRITE_COUNTS),
        "Wrong reply or duplicate write",
    )
    for tool, (_, target) in writes.items():
        stored_entries = _list_entries(instance, target)
        mismatch_count = sum(
            sum(unique_value in entry for entry in stored_entries) not in _ALLOWED_WRITE_COUNTS[outcome]
            for unique_value, outcome in replies[tool].items()
        )
        counts = Counter(replies[tool].values())
        print_row(
            tool,
            *(str(counts[outcome]) for outcome in _ALLOWED_WRITE_COUNTS),
            str(mismatch_count),
        )
    counts = Counter(replies["test_workflow"].values())
    print_row("test_workflow", *(str(counts[outcome]) for outcome in _ALLOWED_WRITE_COUNTS), "no copy left")


def _call_until_recovered(server, tool, build_arguments, restarted):
    """Call `tool` until it succeeds after the restart, and return the reported outcome for each unique value."""
    outcomes, attempts_after_restart = {}, 0
    while attempts_after_restart < _MAX_ATTEMPTS_AFTER_RESTART:
        unique_value, is_after_restart = inputs.generate_unique_name(), restarted.is_set()
        attempts_after_restart += is_after_restart
        try:
            server.call(tool, build_arguments(unique_value))
        except UnexpectedReplyError as error:
            if "failed with an unexpected" in str(error):
                raise
            outcomes[unique_value] = "unknown" if "unknown" in str(error) else "not done"
            time.sleep(0.5)
        else:
            outcomes[unique_value] = "done"
            if is_after_restart:
                return outcomes
    raise UnexpectedReplyError(f"{tool} has not worked since the restart")


def _list_entries(instance, target):
    """Return the entries of all pages of `target` as JSON strings."""
    entries, cursor_parameter = [], ""
    while True:
        page = instance.request_public_api("GET", target + cursor_parameter)
        entries += map(json.dumps, page["data"])
        if not page["nextCursor"]:
            return entries
        cursor_parameter = f"&cursor={page['nextCursor']}"
