"""Test searching, reading, creating, publishing and archiving workflows on real n8n."""

import json

import pytest

from n8nwright.services.workflow_index.index import INDEX_TTL_SECONDS
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)

GREETING_SOURCE = """
const hook = trigger({type: 'n8n-nodes-base.webhook', version: 2,
  config: {name: 'Hook', parameters: {path: '%s', httpMethod: 'POST', responseMode: 'lastNode'}}});
const greet = node({type: 'n8n-nodes-base.set', version: 3.4, config: {name: 'Greet', parameters: {assignments:
  {assignments: [{id: 'a', name: 'text', type: 'string', value: expr('Hello {{ $json.body.name }}')}]}}}});
export default workflow('greeting', 'Greeting').add(hook).to(greet);
"""


def test_workflow_created_from_code_responds_only_while_published(agent, rest_client):
    path = generate_unique_name()
    created = agent.call(
        "create_workflow_from_code", code=GREETING_SOURCE % path, name="Größe 表 ✅", description="Greets."
    )
    workflow_id = created["workflowId"]
    stored = rest_client.get_workflow(workflow_id)
    assert (stored["name"], stored["description"], stored["active"]) == ("Größe 表 ✅", "Greets.", False)
    assert stored["settings"]["availableInMCP"] is True
    assert stored["nodes"][0]["webhookId"]
    assert stored["nodes"][0]["position"][0] < stored["nodes"][1]["position"][0]
    assert created["targetProject"]["id"] == stored["shared"][0]["projectId"]
    assert (created["nodeCount"], created["url"]) == (2, f"{rest_client.url}/workflow/{workflow_id}")

    published = agent.call("publish_workflow", workflowId=workflow_id)
    assert published["activeVersionId"] == stored["versionId"]
    assert rest_client.http.post(published["urls"][0], json={"name": "Ada"}).json() == {"text": "Hello Ada"}

    assert agent.call("unpublish_workflow", workflowId=workflow_id) == {"success": True, "workflowId": workflow_id}
    assert rest_client.http.post(published["urls"][0], json={}).status_code == 404
    for _ in range(2):
        assert agent.call("archive_workflow", workflowId=workflow_id)["archived"]
    assert rest_client.get_workflow(workflow_id)["isArchived"]
    assert "archived" in agent.call_expecting_error("publish_workflow", workflowId=workflow_id)


@pytest.mark.parametrize(
    ("config", "expected_text"),
    [
        ("node({type: 'n8n-nodes-base.code', version: 2, config: {name: 'X', jsCode: 'return []'}})", "parameters"),
        ("node('n8n-nodes-base.noOp', {})", "type:"),
    ],
)
def test_create_with_misplaced_key_or_invalid_call_is_rejected(key_agent, rest_client, config, expected_text):
    name = generate_unique_name()
    code = f"""const start = trigger({{type: 'n8n-nodes-base.manualTrigger', version: 1, config: {{}}}});
    export default workflow('w', '{name}').add(start).to({config});"""
    message = key_agent.call_expecting_error("create_workflow_from_code", code=code)
    assert expected_text in message
    assert "line 2" in message
    assert rest_client.request_public_api("GET", "/workflows", name=name)["data"] == []


@pytest.mark.parametrize(
    ("trigger", "method"),
    [
        (build_node("T", "webhook", 2), "GET"),
        (
            build_node("T", "formTrigger", 2.2, {"formTitle": "F", "formFields": {"values": [{"fieldLabel": "A"}]}}),
            "GET",
        ),
        (build_node("T", "@n8n/n8n-nodes-langchain.chatTrigger", 1.1, {"public": True}), "GET"),
        (build_node("T", "@n8n/n8n-nodes-langchain.mcpTrigger", 2, {"path": generate_unique_name()}), "POST"),
    ],
    ids=["webhook", "form", "chat", "mcp"],
)
def test_create_assigns_webhook_id_that_updates_preserve(key_agent, rest_client, trigger, method):
    workflow_id = key_agent.call("create_workflow_from_code", code=json.dumps(build_linear_workflow(trigger)))[
        "workflowId"
    ]
    webhook_id = rest_client.get_workflow(workflow_id)["nodes"][0]["webhookId"]
    key_agent.call(
        "update_workflow", workflowId=workflow_id, operations=[{"type": "renameNode", "oldName": "T", "newName": "U"}]
    )
    [url] = key_agent.call("publish_workflow", workflowId=workflow_id)["urls"]
    assert webhook_id and rest_client.get_workflow(workflow_id)["nodes"][0]["webhookId"] == webhook_id
    assert url in key_agent.call("get_workflow_details", workflowId=workflow_id)["triggerInfo"]
    assert rest_client.http.request(method, url).status_code != 404


def test_publish_schedule_that_never_fires_is_rejected(key_agent, rest_client):
    rule = {"rule": {"interval": [{"field": "cronExpression", "expression": "61 * * * *"}]}}
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_node("Clock", "scheduleTrigger", 1.2, rule)))
    assert "Clock" in key_agent.call_expecting_error("publish_workflow", workflowId=workflow_id)
    assert not rest_client.get_workflow(workflow_id)["active"]


def test_older_version_can_be_read_and_published(agent, rest_client):
    hook = build_webhook_node(responseMode="lastNode")
    workflow_id = rest_client.create_workflow(build_linear_workflow(hook, build_set_node("Say", word="old")))
    first_version_id = rest_client.get_workflow(workflow_id)["versionId"]
    newer = build_linear_workflow(hook, build_set_node("Say", word="new"))
    rest_client.request_editor_api(
        "PATCH", f"/workflows/{workflow_id}", {key: newer[key] for key in ("nodes", "connections")}
    )
    assert '"old"' in json.dumps(agent.call("get_workflow_details", workflowId=workflow_id, versionId=first_version_id))
    [url] = agent.call("publish_workflow", workflowId=workflow_id, versionId=first_version_id)["urls"]
    assert rest_client.http.post(url).json() == {"word": "old"}
    published_version = agent.call("get_workflow_details", workflowId=workflow_id)["workflow"]["activeVersion"]
    assert (published_version["sameAsDraft"], len(published_version["nodes"])) == (False, 2)
    assert "no version" in agent.call_expecting_error("publish_workflow", workflowId=workflow_id, versionId="nope")


def test_get_workflow_details_sends_nodes_once_and_reports_truncation(key_agent, rest_client):
    small_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), *(build_set_node(f"S{n}", a="b") for n in range(79))), publish=True
    )
    workflow = key_agent.call("get_workflow_details", workflowId=small_id)["workflow"]
    assert (len(workflow["nodes"]), workflow["activeVersion"]) == (80, {"sameAsDraft": True})

    large_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), *(build_set_node(f"S{n}", a="ü" * 2000) for n in range(79)))
    )
    truncated_reply = key_agent.call("get_workflow_details", workflowId=large_id)
    assert (
        f"workflow.nodes has the first {len(truncated_reply['workflow']['nodes'])} of 80"
        in truncated_reply["truncated"]
    )
    assert "nodeNames" in truncated_reply["truncated"]
    selected_nodes = key_agent.call("get_workflow_details", workflowId=large_id, nodeNames=["S78"])["workflow"]["nodes"]
    assert [workflow_node["name"] for workflow_node in selected_nodes] == ["S78"]
    assert "S78" in key_agent.call("get_workflow_details", workflowId=large_id, view="outline")["outline"]


def test_create_from_code_view_reproduces_graph(key_agent, rest_client):
    original_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), build_set_node("It's", a="={{ $json.body }}"))
    )
    code = key_agent.call("get_workflow_details", workflowId=original_id, view="code")["code"]
    copy_id = key_agent.call("create_workflow_from_code", code=code)["workflowId"]
    for key in ("nodes", "connections"):
        assert rest_client.get_workflow(copy_id)[key] == rest_client.get_workflow(original_id)[key]
    assert "flowchart" in key_agent.call("get_workflow_details", workflowId=original_id, view="mermaid")["mermaid"]
    assert "Did you mean 'Hook'" in key_agent.call_expecting_error(
        "get_workflow_details", workflowId=original_id, nodeNames=["hook"]
    )


def test_search_workflows_matches_names_and_descriptions_and_sorts(agent, rest_client, auth_mode):
    word = generate_unique_name("Invoice")
    name_match_id = rest_client.create_workflow(
        {**build_linear_workflow(build_webhook_node()), "name": f"b {word}"}, available=False
    )
    description_match_id = rest_client.create_workflow(
        {**build_linear_workflow(build_webhook_node()), "name": "A other"}
    )
    rest_client.request_editor_api("PATCH", f"/workflows/{description_match_id}", {"description": f"Sends the {word}"})
    archived_id = rest_client.create_workflow({**build_linear_workflow(build_webhook_node()), "name": word})
    rest_client.request_public_api("POST", f"/workflows/{archived_id}/archive")

    def list_matching_ids():
        return {entry["id"] for entry in agent.call("search_workflows", query=word)["data"]}

    # All servers share the index. A listing that a concurrent test made during these writes stays valid for its TTL.
    wait_until(lambda: list_matching_ids() == {name_match_id, description_match_id}, 2 * INDEX_TTL_SECONDS)
    result = agent.call("search_workflows", query=word.upper(), sortBy="name:asc")
    assert [(entry["id"], entry["availableInMCP"]) for entry in result["data"]] == [
        (description_match_id, True),
        (name_match_id, False),
    ]
    assert result["data"][0].get("canExecute") is (True if auth_mode == "login" else None)
    limited = agent.call("search_workflows", query=word, limit="1")
    assert (len(limited["data"]), limited["count"]) == (1, 2)


def test_create_assigns_project_credentials_except_to_http_requests(agent, rest_client):
    expected_credential = rest_client.create_credential("telegramApi", {"accessToken": "123:not-real"})
    rest_client.create_credential("telegramApi", {"accessToken": "456:not-real"})
    code = f"""const start = trigger({{type: 'n8n-nodes-base.manualTrigger', version: 1, config: {{}}}});
    const tell = node({{type: 'n8n-nodes-base.telegram', version: 1.2, config: {{name: 'Tell',
      parameters: {{chatId: '1', text: 'x'}},
      credentials: {{telegramApi: newCredential('{expected_credential["name"]}')}}}}}});
    const get = node({{type: 'n8n-nodes-base.httpRequest', version: 4.2, config: {{name: 'Get', parameters: {{
      url: 'https://example.com', authentication: 'predefinedCredentialType', nodeCredentialType: 'telegramApi'}},
      credentials: {{telegramApi: newCredential('{expected_credential["name"]}')}}}}}});
    export default workflow('w', 'Credentials').add(start).to(tell).to(get);"""
    created = agent.call("create_workflow_from_code", code=code)
    assert created["autoAssignedCredentials"] == [
        {"nodeName": "Tell", "credentialName": expected_credential["name"], "credentialType": "telegramApi"}
    ]
    assert "'Get'" in created["note"]
    assert f"has the id {expected_credential['id']}" in created["note"]
    assert [finding["nodeName"] for finding in created["setup"]] == ["Get"]
    _, telegram_node, request_node = rest_client.get_workflow(created["workflowId"])["nodes"]
    assert telegram_node["credentials"]["telegramApi"]["id"] == expected_credential["id"]
    assert not request_node.get("credentials")
    details = agent.call("get_workflow_details", workflowId=created["workflowId"])["workflow"]
    assert details["nodes"][1]["credentials"]["telegramApi"]["name"] == expected_credential["name"]
    assert "not-real" not in str(details)


def test_dry_run_changes_nothing(agent, rest_client):
    workflow_id, name = (
        rest_client.create_workflow(build_linear_workflow(build_webhook_node(), build_set_node("Say", a="b"))),
        generate_unique_name(),
    )
    before = rest_client.get_workflow(workflow_id)
    calls = {
        "create_workflow_from_code": {"code": GREETING_SOURCE % name, "name": name},
        "update_workflow": {"operations": [{"type": "removeNode", "nodeName": "Say"}]},
        "publish_workflow": {},
        "unpublish_workflow": {},
        "archive_workflow": {},
        "test_workflow": {},
    }
    targets = {tool: {} if tool.startswith("create_") else {"workflowId": workflow_id} for tool in calls}
    replies = {tool: agent.call(tool, dryRun=True, **targets[tool], **arguments) for tool, arguments in calls.items()}
    assert all(reply["dryRun"] and reply["curl"].startswith("curl -X P") for reply in replies.values())
    assert '"X-N8N-API-KEY: $N8N_API_KEY"' in replies["publish_workflow"]["curl"]
    assert "Say" in json.dumps(replies["update_workflow"]["diff"]["nodesRemoved"])
    assert rest_client.get_workflow(workflow_id) == before
    assert (
        rest_client.request_public_api("GET", "/workflows", name=name)["data"]
        == rest_client.request_public_api("GET", "/workflows", name=workflow_id)["data"]
        == []
    )
    assert "dryRun" in agent.call_expecting_error("archive_workflow", workflowId=workflow_id, dry_run=True)


def test_create_from_editor_export_preserves_nodes(agent, rest_client):
    settings = {"executionOrder": "v1", "binaryMode": "separate", "timeSavedMode": "fixed", "availableInMCP": False}
    export = build_linear_workflow(
        build_webhook_node(), settings=settings, id="theirs", active=True, tags=[], meta={"instanceId": "x"}
    )
    export["pinData"] = {"Hook": [{"json": {"token": "[REDACTED:secret]"}}]}
    created = agent.call(
        "create_workflow_from_code", code="\ufeff" + json.dumps(export, indent=2).replace("\n", "\r\n")
    )
    stored = rest_client.get_workflow(created["workflowId"])
    assert (stored["nodes"], stored["active"], stored["settings"]["availableInMCP"]) == (export["nodes"], False, True)
    assert not stored["pinData"]
    assert "pinData" in created["setup"][0]["message"]
