"""`n8nwright token`: print, store or rotate the token of an MCP server inside n8n."""

import sys
lazy import asyncio

import click

from n8nwright.cli.options import profile_option, resolve_instance_config
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.bridge import locate_mcp_server
lazy from n8nwright.common.current_user import User, current_user
lazy from n8nwright.n8n.client import N8nClient
lazy from n8nwright.services.access.policy import AccessPolicy
lazy from n8nwright.services.mcp_servers import token_store
lazy from n8nwright.services.mcp_servers.token_input import HEADER_LINE, store_entered_token
lazy from n8nwright.services.mcp_servers.token_rotation import rotate_token


@click.command("token")
@click.argument("workflow_id")
@click.option(
    "--rotate", is_flag=True, help="Replace the token in n8n, and print the new one. The old one stops working."
)
@click.option("--set", "is_set", is_flag=True, help="Store the token on standard input, for a server made elsewhere.")
@click.option("--header", metavar="NAME", help="The header that carries it, for a server with header authentication.")
@click.option("--user", "user_id", metavar="ID", help="Use the tokens of this user of a server with --oauth.")
@profile_option
def command(
    workflow_id: str, rotate: bool, is_set: bool, header: str | None, user_id: str | None, profile: str | None
) -> None:
    """Print the token of an MCP server inside n8n, and nothing else.

    \b
    Examples:
      n8nwright token Xk3fP0aQ9mZ1bC7d
      n8nwright token Xk3fP0aQ9mZ1bC7d --set < token.txt
    """
    if rotate and is_set:
        raise click.UsageError("Give --rotate or --set, not both.")
    if header and not ((rotate or is_set) and HEADER_LINE.fullmatch(f"{header}: value")):
        raise click.UsageError("--header takes a header's name, such as X-Api-Key, and goes with --set or --rotate.")
    instance_config = resolve_instance_config(profile)
    token_input = ""
    if is_set:
        token_input = click.prompt("Token", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read(10_000)

    async def run_action() -> None:
        async with N8nClient(instance_config) as n8n:
            if is_set:
                if not await store_entered_token(n8n, workflow_id, token_input, header):
                    click.echo("Warning: the token is stored, but the published server refuses it.", err=True)
            elif rotate:
                click.echo((await rotate_token(AccessPolicy(n8n, all_workflows=True), workflow_id, header)).value)
            else:
                click.echo(await _load_token(n8n, workflow_id))

    with current_user.set(User(user_id) if user_id else None):
        asyncio.run(run_action())


async def _load_token(n8n: N8nClient, workflow_id: str) -> str:
    token = token_store.load_token(n8n.config, workflow_id)
    if not token or token.pending:
        _, token = await locate_mcp_server(n8n, workflow_id)
    if not token:
        raise N8nwrightError(f"Server {workflow_id} asks for no bearer or header token.")
    return token.value
