"""Test a draft with the given mocks, and with those of its last successful execution for the other nodes."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from n8nwright.common.concurrency import run_until_deadline
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import get_json_size
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow.model import index_nodes_by_name
from n8nwright.domain.workflow.triggers import list_triggers
from n8nwright.domain.workflow_tests import graph
from n8nwright.domain.workflow_tests.cases import CaseResult, MockRun, Mocks, WorkflowCase, remove_call_indexes
from n8nwright.domain.workflow_tests.plan import WorkflowPlan
from n8nwright.domain.workflow_tests.recordings import UnusableRecordingError, build_recorded_case, build_recorded_mocks
from n8nwright.domain.workflow_tests.secrets import collect_case_secrets
from n8nwright.domain.workflow_tests.written_rows import is_row_insert
from n8nwright.errors import N8nwrightError
from n8nwright.services.context import Context
from n8nwright.services.executions import local_store
from n8nwright.services.workflow_tests.pin_data import load_output_schemas
from n8nwright.services.workflow_tests.recorded_cases import load_recording
from n8nwright.services.workflow_tests.runner import GRACE_SECONDS, CaseRunner, open_case_runner
from n8nwright.services.workflow_tests.running_copy import CaseRejectedError
from n8nwright.services.workflow_tests.sample_data import generate_sample
from n8nwright.services.workflow_tests.tested_workflow import load_tested_workflow
from n8nwright.services.workflows import copies

# MCP hosts abandon a call after 60 s. This leaves time to stop the execution, read it and delete the copy within 50 s.
TIMEOUT_SECONDS = 42
# n8n accepts a request of 16 MB, and a test needs only part of a large execution.
_MAX_REUSED_BYTES = 6_000_000
_MAX_REUSED_ITEMS = 100

type MocksByKey = dict[str, Sequence[MockRun]]


@dataclass(frozen=True)
class MockTestRequest:
    """The arguments of a test. Without `pin_data`, the nodes that a case omits get recorded or generated output."""

    workflow_id: str
    trigger_name: str | None
    pin_data: Mapping[str, list[JsonObject]] | None
    # The mocks of each case.
    cases: Sequence[Mocks]
    timeout_seconds: int | None = field(default=None, kw_only=True)
    hotfix_operations: Sequence[JsonObject] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class MockTest:
    """The results of the leading cases of a test."""

    plan: WorkflowPlan
    results: list[CaseResult]
    # For each result, the id with which get_execution can read it, or None if it could not be stored.
    execution_ids: list[str | None]
    # Why the other cases have no result.
    stop_reason: str | None


async def run_mock_test(context: Context, request: MockTestRequest) -> MockTest:
    """Run the draft once for each case in a temporary copy, and store the executions locally."""
    timeout_seconds = request.timeout_seconds or TIMEOUT_SECONDS
    deadline = time.monotonic() + timeout_seconds
    stop_reason = timeout_message = f"Timeout: test_workflow stopped the run at its limit of {timeout_seconds} s."
    cases: list[WorkflowCase] = []
    plans: list[WorkflowPlan] = []
    results_by_case_id: dict[int, CaseResult] = {}

    async def run_cases() -> None:
        workflow = await load_tested_workflow(context, request.workflow_id, request.hotfix_operations)
        async with copies.defer_deletion(context.n8n, open_case_runner(context, workflow)) as runner:
            plans.append(runner.plan)
            cases.extend(await _build_cases(context, runner, request))
            async for result in runner.run_cases(cases, deadline):
                results_by_case_id[id(result.case)] = result

    try:
        await run_until_deadline(run_cases(), deadline + GRACE_SECONDS)
    except CaseRejectedError as error:
        if not (cases and id(cases[0]) in results_by_case_id):
            raise
        stop_reason = str(error)
    results = [results_by_case_id[key] for key in takewhile(results_by_case_id.__contains__, map(id, cases))]
    if not results:
        raise N8nwrightError(f"{timeout_message} n8n is busy, or kept no record of it.")
    execution_ids = []
    for result in results:
        if result.execution["status"] == "canceled":
            message = f"{timeout_message} Look for a long loop or slow code. A node with a mock is not run."
            result.execution["data"]["resultData"]["error"] = {"message": message}
        is_stored = await asyncio.to_thread(store_executions, context, result)
        execution_ids.append(result.execution["id"] if is_stored else None)
    return MockTest(plans[0], results, execution_ids, stop_reason if len(results) < len(cases) else None)


def store_executions(context: Context, result: CaseResult) -> bool:
    """Store the executions of `result` redacted, and return whether its own was stored."""
    secrets = collect_case_secrets(result, context.n8n.secrets)
    # The store keeps the newest files, so the caller's execution is written last.
    executions = [*(execution for _, execution in result.sub_executions[-20:]), result.execution]
    outcomes = [
        local_store.store_execution(context.n8n, redact_secrets(execution, secrets)) for execution in executions
    ]
    return outcomes[-1]


async def _build_cases(context: Context, runner: CaseRunner, request: MockTestRequest) -> list[WorkflowCase]:
    trigger_name = runner.select_trigger(request.trigger_name)
    explicit_mocks = [_merge_explicit_mocks(runner, request.pin_data or {}, mocks) for mocks in request.cases]
    default_mocks = await _generate_mocks(context, runner.plan, trigger_name) if request.pin_data is None else {}
    return [_build_case(trigger_name, default_mocks, mocks) for mocks in explicit_mocks]


def _build_case(trigger_name: str, default_mocks: MocksByKey, explicit_mocks: MocksByKey) -> WorkflowCase:
    # An explicit mock replaces the recorded ones of every call, and a mock inside a sub-workflow makes that run.
    explicit_keys = set(map(remove_call_indexes, explicit_mocks))
    mocks = {
        key: runs
        for key, runs in default_mocks.items()
        if not any(f"{explicit_key}/".startswith(f"{remove_call_indexes(key)}/") for explicit_key in explicit_keys)
    } | explicit_mocks
    trigger_output = next(iter(mocks.pop(trigger_name, ())), None)
    if trigger_output and trigger_output.error is not None:
        raise N8nwrightError(f"mocks gives an error to the trigger '{trigger_name}', which can only have items.")
    return WorkflowCase(trigger_name, trigger_output, mocks)


def _merge_explicit_mocks(runner: CaseRunner, pin_data: Mapping[str, list[JsonObject]], mocks: Mocks) -> MocksByKey:
    """Return `pin_data` and `mocks` as mocks, after checking them against the workflow."""
    plan = runner.plan
    if duplicates := pin_data.keys() & mocks.keys():
        raise N8nwrightError(f"'{min(duplicates)}' is in both pinData and mocks. Keep one.")
    mocked_nodes = {
        sub_plan.prefix + name: mocked
        for sub_plan in plan.iter_plans()
        for name, mocked in sub_plan.mocked_nodes.items()
    }
    nodes, subnode_names = index_nodes_by_name(plan.workflow), graph.find_subnode_names(plan.workflow)
    unused_names = {name for name, node in nodes.items() if node.get("disabled") or name in subnode_names}
    for key, runs in mocks.items():
        if not runs:
            raise N8nwrightError(f"mocks has no entry for '{key}'. For a run without output, use [{{\"items\": []}}].")
        if key in unused_names:
            raise N8nwrightError(f"mocks names '{key}', which is disabled or a sub-node, so it has no run of its own.")
        mocked = mocked_nodes.get(runner.resolve_node_key(key))
        if mocked and (output_count := max(len(run.outputs) for run in runs)) > mocked.output_count:
            raise N8nwrightError(
                f"mocks has outputIndex {output_count - 1} for '{key}', whose last output is {mocked.output_count - 1}."
            )
    for key in pin_data:
        runner.resolve_node_key(key, "pinData")
    pinned = {key: [MockRun.from_items(items)] for key, items in pin_data.items() if key not in unused_names}
    return {**pinned, **mocks}


async def _generate_mocks(context: Context, plan: WorkflowPlan, trigger_name: str) -> MocksByKey:
    """Return the runs of the last successful execution, and a sample for each other node that has a schema."""
    mocks = await _load_recorded_mocks(context, plan, trigger_name)
    for trigger in list_triggers(plan.workflow):
        if trigger.kind in {"manual", "schedule"}:
            mocks.pop(trigger.name, None)
        elif trigger.name == trigger_name and trigger.name not in mocks and trigger.kind != "form":
            mocks[trigger.name] = [MockRun([[{"json": trigger.build_output_item({})}]])]
    for sub_plan in plan.iter_plans():
        names = [name for name in sub_plan.mocked_nodes if sub_plan.prefix + name not in mocks]
        for name, schema in (await load_output_schemas(context, sub_plan.workflow, names)).items():
            if isinstance(sample := generate_sample(schema), dict):
                mocks[sub_plan.prefix + name] = [MockRun([[{"json": sample}]], is_per_item=True)]
    insert_keys = {
        sub_plan.prefix + name
        for sub_plan in plan.iter_plans()
        for name, mocked in sub_plan.mocked_nodes.items()
        if is_row_insert(mocked)
    }
    return {key: runs for key, runs in mocks.items() if remove_call_indexes(key) not in insert_keys}


async def _load_recorded_mocks(context: Context, plan: WorkflowPlan, trigger_name: str) -> MocksByKey:
    if not (execution := await context.access.get_last_successful_execution(plan.workflow["id"])):
        return {}
    recording = await load_recording(context.access, execution)
    mocks: MocksByKey = dict(build_recorded_mocks(recording, plan))
    with suppress(UnusableRecordingError):
        case = build_recorded_case(recording, plan)
        if case.trigger_name == trigger_name and case.trigger_output:
            mocks[trigger_name] = [case.trigger_output]
    if get_json_size([(run.outputs, run.inputs) for runs in mocks.values() for run in runs]) <= _MAX_REUSED_BYTES:
        return mocks
    return {key: [_truncate_run(run) for run in runs[:_MAX_REUSED_ITEMS]] for key, runs in mocks.items()}


def _truncate_run(run: MockRun) -> MockRun:
    # Empty `inputs` match no item, but still drop the output items whose input item was truncated.
    return replace(run, outputs=[items[:_MAX_REUSED_ITEMS] for items in run.outputs], inputs=[])
