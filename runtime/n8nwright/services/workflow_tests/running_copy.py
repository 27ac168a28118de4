"""Create the temporary copy for a plan, send it batches of cases, and collect their executions.

With an API key, the copy is published and each case is a production execution. With the editor login, it stays
unpublished and each case is a manual execution, which n8n's test URL starts.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

import httpx

from n8nwright.common.concurrency import run_in_thread_if_large, run_shielded
from n8nwright.common.connection import get_endpoint_prefix
from n8nwright.common.json_values import JsonObject
from n8nwright.common.polling import PollingTimeoutError, wait_until
from n8nwright.common.truncation import truncate_text
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.triggers import Trigger, list_triggers
from n8nwright.domain.workflow_tests import entry, run_folding
from n8nwright.domain.workflow_tests.cases import CaseResult, WorkflowCase
from n8nwright.domain.workflow_tests.copy_builder import build_test_copy
from n8nwright.domain.workflow_tests.helper_nodes import format_helper_name
from n8nwright.domain.workflow_tests.plan import WorkflowPlan
from n8nwright.errors import ApiError, N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.api import execution_listing, execution_reads, executions, publishing, scopes, workflows
from n8nwright.n8n.api.publication_waits import wait_until_published
from n8nwright.n8n.api.webhooks.public_urls import record_webhook_url
from n8nwright.n8n.api.webhooks.webhook_responses import describe_response
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.n8n.requests import build_path
from n8nwright.services.context import Context
from n8nwright.services.workflows import copies

_SCOPES = ("workflow:delete", "execution:read", "execution:list")
_SCOPES_WITHOUT_LOGIN = (*_SCOPES, "workflow:activate", "workflow:deactivate")
_REQUEST_TIMEOUT_SECONDS = 3600
# The time after the last response in which an execution must be listed.
_LISTING_TIMEOUT_SECONDS = 5
_PROGRESS_INTERVAL_SECONDS = 1


class CaseRejectedError(N8nwrightError):
    """n8n or a proxy responded to the request for a case with `status`, and started no execution."""

    def __init__(self, status: int, detail: str) -> None:
        """Build the message from `status` and `detail`, the start of the response body."""
        advice = {
            413: " Use smaller mocks.",
            429: " An execution limit may be reached, so the request was not repeated. Tests with the editor login are "
            "manual executions, which do not count.",
        }
        super().__init__(f"n8n refused to start a test, with status {status} ({detail}).{advice.get(status, '')}")
        self.status = status
        self.detail = detail


@dataclass
class _Submission:
    case: WorkflowCase
    request: asyncio.Task[JsonObject | None]


@asynccontextmanager
async def open_running_copy(context: Context, plan: WorkflowPlan) -> AsyncIterator[RunningCopy]:
    """Create the copy for `plan`, yield it ready for cases, and delete it on exit."""
    n8n, original = context.n8n, plan.workflow
    required_scopes = _SCOPES if n8n.has_login else _SCOPES_WITHOUT_LOGIN
    await scopes.require_scopes(n8n, required_scopes, "A test runs in a temporary copy, which has to be deleted again")
    size_bytes = sum(model.estimate_size(sub_plan.workflow) for sub_plan in plan.iter_plans())
    definition = await run_in_thread_if_large(size_bytes, partial(build_test_copy, plan))
    async with AsyncExitStack() as stack:
        try:
            copy = await stack.enter_async_context(copies.create_temporary_copy(n8n, original, definition))
        except ApiError as error:
            if error.status not in {400, 403, 404} or not model.get_project_id(original):
                raise
            # A user with whom the workflow is shared cannot write to its project, but has a personal project.
            copy = await stack.enter_async_context(
                copies.create_temporary_copy(n8n, {"id": original["id"]}, definition)
            )
        if not n8n.has_login:
            activated = await publishing.activate_version(n8n, copy, copy["versionId"])
            await wait_until_published(n8n, copy, activated, is_temporary_copy=True)
            stack.push_async_callback(_unpublish_copy, n8n, copy["id"])
        yield RunningCopy(context, plan, copy)


async def _unpublish_copy(n8n: N8nClient, copy_id: str) -> None:
    """Remove the secret URL, even if the deletion is delayed. If this fails, deleting the copy tries again."""
    with suppress(N8nwrightError):
        await workflows.deactivate_workflow(n8n, copy_id)


@dataclass
class RunningCopy:
    """A stored copy that runs one batch of cases at a time."""

    context: Context
    plan: WorkflowPlan
    copy: Workflow
    _last_execution_id: int = 0
    _next_case_id: int = 0
    _entries: dict[str, Trigger] = field(init=False)

    def __post_init__(self) -> None:
        """Index the secret Webhook nodes by name."""
        self._entries = {trigger.name: trigger for trigger in list_triggers(self.copy)}

    async def run_batch(self, cases: list[WorkflowCase], deadline: float) -> AsyncIterator[CaseResult]:
        """Run `cases` concurrently, and yield their results in order. Executions are stopped at `deadline`.

        If a case could not be started, raise its error after the results of the others.
        """
        submissions = {
            case_id: _Submission(case, asyncio.create_task(self._send_case(case, case_id)))
            for case_id, case in enumerate(cases, self._next_case_id)
        }
        self._next_case_id += len(cases)
        requests = [submission.request for submission in submissions.values()]
        has_finished = False
        try:
            with suppress(PollingTimeoutError):
                listed = await self._wait_for_executions(requests, deadline)
                has_finished = True
        finally:
            for request in requests:
                request.cancel()
            if not has_finished:
                await run_shielded(self._stop_executions())
            await asyncio.gather(*requests, return_exceptions=True)
        if not has_finished:
            listed = await self._list_new_executions(None)
        if not all("data" in execution for execution in listed):
            listed = await execution_reads.fetch_latest_executions(self.context.n8n, self.copy["id"], len(listed))
        executions_by_case = self._group_executions(listed, list(submissions))
        errors = []
        for case_id, submission in submissions.items():
            request = submission.request
            if not request.cancelled() and (error := request.exception()):
                errors.append(error)
            elif case_executions := executions_by_case.pop(case_id, None):
                response = None if request.cancelled() else request.result()
                yield run_folding.build_case_result(self.plan, submission.case, case_executions, response)
            elif has_finished:
                errors.append(N8nwrightError("The test was sent, but n8n kept no record of it."))
        if errors:
            raise errors[0]

    async def _send_case(self, case: WorkflowCase, case_id: int) -> JsonObject | None:
        """Send `case` exactly once, and return the response that the caller of its trigger would get."""
        n8n, trigger = self.context.n8n, self._entries[format_helper_name(case.trigger_name, "entry")]
        path = trigger.build_path() or ""
        if n8n.has_login:
            body = {"triggerToStartFrom": {"name": trigger.name}}
            await n8n.request_editor_api("POST", build_path("/workflows/{}/run", self.copy["id"]), body=body)
            path = "/".join(["", *get_endpoint_prefix("webhook-test"), trigger.parameters["path"]])
        content = entry.encode_case(self.plan, case, case_id)
        request = n8n.transport.build_request("POST", path, {"Content-Type": "application/json"}, content)
        try:
            response = await n8n.transport.send_write(request, _REQUEST_TIMEOUT_SECONDS)
        except UnknownOutcomeError:
            return None
        if not _is_from_workflow(response):
            if response.status_code < 500:
                raise CaseRejectedError(response.status_code, truncate_text(response.text, 300))
            return None  # A gateway's error. The execution may have started.
        has_response = entry.get_response_parameters(self.plan, self.plan.mocked_nodes[case.trigger_name].node)
        return describe_response(response, response.content) if has_response else None

    async def _wait_for_executions(
        self, requests: list[asyncio.Task[JsonObject | None]], deadline: float
    ) -> list[JsonObject]:
        """Return the new executions once all have ended. They may have data.

        Raise `PollingTimeoutError` at `deadline`.
        """
        started_at = reported_at = active_at = responded_at = time.monotonic()
        listed: list[JsonObject] = []

        # While the copy has one execution at most, polling with data transfers it once and saves a request.
        include_data = self._next_case_id == 1 and not self.plan.calls

        async def list_executions() -> list[JsonObject]:
            nonlocal include_data
            if include_data:
                latest = await execution_reads.fetch_latest_executions(self.context.n8n, self.copy["id"], 1)
                if include_data := all(execution["mode"] != "integrated" for execution in latest):
                    return latest
            return await self._list_new_executions(None)

        async def is_finished() -> bool:
            nonlocal listed, reported_at, active_at, responded_at
            was_pending = not all(request.done() for request in requests)
            _, pending = await asyncio.wait(requests, timeout=_PROGRESS_INTERVAL_SECONDS)
            if (now := time.monotonic()) - reported_at >= _PROGRESS_INTERVAL_SECONDS:
                reported_at = now
                await self.context.progress(f"Running for {now - started_at:.0f} s")
            if was_pending:
                active_at = responded_at = now
            if pending:
                return False
            # A sub-workflow can outlast its caller. In this order, a status change cannot hide an execution.
            is_overdue = now - active_at > _LISTING_TIMEOUT_SECONDS
            listed = await list_executions()
            root_count = sum(execution["mode"] != "integrated" for execution in listed)
            is_complete = root_count >= sum(not request.exception() for request in requests)
            is_active = any(execution["status"] in executions.UNFINISHED_STATUSES for execution in listed)
            if not is_active and (self.plan.calls if is_complete else is_overdue):
                is_active = bool(await self._list_new_executions("running"))
                previous_count, listed = len(listed), await list_executions()
                is_active |= len(listed) != previous_count
            if is_active:
                active_at = now
            return not is_active and (is_complete or is_overdue)

        def get_interval(_: float) -> float:
            # n8n usually saves an execution just after its response.
            return min(0.005 + (time.monotonic() - responded_at) / 10, 0.5)

        await wait_until(is_finished, deadline - started_at, interval_seconds=get_interval)
        return listed

    async def _list_new_executions(self, status: str | None) -> list[JsonObject]:
        execution_filter, listed = executions.ExecutionFilter(self.copy["id"]), []
        async for page, _ in execution_listing.iter_status_pages(self.context.n8n, execution_filter, status, PAGE_SIZE):
            listed += (new := [execution for execution in page if int(execution["id"]) > self._last_execution_id])
            if len(new) < len(page):
                break
        return listed

    async def _stop_executions(self) -> None:
        """Stop what still runs, which deleting the copy would not do."""
        with suppress(N8nwrightError):
            for status in (None, "running"):
                await asyncio.gather(
                    *(
                        executions.stop_execution(self.context.n8n, str(execution["id"]))
                        for execution in await self._list_new_executions(status)
                        if execution["status"] in executions.UNFINISHED_STATUSES
                    )
                )

    def _group_executions(self, newest_first: list[JsonObject], case_ids: list[int]) -> dict[int, list[JsonObject]]:
        """Return the executions `newest_first` by case id, oldest first, for the cases whose own is there."""
        n8n, executions_by_case = self.context.n8n, defaultdict(list)
        for execution in reversed(newest_first):
            self._last_execution_id = max(self._last_execution_id, int(execution["id"]))
            # A stopped execution may have no data.
            case_id = run_folding.get_case_payload(execution).get("id", case_ids[0] if len(case_ids) == 1 else -1)
            executions_by_case[case_id].append(execution)
            if not n8n.has_login and (webhook_url := run_folding.get_entry_item(execution).get("webhookUrl")):
                for trigger in self._entries.values():
                    if webhook_url.endswith(trigger.parameters["path"]):
                        record_webhook_url(n8n, trigger, webhook_url)
        return {
            case_id: case_executions
            for case_id, case_executions in executions_by_case.items()
            if not run_folding.get_case_payload(case_executions[0]).get("prefix")
        }


def _is_from_workflow(response: httpx.Response) -> bool:
    """Return whether an execution sent `response`. Without the header, n8n sends 200 or 500 when one ends."""
    return entry.RESPONSE_HEADER in response.headers or response.status_code in {200, 500}
