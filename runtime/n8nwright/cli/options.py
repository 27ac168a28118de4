"""Command-line options that several commands share."""

import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.profiles.resolver import resolve_instance
lazy from n8nwright.admin.profiles.store import ProfileStore
lazy from n8nwright.common.connection import InstanceConfig
lazy from n8nwright.server.options import ServerOptions
lazy from n8nwright.server.tool_catalog import ToolFilter

_LOG_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warn": logging.WARNING, "error": logging.ERROR}


def complete_profile(_context: click.Context, _parameter: click.Parameter, prefix: str) -> list[str]:
    """Return the profile names that start with `prefix`, for shell completion."""
    try:
        return [name for name in ProfileStore.load().profiles if name.startswith(prefix)]
    except N8nwrightError:
        return []


def profile_option[Command: Callable[..., Any]](command: Command) -> Command:
    """Add `--profile` to `command`. Pass its value to `resolve_instance_config`."""
    return click.option(
        "--profile",
        metavar="NAME",
        envvar="N8NWRIGHT_PROFILE",
        show_envvar=True,
        shell_complete=complete_profile,
        help="The saved instance to use, in place of the default one.",
    )(command)


def config_path_option[Command: Callable[..., Any]](command: Command) -> Command:
    """Add `--config-path` to `command`."""
    return click.option(
        "--config-path",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=lambda _context, _parameter, path: path and path.expanduser().absolute(),
        help="The host's file to use, such as a project's, in place of this user's.",
    )(command)


def tool_filter_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add `--toolsets`, `--read-only` and `--deny` to `command`. Pass their values to `build_tool_filter`."""
    for option in (
        click.option(
            "--deny",
            multiple=True,
            metavar="PATTERN",
            help="Turn off the tools that match, such as '*delete*'. Repeatable.",
        ),
        click.option("--read-only", is_flag=True, help="Turn off every tool that changes or runs something."),
        click.option(
            "--toolsets",
            multiple=True,
            metavar="NAMES",
            help="'default', 'all', or toolsets by name, with commas between.",
        ),
    ):
        command = option(command)
    return command


def server_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add all options that configure the tools to `command`. Pass their values to `build_server_options`."""
    for option in (
        click.option(
            "--log-level",
            type=click.Choice(list(_LOG_LEVELS), case_sensitive=False),
            default="warn",
            show_default=True,
            help="For the log on standard error.",
        ),
        click.option("--all-workflows", is_flag=True, help='Also reach workflows that are not "Available in MCP".'),
    ):
        command = option(command)
    return profile_option(tool_filter_options(command))


def resolve_instance_config(profile: str | None) -> InstanceConfig:
    """Return the instance configuration from the environment or `profile`, or raise `N8nwrightError`."""
    return resolve_instance(profile).config


def build_tool_filter(toolsets: tuple[str, ...], read_only: bool, deny: tuple[str, ...]) -> ToolFilter:
    """Return the tool filter for the values of `--toolsets`, `--read-only` and `--deny`."""
    return ToolFilter(_split_values(toolsets) or ("default",), read_only, _split_values(deny))


def build_server_options(
    log_level: str, all_workflows: bool, profile: str | None, has_own_instance: bool = True, **filter_options: Any
) -> ServerOptions:
    """Configure logging and return the server options. A configuration error is stored in them, not raised.

    Without `has_own_instance`, the operator's API key, login and profiles are not read.
    """
    # Only n8nwright's logger gets more verbose: library logs would expose headers and arguments.
    logging.basicConfig(
        stream=sys.stderr,
        level=max(_LOG_LEVELS[log_level], logging.WARNING),
        format="%(levelname)s %(name)s: %(message)s",
    )
    logging.getLogger("n8nwright").setLevel(_LOG_LEVELS[log_level])
    if not has_own_instance:
        return ServerOptions(tool_filter=build_tool_filter(**filter_options), all_workflows=all_workflows)
    try:
        instance = resolve_instance(profile)
    except N8nwrightError as error:
        # The server still starts: validation and the guides need no n8n, and the other tools report the error.
        return ServerOptions(error, build_tool_filter(**filter_options), all_workflows)
    return ServerOptions(instance.config, build_tool_filter(**filter_options), all_workflows or instance.all_workflows)


def _split_values(values: tuple[str, ...]) -> list[str]:
    return [part for value in values for part in value.replace(",", " ").split()]


def build_no_match_error(patterns: tuple[str, ...]) -> N8nwrightError:
    """Return the error for `--only` values, `patterns`, that select nothing."""
    return N8nwrightError(
        f"No name matches --only {', '.join(map(repr, patterns))}. The pattern must match a whole name, and * matches "
        "any text."
    )


only_option = click.option(
    "--only",
    multiple=True,
    metavar="NAME",
    help="Only the workflows, tags and data tables of this name, in which * stands for any text. Repeatable.",
)


only_workflows_option = click.option(
    "--only",
    multiple=True,
    metavar="NAME",
    help="Only the workflows of this name, in which * stands for any text. Repeatable.",
)
