"""`n8nwright backup`: export workflows, tags and data tables to a directory."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from n8nwright.cli.options import build_no_match_error, only_option, profile_option, resolve_instance_config
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.backup import history, storage
lazy from n8nwright.admin.backup.export import export_backup
lazy from n8nwright.admin.backup.model import format_count
lazy from n8nwright.cli import progress
lazy from n8nwright.server.process import interrupt_on_stop_signals


@click.command("backup")
@click.argument("directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--prune", is_flag=True, help="Go on even if half of the backup's workflows or tables are gone from n8n.")
@click.option("--published", is_flag=True, help="Write one graph for each workflow: the published one, if it has one.")
@click.option(
    "--rows", type=click.Choice(["all", "none"]), default="all", show_default=True, help="The data table rows to write."
)
@only_option
@profile_option
def command(
    directory: Path, prune: bool, published: bool, rows: str, only: tuple[str, ...], profile: str | None
) -> None:
    """Write all workflows, tags and data tables to DIR, as files that diff well.

    Credentials are named, and their secrets are never read. `n8nwright apply` reads the files back.

    \b
    Examples:
      n8nwright backup n8n-backup
      n8nwright backup orders --profile test --only "Orders*"
    """
    click.get_current_context().with_resource(interrupt_on_stop_signals())
    # Reject an unsuitable directory before the slow export.
    existing_files = storage.list_managed_files(directory, only)
    history.load_history(directory)
    backup = progress.run_with_admin_client(
        resolve_instance_config(profile),
        lambda n8n: export_backup(n8n, only, progress.report_progress, with_rows=rows == "all"),
    )
    if only and backup.is_empty and not existing_files:
        raise build_no_match_error(only)
    if published:
        backup = replace(backup, workflows=[workflow.drop_pending_draft() for workflow in backup.workflows])
    # The files that are about to be replaced may have been applied somewhere, unless they are damaged.
    previous_workflows = []
    with suppress(N8nwrightError):
        previous_workflows = storage.load_backup(directory).workflows if existing_files else []
    user_files = storage.find_user_files(directory, backup, existing_files)
    written, removed = storage.write_backup(directory, backup, only, prune, user_files)
    # A user's file lacks the instance's changes, so `apply` must still refuse to overwrite them.
    visible_workflows = [workflow for workflow in backup.workflows if workflow.key not in user_files]
    history.extend_history(directory, [*previous_workflows, *visible_workflows])
    for name in removed:
        click.echo(f"removed {name}")
    click.echo(
        f"{directory} holds {format_count(len(backup.workflows), 'workflow')}, "
        f"{format_count(len(backup.tags), 'tag')} and {format_count(len(backup.tables), 'data table')}. Files "
        f"written: {len(written)}, removed: {len(removed)}."
    )
    for key, file in user_files.items():
        hidden_file = directory / storage.build_workflow_path(key, is_hidden=True)
        click.echo(f"warning: `apply` reads workflow {key} from {file}. n8n's version is in {hidden_file}.", err=True)
    for omission in backup.omissions.values():
        click.echo(f"left out: {omission}. Their earlier files are kept.", err=True)
    for warning in backup.warnings:
        click.echo(f"warning: {warning}", err=True)
