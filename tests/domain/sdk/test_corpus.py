"""Tests that compare the SDK interpreter with n8n's recorded results for the corpus."""

import pytest

from n8nwright.domain.sdk.program import read_program
from n8nwright.domain.validation.validator import check_code
from tests.domain.sdk.graphs import is_valid, normalize_graph
from tests.support.corpus import load_corpus, needs_corpus

pytestmark = needs_corpus

KNOWN_DIFFERENCES = {
    "sdk-raw-json": "bare JSON is accepted",
    "sdk-node-as-tool": "the check needs the node catalog, so the validator rejects it",
    "real-00922dcc": "n8n removes an import line from the text of a parameter",
}
# n8n's own library confirms an error in each: python -m benchmarks.templates --corpus
RUNTIME_FAILURE_IDS = {"real-158f733c", "real-1640abac", "real-37f85b9c", "real-427b1cc1"}


@pytest.mark.parametrize("name", ["sdk", "sdk-real"])
def test_sdk_corpus_validity_and_graph_match_n8n(name):
    mismatched_ids = set()
    for record in (record for record in load_corpus(name) if "trap" not in record):
        result = read_program(record["code"])
        if is_valid(result) != record["valid"] or (
            record["valid"] and normalize_graph(result.workflow) != normalize_graph(record["graph"])
        ):
            mismatched_ids.add(record["id"])
        assert not (record["valid"] and result.findings)
    assert mismatched_ids <= KNOWN_DIFFERENCES.keys()


def test_check_code_corpus_differs_from_n8n_only_for_runtime_failures(catalog):
    records = [record for name in ("sdk", "sdk-real") for record in load_corpus(name) if "trap" not in record]
    validity_by_id = {record["id"]: is_valid(check_code(record["code"], catalog)) for record in records}
    mismatched_ids = {record["id"] for record in records if validity_by_id[record["id"]] != record["valid"]}
    assert mismatched_ids == {"sdk-raw-json", *RUNTIME_FAILURE_IDS}


def test_check_code_defect_that_n8n_accepts_is_reported(catalog):
    for record in (record for record in load_corpus("sdk") if "trap" in record):
        assert any(finding.severity != "setup" for finding in check_code(record["code"], catalog).findings), record[
            "id"
        ]


def test_sdk_defect_visible_only_in_source_is_reported():
    findings_by_id = {
        record["id"]: read_program(record["code"]).findings for record in load_corpus("sdk") if "trap" in record
    }
    assert {name: findings[0].node_name for name, findings in findings_by_id.items() if findings} == {
        "sdk-after-if": "Passed?",
        "sdk-ontrue-twice": "Won?",
        "sdk-branch-statement": "Above 90%?",
        "sdk-subnode-keys": "Tutor",
        "sdk-flat-config": "Get Joke",
    }
