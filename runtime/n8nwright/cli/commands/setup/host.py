"""`n8nwright host`: manage the server entry in an MCP host's configuration."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

import click

from n8nwright.admin.hosts.config_paths import HOST_DISPLAY_NAMES
from n8nwright.cli.options import (
    build_tool_filter,
    config_path_option,
    profile_option,
    resolve_instance_config,
    tool_filter_options,
)
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.bridge import resolve_host_endpoint
lazy from n8nwright.admin.hosts.servers import (
    DEFAULT_SERVER_NAME,
    HostConfig,
    open_deprecated_config,
    validate_server_name,
)
lazy from n8nwright.admin.profiles.store import ProfileStore
lazy from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter


@click.command("host")
@click.argument("host", type=click.Choice(list(HOST_DISPLAY_NAMES), case_sensitive=False))
@click.argument("action", type=click.Choice(["enable", "disable", "list"]))
@click.option("--server-name", metavar="NAME", help="The entry's name in the host.  [default: n8nwright]")
@config_path_option
@click.option("--env", "variables", multiple=True, metavar="KEY=value", help="A variable for the server. Repeatable.")
@click.option("--workflow", metavar="ID", help="Connect this MCP Server Trigger workflow, not n8nwright's own tools.")
@profile_option
@tool_filter_options
@click.option("--all-workflows", is_flag=True, help='Also reach workflows that are not "Available in MCP".')
def command(
    host: str,
    action: str,
    server_name: str | None,
    config_path: Path | None,
    variables: tuple[str, ...],
    workflow: str | None,
    profile: str | None,
    **tool_options: Any,
) -> None:
    """Add the server to an MCP host, remove it, or list the host's servers.

    `claude` is Claude Desktop. Every other entry and comment in the host's file is kept, and no secret is written
    unless it is given with --env.

    \b
    Examples:
      n8nwright host claude enable
      n8nwright host cursor enable --profile prod --server-name n8n-prod --read-only
      n8nwright host vscode enable --config-path .mcp.json
      n8nwright host claude-code enable --workflow 4XkD2mPq9sLw
      n8nwright host codex disable
    """
    config = HostConfig(host, config_path)
    deprecated_config = None if config_path else open_deprecated_config(host)
    configurations = [config, deprecated_config] if deprecated_config else [config]
    if action == "list":
        for configuration in configurations:
            _print_entries(configuration)
        return
    if action == "disable":
        _disable_servers(host, configurations, server_name, workflow)
        return

    for name in _select_entry_names(deprecated_config, server_name, workflow) if deprecated_config else ():
        if deprecated_config and deprecated_config.get_arguments(name) and name not in config.entries:
            if not deprecated_config.is_portable(name):
                config, deprecated_config = deprecated_config, None
            else:
                deprecated_config.move_entry(name, config)
            break
    path = config.document.path
    environment = _parse_environment(variables)
    flags = _build_server_flags(**tool_options)
    if workflow and flags:
        raise click.UsageError(f"{flags[0]} is for n8nwright's own tools, and does not go with --workflow.")
    if workflow:
        name, arguments = _build_bridge_entry(config, workflow, profile, server_name, environment)
    else:
        name = server_name or DEFAULT_SERVER_NAME
        arguments = ["serve", *flags, *([f"--profile={profile}"] if profile else [])]
        if name in config.find_entries("serve"):
            arguments = _merge_existing_options(arguments, config.get_arguments(name))
    validate_server_name(name, host)
    config.enable_server(name, arguments, environment)
    hint = _format_next_step(
        HOST_DISPLAY_NAMES[host], config.entries[name].get("env") or {}, _extract_profile_name(arguments)
    )
    has_changed = config.document.save()
    click.echo(f"{'Saved' if has_changed else 'Already there:'} '{name}' in {path}: n8nwright {shlex.join(arguments)}")
    if deprecated_config and deprecated_config.document.save():
        click.echo(f"Moved it from the deprecated {deprecated_config.document.path}.")
    click.echo(hint)


def _select_entry_names(config: HostConfig, server_name: str | None, workflow: str | None) -> list[str]:
    return (
        config.find_bridge_entries(workflow) if workflow and not server_name else [server_name or DEFAULT_SERVER_NAME]
    )


def _disable_servers(
    host: str, configurations: list[HostConfig], server_name: str | None, workflow: str | None
) -> None:
    has_removed = False
    for config in configurations:
        names = _select_entry_names(config, server_name, workflow)
        for name in names:
            config.disable_server(name)
        if config.document.save():
            click.echo(f"Removed '{', '.join(names)}' from {config.document.path}. Restart {HOST_DISPLAY_NAMES[host]}.")
            has_removed = True
    if not has_removed:
        path = configurations[0].document.path
        click.echo(f"{path} has no such server. `n8nwright host {host} list` shows those that it has.")


def _parse_environment(variables: tuple[str, ...]) -> dict[str, str]:
    if not all(re.match(r"[A-Za-z_]\w*=", variable, re.ASCII) for variable in variables):
        raise click.UsageError("--env takes KEY=value, with letters, digits and '_' in the key.")
    return dict(variable.split("=", 1) for variable in variables)


def _build_server_flags(
    toolsets: tuple[str, ...], read_only: bool, deny: tuple[str, ...], all_workflows: bool
) -> list[str]:
    tool_filter = build_tool_filter(toolsets, read_only, deny)
    tool_filter.resolve_toolsets()  # Reject an unknown toolset now, not when the host starts the server.
    tools = ToolCatalog(ToolFilter(["all"])).tools if deny else []
    for pattern in tool_filter.deny:
        if not any(map(ToolFilter(deny=[pattern]).get_disabling_option, tools)):
            raise N8nwrightError(f"--deny {pattern} matches no tool. `n8nwright tools --toolsets all` has their names.")
    return [
        *([f"--toolsets={','.join(tool_filter.toolsets)}"] if toolsets else []),
        *(["--read-only"] if read_only else []),
        *(f"--deny={pattern}" for pattern in tool_filter.deny),
        *(["--all-workflows"] if all_workflows else []),
    ]


def _merge_existing_options(arguments: list[str], existing_arguments: list[str]) -> list[str]:
    """Merge `arguments` with `existing_arguments`.

    Enabling again never drops `--read-only`, `--deny` or `--profile`. Only a new value replaces an existing one.
    """
    provided_flags = {argument.partition("=")[0] for argument in arguments} - {"--deny"}
    retained_arguments, is_replaced = [], False
    for existing_argument in existing_arguments[1:]:
        if existing_argument.startswith("--"):
            is_replaced = existing_argument in arguments or existing_argument.partition("=")[0] in provided_flags
        if not is_replaced:
            retained_arguments.append(existing_argument)
    return (
        existing_arguments
        if set(arguments) <= set(existing_arguments)
        else [arguments[0], *retained_arguments, *arguments[1:]]
    )


def _extract_profile_name(arguments: list[str]) -> str | None:
    match = re.search(r" --profile[ =](\S+)", " ".join(arguments))
    return match[1] if match else None


def _format_next_step(host: str, environment: dict[str, str], profile_name: str | None) -> str:
    """Return a message that names the instance that the server will use. An unknown `profile_name` is an error."""
    if {"N8N_URL", "N8N_API_KEY"} <= environment.keys():
        return f"Restart {host} to use it, with the entry's own N8N_URL and N8N_API_KEY."
    if not (profile := ProfileStore.load().find_profile(profile_name or environment.get("N8NWRIGHT_PROFILE"))):
        return (
            "No profile is the default yet, and a host may not see this shell's variables. Next: n8nwright login\n"
            "Without a keyring, enable it again with --env N8N_URL=... --env N8N_API_KEY=..."
        )
    message = f"Restart {host} to use it, with the profile '{profile.name}' at {profile.url}."
    if os.environ.get("N8N_URL") or os.environ.get("N8N_API_KEY"):
        message += " N8N_URL or N8N_API_KEY is set here, and overrides the profile in a host that inherits it."
    return message


def _build_bridge_entry(
    config: HostConfig, workflow: str, profile: str | None, name: str | None, environment: dict[str, str]
) -> tuple[str, list[str]]:
    """Return the entry name and arguments of a bridge to `workflow`.

    The bridge adds the token, so the entry has none.
    """
    os.environ.update(environment)  # Look up the workflow in the environment that the bridge will have.
    host_endpoint = resolve_host_endpoint(instance_config := resolve_instance_config(profile), workflow)
    # A workflow ID is specific to one instance, so the entry must not follow a later `n8nwright use`.
    if not {"N8N_URL", "N8N_API_KEY"} <= environment.keys() and (
        saved_profile := ProfileStore.load().find_profile(profile)
    ):
        if saved_profile.url != instance_config.url:
            raise N8nwrightError(
                f"The workflow is on {instance_config.url}, as N8N_URL says, and the host would look on "
                f"{saved_profile.url}. Save that instance with `n8nwright login --from-env --profile NAME`, and give "
                "--profile NAME here."
            )
        profile = saved_profile.name
    name = name or next(iter(config.find_bridge_entries(workflow)), host_endpoint.name)
    if name in config.find_entries("bridge") and name not in config.find_bridge_entries(workflow):
        raise N8nwrightError(f"The server '{name}' is connected to another workflow. Choose a name with --server-name.")
    options = [*([f"--profile={profile}"] if profile else []), *(["--"] if workflow.startswith("-") else [])]
    return name, ["bridge", *options, workflow]


def _print_entries(config: HostConfig) -> None:
    """Print the entries of `config`.

    Other servers' arguments, variables and URL paths may be secret and are omitted.
    """
    click.echo(f"{config.document.path}{'' if config.entries else ' has no servers.'}", err=True)
    for name, entry in config.entries.items():
        fields = entry if isinstance(entry, dict) else {}
        if arguments := config.get_arguments(name):
            summary = f"n8nwright {shlex.join(arguments)}"
        elif address := re.match(r"(\w+://)(?:[^/?#]*@)?([^/?#]*)", str(fields.get("url"))):
            summary = address[1] + address[2]
        else:
            summary = re.sub(r"\s+(-|\S*[=:]).*", "", str(fields.get("command") or ""), flags=re.DOTALL)
        click.echo(f"{name:<{max(map(len, config.entries))}}  {summary}")
