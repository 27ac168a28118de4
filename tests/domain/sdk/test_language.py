"""Tests of the SDK language: values, connections, node fields and JSON input."""

import json

import pytest

from n8nwright.domain.sdk.program import read_program
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, MAIN, iter_connections
from tests.domain.sdk.cases import CONNECTION_CASES, VALUE_CASES
from tests.domain.sdk.graphs import build_program, evaluate_expression, format_connections
from tests.support.catalog import WIDGET_NODE_TYPE, build_small_catalog

NODE = {"name": "Größe", "type": "x.y", "typeVersion": 1, "parameters": {"a": "1\n2"}, "future": 1}


def build_workflow(body):
    result = read_program(build_program(body))
    assert result.findings == []
    return result.workflow


@pytest.mark.parametrize(("expression", "value"), VALUE_CASES)
def test_sdk_expression_evaluates_to_expected_value(expression, value):
    assert json.dumps(evaluate_expression(expression), sort_keys=True) == json.dumps(value, sort_keys=True)


@pytest.mark.parametrize(("body", "expected"), CONNECTION_CASES)
def test_sdk_chain_builds_expected_connections(body, expected):
    assert format_connections(build_workflow(body)) == set(expected.split())


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("WF.add(a.to([join.input(1), b]))", "a>join1 a>b"),
        ("WF.add(a).to([a.onError(b)])", "a>a a1>b"),
        ("WF.add(loop.onDone(join.input(1)))", "loop>join1"),
    ],
)
def test_sdk_connections_that_n8n_drops_are_built(body, expected):
    assert format_connections(build_workflow(body)) == set(expected.split())


@pytest.mark.parametrize(("options", "output_index"), [("{}", 2), ("{ fallbackOutput: 'extra' }", 3)])
def test_sdk_switch_error_output_follows_last_output(options, output_index):
    parameters = f"{{ rules: {{ values: [{{}}, {{}}] }}, options: {options} }}"
    assert format_connections(build_workflow(f"route.config.parameters = {parameters}; WF.add(route).onError(a)")) == {
        f"route{output_index}>a"
    }


@pytest.mark.parametrize(
    ("node_type", "version", "parameters"),
    [
        (f"{BASE}compareDatasets", 2.3, {}),
        (f"{BASE}evaluation", 4.8, {"operation": "checkIfEvaluating"}),
        (f"{BASE}respondToWebhook", 1.3, {}),
        (f"{BASE}respondToWebhook", 1.4, {}),
        (f"{BASE}respondToWebhook", 1.4, {"enableResponseOutput": True}),
        (f"{BASE}splitInBatches", 1, {}),
        (f"{BASE}splitInBatches", 3, {}),
        (f"{BASE}switch", 1, {"rules": {"rules": [{}]}}),
        (f"{BASE}switch", 2, {"mode": "expression", "outputsAmount": 3}),
        (f"{BASE}switch", 3.2, {"mode": "expression", "numberOutputs": 5}),
        (f"{BASE}switch", 3.2, {"mode": "expression"}),
        (f"{BASE}webhook", 2, {"multipleMethods": True}),
        (f"{LANGCHAIN}guardrails", 2, {}),
        (f"{LANGCHAIN}guardrails", 2, {"operation": "sanitize"}),
        (f"{LANGCHAIN}sentimentAnalysis", 1.1, {}),
        (
            f"{LANGCHAIN}textClassifier",
            1.1,
            {"categories": {"categories": [{"category": "x"}, {"category": "y"}]}, "options": {"fallback": "other"}},
        ),
    ],
)
def test_sdk_error_output_follows_outputs_in_catalog(catalog, node_type, version, parameters):
    spec = {"type": node_type, "version": version, "config": {"name": "Source", "parameters": parameters}}
    workflow = build_workflow(f"WF.add(node({json.dumps(spec)}).onError(a))")
    source = next(node for node in workflow["nodes"] if node["name"] == "Source")
    [connection] = iter_connections(workflow)
    assert connection.source_index == NodeContext(source, 0, catalog).outputs[MAIN].port_count


@pytest.mark.parametrize(
    ("outputs", "expected_index"),
    [(["main"], 1), (["main", "main", "main"], 3), ([{"type": "main"}, {"type": "main"}, "ai_tool"], 2)],
)
def test_error_output_of_community_node_follows_its_outputs(tmp_path, outputs, expected_index):
    catalog = build_small_catalog(tmp_path, [WIDGET_NODE_TYPE | {"outputs": outputs}])
    source = {"name": "Source", "type": WIDGET_NODE_TYPE["name"], "typeVersion": 2}
    handler = {"name": "Handler", "type": f"{BASE}noOp", "typeVersion": 1}
    code = (
        f"export default workflow('id', 'Name').add(node({{ type: '{source['type']}', version: 2 }})"
        f".onError(node({{ type: '{handler['type']}', version: 1 }})))"
    )
    shorthand = {"nodes": [source, handler], "connections": {"Source": {"error": [[{"node": "Handler"}]]}}}
    for text in (code, json.dumps(shorthand)):
        connections = iter_connections(read_program(text, catalog).workflow)
        assert [connection.source_index for connection in connections if connection.type == MAIN] == [expected_index]


def test_sdk_valid_string_resembling_quoting_error_is_unchanged():
    assert evaluate_expression("'$(' + n + ') x[' + n + ']' /* it's */", "const n = 1;") == "$(1) x[1]"
    assert evaluate_expression("`\nimport x from 'y';\n`") == "\nimport x from 'y';\n"


def test_sdk_shared_constant_is_copied_into_workflow():
    first, second = evaluate_expression("[o, o]", "const k = 'key', o = { k, [k]: 1 }; o.n = 2;")
    assert first == second == {"k": "key", "key": 1, "n": 2}
    assert first is not second


def test_sdk_node_has_only_declared_fields():
    result = read_program(
        """workflow('id', 'Name', { settings: { timezone: 'UTC' } })
        .add(node({ type: 'n8n-nodes-base.httpRequest', version: 4.2, output: [{}] }))
        .add(node({ type: 'x.httpRequest', version: '2', config: {
            id: 'i', position: [1, 2], disabled: false, maxTries: 0, pinData: [{ json: {} }],
            credentials: { a: newCredential('New'), b: newCredential('Old', '7'), c: placeholder('Hint') } } }))"""
    )
    assert result.workflow == {
        "name": "Name",
        "nodes": [
            {"name": "HTTP Request", "type": "n8n-nodes-base.httpRequest", "typeVersion": 4.2, "parameters": {}},
            {"name": "HTTP Request 1", "type": "x.httpRequest", "typeVersion": 2, "parameters": {}}
            | {"id": "i", "position": [1, 2], "maxTries": 0, "credentials": {"b": {"id": "7", "name": "Old"}}},
        ],
        "connections": {},
        "settings": {"timezone": "UTC"},
        "pinData": {"HTTP Request 1": [{"json": {}}]},
    }
    assert result.requested_credentials == {"HTTP Request 1": {"a": "New", "c": "Hint"}}


def test_sdk_subnodes_are_connected_by_key_and_deduplicated():
    model = "languageModel({ type: 'x.lmChat', version: 1, config: {} })"
    workflow = build_workflow(
        f"a.config.subnodes = {{ model: [{model}, c], tools: [d] }}; b.config.subnodes = {{ model: {model} }};"
        "WF.add(a).add(b)"
    )
    assert {
        (connection.source, connection.target, connection.type, connection.target_index)
        for connection in iter_connections(workflow)
    } == {
        ("LM Chat", "a", "ai_languageModel", 0),
        ("LM Chat", "b", "ai_languageModel", 0),
        ("c", "a", "ai_languageModel", 1),
        ("d", "a", "ai_tool", 0),
    }
    assert len(workflow["nodes"]) == 5


def test_sdk_group_lists_member_ids():
    workflow = build_workflow("WF.add(a).to(b).to(c).group('G', [b, c], { description: 'Why' })")
    [group] = workflow["nodeGroups"]
    assert [node.get("id") for node in workflow["nodes"]] == [None, *group["nodeIds"]]
    assert (group["name"], group["description"]) == ("G", "Why")


@pytest.mark.parametrize(
    "transform",
    [
        lambda code: "\ufeff" + code,
        lambda code: code.replace("\n", "\r\n"),
        lambda code: code.replace("\n", "\\n"),
        lambda code: "import type { A } from 'b';\nimport {\n  type C, node } from '@n8n/workflow-sdk'\n" + code,
    ],
)
def test_sdk_bom_line_endings_and_imports_do_not_change_result(transform):
    code = build_program("WF\n.add(a)\n.to(b)")
    assert read_program(transform(code)) == read_program(code)


@pytest.mark.parametrize(
    "template",
    ["%s", "\ufeff%s\r\n", "export default %s;", "// Saved\nexport default %s", "const w = %s; export default w"],
)
def test_sdk_json_input_keeps_every_field(template):
    text = json.dumps({"nodes": [NODE], "meta": {}}, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    result = read_program(template % text)
    assert (result.workflow, result.findings) == ({"nodes": [NODE], "meta": {}, "connections": {}}, [])


def test_sdk_json_shorthand_is_normalized():
    workflow = read_program(
        """{ nodes: [{ name: 'a', type: 'x.y', typeVersion: '1.1', position: ['-16', 0] },],
        connections: { a: { main: [[{ node: 'b' }]], error: [['c']] } } }"""
    ).workflow
    assert workflow["nodes"] == [
        {"name": "a", "type": "x.y", "typeVersion": 1.1, "position": [-16, 0], "parameters": {}}
    ]
    assert workflow["connections"] == {"a": {"main": [[{"node": name, "type": "main", "index": 0}] for name in "bc"]}}
