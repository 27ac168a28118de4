"""Test which nodes count as writes under mockWrites."""

import pytest

from n8nwright.domain.workflow.model import LANGCHAIN
from n8nwright.services.draft_runs.read_operations import may_write
from tests.support.rest_client import build_node


@pytest.mark.parametrize(
    ("node_type", "version", "parameters", "expected"),
    [
        ("httpRequest", 4.2, {}, False),
        ("httpRequest", 4.2, {"method": "POST"}, True),
        ("httpRequest", 4.2, {"method": "={{ 'GET' }}"}, True),
        ("httpRequest", 4.2, {"url": "https://example.com/?_method=DELETE"}, True),
        ("httpRequest", 1, {"requestMethod": "DELETE", "method": "GET"}, True),
        ("httpRequestTool", 4.2, {}, False),
        ("googleSheets", 4.5, {}, False),
        ("googleSheets", 4.5, {"operation": "append"}, True),
        ("gmail", 2.1, {}, True),
        ("gmailTool", 2.1, {"operation": "getAll"}, False),
        ("gmail", 2.1, {"resource": "={{ 'draft' }}", "operation": "get"}, True),
        ("postgres", 2.5, {"operation": "select"}, False),
        ("postgres", 2.5, {"operation": "executeQuery"}, True),
        ("emailSend", 2.1, {"operation": "get"}, True),
        ("n8n-nodes-other.thing", 1, {"operation": "get"}, True),
        (f"{LANGCHAIN}agent", 1.6, {"agent": "sqlAgent"}, True),
        (f"{LANGCHAIN}openAi", 1.8, {}, False),
        (f"{LANGCHAIN}openAi", 1.8, {"resource": "assistant", "operation": "message"}, True),
        (f"{LANGCHAIN}vectorStorePinecone", 1.3, {"mode": "insert"}, True),
        (f"{LANGCHAIN}vectorStorePinecone", 1.3, {"mode": "load"}, False),
        (f"{LANGCHAIN}toolCode", 1.3, {"jsCode": "return query;"}, False),
        (f"{LANGCHAIN}toolCode", 1.3, {"jsCode": "return fetch(query);"}, True),
        (f"{LANGCHAIN}mcpClientTool", 1, {}, True),
    ],
)
def test_may_write_with_node_is_false_only_for_known_reads(catalog, node_type, version, parameters, expected):
    assert may_write(build_node("Node", node_type, version, parameters), catalog) is expected
