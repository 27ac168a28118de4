"""Test explore_node_resources against a mock service."""

import pytest

from tests.support.rest_client import generate_unique_name
from tests.support.workflows import failing_workflows

pytestmark = pytest.mark.live

MODEL_LIST_ARGUMENTS = {"nodeType": "@n8n/n8n-nodes-langchain.lmChatOpenAi", "version": 1.2, "methodName": "model"}


@pytest.fixture(scope="module")
def model_service(rest_client):
    listing = {"data": [{"id": f"gpt-{number:03}"} for number in range(150)]}
    with failing_workflows.start_mock_service({"/models": (200, listing)}) as service:
        service.credential_id = rest_client.create_credential(
            "openAiApi", {"apiKey": generate_unique_name("sk-"), "url": service.url}
        )["id"]
        yield service
    rest_client.request_public_api("DELETE", f"/credentials/{service.credential_id}")


def test_explore_node_resources_paginates_and_filters(login_agent, model_service):
    arguments = {**MODEL_LIST_ARGUMENTS, "credentialId": model_service.credential_id}
    first_page = login_agent.call("explore_node_resources", **arguments)
    second_page = login_agent.call("explore_node_resources", **arguments, paginationToken=first_page["paginationToken"])
    assert [option["value"] for option in first_page["results"] + second_page["results"]] == [
        f"gpt-{n:03}" for n in range(150)
    ]
    assert "paginationToken" not in second_page
    filtered = login_agent.call("explore_node_resources", **arguments, filter="149")
    assert filtered == {"results": [{"name": "gpt-149", "value": "gpt-149"}]}


def test_explore_node_resources_accepts_arguments_of_builtin_tool(login_agent, model_service):
    builtin_arguments = {"methodName": "searchModels", "methodType": "listSearch", "credentialType": "openAiApi"}
    assert login_agent.call(
        "explore_node_resources", **MODEL_LIST_ARGUMENTS | builtin_arguments, credentialId=model_service.credential_id
    )["results"]


def test_explore_node_resources_sends_credential_only_to_its_service(login_agent, model_service):
    with failing_workflows.start_mock_service({}) as other_service:
        reply = login_agent.call(
            "explore_node_resources",
            **MODEL_LIST_ARGUMENTS,
            credentialId=model_service.credential_id,
            currentNodeParameters={"options": {"baseURL": other_service.url}},
        )
    assert (other_service.requests, bool(reply["results"])) == ([], True)
    assert "options" in reply["note"]


def test_explore_node_resources_with_dependent_list_uses_current_parameters(login_agent, rest_client):
    table = rest_client.request_public_api(
        "POST", "/data-tables", {"name": generate_unique_name(), "columns": [{"name": "city", "type": "string"}]}
    )
    arguments = {"nodeType": "n8n-nodes-base.dataTable"}
    tables = login_agent.call("explore_node_resources", **arguments, methodName="dataTableId", filter=table["name"])
    assert tables["results"] == [{"name": table["name"], "value": table["id"]}]
    current_parameters = {"resource": "row", "operation": "get", "dataTableId": table["id"]}
    columns = login_agent.call(
        "explore_node_resources", **arguments, methodName="keyName", currentNodeParameters=current_parameters
    )
    assert "city" in [option["value"] for option in columns["results"]]
    rest_client.request_public_api("DELETE", f"/data-tables/{table['id']}")


def test_explore_node_resources_names_missing_prerequisite(login_agent, key_agent, model_service):
    assert "editor login" in key_agent.call_expecting_error("explore_node_resources", **MODEL_LIST_ARGUMENTS)
    assert "openAiApi" in login_agent.call_expecting_error("explore_node_resources", **MODEL_LIST_ARGUMENTS)
    assert "no credential" in login_agent.call_expecting_error(
        "explore_node_resources", **MODEL_LIST_ARGUMENTS, credentialId=generate_unique_name()
    )
    invalid_arguments = MODEL_LIST_ARGUMENTS | {"methodName": "channel", "credentialId": model_service.credential_id}
    assert "Its lists: model" in login_agent.call_expecting_error("explore_node_resources", **invalid_arguments)
