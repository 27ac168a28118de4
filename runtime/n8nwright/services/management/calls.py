"""One call of a management operation, and the plain request that performs it."""

import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field, replace
from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.redaction.markers import reject_redaction_markers
from n8nwright.domain.workflow.model import Workflow
from n8nwright.n8n.api import operations
from n8nwright.n8n.api.operations import Operation
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context


@dataclass(frozen=True)
class OperationCall:
    """One call of a management operation, with its arguments after defaults are applied."""

    context: Context
    operation: Operation
    arguments: JsonObject
    # The workflow as `check_workflow_access` read it, under the edit lock.
    workflow: Workflow | None = None
    # The `time.monotonic` value before the access check.
    started_at: float = field(default_factory=time.monotonic)

    @property
    def n8n(self) -> N8nClient:
        """Return the n8n client of the call's context."""
        return self.context.n8n

    @property
    def access(self) -> AccessPolicy:
        """Return the access policy of the call's context."""
        return self.context.access

    @property
    def checked_workflow(self) -> Workflow:
        """Return `workflow`, for an operation whose access check is `check_workflow_access`."""
        assert self.workflow is not None, f"{self.operation.name} needs the access check `check_workflow_access`"
        return self.workflow

    def with_arguments(self, arguments: JsonObject) -> OperationCall:
        """Return a copy of this call with `arguments`."""
        return replace(self, arguments=arguments)


type Procedure = Callable[[OperationCall], Coroutine[Any, Any, Any]]
type AccessCheck = Callable[[OperationCall, Procedure], Awaitable[Any]]


async def send_request(call: OperationCall) -> Any:
    """Send the operation's request to n8n with the arguments of `call`, and return the response body."""
    if call.operation.writes:
        reject_redaction_markers(call.arguments)
    return await operations.send_operation(call.n8n, call.operation, call.arguments)
