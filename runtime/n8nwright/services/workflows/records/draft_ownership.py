"""Track which unpublished changes in a draft were saved by someone other than this server.

n8n attributes an API key's saves to the key's owner, so its history cannot distinguish them from that user's saves in
the editor. Each save is therefore recorded locally, with the ranges of foreign versions that it was based on.
"""

import json
from collections.abc import Hashable

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.diff import diff_workflows
from n8nwright.domain.workflow.model import Workflow, iter_connections
from n8nwright.errors import N8nwrightError, TransportError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import workflow_reads
from n8nwright.n8n.client import N8nClient
from n8nwright.services.workflows.records.record_store import Record, RecordStore

MAX_RECORD_COUNT = 200
MAX_RANGE_COUNT = 10
_MAX_DIFF_LENGTH = 8_000
_MAX_NAME_COUNT = 5
_NODE_NAME_KEYS = {"nodesAdded": "name", "nodesRemoved": "name", "nodesRenamed": "to", "nodesChanged": "node"}


class VersionRange(Record):
    """The changes that someone else saved between two versions. No `from_version_id` means the published version."""

    from_version_id: str | None
    to_version_id: str


class SaveRecord(Record):
    """A draft version that this server saved or edited while `active_version_id` was published."""

    version_id: str
    active_version_id: str | None
    foreign_ranges: list[VersionRange]


_HOTFIX_ADVICE = 'If not, update_workflow with target "published" publishes only your edit.'
STORE = RecordStore("draft-versions", 1, SaveRecord)


class ForeignChangesError(N8nwrightError):
    """Publishing would include the unpublished changes in `diffs`, which this server did not make."""

    def __init__(self, workflow: Workflow, diffs: list[JsonObject], next_step: str) -> None:
        """Build the message from `diffs`, truncated if long, and `next_step`."""
        text = json.dumps(diffs[0] if len(diffs) == 1 else diffs, ensure_ascii=False, separators=(",", ":"))
        if len(text) > _MAX_DIFF_LENGTH:
            text = f"{text[:_MAX_DIFF_LENGTH]}… (truncated; get_workflow_versions_diff returns the full diff)"
        super().__init__(
            f"Not published: the draft of workflow {workflow['id']} has unpublished changes that this server did not "
            f"make: {text}\nAsk the user whether they may go live. {next_step} To discard the whole draft instead, "
            f"call restore_workflow_version with versionId {workflow['activeVersionId']}; the history keeps it."
        )
        self.workflow_id: str = workflow["id"]
        self.diffs = diffs


async def require_own_draft(n8n: N8nClient, workflow: Workflow) -> None:
    """Raise `ForeignChangesError` if the draft mixes an edit of this server with other unpublished changes.

    Call it under the edit lock, before publishing a draft whose version id the caller did not name. A first publish
    passes, and so does a draft that this server has not edited since the last publish.
    """
    if not workflow.get("activeVersionId") or not _find_base_record(workflow):
        return
    if diffs := await diff_foreign_changes(n8n, workflow, workflow, list_foreign_ranges(workflow)):
        next_step = f"If they may, call publish_workflow with versionId {workflow['versionId']}."
        raise ForeignChangesError(workflow, diffs, next_step)


async def reject_foreign_changes(n8n: N8nClient, workflow: Workflow, diffs: list[JsonObject]) -> None:
    """Raise `ForeignChangesError` if there are `diffs`, for an edit that is to be published and is not saved yet."""
    if diffs:
        if await capabilities.can_save_drafts(n8n):
            steps = "repeat this call without `publish`, then call publish_workflow with the versionId in its note"
        else:
            steps = f"call publish_workflow with versionId {workflow['versionId']}, then repeat this call"
        raise ForeignChangesError(workflow, diffs, f"Nothing was saved. If they may, {steps}. {_HOTFIX_ADVICE}")


def describe_foreign_changes(diffs: list[JsonObject], version_id: str) -> str:
    """Return the note for the reply of an edit whose draft `version_id` includes the foreign changes in `diffs`."""
    names = dict.fromkeys(
        f"'{entry[key]}'" for diff in diffs for part, key in _NODE_NAME_KEYS.items() for entry in diff.get(part, ())
    )
    summary = ", ".join([*names][:_MAX_NAME_COUNT]) + (", …" if len(names) > _MAX_NAME_COUNT else "")
    return (
        f"The draft also has pending unpublished changes that this server did not make ({summary or 'connections'}). "
        f"If the user agrees to publish them too, call publish_workflow with versionId {version_id}."
    )


def list_foreign_ranges(workflow: Workflow) -> list[VersionRange]:
    """Return the ranges of foreign versions that the workflow's draft is based on."""
    published = model.get_published_version(workflow)
    if published and model.has_same_graph(published, workflow):
        return []
    record = _find_base_record(workflow)
    if record and record.version_id == workflow["versionId"]:
        return record.foreign_ranges
    if not record or len(record.foreign_ranges) >= MAX_RANGE_COUNT:
        return [VersionRange(from_version_id=None, to_version_id=workflow["versionId"])]
    newest = VersionRange(from_version_id=record.version_id, to_version_id=workflow["versionId"])
    return [*record.foreign_ranges, newest]


def list_restored_ranges(workflow: Workflow, version: JsonObject) -> list[VersionRange]:
    """Return the foreign ranges of a draft that is restored from `version`, an entry of the workflow's history.

    A version that is no newer than the published one is a rollback that the caller chose, and has none.
    """
    published = workflow.get("activeVersion")
    if published and version["createdAt"] <= published["createdAt"]:
        return []
    for record in STORE.read_records(workflow["id"]):
        if record.version_id == version["versionId"]:
            return record.foreign_ranges
    return [VersionRange(from_version_id=None, to_version_id=version["versionId"])]


def record_save(workflow: Workflow, version_id: str, foreign_ranges: list[VersionRange]) -> None:
    """Record that this server saved `version_id`. `workflow` is the state that was read before the save."""
    active_version_id = workflow.get("activeVersionId")
    records = [record for record in STORE.read_records(workflow["id"]) if record.version_id != version_id]
    records.append(
        SaveRecord(version_id=version_id, active_version_id=active_version_id, foreign_ranges=foreign_ranges)
    )
    STORE.write_records(workflow["id"], records[-MAX_RECORD_COUNT:])


async def diff_foreign_changes(
    n8n: N8nClient, workflow: Workflow, draft: Workflow, foreign_ranges: list[VersionRange]
) -> list[JsonObject]:
    """Return a redacted diff for each of `foreign_ranges` that publishing `draft` would put into production.

    Node positions are ignored, as are ranges whose nodes and connections were all since reverted or removed.
    """
    published = model.get_published_version(workflow)
    if not published or not foreign_ranges or not (unpublished_keys := _get_changed_keys(published, draft)):
        return []
    published_ranges = [
        version_range
        for record in STORE.read_records(workflow["id"])
        if record.version_id == published["versionId"]
        for version_range in record.foreign_ranges
    ]
    version_pairs = []
    try:
        for version_range in foreign_ranges:
            if version_range not in published_ranges:
                old = await workflow_reads.get_version(
                    n8n, workflow, version_range.from_version_id or published["versionId"]
                )
                version_pairs.append(
                    (old, await workflow_reads.get_version(n8n, workflow, version_range.to_version_id))
                )
    except TransportError:
        raise
    except N8nwrightError:
        # n8n prunes old versions. Without them, any unpublished change may be foreign.
        version_pairs = [(published, workflow)]
    draft_keys = _index_graph(draft).keys()
    diffs = [
        {part: changes for part, changes in diff_workflows(old, new, n8n.secrets).items() if part != "nodesMoved"}
        for old, new in version_pairs
        if (_get_changed_keys(old, new) & unpublished_keys) - (_index_graph(new).keys() - draft_keys)
    ]
    return [diff for diff in diffs if diff]


def _find_base_record(workflow: Workflow) -> SaveRecord | None:
    """Return the record of the draft or, failing that, of this server's last unpublished save before it."""
    records = STORE.read_records(workflow["id"])[::-1]
    active_version_id = workflow.get("activeVersionId")
    candidates = [record for record in records if record.version_id == workflow["versionId"]] or [
        record for record in records if record.active_version_id == active_version_id != record.version_id
    ]
    return candidates[0] if candidates else None


def _get_changed_keys(old: Workflow, new: Workflow) -> set[Hashable]:
    old_elements, new_elements = _index_graph(old), _index_graph(new)
    return {key for key in old_elements | new_elements if old_elements.get(key) != new_elements.get(key)}


def _index_graph(workflow: Workflow) -> dict[Hashable, object]:
    """Map each node and connection to its content, under a key that does not change when a node is renamed."""
    node_ids = {node["name"]: node.get("id") or node["name"] for node in workflow["nodes"]}
    elements: dict[Hashable, object] = {node_ids[node["name"]]: node | {"position": None} for node in workflow["nodes"]}
    for connection in iter_connections(workflow):
        elements[node_ids.get(connection.source), node_ids.get(connection.target), *connection[2:]] = True
    return elements
