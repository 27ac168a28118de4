"""The number of times that a batch of renames parses each node."""

from unittest.mock import Mock

from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.workflow import expressions
from tests.support.rest_client import build_node


def test_apply_operations_with_many_renames_parses_each_node_a_bounded_number_of_times(monkeypatch):
    def build_code(name):
        return f"return $('{name}').all(); // \\n"

    nodes = [build_node(f"Old{index}", "code", 2, {"jsCode": build_code(f"Old{index - 1}")}) for index in range(50)]
    find_references = Mock(wraps=expressions.find_javascript_references)
    monkeypatch.setattr(expressions, "find_javascript_references", find_references)
    operations = [{"type": "renameNode", "oldName": f"Old{index}", "newName": f"New{index}"} for index in range(50)]
    edited_nodes = apply_operations({"nodes": nodes, "connections": {}}, operations).workflow["nodes"]
    assert [node["parameters"]["jsCode"] for node in edited_nodes[1:]] == [
        build_code(f"New{index}") for index in range(49)
    ]
    assert find_references.call_count <= 5 * len(nodes)
