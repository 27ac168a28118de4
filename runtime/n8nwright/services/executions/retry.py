"""Retry a failed execution without repeating work that another retry has done.

n8n accepts any number of retries of an execution, and also resumes one that is waiting or running. It sets
`retrySuccessId` only on the direct parent of a successful retry, and only if that retry is saved. The checks here
therefore cover the whole retry tree (the first failure and all retries that descend from it), and a local record
covers retries that n8n does not save or list.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Any

from n8nwright.common.concurrency import prefetch
from n8nwright.common.json_values import JsonObject
from n8nwright.common.polling import PollingTimeoutError, poll_while_pending, wait_until
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import ApiError, N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.api import executions, workflow_reads
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.n8n.transport import build_unknown_outcome_error
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.executions import lookup, waits
from n8nwright.services.executions.deadlines import Deadlines
from n8nwright.services.executions.retention import RetentionInspector
from n8nwright.services.retries import records
from n8nwright.services.retries.index import SMALL_PAGE_SIZE, RetryIndex, list_later_executions, may_wait
from n8nwright.services.retries.records import RetryRecord

type SendRetry = Callable[[], Coroutine[Any, Any, JsonObject]]

FAILED_STATUSES = {"error", "crashed", "canceled"}
# How long n8n may take to create an execution for a request whose response was lost.
LOST_RESPONSE_SECONDS = 3
_LOOKUP_INTERVAL_SECONDS = 0.5
_UNCONFIRMED_SECONDS = 60


class NotRetryableError(N8nwrightError):
    """The execution `execution_id` has a `status` other than a failure."""

    def __init__(self, execution_id: str, status: str) -> None:
        """Build the message from `execution_id` and `status`."""
        super().__init__(f"Execution {execution_id} has the status {status}. Only a failed one can be retried.")
        self.execution_id, self.status = execution_id, status


class DuplicateRetryError(N8nwrightError):
    """Retrying `execution_id` could repeat the work of the retry `retry_id`, which is None if n8n never reported it."""

    def __init__(self, execution_id: str, retry_id: str | None, reason: str, is_recovered: bool = False) -> None:
        """Build the message from `execution_id`, `retry_id` and `reason`. `is_recovered` says that it succeeded."""
        retry_name = f"the retry {retry_id}" if retry_id else "an earlier retry"
        super().__init__(f"Execution {execution_id} was not retried: {retry_name} {reason}")
        self.execution_id, self.retry_id = execution_id, retry_id
        self.reason, self.is_recovered = reason, is_recovered


@dataclass(frozen=True)
class RetryTree:
    """The retry tree of `execution`. `ancestors` are those that n8n still stores, and `root_id` may be deleted."""

    execution: JsonObject
    ancestors: list[JsonObject]
    root_id: str

    def lock(self) -> AbstractAsyncContextManager[None]:
        """Return the lock of the tree's record."""
        return records.lock_tree(self.execution["workflowId"], self.root_id)

    def read_record(self) -> RetryRecord | None:
        """Return the stored record of the tree's latest retry, or None."""
        return records.read_record(self.execution["workflowId"], self.root_id)

    def write_record(self, record: RetryRecord | None) -> None:
        """Replace the tree's record, or delete it if `record` is None."""
        records.write_record(self.execution["workflowId"], self.root_id, record)


async def retry_execution(
    access: AccessPolicy,
    execution_id: str,
    send_retry: SendRetry,
    deadlines: Deadlines,
    progress: Callable[[str], Awaitable[None]],
    *,
    load_workflow: bool = False,
) -> JsonObject:
    """Retry `execution_id` at most once, and return the new execution when it ends or `deadlines.result` passes.

    `send_retry` sends n8n's retry request, which responds only when the retry ends. The caller has checked that the
    execution's workflow is available in MCP.
    """
    requested_at = time.time()
    async with deadlines.limit_preparation():
        tree = await load_tree(access, execution_id)
        workflow = await workflow_reads.fetch_workflow(access.n8n, tree.execution["workflowId"])
        await require_retryable(access, tree.execution, workflow, load_workflow)
    index = RetryIndex(access.n8n, workflow["id"], int(tree.root_id))
    return await retry_tree(access, tree, workflow, index, requested_at, send_retry, deadlines, progress)


async def retry_tree(
    access: AccessPolicy,
    tree: RetryTree,
    workflow: Workflow,
    index: RetryIndex,
    requested_at: float,
    send_retry: SendRetry,
    deadlines: Deadlines,
    progress: Callable[[str], Awaitable[None]],
    poll_seconds: float = _LOOKUP_INTERVAL_SECONDS,
) -> JsonObject:
    """Retry the execution of `tree`, which has passed `require_retryable`, as `retry_execution` does.

    `requested_at` is the `time.time` at which the call began. A retry that was sent since then counts as a duplicate.
    The retry is looked up in n8n's lists after every `poll_seconds` without a response.
    """
    async with AsyncExitStack() as request_scope, AsyncExitStack() as lock_scope:
        async with deadlines.limit_preparation():
            await lock_scope.enter_async_context(tree.lock())
            await require_no_duplicate(access, tree, workflow, index, requested_at)
        if is_dry_run():
            return await send_retry()
        previous_record = tree.read_record()
        record = RetryRecord(retry_of=tree.execution["id"], sent_at=time.time())
        tree.write_record(record)
        # Closing this request does not stop the retry.
        request = request_scope.enter_context(prefetch(send_retry()))
        try:
            async with deadlines.limit_call():
                retry = await _identify_retry(access.n8n, tree.execution, request, index.newest_id, poll_seconds)
        except TimeoutError:
            raise build_unknown_outcome_error("no retry appeared in n8n before the timeout") from None
        except UnknownOutcomeError:
            raise
        except N8nwrightError:
            tree.write_record(previous_record)
            raise
        record = record.model_copy(update={"retry_id": str(retry["id"]), "status": retry["status"]})
        # The record without an ID also prevents a duplicate, and the caller needs the ID.
        with suppress(N8nwrightError):
            tree.write_record(record)
        await lock_scope.aclose()
        if retry["status"] in executions.UNFINISHED_STATUSES:
            with suppress(TimeoutError):
                async with deadlines.limit_call():
                    retry = await _wait_for_retry(access, retry, request, deadlines, progress)
                    await update_record(tree, record, retry["status"])
        return retry


async def update_record(tree: RetryTree, record: RetryRecord, status: str) -> None:
    """Store `status` in the tree's record if that still equals `record`."""
    with suppress(N8nwrightError):
        async with tree.lock():
            if tree.read_record() == record:
                tree.write_record(record.model_copy(update={"status": status}))


async def find_execution(access: AccessPolicy, execution_id: str, *, include_data: bool = False) -> JsonObject | None:
    """Return the execution `execution_id` with no access check, or None if n8n does not have it."""
    try:
        return await lookup.fetch_redacted_execution(access, execution_id, include_data=include_data)
    except ApiError as error:
        if error.status != 404:
            raise
        return None


async def load_tree(access: AccessPolicy, execution_id: str) -> RetryTree:
    """Return the retry tree of `execution_id`, with the data of that execution."""
    execution = await lookup.fetch_redacted_execution(access, execution_id, include_data=True)
    ancestors: list[JsonObject] = []
    root_id, parent_id = execution["id"], execution.get("retryOf")
    while parent_id:
        root_id = str(parent_id)
        if not (parent := await find_execution(access, root_id)):
            break
        ancestors.append(parent)
        parent_id = parent.get("retryOf")
    return RetryTree(execution, ancestors, root_id)


async def require_retryable(access: AccessPolicy, execution: JsonObject, draft: Workflow, load_workflow: bool) -> None:
    """Raise if `execution`, whose workflow is `draft`, must not be retried regardless of its other retries."""
    if execution["status"] not in FAILED_STATUSES:
        raise NotRetryableError(execution["id"], execution["status"])
    model.require_unarchived(draft)
    # As when an old version is published: it must not restore a call of a workflow that is not available in MCP.
    runs_stored_graph = not (load_workflow or access.all_workflows)
    if runs_stored_graph and not model.has_same_graph(
        execution["workflowData"], model.get_published_version(draft) or draft
    ):
        await access.require_accessible_calls(execution["workflowData"], draft)


async def require_no_duplicate(
    access: AccessPolicy, tree: RetryTree, workflow: Workflow, index: RetryIndex, requested_at: float
) -> None:
    """Raise `DuplicateRetryError` if a retry could repeat the work of one in `index` or in the local record."""
    execution, record = tree.execution, tree.read_record()
    if record and record.kind != "retry":
        raise _build_superseded_error(tree, record)
    graphs = (execution.get("workflowData"), workflow, model.get_published_version(workflow))
    await index.load_new_executions(with_unlisted=may_wait(filter(None, graphs)))
    members = {member["id"]: member for member in (*index.list_descendants(tree.root_id), *tree.ancestors, execution)}
    if record and record.retry_id and record.retry_id not in members:
        if recorded := await find_execution(access, record.retry_id):
            members[record.retry_id] = recorded
        elif record.status not in FAILED_STATUSES:
            is_recovered = record.status == "success"
            reason = f"{'succeeded' if is_recovered else 'may have succeeded'}, and n8n did not keep it."
            raise DuplicateRetryError(execution["id"], record.retry_id, reason, is_recovered)
    if success_id := records.get_success_id(members.values(), record):
        raise DuplicateRetryError(execution["id"], success_id, "has already succeeded.", is_recovered=True)
    for member in members.values():
        if member["status"] not in FAILED_STATUSES:
            reason = f"has the status {member['status']}. Read its result with get_execution."
            raise DuplicateRetryError(execution["id"], member["id"], reason)
    latest_record = record or records.read_origin_record(execution["workflowId"], tree.root_id)
    if latest_record and latest_record.sent_at >= requested_at:
        raise DuplicateRetryError(execution["id"], latest_record.retry_id, "was started by a concurrent call.")
    if record and not record.retry_id:
        await _require_request_lost(access.n8n, execution["id"], workflow, record)
    excluded_ids = {execution["id"], *(ancestor["id"] for ancestor in tree.ancestors)}
    for member_id in sorted(members.keys() - excluded_ids, key=int, reverse=True):
        await _require_no_progress(access, execution, member_id)


def _build_superseded_error(tree: RetryTree, record: RetryRecord) -> DuplicateRetryError:
    """Return the error for a tree whose `record` is that of a resend or of a mark."""
    execution_id = tree.execution["id"]
    _, last_record = records.find_last_tree(tree.execution["workflowId"], tree.root_id)
    if last_record and last_record.status == "success":
        reason = "was marked as successful." if last_record.kind == "markRecovered" else "has already succeeded."
        return DuplicateRetryError(execution_id, last_record.retry_id, reason, is_recovered=True)
    if record.retry_id:
        reason = "sent its input again, and supersedes it. That run is unfinished, has failed, or is no longer stored."
    else:
        reason = "sent its input again, with an unknown outcome. Check its effects, then use markRecovered."
    return DuplicateRetryError(execution_id, record.retry_id, reason)


async def _require_request_lost(n8n: N8nClient, execution_id: str, workflow: Workflow, record: RetryRecord) -> None:
    """Raise `DuplicateRetryError` if the request in `record` may have run a successful retry.

    Only n8n's executions can prove that it did not.
    """
    if time.time() - record.sent_at < _UNCONFIRMED_SECONDS:
        reason = f"was sent and is unconfirmed. Try again in {_UNCONFIRMED_SECONDS} s."
        raise DuplicateRetryError(execution_id, None, reason)
    if not await (await RetentionInspector.create(n8n)).is_saving_executions(workflow):
        reason = "was sent, and n8n may not have saved it. Check its effects, then retry in n8n's editor if needed."
        raise DuplicateRetryError(execution_id, None, reason)


async def _require_no_progress(access: AccessPolicy, execution: JsonObject, retry_id: str) -> None:
    """Raise if the failed retry `retry_id` completed nodes that a retry of `execution` would run again."""
    retry = await find_execution(access, retry_id, include_data=True)
    if retry and _count_completed_tasks(retry) > _count_completed_tasks(execution):
        reason = f"completed more nodes before it failed, and they would run again. Retry {retry_id} instead."
        raise DuplicateRetryError(execution["id"], retry_id, reason)
    # n8n stores no progress of an execution that crashed or was canceled.
    if retry and retry["status"] != "error":
        reason = (
            f"ended as {retry['status']}, and may have completed more nodes. Check its effects, then retry {retry_id}."
        )
        raise DuplicateRetryError(execution["id"], retry_id, reason)


def _count_completed_tasks(execution: JsonObject) -> int:
    return sum(not task.get("error") for tasks in get_tasks_by_node(execution).values() for task in tasks if task)


async def _identify_retry(
    n8n: N8nClient, execution: JsonObject, request: asyncio.Task[JsonObject], after_id: int, interval_seconds: float
) -> JsonObject:
    """Return the new execution from the response to `request`, or from n8n's lists while that is pending or lost."""

    async def find_retry(with_unlisted: bool = False) -> JsonObject | None:
        try:
            later_executions = await list_later_executions(
                n8n, execution["workflowId"], after_id, SMALL_PAGE_SIZE, with_unlisted=with_unlisted
            )
        except N8nwrightError as error:
            raise build_unknown_outcome_error(f"the retry could not be looked up ({error})") from error
        return next((entry for entry in later_executions if str(entry.get("retryOf")) == execution["id"]), None)

    if retry := await poll_while_pending(request, find_retry, math.inf, interval_seconds=lambda _: interval_seconds):
        return retry
    error = request.exception()
    # n8n also responds with a 5xx status after a retry has started, for example when it is canceled.
    if isinstance(error, UnknownOutcomeError) or (isinstance(error, ApiError) and error.status >= 500):
        try:
            retry = await wait_until(find_retry, LOST_RESPONSE_SECONDS, interval_seconds=_LOOKUP_INTERVAL_SECONDS)
        except PollingTimeoutError:
            retry = await find_retry(with_unlisted=True)
    return retry or request.result()


async def _wait_for_retry(
    access: AccessPolicy,
    retry: JsonObject,
    request: asyncio.Task[JsonObject],
    deadlines: Deadlines,
    progress: Callable[[str], Awaitable[None]],
) -> JsonObject:
    """Return the retry's latest state. Only the response to `request` has the result of a retry that is not saved."""
    latest = await waits.wait_for_execution(access, retry["id"], deadlines.result - time.monotonic(), progress)
    if latest:
        return latest
    await asyncio.wait([request], timeout=LOST_RESPONSE_SECONDS)
    return request.result() if request.done() and not request.exception() else retry | {"status": "unknown"}
