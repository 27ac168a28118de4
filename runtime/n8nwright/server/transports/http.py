"""The streamable HTTP transport. It is stateless, so any replica can handle any request."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from n8nwright import limits
from n8nwright.errors import N8nwrightError
from n8nwright.server.call_tracker import CLEANUP_TIMEOUT_SECONDS
from n8nwright.server.options import ServerOptions
from n8nwright.server.protocol import McpService
from n8nwright.server.token_form.page import TokenFormPage
from n8nwright.server.transports.http_middleware import HttpAuthConfig, RequestValidationMiddleware
from n8nwright.server.transports.request_timeout import RequestTimeoutProtocol
from n8nwright.services.mcp_servers.token_links import token_link_factory
lazy from n8nwright.server.oauth.app import OAuthServer
lazy from n8nwright.server.oauth.config import OAuthConfig

# The grace period for in-flight calls. Including their cleanup, it fits in the ten seconds that `docker stop` allows.
_GRACE_SECONDS = 4
_CLOSE_TIMEOUT_SECONDS = 1
# Longer than the idle timeout of proxies and clients, so that no request races with the server's close.
_KEEP_ALIVE_SECONDS = 75


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Disable uvicorn's signal handlers, which would abort every streamed response immediately."""
        return nullcontext()


async def serve_http(
    options: ServerOptions,
    host: str,
    port: int,
    auth_config: HttpAuthConfig,
    on_listening: Callable[[str], None],
    stop_event: asyncio.Event,
    public_url: str | None = None,
    oauth_config: OAuthConfig | None = None,
) -> None:
    """Serve MCP on `host` and `port` until `stop_event` is set.

    With `oauth_config`, users sign in. Links to forms start with `public_url`.
    `on_listening` receives the URL once requests are accepted.
    """
    service = McpService(options)
    oauth = OAuthServer(oauth_config, options) if oauth_config else None
    create_manager = partial(
        StreamableHTTPSessionManager,
        service.server,
        stateless=True,
        # The middleware makes these checks, with errors that name the setting.
        security_settings=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        max_request_body_size=limits.MAX_REQUEST_BYTES,
    )
    # An event stream takes more CPU time than most offline calls, so those get a plain JSON response.
    stream_manager, json_manager = create_manager(), create_manager(json_response=True, json_cancel_on_disconnect=True)

    def select_app(message: object) -> ASGIApp:
        return (stream_manager if service.needs_event_stream(message) else json_manager).handle_request

    form_access = oauth.key_verifier if oauth else options.config
    token_form = None if isinstance(form_access, N8nwrightError) else TokenFormPage(form_access)
    routes = [*(oauth.routes if oauth else ()), *([token_form.route] if token_form else ())]
    authenticate_request = (oauth or auth_config).authenticate_request
    server = create_web_server(
        RequestValidationMiddleware(select_app, auth_config, authenticate_request, routes),
        proxy_headers=bool(oauth),
    )
    with open_listener(host, port) as listener:
        base_url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        # A wildcard address is no URL that a browser can open.
        if token_form and (public_url or host not in {"0.0.0.0", "::"}):
            token_link_factory.set(partial(token_form.create_link, public_url or base_url))
        async with service.manage_lifespan(), stream_manager.run(), json_manager.run(), asyncio.TaskGroup() as tasks:
            tasks.create_task(server.serve([listener]))
            on_listening(f"{base_url}/mcp")
            await stop_event.wait()
            server.should_exit = True
            await service.calls.shut_down(_GRACE_SECONDS)
            if oauth:
                with suppress(TimeoutError):
                    await asyncio.wait_for(oauth.sessions.close(), _CLOSE_TIMEOUT_SECONDS)


def create_web_server(app: ASGIApp, proxy_headers: bool = False) -> uvicorn.Server:
    """Return a server for `app` that handles no signals.

    With `proxy_headers`, a client's address is read from the X-Forwarded-For of the proxies in FORWARDED_ALLOW_IPS.
    """
    config = uvicorn.Config(
        app,
        http=RequestTimeoutProtocol,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=proxy_headers,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS + CLEANUP_TIMEOUT_SECONDS + 1,
    )
    return _Server(config)


def open_listener(host: str, port: int) -> socket.socket:
    """Return a socket that listens on `host` and `port`."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise N8nwrightError(
            f"Cannot listen on {host} port {port}: {error}. Choose another --host or --port."
        ) from error
    # Accepted connections inherit this option. Without it, a response body is sent 40 ms after its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
