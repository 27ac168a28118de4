"""Test hotfixes, replacements and code updates on each real n8n, also with the server killed part way."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from n8nwright.services.editing.bulk_replace import MAX_CONCURRENT_SAVES
from tests.support import jsonrpc
from tests.support.mcp_client import build_environment, start_server, start_server_process
from tests.support.rest_client import (
    build_linear_workflow,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)
from tests.support.servers import proxy as faults
from tests.support.workflows.edits import SECRET, build_operation

FIX = [build_operation("setNodeParameter", nodeName="Reply", path="/assignments/assignments/0/value", value="/v2/")]


class Shop:
    """A workflow whose webhook responds with an API path."""

    def __init__(self, rest_client, name, is_published):
        self.rest_client, self.hook = rest_client, build_webhook_node(responseMode="lastNode")
        nodes = self.hook, build_set_node("Login", password=SECRET), build_set_node("Reply", path="/v1/")
        self.id = rest_client.create_workflow(build_linear_workflow(*nodes, name=name), publish=is_published)

    def read(self):
        return self.rest_client.get_workflow(self.id)

    def edit_in_editor(self):
        stored = self.read()
        stored["nodes"][2]["notes"] = "unfinished"
        body = {key: stored[key] for key in ("nodes", "connections")}
        self.rest_client.request_editor_api("PATCH", f"/workflows/{self.id}", body)

    def get_states(self):
        """Return the path and the notes of the Reply node in the draft, and in any published version."""
        stored = self.read()
        nodes = [version["nodes"][2] for version in (stored, stored["activeVersion"]) if version]
        return [(node["parameters"]["assignments"]["assignments"][0]["value"], node.get("notes")) for node in nodes]

    def fetch_served_path(self):
        return self.rest_client.http.post(f"/webhook/{self.hook['parameters']['path']}").json().get("path")

    def wait_for_path(self, expected):
        wait_until(lambda: self.fetch_served_path() == expected)


@pytest.fixture
def name():
    return generate_unique_name("Shop ")


@pytest.fixture
def create_shop(rest_client, name):
    shops = []
    yield lambda is_published=True: shops.append(Shop(rest_client, name, is_published)) or shops[-1]
    for shop in shops:
        rest_client.request_public_api("POST", f"/workflows/{shop.id}/archive")


@pytest.fixture
def needs_login(instance):
    """Return whether saving a draft of a published workflow needs the editor login."""
    return instance.version == "2.27.4"


def test_hotfix_beside_pending_draft_serves_fix_or_is_refused(agent, auth_mode, needs_login, create_shop):
    shop = create_shop()
    shop.edit_in_editor()
    hotfix = {"workflowId": shop.id, "target": "published", "operations": FIX, "versionName": "Use v2"}
    settings = hotfix | {"operations": [build_operation("setWorkflowSettings", settings={"timezone": "Asia/Tokyo"})]}
    if needs_login and auth_mode == "key":
        before = shop.read()
        for arguments in (hotfix, settings):
            assert "needs the editor login" in agent.call_expecting_error("update_workflow", **arguments)
        assert shop.read() == before
        return
    reply = agent.call("update_workflow", **hotfix)
    agent.call("update_workflow", **settings)
    shop.wait_for_path("/v2/")
    assert shop.get_states() == [("/v2/", "unfinished"), ("/v2/", None)]
    stored = shop.read()
    assert (stored["settings"]["timezone"], stored["activeVersion"]["name"]) == ("Asia/Tokyo", "Use v2")
    versions = agent.call("get_workflow_history", workflowId=shop.id)["versions"]
    assert [version["versionId"] for version in versions if version.get("isPublished")] == [reply["activeVersionId"]]


def test_replace_with_api_key_keeps_published_state(key_agent, needs_login, create_shop, name):
    unpublished, published, pending = create_shop(False), create_shop(), create_shop()
    pending.edit_in_editor()
    arguments = {"find": "/v1/", "replace": "/v2/", "name": name, "publish": True}
    preview = key_agent.call("replace_in_workflows", **arguments, dryRun=True)
    reply = key_agent.call("replace_in_workflows", **arguments)
    assert preview["count"] == reply["count"] == 3 - needs_login
    assert [entry["workflowId"] for entry in reply.get("skipped", ())] == [pending.id] * needs_login
    assert [entry["note"] for entry in reply["changed"] if "note" in entry and entry["workflowId"] != pending.id] == []
    published.wait_for_path("/v2/")
    assert unpublished.get_states() == [("/v2/", None)]
    path = "/v1/" if needs_login else "/v2/"
    assert pending.get_states() == [(path, "unfinished"), (path, None)]


def test_replace_with_publish_serves_new_version_at_every_webhook_on_reply(key_agent, create_shop, name):
    shops = [create_shop() for _ in range(MAX_CONCURRENT_SAVES + 1)]
    key_agent.call("replace_in_workflows", find="/v1/", replace="/v2/", name=name, publish=True)
    with ThreadPoolExecutor(len(shops)) as executor:
        assert list(executor.map(Shop.fetch_served_path, shops)) == ["/v2/"] * len(shops)


def test_update_with_code_view_keeps_nodes_and_later_edit(key_agent, create_shop):
    shop = create_shop(False)
    code = key_agent.call("get_workflow_details", workflowId=shop.id, view="code")["code"]
    shop.edit_in_editor()
    expected = shop.read()["nodes"]
    expected[2]["parameters"]["assignments"]["assignments"][0]["value"] = "/v2/"
    assert SECRET not in code
    key_agent.call("update_workflow", workflowId=shop.id, code=code.replace("/v1/", "/v2/"))
    assert shop.read()["nodes"] == expected


def test_add_node_group_is_stored(server_factory, instance, needs_login, create_shop):
    shop = create_shop(False)
    operation = build_operation("addNodeGroup", name="Steps", nodeNames=["Login", "Reply"])
    server_factory(instance, needs_login).call("update_workflow", workflowId=shop.id, operations=[operation])
    stored = shop.read()
    assert [group["nodeIds"] for group in stored["nodeGroups"]] == [[node["id"] for node in stored["nodes"][1:]]]


@pytest.mark.parametrize("job", ["hotfix", "replace", "code"])
def test_job_with_server_killed_after_first_save_loses_nothing(instance, needs_login, create_shop, job):
    shop = create_shop()
    shop.edit_in_editor()
    with faults.start_proxy(instance.url) as proxy:
        proxy.hide_node_types()
        environment = build_environment(replace(instance, url=proxy.url), needs_login)
        with start_server_process(environment) as process:
            jsonrpc.perform_handshake(process)
            read_call = jsonrpc.encode_tool_call(1, "get_workflow_details", workflowId=shop.id, view="code")
            code = jsonrpc.send_request(process, read_call)["result"]["structuredContent"]["code"].replace(
                "/v1/", "/v2/"
            )
            tool, arguments = {
                "hotfix": ("update_workflow", {"workflowId": shop.id, "target": "published", "operations": FIX}),
                "code": ("update_workflow", {"workflowId": shop.id, "target": "published", "code": code}),
                "replace": (
                    "replace_in_workflows",
                    {"workflowIds": [shop.id], "find": "/v1/", "replace": "/v2/", "publish": True},
                ),
            }[job]

            def kill_server(call):
                proxy.send_upstream(call.exchange)
                process.kill()
                call.close_connection = True

            proxy.add_rule("PATCH" if needs_login else "PUT", shop.id, kill_server)
            jsonrpc.send_line(process, jsonrpc.encode_tool_call(2, tool, **arguments))
            process.wait(120)
        assert shop.get_states() == [("/v2/", None), ("/v1/", None)]
        with start_server(environment) as agent:
            wait_until(lambda: shop.get_states() == [("/v2/", "unfinished"), ("/v1/", None)])
            agent.call(tool, **arguments)
    assert shop.get_states() == [("/v2/", "unfinished"), ("/v2/", None)]
    shop.wait_for_path("/v2/")
