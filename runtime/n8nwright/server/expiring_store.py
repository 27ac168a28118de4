"""Records that expire, one owner-only JSON file each. Replicas share them through the state directory."""

import asyncio
import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from n8nwright.common.paths import get_shared_state_dir, write_atomically
from n8nwright.errors import StoredFileError

_FORMAT = 1
_PRUNE_INTERVAL_SECONDS = 60


class StoredModel(BaseModel):
    """The base of stored values. Field names are part of the stored format, in camel case."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class ExpiringRecord(StoredModel):
    """A record that is ignored after the Unix time `expires_at`."""

    format: int = _FORMAT
    expires_at: float


def hash_secret(secret: str) -> str:
    """Return the SHA-256 digest of `secret` in hexadecimal."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ExpiringStore[Item: ExpiringRecord]:
    """A directory of records. A file is named by the hash of its key, so a key may be a secret or untrusted text."""

    def __init__(self, directory_name: str, record_type: type[Item], max_record_count: int | None = None) -> None:
        """Configure a store in `directory_name`, below the shared state directory.

        Beyond `max_record_count`, pruning deletes the records that expire first.
        """
        self._directory = get_shared_state_dir() / directory_name
        self._record_type, self._max_record_count = record_type, max_record_count
        self._next_prune_at = 0.0

    def get_path(self, key: str) -> Path:
        """Return the path of the file for `key`."""
        return self._directory / f"{hash_secret(key)}.json"

    def read_record(self, key: str) -> Item | None:
        """Return the record for `key`, or None if it is missing or expired."""
        record = self._read_file(self.get_path(key))
        return record if record and record.expires_at > time.time() else None

    def list_records(self) -> list[Item]:
        """Return all readable records that have not expired."""
        return [record for _, record in self._iter_files() if record.expires_at > time.time()]

    def write_record(self, key: str, record: Item) -> None:
        """Replace the record for `key` atomically."""
        path = self.get_path(key)
        try:
            self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(path, record.model_dump_json().encode())
        except OSError as error:
            raise StoredFileError(
                path, f"cannot be written ({error.strerror}). Set N8NWRIGHT_HOME to a writable directory."
            ) from error

    def delete_record(self, key: str) -> bool:
        """Delete the record for `key`, and return whether it existed. Of concurrent callers, only one gets True."""
        try:
            self.get_path(key).unlink()
        except FileNotFoundError:
            return False
        return True

    async def prune_records(self) -> None:
        """Delete the expired and surplus records, at most once in `_PRUNE_INTERVAL_SECONDS`."""
        if time.monotonic() >= self._next_prune_at:
            self._next_prune_at = time.monotonic() + _PRUNE_INTERVAL_SECONDS
            await asyncio.to_thread(self._delete_stale_files)

    def _delete_stale_files(self) -> None:
        expiries = sorted(((record.expires_at, path) for path, record in self._iter_files()), reverse=True)
        for index, (expires_at, path) in enumerate(expiries):
            if expires_at < time.time() or index >= (self._max_record_count or len(expiries)):
                path.unlink(missing_ok=True)

    def _iter_files(self) -> Iterator[tuple[Path, Item]]:
        for path in self._directory.glob("*.json"):
            with suppress(StoredFileError):
                if record := self._read_file(path):
                    yield path, record

    def _read_file(self, path: Path) -> Item | None:
        try:
            content = json.loads(path.read_bytes())
            if content["format"] != _FORMAT:
                raise StoredFileError(path, f"has format {content['format']}, which needs a newer n8nwright.")
            return self._record_type.model_validate(content)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise StoredFileError(path, f"cannot be read ({type(error).__name__}). Delete it.") from None
