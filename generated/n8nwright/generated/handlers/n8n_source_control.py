"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_source_control as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.services.management import access_checks
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_source_control_status": bind_operation(
        inputs.N8NSourceControlStatusInput,
        Operation(
            "n8n_source_control_status",
            {
                "2.41.1": Route("GET /source-control/status", query={"direction": "direction"}),
            },
            is_list=True,
            plan="the Business or Enterprise plan",
        ),
    ),
    "n8n_source_control_pull": bind_operation(
        inputs.N8NSourceControlPullInput,
        Operation(
            "n8n_source_control_pull",
            {
                "2.27.4": Route("POST /source-control/pull", body={"force": "force", "autoPublish": "autoPublish"}),
                "2.34.6": Route("POST /source-control/pull", body={"force": "force", "autoPublish": "autoPublish"}),
                "2.41.1": Route("POST /source-control/pull", body={"force": "force", "autoPublish": "autoPublish"}),
            },
            writes=True,
            plan="the Business or Enterprise plan",
        ),
        access_check=access_checks.require_all_workflows,
    ),
    "n8n_source_control_push": bind_operation(
        inputs.N8NSourceControlPushInput,
        Operation(
            "n8n_source_control_push",
            {
                "2.41.1": Route(
                    "POST /source-control/push",
                    body={"commitMessage": "commitMessage", "fileNames": "fileNames", "force": "force"},
                ),
            },
            writes=True,
            plan="the Business or Enterprise plan",
        ),
        access_check=access_checks.require_all_workflows,
    ),
}
