"""The state of each workflow that an agent last read whole, which is the base of code that does not name one."""

import logging

from n8nwright.domain.sdk.base_line import CodeBase
from n8nwright.errors import StoredFileError
from n8nwright.services.workflows.records.record_store import Record, RecordStore

logger = logging.getLogger(__name__)


class ReadVersion(Record):
    """A version, with the digests of the unversioned fields at that time."""

    version_id: str
    digests: dict[str, str]


STORE = RecordStore("read-versions", 1, ReadVersion)


def record_read(base: CodeBase) -> None:
    """Store `base` as the last read of its workflow. A failure is logged, because it must not fail the read."""
    records = [ReadVersion(version_id=base.version_id, digests=base.digests)]
    try:
        if STORE.read_records(base.workflow_id) != records:
            STORE.write_records(base.workflow_id, records)
    except StoredFileError as error:
        logger.warning("The read of version %s is not recorded: %s", base.version_id, error)


def find_last_read(workflow_id: str) -> CodeBase | None:
    """Return the last recorded read of `workflow_id`, or None."""
    records = STORE.read_records(workflow_id)
    return CodeBase(workflow_id, records[0].version_id, records[0].digests) if records else None
