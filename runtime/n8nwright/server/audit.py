"""The audit log: one JSON line per call of a write tool, so that an operator can see what an agent did."""

import json
import logging
import os
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from n8nwright.common.current_user import current_user
from n8nwright.common.paths import get_shared_state_dir

logger = logging.getLogger(__name__)

AuditOutcome = Literal["done", "failed", "refused", "unknown", "cancelled"]


def get_log_path() -> Path:
    """Return the path of the audit log."""
    return get_shared_state_dir() / "audit.jsonl"


def extract_target_ids(arguments: dict[str, Any], reply: dict[str, Any]) -> dict[str, str]:
    """Return only the ID fields of `arguments` and `reply`, since any other value may be a secret."""
    fields = {**reply, **arguments}
    return {
        key: str(value)[:100]
        for key, value in fields.items()
        if (key == "id" or key.endswith("Id")) and isinstance(value, str | int) and key != "toolCallId"
    }


def record_call(instance_url: str | None, tool_name: str, target_ids: dict[str, str], outcome: AuditOutcome) -> None:
    """Append an entry to the audit log, or log a warning if the write fails."""
    timestamp = datetime.now(UTC).isoformat(timespec="milliseconds")
    line = json.dumps(
        {
            "format": 1,
            "time": timestamp,
            "instance": instance_url,
            **({"user": asdict(user)} if (user := current_user.get()) else {}),
            "tool": tool_name,
            "target": target_ids,
            "outcome": outcome,
        }
    )
    try:
        get_log_path().parent.mkdir(parents=True, exist_ok=True)
        # A single appending write keeps the lines of concurrent processes from interleaving.
        with open(get_log_path(), "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(line.encode() + b"\n")
    except OSError as error:
        logger.warning("The audit log cannot be written (%s): %s", error, line)
