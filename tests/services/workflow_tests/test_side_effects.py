"""Tests of which nodes need pin data, and of sample generation."""

import pytest

from n8nwright.services.workflow_tests.sample_data import generate_sample, infer_schema
from n8nwright.services.workflow_tests.side_effects import needs_pin
from tests.support.rest_client import build_code_node, build_node


def build_python_node(source):
    return build_node("P", "code", 2, {"language": "pythonNative", "pythonCode": source})


@pytest.mark.parametrize(
    "pure_node",
    [
        build_code_node(
            "C", "// fetch(url) and this.helpers\nreturn items.map(item => ({json: {text: 'fetch', n: item.fetch}}));"
        ),
        build_code_node("C", "const {createHash} = require('node:crypto'); return [];"),
        build_code_node("C", "const process = (module) => module; for (const {global} of items) process(global);"),
        build_code_node("C", "class Sum { add() { return this.total; } } return [];"),
        build_code_node("C", "const bytes = await this.helpers.getBinaryDataBuffer(0, 'data'); return [];"),
        build_code_node("C", "return [{json: {}, binary: {data: await helpers.prepareBinaryData(bytes)}}];"),
        build_python_node("import json, re\nreturn _items"),
        build_node("T", "dataTable", 1, {"operation": "get"}),
        build_node("S", "set", 3.4),
    ],
)
def test_needs_pin_pure_node_returns_false(pure_node):
    assert not needs_pin(pure_node)


@pytest.mark.parametrize(
    "impure_node",
    [
        build_code_node("C", "await this.helpers.httpRequest({url})"),
        build_code_node("C", "await helpers.request(url)"),
        build_code_node("C", "await this.helpers.prepareBinaryData(await this.helpers.httpRequest({url}))"),
        build_code_node("C", "const {constructor} = this.helpers.prepareBinaryData;"),
        build_code_node("C", "const self = this; await self['help' + 'ers'].request(url)"),
        build_code_node("C", "function wrap(fetch) {} await fetch(url)"),
        build_code_node("C", "const {fetch: load, send = fetch} = {}; await send(url)"),
        build_node("W", "wait", 1.1, {"resume": "webhook"}),
        build_code_node("C", "const {get} = require('https')"),
        build_code_node("C", "const load = require; load('fs')"),
        build_code_node("C", "await import('node:fs')"),
        build_code_node("C", "await \\u0066etch(url)"),
        build_code_node("C", "={{ $json.source }}"),
        build_python_node("import urllib.request"),
        build_python_node("open('/tmp/x', 'w')"),
        build_node("T", "dataTable", 1),
        build_node("T", "dataTable", 1, {"resource": "table", "operation": "get"}),
        build_node("X", "executeCommand"),
        build_node("X", "n8n-nodes-acme.widget"),
        build_node("R", "respondToWebhook", credentials={"jwtAuth": {"id": "1"}}),
    ],
)
def test_needs_pin_node_with_side_effects_returns_true(impure_node):
    assert needs_pin(impure_node)


def test_sample_from_items_keeps_structure_without_values():
    schema = infer_schema([{"name": None, "tags": []}, {"name": "Ada", "tags": [{"n": 2.5}], "ok": False}])
    assert generate_sample(schema) == {"name": "text", "tags": [{"n": 1}], "ok": True}
