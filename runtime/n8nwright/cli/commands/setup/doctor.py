"""`n8nwright doctor`: diagnose the connection to n8n."""

import sys
lazy import asyncio

import click

from n8nwright.cli.options import profile_option
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.doctor import run_checks
lazy from n8nwright.admin.profiles.resolver import resolve_instance
lazy from n8nwright.n8n.client import N8nClient

_STATUS_COLORS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command("doctor")
@profile_option
def command(profile: str | None) -> None:
    """Check the connection to n8n, and say how to fix what fails.

    It looks at the URL, TLS, version, API key, scopes, licence, editor login and node catalog, changes nothing in
    n8n, and exits with 1 if a check fails.

    \b
    Example:
      n8nwright doctor --profile prod
    """
    sys.exit(0 if asyncio.run(_run_and_print_checks(profile)) else 1)


async def _run_and_print_checks(profile: str | None) -> bool:
    try:
        instance = resolve_instance(profile)
    except N8nwrightError as error:
        _print_result("Settings", "FAIL", str(error))
        return False
    access_scope = "all workflows" if instance.all_workflows else 'the workflows marked "Available in MCP"'
    _print_result("Settings", "ok", f"from {instance.source}; the agent may reach {access_scope}")
    printed_steps = set()

    async def report_progress(step: str) -> None:
        if step not in printed_steps:
            printed_steps.add(step)
            click.echo(f"{step}...", err=True)

    is_healthy = True
    async with N8nClient(instance.config) as n8n:
        async for result in run_checks(n8n, report_progress):
            _print_result(*result)
            is_healthy &= result.status != "FAIL"
    return is_healthy


def _print_result(subject: str, status: str, text: str) -> None:
    click.echo(f"{click.style(f'{status:<4}', fg=_STATUS_COLORS[status])}  {subject:<8}  {text}")
