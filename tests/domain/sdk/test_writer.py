"""Tests of generating SDK code from workflows."""

from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.sdk.code_generator import generate_program
from n8nwright.domain.sdk.program import read_program
from n8nwright.domain.workflow.model import (
    BASE,
    STICKY_NOTE,
    Connection,
    index_nodes_by_name,
    insert_connection,
    iter_connections,
)
from tests.support.corpus import load_corpus, needs_corpus


def assert_round_trip(workflow):
    code = generate_program(workflow)
    result = read_program(code)
    assert result.findings == []
    assert index_nodes_by_name(result.workflow) == index_nodes_by_name(workflow)
    assert set(iter_connections(result.workflow)) == set(iter_connections(workflow))
    assert result.workflow["name"] == workflow["name"]
    for key in ("settings", "nodeGroups"):
        assert (result.workflow.get(key) or None) == (workflow.get(key) or None)
    return code


def build_workflow(nodes, edges, name="Name", **fields):
    connections = {}
    for edge in edges:
        insert_connection(connections, edge)
    return {"name": name, "nodes": nodes, "connections": connections, **fields}


def build_node(name, node_type="x.y", **fields):
    return {"name": name, "type": node_type, "typeVersion": 1, "parameters": {}, **fields}


def test_write_program_branches_and_subnodes_use_chained_calls():
    nodes = [
        build_node("Go", "x.manualTrigger"),
        build_node("If", f"{BASE}if"),
        build_node("Ask AI"),
        build_node("Model"),
        build_node("End"),
    ]
    main_connections = [
        Connection("Go", "If"),
        Connection("If", "Ask AI"),
        Connection("If", "End", source_index=1),
        Connection("Ask AI", "End"),
    ]
    code = assert_round_trip(
        build_workflow(nodes, [*main_connections, Connection("Model", "Ask AI", "ai_languageModel")])
    )
    assert "const askAi = node({type: 'x.y', version: 1, config: {name: 'Ask AI', subnodes: {model: model}}});" in code
    assert code.endswith("  .add(go).to(ifNode).onTrue(askAi).onFalse(end)\n  .add(askAi).to(end);\n")


def test_write_program_connection_to_missing_node_round_trips():
    assert_round_trip(build_workflow([build_node("A")], [Connection("A", "Gone")]))


def test_write_program_2000_node_chain_round_trips():
    nodes = [build_node(f"Step {n}") for n in range(2000)]
    assert_round_trip(
        build_workflow(nodes, [Connection(f"Step {n}", f"Step {n + 1}", "main", n % 2) for n in range(1999)])
    )


@needs_corpus
def test_write_program_corpus_round_trips():
    for record in load_corpus("workflows"):
        assert "export default workflow(" in assert_round_trip(record["workflow"])


SPECIAL_STRINGS = [
    "'",
    '"',
    "`",
    "\\",
    "${$json.x}",
    "$('A')",
    "\n",
    "\r",
    "\u2028",
    "\0",
    "*/",
    "//",
    "={{ '",
    "}}",
    ",,",
]
SPECIAL_STRINGS += [
    "node",
    "JSON",
    "class",
    "__proto__",
    "mode",
    "value",
    "settings",
    "<__PLACEHOLDER_VALUE__x__>",
    "1",
    "😀",
]
TEXT_STRATEGY = st.lists(st.sampled_from(SPECIAL_STRINGS) | st.characters(codec="utf-8"), min_size=1, max_size=4).map(
    "".join
)
JSON_STRATEGY = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**53), 2**53)
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXT_STRATEGY,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT_STRATEGY, inner, max_size=2),
    max_leaves=4,
)
OBJECT_STRATEGY = st.dictionaries(TEXT_STRATEGY, JSON_STRATEGY, max_size=2)
OPTIONAL_FIELD_STRATEGIES = {
    "parameters": OBJECT_STRATEGY | st.fixed_dictionaries({"content": TEXT_STRATEGY}),
    "credentials": st.dictionaries(
        TEXT_STRATEGY, st.fixed_dictionaries({"id": TEXT_STRATEGY, "name": TEXT_STRATEGY}) | TEXT_STRATEGY, max_size=1
    ),
    "disabled": st.booleans(),
    "notes": TEXT_STRATEGY,
}


@st.composite
def draw_workflow(draw):
    names = draw(st.lists(TEXT_STRATEGY, min_size=1, max_size=5, unique=True))
    node_types = st.sampled_from(["x.y", "x.y", f"{BASE}if", f"{BASE}switch", STICKY_NOTE])
    nodes = [
        build_node(name, draw(node_types), **draw(st.fixed_dictionaries({}, optional=OPTIONAL_FIELD_STRATEGIES)))
        for name in names
    ]
    endpoint, index = st.sampled_from(names), st.integers(0, 2)
    main_connection = st.builds(Connection, endpoint, endpoint, st.just("main"), index, index)
    subnode_connection = st.builds(
        Connection, endpoint, endpoint, st.sampled_from(["ai_languageModel", "ai_memory"]), st.just(0), index
    )
    return build_workflow(
        nodes,
        draw(st.lists(main_connection | subnode_connection, max_size=6)),
        draw(TEXT_STRATEGY),
        settings=draw(OBJECT_STRATEGY),
    )


@settings(derandomize=True, max_examples=200, deadline=None)
@given(draw_workflow())
def test_write_program_any_workflow_round_trips(workflow):
    assert_round_trip(workflow)
