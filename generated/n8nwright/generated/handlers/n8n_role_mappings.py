"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_role_mappings as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_role_mappings_list": bind_operation(
        inputs.N8NRoleMappingsListInput,
        Operation(
            "n8n_role_mappings_list",
            {
                "2.41.1": Route(
                    "GET /role-mapping-rules", query={"limit": "limit", "cursor": "cursor", "type": "type"}
                ),
            },
            is_list=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_role_mappings_create": bind_operation(
        inputs.N8NRoleMappingsCreateInput,
        Operation(
            "n8n_role_mappings_create",
            {
                "2.41.1": Route(
                    "POST /role-mapping-rules",
                    body={
                        "expression": "expression",
                        "role": "role",
                        "type": "type",
                        "order": "order",
                        "projectIds": "projectIds",
                    },
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_role_mappings_update": bind_operation(
        inputs.N8NRoleMappingsUpdateInput,
        Operation(
            "n8n_role_mappings_update",
            {
                "2.41.1": Route(
                    "PATCH /role-mapping-rules/{ruleId}",
                    body={"expression": "expression", "role": "role", "projectIds": "projectIds"},
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_role_mappings_delete": bind_operation(
        inputs.N8NRoleMappingsDeleteInput,
        Operation(
            "n8n_role_mappings_delete",
            {
                "2.41.1": Route("DELETE /role-mapping-rules/{ruleId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_role_mappings_move": bind_operation(
        inputs.N8NRoleMappingsMoveInput,
        Operation(
            "n8n_role_mappings_move",
            {
                "2.41.1": Route("POST /role-mapping-rules/{ruleId}/move", body={"targetIndex": "targetIndex"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
}
