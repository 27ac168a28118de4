"""Tests of text that n8n does not evaluate, and of the severities and messages of findings."""

import copy
import json

import pytest

from n8nwright.domain.validation.validator import check_code, check_workflow
from tests.domain.validation.builders import (
    build_chain,
    build_code_node,
    build_filter,
    build_node,
    build_request_node,
    build_set_node,
    build_subworkflow_trigger,
    build_webhook_chain,
    summarize_findings,
)
from tests.domain.validation.test_rules_integration import build_branch_assertion_workflow, can_execute

EMBEDDED = json.dumps(
    build_chain(
        build_subworkflow_trigger(inputSource="passthrough"), build_set_node("=Hello {{ $json.who }}"), start=False
    )
)


def build_conditions(combinator, *operators):
    entries = [build_filter(value_type, operation)["conditions"][0] for value_type, operation in operators]
    return build_filter() | {"combinator": combinator, "conditions": entries}


@pytest.mark.parametrize(
    "containing_node",
    [
        build_node("Call", "executeWorkflow", {"typeVersion": 1.2}, source="parameter", workflowJson=EMBEDDED),
        build_node("Create", "n8n", operation="create", workflowObject=EMBEDDED),
        build_request_node(
            method="POST", sendBody=True, specifyBody="json", jsonBody=json.dumps({"workflow": EMBEDDED})
        ),
        build_set_node(f"Write a workflow like this one: {EMBEDDED}"),
    ],
)
def test_check_workflow_embedded_workflow_has_no_finding(containing_node, catalog):
    assert summarize_findings(check_workflow(build_chain(containing_node), catalog)) == []


@pytest.mark.parametrize(
    ("nodes", "is_repairable"),
    [
        ([build_node("Call", "executeWorkflow", source="parameter", workflowJson="{{ $json.workflow }}")], True),
        ([build_set_node('{"value": "={{ $json.a }}"}')], False),
        (
            [build_set_node("Hi {{ $json.a }}"), build_set_node("={{ $evaluateExpression($json.x) }}", name="Render")],
            False,
        ),
    ],
)
def test_check_workflow_missing_equals_has_repair_only_if_unambiguous(nodes, is_repairable, catalog):
    [finding] = check_workflow(build_chain(*nodes), catalog)
    assert (finding.code, bool(finding.repair)) == ("missing_equals", is_repairable)


@pytest.mark.parametrize(
    ("referencing_node", "expected_codes"),
    [
        (build_code_node("// The next node reads $input.first().json.rows\nreturn [{json: {rows: [1]}}];"), []),
        (build_code_node("/* é $json.rows, x = '{{ $json.a }}' */ return [{json: {help: 'Use $json.rows'}}];"), []),
        (build_set_node("={{ 'Use $json.rows' /* $json.a */ }}"), []),
        (build_code_node("// é $json.query\nreturn [{json: {text: `${$json.rows}`}}];"), ["unknown_field"]),
        (build_set_node("=Rows: {{ $json.rows }}"), ["unknown_field"]),
    ],
)
def test_check_workflow_field_in_comment_or_string_is_ignored(referencing_node, expected_codes, catalog):
    assert [
        finding.code for finding in check_workflow(build_webhook_chain(referencing_node), catalog)
    ] == expected_codes


@pytest.mark.parametrize(
    ("combinator", "operators", "severity"),
    [
        ("or", [("string", "isNotEmpty"), ("string", "equals")], "warning"),
        ("or", [("text", "equals"), ("string", "equals")], "warning"),
        ("or", [("string", "isNotEmpty"), ("string", "equal")], "error"),
        ("and", [("string", "isNotEmpty"), ("string", "equals")], "error"),
    ],
)
def test_check_workflow_unknown_operator_is_error_only_if_branch_is_unreachable(
    combinator, operators, severity, newest_instance, catalog
):
    workflow = copy.deepcopy(build_branch_assertion_workflow(0, build_conditions(combinator, *operators)))
    assert {finding.severity for finding in check_workflow(workflow, catalog)} == {severity}
    assert can_execute(workflow, newest_instance) == (severity == "warning")


@pytest.mark.parametrize(("index", "expected_text"), [("0", "the string '0'"), (-1, "-1"), (0.5, "0.5")])
def test_check_code_invalid_connection_index_is_named(index, expected_text, catalog):
    workflow = build_chain(build_node("Next", "noOp"))
    workflow["connections"]["Start"]["main"][0][0]["index"] = index
    [error] = [finding for finding in check_code(json.dumps(workflow), catalog).findings if finding.severity == "error"]
    assert error.message == f"The index of its connection to 'Next' must be an integer from 0, not {expected_text}."
