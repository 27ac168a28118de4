"""The journal of drafts that a hotfix has displaced.

n8n creates a version only by saving it as the draft. A hotfix therefore saves its version over the pending draft, and
then saves that draft again. The journal entry exists between those two writes, so that a crash does not lose the draft.
"""

import time
from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.editing.merge import get_graph
from n8nwright.domain.workflow.model import Workflow
from n8nwright.services.workflows.records.draft_ownership import VersionRange, list_foreign_ranges
from n8nwright.services.workflows.records.record_store import Record, RecordStore

# A request that was sent before a crash may still be applied within this time.
_IN_FLIGHT_SECONDS = 120


class DisplacedDraft(Record):
    """A draft to save again. Graphs are stored, not version IDs, because n8n prunes its history."""

    instance_url: str
    # Distinguishes workflows that have the same ID on different instances.
    workflow_created_at: str
    stored_at: float
    draft_version_id: str
    # The graph that replaces the draft, and the one to save after it.
    hotfix_graph: JsonObject
    draft_graph: JsonObject
    # None leaves the pin data unchanged.
    pin_data: Any = None
    foreign_ranges: list[VersionRange]

    def is_recent(self) -> bool:
        """Return whether the write that displaces the draft may still be in flight."""
        return time.time() < self.stored_at + _IN_FLIGHT_SECONDS


# Shared, so that a save by any signed-in user restores the draft first.
STORE = RecordStore("displaced-drafts", 1, DisplacedDraft, is_shared=True)


def build_entry(instance_url: str, before: Workflow, hotfix: Workflow, draft: Workflow) -> DisplacedDraft:
    """Return the entry for replacing the draft of `before` with `hotfix`, and then with `draft`."""
    return DisplacedDraft(
        instance_url=instance_url,
        workflow_created_at=before["createdAt"],
        stored_at=time.time(),
        draft_version_id=before["versionId"],
        hotfix_graph=get_graph(hotfix),
        draft_graph=get_graph(draft),
        pin_data=None if draft.get("pinData") == before.get("pinData") else draft.get("pinData"),
        # A range without a start begins at the published version, which the hotfix replaces.
        foreign_ranges=[
            entry.model_copy(update={"from_version_id": entry.from_version_id or before["activeVersionId"]})
            for entry in list_foreign_ranges(before)
        ],
    )


def find_entry(workflow: Workflow) -> DisplacedDraft | None:
    """Return the journal entry of `workflow`, or None."""
    entries = STORE.read_records(workflow["id"])
    return next((entry for entry in entries if entry.workflow_created_at == workflow.get("createdAt")), None)


def set_entry(workflow: Workflow, entry: DisplacedDraft | None) -> None:
    """Store `entry` as the journal entry of `workflow`, or delete that entry if `entry` is None."""
    entries = [
        other for other in STORE.read_records(workflow["id"]) if other.workflow_created_at != workflow["createdAt"]
    ]
    STORE.write_records(workflow["id"], [*entries, entry] if entry else entries)
