"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_users as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_users_list": bind_operation(
        inputs.N8NUsersListInput,
        Operation(
            "n8n_users_list",
            {
                "2.27.4": Route(
                    "GET /users",
                    query={
                        "limit": "limit",
                        "offset": "offset",
                        "cursor": "cursor",
                        "includeRole": "includeRole",
                        "projectId": "projectId",
                    },
                ),
                "2.34.6": Route(
                    "GET /users",
                    query={
                        "limit": "limit",
                        "offset": "offset",
                        "cursor": "cursor",
                        "includeRole": "includeRole",
                        "projectId": "projectId",
                    },
                ),
                "2.41.1": Route(
                    "GET /users",
                    query={
                        "limit": "limit",
                        "offset": "offset",
                        "cursor": "cursor",
                        "includeRole": "includeRole",
                        "projectId": "projectId",
                    },
                ),
            },
            is_list=True,
            secrets=["inviteAcceptUrl"],
        ),
    ),
    "n8n_users_invite": bind_operation(
        inputs.N8NUsersInviteInput,
        Operation(
            "n8n_users_invite",
            {
                "2.27.4": Route("POST /users", body={"users": ""}),
                "2.34.6": Route("POST /users", body={"users": ""}),
                "2.41.1": Route("POST /users", body={"users": ""}),
            },
            writes=True,
            secrets=["inviteAcceptUrl"],
        ),
    ),
    "n8n_users_get": bind_operation(
        inputs.N8NUsersGetInput,
        Operation(
            "n8n_users_get",
            {
                "2.27.4": Route("GET /users/{userId}", query={"includeRole": "includeRole"}),
                "2.34.6": Route("GET /users/{userId}", query={"includeRole": "includeRole"}),
                "2.41.1": Route("GET /users/{userId}", query={"includeRole": "includeRole"}),
            },
            secrets=["inviteAcceptUrl"],
        ),
    ),
    "n8n_users_delete": bind_operation(
        inputs.N8NUsersDeleteInput,
        Operation(
            "n8n_users_delete",
            {
                "2.27.4": Route("DELETE /users/{userId}"),
                "2.34.6": Route("DELETE /users/{userId}"),
                "2.41.1": Route("DELETE /users/{userId}"),
            },
            writes=True,
        ),
        access_check=access_checks.check_user_access,
    ),
    "n8n_users_set_role": bind_operation(
        inputs.N8NUsersSetRoleInput,
        Operation(
            "n8n_users_set_role",
            {
                "2.27.4": Route("PATCH /users/{userId}/role", body={"newRoleName": "newRoleName"}),
                "2.34.6": Route("PATCH /users/{userId}/role", body={"newRoleName": "newRoleName"}),
                "2.41.1": Route("PATCH /users/{userId}/role", body={"newRoleName": "newRoleName"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
}
