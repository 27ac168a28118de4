"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_audit as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_audit_generate": bind_operation(
        inputs.N8NAuditGenerateInput,
        Operation(
            "n8n_audit_generate",
            {
                "2.27.4": Route("POST /audit", body={"additionalOptions": "additionalOptions"}),
                "2.34.6": Route("POST /audit", body={"additionalOptions": "additionalOptions"}),
                "2.41.1": Route("POST /audit", body={"additionalOptions": "additionalOptions"}),
            },
        ),
        access_check=access_checks.filter_restricted_entries,
    ),
}
