"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_credentials as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_credentials_list": bind_operation(
        inputs.N8NCredentialsListInput,
        Operation(
            "n8n_credentials_list",
            {
                "2.27.4": Route("GET /credentials", query={"limit": "limit", "cursor": "cursor"}),
                "2.34.6": Route("GET /credentials", query={"limit": "limit", "cursor": "cursor"}),
                "2.41.1": Route("GET /credentials", query={"limit": "limit", "cursor": "cursor"}),
            },
            is_list=True,
            secrets=["data"],
        ),
    ),
    "n8n_credentials_create": bind_operation(
        inputs.N8NCredentialsCreateInput,
        Operation(
            "n8n_credentials_create",
            {
                "2.27.4": Route(
                    "POST /credentials",
                    body={
                        "name": "name",
                        "type": "type",
                        "data": "data",
                        "isResolvable": "isResolvable",
                        "projectId": "projectId",
                    },
                ),
                "2.34.6": Route(
                    "POST /credentials",
                    body={
                        "name": "name",
                        "type": "type",
                        "data": "data",
                        "isResolvable": "isResolvable",
                        "projectId": "projectId",
                    },
                ),
                "2.41.1": Route(
                    "POST /credentials",
                    body={
                        "id": "id",
                        "name": "name",
                        "type": "type",
                        "data": "data",
                        "isResolvable": "isResolvable",
                        "projectId": "projectId",
                    },
                ),
            },
            writes=True,
            secrets=["data"],
        ),
    ),
    "n8n_credentials_schema": bind_operation(
        inputs.N8NCredentialsSchemaInput,
        Operation(
            "n8n_credentials_schema",
            {
                "2.27.4": Route("GET /credentials/schema/{credentialTypeName}"),
                "2.34.6": Route("GET /credentials/schema/{credentialTypeName}"),
                "2.41.1": Route("GET /credentials/schema/{credentialTypeName}"),
            },
        ),
    ),
    "n8n_credentials_get": bind_operation(
        inputs.N8NCredentialsGetInput,
        Operation(
            "n8n_credentials_get",
            {
                "2.27.4": Route("GET /credentials/{credentialId}"),
                "2.34.6": Route("GET /credentials/{credentialId}"),
                "2.41.1": Route("GET /credentials/{credentialId}"),
            },
            secrets=["data"],
        ),
    ),
    "n8n_credentials_update": bind_operation(
        inputs.N8NCredentialsUpdateInput,
        Operation(
            "n8n_credentials_update",
            {
                "2.27.4": Route(
                    "PATCH /credentials/{credentialId}",
                    body={
                        "name": "name",
                        "type": "type",
                        "data": "data",
                        "isGlobal": "isGlobal",
                        "isResolvable": "isResolvable",
                        "isPartialData": "isPartialData",
                    },
                ),
                "2.34.6": Route(
                    "PATCH /credentials/{credentialId}",
                    body={
                        "name": "name",
                        "type": "type",
                        "data": "data",
                        "isGlobal": "isGlobal",
                        "isResolvable": "isResolvable",
                        "isPartialData": "isPartialData",
                    },
                ),
                "2.41.1": Route(
                    "PATCH /credentials/{credentialId}",
                    body={
                        "name": "name",
                        "type": "type",
                        "data": "data",
                        "isGlobal": "isGlobal",
                        "isResolvable": "isResolvable",
                        "isPartialData": "isPartialData",
                    },
                ),
            },
            writes=True,
            defaults={"isPartialData": True},
            secrets=["data"],
        ),
    ),
    "n8n_credentials_delete": bind_operation(
        inputs.N8NCredentialsDeleteInput,
        Operation(
            "n8n_credentials_delete",
            {
                "2.27.4": Route("DELETE /credentials/{credentialId}"),
                "2.34.6": Route("DELETE /credentials/{credentialId}"),
                "2.41.1": Route("DELETE /credentials/{credentialId}"),
            },
            writes=True,
            secrets=["data"],
        ),
    ),
    "n8n_credentials_test": bind_operation(
        inputs.N8NCredentialsTestInput,
        Operation(
            "n8n_credentials_test",
            {
                "2.27.4": Route("POST /credentials/{credentialId}/test"),
                "2.34.6": Route("POST /credentials/{credentialId}/test"),
                "2.41.1": Route("POST /credentials/{credentialId}/test"),
            },
            writes=True,
        ),
    ),
    "n8n_credentials_transfer": bind_operation(
        inputs.N8NCredentialsTransferInput,
        Operation(
            "n8n_credentials_transfer",
            {
                "2.27.4": Route(
                    "PUT /credentials/{credentialId}/transfer", body={"destinationProjectId": "destinationProjectId"}
                ),
                "2.34.6": Route(
                    "PUT /credentials/{credentialId}/transfer", body={"destinationProjectId": "destinationProjectId"}
                ),
                "2.41.1": Route(
                    "PUT /credentials/{credentialId}/transfer", body={"destinationProjectId": "destinationProjectId"}
                ),
            },
            writes=True,
        ),
    ),
}
