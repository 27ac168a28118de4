"""The save sequence that every tool and command uses: lock, read, edit, check, write, and optionally publish."""

import logging
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

from n8nwright.common.concurrency import run_shielded
from n8nwright.common.error_messages import copy_with_message
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.editing.merge import MergeConflictError, apply_graph, get_graph, merge_graphs
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.diff import diff_workflows
from n8nwright.domain.workflow.model import VERSIONED_FIELDS, Workflow
from n8nwright.errors import ApiError, N8nwrightError, StoredFileError, TransportError, UnknownOutcomeError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import workflows
from n8nwright.n8n.dry_run import DryRunInterceptError, is_dry_run
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows import drafts, locks
from n8nwright.services.workflows.concurrent_saves import detect_concurrent_save
from n8nwright.services.workflows.edits import EditBuilder, WorkflowEdit
from n8nwright.services.workflows.publish import PublishResult, publish_workflow
from n8nwright.services.workflows.publish_checks import check_publishable
from n8nwright.services.workflows.publish_rollback import (
    PublishError,
    restore_published_version_on_error,
    revert_settings,
)
from n8nwright.services.workflows.records import displaced_drafts, draft_ownership, removed_node_data, version_labels
from n8nwright.services.workflows.records.displaced_drafts import DisplacedDraft
from n8nwright.services.workflows.records.draft_ownership import VersionRange
from n8nwright.services.workflows.tag_changes import change_tags

logger = logging.getLogger(__name__)

_MAX_ATTEMPTS = 3
# A change to one of these between the read and the write invalidates an edit.
_STATE_FIELDS = ("versionId", "activeVersionId", "isArchived", "name", "description", "settings")


@dataclass(frozen=True)
class SaveResult:
    """The outcome of a successful save. `notes` has what the reply must tell, including the warnings of a publish."""

    before: Workflow
    draft: Workflow
    publication: PublishResult | None
    notes: list[str]


async def save_workflow(
    access: AccessPolicy,
    workflow_id: str,
    build_edit: EditBuilder,
    *,
    publish: bool = False,
    catalog: Catalog | None = None,
    allow_production_changes: bool = False,
    by_operator: bool = False,
    listed_workflow: Workflow | None = None,
    is_batched: bool = False,
) -> SaveResult:
    """Apply `build_edit` to the newest state of a workflow and save the result with its tags, all or none.

    `build_edit` must not write, because it is called again if someone else saves in the meantime. A change that would
    reach production is rejected unless `publish` is set, or `allow_production_changes` by a caller that publishes
    afterwards. `catalog` is for the publish checks; obtain it before any edit lock is taken. `by_operator` allows a
    change of "Available in MCP", and leaves the version unrecorded, since its content does not come from an agent.
    `listed_workflow`, an accessible entry of the workflow list, replaces the first read. `is_batched` is for
    `publish_workflow`.
    """
    async with locks.lock_workflow(workflow_id):
        before = listed_workflow or await access.get_workflow(workflow_id)
        notes = []
        if not is_dry_run() and displaced_drafts.find_entry(before):
            notes = await restore_journaled_draft(access, workflow_id)
            before = await access.get_workflow(workflow_id)
        options = _SaveOptions(publish, catalog, allow_production_changes, by_operator, is_batched)
        result = await _save_with_retries(access, before, build_edit, options)
        return replace(result, notes=notes + result.notes)


@dataclass(frozen=True)
class _SaveOptions:
    publish: bool = False
    catalog: Catalog | None = None
    allow_production_changes: bool = False
    by_operator: bool = False
    is_batched: bool = False


async def _save_with_retries(
    access: AccessPolicy, before: Workflow, build_edit: EditBuilder, options: _SaveOptions
) -> SaveResult:
    workflow_id = before["id"]
    for _ in range(_MAX_ATTEMPTS):
        model.require_unarchived(before)
        attempt = _SaveAttempt(access, before, await build_edit(before), options)
        await attempt.check_edit()
        async with change_tags(access.n8n, before, attempt.edit.tags_added, attempt.edit.tags_removed) as undo_tags:
            # n8n's free edition has no compare-and-swap, so no request is sent between this read and the write.
            newest = await access.get_workflow(workflow_id)
            if attempt.is_stale(newest):
                await undo_tags()
                before = newest
                continue
            saved = await attempt.write_draft()
        return await attempt.finish_save(newest, saved)
    raise N8nwrightError(f"Someone else keeps saving workflow {workflow_id} right now. Nothing was saved. Try again.")


async def restore_journaled_draft(access: AccessPolicy, workflow_id: str) -> list[str]:
    """Restore any draft of `workflow_id` in the journal, and return the notes for the user. A conflict is a note."""
    async with locks.lock_workflow(workflow_id):
        workflow = await access.get_workflow(workflow_id)
        if not (entry := displaced_drafts.find_entry(workflow)):
            return []
        try:
            await restore_displaced_draft(access, workflow, entry)
        except MergeConflictError as error:
            displaced_drafts.set_entry(workflow, None)
            return [
                f"A hotfix or a retry displaced the draft, and the workflow was edited before it was restored "
                f"({error}). Tell the user that the earlier draft is version {entry.draft_version_id}."
            ]
        return []


async def restore_displaced_draft(access: AccessPolicy, workflow: Workflow, entry: DisplacedDraft) -> SaveResult | None:
    """Save the draft in `entry` if `workflow` no longer has it, and delete `entry`. Call it under `lock_workflow`.

    Later saves by others are kept. If they conflict, `MergeConflictError` is raised.
    """
    result = None
    if workflow["versionId"] != entry.draft_version_id:
        try:
            result = await _replace_draft(access, workflow, entry)
        except ApiError as error:
            if error.status != 400:
                raise
            original = get_graph(await access.fetch_version(workflow, entry.draft_version_id))
            result = await _replace_draft(
                access, workflow, entry.model_copy(update={"draft_graph": original, "pin_data": None})
            )
            result.notes.append(f"The draft does not have the fix after all, because n8n rejected the merge: {error}")
    displaced_drafts.set_entry(workflow, None)
    return result


async def _replace_draft(access: AccessPolicy, workflow: Workflow, entry: DisplacedDraft) -> SaveResult:
    async def build_edit(newest: Workflow) -> WorkflowEdit:
        graph, ranges = entry.draft_graph, entry.foreign_ranges
        if get_graph(newest) not in (entry.hotfix_graph, graph):
            graph = merge_graphs(entry.hotfix_graph, graph, newest, access.n8n.secrets)
            ranges = [*ranges, VersionRange(from_version_id=None, to_version_id=newest["versionId"])]
        draft = apply_graph(newest, graph) | ({} if entry.pin_data is None else {"pinData": entry.pin_data})
        # The calls in this graph are those of the earlier draft, or were checked before the hotfix was saved.
        return WorkflowEdit(draft, foreign_ranges=ranges, origin=draft)

    return await _save_with_retries(access, workflow, build_edit, _SaveOptions())


class _SaveAttempt:
    """The steps that save one edit of one state of the workflow."""

    def __init__(self, access: AccessPolicy, before: Workflow, edit: WorkflowEdit, options: _SaveOptions) -> None:
        self.access, self.n8n = access, access.n8n
        self.before, self.edit = before, edit
        self.options, self.by_operator = options, options.by_operator
        self.publish = options.publish if edit.publish is None else edit.publish
        self.foreign_ranges: list[VersionRange] = []
        self.foreign_diffs: list[JsonObject] = []
        self.check_warnings: list[str] = []
        self.restored: SaveResult | None = None

    async def check_edit(self) -> None:
        """Run the checks that precede the write, and plan that write."""
        n8n, before, after = self.n8n, self.before, self.edit.workflow
        await self.access.require_accessible_calls(after, self.edit.origin or before)
        if "availableInMCP" in drafts.diff_settings(before, after) and not self.by_operator:
            raise N8nwrightError(
                'No tool can change "Available in MCP". The user sets it in the workflow\'s settings in n8n.'
            )
        may_change_production = self.publish or self.options.allow_production_changes or self.edit.publish is not None
        self.write = await drafts.plan_write(n8n, before, after, may_change_production)
        if self.edit.keeps_draft_unpublished:
            self.write = replace(self.write, is_protected=True)
        if not self.by_operator:
            ranges = self.edit.foreign_ranges
            self.foreign_ranges = draft_ownership.list_foreign_ranges(before) if ranges is None else ranges
            self.foreign_diffs = await draft_ownership.diff_foreign_changes(n8n, before, after, self.foreign_ranges)
        if self.publish:
            await draft_ownership.reject_foreign_changes(n8n, before, self.foreign_diffs)
            self.check_warnings = await check_publishable(self.access, after, self.options.catalog)

    def is_stale(self, newest: Workflow) -> bool:
        """Return whether `newest` differs from the state on which the edit is based."""
        # An entry of the workflow list has no description.
        fields = [
            *(field for field in _STATE_FIELDS if field != "description" or field in self.before),
            *self.write.fields,
        ]
        return any(newest.get(field) != self.before.get(field) for field in fields)

    async def write_draft(self) -> Workflow:
        """Store the local records, write the planned fields, and return the saved workflow."""
        before = self.before
        if not is_dry_run():
            removed_node_data.store_removed_nodes(before, self.edit.workflow)
            # Recorded first, so that the foreign changes stay known if the response is lost or the process ends.
            if not self.by_operator and (base_ranges := draft_ownership.list_foreign_ranges(before)):
                draft_ownership.record_save(before, before["versionId"], base_ranges)
            if self.edit.next_draft:
                displaced_drafts.set_entry(before, self._build_journal_entry(self.edit.workflow, self.edit.next_draft))
            if self.edit.next_draft and not self.edit.defers_next_draft:
                return await run_shielded(self._write_and_restore_draft())
        return await self._write_fields()

    def _build_journal_entry(self, replaced: Workflow, draft: Workflow) -> DisplacedDraft:
        return displaced_drafts.build_entry(self.n8n.url, self.before, replaced, draft)

    async def _write_and_restore_draft(self) -> Workflow:
        """Write the version, and then `next_draft`. Run it shielded, so that a cancellation cannot separate them."""
        try:
            saved = await self._write_fields()
        except N8nwrightError as error:
            # A write of unknown outcome may still be applied, so its journal entry stays.
            if not isinstance(error, UnknownOutcomeError):
                with suppress(N8nwrightError):
                    await self._restore_draft()
            raise
        try:
            await self._restore_draft()
        except N8nwrightError as error:
            message = (
                f"The fix was saved as version {saved['versionId']} and is not published, because the draft could "
                f"not be saved again: {error} That draft is version {self.before['versionId']}. Repeat this call to "
                "restore it."
            )
            raise copy_with_message(error, message) from error
        return saved

    async def _restore_draft(self) -> None:
        if entry := displaced_drafts.find_entry(self.before):
            workflow = await self.access.get_workflow(self.before["id"])
            self.restored = await restore_displaced_draft(self.access, workflow, entry)

    async def _write_fields(self) -> Workflow:
        before = self.before
        try:
            # With an API key on n8n 2.27.4 the write itself publishes, and can take the published version down.
            async with restore_published_version_on_error(self.n8n, before) if self.publish else nullcontext():
                return await workflows.write_changes(self.n8n, before, self.write.fields, self.write.is_protected)
        except DryRunInterceptError as dry_run:
            self._describe_dry_run(dry_run)
            raise

    async def finish_save(self, last_read: Workflow, saved: Workflow) -> SaveResult:
        """Record the version in `saved`, which replaced `last_read`, publish it if requested, and return the result."""
        n8n, before, notes = self.n8n, self.before, []
        version_id = saved["versionId"]
        if n8n.has_login and self.write.fields.keys().isdisjoint(VERSIONED_FIELDS):
            # No graph was sent, so any newer version in the response was saved by someone else.
            version_id = before["versionId"]
        if not self.by_operator:
            try:
                draft_ownership.record_save(before, version_id, self.foreign_ranges)
                if self.edit.labels and version_id != before["versionId"]:
                    version_labels.store_labels(before["id"], version_id, self.edit.labels)
            except StoredFileError as error:
                logger.warning("Version %s is saved but not recorded, so it counts as foreign: %s", version_id, error)
        if overwrite_warning := await detect_concurrent_save(n8n, last_read, saved):
            notes.append(overwrite_warning)
        if self.foreign_diffs:
            notes.append(draft_ownership.describe_foreign_changes(self.foreign_diffs, version_id))
        if self.edit.labels and version_id == before["versionId"] and not self.publish:
            notes.append("No version was named, because only a change to the graph creates one.")
        if self.restored:
            saved, notes = self.restored.draft, notes + self.restored.notes
        if not self.publish:
            return SaveResult(before, saved, None, notes)
        try:
            publication = await publish_workflow(
                self.access,
                before,
                version_id,
                check_warnings=self.check_warnings,
                version_labels=self.edit.labels,
                is_batched=self.options.is_batched,
            )
        except N8nwrightError as error:
            message = f"The edit was saved as version {version_id}, but then: {error}"
            if not isinstance(error, TransportError):
                message += await revert_settings(n8n, before, self.write.fields.get("settings"))
            if self.edit.origin and isinstance(error, PublishError) and await self._revert_draft(saved, error):
                message, notes = f"{message} The draft is as it was before this call.", []
            raise copy_with_message(error, " ".join([message, *notes])) from error
        return SaveResult(before, saved, publication, notes + publication.warnings)

    async def _revert_draft(self, saved: Workflow, error: PublishError) -> bool:
        """Remove a hotfix that could not be published from the draft, and return whether that succeeded."""
        if error.active_version_id == self.before["activeVersionId"]:
            with suppress(N8nwrightError):
                if await capabilities.can_save_drafts(self.n8n):
                    entry = self._build_journal_entry(saved, self.before)
                    entry = entry.model_copy(update={"pin_data": self.before.get("pinData")})
                    await _replace_draft(self.access, await self.access.get_workflow(saved["id"]), entry)
                    return True
        return False

    def _describe_dry_run(self, dry_run: DryRunInterceptError) -> None:
        edit = self.edit
        tag_changes = {"tagsAdded": list(edit.tags_added), "tagsRemoved": list(edit.tags_removed)}
        diff = diff_workflows(edit.origin or self.before, edit.workflow, self.n8n.secrets)
        dry_run.reply["diff"] = diff | {key: names for key, names in tag_changes.items() if names}
        steps = {
            "change the tags": edit.tags_added or edit.tags_removed,
            "save the pending draft again": edit.next_draft,
            f"publish the {'fix' if edit.origin else 'draft'}": self.publish,
        }
        if other_steps := [step for step, is_due in steps.items() if is_due]:
            dry_run.reply["note"] = f"Besides this request, the call would {' and '.join(other_steps)}."
