"""A client for MCP servers that run inside n8n. Import it lazily, because the mcp client is slow to import."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

import anyio
import httpx2
import mcp_types as types
from mcp.client.session import ClientSession
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from n8nwright import __version__, limits
from n8nwright.common.connection import InstanceConfig
from n8nwright.common.json_values import JsonObject
from n8nwright.common.polling import PollingTimeoutError, wait_until
from n8nwright.errors import ApiError, N8nwrightError, TransportError
from n8nwright.n8n.transport import build_unknown_outcome_error, create_tls_context
from n8nwright.services.mcp_servers import token_store
from n8nwright.services.mcp_servers.endpoint import McpEndpoint, TokenRejectedError
from n8nwright.services.mcp_servers.token_store import Token

CONNECT_TIMEOUT_SECONDS = 10.0
# n8n reports a workflow as published shortly before its URL is registered.
_REGISTRATION_TIMEOUT_SECONDS = 2.0


class StreamTimeoutError(TransportError):
    """The request was sent, but the event stream at `url` delivered nothing within `timeout_seconds`."""

    def __init__(self, url: str, timeout_seconds: float) -> None:
        """Build the message from `url` and `timeout_seconds`."""
        super().__init__(
            f"{url} sent no usable event within {timeout_seconds:.0f} s. Most likely a proxy in front of n8n buffers "
            "the event stream: turn its buffering and compression off for /mcp/ (nginx: proxy_buffering off)."
        )
        self.url, self.timeout_seconds = url, timeout_seconds


async def list_tools(config: InstanceConfig, server: McpEndpoint, token: Token | None) -> list[types.Tool]:
    """Return the tools of `server`, authenticating with `token`."""

    async def request_tools(session: ClientSession) -> list[types.Tool]:
        return (await session.list_tools()).tools

    return await _ClientSessionRunner(config, server, token).run_session(request_tools)


async def call_tool(
    config: InstanceConfig,
    server: McpEndpoint,
    token: Token | None,
    name: str,
    arguments: JsonObject,
    timeout_seconds: float,
) -> types.CallToolResult:
    """Call the tool `name` of `server`, with no retry. n8n reports a failed call as a result with `is_error`."""
    runner = _ClientSessionRunner(config, server, token)

    async def validate_and_call(session: ClientSession) -> types.CallToolResult:
        # n8n responds to an unknown tool name with a protocol error, which would leave the outcome unknown.
        schemas = {tool.name: tool.input_schema for tool in (await session.list_tools()).tools}
        if name not in schemas:
            runner.abort_session(
                N8nwrightError(f"The server has no tool '{name[:100]}'. It has: {', '.join(schemas) or 'none'}.")
            )
        # In queue mode, n8n would run an app node without them.
        elif missing := [key for key in schemas[name].get("required", ()) if key not in arguments]:
            runner.abort_session(N8nwrightError(f"Tool '{name}' was not called: it requires {', '.join(missing)}."))
        await anyio.lowlevel.checkpoint()
        runner.begin_call(timeout_seconds)
        return await session.call_tool(name, arguments)

    return await runner.run_session(validate_and_call)


class _ClientSessionRunner:
    """One MCP session.

    The mcp transports log a failed request and keep waiting, so errors are caught in the HTTP client.
    """

    def __init__(self, config: InstanceConfig, server: McpEndpoint, token: Token | None) -> None:
        """Check that `server` is published, and start the connect timeout."""
        server.require_published()
        self.config = config
        self.server = server
        self.url = config.url + server.path
        self._token = token if server.trigger.has_authentication else None
        self._cancel_scope = anyio.CancelScope(deadline=anyio.current_time() + CONNECT_TIMEOUT_SECONDS)
        self._error: N8nwrightError | None = None
        self._call_timeout_seconds: float | None = None

    def begin_call(self, timeout_seconds: float) -> None:
        """Replace the connect timeout with the tool call's `timeout_seconds`."""
        self._call_timeout_seconds = timeout_seconds
        self._cancel_scope.deadline = anyio.current_time() + timeout_seconds

    async def run_session[Result](self, operation: Callable[[ClientSession], Awaitable[Result]]) -> Result:
        """Open a session and return the result of `operation`, or raise the first recorded error."""
        headers = httpx2.Headers({"User-Agent": f"n8nwright/{__version__}", **self.config.headers})
        headers.update(self._token.headers if self._token else {})
        http_client = _HttpClient(self, headers)
        results: list[Result] = []
        try:
            with self._cancel_scope:
                async with AsyncExitStack() as stack:
                    max_event_bytes = limits.MAX_REQUEST_BYTES
                    if self.server.transport == "sse":
                        transport = sse_client(
                            self.url,
                            httpx_client_factory=lambda **_: http_client,  # type: ignore[arg-type]
                            max_sse_event_size=max_event_bytes,
                        )
                    else:
                        await stack.enter_async_context(http_client)
                        transport = streamable_http_client(
                            self.url, http_client=http_client, max_sse_event_size=max_event_bytes
                        )
                    streams = await stack.enter_async_context(transport)
                    session = await stack.enter_async_context(ClientSession(*streams, validate_tool_results=False))
                    await session.initialize()
                    results.append(await operation(session))
                    self._cancel_scope.deadline = anyio.current_time() + 1
        except* (MCPError, httpx2.HTTPError, ValueError, RuntimeError) as errors:
            cause: BaseException = errors
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            self.abort_session(
                self.build_transport_error(f"the exchange failed ({str(cause)[:300] or type(cause).__name__})")
            )
        if results:
            return results[0]
        if self._error:
            raise self._error
        if self._call_timeout_seconds:
            raise build_unknown_outcome_error(f"the tool did not respond within {self._call_timeout_seconds:.0f} s")
        raise StreamTimeoutError(self.url, CONNECT_TIMEOUT_SECONDS)

    def abort_session(self, error: N8nwrightError) -> None:
        """Record `error` unless there is an earlier one, and cancel the session."""
        self._error = self._error or error
        self._cancel_scope.cancel()

    def build_transport_error(self, cause: str) -> N8nwrightError:
        """Return the error for `cause`: an `UnknownOutcomeError` if a tool call has begun."""
        return (
            build_unknown_outcome_error(cause)
            if self._call_timeout_seconds
            else TransportError(f"{self.url} does not serve MCP: {cause}.")
        )

    async def build_response_error(self, response: httpx2.Response) -> N8nwrightError:
        """Return the error for the unsuccessful `response`."""
        status, workflow_id = response.status_code, self.server.workflow_id
        if status in {401, 403}:
            reason = "refuses the stored token" if self._token else "requires a token, and none is stored"
            if self.server.trigger.parameters.get("authentication") == "n8nOAuth2":
                return TokenRejectedError(
                    f"{self.url} requires an n8n user's OAuth sign-in, which only an MCP host can do.",
                    workflow_id=workflow_id,
                )
            if self.server.trigger.has_authentication:
                return TokenRejectedError(
                    f"{self.url} {reason}. {token_store.format_store_hint(workflow_id)} execute_workflow with "
                    "inputs.toolCall runs a tool without the token.",
                    workflow_id=workflow_id,
                )
        if status < 400:
            return self.build_transport_error(f"it redirects ({status}), and redirects are not followed")
        if self._call_timeout_seconds and status >= 500:
            return build_unknown_outcome_error(f"the response status was {status}")
        is_html = "html" in response.headers.get("Content-Type", "")
        detail = "" if is_html else (await response.aread())[:300].decode(errors="replace")
        hint = "Check that n8n's log shows it started, and that a proxy passes /mcp/ on."
        if status == 500:
            hint = "n8n could not load the server's credential or one of its tools, and its log says which."
        return ApiError(f"{self.url} responded with {f'{status} {detail}'.strip()}. {hint}", status, detail)


class _HttpClient(httpx2.AsyncClient):
    """An HTTP client that sends only to the MCP server's own paths and stores no cookies."""

    def __init__(self, runner: _ClientSessionRunner, headers: httpx2.Headers) -> None:
        """Configure TLS and proxy use for the instance of `runner`."""
        config = runner.config
        super().__init__(
            headers=headers, verify=create_tls_context(config), trust_env=not config.is_loopback, timeout=None
        )
        self._runner = runner
        self._is_first_request = True

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        """Send `request`, retrying an initial 404, and abort the session on failure."""
        runner = self._runner
        if request.method == "GET" and runner.server.transport == "http":
            # The optional stream for messages that a server starts. n8n would open a second session for it.
            return httpx2.Response(405, request=request)
        if request.method == "POST" and runner.server.transport == "sse":
            # n8n names this path without the sub-path under which a proxy serves it.
            request.url = httpx2.URL(runner.config.url + runner.server.message_path, query=request.url.query)
        timeout_seconds = _REGISTRATION_TIMEOUT_SECONDS if self._is_first_request else 0
        self._is_first_request = False
        try:
            response = await self._send_with_404_retries(request, timeout_seconds, options)
        except httpx2.HTTPError as error:
            if request.method != "DELETE":
                runner.abort_session(
                    runner.build_transport_error(f"the connection failed ({str(error) or type(error).__name__})")
                )
            raise
        self.cookies.clear()
        response.next_request = None
        if not response.is_success and request.method != "DELETE":
            runner.abort_session(await runner.build_response_error(response))
            await response.aclose()
            await anyio.lowlevel.checkpoint()
        return response

    async def _send_with_404_retries(
        self, request: httpx2.Request, timeout_seconds: float, options: dict[str, Any]
    ) -> httpx2.Response:
        """Repeat `request` while its status is 404, for up to `timeout_seconds`, and return the last response."""
        send_request = super().send
        responses: list[httpx2.Response] = []

        async def is_route_served() -> bool:
            if responses:
                await responses.pop().aclose()
            responses.append(await send_request(request, **options))
            return responses[0].status_code != 404

        with suppress(PollingTimeoutError):
            await wait_until(is_route_served, timeout_seconds, interval_seconds=0.1)
        return responses[0]
