"""Tests of help, shell completion and error handling."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from n8nwright.admin.profiles import store
from n8nwright.cli.main import cli


def test_help_imports_no_heavy_modules():
    probe = (
        "import json, sys; before = set(sys.modules); from n8nwright.cli.main import cli;"
        "cli(['--help'], standalone_mode=False); print(json.dumps(list(set(sys.modules) - before)))"
    )
    output = subprocess.run([sys.executable, "-c", probe], capture_output=True, check=True).stdout
    packages = {name.partition(".")[0] for name in json.loads(output.splitlines()[-1])}
    # `_missing_stdlib_info` is in the standard library, but not in `sys.stdlib_module_names`.
    assert packages - {*sys.stdlib_module_names, "_missing_stdlib_info"} <= {"click", "colorama", "n8nwright"}
    assert not packages & {"asyncio", "ssl", "sqlite3"}


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_help_of_each_command_includes_example(run_cli, name):
    assert run_cli(name, "--help").count(f"n8nwright {name}") > 1


def test_cli_misspelled_command_suggests_closest_match(run_cli):
    assert "Did you mean 'doctor'?" in run_cli("dcotor", exit_code=2)


def test_cli_unexpected_error_has_traceback_only_in_debug_mode(monkeypatch):
    monkeypatch.setattr(store, "read_text", lambda _: 1 / 0)
    result = CliRunner().invoke(cli, ["profiles"], catch_exceptions=False)
    assert (result.exit_code, "ZeroDivisionError" in result.stderr) == (1, True)
    with pytest.raises(ZeroDivisionError):
        CliRunner().invoke(cli, ["profiles"], env={"N8NWRIGHT_DEBUG": "1"}, catch_exceptions=False)


@pytest.mark.parametrize(
    ("command_line", "expected"),
    [("log", ["login", "logout"]), ("use p", ["prod"]), ("serve --profile d", ["dev"]), ("host cu", ["cursor"])],
)
def test_completion_suggests_commands_choices_and_profiles(sample_profiles, run_cli, command_line, expected):
    assert "_N8NWRIGHT_COMPLETE=zsh_complete" in run_cli("completion", "zsh")
    environment = {"_N8NWRIGHT_COMPLETE": "bash_complete", "COMP_WORDS": f"n8nwright {command_line}"}
    result = CliRunner().invoke(
        cli, env=environment | {"COMP_CWORD": str(len(command_line.split()))}, prog_name="n8nwright"
    )
    assert result.output.split() == [f"plain,{word}" for word in expected]
