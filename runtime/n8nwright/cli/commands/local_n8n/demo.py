"""`n8nwright demo`: run the demo on a sandbox."""

lazy import asyncio

import click

from n8nwright.generated.versions import NEWEST
lazy from n8nwright.cli.demo import run_demo
lazy from n8nwright.cli.sandbox import Sandbox
lazy from n8nwright.server.process import interrupt_on_stop_signals


@click.command("demo")
@click.option("--n8n", "version", metavar="VERSION", default=NEWEST, show_default=True, help="The n8n release.")
@click.option("--keep", is_flag=True, help="Leave the sandbox running afterwards.")
def command(version: str, keep: bool) -> None:
    """Build, test, publish and run a workflow on a local n8n, as an agent would.

    The first run installs that n8n, which takes a few minutes and about 3 GB. Your own n8n is never used.

    \b
    Example:
      n8nwright demo --keep
    """
    click.get_current_context().with_resource(interrupt_on_stop_signals())
    sandbox = Sandbox(version, progress=lambda message: click.echo(message, err=True))
    keep_running = keep or sandbox.get_running_details() is not None
    try:
        asyncio.run(run_demo(sandbox.start().environment()))
    finally:
        if not keep_running:
            sandbox.stop()
    if keep_running:
        click.echo("The sandbox is still running. `n8nwright sandbox env` prints its login and key.")
    else:
        click.echo("The sandbox is stopped. `n8nwright sandbox` starts it again, with this workflow in it.")
