"""Apply edit operations or edited code to a workflow, validate the result and save it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.error_messages import copy_with_message
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import get_json_size
from n8nwright.domain.editing.operations import EditResult, apply_operations
from n8nwright.domain.editing.upgrades import drop_explained_removals, merge_upgrade_findings
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.parameters import list_credential_keys
from n8nwright.domain.sdk.base_line import CodeBase
from n8nwright.domain.validation.validator import check_edit
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.findings import Finding, raise_on_errors
from n8nwright.domain.workflow.layout import assign_positions
from n8nwright.domain.workflow.model import BASE, Workflow, estimate_size, index_nodes_by_name
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context
from n8nwright.services.dependencies import load_dependencies
from n8nwright.services.editing.code_update import build_code_edit, build_next_base, read_submitted_code
from n8nwright.services.workflows.create import AGENT_BUILDER_META
from n8nwright.services.workflows.edits import WorkflowEdit
from n8nwright.services.workflows.hotfix import plan_hotfix, require_published_version
from n8nwright.services.workflows.node_setup import NodeSetupResult, list_usable_credentials, prepare_nodes
from n8nwright.services.workflows.records.read_versions import record_read
from n8nwright.services.workflows.save import SaveResult, save_workflow

# A large workflow often has several of these warnings, which every edit would repeat.
_FIELD_CODES = {"unknown_field", "lost_field"}


@dataclass(frozen=True)
class ValidatedEdit:
    """An unsaved edit that introduces no errors. `node_setup.findings` has the findings that it introduces."""

    edit: EditResult
    node_setup: NodeSetupResult
    # The errors and warnings that the workflow had before the edit.
    inherited_findings: list[Finding]
    # The earlier field warnings of nodes that the edit left unchanged, which `inherited_findings` omits.
    other_warning_count: int = 0


@dataclass(frozen=True)
class UpdateRequest:
    """An edit, as either `operations` or `code`, and what to do with its result."""

    operations: Sequence[JsonObject] = ()
    code: str | None = None
    publish: bool = False
    # Whether to edit and publish the published version, instead of editing the draft.
    is_hotfix: bool = False
    # The `name` and `description` of the new version.
    version_labels: JsonObject | None = None


@dataclass(frozen=True)
class UpdateResult:
    """A saved edit. `notes` combines the notes of the node setup and of the save."""

    validated: ValidatedEdit
    saved: SaveResult
    notes: list[str]
    # Whether a hotfix left a pending draft without the fix.
    has_draft_conflict: bool = False
    # The base for a further edit of the submitted code, if that code describes the saved version.
    code_base: CodeBase | None = None


async def update_workflow(context: Context, workflow_id: str, request: UpdateRequest) -> UpdateResult:
    """Apply `request` atomically to the newest state of `workflow_id`, and save it."""
    access, catalog = context.access, await context.get_catalog()
    code = None if request.code is None else await read_submitted_code(workflow_id, request.code, catalog)
    checked_edits: list[ValidatedEdit] = []
    conflict, is_merged = None, False

    async def build_edit(draft: Workflow) -> WorkflowEdit:
        nonlocal conflict, is_merged
        target = require_published_version(draft) if request.is_hotfix else draft
        if code:
            code_edit = await build_code_edit(access, draft, target, code)
            is_merged = code_edit.is_merged
            validated = await _validate_edit(
                access, target, code_edit.edit, catalog, code.program.requested_credentials
            )
        else:
            validated = await apply_and_validate_operations(access, target, list(request.operations), catalog)
        checked_edits.append(validated)
        edit = validated.edit
        after = {**edit.workflow, "meta": {**(draft.get("meta") or {}), **AGENT_BUILDER_META}}
        workflow_edit = WorkflowEdit(after, edit.tags_added, edit.tags_removed, labels=request.version_labels)
        if not request.is_hotfix:
            return workflow_edit
        plan = await plan_hotfix(access, draft, workflow_edit, catalog)
        conflict = plan.conflict
        return plan.edit

    result = await save_workflow(access, workflow_id, build_edit, publish=request.publish, catalog=catalog)
    validated = checked_edits[-1]
    notes = [*validated.node_setup.notes, *result.notes, _describe_unversioned_changes(result.before, validated.edit)]
    if conflict:
        notes.insert(
            0,
            f"The fix is live. The draft is left as it was, because it conflicts with the fix: {conflict}. Publishing "
            "that draft would undo the fix, so tell the user.",
        )
    code_base = None
    if code and not is_merged:
        version_id = result.publication.active_version_id if result.publication else None
        version_id = version_id or (
            result.before["activeVersionId"] if request.is_hotfix else result.draft["versionId"]
        )
        code_base = build_next_base(code, result.before, result.draft | {"versionId": version_id}, access.n8n.secrets)
        record_read(code_base)
    return UpdateResult(validated, result, list(filter(None, notes)), bool(conflict), code_base)


async def apply_and_validate_operations(
    access: AccessPolicy, before: Workflow, operations: list[JsonObject], catalog: Catalog
) -> ValidatedEdit:
    """Apply `operations` to `before` without saving. Raise if the edit would introduce an error."""
    n8n = access.n8n
    model.require_unarchived(before)
    edit = await run_in_thread_if_large(
        estimate_size(before) + get_json_size(operations),
        lambda: apply_operations(before, operations, n8n.secrets, catalog),
    )
    await _require_usable_credentials(n8n, edit.workflow, operations, catalog)
    return await _validate_edit(access, before, edit, catalog, {})


async def _validate_edit(
    access: AccessPolicy,
    before: Workflow,
    edit: EditResult,
    catalog: Catalog,
    requested_credentials: dict[str, dict[str, str]],
) -> ValidatedEdit:
    """Set up the nodes that `edit` adds, and raise if it would introduce an error."""
    await _require_error_workflow(access, before, edit.workflow)
    added = [node for node in edit.workflow["nodes"] if node["name"] in edit.added]
    node_setup = await prepare_nodes(access.n8n, added, catalog, model.get_project_id(before), requested_credentials)
    if added:
        await run_in_thread_if_large(estimate_size(before), lambda: assign_positions(edit.workflow))
    dependencies = await load_dependencies(access, edit.workflow, catalog)
    introduced, inherited = await run_in_thread_if_large(
        estimate_size(before) + estimate_size(edit.workflow),
        lambda: check_edit(before, edit.workflow, catalog, edit.renamed, dependencies.shapes),
    )
    previous_findings = set(dependencies.check_inputs(before))
    for finding in dependencies.check_inputs(edit.workflow):
        (inherited if finding in previous_findings else introduced).append(finding)
    node_setup.notes += edit.notes
    node_setup.findings += [*merge_upgrade_findings(edit.findings), *introduced]
    raise_on_errors(node_setup.findings, "Nothing was saved, because the edit would bring in these errors:")
    previous_nodes = model.index_nodes_by_name(before)
    changed_names = {node["name"] for node in edit.workflow["nodes"] if node != previous_nodes.get(node["name"])}
    inherited = [
        finding for finding in drop_explained_removals(inherited, edit.findings) if finding.severity != "setup"
    ]
    reported_findings = [
        finding for finding in inherited if finding.code not in _FIELD_CODES or finding.node_name in changed_names
    ]
    return ValidatedEdit(edit, node_setup, reported_findings, len(inherited) - len(reported_findings))


def _describe_unversioned_changes(before: Workflow, edit: EditResult) -> str | None:
    """Return a note with the unversioned values of `before` that `edit` replaced, or None.

    n8n versions only the graph, so the reply is the only record of these values.
    """
    after, old_settings = edit.workflow, before.get("settings") or {}
    previous_values: JsonObject = {
        key: before.get(key) for key in ("name", "description") if after.get(key) != before.get(key)
    }
    for key, value in (after.get("settings") or {}).items():
        if value != old_settings.get(key):
            previous_values.setdefault("settings", {})[key] = old_settings.get(key)
    if edit.tags_added or edit.tags_removed:
        previous_values["tags"] = [tag["name"] for tag in before.get("tags") or ()]
    return (
        f"A restore would not bring back: {json.dumps(previous_values, ensure_ascii=False)}."
        if previous_values
        else None
    )


async def _require_error_workflow(access: AccessPolicy, before: Workflow, after: Workflow) -> None:
    """Raise if `after` sets a new `errorWorkflow` that is inaccessible or has no Error Trigger.

    n8n saves any ID, and failures then go unreported.
    """
    old_id, new_id = ((workflow.get("settings") or {}).get("errorWorkflow") for workflow in (before, after))
    if new_id in {old_id, None, "", "DEFAULT"}:
        return
    try:
        error_workflow = after if new_id == before["id"] else await access.get_workflow(new_id)
    except N8nwrightError as error:
        raise copy_with_message(error, f"Nothing was saved, because of errorWorkflow: {error}") from error
    if not any(node["type"] == f"{BASE}errorTrigger" for node in error_workflow["nodes"]):
        raise N8nwrightError(f"errorWorkflow {new_id} has no Error Trigger, so it would never run. Nothing was saved.")


async def _require_usable_credentials(
    n8n: N8nClient, after: Workflow, operations: list[JsonObject], catalog: Catalog
) -> None:
    credential_operations = [
        (index, operation) for index, operation in enumerate(operations) if operation["type"] == "setNodeCredential"
    ]
    usable = await list_usable_credentials(n8n, model.get_project_id(after)) if credential_operations else None
    for index, operation in credential_operations:
        credential_type, message_prefix = operation["credentialKey"], f"Operation {index} (setNodeCredential):"
        if usable is not None and not any(
            (credential["id"], credential["type"]) == (operation["credentialId"], credential_type)
            for credential in usable
        ):
            raise N8nwrightError(
                f"{message_prefix} this workflow's project has no {credential_type} credential with id "
                f"{operation['credentialId']}. list_credentials has the ids. Nothing was saved."
            )
        node = index_nodes_by_name(after).get(operation["nodeName"])
        if node and (description := catalog.get_description(node["type"], node["typeVersion"])):
            accepted_types = {key.name for key in list_credential_keys(description, node)}
            accepted_types |= {entry["name"] for entry in description.get("credentials") or ()}
            if credential_type not in accepted_types:
                choices = ", ".join(sorted(accepted_types)) or "none with its present parameters"
                raise N8nwrightError(
                    f"{message_prefix} '{node['name']}' takes no {credential_type} credential. It takes: {choices}. "
                    "Nothing was saved."
                )
