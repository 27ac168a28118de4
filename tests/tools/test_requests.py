"""Validate the default tools' requests, and a mock of the licensed endpoints, against n8n's OpenAPI description."""

import json
from dataclasses import replace

from tests.support.mcp_client import build_environment, start_server
from tests.support.openapi import check_request, check_response
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, generate_unique_name
from tests.support.servers import proxy as faults

TIMESTAMPS = {"createdAt": "2026-01-01T00:00:00.000Z", "updatedAt": "2026-01-01T00:00:00.000Z"}


def validate_requests(proxy, version):
    api_requests = [exchange for exchange in proxy.exchanges if exchange.target.startswith("/api/v1/")]
    for exchange in api_requests:
        check_request(version, exchange.method, exchange.target, json.loads(exchange.body) if exchange.body else None)
    return api_requests


def test_default_tool_requests_match_openapi_description(instance):
    with (
        faults.start_proxy(instance.url) as proxy,
        start_server(build_environment(replace(instance, url=proxy.url))) as agent,
    ):
        mail = build_node(
            "Mail", "emailSend", 2.1, {"fromEmail": "a@example.com", "toEmail": "b@example.com"}, disabled=True
        )
        created = agent.call(
            "create_workflow_from_code",
            code=json.dumps(build_linear_workflow(build_webhook_node(), mail)),
            description="Checks.",
        )
        workflow_arguments, project = (
            {"workflowId": created["workflowId"]},
            {"projectId": created["targetProject"]["id"]},
        )
        operations = [
            {"type": "renameNode", "oldName": "Mail", "newName": "Send"},
            {"type": "addTags", "names": [generate_unique_name()]},
        ]
        previous_version_id = agent.call("update_workflow", **workflow_arguments, operations=operations)[
            "previousVersionId"
        ]
        agent.call("get_workflow_details", **workflow_arguments, versionId=previous_version_id)
        for tool in ("prepare_test_pin_data", "test_workflow", "publish_workflow"):
            agent.call(tool, **workflow_arguments)
        execution_id = agent.call("execute_workflow", **workflow_arguments, wait=True)["executionId"]
        agent.call("get_execution", **workflow_arguments, executionId=execution_id, includeData=True)
        agent.call(
            "search_executions",
            **workflow_arguments,
            status=["success"],
            startedAfter="2020-01-01",
            lastId=execution_id,
        )
        for tool in ("unpublish_workflow", "archive_workflow"):
            agent.call(tool, **workflow_arguments)
        for tool in ("search_workflows", "search_projects", "search_folders", "list_credentials", "search_data_tables"):
            agent.call(tool, **({} if tool == "search_projects" else project), query="a b")
        columns = [{"name": "a", "type": "string"}]
        table = {
            **project,
            "dataTableId": agent.call("create_data_table", **project, name=generate_unique_name(), columns=columns)[
                "id"
            ],
        }
        column_id = agent.call("add_data_table_column", **table, name="b", type="number")["column"]["id"]
        agent.call("rename_data_table_column", **table, columnId=column_id, name="c")
        agent.call("delete_data_table_column", **table, columnId=column_id)
        agent.call("rename_data_table", **table, name=generate_unique_name())
        agent.call("add_data_table_rows", **table, rows=[{"a": "x"}])
    assert len(validate_requests(proxy, instance.version)) > 40


def test_project_and_folder_tools_with_mocked_licence_succeed(instance):
    projects = [
        {
            "id": f"p{n}",
            "name": name,
            "type": "team",
            "icon": None,
            "description": None,
            "customTelemetryTags": [],
            "creatorId": None,
            **TIMESTAMPS,
        }
        for n, name in enumerate(("Sales EU", "Sales US", "sales"))
    ]
    folders = [
        {"id": "f1", "name": "Leads", "parentFolderId": None, **TIMESTAMPS},
        {"id": "f2", "name": "Old leads", "parentFolderId": "f1", **TIMESTAMPS},
    ]
    responses = {
        "/projects/p0/folders": {"count": 2, "data": folders},
        "/projects": {"data": projects, "nextCursor": None},
    }
    with (
        faults.start_proxy(instance.url) as proxy,
        start_server(build_environment(replace(instance, url=proxy.url))) as agent,
    ):
        for target, body in responses.items():
            check_response(instance.version, "GET", target, 200, body)
            proxy.add_rule("GET", f"{target}?", faults.respond_with(200, json=body), times=None)
        exact = agent.call("search_projects", query="SALES", limit=2)
        assert ([entry["matchType"] for entry in exact["data"]], exact["count"], "hint" in exact) == (
            ["exact", "partial"],
            3,
            False,
        )
        assert "Ask the user" in agent.call("search_projects", query="sal")["hint"]
        folder_result = agent.call("search_folders", projectId="p0", query="leads")
        assert [(entry["id"], entry["parentFolderId"]) for entry in folder_result["data"]] == [
            ("f1", None),
            ("f2", "f1"),
        ]

        proxy.add_rule("POST", "/workflows", faults.respond_with(404, json={"message": "Folder not found"}))
        message = agent.call_expecting_error(
            "create_workflow_from_code",
            code=json.dumps(build_linear_workflow(build_webhook_node())),
            projectId="p0",
            folderId="f2",
        )
        if instance.version == "2.27.4":
            assert "editor login" in message
        else:
            assert {"projectId": "p0", "parentFolderId": "f2"}.items() <= json.loads(
                proxy.find_requests("POST", "/workflows")[0].body
            ).items()
    validate_requests(proxy, instance.version)
