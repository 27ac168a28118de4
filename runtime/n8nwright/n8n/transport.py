"""HTTP transport to the configured origin: timeouts, retries of reads, and errors for lost responses."""

import asyncio
import io
import logging
import re
import ssl
import time
from collections.abc import Mapping
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from pathlib import Path

import httpx

from n8nwright import __version__
from n8nwright.common.call_priority import yield_to_offline_calls
from n8nwright.common.connection import InstanceConfig
from n8nwright.errors import N8nwrightError, TransportError, UnknownOutcomeError
from n8nwright.n8n.change_tracker import ChangeTracker
from n8nwright.n8n.requests import API_KEY_HEADER

logger = logging.getLogger(__name__)

READ_TIMEOUT_SECONDS = 25.0
WRITE_TIMEOUT_SECONDS = 60.0
_DOWNLOAD_TIMEOUT_SECONDS = 120.0
# An address that has never responded is more likely wrong than restarting.
_FIRST_CONNECT_TIMEOUT_SECONDS = 2.0
# n8n responds to every request with this text and status 200 until its routes are registered.
STARTING_NOTICE = "n8n is starting up"
# n8n's responses to a request with no API key, on 2.27.4 and on 2.41.1.
_MISSING_KEY_BODY = re.compile(r'\s*\{\s*"message"\s*:\s*"(.*X-N8N-API-KEY|Unauthorized)', re.IGNORECASE)
_RETRYABLE_STATUSES = {429, 502, 503, 504}
_NOT_SENT_ERRORS = (
    httpx.ConnectError,
    httpx.ConnectTimeout,
    httpx.PoolTimeout,
    httpx.ProxyError,
    httpx.LocalProtocolError,
)


class Transport:
    """An HTTP transport that follows no redirects and stores no cookies.

    Credentials therefore reach only the configured origin.
    """

    def __init__(self, config: InstanceConfig, http_transport: httpx.AsyncBaseTransport | None = None) -> None:
        """Prepare a transport for `config`. The HTTP client is created on first use."""
        self.config = config
        self.http_transport = http_transport
        self.change_tracker = ChangeTracker(config)
        self._has_responded = False
        self._has_api_responded = False
        self._is_url_verified = not config.is_url_inferred

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(
            transport=self.http_transport,
            verify=create_tls_context(self.config),
            trust_env=not self.config.is_loopback,
            # n8n closes an idle connection after 5 s, and a write that raced with that would have an unknown outcome.
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=3),
        )

    async def close(self) -> None:
        """Close the HTTP client, if it was created."""
        if "_http" in self.__dict__:
            await self._http.aclose()

    def build_request(
        self, method: str, path: str, headers: Mapping[str, str] | None = None, content: bytes | None = None
    ) -> httpx.Request:
        """Build a request for `path` below the base URL, with the configured headers added to `headers`."""
        all_headers = httpx.Headers({"User-Agent": f"n8nwright/{__version__}"})
        if not self.config.is_loopback:
            all_headers["Accept-Encoding"] = "gzip"
        all_headers.update(headers or {})
        for name, value in self.config.headers.items():
            # A proxy's cookie is appended to the editor session cookie.
            existing_cookie = all_headers.get(name) if name.lower() == "cookie" else None
            all_headers[name] = f"{existing_cookie}; {value}" if existing_cookie else value
        timeouts = {"timeout": {"connect": 10.0}}
        return httpx.Request(method, self.config.url + path, headers=all_headers, content=content, extensions=timeouts)

    async def send_read(self, request: httpx.Request, timeout_seconds: float | None = None) -> httpx.Response:
        """Send the idempotent `request`, retrying until it gets a response or `timeout_seconds` elapses."""
        await self._verify_url(timeout_seconds)
        response = await self._send_with_retries(request, timeout_seconds)
        # Most of a call's CPU time follows a read: decoding, validation and redaction.
        await yield_to_offline_calls()
        return response

    async def _verify_url(self, timeout_seconds: float | None = None) -> None:
        """Check, with no API key or login, that n8n's public API is at an inferred base URL."""
        if self._is_url_verified:
            return
        response = await self._send_with_retries(self.build_request("GET", "/api/v1/workflows"), timeout_seconds)
        if response.status_code != 401 or not _MISSING_KEY_BODY.match(response.text):
            raise TransportError(
                f"The configured URL ends like an n8n page, but {self.config.url}/api/v1 does not respond as n8n's "
                f"API does (status {response.status_code}), so the API key was not sent. Give n8n's base URL.",
                response_status=response.status_code,
            )
        self._is_url_verified = True

    async def _send_with_retries(self, request: httpx.Request, timeout_seconds: float | None) -> httpx.Response:
        timeout_seconds = timeout_seconds or READ_TIMEOUT_SECONDS
        started_at, backoff_seconds = time.monotonic(), 0.1
        while True:
            response, retry_timeout = None, timeout_seconds
            try:
                response = await self._send_request(request, started_at + timeout_seconds - time.monotonic())
                if not _is_busy(response) and not self._is_restarting(request, response):
                    return response
                cause = f"it responded with {response.status_code}"
            except (httpx.RequestError, TimeoutError) as error:
                cause = _describe_error(error, timeout_seconds)
                if isinstance(error, _NOT_SENT_ERRORS) and not self._has_responded:
                    retry_timeout = (
                        0 if _find_tls_error(error) else min(timeout_seconds, _FIRST_CONNECT_TIMEOUT_SECONDS)
                    )
            retry_delay = max(backoff_seconds, parse_retry_after(response))
            if time.monotonic() + retry_delay > started_at + retry_timeout:
                raise self._build_transport_error(
                    cause + (f", and asks to wait {retry_delay:.0f} s" if retry_delay > backoff_seconds else "")
                )
            await asyncio.sleep(retry_delay)
            backoff_seconds = min(backoff_seconds * 2, 2.0)

    async def send_write(
        self, request: httpx.Request, timeout_seconds: float | None = None, stream: bool = False
    ) -> httpx.Response:
        """Send `request` with no retry. Raise `UnknownOutcomeError` if it was sent and its response was lost."""
        await self._verify_url()
        timeout_seconds = timeout_seconds or WRITE_TIMEOUT_SECONDS
        response = None
        try:
            response = await self._send_request(request, timeout_seconds, stream)
            return response
        except _NOT_SENT_ERRORS as error:
            raise self._build_transport_error(f"{_describe_error(error, timeout_seconds)}. Nothing was sent") from error
        except (httpx.RequestError, TimeoutError) as error:
            raise build_unknown_outcome_error(_describe_error(error, timeout_seconds)) from error
        finally:
            await self.change_tracker.record_write(request, response)

    async def download_to_file(self, request: httpx.Request, file: Path) -> None:
        """Stream the response to `request` into `file`, for a body that is too large to hold in memory."""
        try:
            async with (
                asyncio.timeout(_DOWNLOAD_TIMEOUT_SECONDS),
                aclosing(await self._http.send(request, stream=True)) as response,
            ):
                with file.open("wb") as output_file:
                    async for chunk in response.raise_for_status().aiter_bytes():
                        output_file.write(chunk)
        except (httpx.HTTPError, TimeoutError) as error:
            raise self._build_transport_error(_describe_error(error, _DOWNLOAD_TIMEOUT_SECONDS)) from error

    async def _send_request(
        self, request: httpx.Request, timeout_seconds: float, stream: bool = False
    ) -> httpx.Response:
        async with asyncio.timeout(timeout_seconds):
            response = await self._http.send(request, stream=True)
            if not stream:
                response = await _read_response(response)
        self._has_responded = True
        logger.debug("%s %s: %s", request.method, request.url.path, response.status_code)
        return response

    def _is_restarting(self, request: httpx.Request, response: httpx.Response) -> bool:
        """Return whether `response` is the HTML 404 that n8n's API routes briefly return after a restart."""
        if request.method != "GET" or API_KEY_HEADER not in request.headers:
            return False
        self._has_api_responded |= response.is_success
        return (
            self._has_api_responded
            and response.status_code == 404
            and "html" in response.headers.get("Content-Type", "")
        )

    def _build_transport_error(self, cause: str) -> TransportError:
        return TransportError(f"n8n at {self.config.url} cannot be reached: {cause}. Check the URL, and that n8n runs.")


async def _read_response(response: httpx.Response) -> httpx.Response:
    """Return a copy of the streamed `response` that has its decoded body.

    httpx's `aread` joins all chunks at the end, which blocks the event loop for 100 ms on a large execution.
    """
    body = io.BytesIO()
    async with aclosing(response):
        async for chunk in response.aiter_bytes():
            body.write(chunk)
    response.headers.pop("Content-Encoding", None)
    return httpx.Response(
        response.status_code, headers=response.headers, content=body.getvalue(), request=response.request
    )


def build_unknown_outcome_error(cause: str, response_status: int | None = None) -> UnknownOutcomeError:
    """Return the error for a request that was sent but has no usable response because of `cause`."""
    return UnknownOutcomeError(
        f"The outcome is unknown: the request was sent, but {cause}. Check whether it took effect before repeating it.",
        response_status=response_status,
    )


def build_starting_error() -> TransportError:
    """Return the error for an instance that is still starting."""
    return TransportError("n8n is still starting. Nothing was done. Try again in a moment.")


def create_tls_context(config: InstanceConfig) -> ssl.SSLContext:
    """Return the TLS context for `config`, which also trusts its `ca_file`."""
    if config.url.startswith("http:"):
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Never used, and loading the certificates takes 20 ms.
    context = httpx.create_ssl_context()
    if config.ca_file:
        try:
            context.load_verify_locations(config.ca_file)
        except OSError as error:
            raise N8nwrightError(f"The CA file {config.ca_file} cannot be used: {error}.") from error
    return context


def _is_busy(response: httpx.Response) -> bool:
    return response.status_code in _RETRYABLE_STATUSES or response.content.startswith(STARTING_NOTICE.encode())


def parse_retry_after(response: httpx.Response | None) -> float:
    """Return the delay in seconds that the `Retry-After` header of `response` requests, or 0."""
    value = response.headers.get("Retry-After", "") if response else ""
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return 0.0


def _find_tls_error(error: BaseException | None) -> ssl.SSLError | None:
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    return error


def _describe_error(error: Exception, timeout_seconds: float) -> str:
    if tls_error := _find_tls_error(error):
        is_untrusted = isinstance(tls_error, ssl.SSLCertVerificationError)
        hint = "a private CA needs a CA file" if is_untrusted else "it may be a plain http:// address"
        return f"TLS failed ({getattr(tls_error, 'verify_message', None) or tls_error.reason}); {hint}"
    if isinstance(error, TimeoutError | httpx.TimeoutException):
        return f"no response arrived within {timeout_seconds:.0f} s"
    return f"the connection failed ({str(error) or type(error).__name__})"
