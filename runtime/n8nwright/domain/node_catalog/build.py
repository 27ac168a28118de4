"""Build a catalog file. This parses tens of megabytes of JSON, so it runs in a separate process.

The arguments are `TARGET N8N_VERSION npm TARBALL...` or `TARGET N8N_VERSION instance FINGERPRINT NODES_JSON`.
"""

import json
import re
import sqlite3
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.common.paths import write_atomically
from n8nwright.domain.node_catalog.catalog import CHECKSUM_FIELD, FORMAT_VERSION, compute_checksum
from n8nwright.domain.node_catalog.operation_selection import OperationSelection
from n8nwright.domain.node_catalog.search.index import write_search_index
from n8nwright.domain.node_catalog.tool_variants import iter_tool_variants
from n8nwright.domain.workflow.model import BASE

_TABLES = f"""
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE source (n8n_version TEXT, stamp TEXT);
CREATE TABLE descriptions (id INTEGER PRIMARY KEY, content BLOB);
CREATE TABLE versions (type TEXT, version NUMERIC, description INTEGER, is_default INTEGER);
CREATE TABLE output_schemas (type TEXT, name TEXT, version NUMERIC, content BLOB);
CREATE INDEX output_schemas_by_name ON output_schemas (type, name);
"""
_MANIFEST = "package.json"
_DESCRIPTIONS = "dist/types/nodes.json"
_SOURCES = "dist/known/nodes.json"
_SCHEMA = re.compile(r"(?P<directory>.+)/__schema__/v(?P<version>\d+\.\d+)\.\d+/(?P<name>.+)\.json")
# In the package, but loaded only for n8n's own tests and experiments.
_INTERNAL = {f"{BASE}e2eTest", f"{BASE}dynamicCredentialCheck"}
# An entry in the editor's menus that points to the HTTP Request node. No node can run it.
_CUSTOM_API_CALL = "__CUSTOM_API_CALL__"


class OutputSchema(NamedTuple):
    """The JSON Schema of the output items of one operation of a node type."""

    type: str
    name: str
    version: float
    schema: JsonObject


def build_from_packages(target: Path, n8n_version: str, tarballs: Iterable[Path]) -> None:
    """Write the catalog of the npm packages in `tarballs` to `target`."""
    nodes: list[JsonObject] = []
    schemas: list[OutputSchema] = []
    for tarball in tarballs:
        files = _read_catalog_sources(tarball)
        package = json.loads(files[_MANIFEST])["name"]
        nodes += (node | {"name": f"{package}.{node['name']}"} for node in json.loads(files[_DESCRIPTIONS]))
        schemas += _iter_output_schemas(package, files)
    nodes = [node for node in nodes if node["name"] not in _INTERNAL]
    write_catalog(
        target, n8n_version, nodes + [variant for node in nodes for variant in iter_tool_variants(node)], schemas
    )


def build_from_instance(target: Path, n8n_version: str, fingerprint: str, nodes_json: Path) -> None:
    """Write the catalog of an instance's `nodes_json` to `target`, or raise `ValueError` if it lists no nodes."""
    nodes = json.loads(nodes_json.read_bytes())
    if not isinstance(nodes, list) or not nodes:
        raise ValueError("it is not a list of node descriptions")
    for node in nodes:
        for prop in node.setdefault("properties", []):
            if prop.get("name") in {"resource", "operation"} and "options" in prop:
                prop["options"] = [option for option in prop["options"] if option.get("value") != _CUSTOM_API_CALL]
    write_catalog(target, n8n_version, nodes, fingerprint=fingerprint)


def write_catalog(
    target: Path,
    n8n_version: str,
    nodes: list[JsonObject],
    schemas: Iterable[OutputSchema] = (),
    fingerprint: str | None = None,
) -> None:
    """Write `nodes`, `schemas` and a search index to `target` atomically, with a checksum."""
    rows: dict[str, dict[float, int]] = {}
    for row, node in enumerate(nodes):
        versions = node["version"] if isinstance(node["version"], list) else [node["version"]]
        rows.setdefault(node["name"], {}).update(dict.fromkeys(versions, row))
    defaults = {name: _get_default_version(versions, nodes) for name, versions in rows.items()}

    with tempfile.TemporaryDirectory() as directory:
        temporary_file = Path(directory, "catalog.sqlite")
        with closing(sqlite3.connect(temporary_file)) as database, database:
            database.executescript(_TABLES)
            database.execute("INSERT INTO source VALUES (?, ?)", (n8n_version, fingerprint))
            database.executemany("INSERT INTO descriptions VALUES (?, ?)", enumerate(map(_compress_json, nodes)))
            database.executemany(
                "INSERT INTO versions VALUES (?, ?, ?, ?)",
                (
                    (name, version, row, version == defaults[name])
                    for name, versions in rows.items()
                    for version, row in versions.items()
                ),
            )
            database.executemany(
                "INSERT INTO output_schemas VALUES (?, ?, ?, ?)",
                ((*entry[:-1], _compress_json(entry.schema)) for entry in schemas),
            )
            write_search_index(
                database,
                {name: OperationSelection(nodes[rows[name][version]], version) for name, version in defaults.items()},
            )
        content = temporary_file.read_bytes()
    write_atomically(
        target, content[: CHECKSUM_FIELD.start] + compute_checksum(content) + content[CHECKSUM_FIELD.stop :]
    )


def _get_default_version(rows: dict[float, int], nodes: list[JsonObject]) -> float:
    declared: float | None = nodes[rows[max(rows)]].get("defaultVersion")
    return declared if declared in rows else max(rows)


def _compress_json(value: JsonObject) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode())


def _read_catalog_sources(tarball: Path) -> dict[str, bytes]:
    """Return the files that the catalog needs from `tarball`, read in one pass and never extracted to disk."""
    files = {}
    with tarfile.open(tarball, "r:gz") as archive:
        for member in archive:
            name = member.name.partition("/")[2]
            is_needed = name in {_MANIFEST, _DESCRIPTIONS, _SOURCES} or _SCHEMA.fullmatch(name)
            if is_needed and (file := archive.extractfile(member)):
                files[name] = file.read()
    return files


def _iter_output_schemas(package: str, files: dict[str, bytes]) -> Iterator[OutputSchema]:
    """Yield the output schemas. A `__schema__` directory belongs to the nodes whose source has the same parent."""
    owners: dict[str, list[str]] = {}
    for name, source_info in json.loads(files[_SOURCES]).items():
        owners.setdefault(str(PurePosixPath(source_info["sourcePath"]).parent), []).append(f"{package}.{name}")
    for path, content in files.items():
        if (match := _SCHEMA.fullmatch(path)) and content.strip():
            for owner in owners.get(match["directory"], ()):
                yield OutputSchema(owner, match["name"], float(match["version"]), json.loads(content))


if __name__ == "__main__":
    target, n8n_version, source, *arguments = sys.argv[1:]
    if source == "npm":
        build_from_packages(Path(target), n8n_version, map(Path, arguments))
    else:
        build_from_instance(Path(target), n8n_version, arguments[0], Path(arguments[1]))
