"""`n8nwright check`: validate workflow files, interactively or in CI."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from n8nwright.errors import N8nwrightError
from n8nwright.generated.versions import NEWEST
lazy from n8nwright.admin.backup import storage
lazy from n8nwright.admin.backup.environments import ENVIRONMENTS_FILE, load_environments
lazy from n8nwright.admin.sarif import build_sarif_log
lazy from n8nwright.admin.workflow_files import FileReport, WorkflowReport, check_file, iter_workflow_files
lazy from n8nwright.common.json_values import JsonObject
lazy from n8nwright.domain.workflow.findings import Finding, filter_errors
lazy from n8nwright.services.catalog_loading.download import load_npm_catalog

_SEVERITY_COLORS = {"error": "red", "warning": "yellow", "setup": "cyan"}


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--n8n", "version", default=NEWEST, show_default=True, metavar="VERSION", help="The n8n to check for.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--fix", is_flag=True, help="In JSON files, apply the repairs that are unambiguous.")
@click.option(
    "--sarif",
    "sarif_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the findings to this file, as SARIF.",
)
def command(files: tuple[Path, ...], version: str, as_json: bool, fix: bool, sarif_file: Path | None) -> None:
    """Check exported workflows, SDK files and backups, or directories of them. Needs no n8n. Exits 1 on errors.

    \b
    Examples:
      n8nwright check workflows/
      n8nwright check order.json --fix
      n8nwright check workflows/ --n8n 3
    """
    paths = dict.fromkeys(
        path for argument in files for path in (iter_workflow_files(argument) if argument.is_dir() else [argument])
    )
    if not paths:
        raise N8nwrightError(f"No workflow JSON or SDK file is in {', '.join(map(str, files))}.")
    version = f"{version}.0.0" if version.isdecimal() else version
    catalog = load_npm_catalog(version, lambda message: click.echo(message, err=True))
    reports = [check_file(path, catalog, fix) for path in paths]
    failed_paths = [report.path for report in reports if any(filter_errors(item.findings) for item in report.workflows)]
    # An argument such as the root of a repository can be above the directories that `apply` gets.
    roots = [argument for argument in files if argument.is_dir()]
    directories = {*roots, *(parent for path in paths for parent in path.parents)}
    directory_reports = [
        report
        for directory in sorted(directories)
        if any(map(directory.is_relative_to, roots))
        for report in _check_directory(directory, failed_paths)
    ]
    workflow_count = sum(len(report.workflows) for report in reports)
    reports += directory_reports
    if sarif_file:
        sarif_file.parent.mkdir(parents=True, exist_ok=True)
        sarif_file.write_text(json.dumps(build_sarif_log(reports), indent=2), encoding="utf-8")
    findings = [
        finding for report in reports for workflow_report in report.workflows for finding in workflow_report.findings
    ]
    counts = Counter(finding.severity for finding in findings)

    if as_json:
        serialized_reports = [_serialize_report(report) for report in reports]
        click.echo(json.dumps({"valid": not counts["error"], "n8n": catalog.n8n_version, "files": serialized_reports}))
    else:
        for report in reports:
            _print_report(report)
        totals = ((workflow_count, "workflow"), (counts["error"], "error"), (counts["warning"], "warning"))
        summary = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for count, noun in totals)
        click.echo(f"{summary}, {counts['setup']} to set up.")
        repairable_count = sum(bool(finding.repair) for finding in findings)
        if repairable_count and not fix:
            click.echo(f"{repairable_count} can be repaired with --fix, if in a JSON file.")
    sys.exit(1 if counts["error"] else 0)


def _check_directory(directory: Path, failed_paths: list[Path]) -> Iterator[FileReport]:
    """Yield a report if `apply` would reject the environments file or the backup in `directory`."""
    file = directory / ENVIRONMENTS_FILE
    try:
        load_environments(file)
        file = directory / storage.MANIFEST_FILE
        # A damaged workflow file has its own report.
        if file.exists() and not any(path.is_relative_to(directory) for path in failed_paths):
            storage.load_backup(directory)
    except N8nwrightError as error:
        yield FileReport(file, [WorkflowReport(None, [Finding("unreadable_file", "error", str(error))])])


def _print_line(text: str) -> None:
    # JSON can contain a lone surrogate, which cannot be encoded for a terminal.
    click.echo(text.encode("utf-8", "backslashreplace").decode("utf-8"))


def _print_report(report: FileReport) -> None:
    if report.diff:
        _print_line(report.diff)
    for number, (name, findings) in enumerate(report.workflows, 1):
        if findings:
            workflow_label = f", workflow {number}{f' ({name})' if name else ''}" if len(report.workflows) > 1 else ""
            _print_line(click.style(f"{report.path}{workflow_label}", bold=True))
        for finding in findings:
            _print_line(f"  {click.style(f'{finding.severity:7}', fg=_SEVERITY_COLORS[finding.severity])} {finding}")


def _serialize_report(report: FileReport) -> JsonObject:
    def serialize_finding(finding: Finding) -> JsonObject:
        fields = {
            "severity": finding.severity,
            "code": finding.code,
            "message": finding.message,
            "nodeName": finding.node_name,
            "parameterPath": finding.parameter_path,
            "line": finding.line,
            "column": finding.column,
        }
        return {key: value for key, value in fields.items() if value is not None}

    workflows = [
        {
            "name": name,
            "valid": all(finding.severity != "error" for finding in findings),
            "findings": list(map(serialize_finding, findings)),
        }
        for name, findings in report.workflows
    ]
    return {"path": str(report.path), "workflows": workflows} | ({"diff": report.diff} if report.diff else {})
