"""Tests of the SDK interpreter's resource limits, and fuzz tests."""

# ruff: noqa: SIM905
import contextlib
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright import limits
from n8nwright.domain.javascript import parser
from n8nwright.domain.sdk.program import read_program
from n8nwright.errors import LimitExceededError
from tests.domain.sdk.cases import CONNECTION_CASES, VALUE_CASES
from tests.domain.sdk.graphs import build_program, build_value_program, evaluate_expression

NODE = "node({ type: 'x.y', version: 1 })"


def build_constant_chain(initial_value, step_template, step_count=60):
    """Return declarations of `v0` to `vN`, where `#` in `step_template` stands for the previous constant."""
    return f"const v0 = {initial_value};" + "".join(
        f"const v{n + 1} = {step_template.replace('#', f'v{n}')};" for n in range(step_count)
    )


OVER_LIMIT_CASES = {
    "size": ("2 MB", "//" + "é" * limits.MEGABYTE),
    "lists": ("nesting", build_value_program("[" * 201 + "]" * 201)),
    "operators": ("nesting", build_value_program("!" * 5000 + "1")),
    "unclosed": ("nesting", "(" * limits.MEGABYTE),
    "json": ("nesting", '{"nodes": ' + "[" * 201 + "]" * 201 + "}"),
    "deeper json": ("nesting", "[" * 100_000),
    "depth by constants": ("nesting", build_value_program("v1000", build_constant_chain("1", "[#]", 1000))),
    "cycle": ("nesting", build_value_program("o", "const o = {}; o.o = o;")),
    "nodes": ("2,000 nodes", build_program("WF" + f".to({NODE})" * 2001)),
    "json nodes": ("2,000 nodes", json.dumps({"nodes": [{}] * 2001})),
    "repeat": ("16 MB", build_value_program("'x'.repeat(1e12)")),
    "doubled text": ("16 MB", build_constant_chain("'x'", "# + #")),
    "doubled template": ("16 MB", build_constant_chain("'x'", "`${#}${#}`")),
    "doubled list": ("16 MB", build_value_program("v60", build_constant_chain("1", "[#, #]"))),
    "list as text": ("16 MB", build_constant_chain("1", "[#, #]") + "v60 + ''"),
    "list as count": ("16 MB", build_constant_chain("1", "[#, #]") + "'x'.repeat(v60)"),
    "spread": ("16 MB", build_constant_chain("[1]", "[...#, ...#]")),
    "escapes": ("16 MB", build_constant_chain("'\"'", "JSON.stringify(#)")),
    "far index": ("16 MB", "const list = []; list[99999999999] = 1"),
}


@pytest.mark.parametrize("case", OVER_LIMIT_CASES)
def test_sdk_program_over_limit_error_names_limit(case):
    limit, code = OVER_LIMIT_CASES[case]
    with pytest.raises(LimitExceededError, match=limit):
        read_program(code)


def test_sdk_slow_parse_times_out(monkeypatch):
    monkeypatch.setattr(parser, "_PARSE_TIMEOUT_SECONDS", 0.05)
    with pytest.raises(LimitExceededError, match="unclosed"):
        read_program("/* " * 600_000)


def test_sdk_long_chains_and_sums_do_not_count_as_nesting():
    assert len(read_program(build_program("WF" + f".to({NODE})" * 2000)).workflow["nodes"]) == 2000
    assert (
        len(read_program(build_program(f"WF.add({NODE}" + f".to({NODE})" * 1999 + ")")).workflow["connections"]) == 1999
    )
    assert evaluate_expression("'x'" + " + 'x'" * 4999) == "x" * 5000


def test_sdk_deep_and_doubled_chains_within_limits_are_accepted():
    assert len(read_program(build_program("WF.add(" + f"{NODE}.to(" * 190 + NODE + ")" * 191)).workflow["nodes"]) == 191
    assert (
        len(read_program(build_program(build_constant_chain(NODE, "#.to(#)", 500) + "WF.add(v500)")).workflow["nodes"])
        == 1
    )


def assert_parses_or_exceeds_limit(code):
    with contextlib.suppress(LimitExceededError):
        result = read_program(code)
        assert result.workflow or result.findings[0].severity == "error"
        assert all(finding.line >= 1 and finding.column >= 1 for finding in result.findings)
        json.dumps(result.workflow, allow_nan=False)


ATOMS = """a b check route loop join workflow('i','n') null undefined NaN Infinity 0 1 -1 1.5 1e999 '' 'x' '=' true
[] {} JSON node a.config a.input(1) a.output(1) sticky('x') newCredential('x')""".split()
FUNCTIONS = """workflow node trigger tool ifElse splitInBatches nextBatch sticky newCredential placeholder expr nodeJson
fromAi JSON.stringify""".split()
METHODS = (
    "add to input output onError onTrue onFalse onCase onDone onEachBatch connect group repeat trim toJSON".split()
)
KEYS = """type version config name parameters credentials subnodes model tools id position pinData nodes connections
mode value settings done each _exact head tail length main error""".split()
OPERATORS = "+ - / % ** == < && ??".split()


def generate_expression(random, depth):
    def generate_operand():
        return generate_expression(random, depth - 1)

    def generate_arguments():
        return ", ".join(generate_operand() for _ in range(random.randint(0, 4)))

    generators = [
        lambda: f"{random.choice(FUNCTIONS)}({generate_arguments()})",
        lambda: f"({generate_operand()}).{random.choice(METHODS)}({generate_arguments()})",
        lambda: f"{random.choice(ATOMS[:7])}.{random.choice(METHODS)}({generate_arguments()})",
        lambda: f"[{generate_arguments()}]",
        lambda: f"({{ {random.choice(KEYS)}: {generate_operand()}, {random.choice(KEYS)}: {generate_operand()} }})",
        lambda: f"({generate_operand()} {random.choice(OPERATORS)} {generate_operand()})",
        lambda: f"({generate_operand()}).{random.choice(KEYS)}",
        lambda: f"(a.config.{random.choice(KEYS)} = {generate_operand()})",
        lambda: f"`${{{generate_operand()}}}`",
    ]
    return random.choice(generators)() if depth and random.random() < 0.7 else random.choice(ATOMS)


def generate_program(random):
    template = random.choice(
        ["WF.add(a).to(%s)", "%s; WF.add(a)", "export default %s", "a.config.parameters = { x: %s }; WF.add(a)"]
    )
    return build_program(template % generate_expression(random, random.randint(1, 3)))


SAMPLES = [build_value_program(code) for code, _ in VALUE_CASES] + [build_program(body) for body, _ in CONNECTION_CASES]
MUTATION_TOKENS = [
    *"()[]{}'\"`\\,;.:\n\r\0é\ud800",
    "${",
    "/*",
    "//",
    "...",
    "?.",
    "=>",
    "\\n",
    "const ",
    "export ",
    "import ",
]


def generate_mutated_program(random):
    tokens = re.findall(r"\w+|.", random.choice(SAMPLES), re.S)
    for _ in range(random.randint(1, 3)):
        index = random.randrange(len(tokens))
        tokens[index : index + random.randint(0, 2)] = [random.choice(MUTATION_TOKENS + tokens)] * random.randint(0, 2)
    return "".join(tokens)


@pytest.mark.parametrize("generate_code", [generate_program, generate_mutated_program])
@settings(derandomize=True, max_examples=60, deadline=None)
@given(random=st.randoms(use_true_random=True))
def test_sdk_any_program_does_not_crash(generate_code, random):
    for _ in range(40):
        assert_parses_or_exceeds_limit(generate_code(random))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.recursive(
        st.none() | st.integers() | st.floats() | st.sampled_from(KEYS),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "main", "error"]), inner),
        max_leaves=8,
    )
)
def test_sdk_any_json_does_not_crash(value):
    assert_parses_or_exceeds_limit(json.dumps({"nodes": [value, {"name": "a"}], "connections": {"a": value}}))
