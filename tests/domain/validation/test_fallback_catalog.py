"""Option values and parameters that a fallback catalog does not know."""

import pytest

from n8nwright.domain.validation.validator import check_workflow
from tests.domain.validation.builders import build_chain, build_node


def list_error_codes(workflow, catalog):
    return [finding.code for finding in check_workflow(workflow, catalog) if finding.severity == "error"]


@pytest.mark.parametrize(
    ("step", "error_code"),
    [
        (build_node("Step", "slack", resource="message", operation="summarize"), "invalid_option"),
        (build_node("Step", "httpRequest", url="https://example.com", method="QUERY"), "invalid_option"),
        (build_node("Step", "merge", mode="interleave"), "invalid_option"),
        (build_node("Step", "httpRequest", endpoint="https://example.com"), "missing_required"),
    ],
)
def test_check_workflow_unknown_value_with_stand_in_only_warns(step, error_code, catalog, monkeypatch):
    workflow = build_chain(step)
    assert error_code in list_error_codes(workflow, catalog)
    monkeypatch.setattr(catalog, "fallback_note", "Using another release.")
    assert list_error_codes(workflow, catalog) == []
    [finding] = [finding for finding in check_workflow(workflow, catalog) if finding.code == error_code]
    assert (finding.severity, finding.repair) == ("warning", None)
    assert "fallback" in finding.message


def test_check_workflow_only_known_parameters_with_stand_in_keeps_error(catalog, monkeypatch):
    monkeypatch.setattr(catalog, "fallback_note", "Using another release.")
    assert list_error_codes(build_chain(build_node("Step", "httpRequest")), catalog) == ["missing_required"]
