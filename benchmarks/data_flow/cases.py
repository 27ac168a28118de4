"""Validate the model-written cases that reproduce users' reports of run-time faults."""

import json

from n8nwright.domain.validation.validator import check_workflow
from n8nwright.services.dependencies import Dependencies
from tests.support.corpus import SHARED_DIRECTORY

CASES_FILE = SHARED_DIRECTORY / "runtime-cases.jsonl"
# The finding that each case must get. R22 shows only in an execution, and R32 and R33 are correct workflows.
EXPECTED_CODES = {
    **{"R01": "lost_field", "R03": "type_mismatch", "R04": "loop_reset", "R06": "unescaped_json"},
    **{"R07": "unknown_field", "R09": "item_as_list", "R12": "blocked_by_default", "R14": "ambiguous_item"},
    **{"R17": "subworkflow_input", "R18": "null_input_mapping", "R19": "type_mismatch", "R20": "invalid_timezone"},
    **{"R21": "invalid_schedule", "R22": None, "R24": "missing_equals", "R26": "missing_output"},
    **{"R29": "unescaped_sql", "R32": None, "R33": None, "R34": "invalid_option", "R35": "blocked_by_default"},
}


def list_case_findings(case, catalog):
    """Return the findings for the workflow of `case` and its calls to its sub-workflow, except for credentials."""
    dependencies = Dependencies(subworkflows={"SUB_ID": [case["subworkflow"]]} if "subworkflow" in case else {})
    findings = [*check_workflow(case["workflow"], catalog), *dependencies.check_inputs(case["workflow"])]
    return [finding for finding in findings if finding.code != "missing_credential"]


def report_cases(catalog):
    """Print how many cases get their expected finding and none on another node, and return whether all do."""
    cases = [json.loads(line) for line in CASES_FILE.read_text(encoding="utf-8").splitlines()]
    failure_count = 0
    for case in cases:
        findings, expected_code = list_case_findings(case, catalog), EXPECTED_CODES[case["id"]]
        is_detected = expected_code in {finding.code for finding in findings} if expected_code else not findings
        if not is_detected or any(finding.node_name not in (case["nodeName"], None) for finding in findings):
            failure_count += 1
            print("failed", case["id"], case["gist"], *findings)
    print(f"Reported cases with the expected findings: {len(cases) - failure_count}/{len(cases)}")
    return failure_count == 0
