"""Send raw JSON-RPC messages, to test input that a real client would not send and to observe process exit."""

import json

INITIALIZE_PARAMS = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "tests", "version": "1"},
}


def encode_request(request_id, method, **params):
    """Return an encoded request with `id` as the last key, as the TypeScript client sends it."""
    return json.dumps({"method": method, "params": params, "jsonrpc": "2.0", "id": request_id}).encode()


def encode_tool_call(request_id, name, /, **arguments):
    """Return an encoded `tools/call` request for the tool `name`."""
    return encode_request(request_id, "tools/call", name=name, arguments=arguments)


def encode_nested_call(request_id, depth):
    """Return an encoded tool call whose argument is an array nested `depth` levels deep."""
    return encode_tool_call(request_id, "get_sdk_reference", section="HERE").replace(
        b'"HERE"', b"[" * depth + b"]" * depth
    )


def send_line(process, line):
    """Write `line` and a newline to the stdin of `process`."""
    process.stdin.writelines([line, b"\n"])
    process.stdin.flush()


def send_request(process, line):
    """Send `line` to `process`, and return the parsed response."""
    send_line(process, line)
    return json.loads(process.stdout.readline())


def perform_handshake(process):
    """Perform the MCP initialization handshake with `process`."""
    assert "result" in send_request(process, encode_request(0, "initialize", **INITIALIZE_PARAMS))
    send_line(process, b'{"jsonrpc":"2.0","method":"notifications/initialized"}')
