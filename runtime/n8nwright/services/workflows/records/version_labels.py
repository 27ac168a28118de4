"""The names and descriptions that edits give to their versions.

n8n's public API accepts them only with a publish, so those of a draft are stored here until it is published.
"""

from n8nwright.common.json_values import JsonObject
from n8nwright.services.workflows.records.record_store import Record, RecordStore

MAX_RECORD_COUNT = 200


class VersionLabels(Record):
    """The name and description of the version `version_id`."""

    version_id: str
    name: str | None = None
    description: str | None = None


STORE = RecordStore("version-labels", 1, VersionLabels)


def store_labels(workflow_id: str, version_id: str, labels: JsonObject) -> None:
    """Store the `name` and `description` in `labels` for `version_id`."""
    records = [*STORE.read_records(workflow_id), VersionLabels(version_id=version_id, **labels)]
    STORE.write_records(workflow_id, records[-MAX_RECORD_COUNT:])


def load_labels(workflow_id: str) -> dict[str, JsonObject]:
    """Return the stored `name` and `description` of the workflow's versions, by version ID."""
    return {
        record.version_id: record.model_dump(exclude={"version_id"}, exclude_none=True)
        for record in STORE.read_records(workflow_id)
    }
