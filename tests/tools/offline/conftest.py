"""Fixtures that call tools through a `Dispatcher` whose HTTP transport is an in-memory n8n."""

import asyncio

import httpx
import pytest

from n8nwright.common import concurrency, paths
from n8nwright.common.connection import InstanceConfig
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.servers.in_memory_n8n import API_KEY, URL, InMemoryN8n
from tests.tools.offline.workflows import build_workflow


@pytest.fixture(scope="session")
def tool_catalog():
    """Return the catalog of all tools."""
    return ToolCatalog(ToolFilter(["all"]))


@pytest.fixture(autouse=True)
def isolate_cache(catalog, tmp_path, monkeypatch):
    """Give each test its own workflow index, and share the node catalog that the `catalog` fixture has downloaded."""
    (tmp_path / "catalogs").symlink_to(paths.get_cache_dir() / "catalogs", target_is_directory=True)
    monkeypatch.setenv("N8NWRIGHT_CACHE_DIR", str(tmp_path))


@pytest.fixture
def n8n():
    """Yield an empty in-memory n8n, and validate its exchanges against n8n's OpenAPI document afterwards."""
    n8n = InMemoryN8n()
    yield n8n
    n8n.check_exchanges()


@pytest.fixture
def runner():
    """Yield the `asyncio.Runner` for all calls of one test."""
    with asyncio.Runner() as runner:
        yield runner


@pytest.fixture
def wait_for_cleanup(runner):
    """Return a function that waits for the cleanup tasks that outlive a call."""
    return lambda: runner.run(concurrency.wait_for_cleanup())


@pytest.fixture
def dispatch(n8n, runner, tool_catalog):
    """Yield a function `(tool, **arguments)` that returns the tool's `Reply`."""
    transport = httpx.MockTransport(n8n.handle_request)
    dispatcher = Dispatcher(tool_catalog, InstanceConfig(URL, API_KEY), http_transport=transport)
    yield lambda tool, /, **arguments: runner.run(dispatcher.call_tool(tool, arguments))
    runner.run(dispatcher.close())


@pytest.fixture
def call_tool(dispatch):
    """Return a function `(tool, **arguments)` that asserts success and returns the structured reply."""

    def call_expecting_success(tool, /, **arguments):
        reply = dispatch(tool, **arguments)
        assert not reply.is_error, reply.text
        return reply.structured

    return call_expecting_success


@pytest.fixture
def call_failing_tool(dispatch):
    """Return a function `(tool, **arguments)` that asserts failure and returns the error message."""

    def call_expecting_error(tool, /, **arguments):
        reply = dispatch(tool, **arguments)
        assert reply.is_error, reply.text
        return reply.text

    return call_expecting_error


@pytest.fixture
def draft(n8n):
    """Return the unpublished workflow `workflow1`, whose draft is `version1`."""
    return n8n.add_workflow(build_workflow())


@pytest.fixture
def published_workflow(n8n):
    """Return the workflow `workflow1`, whose draft `version1` is published."""
    return n8n.add_workflow(build_workflow(), is_published=True)
