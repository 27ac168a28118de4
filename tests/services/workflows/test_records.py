"""Test the stored formats and size limits of the local records of saved versions and removed nodes."""

import os
from pathlib import Path

import pytest

from n8nwright.common.error_messages import copy_with_message
from n8nwright.common.paths import write_atomically
from n8nwright.errors import ApiError, StoredFileError
from n8nwright.services.workflows.records import draft_ownership, record_store, removed_node_data

SAMPLES = Path(__file__).parent / "samples"
EMPTY_WORKFLOW = {"id": "sample", "versionId": "v3", "activeVersionId": "v1", "nodes": [], "connections": {}}
WORKFLOW = EMPTY_WORKFLOW | {"nodes": [{"id": "n1", "name": "Send"}]}


def install_sample(store, file_name):
    write_atomically(store.get_path("sample"), (SAMPLES / file_name).read_bytes())


def test_draft_versions_in_format_1_are_read():
    install_sample(draft_ownership.STORE, "draft-versions-format-1.json")
    ranges = draft_ownership.list_foreign_ranges(WORKFLOW | {"versionId": "v4"})
    assert [(item.from_version_id, item.to_version_id) for item in ranges] == [(None, "v2"), ("v3", "v4")]


def test_removed_nodes_in_format_1_are_read():
    install_sample(removed_node_data.STORE, "removed-nodes-format-1.json")
    restored = removed_node_data.restore_node_data(EMPTY_WORKFLOW, WORKFLOW)
    assert restored["pinData"] == {"Send": [{"json": {"ok": True}}]}
    assert restored["staticData"] == {"node:Send": {"cursor": 7}}


def test_removed_node_without_data_replaces_its_earlier_record():
    removed_node_data.store_removed_nodes(WORKFLOW | {"pinData": {"Send": [{"json": {}}]}}, EMPTY_WORKFLOW)
    if os.name == "posix":
        assert removed_node_data.STORE.get_path("sample").stat().st_mode & 0o777 == 0o600
    removed_node_data.store_removed_nodes(WORKFLOW, EMPTY_WORKFLOW)
    assert removed_node_data.restore_node_data(EMPTY_WORKFLOW, WORKFLOW) == WORKFLOW


def test_record_save_beyond_limits_drops_oldest(monkeypatch):
    monkeypatch.setattr(draft_ownership, "MAX_RECORD_COUNT", 2)
    monkeypatch.setattr(record_store, "MAX_FILE_COUNT", 3)
    for index in range(5):
        for version_id in ("v1", "v2", "v3"):
            draft_ownership.record_save({"id": str(index)}, version_id, [])
        os.utime(draft_ownership.STORE.get_path(str(index)), (index, index))
    version_ids = [[item.version_id for item in draft_ownership.STORE.read_records(str(index))] for index in range(5)]
    assert version_ids == [[], [], ["v2", "v3"], ["v2", "v3"], ["v2", "v3"]]


@pytest.mark.parametrize(("content", "expected"), [(b'{"format":2}', "newer n8nwright"), (b"{", "cannot be read")])
def test_read_records_of_unreadable_file_raises(content, expected):
    write_atomically(draft_ownership.STORE.get_path("sample"), content)
    with pytest.raises(StoredFileError, match=expected):
        draft_ownership.STORE.read_records("sample")


def test_copy_with_message_keeps_fields_and_original():
    error = ApiError("first", 409, "detail")
    copy = copy_with_message(error, "second")
    assert (type(copy), str(copy), copy.status, copy.detail, str(error)) == (ApiError, "second", 409, "detail", "first")
