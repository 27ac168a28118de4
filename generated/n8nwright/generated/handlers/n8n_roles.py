"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_roles as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.tools.binding import Binding
from n8nwright.tools.management import overrides
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_roles_list": bind_operation(
        inputs.N8NRolesListInput,
        Operation(
            "n8n_roles_list",
            {
                "2.41.1": Route("GET /roles", query={"withUsageCount": "withUsageCount"}),
            },
        ),
    ),
    "n8n_roles_create": bind_operation(
        inputs.N8NRolesCreateInput,
        Operation(
            "n8n_roles_create",
            {
                "2.41.1": Route(
                    "POST /roles",
                    body={
                        "displayName": "displayName",
                        "description": "description",
                        "roleType": "roleType",
                        "scopes": "scopes",
                    },
                ),
            },
            writes=True,
            plan="the Enterprise plan",
        ),
    ),
    "n8n_roles_get": bind_operation(
        inputs.N8NRolesGetInput,
        Operation(
            "n8n_roles_get",
            {
                "2.41.1": Route("GET /roles/{roleSlug}", query={"withUsageCount": "withUsageCount"}),
            },
        ),
    ),
    "n8n_roles_update": bind_operation(
        inputs.N8NRolesUpdateInput,
        Operation(
            "n8n_roles_update",
            {
                "2.41.1": Route(
                    "PUT /roles/{roleSlug}",
                    body={"displayName": "displayName", "description": "description", "scopes": "scopes"},
                ),
            },
            writes=True,
            plan="the Enterprise plan",
        ),
        override=overrides.merge_stored_fields,
    ),
    "n8n_roles_delete": bind_operation(
        inputs.N8NRolesDeleteInput,
        Operation(
            "n8n_roles_delete",
            {
                "2.41.1": Route("DELETE /roles/{roleSlug}", query={"reassignRoleSlug": "reassignRoleSlug"}),
            },
            writes=True,
            plan="the Enterprise plan",
        ),
    ),
}
