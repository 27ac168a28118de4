"""Store finished test executions locally, because n8n deletes an execution together with its workflow copy."""

import json
import logging
from contextlib import suppress
from pathlib import Path

from n8nwright.common.json_values import JsonObject
from n8nwright.common.paths import get_state_dir, write_atomically
from n8nwright.domain.redaction import redact_secrets
from n8nwright.n8n.client import N8nClient

logger = logging.getLogger(__name__)

_READ_ERRORS = (OSError, ValueError, LookupError, TypeError)
_FORMAT = 1
_MAX_STORED_EXECUTIONS = 200


def store_execution(n8n: N8nClient, execution: JsonObject) -> bool:
    """Store `execution` redacted, and return whether the write succeeded.

    The first line omits the execution's data, so that listing is fast.
    """
    payload = {key: execution[key] for key in ("data", "workflowData") if key in execution}
    summary = {"format": _FORMAT, **{key: value for key, value in execution.items() if key not in payload}}
    content = "\n".join(json.dumps(redact_secrets(part, n8n.secrets)) for part in (summary, payload))
    try:
        new_file = _get_directory(n8n) / f"{int(execution['id'])}.jsonl"
        write_atomically(new_file, content.encode())
        _prune_files([file for file in _list_files(n8n) if file != new_file], _MAX_STORED_EXECUTIONS - 1)
    except OSError as error:
        logger.warning("A test execution cannot be stored: %s", error)
        return False
    return True


def load_execution(n8n: N8nClient, execution_id: str) -> JsonObject | None:
    """Return the stored execution `execution_id`, or None if it is missing or unreadable."""
    with suppress(*_READ_ERRORS):
        summary, payload = (_get_directory(n8n) / f"{int(execution_id)}.jsonl").read_bytes().splitlines()
        execution = {**json.loads(summary), **json.loads(payload)}
        return execution if execution["format"] == _FORMAT else None
    return None


def list_stored_executions(n8n: N8nClient, workflow_id: str) -> list[JsonObject]:
    """Return the stored executions of `workflow_id`, without their data."""
    summaries = []
    for file in _list_files(n8n):
        with suppress(*_READ_ERRORS), file.open("rb") as lines:
            summary = json.loads(lines.readline())
            if (summary["format"], summary["workflowId"]) == (_FORMAT, workflow_id):
                summaries.append(summary)
    return summaries


def _prune_files(files: list[Path], max_file_count: int) -> None:
    """Delete the least recently written files. Execution ids give no order: they restart at 1 when n8n is reset."""
    if len(files) > max_file_count:
        with suppress(FileNotFoundError):  # Another process is pruning the same directory.
            for file in sorted(files, key=lambda file: (file.stat().st_mtime_ns, int(file.stem)))[:-max_file_count]:
                file.unlink(missing_ok=True)


def _list_files(n8n: N8nClient) -> list[Path]:
    return [file for file in _get_directory(n8n).glob("*.jsonl") if file.stem.isdecimal()]


def _get_directory(n8n: N8nClient) -> Path:
    return get_state_dir() / n8n.config.directory_name / "test-runs"
