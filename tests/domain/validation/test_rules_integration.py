"""Tests that the validator reports an error exactly when the workflow fails on a real n8n."""

import copy
from uuid import uuid4

import httpx
import pytest

from n8nwright.domain.validation.validator import check_workflow
from tests.domain.validation.builders import (
    add_stale_connection_entry,
    build_code_node,
    build_cron_trigger,
    build_filter,
    build_node,
    build_set_node,
    build_subworkflow_trigger,
    build_webhook_chain,
)
from tests.support.instances import VERSIONS
from tests.support.rest_client import wait_until

NEXT_NODE = build_node("Next", "noOp")


def build_if_workflow(*arguments, **keywords):
    return build_webhook_chain(build_node("If", "if", conditions=build_filter(*arguments, **keywords)))


def build_branch_assertion_workflow(output_index, filter_parameter):
    """Return a workflow that fails unless its If node routes the item to `output_index`."""
    stop_node = build_node("Wrong", "stopAndError", errorMessage="The other branch")
    links = [("If", "Next", "main", output_index), ("If", "Wrong", "main", 1 - output_index)]
    return build_webhook_chain(
        build_node("If", "if", conditions=filter_parameter), extra=[NEXT_NODE, stop_node], links=links
    )


CASES = {
    "template": build_webhook_chain(build_set_node("={{ `${$json.x}!` }}")),
    "unclosed expression": build_webhook_chain(build_set_node("={{ $json.query")),
    "one brace": build_webhook_chain(build_set_node("={{ $json.query }")),
    "nested braces": build_webhook_chain(build_set_node("={{ JSON.stringify({a: {b: 1}}) }}")),
    "expression syntax": build_webhook_chain(build_set_node("={{ 1 + }}")),
    "empty expression": build_webhook_chain(build_set_node("=a{{ }}")),
    "missing reference": build_webhook_chain(build_set_node("={{ $('Gone').item.json.a }}")),
    "not a number": build_webhook_chain(build_set_node("many", "number")),
    "numeric text": build_webhook_chain(build_set_node("5", "number")),
    "missing url": build_webhook_chain(build_node("Get", "httpRequest")),
    "unknown type": build_webhook_chain(build_node("Get", "http")),
    "unknown version": build_webhook_chain(build_set_node("a") | {"typeVersion": 9}),
    "only implementation": build_webhook_chain(NEXT_NODE | {"typeVersion": 9}),
    "object for list": build_webhook_chain(build_node("Route", "switch", rules={"values": {"outputKey": "a"}})),
    "strict comparison": build_if_workflow("number", left="={{ 1 }}", right="1"),
    "unused right side": build_if_workflow("boolean", "true", left="={{ true }}", right=""),
    "single value": build_if_workflow("boolean", "true", left="={{ true }}", right="", singleValue=True),
    "no respond node": build_webhook_chain(NEXT_NODE, mode="responseNode"),
    "unused respond node": build_webhook_chain(build_node("Reply", "respondToWebhook")),
    "respond node": build_webhook_chain(build_node("Reply", "respondToWebhook"), mode="responseNode"),
    "no model": build_webhook_chain(build_node("Agent", "@agent", promptType="define", text="Hi")),
    "code": build_webhook_chain(build_code_node("return [{json:{a:{b:$('Hook').first().json.query}}}]")),
    "code syntax": build_webhook_chain(build_code_node("const a; return [{json: {}}]")),
    "code mode": build_webhook_chain(build_code_node("return $input.first()", mode="runOnceForEachItem")),
    "code without return": build_webhook_chain(build_code_node("const a = 1;")),
    "assignment without a type": build_webhook_chain(build_set_node("a", None)),
    "statement in an expression": build_webhook_chain(build_set_node("={{ const a = 1; a }}")),
    "connection to a trigger": build_webhook_chain(
        NEXT_NODE, extra=[build_node("Start", "manualTrigger")], links=[("Next", "Start")]
    ),
    "duplicate id": build_webhook_chain(NEXT_NODE | {"id": "a"}, build_set_node("a") | {"id": "a"}),
    "connection to a missing node": build_webhook_chain(NEXT_NODE, links=[("Next", "Gone")]),
    "discarded by a filter": build_webhook_chain(
        build_node("Keep", "filter", conditions=build_filter(right="b")),
        extra=[NEXT_NODE],
        links=[("Keep", "Next", "main", 1)],
    ),
    "short-circuited reference": build_webhook_chain(build_set_node("={{ 1 || $('Gone').item.json.a }}")),
    "settings of a later node": build_webhook_chain(build_set_node("={{ $('Next').params }}"), NEXT_NODE),
    "empty entry for a missing node": add_stale_connection_entry(build_webhook_chain(NEXT_NODE)),
    "text for items": build_webhook_chain(build_code_node("return 'done'")),
    "key beside json": build_webhook_chain(build_code_node("return [{json: {}, count: 1}]")),
    "list for each item": build_webhook_chain(build_code_node("return [{json: {}}]", mode="runOnceForEachItem")),
    "way to combine as the mode": build_webhook_chain(
        build_node("Join", "merge", mode="combineAll"), links=[("Hook", "Join", "main", 0, 1)]
    ),
    "version as text": build_webhook_chain(build_set_node("a") | {"typeVersion": "3.4"}),
    "credential as text": build_webhook_chain(NEXT_NODE | {"credentials": "mine"}),
    "removed node": build_webhook_chain(NEXT_NODE, extra=[build_node("Begin", "start")], links=[("Begin", "Next")]),
    "unknown operation": build_webhook_chain(build_node("Hash", "dateTime", {"typeVersion": 2}, operation="now")),
    "no workflow inputs": build_webhook_chain(
        NEXT_NODE, extra=[build_subworkflow_trigger()], links=[("Called", "Next")]
    ),
    "any workflow input": build_webhook_chain(
        NEXT_NODE, extra=[build_subworkflow_trigger(inputSource="passthrough")], links=[("Called", "Next")]
    ),
    "no code": build_webhook_chain(build_code_node("")),
    "true condition": build_branch_assertion_workflow(0, build_filter()),
    "unknown comparison": build_branch_assertion_workflow(0, build_filter(operation="equal")),
    "conditions of version 1": build_branch_assertion_workflow(1, {"string": [{"value1": "a", "value2": "b"}]}),
    "second input": build_webhook_chain(extra=[NEXT_NODE], links=[("Hook", "Next", "main", 0, 1)]),
}


def can_execute(workflow, instance):
    """Return whether `instance` saves, publishes and executes `workflow`, whose first node is a webhook."""
    path = str(uuid4())
    workflow["nodes"][0] |= {"webhookId": path}
    workflow["nodes"][0]["parameters"]["path"] = path
    for workflow_node in workflow["nodes"]:
        workflow_node.setdefault("id", str(uuid4()))
        workflow_node["position"] = [0, 0]
    headers = {"X-N8N-API-KEY": instance.api_key}
    with httpx.Client(base_url=f"{instance.url}/api/v1", headers=headers, timeout=60, trust_env=False) as client:
        create_response = client.post(
            "/workflows", json=workflow | {"name": f"Rules {path}", "settings": {"executionOrder": "v1"}}
        )
        if create_response.is_error:
            return False
        url = f"/workflows/{create_response.json()['id']}"
        try:
            if client.post(f"{url}/activate").is_error:
                return False
            # n8n 2.41 registers the webhook after it has responded to the activation.
            return wait_until(lambda: request_webhook(client, f"{instance.url}/webhook/{path}")).is_success
        finally:
            client.post(f"{url}/deactivate")
            wait_until(lambda: client.delete(url).status_code != 409, 120)


def request_webhook(client, url):
    """Return the response of the webhook at `url`, or None if it is not registered."""
    response = client.get(url)
    return None if response.status_code == 404 else response


@pytest.mark.parametrize("name", CASES)
def test_check_workflow_error_matches_n8n_execution_failure(name, newest_instance, catalog):
    workflow = copy.deepcopy(CASES[name])
    has_succeeded = can_execute(workflow, newest_instance)
    assert has_succeeded == all(finding.severity != "error" for finding in check_workflow(workflow, catalog))


# The newest n8n responds to a publish before it starts the triggers, so only the oldest reports a rejection.
@pytest.mark.parametrize("instance", [min(VERSIONS)], indirect=True)
@pytest.mark.parametrize(
    "cron_expression",
    ["0 0 1 jan *", "@yearly", "0 0 0 1 1-3/2 *", "0 9 ? * MON", "0 25 1 1 *", "0 0 L 1 *", "0 0 1", "0 0 30 2 *"],
)
def test_check_workflow_cron_finding_matches_n8n_rejection(cron_expression, instance, catalog):
    workflow = copy.deepcopy(build_webhook_chain(NEXT_NODE, extra=[build_cron_trigger(cron_expression)]))
    assert can_execute(workflow, instance) == (check_workflow(workflow, catalog) == [])
