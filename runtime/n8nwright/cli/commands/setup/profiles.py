"""`n8nwright profiles`: list the saved instances."""

import click

lazy from n8nwright.admin.profiles.store import ProfileStore


@click.command("profiles")
def command() -> None:
    """List the saved instances. A star marks the default.

    \b
    Example:
      n8nwright profiles
    """
    store = ProfileStore.load()
    if not store.profiles:
        click.echo("No profile is saved. `n8nwright login` saves one.", err=True)
    for name, profile in store.profiles.items():
        details = [
            f"login {profile.email}" if profile.email else "key only",
            "all workflows" if profile.all_workflows else '"Available in MCP" only',
            *([f"headers {' '.join(profile.headers)}"] if profile.headers else []),
            *([f"CA file {profile.ca_file}"] if profile.ca_file else []),
        ]
        default_marker = "*" if name == store.default_name else " "
        click.echo(f"{default_marker} {name:<{max(map(len, store.profiles))}}  {profile.url}  ({', '.join(details)})")
