"""Wait for the result of an execution that this server started."""

import time
from collections.abc import Awaitable, Callable

from n8nwright.common.json_values import JsonObject
from n8nwright.common.polling import PollingTimeoutError, wait_until
from n8nwright.errors import ApiError, N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.api.executions import UNFINISHED_STATUSES
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.executions.lookup import fetch_redacted_execution

# Most executions are short, so the first polls also request the data, which saves a request.
_MAX_DATA_POLL_INTERVAL_SECONDS = 0.05


async def wait_for_execution(
    access: AccessPolicy, execution_id: str, timeout_seconds: float, progress: Callable[[str], Awaitable[None]]
) -> JsonObject | None:
    """Return the execution with its data once it has finished or is waiting, or after `timeout_seconds`.

    Return None if n8n deletes it.
    """
    started_at, poll_interval = time.monotonic(), 0.01

    async def poll_execution() -> JsonObject:
        execution = await fetch_redacted_execution(
            access, execution_id, include_data=poll_interval < _MAX_DATA_POLL_INTERVAL_SECONDS
        )
        if poll_interval > 0.5 and not _has_stopped(execution):
            await progress(f"Running for {time.monotonic() - started_at:.0f} s")
        return execution

    def advance_interval(_elapsed_seconds: float) -> float:
        nonlocal poll_interval
        current_interval, poll_interval = poll_interval, min(poll_interval * 1.3, 1.0)
        return current_interval

    try:
        try:
            execution = await wait_until(
                poll_execution, timeout_seconds, interval_seconds=advance_interval, is_done=_has_stopped
            )
        except PollingTimeoutError as timeout:
            execution = timeout.last_result
        if poll_interval < _MAX_DATA_POLL_INTERVAL_SECONDS:
            return execution
        return await fetch_redacted_execution(access, execution_id, include_data=True)
    except N8nwrightError as error:
        if isinstance(error, ApiError) and error.status == 404:
            return None
        raise UnknownOutcomeError(
            f"The run started as execution {execution_id}, but its result is unknown: {error}",
            execution_id=execution_id,
        ) from error


def _has_stopped(execution: JsonObject) -> bool:
    return execution["status"] not in UNFINISHED_STATUSES
