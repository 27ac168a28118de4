"""Tests of `create_credential`, which creates a credential for the user to fill in."""

import pytest

from n8nwright.services.credential_setup import build_blank_data
from tests.support.rest_client import generate_unique_name


@pytest.mark.parametrize("credential_type", ["sshPassword", "oAuth2Api"])
def test_create_credential_twice_returns_one_credential_with_its_form_url(agent, rest_client, credential_type):
    arguments = {"type": credential_type, "name": generate_unique_name("blank ")}
    assert agent.call("create_credential", **arguments, dryRun=True)["dryRun"]
    reply = agent.call("create_credential", **arguments)
    try:
        assert reply["url"] == f"{rest_client.url}/home/credentials/{reply['id']}"
        assert "Give the user the url" in reply["note"]
        stored = rest_client.request_editor_api("GET", f"/credentials/{reply['id']}")
        assert {key: stored[key] for key in arguments} == arguments
        repeated = agent.call("create_credential", **arguments, projectId="personal")
        assert (repeated["id"], "exists already" in repeated["note"]) == (reply["id"], True)
    finally:
        rest_client.request_public_api("DELETE", f"/credentials/{reply['id']}")


def test_create_credential_with_unknown_type_or_secret_data_is_refused(agent):
    assert "no credential type 'slack'" in agent.call_expecting_error("create_credential", type="slack", name="Slack")
    assert "data" in agent.call_expecting_error("create_credential", type="slackApi", name="Slack", data={"a": "b"})


def test_build_blank_data_with_conditional_requirements_adds_only_those_that_apply():
    def require_if(mode, name):
        return {"if": {"properties": {"mode": {"enum": [mode]}}}, "then": {"allOf": [{"required": [name]}]}}

    schema = {
        "properties": {"mode": {"enum": ["a", "b"]}, "port": {"type": "number"}, "a": {"type": "string"}, "b": {}},
        "required": ["mode", "port"],
        "allOf": [require_if("a", "a"), require_if("b", "b")],
    }
    assert build_blank_data(schema) == {"mode": "a", "port": 0, "a": ""}
