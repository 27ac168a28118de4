"""Resolve the n8n instance for a command from the environment, or else from a profile."""

import logging
import os
import re
from dataclasses import dataclass

from n8nwright.admin.profiles import secret_store
from n8nwright.admin.profiles.store import Profile, ProfileStore
from n8nwright.common.connection import HEADER_PREFIX, EnvironmentSettings, InstanceConfig, strip_quotes
from n8nwright.errors import N8nwrightError, NotConfiguredError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ResolvedInstance:
    """An instance's configuration, its source, and whether all workflows are accessible."""

    config: InstanceConfig
    # A human-readable description of where the settings came from.
    source: str = "the environment"
    all_workflows: bool = False
    profile_name: str | None = None


def resolve_instance(profile_name: str | None) -> ResolvedInstance:
    """Return the instance that the environment configures, or else that of `profile_name` or the default profile."""
    if profile_name and (instance := _resolve_from_profile_variables(profile_name)):
        return instance
    environment = EnvironmentSettings.from_environment()
    if environment.url and environment.api_key:
        if profile_name:
            logger.warning(
                "Using %s, since N8N_URL and N8N_API_KEY override the profile %r.", environment.url, profile_name
            )
        return ResolvedInstance(environment.to_instance_config())
    profiles = ProfileStore.load()
    if not (profile := profiles.find_profile(profile_name)):
        if profiles.profiles and not environment.url:
            raise N8nwrightError(
                f"No profile is the default. Choose one with `n8nwright use {'|'.join(profiles.profiles)}`."
            )
        return ResolvedInstance(environment.to_instance_config())
    if environment.url and environment.url != profile.url:
        raise NotConfiguredError(
            f"N8N_URL is {environment.url}, N8N_API_KEY is not set, and the key of the profile '{profile.name}' "
            f"goes only to {profile.url}"
        )
    if not environment.api_key and (instance := _resolve_from_profile_variables(profile.name)):
        return instance
    source = f"the profile '{profile.name}'" + (", with the key in N8N_API_KEY" if environment.api_key else "")
    return ResolvedInstance(_merge_settings(profile, environment), source, profile.all_workflows, profile.name)


def resolve_profile(name: str) -> ResolvedInstance:
    """Return the instance of the profile `name`, whatever N8N_URL and N8N_API_KEY are."""
    if instance := _resolve_from_profile_variables(name):
        return instance
    if not (name and (profile := ProfileStore.load().find_profile(name))):
        raise N8nwrightError("The profile's name is empty.")
    instance_config = _merge_settings(profile, EnvironmentSettings("", "", None, None, {}, None, ""))
    return ResolvedInstance(instance_config, f"the profile '{name}'", profile.all_workflows, name)


def _resolve_from_profile_variables(name: str) -> ResolvedInstance | None:
    """Return the profile `name` with the secrets in its own variables, or None if they do not have its API key.

    With its URL variable, the profile need not be saved. The keyring is not opened.
    """
    prefix = f"N8NWRIGHT_PROFILE_{re.sub(r'\W', '_', name).upper()}_"
    variables = {key.removeprefix(prefix): value for key, value in os.environ.items() if key.startswith(prefix)}
    url, api_key, email = (strip_quotes(variables.get(key, "")) for key in ("URL", "API_KEY", "EMAIL"))
    if not api_key:
        if url:
            raise NotConfiguredError(f"{prefix}URL is set, and {prefix}API_KEY is not")
        return None
    if not (profile := Profile(name, url) if url else ProfileStore.load().profiles.get(name)):
        raise NotConfiguredError(f"{prefix}API_KEY is set, and there is neither {prefix}URL nor a profile {name!r}")
    headers = {
        key.removeprefix("HEADER_").replace("_", "-").lower(): strip_quotes(value)
        for key, value in variables.items()
        if key.startswith("HEADER_")
    }
    password, shared = variables.get("PASSWORD"), EnvironmentSettings.from_environment()
    if missing_names := [header for header in profile.headers if header.lower() not in headers]:
        raise NotConfiguredError(f"{prefix}HEADER_{missing_names[0].upper().replace('-', '_')} is not set")
    if bool(email) != bool(password) and not (password and profile.email):
        raise NotConfiguredError(f"The editor login needs both {prefix}EMAIL and {prefix}PASSWORD")
    instance_config = InstanceConfig(
        profile.url, api_key, email or profile.email, password, headers, shared.ca_file or profile.ca_path
    )
    return ResolvedInstance(
        instance_config, f"the profile '{name}', with the key in {prefix}API_KEY", profile.all_workflows, name
    )


def _merge_settings(profile: Profile, environment: EnvironmentSettings) -> InstanceConfig:
    # With an API key in the environment the keyring is not opened, so all secrets must come from the environment.
    secrets = (
        secret_store.Secrets(environment.api_key)
        if environment.api_key
        else secret_store.load_secrets(profile.name, profile.url)
    )
    header_values = {name.lower(): value for name, value in secrets.headers.items()} | environment.headers
    headers = {}
    for name in map(str.lower, profile.headers):
        if name not in header_values:
            variable = HEADER_PREFIX + name.upper().replace("-", "_")
            fix_hint = "unset N8N_API_KEY" if environment.api_key else f"run `n8nwright login --header {name}`"
            raise N8nwrightError(
                f"The profile '{profile.name}' lacks the value of its header {name}. Set {variable}, or {fix_hint}."
            )
        headers[name] = header_values[name]
    email, password = (
        (environment.email, environment.password) if environment.email else (profile.email, secrets.password)
    )
    return InstanceConfig(
        profile.url,
        secrets.api_key,
        email,
        password,
        headers | environment.headers,
        environment.ca_file or profile.ca_path,
    )
