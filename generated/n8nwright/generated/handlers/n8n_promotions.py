"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_promotions as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_promotions_list_providers": bind_operation(
        inputs.N8NPromotionsListProvidersInput,
        Operation(
            "n8n_promotions_list_providers",
            {
                "2.41.1": Route("GET /promotions/providers", query={"limit": "limit", "cursor": "cursor"}),
            },
            is_list=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_create_provider": bind_operation(
        inputs.N8NPromotionsCreateProviderInput,
        Operation(
            "n8n_promotions_create_provider",
            {
                "2.41.1": Route("POST /promotions/providers", body={"name": "name", "type": "type", "auth": "auth"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
            secrets=["password"],
        ),
    ),
    "n8n_promotions_get_provider": bind_operation(
        inputs.N8NPromotionsGetProviderInput,
        Operation(
            "n8n_promotions_get_provider",
            {
                "2.41.1": Route("GET /promotions/providers/{providerId}"),
            },
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_update_provider": bind_operation(
        inputs.N8NPromotionsUpdateProviderInput,
        Operation(
            "n8n_promotions_update_provider",
            {
                "2.41.1": Route("PUT /promotions/providers/{providerId}", body={"name": "name", "auth": "auth"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
            secrets=["password"],
        ),
    ),
    "n8n_promotions_delete_provider": bind_operation(
        inputs.N8NPromotionsDeleteProviderInput,
        Operation(
            "n8n_promotions_delete_provider",
            {
                "2.41.1": Route("DELETE /promotions/providers/{providerId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_list_connections": bind_operation(
        inputs.N8NPromotionsListConnectionsInput,
        Operation(
            "n8n_promotions_list_connections",
            {
                "2.41.1": Route(
                    "GET /promotions/connections",
                    query={"limit": "limit", "cursor": "cursor", "scope": "scope", "providerId": "providerId"},
                ),
            },
            is_list=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_create_connection": bind_operation(
        inputs.N8NPromotionsCreateConnectionInput,
        Operation(
            "n8n_promotions_create_connection",
            {
                "2.41.1": Route(
                    "POST /promotions/connections",
                    body={
                        "name": "name",
                        "scope": "scope",
                        "providerId": "providerId",
                        "target": "target",
                        "configs": "configs",
                    },
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_get_connection": bind_operation(
        inputs.N8NPromotionsGetConnectionInput,
        Operation(
            "n8n_promotions_get_connection",
            {
                "2.41.1": Route("GET /promotions/connections/{connectionId}"),
            },
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_update_connection": bind_operation(
        inputs.N8NPromotionsUpdateConnectionInput,
        Operation(
            "n8n_promotions_update_connection",
            {
                "2.41.1": Route(
                    "PUT /promotions/connections/{connectionId}",
                    body={"name": "name", "target": "target", "providerId": "providerId"},
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_delete_connection": bind_operation(
        inputs.N8NPromotionsDeleteConnectionInput,
        Operation(
            "n8n_promotions_delete_connection",
            {
                "2.41.1": Route("DELETE /promotions/connections/{connectionId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_configure_apply": bind_operation(
        inputs.N8NPromotionsConfigureApplyInput,
        Operation(
            "n8n_promotions_configure_apply",
            {
                "2.41.1": Route(
                    "PUT /promotions/connections/{connectionId}/configs/apply",
                    body={"name": "name", "settings": "settings"},
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_configure_promote": bind_operation(
        inputs.N8NPromotionsConfigurePromoteInput,
        Operation(
            "n8n_promotions_configure_promote",
            {
                "2.41.1": Route(
                    "PUT /promotions/connections/{connectionId}/configs/promote",
                    body={"name": "name", "settings": "settings"},
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_delete_config": bind_operation(
        inputs.N8NPromotionsDeleteConfigInput,
        Operation(
            "n8n_promotions_delete_config",
            {
                "2.41.1": Route("DELETE /promotions/connections/{connectionId}/configs/{direction}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_clone": bind_operation(
        inputs.N8NPromotionsCloneInput,
        Operation(
            "n8n_promotions_clone",
            {
                "2.41.1": Route("POST /promotions/connections/{connectionId}/{direction}/clone"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_disconnect": bind_operation(
        inputs.N8NPromotionsDisconnectInput,
        Operation(
            "n8n_promotions_disconnect",
            {
                "2.41.1": Route("POST /promotions/connections/{connectionId}/{direction}/disconnect"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_list_projects": bind_operation(
        inputs.N8NPromotionsListProjectsInput,
        Operation(
            "n8n_promotions_list_projects",
            {
                "2.41.1": Route("GET /promotions/connections/{connectionId}/projects"),
            },
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_add_project": bind_operation(
        inputs.N8NPromotionsAddProjectInput,
        Operation(
            "n8n_promotions_add_project",
            {
                "2.41.1": Route("POST /promotions/connections/{connectionId}/projects/{projectId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_remove_project": bind_operation(
        inputs.N8NPromotionsRemoveProjectInput,
        Operation(
            "n8n_promotions_remove_project",
            {
                "2.41.1": Route("DELETE /promotions/connections/{connectionId}/projects/{projectId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_changes": bind_operation(
        inputs.N8NPromotionsChangesInput,
        Operation(
            "n8n_promotions_changes",
            {
                "2.41.1": Route(
                    "GET /promotions/projects/{projectId}/changes/{direction}",
                    query={"search": "search", "sort": "sort", "order": "order"},
                ),
            },
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_promotions_promote": bind_operation(
        inputs.N8NPromotionsPromoteInput,
        Operation(
            "n8n_promotions_promote",
            {
                "2.41.1": Route(
                    "POST /promotions/connections/{connectionId}/promote",
                    body={"commitMessage": "commitMessage", "force": "force"},
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
        access_check=access_checks.require_all_workflows,
    ),
    "n8n_promotions_apply": bind_operation(
        inputs.N8NPromotionsApplyInput,
        Operation(
            "n8n_promotions_apply",
            {
                "2.41.1": Route(
                    "POST /promotions/connections/{connectionId}/apply", body={"expectedSource": "expectedSource"}
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
        access_check=access_checks.require_all_workflows,
    ),
    "n8n_promotions_continue_apply": bind_operation(
        inputs.N8NPromotionsContinueApplyInput,
        Operation(
            "n8n_promotions_continue_apply",
            {
                "2.41.1": Route(
                    "POST /promotions/connections/{connectionId}/apply/continue",
                    body={"expectedSource": "expectedSource"},
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
        access_check=access_checks.require_all_workflows,
    ),
}
