"""Validate an HTTP request before MCP handles it: its path, Host, Origin, bearer token and size."""

import hmac
import re
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import mcp_types as types
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from n8nwright import limits
from n8nwright.errors import N8nwrightError
from n8nwright.server.html_pages import build_routes_app
from n8nwright.server.transports.jsonrpc import (
    ID_SEARCH_BYTES,
    InvalidMessageError,
    MessageTooLargeError,
    decode_json,
    serialize_message,
)

TOKEN_VARIABLE = "N8NWRIGHT_HTTP_TOKEN"
HOSTS_VARIABLE = "N8NWRIGHT_HTTP_ALLOWED_HOSTS"
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class HttpAuthConfig:
    """The bearer token and the host names that the HTTP server accepts."""

    # None on a server with OAuth, which accepts no static token.
    token: str | None = field(repr=False)
    # Host names or patterns, normalized by `parse_host_name`. Loopback names are always allowed.
    allowed_hosts: Collection[str] = ()

    def __post_init__(self) -> None:
        """Validate that `token` can be sent in an HTTP header."""
        if self.token is not None and not re.fullmatch(r"[!-~]+", self.token):
            raise N8nwrightError(
                f"{TOKEN_VARIABLE} has a space or a character that a header cannot carry. Choose another."
            )

    def is_host_allowed(self, address: str) -> bool:
        """Return whether the host of `address` is a loopback name or matches `allowed_hosts`."""
        name = parse_host_name(address)
        return bool(name) and any(fnmatchcase(name, pattern) for pattern in (*_LOOPBACK_NAMES, *self.allowed_hosts))

    def authenticate_request(self, request: Request) -> Response | None:
        """Return None if `request` carries the static bearer token, and else the error response."""
        token = parse_bearer_token(request.headers.get("authorization", ""))
        if self.token and hmac.compare_digest(token.encode(), self.token.encode()):
            return None
        return build_unauthorized_response(
            f"Send the header 'Authorization: Bearer TOKEN', with the server's {TOKEN_VARIABLE} or the token that "
            "it showed when it started.",
            'realm="n8nwright"',
        )


def parse_bearer_token(authorization: str) -> str:
    """Return the bearer token in the header value `authorization`, or "" if it has none."""
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def build_unauthorized_response(message: str, challenge_parameters: str) -> Response:
    """Return a 401 response with `message` and a Bearer challenge."""
    response = _build_rejection(401, message)
    response.headers["WWW-Authenticate"] = f"Bearer {challenge_parameters}"
    return response


def parse_host_name(address: str) -> str:
    """Return the host of `address` (a URL, a host with a port or a bare IPv6 address), or "" if it has none."""
    if "://" not in address:
        address = f"//[{address}]" if address.count(":") > 1 and "[" not in address else f"//{address}"
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    return "" if "@" in parts.netloc else (parts.hostname or "").removesuffix(".")


class RequestValidationMiddleware:
    """ASGI middleware that rejects invalid and unauthorized requests."""

    def __init__(
        self,
        select_app: Callable[[object], ASGIApp],
        auth_config: HttpAuthConfig,
        authenticate_request: Callable[[Request], Response | None],
        routes: list[Route],
    ) -> None:
        """Wrap the MCP application that `select_app` returns for a request's decoded body.

        `routes` are the pages and OAuth endpoints, which need no bearer token.
        """
        self._authenticate_request = authenticate_request
        self._route_paths = {route.path for route in routes}
        self._routes_app = build_routes_app(routes)
        self._select_app = select_app
        self._auth_config = auth_config

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Send an error response, or pass the validated request to the application."""
        request = Request(scope, receive)
        if response := self._check_request_head(request):
            return await response(scope, receive, send)
        if scope["path"] in self._route_paths:
            return await self._routes_app(scope, receive, send)
        try:
            body, decoded_body = await _read_body(request)
        except ClientDisconnect:
            return None
        except InvalidMessageError as error:
            response = _build_error_response(413 if isinstance(error, MessageTooLargeError) else 400, error.response)
            return await response(scope, receive, send)

        pending_bodies = [body]

        async def replay_body() -> Message:
            return {"type": "http.request", "body": pending_bodies.pop()} if pending_bodies else await receive()

        async def send_with_session_id(message: Message) -> None:
            # The id is never stored or checked. A client repeats it, which ties its cancellations to its own calls.
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Mcp-Session-Id"] = secrets.token_urlsafe(16)
            await send(message)

        is_initialize = isinstance(decoded_body, dict) and decoded_body.get("method") == "initialize"
        return await self._select_app(decoded_body)(scope, replay_body, send_with_session_id if is_initialize else send)

    def _check_request_head(self, request: Request) -> Response | None:
        """Return the response to a health probe or to an invalid path or header, or None if the request may proceed."""
        path, headers = request.scope["path"].removesuffix("/"), request.headers
        # Health probes use any host name and no token, and the response discloses nothing.
        if path == "/healthz":
            return JSONResponse({"status": "ok"})
        is_route = request.scope["path"] in self._route_paths
        if path != "/mcp" and not is_route:
            return _build_rejection(404, "MCP is served at /mcp.")
        if not self._auth_config.is_host_allowed(host := headers.get("host", "")):
            return _build_rejection(421, _format_host_error("Host", host))
        # The routes use no cookie, and browser-based clients call the OAuth endpoints from any origin.
        if is_route:
            return None
        if "origin" in headers and not self._auth_config.is_host_allowed(headers["origin"]):
            return _build_rejection(403, _format_host_error("Origin", headers["origin"]))
        return self._authenticate_request(request)


async def _read_body(request: Request) -> tuple[bytes, object]:
    """Return the body, checked against the limits, and its decoded JSON. The latter is None unless it is a POST."""
    if int(request.headers.get("content-length", 0)) > limits.MAX_REQUEST_BYTES:
        raise MessageTooLargeError
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.MAX_REQUEST_BYTES:
            raise MessageTooLargeError(bytes(memoryview(body)[:ID_SEARCH_BYTES]))
    raw_body = bytes(body)
    # mcp parses the body again, but does not report why it is invalid.
    return raw_body, decode_json(raw_body) if request.method == "POST" else None


def _format_host_error(header: str, value: str) -> str:
    name = parse_host_name(value)[:255] or "NAME"
    return (
        f"The {header} {value[:255]!r} is not allowed. If it is yours, start the server with --allow-host {name}, or "
        f"add that name to {HOSTS_VARIABLE}."
    )


def _build_rejection(status: int, message: str) -> Response:
    return _build_error_response(status, InvalidMessageError(types.INVALID_REQUEST, message).response)


def _build_error_response(status: int, error_response: types.JSONRPCError) -> Response:
    return Response(serialize_message(error_response), status, media_type="application/json")
