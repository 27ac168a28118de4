"""`n8nwright sandbox`: manage a local n8n instance."""

import json
import shlex
import sys

import click

from n8nwright.errors import N8nwrightError
from n8nwright.generated.versions import NEWEST
lazy from n8nwright.cli.sandbox import Sandbox
lazy from n8nwright.server.process import interrupt_on_stop_signals


@click.command()
@click.argument("action", type=click.Choice(["start", "stop", "status", "env"]), default="start")
@click.option("--n8n", "version", metavar="VERSION", help=f"The n8n release.  [default for start: {NEWEST}]")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="For start.  [default: the last one, at first 5678; a free one if that is taken]",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["sh", "powershell", "json"]),
    default="powershell" if sys.platform == "win32" else "sh",
    show_default=True,
    help="For env.",
)
def command(action: str, version: str | None, port: int | None, output_format: str) -> None:
    """Install and run a real n8n on this machine, to try things on.

    \b
    start   install it if needed, start it in the background and show how to log in
    stop    stop it; its workflows, owner and API key stay for the next start
    status  show each sandbox; exit 1 if none is running
    env     print the variables that connect to it: eval "$(n8nwright sandbox env)"
    """
    if action == "start":
        _start_sandbox(Sandbox(version or NEWEST, progress=lambda message: click.echo(message, err=True)), port)
        return
    if port:
        raise click.UsageError(f"--port is for start. To {action} one of several sandboxes, name it with --n8n.")
    sandboxes = [Sandbox(version)] if version else Sandbox.list_existing()
    if action == "stop":
        messages = [
            f"Stopped n8n {sandbox.version}. Its data stays in {sandbox.folder}"
            for sandbox in sandboxes
            if sandbox.stop()
        ]
        click.echo("\n".join(messages) or "No sandbox is running.")
    elif action == "status":
        _print_status(sandboxes)
    else:
        _print_variables(sandboxes, output_format)


def _start_sandbox(sandbox: Sandbox, port: int | None) -> None:
    # Handle SIGTERM like Ctrl-C, so that no npm process continues to write to the cache.
    with interrupt_on_stop_signals():
        details = sandbox.start(port)
    version_option = "" if sandbox.version == NEWEST else f" --n8n {sandbox.version}"
    connect_template = "{} | Invoke-Expression" if sys.platform == "win32" else 'eval "$({})"'
    click.echo(f"n8n {details.version} is running at {details.url}")
    click.echo(
        f"  Log in as  {details.email}, with the N8N_PASSWORD that `n8nwright sandbox env{version_option}` prints"
    )
    click.echo(f"  Connect    {connect_template.format(f'n8nwright sandbox env{version_option}')}")
    click.echo(f"  Stop       n8nwright sandbox stop{version_option}")
    click.echo(f"  Data, log  {sandbox.folder}")


def _print_status(sandboxes: list[Sandbox]) -> None:
    states = {sandbox: sandbox.get_running_details() for sandbox in sandboxes}
    for sandbox, details in states.items():
        click.echo(f"n8n {sandbox.version}: {f'running at {details.url}' if details else 'stopped'} ({sandbox.folder})")
    if not any(states.values()):
        raise _build_not_running_error()


def _print_variables(sandboxes: list[Sandbox], output_format: str) -> None:
    running = [details for sandbox in sandboxes if (details := sandbox.get_running_details())]
    if not running:
        raise _build_not_running_error()
    if len(running) > 1:
        raise N8nwrightError(
            f"Several sandboxes run: add {' or '.join(f'--n8n {instance.version}' for instance in running)}."
        )
    variables = running[0].environment()
    if output_format == "json":
        click.echo(json.dumps(variables, indent=2))
        return
    for name, value in variables.items():
        if output_format == "sh":
            click.echo(f"export {name}={shlex.quote(value)}")
        else:
            click.echo("$env:{} = '{}'".format(name, value.replace("'", "''")))


def _build_not_running_error() -> N8nwrightError:
    return N8nwrightError("No such sandbox is running. `n8nwright sandbox` starts one.")
