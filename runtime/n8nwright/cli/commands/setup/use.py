"""`n8nwright use`: set the default profile."""

import click

from n8nwright.cli.options import complete_profile
lazy from n8nwright.admin.profiles.store import ProfileStore, set_default_profile


@click.command("use")
@click.argument("name", shell_complete=complete_profile)
def command(name: str) -> None:
    """Make a profile the default.

    A server that is running keeps its instance until it restarts.

    \b
    Example:
      n8nwright use prod
    """
    if not name or not (profile := ProfileStore.load().find_profile(name)):
        raise click.UsageError("Name a profile.")
    set_default_profile(name)
    click.echo(f"The default is now '{name}', at {profile.url}. Restart your hosts for their servers to follow.")
