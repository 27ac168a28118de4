"""Tests of expression splitting, and of finding and renaming node references."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.workflow.expressions import (
    find_javascript_references,
    find_python_references,
    get_code_language,
    iter_parameter_references,
    rename_references,
    split_expression,
)

CODE = "n8n-nodes-base.code"


def build_node(node_type="n8n-nodes-base.set", **parameters):
    return {"name": "N", "type": node_type, "parameters": parameters}


@pytest.mark.parametrize(
    ("value", "expected_parts"),
    [
        ("=", []),
        ("=a {{ b }} c", ["a ", (" b ", True), " c"]),
        ("={{a}}{{b}}", [("a", True), ("b", True)]),
        ("={{ {a:{b:1}} }}", [(" {a:{b:1", True), " }}"]),
        ("={{ a }", [(" a }", False)]),
        (r"=\{{ a }}", [r"\{{ a }}"]),
        (r"=\\{{ a }}", ["\\", (" a ", True)]),
        (r"={{ '\}}' }}", [(" '}}' ", True)]),
        ("={{{a}}}", [("{a", True), "}"]),
    ],
)
def test_split_expression_delimiters_match_n8n(value, expected_parts):
    assert [
        (part.text, part.is_closed) if part.is_code else part.text for part in split_expression(value)
    ] == expected_parts


def test_split_expression_non_ascii_text_returns_character_offsets():
    value = "=表 {{ 1 }} and {{ 2"
    assert [value[part.start : part.end] for part in split_expression(value)] == ["表 ", " 1 ", " and ", " 2"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("'é😀' + $('A').item + $( \"B\" ).all()", [("A", "'A'"), ("B", '"B"')]),
        ("$node['A'].json; $node.B.json; $node?.C", [("A", "'A'"), ("B", ".B"), ("C", "?.C")]),
        ("$items('A', 0); $item(0).$node[`B`]", [("A", "'A'"), ("B", "`B`")]),
        (r"`${$('It\'s').item}`", [("It's", r"'It\'s'")]),
        ("// $('A')\n\"$('B')\"; $(name); $(`${x}`); page.$('div'); $items(); my$('C')", []),
    ],
)
def test_node_references_in_javascript_return_names_and_offsets(source, expected):
    assert [
        (reference.name, source[reference.start : reference.end]) for reference in find_javascript_references(source)
    ] == expected


def test_python_references_in_comments_and_strings_are_ignored():
    source = "# _('No')\na = _('A').all()\nb = \"_('No')\"\nc = f\"{_node['B']}\"\nd = _node.C.json\nmy_('No')"
    assert [reference.name for reference in find_python_references(source)] == ["A", "B", "C"]


def test_parameter_references_in_plain_text_are_ignored():
    references = iter_parameter_references(
        build_node(
            plain="{{ $('No') }}",
            prose="=$('No') {{ {a: $('A').item, b: 2} }}",
            query="SELECT {{ $('B').item.json.id }}",
            jsCode="$('No')",
        )
    )
    assert [(path, reference.name) for path, reference in references] == [(("prose",), "A"), (("query",), "B")]
    assert get_code_language(build_node(CODE), ("pythonCode",)) == "python"


@pytest.mark.parametrize(
    ("before", "new_name", "after"),
    [
        ("={{ $('A').item }} $('A') {{ $('AB') }}", "B", "={{ $('B').item }} $('A') {{ $('AB') }}"),
        ("={{ $node.A.json }}", "B", "={{ $node.B.json }}"),
        ("={{ $node.A.json + $node?.A }}", "B c", "={{ $node['B c'].json + $node?.['B c'] }}"),
        ('={{ $("A") }}', "It's $& \\1", '={{ $("It\'s $& \\\\1") }}'),
    ],
)
def test_rename_references_each_syntax_is_updated(before, new_name, after):
    assert rename_references(build_node(value=before), "A", new_name) == build_node(value=after)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab '\"`\\${}\n表😀", min_size=1, max_size=8))
def test_rename_references_any_name_round_trips(name):
    before = build_node(CODE, jsCode="$('A'); $(`A`)", pythonCode='_("A")', note="={{ $('A').item }} x")
    after = rename_references(before, "A", name)
    assert [reference.name for _, reference in iter_parameter_references(after)] == [name] * 4
    assert rename_references(after, name, "A") == before
