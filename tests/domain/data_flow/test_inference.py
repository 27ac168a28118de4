"""Tests of shape inference against a real n8n, on malformed parameters and on large workflows."""

import random

import pytest

from benchmarks.data_flow.scaling import build_nested_items, build_overlapping_loops
from n8nwright.common.json_values import get_value_at, iter_strings
from n8nwright.domain.data_flow import inference
from n8nwright.domain.data_flow.locations import EXPRESSION_VARIABLES
from n8nwright.domain.data_flow.reads import build_locator, list_script_reads, parse_plain_read
from n8nwright.domain.data_flow.shapes import MAX_DEPTH
from n8nwright.domain.javascript import parse_source
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.validator import check_edit
from tests.support.rest_client import RestClient
from tests.support.workflows.generated_workflows import WorkflowGenerator, compare_shapes, run_workflow
from tests.support.workflows.service_workflows import run_service_workflow

MALFORMED_VALUES = (None, 1, True, "", "=", "={{", "={{ $json.a }}", "a.[0", [], [1], [{}], {}, {"a": []})


def test_inferred_shapes_generated_workflow_match_real_items(instance, catalog):
    workflow = WorkflowGenerator(1).build_workflow(40)
    mismatches, counts = compare_shapes(workflow, run_workflow(RestClient(instance), workflow), catalog)
    assert mismatches == []
    assert counts["closed outputs"] > 10


def test_inferred_shapes_ai_http_form_and_chat_nodes_match_real_items(newest_instance, catalog):
    workflow, run_data = run_service_workflow(RestClient(newest_instance))
    mismatches, counts = compare_shapes(workflow, run_data, catalog)
    assert mismatches == []
    assert run_data.keys() >= {node["name"] for node in workflow["nodes"] if "outputParser" not in node["type"]}
    assert counts["closed outputs"] > 30


@pytest.mark.parametrize("root", ["$json", "$input.item.json", "$('A b').first().json", ' $("A").last().json'])
@pytest.mark.parametrize("path", ["", ".a", ".a[0].length ", """['a.b']["c'd"][12]""", ".item.json", "['0']"])
def test_parse_plain_read_agrees_with_parser(root, path):
    locator = build_locator(parse_source(f"({root}{path})"), EXPRESSION_VARIABLES)
    assert [parse_plain_read(root + path)] == list_script_reads(locator, (), is_program=False)


@pytest.mark.parametrize("code", ["$json.a()", "$json?.a", "$json.a || 1", "$json[a]", "$json.größe", "$jsons.a"])
def test_parse_plain_read_other_expression_returns_none(code):
    assert parse_plain_read(code) is None


def corrupt_parameters(workflow, generator):
    """Replace one value at a random depth in the parameters of each node of `workflow`."""
    for node in workflow["nodes"]:
        if paths := [path for path, _ in iter_strings(node.get("parameters"))]:
            path = generator.choice(paths)
            *parent_path, key = path[: generator.randint(1, len(path))]
            get_value_at(node["parameters"], parent_path)[key] = generator.choice(MALFORMED_VALUES)


@pytest.mark.parametrize("seed", range(10))
def test_check_edit_malformed_parameters_give_only_field_warnings(seed, catalog):
    before, after = (WorkflowGenerator(seed).build_workflow(40) for _ in range(2))
    corrupt_parameters(after, random.Random(seed))
    introduced, _ = check_edit(before, after, catalog, {})
    assert introduced
    assert all(finding.severity == "warning" for finding in introduced if finding.code.endswith("_field"))


@pytest.mark.parametrize("build_workflow", [build_nested_items, build_overlapping_loops])
def test_data_flow_loops_evaluate_each_node_a_bounded_number_of_times(build_workflow, catalog, monkeypatch):
    calls, infer_outputs = [], inference.infer_outputs
    monkeypatch.setattr(inference, "infer_outputs", lambda *arguments: calls.append(1) or infer_outputs(*arguments))
    flow = WorkflowGraph(build_workflow(300), catalog).data_flow
    assert 300 < len(calls) <= 5 * 300
    assert flow.get_output("N299").json.depth <= MAX_DEPTH
