"""Test the outline of a test's report."""

from n8nwright.domain.workflow_tests.report_outline import render_report_outline


def build_case(execution_id, *amounts, **fields):
    effects = [{"nodeName": "Charge", "sent": {"method": "POST", "body": {"amount": amount}}} for amount in amounts]
    return {"executionId": execution_id, "status": "success", "lastNode": "Charge", "effects": effects, **fields}


def test_render_report_outline_with_cases_assigns_each_effect_to_its_case():
    empty_items = {"nodesGivenEmptyItem": ["Charge"]}
    ended_early = {"lastNode": "Valid", "diagnosis": {"nodeName": "Valid", "note": "The run ended early."}}
    unfinished_loop = {"diagnosis": {"nodeName": "Loop", "note": "It had items left.", "firstItem": {"id": 1}}}
    cases = [
        build_case("1", 5, 7, response={"statusCode": 201, "body": {"id": 1}}, **empty_items),
        build_case("2", **ended_early, output=[{"error": {"message": "404", "stack": "at settle"}}]),
        build_case("3", 9, **empty_items, **unfinished_loop),
    ]
    assert render_report_outline({"status": "success", "cases": cases, "nodesNotReached": ["Log"]}).splitlines() == [
        "Charge template: {method:'POST',body:{amount:?}}",
        "cases[0]: success, execution 1, last node Charge",
        " Charge would send (5),(7)",
        " response: 201 {id:1}",
        " nodesGivenEmptyItem: ['Charge']",
        "cases[1]: success, execution 2, last node Valid",
        " diagnosis: no item went on from the last node",
        " output: [{error:{message:'404'}}]",
        "cases[2]: success, execution 3, last node Charge",
        " Charge would send (9)",
        " diagnosis: {nodeName:'Loop',note:'It had items left.'}",
        "nodesNotReached: ['Log']",
    ]


def test_render_report_outline_omits_output_only_if_response_has_all_of_it():
    response = {"statusCode": 200, "body": {"id": 1}}
    assert render_report_outline({"output": [{"id": 1}], "response": response}) == "response: 200 {id:1}"
    assert "output: [{id:1},{id:2}]" in render_report_outline({"output": [{"id": 1}, {"id": 2}], "response": response})


def test_render_report_outline_of_one_run_keeps_repeats_and_omits_uninformative_fields():
    report = {
        "effects": [{"nodeName": "Charge", "sent": {"amount": 5}, "count": 2}],
        "itemCounts": {"Hook": 1, "Split": 2, "Filter": 0},
        "mockedNodes": ["Charge"],
        "output": [{}, {}],
        "omittedEffectCount": 3,
    }
    assert render_report_outline(report).splitlines() == [
        "Charge would send {amount:5} x2",
        "itemCounts: {Split:2,Filter:0}",
        "omittedEffectCount: 3",
    ]
