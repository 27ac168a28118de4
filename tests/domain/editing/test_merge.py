"""Test the three-way merge of graphs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.domain.editing.merge import MergeConflictError, get_graph, merge_graphs
from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.workflow.model import index_nodes_by_name, iter_connections
from tests.support.workflows.edits import build_add_node_operation, build_operation, build_sample_workflow


def set_parameter(node_name, path, value):
    return build_operation("setNodeParameter", nodeName=node_name, path=path, value=value)


def rename_node(old_name, new_name):
    return build_operation("renameNode", oldName=old_name, newName=new_name)


def apply_edit(workflow, operations):
    return apply_operations(workflow, operations).workflow


# Each edit is valid before and after each of the others.
INDEPENDENT_EDITS = [
    [set_parameter("Switch", "/options/a", 2)],
    [set_parameter("Switch", "/options/b", 3)],
    [rename_node("Fetch", "Load")],
    [build_operation("replaceInParameter", nodeName="Code", path="/jsCode", find="const", replace="let")],
    [build_operation("removeNode", nodeName="Loose")],
    [build_add_node_operation("Done", id="done"), build_operation("addConnection", source="Code", target="Done")],
    [rename_node("Start", "Other"), rename_node("Model", "Start"), rename_node("Other", "Model")],
]


@given(st.lists(st.sampled_from(["ours", "theirs", "both", None]), min_size=7, max_size=7))
def test_merge_of_independent_edits_equals_their_sequence(owners):
    def apply_owned(*selected):
        edits = [edit for edit, owner in zip(INDEPENDENT_EDITS, owners, strict=True) if owner in selected]
        return apply_edit(build_sample_workflow(), [operation for edit in edits for operation in edit])

    merged = merge_graphs(build_sample_workflow(), apply_owned("ours", "both"), apply_owned("theirs", "both"))
    expected = apply_owned("ours", "theirs", "both")
    assert index_nodes_by_name(merged) == index_nodes_by_name(expected)
    assert set(iter_connections(merged)) == set(iter_connections(expected))
    assert (merged["pinData"], merged["staticData"]) == (expected["pinData"], expected["staticData"])


@pytest.mark.parametrize(
    ("edited", "concurrent"),
    [
        (set_parameter("Fetch", "/url", "a"), set_parameter("Fetch", "/url", "b")),
        (set_parameter("Loose", "/a", 1), build_operation("removeNode", nodeName="Loose")),
        (rename_node("Fetch", "A"), rename_node("Fetch", "B")),
        (rename_node("Fetch", "A"), rename_node("Code", "A")),
        (rename_node("Fetch", "A"), build_add_node_operation("A")),
        (build_add_node_operation("A", notes="ours"), build_add_node_operation("A", notes="theirs")),
        (build_add_node_operation("A"), build_add_node_operation("A", notes="theirs", typeVersion=2)),
    ],
)
def test_merge_of_overlapping_edits_raises_in_either_order(edited, concurrent):
    base = build_sample_workflow()
    for first, second in ((edited, concurrent), (concurrent, edited)):
        with pytest.raises(MergeConflictError):
            merge_graphs(base, apply_edit(base, [first]), apply_edit(base, [second]))


def test_merge_of_list_items_follows_their_names():
    def build_variant(*items):
        value = [{"name": name, "value": value} for name, value in items]
        return apply_edit(build_sample_workflow(), [set_parameter("Loose", "/items", value)])

    merged = merge_graphs(build_variant("a1", "b1"), build_variant("a1", "b2"), build_variant("c1", "a1", "b1"))
    assert get_graph(merged) == get_graph(build_variant("c1", "a1", "b2"))


def test_merge_with_name_of_removed_node_reused_keeps_renamed_node():
    base = build_sample_workflow()
    edited = apply_edit(base, [build_operation("removeNode", nodeName="Loose"), rename_node("Fetch", "Loose")])
    merged = merge_graphs(base, edited, base)
    assert (merged["nodes"], merged["pinData"]) == (edited["nodes"], edited["pinData"])
