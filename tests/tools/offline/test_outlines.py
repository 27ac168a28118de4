"""The outline views, the credentials in views, and the tools that are callable but not listed."""

import json

import pytest

from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.services.executions.search import MAX_OUTLINED_EXECUTIONS
from n8nwright.services.workflow_index import index
from tests.support.servers.in_memory_n8n import TIMESTAMP
from tests.tools.offline.workflows import WEBHOOK_NODE, build_fetch_node, build_workflow

SECRET = "kq83hfz0PLw92mvA71xt"
CREDENTIALS = {"httpHeaderAuth": {"id": "credential7", "name": "Shop key"}}


def build_webhook_node(authentication):
    parameters = {**WEBHOOK_NODE["parameters"], "authentication": authentication}
    return {**WEBHOOK_NODE, "parameters": parameters, "credentials": CREDENTIALS}


@pytest.fixture
def large_instance(n8n, call_tool, monkeypatch):
    """Index more workflows than fit on one page, with an index that does not expire."""
    monkeypatch.setattr(index, "INDEX_TTL_SECONDS", 3600)
    for number in range(PAGE_SIZE + 1):
        n8n.add_workflow(build_workflow(f"[{number}] Report ✓", [WEBHOOK_NODE]))
    assert call_tool("search_workflows", view="outline", query="report", limit=1)["count"] == PAGE_SIZE + 1


def test_get_workflow_details_with_credential_shows_it_in_each_view(n8n, call_tool):
    n8n.add_workflow(build_workflow("Orders", [build_webhook_node("headerAuth")]))
    full, outline, code = (
        call_tool("get_workflow_details", workflowId="workflow1", view=view) for view in ("full", "outline", "code")
    )
    assert full["workflow"]["nodes"][0]["credentials"] == CREDENTIALS
    assert outline["outline"] == 'Webhook (webhook POST /orders credential "Shop key")'
    assert "Shop key" in code["code"]


def test_workflow_outline_with_ignored_credential_omits_it(n8n, call_tool):
    n8n.add_workflow(build_workflow("Orders", [build_webhook_node("none")]))
    assert "credential" not in call_tool("get_workflow_details", workflowId="workflow1", view="outline")["outline"]


def test_workflow_outline_after_edit_reports_settings_and_differing_draft(n8n, call_tool, published_workflow):
    def get_header():
        return call_tool("get_workflow_details", workflowId="workflow1", view="outline")["workflow"]

    header = {"id": "workflow1", "name": "Orders", "active": True}
    assert get_header() == {**header, "versionId": "version1", "differsFromPublished": False}
    settings = {"availableInMCP": True, "timezone": "Asia/Tokyo"}
    n8n.edit_workflow("workflow1", nodes=[WEBHOOK_NODE, build_fetch_node("https://example.com/v2")], settings=settings)
    expected_fields = {"versionId": "version2", "differsFromPublished": True, "settings": {"timezone": "Asia/Tokyo"}}
    assert get_header() == header | expected_fields


def test_search_workflows_outline_returns_one_line_each_without_reading_descriptions(
    n8n, call_tool, published_workflow
):
    restricted = n8n.add_workflow({**build_workflow("Pay\nroll"), "settings": {}})
    reply = call_tool("search_workflows", view="outline", sortBy="name:asc")
    assert reply["outline"] == f'workflow1 "Orders" published\n{restricted["id"]} "Pay\\nroll" not available in MCP'
    assert n8n.list_reads() == ["/workflows"]
    assert len(json.dumps(reply)) * 2 < len(json.dumps(call_tool("search_workflows")))


def test_search_workflows_outline_without_match_lists_no_page_and_finds_new_workflow(n8n, call_tool, large_instance):
    exchange_count = len(n8n.exchanges)
    assert call_tool("search_workflows", view="outline", query="payroll")["count"] == 0
    assert [exchange.query["limit"] for exchange in n8n.exchanges[exchange_count:]] == ["1", "1"]
    created = n8n.add_workflow(build_workflow("Monthly PAYROLL"))
    reply = call_tool("search_workflows", view="outline", query="payroll month")
    assert reply["outline"] == f'{created["id"]} "Monthly PAYROLL"'


def test_search_workflows_outline_with_case_sensitive_filter_finds_new_workflow(
    n8n, call_tool, large_instance, monkeypatch
):
    request_public_api = N8nClient.request_public_api

    async def filter_case_sensitively(client, method, path, **options):
        response = await request_public_api(client, method, path, **options)
        if pattern := (options.get("query") or {}).get("name"):
            return {"data": [workflow for workflow in response["data"] if pattern in workflow["name"]]}
        return response

    monkeypatch.setattr(N8nClient, "request_public_api", filter_case_sensitively)
    n8n.add_workflow(build_workflow("Monthly PAYROLL"))
    assert call_tool("search_workflows", view="outline", query="payroll")["count"] == 1


def test_get_execution_outline_returns_item_counts_and_errors_without_items(n8n, call_tool, published_workflow):
    n8n.add_execution("workflow1", {"Webhook": [{"sku": "a"}, {"sku": "b"}]}, errors={"Fetch": "Connection refused"})
    reply = call_tool("get_execution", workflowId="workflow1", executionId="1", view="outline", includeData=True)
    assert reply == {"outline": f"error, webhook, started {TIMESTAMP}\nWebhook: 2\nFetch: 0, error: Connection refused"}


def test_search_executions_outline_names_workflow_only_without_workflow_id(n8n, call_tool, published_workflow):
    n8n.add_execution("workflow1", {"Webhook": [{}]})
    line = f"1 success webhook {TIMESTAMP}"
    assert call_tool("search_executions", view="outline")["outline"] == f"{line}, workflow workflow1"
    assert call_tool("search_executions", view="outline", workflowId="workflow1")["outline"] == line


def test_parameters_view_has_values_and_settings_without_editor_fields(n8n, call_tool):
    assignments = [{"id": "4f2b", "name": "password", "type": "string", "value": SECRET}]
    pick = {
        "id": "node2",
        "name": "Pick",
        "type": "n8n-nodes-base.set",
        "typeVersion": 3.4,
        "position": [220, 0],
        "parameters": {"assignments": {"assignments": assignments}, "options": {}, "rows": [{"id": 7, "type": "x"}]},
        "executeOnce": True,
        "retryOnFail": False,
    }
    n8n.add_workflow(build_workflow("Orders", [WEBHOOK_NODE, pick]))
    text = call_tool("get_workflow_details", workflowId="workflow1", view="parameters", nodeNames=["Pick"])[
        "parameters"
    ]
    assert text == (
        "Pick (set)\n v3.4 {assignments:{assignments:[{name:'password',type:'string',"
        "value:'[REDACTED:secret]'}]},rows:[{id:7,type:'x'}]} settings {executeOnce:true}"
    )

    shown = {"assignments": {"assignments": [{"name": "password", "type": "string", "value": "[REDACTED:secret]"}]}}
    operation = {"type": "updateNodeParameters", "nodeName": "Pick", "parameters": shown | {"includeOtherFields": True}}
    call_tool("update_workflow", workflowId="workflow1", operations=[operation])
    assert SECRET in json.dumps(n8n.workflows["workflow1"]["nodes"])


def test_get_execution_outline_with_node_names_has_redacted_items_within_limits(n8n, call_tool, published_workflow):
    request = {
        "headers": {"host": "a"},
        "query": {},
        "body": {"password": SECRET},
        "webhookUrl": "",
        "executionMode": "",
    }
    n8n.add_execution(
        "workflow1", {"Webhook": [request], "Fetch": [{"text": "x" * 100, "id": index} for index in range(1_000)]}
    )

    def list_lines(**arguments):
        return call_tool("get_execution", executionId="1", view="outline", **arguments)["outline"].splitlines()[1:]

    assert list_lines(nodeNames=["Webhook"]) == ["Webhook: 1 [{body:{password:'[REDACTED:secret]'}}]"]
    assert list_lines(nodeNames=["Fetch"], truncateData=1) == [f"Fetch: 1000 [{{text:'{'x' * 100}',id:0}},...]"]
    [line] = list_lines(nodeNames=["Fetch"])
    assert line.startswith(f"Fetch: 1000 {{text:'{'x' * 100}',id:?}}[(0),(1),")
    assert (line.endswith("),...]"), 100 < line.count("(") < 250) == (True, True)


def test_get_execution_outline_has_keys_of_uniform_lists_once_and_no_stack_trace(n8n, call_tool, published_workflow):
    rows = [{"id": number, "first name": "A"} for number in range(3)]
    items = [{"rows": rows}, {"rows": [*rows[:2], {"id": 2}]}, {"error": {"message": "429", "stack": "at run"}}]
    n8n.add_execution("workflow1", {"Webhook": items})
    outline = call_tool("get_execution", executionId="1", view="outline", nodeNames=["Webhook"])["outline"]
    assert outline.splitlines()[1] == (
        "Webhook: 3 [{rows:{id:?,'first name':'A'}[(0),(1),(2)]},"
        "{rows:[{id:0,'first name':'A'},{id:1,'first name':'A'},{id:2}]},{error:{message:'429'}}]"
    )


def test_search_executions_with_node_names_has_their_items_in_each_run(
    n8n, call_tool, call_failing_tool, published_workflow
):
    n8n.add_execution("workflow1", {"Webhook": [{"sku": "a"}], "Fetch": [{"ok": True}]})
    n8n.add_execution("workflow1", {"Webhook": [{"sku": "b", "password": SECRET}]}, errors={"Fetch": "Refused"})
    reply = call_tool("search_executions", workflowId="workflow1", nodeNames=["Webhook", "Fetch"])
    assert reply["outline"].splitlines() == [
        f"2 error webhook {TIMESTAMP}",
        " Webhook: 1 [{sku:'b',password:'[REDACTED:secret]'}]",
        " Fetch: 0, error: Refused",
        f"1 success webhook {TIMESTAMP}",
        " Webhook: 1 [{sku:'a'}]",
        " Fetch: 1 [{ok:true}]",
    ]
    assert "truncated" not in reply
    assert "Did you mean 'Fetch'" in call_failing_tool("search_executions", workflowId="workflow1", nodeNames=["Fetc"])
    assert "need the workflowId" in call_failing_tool("search_executions", nodeNames=["Fetch"])


def test_search_executions_with_data_has_external_items_and_refers_to_repeated_ones(n8n, call_tool):
    shape = {**build_fetch_node(), "name": "Shape", "type": "n8n-nodes-base.noOp", "parameters": {}}
    n8n.add_workflow(build_workflow("Orders", [WEBHOOK_NODE, shape, build_fetch_node()]))
    for sku, errors in ("a", {}), ("long sku", {"Fetch": "Refused"}), ("long sku", {"Fetch": "Refused"}):
        items = {"Webhook": [{"sku": sku, "warehouse": "north", "password": SECRET}], "Shape": [{"derived": 1}]}
        n8n.add_execution("workflow1", items | ({} if errors else {"Fetch": [{"ok": True}]}), errors=errors)
    assert call_tool("search_executions", workflowId="Orders", includeData=True)["outline"].splitlines() == [
        "Webhook template: {sku:?,warehouse:'north',password:'[REDACTED:secret]'}",
        *(f"3 error webhook {TIMESTAMP}", " Webhook: 1 [('long sku')]", " Fetch: 0, error: Refused"),
        *(f"2 error webhook {TIMESTAMP}", " Webhook: 1 as in 3", " Fetch: 0, error as in 3"),
        *(f"1 success webhook {TIMESTAMP}", " Webhook: 1 [('a')]", " Fetch: 1 [{ok:true}]"),
    ]


def test_search_executions_with_data_never_equates_items_with_files(n8n, call_tool, published_workflow):
    for execution_id in "12":
        n8n.add_execution("workflow1", {"Webhook": [{"supplier": "north"}]})
        [task] = n8n.executions[execution_id]["data"]["resultData"]["runData"]["Webhook"]
        task["data"]["main"][0][0]["binary"] = {"file": {"fileName": "prices.csv", "data": execution_id}}
    outline = call_tool("search_executions", workflowId="workflow1", includeData=True)["outline"]
    assert outline.count("prices.csv") == 2


def test_search_executions_with_data_abbreviates_long_texts_and_locates_errors(n8n, call_tool, published_workflow):
    for ending in "ab":
        n8n.add_execution("workflow1", {"Webhook": [{"file": "x " * 1_000 + ending}]}, errors={"Fetch": "Refused"})
    n8n.executions["2"]["data"]["resultData"]["runData"]["Fetch"][0]["error"]["context"] = {"itemIndex": 2}
    reply = call_tool("search_executions", workflowId="workflow1", includeData=True)
    _, newer_items, newer_error, _, older_items, older_error = reply["outline"].splitlines()
    assert (len(newer_items), newer_items == older_items) == (len(older_items), False)
    assert len(newer_items) < 400
    assert (newer_error, older_error) == (" Fetch: 0, error at input item 2: Refused", " Fetch: 0, error: Refused")
    assert "x a'" in call_tool("search_executions", workflowId="workflow1", nodeNames=["Webhook"])["outline"]
    assert "count" not in call_tool("search_executions", workflowId="workflow1", view="outline", lastId="2")


def test_parameters_view_states_parameters_of_all_nodes_of_a_type_once(n8n, call_tool):
    shared = {"authentication": "genericCredentialType", "genericAuthType": "httpHeaderAuth"}
    nodes = [
        {**build_fetch_node(), "name": name, "typeVersion": 4.2, "parameters": {"url": f"https://{name}", **shared}}
        for name in "ab"
    ]
    n8n.add_workflow({**build_workflow("Orders", nodes), "connections": {}})
    assert call_tool("get_workflow_details", workflowId="workflow1", view="parameters")["parameters"].splitlines() == [
        "Each httpRequest also has {authentication:'genericCredentialType',genericAuthType:'httpHeaderAuth'}",
        *("a (httpRequest)", " v4.2 {url:'https://a'}", "b (httpRequest)", " v4.2 {url:'https://b'}"),
    ]


def test_search_executions_with_node_names_and_many_large_runs_pages_through_all(n8n, call_tool, published_workflow):
    for _ in range(MAX_OUTLINED_EXECUTIONS + 2):
        n8n.add_execution("workflow1", {"Webhook": [{"text": "'\n" * 5_000}]})
    first_page = call_tool("search_executions", workflowId="workflow1", nodeNames=["Webhook"])
    assert first_page["outline"].count("Webhook: 1 [{text:") == MAX_OUTLINED_EXECUTIONS
    assert first_page["truncated"].endswith("lastId 3.")
    last_page = call_tool("search_executions", workflowId="workflow1", nodeNames=["Webhook"], lastId="3")
    assert (last_page["outline"].count("Webhook: 1"), "truncated" in last_page) == (2, False)


def test_search_executions_with_node_names_of_restricted_workflow_is_refused(n8n, call_failing_tool):
    n8n.add_workflow({**build_workflow(), "settings": {}})
    n8n.add_execution("workflow1", {"Webhook": [{"sku": "a"}]})
    message = call_failing_tool("search_executions", workflowId="workflow1", nodeNames=["Webhook"])
    assert "not available in MCP" in message


def test_get_node_types_outline_names_options_unless_they_are_expanded(call_tool):
    def get_definition(**arguments):
        return call_tool("get_node_types", nodeIds=["httpRequest"], **arguments)["definitions"]

    full, outline = get_definition(), get_definition(view="outline")
    assert ("pagination?," in outline, "paginationMode" in outline, "url:string" in outline) == (True, False, True)
    assert len(outline) < len(full) * 0.6
    expanded = get_definition(view="outline", expand=["options.pagination"])
    assert {line for line in full.splitlines() if "paginationMode" in line} <= set(expanded.splitlines())
    assert "timeout?," in expanded
    assert ("value?:string // if parameterType" in full, "// if parameterType" in outline) == (True, False)
    assert "timeout?:number // =10000\n" in get_definition(view="outline", expand=["options"])


def test_get_workflow_version_returns_earlier_graph(n8n, call_tool, draft):
    n8n.edit_workflow("workflow1", nodes=[WEBHOOK_NODE], connections={})
    reply = call_tool("get_workflow_version", workflowId="workflow1", versionId="version1")
    assert (reply["nodes"], reply["connections"]) == (build_workflow()["nodes"], build_workflow()["connections"])


def test_get_workflow_version_of_restricted_workflow_is_refused(n8n, call_failing_tool):
    n8n.add_workflow({**build_workflow(), "settings": {}})
    message = call_failing_tool("get_workflow_version", workflowId="workflow1", versionId="version1")
    assert "not available in MCP" in message


def test_list_workflow_tags_counts_usages_and_is_not_listed(call_tool, tool_catalog, draft):
    call_tool("n8n_tags_create", name="unused")
    call_tool("update_workflow", workflowId="workflow1", operations=[{"type": "addTags", "names": ["billing"]}])
    reply = call_tool("list_workflow_tags")
    assert [(tag["name"], tag["usageCount"]) for tag in reply["data"]] == [("billing", 1), ("unused", 0)]
    assert [call_tool("list_workflow_tags", limit=1)[key] for key in ("count", "totalCount")] == [1, 2]
    assert "list_workflow_tags" not in [tool.name for tool in tool_catalog.tools]
