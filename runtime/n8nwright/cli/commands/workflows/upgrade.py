"""`n8nwright upgrade`: rewrite the nodes that n8n 3 removes."""

import sys
from collections import Counter
from collections.abc import Collection
from pathlib import Path

import click
from click.core import ParameterSource

from n8nwright.cli.options import build_no_match_error, only_workflows_option, profile_option, resolve_instance_config
lazy from n8nwright.admin.upgrade.files import upgrade_files
lazy from n8nwright.admin.upgrade.instance import list_outdated_workflows, upgrade_workflows
lazy from n8nwright.admin.upgrade.report import UpgradeReport
lazy from n8nwright.cli import progress
lazy from n8nwright.common.concurrency import wait_for_cleanup
lazy from n8nwright.domain.redaction import redact_secrets
lazy from n8nwright.server.process import interrupt_on_stop_signals
lazy from n8nwright.services.context import Context


@click.command("upgrade")
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@only_workflows_option
@click.option("--publish", is_flag=True, help="Publish the drafts whose replays are identical.")
@click.option(
    "--runs",
    type=click.IntRange(1, 100),
    default=10,
    show_default=True,
    help="How many recent executions of each workflow to replay. Each uses two or three executions of a paid plan.",
)
@profile_option
def command(files: tuple[Path, ...], only: tuple[str, ...], publish: bool, runs: int, profile: str | None) -> None:
    """Rewrite the nodes that n8n 3 removes, in the drafts of an instance or in JSON FILES and their directories.

    On an instance, recent executions are replayed against each draft, which is then reported as identical, different
    or not covered. Exits 1 if a workflow is different or failed.

    \b
    Examples:
      n8nwright upgrade --only "Orders*"
      n8nwright upgrade --publish
      n8nwright upgrade workflows/
    """
    click_context, reports = click.get_current_context(), []

    async def upgrade_instance(context: Context) -> None:
        names_by_id, match_count = await list_outdated_workflows(context, only)
        if only and not match_count:
            raise build_no_match_error(only)
        try:
            async for report in upgrade_workflows(context, names_by_id, runs, should_publish=publish):
                reports.append(report)
                _print_report(report, context.n8n.secrets)
        finally:
            await wait_for_cleanup()

    if files:
        for name in ("publish", "runs", "profile"):
            if click_context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
                raise click.UsageError(f"--{name} is for an instance, and cannot be combined with FILES.")
        for report in upgrade_files(files, only):
            reports.append(report)
            _print_report(report, ())
    else:
        click_context.with_resource(interrupt_on_stop_signals())
        progress.run_with_admin_context(resolve_instance_config(profile), upgrade_instance)
    counts = Counter(report.verdict for report in reports)
    totals = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    published = "" if files else f"Published: {sum(report.is_published for report in reports)}. "
    click.echo(
        f"Workflows: {totals}. {published}"
        f"Nodes left to replace by hand: {sum(len(report.skipped) for report in reports)}."
        if reports
        else "No workflow uses anything that n8n 3 removes."
    )
    sys.exit(1 if counts["different"] or counts["failed"] else 0)


def _print_report(report: UpgradeReport, known_secrets: Collection[str]) -> None:
    lines = [
        f"{report.verdict}: {report.name} ({report.source})",
        *(
            f"  '{node.name}' becomes {node.new_type} {node.new_version}. {node.note}".rstrip()
            for node in report.upgraded
        ),
        *(f"  '{node.name}' is left to you. {node.reason}" for node in report.skipped),
        *(f"  {detail}" for detail in report.details),
    ]
    for line in redact_secrets(lines, known_secrets):
        progress.print_untrusted_line(line)
