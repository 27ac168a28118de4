"""Read and write a backup directory. Only files that its manifest lists are ever replaced or removed."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from n8nwright.admin import workflow_files
from n8nwright.admin.backup import sources
from n8nwright.admin.backup.model import (
    TABLES_DIRECTORY,
    TAGS_FILE,
    WORKFLOWS_DIRECTORY,
    Backup,
    BackupModel,
    BackupTable,
    ItemKey,
    Manifest,
    NamedItem,
    format_truncated_list,
)
from n8nwright.common.paths import write_atomically
from n8nwright.errors import N8nwrightError

FORMAT_VERSION = 1
MANIFEST_FILE = "n8nwright-backup.json"
_MAX_SLUG_BYTES = 50
# macOS leaves a `._name.json` beside each file on some volumes.
_JSON_FILE_PATTERN = "[!.]*.[jJ][sS][oO][nN]"


def load_backup(directory: Path, load_catalog: sources.CatalogLoader | None = None) -> Backup:
    """Load the backup, n8n exports and SDK files under `directory`. Users can add or remove files."""
    manifest = _load_manifest(directory)
    files = _list_workflow_files(directory, is_backup=manifest is not None)
    workflows = _require_unique_keys(
        (file, workflow)
        for file in files
        for workflow in sources.parse_workflow_file(file, file.read_bytes(), load_catalog)
    )
    workflows = sources.link_exports(workflows, workflows)
    if manifest is None:
        if not workflows:
            raise N8nwrightError(f"{directory} has no workflow file and no backup. `n8nwright backup` writes one.")
        return Backup(workflows, [], [])
    tags = _parse_file(directory / TAGS_FILE, list[str]) if (directory / TAGS_FILE).exists() else []
    warnings = [
        "the last backup into this directory was interrupted, so files may be old or missing"
    ] * manifest.unfinished
    if missing := [name for name in manifest.files if not (directory / name).exists()]:
        warnings.append(f"the backup lacks {format_truncated_list(missing)}")
    table_files = sorted((directory / TABLES_DIRECTORY).glob(_JSON_FILE_PATTERN))
    tables = _require_unique_keys((file, _parse_file(file, BackupTable)) for file in table_files)
    return Backup(workflows, tables, tags, warnings)


def _list_workflow_files(directory: Path, is_backup: bool) -> list[Path]:
    """Return the workflow files under `directory`. Raise if it has only a part of a backup, or has another backup."""
    files = set(workflow_files.iter_workflow_files(directory))
    if is_backup:
        files |= set((directory / WORKFLOWS_DIRECTORY).glob(_JSON_FILE_PATTERN))
    root = directory.resolve()
    for parent in {file.parent.resolve().parent for file in files if file.parent.name in ("", WORKFLOWS_DIRECTORY)}:
        if parent != root and (parent / MANIFEST_FILE).exists():
            raise N8nwrightError(f"The workflows under {directory} belong to the backup in {parent}. Pass that path.")
    return sorted(file for file in files if not (is_backup and file.parent == directory / TABLES_DIRECTORY))


def list_managed_files(directory: Path, patterns: Sequence[str]) -> set[str]:
    """Return the files of the existing backup in `directory`. It is an error if that backup used other `patterns`."""
    manifest = _load_manifest(directory)
    if manifest and manifest.only != sorted(patterns):
        previous_options = " ".join(f"--only {pattern!r}" for pattern in manifest.only) or "no --only"
        raise N8nwrightError(
            f"The backup in {directory} was made with {previous_options}. Pass the same --only values, or use another "
            "directory."
        )
    return set(manifest.files if manifest else ())


def find_user_files(directory: Path, backup: Backup, managed_files: set[str]) -> dict[ItemKey, Path]:
    """Return the file under `directory` that defines a workflow of `backup` and is not the backup's own, by key."""
    keys = {workflow.key for workflow in backup.workflows}
    own_files = {directory / name for name in (*managed_files, *map(build_workflow_path, keys))}
    files_by_key: dict[ItemKey, Path] = {}
    for file in workflow_files.iter_workflow_files(directory):
        # `apply` reports an invalid file.
        with suppress(N8nwrightError, OSError):
            if file not in own_files:
                workflows = sources.parse_workflow_file(file, workflow_files.read_limited_file(file))
                files_by_key |= {workflow.key: file for workflow in workflows if workflow.key in keys}
    return files_by_key


def build_workflow_path(key: ItemKey, *, is_hidden: bool = False) -> str:
    """Return the relative path of the backup's file for the workflow `key`. `load_backup` skips a hidden file."""
    return f"{WORKFLOWS_DIRECTORY}/{'.' * is_hidden}{build_file_name(key)}"


def write_backup(
    directory: Path, backup: Backup, patterns: Sequence[str], prune: bool = False, hidden_keys: Collection[ItemKey] = ()
) -> tuple[list[str], list[str]]:
    """Write `backup` to `directory`, and return the names of the written and of the removed files.

    The workflows in `hidden_keys` are written to hidden files, because another file defines them for `apply`.
    """
    existing_files, files = list_managed_files(directory, patterns), {TAGS_FILE: _encode_json(backup.tags)}
    files |= {
        build_workflow_path(workflow.key, is_hidden=workflow.key in hidden_keys): _encode_json(_dump_fields(workflow))
        for workflow in backup.workflows
    }
    files |= {f"{TABLES_DIRECTORY}/{build_file_name(table.key)}": _encode_table(table) for table in backup.tables}
    # The earlier files of what the API key may not read are kept.
    retained_files = {name for name in existing_files if name.startswith(tuple(backup.omissions))}
    files = {name: content for name, content in files.items() if name not in retained_files}
    changed_files = {name: content for name, content in files.items() if not _has_content(directory / name, content)}
    for name in changed_files.keys() - existing_files:
        if (directory / name).exists():
            raise N8nwrightError(
                f"{directory / name} already exists and is not part of the backup. Move it, or use another directory."
            )
    removed_files = sorted(
        name for name in existing_files - files.keys() - retained_files if (directory / name).exists()
    )
    # A file that only becomes hidden or visible is not lost.
    current_paths = {
        build_workflow_path(workflow.key, is_hidden=is_hidden)
        for workflow in backup.workflows
        for is_hidden in (False, True)
    }
    lost_files = [name for name in removed_files if name not in current_paths]
    if not prune and _is_mass_removal(existing_files, set(files), lost_files):
        raise N8nwrightError(
            f"This n8n lacks much of what the backup in {directory} holds ({format_truncated_list(lost_files)}), "
            "so the backup was not modified. `n8nwright apply` restores it. If this is the right n8n, --prune "
            "removes those files."
        )
    # If this is interrupted, the manifest lists every managed file, and no old file is removed before the new ones
    # exist.
    if changed_files or removed_files:
        _write_manifest(directory, patterns, existing_files | files.keys(), unfinished=True)
    for name, content in changed_files.items():
        write_atomically(directory / name, content)
    for name in removed_files:
        (directory / name).unlink()
    _write_manifest(directory, patterns, files.keys() | retained_files)
    return sorted(changed_files), removed_files


def _is_mass_removal(existing_files: set[str], new_files: set[str], removed_files: list[str]) -> bool:
    """Return whether half of the workflows or tables would be removed.

    That suggests a wrong or unrestored instance.
    """
    for subdirectory in (WORKFLOWS_DIRECTORY, TABLES_DIRECTORY):
        existing_count, new_count, removed_count = (
            sum(name.startswith(subdirectory) for name in names) for names in (existing_files, new_files, removed_files)
        )
        if removed_count * 2 >= existing_count and (removed_count > 1 or (removed_count and not new_count)):
            return True
    return False


def build_file_name(key: ItemKey) -> str:
    """Return the file name for `key`.

    Its hash separates names that a file system would treat as equal or as a device.
    """
    # Strip accents, which macOS and its zip files store in another normalization form.
    letters = (
        character
        for character in unicodedata.normalize("NFKD", key.name).lower()
        if unicodedata.category(character)[0] != "M"
    )
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", "".join(letters)))
    digest = hashlib.sha256(key.name.encode(errors="backslashreplace")).hexdigest()[:10]
    slug = "-".join(words).encode()[:_MAX_SLUG_BYTES].decode(errors="ignore")
    parts = [slug.rstrip("-"), digest, str(key.number) if key.number > 1 else ""]
    return "-".join(filter(None, parts)) + ".json"


def _write_manifest(directory: Path, patterns: Sequence[str], files: set[str], unfinished: bool = False) -> None:
    manifest = Manifest(format=FORMAT_VERSION, only=sorted(patterns), unfinished=unfinished, files=sorted(files))
    content = _encode_json(_dump_fields(manifest))
    if not _has_content(directory / MANIFEST_FILE, content):
        write_atomically(directory / MANIFEST_FILE, content)


def _has_content(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def _dump_fields(model: BackupModel) -> dict[str, Any]:
    return model.model_dump(by_alias=True, exclude_defaults=True)


def _encode_json(value: object) -> bytes:
    return _encode_text(json.dumps(value, ensure_ascii=False, indent=2))


def _encode_table(table: BackupTable) -> bytes:
    """Encode `table` as JSON with one line per column and row."""

    def format_value(value: object) -> str:
        if value and isinstance(value, list):
            return "[\n" + ",\n".join(f"    {json.dumps(element, ensure_ascii=False)}" for element in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return _encode_text(
        "{\n" + ",\n".join(f'  "{key}": {format_value(value)}' for key, value in _dump_fields(table).items()) + "\n}"
    )


def _encode_text(text: str) -> bytes:
    # A lone surrogate is written as its JSON escape.
    return f"{text}\n".encode(errors="backslashreplace")


def _load_manifest(directory: Path) -> Manifest | None:
    if not (directory / MANIFEST_FILE).exists():
        return None
    format_version = _parse_file(directory / MANIFEST_FILE, dict[str, Any]).get("format")
    if isinstance(format_version, int) and format_version != FORMAT_VERSION:
        raise N8nwrightError(
            f"The backup in {directory} has format {format_version!r}, and this n8nwright reads {FORMAT_VERSION}. "
            "Upgrade it."
        )
    return _parse_file(directory / MANIFEST_FILE, Manifest)


def _require_unique_keys[Item: NamedItem](entries: Iterable[tuple[Path, Item]]) -> list[Item]:
    """Return the items of `entries`, each of which comes with its file. Raise if two have the same key."""
    entries_by_key: dict[ItemKey, tuple[Path, Item]] = {}
    for file, item in entries:
        if item.key in entries_by_key:
            raise N8nwrightError(
                f"{entries_by_key[item.key][0]} and {file} both contain {item.key}. Remove one, or give it another "
                '"name".'
            )
        entries_by_key[item.key] = file, item
    return [item for _, item in entries_by_key.values()]


def _parse_file[Content](file: Path, expected_type: type[Content]) -> Content:
    return sources.validate_content(file, sources.parse_json(file, file.read_bytes()), expected_type)
