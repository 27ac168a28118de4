"""Tests of resources, prompts and completion, through a real MCP client."""

import re

import pytest
from mcp import MCPError
from mcp_types import PromptReference

from n8nwright.domain.guides import library
from n8nwright.domain.guides.procedures import PROCEDURES, read_procedure
from tests.support.mcp_client import build_environment, start_server

pytestmark = pytest.mark.xdist_group("guides")


@pytest.fixture(scope="module")
def agent():
    with start_server(build_environment(None)) as agent:
        yield agent


def get_prompt_contents(agent, name, /, **arguments):
    return [message.content for message in agent.portal.call(agent.client.get_prompt, name, arguments).messages]


def test_resources_include_every_guide(agent):
    resources = agent.portal.call(agent.client.list_resources).resources
    assert [agent.portal.call(agent.client.read_resource, resource.uri).contents[0].text for resource in resources] == [
        *map(library.read_sdk_reference, library.SECTIONS),
        *map(library.read_best_practices, library.TECHNIQUES),
    ]
    with pytest.raises(MCPError, match="no resource"):
        agent.portal.call(agent.client.read_resource, "n8nwright://sdk/missing")


def test_build_prompt_includes_verbatim_goal_and_guides(agent):
    goal = "Post {{ $json.a }} and {b} to Slack"
    text, *guides = get_prompt_contents(agent, "build_workflow", goal=goal, technique="notification")
    assert goal in text.text
    assert [guide.resource.text for guide in guides] == [
        library.read_sdk_reference("patterns"),
        library.read_best_practices("notification"),
    ]


def test_debug_prompt_first_step_depends_on_arguments(agent):
    assert (
        "diagnose_execution with the executionId '41'"
        in get_prompt_contents(agent, "debug_failed_run", executionId="41")[0].text
    )
    assert "workflowId 'w'" in get_prompt_contents(agent, "debug_failed_run", executionId=" ", workflowId="w")[0].text
    assert "search_executions" in get_prompt_contents(agent, "debug_failed_run")[0].text


def test_prompts_reference_only_default_tools(agent):
    texts = (
        get_prompt_contents(agent, "build_workflow", goal="x")[0].text
        + get_prompt_contents(agent, "debug_failed_run")[0].text
    )
    assert (
        {"diagnose_execution", "test_workflow"}
        < set(re.findall(r"[a-z]+(?:_[a-z]+)+", texts))
        < {*agent.get_tools(), "diagnose_execution"}
    )


@pytest.mark.parametrize("name", PROCEDURES)
def test_procedure_references_only_default_tools(agent, name):
    assert set(re.findall(r"[a-z]+(?:_[a-z]+)+", read_procedure(name))) < agent.get_tools().keys()


def test_change_and_upgrade_prompts_include_argument_and_procedure(agent):
    [change] = get_prompt_contents(agent, "change_production", change="Use /v2")
    assert change.text.endswith(f"Use /v2\n\n{read_procedure('change-production')}")
    [upgrade] = get_prompt_contents(agent, "upgrade_workflows", name="Orders")
    assert upgrade.text.endswith(f"'Orders' for n8n 3.\n\n{read_procedure('upgrade-workflows')}")


@pytest.mark.parametrize(
    ("name", "arguments", "expected_text"),
    [
        ("build", {}, "build_workflow, debug_failed_run"),
        ("build_workflow", {"goal": ""}, "needs the argument goal"),
        ("build_workflow", {"goal": "x", "technique": "chat"}, "chatbot"),
        ("debug_failed_run", {"id": "1"}, "It has: executionId"),
    ],
)
def test_prompt_invalid_request_error_lists_choices(agent, name, arguments, expected_text):
    with pytest.raises(MCPError, match=expected_text):
        get_prompt_contents(agent, name, **arguments)


def test_completion_technique_prefix_returns_matches(agent):
    def get_completions(argument, prefix):
        reference = PromptReference(name="build_workflow")
        return agent.portal.call(
            agent.client.complete, reference, {"name": argument, "value": prefix}
        ).completion.values

    assert get_completions("technique", "Data_e") == ["data_extraction"]
    assert get_completions("goal", "data") == []
