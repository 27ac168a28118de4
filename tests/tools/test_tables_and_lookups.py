"""Test data tables, projects, folders and credentials on real n8n."""

import json

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, generate_unique_name
from tests.support.servers import proxy as faults


def test_data_table_tools_create_alter_and_fill_table(agent, rest_client):
    rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    [project] = [
        entry
        for entry in agent.call("search_projects", type="personal")["data"]
        if entry["id"] == rest_client.request_editor_api("GET", "/projects/personal")["id"]
    ]
    name, columns = (
        generate_unique_name("Orders"),
        [{"name": "item", "type": "string"}, {"name": "spare", "type": "date"}],
    )
    created = agent.call("create_data_table", projectId=project["id"], name=name, columns=columns)
    assert (created["name"], created["projectId"]) == (name, project["id"])
    table = {"dataTableId": created["id"], "projectId": project["id"]}

    added = agent.call("add_data_table_column", **table, name="n", type="number")["column"]
    renamed = agent.call("rename_data_table_column", **table, columnId=added["id"], name="amount")["column"]
    assert renamed == {"id": added["id"], "name": "amount", "type": "number"}
    assert agent.call("rename_data_table", **table, name=f"{name} 2")["success"]
    [matched_table] = agent.call("search_data_tables", query=f"{name} 2".upper(), projectId=project["id"])["data"]
    assert [column["name"] for column in matched_table["columns"]] == ["item", "spare", "amount"]
    assert agent.call("delete_data_table_column", **table, columnId=matched_table["columns"][1]["id"])["success"]

    rows = [{"item": "a&b: c", "amount": 2}, {"item": "007", "amount": None}]
    assert agent.call("add_data_table_rows", **table, rows=json.dumps(rows)) == {"success": True, "insertedCount": 2}
    stored = rest_client.request_public_api("GET", f"/data-tables/{created['id']}/rows")["data"]
    assert [{key: row[key] for key in row.keys() - {"id", "createdAt", "updatedAt"}} for row in stored] == rows

    assert "rows[0].item" in agent.call_expecting_error("add_data_table_rows", **table, rows=[{"item": {"a": 1}}])
    assert "colour" in agent.call_expecting_error("add_data_table_rows", **table, rows=[{"colour": "red"}])
    assert "is in project" in agent.call_expecting_error(
        "rename_data_table", **{**table, "projectId": "other"}, name="x"
    )
    assert "'string', 'number', 'boolean' or 'date'" in agent.call_expecting_error(
        "add_data_table_column", **table, name="j", type="json"
    )
    assert (
        agent.call("create_data_table", projectId="personal", name=generate_unique_name(), columns=columns)["projectId"]
        == project["id"]
    )


def test_search_projects_matches_name_and_search_folders_reports_licence(agent, rest_client):
    rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    personal = rest_client.request_editor_api("GET", "/projects/personal")
    [exact] = agent.call("search_projects", query=personal["name"].upper())["data"]
    assert exact == {"id": personal["id"], "name": personal["name"], "type": "personal", "matchType": "exact"}
    assert agent.call("search_projects", type="team") == {"data": [], "count": 0}
    folders = agent.call("search_folders", projectId=personal["id"])
    assert (folders["data"], folders["count"]) == ([], 0)
    assert "licence" in folders["note"]


def test_list_credentials_omits_credential_data(agent, rest_client, auth_mode):
    credential = rest_client.create_credential("httpHeaderAuth", {"name": "X-Key", "value": "hunter2hunter2"})
    listed = agent.call("list_credentials", query=credential["name"], type="headerauth", projectId="personal")
    [entry] = listed["data"]
    assert (entry["id"], entry["type"], listed["count"]) == (credential["id"], "httpHeaderAuth", 1)
    assert ("scopes" in entry) is (auth_mode == "login")
    assert "hunter2" not in json.dumps(listed)
    assert agent.call("list_credentials", query=credential["name"], onlySharedWithMe=True)["data"] == []


def test_project_lookup_skips_concurrently_deleted_workflow(instance, rest_client):
    for _ in range(2):
        rest_client.create_workflow(build_linear_workflow(build_webhook_node()))
    with (
        faults.start_proxy(instance.url) as proxy,
        start_server(build_environment(instance, N8N_URL=proxy.url)) as agent,
    ):
        proxy.add_rule("GET", "/workflows/", faults.respond_with(404, json={"message": "Not Found"}))
        assert (
            agent.call("search_projects")["data"][0]["id"]
            == rest_client.request_editor_api("GET", "/projects/personal")["id"]
        )


def test_create_first_workflow_assigns_own_credential(instance, rest_client):
    credential = rest_client.create_credential("pushoverApi", {"apiKey": "not-real"})
    push = build_node("Push", "pushover", 1, {"userKey": "u", "message": "hi"})
    with (
        faults.start_proxy(instance.url) as proxy,
        start_server(build_environment(instance, N8N_URL=proxy.url)) as agent,
    ):
        proxy.add_rule("GET", "/workflows?", faults.respond_with(200, json={"data": []}), times=None)
        created = agent.call(
            "create_workflow_from_code", code=json.dumps(build_linear_workflow(build_webhook_node(), push))
        )
    assert (
        rest_client.get_workflow(created["workflowId"])["nodes"][1]["credentials"]["pushoverApi"]["id"]
        == credential["id"]
    )
