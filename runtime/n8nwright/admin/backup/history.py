"""Store and find the earlier versions of a directory's workflows: in its history file, in git, and on this machine."""

import json
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from n8nwright.admin import workflow_files
from n8nwright.admin.backup import sources
from n8nwright.admin.backup.environments import ENVIRONMENTS_FILE
from n8nwright.admin.backup.fingerprints import Fingerprint, build_fingerprint
from n8nwright.admin.backup.model import TABLES_DIRECTORY, BackupModel, BackupWorkflow
from n8nwright.common.paths import write_atomically
from n8nwright.errors import N8nwrightError
from n8nwright.services.workflows.records.record_store import Record, RecordStore

HISTORY_FILE = "n8nwright-history.json"
_FORMAT_VERSION = 1
_MAX_VERSION_COUNT = 50
_MAX_COMMIT_COUNT = 1_000


class History(BackupModel):
    """The fingerprints of the versions that `backup` has written to a directory, oldest first, by workflow name."""

    format: int
    workflows: dict[str, list[dict[str, str]]]


class AppliedVersion(Record):
    """A file's version that `apply` on this machine sent to a workflow, or found there."""

    directory: str
    name: str
    fingerprint: dict[str, str]


APPLIED_VERSIONS = RecordStore("applied-versions", 1, AppliedVersion)


def load_history(directory: Path) -> dict[str, list[Fingerprint]]:
    """Return the fingerprints in the history file of `directory`, by workflow name."""
    if not (file := directory / HISTORY_FILE).exists():
        return {}
    content = sources.parse_json(file, file.read_bytes())
    if isinstance(content, dict) and content.get("format") != _FORMAT_VERSION:
        raise N8nwrightError(
            f"{file} has format {content.get('format')!r}, and this n8nwright reads {_FORMAT_VERSION}."
        )
    return sources.validate_content(file, content, History).workflows


def extend_history(directory: Path, workflows: Iterable[BackupWorkflow]) -> None:
    """Add the fingerprints of `workflows` to the history file of `directory`, with one line for each."""
    history, is_changed = load_history(directory), False
    for workflow in workflows:
        if (fingerprint := build_fingerprint(workflow)) not in (versions := history.setdefault(workflow.name, [])):
            versions.append(fingerprint)
            is_changed = True
    entries = (
        f"    {json.dumps(name)}: [\n"
        + ",\n".join(f"      {json.dumps(version)}" for version in versions[-_MAX_VERSION_COUNT:])
        + "\n    ]"
        for name, versions in sorted(history.items())
    )
    if is_changed:
        text = f'{{\n  "format": {_FORMAT_VERSION},\n  "workflows": {{\n{",\n".join(entries)}\n  }}\n}}\n'
        write_atomically(directory / HISTORY_FILE, text.encode())


def record_applied_version(workflow_id: str, version: AppliedVersion) -> None:
    """Add `version` to the local records of `workflow_id`."""
    if version not in (records := APPLIED_VERSIONS.read_records(workflow_id)):
        APPLIED_VERSIONS.write_records(workflow_id, [*records, version][-_MAX_VERSION_COUNT:])


def iter_committed_files(directory: Path) -> Iterator[tuple[Path, bytes]]:
    """Yield each committed version of the workflow files and the environments file under `directory`.

    Only the ancestors of HEAD count. Yield nothing if git is not installed or `directory` is in no repository.
    """
    git = ["git", "-C", str(directory)]
    options = ["--raw", "-z", "--format=", "--no-abbrev", "--no-renames", "--relative", "--root", "--full-history"]
    try:
        log = subprocess.run(
            [*git, "log", *options, "--diff-merges=first-parent", f"--max-count={_MAX_COMMIT_COUNT}", "--", "."],
            capture_output=True,
            check=True,
        ).stdout.split(b"\0")
    except OSError, subprocess.CalledProcessError:
        return
    # Each change is ":MODE MODE OLD_BLOB NEW_BLOB STATUS", followed by its path.
    paths_by_blob = {
        blob_id: Path(path.decode(errors="replace"))
        for change, path in zip(log[::2], log[1::2], strict=False)
        for blob_id in change.split()[2:4]
        if blob_id.strip(b"0")
    }
    with subprocess.Popen([*git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin
        assert process.stdout
        for blob_id, path in paths_by_blob.items():
            is_workflow = path.suffix.lower() in (".json", *workflow_files.CODE_SUFFIXES) and path.name != HISTORY_FILE
            # `apply` reads no hidden file, such as the target's version that `backup` writes beside an SDK file.
            is_applied = path.parts[0] != TABLES_DIRECTORY and not path.name.startswith(".")
            if (is_workflow and is_applied) or path == Path(ENVIRONMENTS_FILE):
                process.stdin.write(blob_id + b"\n")
                process.stdin.flush()
                if len(header := process.stdout.readline().split()) == 3:
                    yield path, process.stdout.read(int(header[2]) + 1)[:-1]
