"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_node_policies as inputs
from n8nwright.n8n.api.operations import Operation, Route
from n8nwright.tools.binding import Binding
from n8nwright.tools.management.handler import bind_operation

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_node_policies_get_instance": bind_operation(
        inputs.N8NNodePoliciesGetInstanceInput,
        Operation(
            "n8n_node_policies_get_instance",
            {
                "2.41.1": Route("GET /node-type-policies/instance"),
            },
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_set_instance": bind_operation(
        inputs.N8NNodePoliciesSetInstanceInput,
        Operation(
            "n8n_node_policies_set_instance",
            {
                "2.41.1": Route(
                    "PUT /node-type-policies/instance",
                    body={"rules": "rules", "defaultAction": "defaultAction", "version": "version"},
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_get_project": bind_operation(
        inputs.N8NNodePoliciesGetProjectInput,
        Operation(
            "n8n_node_policies_get_project",
            {
                "2.41.1": Route("GET /node-type-policies/projects/{projectId}"),
            },
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_set_project": bind_operation(
        inputs.N8NNodePoliciesSetProjectInput,
        Operation(
            "n8n_node_policies_set_project",
            {
                "2.41.1": Route(
                    "PUT /node-type-policies/projects/{projectId}",
                    body={"rules": "rules", "defaultAction": "defaultAction", "version": "version"},
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_list": bind_operation(
        inputs.N8NNodePoliciesListInput,
        Operation(
            "n8n_node_policies_list",
            {
                "2.41.1": Route("GET /node-type-policies/policies", query={"limit": "limit", "cursor": "cursor"}),
            },
            is_list=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_create": bind_operation(
        inputs.N8NNodePoliciesCreateInput,
        Operation(
            "n8n_node_policies_create",
            {
                "2.41.1": Route("POST /node-type-policies/policies", body={"rules": "rules"}),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_get": bind_operation(
        inputs.N8NNodePoliciesGetInput,
        Operation(
            "n8n_node_policies_get",
            {
                "2.41.1": Route("GET /node-type-policies/policies/{policyId}"),
            },
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_update": bind_operation(
        inputs.N8NNodePoliciesUpdateInput,
        Operation(
            "n8n_node_policies_update",
            {
                "2.41.1": Route(
                    "PUT /node-type-policies/policies/{policyId}", body={"rules": "rules", "version": "version"}
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_delete": bind_operation(
        inputs.N8NNodePoliciesDeleteInput,
        Operation(
            "n8n_node_policies_delete",
            {
                "2.41.1": Route("DELETE /node-type-policies/policies/{policyId}"),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
    "n8n_node_policies_attach": bind_operation(
        inputs.N8NNodePoliciesAttachInput,
        Operation(
            "n8n_node_policies_attach",
            {
                "2.41.1": Route(
                    "PUT /node-type-policies/scopes/{scopeId}/attachments", body={"attachments": "attachments"}
                ),
            },
            writes=True,
            plan="a paid plan, such as Enterprise",
        ),
    ),
}
