"""`n8nwright diff`: compare workflow files, directories and instances."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import click

from n8nwright.cli.options import build_no_match_error, only_option
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.backup import comparison, references, sources, storage
lazy from n8nwright.admin.backup.environments import ENVIRONMENTS_FILE, load_environments
lazy from n8nwright.admin.backup.export import export_backup
lazy from n8nwright.admin.backup.model import Backup, ImportedWorkflow
lazy from n8nwright.admin.profiles.resolver import resolve_instance, resolve_profile
lazy from n8nwright.cli import progress
lazy from n8nwright.cli.community_nodes import build_catalog_loader
lazy from n8nwright.common.connection import InstanceConfig

_PROFILE_PREFIX = "profile:"
# A dataclass evaluates its annotations, which would resolve the lazy import. A type alias is evaluated on demand.
type _Content = Backup


@dataclass(frozen=True)
class _Side:
    """One operand: its content, its path unless it is an instance, and the secrets of its connection."""

    backup: _Content
    path: Path | None = None
    secrets: list[str] = field(default_factory=list)

    @property
    def is_file(self) -> bool:
        """Return whether the operand is a single file."""
        return bool(self.path and self.path.is_file())


@click.command("diff")
@click.argument("operands", metavar="[OLD] NEW", nargs=-1, required=True)
@click.option("--published", is_flag=True, help="Compare the published graph, where there is one, and not the draft.")
@click.option(
    "--environments",
    "environments_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Ignore the differences that this environments file lists. The default is the one beside an operand.",
)
@only_option
def command(operands: tuple[str, ...], published: bool, environments_file: Path | None, only: tuple[str, ...]) -> None:
    """Compare workflows by node and parameter. Changes nothing. Exits 1 if they differ.

    An operand is a workflow file, a directory or profile:NAME. OLD is the default instance if it is left out.

    \b
    Examples:
      n8nwright diff old.json new.ts
      n8nwright diff profile:production n8n-backup
      n8nwright diff profile:production profile:test --published
    """
    if len(operands) > 2:
        raise click.UsageError(f"diff takes one or two operands, not {len(operands)}.")
    sides = (None, *operands)[-2:]
    load_catalog = build_catalog_loader(lambda: _find_catalog_instance(sides))
    old, new = (_load_side(operand, only, load_catalog) for operand in sides)
    directories = [side.path if side.path.is_dir() else side.path.parent for side in (new, old) if side.path]
    files = [environments_file] if environments_file else [directory / ENVIRONMENTS_FILE for directory in directories]
    environments = next(filter(None, map(load_environments, files)), None)

    def prepare_side(side: _Side, other: _Side) -> Backup:
        workflows = side.backup.workflows
        if other.is_file and not side.is_file:
            names = {workflow.name for workflow in other.backup.workflows}
            workflows = [workflow for workflow in workflows if workflow.name in names]
        if published:
            workflows = [workflow.drop_pending_draft() for workflow in workflows]
        if environments:
            workflows = [environments.convert_workflow(workflow, environments.names[0]) for workflow in workflows]
        keys = other.backup.keys_by_id
        workflows = [
            references.map_workflow_references(
                references.link_cached_names(workflow, keys), references.build_id_to_name_mapper(keys)
            )
            if isinstance(workflow, ImportedWorkflow)
            else workflow
            for workflow in workflows
        ]
        has_tables = all(not item.path or (item.path / storage.MANIFEST_FILE).exists() for item in (side, other))
        return replace(side.backup, workflows=workflows, tables=side.backup.tables if has_tables else [])

    before, after, secrets = prepare_side(old, new), prepare_side(new, old), old.secrets + new.secrets
    if only and before.is_empty and after.is_empty:
        raise build_no_match_error(only)
    if old.is_file and new.is_file and len(before.workflows) == len(after.workflows) == 1:
        lines = list(comparison.compare_workflows(before.workflows[0], after.workflows[0], secrets))
    else:
        lines = list(comparison.compare_backups(before, after, secrets))
    for omission in (*before.omissions.values(), *after.omissions.values()):
        click.echo(f"not compared: {omission}", err=True)
    click.echo("\n".join(lines) or "No differences.")
    sys.exit(1 if lines else 0)


def _resolve_operand_instance(operand: str | None) -> InstanceConfig | None:
    """Return the instance that `operand` names, or None if it is a path. The operand None is the default instance."""
    if operand is None:
        return resolve_instance(os.environ.get("N8NWRIGHT_PROFILE")).config
    is_profile = operand.startswith(_PROFILE_PREFIX)
    return resolve_profile(operand.removeprefix(_PROFILE_PREFIX)).config if is_profile else None


def _find_catalog_instance(operands: tuple[str | None, ...]) -> InstanceConfig | None:
    """Return the first instance among `operands`, or else the default instance if one is configured."""
    with suppress(N8nwrightError):
        return next(filter(None, map(_resolve_operand_instance, (*operands, None))))
    return None


def _load_side(operand: str | None, patterns: tuple[str, ...], load_catalog: sources.CatalogLoader) -> _Side:
    """Load the files or the instance that `operand` names. None is the default instance."""
    if instance_config := _resolve_operand_instance(operand):
        backup = progress.run_with_admin_client(
            instance_config, lambda n8n: export_backup(n8n, patterns, lambda *_: None, with_rows=False)
        )
        return _Side(backup, secrets=instance_config.secrets)
    assert operand is not None
    path = Path(operand)
    if path.is_dir():
        return _Side(storage.load_backup(path, load_catalog).filter_by_name(patterns), path)
    if not path.is_file():
        raise N8nwrightError(f"{operand} is not a file or directory. For a profile, write {_PROFILE_PREFIX}{operand}.")
    workflows = sources.parse_workflow_file(path, path.read_bytes(), load_catalog)
    return _Side(Backup(sources.link_exports(workflows, workflows), [], []).filter_by_name(patterns), path)
