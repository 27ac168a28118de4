"""Tests of JavaScript parsing, syntax checks and string quoting."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.javascript import find_first_syntax_error, get_string_value, parse_source, quote_string, walk_tree
from tests.support.corpus import load_corpus, needs_corpus

VALID_SOURCES = [
    "return [{json:{a:{b:$('Go').first().json}}}]",
    "const r = await this.helpers.httpRequest({url}); return r",
    "const [, , third] = list; f([1,,2], ',,', /,,/)",
    "f(1, // a,\n 2,)",
    "var a; var a; function a() {}",
    "const a = 1; { const a = 2 } function f(a) { var a }",
    "const {a: b, c = a, ...d} = x; const a = 1",
    "for (const a of b) { const a = 1; continue }",
    "out: { break out }",
    "switch (a) { case 1: break }",
    "items.map(async item => { await f(item) })",
    "function f() { await (x) }",
    "const größe = 1, 날짜 = '“x”' // →",
    "x = 'a\\\n'",
    "x = (a ?? b) || c; y = a?.b; z[a?.b] = 1",
    "x = a < b && c > d",
    "x = `a\n'${'b'}\n'`",
    "let a; a?.5:1",
    "x = String.raw`C:\\users`",
    "a()\nin_stock = true",
    "let a\n[a] = b",
    "a /*\n*/ b\rc('\0')",
]
INVALID_SOURCES = [
    ("f(1,,2)", 1, 5),
    ("x = {a: 1,, b: 2}", 1, 11),
    ("const a;", 1, 7),
    ("x = <b>hi</b>", 1, 5),
    ("const a = 1;\nlet {a} = b;", 2, 6),
    ("function f(a) { const a = 1 }", 1, 23),
    ("x = 'a\n'", 1, 5),
    ("é = 'ü'; x = “a”", 1, 14),
    ("items.forEach(item => { await f(item) })", 1, 25),
    ("for (;;) items.forEach(item => { continue })", 1, 34),
    ("x = a ?? b || c", 1, 7),
    ("a?.b = 1", 1, 2),
    ("try { f() }", 1, 1),
    ("import x from 'y'", 1, 1),
    ("f(1", 1, 2),
]


@pytest.mark.parametrize("source", VALID_SOURCES)
def test_syntax_check_source_valid_in_v8_has_no_error(source):
    assert find_first_syntax_error(source, function_body=True) is None


@pytest.mark.parametrize(("source", "line", "column"), INVALID_SOURCES)
def test_syntax_check_source_invalid_in_v8_reports_location(source, line, column):
    error = find_first_syntax_error(source, function_body=True)
    assert (error.line, error.column) == (line, column)


@pytest.mark.parametrize("source", ["return 1", "await f()"])
def test_syntax_check_return_or_await_outside_function_is_error(source):
    assert find_first_syntax_error(source)


def parse_literal(source):
    return parse_source(f"x = {source}").root_node.children[0].children[0].child_by_field_name("right")


@pytest.mark.parametrize(
    ("source", "value"),
    [(r"'\x41\u0042\u{1F600}\ud83d\ude00\q\0'", "AB😀😀q\0"), ("`a\r\nb`", "a\nb"), ("`${a}`", None), ("1", None)],
)
def test_string_value_literal_is_unescaped(source, value):
    assert get_string_value(parse_literal(source)) == value


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text() | st.text("'\"`\\${}\n\r\u2028\0u1"), st.sampled_from("'\"`"))
def test_quote_any_text_round_trips(text, delimiter):
    assert find_first_syntax_error(f"x = {quote_string(text, delimiter)}") is None
    assert get_string_value(parse_literal(quote_string(text, delimiter))) == text


def test_walk_deep_tree_visits_every_node():
    assert sum(node.type == "array" for node in walk_tree(parse_source("[" * 3000 + "]" * 3000).root_node)) == 3000


def test_syntax_check_concurrent_calls_return_independent_results():
    with ThreadPoolExecutor(8) as pool:
        errors = pool.map(find_first_syntax_error, ["\n" * n + "const a;" for n in range(200)])
    assert [error.line for error in errors] == list(range(1, 201))


@needs_corpus
def test_syntax_check_injected_error_is_reported_only_in_mutant():
    originals = {record["id"]: record["workflow"] for record in load_corpus("workflows")}
    for mutant in (record for record in load_corpus("mutants") if record["kind"] == "code_syntax_error"):
        for workflow, has_error in ((mutant["workflow"], True), (originals[mutant["base"]], False)):
            code = next(node for node in workflow["nodes"] if node["name"] == mutant["node"])["parameters"]["jsCode"]
            assert bool(find_first_syntax_error(code, function_body=True)) == has_error
