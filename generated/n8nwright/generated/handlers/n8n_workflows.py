"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_workflows as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management import overrides
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_workflows_list": bind_operation(
        inputs.N8NWorkflowsListInput,
        Operation(
            "n8n_workflows_list",
            {
                "2.27.4": Route(
                    "GET /workflows",
                    query={
                        "active": "active",
                        "tags": "tags",
                        "name": "name",
                        "projectId": "projectId",
                        "excludePinnedData": "excludePinnedData",
                        "limit": "limit",
                        "cursor": "cursor",
                    },
                ),
                "2.34.6": Route(
                    "GET /workflows",
                    query={
                        "active": "active",
                        "tags": "tags",
                        "name": "name",
                        "projectId": "projectId",
                        "excludePinnedData": "excludePinnedData",
                        "limit": "limit",
                        "cursor": "cursor",
                    },
                ),
                "2.41.1": Route(
                    "GET /workflows",
                    query={
                        "offset": "offset",
                        "limit": "limit",
                        "cursor": "cursor",
                        "active": "active",
                        "tags": "tags",
                        "name": "name",
                        "projectId": "projectId",
                        "excludePinnedData": "excludePinnedData",
                    },
                ),
            },
            is_list=True,
            fixed={"excludePinnedData": True},
        ),
        access_check=access_checks.reduce_to_previews,
    ),
    "n8n_workflows_create": bind_operation(
        inputs.N8NWorkflowsCreateInput,
        Operation(
            "n8n_workflows_create",
            {
                "2.27.4": Route(
                    "POST /workflows",
                    body={
                        "name": "name",
                        "nodes": "nodes",
                        "connections": "connections",
                        "settings": "settings",
                        "staticData": "staticData",
                        "pinData": "pinData",
                        "projectId": "projectId",
                    },
                ),
                "2.34.6": Route(
                    "POST /workflows",
                    body={
                        "name": "name",
                        "nodes": "nodes",
                        "connections": "connections",
                        "nodeGroups": "nodeGroups",
                        "settings": "settings",
                        "staticData": "staticData",
                        "pinData": "pinData",
                        "projectId": "projectId",
                        "parentFolderId": "parentFolderId",
                    },
                ),
                "2.41.1": Route(
                    "POST /workflows",
                    body={
                        "name": "name",
                        "nodes": "nodes",
                        "connections": "connections",
                        "settings": "settings",
                        "nodeGroups": "nodeGroups",
                        "staticData": "staticData",
                        "pinData": "pinData",
                        "projectId": "projectId",
                        "parentFolderId": "parentFolderId",
                    },
                ),
            },
            writes=True,
        ),
        override=overrides.create_workflow,
    ),
    "n8n_workflows_get": bind_operation(
        inputs.N8NWorkflowsGetInput,
        Operation(
            "n8n_workflows_get",
            {
                "2.27.4": Route("GET /workflows/{workflowId}", query={"excludePinnedData": "excludePinnedData"}),
                "2.34.6": Route("GET /workflows/{workflowId}", query={"excludePinnedData": "excludePinnedData"}),
                "2.41.1": Route("GET /workflows/{workflowId}", query={"excludePinnedData": "excludePinnedData"}),
            },
        ),
        access_check=access_checks.check_workflow_access,
        override=overrides.get_workflow_draft,
    ),
    "n8n_workflows_update": bind_operation(
        inputs.N8NWorkflowsUpdateInput,
        Operation(
            "n8n_workflows_update",
            {
                "2.27.4": Route(
                    "PUT /workflows/{workflowId}",
                    body={
                        "name": "name",
                        "description": "description",
                        "nodes": "nodes",
                        "connections": "connections",
                        "settings": "settings",
                        "staticData": "staticData",
                        "pinData": "pinData",
                    },
                ),
                "2.34.6": Route(
                    "PUT /workflows/{workflowId}",
                    body={
                        "name": "name",
                        "description": "description",
                        "parentFolderId": "parentFolderId",
                        "nodes": "nodes",
                        "connections": "connections",
                        "nodeGroups": "nodeGroups",
                        "settings": "settings",
                        "staticData": "staticData",
                        "pinData": "pinData",
                    },
                ),
                "2.41.1": Route(
                    "PUT /workflows/{workflowId}",
                    query={"publishIfActive": "publishIfActive"},
                    body={
                        "name": "name",
                        "nodes": "nodes",
                        "connections": "connections",
                        "settings": "settings",
                        "nodeGroups": "nodeGroups",
                        "staticData": "staticData",
                        "pinData": "pinData",
                        "parentFolderId": "parentFolderId",
                        "description": "description",
                    },
                ),
            },
            writes=True,
            fixed={"publishIfActive": False},
        ),
        access_check=access_checks.check_workflow_access,
        override=overrides.save_workflow,
    ),
    "n8n_workflows_delete": bind_operation(
        inputs.N8NWorkflowsDeleteInput,
        Operation(
            "n8n_workflows_delete",
            {
                "2.27.4": Route("DELETE /workflows/{workflowId}"),
                "2.34.6": Route("DELETE /workflows/{workflowId}"),
                "2.41.1": Route("DELETE /workflows/{workflowId}"),
            },
            writes=True,
        ),
        access_check=access_checks.check_workflow_access,
        override=overrides.delete_workflow,
    ),
    "n8n_workflows_publish": bind_operation(
        inputs.N8NWorkflowsPublishInput,
        Operation(
            "n8n_workflows_publish",
            {
                "2.27.4": Route(
                    "POST /workflows/{workflowId}/activate",
                    body={"versionId": "versionId", "name": "name", "description": "description"},
                ),
                "2.34.6": Route(
                    "POST /workflows/{workflowId}/publish",
                    body={"versionId": "versionId", "name": "name", "description": "description"},
                ),
                "2.41.1": Route(
                    "POST /workflows/{workflowId}/publish",
                    body={"versionId": "versionId", "name": "name", "description": "description"},
                ),
            },
            writes=True,
        ),
        access_check=access_checks.check_workflow_access,
        override=overrides.publish_workflow,
    ),
    "n8n_workflows_unpublish": bind_operation(
        inputs.N8NWorkflowsUnpublishInput,
        Operation(
            "n8n_workflows_unpublish",
            {
                "2.27.4": Route("POST /workflows/{workflowId}/deactivate"),
                "2.34.6": Route("POST /workflows/{workflowId}/unpublish"),
                "2.41.1": Route("POST /workflows/{workflowId}/unpublish"),
            },
            writes=True,
        ),
        access_check=access_checks.check_workflow_access,
        override=overrides.send_and_wait_until_unpublished,
    ),
    "n8n_workflows_archive": bind_operation(
        inputs.N8NWorkflowsArchiveInput,
        Operation(
            "n8n_workflows_archive",
            {
                "2.27.4": Route("POST /workflows/{workflowId}/archive"),
                "2.34.6": Route("POST /workflows/{workflowId}/archive"),
                "2.41.1": Route("POST /workflows/{workflowId}/archive"),
            },
            writes=True,
        ),
        access_check=access_checks.check_workflow_access,
        override=overrides.send_and_wait_until_unpublished,
    ),
    "n8n_workflows_unarchive": bind_operation(
        inputs.N8NWorkflowsUnarchiveInput,
        Operation(
            "n8n_workflows_unarchive",
            {
                "2.27.4": Route("POST /workflows/{workflowId}/unarchive"),
                "2.34.6": Route("POST /workflows/{workflowId}/unarchive"),
                "2.41.1": Route("POST /workflows/{workflowId}/unarchive"),
            },
            writes=True,
        ),
        access_check=access_checks.check_workflow_access,
        override=overrides.send_and_preview_workflow,
    ),
    "n8n_workflows_history": bind_operation(
        inputs.N8NWorkflowsHistoryInput,
        Operation(
            "n8n_workflows_history",
            {
                "2.34.6": Route(
                    "GET /workflows/{workflowId}/history",
                    query={"limit": "limit", "offset": "offset", "cursor": "cursor"},
                ),
                "2.41.1": Route("GET /workflows/{workflowId}/history", query={"limit": "limit", "cursor": "cursor"}),
            },
            is_list=True,
        ),
        access_check=access_checks.check_workflow_access,
    ),
    "n8n_workflows_get_version": bind_operation(
        inputs.N8NWorkflowsGetVersionInput,
        Operation(
            "n8n_workflows_get_version",
            {
                "2.27.4": Route("GET /workflows/{workflowId}/{versionId}"),
                "2.34.6": Route("GET /workflows/{workflowId}/{versionId}"),
                "2.41.1": Route("GET /workflows/{workflowId}/versions/{versionId}"),
            },
        ),
        access_check=access_checks.check_workflow_access,
    ),
    "n8n_workflows_get_tags": bind_operation(
        inputs.N8NWorkflowsGetTagsInput,
        Operation(
            "n8n_workflows_get_tags",
            {
                "2.27.4": Route("GET /workflows/{workflowId}/tags"),
                "2.34.6": Route("GET /workflows/{workflowId}/tags"),
                "2.41.1": Route("GET /workflows/{workflowId}/tags"),
            },
            is_list=True,
        ),
        access_check=access_checks.check_workflow_access,
    ),
    "n8n_workflows_set_tags": bind_operation(
        inputs.N8NWorkflowsSetTagsInput,
        Operation(
            "n8n_workflows_set_tags",
            {
                "2.27.4": Route("PUT /workflows/{workflowId}/tags", body={"tags": ""}),
                "2.34.6": Route("PUT /workflows/{workflowId}/tags", body={"tags": ""}),
                "2.41.1": Route("PUT /workflows/{workflowId}/tags", body={"tags": ""}),
            },
            writes=True,
        ),
        access_check=access_checks.check_workflow_access,
    ),
    "n8n_workflows_transfer": bind_operation(
        inputs.N8NWorkflowsTransferInput,
        Operation(
            "n8n_workflows_transfer",
            {
                "2.27.4": Route(
                    "PUT /workflows/{workflowId}/transfer", body={"destinationProjectId": "destinationProjectId"}
                ),
                "2.34.6": Route(
                    "PUT /workflows/{workflowId}/transfer", body={"destinationProjectId": "destinationProjectId"}
                ),
                "2.41.1": Route(
                    "PUT /workflows/{workflowId}/transfer", body={"destinationProjectId": "destinationProjectId"}
                ),
            },
            writes=True,
        ),
        access_check=access_checks.check_workflow_access,
    ),
}
