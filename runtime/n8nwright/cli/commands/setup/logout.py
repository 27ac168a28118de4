"""`n8nwright logout`: delete a profile, its secrets and its login cookie."""

import click

from n8nwright.cli.options import profile_option
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.profiles import secret_store
lazy from n8nwright.admin.profiles.store import ProfileStore, get_profiles_path, remove_profile
lazy from n8nwright.common.connection import EnvironmentSettings
lazy from n8nwright.n8n.session import get_cookie_path


@click.command("logout")
@profile_option
def command(profile: str | None) -> None:
    """Forget a profile, with its secrets and its login cookie.

    The API key stays valid until it is deleted in n8n.

    \b
    Example:
      n8nwright logout --profile staging
    """
    store = ProfileStore.load()
    if not (saved_profile := store.find_profile(profile)):
        environment = EnvironmentSettings.from_environment()
        if not (environment.url and environment.email):
            raise N8nwrightError(
                f"Name a profile with --profile: {', '.join(store.profiles)}."
                if store.profiles
                else "No profile is saved."
            )
        get_cookie_path(environment.url, environment.email).unlink(missing_ok=True)
        click.echo(f"Forgot the login cookie of {environment.email} at {environment.url}.")
        return
    get_cookie_path(saved_profile.url, saved_profile.email).unlink(missing_ok=True)
    try:
        secret_store.delete_secrets(saved_profile.name, saved_profile.url)
    except N8nwrightError as error:
        raise N8nwrightError(
            f"The secrets of '{saved_profile.name}' could not be erased, so the profile stays in "
            f"{get_profiles_path()}. {error}"
        ) from error
    remove_profile(saved_profile.name)
    click.echo(
        f"Forgot the profile '{saved_profile.name}'. Its API key is valid until you delete it at {saved_profile.url}."
    )
    if store.default_name == saved_profile.name and len(store.profiles) > 1:
        click.echo("No profile is the default now. Choose one with `n8nwright use NAME`.")
