"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_test_runs as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_test_runs_list": bind_operation(
        inputs.N8NTestRunsListInput,
        Operation(
            "n8n_test_runs_list",
            {
                "2.34.6": Route(
                    "GET /workflows/{workflowId}/test-runs",
                    query={"status": "status", "limit": "limit", "cursor": "cursor"},
                ),
                "2.41.1": Route(
                    "GET /workflows/{workflowId}/test-runs",
                    query={"status": "status", "limit": "limit", "cursor": "cursor"},
                ),
            },
            is_list=True,
        ),
        access_check=access_checks.check_workflow_access,
    ),
    "n8n_test_runs_start": bind_operation(
        inputs.N8NTestRunsStartInput,
        Operation(
            "n8n_test_runs_start",
            {
                "2.34.6": Route("POST /workflows/{workflowId}/test-runs"),
                "2.41.1": Route("POST /workflows/{workflowId}/test-runs"),
            },
            writes=True,
            plan="a plan with evaluations",
        ),
        access_check=access_checks.check_workflow_access,
    ),
    "n8n_test_runs_get": bind_operation(
        inputs.N8NTestRunsGetInput,
        Operation(
            "n8n_test_runs_get",
            {
                "2.34.6": Route("GET /workflows/{workflowId}/test-runs/{runId}"),
                "2.41.1": Route("GET /workflows/{workflowId}/test-runs/{runId}"),
            },
        ),
        access_check=access_checks.check_workflow_access,
    ),
    "n8n_test_runs_cancel": bind_operation(
        inputs.N8NTestRunsCancelInput,
        Operation(
            "n8n_test_runs_cancel",
            {
                "2.34.6": Route("POST /workflows/{workflowId}/test-runs/{runId}/cancel"),
                "2.41.1": Route("POST /workflows/{workflowId}/test-runs/{runId}/cancel"),
            },
            writes=True,
            plan="a plan with evaluations",
        ),
        access_check=access_checks.check_workflow_access,
    ),
    "n8n_test_runs_list_cases": bind_operation(
        inputs.N8NTestRunsListCasesInput,
        Operation(
            "n8n_test_runs_list_cases",
            {
                "2.34.6": Route(
                    "GET /workflows/{workflowId}/test-runs/{runId}/test-cases",
                    query={"limit": "limit", "cursor": "cursor"},
                ),
                "2.41.1": Route(
                    "GET /workflows/{workflowId}/test-runs/{runId}/test-cases",
                    query={"limit": "limit", "cursor": "cursor"},
                ),
            },
            is_list=True,
        ),
        access_check=access_checks.check_workflow_access,
    ),
}
