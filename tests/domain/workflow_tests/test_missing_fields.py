"""Test which reads of missing fields a test reports."""

import pytest

from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.workflow_tests.missing_fields import find_missing_fields
from tests.support.rest_client import build_node, build_set_node


def list_findings(code, catalog):
    def build_tasks(index, source, *items):
        sources = [{"previousNode": source}] if source else []
        return [{"executionIndex": index, "source": sources, "data": {"main": [list(items)]}}]

    row = {"user": {"name": "Ada", "boss": None}, "tags": ["a"]}
    run_data = {
        "Users": build_tasks(0, None, {"json": {"id": 1}}, {"json": {"email": "a@b.c"}}),
        "Rows": build_tasks(1, "Users", {"json": row, "pairedItem": {"item": 1}}),
        "Read": build_tasks(2, "Rows", {"json": {}}),
    }
    nodes = [build_node("Users", "noOp"), build_node("Rows", "noOp"), build_set_node("Read", text=f"={{{{ {code} }}}}")]
    view = ExecutionView({"workflowData": {"nodes": nodes}, "data": {"resultData": {"runData": run_data}}})
    return [(finding["path"], finding["existingFields"]) for finding in find_missing_fields(view, catalog, set())]


@pytest.mark.parametrize(
    ("code", "path", "existing_fields"),
    [
        ("$json.user.nmae.trim()", "$json.user.nmae", ["user.name", "user.boss"]),
        ("$json['user'].boss.name", "$json.user.boss.name", []),
        ("$input.first().json.tags[1]", "$input.first().json.tags[1]", []),
        ("$('Users').item.json.id", "$('Users').item.json.id", ["email"]),
        ("$json.user?.age", "$json.user.age", ["user.name", "user.boss"]),
    ],
)
def test_find_missing_fields_with_unguarded_read_reports_it(code, path, existing_fields, catalog):
    assert list_findings(code, catalog) == [(path, existing_fields)]


@pytest.mark.parametrize(
    "code",
    [
        "$json.user.name.length + $json.tags.length + $json.user.name[0] + $json.user.boss",
        "$('Users').item.json.email + $('Users').first().json.id",
        "$json.age ?? 0",
        "$json.age ? $json.age.years : 0",
        "$json.address?.city + $json.user.boss?.name",
        "$ifEmpty($json.age, 1) + ($json.age === undefined)",
        "$json.keys() + $json[$runIndex] + '$json.age'",
    ],
)
def test_find_missing_fields_with_existing_or_guarded_read_reports_nothing(code, catalog):
    assert list_findings(code, catalog) == []
