"""Test the access policy and redaction on real n8n."""

import json

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)

SECRET = "sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc"


def build_subworkflow_call(target_id):
    return build_node("Call", "executeWorkflow", 1.2, {"workflowId": {"__rl": True, "mode": "id", "value": target_id}})


def test_restricted_workflow_is_listed_but_otherwise_inaccessible(agent, rest_client, server_factory, instance):
    hook, name = build_webhook_node(), generate_unique_name()
    restricted_id = rest_client.create_workflow(
        {**build_linear_workflow(hook), "name": name}, available=False, publish=True
    )
    rest_client.http.post(f"/webhook/{hook['parameters']['path']}")
    [execution] = wait_until(
        lambda: rest_client.request_public_api("GET", "/executions", workflowId=restricted_id)["data"]
    )
    before = rest_client.get_workflow(restricted_id)
    assert [entry["id"] for entry in agent.call("search_workflows", query=name)["data"]] == [restricted_id]
    extra = {
        "executionId": execution["id"],
        "operations": [{"type": "setWorkflowMetadata", "name": "x"}],
        "versionId": before["versionId"],
    }
    guarded_tools = [
        tool
        for tool in agent.get_tools().values()
        if "workflowId" in tool.input_schema["properties"]
        and set(tool.input_schema.get("required", ())) <= {"workflowId", *extra}
    ]
    assert len(guarded_tools) >= 10
    for tool in guarded_tools:
        # find_usages searches the accessible workflows for callers of that ID.
        if tool.name == "find_usages":
            continue
        required_arguments = {key: extra[key] for key in tool.input_schema.get("required", ()) if key in extra}
        if tool.name == "update_workflow":  # It requires either this or `code`.
            required_arguments["operations"] = extra["operations"]
        message = agent.call_expecting_error(tool.name, workflowId=restricted_id, **required_arguments)
        assert "Available in MCP" in message, tool.name
        assert "--all-workflows" in message, tool.name
    assert restricted_id not in json.dumps(agent.call("search_executions", startedAfter=execution["startedAt"]))
    assert "not found" in agent.call_expecting_error(
        "get_execution",
        workflowId=rest_client.create_workflow(build_linear_workflow(build_webhook_node())),
        executionId=execution["id"],
    )
    assert rest_client.get_workflow(restricted_id) == before

    unrestricted_agent = server_factory(instance, False, "--all-workflows")
    assert (
        unrestricted_agent.call("get_execution", workflowId=restricted_id, executionId=execution["id"])["execution"][
            "status"
        ]
        == "success"
    )
    grant_access_operations = [{"type": "setWorkflowSettings", "settings": {"availableInMCP": True}}]
    assert "MCP" in unrestricted_agent.call_expecting_error(
        "update_workflow", workflowId=restricted_id, operations=grant_access_operations, publish=True
    )


def test_adding_call_to_restricted_workflow_is_rejected(key_agent, rest_client):
    child = build_linear_workflow(build_node("In", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"}))
    restricted_id, accessible_id = (
        rest_client.create_workflow(child, available=False),
        rest_client.create_workflow(child),
    )
    inline = build_node(
        "Call",
        "executeWorkflow",
        1.1,
        {
            "source": "parameter",
            "workflowJson": json.dumps(build_linear_workflow(build_subworkflow_call(restricted_id))),
        },
    )
    for workflow in (
        build_linear_workflow(build_webhook_node(), build_subworkflow_call(restricted_id)),
        build_linear_workflow(build_webhook_node(), build_subworkflow_call(f"={restricted_id}")),
        build_linear_workflow(build_webhook_node(), build_subworkflow_call("={{ $json.body.id }}")),
        build_linear_workflow(build_webhook_node(), inline),
        build_linear_workflow(build_webhook_node(), settings={"errorWorkflow": restricted_id}),
    ):
        assert "--all-workflows" in key_agent.call_expecting_error(
            "create_workflow_from_code", code=json.dumps(workflow)
        )
    parent_id = key_agent.call(
        "create_workflow_from_code",
        code=json.dumps(build_linear_workflow(build_webhook_node(), build_subworkflow_call(accessible_id))),
    )["workflowId"]
    retarget_operations = [
        {"type": "setNodeParameter", "nodeName": "Call", "path": "/workflowId/value", "value": restricted_id}
    ]
    assert restricted_id in key_agent.call_expecting_error(
        "update_workflow", workflowId=parent_id, operations=retarget_operations
    )

    # A call that the user added is preserved.
    user_workflow_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), build_subworkflow_call(restricted_id))
    )
    key_agent.call(
        "update_workflow",
        workflowId=user_workflow_id,
        operations=[{"type": "renameNode", "oldName": "Call", "newName": "C"}],
    )


def test_replies_omit_secrets_and_saves_omit_redaction_markers(agent, rest_client, instance):
    headers = {"parameters": [{"name": "Authorization", "value": f"Bearer {SECRET}"}]}
    request_node = build_node(
        "Get",
        "httpRequest",
        4.2,
        {"url": "https://example.com", "sendHeaders": True, "headerParameters": headers},
        disabled=True,
    )
    hook = build_webhook_node()
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(hook, request_node, build_set_node("Say", note=f"{instance.api_key}")), publish=True
    )
    result = agent.call(
        "execute_workflow",
        workflowId=workflow_id,
        wait=True,
        inputs={"webhookData": {"headers": {"Cookie": "sid=abcdef123456"}}},
    )
    agent.call("unpublish_workflow", workflowId=workflow_id)
    views = [
        agent.call("get_workflow_details", workflowId=workflow_id, view=view) for view in ("full", "code", "outline")
    ]
    execution = agent.call("get_execution", workflowId=workflow_id, executionId=result["executionId"], includeData=True)
    redacted_parameters = views[0]["workflow"]["nodes"][1]["parameters"]
    edit = [
        {
            "type": "updateNodeParameters",
            "nodeName": "Get",
            "replace": True,
            "parameters": {**redacted_parameters, "method": "POST"},
        }
    ]
    preview = agent.call("update_workflow", workflowId=workflow_id, operations=edit, dryRun=True)
    replies_json = json.dumps([result, views, execution, preview])
    assert not [secret for secret in (SECRET, instance.api_key, "abcdef123456") if secret in replies_json]

    agent.call("update_workflow", workflowId=workflow_id, operations=edit)
    assert rest_client.get_workflow(workflow_id)["nodes"][1]["parameters"] == {
        **request_node["parameters"],
        "method": "POST",
    }
    copy = agent.call("create_workflow_from_code", code=views[1]["code"])
    assert "Get" in {finding["nodeName"] for finding in copy["setup"]}
    assert "REDACTED" not in json.dumps(rest_client.get_workflow(copy["workflowId"]))


def test_credential_of_other_user_is_never_assigned(instance, rest_client, key_agent, login_agent):
    member = rest_client.create_member(instance)
    member_credential = RestClient(member).request_editor_api(
        "POST", "/credentials", {"name": generate_unique_name(), "type": "gotifyApi", "data": {"url": "x"}}
    )
    notify = build_node("Notify", "gotify", 1, {"message": "hi"})
    node_with_credential = {
        **notify,
        "credentials": {"gotifyApi": {"id": member_credential["id"], "name": member_credential["name"]}},
    }
    for agent in (key_agent, login_agent):
        for candidate_node in (notify, node_with_credential):
            created = agent.call(
                "create_workflow_from_code",
                code=json.dumps(build_linear_workflow(build_webhook_node(), candidate_node)),
            )
            assert created["autoAssignedCredentials"] == []
            assert not rest_client.get_workflow(created["workflowId"])["nodes"][1].get("credentials")
        assign = {
            "type": "setNodeCredential",
            "nodeName": "Notify",
            "credentialKey": "gotifyApi",
            "credentialId": member_credential["id"],
            "credentialName": "x",
        }
        assert "has no gotifyApi" in agent.call_expecting_error(
            "update_workflow", workflowId=created["workflowId"], operations=[assign]
        )

    with start_server(build_environment(member)) as agent:
        assert agent.call("search_projects")["data"][0]["id"] == "personal"
        created = agent.call(
            "create_workflow_from_code",
            code=json.dumps(build_linear_workflow(build_webhook_node(), notify)),
            projectId="personal",
        )
        assert "editor login" in created["note"]
        assert [project["id"] for project in agent.call("search_projects")["data"]] == [created["targetProject"]["id"]]
        assert agent.call("test_workflow", workflowId=created["workflowId"], pinData={})["status"] == "success"
        assert "editor login" in agent.call_expecting_error("list_credentials")
