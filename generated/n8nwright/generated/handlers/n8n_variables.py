"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_variables as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_variables_list": bind_operation(
        inputs.N8NVariablesListInput,
        Operation(
            "n8n_variables_list",
            {
                "2.27.4": Route(
                    "GET /variables",
                    query={"limit": "limit", "cursor": "cursor", "projectId": "projectId", "state": "state"},
                ),
                "2.34.6": Route(
                    "GET /variables",
                    query={"limit": "limit", "cursor": "cursor", "projectId": "projectId", "state": "state"},
                ),
                "2.41.1": Route(
                    "GET /variables",
                    query={"limit": "limit", "cursor": "cursor", "projectId": "projectId", "state": "state"},
                ),
            },
            is_list=True,
            plan="a paid plan, such as Enterprise or Cloud Pro",
        ),
    ),
    "n8n_variables_create": bind_operation(
        inputs.N8NVariablesCreateInput,
        Operation(
            "n8n_variables_create",
            {
                "2.27.4": Route("POST /variables", body={"key": "key", "value": "value", "projectId": "projectId"}),
                "2.34.6": Route("POST /variables", body={"key": "key", "value": "value", "projectId": "projectId"}),
                "2.41.1": Route("POST /variables", body={"key": "key", "value": "value", "projectId": "projectId"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise or Cloud Pro",
        ),
    ),
    "n8n_variables_update": bind_operation(
        inputs.N8NVariablesUpdateInput,
        Operation(
            "n8n_variables_update",
            {
                "2.27.4": Route(
                    "PUT /variables/{variableId}", body={"key": "key", "value": "value", "projectId": "projectId"}
                ),
                "2.34.6": Route(
                    "PUT /variables/{variableId}", body={"key": "key", "value": "value", "projectId": "projectId"}
                ),
                "2.41.1": Route(
                    "PUT /variables/{variableId}", body={"key": "key", "value": "value", "projectId": "projectId"}
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise or Cloud Pro",
        ),
    ),
    "n8n_variables_delete": bind_operation(
        inputs.N8NVariablesDeleteInput,
        Operation(
            "n8n_variables_delete",
            {
                "2.27.4": Route("DELETE /variables/{variableId}"),
                "2.34.6": Route("DELETE /variables/{variableId}"),
                "2.41.1": Route("DELETE /variables/{variableId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise or Cloud Pro",
        ),
    ),
}
