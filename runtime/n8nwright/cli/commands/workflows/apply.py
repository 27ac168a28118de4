"""`n8nwright apply`: apply a backup or other workflow files to an instance."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import click

from n8nwright.cli.options import build_no_match_error, only_option, profile_option
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.backup import storage
lazy from n8nwright.admin.backup.apply import apply_plan, record_matched_versions
lazy from n8nwright.admin.backup.drift import DriftDetector
lazy from n8nwright.admin.backup.environments import ENVIRONMENTS_FILE, load_environments, select_environment
lazy from n8nwright.admin.backup.model import format_count
lazy from n8nwright.admin.backup.plan import ApplyOptions, build_plan
lazy from n8nwright.admin.backup.tables import RowMode
lazy from n8nwright.admin.profiles.resolver import resolve_instance
lazy from n8nwright.cli import progress
lazy from n8nwright.cli.community_nodes import build_catalog_loader
lazy from n8nwright.server.process import interrupt_on_stop_signals


@click.command("apply")
@click.argument("directory", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only show the plan. Exits 1 if it leaves anything out.")
@click.option("--publish", is_flag=True, help="Publish the workflows that are published in the files.")
@click.option(
    "--env",
    "environment",
    metavar="NAME",
    help="The environment whose values to use. The default is the profile's name.",
)
@click.option("--force", is_flag=True, help="Also overwrite changes in n8n that the files do not know of.")
@click.option("--skip-validation", is_flag=True, help="Also publish workflows in which `check` finds errors.")
@click.option(
    "--rows",
    type=click.Choice(["auto", "missing", "none"]),
    default="auto",
    show_default=True,
    help="Add the rows that a data table lacks: only if it is new or empty, always, or never.",
)
@only_option
@profile_option
def command(
    directory: Path,
    yes: bool,
    dry_run: bool,
    publish: bool,
    environment: str | None,
    force: bool,
    skip_validation: bool,
    rows: RowMode,
    only: tuple[str, ...],
    profile: str | None,
) -> None:
    """Create or update the workflows, tags and data tables in DIR: a backup, exports or SDK files.

    It shows its plan and asks first. It deletes nothing, and publishes only with --publish.

    \b
    Examples:
      n8nwright apply n8n-backup --dry-run
      n8nwright apply n8n-backup --profile production --only "Orders*" --publish
    """
    click.get_current_context().with_resource(interrupt_on_stop_signals())
    load_catalog = build_catalog_loader(lambda: resolve_instance(profile).config)
    all_files, instance = storage.load_backup(directory, load_catalog), resolve_instance(profile)
    backup, instance_config = all_files.filter_by_name(only), instance.config
    environments = load_environments(directory / ENVIRONMENTS_FILE)
    environment = select_environment(environments, environment, instance.profile_name)
    if environments and environment:
        workflows = [environments.convert_workflow(workflow, environment) for workflow in backup.workflows]
        backup = replace(backup, workflows=workflows)
    options = ApplyOptions(publish, rows, force, validate=not skip_validation)
    drift = DriftDetector(directory, all_files.workflows, environments, environment, load_catalog)
    if only and backup.is_empty:
        raise build_no_match_error(only)
    with progress.lock_apply(instance_config):
        plan = progress.run_with_admin_client(
            instance_config, lambda n8n: build_plan(n8n, backup, options, drift, progress.report_progress)
        )
        steps, warnings, failures = list(plan.describe_steps()), plan.list_warnings(), []
        target_label = instance_config.url + (f" (environment {environment})" if environment else "")
        has_differences = steps or plan.list_omissions()
        click.echo(f"Plan for {target_label}:" if has_differences else f"Nothing to change on {target_label}.")
        _print_lines("", steps)
        _print_lines("warning: ", [*backup.warnings, *warnings])
        _print_lines("left out: ", plan.list_omissions(with_diffs=True))
        if dry_run:
            if omissions := plan.list_omissions():
                raise N8nwrightError("\n  ".join(["Would not be applied:", *omissions]))
            return
        changes = format_count(len(steps), "change")
        if steps and not yes and not _prompt_confirmation(f"Make {changes} to {instance_config.url}?"):
            raise N8nwrightError("Nothing was changed. Enter y, or pass --yes.")
        record_matched_versions(plan)
        if steps:
            try:
                failures = progress.run_with_admin_client(
                    instance_config, lambda n8n: apply_plan(n8n, plan, progress.report_progress)
                )
            except KeyboardInterrupt:
                raise N8nwrightError("Interrupted. Run apply again to do the rest.") from None
            _print_lines("warning: ", [warning for warning in plan.list_warnings() if warning not in warnings])
            click.echo(f"Done: {len(steps) - len(failures)} of {changes}.")
    if unapplied := [*failures, *plan.list_omissions()]:
        raise N8nwrightError("\n  ".join(["Not applied:", *unapplied]))


def _print_lines(prefix: str, lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(f"  {prefix}{line}")


def _prompt_confirmation(question: str) -> bool:
    try:
        return click.confirm(question)
    except click.Abort:
        return False
