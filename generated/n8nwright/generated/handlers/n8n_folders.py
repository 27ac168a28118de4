"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_folders as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_folders_list": bind_operation(
        inputs.N8NFoldersListInput,
        Operation(
            "n8n_folders_list",
            {
                "2.27.4": Route(
                    "GET /projects/{projectId}/folders",
                    query={"filter": "filter", "select": "select", "sortBy": "sortBy", "skip": "skip", "take": "take"},
                ),
                "2.34.6": Route(
                    "GET /projects/{projectId}/folders",
                    query={"filter": "filter", "select": "select", "sortBy": "sortBy", "skip": "skip", "take": "take"},
                ),
                "2.41.1": Route(
                    "GET /projects/{projectId}/folders",
                    query={"filter": "filter", "select": "select", "sortBy": "sortBy", "skip": "skip", "take": "take"},
                ),
            },
            is_list=True,
            plan="a registered Community edition, which is free, or any paid plan",
        ),
    ),
    "n8n_folders_create": bind_operation(
        inputs.N8NFoldersCreateInput,
        Operation(
            "n8n_folders_create",
            {
                "2.27.4": Route(
                    "POST /projects/{projectId}/folders", body={"name": "name", "parentFolderId": "parentFolderId"}
                ),
                "2.34.6": Route(
                    "POST /projects/{projectId}/folders", body={"name": "name", "parentFolderId": "parentFolderId"}
                ),
                "2.41.1": Route(
                    "POST /projects/{projectId}/folders", body={"name": "name", "parentFolderId": "parentFolderId"}
                ),
            },
            writes=True,
            plan="a registered Community edition, which is free, or any paid plan",
        ),
    ),
    "n8n_folders_get": bind_operation(
        inputs.N8NFoldersGetInput,
        Operation(
            "n8n_folders_get",
            {
                "2.27.4": Route("GET /projects/{projectId}/folders/{folderId}"),
                "2.34.6": Route("GET /projects/{projectId}/folders/{folderId}"),
                "2.41.1": Route("GET /projects/{projectId}/folders/{folderId}"),
            },
            plan="a registered Community edition, which is free, or any paid plan",
        ),
    ),
    "n8n_folders_update": bind_operation(
        inputs.N8NFoldersUpdateInput,
        Operation(
            "n8n_folders_update",
            {
                "2.27.4": Route(
                    "PATCH /projects/{projectId}/folders/{folderId}",
                    body={"name": "name", "parentFolderId": "parentFolderId"},
                ),
                "2.34.6": Route(
                    "PATCH /projects/{projectId}/folders/{folderId}",
                    body={"name": "name", "parentFolderId": "parentFolderId"},
                ),
                "2.41.1": Route(
                    "PATCH /projects/{projectId}/folders/{folderId}",
                    body={"name": "name", "parentFolderId": "parentFolderId"},
                ),
            },
            writes=True,
            plan="a registered Community edition, which is free, or any paid plan",
        ),
    ),
    "n8n_folders_delete": bind_operation(
        inputs.N8NFoldersDeleteInput,
        Operation(
            "n8n_folders_delete",
            {
                "2.27.4": Route(
                    "DELETE /projects/{projectId}/folders/{folderId}",
                    query={"transferToFolderId": "transferToFolderId"},
                ),
                "2.34.6": Route(
                    "DELETE /projects/{projectId}/folders/{folderId}",
                    query={"transferToFolderId": "transferToFolderId"},
                ),
                "2.41.1": Route(
                    "DELETE /projects/{projectId}/folders/{folderId}",
                    query={"transferToFolderId": "transferToFolderId"},
                ),
            },
            writes=True,
            plan="a registered Community edition, which is free, or any paid plan",
        ),
        access_check=access_checks.check_project_access,
    ),
}
