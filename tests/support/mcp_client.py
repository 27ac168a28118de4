"""Run the real server with the real MCP client, for synchronous tests."""

import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
import jsonschema
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from n8nwright import limits

SERVE_COMMAND = (sys.executable, "-m", "n8nwright", "serve")
TOKEN = "token-for-tests"


def build_environment(instance, login=False, **overrides):
    """Return the environment variables of a server for `instance`, or of a server without n8n if that is None."""
    variables = {"N8N_URL": instance.url, "N8N_API_KEY": instance.api_key} if instance else {}
    if login:
        variables |= {"N8N_EMAIL": instance.email, "N8N_PASSWORD": instance.password}
    return {**os.environ, **variables, **overrides}


class Agent:
    """A synchronous MCP client that checks every reply against its output schema and the reply size limit."""

    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def get_tools(self):
        """Return the server's tools by name. The list is cached."""
        if not hasattr(self, "_tools"):
            self._tools = {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}
        return self._tools

    def start(self, name, /, **arguments):
        """Start a call of the tool `name` and return a future, for concurrent calls.

        Pass its result to `validate_result`.
        """
        return self.portal.start_task_soon(self.client.call_tool, name, arguments)

    def validate_result(self, name, result):
        """Assert that `result` is within the size limit and matches the output schema of the tool `name`, and return
        it.
        """
        assert len(result.content[0].text.encode()) <= limits.MAX_REPLY_BYTES
        if (structured := result.structured_content) is not None:
            assert (
                len(json.dumps(structured, ensure_ascii=False, separators=(",", ":")).encode())
                <= limits.MAX_REPLY_BYTES
            )
            if name in self.get_tools():
                jsonschema.Draft202012Validator(self.get_tools()[name].output_schema).validate(structured)
        return result

    def call_for_result(self, name, /, **arguments):
        """Call the tool `name` and return the validated result, which may be a tool error."""
        return self.validate_result(name, self.start(name, **arguments).result())

    def call(self, name, /, **arguments):
        """Call the tool `name`, assert that it succeeds, and return the structured reply."""
        result = self.call_for_result(name, **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def call_expecting_error(self, name, /, **arguments):
        """Call the tool `name`, assert that it returns a handled tool error, and return the error text."""
        result = self.call_for_result(name, **arguments)
        assert result.is_error, result.content[0].text
        assert "failed with an unexpected" not in result.content[0].text, result.content[0].text
        return result.content[0].text


@contextmanager
def connect_agent(transport, **client_options):
    """Yield an `Agent` that is connected over `transport`."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(transport, **client_options)) as client,
    ):
        yield Agent(portal, client)


def start_server(environment, *options, **client_options):
    """Return a context manager that starts `n8nwright serve` with `options` and yields an `Agent`."""
    command, *arguments = *SERVE_COMMAND, *options
    return connect_agent(StdioServerParameters(command=command, args=arguments, env=environment), **client_options)


@contextmanager
def start_server_process(environment, *options):
    """Yield an `n8nwright serve` process with piped standard streams, and kill it on exit."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*SERVE_COMMAND, *options], env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def start_http_server(environment, *options):
    """Yield an `n8nwright serve --http` process on a free port, with its URL as `url`.

    The token defaults to `TOKEN`.
    """
    with start_server_process(
        {"N8NWRIGHT_HTTP_TOKEN": TOKEN, **environment}, "--http", "--port=0", *options
    ) as process:
        line = process.stderr.readline().decode()
        assert line.startswith("Serving MCP at "), line
        process.url = line.split()[-1]
        yield process


def connect_over_http(url, token=TOKEN, **client_options):
    """Return a context manager that yields an `Agent` connected to `url` with the bearer token `token`."""

    @asynccontextmanager
    async def open_transport():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=300, trust_env=False) as http,
            streamable_http_client(url, http_client=http) as streams,
        ):
            yield streams

    return connect_agent(open_transport(), **client_options)
