"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_projects as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_projects_list": bind_operation(
        inputs.N8NProjectsListInput,
        Operation(
            "n8n_projects_list",
            {
                "2.27.4": Route("GET /projects", query={"limit": "limit", "cursor": "cursor"}),
                "2.34.6": Route("GET /projects", query={"limit": "limit", "cursor": "cursor"}),
                "2.41.1": Route("GET /projects", query={"limit": "limit", "cursor": "cursor"}),
            },
            is_list=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_projects_create": bind_operation(
        inputs.N8NProjectsCreateInput,
        Operation(
            "n8n_projects_create",
            {
                "2.27.4": Route("POST /projects", body={"name": "name"}),
                "2.34.6": Route("POST /projects", body={"name": "name"}),
                "2.41.1": Route("POST /projects", body={"name": "name"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_projects_update": bind_operation(
        inputs.N8NProjectsUpdateInput,
        Operation(
            "n8n_projects_update",
            {
                "2.27.4": Route("PUT /projects/{projectId}", body={"name": "name"}),
                "2.34.6": Route("PUT /projects/{projectId}", body={"name": "name"}),
                "2.41.1": Route("PUT /projects/{projectId}", body={"name": "name"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_projects_delete": bind_operation(
        inputs.N8NProjectsDeleteInput,
        Operation(
            "n8n_projects_delete",
            {
                "2.27.4": Route("DELETE /projects/{projectId}"),
                "2.34.6": Route("DELETE /projects/{projectId}"),
                "2.41.1": Route("DELETE /projects/{projectId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
        access_check=access_checks.check_project_access,
    ),
    "n8n_projects_members": bind_operation(
        inputs.N8NProjectsMembersInput,
        Operation(
            "n8n_projects_members",
            {
                "2.27.4": Route("GET /projects/{projectId}/users", query={"limit": "limit", "cursor": "cursor"}),
                "2.34.6": Route("GET /projects/{projectId}/users", query={"limit": "limit", "cursor": "cursor"}),
                "2.41.1": Route("GET /projects/{projectId}/users", query={"limit": "limit", "cursor": "cursor"}),
            },
            is_list=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_projects_add_members": bind_operation(
        inputs.N8NProjectsAddMembersInput,
        Operation(
            "n8n_projects_add_members",
            {
                "2.27.4": Route("POST /projects/{projectId}/users", body={"relations": "relations"}),
                "2.34.6": Route("POST /projects/{projectId}/users", body={"relations": "relations"}),
                "2.41.1": Route("POST /projects/{projectId}/users", body={"relations": "relations"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_projects_set_member_role": bind_operation(
        inputs.N8NProjectsSetMemberRoleInput,
        Operation(
            "n8n_projects_set_member_role",
            {
                "2.27.4": Route("PATCH /projects/{projectId}/users/{userId}", body={"role": "role"}),
                "2.34.6": Route("PATCH /projects/{projectId}/users/{userId}", body={"role": "role"}),
                "2.41.1": Route("PATCH /projects/{projectId}/users/{userId}", body={"role": "role"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_projects_remove_member": bind_operation(
        inputs.N8NProjectsRemoveMemberInput,
        Operation(
            "n8n_projects_remove_member",
            {
                "2.27.4": Route("DELETE /projects/{projectId}/users/{userId}"),
                "2.34.6": Route("DELETE /projects/{projectId}/users/{userId}"),
                "2.41.1": Route("DELETE /projects/{projectId}/users/{userId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
}
