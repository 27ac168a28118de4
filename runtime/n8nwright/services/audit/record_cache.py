"""Keep the audit record of each workflow in a cache file, so that an audit inspects only what has changed."""

import hashlib
import json
import logging
from collections.abc import Container
from contextlib import suppress
from dataclasses import fields

from pydantic import TypeAdapter

from n8nwright import __version__
from n8nwright.common.paths import get_cache_dir, write_atomically
from n8nwright.domain.audit.model import WorkflowRecord
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.n8n.json_bodies import parse_in_steps
from n8nwright.services.access.policy import AccessPolicy

logger = logging.getLogger(__name__)

# Increment it when a record or a check changes.
_FORMAT = 1
_STATE_FIELDS = ("updatedAt", "versionId", "activeVersionId", "name", "settings")

# A record, after the fingerprint of the state that it describes.
type _Entry = tuple[str, WorkflowRecord]


class RecordCache:
    """The records of one instance, API key and access policy. An unusable file counts as empty."""

    def __init__(self, access: AccessPolicy, catalog: Catalog) -> None:
        """Read the file. Only records that were built with `catalog` by this release will be returned."""
        config = access.n8n.config
        file_name = _compute_digest([config.api_key, access.all_workflows])
        self._file = get_cache_dir() / "audits" / config.directory_name / f"{file_name}.json"
        self._inputs = [_FORMAT, __version__, catalog.n8n_version, catalog.fingerprint, catalog.fallback_note]
        self._entries: dict[str, _Entry] = {}
        self._has_changed = False
        adapter = TypeAdapter[_Entry](_Entry)
        with suppress(OSError, ValueError, AttributeError):
            # Validating all entries in one step would hold the GIL for too long.
            stored_entries = parse_in_steps(self._file.read_bytes()).items()
            self._entries = {key: adapter.validate_python(entry) for key, entry in stored_entries}

    def get_record(self, workflow: Workflow) -> WorkflowRecord | None:
        """Return the record of `workflow` in its present state, or None."""
        fingerprint, record = self._entries.get(workflow["id"], (None, None))
        return record if fingerprint == self._compute_fingerprint(workflow) else None

    def put_record(self, workflow: Workflow, record: WorkflowRecord) -> None:
        """Store `record` for the present state of `workflow`."""
        self._entries[workflow["id"]], self._has_changed = (self._compute_fingerprint(workflow), record), True

    def write_file(self, retained_ids: Container[str]) -> None:
        """Write the records of the workflows in `retained_ids`, if they differ from the file's."""
        entries = {key: entry for key, entry in self._entries.items() if key in retained_ids}
        if self._has_changed or len(entries) < len(self._entries):
            try:
                write_atomically(self._file, json.dumps(entries, default=_get_fields).encode())
            except OSError as error:
                logger.info("The audit records are not cached: %s", error)

    def _compute_fingerprint(self, workflow: Workflow) -> str:
        return _compute_digest([*self._inputs, *map(workflow.get, _STATE_FIELDS), model.get_project_id(workflow)])


def _get_fields(record: WorkflowRecord) -> dict[str, object]:
    """Return the fields of `record` by name, without the deep copy that `dataclasses.asdict` makes."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _compute_digest(values: list[object]) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:24]
