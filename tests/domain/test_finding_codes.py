"""Tests that the registry of finding codes agrees with the findings that the source produces."""

import ast
import importlib
import pkgutil

import pytest

from n8nwright.domain.validation.codes import load_finding_codes
from n8nwright.domain.validation.validator import (
    check_code,
    check_edit,
    check_workflow,
    list_introduced_errors,
    list_repairable_findings,
    list_workflow_errors,
)
from n8nwright.domain.workflow.findings import Finding, filter_errors
from tests.domain import finding_cases
from tests.support.checkout import ROOT
from tests.tools.mcp_servers.test_finding_codes import INSTANCE_CASES

CASES = [
    case
    for module in pkgutil.iter_modules(finding_cases.__path__)
    for case in importlib.import_module(f"{finding_cases.__name__}.{module.name}").CASES
]
# The index of the `code` argument of each function that creates a finding.
CODE_INDEXES = dict.fromkeys(("Finding", "add_finding", "create_error", "create_finding", "create_warning"), 0) | {
    "ProgramError": 2
}
SEVERITIES = ("error", "warning", "setup")


def iter_literal_codes(source):
    """Yield each string literal that `source` passes as a finding code."""
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and (name := ast.unparse(call.func).rpartition(".")[2]) in CODE_INDEXES:
            # `NodeContext.create_finding` takes the severity before the code.
            arguments = [argument for argument in call.args if getattr(argument, "value", None) not in SEVERITIES]
            candidates = arguments[CODE_INDEXES[name] :][:1]
            candidates += [keyword.value for keyword in call.keywords if keyword.arg == "code"]
            yield from (candidate.value for candidate in candidates if isinstance(candidate, ast.Constant))


@pytest.mark.parametrize(("code", "source"), CASES, ids=[code for code, _ in CASES])
def test_finding_case_produces_its_code_as_declared(code, source, catalog):
    if callable(source):
        findings = source(catalog)
    else:
        findings = check_code(source, catalog).findings if isinstance(source, str) else check_workflow(source, catalog)
    assert code in [finding.code for finding in findings]
    for finding in findings:
        declaration = load_finding_codes()[finding.code]
        assert finding.severity in declaration.severities, finding
        assert declaration.repairable or not finding.repair, finding


def test_partial_checks_skip_no_rule_that_reports_an_error_or_a_repair(catalog):
    before = {"nodes": [], "connections": {}}
    for code, workflow in CASES:
        if isinstance(workflow, dict):
            findings, (introduced, _) = check_workflow(workflow, catalog), check_edit(before, workflow, catalog, {})
            assert list_workflow_errors(workflow, catalog) == filter_errors(findings), code
            assert list_repairable_findings(workflow, catalog) == [item for item in findings if item.repair], code
            assert list_introduced_errors(before, workflow, catalog, {}) == filter_errors(introduced), code
            assert list_introduced_errors(workflow, workflow, catalog, {}) == [], code
            before = workflow


def test_registry_every_code_has_case():
    assert set(load_finding_codes()) == {code for code, _ in CASES} | set(INSTANCE_CASES)


def test_registry_every_code_has_valid_severities_and_summary():
    for code, declaration in load_finding_codes().items():
        assert set() < set(declaration.severities) <= set(SEVERITIES), code
        assert declaration.summary.endswith("."), code


def test_runtime_literal_codes_are_declared():
    sources = [path.read_bytes() for path in (ROOT / "runtime").rglob("*.py")]
    codes = {code for source in sources for code in iter_literal_codes(source)}
    assert {"no_trigger", "placeholder", "reserved_name", "no_workflow", "unused_node", "open_loop"} <= codes
    assert codes - set(load_finding_codes()) == set()


def test_finding_with_undeclared_code_raises():
    with pytest.raises(ValueError, match="'no_such_code' is not declared"):
        Finding("no_such_code", "error", "Any message.")
