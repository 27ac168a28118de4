"""The draft rule: a save changes nothing in production unless its caller publishes."""

from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import workflows
from n8nwright.n8n.client import N8nClient


@dataclass(frozen=True)
class PlannedWrite:
    """The arguments for `workflows.write_changes`."""

    fields: JsonObject
    is_protected: bool


def diff_settings(before: Workflow, after: Workflow) -> JsonObject:
    """Return the settings of `after` that have another value in `before`."""
    old_settings = before.get("settings") or {}
    return {name: value for name, value in (after.get("settings") or {}).items() if old_settings.get(name) != value}


async def plan_write(n8n: N8nClient, before: Workflow, after: Workflow, allow_production_changes: bool) -> PlannedWrite:
    """Return the fields that differ.

    Raise an error if saving them would affect production without `allow_production_changes`.
    """
    # n8n 1.x has `active` and, before its last releases, no `activeVersionId`.
    is_published = bool(before.get("activeVersionId") or before.get("active"))
    is_protected = is_published and not allow_production_changes
    settings = diff_settings(before, after)
    if settings and is_protected:
        raise N8nwrightError(
            "n8n keeps no draft of workflow settings, so on a published workflow they would go live at once. Nothing "
            'was saved. Call update_workflow with `target: "published"` to apply them alone, or pass `publish: true` '
            "to publish the draft too."
        )
    if is_published and after.get("staticData") != before.get("staticData"):
        after = {**after, "staticData": _merge_published_static_data(before, after, is_protected)}
    fields = {key: after[key] for key in workflows.WRITABLE_FIELDS if key in after and after[key] != before.get(key)}
    if settings:
        fields["settings"] = settings
    needs_draft = is_protected or (is_published and not before.get("activeVersionId"))
    if needs_draft and fields.keys() - {"meta"} and not await capabilities.has_drafts(n8n):
        raise N8nwrightError(
            f"This workflow is active, and n8n {await n8n.get_version()} has no drafts, so the edit would go live at "
            "once. Nothing was saved. Deactivate the workflow in n8n first, or upgrade to n8n 2."
        )
    # A save that also publishes is harmless if the saved graph is the published one.
    is_protected &= before["versionId"] != before.get("activeVersionId") or not model.has_same_graph(before, after)
    return PlannedWrite(fields, is_protected)


def _merge_published_static_data(before: Workflow, after: Workflow, is_protected: bool) -> JsonObject:
    """Keep the static data of published nodes that the edit renames or removes.

    They run until the next publish, and again if that publish fails.
    """
    old_data, new_data = (dict(workflow.get("staticData") or {}) for workflow in (before, after))
    published_keys, draft_keys = (
        {"global", *(f"node:{node['name']}" for node in workflow["nodes"])}
        for workflow in (model.get_published_version(before) or before, after)
    )
    if is_protected and any(old_data.get(key) != new_data.get(key) for key in published_keys & draft_keys):
        raise N8nwrightError(
            "This would change staticData, which the published version uses and n8n keeps no draft of. Nothing was "
            "saved. Leave it as it is, pass `publish: true`, or unpublish the workflow first."
        )
    return new_data | {key: old_data[key] for key in old_data.keys() & (published_keys - draft_keys)}
