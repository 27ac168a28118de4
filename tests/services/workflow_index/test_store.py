"""Tests of the index database."""

from contextlib import closing

from n8nwright.domain.workflow.usages import iter_usages
from n8nwright.services.workflow_index.store import IndexEntry, IndexStore
from tests.support.rest_client import build_linear_workflow, build_set_node


def count_steps_to_replace_entry(workflow_count):
    """Return the SQLite instructions that replace one of `workflow_count` indexed workflows."""
    usages = list(iter_usages({"id": "0", **build_linear_workflow(build_set_node("Set", mark="a"))}, None, []))
    entries = [IndexEntry(str(index), "old", True, True, usages=usages) for index in range(workflow_count)]
    steps = []
    with closing(IndexStore(None)) as store:
        store.put_entries(entries, 1)
        store._database.set_progress_handler(lambda: steps.append(1), 1)
        store.put_entries([entries[0]._replace(fingerprint="new")], 2)
    return len(steps)


def test_replacing_entry_takes_same_work_in_larger_index():
    assert count_steps_to_replace_entry(300) < 1.5 * count_steps_to_replace_entry(3)
