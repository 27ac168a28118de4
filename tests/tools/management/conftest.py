"""Provide a server with every toolset on each real n8n, validating its traffic against n8n's OpenAPI description."""

from dataclasses import replace

import pytest

from tests.support.management import RecordingAgent, ResourceFactory
from tests.support.mcp_client import build_environment, start_server
from tests.support.servers import proxy as faults


@pytest.fixture(scope="session")
def validating_agent(instance, tmp_path_factory, catalog):
    home, statuses = tmp_path_factory.mktemp("home"), {}
    with faults.start_proxy(instance.url) as proxy:
        environment = build_environment(replace(instance, url=proxy.url), N8NWRIGHT_HOME=str(home))
        with (
            start_server(environment, "--toolsets", "all") as restricted_agent,
            start_server(environment, "--toolsets", "all", "--all-workflows") as unrestricted_agent,
        ):
            agent = RecordingAgent(restricted_agent, proxy, instance.version, statuses)
            agent.unrestricted, agent.home = RecordingAgent(unrestricted_agent, proxy, instance.version, statuses), home
            yield agent


@pytest.fixture
def admin(validating_agent):
    """Yield an agent that has only an API key. `admin.unrestricted` runs with --all-workflows."""
    validating_agent.proxy.reset()
    validating_agent.statuses.clear()
    yield validating_agent
    validating_agent.assert_exchanges_match_spec()


@pytest.fixture
def scene(rest_client, instance):
    scene = ResourceFactory(rest_client)
    yield scene
    scene.clear(instance.api_key)
