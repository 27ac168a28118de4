"""Search n8n's execution list, and determine what the absence of an execution from it implies."""

import time
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import executions, workflow_reads
from n8nwright.n8n.api.executions import ExecutionFilter, parse_start_time
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.services.executions import listing
from n8nwright.services.workflows import copies

_SEARCH_TIMEOUT_SECONDS = 20
_FINISHED_STATUSES = ("success", "error")
# Assumed without the editor login, which is needed to read the settings. n8n's defaults are 336 hours and 10,000
# executions.
_ASSUMED_PRUNING = {"isEnabled": True, "maxAge": 1, "maxCount": PAGE_SIZE}
_DEFAULT_MAX_AGE = timedelta(hours=336)
_MAX_SAMPLED_WORKFLOWS = 10


async def list_latest_executions(n8n: N8nClient, execution_filter: ExecutionFilter, limit: int) -> list[JsonObject]:
    """Return the newest `limit` executions that match `execution_filter`.

    Each status is requested separately, because only then does n8n filter on the server.
    """
    filters_by_status = len(execution_filter.statuses) > 1 and await capabilities.can_filter_by_any_status(n8n)
    if filters_by_status and not await copies.list_copy_ids(n8n, execution_filter.workflow_id):
        query = {"workflowId": execution_filter.workflow_id, "limit": limit}
        pages = [await n8n.get_page("/executions", {**query, "status": status}) for status in execution_filter.statuses]
        return executions.sort_newest_first(
            execution for page in pages for execution in page["data"] if execution_filter.matches(execution)
        )[:limit]
    matches: list[JsonObject] = []
    deadline = time.monotonic() + _SEARCH_TIMEOUT_SECONDS
    async for page in listing.iter_execution_pages(n8n, execution_filter):
        if len(matches := matches + page) >= limit:
            break
        if time.monotonic() > deadline:
            raise N8nwrightError(f"The search of the runs took over {_SEARCH_TIMEOUT_SECONDS} s. Give an executionId.")
    return matches[:limit]


class RetentionInspector:
    """Determines, during one tool call, which executions n8n saves and retains. Data is fetched on first use."""

    def __init__(self, n8n: N8nClient, now: datetime, settings: JsonObject) -> None:
        """Store n8n's current time `now` and its instance `settings`."""
        self._n8n = n8n
        self.now = now
        # Empty without the editor login.
        self.settings = settings
        self._saves_by_default: bool | None = None
        self._execution_pages = listing.iter_execution_pages(n8n, ExecutionFilter())
        self._oldest_start_time, self._execution_count = now, 0

    @classmethod
    async def create(cls, n8n: N8nClient) -> RetentionInspector:
        """Fetch the current time and the settings of `n8n`, and return an inspector."""
        # Use n8n's clock, since the local clock may be minutes ahead of it.
        date = (await n8n.transport.send_read(n8n.transport.build_request("GET", "/healthz", {}))).headers.get("Date")
        now = parsedate_to_datetime(date).replace(tzinfo=UTC) if date else datetime.now(UTC)
        return cls(n8n, now, await n8n.request_editor_api("GET", "/settings") if n8n.has_login else {})

    async def has_triggered_since(self, workflow_id: str, timestamp: datetime) -> bool:
        """Return whether `workflow_id` has a trigger execution that started at or after `timestamp`."""
        async for page in listing.iter_execution_pages(self._n8n, ExecutionFilter(workflow_id)):
            # An execution with no start time is queued.
            if any(
                execution["mode"] == "trigger" and (parse_start_time(execution) or timestamp) >= timestamp
                for execution in page
            ):
                return True
            if page and all((parse_start_time(execution) or timestamp) < timestamp for execution in page):
                break
        return False

    async def is_saving_executions(self, workflow: Workflow) -> bool | None:
        """Return whether n8n saves the executions of `workflow`, or None if that cannot be determined."""
        success_policy, error_policy = (
            _get_workflow_override(workflow, key) or self.settings.get(key)
            for key in ("saveDataSuccessExecution", "saveDataErrorExecution")
        )
        if "none" in (success_policy, error_policy):
            return False
        if not success_policy and self._saves_by_default is None:
            self._saves_by_default = await self._has_saved_by_default()
        return True if success_policy or self._saves_by_default else None

    async def _has_saved_by_default(self) -> bool:
        """Return whether a successful production execution was saved for a workflow that uses the instance default."""
        page = await self._n8n.get_page("/executions", {"status": "success", "limit": PAGE_SIZE})
        workflow_ids = dict.fromkeys(
            execution["workflowId"] for execution in page["data"] if execution["mode"] in {"trigger", "webhook"}
        )
        for workflow_id in list(workflow_ids)[:_MAX_SAMPLED_WORKFLOWS]:
            try:
                if not _get_workflow_override(
                    await workflow_reads.fetch_workflow(self._n8n, workflow_id), "saveDataSuccessExecution"
                ):
                    return True
            except ApiError:  # The workflow was a test copy and has been deleted.
                continue
        return False

    async def has_history_since(self, timestamp: datetime) -> bool:
        """Return whether an execution from `timestamp` would still be listed.

        n8n prunes the oldest, by age and by count.
        """
        pruning, age = self.settings.get("pruning") or _ASSUMED_PRUNING, self.now - timestamp
        if not pruning["isEnabled"]:
            return True
        max_age = timedelta(hours=pruning["maxAge"])
        # An older execution proves nothing here: n8n never prunes one that a user has rated or tagged.
        if age > (max_age if self.settings else _DEFAULT_MAX_AGE):
            return False
        while self._oldest_start_time > timestamp and (page := await anext(self._execution_pages, None)) is not None:
            self._execution_count += len(page)
            self._oldest_start_time = min(
                [
                    self._oldest_start_time,
                    *filter(
                        None,
                        (
                            parse_start_time(execution)
                            for execution in page
                            if execution["status"] in _FINISHED_STATUSES
                        ),
                    ),
                ]
            )
        return self._oldest_start_time <= timestamp or (
            age <= max_age and not 0 < pruning["maxCount"] <= self._execution_count
        )


def _get_workflow_override(workflow: Workflow, setting: str) -> str | None:
    value = (workflow.get("settings") or {}).get(setting)
    return None if value == "DEFAULT" else value
