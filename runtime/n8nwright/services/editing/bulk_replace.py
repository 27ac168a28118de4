"""Replace literal text across workflows. Each is validated and saved on its own, and keeps its published state."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import format_value_preview
from n8nwright.domain.editing.merge import get_graph
from n8nwright.domain.editing.text_replacement import TextMatch, TextReplacement, replace_text
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.validation.validator import list_introduced_errors
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.findings import raise_on_errors
from n8nwright.domain.workflow.model import Workflow, estimate_size
from n8nwright.errors import N8nwrightError, TransportError
from n8nwright.n8n.api.publication_waits import wait_for_batch
from n8nwright.n8n.api.workflow_listing import iter_workflow_pages
from n8nwright.n8n.dry_run import DryRunInterceptError, is_dry_run
from n8nwright.services.context import Context
from n8nwright.services.workflow_index.usage_search import describe_unknown_type
from n8nwright.services.workflows import copies
from n8nwright.services.workflows.edits import WorkflowEdit
from n8nwright.services.workflows.hotfix import plan_hotfix
from n8nwright.services.workflows.publish_rollback import PublishError
from n8nwright.services.workflows.records import displaced_drafts
from n8nwright.services.workflows.save import save_workflow

MAX_CONCURRENT_SAVES = 4


@dataclass(frozen=True)
class ReplaceRequest:
    """The replacement, the filters that a workflow must all meet, and whether published versions are fixed too."""

    replacement: TextReplacement
    name: str | None = None
    workflow_ids: Sequence[str] = ()
    publish: bool = False


@dataclass
class WorkflowOutcome:
    """The outcome for one workflow. It holds no graph, so that memory does not grow with their sizes."""

    workflow_id: str
    name: str = ""
    match_count: int = 0
    # Only in a dry run.
    matches: list[TextMatch] = field(default_factory=list)
    is_published: bool = False
    # Whether the published version has a match, and is left as it is.
    has_unfixed_published_match: bool = False
    previous_version_id: str | None = None
    # Set if the previously published version had another graph than the previous draft.
    previous_active_version_id: str | None = None
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    # Whether `error` came after a write.
    is_failed: bool = False


@dataclass
class ReplaceResult:
    """The outcome of each workflow that has a match or was requested by ID."""

    outcomes: list[WorkflowOutcome] = field(default_factory=list)
    restricted_count: int = 0
    notes: list[str] = field(default_factory=list)


async def replace_in_workflows(context: Context, request: ReplaceRequest) -> ReplaceResult:
    """Apply `request` to each selected workflow. If n8n stops responding, return the outcomes up to that point."""
    replacement = request.replacement
    if replacement.find == replacement.replace:
        raise N8nwrightError("`find` and `replace` are the same text. Nothing was changed.")
    run = _ReplaceRun(context, request, await context.get_catalog())
    try:
        await run.process_all()
    except N8nwrightError as error:
        if not run.result.outcomes:
            raise
        run.result.notes.append(f"Stopped early: {error} Repeat this call for the remaining workflows.")
    if run.last_published_id:
        with suppress(N8nwrightError):
            await wait_for_batch(context.n8n, {"id": run.last_published_id})
    if (
        not run.result.outcomes
        and replacement.node_type
        and (note := await describe_unknown_type(context, replacement.node_type))
    ):
        run.result.notes.append(note)
    return run.result


class _ReplaceRun:
    """The state of one call."""

    def __init__(self, context: Context, request: ReplaceRequest, catalog: Catalog) -> None:
        self.context, self.access, self.request, self.catalog = context, context.access, request, catalog
        self.result = ReplaceResult()
        self.last_published_id: str | None = None
        self.transport_error: TransportError | None = None

    async def process_all(self) -> None:
        """Process the workflows one page at a time, and raise the error that stops that."""
        if self.request.workflow_ids:
            await self._process_page([{"id": workflow_id} for workflow_id in dict.fromkeys(self.request.workflow_ids)])
            return
        async with aclosing(iter_workflow_pages(self.access.n8n)) as pages:
            async for page in pages:
                listed_workflows = [
                    workflow
                    for workflow in page
                    if self._has_name(workflow) and not (workflow.get("isArchived") or copies.get_original_id(workflow))
                ]
                accessible = list(filter(self.access.is_accessible, listed_workflows))
                self.result.restricted_count += len(listed_workflows) - len(accessible)
                await self._process_page(accessible)
                for workflow in page:
                    workflow.clear()  # Release this page before the next one is fetched.

    async def _process_page(self, workflows: list[Workflow]) -> None:
        pending = iter(workflows)

        async def process_pending() -> None:
            while not self.transport_error and (workflow := next(pending, None)):
                await self._process_workflow(workflow)

        async with asyncio.TaskGroup() as tasks:
            for _ in range(MAX_CONCURRENT_SAVES):
                tasks.create_task(process_pending())
        if self.transport_error:
            raise self.transport_error

    def _has_name(self, workflow: Workflow) -> bool:
        if not self.request.name:
            return True
        return self.request.name.casefold() in redact_secrets(workflow["name"], self.access.n8n.secrets).casefold()

    async def _process_workflow(self, workflow: Workflow) -> None:
        """Edit `workflow`, which is a list entry or only an ID, and record the outcome."""
        outcome = WorkflowOutcome(workflow["id"], workflow.get("name", ""))
        is_listed = "nodes" in workflow
        try:
            if not is_listed:
                workflow = await self.access.get_workflow(workflow["id"])
                outcome.name = workflow["name"]
                if not self._has_name(workflow):
                    raise N8nwrightError(f"Its name does not contain {format_value_preview(self.request.name)}.")
            versions = filter(None, (workflow, model.get_published_version(workflow)))
            if (
                is_listed
                and not any([(await self._replace_text(version))[1] for version in versions])
                and not displaced_drafts.find_entry(workflow)
            ):
                return
            await self._save_replacement(workflow, outcome)
        except DryRunInterceptError:
            pass
        except N8nwrightError as error:
            outcome.error, outcome.is_failed = str(error), isinstance(error, PublishError | TransportError)
            if isinstance(error, TransportError):
                self.transport_error = error
        self.result.outcomes.append(outcome)
        await self.context.progress(f"Workflows processed: {len(self.result.outcomes)}")

    async def _save_replacement(self, workflow: Workflow, outcome: WorkflowOutcome) -> None:
        # The published version in a list entry is used only where it is the draft, since it may omit fields.
        is_complete = workflow.get("activeVersionId") in {None, workflow["versionId"]}
        saved = await save_workflow(
            self.access,
            outcome.workflow_id,
            lambda draft: self._build_edit(draft, outcome),
            catalog=self.catalog,
            listed_workflow=workflow if is_complete else None,
            is_batched=True,
        )
        outcome.previous_version_id, outcome.notes = saved.before["versionId"], saved.notes
        if saved.publication:
            self.last_published_id = outcome.workflow_id
            if (published := model.get_published_version(saved.before)) and get_graph(published) != get_graph(
                saved.before
            ):
                outcome.previous_active_version_id = published["versionId"]

    async def _build_edit(self, draft: Workflow, outcome: WorkflowOutcome) -> WorkflowEdit:
        fixed_draft, draft_matches = await self._replace_text(draft)
        fixed = fixed_draft
        published_matches: list[TextMatch] = []
        if published := model.get_published_version(draft):
            is_same = get_graph(published) == get_graph(draft)
            fixed, published_matches = (fixed_draft, draft_matches) if is_same else await self._replace_text(published)
        outcome.is_published = bool(published_matches) and self.request.publish
        outcome.has_unfixed_published_match = bool(published_matches) and not self.request.publish
        matches = list(draft_matches)
        if outcome.is_published:
            known_matches = set(matches)
            matches += [match for match in published_matches if match not in known_matches]
        if not matches:
            raise N8nwrightError(
                "Only its published version has a match. Pass `publish: true` to fix that."
                if published_matches
                else "It has no match."
            )
        outcome.match_count, outcome.matches = len(matches), matches if is_dry_run() else []
        await self._validate_edit(draft, fixed_draft)
        if not (published and outcome.is_published):
            return WorkflowEdit(fixed_draft)
        if fixed is not fixed_draft:
            await self._validate_edit(published, fixed)
        return (await plan_hotfix(self.access, draft, WorkflowEdit(fixed), self.catalog, fixed_draft)).edit

    async def _replace_text(self, workflow: Workflow) -> tuple[Workflow, list[TextMatch]]:
        replacement, secrets = self.request.replacement, self.access.n8n.secrets
        return await run_in_thread_if_large(
            estimate_size(workflow), lambda: replace_text(workflow, replacement, secrets)
        )

    async def _validate_edit(self, before: Workflow, after: Workflow) -> None:
        errors = await run_in_thread_if_large(
            estimate_size(before), lambda: list_introduced_errors(before, after, self.catalog, {})
        )
        raise_on_errors(errors, "The replacement would bring in these errors:")
