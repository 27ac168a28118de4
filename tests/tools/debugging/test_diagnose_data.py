"""Test the data-flow analysis of real executions, and that n8n behaves as the run-time findings say."""

import pytest

from tests.domain.finding_cases import runtime
from tests.domain.validation.builders import build_code_node, build_node, build_set_node, build_webhook_chain
from tests.support.rest_client import generate_unique_name

pytestmark = pytest.mark.live


@pytest.fixture
def diagnose_chain(rest_client, login_agent, key_agent):
    """Return a function that runs a webhook and `nodes` on `body`, and returns the diagnosis."""

    def execute_and_diagnose(*nodes, body, **options):
        workflow = build_webhook_chain(*nodes, mode="onReceived", **options)
        name = generate_unique_name()
        workflow["nodes"] = [{"id": node["name"], "position": [0, 0], **node} for node in workflow["nodes"]]
        workflow["nodes"][0]["parameters"] = {"httpMethod": "POST", "path": name.replace(" ", "-")}
        workflow |= {"name": name, "settings": {"executionOrder": "v1", "availableInMCP": True}}
        reply = login_agent.call_for_result(
            "execute_workflow",
            workflowId=rest_client.create_workflow(workflow),
            executionMode="manual",
            inputs={"webhookData": {"body": body}},
            wait=True,
        ).structured_content
        return key_agent.call("diagnose_execution", executionId=reply["executionId"])

    return execute_and_diagnose


def build_split_node(name, field):
    return build_node(name, "splitOut", fieldToSplitOut=field)


def test_diagnose_successful_run_names_missing_field(diagnose_chain, key_agent):
    diagnosis = diagnose_chain(build_set_node("={{ $json.body.emial }}"), body={"email": "kim@example.com"})
    assert diagnosis["note"] == "The run succeeded, but 'Set' read a field that was missing."
    assert "Did you mean 'email'?" in diagnosis["missingFields"][0]
    [warning] = key_agent.call("validate_workflow", workflowId=diagnosis["workflowId"])["warnings"]
    assert "Did you mean 'email'?" in warning["message"]
    fields = key_agent.call("get_workflow_details", workflowId=diagnosis["workflowId"], view="fields")["fields"]
    assert "{email: string}" in fields


def test_diagnose_unmatched_merge_shows_both_keys(diagnose_chain):
    diagnosis = diagnose_chain(
        build_split_node("Left", "body.left"),
        build_node("Merge", "merge", mode="combine", fieldsToMatchString="id"),
        extra=[build_split_node("Right", "body.right")],
        links=[("Hook", "Right"), ("Right", "Merge", "main", 0, 1)],
        body={"left": [{"id": 7}], "right": [{"id": "7"}]},
    )
    assert [entry["keys"] for entry in diagnosis["mergeInputs"]] == [[{"id": 7}], [{"id": "7"}]]
    assert "differ only in type" in diagnosis["note"]
    assert "got 2 items" in diagnosis["note"]


@pytest.mark.parametrize("is_reset", [False, True])
def test_diagnose_inner_loop_reports_skipped_items_unless_reset(diagnose_chain, is_reset):
    options = {"reset": "={{ $prevNode.name === 'Stops' }}"} if is_reset else {}
    diagnosis = diagnose_chain(
        build_split_node("Rows", "body.rows"),
        runtime.LOOP,
        extra=[build_split_node("Stops", "stops"), build_node("Inner", "splitInBatches", options=options)],
        links=[("Loop", "Stops", "main", 1), ("Stops", "Inner"), ("Inner", "Loop"), ("Inner", "Inner", "main", 1)],
        body={"rows": [{"stops": [1, 2]}, {"stops": [3, 4]}]},
    )
    assert ("loop_reset" in str(diagnosis.get("findings"))) != is_reset
    assert diagnosis["note"].startswith("Nothing failed") == is_reset


@pytest.mark.parametrize(
    ("code", "nodes"),
    [
        ("ambiguous_item", [runtime.AGGREGATE, runtime.ROW_READER]),
        ("ambiguous_item", [build_code_node(runtime.FLATTENING_CODE % ""), runtime.ROW_READER]),
        ("missing_binary", [runtime.FILE, build_set_node("a"), runtime.EXTRACT]),
        ("null_input_mapping", [runtime.build_call_node(None, workflow_id="={{ $workflow.id }}")]),
        ("type_mismatch", [build_set_node("={{ $json.a }} EUR", "number")]),
    ],
)
def test_diagnose_predicted_failure_occurs_and_has_finding(diagnose_chain, code, nodes):
    rows = [{"a": 1, "tags": ["x", "y"]}, {"a": 2, "tags": ["z"]}]
    diagnosis = diagnose_chain(build_split_node("Rows", "body.rows"), *nodes, body={"rows": rows})
    assert (diagnosis["status"], diagnosis["nodeName"]) == ("error", nodes[-1]["name"])
    assert diagnosis["findings"][0].startswith(code)
