"""Tests of workflow diffs."""

import copy
import json

from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.redaction import REDACTED
from n8nwright.domain.workflow.diff import diff_workflows
from tests.support.workflows.edits import SECRET, build_add_node_operation, build_operation, build_sample_workflow


def diff_parameters(before, after):
    old, new = ({"nodes": [{"name": "N", "parameters": parameters}]} for parameters in (before, after))
    return diff_workflows(old, new)["nodesChanged"][0]["changes"]


def test_diff_equivalent_workflows_is_empty():
    resaved = copy.deepcopy(build_sample_workflow()) | {"description": "", "versionId": "2"}
    resaved["nodes"] = [node | {"disabled": False, "id": f"new-{node['id']}"} for node in reversed(resaved["nodes"])]
    assert diff_workflows(build_sample_workflow(), resaved) == {}


def test_diff_each_change_type_is_reported():
    operations = [
        build_operation("renameNode", oldName="Switch", newName="Route"),
        build_operation("removeNode", nodeName="Model"),
        build_add_node_operation("End"),
        build_operation("addConnection", source="Code", target="End", sourceIndex=1),
        build_operation("setNodeParameter", nodeName="Route", path="/options/a", value=True),
        build_operation("setNodeDisabled", nodeName="Route", disabled=True),
        build_operation("setNodePosition", nodeName="Start", position=[5, 5]),
        build_operation("setWorkflowMetadata", name="New"),
        build_operation("setWorkflowSettings", settings={"errorWorkflow": "f"}),
    ]
    assert diff_workflows(build_sample_workflow(), apply_operations(build_sample_workflow(), operations).workflow) == {
        "workflowChanged": [
            {"path": "name", "from": "Sample", "to": "New"},
            {"path": "settings.errorWorkflow", "from": "e", "to": "f"},
        ],
        "nodesAdded": [{"name": "End", "type": "noOp"}],
        "nodesRemoved": [{"name": "Model", "type": "lmChatOpenAi"}],
        "nodesRenamed": [{"from": "Switch", "to": "Route"}],
        "nodesChanged": [
            {
                "node": "Route",
                "changes": [{"path": "parameters.options.a", "from": 1, "to": True}, {"path": "disabled", "to": True}],
            }
        ],
        "linksAdded": ["Code -1-> End"],
        "linksRemoved": ["Model -ai_languageModel-> Agent"],
        "nodesMoved": 1,
    }


def test_diff_list_insertion_is_one_change():
    assert diff_parameters({"a": [1, 2, 3]}, {"a": [0, 1, 2, 3]}) == [{"path": "parameters.a[0]", "to": 0}]


def test_diff_long_text_returns_excerpt_per_change():
    code = "".join(f"const value{number} = {number};\n" for number in range(500))
    first, second = diff_parameters(
        {"code": code}, {"code": code.replace("= 7;", "= seven;").replace("= 400;", "= 4e2;")}
    )
    assert "value7 = 7;" in first["from"] and "value7 = seven;" in first["to"]
    assert "value400 = 4e2;" in second["to"]
    assert len(json.dumps([first, second])) < 450
    assert len(json.dumps(diff_parameters({"code": code}, {"code": code.replace("0;", "0 ;")}))) < 2500


def test_diff_changed_secret_is_reported_redacted():
    before = {"list": [{"name": "token", "value": SECRET}], "code": f"{'x' * 200}\ntoken = '{SECRET}'; a"}
    after = {"list": [{"name": "token", "value": "another1"}], "code": f"{'x' * 200}\ntoken = 'another1'; b"}
    differences = diff_parameters(before, after)
    redacted_change = {"from": REDACTED, "to": REDACTED}
    assert [differences[0], differences[2]] == [
        {"path": "parameters.list[0].value"} | redacted_change,
        {"path": "parameters.code"} | redacted_change,
    ]
    assert SECRET[-4:] not in json.dumps([differences, diff_parameters(before, {})])
