"""Tests of `n8nwright upgrade`, on files and on a real n8n."""

import json
import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.domain.migrations.test_ai_nodes import build_ai_node, build_model_node, respond_as_services
from tests.domain.migrations.test_file_nodes import N8N_FILES_DIRECTORY
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)
from tests.support.servers.proxy import respond_with, start_proxy

DOUBLE = "return items.map((item) => ({json: {total: item.json.body.quantity * 2}}));"
CODE_TYPE = "n8n-nodes-base.code"


def build_function_node(name="Old", source=DOUBLE):
    return build_node(name, "function", 1, {"functionCode": source})


def test_upgrade_files_rewrites_matching_workflows_and_keeps_format(run_cli, home):
    old = build_linear_workflow(build_function_node(), build_node("Gone", "orbit"), name="Orders", extra={"a": 1})
    other = build_linear_workflow(build_function_node(), name="Other")
    (file := home / "all.json").write_text(json.dumps([old, other], indent=4) + "\n", encoding="utf-8")
    output = run_cli("upgrade", home, "--only", "ord*")
    assert "rewritten: Orders" in output
    assert "'Gone' is left to you" in output
    text = file.read_text(encoding="utf-8")
    new, unchanged = json.loads(text)
    assert text == json.dumps([new, other], indent=4) + "\n"
    assert (new["nodes"][0]["type"], new | {"nodes": old["nodes"]}, unchanged) == (CODE_TYPE, old, other)
    assert "manual: Orders" in run_cli("upgrade", file, "--only", "ord*")
    assert file.read_text(encoding="utf-8") == text


def test_upgrade_files_with_unusable_files_reports_each_and_continues(run_cli, home):
    code = "export default workflow('a', 'A').add(node({type: 'n8n-nodes-base.function', version: 1, config: {}}));"
    contents = {"a.json": "{", "b.json": '{"nodes": [1]}', "c.js": code}
    for name, text in (contents | {"d.json": json.dumps(build_linear_workflow(build_function_node()))}).items():
        (home / name).write_text(text, encoding="utf-8")
    output = run_cli("upgrade", *contents, "d.json", exit_code=1)
    assert "2 failed, 1 manual, 1 rewritten. Nodes left" in output
    assert {name: (home / name).read_text(encoding="utf-8") for name in contents} == contents
    (home / "e.js").write_text(code, encoding="utf-16")
    assert "1 manual" in run_cli("upgrade", "e.js")
    assert "--publish is for an instance" in run_cli("upgrade", "d.json", "--publish", exit_code=2)
    assert "No workflow name" in run_cli("upgrade", "d.json", "--only", "typo", exit_code=1)


@pytest.fixture
def create_published(instance):
    """Yield a function that publishes a Webhook or `timer` followed by `nodes`, and waits for an execution."""
    rest_client, prefix, workflow_ids = RestClient(instance), generate_unique_name(), []
    os.environ.update(N8N_URL=instance.url, N8N_API_KEY=instance.api_key)

    def create_workflow(*nodes, timer=None, other_nodes=(), other_connections=(), polling_node_name=None):
        hook = build_webhook_node(responseMode="lastNode")
        workflow = build_linear_workflow(timer or hook, *nodes, name=f"{prefix} {len(workflow_ids)}")
        workflow["nodes"] += other_nodes
        workflow["connections"].update(other_connections)
        workflow_ids.append(workflow_id := rest_client.create_workflow(workflow, available=False, publish=True))

        def call_webhook():
            return rest_client.http.post(f"/webhook/{hook['parameters']['path']}", json={"quantity": 4}).json()

        if polling_node_name:  # An execution would overwrite the static data that the first poll is about to store.
            wait_until(
                lambda: f"node:{polling_node_name}" in (rest_client.get_workflow(workflow_id)["staticData"] or {})
            )
        if not timer:
            call_webhook()
        query = {"workflowId": workflow_id, "status": "success"}
        wait_until(lambda: rest_client.request_public_api("GET", "/executions", **query)["data"])
        return SimpleNamespace(
            id=workflow_id,
            name=workflow["name"],
            read=lambda: rest_client.get_workflow(workflow_id),
            call_webhook=call_webhook,
        )

    create_workflow.pattern, create_workflow.rest_client = f"{prefix}*", rest_client
    yield create_workflow
    for workflow_id in workflow_ids:
        rest_client.request_public_api("POST", f"/workflows/{workflow_id}/archive")


def test_upgrade_identical_workflow_is_published_only_on_request(instance, run_cli, create_published):
    workflow = create_published(build_function_node())
    before = workflow.read()
    assert f"identical: {workflow.name}" in run_cli("upgrade", "--only", workflow.name)
    stored = workflow.read()
    assert stored["activeVersionId"] == before["activeVersionId"]
    assert (stored["nodes"][1]["type"] == CODE_TYPE) == (instance.version != "2.27.4")
    assert "Published: 1." in run_cli("upgrade", "--only", workflow.name, "--publish")
    assert workflow.read()["activeVersion"]["nodes"][1]["type"] == CODE_TYPE
    assert "No workflow uses anything" in run_cli("upgrade", "--only", workflow.name)


@pytest.mark.parametrize("instance", ["2.41.1"], indirect=True)
def test_upgrade_with_publish_leaves_unproven_workflows_unpublished(run_cli, create_published):
    # A rewrite renames the parameters, which this expression reads in a way that only a replay detects.
    reads_type = build_set_node("Type", type="={{ $('Old')['par' + 'ams'].functionCode ? 'old' : 'new' }}")
    different = create_published(build_function_node(), reads_type)
    never_true = {"conditions": {"boolean": [{"value1": True, "value2": False}]}}
    unreached = create_published(build_node("If", "if", 1, never_true), build_function_node())
    edited = create_published(build_function_node())
    draft = edited.read()
    draft["nodes"][1]["notes"] = "A colleague's draft"
    create_published.rest_client.request_editor_api(
        "PATCH", f"/workflows/{edited.id}", {key: draft[key] for key in ("nodes", "connections")}
    )
    output = run_cli("upgrade", "--only", create_published.pattern, "--publish", exit_code=1)
    for expected in (
        f"different: {different.name}",
        '"old" became "new"',
        f"not covered: {unreached.name}",
        "No replay compared 'Old'",
        f"not covered: {edited.name}",
        "The draft has other unpublished changes",
        "Published: 0.",
    ):
        assert expected in output
    for workflow in (different, unreached, edited):
        stored = workflow.read()
        assert CODE_TYPE in json.dumps(stored["nodes"])
        assert CODE_TYPE not in json.dumps(stored["activeVersion"]["nodes"])


@pytest.fixture
def openai_credentials(create_published):
    """Yield the credentials of a node that calls a loopback mock as its model."""
    rest_client = create_published.rest_client
    with start_proxy() as mock:
        mock.set_default_action(respond_as_services)
        created = rest_client.create_credential("openAiApi", {"apiKey": "-", "url": f"{mock.url}/v1", "header": False})
        yield {"openAiApi": {"id": created["id"], "name": created["name"]}}
        rest_client.request_public_api("DELETE", f"/credentials/{created['id']}")


@pytest.mark.parametrize("instance", ["2.41.1"], indirect=True)
def test_upgrade_compares_nodes_with_side_effects_by_what_they_send(run_cli, create_published, openai_credentials):
    N8N_FILES_DIRECTORY.mkdir(exist_ok=True)
    chat = {"resource": "chat", "prompt": {"messages": [{"content": "={{ $json.output.length }}"}]}}
    moderation = {"operation": "moderate", "model": "text-moderation-stable", "input": "={{ $json.message.role }}"}
    with tempfile.TemporaryDirectory(dir=N8N_FILES_DIRECTORY) as directory:
        Path(directory, "in.txt").write_text("text", encoding="utf-8")
        Path(directory, "log").touch()
        workflow = create_published(
            build_set_node("Path", path=f"{directory}/in.txt"),
            build_node("Read", "readBinaryFile", 1, {"filePath": "={{ $json.path }}"}),
            build_node("Write", "writeBinaryFile", 1, {"fileName": f"{directory}/log", "options": {"append": True}}),
            build_ai_node("Agent", "agent", 1.6, agent="openAiFunctionsAgent", promptType="define", text="Hello"),
            build_node("Chat", "openAi", 1, chat, credentials=openai_credentials),
            build_node("Moderate", "openAi", 1, moderation, credentials=openai_credentials),
            other_nodes=[build_model_node(openai_credentials)],
            other_connections={
                "Model": {"ai_languageModel": [[{"node": "Agent", "type": "ai_languageModel", "index": 0}]]}
            },
        )
        output = run_cli("upgrade", "--only", workflow.name)
        assert Path(directory, "log").read_text(encoding="utf-8") == "text"
    assert f"identical: {workflow.name}" in output
    for name in ("Read", "Write", "Agent", "Chat", "Moderate"):
        assert f"'{name}' did not run: what it would send was compared" in output


@pytest.mark.parametrize("instance", ["2.41.1"], indirect=True)
def test_upgrade_of_cron_is_identical_unless_time_fields_are_sent(run_cli, create_published):
    every_second = {"triggerTimes": {"item": [{"mode": "custom", "cronExpression": "* * * * * *"}]}}
    with start_proxy() as service:
        service.set_default_action(respond_with(200, json={}))

        def upgrade_timer_workflow(code, exit_code):
            request = build_node("Send", "httpRequest", 4.2, {"url": f"={service.url}/{{{{ $json.total }}}}"})
            timer = build_node("Timer", "cron", 1, every_second)
            function = build_function_node(source=f"items[0].json.total = {code}; return items;")
            workflow = create_published(function, request, timer=timer)
            output = run_cli("upgrade", "--only", workflow.name, "--runs", "1", exit_code=exit_code)
            create_published.rest_client.request_public_api("POST", f"/workflows/{workflow.id}/deactivate")
            return output

        assert "Workflows: 1 identical." in upgrade_timer_workflow("1", 0)
        assert f'"{service.url}/0" became "{service.url}/11"' in upgrade_timer_workflow("Object.keys($json).length", 1)


@pytest.mark.parametrize("instance", ["2.41.1"], indirect=True)
def test_upgrade_with_publish_keeps_static_data_and_polling_state(run_cli, create_published):
    counter = """
    const own = getWorkflowStaticData('node'), shared = getWorkflowStaticData('global');
    own.calls = (own.calls ?? 0) + 1;
    shared.total = (shared.total ?? 0) + 4;
    return [{json: {calls: own.calls, total: shared.total}}];"""
    feed_text = "<rss version='2.0'><channel><item><pubDate>%s</pubDate></item></channel></rss>"
    with start_proxy() as service:
        service.set_default_action(respond_with(200, text=feed_text % "1 Feb 2020 00:00:00 GMT"))
        yearly = {"item": [{"mode": "custom", "cronExpression": "0 0 0 29 2 *"}]}
        feed = build_node("Feed", "rssFeedReadTrigger", 1, {"feedUrl": service.url, "pollTimes": yearly})
        workflow = create_published(build_function_node(source=counter), other_nodes=[feed], polling_node_name="Feed")
        state = wait_until(lambda: len(data := workflow.read()["staticData"] or {}) == 3 and data)
        # A trigger that had lost its state would now store another date.
        service.set_default_action(respond_with(200, text="<rss version='2.0'><channel></channel></rss>"))
        assert "Published: 1." in run_cli("upgrade", "--only", workflow.name, "--publish")
        assert workflow.read()["staticData"] == state
        assert workflow.call_webhook() == {"calls": 2, "total": 8}
        assert workflow.read()["staticData"]["node:Feed"] == state["node:Feed"]
