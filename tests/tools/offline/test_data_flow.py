"""Tests of the tools that use the shapes of data tables, sub-workflows and executions."""

import json

import pytest

from tests.domain.finding_cases.runtime import build_call_node
from tests.domain.validation.builders import build_node, build_set_node, build_subworkflow_trigger
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow


def build_stored_workflow(*nodes, **options):
    return build_workflow(nodes=[{"id": node["name"], "position": [0, 0], **node} for node in nodes], **options)


def add_reader(n8n, expression, *nodes):
    """Store a workflow in which a Set node evaluates `expression` after a webhook and `nodes`, and return its ID."""
    return n8n.add_workflow(build_stored_workflow(WEBHOOK_NODE, *nodes, build_set_node(expression)))["id"]


def add_callee(n8n, **options):
    trigger = build_subworkflow_trigger(workflowInputs={"values": [{"name": "email"}]})
    return n8n.add_workflow(build_stored_workflow(trigger, build_set_node("a"), **options))["id"]


def list_codes(reply):
    return [warning["code"] for warning in reply.get("warnings", [])]


@pytest.mark.parametrize("arguments", [{}, {"code": "{}", "workflowId": "workflow1"}])
def test_validate_workflow_without_exactly_one_source_fails(call_failing_tool, arguments):
    assert "either code" in call_failing_tool("validate_workflow", **arguments)


def test_validate_workflow_restricted_workflow_fails(n8n, call_failing_tool):
    workflow = n8n.add_workflow(build_workflow(is_available_in_mcp=False))
    assert "not available in MCP" in call_failing_tool("validate_workflow", workflowId=workflow["id"])


def test_validate_workflow_saved_secret_gets_same_findings_as_code(n8n, call_tool):
    fetch = build_fetch_node()
    header = {"name": "Authorization", "value": "Bearer " + "k3J9" * 8}
    fetch["parameters"] |= {"sendHeaders": True, "headerParameters": {"parameters": [header]}}
    workflow = build_workflow(nodes=[WEBHOOK_NODE, fetch])
    reply = call_tool("validate_workflow", workflowId=n8n.add_workflow(workflow)["id"])
    assert list_codes(reply) == ["typed_secret"]
    assert reply == call_tool("validate_workflow", code=json.dumps(workflow))


def test_validate_workflow_recorded_run_fills_shape_until_node_changes(n8n, call_tool):
    workflow_id = add_reader(n8n, "={{ $json.totl }}", build_fetch_node())
    assert list_codes(call_tool("validate_workflow", workflowId=workflow_id)) == []
    n8n.add_execution(workflow_id, {"Webhook": [{}], "Fetch": [{"total": "private"}], "Set": [{"x": None}]})
    [warning] = call_tool("validate_workflow", workflowId=workflow_id)["warnings"]
    assert "Did you mean 'total'?" in warning["message"]
    fields = call_tool("get_workflow_details", workflowId=workflow_id, view="fields", nodeNames=["Set"])["fields"]
    assert fields == "Set: $json {total: string} (from a recorded run)"
    nodes = [WEBHOOK_NODE, build_fetch_node("https://example.com/other"), n8n.workflows[workflow_id]["nodes"][2]]
    n8n.edit_workflow(workflow_id, nodes=nodes)
    assert list_codes(call_tool("validate_workflow", workflowId=workflow_id)) == []


def test_validate_workflow_unknown_table_column_warns(n8n, call_tool):
    locator = {"__rl": True, "mode": "id", "value": n8n.add_table("People", {"email": "string"})["id"]}
    rows = build_node("Rows", "dataTable", operation="get", dataTableId=locator)
    workflow_id = add_reader(n8n, "={{ $json.id }} {{ $json.email }} {{ $json.phone }}", rows)
    [warning] = call_tool("validate_workflow", workflowId=workflow_id)["warnings"]
    assert "no field 'phone'" in warning["message"]


def test_create_and_update_subworkflow_mismatches_warn(n8n, call_tool):
    call = build_call_node({"mail": "a"}, workflow_id=add_callee(n8n))
    code = json.dumps(build_stored_workflow(WEBHOOK_NODE, call, build_set_node("={{ $json.x }}")))
    created = call_tool("create_workflow_from_code", code=code)
    assert list_codes(created) == list_codes(call_tool("validate_workflow", code=code)) == ["subworkflow_input"]
    operation = {"type": "updateNodeParameters", "nodeName": "Set"}
    operation["parameters"] = build_set_node("={{ $json.other }}")["parameters"]
    updated = call_tool("update_workflow", workflowId=created["workflowId"], operations=[operation])
    assert "has no field 'other'. It has: x." in json.dumps(updated)


def test_validate_workflow_restricted_subworkflow_is_not_disclosed(n8n, call_tool):
    call = build_call_node({"mail": "a"}, workflow_id=add_callee(n8n, is_available_in_mcp=False))
    assert list_codes(call_tool("validate_workflow", workflowId=add_reader(n8n, "={{ $json.other }}", call))) == []


@pytest.mark.parametrize(("expression", "is_reported"), [("$json.body.a", True), ("$json.body?.a ?? 1", False)])
def test_diagnose_execution_successful_run_reports_only_required_field(n8n, call_tool, expression, is_reported):
    workflow_id = add_reader(n8n, f"={{{{ {expression} }}}}", build_fetch_node())
    n8n.add_execution(workflow_id, {"Webhook": [{"body": {"a": 1}}], "Fetch": [{"ok": True}], "Set": [{"x": None}]})
    diagnosis = call_tool("diagnose_execution", workflowId=workflow_id)
    assert ("Nothing failed" not in diagnosis["note"]) == is_reported
    assert ("lost at 'Fetch'. Use $('Webhook').item.json.body.a" in str(diagnosis.get("missingFields"))) == is_reported
