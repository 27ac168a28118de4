"""Test redaction markers, unknown arguments and the reply limit, through the MCP client on real n8n."""

import pytest

from n8nwright.domain.redaction import REDACTED
from tests.support.rest_client import build_linear_workflow, build_webhook_node, generate_unique_name


@pytest.fixture
def table(key_agent, rest_client):
    columns = [{"name": "text", "type": "string"}]
    created = key_agent.call(
        "create_data_table", projectId="personal", name=generate_unique_name("Guards"), columns=columns
    )
    yield {"dataTableId": created["id"], "projectId": created["projectId"]}
    rest_client.request_public_api("DELETE", f"/data-tables/{created['id']}")


def test_add_data_table_rows_with_marker_inserts_nothing(key_agent, table):
    message = key_agent.call_expecting_error(
        "add_data_table_rows", **table, rows=[{"text": "plain"}, {"text": REDACTED}]
    )
    assert "rows[1].text holds a redaction marker" in message
    assert key_agent.call("get_data_table_rows", **table)["rows"] == []


def test_run_tools_with_marker_or_unknown_argument_start_no_execution(key_agent, rest_client):
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    inputs = {"type": "webhook", "webhookData": {"headers": {"Authorization": f"Bearer {REDACTED}"}}}
    for tool, arguments, expected in (
        ("execute_workflow", {"inputs": inputs}, "inputs.webhookData.headers.Authorization holds a redaction marker"),
        ("test_workflow", {"pinData": {"Hook": [{"token": REDACTED}]}}, "pinData.Hook[0].token holds a redaction"),
        ("test_workflow", {"pinData": {}, "errorContains": "x"}, "has no argument 'errorContains'"),
    ):
        assert expected in key_agent.call_expecting_error(tool, workflowId=workflow_id, **arguments)
    assert key_agent.call("search_executions", workflowId=workflow_id)["data"] == []


def test_get_data_table_rows_over_the_reply_limit_pages_through_every_row(key_agent, table):
    texts = [f"{index} {'表 ' * 500}" for index in range(60)]
    key_agent.call(
        "add_data_table_rows", **table, rows={str(index): {"text": text} for index, text in enumerate(texts)}
    )
    first_page = key_agent.call("get_data_table_rows", **table, limit=60)
    assert "Cut to fit 45000 bytes" in first_page["truncated"]
    rows = first_page["rows"]
    while page := key_agent.call("get_data_table_rows", **table, limit=60, skip=len(rows))["rows"]:
        rows += page
    assert [row["text"] for row in rows] == texts
