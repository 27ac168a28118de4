"""Test that a compact literal has all the information of its value."""

import ast
import copy
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.domain.sdk.compact_literals import format_compact

TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"| x\d+|[\w.+-]+|.""")
PLACEHOLDER = object()
SCALARS = st.sampled_from([0, 1, 1.0, True, None, "", "?", "a'b", '"', "x2)", "1"])
KEYS = st.sampled_from(["a", "b", "c d"])
VALUES = st.recursive(
    SCALARS,
    lambda values: (
        st.lists(values, max_size=4)
        | st.dictionaries(KEYS, values, max_size=2)
        | st.lists(st.fixed_dictionaries({"a": values, "b": SCALARS}) | SCALARS, min_size=3, max_size=5)
    ),
    max_leaves=20,
)


def fill_template(template, cells):
    if isinstance(template, dict):
        return {key: fill_template(value, cells) for key, value in template.items()}
    if isinstance(template, list):
        return [fill_template(value, cells) for value in template]
    return next(cells) if template is PLACEHOLDER else template


def parse_sequence(tokens, closing_token, template=None):
    values = []
    while tokens[0] != closing_token:
        if tokens[0] == ",":
            tokens.pop(0)
        elif tokens[0].startswith(" x"):
            values += [copy.deepcopy(values[-1]) for _ in range(int(tokens.pop(0)[2:]) - 1)]
        elif tokens[0] == "(":
            tokens.pop(0)
            values.append(fill_template(template, iter(parse_sequence(tokens, ")"))))
        else:
            values.append(parse_value(tokens))
    tokens.pop(0)
    return values


def parse_value(tokens):
    token = tokens.pop(0)
    if token == "[":
        return parse_sequence(tokens, "]")
    if token != "{":
        constants = {"?": PLACEHOLDER, "true": True, "null": None}
        return constants[token] if token in constants else ast.literal_eval(token)
    members = {}
    while (key := tokens.pop(0)) != "}":
        if key != ",":
            tokens.pop(0)
            members[key.strip("'")] = parse_value(tokens)
    if tokens[:1] != ["["]:
        return members
    tokens.pop(0)
    return parse_sequence(tokens, "]", members)


@given(VALUES)
def test_format_compact_can_be_parsed_back(value):
    assert repr(parse_value(TOKEN.findall(format_compact(value)))) == repr(value)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([{"id": number, "unit": "km"} for number in (1, 2, 3)], "{id:?,unit:'km'}[(1),(2),(3)]"),
        ([{"a": {"b": number}} for number in (1, True, 1.0)], "{a:{b:?}}[(1),(true),(1.0)]"),
        ([{"a": 1}, {"error": "x"}, {"a": 2}, {"a": 2}], "{a:?}[(1),{error:'x'},(2) x2]"),
        ([1, 1, {"ok": True}, {"ok": True}], "[1,1,{ok:true} x2]"),
    ],
)
def test_format_compact_states_shared_parts_once(value, expected):
    assert format_compact(value) == expected
