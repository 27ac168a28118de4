"""The SQLite storage of the workflow index, which several processes may share.

Each row records when it was requested from n8n, so that a slow listing never overwrites a newer response.
"""

import json
import re
import shutil
import sqlite3
import time
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import extract_excerpt
from n8nwright.domain.workflow.usages import Usage

# Part of the directory name. Increment it when the tables or their contents change.
INDEX_FORMAT = 5
_SCHEMA_SQL = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = FAST;
PRAGMA journal_size_limit = 4000000;
CREATE TABLE IF NOT EXISTS metadata (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS workflows (
    id TEXT PRIMARY KEY, fingerprint, requested_at, is_listed, is_accessible, has_description,
    name, createdAt, updatedAt, projects, search_text
);
CREATE TABLE IF NOT EXISTS previews (id TEXT PRIMARY KEY, preview);
CREATE TABLE IF NOT EXISTS nodes (number INTEGER PRIMARY KEY, id, name, only_in, is_disabled);
CREATE INDEX IF NOT EXISTS nodes_by_workflow ON nodes (id);
CREATE TABLE IF NOT EXISTS texts (number INTEGER PRIMARY KEY, text);
CREATE TABLE IF NOT EXISTS cased_texts (number INTEGER PRIMARY KEY, text);
-- Without the type of `nodes.number`, the trigger cannot use `keys_by_node` and scans all keys for each node.
CREATE TABLE IF NOT EXISTS keys (key, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS keys_by_node ON keys (number);
CREATE TRIGGER IF NOT EXISTS node_removed AFTER DELETE ON nodes BEGIN
    DELETE FROM texts WHERE number = old.number;
    DELETE FROM cased_texts WHERE number = old.number;
    DELETE FROM keys WHERE number = old.number;
END;
"""


class IndexEntry(NamedTuple):
    """The indexed data of one workflow."""

    id: str
    # Changes whenever the workflow changes.
    fingerprint: str
    # False for an archived or deleted workflow, and for a copy that n8nwright created.
    is_listed: bool = False
    is_accessible: bool = False
    project_ids: Sequence[str] = ()
    # Merged into the stored preview if the fingerprint is unchanged. It has no `description` if that is unknown.
    preview: JsonObject | None = None
    # None keeps the stored usages.
    usages: Sequence[Usage] | None = ()


class UsageMatch(NamedTuple):
    """A node, or a workflow if `node_name` is None, that matches a usage search."""

    workflow_id: str
    node_name: str | None
    only_in: str | None
    is_disabled: bool
    row_id: int


class IndexStore:
    """The index database. Methods raise sqlite3.Error, OSError or ValueError if its file is unusable."""

    def __init__(self, file: Path | None) -> None:
        """Open or create the database at `file`, or in memory if `file` is None."""
        if file:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(mode=0o600)
        self.file = file
        self._database = sqlite3.connect(file or ":memory:", isolation_level=None, timeout=5)
        try:
            self._database.executescript(_SCHEMA_SQL)
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        """Close the database connection."""
        self._database.close()

    def get_metadata(self) -> dict[str, Any]:
        """Return the index's metadata values by name."""
        return dict(self._execute_query("SELECT name, value FROM metadata"))

    def set_metadata(self, **metadata: object) -> None:
        """Store the values in `metadata` by name."""
        with self._begin_transaction():
            self._database.executemany("REPLACE INTO metadata VALUES (?, ?)", metadata.items())

    def get_fingerprints(self, workflow_ids: Iterable[str]) -> dict[str, str]:
        """Return the stored fingerprint of each of `workflow_ids` that is in the index."""
        ids_json = json.dumps(list(workflow_ids))
        return dict(
            self._execute_query(
                "SELECT id, fingerprint FROM workflows WHERE id IN (SELECT value FROM json_each(?))", ids_json
            )
        )

    def put_entries(self, entries: Iterable[IndexEntry], requested_at: float) -> None:
        """Store `entries`, which were requested from n8n at `requested_at`, in one transaction."""
        with self._begin_transaction():
            for entry in entries:
                self._put_entry(entry, requested_at)

    def _put_entry(self, entry: IndexEntry, requested_at: float) -> None:
        stored = self._execute_query(
            "SELECT fingerprint, requested_at, preview FROM workflows JOIN previews USING (id) WHERE id = ?", entry.id
        )
        stored_fingerprint, stored_at, preview_json = stored[0] if stored else (None, 0, "{}")
        if stored_fingerprint != entry.fingerprint and (
            entry.usages is None or requested_at < stored_at <= time.time()
        ):
            return
        stored_preview = json.loads(preview_json) if stored_fingerprint == entry.fingerprint else {}
        preview = stored_preview | (entry.preview or {})
        name = _sanitize_text(preview.get("name") or "").casefold()
        search_text = f"{name}\n{_sanitize_text(preview.get('description') or '').casefold()}"
        flags = (entry.is_listed, entry.is_accessible, "description" in preview)
        times = (preview.get("createdAt"), preview.get("updatedAt"))
        row = (
            entry.id,
            entry.fingerprint,
            requested_at,
            *flags,
            name,
            *times,
            json.dumps(entry.project_ids),
            search_text,
        )
        self._execute_query("REPLACE INTO workflows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
        if preview != stored_preview or stored_fingerprint != entry.fingerprint:
            self._execute_query("REPLACE INTO previews VALUES (?, ?)", entry.id, json.dumps(preview))
        if stored_fingerprint != entry.fingerprint:
            self._execute_query("DELETE FROM nodes WHERE id = ?", entry.id)
            for usage in entry.usages or ():
                node = (entry.id, usage.node_name and _sanitize_text(usage.node_name), usage.only_in, usage.is_disabled)
                row_id = self._database.execute("INSERT INTO nodes VALUES (NULL, ?, ?, ?, ?)", node).lastrowid
                text = _sanitize_text(usage.text)
                self._database.execute("INSERT INTO texts VALUES (?, ?)", (row_id, text.casefold()))
                self._database.execute("INSERT INTO cased_texts VALUES (?, ?)", (row_id, text))
                keys = [(_sanitize_text(key), row_id) for key in usage.keys]
                self._database.executemany("REPLACE INTO keys VALUES (?, ?)", keys)

    def delete_unlisted(self, workflow_ids: Collection[str], requested_at: float) -> None:
        """Delete the workflows that are not in `workflow_ids`, unless they were stored after `requested_at`."""
        with self._begin_transaction():
            self._execute_query(
                """DELETE FROM workflows WHERE id NOT IN (SELECT value FROM json_each(?))
                AND (requested_at <= ? OR requested_at > ?)""",
                *(json.dumps(list(workflow_ids)), requested_at, time.time()),
            )
            for table in ("previews", "nodes"):
                self._execute_query(f"DELETE FROM {table} WHERE id NOT IN (SELECT id FROM workflows)")

    def list_ids_without_description(self) -> list[str]:
        """Return the IDs of the listed workflows whose description is not stored, most recently updated first."""
        rows = self._execute_query(
            "SELECT id FROM workflows WHERE is_listed AND NOT has_description ORDER BY updatedAt DESC"
        )
        return [workflow_id for (workflow_id,) in rows]

    def count_restricted(self) -> int:
        """Return the number of listed workflows that are restricted."""
        return int(self._execute_query("SELECT count(*) FROM workflows WHERE is_listed AND NOT is_accessible")[0][0])

    def search_workflow_ids(
        self, words: Sequence[str], project_id: str | None, sort_field: str, is_descending: bool
    ) -> list[str]:
        """Return the IDs of the workflows in `project_id` whose name or description contains all `words`."""
        filters = [("search_text", word.casefold()) for word in words] + [("projects", json.dumps(project_id))] * bool(
            project_id
        )
        conditions = "".join(f" AND instr({column}, ?)" for column, _ in filters)
        order = f"{sort_field} {'DESC' if is_descending else 'ASC'}, id"
        query = f"SELECT id FROM workflows WHERE is_listed{conditions} ORDER BY {order}"
        return [
            workflow_id for (workflow_id,) in self._execute_query(query, *(_sanitize_text(text) for _, text in filters))
        ]

    def get_previews(self, workflow_ids: Sequence[str]) -> list[JsonObject]:
        """Return the previews of `workflow_ids`, in that order."""
        query = "SELECT preview FROM json_each(?) AS chosen JOIN previews ON previews.id = value ORDER BY chosen.key"
        return list(
            json.loads(f"[{','.join(text for (text,) in self._execute_query(query, json.dumps(workflow_ids)))}]")
        )

    def find_usages(
        self, key_groups: Sequence[Sequence[str]], text: str | None = None, name: str | None = None
    ) -> list[UsageMatch]:
        """Return the nodes that contain `text` and a key from each of `key_groups`, in workflows with `name`.

        The most recently updated workflow comes first.
        """
        conditions = ["number IN (SELECT number FROM keys WHERE key IN (SELECT value FROM json_each(?)))"] * len(
            key_groups
        )
        values = [json.dumps([_sanitize_text(key) for key in group]) for group in key_groups]
        if text:
            # GLOB is several times as fast as instr.
            conditions.append(
                "EXISTS (SELECT 1 FROM texts WHERE texts.number = nodes.number AND text GLOB ?)"
                if key_groups
                else "number IN (SELECT number FROM texts WHERE text GLOB ?)"
            )
            values.append("*" + re.sub(r"[*?[]", r"[\g<0>]", _sanitize_text(text.casefold())) + "*")
        if name:
            conditions.append("instr(workflows.name, ?)")
            values.append(_sanitize_text(name.casefold()))
        query = f"""SELECT id, nodes.name, only_in, is_disabled, number FROM nodes JOIN workflows USING (id)
            WHERE is_listed AND is_accessible AND {" AND ".join(conditions)} ORDER BY updatedAt DESC, id, number"""
        return [UsageMatch(*row) for row in self._execute_query(query, *values)]

    def get_excerpt(self, usage: UsageMatch, text: str) -> str | None:
        """Return the first occurrence of `text` in `usage`, in its stored case and with its context on that line."""
        rows = self._execute_query("SELECT text FROM cased_texts WHERE number = ?", usage.row_id)
        stored, searched = rows[0][0] if rows else "", _sanitize_text(text.casefold())
        if (start := stored.casefold().find(searched)) < 0:
            return None
        end = start + len(searched)
        if not stored.isascii():  # Case folding can lengthen a character.
            offsets = list(accumulate(len(character.casefold()) for character in stored))
            start, end = bisect_right(offsets, start), bisect_left(offsets, end) + 1
        line_start, line_end = stored.rfind("\n", 0, start) + 1, f"{stored}\n".find("\n", end)
        return extract_excerpt(stored[line_start:line_end], start - line_start, end - line_start)

    def has_key_with_prefix(self, prefix: str) -> bool:
        """Return whether any usage key starts with `prefix`."""
        return bool(
            self._execute_query("SELECT 1 FROM keys WHERE key >= ?1 AND key < ?1 || char(1114111) LIMIT 1", prefix)
        )

    def _execute_query(self, query: str, *values: object) -> list[Any]:
        return self._database.execute(query, values).fetchall()

    @contextmanager
    def _begin_transaction(self) -> Iterator[None]:
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            yield


def remove_outdated_indexes(directory: Path) -> None:
    """Delete the indexes in `directory` that have an earlier format. They may hold secrets that are redacted now."""
    for index_directory in directory.glob("*/"):
        # The directory names of format 1 have no prefix.
        name_match = re.fullmatch(r"(?:v(\d+)-)?[0-9a-f]{24}", index_directory.name)
        if name_match and int(name_match[1] or 1) < INDEX_FORMAT:
            shutil.rmtree(index_directory, ignore_errors=True)


def _sanitize_text(text: str) -> str:
    """Replace lone surrogates, which SQLite rejects, and NUL characters, at which it stops reading."""
    return text.encode(errors="replace").decode().replace("\0", " ")
