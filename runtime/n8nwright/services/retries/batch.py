"""Retry the selected failures one at a time, oldest first, until they are done, keep failing, or time runs out."""

import asyncio
import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cache, partial

from n8nwright.common.concurrency import prefetch
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import truncate_text
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node, is_inherited_task
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import ApiError, N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.api.executions import UNFINISHED_STATUSES
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.n8n.requests import build_path
from n8nwright.services.access.policy import ACCESS_HINT, AccessDeniedError
from n8nwright.services.context import Context
from n8nwright.services.executions import retry
from n8nwright.services.executions.deadlines import Deadlines, PreparationTimeoutError
from n8nwright.services.retries import records, recovery
from n8nwright.services.retries import selection as selections
from n8nwright.services.retries.displacement import displace_draft, fetch_restored_workflow
from n8nwright.services.retries.index import RetryIndex, trim_execution
from n8nwright.services.retries.selection import RetrySelection, RetryVersion, SkippedRetryError
lazy from n8nwright.services.retries.completed_writes import iter_completed_writes
lazy from n8nwright.services.retries.resend import MANUAL_RECOVERY_HINT, Resend, find_resent_execution
lazy from n8nwright.services.workflow_tests.recorded_cases import load_recording

MAX_CONSECUTIVE_FAILURES = 5
# No retry starts later than this after the call began, so that its result fits in the reply.
_LAST_START_SECONDS = 38
_PROGRESS_INTERVAL_SECONDS = 1
# Most retries respond sooner, and polling would only add load to n8n.
_POLL_SECONDS = 3
_MAX_DRAFT_CHECK_AGE_SECONDS = 0.05
# Retries of the stored graph cannot run a draft, so a change to the workflow only has to stop them soon.
_CHECK_INTERVAL_SECONDS = 1
_MAX_ERROR_BYTES = 160
_RECORDED_INPUT_NOTE = (
    "A retry reuses the failed node's recorded input. For a fix in an earlier node, pass fromTrigger."
)
_TIME_LIMIT_REASON = "The time limit of one call was reached."

# The ID of a failed execution, and the task that reads its tree.
type _TreeRead = tuple[str, asyncio.Task[retry.RetryTree]]


class BatchStoppedError(N8nwrightError):
    """No further retry may start in this call."""


@dataclass(frozen=True)
class RetryOptions:
    """How each selected failure is recovered."""

    version: RetryVersion
    max_per_minute: int
    # Whether the published graph replaces a pending draft of the selected workflow during the retries.
    displaces_draft: bool = False
    # Whether the trigger's input is sent again, and the nodes whose completed writes that may repeat.
    is_from_trigger: bool = False
    repeatable_names: Collection[str] = ()
    # Whether the failures are recorded as recovered, and nothing runs.
    marks_recovered: bool = False


@dataclass
class BatchResult:
    """The outcome of a bulk retry. Each retry tree is counted once."""

    recovered_count: int = 0
    already_recovered_count: int = 0
    # In a dry run, those that would be marked.
    marked_count: int = 0
    # How often each node ran in the successful retries, or None if n8n did not return the data of one.
    node_run_counts: Counter[str] | None = field(default_factory=Counter)
    # In a dry run, the failures that would be retried, by error.
    planned: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # The retries that failed, or the failures that n8n refused to retry, by error.
    failed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # The failures that were not retried, by reason.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # The retries that are running or waiting.
    unfinished_ids: list[str] = field(default_factory=list)
    # The failures for which a retry was sent and its outcome is unknown.
    unknown_ids: list[str] = field(default_factory=list)
    # The number of failures that were not examined, and the start time of the first.
    remaining_count: int = 0
    next_started_at: str | None = None
    stop_reason: str | None = None
    notes: list[str] = field(default_factory=list)


async def retry_executions(context: Context, selection: RetrySelection, options: RetryOptions) -> BatchResult:
    """Retry each failure in `selection` that is neither recovered nor being retried. A dry run only selects them."""
    _require_valid_options(selection, options)
    if options.is_from_trigger:
        context.require_tool("execute_workflow")
    batch = _Batch(context, selection, options)
    try:
        async with asyncio.timeout(_LAST_START_SECONDS):
            failures = await batch.load_failures()
    except TimeoutError:
        raise N8nwrightError(
            f"Listing the runs took over {_LAST_START_SECONDS} s, so nothing was retried. Pass a workflowId or a later "
            "startedAfter."
        ) from None
    if options.is_from_trigger or not (options.displaces_draft and selection.workflow_id and failures):
        await batch.process_failures(failures)
        return batch.result
    async with displace_draft(context.access, selection.workflow_id) as displacement:
        batch.workflows[selection.workflow_id] = displacement.workflow
        await batch.process_failures(failures)
        displacement.has_pending_request = bool(batch.result.unknown_ids)
    batch.result.notes += displacement.notes
    return batch.result


def _require_valid_options(selection: RetrySelection, options: RetryOptions) -> None:
    if options.marks_recovered and (options.is_from_trigger or options.displaces_draft or not selection.execution_ids):
        problem = "markRecovered needs executionIds, and excludes fromTrigger and displaceDraft."
    elif options.is_from_trigger and options.version != "published":
        problem = 'fromTrigger runs only the version "published".'
    elif options.repeatable_names and not options.is_from_trigger:
        problem = "repeatWrites needs fromTrigger."
    elif options.displaces_draft and not (selection.workflow_id and options.version == "published"):
        problem = 'displaceDraft needs a workflowId, and the version "published".'
    else:
        return
    raise N8nwrightError(f"{problem} Nothing was retried.")


class _Batch:
    """The state of one call."""

    def __init__(self, context: Context, selection: RetrySelection, options: RetryOptions) -> None:
        self.context, self.access = context, context.access
        self.selection, self.options, self.interval_seconds = selection, options, 60 / options.max_per_minute
        self.requested_at, self.deadlines = time.time(), Deadlines.from_wait_seconds(None)
        self.latest_start_at = time.monotonic() + _LAST_START_SECONDS
        self.next_start_at, self.was_retry_sent = 0.0, False
        self.start_next_read: Callable[[], _TreeRead | None] = lambda: None
        self.result, self.consecutive_failure_count = BatchResult(), 0
        self.workflows: dict[str, Workflow] = {}
        self.indexes: dict[str, RetryIndex] = {}
        self.checked_at: dict[str, float] = {}

    async def load_failures(self) -> list[JsonObject]:
        """Return the first failure of each selected tree that is accessible and not known to be recovered."""
        if workflow_id := self.selection.workflow_id:
            self.workflows[workflow_id] = await fetch_restored_workflow(self.access, workflow_id)
        failures = await selections.list_first_failures(self.access, self.selection)
        workflow_ids = {failure["workflowId"] for failure in failures} - self.workflows.keys()
        restricted_ids = await self.access.find_restricted_ids(workflow_ids)
        failures = [failure for failure in failures if failure["workflowId"] not in restricted_ids]
        oldest_ids: dict[str, int] = {}
        for failure in failures:
            if not failure["retrySuccessId"]:
                root_id = int(_get_root_id(failure))
                oldest_ids[failure["workflowId"]] = min(root_id, oldest_ids.get(failure["workflowId"], root_id))
        for workflow_id, oldest_id in oldest_ids.items():
            self.indexes[workflow_id] = RetryIndex(self.access.n8n, workflow_id, oldest_id)
            await self.indexes[workflow_id].load_new_executions()
        open_failures: dict[str, JsonObject] = {}
        for first_failure in failures:
            if open_failure := await self._find_open_failure(first_failure):
                open_failures.setdefault(open_failure["id"], open_failure)
            else:
                self.result.already_recovered_count += 1
        return list(open_failures.values())

    async def _find_open_failure(self, failure: JsonObject) -> JsonObject | None:
        """Return `failure` or the failed resend that supersedes it, with the first start time. None means recovered."""
        workflow_id = failure["workflowId"]
        while not failure["retrySuccessId"]:
            root_id = _get_root_id(failure)
            last_id, record = records.find_last_tree(workflow_id, root_id)
            if records.get_success_id(self._list_retries(failure), record):
                break
            is_resent = last_id != root_id or (record and record.kind == "fromTrigger")
            if not (resent := is_resent and await find_resent_execution(self.access, workflow_id, root_id)):
                return failure
            if resent["status"] not in retry.FAILED_STATUSES:
                return None if resent["status"] == "success" else failure
            failure = trim_execution(resent) | {"startedAt": failure["startedAt"]}
        return None

    def _list_retries(self, failure: JsonObject) -> list[JsonObject]:
        return self.indexes[failure["workflowId"]].list_descendants(_get_root_id(failure))

    async def process_failures(self, failures: list[JsonObject]) -> None:
        """Process `failures` in order, and record in the result where and why that stopped."""
        result, next_progress_at, done_count = self.result, 0.0, 0
        read_scopes: deque[ExitStack] = deque()

        def start_read(failure: JsonObject) -> _TreeRead:
            execution_id = self._get_latest_failure_id(failure)
            read_scopes.append(ExitStack())
            return execution_id, read_scopes[-1].enter_context(prefetch(retry.load_tree(self.access, execution_id)))

        # Each failure is read while the one before it is retried. The duplicate check reads the newest state later.
        reads = map(start_read, failures)
        try:
            while current_read := self.start_next_read() if done_count else next(reads, None):
                self._require_no_stop()
                self.start_next_read = cache(partial(next, reads, None))
                # In a series of retries the read starts with the retry request, so that it does not delay the checks.
                if not self.was_retry_sent:
                    self.start_next_read()
                self.was_retry_sent = False
                if time.monotonic() >= next_progress_at:
                    next_progress_at = time.monotonic() + _PROGRESS_INTERVAL_SECONDS
                    await self.context.progress(f"{done_count} of {len(failures)}, {result.recovered_count} recovered")
                await self._process_failure(failures[done_count], *current_read)
                read_scopes.popleft().close()
                done_count += 1
        except N8nwrightError as error:
            result.stop_reason = _TIME_LIMIT_REASON if isinstance(error, PreparationTimeoutError) else str(error)
            result.remaining_count = len(failures) - done_count
            result.next_started_at = failures[done_count]["startedAt"]
        finally:
            for scope in read_scopes:
                scope.close()

    def _get_latest_failure_id(self, failure: JsonObject) -> str:
        failed_retries = [entry for entry in self._list_retries(failure) if entry["status"] in retry.FAILED_STATUSES]
        return str(max((entry["id"] for entry in (failure, *failed_retries)), key=int))

    def _require_no_stop(self) -> None:
        if self.result.unknown_ids:
            raise BatchStoppedError("The outcome of a retry is unknown. Check it in n8n, then call again.")
        if self.consecutive_failure_count >= MAX_CONSECUTIVE_FAILURES:
            raise BatchStoppedError(f"{MAX_CONSECUTIVE_FAILURES} retries in a row failed. Fix the cause first.")
        if max(time.monotonic(), self.next_start_at) > self.latest_start_at:
            raise BatchStoppedError(_TIME_LIMIT_REASON)

    async def _process_failure(
        self, failure: JsonObject, execution_id: str, tree_read: asyncio.Task[retry.RetryTree]
    ) -> None:
        """Retry `execution_id`, the latest failure of the tree of `failure`, if it matches, and record the outcome."""
        result = self.result
        try:
            await asyncio.sleep(max(0, self.next_start_at - time.monotonic()))
            started_at = time.monotonic()
            async with self.deadlines.limit_preparation():
                tree = await tree_read
                if (self.selection.error_text or self.selection.node_name) and not selections.matches_failure(
                    self.selection, selections.describe_failure(tree.execution, self.access.n8n.secrets)
                ):
                    return
                workflow = await self._require_failure(failure, tree)
            if self.options.marks_recovered:
                if not is_dry_run():
                    await recovery.mark_recovered(workflow["id"], tree.root_id)
                result.marked_count += 1
                return
            process_tree = self._process_resend if self.options.is_from_trigger else self._process_retry
            outcome = await process_tree(failure, tree, workflow, started_at)
        except retry.DuplicateRetryError as error:
            if error.is_recovered:
                result.already_recovered_count += 1
            else:
                result.skipped[f"Another retry {error.reason}"].append(execution_id)
        except retry.NotRetryableError as error:
            result.skipped[f"Its status is {error.status}, not a failure."].append(execution_id)
        except AccessDeniedError:
            result.skipped[f"It needs a workflow that is not available in MCP. {ACCESS_HINT}"].append(execution_id)
        except SkippedRetryError as error:
            result.skipped[str(error)].append(execution_id)
        except UnknownOutcomeError:
            result.unknown_ids.append(execution_id)
        except ApiError as error:
            if error.status == 404:
                result.skipped["n8n has deleted it."].append(execution_id)
            elif error.status in (401, 403, 429):
                raise
            else:
                self._record_failure(truncate_text(f"Not started: {error}", _MAX_ERROR_BYTES), execution_id)
        else:
            if outcome:
                await self._record_outcome(execution_id, outcome)
            else:
                result.planned[self._format_error(tree.execution)].append(execution_id)

    async def _require_failure(self, failure: JsonObject, tree: retry.RetryTree) -> Workflow:
        """Return the workflow of `tree`, or raise unless its execution is a failure of that workflow."""
        execution = tree.execution
        if execution["status"] not in retry.FAILED_STATUSES:
            raise retry.NotRetryableError(execution["id"], execution["status"])
        if (workflow_id := execution["workflowId"]) != failure["workflowId"]:
            raise SkippedRetryError("It ran in a copy of the workflow. Run the workflow again instead.")
        if workflow_id not in self.workflows:
            self.workflows[workflow_id] = await fetch_restored_workflow(self.access, workflow_id)
        if (workflow := self.workflows[workflow_id]).get("isArchived") and not self.options.marks_recovered:
            raise SkippedRetryError("Its workflow is archived.")
        return workflow

    async def _process_retry(
        self, failure: JsonObject, tree: retry.RetryTree, workflow: Workflow, started_at: float
    ) -> JsonObject | None:
        """Retry the execution of `tree` from its failed node. Return the new execution, or None in a dry run."""
        execution, outcome = tree.execution, None
        async with self.deadlines.limit_preparation():
            await selections.require_safe_retry(self.access, failure, execution, bool(self.selection.execution_ids))
            is_published_graph = await selections.has_published_graph(self.access.n8n, workflow, failure, execution)
            load_workflow = selections.should_load_workflow(
                workflow, execution, self.options.version, is_published_graph
            )
            await retry.require_retryable(self.access, execution, workflow, load_workflow)
            if is_dry_run():
                index = self.indexes[workflow["id"]]
                await retry.require_no_duplicate(self.access, tree, workflow, index, self.requested_at)
        if not is_dry_run():
            outcome = await self._retry_tree(tree, workflow, load_workflow, started_at)
        if load_workflow and not self.result.notes:
            self.result.notes += await self._build_recorded_input_notes(workflow, execution, outcome)
        return outcome

    async def _build_recorded_input_notes(
        self, workflow: Workflow, execution: JsonObject, outcome: JsonObject | None
    ) -> list[str]:
        """Return the notes for a retry of `execution` in `workflow` that ignores a fix, or that failed after one."""
        has_failed = outcome is not None and outcome["status"] == "error"
        if not (changed_names := selections.list_changed_earlier_nodes(workflow, execution)):
            is_newer_version = execution.get("workflowVersionId") != workflow["versionId"]
            return [_RECORDED_INPUT_NOTE] if is_newer_version and has_failed else []
        note = f"'{changed_names[0]}' has changed, but a retry of {execution['id']} keeps its old output."
        if outcome:
            return [note, "fromTrigger runs it again."] if has_failed else [note]
        recording = await load_recording(self.access, execution)
        write_names = dict.fromkeys(iter_completed_writes(recording, await self.context.get_catalog()))
        if not write_names:
            return [note, "fromTrigger runs it again."]
        return [
            note,
            f"fromTrigger would repeat the writes of {', '.join(map(repr, write_names))}.",
            MANUAL_RECOVERY_HINT,
        ]

    async def _process_resend(
        self, failure: JsonObject, tree: retry.RetryTree, workflow: Workflow, started_at: float
    ) -> JsonObject | None:
        """Send the trigger input of `tree` again. Return the new execution, or None in a dry run."""
        if failure["mode"] not in {"webhook", "retry"}:
            raise SkippedRetryError("fromTrigger needs a production run of a Webhook, Form or Chat trigger.")
        index, allowed_names = self.indexes[workflow["id"]], self.options.repeatable_names
        async with self.deadlines.limit_preparation():
            resend = await Resend.prepare(self.context, tree, workflow)
            if is_dry_run():
                await resend.require_no_duplicate(index, self.requested_at, allowed_names)
                return None
            await self._require_unchanged(workflow)
        outcome = await resend.send_once(index, self.requested_at, allowed_names, self.deadlines)
        self.next_start_at = started_at + self.interval_seconds
        return outcome

    async def _retry_tree(
        self, tree: retry.RetryTree, workflow: Workflow, load_workflow: bool, started_at: float
    ) -> JsonObject:
        """Retry the execution of `tree`, and return the new execution."""
        index, early_check = self.indexes[workflow["id"]], None

        async def send_retry() -> JsonObject:
            # n8n loads the draft at the time of the request, so that is checked directly before it.
            if load_workflow:
                if not early_check or await early_check + _MAX_DRAFT_CHECK_AGE_SECONDS < time.monotonic():
                    await self._require_unchanged(workflow)
            elif self.checked_at.get(workflow["id"], -math.inf) + _CHECK_INTERVAL_SECONDS < time.monotonic():
                await self._require_unchanged(workflow)
            self.next_start_at, self.was_retry_sent = started_at + self.interval_seconds, True
            self.start_next_read()
            return await self._send_retry(tree.execution["id"], load_workflow)

        with ExitStack() as scope:
            if load_workflow and index.can_probe():  # The duplicate check is then one request, which this overlaps.
                early_check = scope.enter_context(prefetch(self._require_unchanged(workflow)))
            outcome = await retry.retry_tree(
                self.access,
                tree,
                workflow,
                index,
                self.requested_at,
                send_retry,
                self.deadlines,
                self.context.progress,
                _POLL_SECONDS,
            )
        index.register_own_retry(int(outcome["id"]), started_at)
        return outcome

    async def _require_unchanged(self, workflow: Workflow) -> float:
        """Raise if n8n has another state of `workflow`, and return the `time.monotonic` value of the check."""
        newest = await self.access.get_workflow(workflow["id"])
        if any(newest.get(name) != workflow.get(name) for name in ("versionId", "activeVersionId", "isArchived")):
            raise BatchStoppedError(f"Workflow {workflow['id']} was changed during the call. Call again.")
        self.checked_at[workflow["id"]] = time.monotonic()
        return self.checked_at[workflow["id"]]

    async def _send_retry(self, execution_id: str, load_workflow: bool) -> JsonObject:
        response: JsonObject = await self.access.n8n.request_public_api(
            "POST", build_path("/executions/{}/retry", execution_id), body={"loadWorkflow": load_workflow}
        )
        if response["status"] != "success":
            await self.access.redact_restricted_errors([response])
        return response

    async def _record_outcome(self, execution_id: str, outcome: JsonObject) -> None:
        status, retry_id = outcome["status"], str(outcome["id"])
        if status == "success":
            self.result.recovered_count += 1
            await self._count_node_runs(outcome)
            self.consecutive_failure_count = 0
        elif status in (*UNFINISHED_STATUSES, "waiting"):
            self.result.unfinished_ids.append(retry_id)
        elif status in retry.FAILED_STATUSES:
            outcome = await self._load_tasks(outcome)
            has_data = outcome.get("data") and outcome.get("workflowData")
            self._record_failure(self._format_error(outcome) if has_data else f"It ended as {status}.", retry_id)
        else:
            self.result.unknown_ids.append(execution_id)

    async def _load_tasks(self, outcome: JsonObject) -> JsonObject:
        """Return `outcome` with its tasks if possible. A list entry has none, and neither has a queue mode response."""
        if outcome["id"] and not get_tasks_by_node(outcome):
            with suppress(N8nwrightError, TimeoutError):
                async with self.deadlines.limit_call():
                    return await retry.find_execution(self.access, str(outcome["id"]), include_data=True) or outcome
        return outcome

    async def _count_node_runs(self, outcome: JsonObject) -> None:
        if (counts := self.result.node_run_counts) is None:
            return
        outcome = await self._load_tasks(outcome)
        if tasks_by_node := get_tasks_by_node(outcome):
            counts.update(
                name for name, tasks in tasks_by_node.items() for task in tasks if not is_inherited_task(outcome, task)
            )
        else:
            self.result.node_run_counts = None

    def _record_failure(self, message: str, execution_id: str) -> None:
        self.result.failed[message].append(execution_id)
        self.consecutive_failure_count += 1

    def _format_error(self, execution: JsonObject) -> str:
        diagnosis = selections.describe_failure(execution, self.access.n8n.secrets)
        parts = (diagnosis.get("nodeName"), diagnosis.get("httpCode"), diagnosis.get("error") or diagnosis.get("note"))
        return truncate_text(": ".join(filter(None, parts)), _MAX_ERROR_BYTES)


def _get_root_id(first_failure: JsonObject) -> str:
    return str(first_failure["retryOf"] or first_failure["id"])
