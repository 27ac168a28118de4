"""A loopback proxy for n8n that records requests and injects failures. Without an upstream, it is a mock server."""

import json
import re
import socket
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

# Matches the publish request of every release, in place of a substring.
PUBLISH_ROUTE = re.compile(r"/(activate|publish)$")
_HOP_HEADERS = {"connection", "content-length", "transfer-encoding", "content-encoding", "keep-alive", "host"}


@dataclass
class Exchange:
    """A recorded request and its response."""

    method: str
    target: str
    headers: dict
    body: bytes
    status: int | None = None
    response_body: bytes = b""

    def has_target(self, part):
        """Return whether the target contains `part`, a substring or a compiled pattern."""
        return part in self.target if isinstance(part, str) else bool(part.search(self.target))


class Proxy:
    """A recording proxy whose rules replace the responses to matching requests."""

    def __init__(self, upstream, prefix):
        self.upstream, self.prefix = upstream, prefix
        self.exchanges = []
        self.url = None
        self.closing = threading.Event()
        self._rules = []
        self._default_action = forward_request
        self._server = None
        self._http = httpx.Client(trust_env=False, timeout=120, limits=httpx.Limits(keepalive_expiry=2))

    def listen(self):
        """Start listening, on the previous port if there was one."""
        self._server = _Server(("127.0.0.1", self._server.server_port if self._server else 0), ProxyRequestHandler)
        self._server.proxy, self._server.connections = self, []
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.prefix}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop_listening(self):
        """Close every connection and refuse new ones."""
        self._server.shutdown()
        self._server.server_close()
        for connection in self._server.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def add_rule(self, method, substring, action, times=1):
        """Handle the next `times` requests whose target contains `substring` with `action(call)` instead of forwarding
        them.

        If `times` is None, the rule never expires. If `method` is None, it matches any method.
        """
        self._rules.append({"method": method, "substring": substring, "action": action, "times": times})

    def hide_node_types(self):
        """Respond with 404 for the instance's node list, so that a server with a login uses the cached npm catalog.

        An instance's catalog is cached by URL, so each new proxy would otherwise cost a build of several seconds.
        """
        self.add_rule(None, "/types/nodes.json", respond_with(404), times=None)

    def set_default_action(self, action):
        """Apply `action` to the requests that match no rule."""
        self._default_action = action

    def reset(self):
        """Remove all rules and recorded exchanges."""
        self._rules.clear()
        self.exchanges.clear()

    def find_requests(self, method, substring):
        """Return the recorded exchanges with `method` whose target contains `substring`."""
        return [exchange for exchange in self.exchanges if exchange.method == method and exchange.has_target(substring)]

    def select_action(self, exchange):
        """Consume the first rule that matches `exchange` and return its action, or return `forward_request`."""
        for rule in self._rules:
            if (
                rule["times"] != 0
                and rule["method"] in (None, exchange.method)
                and exchange.has_target(rule["substring"])
            ):
                rule["times"] = rule["times"] and rule["times"] - 1
                return rule["action"]
        return self._default_action

    def send_upstream(self, exchange):
        """Send the request of `exchange` to n8n and return the response, or a 404 if there is no upstream for it."""
        if not (self.upstream and exchange.target.startswith(self.prefix)):
            return httpx.Response(404, html="<h1>Not found</h1>")
        headers = {name: value for name, value in exchange.headers.items() if name not in _HOP_HEADERS}
        url = self.upstream + exchange.target.removeprefix(self.prefix)
        return self._http.send(httpx.Request(exchange.method, url, headers=headers, content=exchange.body))


class ProxyRequestHandler(BaseHTTPRequestHandler):
    """The handler of one request, which proxy actions receive as `call`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_request(self):
        """Record the request and run its action."""
        self.proxy = self.server.proxy
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.exchange = Exchange(
            self.command, self.path, {name.lower(): value for name, value in self.headers.items()}, body
        )
        self.proxy.exchanges.append(self.exchange)
        self.proxy.select_action(self.exchange)(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_HEAD = handle_request

    def reply(self, response, truncate=False):
        """Record and send `response`. If `truncate` is true, close the connection after half of the body."""
        self.exchange.status, self.exchange.response_body = response.status_code, response.content
        self.send_response(response.status_code)
        for name, value in response.headers.multi_items():
            if name not in _HOP_HEADERS:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(response.content)))
        self.end_headers()
        self.wfile.write(response.content[: len(response.content) // 2] if truncate else response.content)
        self.close_connection |= truncate

    def log_message(self, *_):
        pass


def forward_request(call):
    """Forward the request to n8n and relay the response."""
    call.reply(call.proxy.send_upstream(call.exchange))


def drop_request(call):
    """Close the connection without forwarding the request."""
    call.close_connection = True


def drop_response(call):
    """Forward the request, then close the connection without a response."""
    call.proxy.send_upstream(call.exchange)
    call.close_connection = True


def truncate_response(call):
    """Forward the request, then close the connection after half of the response body."""
    call.reply(call.proxy.send_upstream(call.exchange), truncate=True)


def simulate_restart(forward_first=False):
    """Return an action that simulates a restart of n8n, after forwarding the request if `forward_first` is true.

    The client sees a closed connection, refused connections, the start-up page, a 404, and then normal responses.
    """

    def handle_request(call):
        if forward_first:
            call.proxy.send_upstream(call.exchange)
        call.proxy.stop_listening()
        call.proxy.add_rule(None, "", respond_starting_up)
        call.proxy.add_rule(None, "", respond_with(404, html="Cannot GET"))
        time.sleep(0.15)
        call.proxy.listen()

    return handle_request


def respond_starting_up(call):
    """Respond with the page that n8n serves during start-up."""
    call.reply(httpx.Response(200, html="n8n is starting up. Please wait"))


def hang_request(call):
    """Send no response until the proxy closes."""
    call.proxy.closing.wait()
    call.close_connection = True


def delay_request(seconds):
    """Return an action that forwards the request after `seconds`."""
    return lambda call: (time.sleep(seconds), forward_request(call))


def respond_with(status, forward_first=False, **content):
    """Return an action that responds with `status`, after forwarding the request if `forward_first` is true.

    `content` holds arguments of `httpx.Response`, such as `json`, `html` and `headers`.
    """
    return lambda call: (
        forward_first and call.proxy.send_upstream(call.exchange),
        call.reply(httpx.Response(status, **content)),
    )


def transform_response(transform):
    """Return an action that forwards the request and applies `transform` to the JSON response body."""

    def handle_request(call):
        response = call.proxy.send_upstream(call.exchange)
        call.reply(httpx.Response(response.status_code, json=transform(json.loads(response.content))))

    return handle_request


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def process_request(self, connection, address):
        self.connections.append(connection)
        super().process_request(connection, address)

    def handle_error(self, *_):
        pass  # Client disconnects are expected in these tests.


@contextmanager
def start_proxy(upstream=None, prefix=""):
    """Yield a running `Proxy` for the URL `upstream` under the path `prefix`, or a mock if `upstream` is None."""
    proxy = Proxy(upstream, prefix)
    proxy.listen()
    try:
        yield proxy
    finally:
        proxy.closing.set()
        proxy.stop_listening()
