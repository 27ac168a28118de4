"""An HTTP/1.1 protocol that closes a connection whose request stalls. uvicorn only times out idle connections."""

import asyncio
from typing import override

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

REQUEST_TIMEOUT_SECONDS = 30.0
# Each received byte extends the deadline at this rate, so a slow upload completes and a byte-by-byte one does not.
MIN_BYTES_PER_SECOND = 1_000


class RequestTimeoutProtocol(H11Protocol):
    """Applies a deadline while request headers or a body are incomplete, and none while the response is pending."""

    _request_timer: asyncio.TimerHandle | None = None

    @override
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """Start the deadline of the first request."""
        super().connection_made(transport)
        self._update_timer()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        """Cancel the deadline."""
        self._set_deadline(None)
        super().connection_lost(exc)

    @override
    def data_received(self, data: bytes) -> None:
        """Extend the deadline in proportion to the size of `data`."""
        if self._request_timer:
            extended_deadline = self._request_timer.when() + len(data) / MIN_BYTES_PER_SECOND
            self._set_deadline(min(extended_deadline, self.loop.time() + REQUEST_TIMEOUT_SECONDS))
        super().data_received(data)

    @override
    def handle_events(self) -> None:
        """Process the parser's events, then start or cancel the deadline."""
        super().handle_events()
        self._update_timer()

    def _update_timer(self) -> None:
        # Between requests, uvicorn's keep-alive timer applies instead.
        if self.conn.their_state not in {h11.IDLE, h11.SEND_BODY} or self.timeout_keep_alive_task:
            self._set_deadline(None)
        elif not self._request_timer:
            self._set_deadline(self.loop.time() + REQUEST_TIMEOUT_SECONDS)

    def _set_deadline(self, deadline: float | None) -> None:
        if self._request_timer:
            self._request_timer.cancel()
        self._request_timer = None if deadline is None else self.loop.call_at(deadline, self.transport.abort)
