"""Tests of the SVG renderer."""

import json
from copy import deepcopy
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.rendering.details import serialize_scene
from n8nwright.domain.rendering.geometry import compute_shapes
from n8nwright.domain.rendering.ports import list_output_labels
from n8nwright.domain.rendering.preview import build_preview_scene
from n8nwright.domain.rendering.scene import build_diff_scene, build_execution_scene, build_workflow_scene
from n8nwright.domain.rendering.svg import render_svg
from n8nwright.domain.rendering.text import measure_text, wrap_text
from n8nwright.domain.workflow.diff import diff_workflows
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Connection, insert_connection
from n8nwright.errors import LimitExceededError
from tests.support.corpus import load_corpus, needs_corpus

SECRET = "s3cr3t-Value-0192837465"
SAFE_TAGS = {"svg", "title", "style", "rect", "g", "path", "circle", "text"}


def build_node(name, node_type="noOp", x=0, y=0, **fields):
    return {"id": name, "name": name, "type": BASE + node_type, "position": [x, y], "parameters": {}, **fields}


def build_workflow(nodes, *connections):
    workflow = {"name": "Orders", "nodes": nodes, "connections": {}}
    for connection in connections:
        insert_connection(workflow["connections"], Connection(*connection))
    return workflow


def build_task(*item_counts):
    return {"data": {"main": [[{"json": {}}] * item_count for item_count in item_counts]}}


def build_execution(workflow, run_data, failed_name, message):
    error = {"message": message}
    result = {"runData": {**run_data, failed_name: [{"error": error}]}, "error": error, "lastNodeExecuted": failed_name}
    return {"id": "7", "status": "error", "workflowData": workflow, "data": {"resultData": result}}


def list_node_texts(scene):
    """Return the drawn lines of each node, by the first line of its tooltip."""
    groups = ElementTree.fromstring(render_svg(scene)).iterfind("{*}g[@data-node]")
    return {
        group.findtext("{*}title").partition("\n")[0]: [text.text for text in group.iterfind(".//{*}text")]
        for group in groups
    }


@pytest.mark.parametrize(
    ("fields", "connected_count", "expected_labels"),
    [
        ({"type": f"{BASE}set"}, 1, [""]),
        ({"type": f"{BASE}set", "onError": "continueErrorOutput"}, 2, ["success", "error"]),
        ({"type": f"{BASE}if", "onError": "continueErrorOutput"}, 1, ["true", "false", "error"]),
        ({"type": f"{BASE}splitInBatches", "typeVersion": 3}, 2, ["done", "loop"]),
        ({"type": f"{BASE}splitInBatches", "typeVersion": 2}, 2, ["loop", "done"]),
        ({"type": "community.router"}, 3, ["0", "1", "2"]),
        (
            {
                "type": f"{BASE}switch",
                "parameters": {
                    "rules": {"values": [{"outputKey": "paid"}, {}]},
                    "options": {"fallbackOutput": "extra"},
                },
            },
            0,
            ["paid", "1", "fallback"],
        ),
    ],
)
def test_output_labels_follow_type_and_parameters(fields, connected_count, expected_labels):
    assert list_output_labels(fields, connected_count) == expected_labels


def test_workflow_scene_with_subnode_and_note_draws_port_and_plain_text():
    nodes = [
        build_node("Agent", type=f"{LANGCHAIN}agent"),
        build_node("Model", y=200),
        build_node("Note", "stickyNote", 400, parameters={"content": "## Setup\nSee **the** [docs](https://a.test)"}),
    ]
    texts = list_node_texts(build_workflow_scene(build_workflow(nodes, ("Model", "Agent", "ai_languageModel"))))
    assert texts["Agent"] == ["Agent", "agent", "model"]
    assert texts["Note"] == ["Setup", "See the docs"]


def test_diff_scene_marks_nodes_and_connections():
    before = build_workflow([build_node("A"), build_node("B", x=200), build_node("C", x=400)], ("A", "B"), ("B", "C"))
    nodes = [build_node("A"), build_node("Renamed", x=200, id="B"), build_node("D", x=400)]
    scene = build_diff_scene(before, build_workflow(nodes, ("A", "Renamed"), ("Renamed", "D")), "Changes")
    names = {key: node.node["name"] for key, node in scene.nodes.items()}
    states = {names[key]: node.state for key, node in scene.nodes.items()}
    assert states == {"A": "", "Renamed": "changed", "D": "added", "C": "removed"}
    target_states = {names[connection.target]: state for connection, state in scene.connections.items()}
    assert target_states == {"Renamed": "", "D": "added", "C": "removed"}
    assert scene.summary == "Changes · 1 added · 1 changed · 1 removed"


@settings(max_examples=40)
@given(st.lists(st.text('a1 ->[]"\\語', min_size=1, max_size=6), min_size=6, max_size=6, unique=True))
def test_preview_scene_from_diff_equals_scene_of_saved_edit(names):
    check, old_name, new_name, removed, added, tool = names
    before = build_workflow(
        [build_node(check, "if"), build_node(old_name, x=200), build_node(removed, x=400)],
        *((check, old_name), (old_name, removed), (check, removed, "main", 1)),
    )
    nodes = [
        build_node(check, "if", notes="New"),
        build_node(new_name, id=old_name),
        build_node(added),
        build_node(tool),
    ]
    after = build_workflow(nodes, (check, new_name), (check, added, "main", 1, 1), (tool, new_name, "ai_tool"))
    preview = build_preview_scene(before, json.dumps(diff_workflows(before, after)))
    saved = build_diff_scene(before, after, "")
    assert preview.connections == saved.connections
    assert [(node.node["name"], node.state, node.changes) for node in preview.nodes.values()] == [
        (node.node["name"], node.state, node.changes) for node in saved.nodes.values()
    ]


def test_shapes_with_equal_or_missing_positions_do_not_overlap():
    nodes = [build_node("A"), build_node("B"), build_node("C", position=None), build_node("D", x=10)]
    boxes = [shape.box for shape in compute_shapes(build_workflow_scene(build_workflow(nodes, ("A", "B")))).values()]
    assert boxes[0][:2] == (0, 0)
    for first, second in combinations(boxes, 2):
        assert max(abs(first.left - second.left), abs(first.top - second.top)) >= 96


def test_execution_scene_has_item_counts_and_failed_node():
    nodes = [build_node("Check", "if"), build_node("Send", x=300), build_node("Skip", x=300, y=200)]
    workflow = build_workflow(nodes, ("Check", "Send"), ("Check", "Skip", "main", 1))
    run_data = {"Check": [build_task(2, 0), build_task(3, 0)]}
    scene = build_execution_scene(build_execution(workflow, run_data, "Send", "Refused"))
    texts = list_node_texts(scene)
    assert texts["Check"][-3:] == ["true: 5", "false: 0", "5 items (2 runs)"]
    assert texts["Send"][-1] == "failed"
    assert scene.error == "Send: Refused"
    assert list(scene.connections.values()) == ["succeeded", "unreached"]


def test_scenes_with_secret_in_any_text_are_redacted():
    header = {"headerParameters": {"parameters": [{"name": "X-Api-Key", "value": SECRET}]}}
    name = f"Use {SECRET}"
    nodes = [
        build_node(name, "httpRequest", parameters=header, notes=SECRET),
        build_node("Note", "stickyNote", 400, parameters={"content": f"It is {SECRET}"}),
    ]
    workflow = {**build_workflow(nodes), "name": name}
    renamed = deepcopy(workflow)
    renamed["nodes"][0] |= {"name": "Fetch", "parameters": {}}
    for scene in (
        build_workflow_scene(workflow),
        build_diff_scene(workflow, renamed, ""),
        build_diff_scene(workflow, build_workflow([]), ""),
        build_execution_scene(build_execution(workflow, {}, name, f"Unknown value {SECRET}")),
    ):
        output = json.dumps(serialize_scene(scene)) + render_svg(scene)
        assert SECRET[:6] not in output
        assert "redacted" in output.lower()


@settings(max_examples=40)
@given(st.text(st.characters(exclude_categories=())) | st.just('</text><script href="x">&amp;]]>'))
def test_svg_with_any_text_has_only_expected_elements(text):
    nodes = [
        build_node(text, "switch", parameters={"rules": {"values": [{"outputKey": text}]}}),
        build_node("Note", "stickyNote", parameters={"content": text, "color": text, "width": text}),
        build_node("Other", text, 300),
    ]
    workflow = {**build_workflow(nodes, ("Other", text, text or "main")), "name": text}
    root = ElementTree.fromstring(render_svg(build_workflow_scene(workflow)).encode())
    assert {element.tag.partition("}")[2] for element in root.iter()} <= SAFE_TAGS


@given(st.text("aW -語я👍", max_size=60))
def test_wrap_text_lines_fit_and_keep_text(text):
    lines = wrap_text(text, 100, 14, 3)
    assert len(lines) <= 3
    assert all(measure_text(line, 14) <= 100.001 for line in lines)
    wrapped_text, original = "".join(lines).replace(" ", ""), text.replace(" ", "")
    assert original.startswith(wrapped_text[:-1]) if wrapped_text.endswith("…") else wrapped_text == original


def test_wrap_text_keeps_grapheme_clusters_whole():
    assert wrap_text("👨‍👩‍👧" * 2, 20, 14, 2) == ["👨‍👩‍👧"] * 2


def test_workflow_scene_above_node_limit_is_refused():
    with pytest.raises(LimitExceededError, match="2,001 nodes"):
        build_workflow_scene(build_workflow([build_node(str(index)) for index in range(2_001)]))


@needs_corpus
def test_svg_of_corpus_sample_has_every_node():
    for record in load_corpus("workflows")[::10]:
        root = ElementTree.fromstring(render_svg(build_workflow_scene(record["workflow"])))
        assert len(root.findall("{*}g[@data-node]")) == len(record["workflow"]["nodes"])
