"""Assemble the OAuth routes, and authenticate MCP requests by their access token."""

from mcp.server.auth.routes import (
    AUTHORIZATION_PATH,
    REGISTRATION_PATH,
    TOKEN_PATH,
    build_resource_metadata_url,
    create_auth_routes,
    create_protected_resource_routes,
)
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from pydantic import AnyHttpUrl, ConfigDict, TypeAdapter
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from n8nwright.server.caller import CALLER_SCOPE_KEY
from n8nwright.server.oauth.config import READ_SCOPE, WRITE_SCOPE, OAuthConfig
from n8nwright.server.oauth.consent import ConsentPage, KeyVerifier
from n8nwright.server.oauth.provider import CONSENT_PATH, OAuthProvider
from n8nwright.server.oauth.rate_limit import RateLimiter
from n8nwright.server.oauth.sessions import SessionPool
from n8nwright.server.options import ServerOptions
from n8nwright.server.transports.http_middleware import build_unauthorized_response, parse_bearer_token

MAX_REQUESTS_PER_MINUTE = {REGISTRATION_PATH: 30, AUTHORIZATION_PATH: 60}
# Clients compare the issuer as text, so it must not gain a trailing slash.
_URL_ADAPTER = TypeAdapter(AnyHttpUrl, config=ConfigDict(url_preserve_empty_path=True))


class OAuthServer:
    """The authorization server and the token check of one replica."""

    def __init__(self, config: OAuthConfig, options: ServerOptions) -> None:
        """Build `routes` for the server that `config` and `options` describe."""
        self._provider = OAuthProvider(config)
        self.sessions = SessionPool(config, options)
        self.key_verifier = KeyVerifier(config)
        issuer_url, resource_url = map(_URL_ADAPTER.validate_python, (config.public_url, config.resource_url))
        self._metadata_url = build_resource_metadata_url(resource_url)
        consent_page = ConsentPage(self._provider, self.key_verifier, options.tool_filter.read_only)
        [resource_route] = create_protected_resource_routes(
            resource_url, [issuer_url], [READ_SCOPE, WRITE_SCOPE], "n8nwright"
        )
        self.routes = [
            *create_auth_routes(
                self._provider,
                issuer_url,
                client_registration_options=ClientRegistrationOptions(enabled=True),
                revocation_options=RevocationOptions(enabled=True),
            ),
            resource_route,
            # Some clients request the document without the resource's path.
            Route(resource_route.path.removesuffix("/mcp"), resource_route.app, methods=["GET", "OPTIONS"]),
            Route(CONSENT_PATH, consent_page.handle_request, methods=["GET", "POST"]),
        ]
        for route in self.routes:
            if route.path in MAX_REQUESTS_PER_MINUTE:
                route.app = _limit_rate(route.app, RateLimiter(MAX_REQUESTS_PER_MINUTE[route.path]))
            elif route.path == TOKEN_PATH:
                route.app = _check_resource(route.app, config)

    def authenticate_request(self, request: Request) -> Response | None:
        """Attach the caller to the scope of `request` and return None, or return the response to an invalid token."""
        token = parse_bearer_token(request.headers.get("authorization", ""))
        if verified := self._provider.verify_access_token(token):
            request.scope[CALLER_SCOPE_KEY] = self.sessions.get_caller(verified)
            return None
        error = 'error="invalid_token", ' if token else ""
        return build_unauthorized_response(
            "Sign in with OAuth. The access token is missing, expired or revoked.",
            f'{error}resource_metadata="{self._metadata_url}"',
        )


def _limit_rate(app: ASGIApp, limiter: RateLimiter) -> ASGIApp:
    async def handle_request(scope: Scope, receive: Receive, send: Send) -> None:
        if not (retry_seconds := limiter.count_request(Request(scope))):
            return await app(scope, receive, send)
        response = _build_error(429, "temporarily_unavailable", f"Too many requests. Try again in {retry_seconds} s.")
        response.headers["Retry-After"] = str(retry_seconds)
        return await response(scope, receive, send)

    return handle_request


def _check_resource(app: ASGIApp, config: OAuthConfig) -> ASGIApp:
    """Refuse a token request for another resource. The mcp package ignores that parameter."""

    async def handle_request(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        body = await request.body()

        async def replay_body() -> Message:
            return {"type": "http.request", "body": body}

        if all(config.is_own_resource(str(resource)) for resource in (await request.form()).getlist("resource")):
            return await app(scope, replay_body, send)
        response = _build_error(400, "invalid_target", f"resource must be {config.resource_url}")
        return await response(scope, receive, send)

    return handle_request


def _build_error(status: int, error: str, description: str) -> Response:
    headers = {"Cache-Control": "no-store", "Access-Control-Allow-Origin": "*"}
    return JSONResponse({"error": error, "error_description": description}, status, headers)
