"""Implement the operations on a workflow's name, description, settings and tags."""

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.redaction import restore_secrets
from n8nwright.domain.validation.rules.timezones import check_timezone
from n8nwright.errors import N8nwrightError


def set_workflow_metadata(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `setWorkflowMetadata`, which sets the name, the description or both."""
    metadata: JsonObject = {key: operation[key] for key in ("name", "description") if key in operation}
    if not metadata:
        raise N8nwrightError("give a `name`, a `description` or both.")
    if "name" in metadata and not metadata["name"].strip():
        raise N8nwrightError("a workflow's name cannot be empty.")
    batch.workflow |= restore_secrets(metadata, {key: batch.workflow.get(key) for key in metadata}, batch.known_secrets)


def set_workflow_settings(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `setWorkflowSettings`. A change to `availableInMCP` or an unsupported time zone is rejected."""
    stored_settings, new_settings = batch.workflow.get("settings") or {}, operation["settings"]
    if not new_settings:
        raise N8nwrightError("`settings` is empty. Give at least one, such as timezone or errorWorkflow.")
    if "availableInMCP" in new_settings and new_settings["availableInMCP"] is not stored_settings.get(
        "availableInMCP", False
    ):
        raise N8nwrightError("availableInMCP is the user's to change, in the workflow's settings in n8n.")
    if new_settings.get("timezone") != stored_settings.get("timezone") and (
        finding := check_timezone(new_settings.get("timezone"))
    ):
        raise N8nwrightError(finding.message)
    batch.workflow["settings"] = {
        **stored_settings,
        **restore_secrets(new_settings, stored_settings, batch.known_secrets),
    }


def add_tags(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `addTags` by recording the tag names in `batch`."""
    batch.tags |= dict.fromkeys(_parse_tag_names(operation), True)


def remove_tags(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `removeTags` by recording the tag names in `batch`."""
    batch.tags |= dict.fromkeys(_parse_tag_names(operation), False)


def _parse_tag_names(operation: JsonObject) -> list[str]:
    names = [name.strip() for name in operation["names"]]
    if not names or not all(names):
        raise N8nwrightError("`names` needs at least one tag name, and none may be empty.")
    return names
