"""`n8nwright test`: record and run saved tests."""

import sys
from collections import Counter
from pathlib import Path

import click

from n8nwright.cli.options import profile_option, resolve_instance_config
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.backup.model import format_count
lazy from n8nwright.admin.saved_tests.case_file import list_case_paths
lazy from n8nwright.admin.saved_tests.junit import format_junit
lazy from n8nwright.admin.saved_tests.recording import record_case
lazy from n8nwright.admin.saved_tests.suite import CaseReport, SuiteRun
lazy from n8nwright.cli import progress
lazy from n8nwright.common.paths import write_atomically
lazy from n8nwright.services.context import Context
lazy from n8nwright.services.workflows.copies import delete_orphaned_copies


@click.command("test")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--record", "execution_id", metavar="EXECUTION_ID", help="Write this execution to DIR as a case file.")
@click.option("--update", is_flag=True, help="Accept the new results: rewrite `expect` in each case that differs.")
@click.option(
    "--junit",
    "junit_file",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the results to this file, as JUnit XML.",
)
@profile_option
def command(
    directory: Path, execution_id: str | None, update: bool, junit_file: Path | None, profile: str | None
) -> None:
    """Run saved tests against the drafts in n8n, with every call to a service mocked. Exits 1 on a failure.

    DIR is a directory of YAML case files, or one such file.

    \b
    Examples:
      n8nwright test --record 4711 tests/
      n8nwright test tests/ --junit tests.xml
      n8nwright test tests/ --update
    """
    if execution_id is not None:
        if update or junit_file or directory.is_file():
            raise click.UsageError("--record takes a directory, and neither --update nor --junit.")
        path, warnings = progress.run_with_admin_context(
            resolve_instance_config(profile), lambda context: record_case(context, execution_id, directory)
        )
        for warning in warnings:
            click.echo(f"warning: {warning}", err=True)
        click.echo(f"Wrote {path}. Secrets are redacted, and personal data is not: read it before you commit it.")
        return
    if not directory.exists() or not (paths := list_case_paths(directory)):
        raise N8nwrightError(f"No case file is in {directory}. `n8nwright test --record EXECUTION_ID DIR` writes one.")

    async def run_suite(context: Context) -> SuiteRun:
        await delete_orphaned_copies(context.n8n)
        suite = SuiteRun(context, lambda report: _print_report(report, f"{len(suite.reports)}/{len(paths)}"), update)
        await suite.run_files(paths)
        return suite

    suite = progress.run_with_admin_context(resolve_instance_config(profile), run_suite)
    for workflow_name, keys in suite.unreached_keys.items():
        if keys:
            progress.print_untrusted_line(f"No case of '{workflow_name}' reached: {', '.join(keys)}")
    counts = Counter(report.status for report in suite.reports)
    totals = [f"{counts['passed']} passed", f"{counts['updated']} updated" if update else f"{counts['failed']} failed"]
    click.echo(f"{format_count(len(paths), 'case')}: {', '.join(totals)}, {format_count(counts['error'], 'error')}.")
    if junit_file:
        write_atomically(junit_file, format_junit(suite.reports), 0o644)
    sys.exit(1 if counts["failed"] or counts["error"] else 0)


def _print_report(report: CaseReport, position: str) -> None:
    progress.print_untrusted_line(f"[{position}] {report.status:7} {report.path}")
    for line in report.detail.splitlines():
        progress.print_untrusted_line(f"    {line}")
