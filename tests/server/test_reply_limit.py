"""Tests that resources, prompts, guides and errors stay within the size that hosts forward without truncation."""

import pytest
from mcp.shared.exceptions import MCPError

from tests.support.mcp_client import build_environment, start_server

HOST_LIMIT_BYTES = 45_000


@pytest.fixture(scope="module")
def agent():
    with start_server(build_environment(None)) as agent:
        yield agent


def test_resources_each_fit_the_limit(agent):
    resources = agent.portal.call(agent.client.list_resources).resources
    results = [agent.portal.call(agent.client.read_resource, resource.uri) for resource in resources]
    assert max(len(result.model_dump_json().encode()) for result in results) <= HOST_LIMIT_BYTES


def test_sdk_reference_with_all_sections_is_not_truncated(agent):
    assert "truncated" not in agent.call("get_sdk_reference")


def test_prompt_over_limit_error_names_argument(agent):
    with pytest.raises(MCPError, match=r"45000 bytes\. Shorten goal"):
        agent.portal.call(agent.client.get_prompt, "build_workflow", {"goal": "表" * 15_000})
