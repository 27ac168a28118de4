"""Tests of reading and writing a backup directory, without n8n."""

import re
import shutil
import unicodedata
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from n8nwright.admin.backup import matching, references, storage
from n8nwright.admin.backup.model import Backup, BackupWorkflow, ItemKey, matches_name_patterns
from n8nwright.errors import N8nwrightError
from tests.support.backups import edit_backup_file, read_files

SAMPLE_BACKUP = Path(__file__).parents[1] / "samples" / "backup-format-1"
EDGE_CASE_NAMES = [
    "CON",
    "con",
    "aux.txt",
    "a/b",
    "a\\b",
    "..",
    " ",
    "a.",
    "a ",
    "é",
    "e\u0301",
    "𠮷" * 128,
    "\ud800",
    "a\0",
]


def build_workflow(name, **fields):
    return BackupWorkflow.model_validate({"name": name, "nodes": [], "connections": {}, **fields})


def build_backup(*names, **fields):
    return Backup([build_workflow(name, **fields) for name in names], [], [])


@pytest.fixture
def sample_backup(tmp_path):
    return Path(shutil.copytree(SAMPLE_BACKUP, tmp_path / "sample"))


def test_backup_format_1_sample_round_trips(tmp_path):
    backup = storage.load_backup(SAMPLE_BACKUP).filter_by_name(())
    keys = [ItemKey("Sample: take orders"), ItemKey("Sample: tell Zoë"), ItemKey("Sample: tell Zoë", 2)]
    assert ([backup_workflow.key for backup_workflow in backup.workflows], backup.tags, backup.warnings) == (
        keys,
        ["Sample shop"],
        [],
    )
    assert backup.tables[0].rows[1] == {"item": "crème", "price": 4, "paid": False, "due": None}
    storage.write_backup(tmp_path, backup, ["Sample*"])
    assert read_files(tmp_path) == read_files(SAMPLE_BACKUP)


@given(st.sets(st.text(min_size=1, max_size=128), max_size=8))
@example(set(EDGE_CASE_NAMES))
def test_build_file_name_is_valid_and_unique_on_every_platform(names):
    files = [storage.build_file_name(ItemKey(name, number)) for name in names for number in (1, 2)]
    assert len({unicodedata.normalize("NFD", file_name).casefold() for file_name in files}) == len(files)
    for file_name in files:
        assert not re.search(r'[<>:"/\\|?*\x00-\x20]|^[.-]', file_name)
        assert not re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", PureWindowsPath(file_name).stem)
        assert len(unicodedata.normalize("NFD", file_name).encode()) <= 200


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_load_backup_with_bom_utf16_or_crlf_is_equal(sample_backup, encoding):
    for file in list(sample_backup.rglob("*.json")):
        file.write_bytes(file.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    (sample_backup / "workflows" / "._resource-fork.json").write_bytes(b"\0\5")
    assert storage.load_backup(sample_backup) == storage.load_backup(SAMPLE_BACKUP)


def test_load_backup_integral_float_is_parsed_as_integer(sample_backup):
    edit_backup_file(sample_backup, "take", lambda content: content["settings"]["errorWorkflow"].update(number=2.0))
    reference = storage.load_backup(sample_backup).workflows[0].settings["errorWorkflow"]
    assert references.parse_reference(references.WORKFLOW_REFERENCE, reference) == ItemKey("Sample: tell Zoë", 2)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("take", lambda content: content.pop("nodes"), "nodes: Field required"),
        ("take", lambda content: content.update(publish=True), "publish: Extra inputs"),
        ("take", lambda content: content.update(archived="no"), "archived: Input should be a valid boolean"),
        ("take", lambda content: content["nodes"][1].pop("type"), "node 1 needs a name and a type"),
        ("take", lambda content: content.update(name="Sample: tell Zoë"), "both contain 'Sample: tell Zoë'"),
        ("sample-orders", lambda content: content["rows"][1].update(size=1), "rows[1] has 'size'"),
        ("sample-orders", lambda content: content["rows"][1].update(price="4,5"), "rows[1] has '4,5' in 'price'"),
        ("sample-orders", lambda content: content["rows"][0].update(due="01/02/2026"), "'01/02/2026' in 'due'"),
        ("sample-orders", lambda content: content["rows"][0].update(price=float("nan")), "NaN is not a finite"),
        (
            "take",
            lambda content: content["settings"]["errorWorkflow"].update(number="2"),
            '"2"} is not a valid reference',
        ),
        (
            "take",
            lambda content: content["settings"].update(errorWorkflow={"$Workflow": "a"}),
            "is not a valid reference",
        ),
    ],
)
def test_load_backup_invalid_file_reports_name_and_cause(sample_backup, name, change, cause):
    edit_backup_file(sample_backup, name, change)
    with pytest.raises(N8nwrightError, match=rf"{name}.*{re.escape(cause)}"):
        storage.load_backup(sample_backup)


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ('{"format": 2, "more": 1}', "has format 2"),
        ('{"format": 1, "files": ["workflows/../../x.json"]}', r"files\[0\]"),
        ("<<<<<<< HEAD", "is not JSON"),
    ],
)
def test_invalid_manifest_blocks_load_and_write(sample_backup, manifest, cause):
    (sample_backup / storage.MANIFEST_FILE).write_text(manifest, encoding="utf-8")
    before = read_files(sample_backup)
    for action in (
        lambda: storage.load_backup(sample_backup),
        lambda: storage.write_backup(sample_backup, build_backup("a"), ()),
    ):
        with pytest.raises(N8nwrightError, match=cause):
            action()
    assert read_files(sample_backup) == before


def test_write_backup_changes_only_managed_files(tmp_path):
    (tmp_path / "tags.json").write_text('["mine"]', encoding="utf-8")
    with pytest.raises(N8nwrightError, match="not part of the backup"):
        storage.write_backup(tmp_path, build_backup("a"), ())
    (tmp_path / "workflows").mkdir()
    (tmp_path / "tags.json").rename(tmp_path / "workflows" / "mine.json")
    storage.write_backup(tmp_path, build_backup("a", "b"), ())
    removed_file, added_file = (f"workflows/{storage.build_file_name(ItemKey(name))}" for name in "ac")
    assert storage.write_backup(tmp_path, build_backup("b", "c"), ()) == ([added_file], [removed_file])
    assert read_files(tmp_path)["workflows/mine.json"] == b'["mine"]'
    with pytest.raises(N8nwrightError, match="made with no --only"):
        storage.write_backup(tmp_path, build_backup("b"), ["b"])


@pytest.mark.parametrize(("before", "after"), [("a", ""), ("abc", "x"), ("abcd", "ab"), ("ab", "wxyz")])
def test_write_backup_removing_half_requires_prune(tmp_path, before, after):
    storage.write_backup(tmp_path, build_backup(*before), ())
    files = read_files(tmp_path)
    with pytest.raises(N8nwrightError, match="--prune"):
        storage.write_backup(tmp_path, build_backup(*after), ())
    assert read_files(tmp_path) == files
    storage.write_backup(tmp_path, build_backup(*after), (), prune=True)
    assert [backup_workflow.name for backup_workflow in storage.load_backup(tmp_path).workflows] == list(after)


@pytest.mark.parametrize("write_count", range(5))
def test_write_backup_interrupted_loses_nothing_and_retry_completes(tmp_path, monkeypatch, write_count):
    new_backup, existing_directory, clean_directory = (
        build_backup("b", "c", "d", description="new"),
        tmp_path / "used",
        tmp_path / "clean",
    )
    storage.write_backup(existing_directory, build_backup("a", "b", "c"), ())
    replace, remaining_writes = Path.replace, iter(range(write_count))

    def replace_or_interrupt(*paths):
        if next(remaining_writes, None) is None:
            raise KeyboardInterrupt
        return replace(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_or_interrupt)
        storage.write_backup(existing_directory, new_backup, ())
    partial_backup = storage.load_backup(existing_directory)
    names = {backup_workflow.name for backup_workflow in partial_backup.workflows}
    assert names >= set("abc") or names >= set("bcd")
    assert any("interrupted" in warning for warning in partial_backup.warnings) == bool(write_count)
    storage.write_backup(existing_directory, new_backup, ())
    storage.write_backup(clean_directory, new_backup, ())
    assert read_files(existing_directory) == read_files(clean_directory)


def test_name_patterns_treat_brackets_as_literals():
    assert matches_name_patterns("[Prod] Orders", ["[prod]*"])
    assert not matches_name_patterns("Products", ["[prod]*"])


@given(st.permutations(range(5)), st.integers(0, 5))
def test_match_workflows_duplicates_in_any_order_match_by_nodes(order, existing_count):
    def build_nodes(number):
        return [{"id": "1", "name": "Set", "type": "set", "parameters": {"value": number}}]

    backup_workflows = [build_workflow("Twin", number=number + 1, nodes=build_nodes(number)) for number in range(5)]
    existing = [{"id": number, "nodes": build_nodes(number), "isArchived": False} for number in order[:existing_count]]
    pairs = matching.match_workflows(backup_workflows, existing)
    assert {key.number - 1: match["id"] for key, match in pairs.items()} == {
        number: number for number in order[:existing_count]
    }
