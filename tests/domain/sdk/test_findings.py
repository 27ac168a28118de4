"""Tests of the findings that the SDK interpreter reports."""

import pytest

from n8nwright.domain.sdk.program import read_program
from tests.domain.sdk.graphs import build_program


@pytest.mark.parametrize(
    ("code", "finding_code", "location", "expected_hint"),
    [
        ("let a = 1", "unsupported_syntax", (1, 1), "const"),
        ("const f = () => 1", "unsupported_syntax", (1, 11), "cannot define functions"),
        ("const a = 1;\nconst a = 2", "syntax_error", (2, 7), "another name"),
        ("const a = { b: 1,, c: 2 }", "syntax_error", (1, 18), "comma"),
        ("const a: string = ''", "syntax_error", (1, 7), "remove the types"),
        ("const node = 1", "reserved_name", (1, 7), "nodeNode"),
        ("const é = 'ü'; $json.a", "unknown_name", (1, 16), "expr("),
        ("const a = ['$('A') it's', b]", "unknown_name", (1, 27), "const"),
        ("const a = b; const b = 1", "unknown_name", (1, 11), "Move its const"),
        ("const a = `${item.x}`", "unknown_name", (1, 14), "\\${"),
        ("[1].map(x => x)", "invalid_call", (1, 5), "Code node"),
        ("workflow('a', 'b').then(1)", "invalid_call", (1, 20), ".to("),
        ("'a'.constructor", "unsupported_syntax", (1, 5), "not part"),
        ('\nnode("n8n-nodes-base.noOp", {})', "invalid_call", (2, 1), "node({ type: 'n8n-nodes-base.noOp', version"),
        ("Here:\n```js\nworkflow('a', 'b')\n```", "syntax_error", (2, 1), "Markdown"),
        ('{\n"nodes": [1 2]}', "syntax_error", (2, 13), "commas"),
        ("", "no_workflow", (1, 1), "export default"),
    ],
)
def test_sdk_invalid_program_reports_location_and_hint(code, finding_code, location, expected_hint):
    result = read_program(code)
    [finding] = result.findings
    assert (result.workflow, finding.severity, finding.code) == (None, "error", finding_code)
    assert (finding.line, finding.column) == location
    assert expected_hint in finding.message


@pytest.mark.parametrize(
    ("body", "severity", "node_name", "expected_text"),
    [
        ("WF.add(check.onTrue(a).onTrue(b))", "error", "check", "'a' is lost"),
        ("WF.add(loop.onDone(a).onDone(b))", "error", "loop", "'a' is lost"),
        ("check.onTrue(a); WF.add(check)", "error", "check", "inside .to()"),
        ("WF.add(check.onFalse(a).to(b))", "error", "check", "'a'"),
        ("WF.add(a).to(b, c)", "error", "c", "one target"),
        ("WF.add(a).add(sticky('x')).to(b)", "error", "Sticky Note", "never runs"),
        ("a.config.subnodes = { languageModel: b }; WF.add(a)", "error", "a", "'model'"),
        ("WF.add(node({ type: 'x.code', version: 2, config: { jsCode: '' } }))", "error", "Code", "config.parameters"),
        ("WF.add(node({ type: 'x.code', version: 2, parameters: {} }))", "error", "Code", "into config"),
        ("WF.add(node({ type: 'x.code', typeVersion: 2 }))", "error", "Code", "Call it version"),
        ("a.config.paramters = {}; WF.add(a)", "error", "a", "'parameters'"),
        ("WF.add(trigger({ type: 'x.go', version: 1 })).group('G', [])", "error", None, "no node"),
        ("const t = trigger({ type: 'x.go', version: 1 }); WF.add(t).group('G', [t])", "error", "Go", "trigger"),
        ("WF.add(a).to(b).to(c).to(d).group('G', [b, d])", "error", "b", "entered at one node"),
        ("WF.add(a).add(b).group('G', [a, b])", "error", "b", "connected"),
        ("a.config.subnodes = { model: b }; WF.add(a).group('G', [a])", "error", "b", "sub-nodes"),
        ("WF.add(a).group('G', [a]).group('H', [a])", "error", "a", "another group"),
        ("WF.add(check.onTrue(a).onFalse(b)).to(c)", "warning", "check", "true output"),
        ("WF.add(check).onTrue(a).onFalse(b).to(c)", "warning", "check", "true output"),
        ("WF.add(a.to(check.onTrue(b))).to(c)", "warning", "check", "from nothing"),
        ("WF.add(a.onError(b).to(c).onError(d))", "warning", "a", "not to 'c'"),
        ("WF.add(a.to([b, c]).to(d))", "warning", "c", "'c' alone"),
        ("WF.add(a.to([b, c])).to(d)", "warning", "c", "'c' alone"),
        ("WF.add(route).to([b, c]).to(d)", "warning", "c", "'c' alone"),
        ("WF.add([a, b]).to(c)", "warning", "b", "for each"),
        ("a; WF.add(b)", "warning", "a", "not in the workflow"),
        ("WF.add(node({ type: 'x.code' }))", "warning", "Code", "no version"),
        ("a.config.description = 'x'; WF.add(a)", "warning", "a", "lost"),
        ("WF.add(a); a", "warning", None, "after `export default`"),
    ],
)
def test_sdk_defect_that_n8n_ignores_is_reported(body, severity, node_name, expected_text):
    result = read_program(build_program(body))
    [finding] = result.findings
    assert result.workflow
    assert (finding.severity, finding.node_name) == (severity, node_name)
    assert expected_text in finding.message
    assert finding.line and finding.column
