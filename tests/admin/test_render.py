"""Tests of `n8nwright render` with files. tests/server/test_canvas.py covers workflow ids."""

import json

import pytest

from tests.tools.offline.workflows import WEBHOOK_NODE, build_workflow

SDK_CODE = """
const start = trigger({type: 'n8n-nodes-base.manualTrigger', version: 1, config: {name: 'Start'}});
export default workflow('id', 'Orders').add(start);
"""


def test_render_json_files_writes_diff(run_cli, tmp_path):
    old_file, new_file, output_file = (tmp_path / name for name in ("old.json", "new.json", "diff.svg"))
    old_file.write_text(json.dumps(build_workflow(nodes=[WEBHOOK_NODE])), "utf-8")
    new_file.write_text(json.dumps(build_workflow()), "utf-8")
    run_cli("render", new_file, "--from", old_file, "--theme", "dark", "-o", output_file)
    svg = output_file.read_text("utf-8")
    assert "Changes since old.json · 1 added" in svg
    assert 'class="canvas dark"' in svg


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_render_sdk_file_prints_svg(run_cli, tmp_path, encoding):
    (file := tmp_path / "orders.js").write_text(SDK_CODE, encoding)
    assert ">Start</text>" in run_cli("render", file)


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b'{"name": "package"}', "not a workflow"),
        (b'{"nodes": [{"name": "A"}]}', "nodes[0].type: Field required"),
        (b'{"nodes": [], "connections": {"A": 1}}', "connections.A"),
        (b"{\xff}", "utf-8"),
    ],
)
def test_render_malformed_file_names_cause_and_writes_nothing(run_cli, tmp_path, content, expected_message):
    (file := tmp_path / "workflow.json").write_bytes(content)
    assert expected_message in run_cli("render", file, "-o", tmp_path / "out.svg", exit_code=1)
    assert not (tmp_path / "out.svg").exists()


def test_render_workflow_name_asks_for_file_or_id(run_cli):
    assert "'Order total' is neither a file nor a workflow id" in run_cli("render", "Order total", exit_code=2)


def test_render_output_without_svg_suffix_is_refused(run_cli, tmp_path):
    (file := tmp_path / "orders.js").write_text(SDK_CODE, "utf-8")
    assert "must end in .svg" in run_cli("render", file, "-o", file, exit_code=2)
    assert file.read_text("utf-8") == SDK_CODE
