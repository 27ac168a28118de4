"""Test the server with the MCP project's conformance suite, Inspector and TypeScript clients: `nox -s conformance`."""

import json
import re
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from benchmarks import other_servers
from n8nwright.common.paths import get_cache_dir
from n8nwright.domain.guides.library import read_sdk_reference
from tests.support.mcp_client import SERVE_COMMAND, TOKEN, build_environment, start_http_server

pytestmark = pytest.mark.conformance

STABLE_SCENARIOS = {
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "completion-complete",
    "dns-rebinding-protection",
}
# Only the suite's pre-release supports protocol version 2026-07-28.
APPLICABLE_SCENARIOS = {
    "0.1.16": STABLE_SCENARIOS,
    "0.2.0-alpha.12": STABLE_SCENARIOS
    | {"server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found"},
}
INAPPLICABLE_PATTERNS = (
    # These scenarios request the suite's fixture tools, prompts and resources by name.
    *("tools-call-*", "prompts-get-*", "resources-read-*", "resources-templates-read", "json-schema-2020-12"),
    *("elicitation-*", "input-required-result-*", "http-custom-header-server-validation"),
    # These scenarios require sessions.
    *("server-sse-*", "server-session-lifecycle"),
    # These scenarios require capabilities and extensions that the server does not declare.
    *("logging-set-level", "resources-*subscribe", "tasks-*", "sep-2640-skills-*"),
)
# These two checks of the server-stateless scenario call one of the suite's fixture tools.
FIXTURE_CHECKS = {"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"}


def install_mcp_package(name, version):
    """Install `@modelcontextprotocol/<name>` and return its directory."""
    return other_servers.install_npm_package(f"@modelcontextprotocol/{name}", version)


def run_node(*arguments):
    """Run Node.js with `arguments`, and return the completed process."""
    return subprocess.run(
        [other_servers.get_node_executable(), *arguments], capture_output=True, encoding="utf-8", timeout=300
    )


def parse_json_output(process):
    """Assert that `process` succeeded, and return its stdout parsed as JSON."""
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


@pytest.fixture(scope="module")
def server_url():
    """Yield the URL of an HTTP server that has no n8n instance."""
    with start_http_server(build_environment(None)) as process:
        yield process.url


@contextmanager
def start_token_relay(url):
    """Yield the URL of a relay to `url` that only adds the Authorization header, which the suite cannot send."""

    def forward_bytes(source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(
                    re.sub(rb"\A[A-Z]+ /\S* HTTP/1.1\r\n", rb"\g<0>Authorization: Bearer %b\r\n" % TOKEN.encode(), data)
                )
            sink.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as server:
                threading.Thread(target=forward_bytes, args=(server, self.request), daemon=True).start()
                forward_bytes(self.request, server)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{relay.server_address[1]}/mcp"
        relay.shutdown()


@pytest.mark.parametrize("version", APPLICABLE_SCENARIOS)
def test_conformance_suite_applicable_scenarios_pass(server_url, version, tmp_path):
    with start_token_relay(server_url) as relay_url:
        suite = install_mcp_package("conformance", version) / "dist" / "index.js"
        run_node(suite, "server", "--url", relay_url, "--suite", "all", "--output-dir", tmp_path)
    results = {
        re.fullmatch(r"server-(.+)-\d{4}-\d\d-\d\dT.+", file.parent.name)[1]: json.loads(file.read_bytes())
        for file in tmp_path.glob("*/checks.json")
    }
    applicable = {name for name in results if not any(fnmatchcase(name, pattern) for pattern in INAPPLICABLE_PATTERNS)}
    assert applicable == APPLICABLE_SCENARIOS[version]
    for name in applicable:
        checks = [check for check in results[name] if check["id"] not in FIXTURE_CHECKS]
        assert [check for check in checks if check["status"] in {"FAILURE", "WARNING"}] == []
        assert any(check["status"] == "SUCCESS" for check in checks), name


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_inspector_on_each_transport_lists_and_calls_tools(server_url, transport, tmp_path, monkeypatch):
    servers = {
        "stdio": {"command": SERVE_COMMAND[0], "args": SERVE_COMMAND[1:], "env": {"N8NWRIGHT_HOME": str(tmp_path)}},
        "http": {"type": "streamable-http", "url": server_url, "headers": {"Authorization": f"Bearer {TOKEN}"}},
    }
    config = tmp_path / "servers.json"
    config.write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
    launcher = install_mcp_package("inspector", "2.19.0") / "clients" / "launcher" / "build" / "index.js"
    # The Inspector writes to HOME. Pin the cache directory first, or platformdirs would look for Node.js in the new
    # HOME.
    monkeypatch.setenv("N8NWRIGHT_CACHE_DIR", str(get_cache_dir()))
    monkeypatch.setenv("HOME", str(tmp_path))

    def run_inspector(*arguments):
        return parse_json_output(
            run_node(launcher, "--cli", "--config", config, "--server", transport, "--method", *arguments)
        )

    # --strict also fails on a schema that some MCP hosts would reject.
    assert "search_nodes" in [tool["name"] for tool in run_inspector("tools/list", "--strict")["tools"]]
    result = run_inspector("tools/call", "--tool-name", "get_sdk_reference", "--tool-arg", "section=import")
    assert result["content"][0]["text"] == read_sdk_reference("import")


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize(("name", "version"), [("sdk", "1.32.3"), ("client", "2.6.0")])
def test_typescript_client_on_each_transport_uses_tools_prompts_and_resources(server_url, transport, name, version):
    server = (
        {"url": server_url, "token": TOKEN}
        if transport == "http"
        else {"command": SERVE_COMMAND[0], "args": SERVE_COMMAND[1:]}
    )
    results = parse_json_output(
        run_node(Path(__file__).with_name("clients.mjs"), install_mcp_package(name, version), json.dumps(server))
    )
    assert "search_nodes" in results["tools"]
    assert results["called"]["structuredContent"]["reference"] == read_sdk_reference("import")
    assert results["refused"]["isError"]
    assert "Say hello" in results["prompt"]["messages"][0]["content"]["text"]
    assert results["resource"]["contents"][0]["text"] == read_sdk_reference("import")
    assert "limit of 16 MB" in results["tooLarge"]
