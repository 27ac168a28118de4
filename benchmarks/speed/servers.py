"""Start and call the measured servers.

The client writes JSON-RPC directly, because the overhead of the mcp package's client exceeds the duration of many
calls.
"""

import http.client
import itertools
import json
import os
import re
import secrets
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from benchmarks import other_servers
from benchmarks.speed.environment import PersistentConnection
from tests.support import jsonrpc

N8NWRIGHT = [sys.executable, "-m", "n8nwright"]
_FAILURE_PATTERN = re.compile(r'"(?:success|valid)": ?false')
_TIMEOUT_SECONDS = 300


class UnexpectedReplyError(Exception):
    """A server returned an error, or a reply that does not match the expected pattern."""


def require_match(text, expected):
    """Raise UnexpectedReplyError if `text` reports a failure or does not match the pattern `expected`."""
    if _FAILURE_PATTERN.search(text[:200]) or not re.search(expected, text):
        raise UnexpectedReplyError(f"Expected a reply that matches {expected!r}, but got: {text[:600]}")


def get_elapsed_milliseconds(start_time):
    """Return the milliseconds since the `time.perf_counter` value `start_time`."""
    return (time.perf_counter() - start_time) * 1000


def time_reply(get_reply, expected):
    """Return the milliseconds that `get_reply` takes. Its result must match the pattern `expected`."""
    start_time = time.perf_counter()
    text = get_reply()
    elapsed = get_elapsed_milliseconds(start_time)
    require_match(text, expected)
    return elapsed


def get_peak_memory_megabytes(process):
    """Return the peak resident memory of `process`, or the current value if the platform has no peak."""
    if sys.platform != "linux":
        memory = process.memory_info()
        return getattr(memory, "peak_wset", memory.rss) / 1e6
    match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8"))
    if not match:
        raise psutil.ZombieProcess(process.pid)
    return int(match[1]) * 1024 / 1e6


class Server:
    """A thread-safe JSON-RPC client for one MCP server."""

    process = None
    _ids = itertools.count(1)

    def send_message(self, request_id, line):
        """Send `line` and return the response. A notification has `request_id` None and gets no response."""
        raise NotImplementedError

    def send_request(self, method, **params):
        """Send a request for `method`, and return the response."""
        request_id = next(self._ids)
        return self.send_message(request_id, jsonrpc.encode_request(request_id, method, **params))

    def initialize_session(self):
        """Perform the MCP handshake, store the tool names in `tools`, and return this client."""
        self.send_request("initialize", **jsonrpc.INITIALIZE_PARAMS)
        self.send_message(None, b'{"jsonrpc":"2.0","method":"notifications/initialized"}')
        self.tools = {tool["name"] for tool in self.send_request("tools/list")["result"]["tools"]}
        return self

    def call(self, tool, arguments):
        """Call `tool` and return the reply text. Raise UnexpectedReplyError if the call fails."""
        response = self.send_request("tools/call", name=tool, arguments=arguments)
        if "error" in response:
            raise UnexpectedReplyError(response["error"]["message"])
        text = "".join(block["text"] for block in response["result"]["content"])
        if response["result"].get("isError"):
            raise UnexpectedReplyError(text[:600])
        return text

    def time_call(self, tool, arguments, expected):
        """Return the milliseconds that a call of `tool` takes. Its reply must match the pattern `expected`."""
        return time_reply(lambda: self.call(tool, arguments), expected)

    def read_resource(self, uri):
        """Return the text of the resource `uri`. Raise UnexpectedReplyError if the read fails."""
        response = self.send_request("resources/read", uri=uri)
        if "error" in response:
            raise UnexpectedReplyError(response["error"]["message"])
        return "".join(content["text"] for content in response["result"]["contents"])

    def time_ping(self):
        """Return the milliseconds that a ping takes."""
        start_time = time.perf_counter()
        self.send_request("ping")
        return get_elapsed_milliseconds(start_time)

    def get_cpu_milliseconds(self):
        """Return the user and system CPU time of the server process and, on Linux, of its exited children."""
        return sum(self.process.cpu_times()[:4]) * 1000

    def get_memory_megabytes(self):
        """Return the resident memory of the server process."""
        return self.process.memory_info().rss / 1e6

    def get_peak_memory_megabytes(self):
        """Return the peak resident memory of the server process."""
        return get_peak_memory_megabytes(self.process)


class _StdioServer(Server):
    def __init__(self, process):
        self.process = process
        self._pending_responses = {}
        self._write_lock = threading.Lock()
        threading.Thread(target=self._read_responses, daemon=True).start()

    def send_message(self, request_id, line):
        if request_id:
            response = self._pending_responses[request_id] = Future()
        with self._write_lock:
            jsonrpc.send_line(self.process, line)
        return request_id and response.result(_TIMEOUT_SECONDS)

    def _read_responses(self):
        with self.process.stdout as lines:
            for message in map(json.loads, lines):
                if "method" not in message:
                    self._pending_responses.pop(message["id"]).set_result(message)
        for response in self._pending_responses.values():
            response.set_exception(UnexpectedReplyError("The server exited before it responded"))


class _HttpServer(Server):
    def __init__(self, url, token, process=None):
        self.process = process
        self._url = urlsplit(url)
        self._connection = PersistentConnection(url)
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": jsonrpc.INITIALIZE_PARAMS["protocolVersion"],
        }

    def send_message(self, request_id, line):
        status, text = self._connection.send("POST", self._url.path, line, self._headers)
        if status == http.client.ACCEPTED:
            return None
        response = json.loads(text if text.startswith("{") else re.findall(r"(?m)^data: (.+)", text)[-1])
        if response.get("id") not in {request_id, None}:
            raise UnexpectedReplyError(f"Request {request_id} received the response to request {response['id']}")
        return response


@dataclass
class CliRunner(Server):
    """A client that runs each call as a new `n8nwright call` process."""

    environment: dict
    options: tuple = ()

    def call(self, tool, arguments):
        return self.run_command(("call", *self.options, tool, "-"), json.dumps(arguments))

    def run_command(self, arguments, stdin="", exit_code=0):
        """Run n8nwright with `arguments` and return its stdout. Raise UnexpectedReplyError for another exit code."""
        process = subprocess.run(
            [*N8NWRIGHT, *arguments], input=stdin, capture_output=True, encoding="utf-8", env=self.environment
        )
        if process.returncode != exit_code:
            raise UnexpectedReplyError(f"Exit code {process.returncode}: {(process.stderr + process.stdout)[-600:]}")
        return process.stdout


def build_environment(instance, login=False):
    """Return the environment variables for n8nwright, with the login credentials only if `login` is true."""
    excluded_names = {"PYTHONDONTWRITEBYTECODE", *(() if login else ("N8N_EMAIL", "N8N_PASSWORD"))}
    variables = {**os.environ, **instance.variables, "N8NWRIGHT_HOME": str(instance.sandbox.folder / "n8nwright")}
    return {name: value for name, value in variables.items() if name not in excluded_names}


@contextmanager
def _run_process(command, variables, **pipes):
    process = psutil.Popen(command, env=variables, **pipes)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def start_stdio_server(command, variables):
    """Start `command` with the environment `variables`, and yield an initialized client."""
    with _run_process(command, variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield _StdioServer(process).initialize_session()


def start_n8nwright(instance, *options, login=False):
    """Return a context manager that starts `n8nwright serve` with `options` and yields its client."""
    return start_stdio_server([*N8NWRIGHT, "serve", *options], build_environment(instance, login))


def start_n8n_mcp(instance):
    """Return a context manager that starts n8n-mcp and yields its client."""
    parameters = other_servers.build_n8n_mcp_command(instance.n8n)
    return start_stdio_server([parameters.command, *parameters.args], os.environ | parameters.env)


@contextmanager
def connect_built_in_server(instance):
    """Yield a client for the built-in MCP server of `instance`."""
    yield _HttpServer(f"{instance.n8n['url']}/mcp-server/http", instance.n8n["mcp_token"]).initialize_session()


@contextmanager
def start_n8nwright_over_http(instance, *options, login=False):
    """Start `n8nwright serve --http` with `options`, and yield its client."""
    token = secrets.token_urlsafe(32)
    command, variables = [*N8NWRIGHT, "serve", "--http", "--port", "0", *options], {"N8NWRIGHT_HTTP_TOKEN": token}
    with _run_process(
        command, build_environment(instance, login) | variables, stderr=subprocess.PIPE, text=True
    ) as process:
        url = process.stderr.readline().split()[-1]
        threading.Thread(target=sys.stderr.writelines, args=(process.stderr,), daemon=True).start()
        yield _HttpServer(url, token, process).initialize_session()


def start_transports(stack, instance, *options):
    """Start n8nwright with `options` on the exit stack `stack`, and return its stdio, HTTP and CLI clients by name."""
    return {
        "stdio": stack.enter_context(start_n8nwright(instance, *options)),
        "HTTP": stack.enter_context(start_n8nwright_over_http(instance, *options)),
        "CLI": CliRunner(build_environment(instance), options),
    }


def start_compared_servers(stack, instance, excluded_names):
    """Start each column's server on the exit stack `stack`, and return the clients by name."""
    factories = {
        "login": lambda: start_n8nwright(instance, login=True),
        "all": lambda: start_n8nwright(instance, "--all-workflows"),
        "built-in": lambda: connect_built_in_server(instance),
        "n8n-mcp": lambda: start_n8n_mcp(instance),
    }
    return start_transports(stack, instance) | {
        name: stack.enter_context(start()) for name, start in factories.items() if name not in excluded_names
    }
