"""Apply the `test` argument of the tools that save a draft."""

import time

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import N8nwrightError
from n8nwright.services.context import Context
lazy from n8nwright.services.workflow_tests.mock_tests import TIMEOUT_SECONDS

_MIN_TIMEOUT_SECONDS = 10


class DraftTest:
    """A call of test_workflow that is validated before a save and made after it."""

    def __init__(self, context: Context, arguments: JsonObject) -> None:
        """Raise unless test_workflow is enabled and accepts `arguments`."""
        self._context, self._arguments, self._start_time = context, arguments, time.monotonic()
        try:
            validated = context.require_tool("test_workflow")({**arguments, "workflowId": "any"})
        except N8nwrightError as error:
            raise N8nwrightError(f"Nothing was saved, because `test` cannot be run. {error}") from error
        if validated.get("hotfix"):
            raise N8nwrightError("`test` runs the saved draft, so omit its hotfix. Nothing was saved.")

    async def run(self, workflow_id: str) -> JsonObject:
        """Return the reply of test_workflow for `workflow_id`. An error is a field, since the save has succeeded."""
        elapsed_seconds = round(time.monotonic() - self._start_time)
        defaults = {"view": "outline", "timeout": max(TIMEOUT_SECONDS - elapsed_seconds, _MIN_TIMEOUT_SECONDS)}
        return await self._context.call_tool("test_workflow", defaults | self._arguments | {"workflowId": workflow_id})
