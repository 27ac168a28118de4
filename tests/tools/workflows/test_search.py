"""Test search_workflows and find_usages on real n8n. The index's own tests cover instances with many pages."""

import uuid

from n8nwright.services.workflow_index.index import INDEX_TTL_SECONDS
from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)


def build_subworkflow_call(name, workflow_id, **fields):
    return build_node(
        name, "executeWorkflow", 1.2, {"workflowId": {"__rl": True, "mode": "id", "value": workflow_id}}, **fields
    )


def build_table_node(name, mode, value):
    return build_node(name, "dataTable", 1, {"dataTableId": {"__rl": True, "mode": mode, "value": value}})


def find_usages(agent, **filters):
    return {match.pop("workflowId"): match for match in agent.call("find_usages", **filters)["matches"]}


def test_search_workflows_matches_all_words_case_insensitively_without_wildcards(agent, rest_client):
    word = generate_unique_name()
    expected_id = rest_client.create_workflow(
        {**build_linear_workflow(build_webhook_node()), "name": f"Ärger 100% {word}"}, publish=True
    )
    rest_client.create_workflow({**build_linear_workflow(build_webhook_node()), "name": f"Ärger 1000 {word}"})
    rest_client.create_workflow(
        {**build_linear_workflow(build_webhook_node()), "name": f"n8nwright copy {'0' * 16} of ärger100%{word}"},
        available=False,
    )
    reply = agent.call("search_workflows", query=f" {word.upper()}  äRGER 100%")
    assert [(entry["id"], entry["active"]) for entry in reply["data"]] == [(expected_id, True)]
    # Once earlier tests have filled a page, the listing may come from the index.
    assert (reply["count"], reply["indexAgeSeconds"] <= INDEX_TTL_SECONDS) == (1, True)
    # The descriptions of the earlier tests' workflows may not be indexed yet.
    wait_until(lambda: "note" not in agent.call("search_workflows", query=word))
    assert type(reply["data"][0]["triggerCount"]) is int
    project = rest_client.get_workflow(expected_id)["shared"][0]["projectId"]
    assert agent.call("search_workflows", query=word, projectId=project)["count"] == 2
    relisted = agent.call("search_workflows", query=word, projectId="another")
    assert (relisted["count"], relisted["indexAgeSeconds"]) == (0, 0)


def test_find_usages_matches_credential_table_caller_type_and_text(agent, rest_client):
    word = generate_unique_name()
    credential = rest_client.create_credential("telegramApi", {"accessToken": "1:not-real"})
    table = rest_client.request_public_api(
        "POST", "/data-tables", {"name": generate_unique_name(), "columns": [{"name": "a", "type": "string"}]}
    )
    subworkflow_id = rest_client.create_workflow(
        build_linear_workflow(build_node("Start", "executeWorkflowTrigger", 1.1))
    )
    telegram_node = build_node(
        "Tell",
        "telegram",
        1.2,
        {"text": f"To {word}"},
        credentials={"telegramApi": {"id": credential["id"], "name": "c"}},
    )
    workflow = build_linear_workflow(
        telegram_node,
        build_subworkflow_call("Call", subworkflow_id),
        build_subworkflow_call("Old call", subworkflow_id, disabled=True),
        build_table_node("By id", "list", table["id"]),
        build_table_node("By name", "name", table["name"]),
        build_code_node(f"Code {word}", "return []"),
    )
    caller_id = rest_client.create_workflow(workflow)
    error_caller_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), settings={"errorWorkflow": subworkflow_id})
    )
    rest_client.request_public_api(
        "POST", f"/workflows/{rest_client.create_workflow({**workflow, 'name': 'Archived'})}/archive"
    )

    assert find_usages(agent, credentialId=credential["id"]) == {
        caller_id: {"name": workflow["name"], "published": False, "nodes": ["Tell"]}
    }
    assert find_usages(agent, dataTableId=table["id"])[caller_id]["nodes"] == ["By id", "By name"]
    callers = find_usages(agent, workflowId=subworkflow_id)
    assert callers.keys() == {caller_id, error_caller_id}
    assert (callers[caller_id]["nodes"], callers[caller_id]["disabled"]) == (["Call", "Old call"], ["Old call"])
    assert (callers[error_caller_id]["nodes"], callers[error_caller_id]["asErrorWorkflow"]) == ([], True)
    assert find_usages(agent, text=word.upper())[caller_id]["nodes"] == ["Tell", f"Code {word}"]
    for node_type in ("n8n-nodes-base.telegram", "nodes-base.telegram", "Telegram"):
        assert find_usages(agent, text=word, nodeType=node_type)[caller_id]["nodes"] == ["Tell"]
    assert find_usages(agent, workflowId=subworkflow_id, nodeType="Execute Workflow").keys() == {caller_id}
    assert "at least one" in agent.call_expecting_error("find_usages", nodeType=" ")


def test_find_usages_with_misspelt_node_type_suggests_correction(key_agent):
    key_agent.call("search_nodes", queries=["slack"])  # The hint does not wait for the catalog.
    assert "Did you mean 'slack'" in key_agent.call("find_usages", nodeType="slak")["note"]
    assert "note" not in key_agent.call("find_usages", nodeType="slack", text=generate_unique_name())


def test_find_usages_searches_draft_and_published_version(agent, rest_client):
    word, hook = generate_unique_name(), build_webhook_node()
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(hook, build_set_node("Both", a=word), build_set_node("Old", a=word)), publish=True
    )
    draft = build_linear_workflow(hook, build_set_node("Both", b=word), build_set_node("New", a=word))
    rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", draft)
    assert find_usages(agent, text=word)[workflow_id] == {
        "name": draft["name"],
        "published": True,
        "nodes": ["Both", "New", "Old"],
        "matchedText": [word],
        "draftOnly": ["New"],
        "publishedOnly": ["Old"],
    }


def test_find_usages_skips_restricted_workflows_and_secrets(agent, server_factory, instance, rest_client):
    word, secret = generate_unique_name(), f"sk-{uuid.uuid4().hex}"
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_set_node("Set", note=word, apiKey=secret)))
    assert list(find_usages(agent, text=word)) == [workflow_id]
    assert find_usages(agent, text=secret[:16]) == {}
    rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", {"settings": {"availableInMCP": False}})
    reply = agent.call("find_usages", text=word)
    assert (reply["matches"], reply["count"]) == ([], 0)
    assert reply["notSearched"] >= 1
    reply = server_factory(instance, False, "--all-workflows").call("find_usages", text=word)
    assert (reply["count"], reply["notSearched"]) == (1, 0)
