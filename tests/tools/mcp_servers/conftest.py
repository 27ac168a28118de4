"""Provide the fixtures for tests of MCP servers hosted in n8n."""

import asyncio

import pytest
from click.testing import CliRunner

from n8nwright.cli.main import cli
from n8nwright.common.connection import InstanceConfig
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.servers.proxy import start_proxy
from tests.support.workflows.mcp_servers import McpServerFactory, echo_request


@pytest.fixture
def scene(rest_client, instance):
    scene = McpServerFactory(rest_client, instance.version)
    yield scene
    scene.clear()


@pytest.fixture
def service():
    with start_proxy() as mock:
        mock.add_rule(None, "", echo_request, times=None)
        yield mock


class InProcessCaller:
    """A tool caller in the test process, where a test can shorten a timeout or cancel the call at an exact step."""

    def __init__(self, connection):
        self._connection = connection

    def __call__(self, name, /, **arguments):
        async def dispatch_call():
            dispatcher = Dispatcher(ToolCatalog(ToolFilter()), self._connection)
            self._task = asyncio.create_task(dispatcher.call_tool(name, arguments))
            try:
                return await self._task
            finally:
                await dispatcher.close()

        return asyncio.run(dispatch_call())

    def cancel(self):
        self._task.get_loop().call_soon_threadsafe(self._task.cancel)


@pytest.fixture
def behind_proxy(instance):
    with start_proxy(instance.url) as proxy:
        yield proxy, InProcessCaller(InstanceConfig(proxy.url, instance.api_key))


@pytest.fixture
def run_cli(instance):
    """Return a function that runs an n8nwright command against `instance`."""

    def invoke_command(*arguments, home=None, input=None):
        settings = {"N8N_URL": instance.url, "N8N_API_KEY": instance.api_key}
        return CliRunner().invoke(cli, arguments, input, settings | ({"N8NWRIGHT_HOME": str(home)} if home else {}))

    return invoke_command


@pytest.fixture
def get_token(run_cli):
    return lambda agent, workflow_id: run_cli("token", workflow_id, home=agent.home).stdout.removesuffix("\n")
