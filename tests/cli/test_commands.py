"""Tests of the `tools`, `call` and `demo` commands."""

import asyncio
import json
import subprocess
import sys

from n8nwright.cli.demo import run_demo
from tests.support.mcp_client import build_environment


def run_cli_process(*arguments, instance=None, stdin=None):
    command = [sys.executable, "-m", "n8nwright", *arguments]
    return subprocess.run(command, input=stdin, env=build_environment(instance), capture_output=True, encoding="utf-8")


def test_tools_stdout_and_output_file_have_same_catalog(tmp_path):
    output = run_cli_process("tools").stdout
    assert "search_workflows" in [tool["name"] for tool in json.loads(output)["tools"]]
    run_cli_process("tools", "-o", str(tmp_path / "tools.json"))
    assert (tmp_path / "tools.json").read_text(encoding="utf-8") == output


def test_call_prints_result_or_exits_1_on_error():
    result = run_cli_process("call", "get_sdk_reference", "-", stdin='\ufeff{"section": "import"}\r\n')
    assert (result.returncode, list(json.loads(result.stdout))) == (0, ["reference"])
    for arguments, cause in ((["search_workflows"], "N8N_URL"), (["search_nodes", "{oops"], "not JSON")):
        failure = run_cli_process("call", *arguments)
        assert (failure.returncode, failure.stdout) == (1, "")
        assert cause in failure.stderr
        assert "Traceback" not in failure.stderr


def test_demo_on_real_instance_prints_execution_output(newest_instance, capsys):
    asyncio.run(run_demo({"N8N_URL": newest_instance.url, "N8N_API_KEY": newest_instance.api_key}))
    assert 'gave {"total": 12}' in capsys.readouterr().out


def test_call_with_code_file_passes_its_text_as_code(catalog, tmp_path):
    code_path = tmp_path / "orders.ts"
    code_path.write_text(
        "export default workflow('id', 'Café')"
        ".add(trigger({type: 'n8n-nodes-base.manualTrigger', version: 1, config: {name: 'Start'}}));",
        encoding="utf-8",
    )
    assert json.loads(run_cli_process("call", "validate_workflow", "--code", str(code_path)).stdout)["valid"]
    conflict = run_cli_process("call", "validate_workflow", '{"code": ""}', "--code", str(code_path))
    assert "not both" in conflict.stderr
