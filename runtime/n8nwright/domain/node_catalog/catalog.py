"""Read the node catalog of one n8n: an immutable SQLite file with a compressed row for each description."""

import json
import sqlite3
import threading
import zlib
from collections import OrderedDict
from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import BASE, Node
from n8nwright.limits import MEGABYTE

FORMAT_VERSION = 7
# SQLite's application ID header field. SQLite has no checksum of its own, so one is stored there.
CHECKSUM_FIELD = slice(68, 72)
# Measured as JSON text. The decoded objects take about four times as much memory.
_MAX_CACHE_BYTES = 5 * MEGABYTE


class CorruptCatalogError(Exception):
    """The catalog file is missing, corrupt or in another format, and must be rebuilt."""

    def __init__(self, path: Path, reason: str) -> None:
        """Store the `path` of the file and `reason`, which follows the path in the message."""
        super().__init__(f"{path} {reason}")
        self.path = path
        self.reason = reason


def compute_checksum(content: bytes) -> bytes:
    """Return the CRC-32 of `content`, excluding the bytes of `CHECKSUM_FIELD`."""
    view = memoryview(content)
    return zlib.crc32(view[CHECKSUM_FIELD.stop :], zlib.crc32(view[: CHECKSUM_FIELD.start])).to_bytes(4)


class Catalog:
    """The node descriptions of one n8n. It is thread-safe, and once loaded it no longer needs its file."""

    # Set when this is not the instance's own catalog, so that a type or typeVersion that it lacks may still exist.
    fallback_note: str | None = None
    # The release that workflows are checked for, if it may differ from `n8n_version`.
    target_version: str | None = None

    def __init__(self, path: Path) -> None:
        """Load the catalog at `path` into memory, or raise `CorruptCatalogError`."""
        self._database = _load_database(path)
        self._lock = threading.RLock()
        self._cache: OrderedDict[int, tuple[JsonObject, int]] = OrderedDict()
        self._cache_bytes = 0

        [(n8n_version, fingerprint)] = self.fetch_rows("SELECT n8n_version, stamp FROM source")
        self.n8n_version: str = n8n_version
        # Identifies the instance's set of nodes. None for a catalog from npm.
        self.fingerprint: str | None = fingerprint
        self.from_instance = fingerprint is not None

        self._rows: dict[str, dict[float, int]] = {}
        self._default_versions: dict[str, float] = {}
        for name, version, row, is_default in self.fetch_rows("SELECT * FROM versions ORDER BY version"):
            self._rows.setdefault(name, {})[version] = row
            if is_default:
                self._default_versions[name] = version

    def __getstate__(self) -> dict[str, Any]:
        """Return the attributes for pickling, with the database as bytes and without the cache."""
        with self._lock:
            database = self._database.serialize()
        return vars(self) | {"_database": database, "_lock": None, "_cache": OrderedDict(), "_cache_bytes": 0}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore the `state` that `__getstate__` returned."""
        vars(self).update(
            state, _database=sqlite3.connect(":memory:", check_same_thread=False), _lock=threading.RLock()
        )
        self._database.deserialize(state["_database"])

    def get_type_names(self) -> Collection[str]:
        """Return the names of all node types."""
        return self._rows.keys()

    def list_versions(self, node_type: str) -> list[float]:
        """Return the versions of `node_type` in ascending order, whole numbers as ints. An unknown type has none."""
        return list(self._rows.get(node_type, ()))

    def get_default_version(self, node_type: str) -> float | None:
        """Return the version that n8n's editor gives a new node, which is nearly always the highest."""
        return self._default_versions.get(node_type)

    def get_description(self, node_type: str, version: float | None = None) -> JsonObject | None:
        """Return n8n's description of `version`, or of the default version. It is shared and must not be mutated."""
        if node_type not in self._rows:
            return None
        row = self._rows[node_type].get(self._default_versions[node_type] if version is None else version)
        return None if row is None else self._load_description(row)

    def needs_webhook_id(self, node_type: str, version: float | None) -> bool:
        """Return whether such a node may serve a webhook. n8n ignores the `webhookId` of one that does not."""
        if description := self.get_description(node_type, version):
            return bool(description.get("webhooks"))
        return self.fallback_note is not None

    def get_output_schema(
        self, node_type: str, version: float, resource: str | None, operation: str | None
    ) -> JsonObject | None:
        """Return the JSON Schema of one output item, from the nearest version that has one."""
        name = "/".join(filter(None, (resource, operation))) or "output"
        rows = self.fetch_rows(
            "SELECT content FROM output_schemas WHERE type IN (:type, :plain) AND name = :name"
            " ORDER BY CAST(version AS INTEGER) != CAST(:version AS INTEGER), abs(version - :version) LIMIT 1",
            {"type": node_type, "plain": node_type.removesuffix("Tool"), "name": name, "version": version},
        )
        return json.loads(zlib.decompress(rows[0][0])) if rows else None

    def fetch_rows(self, query: str, arguments: Sequence[object] | JsonObject = ()) -> list[Any]:
        """Execute the SQL `query` with `arguments` and return all rows."""
        with self._lock:
            return self._database.execute(query, arguments).fetchall()

    def _load_description(self, row: int) -> JsonObject:
        with self._lock:
            if row in self._cache:
                self._cache.move_to_end(row)
                return self._cache[row][0]
            [(content,)] = self.fetch_rows("SELECT content FROM descriptions WHERE id = ?", (row,))
            text = zlib.decompress(content)
            description: JsonObject = json.loads(text)
            self._cache[row] = description, len(text)
            self._cache_bytes += len(text)
            while self._cache_bytes > _MAX_CACHE_BYTES and len(self._cache) > 1:
                _, (_, size) = self._cache.popitem(last=False)
                self._cache_bytes -= size
            return description


class EmptyCatalog(Catalog):
    """A fallback without node types, for tools that can work while no catalog is available."""

    def __init__(self, n8n_version: str, reason: str) -> None:
        """Create a catalog whose `fallback_note` gives the `reason` why none is available."""
        self.n8n_version, self.fingerprint, self.from_instance = n8n_version, None, False
        self._rows, self._default_versions, self._reason = {}, {}, reason
        self.fallback_note = (
            f"No node catalog is available: {reason}. Node types, expressions and parameters other than schedules "
            "were not checked, and required credentials were not looked up."
        )

    def __reduce__(self) -> tuple[type[EmptyCatalog], tuple[str, str]]:
        """Return the constructor and its arguments, for pickling."""
        return EmptyCatalog, (self.n8n_version, self._reason)

    def fetch_rows(self, query: str, arguments: Sequence[object] | JsonObject = ()) -> list[Any]:
        """Return no rows for any `query`."""
        return []


def _load_database(path: Path) -> sqlite3.Connection:
    """Copy the database at `path` into memory (a few MB), so that later changes to the cache cannot fail a call."""
    try:
        content = path.read_bytes()
        if content[CHECKSUM_FIELD] != compute_checksum(content):
            raise CorruptCatalogError(path, "is corrupt")
        del content
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as file:
            if file.execute("PRAGMA user_version").fetchone() != (FORMAT_VERSION,):
                raise CorruptCatalogError(path, "has another format")
            database = sqlite3.connect(":memory:", check_same_thread=False)
            file.backup(database)
    except (OSError, sqlite3.DatabaseError) as error:
        raise CorruptCatalogError(path, f"cannot be read: {error}") from error
    return database


# The triggers whose type does not end in "Trigger", for types that the catalog lacks.
_UNSUFFIXED_TRIGGERS = {BASE + name for name in ("webhook", "cron", "interval", "emailReadImap")}


def is_trigger(node: Node, catalog: Catalog) -> bool:
    """Return whether `node` is a trigger, judging by its type name if `catalog` does not describe it."""
    description = catalog.get_description(node["type"], node.get("typeVersion")) or catalog.get_description(
        node["type"]
    )
    if description is None:
        return str(node["type"]).lower().endswith("trigger") or node["type"] in _UNSUFFIXED_TRIGGERS
    return "trigger" in description.get("group", ())
