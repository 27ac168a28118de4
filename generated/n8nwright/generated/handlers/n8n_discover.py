"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_discover as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_discover_get": bind_operation(
        inputs.N8NDiscoverGetInput,
        Operation(
            "n8n_discover_get",
            {
                "2.27.4": Route(
                    "GET /discover", query={"include": "include", "resource": "resource", "operation": "operation"}
                ),
                "2.34.6": Route(
                    "GET /discover", query={"include": "include", "resource": "resource", "operation": "operation"}
                ),
                "2.41.1": Route(
                    "GET /discover", query={"include": "include", "resource": "resource", "operation": "operation"}
                ),
            },
        ),
    ),
}
