"""Run a failure's recorded trigger input through the published version, at most once."""

import asyncio
import time
from collections.abc import Collection
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import list_unsaved_outcomes
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.triggers import Trigger
from n8nwright.errors import N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.api import execution_start
from n8nwright.n8n.api.webhooks.execution_finder import get_shared_finder
from n8nwright.n8n.dry_run import DryRunInterceptError, set_dry_run
from n8nwright.n8n.transport import build_unknown_outcome_error
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context
from n8nwright.services.executions import retry, waits
from n8nwright.services.executions.deadlines import Deadlines
from n8nwright.services.executions.webhook_ownership import require_webhook_ownership
from n8nwright.services.retries import records
from n8nwright.services.retries.completed_writes import iter_completed_writes, iter_writing_nodes
from n8nwright.services.retries.index import RetryIndex
from n8nwright.services.retries.selection import SkippedRetryError
from n8nwright.services.retries.trigger_input import UnsendableInputError, build_trigger_request
from n8nwright.services.workflow_tests.recorded_cases import load_recording

MANUAL_RECOVERY_HINT = "To avoid that, do the rest with execute_workflow (inputs or code), then markRecovered."
_LOOKUP_TIMEOUT_SECONDS = 5


@dataclass(frozen=True)
class Resend:
    """The request that repeats the input of the execution of `tree`, and the state that its checks need."""

    context: Context
    tree: retry.RetryTree
    workflow: Workflow
    trigger: Trigger
    inputs: JsonObject

    @classmethod
    async def prepare(cls, context: Context, tree: retry.RetryTree, workflow: Workflow) -> Resend:
        """Return the resend of `tree` to `workflow`, or raise `SkippedRetryError` if its input cannot be sent."""
        if not (published := model.get_published_version(workflow)):
            raise SkippedRetryError("Its workflow is not published.")
        trigger, inputs = build_trigger_request(tree.execution, published)
        try:
            with set_dry_run(True), suppress(DryRunInterceptError):  # This builds the request without sending it.
                await execution_start.start_by_url(context.n8n, trigger, inputs, 0)
        except N8nwrightError as error:
            raise UnsendableInputError(f"the published trigger rejects it ({error})") from None
        await require_webhook_ownership(context.n8n, workflow, trigger, inputs)
        return cls(context, tree, workflow, trigger, inputs)

    async def require_no_duplicate(
        self, index: RetryIndex, requested_at: float, allowed_names: Collection[str]
    ) -> None:
        """Raise if sending could repeat a retry, or the write of a node that is not in `allowed_names`."""
        access, tree = self.context.access, self.tree
        await retry.require_no_duplicate(access, tree, self.workflow, index, requested_at)
        catalog, record = await self.context.get_catalog(), tree.read_record()
        member_ids = {member["id"] for member in (*tree.ancestors, *index.list_descendants(tree.root_id))}
        member_ids |= {record.retry_id} if record and record.retry_id else set()
        names = list(iter_completed_writes(await load_recording(access, tree.execution), catalog))
        for member_id in sorted(member_ids - {tree.execution["id"]}):
            if member := await retry.find_execution(access, member_id, include_data=True):
                names += iter_completed_writes(await load_recording(access, member), catalog)
            else:
                names += iter_writing_nodes(tree.execution["workflowData"], catalog)
                names += iter_writing_nodes(self.workflow, catalog)
        if repeated_names := [f"'{name}'" for name in dict.fromkeys(names) if name not in allowed_names]:
            raise SkippedRetryError(
                f"Would repeat the writes of {', '.join(repeated_names)}: if harmless, name them in repeatWrites. "
                + MANUAL_RECOVERY_HINT
            )

    async def send_once(
        self, index: RetryIndex, requested_at: float, allowed_names: Collection[str], deadlines: Deadlines
    ) -> JsonObject:
        """Send the request, and return the new execution when it ends or `deadlines.result` passes.

        The arguments are those of `require_no_duplicate`. The result has no `id` if n8n never listed the execution.
        """
        context, tree = self.context, self.tree
        async with AsyncExitStack() as lock_scope:
            async with deadlines.limit_preparation():
                await lock_scope.enter_async_context(tree.lock())
                await self.require_no_duplicate(index, requested_at, allowed_names)
            previous_record = tree.read_record()
            record = records.RetryRecord(
                retry_of=tree.execution["id"],
                sent_at=time.time(),
                kind="fromTrigger",
                traceparent=execution_start.generate_traceparent(),
                min_execution_id=index.newest_id,
            )
            tree.write_record(record)
            try:
                execution_id = await self._start_execution(record, deadlines)
            except UnknownOutcomeError:
                raise
            except N8nwrightError:
                tree.write_record(previous_record)
                raise
            # The record without an ID also prevents a duplicate, and the caller needs the outcome.
            with suppress(N8nwrightError):
                tree.write_record(record := record.model_copy(update={"retry_id": execution_id}))
        outcome: JsonObject | None = None
        if execution_id:
            try:
                async with deadlines.limit_call():
                    timeout_seconds = deadlines.result - time.monotonic()
                    outcome = await waits.wait_for_execution(
                        context.access, execution_id, timeout_seconds, context.progress
                    )
            except TimeoutError:
                return {"id": execution_id, "status": "running"}
        outcome = outcome or {"id": execution_id, "status": self._infer_unsaved_status()}
        await retry.update_record(tree, record, outcome["status"])
        return outcome

    async def _start_execution(self, record: records.RetryRecord, deadlines: Deadlines) -> str | None:
        """Call the trigger's URL. Any error but `UnknownOutcomeError` means that nothing ran."""
        try:
            async with deadlines.limit_call():
                return await execution_start.start_by_url(
                    self.context.n8n,
                    self.trigger,
                    self.inputs,
                    record.min_execution_id,
                    deadlines.start,
                    traceparent=record.traceparent,
                )
        except TimeoutError:
            raise build_unknown_outcome_error("n8n did not report an execution id before the timeout") from None
        except execution_start.UnrecordedResponseError as error:
            raise build_unknown_outcome_error(str(error)) from None

    def _infer_unsaved_status(self) -> str:
        """Return the status of an accepted request whose execution n8n does not have."""
        may_filter = (self.trigger.parameters.get("options") or {}).get("onlyRunIf")
        return "success" if list_unsaved_outcomes(self.workflow) == ["success"] and not may_filter else "unknown"


async def find_resent_execution(access: AccessPolicy, workflow_id: str, root_id: str) -> JsonObject | None:
    """Return the execution that supersedes the tree of `root_id` if n8n has one, and update the tree's record.

    A call that was interrupted, or that ended before the execution, leaves the record without an ID or a final status.
    """
    if not (record := records.read_record(workflow_id, root_id)) or record.kind != "fromTrigger":
        return None
    execution_id = record.retry_id
    if not execution_id and record.traceparent:
        with suppress(TimeoutError):
            async with asyncio.timeout(_LOOKUP_TIMEOUT_SECONDS):
                execution_id = await get_shared_finder(access.n8n, workflow_id).find_execution_id(
                    access.n8n, workflow_id, record.min_execution_id, record.traceparent, is_last_attempt=True
                )
    if int(execution_id or 0) <= int(root_id) or not (
        execution := await retry.find_execution(access, str(execution_id))
    ):
        return None
    # The sender updates the record of an unfinished execution, unless it was interrupted.
    status = execution["status"] if execution["status"] in {"success", *retry.FAILED_STATUSES} else record.status
    if (updated_record := record.model_copy(update={"retry_id": execution_id, "status": status})) != record:
        async with records.lock_tree(workflow_id, root_id):
            if records.read_record(workflow_id, root_id) == record:
                records.write_record(workflow_id, root_id, updated_record)
    return execution
