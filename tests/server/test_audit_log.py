"""Test the stored format of the audit log."""

import json
from contextvars import copy_context
from datetime import datetime
from pathlib import Path
from unittest.mock import Mock

from n8nwright.common.current_user import User, current_user
from n8nwright.common.paths import write_atomically
from n8nwright.server import audit

SAMPLE = (Path(__file__).parent / "samples" / "audit-format-1.jsonl").read_bytes()


def record_entry(entry):
    current_user.set(User(**entry["user"]) if "user" in entry else None)
    audit.record_call(entry["instance"], entry["tool"], entry["target"], entry["outcome"])


def test_record_call_with_existing_log_appends_lines_in_format_1(monkeypatch):
    entries = [json.loads(line) for line in SAMPLE.splitlines()]
    timestamps = [datetime.fromisoformat(entry["time"]) for entry in entries]
    monkeypatch.setattr(audit, "datetime", Mock(now=Mock(side_effect=timestamps)))
    write_atomically(audit.get_log_path(), SAMPLE)
    for entry in entries:
        copy_context().run(record_entry, entry)
    assert audit.get_log_path().read_bytes() == SAMPLE * 2
