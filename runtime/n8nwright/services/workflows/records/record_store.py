"""Local JSON records about workflows: one versioned, owner-only file per workflow, shared by all processes."""

import json
import os
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from n8nwright.common.paths import get_shared_state_dir, get_state_dir, hash_file_name, write_atomically
from n8nwright.errors import StoredFileError

MAX_FILE_COUNT = 5_000


class Record(BaseModel):
    """The base of stored records. Field names are part of the stored format, in camel case."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, frozen=True)


class RecordStore[Item: Record]:
    """A directory of record lists, keyed by workflow id alone because one n8n can have several URLs.

    Writers hold the workflow's edit lock. Beyond `MAX_FILE_COUNT` files, the least recently written are deleted.
    """

    def __init__(
        self, directory_name: str, format_version: int, record_type: type[Item], *, is_shared: bool = False
    ) -> None:
        """Configure a store of `record_type` records in `directory_name`, below the state directory.

        Each signed-in user has their own records, unless `is_shared`, which a record that prevents a duplicate needs.
        """
        self._get_base_directory = get_shared_state_dir if is_shared else get_state_dir
        self._directory_name, self._format_version, self._record_type = directory_name, format_version, record_type

    def get_path(self, workflow_id: str) -> Path:
        """Return the path of the workflow's file."""
        return self._get_base_directory() / self._directory_name / f"{hash_file_name(workflow_id)}.json"

    def read_records(self, workflow_id: str) -> list[Item]:
        """Return the workflow's records in the order in which they were written."""
        path = self.get_path(workflow_id)
        try:
            content = json.loads(path.read_bytes())
            if content["format"] != self._format_version:
                raise StoredFileError(path, f"has format {content['format']}, which needs a newer n8nwright.")
            return [self._record_type.model_validate(record) for record in content["records"]]
        except FileNotFoundError, NotADirectoryError:
            return []
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise StoredFileError(path, f"cannot be read ({type(error).__name__}). Delete it and retry.") from error

    def list_workflow_ids(self) -> list[str]:
        """Return the IDs of the workflows that have a readable file."""
        workflow_ids = []
        for path in (self._get_base_directory() / self._directory_name).glob("*.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                workflow_ids.append(json.loads(path.read_bytes())["workflowId"])
        return workflow_ids

    def write_records(self, workflow_id: str, records: list[Item]) -> None:
        """Replace the workflow's records atomically. Without records, its file is deleted."""
        path = self.get_path(workflow_id)
        content = {
            "format": self._format_version,
            "workflowId": workflow_id,
            "records": [record.model_dump() for record in records],
        }
        try:
            if not records:
                path.unlink(missing_ok=True)
                return
            if not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                _prune_directory(path.parent, MAX_FILE_COUNT - 1)
            write_atomically(path, json.dumps(content, separators=(",", ":")).encode())
        except OSError as error:
            raise StoredFileError(
                path, f"cannot be written ({error.strerror}). Set N8NWRIGHT_HOME to a writable directory."
            ) from error


def _prune_directory(directory: Path, max_file_count: int) -> None:
    # This runs for each new file, so it builds no paths below the limit, and prunes to 95% of that limit.
    if len(os.listdir(directory)) > max_file_count:  # noqa: PTH208
        with suppress(FileNotFoundError):  # Another process is pruning the same directory.
            paths = sorted(directory.glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
            for path in paths[: -(max_file_count - max_file_count // 20)]:
                path.unlink()
