"""The adapter between `n8n_executions_retry` and the retry service."""

from functools import partial

from n8nwright.common.json_values import JsonObject
from n8nwright.services.executions import retry
from n8nwright.services.executions.deadlines import Deadlines
from n8nwright.services.management.calls import OperationCall, send_request


async def retry_execution(call: OperationCall) -> JsonObject:
    """Retry the execution that `call` names. `waitSeconds` is not sent to n8n."""
    arguments = dict(call.arguments)
    deadlines = Deadlines.from_wait_seconds(arguments.pop("waitSeconds", None), call.started_at)
    return await retry.retry_execution(
        call.access,
        arguments["executionId"],
        partial(send_request, call.with_arguments(arguments)),
        deadlines,
        call.context.progress,
        load_workflow=bool(arguments.get("loadWorkflow")),
    )
