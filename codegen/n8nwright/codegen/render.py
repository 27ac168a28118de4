"""Render the path and content of every generated file."""

import subprocess
import sys
import tempfile
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from n8nwright.codegen import reference_docs, request_templates
from n8nwright.codegen.catalog import render_release_catalog, render_tool_catalog
from n8nwright.codegen.management import ManagementSpec, read_management
from n8nwright.codegen.models import render_models
from n8nwright.codegen.openapi_extracts import read_versions
from n8nwright.codegen.removals import read_removals
from n8nwright.codegen.spec import Toolset, find_duplicate_names, read_toolsets
from n8nwright.errors import N8nwrightError
lazy from n8nwright.codegen.cli_reference import iter_commands
lazy from n8nwright.codegen.packages import render_package_files
lazy from n8nwright.domain.validation.codes import load_finding_codes

PACKAGE = Path("generated/n8nwright/generated")
_HEADER = '"""Made from spec/ by `nox -s generate`. Do not edit."""\n'

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters.update(
    request_arguments=request_templates.render_request_arguments,
    value_expression=request_templates.render_value_expression,
    rows=reference_docs.iter_rows,
    table_cell=reference_docs.escape_table_cell,
)


def read_spec(spec_directory: Path) -> tuple[list[Toolset], ManagementSpec]:
    """Return the toolsets and the management spec, or raise an error that lists every problem."""
    errors: list[str] = []
    toolsets, management = read_toolsets(spec_directory, errors), read_management(spec_directory, errors)
    if errors := errors + find_duplicate_names(toolsets + management.toolsets):
        raise N8nwrightError("The spec has errors:\n" + "\n".join(errors))
    return toolsets, management


def render_files(root: Path) -> dict[Path, str]:
    """Return the content of each generated file, keyed by its path relative to the checkout `root`."""
    toolsets, management = read_spec(root / "spec")
    all_toolsets, versions = toolsets + management.toolsets, read_versions(root / "spec")
    modules = {PACKAGE / directory / "__init__.py": "" for directory in ("", "inputs", "outputs", "handlers")}
    modules[PACKAGE / "versions.py"] = _render_template("versions.py", versions=versions)
    modules[PACKAGE / "removals.py"] = _render_template(
        "removals.py", removals=read_removals(root / "spec").model_dump()
    )
    modules[PACKAGE / "toolsets.py"] = _render_template("toolsets.py", toolsets=all_toolsets)
    for toolset in toolsets:
        modules |= _render_toolset_modules(toolset)
    for toolset in management.toolsets:
        modules[PACKAGE / "inputs" / f"{toolset.name}.py"] = _render_input_models(toolset)
        modules[PACKAGE / "handlers" / f"{toolset.name}.py"] = _render_template(
            "operations.py", toolset=toolset, management=management
        )
    return {
        **_format_modules({path: f"{_HEADER}\n{source}" for path, source in modules.items()}, root),
        **{PACKAGE / "catalog" / f"{toolset.name}.json": render_tool_catalog(toolset) for toolset in all_toolsets},
        PACKAGE / "releases.json": render_release_catalog(management),
        Path("docs/reference/management-tools.md"): _render_template(
            "management-tools.md", management=management, versions=versions
        ),
        Path("docs/reference/tools.md"): _render_template("tools.md", toolsets=toolsets),
    }


def render_runtime_pages(root: Path) -> dict[Path, str]:
    """Return the reference pages and packaging files that describe the runtime, if the checkout `root` has one.

    This imports the runtime, which imports generated code, so the files of `render_files` must be up to date.
    """
    if not (root / "runtime").is_dir():
        return {}
    return {
        Path("docs/reference/cli.md"): _render_template("cli.md", commands=list(iter_commands())),
        Path("docs/reference/findings.md"): _render_template("findings.md", codes=load_finding_codes()),
        **render_package_files(root),
    }


def find_stale_files(root: Path, files: dict[Path, str]) -> list[Path]:
    """Return the files that differ from the rendered `files`, and those that are no longer generated."""
    existing_files = [path.relative_to(root) for path in (root / PACKAGE).rglob("*") if path.suffix in {".py", ".json"}]
    stale = [
        path
        for path, text in files.items()
        if not (root / path).exists() or (root / path).read_bytes() != text.encode()
    ]
    return stale + [path for path in existing_files if path not in files]


def write_files(root: Path, files: dict[Path, str]) -> None:
    """Write the `files` that have changed, and delete those that are no longer generated."""
    for path in find_stale_files(root, files):
        if path in files:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(files[path].encode())
        else:
            (root / path).unlink()


def _render_template(template: str, **values: object) -> str:
    return _templates.get_template(f"{template}.jinja").render(values)


def _render_input_models(toolset: Toolset) -> str:
    return render_models([tool.input_schema for tool in toolset.tools], is_argument=True)


def _render_toolset_modules(toolset: Toolset) -> dict[Path, str]:
    functions = [name for tool in toolset.tools for name in (tool.handler, *tool.checks) if name]
    sources = {
        "inputs": _render_input_models(toolset),
        "outputs": render_models([tool.output_schema for tool in toolset.tools], is_argument=False),
        "handlers": _render_template(
            "handlers.py", toolset=toolset, modules=sorted({name.rpartition(".")[0] for name in functions})
        ),
    }
    return {PACKAGE / package / f"{toolset.name}.py": source for package, source in sources.items()}


def _format_modules(modules: dict[Path, str], root: Path) -> dict[Path, str]:
    with tempfile.TemporaryDirectory() as directory:
        for path, source in modules.items():
            Path(directory, path).parent.mkdir(parents=True, exist_ok=True)
            Path(directory, path).write_text(source, encoding="utf-8")
        for ruff_command in (["check", "--select=I,F401,UP", "--fix-only"], ["format"]):
            options = ["--quiet", "--no-cache", f"--config={root / 'pyproject.toml'}"]
            subprocess.run([sys.executable, "-m", "ruff", *ruff_command, *options, directory], check=True)
        return {path: Path(directory, path).read_text(encoding="utf-8") for path in modules}
