"""Test copying a workflow through the code view."""

import pytest

from tests.support.rest_client import build_code_node, build_linear_workflow, build_set_node, build_webhook_node

pytestmark = pytest.mark.live


def test_create_from_code_view_tolerates_only_errors_of_original(key_agent, rest_client):
    original_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), build_set_node("Pick", a="={{ $('Gone').item.json.a }}"))
    )
    source = key_agent.call("get_workflow_details", workflowId=original_id, view="code")["code"]
    copy = key_agent.call("create_workflow_from_code", code=source)
    assert rest_client.get_workflow(copy["workflowId"])["nodes"] == rest_client.get_workflow(original_id)["nodes"]
    assert [warning["code"] for warning in copy["warnings"]] == ["missing_reference"]

    restricted_id = rest_client.create_workflow(
        build_linear_workflow(*rest_client.get_workflow(original_id)["nodes"]), available=False
    )
    for modified_source in (
        source.replace("Gone", "Lost"),
        source.replace(original_id, "new"),
        source.replace(original_id, restricted_id),
    ):
        assert "missing_reference" in key_agent.call_expecting_error("create_workflow_from_code", code=modified_source)


def test_code_view_over_reply_limit_is_paginated(key_agent, rest_client):
    steps = [build_code_node(f"Step {size}", f"// {'表' * size}\nreturn $input.all();") for size in (9_000, 40_000, 10)]
    original_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node(), *steps))
    pages = [{"nextOffset": 0}]
    while "nextOffset" in pages[-1]:
        offset = pages[-1]["nextOffset"]
        pages.append(key_agent.call("get_workflow_details", workflowId=original_id, view="code", offset=offset))
    assert ["truncated" in page for page in pages[1:]] == [True, True, True, False]
    copy = key_agent.call("create_workflow_from_code", code="".join(page["code"] for page in pages[1:]))
    assert rest_client.get_workflow(copy["workflowId"])["nodes"] == rest_client.get_workflow(original_id)["nodes"]
