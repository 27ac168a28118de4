"""Build the redacted and bounded reply fields for the result of a test."""

import json
from collections import Counter
from functools import partial

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import estimate_json_size, get_json_size, truncate_json
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow.model import STICKY_NOTE
from n8nwright.domain.workflow.triggers import RESPOND
from n8nwright.domain.workflow_tests import graph
from n8nwright.domain.workflow_tests.cases import CaseResult, Effect
from n8nwright.domain.workflow_tests.missing_fields import find_missing_fields
from n8nwright.domain.workflow_tests.plan import WorkflowPlan
from n8nwright.domain.workflow_tests.secrets import collect_case_secrets
from n8nwright.services.context import Context
from n8nwright.services.executions.results import build_execution_result, format_response
from n8nwright.services.workflow_tests.mock_tests import MockTest

_MAX_EFFECTS_BYTES = 12_000
_MAX_EFFECT_BYTES = 3_000
_MAX_FINDINGS = 20


async def build_case_report(context: Context, plan: WorkflowPlan, result: CaseResult) -> JsonObject:
    """Return the reply fields that describe `result`, without those that would be empty."""
    size_bytes = estimate_json_size([execution for _, execution in result.list_executions()])
    catalog = await context.get_catalog()
    secrets = await run_in_thread_if_large(size_bytes, partial(collect_case_secrets, result, context.n8n.secrets))
    details = await run_in_thread_if_large(size_bytes, partial(_describe_result, plan, result, catalog, secrets))
    outcome = await build_execution_result(context, result.execution, secrets)
    return {**outcome, **{key: value for key, value in details.items() if value}}


async def build_cases_report(context: Context, test: MockTest) -> JsonObject:
    """Return the reply fields for several cases: a short report of each, and the nodes that none reached."""
    cases: list[JsonObject] = []
    unreached_keys: dict[str, None] = {}
    reached_keys: set[str] = set()
    for result, execution_id in zip(test.results, test.execution_ids, strict=True):
        report = await build_case_report(context, test.plan, result)
        unreached_keys |= dict.fromkeys(report.pop("nodesNotReached", ()))
        reached_keys |= report.pop("itemCounts", {}).keys()
        report.pop("mockedNodes", None)
        last_run = ExecutionView(result.execution).last_node_run
        # The caller has supplied a mock's output, and `response` has that of Respond to Webhook.
        if last_run and (last_run.name in result.mocked_keys or last_run.node["type"] == RESPOND):
            report = {key: value for key, value in report.items() if key not in {"output", "outputCount", "truncated"}}
        status = result.execution["status"]
        # A case is often meant to end early, so where and why it did is enough.
        if status == "success" and (diagnosis := report.get("diagnosis")) and "error" not in diagnosis:
            report["diagnosis"] = {key: diagnosis[key] for key in ("nodeName", "note") if key in diagnosis}
        cases.append({"executionId": execution_id, "status": status, "lastNode": last_run and last_run.name, **report})
    keys = [key for key in unreached_keys if key not in reached_keys]
    return combine_case_reports(cases, test.stop_reason) | ({"nodesNotReached": keys} if keys else {})


def combine_case_reports(cases: list[JsonObject], stop_reason: str | None) -> JsonObject:
    """Return the reply fields for the reports `cases`. With a `stop_reason`, later cases have no report."""
    statuses = [*(case["status"] for case in cases), "canceled" if stop_reason else "success"]
    fields: JsonObject = {
        "executionId": None,
        "status": next((status for status in statuses if status != "success"), "success"),
        "cases": cases,
    }
    if stop_reason:
        fields["error"] = f"Only the first {len(cases)} cases have a result. {stop_reason}"
    elif failed_case := next((case for case in cases if "error" in case), None):
        fields["error"] = f"cases[{cases.index(failed_case)}]: {failed_case['error']}"
    return fields


def _describe_result(plan: WorkflowPlan, result: CaseResult, catalog: Catalog, secrets: list[str]) -> JsonObject:
    plans = {sub_plan.prefix: sub_plan for sub_plan in plan.iter_plans()}
    findings: dict[tuple[str, str], JsonObject] = {}
    item_counts: Counter[str] = Counter()
    for prefix, execution in result.list_executions():
        view = ExecutionView(execution)
        for node_run in view.node_runs:
            item_counts[prefix + node_run.name] += sum(map(len, node_run.list_outputs()))
        pinned_names = {name for name in view.tasks if prefix + name in result.mocked_keys} - {
            name for name, mocked in plans[prefix].mocked_nodes.items() if mocked.parameters is not None
        }
        for finding in find_missing_fields(view, catalog, pinned_names - plans[prefix].calls.keys()):
            node_key = prefix + finding["nodeName"]
            findings.setdefault((node_key, finding["path"]), {**finding, "nodeName": node_key})
    effects, omitted_count = summarize_effects(result.effects, secrets)
    is_trigger_empty = not result.case.trigger_output and not any(item["json"] for item in _list_trigger_items(result))
    return {
        "effects": effects,
        "omittedEffectCount": omitted_count,
        "findings": list(findings.values())[:_MAX_FINDINGS],
        "response": result.response and format_response(result.response, secrets),
        "itemCounts": dict(item_counts),
        "nodesNotReached": list_unreached_keys(plan, result),
        "mockedNodes": result.mocked_keys,
        "nodesGivenEmptyItem": [result.case.trigger_name] * is_trigger_empty + result.placeholder_keys,
    }


def summarize_effects(effects: list[Effect], secrets: list[str]) -> tuple[list[JsonObject], int]:
    """Return the distinct `effects` that fit the size limit, redacted, and the number of the others.

    Every node's first effect takes precedence over any node's second.
    """
    counts = Counter((node_key, json.dumps(payload)) for node_key, payload in effects)
    distinct_counts: Counter[str] = Counter()
    ranked = []
    for index, (node_key, text) in enumerate(counts):
        ranked.append((distinct_counts[node_key], index, node_key, text))
        distinct_counts[node_key] += 1
    max_effect_bytes = max(300, min(_MAX_EFFECT_BYTES, _MAX_EFFECTS_BYTES // max(len(distinct_counts), 1) - 100))
    entries, remaining_bytes = {}, _MAX_EFFECTS_BYTES
    for _, index, node_key, text in sorted(ranked):
        payload = truncate_json(redact_secrets(json.loads(text), secrets), max_effect_bytes)
        repeat_count = counts[node_key, text]
        summary = {"nodeName": node_key, "sent": payload, **({"count": repeat_count} if repeat_count > 1 else {})}
        if (remaining_bytes := remaining_bytes - get_json_size(summary)) < 0:
            break
        entries[index] = summary
    listed_count = sum(summary.get("count", 1) for summary in entries.values())
    return [entries[index] for index in sorted(entries)], len(effects) - listed_count


def list_unreached_keys(plan: WorkflowPlan, result: CaseResult) -> list[str]:
    """Return the keys of the enabled nodes that did not run, except triggers, sub-nodes and those of uncalled plans."""
    executions = result.list_executions()
    reached = {prefix + name for prefix, execution in executions for name in get_tasks_by_node(execution)}
    called_prefixes, keys = {prefix for prefix, _ in executions}, []
    for sub_plan in plan.iter_plans():
        skipped_names = {*graph.find_subnode_names(sub_plan.workflow), *sub_plan.trigger_names}
        keys += [
            sub_plan.prefix + node["name"]
            for node in (sub_plan.workflow["nodes"] if sub_plan.prefix in called_prefixes else ())
            if not (node.get("disabled") or node["type"] == STICKY_NOTE or node["name"] in skipped_names)
        ]
    return [key for key in keys if key not in reached]


def _list_trigger_items(result: CaseResult) -> list[JsonObject]:
    trigger_run = ExecutionView(result.execution).get_node_run(result.case.trigger_name)
    return trigger_run.get_output_items(0) if trigger_run else []
