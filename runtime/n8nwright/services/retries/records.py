"""Record locally what n8n does not: retries that it may not save, resent inputs, and failures marked as recovered.

n8n does not link a resend, which runs a failure's trigger input again, to that failure. The new execution is the root
of a retry tree that supersedes the failure's tree, so only the last tree of such a chain can be retried.
"""

from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager
from typing import Literal

from n8nwright.common.json_values import JsonObject
from n8nwright.services.workflows import locks
from n8nwright.services.workflows.records.record_store import Record, RecordStore


class RetryRecord(Record):
    """The latest retry that this machine requested in one retry tree. `retry_id` is None until it is known."""

    retry_of: str
    sent_at: float
    retry_id: str | None = None
    status: str = "unknown"
    kind: Literal["retry", "fromTrigger", "markRecovered"] = "retry"
    # Of a resend: the header that identifies its execution, whose ID is above `min_execution_id`.
    traceparent: str | None = None
    min_execution_id: int = 0


STORE = RecordStore("retries", 1, RetryRecord, is_shared=True)


def lock_tree(workflow_id: str, root_id: str) -> AbstractAsyncContextManager[None]:
    """Return the lock that a writer of the record of the tree of `root_id` must hold."""
    return locks.lock_workflow(f"retry {workflow_id}/{root_id}")


def read_record(workflow_id: str, root_id: str) -> RetryRecord | None:
    """Return the record of the tree of `root_id`, or None."""
    return next(iter(STORE.read_records(f"{workflow_id}/{root_id}")), None)


def read_origin_record(workflow_id: str, execution_id: str) -> RetryRecord | None:
    """Return the record of the resend that started `execution_id`, unless it is known to have succeeded."""
    return read_record(workflow_id, f"{execution_id}/origin")


def write_record(workflow_id: str, root_id: str, record: RetryRecord | None) -> None:
    """Replace the record of the tree of `root_id`, or delete it if `record` is None."""
    STORE.write_records(f"{workflow_id}/{root_id}", [record] if record else [])
    if record and record.kind == "fromTrigger" and record.retry_id:
        STORE.write_records(f"{workflow_id}/{record.retry_id}/origin", [] if record.status == "success" else [record])


def find_last_tree(workflow_id: str, root_id: str) -> tuple[str, RetryRecord | None]:
    """Return the root ID and the record of the last tree in the chain that begins at `root_id`."""
    record = read_record(workflow_id, root_id)
    # IDs restart when n8n is reset, so the comparison prevents a cycle.
    while (
        record
        and record.kind == "fromTrigger"
        and record.status != "success"
        and int(record.retry_id or 0) > int(root_id)
    ):
        root_id = str(record.retry_id)
        record = read_record(workflow_id, root_id)
    return root_id, record


def get_success_id(members: Iterable[JsonObject], record: RetryRecord | None) -> str | None:
    """Return the ID of a successful retry among `members` or in `record`. Without an ID, return the record's `kind`."""
    for member in members:
        if success_id := member["id"] if member["status"] == "success" else member.get("retrySuccessId"):
            return str(success_id)
    return (record.retry_id or record.kind) if record and record.status == "success" else None
