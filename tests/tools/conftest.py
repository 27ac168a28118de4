"""Server fixtures for the tool tests: for each n8n version, with an API key only and with a login."""

import os
from contextlib import ExitStack

import pytest

from tests.cluster.replicas import NGINX_VARIABLE, start_replicas
from tests.support.catalog import load_catalog
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import RestClient


@pytest.fixture(scope="session")
def rest_client(instance):
    """Return a client for the REST APIs of `instance`."""
    return RestClient(instance)


@pytest.fixture(scope="session")
def server_factory(tmp_path_factory):
    """Yield a function `(instance, login, *options)` that returns an `Agent`, starting each configuration once.

    Under `nox -s cluster`, each server is two HTTP replicas behind nginx.
    """
    start_function = start_replicas if NGINX_VARIABLE in os.environ else start_server
    agents = {}
    with ExitStack() as stack:

        def get_or_start_server(instance, login, *options):
            key = (instance and instance.url, login, options)
            if key not in agents:
                # With a cold cache, the first calls would otherwise race the download and might get a fallback catalog.
                load_catalog(instance.version) if instance else load_catalog()
                environment = build_environment(instance, login, N8NWRIGHT_HOME=str(tmp_path_factory.mktemp("home")))
                agents[key] = stack.enter_context(start_function(environment, *options))
                agents[key].home = environment["N8NWRIGHT_HOME"]
            return agents[key]

        yield get_or_start_server


@pytest.fixture(params=["key", "login"])
def auth_mode(request):
    """Return each authentication mode: "key" (API key only) and "login" (API key and editor login)."""
    return request.param


@pytest.fixture
def agent(server_factory, instance, auth_mode):
    """Return an `Agent` for each n8n version and authentication mode."""
    return server_factory(instance, auth_mode == "login")


@pytest.fixture
def key_agent(server_factory, instance):
    """Return an `Agent` whose server has only an API key."""
    return server_factory(instance, False)


@pytest.fixture
def login_agent(server_factory, instance):
    """Return an `Agent` whose server also has the editor login."""
    return server_factory(instance, True)


@pytest.fixture
def offline_agent(server_factory):
    """Return an `Agent` whose server has no n8n instance."""
    return server_factory(None, False)
