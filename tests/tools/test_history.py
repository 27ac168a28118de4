"""Test workflow history, version diffs and restoring."""

import pytest

from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)

pytestmark = pytest.mark.live

GREETING_PATH = "/assignments/assignments/0/value"


def build_greeting_operations(text):
    return [{"type": "setNodeParameter", "nodeName": "Greet", "path": GREETING_PATH, "value": text}]


def create_greeting_workflow(rest_client, **options):
    hook = build_webhook_node(responseMode="lastNode")
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(hook, build_set_node("Greet", text="old")), **options
    )
    return workflow_id, lambda: rest_client.http.post(f"/webhook/{hook['parameters']['path']}").json()["text"]


def get_graph(workflow):
    return workflow["nodes"], workflow["connections"]


def test_restore_undoes_and_redoes_edit(agent, rest_client):
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(
            build_webhook_node(),
            build_code_node("Old", "return $('Hook').all()"),
            pinData={"Hook": [{"json": {"a": 1}}]},
        )
    )
    original = rest_client.get_workflow(workflow_id)
    operations = [{"type": "renameNode", "oldName": "Hook", "newName": "In"}, {"type": "removeNode", "nodeName": "Old"}]
    edit = agent.call("update_workflow", workflowId=workflow_id, operations=operations)
    edited = rest_client.get_workflow(workflow_id)

    undo = agent.call("restore_workflow_version", workflowId=workflow_id, versionId=edit["previousVersionId"])
    restored = rest_client.get_workflow(workflow_id)
    assert get_graph(restored) == get_graph(original)
    assert (restored["pinData"], restored["settings"]) == (original["pinData"], original["settings"])
    assert (undo["newVersionId"], undo["previousVersionId"]) == (restored["versionId"], edited["versionId"])

    agent.call("restore_workflow_version", workflowId=workflow_id, versionId=undo["previousVersionId"])
    assert get_graph(rest_client.get_workflow(workflow_id)) == get_graph(edited)


def test_update_and_restore_report_unversioned_fields(login_agent, rest_client):
    workflow_id, _ = create_greeting_workflow(rest_client)
    name = rest_client.get_workflow(workflow_id)["name"]
    operations = [
        {"type": "setWorkflowMetadata", "name": generate_unique_name()},
        {"type": "setWorkflowSettings", "settings": {"timezone": "Asia/Tokyo"}},
    ]
    edit = login_agent.call("update_workflow", workflowId=workflow_id, operations=operations)
    assert name in edit["note"]
    assert '"timezone": null' in edit["note"]
    undo = login_agent.call("restore_workflow_version", workflowId=workflow_id, versionId=edit["previousVersionId"])
    assert "no versions of a workflow's name" in undo["note"]


def test_restore_stays_draft_until_published(agent, rest_client, instance, auth_mode):
    workflow_id, call_webhook = create_greeting_workflow(rest_client, publish=True)
    edit = agent.call(
        "update_workflow", workflowId=workflow_id, operations=build_greeting_operations("new"), publish=True
    )
    undo = {"workflowId": workflow_id, "versionId": edit["previousVersionId"]}
    assert agent.call("restore_workflow_version", **undo, dryRun=True, publish=True)["diff"]["nodesChanged"]
    if (instance.version, auth_mode) == ("2.27.4", "key"):
        assert "publish: true" in agent.call_expecting_error("restore_workflow_version", **undo)
    else:
        agent.call("restore_workflow_version", **undo)
        pending = agent.call("get_workflow_versions_diff", workflowId=workflow_id)
        change = {"path": "parameters.assignments.assignments[0].value", "from": "new", "to": "old"}
        assert pending["nodesChanged"] == [{"node": "Greet", "changes": [change]}]
        assert pending["fromVersionId"] == edit["activeVersionId"]
    assert call_webhook() == "new"
    published = agent.call("restore_workflow_version", **undo, publish=True)
    assert published["activeVersionId"] == published["newVersionId"]
    assert call_webhook() == "old"
    assert "are the same" in agent.call("get_workflow_versions_diff", workflowId=workflow_id)["note"]


def test_history_and_diff_list_and_compare_versions(agent, rest_client, instance, auth_mode):
    workflow_id, _ = create_greeting_workflow(rest_client)
    version_ids = [
        agent.call("update_workflow", workflowId=workflow_id, operations=build_greeting_operations(text))[
            "previousVersionId"
        ]
        for text in ("second", "third")
    ]
    diff = agent.call(
        "get_workflow_versions_diff", workflowId=workflow_id, fromVersionId=version_ids[0], toVersionId=version_ids[1]
    )
    assert [(change["from"], change["to"]) for change in diff["nodesChanged"][0]["changes"]] == [("old", "second")]
    unpublished = agent.call("get_workflow_versions_diff", workflowId=workflow_id)
    assert (unpublished["fromVersionId"], len(unpublished["nodesAdded"])) == (None, 2)
    assert "no version" in agent.call_expecting_error(
        "restore_workflow_version", workflowId=workflow_id, versionId=generate_unique_name()
    )
    if (instance.version, auth_mode) == ("2.27.4", "key"):
        assert "editor login" in agent.call_expecting_error("get_workflow_history", workflowId=workflow_id)
        return
    first_page = agent.call("get_workflow_history", workflowId=workflow_id, limit=2)
    assert [version.get("isDraft") for version in first_page["versions"]] == [True, None]
    last_page = agent.call("get_workflow_history", workflowId=workflow_id, limit=2, offset=first_page["nextOffset"])
    assert [version["versionId"] for version in (first_page["versions"][1], *last_page["versions"])] == version_ids[
        ::-1
    ]
    assert "nextOffset" not in last_page


def test_history_tools_with_restricted_workflow_are_rejected(key_agent, rest_client):
    restricted_id, _ = create_greeting_workflow(rest_client, available=False)
    version_id = rest_client.get_workflow(restricted_id)["versionId"]
    for tool in ("get_workflow_history", "get_workflow_versions_diff"):
        assert "not available in MCP" in key_agent.call_expecting_error(tool, workflowId=restricted_id)
    assert "not available" in key_agent.call_expecting_error(
        "restore_workflow_version", workflowId=restricted_id, versionId=version_id
    )

    caller_id = rest_client.create_workflow(
        build_linear_workflow(
            build_webhook_node(), build_node("Call", "executeWorkflow", 1, {"workflowId": restricted_id})
        )
    )
    removal = [{"type": "removeNode", "nodeName": "Call"}]
    previous_version_id = key_agent.call("update_workflow", workflowId=caller_id, operations=removal)[
        "previousVersionId"
    ]
    assert restricted_id in key_agent.call_expecting_error(
        "restore_workflow_version", workflowId=caller_id, versionId=previous_version_id
    )
