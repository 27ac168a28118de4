"""The n8n on which old nodes and their upgrades are compared."""

import pytest

from tests.support.rest_client import RestClient


@pytest.fixture(scope="session")
def rest_client(newest_instance):
    """Return a client for the newest n8n, which has both the old nodes and their replacements."""
    return RestClient(newest_instance)
