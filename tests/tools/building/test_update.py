"""Test update_workflow on real n8n."""

import json

import pytest

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    RestClient,
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)

LANGCHAIN = "@n8n/n8n-nodes-langchain."


def update_workflow(agent, workflow_id, *operations, **arguments):
    return agent.call("update_workflow", workflowId=workflow_id, operations=list(operations), **arguments)


def build_add_operation(name, type="n8n-nodes-base.noOp", version=1, **fields):
    return {"type": "addNode", "node": {"name": name, "type": type, "typeVersion": version, **fields}}


def build_connection_operation(source, target, type="addConnection", **fields):
    return {"type": type, "source": source, "target": target, **fields}


def build_set_word_operation(word):
    assignments = [{"id": "word", "name": "word", "value": word, "type": "string"}]
    return {"type": "setNodeParameter", "nodeName": "Say", "path": "/assignments/assignments", "value": assignments}


def get_connection_targets(workflow, source, connection_type="main"):
    return [
        [(connection["node"], connection["type"]) for connection in output]
        for output in workflow["connections"][source][connection_type]
    ]


def test_update_with_every_operation_in_one_batch_applies_all(agent, rest_client):
    credential, tag = (
        rest_client.create_credential("httpHeaderAuth", {"name": "X-Key", "value": "not-real"}),
        generate_unique_name("tag"),
    )
    request_node = build_node("Get", "httpRequest", 4.2, {"url": "https://example.com/a"})
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(
            build_webhook_node(), request_node, build_node("Spare", "noOp"), build_node("End", "noOp")
        )
    )
    before = rest_client.get_workflow(workflow_id)
    authentication = {"authentication": "genericCredentialType", "genericAuthType": "httpHeaderAuth"}
    reply = update_workflow(
        agent,
        workflow_id,
        {"type": "updateNodeParameters", "nodeName": "Get", "parameters": authentication},
        {"type": "setNodeParameter", "nodeName": "Get", "path": "/options/timeout", "value": 500},
        {"type": "replaceInParameter", "nodeName": "Get", "path": "/url", "find": "/a", "replace": "/b"},
        {
            "type": "setNodeCredential",
            "nodeName": "Get",
            "credentialKey": "httpHeaderAuth",
            "credentialId": credential["id"],
            "credentialName": credential["name"],
        },
        {"type": "setNodeSettings", "nodeName": "Get", "settings": {"retryOnFail": True, "maxTries": 4}},
        build_connection_operation("Get", "Spare", "removeConnection"),
        {"type": "removeNode", "nodeName": "Spare"},
        build_add_operation("Between"),
        build_connection_operation("Get", "Between"),
        build_connection_operation("Between", "End"),
        {"type": "renameNode", "oldName": "End", "newName": "Last"},
        {"type": "setNodePosition", "nodeName": "Last", "position": [1600, 320]},
        {"type": "setNodeDisabled", "nodeName": "Last", "disabled": True},
        {"type": "setWorkflowMetadata", "name": "Edited", "description": "All operations."},
        {"type": "setWorkflowSettings", "settings": {"timezone": "Asia/Seoul"}},
        {"type": "addTags", "names": [tag]},
    )
    assert (reply["appliedOperations"], reply["nodeCount"], reply["previousVersionId"]) == (16, 4, before["versionId"])
    after = rest_client.get_workflow(workflow_id)
    hook, request_node, last, inserted_node = after["nodes"]
    assert hook == before["nodes"][0]
    assert request_node["parameters"] == {"url": "https://example.com/b", **authentication, "options": {"timeout": 500}}
    assert (request_node["credentials"]["httpHeaderAuth"]["id"], request_node["maxTries"]) == (credential["id"], 4)
    assert (last["name"], last["position"], last["disabled"]) == ("Last", [1600, 320], True)
    assert inserted_node["position"] not in (hook["position"], request_node["position"], last["position"])
    assert get_connection_targets(after, "Between") == [[("Last", "main")]]
    assert (after["name"], after["description"], after["settings"]["timezone"]) == (
        "Edited",
        "All operations.",
        "Asia/Seoul",
    )
    assert [stored_tag["name"] for stored_tag in after["tags"]] == [tag]

    # A later edit preserves the credential.
    update_workflow(
        agent,
        workflow_id,
        {"type": "setNodeParameter", "nodeName": "Get", "path": "/url", "value": "https://example.org"},
        {"type": "removeTags", "names": [tag]},
    )
    assert rest_client.get_workflow(workflow_id)["nodes"][1]["credentials"] == request_node["credentials"]
    assert rest_client.get_workflow(workflow_id)["tags"] == []
    invalid_operation = {
        "type": "setNodeCredential",
        "nodeName": "Between",
        "credentialKey": "httpHeaderAuth",
        "credentialName": "x",
    }
    for credential_id, cause in ((credential["id"], "takes no"), ("nope", "has no")):
        assert cause in agent.call_expecting_error(
            "update_workflow", workflowId=workflow_id, operations=[{**invalid_operation, "credentialId": credential_id}]
        )


def test_update_connections_preserves_output_indexes(key_agent, rest_client):
    workflow = build_linear_workflow(
        build_webhook_node(),
        build_node("Switch", "switch", 3.2, {"mode": "expression", "numberOutputs": 4, "output": 0}),
    )
    workflow["nodes"] += [build_node(f"N{index}", "noOp") for index in range(4)] + [build_node("If", "if", 2.2)]
    workflow["connections"]["Switch"] = {
        "main": [[{"node": f"N{index}", "type": "main", "index": 0}] for index in range(4)]
    }
    workflow_id = rest_client.create_workflow(workflow)
    update_workflow(
        key_agent,
        workflow_id,
        build_connection_operation("Switch", "N1", "removeConnection", sourceIndex=1),
        build_connection_operation("If", "N1", sourceIndex=1),
    )
    after = rest_client.get_workflow(workflow_id)
    assert get_connection_targets(after, "Switch") == [[("N0", "main")], [], [("N2", "main")], [("N3", "main")]]
    assert get_connection_targets(after, "If") == [[], [("N1", "main")]]


def test_rename_node_updates_references_in_expressions_and_code(key_agent, rest_client):
    later = build_set_node("Later", copy="={{ $('A').item.json.word }}")
    last = build_code_node("Last", "return [{json: {both: $('A').first().json.word + $json.copy}}];")
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), build_set_node("A", word="x"), later, last)
    )
    rename = {"type": "renameNode", "oldName": "A", "newName": "Bob's"}
    assert "Later" in key_agent.call_expecting_error(
        "update_workflow", workflowId=workflow_id, operations=[{**rename, "newName": "Later"}]
    )
    update_workflow(key_agent, workflow_id, rename)
    assert key_agent.call("test_workflow", workflowId=workflow_id)["output"] == [{"both": "xx"}]


def test_update_sets_tool_connection_type_and_reports_disconnected_sub_nodes(key_agent, rest_client):
    workflow = build_linear_workflow(
        build_webhook_node(), build_node("Agent", f"{LANGCHAIN}agent", 2, {"promptType": "define", "text": "x"})
    )
    workflow["nodes"].append(build_node("Model", f"{LANGCHAIN}lmChatOpenAi", 1.2))
    workflow["connections"]["Model"] = {
        "ai_languageModel": [[{"node": "Agent", "type": "ai_languageModel", "index": 0}]]
    }
    workflow_id = rest_client.create_workflow(workflow)
    update_workflow(
        key_agent,
        workflow_id,
        build_add_operation("Maths", f"{LANGCHAIN}toolCalculator"),
        build_connection_operation("Maths", "Agent", connectionType="ai_tool"),
    )
    assert get_connection_targets(rest_client.get_workflow(workflow_id), "Maths", "ai_tool") == [[("Agent", "ai_tool")]]
    warnings = json.dumps(
        update_workflow(key_agent, workflow_id, {"type": "removeNode", "nodeName": "Agent"})["validationWarnings"]
    )
    assert "Maths" in warnings
    assert "Model" in warnings


def test_rename_workflow_preserves_all_settings(agent, rest_client):
    settings = {
        "errorWorkflow": rest_client.create_workflow(
            build_linear_workflow(build_node("E", "errorTrigger")), available=False
        ),
        "timezone": "Europe/Berlin",
        "callerPolicy": "none",
        "binaryMode": "separate",
        "timeSavedMode": "fixed",
        "madeUp": 1,
    }
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), settings=settings, pinData={"Hook": [{"json": {"a": 1}}]})
    )
    before = rest_client.get_workflow(workflow_id)
    update_workflow(agent, workflow_id, {"type": "setWorkflowMetadata", "name": "Renamed"})
    after = rest_client.get_workflow(workflow_id)
    assert after["name"] == "Renamed"
    assert all(after[key] == before[key] for key in ("settings", "nodes", "pinData", "staticData"))


def test_update_with_field_rejected_by_public_api_preserves_or_reports_it(agent, rest_client, auth_mode):
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), {**build_set_node("Say", word="a"), "colour": "red"})
    )
    if auth_mode == "login":
        update_workflow(agent, workflow_id, build_set_word_operation("b"))
    else:
        message = agent.call_expecting_error(
            "update_workflow", workflowId=workflow_id, operations=[build_set_word_operation("b")]
        )
        assert "colour in node 'Say'" in message
        assert "editor login" in message
    assert rest_client.get_workflow(workflow_id)["nodes"][1]["colour"] == "red"


def test_update_batch_is_atomic_and_existing_errors_only_warn(key_agent, rest_client):
    workflow = build_linear_workflow(
        build_webhook_node(),
        build_node("Broken", "httpRequest", 4.2, {"method": "FETCH", "url": "https://example.com"}),
    )
    workflow["nodes"].append(build_node("Loose", "noOp"))
    workflow_id = rest_client.create_workflow(workflow)
    reply = update_workflow(key_agent, workflow_id, build_add_operation("X"), build_connection_operation("Hook", "X"))
    assert {"Broken", "Loose"} <= {warning["nodeName"] for warning in reply["validationWarnings"]}
    before = rest_client.get_workflow(workflow_id)
    for operations, cause in (
        ([build_add_operation("Y"), build_connection_operation("Y", "Nowhere")], "Operation 1"),
        ([build_add_operation("Y", "n8n-nodes-base.set", 99)], "99"),
        ([build_add_operation("Y"), {"type": "removeNode", "nodeName": "X", "force": True}], "operations[1].force"),
        ([{"operation": "removeNode", "nodeName": "X"}], "`type`"),
    ):
        assert cause in key_agent.call_expecting_error("update_workflow", workflowId=workflow_id, operations=operations)
    assert rest_client.get_workflow(workflow_id) == before


def test_update_stores_text_verbatim(key_agent, rest_client):
    source = "const n = 1; return [{json: {a: '$' + n, b: '$& \\\\1'}}];"
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(
            build_webhook_node(), build_code_node("Code", "return [];"), build_set_node("Other", a="b")
        )
    )
    before = rest_client.get_workflow(workflow_id)["nodes"]
    update_workflow(
        key_agent,
        workflow_id,
        {"type": "setNodeParameter", "nodeName": "Code", "path": "/parameters/jsCode", "value": source},
    )
    assert rest_client.get_workflow(workflow_id)["nodes"] == [
        before[0],
        {**before[1], "parameters": {"jsCode": source}},
        before[2],
    ]


def test_update_stays_draft_until_published(agent, rest_client, instance, auth_mode):
    hook = build_webhook_node(responseMode="lastNode")
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(hook, build_set_node("Say", word="old")), publish=True
    )

    def call_webhook():
        return rest_client.http.post(f"/webhook/{hook['parameters']['path']}").json()["word"]

    if (instance.version, auth_mode) == ("2.27.4", "key"):
        assert "publish: true" in agent.call_expecting_error(
            "update_workflow", workflowId=workflow_id, operations=[build_set_word_operation("new")]
        )
        assert call_webhook() == "old"
    else:
        update_workflow(agent, workflow_id, build_set_word_operation("new"))
        assert call_webhook() == "old"
        agent.call("publish_workflow", workflowId=workflow_id)
        assert call_webhook() == "new"
    timezone = {"type": "setWorkflowSettings", "settings": {"timezone": "Asia/Seoul"}}
    assert "go live" in agent.call_expecting_error("update_workflow", workflowId=workflow_id, operations=[timezone])
    assert update_workflow(agent, workflow_id, build_set_word_operation("newest"), timezone, publish=True)[
        "activeVersionId"
    ]
    assert call_webhook() == "newest"


@pytest.mark.parametrize("login", [False, True], ids=["key", "login"])
def test_concurrent_updates_from_two_processes_are_all_saved(newest_instance, login):
    rest_client, environment = RestClient(newest_instance), build_environment(newest_instance, login)
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    with start_server(environment) as first_agent, start_server(environment) as second_agent:
        calls = [
            (first_agent, second_agent)[n % 2].start(
                "update_workflow", workflowId=workflow_id, operations=[build_add_operation(f"N{n}")]
            )
            for n in range(20)
        ]
        assert [call.result().is_error for call in calls] == [False] * 20
    assert len(rest_client.get_workflow(workflow_id)["nodes"]) == 21


def test_update_with_setting_that_n8n_ignores_is_rejected(login_agent, rest_client):
    workflow_id, error_workflow_id = (
        rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
        rest_client.create_workflow(build_linear_workflow(build_node("Failed", "errorTrigger"))),
    )

    def build_settings_arguments(**settings):
        return {"workflowId": workflow_id, "operations": [{"type": "setWorkflowSettings", "settings": settings}]}

    for cause, settings in {
        "timeZone": {"timeZone": "Asia/Seoul"},
        "saveDataErrorExecution": {"saveDataErrorExecution": "yes"},
        "was not found": {"errorWorkflow": "gone"},
        "no Error Trigger": {"errorWorkflow": workflow_id},
    }.items():
        assert cause in login_agent.call_expecting_error("update_workflow", **build_settings_arguments(**settings))
    valid_settings = {"errorWorkflow": error_workflow_id, "executionTimeout": 60, "saveManualExecutions": False}
    login_agent.call("update_workflow", **build_settings_arguments(**valid_settings))
    assert rest_client.get_workflow(workflow_id)["settings"] == {
        "executionOrder": "v1",
        "availableInMCP": True,
        **valid_settings,
    }


def test_rename_and_tag_of_published_workflow_keep_published_version(agent, rest_client):
    workflow_id = rest_client.create_workflow(build_linear_workflow(build_webhook_node()), publish=True)
    published_version_id = rest_client.get_workflow(workflow_id)["activeVersionId"]
    update_workflow(agent, workflow_id, {"type": "setWorkflowMetadata", "name": "Renamed"})
    update_workflow(agent, workflow_id, {"type": "addTags", "names": [generate_unique_name()]})
    after = rest_client.get_workflow(workflow_id)
    assert (after["name"], len(after["tags"]), after["activeVersionId"]) == ("Renamed", 1, published_version_id)
