"""Run case files against the drafts of their workflows, with one copy for each workflow."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import batched
from pathlib import Path
from typing import Literal, NamedTuple

from n8nwright.admin.saved_tests import observation
from n8nwright.admin.saved_tests.case_file import CaseFile, CaseFileError, load_case_file, update_case_file
from n8nwright.common.json_values import JsonObject, ParameterPath
from n8nwright.domain.workflow_tests.cases import CaseResult, WorkflowCase
from n8nwright.domain.workflow_tests.comparison import mask_volatile_values
from n8nwright.domain.workflow_tests.plan import WorkflowPlan
from n8nwright.errors import ApiError, N8nwrightError, TransportError
from n8nwright.n8n.api.workflow_reads import find_ids_by_name
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests.reporting import list_unreached_keys
from n8nwright.services.workflow_tests.runner import BATCH_SIZE, CaseRunner
from n8nwright.services.workflow_tests.running_copy import CaseRejectedError

type CaseStatus = Literal["passed", "failed", "error", "updated"]


class CaseReport(NamedTuple):
    """The result of one case file. `detail` is a diff, or the message of an error."""

    path: Path
    workflow_name: str
    status: CaseStatus
    detail: str = ""


@dataclass
class SuiteRun:
    """One run of case files, and its results so far."""

    context: Context
    on_report: Callable[[CaseReport], None]
    accepts_results: bool = False
    reports: list[CaseReport] = field(default_factory=list)
    # By workflow name, the keys of the nodes that no case reached.
    unreached_keys: dict[str, list[str]] = field(default_factory=dict)
    _started_at: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    # An error that every later case would meet too, such as an execution limit.
    _fatal_error: N8nwrightError | None = None

    async def run_files(self, paths: list[Path]) -> None:
        """Run `paths`, and report each exactly once. Only the paths stay in memory between the batches."""
        paths_by_workflow: dict[str, list[Path]] = defaultdict(list)
        ids: dict[tuple[str, str | None], str] = {}
        for path in paths:
            try:
                file = load_case_file(path)
                if (reference := (file.case.workflow, file.case.workflow_id)) not in ids:
                    ids[reference] = await self._find_workflow_id(file)
                paths_by_workflow[ids[reference]].append(path)
            except N8nwrightError as error:
                self._report_error(path, "", error)
        for workflow_id, workflow_paths in paths_by_workflow.items():
            try:
                await self._run_workflow(workflow_id, workflow_paths)
            except N8nwrightError as error:
                reported_paths = {report.path for report in self.reports}
                for path in (path for path in workflow_paths if path not in reported_paths):
                    self._report_error(path, "", error)

    async def _find_workflow_id(self, file: CaseFile) -> str:
        """Return the workflow with the case's name, since ids differ between instances. The id resolves the rest."""
        if self._fatal_error:
            raise self._fatal_error
        name, workflow_id = file.case.workflow, file.case.workflow_id
        ids = await find_ids_by_name(self.context.n8n, name)
        if len(ids) == 1:
            return ids[0]
        if workflow_id in ids:
            return str(workflow_id)
        if ids:
            raise file.build_error(
                ("workflow",), f"Several workflows have this name. Set workflowId to one of {', '.join(ids)}."
            )
        try:
            return str((await self.context.access.get_workflow(workflow_id or name))["id"])
        except TransportError:
            raise
        except N8nwrightError:
            raise file.build_error(("workflow",), f"{self.context.n8n.url} has no workflow '{name}'.") from None

    async def _run_workflow(self, workflow_id: str, paths: list[Path]) -> None:
        if self._fatal_error:
            raise self._fatal_error
        draft = await self.context.access.get_workflow(workflow_id)
        name, coverage = draft["name"], _Coverage()
        async with observation.open_saved_case_runner(self.context, draft) as runner:
            for batch in batched(paths, BATCH_SIZE, strict=False):
                files, cases = [], []
                for path in batch:
                    try:
                        cases.append(self._build_case(runner, file := load_case_file(path)))
                        files.append(file)
                    except CaseFileError as error:
                        self._report_error(path, name, error)
                for file, result in zip(files, await observation.run_batch(runner, cases), strict=True):
                    coverage.add_result(runner.plan, result)
                    self._add_report(CaseReport(file.path, name, *await self._check_result(runner, file, result)))
        self.unreached_keys[name] = coverage.list_unreached_keys()

    def _build_case(self, runner: CaseRunner, file: CaseFile) -> WorkflowCase:
        location: ParameterPath = ("trigger",)
        try:
            trigger_name = runner.select_trigger(file.case.trigger)
            location = ("input",)
            if file.case.input and file.case.input.error is not None:
                raise N8nwrightError("A trigger can only have items.")
            for key in file.case.mocks:
                location = ("mocks", key)
                if runner.resolve_node_key(key) in runner.plan.trigger_names:
                    raise N8nwrightError("The items of a trigger belong in `input`.")
        except N8nwrightError as error:
            raise file.build_error(location, str(error)) from None
        return file.case.build_case(trigger_name, self._started_at)

    async def _check_result(self, runner: CaseRunner, file: CaseFile, result: CaseResult) -> tuple[CaseStatus, str]:
        observed = observation.observe_result(self.context, result)
        expected, actual = observation.select_expected_parts(file.case.expect, observed)
        if self.accepts_results and "expect" not in file.case.model_fields_set:
            expected, actual = {}, observed
        if not (difference := observation.format_difference(expected, actual)):
            return "passed", ""
        if not self.accepts_results:
            return "failed", difference
        [second] = await observation.run_batch(runner, [result.case])
        masked = mask_volatile_values(observed, observation.observe_result(self.context, second))
        fields: JsonObject = {} if file.case.now else {"now": self._started_at.isoformat()}
        accepted = observation.keep_matching_values(expected, actual, masked)
        update_case_file(file, fields | {"expect": accepted})
        return "updated", difference

    def _report_error(self, path: Path, workflow_name: str, error: N8nwrightError) -> None:
        is_rejected = isinstance(error, CaseRejectedError | ApiError) and error.status in {401, 429}
        if is_rejected or isinstance(error, TransportError):
            self._fatal_error = error
        self._add_report(CaseReport(path, workflow_name, "error", str(error)))

    def _add_report(self, report: CaseReport) -> None:
        self.reports.append(report)
        self.on_report(report)


@dataclass
class _Coverage:
    # By the prefix of each workflow that a case ran, the keys of its nodes that no such case reached.
    keys_by_prefix: dict[str, list[str]] = field(default_factory=dict)

    def add_result(self, plan: WorkflowPlan, result: CaseResult) -> None:
        unreached_keys, plans = list_unreached_keys(plan, result), {sub.prefix: sub for sub in plan.iter_plans()}
        for prefix, _ in result.list_executions():
            keys = self.keys_by_prefix.get(prefix, [prefix + node["name"] for node in plans[prefix].workflow["nodes"]])
            self.keys_by_prefix[prefix] = [key for key in keys if key in unreached_keys]

    def list_unreached_keys(self) -> list[str]:
        return [key for keys in self.keys_by_prefix.values() for key in keys]
