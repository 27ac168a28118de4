"""Plan the save of an edit to the published version, beside a draft that may have other changes."""

from dataclasses import dataclass, replace

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.editing.groups import check_group_members
from n8nwright.domain.editing.merge import MergeConflictError, apply_graph, get_graph, merge_graphs
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.validator import list_introduced_errors
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.diff import find_renamed_nodes
from n8nwright.domain.workflow.findings import Finding, filter_errors
from n8nwright.domain.workflow.model import Workflow, estimate_size
from n8nwright.errors import LoginRequiredError, N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows.edits import WorkflowEdit
from n8nwright.services.workflows.node_setup import list_usable_credentials


@dataclass(frozen=True)
class HotfixPlan:
    """The edit for `save_workflow`. `conflict` is the reason why a pending draft does not get the fix."""

    edit: WorkflowEdit
    conflict: str | None = None


def require_published_version(draft: Workflow, argument: str = 'target "published"') -> Workflow:
    """Return the published version of `draft`, or raise an error that cites `argument` if there is none."""
    if not (published := model.get_published_version(draft)):
        raise N8nwrightError(
            f"Workflow {draft['id']} is not published, so {argument} has nothing to edit. Nothing was saved. "
            "To edit its draft, call update_workflow without `target`."
        )
    return published


async def plan_hotfix(
    access: AccessPolicy, draft: Workflow, fix: WorkflowEdit, catalog: Catalog, fixed_draft: Workflow | None = None
) -> HotfixPlan:
    """Plan the publish of `fix`, an edit of the published version of `draft`. This writes nothing.

    The draft becomes `fixed_draft`, by default its merge with `fix`. Raise if a pending draft cannot be preserved.
    """
    n8n, published = access.n8n, require_published_version(draft)
    has_pending_draft = get_graph(draft) != get_graph(published)
    unversioned = {key: value for key, value in fix.workflow.items() if key not in (*get_graph(draft), "versionId")}
    if get_graph(fix.workflow) == get_graph(published):
        # The settings and the name apply to the published version as soon as they are saved.
        after = draft | unversioned
        if has_pending_draft and any(after.get(key) != draft.get(key) for key in ("name", "description", "settings")):
            await _require_draft_saves(n8n, draft)
        return HotfixPlan(replace(fix, workflow=after, publish=False, keeps_draft_unpublished=has_pending_draft))
    hotfix = apply_graph(draft | unversioned, fix.workflow)
    edit = replace(fix, workflow=hotfix, foreign_ranges=[], origin=published, publish=True)
    if not has_pending_draft:
        return HotfixPlan(edit)
    conflict = None
    if fixed_draft is None:
        fixed_draft, conflict = await run_in_thread_if_large(
            estimate_size(draft), lambda: _merge_into_draft(n8n, published, fix.workflow, draft, catalog)
        )
    if get_graph(fixed_draft) == get_graph(hotfix):
        return HotfixPlan(edit)
    await _require_draft_saves(n8n, draft)
    await _require_writable_nodes(n8n, hotfix, fixed_draft)
    await access.require_accessible_calls(fixed_draft, draft)
    # Pin data belongs to the draft.
    hotfix = {key: value for key, value in hotfix.items() if key != "pinData"}
    return HotfixPlan(replace(edit, workflow=hotfix, next_draft=fixed_draft, keeps_draft_unpublished=True), conflict)


async def plan_displacement(n8n: N8nClient, draft: Workflow) -> WorkflowEdit:
    """Plan the save of the published graph over `draft`, which stays in the journal. Raise if it cannot be restored."""
    published = require_published_version(draft)
    displaced = apply_graph(draft, published)
    await _require_draft_saves(n8n, draft)
    await _require_writable_nodes(n8n, displaced, draft)
    return WorkflowEdit(displaced, foreign_ranges=[], origin=published, next_draft=draft, defers_next_draft=True)


def _merge_into_draft(
    n8n: N8nClient, published: Workflow, fixed: Workflow, draft: Workflow, catalog: Catalog
) -> tuple[Workflow, str | None]:
    """Return `draft` with the fix and None, or `draft` itself and the conflict."""
    try:
        merged = merge_graphs(published, fixed, draft, n8n.secrets)
    except MergeConflictError as error:
        return draft, str(error)
    findings = list_introduced_errors(draft, merged, catalog, find_renamed_nodes(draft, merged))
    findings += set(_check_groups(merged)) - set(_check_groups(draft))
    if errors := filter_errors(findings):
        return draft, f"together they have the error {str(errors[0]).rstrip('.')}"
    return merged, None


def _check_groups(workflow: Workflow) -> list[Finding]:
    batch = EditBatch(workflow, ())
    batch.regrouped_ids = {group.get("id") for group in workflow.get("nodeGroups") or ()}
    return check_group_members(batch)


async def _require_draft_saves(n8n: N8nClient, draft: Workflow) -> None:
    if not await capabilities.can_save_drafts(n8n):
        raise LoginRequiredError(
            f"workflow {draft['id']} has an unpublished draft, and with an API key alone this n8n publishes every "
            "save, so that draft would be lost or go live. Nothing was saved"
        )


async def _require_writable_nodes(n8n: N8nClient, hotfix: Workflow, draft: Workflow) -> None:
    """Raise if n8n might accept the save of `hotfix`, and then reject that of `draft`."""
    hotfix_fields, draft_fields = (workflows.list_editor_only_fields(side["nodes"]) for side in (hotfix, draft))
    if not n8n.has_login and (fields := draft_fields - hotfix_fields):
        raise LoginRequiredError(
            f"the draft has node fields that the public API may refuse ({', '.join(sorted(fields))}), so it could not "
            "be preserved. Nothing was saved"
        )
    # With sharing, n8n rejects an added node whose credential the user cannot access.
    hotfix_ids = {node.get("id") for node in hotfix["nodes"]}
    node_names = {
        credential_id: node["name"]
        for node in draft["nodes"]
        if node.get("id") not in hotfix_ids
        for _, credential_id in model.iter_credential_ids(node)
    }
    if node_names and (usable := await list_usable_credentials(n8n, model.get_project_id(draft))) is not None:
        unusable_ids = node_names.keys() - {credential["id"] for credential in usable}
        if credential_id := min(unusable_ids, default=""):
            raise N8nwrightError(
                f"The draft's node '{node_names[credential_id]}' has the credential {credential_id}, which this "
                "project cannot use, so the draft could not be preserved. Nothing was saved. Correct that node first."
            )
