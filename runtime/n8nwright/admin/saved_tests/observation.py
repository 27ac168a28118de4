"""Run saved cases with a fixed clock, and compare what they did with what they expect."""

import difflib
import time
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import Any

from n8nwright.admin.saved_tests.case_file import format_yaml
from n8nwright.admin.saved_tests.model import Expectation
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow_tests.cases import CaseResult, WorkflowCase
from n8nwright.domain.workflow_tests.clock import freeze_clock, has_unfreezable_clock
from n8nwright.domain.workflow_tests.comparison import build_observation, compare_observations
from n8nwright.domain.workflow_tests.plan import WorkflowPlan
from n8nwright.domain.workflow_tests.secrets import collect_case_secrets
from n8nwright.errors import N8nwrightError
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests.runner import CaseRunner, open_case_runner
from n8nwright.services.workflow_tests.side_effects import needs_recording

_BATCH_TIMEOUT_SECONDS = 300


def _remove_static_data(plan: WorkflowPlan) -> WorkflowPlan:
    """Return `plan` without static data, which each production execution can change."""
    calls = {name: _remove_static_data(sub_plan) for name, sub_plan in plan.calls.items()}
    return replace(plan, workflow={**plan.workflow, "staticData": None}, calls=calls)


def open_saved_case_runner(context: Context, workflow: Workflow) -> AbstractAsyncContextManager[CaseRunner]:
    """Open a runner for `workflow` whose results depend on neither the time nor the instance's data."""
    return open_case_runner(
        context,
        workflow,
        lambda node: needs_recording(node) or has_unfreezable_clock(node),
        rewrite_plan=lambda plan: freeze_clock(_remove_static_data(plan)),
    )


async def run_batch(runner: CaseRunner, cases: list[WorkflowCase]) -> list[CaseResult]:
    """Return the results of `cases` in order. Raise if one of them has not ended at the timeout."""
    results = [result async for result in runner.run_cases(cases, time.monotonic() + _BATCH_TIMEOUT_SECONDS)]
    if len(results) < len(cases) or any(result.outcome["status"] == "canceled" for result in results):
        raise N8nwrightError(f"The cases did not end within {_BATCH_TIMEOUT_SECONDS} s, or were stopped in n8n.")
    return results


def observe_result(context: Context, result: CaseResult) -> JsonObject:
    """Return the redacted `outcome`, `response` and `effects` of `result`."""
    observation = redact_secrets(build_observation(result), collect_case_secrets(result, context.n8n.secrets))
    return {key: observation[key] for key in Expectation.model_fields}


def select_expected_parts(expectation: Expectation, observation: JsonObject) -> tuple[JsonObject, JsonObject]:
    """Return `expectation` as JSON, and the parts of `observation` that it mentions."""
    expected = expectation.model_dump(include=expectation.model_fields_set | {"outcome"})
    actual = {key: observation[key] for key in expected}
    for key, identifying_key in (("outcome", "status"), ("response", "statusCode")):
        # After a change of the status, the other fields explain it.
        if (
            expected.get(key)
            and actual[key]
            and expected[key].get(identifying_key) in (None, actual[key].get(identifying_key))
        ):
            actual[key] = {name: value for name, value in actual[key].items() if name in expected[key]}
    return expected, actual


def is_match(expected: Any, actual: Any) -> bool:
    """Return whether `actual` is `expected`, in which placeholders match their kind of value."""
    return not compare_observations({"effects": {}, "value": expected}, {"effects": {}, "value": actual})


def keep_matching_values(expected: Any, actual: Any, replacement: Any) -> Any:
    """Return `replacement`, which has the shape of `actual`, with the parts of `expected` that `actual` matches."""
    if is_match(expected, actual):
        return expected
    if isinstance(expected, dict) and isinstance(actual, dict) and isinstance(replacement, dict):
        return {
            key: keep_matching_values(expected[key], actual[key], replacement[key])
            if key in expected
            else replacement[key]
            for key in expected | actual
            if key in actual
        }
    if isinstance(expected, list) and isinstance(actual, list) and isinstance(replacement, list):
        return [*map(keep_matching_values, expected, actual, replacement, strict=False), *replacement[len(expected) :]]
    return replacement


def format_difference(expected: JsonObject, actual: JsonObject) -> str:
    """Return the unified diff of two observations, which is empty if they match."""
    displayed = keep_matching_values(expected, actual, actual)
    if displayed is expected:
        return ""
    before, after = (format_yaml(value).splitlines() for value in (expected, displayed))
    return "\n".join(difflib.unified_diff(before, after, "expected", "actual", n=6, lineterm=""))
