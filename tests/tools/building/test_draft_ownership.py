"""Test on each real n8n that an edit never silently publishes unpublished changes from the editor."""

import json
import re
from dataclasses import replace

import pytest

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)
from tests.support.servers import proxy as faults

FOREIGN_CHANGES_MESSAGE = "this server did not make"


class PublishedWorkflow:
    """A published workflow with one node for the agent to edit, and one for a user of the editor."""

    def __init__(self, rest_client):
        self.rest_client = rest_client
        self.id = rest_client.create_workflow(
            build_linear_workflow(build_webhook_node(), build_set_node("Own", a="0"), build_set_node("Other", a="0")),
            publish=True,
        )
        self.first_version_id = self.read()["versionId"]

    def read(self):
        return self.rest_client.get_workflow(self.id)

    def edit_in_editor(self, **fields):
        stored = self.read()
        nodes = [node | fields if node["name"] == "Other" else node for node in stored["nodes"]]
        body = {"nodes": nodes, "connections": stored["connections"]}
        return self.rest_client.request_editor_api("PATCH", f"/workflows/{self.id}", body)["versionId"]

    def build_edit(self, value, node_name="Own", **arguments):
        operation = {"type": "setNodeParameter", "nodeName": node_name, "path": "/assignments/assignments/0/value"}
        return {"workflowId": self.id, "operations": [operation | {"value": value}], **arguments}

    def get_published_text(self):
        return json.dumps(self.read()["activeVersion"]["nodes"])


@pytest.fixture
def workflow(rest_client):
    workflow = PublishedWorkflow(rest_client)
    yield workflow
    rest_client.request_public_api("POST", f"/workflows/{workflow.id}/deactivate")


@pytest.fixture
def draft_agent(server_factory, instance):
    """Return an agent that can save a draft: with only an API key if the release allows it,
    otherwise with the login.
    """
    return server_factory(instance, instance.version == "2.27.4")


def test_update_with_publish_on_foreign_draft_is_refused_with_diff(agent, workflow):
    version_id = workflow.edit_in_editor(notes="unfinished")
    before = workflow.read()
    message = agent.call_expecting_error("update_workflow", **workflow.build_edit("own-1", publish=True))
    assert FOREIGN_CHANGES_MESSAGE in message and "unfinished" in message and "own-1" not in message
    assert workflow.read() == before

    agent.call("publish_workflow", workflowId=workflow.id, versionId=version_id)
    reply = agent.call("update_workflow", **workflow.build_edit("own-1", publish=True))
    assert reply["activeVersionId"] == workflow.read()["activeVersionId"]
    assert "own-1" in workflow.get_published_text()


def test_publish_after_edit_of_foreign_draft_needs_version_id_after_restart(instance, draft_agent, workflow):
    workflow.edit_in_editor(notes="unfinished")
    for value in ("own-1", "own-2"):
        note = draft_agent.call("update_workflow", **workflow.build_edit(value))["note"]
        assert FOREIGN_CHANGES_MESSAGE in note and "'Other'" in note
    [version_id] = re.findall(r"versionId ([\w-]+)", note)
    with start_server(build_environment(instance, N8NWRIGHT_HOME=draft_agent.home)) as restarted:
        message = restarted.call_expecting_error("publish_workflow", workflowId=workflow.id)
        assert "unfinished" in message and version_id in message and "own-2" not in message
        assert workflow.read()["activeVersionId"] == workflow.first_version_id
        restarted.call("publish_workflow", workflowId=workflow.id, versionId=version_id)
    assert workflow.read()["activeVersionId"] == version_id


def test_publish_with_foreign_edit_after_or_between_own_edits_is_refused(draft_agent, workflow):
    assert "note" not in draft_agent.call("update_workflow", **workflow.build_edit("own-1"))
    workflow.edit_in_editor(notes="unfinished")
    after_own_edit = draft_agent.call_expecting_error("publish_workflow", workflowId=workflow.id)
    draft_agent.call("update_workflow", **workflow.build_edit("own-2"))
    between_own_edits = draft_agent.call_expecting_error("publish_workflow", workflowId=workflow.id)
    for message in (after_own_edit, between_own_edits):
        assert "unfinished" in message and "own-" not in message


def test_publish_after_rename_of_foreign_draft_is_refused(draft_agent, workflow):
    workflow.edit_in_editor(notes="unfinished")
    operations = [{"type": "setWorkflowMetadata", "name": generate_unique_name()}]
    assert (
        FOREIGN_CHANGES_MESSAGE
        in draft_agent.call("update_workflow", workflowId=workflow.id, operations=operations)["note"]
    )
    assert FOREIGN_CHANGES_MESSAGE in draft_agent.call_expecting_error("publish_workflow", workflowId=workflow.id)


def test_publish_of_own_or_untouched_draft_succeeds(draft_agent, workflow):
    for value in ("own-1", "own-2"):
        draft_agent.call("update_workflow", **workflow.build_edit(value))
    draft_agent.call("publish_workflow", workflowId=workflow.id)
    version_id = workflow.edit_in_editor(notes="finished")
    assert draft_agent.call("publish_workflow", workflowId=workflow.id)["activeVersionId"] == version_id


def test_first_publish_of_edited_foreign_draft_succeeds(key_agent, workflow, rest_client):
    rest_client.request_public_api("POST", f"/workflows/{workflow.id}/deactivate")
    workflow.edit_in_editor(notes="finished")
    assert "note" not in key_agent.call("update_workflow", **workflow.build_edit("own-1"))
    key_agent.call("publish_workflow", workflowId=workflow.id)
    assert "finished" in workflow.get_published_text()


def test_update_with_publish_after_foreign_move_succeeds(key_agent, workflow):
    workflow.edit_in_editor(position=[900, 900])
    key_agent.call("update_workflow", **workflow.build_edit("own-1", publish=True))
    assert "own-1" in workflow.get_published_text()


def test_update_with_publish_after_foreign_change_is_reverted_succeeds(key_agent, workflow):
    workflow.edit_in_editor(parameters=build_set_node("Other", a="unfinished")["parameters"])
    key_agent.call("update_workflow", **workflow.build_edit("0", "Other", publish=True))
    assert "unfinished" not in workflow.get_published_text()


def test_restore_carries_foreign_changes_only_if_its_version_has_them(draft_agent, workflow):
    foreign_id = workflow.edit_in_editor(notes="unfinished")
    draft_agent.call("update_workflow", **workflow.build_edit("own-1"))
    undo = {"workflowId": workflow.id, "versionId": foreign_id}
    assert "unfinished" in draft_agent.call_expecting_error("restore_workflow_version", **undo, publish=True)
    assert FOREIGN_CHANGES_MESSAGE in draft_agent.call("restore_workflow_version", **undo)["note"]

    discard = {"workflowId": workflow.id, "versionId": workflow.first_version_id}
    assert "note" not in draft_agent.call("restore_workflow_version", **discard)
    draft_agent.call("update_workflow", **workflow.build_edit("own-2", "Other", publish=True))
    assert "unfinished" not in workflow.get_published_text()
    rollback = draft_agent.call("restore_workflow_version", **discard, publish=True)
    assert rollback["activeVersionId"] == rollback["newVersionId"]


def test_management_tools_on_foreign_draft_are_refused(server_factory, instance, workflow):
    agent = server_factory(instance, True, "--toolsets", "default,workflows")
    version_id = workflow.edit_in_editor(notes="unfinished")
    assert FOREIGN_CHANGES_MESSAGE in agent.call_expecting_error(
        "n8n_workflows_update", workflowId=workflow.id, name=generate_unique_name(), publish=True
    )
    assert (
        FOREIGN_CHANGES_MESSAGE
        in agent.call("n8n_workflows_update", workflowId=workflow.id, name=generate_unique_name())["note"]
    )
    assert FOREIGN_CHANGES_MESSAGE in agent.call_expecting_error("n8n_workflows_publish", workflowId=workflow.id)
    reply = agent.call("n8n_workflows_publish", workflowId=workflow.id, versionId=version_id)
    assert reply["activeVersionId"] == version_id


def test_create_mcp_server_on_foreign_draft_is_refused(key_agent, rest_client):
    tool = {"name": "get_one", "description": "Returns a number.", "code": "return 1;"}
    created = key_agent.call(
        "create_mcp_server",
        name=generate_unique_name(),
        path=generate_unique_name(),
        auth="none",
        tools=[tool],
        publish=True,
    )
    stored = rest_client.get_workflow(workflow_id := created["workflowId"])
    assert created["activeVersionId"] == stored["activeVersionId"]
    graph = {"nodes": [*stored["nodes"], build_node("Unfinished", "noOp")], "connections": stored["connections"]}
    rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", graph)
    before = rest_client.get_workflow(workflow_id)
    tools = [tool | {"code": "return 2;"}]
    assert "Unfinished" in key_agent.call_expecting_error(
        "create_mcp_server", workflowId=workflow_id, tools=tools, publish=True
    )
    assert rest_client.get_workflow(workflow_id) == before
    rest_client.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")


def test_publish_with_pruned_foreign_version_is_refused(instance, draft_agent, workflow):
    foreign_id = workflow.edit_in_editor(notes="unfinished")
    draft_agent.call("update_workflow", **workflow.build_edit("own-1"))
    with faults.start_proxy(instance.url) as proxy:
        proxy.add_rule("GET", foreign_id, faults.respond_with(404, json={"message": "Version not found"}), times=None)
        with start_server(
            build_environment(replace(instance, url=proxy.url), N8NWRIGHT_HOME=draft_agent.home)
        ) as agent:
            message = agent.call_expecting_error("publish_workflow", workflowId=workflow.id)
            assert "unfinished" in message
        assert proxy.find_requests("GET", foreign_id)
