"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import audit as inputs
from n8nwright.generated.outputs import audit as outputs
from n8nwright.tools import audit
from n8nwright.tools.binding import Binding, Handler

audit_workflows: Handler[inputs.AuditWorkflowsInput, outputs.AuditWorkflowsOutput] = audit.audit_workflows

BINDINGS: dict[str, Binding[Any, Any]] = {
    "audit_workflows": Binding(inputs.AuditWorkflowsInput, outputs.AuditWorkflowsOutput, audit_workflows),
}
