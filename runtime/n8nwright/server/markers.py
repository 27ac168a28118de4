"""Reject a redaction marker in any argument that a tool would store or send as literal text."""

from collections.abc import Collection, Iterator
from itertools import islice

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path
from n8nwright.domain.redaction import has_redaction_marker
from n8nwright.errors import N8nwrightError
from n8nwright.server.tool_catalog import Tool

_MAX_REPORTED_PATHS = 10
_MAX_PATH_LENGTH = 200
_ALL_ARGUMENTS = ("",)

# The argument paths, without list indexes, under which a handler restores a marker, replaces it with a reported
# placeholder, or only searches for it. A tool that is absent here accepts no marker.
MARKER_AWARE_PATHS: dict[str, Collection[str]] = {
    "create_workflow_from_code": ["code"],
    "update_workflow": [
        "code",
        *(
            f"operations.{field}"
            for field in ("parameters", "value", "find", "replace", "node", "settings", "name", "description")
        ),
    ],
    # The handler validates these as the operations of update_workflow.
    "test_workflow": ["hotfix"],
    "create_mcp_server": [f"tools.{field}" for field in ("description", "arguments", "fixed", "http", "code", "node")],
    "n8n_workflows_create": ["nodes"],
    "n8n_workflows_update": ["name", "description", "nodes", "nodeGroups", "settings", "staticData", "pinData"],
    # These use the `merge` procedure of spec/management.yaml.
    "n8n_log_streaming_update": _ALL_ARGUMENTS,
    "n8n_roles_update": _ALL_ARGUMENTS,
    "n8n_settings_update_ldap": _ALL_ARGUMENTS,
    "n8n_settings_update_otel": _ALL_ARGUMENTS,
    "n8n_settings_update_security_policy": _ALL_ARGUMENTS,
    "n8n_settings_update_oidc": _ALL_ARGUMENTS,
    "n8n_settings_update_saml": _ALL_ARGUMENTS,
}


class RedactionMarkerError(N8nwrightError):
    """The arguments contain a redaction marker at `paths`, where it would be used as literal text."""

    def __init__(self, paths: list[ParameterPath]) -> None:
        """Build a message that lists `paths`."""
        self.paths = paths
        first, *others = (format_path(path)[:_MAX_PATH_LENGTH] for path in paths)
        other_paths_note = f" So does: {', '.join(others)}." if others else ""
        super().__init__(
            f"{first} holds a redaction marker, which would be stored or sent instead of the "
            f"secret.{other_paths_note} Nothing was changed or run. Pass a real or test value, or omit the field."
        )


def reject_markers(tool: Tool, arguments: JsonObject) -> None:
    """Raise RedactionMarkerError if `tool` would store a marker in `arguments` or send it to an external service."""
    is_pure_read = tool.risk == "read" and not tool.listing["annotations"]["openWorldHint"]
    if is_pure_read or not has_redaction_marker(arguments):
        return
    marker_paths = _find_markers(arguments, (), MARKER_AWARE_PATHS.get(tool.name, ()))
    if paths := list(islice(marker_paths, _MAX_REPORTED_PATHS)):
        raise RedactionMarkerError(paths)


def _find_markers(value: object, path: ParameterPath, allowed_paths: Collection[str]) -> Iterator[ParameterPath]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            # No handler restores a marker in an object key.
            if isinstance(key, str) and has_redaction_marker(key):
                yield (*path, key)
            else:
                yield from _find_markers(item, (*path, key), allowed_paths)
    elif isinstance(value, str) and has_redaction_marker(value):
        keys = [segment for segment in path if isinstance(segment, str)]
        if not any(".".join(keys[:length]) in allowed_paths for length in range(3)):
            yield path
