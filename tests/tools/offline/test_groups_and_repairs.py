"""Test the node group operations and `repairNodes` of `update_workflow`."""

import pytest

from tests.support.workflows.edits import build_operation
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow


@pytest.fixture
def workflow(n8n):
    steps = [build_fetch_node(id=name.lower(), name=name) for name in "ABC"]
    return n8n.add_workflow(build_workflow(nodes=[WEBHOOK_NODE, *steps]))


def test_group_operations_in_sequence_store_node_ids(call_tool, workflow):
    def apply_operation(operation_type, **fields):
        call_tool("update_workflow", workflowId=workflow["id"], operations=[build_operation(operation_type, **fields)])
        return workflow["nodeGroups"]

    assert apply_operation("addNodeGroup", id="g", name="Load", nodeNames=["A"], description="Text") == [
        {"id": "g", "name": "Load", "nodeIds": ["a"], "description": "Text"}
    ]
    assert apply_operation(
        "updateNodeGroup", groupName="Load", newName="Get", nodeNames=["A", "B"], description=""
    ) == [{"id": "g", "name": "Get", "nodeIds": ["a", "b"]}]
    groups = apply_operation("setNodeGroups", nodeGroups=[{"name": name, "nodeNames": [name]} for name in "BC"])
    assert [group["nodeIds"] for group in groups] == [["b"], ["c"]]
    assert [group["name"] for group in apply_operation("removeNodeGroup", groupName="B")] == ["C"]
    assert apply_operation("setNodeGroups", nodeGroups=[]) == []


@pytest.mark.parametrize(
    ("member_lists", "expected"),
    [
        ([["Webhook", "A"]], "cannot hold a trigger"),
        ([["A", "C"]], "one node only"),
        ([["A", "B"], ["B"]], "shares this node"),
        ([["D"]], "no node named 'D'"),
    ],
)
def test_add_node_group_with_invalid_members_saves_nothing(call_failing_tool, n8n, workflow, member_lists, expected):
    operations = [build_operation("addNodeGroup", name="".join(names), nodeNames=names) for names in member_lists]
    assert expected in call_failing_tool("update_workflow", workflowId=workflow["id"], operations=operations)
    assert n8n.list_writes() == []


def test_repair_nodes_with_node_name_repairs_only_that_node(call_tool, n8n):
    url = "https://example.com/{{ $json.body.id }}"
    steps = [build_fetch_node(url, id=name, name=name) for name in "AB"]
    workflow = n8n.add_workflow(build_workflow(nodes=[WEBHOOK_NODE, *steps]))
    reply = call_tool("update_workflow", workflowId="workflow1", operations=[{"type": "repairNodes", "nodeName": "A"}])
    assert reply["note"] == "Repaired missing_equals in 'A' at url."
    assert [node["parameters"]["url"] for node in workflow["nodes"][1:]] == [f"={url}", url]
    call_tool("update_workflow", workflowId="workflow1", operations=[{"type": "repairNodes"}])
    assert workflow["nodes"][2]["parameters"]["url"] == f"={url}"
