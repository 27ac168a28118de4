"""Describe an edit for `save_workflow`, and apply an edit that was computed earlier to a newer state."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import VERSIONED_FIELDS, Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.services.workflows.records.draft_ownership import VersionRange


@dataclass(frozen=True)
class WorkflowEdit:
    """The state to save, computed from the newest state of a workflow."""

    workflow: Workflow
    tags_added: Sequence[str] = ()
    tags_removed: Sequence[str] = ()
    # Set where the graph is taken from another version than the draft, as in a restore.
    foreign_ranges: list[VersionRange] | None = None
    # The `name` and `description` of the new version.
    labels: JsonObject | None = None
    # The version that the edit derives from, if that is not the draft. If its publish fails, the draft is reverted.
    origin: Workflow | None = None
    # Set where the state of the workflow decides. It overrides `publish`, and permits changes to production.
    publish: bool | None = None
    # Whether to refuse a write that would itself publish, even if changes to production are permitted.
    keeps_draft_unpublished: bool = False
    # The draft to save after this version, and before this version is published.
    next_draft: Workflow | None = None
    # Whether `next_draft` stays in the journal, for the caller to save with `restore_journaled_draft`.
    defers_next_draft: bool = False


type EditBuilder = Callable[[Workflow], Awaitable[WorkflowEdit]]


class StaleWorkflowError(N8nwrightError):
    """Someone else saved the workflow after it was read."""

    def __init__(self, workflow_id: str) -> None:
        """Build the message from `workflow_id`."""
        super().__init__(
            f"Workflow {workflow_id} was saved again after it was read. Nothing was saved. Read it again, then retry."
        )
        self.workflow_id = workflow_id


def rebase_edit(
    base: Workflow,
    edited: Workflow,
    foreign_ranges: list[VersionRange] | None = None,
    tag_names: list[str] | None = None,
) -> EditBuilder:
    """Return a builder for an edit that was computed once, from `base`.

    It keeps what others have saved in other fields since, and raises `StaleWorkflowError` on a conflict.
    `tag_names` replaces the workflow's tags.
    """
    changes = {field: value for field, value in edited.items() if value != base.get(field)}
    read_fields = {*changes, *(VERSIONED_FIELDS if changes.keys() & VERSIONED_FIELDS else ())}

    async def build_edit(newest: Workflow) -> WorkflowEdit:
        if any((newest.get(field) or None) != (base.get(field) or None) for field in read_fields):
            raise StaleWorkflowError(newest["id"])
        old_names = [] if tag_names is None else [tag["name"] for tag in newest.get("tags") or ()]
        return WorkflowEdit(newest | changes, tag_names or (), old_names, foreign_ranges)

    return build_edit
