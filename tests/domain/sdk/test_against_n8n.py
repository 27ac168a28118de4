"""Tests that compare the SDK interpreter with n8n's built-in MCP server on the same programs."""

import json
import random

import httpx
import pytest

from n8nwright.domain.sdk.program import read_program
from tests.domain.sdk.cases import CONNECTION_CASES, VALUE_CASES
from tests.domain.sdk.graphs import build_program, build_value_program, is_valid, normalize_graph


@pytest.fixture(scope="module")
def http_client(newest_instance):
    headers = {
        "Authorization": f"Bearer {newest_instance.mcp_token}",
        "X-N8N-API-KEY": newest_instance.api_key,
        "Accept": "application/json, text/event-stream",
    }
    with httpx.Client(base_url=newest_instance.url, headers=headers, timeout=60, trust_env=False) as client:
        yield client


def call_builtin_tool(http_client, tool, code):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": {"code": code}}}
    response_text = http_client.post("/mcp-server/http", json=request).raise_for_status().text
    return json.loads(response_text[response_text.index("{") :])["result"]["structuredContent"]


def assert_same_graph(http_client, code):
    created = call_builtin_tool(http_client, "create_workflow_from_code", code)
    assert "workflowId" in created, created
    path = f"/api/v1/workflows/{created['workflowId']}"
    try:
        assert normalize_graph(read_program(code).workflow) == normalize_graph(http_client.get(path).json())
    finally:
        http_client.delete(path)


def test_sdk_expression_values_match_n8n(http_client):
    assert_same_graph(
        http_client, build_value_program("[" + ",\n".join(f"{{ v: {code} }}" for code, _ in VALUE_CASES) + "]")
    )


@pytest.mark.parametrize("body", [body for body, _ in CONNECTION_CASES if "toJSON" not in body])
def test_sdk_connections_match_n8n(http_client, body):
    assert_same_graph(http_client, build_program(body))


def generate_grouped_program(rng):
    connect_calls = "".join(".connect({}, 0, {}, 0)".format(*rng.sample("abcde", 2)) for _ in range(rng.randint(2, 5)))
    return build_program(
        f"WF.add([a, b, c, d, e]){connect_calls}.group('G', [{', '.join(rng.sample('abcde', rng.randint(1, 4)))}])"
    )


def test_sdk_group_validation_matches_n8n(http_client):
    rng = random.Random(1)
    for code in (generate_grouped_program(rng) for _ in range(12)):
        assert is_valid(read_program(code)) == call_builtin_tool(http_client, "validate_workflow", code)["valid"], code
