"""`n8nwright login`: verify an instance's settings and save them as a profile."""

import os
from contextlib import suppress
from pathlib import Path
lazy import asyncio

import click

from n8nwright.cli.options import profile_option
from n8nwright.cli.prompts import prompt_confirmation, prompt_text
from n8nwright.common.connection import EnvironmentSettings, InstanceConfig, normalize_base_url, strip_quotes
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.doctor import check_api_key, check_login
lazy from n8nwright.admin.profiles import secret_store
lazy from n8nwright.admin.profiles.store import Profile, ProfileStore, save_profile, validate_profile_name
lazy from n8nwright.n8n.client import N8nClient
lazy from n8nwright.n8n.session import get_cookie_path


@click.command("login")
@profile_option
@click.option("--url", help="The address of n8n.")
@click.option("--email", help="For the editor login. Pass '' to go without, or to drop a saved one.")
@click.option(
    "--header", "headers", multiple=True, metavar="NAME", help="A header for a proxy in front of n8n. Repeatable."
)
@click.option(
    "--ca-file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="The PEM file of a private CA."
)
@click.option(
    "--all-workflows/--no-all-workflows",
    default=None,
    help='Whether the agent may reach workflows that are not "Available in MCP".',
)
@click.option("--from-env", is_flag=True, help="Save what N8N_URL, N8N_API_KEY and the other variables say.")
def command(
    profile: str | None,
    url: str | None,
    email: str | None,
    headers: tuple[str, ...],
    ca_file: Path | None,
    all_workflows: bool | None,
    from_env: bool,
) -> None:
    """Check an instance's address, key and login, and save them as a profile.

    The secrets go to the keyring of the operating system. From a pipe, the answers are read one a line, leaving out
    those given as options: URL, API key, each header's value, email (or an empty line), password (after an email),
    and y or n for all workflows.

    \b
    Examples:
      n8nwright login
      n8nwright login --profile prod --header CF-Access-Client-Id --header CF-Access-Client-Secret
      echo "$KEY" | n8nwright login --url https://n8n.example.com
    """
    if from_env and (url or email or headers or ca_file):
        raise click.UsageError("--from-env takes the URL, login, headers and CA file from the environment alone.")
    store = ProfileStore.load()
    name = profile or store.default_name or "default"
    validate_profile_name(name)
    secret_store.require_keyring()
    existing_profile = store.profiles.get(name)
    instance_config = (
        EnvironmentSettings.from_environment().to_instance_config()
        if from_env
        else _prompt_instance_config(existing_profile, url, email, headers, ca_file)
    )
    _reject_url_change(existing_profile, instance_config.url)
    version = asyncio.run(_verify_credentials(instance_config))
    if all_workflows is None:
        question = 'May the agent reach all workflows, and not only those marked "Available in MCP"?'
        all_workflows = prompt_confirmation(question, default=bool(existing_profile and existing_profile.all_workflows))

    secret_store.store_secrets(
        name,
        instance_config.url,
        secret_store.Secrets(instance_config.api_key, instance_config.password, {**instance_config.headers}),
    )
    ca_path = str(instance_config.ca_file.absolute()) if instance_config.ca_file else None
    save_profile(
        Profile(name, instance_config.url, instance_config.email, list(instance_config.headers), ca_path, all_workflows)
    )
    if existing_profile and (existing_profile.email or "").casefold() != (instance_config.email or "").casefold():
        get_cookie_path(existing_profile.url, existing_profile.email).unlink(missing_ok=True)
    click.echo(f"Saved the profile '{name}' for n8n {f'{version} ' if version else ''}at {instance_config.url}.")
    profile_flag = "" if ProfileStore.load().default_name == name else f" --profile {name}"
    click.echo(f"Next: n8nwright host claude|claude-code|cursor|vscode|codex enable{profile_flag}")
    if os.environ.get("N8N_URL") or os.environ.get("N8N_API_KEY"):
        click.echo("N8N_URL or N8N_API_KEY is set here, and overrides the profile until you unset it.", err=True)


def _prompt_instance_config(
    existing_profile: Profile | None,
    url: str | None,
    email: str | None,
    header_options: tuple[str, ...],
    ca_file: Path | None,
) -> InstanceConfig:
    """Prompt for the settings. The headers, editor login and CA file of `existing_profile` are kept unless replaced."""
    url = url or prompt_text("n8n URL", default=existing_profile.url if existing_profile else None)
    _reject_url_change(existing_profile, normalize_base_url(url))
    api_key = strip_quotes(prompt_text("API key (in n8n: Settings > n8n API)", secret=True))
    existing_secrets = secret_store.Secrets("")
    if existing_profile:
        with suppress(N8nwrightError):
            existing_secrets = secret_store.load_secrets(existing_profile.name, existing_profile.url)
    headers = {}
    for option in header_options:
        name, _, value = option.partition(":")
        headers[name.strip()] = strip_quotes(value.strip() or prompt_text(f"Value of the header {name}", secret=True))
    email, password = _prompt_editor_login(
        email, existing_profile.email if existing_profile else None, existing_secrets.password
    )
    return InstanceConfig(
        url,
        api_key,
        email,
        password,
        headers or existing_secrets.headers,
        ca_file or (existing_profile.ca_path if existing_profile else None),
    )


def _prompt_editor_login(
    email: str | None, existing_email: str | None, existing_password: str | None
) -> tuple[str | None, str | None]:
    if email is None:
        has_stored_login = existing_email and existing_password
        email = prompt_text(
            f"Email for the editor login (empty {f'keeps {existing_email}' if has_stored_login else 'for none'})",
            default="",
        )
        if has_stored_login and not email.strip():
            return existing_email, existing_password
    return (email, prompt_text("Password", secret=True)) if (email := strip_quotes(email)) else (None, None)


def _reject_url_change(existing_profile: Profile | None, url: str) -> None:
    """Raise `N8nwrightError` if `existing_profile` is not for `url`.

    Overwriting it would lose its API key, which n8n shows only once, and redirect its hosts to another instance.
    """
    if existing_profile and existing_profile.url != url:
        raise N8nwrightError(
            f"The profile '{existing_profile.name}' is for {existing_profile.url}. Save {url} under another name with "
            f"--profile NAME, or run `n8nwright logout --profile {existing_profile.name}` first."
        )


async def _verify_credentials(instance_config: InstanceConfig) -> str | None:
    """Verify the API key and editor login, and return n8n's version."""
    try:
        async with N8nClient(instance_config) as n8n:
            for check in (check_api_key, check_login) if instance_config.has_login else (check_api_key,):
                status, text = await check(n8n)
                if status == "note":
                    click.echo(f"Note: {text}", err=True)
            return await n8n.get_version()
    except N8nwrightError as error:
        raise N8nwrightError(f"{error} Nothing was saved.") from error
