"""The read-only fields that a caller may send back to a management tool along with an object that it has read."""

from collections.abc import Set as AbstractSet

from n8nwright.common.json_values import JsonObject

_TIMESTAMPS = frozenset({"createdAt", "updatedAt"})
_WORKFLOW_FIELDS = frozenset(
    {"active", "activeVersion", "activeVersionId", "availableInMCP", "isArchived", "meta", "projectId", "shared"}
    | {"sourceWorkflowId", "tags", "triggerCount", "versionCounter", "versionId"}
)
# Alone, a field such as `active` requests a change that the tool does not make, so these need the timestamps too.
_FIELDS_WITH_TIMESTAMPS: dict[str, AbstractSet[str]] = {
    "n8n_workflows_create": _WORKFLOW_FIELDS,
    "n8n_workflows_update": _WORKFLOW_FIELDS,
    "n8n_roles_update": {"licensed", "roleType", "slug", "systemRole", "usedByProjects", "usedByUsers"},
}
# These objects have no timestamps.
_FIELDS_WITHOUT_TIMESTAMPS: dict[str, AbstractSet[str]] = {
    "n8n_log_streaming_update": {"id"},
    "n8n_settings_update_saml": {"entityID", "returnUrl"},
    "n8n_settings_update_security_policy": {
        "publishedPersonalWorkflowsCount",
        "sharedPersonalCredentialsCount",
        "sharedPersonalWorkflowsCount",
    },
}


def get_read_only_fields(tool_name: str, raw_arguments: JsonObject) -> AbstractSet[str]:
    """Return the field names in a reply that `tool_name` drops when `raw_arguments` is that reply passed back."""
    if tool_name.startswith("n8n_") and raw_arguments.keys() >= _TIMESTAMPS:
        return {"id", *_TIMESTAMPS, *_FIELDS_WITH_TIMESTAMPS.get(tool_name, ())}
    return _FIELDS_WITHOUT_TIMESTAMPS.get(tool_name, frozenset())
