"""`n8nwright serve`: run the MCP server over stdio or HTTP."""

import os
import secrets
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from n8nwright.cli.options import build_server_options, server_options
from n8nwright.errors import N8nwrightError
lazy from n8nwright.common.connection import strip_quotes
lazy from n8nwright.server.oauth.config import OAuthConfig, parse_public_url
lazy from n8nwright.server.options import ServerOptions
lazy from n8nwright.server.process import import_mcp_lazily, optimize_imports, run_server
lazy from n8nwright.server.transports.http import serve_http
lazy from n8nwright.server.transports.http_middleware import (
    HOSTS_VARIABLE,
    TOKEN_VARIABLE,
    HttpAuthConfig,
    parse_host_name,
)


@click.command("serve")
@click.option("--http", is_flag=True, help="Serve streamable HTTP at /mcp, behind a bearer token.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on, with --http.")
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes a free one.")
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="Also accept this name in the Host and Origin headers, as N8NWRIGHT_HTTP_ALLOWED_HOSTS does. Repeatable.",
)
@click.option("--oauth", is_flag=True, help="Have each user sign in with their own n8n API key. Needs --public-url.")
@click.option("--public-url", metavar="URL", help="The address at which browsers and hosts reach this server.")
@server_options
def command(
    http: bool,
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    oauth: bool,
    public_url: str | None,
    **option_values: Any,
) -> None:
    """Serve the tools to an MCP host, over standard input and output or over HTTP.

    Over HTTP, the token is N8NWRIGHT_HTTP_TOKEN. Without that, one is made and shown at each start. With --oauth
    there is no such token, and the server needs only N8N_URL.

    \b
    Examples:
      N8N_URL=https://n8n.example.com N8N_API_KEY=... n8nwright serve --read-only
      n8nwright serve --http --port 8080 --allow-host mcp.example.com
      N8N_URL=https://n8n.example.com n8nwright serve --http --oauth --public-url https://mcp.example.com
    """
    for name in ("host", "port", "allow_host", "oauth", "public_url"):
        if not http and click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name.replace('_', '-')} needs --http.")
    if oauth and not public_url:
        raise click.UsageError("--oauth needs --public-url, such as https://mcp.example.com.")
    if oauth and option_values["profile"]:
        raise click.UsageError("--oauth uses no profile, since each user gives their own API key. Set N8N_URL.")
    with optimize_imports():
        if not http:
            import_mcp_lazily()
        from n8nwright.server.transports.stdio import serve_stdio
    if http:
        public_url = parse_public_url(public_url) if public_url else None
        oauth_config = OAuthConfig.from_environment(public_url) if oauth and public_url else None
        tool_options = build_server_options(**option_values, has_own_instance=not oauth)
        _serve_http(tool_options, host.strip("[]"), port, (*allow_host, public_url or ""), public_url, oauth_config)
    else:
        run_server(partial(serve_stdio, build_server_options(**option_values)))


def _serve_http(
    tool_options: ServerOptions,
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    public_url: str | None,
    oauth_config: OAuthConfig | None,
) -> None:
    # Binding a socket to an empty address listens on all interfaces.
    if not host:
        raise N8nwrightError("--host is empty. Give 127.0.0.1 for this machine alone, or 0.0.0.0 for every network.")
    allowed_hosts = ",".join([strip_quotes(os.environ.get(HOSTS_VARIABLE, "")), *allow_host]).replace(",", " ").split()
    if invalid_hosts := [address for address in allowed_hosts if not parse_host_name(address)]:
        raise N8nwrightError(f"The allowed host {invalid_hosts[0]!r} is not a host name, such as mcp.example.com.")
    configured_token = strip_quotes(os.environ.get(TOKEN_VARIABLE, ""))
    auth_config = HttpAuthConfig(
        None if oauth_config else configured_token or secrets.token_urlsafe(32),
        [parse_host_name(address) for address in (host, *allowed_hosts)],
    )

    def print_startup_message(url: str) -> None:
        click.echo(f"Serving MCP at {url}", err=True)
        if oauth_config:
            click.echo(f"Users sign in by adding {oauth_config.resource_url} to their host.", err=True)
        elif not configured_token:
            click.echo(f"Bearer token: {auth_config.token}", err=True)
            click.echo(f"It is shown only now, and ends with this process. Set {TOKEN_VARIABLE} to keep one.", err=True)

    run_server(
        partial(
            serve_http,
            tool_options,
            host,
            port,
            auth_config,
            print_startup_message,
            public_url=public_url,
            oauth_config=oauth_config,
        )
    )
