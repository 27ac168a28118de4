"""Tests of `n8nwright check`."""

import json

import pytest
from click.testing import CliRunner

from n8nwright.cli.main import cli
from tests.domain.validation.builders import build_chain, build_node, build_request_node, build_set_node

VALID_WORKFLOW = build_chain(build_set_node("Größe 表"))
INVALID_WORKFLOW = build_chain(build_request_node(method="FETCH"))
SDK_CODE = "export default workflow('a', 'A').add(trigger({type: 'n8n-nodes-base.manualTriger', version: 1}))"


def run_check(*arguments):
    return CliRunner().invoke(cli, ["check", *map(str, arguments)], catch_exceptions=False)


def write_file(path, document, encoding="utf-8", newline="\n"):
    text = document if isinstance(document, str) else json.dumps(document, indent=4, ensure_ascii=False) + "\n"
    path.write_text(text, encoding=encoding, newline=newline)
    return path


def get_finding_codes(result):
    files = json.loads(result.stdout)["files"]
    return [[finding["code"] for finding in workflow["findings"]] for file in files for workflow in file["workflows"]]


def test_check_invalid_workflow_exits_1_and_names_node(tmp_path, catalog):
    assert run_check(write_file(tmp_path / "good.json", VALID_WORKFLOW)).exit_code == 0
    result = run_check(write_file(tmp_path / "bad.json", INVALID_WORKFLOW))
    assert result.exit_code == 1
    assert "invalid_option (node 'Get', method)" in result.stdout


def test_check_removed_node_fails_only_for_n8n3(tmp_path, catalog, monkeypatch):
    monkeypatch.setattr("n8nwright.services.catalog_loading.download._download_nearest_catalog", lambda *_: None)
    path = write_file(tmp_path / "old.json", build_chain(build_node("Old", "function")))
    results = [run_check(path, "--json", *options) for options in ((), ("--n8n", "3"))]
    assert [(result.exit_code, get_finding_codes(result)) for result in results] == [
        (0, [["removed_in_n8n3"]]),
        (1, [["removed_in_n8n3"]]),
    ]


def test_check_directory_reads_lists_and_sdk_files_and_skips_others(tmp_path):
    write_file(tmp_path / "a.json", [VALID_WORKFLOW, INVALID_WORKFLOW])
    write_file(tmp_path / "b.ts", SDK_CODE)
    write_file(tmp_path / "c.json", json.dumps(VALID_WORKFLOW)[:-9])
    write_file(tmp_path / "package.json", {"name": "x"})
    write_file(tmp_path / "script.js", "console.log(1)")
    assert get_finding_codes(run_check("--json", tmp_path)) == [
        [],
        ["invalid_option"],
        ["unknown_type"],
        ["unreadable_file"],
    ]


def test_check_directory_without_workflows_exits_1(tmp_path):
    result = run_check(tmp_path)
    assert (result.exit_code, "No workflow" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "document",
    [
        {"nodes": INVALID_WORKFLOW["nodes"], "connections": INVALID_WORKFLOW["connections"]},
        {"data": [INVALID_WORKFLOW]},
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_check_bom_utf16_or_wrapped_file_is_parsed(tmp_path, document, encoding):
    assert get_finding_codes(run_check("--json", write_file(tmp_path / "a.json", document, encoding, "\r\n"))) == [
        ["invalid_option"]
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("```json\n{}\n```", "Markdown"),
        ("// Mine\n{}", "comment"),
        ('{"nodes": [],\n}', "comma"),
        ('{"nodes": [NaN]}', "NaN"),
    ],
)
def test_check_invalid_json_reports_cause(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text, encoding="utf-8")
    result = run_check(tmp_path / "a.json")
    assert (result.exit_code, cause in result.stdout) == (1, True)


def test_check_fix_changes_only_invalid_value_and_prints_diff(tmp_path):
    path = write_file(tmp_path / "a.json", build_chain(build_set_node("表 {{ $json.a }}")), "utf-8-sig", "\r\n")
    expected = write_file(tmp_path / "b.json", build_chain(build_set_node("=表 {{ $json.a }}")), "utf-8-sig", "\r\n")
    result = run_check("--fix", path)
    assert path.read_bytes() == expected.read_bytes()
    assert '"value": "=表 {{ $json.a }}"' in result.stdout
    assert "0 errors, 0 warnings" in result.stdout


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\0" * 64,
        b"\xff\xd8\xff",
        b'{"name": "Orders", "nod',
        b'{"name": "A", "nodes": 3}',
        b'{"name": "A", "connections": {}}',
    ],
)
def test_check_directory_with_damaged_workflow_exits_1_and_names_it(tmp_path, content):
    write_file(tmp_path / "good.json", VALID_WORKFLOW)
    (tmp_path / "damaged.json").write_bytes(content)
    result = run_check(tmp_path)
    assert (result.exit_code, "damaged.json" in result.stdout) == (1, True)


def test_check_directory_with_dangling_symlink_exits_1(tmp_path):
    (tmp_path / "link.json").symlink_to(tmp_path / "missing.json")
    assert get_finding_codes(run_check("--json", tmp_path)) == [["unreadable_file"]]


def test_check_directory_with_other_json_exits_0(tmp_path):
    write_file(tmp_path / "good.json", VALID_WORKFLOW)
    write_file(tmp_path / "tsconfig.json", '// Comment\n{"compilerOptions": {},}')
    write_file(tmp_path / "package.json", {"name": "n8n-nodes-x", "n8n": {"nodes": ["dist/X.node.js"]}})
    write_file(tmp_path / "graph.json", {"name": "Graph", "nodes": [], "edges": []})
    write_file(tmp_path / "empty-list.json", [])
    assert get_finding_codes(run_check("--json", tmp_path)) == [[]]


def test_check_fix_inline_sub_workflow_leaves_file_unchanged(tmp_path):
    inline = json.dumps(build_chain(build_set_node("=Hello {{ $json.who }}")))
    path = write_file(
        tmp_path / "a.json", build_chain(build_node("Call", "executeWorkflow", source="parameter", workflowJson=inline))
    )
    original = path.read_bytes()
    assert get_finding_codes(run_check("--json", "--fix", path)) == [[]]
    assert path.read_bytes() == original
