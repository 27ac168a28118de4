"""Tests of the stdio transport's limits and of process exit."""

import json
import os
import socket
import subprocess
import sys
import tracemalloc

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright import limits
from n8nwright.cli.sandbox.processes import is_alive
from n8nwright.server.transports.jsonrpc import InvalidMessageError, MessageTooLargeError
from n8nwright.server.transports.stdio import LineDecoder
from tests.support.jsonrpc import (
    INITIALIZE_PARAMS,
    encode_nested_call,
    encode_request,
    encode_tool_call,
    perform_handshake,
    send_line,
    send_request,
)
from tests.support.mcp_client import SERVE_COMMAND, build_environment, start_server_process
from tests.support.rest_client import wait_until

requires_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM and a shell script")
TEXT = st.text(max_size=20) | st.sampled_from(['","id":1}', '{"id":2,', "\\"])


def build_padded_request(size):
    return encode_request(7, "ping", text="x" * (size - len(encode_request(7, "ping", text=""))))


def test_stdio_invalid_message_is_rejected_and_next_is_served():
    with start_server_process(build_environment(None)) as process:
        perform_handshake(process)
        for line, request_id, expected_text in [
            (build_padded_request(limits.MAX_REQUEST_BYTES + 1), 7, "limit of 16 MB"),
            (encode_nested_call("deep", limits.MAX_NESTING_DEPTH + 1), "deep", "limit of 200"),
            (encode_nested_call(8, 1_000_000), 8, "limit of 200"),
            (b'{"jsonrpc":"2.0","id":9,"method":"ping","params":{"a":"\xff"}}', 9, "UTF-8"),
            (b'{"jsonrpc":"2.0","id":10,"method":"ping","params":3}', 10, "JSON-RPC"),
            (b'{"jsonrpc":"2.0","id":[],"method":"ping"}', None, "JSON-RPC"),
            (b"hello", None, "not valid JSON"),
        ]:
            response = send_request(process, line)
            assert response["id"] == request_id
            assert expected_text in response["error"]["message"]
        assert send_request(process, build_padded_request(limits.MAX_REQUEST_BYTES) + b"\r") == {
            "jsonrpc": "2.0",
            "id": 7,
            "result": {},
        }
        assert (
            "section"
            in send_request(process, encode_nested_call(11, limits.MAX_NESTING_DEPTH - 5))["result"]["content"][0][
                "text"
            ]
        )
        assert send_request(process, b"\r\n\xef\xbb\xbf" + encode_request(12, "ping"))["id"] == 12


def test_line_decoder_oversized_line_uses_bounded_memory():
    input_bytes, decoder = (
        build_padded_request(8 * limits.MAX_REQUEST_BYTES) + b"\n" + encode_request(8, "ping") + b"\n",
        LineDecoder(),
    )
    tracemalloc.start()
    try:
        error, next_message = [
            message
            for offset in range(0, len(input_bytes), 65_000)
            for message in decoder.decode_chunk(input_bytes[offset : offset + 65_000])
        ]
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (type(error), error.response.id, next_message.id) == (MessageTooLargeError, 7, 8)
    assert peak_bytes < 3 * limits.MAX_REQUEST_BYTES


@given(st.integers(-(2**53), 2**53) | TEXT, TEXT, st.permutations(["jsonrpc", "id", "method", "params"]), st.booleans())
def test_invalid_message_any_key_order_response_has_request_id(request_id, text, key_order, has_spaces):
    params = {"id": 98, "a": text, "pad": "x" * 3000, "inner": {"b": text, "id": 99}}
    fields = {"jsonrpc": "2.0", "id": request_id, "method": "tools/call", "params": params}
    raw = json.dumps({key: fields[key] for key in key_order}, separators=None if has_spaces else (",", ":")).encode()
    assert InvalidMessageError(0, "", raw, raw).response.id == request_id
    raw = json.dumps({key: fields[key] for key in key_order if key != "id"}).encode()
    assert InvalidMessageError(0, "", raw, raw).response.id is None


def test_stdio_requests_from_file_all_complete_before_exit(tmp_path):
    calls = [encode_tool_call(number, "get_sdk_reference", section="import") for number in range(1, 21)]
    (tmp_path / "in").write_bytes(b"\n".join([encode_request(0, "initialize", **INITIALIZE_PARAMS), *calls]))
    with (tmp_path / "in").open("rb") as requests:
        result = subprocess.run(SERVE_COMMAND, stdin=requests, capture_output=True, timeout=60)
    responses = [json.loads(line) for line in result.stdout.splitlines()]
    assert sorted(response["id"] for response in responses if not response["result"].get("isError")) == list(range(21))
    assert (result.returncode, result.stderr) == (0, b"")


@requires_posix
def test_stdio_one_socket_for_both_streams_serves_requests():
    client_socket, server_socket = socket.socketpair()
    with (
        client_socket,
        server_socket,
        subprocess.Popen(SERVE_COMMAND, stdin=server_socket, stdout=server_socket) as process,
    ):
        list_requests = [encode_request(number, "tools/list") for number in range(1, 10)]
        client_socket.sendall(b"\n".join([encode_request(0, "initialize", **INITIALIZE_PARAMS), *list_requests, b""]))
        with client_socket.makefile("rb") as responses:
            assert sorted(json.loads(responses.readline())["id"] for _ in range(10)) == list(range(10))
        client_socket.shutdown(socket.SHUT_WR)
        assert process.wait(30) == 0


@requires_posix
@pytest.mark.parametrize("host_behavior", ["stops reading", "closes stdout"])
def test_stdio_unread_output_does_not_block_exit(host_behavior):
    with start_server_process(build_environment(None)) as process:
        perform_handshake(process)
        if host_behavior == "closes stdout":
            process.stdout.close()
        send_line(process, b"\n".join(encode_request(number, "tools/list") for number in range(1, 10)))
        if host_behavior == "stops reading":
            process.stdout.read(1)
            process.terminate()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


@requires_posix
@pytest.mark.parametrize("shutdown_cause", ["SIGTERM", "closed stdin"])
def test_stdio_shutdown_during_catalog_download_cleans_up(tmp_path, shutdown_cause):
    npm, temporary_directory = tmp_path / "npm", tmp_path / "temporary"
    npm.write_text("#!/bin/sh\nsleep 120\n", encoding="utf-8")
    npm.chmod(0o755)
    temporary_directory.mkdir()
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    environment = build_environment(
        None, PATH=path, TMPDIR=str(temporary_directory), N8NWRIGHT_CACHE_DIR=str(tmp_path / "cache")
    )
    with start_server_process(environment) as process:
        perform_handshake(process)
        send_line(process, encode_tool_call(1, "search_nodes", queries=["slack"]))
        server = psutil.Process(process.pid)
        [sleep_process] = wait_until(
            lambda: [child for child in server.children(recursive=True) if child.name() == "sleep"]
        )
        process.terminate() if shutdown_cause == "SIGTERM" else process.stdin.close()
        assert "shutting down" in json.loads(process.stdout.readline())["result"]["content"][0]["text"]
        assert (process.wait(30), process.stderr.read()) == (0, b"")
    assert not is_alive(sleep_process)
    assert list(temporary_directory.iterdir()) == []
