"""Replay recorded executions through a draft, and compare it with the version that ran them."""

import asyncio
import json
import math
import re
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, Collection, Iterable, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass, field
from itertools import batched

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.migrations.recordings import upgrade_recording
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow.model import Workflow, index_nodes_by_name
from n8nwright.domain.workflow_tests.cases import CaseResult, WorkflowCase
from n8nwright.domain.workflow_tests.clock import freeze_clock
from n8nwright.domain.workflow_tests.comparison import (
    Change,
    build_observation,
    compare_observations,
    mask_volatile_values,
)
from n8nwright.domain.workflow_tests.configuration import describe_configuration
from n8nwright.domain.workflow_tests.coverage import iter_uncompared_calls
from n8nwright.domain.workflow_tests.node_outputs import collect_node_outputs
from n8nwright.domain.workflow_tests.recordings import (
    Recording,
    UnusableRecordingError,
    build_recorded_case,
    match_recorded_names,
)
from n8nwright.domain.workflow_tests.secrets import collect_case_secrets
from n8nwright.errors import LimitExceededError, N8nwrightError
from n8nwright.n8n.api.executions import ExecutionFilter
from n8nwright.services.context import Context
from n8nwright.services.executions import listing
from n8nwright.services.workflow_tests.recorded_cases import fetch_recording
from n8nwright.services.workflow_tests.runner import BATCH_SIZE, CaseRunner, open_case_runner
from n8nwright.services.workflow_tests.side_effects import needs_recording

MAX_REPLAYED_EXECUTIONS = 100
_MAX_SCANNED_EXECUTIONS = 2_000
_TEST_MODES = {"manual", "evaluation"}
# What can make two runs of the same case differ. A false match costs one more execution for each changed case.
_VOLATILE_SOURCE = re.compile(
    r"[rR]andom|[uU]uid|UUID|crypto|\bsecrets\b|_now\b|_today\b|[$_]execution"
    r"|\bDate\b|[dD]ate[tT]ime|\bimport time\b"
)


@dataclass(frozen=True)
class ReplayedExecution:
    """The comparison for one recorded execution. The observations are not redacted; `secrets` lists what to hide."""

    execution_id: str
    before: JsonObject = field(default_factory=dict)
    after: JsonObject = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    # Why the comparison is incomplete. `changes` then covers only what ran.
    uncovered_reason: str | None = None


async def list_replayable_ids(context: Context, workflow_id: str, limit: int) -> list[str]:
    """Return the ids of the latest `limit` finished production executions of the accessible `workflow_id`."""
    execution_ids: list[str] = []
    scanned_count = 0
    async for page in listing.iter_execution_pages(context.n8n, ExecutionFilter(workflow_id, ["success", "error"])):
        execution_ids += [str(execution["id"]) for execution in page if execution["mode"] not in _TEST_MODES]
        if len(execution_ids) >= limit or (scanned_count := scanned_count + len(page)) >= _MAX_SCANNED_EXECUTIONS:
            break
    return execution_ids[:limit]


async def replay_executions(
    context: Context,
    draft: Workflow,
    execution_ids: Sequence[str],
    deadline: float = math.inf,
    observed_names: Collection[str] = (),
) -> AsyncGenerator[ReplayedExecution]:
    """Yield the comparison of `draft`, which need not be saved, for each of `execution_ids` that ends by `deadline`.

    Iterate under `contextlib.aclosing`, which deletes the copies. Raise `CaseRejectedError` if n8n refuses a case.
    The `outputs` of the nodes `observed_names` are compared too, for those that run and are not mocked.
    Their configuration is not.
    """
    if len(execution_ids) > MAX_REPLAYED_EXECUTIONS:
        raise LimitExceededError(
            f"A replay takes at most {MAX_REPLAYED_EXECUTIONS} executions.", limit=MAX_REPLAYED_EXECUTIONS
        )
    async with AsyncExitStack() as stack:
        draft_runner = await stack.enter_async_context(
            open_case_runner(context, draft, needs_recording, rewrite_plan=freeze_clock)
        )
        replay = _Replay(context, draft_runner, stack, deadline, observed_names, await context.get_catalog())
        # The login runs one case at a time, and a small batch loses little at the deadline.
        batch_size = 2 if context.n8n.has_login else BATCH_SIZE
        for index, batch in enumerate(batched(execution_ids, batch_size, strict=False)):
            if time.monotonic() >= deadline:
                return
            await context.progress(f"Replayed {index * batch_size} of {len(execution_ids)} executions")
            async with aclosing(replay.replay_batch(batch)) as comparisons:
                async for comparison in comparisons:
                    yield comparison


@dataclass
class _Version:
    """The workflow and sub-workflows that ran an execution, by the prefix of their node keys."""

    workflows: dict[str, Workflow]
    runner: CaseRunner


@dataclass
class _Replay:
    context: Context
    draft_runner: CaseRunner
    stack: AsyncExitStack
    deadline: float
    observed_names: Collection[str]
    catalog: Catalog
    versions: list[_Version] = field(default_factory=list)

    async def replay_batch(self, execution_ids: Sequence[str]) -> AsyncGenerator[ReplayedExecution]:
        draft_plan = self.draft_runner.plan
        fetches = (
            fetch_recording(self.context.access, draft_plan.workflow["id"], execution_id)
            for execution_id in execution_ids
        )
        recordings, draft_cases = {}, {}
        for execution_id, fetched in zip(
            execution_ids, await asyncio.gather(*fetches, return_exceptions=True), strict=True
        ):
            try:
                if isinstance(fetched, BaseException):
                    raise fetched
                draft_cases[execution_id] = build_recorded_case(
                    upgrade_recording(fetched, draft_plan.workflow), draft_plan
                )
                recordings[execution_id] = fetched
            except UnusableRecordingError as error:
                yield ReplayedExecution(execution_id, uncovered_reason=error.reason)
        # The draft runs between two runs of the recorded version, so a clock value that it alone sees cannot occur.
        baselines = await self._run_recorded_versions(recordings)
        drafts = await self._run_cases(self.draft_runner, {key: draft_cases[key] for key in baselines})
        pending = {}
        for execution_id, draft_result in drafts.items():
            comparison = await asyncio.to_thread(
                self._compare_results, recordings[execution_id], baselines[execution_id], draft_result
            )
            if comparison.changes and _has_volatile_source(recordings[execution_id]):
                pending[execution_id] = recordings[execution_id]
            else:
                yield comparison
        for execution_id, repeated in (await self._run_recorded_versions(pending)).items():
            yield await asyncio.to_thread(
                self._compare_results, pending[execution_id], baselines[execution_id], drafts[execution_id], repeated
            )

    async def _run_recorded_versions(self, recordings: dict[str, Recording]) -> dict[str, CaseResult]:
        cases_by_runner: dict[CaseRunner, dict[str, WorkflowCase]] = defaultdict(dict)
        # A recording that called more sub-workflows defines a version that also serves the others.
        for execution_id in sorted(recordings, key=lambda key: -len(dict(recordings[key].iter_recordings()))):
            runner = await self._get_version_runner(recordings[execution_id])
            cases_by_runner[runner][execution_id] = build_recorded_case(recordings[execution_id], runner.plan)
        results: dict[str, CaseResult] = {}
        for runner, cases in cases_by_runner.items():
            results |= await self._run_cases(runner, cases)
        return {execution_id: results[execution_id] for execution_id in recordings if execution_id in results}

    async def _get_version_runner(self, recording: Recording) -> CaseRunner:
        workflows = {prefix: _get_recorded_workflow(recorded) for prefix, recorded in recording.iter_recordings()}
        for version in self.versions:
            if all(version.workflows.get(prefix) == workflow for prefix, workflow in workflows.items()):
                return version.runner
        # A recording has neither the project nor, reliably, the static data. Both sides use the current ones.
        current_fields = {key: self.draft_runner.plan.workflow.get(key) for key in ("shared", "staticData")}
        stored = {
            prefix: await self._restore_stored_parameters(recorded)
            for prefix, recorded in dict(recording.iter_recordings()).items()
        }
        runner = await self.stack.enter_async_context(
            open_case_runner(self.context, stored[""] | current_fields, needs_recording, stored, freeze_clock)
        )
        self.versions.append(_Version(workflows, runner))
        return runner

    async def _restore_stored_parameters(self, recording: Recording) -> Workflow:
        """Return the workflow of `recording`, from the version history if it has a node that the catalog lacks.

        n8n records every default value, and only the catalog can tell those from the values that the draft stores.
        """
        workflow = _get_recorded_workflow(recording)
        version_id = recording.view.execution.get("workflowVersionId")
        if version_id and not all(
            self.catalog.get_description(node["type"], node["typeVersion"]) for node in workflow["nodes"]
        ):
            with suppress(N8nwrightError):  # The version is pruned.
                _, version = await self.context.access.get_draft_and_version(workflow["id"], version_id)
                if index_nodes_by_name(version).keys() == recording.view.nodes.keys():
                    return {**workflow, "nodes": version["nodes"]}
        return workflow

    async def _run_cases(self, runner: CaseRunner, cases: dict[str, WorkflowCase]) -> dict[str, CaseResult]:
        execution_ids = {id(case): execution_id for execution_id, case in cases.items()}
        return {
            execution_ids[id(result.case)]: result
            async for result in runner.run_cases(cases.values(), self.deadline)
            if result.execution["status"] != "canceled"
        }

    def _observe_result(self, result: CaseResult) -> JsonObject:
        observation = build_observation(result)
        observation["configuration"] = {
            parent_key: {key: settings for key, settings in nodes.items() if key not in self.observed_names}
            for parent_key, nodes in describe_configuration(result, self.catalog).items()
        }
        if self.observed_names:
            observation["outputs"] = collect_node_outputs(result, self.observed_names)
        return observation

    def _compare_results(
        self, recording: Recording, baseline: CaseResult, draft: CaseResult, repeated: CaseResult | None = None
    ) -> ReplayedExecution:
        execution_id = recording.view.execution["id"]
        if baseline.uncovered_keys:
            reason = f"the version that ran takes another path now, to '{baseline.uncovered_keys[0]}'"
            return ReplayedExecution(execution_id, uncovered_reason=reason)
        before, after = self._observe_result(baseline), self._observe_result(draft)
        if repeated:
            before = mask_volatile_values(before, self._observe_result(repeated))
        before = _rename_nodes(before, match_recorded_names(recording, self.draft_runner.plan))
        # A node that only one side reaches is a change of the effects already.
        common_keys = before["configuration"].keys() & after["configuration"].keys()
        for observation in (before, after):
            configuration = observation["configuration"]
            observation["configuration"] = {key: nodes for key, nodes in configuration.items() if key in common_keys}
        changes, uncovered_reason = compare_observations(before, after), None
        if draft.uncovered_keys:
            uncovered_reason = f"'{draft.uncovered_keys[0]}' has no recording for its input"
            changes = list(filter(_is_independent_of_later_nodes, changes))
        elif call_key := next(iter_uncompared_calls(recording, baseline, draft), None):
            uncovered_reason = f"the sub-workflow of '{call_key}' was not compared; everything else was"
        secrets: Iterable[str] = self.context.n8n.secrets
        for result in (baseline, draft) if changes else ():
            secrets = collect_case_secrets(result, secrets)
        return ReplayedExecution(execution_id, before, after, changes, list(secrets), uncovered_reason)


def _is_independent_of_later_nodes(change: Change) -> bool:
    """Return whether `change` holds even though the draft stopped early."""
    section = (change.after_path or change.before_path or ("",))[0]
    return section == "configuration" or (section == "effects" and change.after_path is not None)


def _get_recorded_workflow(recording: Recording) -> Workflow:
    workflow = recording.view.workflow
    fields = {key: workflow.get(key) for key in ("name", "nodes", "connections", "settings")}
    return {"id": recording.view.execution["workflowId"], **fields}


def _has_volatile_source(recording: Recording) -> bool:
    return any(
        _VOLATILE_SOURCE.search(
            json.dumps([(node["type"], node.get("parameters")) for node in recorded.view.nodes.values()])
        )
        for _, recorded in recording.iter_recordings()
    )


def _rename_nodes(observation: JsonObject, new_keys: dict[str, str]) -> JsonObject:
    outcome = dict(observation["outcome"])
    if "nodeName" in outcome:
        outcome["nodeName"] = new_keys.get(outcome["nodeName"], outcome["nodeName"])

    def rename_keys(values_by_key: JsonObject) -> JsonObject:
        return {new_keys.get(key, key): value for key, value in values_by_key.items()}

    configuration = {key: rename_keys(nodes) for key, nodes in rename_keys(observation["configuration"]).items()}
    return observation | {
        "effects": rename_keys(observation["effects"]),
        "configuration": configuration,
        "outcome": outcome,
    }
