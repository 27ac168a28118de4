"""The `n8nwright` command, which discovers its subcommands and converts errors to exit code 1."""

import importlib
import io
import os
import sys

import click

from n8nwright import __version__
from n8nwright.admin import guard
from n8nwright.cli import commands
from n8nwright.errors import N8nwrightError
lazy from n8nwright.common.text_matching import format_suggestion


class LazyCommandGroup(click.Group):
    """A command group that imports each subcommand's module on demand."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the sorted names of the subcommand modules."""
        return commands.list_command_names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import and return the subcommand `cmd_name`, or return None if it does not exist."""
        module_name = commands.find_command_modules().get(cmd_name)
        if module_name is None:
            return None
        command: click.Command = importlib.import_module(module_name).command
        # Wrap the summary in the command list, where click would truncate it.
        command.short_help = command.get_short_help_str(limit=200)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Resolve the subcommand in `args`, rejecting one that the guard denies and suggesting a fix for a typo."""
        command_names = self.list_commands(ctx)
        if (
            os.environ.get(guard.GUARD_VARIABLE)
            and args[0] in set(command_names) - guard.UNRESTRICTED_COMMANDS - guard.APPROVAL_COMMANDS
        ):
            raise click.ClickException(f"The guard denies `n8nwright {args[0]}` in this shell. {guard.DENIAL_HINT}")
        if args[0] not in command_names and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}.{format_suggestion(args[0], command_names)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        """Run the subcommand and convert its exceptions to `ClickException`."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit:
            raise
        except (N8nwrightError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except Exception as error:
            if os.environ.get("N8NWRIGHT_DEBUG"):
                raise
            raise click.ClickException(
                f"n8nwright failed with an unexpected {type(error).__name__}: {error}. "
                "Please report it, with the traceback that N8NWRIGHT_DEBUG=1 shows."
            ) from error


@click.group(cls=LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="n8nwright")
def cli() -> None:
    """An MCP server with which an AI agent builds, tests, runs, debugs and manages n8n workflows.

    \b
    To start:
      n8nwright login                    save an instance's address and key
      n8nwright host claude-code enable  add the server to an MCP host
      n8nwright doctor                   see what works
    """


def main() -> None:
    """Set the standard streams to UTF-8 and run the command line."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8-sig" if stream is sys.stdin else "utf-8", errors=stream.errors)
    cli(prog_name="n8nwright")
