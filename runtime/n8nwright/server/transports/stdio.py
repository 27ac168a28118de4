"""The stdio transport.

mcp's own transport reads a line of any length, cannot be stopped during a read, and waits for a thread three times per
message. This one reads and writes in the event loop wherever the operating system allows it.
"""

import asyncio
import codecs
import math
import os
import stat
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial

import anyio
import mcp_types as types
from mcp.shared.message import SessionMessage

from n8nwright import limits
from n8nwright.common.connection import InstanceConfig
from n8nwright.common.polling import PollingTimeoutError, wait_until
from n8nwright.server.options import ServerOptions
from n8nwright.server.protocol import McpService
from n8nwright.server.token_form.loopback import LoopbackTokenForm
from n8nwright.server.transports.jsonrpc import (
    ID_SEARCH_BYTES,
    InvalidMessageError,
    MessageTooLargeError,
    parse_message,
    serialize_message,
)
from n8nwright.services.mcp_servers.token_links import token_link_factory

# The grace period for in-flight calls. Hosts wait about two seconds before they send a signal.
_GRACE_SECONDS = 1
# A host that has stopped reading does not keep the process alive.
_FLUSH_TIMEOUT_SECONDS = 2
_CHUNK_BYTES = 1 << 16


async def serve_stdio(options: ServerOptions, stop_event: asyncio.Event) -> None:
    """Serve MCP on stdin and stdout until `stop_event` is set or either stream is closed."""
    service = McpService(options)
    if isinstance(options.config, InstanceConfig):
        token_link_factory.set(LoopbackTokenForm(options.config).create_link)
    input_stream, output_stream = _detach_standard_streams()
    # An unbuffered stream applies backpressure, so a host that writes faster than the server reads cannot exhaust
    # memory.
    to_server, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    from_server, outgoing = anyio.create_memory_object_stream[SessionMessage](math.inf)
    pending_request_ids: set[types.RequestId | None] = set()

    async def deliver_message(message: types.JSONRPCMessage | InvalidMessageError) -> None:
        if isinstance(message, InvalidMessageError):
            return await from_server.send(SessionMessage(message.response))
        if isinstance(message, types.JSONRPCRequest):
            pending_request_ids.add(message.id)
        elif isinstance(message, types.JSONRPCNotification) and message.method == "notifications/cancelled":
            with suppress(TypeError):
                pending_request_ids.discard((message.params or {}).get("requestId"))
        return await to_server.send(SessionMessage(message))

    async def read_messages() -> None:
        decoder, chunk = LineDecoder(), None
        with suppress(OSError, anyio.ClosedResourceError, anyio.BrokenResourceError):
            while chunk != b"":
                for message in decoder.decode_chunk((chunk := await input_stream.read()) or b"\n"):
                    await deliver_message(message)
        stop_event.set()

    async def write_messages() -> None:
        async for session_message in outgoing:
            try:
                await output_stream.write(serialize_message(session_message.message) + b"\n")
            except OSError:
                stop_event.set()
            if isinstance(session_message.message, types.JSONRPCResponse | types.JSONRPCError):
                pending_request_ids.discard(session_message.message.id)

    async def are_all_responses_sent() -> bool:
        return not pending_request_ids

    async def wait_for_responses(timeout_seconds: float) -> None:
        with suppress(PollingTimeoutError):
            await wait_until(are_all_responses_sent, timeout_seconds, interval_seconds=0.005)

    async with service.manage_lifespan(), asyncio.TaskGroup() as tasks:
        reader_task, writer_task, server = (
            tasks.create_task(read_messages()),
            tasks.create_task(write_messages()),
            service.server,
        )
        server_task = tasks.create_task(server.run(incoming, from_server, server.create_initialization_options()))
        await stop_event.wait()
        await wait_for_responses(_GRACE_SECONDS)
        await service.calls.shut_down(0)
        await wait_for_responses(0.1)
        reader_task.cancel()
        to_server.close()
        await server_task
        await asyncio.wait([writer_task], timeout=_FLUSH_TIMEOUT_SECONDS)
        writer_task.cancel()


class LineDecoder:
    """Decodes one JSON-RPC message per line. Of an oversized line, only the two ends are buffered."""

    def __init__(self) -> None:
        """Start with an empty buffer."""
        self._line = bytearray()
        self._is_too_large = False

    def decode_chunk(self, chunk: bytes) -> Iterator[types.JSONRPCMessage | InvalidMessageError]:
        """Yield the message or the error for each line that `chunk` completes."""
        # `in` is many times as fast as `split`, which matters for a line of hundreds of MB.
        *line_tails, remainder = chunk.split(b"\n") if b"\n" in chunk else [chunk]
        for line_tail in line_tails:
            self._append_bytes(line_tail)
            line, is_too_large = bytes(self._line), self._is_too_large
            self._line, self._is_too_large = bytearray(), False
            if is_too_large:
                yield MessageTooLargeError(line, line)
            elif line and not line.isspace():
                try:
                    yield parse_message(line.removeprefix(codecs.BOM_UTF8))
                except InvalidMessageError as error:
                    yield error
        self._append_bytes(remainder)

    def _append_bytes(self, part: bytes) -> None:
        self._line += part
        self._is_too_large |= len(self._line) - self._line.endswith(b"\r") > limits.MAX_REQUEST_BYTES
        if self._is_too_large:
            del self._line[ID_SEARCH_BYTES:-ID_SEARCH_BYTES]


class _Stream:
    """Async I/O on a pipe or socket. A file, a terminal or a Windows pipe cannot be polled, and uses a thread."""

    def __init__(self, descriptor: int) -> None:
        """Make `descriptor` non-blocking if it can be polled."""
        self._descriptor = descriptor
        self._needs_thread = True
        if sys.platform != "win32" and stat.S_IFMT(os.fstat(descriptor).st_mode) in {stat.S_IFIFO, stat.S_IFSOCK}:
            os.set_blocking(descriptor, False)
            self._needs_thread = False

    async def read(self) -> bytes:
        """Return the next chunk, or empty bytes at end of file."""
        return await self._run_io(partial(os.read, self._descriptor, _CHUNK_BYTES), anyio.wait_readable)

    async def write(self, content: bytes) -> None:
        """Write all of `content`."""
        remaining = memoryview(content)
        while remaining:
            remaining = remaining[
                await self._run_io(partial(os.write, self._descriptor, remaining), anyio.wait_writable) :
            ]

    async def _run_io[Result](
        self, operation: Callable[[], Result], wait_until_ready: Callable[[int], Awaitable[None]]
    ) -> Result:
        if self._needs_thread:
            return await anyio.to_thread.run_sync(operation, abandon_on_cancel=True)
        while True:
            with suppress(BlockingIOError):
                return operation()
            await wait_until_ready(self._descriptor)


def _detach_standard_streams() -> tuple[_Stream, _Stream]:
    """Return private copies of stdin and stdout, and redirect the originals to the null device and stderr."""
    input_stream, output_stream = _Stream(os.dup(0)), _Stream(os.dup(1))
    with open(os.devnull, "rb") as null_device:  # noqa: PTH123
        os.dup2(null_device.fileno(), 0)
    os.dup2(2, 1)
    return input_stream, output_stream
