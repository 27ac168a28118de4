"""Filter, sort and stop executions."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path

UNFINISHED_STATUSES = {"new", "running"}


def is_execution_id(text: str) -> bool:
    """Return whether `text` is a decimal number that fits n8n's execution ID column."""
    return text.isascii() and text.isdecimal() and len(text) < 19


async def stop_execution(n8n: N8nClient, execution_id: str) -> None:
    """Stop the execution `execution_id`, ignoring errors."""
    with suppress(N8nwrightError):  # The execution may have just finished.
        await n8n.request_public_api("POST", build_path("/executions/{}/stop", execution_id))


@dataclass(frozen=True)
class ExecutionFilter:
    """The criteria for listing executions."""

    workflow_id: str | None = None
    statuses: Collection[str] = ()
    started_after: datetime | None = None
    started_before: datetime | None = None
    below_id: int | None = None

    def matches(self, execution: JsonObject) -> bool:
        """Return whether `execution` meets the status, ID and start time criteria."""
        if self.statuses and execution["status"] not in self.statuses:
            return False
        if self.below_id is not None and int(execution["id"]) >= self.below_id:
            return False
        if not (self.started_after or self.started_before):
            return True
        started_at = parse_start_time(execution)
        return bool(
            started_at and (self.started_after or started_at) <= started_at <= (self.started_before or started_at)
        )


def sort_newest_first(executions: Iterable[JsonObject]) -> list[JsonObject]:
    """Return `executions` without duplicates, in descending ID order."""
    by_id = {int(execution["id"]): execution for execution in executions}
    return [by_id[key] for key in sorted(by_id, reverse=True)]


def parse_start_time(execution: JsonObject) -> datetime | None:
    """Return the start time of `execution`, or None if it has not started."""
    return datetime.fromisoformat(execution["startedAt"]) if execution.get("startedAt") else None
