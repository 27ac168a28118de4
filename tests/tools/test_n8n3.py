"""Test the core tools with only an API key, on an instance that reports n8n 3 and receives no OPTIONS request."""

import asyncio
import json
import shutil
from contextlib import aclosing

import pytest

from n8nwright.admin.doctor import run_checks
from n8nwright.common.connection import InstanceConfig
from n8nwright.common.paths import get_cache_dir
from n8nwright.n8n.client import N8nClient
from tests.support.catalog import load_catalog
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)
from tests.support.servers.fake_npm import get_npm_environment
from tests.support.servers.n8n3_relay import N8N3_VERSION, relay_as_n8n3
from tests.support.servers.proxy import respond_with, start_proxy

SOURCE = """
const hook = trigger({type: 'n8n-nodes-base.webhook', version: 2.1,
  config: {name: 'Order', parameters: {path: 'PATH', httpMethod: 'POST', responseMode: 'lastNode'}}});
const total = node({type: 'n8n-nodes-base.set', version: 3.4, config: {name: 'Total', parameters: {assignments: {
  assignments: [{id: 'total', name: 'total', type: 'number', value: '={{ $json.body.quantity * 2 }}'}]}}}});
export default workflow('order', 'PATH').add(hook).to(total);
"""


@pytest.fixture(scope="module")
def n8n3_agent(newest_instance, tmp_path_factory):
    """Yield an agent whose cache has only the catalog of the real release, and whose npm has no package."""
    load_catalog(newest_instance.version)
    directory = tmp_path_factory.mktemp("n8n3")
    (directory / "catalogs").mkdir()
    for path in get_cache_dir().glob(f"catalogs/n8n-{newest_instance.version}.*.sqlite"):
        shutil.copy(path, directory / "catalogs")
    with relay_as_n8n3(newest_instance) as relay, start_proxy() as registry:
        environment = build_environment(
            relay.instance,
            N8NWRIGHT_CACHE_DIR=str(directory),
            N8NWRIGHT_HOME=str(directory / "home"),
            **get_npm_environment(registry.url, directory),
        )
        with start_server(environment) as agent:
            agent.relay = relay
            yield agent


def test_build_test_publish_and_execute_on_n8n3_with_api_key_succeed(n8n3_agent, newest_instance):
    agent, path = n8n3_agent, generate_unique_name("order")
    expected_note = f"catalog of n8n {newest_instance.version} for n8n {N8N3_VERSION}"
    search_text = agent.call_for_result("search_nodes", queries=["webhook"]).content[0].text
    assert "n8n-nodes-base.webhook" in search_text
    assert expected_note in search_text
    assert "httpMethod" in agent.call("get_node_types", nodeIds=["n8n-nodes-base.webhook"])["definitions"]

    source = SOURCE.replace("PATH", path)
    assert agent.call("validate_workflow", code=source)["valid"]
    created = agent.call("create_workflow_from_code", code=source)
    assert expected_note in created["catalogNote"]
    workflow_id = created["workflowId"]

    def run_test():
        tested = agent.call("test_workflow", workflowId=workflow_id, pinData={"Order": [{"body": {"quantity": 5}}]})
        return tested["status"], tested["output"]

    assert run_test() == ("success", [{"total": 10}])
    edit = {"type": "replaceInParameter", "nodeName": "Total", "path": "/assignments/assignments/0/value"}
    agent.call("update_workflow", workflowId=workflow_id, operations=[edit | {"find": "* 2", "replace": "* 3"}])
    assert run_test() == ("success", [{"total": 15}])

    published = agent.call("publish_workflow", workflowId=workflow_id)
    assert published["success"]
    assert published["activeVersionId"] == RestClient(newest_instance).get_workflow(workflow_id)["versionId"]
    inputs = {"type": "webhook", "webhookData": {"method": "POST", "body": {"quantity": 7}}}
    executed = agent.call("execute_workflow", workflowId=workflow_id, inputs=inputs, wait=True)
    assert (executed["status"], executed["output"]) == ("success", [{"total": 21}])

    execution = agent.call(
        "get_execution", workflowId=workflow_id, executionId=executed["executionId"], includeData=True
    )
    assert execution["data"]["resultData"]["runData"]["Total"][0]["data"]["main"][0][0]["json"] == {"total": 21}
    executions = agent.call("search_executions", workflowId=workflow_id)["data"]
    assert executed["executionId"] in [entry["id"] for entry in executions]
    assert [entry["id"] for entry in agent.call("search_workflows", query=path)["data"]] == [workflow_id]
    assert "quantity * 3" in json.dumps(agent.call("get_workflow_details", workflowId=workflow_id))
    assert agent.call("unpublish_workflow", workflowId=workflow_id)["success"]
    posts = agent.relay.find_requests("POST", f"/api/v1/workflows/{workflow_id}/")
    assert [exchange.target.rpartition("/")[2] for exchange in posts] == ["publish", "unpublish"]


def test_type_version_above_fallback_catalog_saves_tests_and_publishes(n8n3_agent):
    agent = n8n3_agent
    source = json.dumps(
        build_linear_workflow(build_webhook_node() | {"typeVersion": 2.9}, build_set_node("Reply", word="one"))
    )
    created = agent.call("create_workflow_from_code", code=source)
    assert [(warning["code"], warning["nodeName"]) for warning in created["warnings"]] == [("unchecked_node", "Hook")]
    workflow_id = created["workflowId"]
    assert agent.call("test_workflow", workflowId=workflow_id)["output"] == [{"word": "one"}]
    assert agent.call("publish_workflow", workflowId=workflow_id)["success"]
    agent.call("unpublish_workflow", workflowId=workflow_id)


def test_nodes_unknown_to_fallback_catalog_save_and_are_pinned_in_test(n8n3_agent):
    agent = n8n3_agent
    nodes = (
        build_webhook_node(),
        build_node("New", "addedInThree"),
        build_node("Get", "httpRequest", 9),
        build_set_node("Reply", id="={{ $json.id }}"),
    )
    created = agent.call("create_workflow_from_code", code=json.dumps(build_linear_workflow(*nodes)))
    assert {warning["nodeName"] for warning in created["warnings"] if warning["code"] == "unchecked_node"} == {
        "New",
        "Get",
    }
    tested = agent.call("test_workflow", workflowId=created["workflowId"], pinData={"Get": [{"id": "a"}]})
    assert (tested["status"], tested["output"]) == ("success", [{"id": "a"}])


def create_workflow(agent, **fields):
    workflow = build_linear_workflow(build_webhook_node(), build_set_node("Reply", word="one"), **fields)
    return agent.call("create_workflow_from_code", code=json.dumps(workflow))["workflowId"]


@pytest.mark.parametrize(
    ("reason", "explanation"),
    [
        ("review_pending", "has an open review"),
        ("changes_requested", "has requested changes"),
        ("review_required", "requires an approved review"),
    ],
)
def test_publish_workflow_refused_for_review_explains_reason(n8n3_agent, reason, explanation):
    workflow_id = create_workflow(n8n3_agent)
    n8n3_agent.relay.api.review_reason_by_id[workflow_id] = reason
    message = n8n3_agent.call_expecting_error("publish_workflow", workflowId=workflow_id)
    assert explanation in message
    assert "The workflow is not published." in message
    assert ("This concerns version" in message) == (reason == "review_required")


def test_update_workflow_changed_deprecated_node_explains_refusal(n8n3_agent, newest_instance):
    old_node = build_node("Old", "function", 1, {"functionCode": "return items;"})
    workflow_id = RestClient(newest_instance).create_workflow(build_linear_workflow(build_webhook_node(), old_node))
    move = {"type": "setNodePosition", "position": [8, 8]}
    n8n3_agent.call("update_workflow", workflowId=workflow_id, operations=[move | {"nodeName": "Hook"}])
    message = n8n3_agent.call_expecting_error(
        "update_workflow", workflowId=workflow_id, operations=[move | {"nodeName": "Old"}]
    )
    assert "refuses to add or change a deprecated node" in message


def test_update_workflow_with_new_settings_keeps_them(n8n3_agent):
    settings = {"redactCallerExecutions": True, "engineType": "other"}
    workflow_id = create_workflow(n8n3_agent, settings=settings)
    operations = [
        {"type": "renameNode", "oldName": "Reply", "newName": "Answer"},
        {"type": "setWorkflowSettings", "settings": {"timezone": "Europe/Berlin"}},
    ]
    n8n3_agent.call("update_workflow", workflowId=workflow_id, operations=operations)
    stored = n8n3_agent.call("get_workflow_details", workflowId=workflow_id)["workflow"]["settings"]
    assert stored.items() >= (settings | {"timezone": "Europe/Berlin"}).items()


def test_create_workflow_lost_response_repeats_key_and_creates_one(n8n3_agent, newest_instance):
    relay, name = n8n3_agent.relay, generate_unique_name()
    relay.exchanges.clear()
    relay.add_rule("POST", "/api/v1/workflows", relay.api.drop_response)
    workflow_id = create_workflow(n8n3_agent, name=name, description="Sent with the workflow.")
    first, second = relay.find_requests("POST", "/api/v1/workflows")
    assert first.headers["idempotency-key"] == second.headers["idempotency-key"]
    assert not relay.find_requests("PUT", workflow_id)
    rest_client = RestClient(newest_instance)
    assert len(rest_client.request_public_api("GET", "/workflows", name=name)["data"]) == 1
    assert rest_client.get_workflow(workflow_id)["description"] == "Sent with the workflow."


def test_write_over_rate_limit_reports_delay_and_is_not_repeated(n8n3_agent):
    relay = n8n3_agent.relay
    rate_limit_response = respond_with(429, json={"message": "Too many requests"}, headers={"Retry-After": "40"})
    relay.add_rule("POST", "/api/v1/workflows", rate_limit_response)
    code = json.dumps(build_linear_workflow(build_webhook_node()))
    assert "asks to wait 40 s" in n8n3_agent.call_expecting_error("create_workflow_from_code", code=code)


def test_doctor_on_n8n3_states_that_release_is_untested(n8n3_agent):
    async def get_version_check():
        instance = n8n3_agent.relay.instance
        n8n = N8nClient(InstanceConfig(instance.url, instance.api_key))
        async with aclosing(run_checks(n8n, None)) as checks:
            result = await anext(check async for check in checks if check.subject == "Version")
        await n8n.close()
        return result

    result = asyncio.run(get_version_check())
    assert result.status == "note"
    assert "has not been run on a real n8n after" in result.text


def test_find_usages_on_n8n3_counts_agents_and_hidden_dependencies(n8n3_agent):
    agent, credential_id = n8n3_agent, generate_unique_name()
    assert "note" not in agent.call("find_usages", credentialId=credential_id)
    dependencies = [{"type": kind, "id": "1", "name": "Private"} for kind in ("agent", "parentWorkflow", "agent")]
    agent.relay.api.dependencies_by_path[f"credentials/{credential_id}"] = dependencies, 3
    note = agent.call("find_usages", credentialId=credential_id)["note"]
    assert "2 agents that use it, and 3 dependencies that this API key may not see" in note
    assert "Private" not in note
    agent.relay.add_rule(
        "GET", f"/api/v1/credentials/{credential_id}", respond_with(403, json={"message": "Forbidden"})
    )
    assert agent.call("find_usages", credentialId=credential_id).keys() == {
        *("matches", "count", "notSearched", "indexAgeSeconds")
    }
