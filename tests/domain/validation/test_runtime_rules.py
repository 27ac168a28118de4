"""Tests of the rules for run-time behaviour. tests/domain/finding_cases/runtime.py has a case for each code."""

import json
from unittest.mock import Mock

import pytest

from n8nwright.domain import javascript
from n8nwright.domain.validation.codes import load_finding_codes
from n8nwright.domain.validation.validator import check_workflow
from tests.domain.finding_cases.runtime import CORRECT_WORKFLOWS
from tests.domain.validation.builders import build_chain, build_code_node, build_set_node
from tests.support.corpus import SHARED_DIRECTORY

CASES_FILE = SHARED_DIRECTORY / "runtime-cases.jsonl"
RUNTIME_CODES = {code for code, entry in load_finding_codes().items() if entry.topic == "Run-time behaviour"}


def list_runtime_findings(workflow, catalog):
    return [finding for finding in check_workflow(workflow, catalog) if finding.code in RUNTIME_CODES]


@pytest.mark.parametrize("workflow", CORRECT_WORKFLOWS)
def test_runtime_rules_correct_workflow_has_no_finding(workflow, catalog):
    assert list_runtime_findings(workflow, catalog) == []


def test_blocked_features_several_uses_give_one_finding(catalog):
    workflow = build_chain(build_set_node("={{ $env.A }}", name="A"), build_set_node("={{ $env.B }}", name="B"))
    [finding] = list_runtime_findings(workflow, catalog)
    assert (finding.severity, finding.node_name) == ("setup", "A")
    assert "uses: A, B." in finding.message


def test_check_workflow_program_with_lineage_and_missing_reference_is_parsed_once(catalog, monkeypatch):
    source = "if ($json.id) $('Missing').first();\nreturn [{json: {id: 1}}, {json: {id: 2}}];"
    workflow = build_chain(build_code_node(source), build_set_node("={{ $('Start').item.json.id }}"))
    monkeypatch.setattr(javascript, "parse_source", parse_source := Mock(wraps=javascript.parse_source))
    assert "missing_reference" in [finding.code for finding in check_workflow(workflow, catalog)]
    assert [call.args[0] for call in parse_source.call_args_list].count(source) == 1


@pytest.mark.skipif(not CASES_FILE.is_file(), reason="runtime-cases.jsonl is not in ../shared")
def test_runtime_rules_reported_cases_get_findings_only_on_faulty_node(catalog):
    codes = set()
    for case in map(json.loads, CASES_FILE.read_text(encoding="utf-8").splitlines()):
        findings = list_runtime_findings(case["workflow"], catalog)
        assert {finding.node_name for finding in findings} <= {case["nodeName"]}, case["gist"]
        codes |= {finding.code for finding in findings}
    assert codes >= {
        *("ambiguous_item", "blocked_by_default", "item_as_list", "loop_reset", "null_input_mapping"),
        *("type_mismatch", "unescaped_json", "unescaped_sql"),
    }
