"""Describe the click commands for the command-line reference."""

import inspect
import re
from collections.abc import Iterator
from typing import NamedTuple

import click

from n8nwright.cli.main import cli
from n8nwright.generated.versions import NEWEST

# The defaults that depend on the platform, by command and parameter. The page must be identical on every platform.
_PLATFORM_DEFAULTS = {("sandbox", "output_format"): "sh, or powershell on Windows"}


class CommandReference(NamedTuple):
    """The documentation of one command, in Markdown."""

    name: str
    summary: str
    usage: str
    description: str
    # The flags and the help text of each option.
    options: list[tuple[str, str]]


def iter_commands() -> Iterator[CommandReference]:
    """Yield the documentation of each subcommand of `n8nwright`."""
    root_context = click.Context(cli, info_name="n8nwright")
    for name in cli.list_commands(root_context):
        if (command := cli.get_command(root_context, name)) is None or command.hidden:
            continue
        context = click.Context(command, parent=root_context, info_name=name)
        yield CommandReference(
            name,
            _escape_markdown(command.get_short_help_str(limit=200)),
            " ".join([context.command_path, *command.collect_usage_pieces(context)]),
            _format_help(f"{inspect.cleandoc(command.help or '')}\n\n{inspect.cleandoc(command.epilog or '')}"),
            list(_iter_options(command, context)),
        )


def _iter_options(command: click.Command, context: click.Context) -> Iterator[tuple[str, str]]:
    for option in command.params:
        if isinstance(option, click.Option) and (record := option.get_help_record(context)):
            flags, help_text = record
            default = _PLATFORM_DEFAULTS.get((context.info_name or "", option.name or ""))
            # Omit the version number, so that adding an n8n release does not make the page stale.
            if default := "the newest supported release" if option.default == NEWEST else default:
                help_text = help_text.replace(f"default: {option.default}", f"default: {default}")
            yield flags, _escape_markdown(" ".join(help_text.split()))


def _format_help(help_text: str) -> str:
    """Convert `help_text` to Markdown. A paragraph that click does not rewrap becomes a code block."""
    return "\n\n".join(
        f"```text\n{paragraph.removeprefix('\b\n')}\n```" if paragraph.startswith("\b") else _escape_markdown(paragraph)
        for paragraph in help_text.strip().split("\n\n")
    )


def _escape_markdown(text: str) -> str:
    """Escape the characters of `text` that start emphasis or HTML, except in code spans."""
    return re.sub(r"(`[^`]*`)|[*<]", lambda match: match[1] or f"\\{match[0]}", text)
