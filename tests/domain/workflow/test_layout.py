"""Tests of automatic node layout."""

import copy
import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.sdk.program import read_program
from n8nwright.domain.workflow.layout import COLUMN_WIDTH, GRID_SIZE, NODE_SIZE, ROW_HEIGHT, assign_positions
from n8nwright.domain.workflow.model import STICKY_NOTE, Connection, index_nodes_by_name, insert_connection
from tests.domain.sdk.graphs import build_program
from tests.support.corpus import load_corpus, needs_corpus


def compute_positions(names, connections, **fixed_positions):
    workflow = {"nodes": [{"name": name, "type": "x.y"} for name in names], "connections": {}}
    for connection in connections:
        insert_connection(workflow["connections"], Connection(*connection))
    for name, position in fixed_positions.items():
        index_nodes_by_name(workflow)[name]["position"] = position
    assign_positions(workflow)
    return {node["name"]: node["position"] for node in workflow["nodes"]}


def is_overlapping(first, second):
    return abs(first[0] - second[0]) < NODE_SIZE and abs(first[1] - second[1]) < NODE_SIZE


def test_layout_branches_follow_output_order_and_join_after_longest():
    positions = compute_positions("ecdba", ["ab", "bc", ("a", "d", "main", 1), "ce", "de"])
    assert positions == {
        "a": [0, 0],
        "b": [COLUMN_WIDTH, 0],
        "c": [2 * COLUMN_WIDTH, 0],
        "d": [COLUMN_WIDTH, ROW_HEIGHT],
        "e": [3 * COLUMN_WIDTH, 0],
    }


def test_layout_loop_runs_left_to_right():
    positions = compute_positions("cbad", ["ab", "bd", ("b", "c", "main", 1), "cb"])
    assert positions == {
        "a": [0, 0],
        "b": [COLUMN_WIDTH, 0],
        "d": [2 * COLUMN_WIDTH, 0],
        "c": [2 * COLUMN_WIDTH, ROW_HEIGHT],
    }


def test_layout_subnodes_are_between_parent_and_next_branch():
    positions = compute_positions(
        "abcmte", ["ab", "ac", ("t", "b", "ai_tool"), ("m", "b", "ai_languageModel"), ("e", "t", "ai_embedding")]
    )
    assert positions["b"][0] == positions["m"][0] < positions["t"][0] == positions["e"][0]
    assert [positions[name][1] for name in "bmtec"] == [0, ROW_HEIGHT, ROW_HEIGHT, 2 * ROW_HEIGHT, 3 * ROW_HEIGHT]


@pytest.mark.parametrize(
    ("link", "position"),
    [
        ("bn", [800 + COLUMN_WIDTH, 320]),
        ("na", [480 - COLUMN_WIDTH, 320]),
        (("n", "a", "ai_tool"), [640, 560]),
        ("nn", [480, 768]),
    ],
)
def test_layout_new_node_is_adjacent_to_connected_node(link, position):
    positions = compute_positions(
        "abmn", ["ab", ("m", "a", "ai_memory"), link], a=[480, 320], b=[800, 320], m=[480, 560]
    )
    assert positions == {"a": [480, 320], "b": [800, 320], "m": [480, 560], "n": position}


def test_layout_sticky_notes_enclose_anchors_or_overlap_nothing():
    workflow = copy.deepcopy(
        read_program(build_program("WF.add(a).to(b).to(c).to(d).add([sticky('x', [b, c]), sticky('y')])")).workflow
    )
    assign_positions(workflow)
    nodes = index_nodes_by_name(json.loads(json.dumps(workflow)))
    (left, top), size = nodes["Sticky Note"]["position"], nodes["Sticky Note"]["parameters"]
    assert NODE_SIZE < left < COLUMN_WIDTH and 2 * COLUMN_WIDTH + NODE_SIZE < left + size["width"] < 3 * COLUMN_WIDTH
    assert top < 0 and top + size["height"] > NODE_SIZE
    assert nodes["Sticky Note 1"]["position"][1] + 160 < top


@pytest.mark.parametrize("get_parent_index", [lambda n: n - 1, lambda n: 0, lambda n: n // 2 * 2 - 2 * (n % 2 == 0)])
@pytest.mark.parametrize("connection_type", ["main", "ai_tool"])
def test_layout_2000_nodes_get_distinct_positions(get_parent_index, connection_type):
    pairs = [(str(get_parent_index(n)), str(n))[:: 1 if connection_type == "main" else -1] for n in range(1, 2000)]
    positions = compute_positions([str(n) for n in range(2000)], [(*pair, connection_type) for pair in pairs])
    assert len(set(map(tuple, positions.values()))) == 2000


NODE_NAMES = st.sampled_from("abcdefgh")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.tuples(NODE_NAMES, NODE_NAMES, st.sampled_from(["main", "main", "ai_tool"]), st.integers(0, 2)), max_size=12
    ),
    st.dictionaries(NODE_NAMES, st.lists(st.integers(-500, 500), min_size=2, max_size=2), max_size=4),
)
def test_layout_any_graph_keeps_fixed_positions_without_overlap(all_links, fixed_positions):
    positions = compute_positions("abcdefgh", all_links, **copy.deepcopy(fixed_positions))
    assert {name: positions[name] for name in fixed_positions} == fixed_positions
    for new_name in positions.keys() - fixed_positions.keys():
        assert positions[new_name][0] % GRID_SIZE == positions[new_name][1] % GRID_SIZE == 0
        assert not any(
            is_overlapping(positions[new_name], positions[other_name])
            for other_name in positions
            if other_name != new_name
        )


@needs_corpus
def test_layout_corpus_has_no_overlap():
    for record in load_corpus("workflows"):
        nodes = [{key: node[key] for key in ("name", "type", "parameters")} for node in record["workflow"]["nodes"]]
        assign_positions({"nodes": nodes, "connections": record["workflow"]["connections"]})
        positions = [node["position"] for node in nodes if node["type"] != STICKY_NOTE]
        assert not any(is_overlapping(*pair) for pair in combinations(positions, 2))
