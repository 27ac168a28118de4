"""Tests that the HTTP server closes a connection only if its request is incomplete at the timeout."""

import asyncio
import socket
from contextlib import asynccontextmanager, suppress

import pytest

from n8nwright.server.options import ServerOptions
from n8nwright.server.transports import request_timeout
from n8nwright.server.transports.http import serve_http
from n8nwright.server.transports.http_middleware import HttpAuthConfig
from tests.support.mcp_client import TOKEN

TIMEOUT_SECONDS = 0.2
HEALTH_REQUEST = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
UNAUTHORIZED_HEAD = b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n"
AUTHORIZED_HEAD = UNAUTHORIZED_HEAD.replace(b"Host:", f"Authorization: Bearer {TOKEN}\r\nHost:".encode())


@pytest.fixture(autouse=True)
def shorten_timeout(monkeypatch):
    monkeypatch.setattr(request_timeout, "REQUEST_TIMEOUT_SECONDS", TIMEOUT_SECONDS)


@asynccontextmanager
async def open_connection(request):
    stop, url = asyncio.Event(), asyncio.Future()
    async with asyncio.timeout(30), asyncio.TaskGroup() as tasks:
        tasks.create_task(serve_http(ServerOptions(), "127.0.0.1", 0, HttpAuthConfig(TOKEN), url.set_result, stop))
        # The request is sent before the server accepts, so a slow machine cannot delay it past the timeout.
        client = socket.create_connection(("127.0.0.1", int((await url).removesuffix("/mcp").rpartition(":")[2])))
        client.sendall(request)
        reader, writer = await asyncio.open_connection(sock=client)
        yield reader, writer
        writer.close()
        stop.set()


@pytest.mark.parametrize(
    "request_bytes",
    [b"", b"POST /mcp HT", AUTHORIZED_HEAD + b"{", HEALTH_REQUEST + AUTHORIZED_HEAD],
    ids=["no bytes", "partial headers", "partial body", "pipelined"],
)
def test_connection_with_incomplete_request_is_closed(request_bytes):
    async def run_client():
        async with open_connection(request_bytes) as (reader, _):
            await reader.read()
            assert reader.at_eof()

    asyncio.run(run_client())


@pytest.mark.parametrize("head", [b"GET /", UNAUTHORIZED_HEAD, AUTHORIZED_HEAD], ids=["path", "rejected", "body"])
def test_connection_sending_single_bytes_is_closed(head):
    async def run_client():
        async with open_connection(head) as (reader, writer):
            response = asyncio.create_task(reader.read())
            while not response.done():
                writer.write(b"a")
                await asyncio.sleep(TIMEOUT_SECONDS / 10)
            with suppress(ConnectionError):
                assert b"200 OK" not in response.result()

    asyncio.run(run_client())


def test_connection_idle_after_complete_request_stays_open():
    async def run_client():
        async with open_connection(HEALTH_REQUEST) as (reader, writer):
            await reader.readuntil(b'"ok"}')
            await asyncio.sleep(TIMEOUT_SECONDS * 3)
            writer.write(HEALTH_REQUEST)
            assert b"200 OK" in await reader.readuntil(b'"ok"}')

    asyncio.run(run_client())
