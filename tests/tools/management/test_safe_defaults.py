"""Test on each real n8n that the management tools cannot bypass the access policy, drafts or redaction."""

import json

from n8nwright.domain.redaction import REDACTED
from tests.support.management import (
    build_failing_workflow,
    build_waiting_workflow,
    generate_sample,
    get_management_tools,
)
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)

ACCESS_DENIED_MESSAGE = "not available in MCP"


def build_subworkflow_call(workflow_id, **fields):
    return build_node("Call", "executeWorkflow", 1, {"workflowId": workflow_id}, **fields)


def test_restricted_workflow_is_only_listed_as_preview(admin, scene):
    workflow = build_waiting_workflow()
    restricted_id, execution_id = scene.create_execution(workflow, "waiting", available=False)
    for name, tool in get_management_tools(admin.version).items():
        id_arguments = {"workflowId": restricted_id, "executionId": execution_id}
        if id_arguments := {
            key: value for key, value in id_arguments.items() if key in tool["inputSchema"]["properties"]
        }:
            arguments = generate_sample(tool["inputSchema"], include_optional=False) | id_arguments
            assert "--all-workflows" in admin.call_expecting_error(name, **arguments), name
    for unscoped_arguments in ({}, {"workflowId": "all"}, {"workflowId": ""}):
        assert "--all-workflows" in admin.call_expecting_error(
            "n8n_executions_stop_many", status=["waiting"], **unscoped_arguments
        )
    assert admin.list_write_requests() == []

    accessible_id, version_id = scene.shared_workflow_id, scene.rest_client.get_workflow(restricted_id)["versionId"]
    assert "404" in admin.call_expecting_error(
        "n8n_workflows_get_version", workflowId=accessible_id, versionId=version_id
    )
    [listed] = admin.call("n8n_workflows_list", name=workflow["name"])["data"]
    assert (listed["id"], listed["availableInMCP"]) == (restricted_id, False)
    assert workflow["nodes"][0]["parameters"]["path"] not in json.dumps(listed)
    admin.unrestricted.call("n8n_executions_stop", executionId=execution_id)
    assert execution_id not in [
        execution["id"] for execution in admin.fetch_all_pages("n8n_executions_list", status="canceled")
    ]
    wait_until(
        lambda: (
            execution_id
            in [
                execution["id"]
                for execution in admin.unrestricted.fetch_all_pages("n8n_executions_list", status="canceled")
            ]
        )
    )


def test_tag_changes_affecting_restricted_workflow_are_rejected(admin, scene):
    restricted_id = scene.create_workflow(build_linear_workflow(build_webhook_node()), available=False)
    tags = [{"id": scene.create_tag(generate_unique_name(prefix))} for prefix in ("plain", "a, b")]
    scene.rest_client.request_public_api("PUT", f"/workflows/{restricted_id}/tags", tags)
    for tag in tags:
        assert restricted_id in admin.call_expecting_error("n8n_tags_delete", tagId=tag["id"])
    assert restricted_id in admin.call_expecting_error(
        "n8n_tags_update", tagId=tags[0]["id"], name=generate_unique_name()
    )
    assert admin.list_write_requests() == []
    admin.unrestricted.call("n8n_tags_delete", tagId=tags[0]["id"])


def test_workflow_save_with_forbidden_content_is_rejected_or_sanitized(admin, scene):
    restricted_id, workflow_arguments = (
        scene.create_workflow(build_linear_workflow(build_webhook_node()), available=False),
        {"workflowId": scene.shared_workflow_id},
    )
    source = {"code": {"execute": {"code": f"return this.executeWorkflow({{id: '{restricted_id}'}})"}}}
    callers = [
        build_subworkflow_call(restricted_id),
        build_subworkflow_call(restricted_id, disabled="true"),
        build_node("Call", "@n8n/n8n-nodes-langchain.code", 1, source),
    ]
    unloadable = build_linear_workflow(build_node("Switch", "switch", 3.2, {"rules": {"values": {"outputKey": "a"}}}))
    for tool, id_arguments in (("n8n_workflows_create", {}), ("n8n_workflows_update", workflow_arguments)):
        for caller in callers:
            assert ACCESS_DENIED_MESSAGE in admin.call_expecting_error(
                tool, **id_arguments, **build_linear_workflow(build_webhook_node(), caller)
            )
        assert ACCESS_DENIED_MESSAGE in admin.call_expecting_error(
            tool,
            **id_arguments,
            **build_linear_workflow(build_webhook_node()),
            settings={"errorWorkflow": restricted_id},
        )
        assert "wrong_shape" in admin.call_expecting_error(tool, **id_arguments, **unloadable)
        assert "name and a type" in admin.call_expecting_error(tool, **id_arguments, name="a", nodes=[{}])
    grant_access_arguments = {"workflowId": restricted_id, "settings": {"availableInMCP": True}}
    assert "No tool can change" in admin.unrestricted.call_expecting_error(
        "n8n_workflows_update", **grant_access_arguments
    )
    assert admin.list_write_requests() == []

    copy = admin.call(
        "n8n_workflows_create", **build_linear_workflow(build_webhook_node(), build_set_node("Say", token=REDACTED))
    )
    scene.created_paths.append(f"/workflows/{copy['id']}")
    assert "redacted_value" in [finding["code"] for finding in copy["setup"]]
    assert REDACTED not in json.dumps(scene.rest_client.get_workflow(copy["id"]))


def test_publish_or_retry_of_version_calling_restricted_workflow_is_rejected(admin, scene):
    trigger = build_node("Start", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"})
    restricted_id = scene.create_workflow(build_linear_workflow(trigger), available=False, publish=True)
    workflow_id, execution_id = scene.create_execution(
        build_failing_workflow(build_subworkflow_call(restricted_id)), "error"
    )
    workflow_arguments, version_id = (
        {"workflowId": workflow_id},
        scene.rest_client.get_workflow(workflow_id)["versionId"],
    )
    admin.call("n8n_workflows_update", **workflow_arguments, **build_failing_workflow(), publish=True)
    assert ACCESS_DENIED_MESSAGE in admin.call_expecting_error(
        "n8n_workflows_publish", **workflow_arguments, versionId=version_id
    )
    assert ACCESS_DENIED_MESSAGE in admin.call_expecting_error("n8n_executions_retry", executionId=execution_id)
    assert (
        str(admin.call("n8n_executions_retry", executionId=execution_id, loadWorkflow=True)["retryOf"]) == execution_id
    )


def test_management_edits_without_publish_leave_production_unchanged(admin, server_factory, instance, scene):
    def get_production_state():
        stored = scene.rest_client.get_workflow(workflow_id)
        return stored["activeVersionId"], stored["settings"], stored["staticData"].get("node:Say")

    workflow = build_linear_workflow(
        build_webhook_node(), build_set_node("Say", says="one"), staticData={"node:Say": {"seen": 1}}
    )
    agent = server_factory(instance, True, "--toolsets", "default,workflows")
    workflow_arguments = {"workflowId": (workflow_id := agent.call("n8n_workflows_create", **workflow)["id"])}
    scene.created_paths.append(f"/workflows/{workflow_id}")
    agent.call("n8n_workflows_publish", **workflow_arguments)
    before = get_production_state()
    assert before[2] == {"seen": 1}
    for change in (
        {"settings": {"timezone": "Asia/Seoul"}},
        {"staticData": {"node:Say": {"seen": 0}}},
        {"staticData": {}},
    ):
        assert "publish: true" in agent.call_expecting_error("n8n_workflows_update", **workflow_arguments, **change)
    saved = agent.call(
        "n8n_workflows_update", **workflow_arguments, nodes=[workflow["nodes"][0], build_set_node("Say", says="two")]
    )
    assert saved["versionId"] != saved["previousVersionId"]
    agent.call(
        "update_workflow",
        **workflow_arguments,
        operations=[{"type": "renameNode", "oldName": "Say", "newName": "Tell"}],
    )
    assert scene.rest_client.get_workflow(workflow_id)["staticData"]["node:Tell"] == {"seen": 1}
    admin.call("n8n_workflows_set_tags", **workflow_arguments, tags=[{"id": scene.create_tag(generate_unique_name())}])
    admin.call("n8n_workflows_transfer", **workflow_arguments, destinationProjectId=scene.create_user()["project"])
    assert get_production_state() == before
