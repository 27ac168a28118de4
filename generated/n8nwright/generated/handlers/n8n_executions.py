"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_executions as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management import overrides
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_executions_list": bind_operation(
        inputs.N8NExecutionsListInput,
        Operation(
            "n8n_executions_list",
            {
                "2.27.4": Route(
                    "GET /executions",
                    query={
                        "includeData": "includeData",
                        "status": "status",
                        "workflowId": "workflowId",
                        "projectId": "projectId",
                        "limit": "limit",
                        "cursor": "cursor",
                    },
                ),
                "2.34.6": Route(
                    "GET /executions",
                    query={
                        "includeData": "includeData",
                        "ignoreDataSizeLimit": "ignoreDataSizeLimit",
                        "status": "status",
                        "workflowId": "workflowId",
                        "projectId": "projectId",
                        "limit": "limit",
                        "cursor": "cursor",
                    },
                ),
                "2.41.1": Route(
                    "GET /executions",
                    query={
                        "limit": "limit",
                        "cursor": "cursor",
                        "includeData": "includeData",
                        "ignoreDataSizeLimit": "ignoreDataSizeLimit",
                        "status": "status",
                        "workflowId": "workflowId",
                        "projectId": "projectId",
                        "startedAfter": "startedAfter",
                        "startedBefore": "startedBefore",
                    },
                ),
            },
            is_list=True,
        ),
        access_check=access_checks.filter_restricted_entries,
    ),
    "n8n_executions_get": bind_operation(
        inputs.N8NExecutionsGetInput,
        Operation(
            "n8n_executions_get",
            {
                "2.27.4": Route("GET /executions/{executionId}", query={"includeData": "includeData"}),
                "2.34.6": Route(
                    "GET /executions/{executionId}",
                    query={"includeData": "includeData", "ignoreDataSizeLimit": "ignoreDataSizeLimit"},
                ),
                "2.41.1": Route(
                    "GET /executions/{executionId}",
                    query={"includeData": "includeData", "ignoreDataSizeLimit": "ignoreDataSizeLimit"},
                ),
            },
        ),
        access_check=access_checks.check_execution_access,
    ),
    "n8n_executions_delete": bind_operation(
        inputs.N8NExecutionsDeleteInput,
        Operation(
            "n8n_executions_delete",
            {
                "2.27.4": Route("DELETE /executions/{executionId}"),
                "2.34.6": Route("DELETE /executions/{executionId}"),
                "2.41.1": Route("DELETE /executions/{executionId}"),
            },
            writes=True,
            response_fields=["id", "workflowId"],
        ),
        access_check=access_checks.check_execution_access,
    ),
    "n8n_executions_retry": bind_operation(
        inputs.N8NExecutionsRetryInput,
        Operation(
            "n8n_executions_retry",
            {
                "2.27.4": Route("POST /executions/{executionId}/retry", body={"loadWorkflow": "loadWorkflow"}),
                "2.34.6": Route("POST /executions/{executionId}/retry", body={"loadWorkflow": "loadWorkflow"}),
                "2.41.1": Route("POST /executions/{executionId}/retry", body={"loadWorkflow": "loadWorkflow"}),
            },
            writes=True,
            response_fields=["id", "workflowId", "status", "finished", "mode", "retryOf", "startedAt", "stoppedAt"],
        ),
        access_check=access_checks.check_execution_access,
        override=overrides.retry_execution,
    ),
    "n8n_executions_stop": bind_operation(
        inputs.N8NExecutionsStopInput,
        Operation(
            "n8n_executions_stop",
            {
                "2.27.4": Route("POST /executions/{executionId}/stop"),
                "2.34.6": Route("POST /executions/{executionId}/stop"),
                "2.41.1": Route("POST /executions/{executionId}/stop"),
            },
            writes=True,
        ),
        access_check=access_checks.check_execution_access,
    ),
    "n8n_executions_stop_many": bind_operation(
        inputs.N8NExecutionsStopManyInput,
        Operation(
            "n8n_executions_stop_many",
            {
                "2.27.4": Route(
                    "POST /executions/stop",
                    body={
                        "status": "status",
                        "workflowId": "workflowId",
                        "startedAfter": "startedAfter",
                        "startedBefore": "startedBefore",
                    },
                ),
                "2.34.6": Route(
                    "POST /executions/stop",
                    body={
                        "status": "status",
                        "workflowId": "workflowId",
                        "startedAfter": "startedAfter",
                        "startedBefore": "startedBefore",
                    },
                ),
                "2.41.1": Route(
                    "POST /executions/stop",
                    body={
                        "status": "status",
                        "workflowId": "workflowId",
                        "startedAfter": "startedAfter",
                        "startedBefore": "startedBefore",
                    },
                ),
            },
            writes=True,
        ),
        access_check=access_checks.require_workflow_id,
    ),
    "n8n_executions_get_tags": bind_operation(
        inputs.N8NExecutionsGetTagsInput,
        Operation(
            "n8n_executions_get_tags",
            {
                "2.27.4": Route("GET /executions/{executionId}/tags"),
                "2.34.6": Route("GET /executions/{executionId}/tags"),
                "2.41.1": Route("GET /executions/{executionId}/tags"),
            },
            is_list=True,
        ),
        access_check=access_checks.check_execution_access,
    ),
    "n8n_executions_set_tags": bind_operation(
        inputs.N8NExecutionsSetTagsInput,
        Operation(
            "n8n_executions_set_tags",
            {
                "2.27.4": Route("PUT /executions/{executionId}/tags", body={"tags": ""}),
                "2.34.6": Route("PUT /executions/{executionId}/tags", body={"tags": ""}),
                "2.41.1": Route("PUT /executions/{executionId}/tags", body={"tags": ""}),
            },
            writes=True,
        ),
        access_check=access_checks.check_execution_access,
    ),
}
