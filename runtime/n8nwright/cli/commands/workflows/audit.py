"""`n8nwright audit`: review all workflows of an instance."""

from datetime import UTC, datetime
from pathlib import Path

import click

from n8nwright.cli.options import build_no_match_error, only_workflows_option, profile_option, resolve_instance_config
lazy from n8nwright.admin.audit_report.page import render_report
lazy from n8nwright.admin.backup.model import format_count, matches_name_patterns
lazy from n8nwright.cli import progress
lazy from n8nwright.common.paths import write_atomically
lazy from n8nwright.domain.audit.model import CHECKS
lazy from n8nwright.services.audit.run import AuditResult, audit_workflows
lazy from n8nwright.services.context import Context


@click.command("audit")
@click.option(
    "--html",
    "html_file",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a self-contained report, with the inventory and a picture of the dependencies.",
)
@only_workflows_option
@profile_option
def command(html_file: Path | None, only: tuple[str, ...], profile: str | None) -> None:
    """List what is broken, unsafe or removed in n8n 3 in all workflows, the most harmful first. Changes nothing.

    \b
    Examples:
      n8nwright audit
      n8nwright audit --html report.html --only "Orders*"
    """

    async def run_audit(context: Context) -> tuple[AuditResult, str | None]:
        catalog = await context.get_catalog()
        result = await audit_workflows(
            context.access, catalog, context.progress, matches_name=lambda name: matches_name_patterns(name, only)
        )
        result.notes += filter(None, [catalog.fallback_note])
        return result, await context.n8n.get_version()

    instance_config = resolve_instance_config(profile)
    result, n8n_version = progress.run_with_admin_context(instance_config, run_audit)
    if only and not result.records:
        raise build_no_match_error(only)
    _print_result(result)
    if html_file:
        page = render_report(result, instance_config.url, n8n_version, datetime.now(UTC))
        write_atomically(html_file, page.encode(errors="replace"))
        click.echo(f"Wrote {html_file}.")


def _print_result(result: AuditResult) -> None:
    for check, affected in result.affected_by_check.items():
        heading = f"{CHECKS[check].title} ({check}): {format_count(len(affected), 'workflow')}"
        click.echo(f"{click.style(heading, bold=True)}\n{CHECKS[check].fix}")
        for workflow in affected:
            progress.print_untrusted_line(f"  {workflow.record.id}  {workflow.record.name}")
            for finding in workflow.findings:
                location = f"'{finding.node_name}': " if finding.node_name else ""
                progress.print_untrusted_line(f"    {location}{finding.detail}{'' if finding.is_live else ' (draft)'}")
        click.echo()
    affected_ids = {workflow.record.id for affected in result.affected_by_check.values() for workflow in affected}
    click.echo(f"{format_count(len(result.records), 'workflow')} audited, {len(affected_ids)} with findings.")
    for note in result.notes:
        click.echo(f"note: {note}", err=True)
