"""Tests that renaming a node updates the templates that `$evaluateExpression` evaluates."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.domain.workflow.expressions import iter_parameter_references, rename_references
from tests.domain.validation.builders import build_code_node, build_set_node

NODE_BUILDERS = [
    lambda name: build_code_node(f"""return $evaluateExpression("é {{{{ $('{name}').item.json.a }}}} $('Old')")"""),
    lambda name: build_code_node(rf"""return $evaluateExpression('\u00e9{{{{ $node[\'{name}\'].json.a }}}}', 0)"""),
    lambda name: build_code_node(
        f"""const text = `{{{{ $("{name}").item.json.${{key}} }}}}`; $evaluateExpression(text)"""
    ),
    lambda name: build_code_node(
        f"""$evaluateExpression(`{{{{ $node.{name}.json.a + ${{$('{name}').item.json.b}} }}}}`)"""
    ),
    lambda name: build_set_node(f"""={{{{ $evaluateExpression('{{{{ $("{name}").item.json.a }}' + '}}') }}}}"""),
    lambda name: build_set_node(
        f"""={{{{ $evaluateExpression('{{' + '{{' + "$('{name}').item.json.a" + '}}' + '}}') }}}}"""
    ),
]


@pytest.mark.parametrize("build_node", NODE_BUILDERS)
def test_rename_references_evaluated_template_is_updated(build_node):
    assert rename_references(build_node("Old"), "Old", "New") == build_node("New")


def test_rename_references_string_without_evaluation_is_unchanged():
    node = build_code_node("""return [{json: {help: "{{ $('Old').item.json.a }}"}}]""")
    assert rename_references(node, "Old", "New") is node


@given(st.sampled_from(NODE_BUILDERS), st.text("a é😀'\"`\\{}$\n", min_size=1))
def test_rename_references_special_characters_round_trip(build_node, name):
    renamed = rename_references(build_node("Old"), "Old", name)
    assert {reference.name for _, reference in iter_parameter_references(renamed)} == {name}
