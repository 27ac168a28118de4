"""Tests of code generation from the spec. `nox -s lint` checks that the project's own generated code is current."""

import re
import shutil

import pytest
from click.testing import CliRunner

from n8nwright.codegen.__main__ import main
from n8nwright.codegen.render import PACKAGE
from tests.support.checkout import GREETING_TOOLSET, ROOT, read_files, run_module

HANDLERS = """
from n8nwright.generated.inputs import greeting as inputs
from n8nwright.generated.outputs import greeting as outputs
from n8nwright.services.context import Context

async def right(context: Context, arguments: inputs.RightInput) -> outputs.RightOutput:
    return {"text": arguments.name}

async def takes_text(context: Context, arguments: str) -> outputs.TakesTextOutput:
    return {"text": arguments}

async def gives_text(context: Context, arguments: inputs.GivesTextInput) -> str:
    return arguments.name
"""
# The minimal modules that a stub imports, so that mypy does not read the whole runtime.
RUNTIME_SOURCES = {"greeting.py": HANDLERS, "context.py": "class Context: ..."}


def run_codegen(*options):
    return CliRunner().invoke(main, options)


def replace_in_file(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_codegen_other_process_and_directory_produces_identical_files(checkout):
    before = read_files(checkout)
    for directory in ("generated", "docs"):
        shutil.rmtree(checkout / directory)
    result = run_module(checkout, "n8nwright.codegen", PYTHONHASHSEED="7", LC_ALL="C", TZ="Asia/Seoul")
    assert result.returncode == 0, result.stderr
    assert read_files(checkout) == before


def test_codegen_check_lists_stale_files_and_writes_nothing(checkout):
    assert run_codegen("--check").exit_code == 0
    replace_in_file(checkout / "spec/tools/greeting.yaml", "Greet someone.", "Say hello.")
    replace_in_file(checkout / PACKAGE / "inputs/n8n_notes.py", "min_length=1", "min_length=2")
    (checkout / PACKAGE / "versions.py").unlink()
    (checkout / PACKAGE / "handlers/gone.py").touch()
    before, result = read_files(checkout), run_codegen("--check")
    assert (result.exit_code, read_files(checkout)) == (1, before)
    assert all(
        name in result.output for name in ("greeting.json", "tools.md", "n8n_notes.py", "versions.py", "gone.py")
    )
    assert run_codegen().exit_code == run_codegen("--check").exit_code == 0
    assert not (checkout / PACKAGE / "handlers/gone.py").exists()


@pytest.mark.parametrize(
    ("file", "old", "new", "expected_error"),
    [
        ("tools/greeting.yaml", "    handler: greeting.greet\n", "", "greet: needs either `handler` or `request`"),
        ("tools/greeting.yaml", "risk: read", "risk: none", "greeting.yaml: tools.0.risk"),
        ("tools/greeting.yaml", "name: greet", "name: n8n_notes_get", "n8n_notes_get: described 2 times"),
        ("management.yaml", "POST /notes:", "POST /notez:", "POST /notez: no release has this operation"),
        ("management.yaml", "verb: create,", "verb: create, omit: [titel],", "n8n_notes_create: has no field titel"),
        ("management.yaml", "verb: create,", "verb: create, secret: [a],", "POST /notes.OperationEntry.secret"),
    ],
)
def test_codegen_invalid_spec_reports_error_and_writes_nothing(checkout, file, old, new, expected_error):
    replace_in_file(checkout / "spec" / file, old, new)
    before, result = read_files(checkout), run_codegen()
    assert (result.exit_code, read_files(checkout)) == (1, before)
    assert expected_error in result.output


def test_generated_stub_missing_or_mistyped_handler_fails_mypy(checkout):
    head, start, tool = GREETING_TOOLSET.partition("  - ")
    tools = [start + tool.replace("greet\n", f"{name}\n") for name in ("right", "takes_text", "gives_text", "unbound")]
    (checkout / "spec/tools/greeting.yaml").write_text(head + "".join(tools), encoding="utf-8")
    assert run_codegen().exit_code == 0
    directory = checkout / "runtime/n8nwright/tools"
    directory.mkdir(parents=True)
    shutil.copy(ROOT / "runtime/n8nwright/tools/binding.py", directory)
    for name, source in RUNTIME_SOURCES.items():
        (directory / name).write_text(source, encoding="utf-8")
    stubs = PACKAGE / "handlers/greeting.py"
    result = run_module(checkout, "mypy", str(stubs), PYTHONPATH="")
    lines = stubs.read_text(encoding="utf-8").splitlines()
    failed_stubs = {lines[int(number) - 1].partition(":")[0] for number in re.findall(r":(\d+): error:", result.stdout)}
    assert (result.returncode, failed_stubs) == (1, {"takes_text", "gives_text", "unbound"}), result.stdout
