"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_tags as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_tags_list": bind_operation(
        inputs.N8NTagsListInput,
        Operation(
            "n8n_tags_list",
            {
                "2.27.4": Route("GET /tags", query={"limit": "limit", "cursor": "cursor"}),
                "2.34.6": Route("GET /tags", query={"limit": "limit", "cursor": "cursor"}),
                "2.41.1": Route("GET /tags", query={"limit": "limit", "cursor": "cursor"}),
            },
            is_list=True,
        ),
    ),
    "n8n_tags_create": bind_operation(
        inputs.N8NTagsCreateInput,
        Operation(
            "n8n_tags_create",
            {
                "2.27.4": Route("POST /tags", body={"name": "name"}),
                "2.34.6": Route("POST /tags", body={"name": "name"}),
                "2.41.1": Route("POST /tags", body={"name": "name"}),
            },
            writes=True,
        ),
    ),
    "n8n_tags_get": bind_operation(
        inputs.N8NTagsGetInput,
        Operation(
            "n8n_tags_get",
            {
                "2.27.4": Route("GET /tags/{tagId}"),
                "2.34.6": Route("GET /tags/{tagId}"),
                "2.41.1": Route("GET /tags/{tagId}"),
            },
        ),
    ),
    "n8n_tags_update": bind_operation(
        inputs.N8NTagsUpdateInput,
        Operation(
            "n8n_tags_update",
            {
                "2.27.4": Route("PUT /tags/{tagId}", body={"name": "name"}),
                "2.34.6": Route("PUT /tags/{tagId}", body={"name": "name"}),
                "2.41.1": Route("PUT /tags/{tagId}", body={"name": "name"}),
            },
            writes=True,
        ),
        access_check=access_checks.check_tag_access,
    ),
    "n8n_tags_delete": bind_operation(
        inputs.N8NTagsDeleteInput,
        Operation(
            "n8n_tags_delete",
            {
                "2.27.4": Route("DELETE /tags/{tagId}"),
                "2.34.6": Route("DELETE /tags/{tagId}"),
                "2.41.1": Route("DELETE /tags/{tagId}"),
            },
            writes=True,
        ),
        access_check=access_checks.check_tag_access,
    ),
}
