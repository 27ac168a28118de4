"""Test `update_workflow` with `code`."""

import json
from copy import deepcopy

import pytest

from tests.support.workflows.edits import SECRET
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow

HEADERS = {
    "sendHeaders": True,
    "headerParameters": {"parameters": [{"name": "Authorization", "value": f"Bearer {SECRET}"}]},
}
PLAIN_CODE = """export default workflow('w', 'Orders')
  .add(trigger({type: 'n8n-nodes-base.webhook', version: 2, config: {name: '%s', parameters: {path: 'in'}}}))
  .to(node({type: 'n8n-nodes-base.httpRequest', version: 4.2, config: {name: 'Fetch', parameters: {url: '%s'}}}))"""


@pytest.fixture
def workflow(n8n):
    credential = n8n.add_credential("Basic", "httpBasicAuth")
    fetch = build_fetch_node(credentials={"httpBasicAuth": {"id": credential["id"], "name": "Basic"}})
    fetch["parameters"] |= HEADERS
    return n8n.add_workflow(build_workflow(nodes=[WEBHOOK_NODE, fetch]))


@pytest.fixture(params=["code", "code without base line", "JSON", "JSON without versionId"])
def code(request, call_tool, workflow):
    """Return the workflow in each form that an agent reads and sends back."""
    if request.param.startswith("code"):
        text = call_tool("get_workflow_details", workflowId="workflow1", view="code")["code"]
        return text if request.param == "code" else text.partition("\n")[2]
    details = call_tool("get_workflow_details", workflowId="workflow1")["workflow"]
    return json.dumps({key: value for key, value in details.items() if key != "versionId" or request.param == "JSON"})


def test_update_with_unchanged_code_writes_nothing(call_tool, n8n, code):
    call_tool("update_workflow", workflowId="workflow1", code=code)
    assert n8n.list_writes() == []


def test_update_with_edited_code_changes_only_that_value(call_tool, workflow, code):
    expected = deepcopy(workflow["nodes"])
    expected[1]["parameters"]["url"] = "https://example.org/orders"
    assert SECRET not in code
    call_tool("update_workflow", workflowId="workflow1", code=code.replace("example.com", "example.org"))
    assert workflow["nodes"] == expected


def test_update_with_code_after_other_edit_keeps_that_edit(call_tool, n8n, workflow, code):
    nodes = [WEBHOOK_NODE | {"notes": "theirs"}, workflow["nodes"][1]]
    n8n.edit_workflow("workflow1", nodes=nodes, name="Renamed", settings={"executionOrder": "v0"})
    reply = call_tool("update_workflow", workflowId="workflow1", code=code.replace("example.com", "example.org"))
    assert "Other changes are kept" in reply["note"] and "baseLine" not in reply
    assert (workflow["name"], workflow["settings"]["executionOrder"]) == ("Renamed", "v0")
    assert (workflow["nodes"][0]["notes"], workflow["nodes"][1]["parameters"]["url"]) == (
        "theirs",
        "https://example.org/orders",
    )


def test_update_with_code_after_conflicting_edit_is_refused(call_failing_tool, n8n, workflow, code):
    n8n.edit_workflow(
        "workflow1", nodes=json.loads(json.dumps(workflow["nodes"]).replace("example.com", "example.net"))
    )
    message = call_failing_tool(
        "update_workflow", workflowId="workflow1", code=code.replace("example.com", "example.org")
    )
    assert "both changed 'Fetch' at parameters.url" in message
    n8n.edit_workflow("workflow1", name="Theirs")
    assert "its name" in call_failing_tool(
        "update_workflow", workflowId="workflow1", code=code.replace("Orders", "Ours")
    )
    assert n8n.list_writes() == []


def test_update_with_renamed_node_keeps_its_identity_and_pin_data(call_tool, n8n, workflow, code):
    n8n.edit_workflow("workflow1", pinData={"Fetch": [{"json": {}}]})
    expected = workflow["nodes"][1] | {"name": "Load"}
    call_tool("update_workflow", workflowId="workflow1", code=code.replace("Fetch", "Load"))
    assert (workflow["nodes"][1], list(workflow["pinData"])) == (expected, ["Load"])


def test_update_with_code_without_ids_keeps_generated_fields(call_tool, n8n):
    call_tool("create_workflow_from_code", code=PLAIN_CODE % ("Hook", "https://example.com"))
    expected = deepcopy(n8n.workflows["workflow1"]["nodes"])
    for url in ("https://example.org", "https://example.com"):
        call_tool("update_workflow", workflowId="workflow1", code=PLAIN_CODE % ("Entry", url))
        expected[0]["name"], expected[1]["parameters"]["url"] = "Entry", url
        assert n8n.workflows["workflow1"]["nodes"] == expected


def test_update_with_copied_node_gives_it_new_id_and_no_secret(call_tool, workflow):
    details = call_tool("get_workflow_details", workflowId="workflow1")["workflow"]
    details["nodes"].insert(0, details["nodes"][1] | {"name": "Copy"})
    reply = call_tool("update_workflow", workflowId="workflow1", code=json.dumps(details))
    _, original, copy = workflow["nodes"]
    assert original["id"] == "node2" != copy["id"] and original["position"] != copy["position"]
    assert SECRET in str(original) and SECRET not in str(copy)
    assert "redacted_value" in str(reply["setup"])


def test_update_with_base_line_of_reply_applies_further_edit(call_tool, workflow):
    body = call_tool("get_workflow_details", workflowId="workflow1", view="code")["code"]
    base_line, _, body = body.partition("\n")
    for host in ("example.org", "example.com"):
        code = f"{base_line}\n{body.replace('example.com', host)}"
        base_line = call_tool("update_workflow", workflowId="workflow1", code=code)["baseLine"]
        assert workflow["nodes"][1]["parameters"]["url"] == f"https://{host}/orders"


def test_update_with_code_of_selected_nodes_is_refused(call_tool, call_failing_tool, workflow):
    code = call_tool("get_workflow_details", workflowId="workflow1", view="code", nodeNames=["Fetch"])["code"]
    assert "would remove every other node" in call_failing_tool("update_workflow", workflowId="workflow1", code=code)


def test_update_with_unknown_credential_id_is_refused(call_tool, call_failing_tool, workflow):
    code = call_tool("get_workflow_details", workflowId="workflow1", view="code")["code"].replace(
        "credential1", "other"
    )
    assert "no httpBasicAuth credential" in call_failing_tool("update_workflow", workflowId="workflow1", code=code)


@pytest.mark.parametrize(
    "code", ["const a =", '{"nodes": [1]}', '{"nodes": [], "settings": 1}', '{"nodes": [], "nodeGroups": [{}]}', None]
)
def test_update_with_invalid_code_saves_nothing(call_failing_tool, n8n, workflow, code):
    assert "Nothing was saved" in call_failing_tool("update_workflow", workflowId="workflow1", code=code)
    assert n8n.list_writes() == []


def test_hotfix_with_code_of_draft_publishes_only_its_edit(call_tool, n8n, published_workflow):
    n8n.edit_workflow("workflow1", nodes=[WEBHOOK_NODE, build_fetch_node(notes="unfinished")])
    code = call_tool("get_workflow_details", workflowId="workflow1", view="code")["code"]
    call_tool("update_workflow", workflowId="workflow1", target="published", code=code.replace(".com", ".org"))
    assert published_workflow["activeVersion"]["nodes"][1] == build_fetch_node("https://example.org/orders")
    assert published_workflow["nodes"][1] == build_fetch_node("https://example.org/orders", notes="unfinished")
