"""The client for n8n's public API, which takes the API key, and its editor API, which takes the login."""

import asyncio
import base64
import json
import re
import time
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack, suppress
from typing import Any, Self

import httpx

from n8nwright.common.connection import InstanceConfig
from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.errors import LoginRequiredError, N8nwrightError, TransportError, UnknownOutcomeError
from n8nwright.n8n.cache import ClientCache
from n8nwright.n8n.dry_run import SHELL_API_KEY_HEADERS, SHELL_COOKIE_HEADERS, DryRunInterceptError, is_dry_run
from n8nwright.n8n.json_bodies import encode_body
from n8nwright.n8n.requests import API_KEY_HEADER, build_query_string
from n8nwright.n8n.responses import decode_response
from n8nwright.n8n.session import EditorSession
from n8nwright.n8n.transport import Transport
lazy from n8nwright.n8n import capabilities

PAGE_SIZE = 250
# An instance can be upgraded under a running server.
_VERSION_TTL_SECONDS = 300
_REPEAT_TIMEOUT_SECONDS = 10
_RELEASE_TAG = re.compile(r'<meta name="n8n:config:sentry" content="([\w+/=]+)"')

Query = Mapping[str, Any] | None


class N8nClient:
    """An HTTP client for one n8n instance."""

    def __init__(self, config: InstanceConfig, http_transport: httpx.AsyncBaseTransport | None = None) -> None:
        """Create the transport and the editor session for `config`, without sending a request.

        `http_transport` replaces the network, as `httpx.MockTransport` does in a test.
        """
        self.config = config
        self.url = config.url
        self.has_login = config.has_login
        self.transport = Transport(config, http_transport)
        self.session = EditorSession(self.transport)
        self.cache = ClientCache()
        self.exit_stack = ExitStack()

    @property
    def secrets(self) -> list[str]:
        """Return the values that must be redacted, including the session token."""
        return [*self.config.secrets, *filter(None, [self.session.token])]

    async def __aenter__(self) -> Self:
        """Return this client, which is closed when the block ends."""
        return self

    async def __aexit__(self, *_: object) -> None:
        """Close this client."""
        await self.close()

    async def close(self) -> None:
        """Run the callbacks in `exit_stack` and close the transport."""
        self.exit_stack.close()
        await self.transport.close()

    async def request_public_api(self, method: str, path: str, *, query: Query = None, body: object = None) -> Any:
        """Send a request to `path` below /api/v1 and return the response body. Build `path` with `build_path`."""
        target = f"/api/v1{path}{build_query_string(query)}"
        if method != "GET" and is_dry_run():
            raise DryRunInterceptError(method, self.url + target, SHELL_API_KEY_HEADERS, body)
        headers = {API_KEY_HEADER: self.config.api_key}
        if method == "POST":
            return await self._send_idempotent_post(target, headers, body)
        return await decode_response(await self._send_request(method, target, headers, body))

    async def _send_idempotent_post(self, target: str, headers: dict[str, str], body: object) -> Any:
        """Send a POST with an `Idempotency-Key`. If its response is lost and n8n honours the key, repeat it once."""
        headers = {**headers, "Idempotency-Key": str(uuid.uuid4())}
        is_repeatable = capabilities.supports_idempotency_keys(self)
        try:
            return await decode_response(await self._send_request("POST", target, headers, body))
        except UnknownOutcomeError:
            # A failed repetition, such as the 409 for a request that is still running, leaves the outcome unknown.
            if is_repeatable:
                with suppress(N8nwrightError, TimeoutError):
                    async with asyncio.timeout(_REPEAT_TIMEOUT_SECONDS):
                        return await decode_response(await self._send_request("POST", target, headers, body))
            raise

    async def get_page(self, path: str, query: Query, cached_page: JsonObject | None = None) -> JsonObject:
        """Return one page of the list at `path`, with its `etag`, or `cached_page` if n8n reports it as unmodified."""
        headers = drop_none_values(
            {API_KEY_HEADER: self.config.api_key, "If-None-Match": (cached_page or {}).get("etag")}
        )
        response = await self._send_request("GET", f"/api/v1{path}{build_query_string(query)}", headers, None)
        if cached_page and response.status_code == httpx.codes.NOT_MODIFIED:
            return cached_page
        page = await decode_response(response)
        if not isinstance(page, dict) or not isinstance(page.get("data"), list):
            raise TransportError(
                f"{path} did not return a list, so this is not n8n's API. Check the URL.",
                response_status=response.status_code,
            )
        return page | {"etag": response.headers.get("ETag")}

    async def iter_pages(self, path: str, query: Query = None) -> AsyncIterator[list[JsonObject]]:
        """Yield the entries of each page of the public API list at `path`."""
        query = {"limit": PAGE_SIZE, **(query or {})}
        while True:
            page = await self.get_page(path, query)
            yield page["data"]
            if not page.get("nextCursor"):
                return
            query["cursor"] = page["nextCursor"]

    async def list_all(self, path: str, query: Query = None) -> list[JsonObject]:
        """Return the entries of all pages of the public API list at `path`."""
        return [entry async for page in self.iter_pages(path, query) for entry in page]

    def require_login(self, reason: str) -> None:
        """Raise `LoginRequiredError` with `reason` unless the editor login is configured."""
        if not self.has_login:
            raise LoginRequiredError(reason)

    async def request_editor_api(self, method: str, path: str, *, query: Query = None, body: object = None) -> Any:
        """Send a request to `path` below /rest and return the body's `data`, or the whole body if it has a `count`."""
        target = f"/rest{path}{build_query_string(query)}"
        if method != "GET" and is_dry_run():
            raise DryRunInterceptError(method, self.url + target, SHELL_COOKIE_HEADERS, body)
        response_body = await decode_response(await self.send_with_session(method, target, body))
        return (
            response_body.get("data")
            if isinstance(response_body, dict) and "count" not in response_body
            else response_body
        )

    async def request_either_api(self, method: str, path: str, *, body: object = None) -> Any:
        """Send a request that both APIs accept: to the editor API with the login, and else to the public API."""
        return await (self.request_editor_api if self.has_login else self.request_public_api)(method, path, body=body)

    async def send_with_session(self, method: str, target: str, body: object = None) -> httpx.Response:
        """Send a request to `target` with the session cookie, and retry once with a new cookie after a 401."""
        self.require_login("only n8n's editor API can do it")
        cookie = await self.session.get_cookie()
        response = await self._send_request(method, target, {"Cookie": cookie}, body)
        # The request was rejected before it had any effect, so even a write can be retried.
        if response.status_code == 401:
            response = await self._send_request(
                method, target, {"Cookie": await self.session.get_cookie(rejected_cookie=cookie)}, body
            )
        self.session.update_cookie(response)
        return response

    async def get_version(self, timeout_seconds: float | None = None) -> str | None:
        """Return the instance's n8n version, or None if it is not reported, as when the editor is disabled."""
        if time.monotonic() >= self.cache.version_expires_at:
            page = await self.transport.send_read(
                self.transport.build_request("GET", "/", {"Accept": "text/html"}), timeout_seconds
            )
            self.cache.version = _extract_version(page.text)
            self.cache.version_expires_at = time.monotonic() + _VERSION_TTL_SECONDS
        return self.cache.version

    async def _send_request(self, method: str, target: str, headers: dict[str, str], body: object) -> httpx.Response:
        content = None
        if body is not None:
            content = await encode_body(body)
            headers["Content-Type"] = "application/json"
        request = self.transport.build_request(method, target, {"Accept": "application/json", **headers}, content)
        return await (self.transport.send_read if method in {"GET", "HEAD"} else self.transport.send_write)(request)


def parse_version(version: str) -> tuple[int, ...]:
    """Return the major, minor and patch numbers of `version`, for comparison."""
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def _extract_version(html: str) -> str | None:
    if tag := _RELEASE_TAG.search(html):
        with suppress(ValueError, LookupError):
            return str(json.loads(base64.b64decode(tag[1]))["release"]).removeprefix("n8n@")
    return None
