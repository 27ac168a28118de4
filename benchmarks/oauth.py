"""Measure what OAuth adds to a tool call under many signed-in callers, compared with the static token.

Both servers run at once and take turns, so that other load on the machine affects them alike. The tool needs no n8n,
which leaves only the server's own work.
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import psutil

from tests.support.jsonrpc import encode_tool_call
from tests.support.mcp_client import TOKEN, start_http_server
from tests.support.oauth import start_mock_n8n, start_oauth_server

BODY = encode_tool_call(1, "get_sdk_reference", section="import")


async def send_calls(port, token, call_count):
    """Send `call_count` calls on one connection, and return their latencies in seconds."""
    head = (
        f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json\r\n"
        f"Accept: application/json, text/event-stream\r\nContent-Length: {len(BODY)}\r\n\r\n"
    )
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    latencies = []
    for _ in range(call_count):
        started_at = time.perf_counter()
        writer.write(head.encode() + BODY)
        response_head = await reader.readuntil(b"\r\n\r\n")
        assert response_head.startswith(b"HTTP/1.1 200") and b"chunked" in response_head, response_head
        response_body = await reader.readuntil(b"\r\n0\r\n\r\n")
        latencies.append(time.perf_counter() - started_at)
        assert b'"isError":false' in response_body, response_body
    writer.close()
    return latencies


async def measure_round(servers, call_count):
    """Return each server's milliseconds for a call: latency in turn, and wall and CPU time when all call at once."""
    ports = [urlsplit(process.url).port for process, _ in servers]
    latencies, results = [[] for _ in servers], []
    for caller_tokens in zip(*(tokens for _, tokens in servers), strict=True):
        for port, token, server_latencies in zip(ports, caller_tokens, latencies, strict=True):
            server_latencies += await send_calls(port, token, 3)
    for (process, tokens), port, server_latencies in zip(servers, ports, latencies, strict=True):
        server, scale = psutil.Process(process.pid), 1000 / (len(tokens) * call_count)
        cpu_seconds, started_at = sum(server.cpu_times()[:2]), time.perf_counter()
        await asyncio.gather(*(send_calls(port, token, call_count) for token in tokens))
        results.append(
            {
                "Median latency, callers in turn": statistics.median(server_latencies) * 1000,
                "Wall time per call, all at once": (time.perf_counter() - started_at) * scale,
                "Server CPU time per call, all at once": (sum(server.cpu_times()[:2]) - cpu_seconds) * scale,
            }
        )
    return results


def main():
    """Run the benchmark and print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--callers", type=int, default=50)
    parser.add_argument("--calls", type=int, default=10, help="For each caller in each round.")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    with ExitStack() as stack:
        n8n, home = stack.enter_context(start_mock_n8n()), stack.enter_context(tempfile.TemporaryDirectory())
        environment = os.environ | {"N8NWRIGHT_HOME": home, "N8N_URL": n8n.url, "N8N_API_KEY": n8n.create_key("all")}
        static_process = stack.enter_context(start_http_server(environment))
        host, tokens = stack.enter_context(start_oauth_server(environment)), []
        for index in range(options.callers):
            host.change_address()
            tokens.append(host.sign_in(n8n.create_key(f"user{index}"))["access_token"])
        servers = [(static_process, [TOKEN] * options.callers), (host.process, tokens)]
        # The first round warms up.
        rounds = [asyncio.run(measure_round(servers, options.calls)) for _ in range(options.rounds + 1)][1:]
        memory = [psutil.Process(process.pid).memory_info().rss / 1e6 for process, _ in servers]
    print("| Measure | Static token | OAuth | Added (range of rounds) |\n|---|---|---|---|")
    for name in rounds[0][0]:
        static, oauth = (statistics.median(results[index][name] for results in rounds) for index in (0, 1))
        added = [oauth_result[name] - static_result[name] for static_result, oauth_result in rounds]
        spread = f"{statistics.median(added):.2f} ms ({min(added):.2f} to {max(added):.2f})"
        print(f"| {name} | {static:.2f} ms | {oauth:.2f} ms | {spread} |")
    print(
        f"| Resident memory | {memory[0]:.0f} MB | {memory[1]:.0f} MB | |\n\nLoad average: {psutil.getloadavg()[0]:.1f}"
    )


if __name__ == "__main__":
    main()
