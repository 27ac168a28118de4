"""Test that every management tool, on each real n8n and over stdio, succeeds or is rejected for a missing licence.

Each toolset has a function `exercise_TOOLSET`. The single test asserts that no operation is omitted.
"""

import json

import pytest

from n8nwright.domain.redaction import REDACTED
from n8nwright.generated.toolsets import TOOLSETS
from tests.support.management import (
    TOKEN,
    build_failing_workflow,
    build_waiting_workflow,
    generate_sample,
    get_management_tools,
    load_management_spec,
)
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)
from tests.support.servers import proxy as faults

PLAIN_SECRET = "correct horse"
# These tools are called with arguments that n8n rejects with the listed status.
EXPECTED_ERROR_STATUSES = {
    # A successful call would affect concurrent tests. `nox -s tests_serial` covers the successful calls.
    "n8n_community_packages_install": 400,
    "n8n_community_packages_update": 404,
    "n8n_community_packages_uninstall": 404,
    "n8n_settings_update_otel": 400,
    # Starting the test run that these tools read requires a licence.
    "n8n_test_runs_get": 404,
    "n8n_test_runs_list_cases": 404,
}
# For these tools, n8n validates the arguments before the licence and needs more than the required ones.
LICENCE_CHECK_ARGUMENTS = {
    "n8n_log_streaming_create": {"url": "https://example.invalid/"},
    "n8n_folders_update": {"name": "a"},
    "n8n_promotions_update_provider": {"name": "a"},
    "n8n_promotions_update_connection": {"name": "a"},
    "n8n_roles_update": {"roleSlug": "global:member"},
}


@pytest.mark.parametrize("toolset", [name.removeprefix("n8n_") for name in TOOLSETS if name.startswith("n8n_")])
def test_toolset_operations_succeed_or_require_licence(toolset, admin, scene):
    tools = get_management_tools(admin.version, toolset)
    licensed_tools = {name: plan for name in tools if (plan := load_management_spec().operations[name].entry.plan)}
    for name in load_management_spec().operations:
        if name.startswith(f"n8n_{toolset}_") and not admin.has_tool(name):
            newest = get_management_tools(list(load_management_spec().operations[name].releases)[-1])[name]
            arguments = build_required_arguments(newest, scene)
            assert f"has it, and this instance is {admin.version}" in admin.unrestricted.call_expecting_error(
                name, **arguments
            )
    if licensed_tools:
        assert "licence" in admin.call_expecting_error("n8n_projects_list"), (
            "These calls are meant for the free edition."
        )
    for name, plan in licensed_tools.items():
        assert f"{name} needs {plan}." in admin.unrestricted.call_expecting_error(
            name, **build_required_arguments(tools[name], scene)
        )
    if unlicensed_tools := tools.keys() - licensed_tools.keys():
        globals()[f"exercise_{toolset}"](admin, scene)
    for name in unlicensed_tools:
        expected = {EXPECTED_ERROR_STATUSES[name]} if name in EXPECTED_ERROR_STATUSES else {200, 201, 204}
        assert admin.statuses.get(name, set()) & expected, f"{name} is neither called nor given a `plan` in the spec"


def build_required_arguments(tool, scene):
    arguments = generate_sample(tool["inputSchema"], include_optional=False) | LICENCE_CHECK_ARGUMENTS.get(
        tool["name"], {}
    )
    if "workflowId" in arguments:
        arguments["workflowId"] = scene.shared_workflow_id
    return arguments


def exercise_audit(admin, scene):
    names = {available: generate_unique_name("File ") for available in (True, False)}
    for available, name in names.items():
        scene.create_workflow(build_linear_workflow(build_node(name, "readBinaryFile")), available=available)
    options = {"additionalOptions": {"categories": ["filesystem"]}}
    report = admin.call("n8n_audit_generate", **options)
    assert [name in json.dumps(report) for name in names.values()] == [True, False]
    assert "left out" in report["note"]
    assert names[False] in json.dumps(admin.unrestricted.call("n8n_audit_generate", **options))


def exercise_community_packages(admin, _):
    assert isinstance(admin.call("n8n_community_packages_list")["data"], list)
    missing_package = {"name": "n8n-nodes-not-installed"}
    assert "n8n-nodes-" in admin.unrestricted.call_expecting_error(
        "n8n_community_packages_install", name="no-nodes", verify=False
    )
    assert "not installed" in admin.unrestricted.call_expecting_error(
        "n8n_community_packages_update", **missing_package, verify=False
    )
    assert "not installed" in admin.call_expecting_error("n8n_community_packages_uninstall", **missing_package)


def exercise_credentials(admin, scene):
    def get_stored_data():
        return scene.rest_client.request_editor_api(
            "GET", f"/credentials/{credential_arguments['credentialId']}", includeData="true"
        )["data"]

    assert "value" in admin.call("n8n_credentials_schema", credentialTypeName="httpHeaderAuth")["properties"]
    new_credential = {
        "name": generate_unique_name(),
        "type": "httpBasicAuth",
        "data": {"user": PLAIN_SECRET, "password": PLAIN_SECRET},
    }
    replies = [
        admin.call("n8n_credentials_create", **new_credential, dryRun=True),
        admin.call("n8n_credentials_create", **new_credential),
    ]
    credential_arguments = {"credentialId": replies[1]["id"]}
    replies.append(
        admin.call_expecting_error("n8n_credentials_create", **new_credential | {"data": {"user": [PLAIN_SECRET]}})
    )
    assert "redaction mark" in admin.call_expecting_error(
        "n8n_credentials_update", **credential_arguments, data={"password": REDACTED}
    )
    replies.append(admin.call("n8n_credentials_update", **credential_arguments, data={"password": "other"}))
    assert get_stored_data()["user"] == PLAIN_SECRET, "a field that the call leaves out stays"
    replies.append(admin.call("n8n_credentials_get", **credential_arguments))
    with faults.start_proxy() as service:
        service.add_rule("GET", "/", faults.respond_with(200, json={"data": []}), times=None)
        data = {"apiKey": PLAIN_SECRET, "baseUrl": service.url}
        testable_id = admin.call("n8n_credentials_create", name=generate_unique_name(), type="n8nApi", data=data)["id"]
        scene.created_paths.append(f"/credentials/{testable_id}")
        replies.append(admin.call("n8n_credentials_test", credentialId=testable_id))
        assert replies[-1]["status"] == "OK", replies[-1]
    project_id = scene.create_user()["project"]
    admin.call("n8n_credentials_transfer", **credential_arguments, destinationProjectId=project_id)
    listed = {credential["name"]: credential for credential in admin.fetch_all_pages("n8n_credentials_list")}
    assert listed[new_credential["name"]]["shared"][0]["id"] == project_id
    replies.append(admin.call("n8n_credentials_delete", **credential_arguments))
    assert PLAIN_SECRET not in json.dumps(replies) + next(admin.home.rglob("audit.jsonl")).read_text(encoding="utf-8")


def exercise_data_tables(admin, _):
    def call_table_tool(verb, **arguments):
        return admin.call(f"n8n_data_tables_{verb}", dataTableId=table_id, **arguments)

    def build_filter(value):
        return {"filters": [{"columnName": "text", "condition": "eq", "value": value}]}

    assert "'date'" in admin.call_expecting_error(
        "n8n_data_tables_create", name="a", columns=[{"name": "a", "type": "json"}]
    )
    table_id = admin.call(
        "n8n_data_tables_create", name=generate_unique_name(), columns=[{"name": "text", "type": "string"}]
    )["id"]
    name = call_table_tool("update", name=generate_unique_name())["name"]
    assert [entry["id"] for entry in admin.call("n8n_data_tables_list", filter={"name": name})["data"]] == [table_id]
    call_table_tool("update_column", columnId=call_table_tool("add_column", name="m", type="number")["id"], name="n")
    call_table_tool("delete_column", columnId=call_table_tool("add_column", name="spare", type="date")["id"])
    assert {column["name"] for column in call_table_tool("list_columns")["data"]} == {"text", "n"}
    assert call_table_tool("get")["name"] == name
    call_table_tool(
        "insert_rows", data=[{"text": "a&b: c", "n": 1}, {"text": "a&b: c", "n": 2}, {"text": None, "n": 3}]
    )
    assert [
        row["n"] for row in call_table_tool("list_rows", filter=build_filter("a&b: c"), sortBy="n:desc")["data"]
    ] == [2, 1]
    call_table_tool("update_rows", filter=build_filter(None), data={"text": "was empty"})
    call_table_tool("upsert_row", filter=build_filter("new"), data={"text": "new", "n": 4})

    # n8n's own dryRun parameter is exposed as `preview`. The tool's `dryRun` sends no request.
    assert call_table_tool("delete_rows", filter=build_filter("new"), preview=True)["data"][0]["n"] == 4
    write_count = len(admin.list_write_requests())
    assert "dryRun" not in call_table_tool("delete_rows", filter=build_filter("new"), dryRun=True)["curl"]
    assert (len(admin.list_write_requests()), len(call_table_tool("list_rows")["data"])) == (write_count, 4)
    call_table_tool("delete_rows", filter=build_filter("a&b: c"))
    assert [row["text"] for row in call_table_tool("list_rows", sortBy="n:asc")["data"]] == ["was empty", "new"]

    # These rows are three times the reply size limit.
    call_table_tool("insert_rows", data=[{"text": "wörd " * 1600, "n": n} for n in range(5, 31)])
    for limit in (250, 12):
        rows = admin.fetch_all_pages("n8n_data_tables_list_rows", dataTableId=table_id, sortBy="n:asc", limit=limit)
        assert [row["n"] for row in rows] == list(range(3, 31))
    if admin.has_tool("n8n_data_tables_clear_rows"):
        assert call_table_tool("clear_rows")["deletedCount"] == 28
    call_table_tool("delete")


def exercise_discover(admin, _):
    assert "tag:list" in admin.call("n8n_discover_get", resource="tags")["data"]["scopes"]


def exercise_executions(admin, scene):
    workflow_id, execution_id = scene.create_execution(build_failing_workflow(), "error")
    execution_arguments = {"executionId": execution_id}
    execution = admin.call("n8n_executions_get", **execution_arguments, includeData=True)
    assert execution["data"]["resultData"]["lastNodeExecuted"] == "Fail"
    retried = admin.call("n8n_executions_retry", **execution_arguments)
    listed = admin.fetch_all_pages("n8n_executions_list", workflowId=workflow_id, limit=1, includeData=True)
    assert [entry["id"] for entry in listed] == [retried["id"], execution_id]
    assert TOKEN.encode() in admin.proxy.exchanges[-2].response_body + admin.proxy.exchanges[-1].response_body
    assert TOKEN not in json.dumps([execution, retried, listed])
    tag = scene.rest_client.request_editor_api("POST", "/annotation-tags", {"name": generate_unique_name()})
    admin.call("n8n_executions_set_tags", **execution_arguments, tags=[{"id": tag["id"]}])
    assert [entry["name"] for entry in admin.call("n8n_executions_get_tags", **execution_arguments)["data"]] == [
        tag["name"]
    ]
    scene.rest_client.request_editor_api("DELETE", f"/annotation-tags/{tag['id']}")
    admin.call("n8n_executions_delete", executionId=int(execution_id))
    assert "not found" in admin.call_expecting_error("n8n_executions_get", **execution_arguments)

    _, execution_id = scene.create_execution(build_waiting_workflow(), "waiting")
    assert "Only a failed one" in admin.call_expecting_error("n8n_executions_retry", executionId=execution_id)
    assert admin.call("n8n_executions_stop", executionId=execution_id)["status"] == "canceled"
    workflow_id, _ = scene.create_execution(build_waiting_workflow(), "waiting")
    assert admin.call("n8n_executions_stop_many", status=["waiting"], workflowId=workflow_id)["stopped"] == 1


def exercise_insights(admin, _):
    assert "failureRate" in admin.call("n8n_insights_summary")


def exercise_roles(admin, _):
    assert "global:owner" in [role["slug"] for role in admin.call("n8n_roles_list", withUsageCount=True)["global"]]
    assert admin.call("n8n_roles_get", roleSlug="global:member")["systemRole"]


def exercise_settings(admin, _):
    assert admin.call("n8n_settings_get_otel")["enabled"] is False
    assert "http" in admin.unrestricted.call_expecting_error(
        "n8n_settings_update_otel", exporterEndpoint="ftp://example.invalid/"
    )
    with faults.start_proxy() as collector:
        collector.add_rule("POST", "/v1/traces", faults.respond_with(200), times=None)
        exporter_settings = {
            "exporterEndpoint": collector.url,
            "exporterTracingPath": "/v1/traces",
            "exporterHeaders": "",
        }
        admin.call(
            "n8n_settings_test_otel",
            **exporter_settings,
            exporterServiceName="test",
            startupConnectivityTimeoutMs=20_000,
        )
        assert collector.find_requests("POST", "/v1/traces")


def exercise_tags(admin, _):
    tag_arguments = {"tagId": admin.call("n8n_tags_create", name=generate_unique_name())["id"]}
    name = admin.call("n8n_tags_update", **tag_arguments, name=generate_unique_name("é "))["name"]
    assert admin.call("n8n_tags_get", **tag_arguments)["name"] == name
    assert name in [tag["name"] for tag in admin.fetch_all_pages("n8n_tags_list")]
    admin.call("n8n_tags_delete", **tag_arguments)
    assert "404" in admin.call_expecting_error("n8n_tags_get", **tag_arguments)


def exercise_test_runs(admin, scene):
    workflow_arguments = {"workflowId": scene.shared_workflow_id}
    assert admin.call("n8n_test_runs_list", **workflow_arguments)["data"] == []
    for verb in ("get", "list_cases"):
        assert "Test run not found" in admin.call_expecting_error(
            f"n8n_test_runs_{verb}", **workflow_arguments, runId="none"
        )


def exercise_users(admin, scene):
    [invitation] = admin.call("n8n_users_invite", users=[{"email": f"{generate_unique_name()}@example.com"}])["data"]
    user = scene.create_user(invitation)
    assert b"/signup?" in admin.list_write_requests()[-1].response_body
    assert user["inviteAcceptUrl"] == REDACTED
    assert admin.call("n8n_users_get", userId=user["email"], includeRole=True)["role"] == "global:member"
    listed = admin.fetch_all_pages("n8n_users_list")
    assert user["email"] in [listed_user["email"] for listed_user in listed]
    assert "/signup?" not in json.dumps(listed)
    restricted_id = scene.create_workflow(build_linear_workflow(build_webhook_node()), available=False)
    admin.unrestricted.call("n8n_workflows_transfer", workflowId=restricted_id, destinationProjectId=user["project"])
    assert f"workflow {restricted_id}" in admin.call_expecting_error("n8n_users_delete", userId=user["email"])
    admin.unrestricted.call("n8n_workflows_delete", workflowId=restricted_id)
    admin.call("n8n_users_delete", userId=user["id"])
    assert "404" in admin.call_expecting_error("n8n_users_get", userId=user["id"])


def exercise_workflows(admin, scene):
    def call_workflow_tool(verb, **arguments):
        return admin.call(f"n8n_workflows_{verb}", **workflow_arguments, **arguments)

    def call_webhook():
        return rest_client.http.post(f"/webhook/{hook['parameters']['path']}").json()["says"]

    rest_client, hook = scene.rest_client, build_webhook_node(responseMode="lastNode")
    del hook["webhookId"]
    source = build_linear_workflow(
        hook, build_set_node("Say", says="one", authorization=TOKEN), settings={"availableInMCP": False}
    )
    created = admin.call("n8n_workflows_create", **source)
    workflow_arguments = {"workflowId": created["id"]}
    scene.created_paths.append(f"/workflows/{created['id']}")
    assert created["availableInMCP"]
    [listed] = admin.call("n8n_workflows_list", name=source["name"], active=False)["data"]
    assert listed["id"] == created["id"]
    fetched_workflow = call_workflow_tool("get")
    assert TOKEN not in json.dumps(fetched_workflow)
    assert call_workflow_tool("publish")["active"]
    assert call_webhook() == "one"

    # The complete result of `get` is a valid input for `update`.
    fetched_workflow["nodes"][1]["parameters"]["assignments"]["assignments"][0]["value"] = "two"
    assert "two" in json.dumps(call_workflow_tool("update", **fetched_workflow, publish=True, dryRun=True)["diff"])
    if admin.version == "2.27.4":
        assert "publish: true" in admin.call_expecting_error(
            "n8n_workflows_update", **workflow_arguments, **fetched_workflow
        )
    else:
        assert call_workflow_tool("update", **fetched_workflow)["activeVersionId"] == fetched_workflow["versionId"]
    assert call_webhook() == "one"
    call_workflow_tool("update", nodes=fetched_workflow["nodes"], publish=True)
    assert call_webhook() == "two"
    assert "Read it again" in admin.call_expecting_error(
        "n8n_workflows_update", **workflow_arguments, **fetched_workflow, publish=True
    )
    assert TOKEN in json.dumps(rest_client.get_workflow(created["id"])["nodes"])
    first_version_json = json.dumps(call_workflow_tool("get_version", versionId=fetched_workflow["versionId"]))
    assert ('"one"' in first_version_json, TOKEN in first_version_json) == (True, False)
    if admin.has_tool("n8n_workflows_history"):
        assert fetched_workflow["versionId"] in [
            version["versionId"] for version in call_workflow_tool("history")["data"]
        ]

    call_workflow_tool("set_tags", tags=[{"id": scene.create_tag(name := generate_unique_name())}])
    assert [tag["name"] for tag in call_workflow_tool("get_tags")["data"]] == [name]
    assert call_workflow_tool("set_tags", tags=[])["data"] == []
    assert "Unpublish it first" in admin.call_expecting_error("n8n_workflows_delete", **workflow_arguments)
    assert not call_workflow_tool("unpublish")["active"]
    assert call_workflow_tool("archive")["isArchived"]
    assert not call_workflow_tool("unarchive")["isArchived"]
    call_workflow_tool("update", name="Renamed")
    assert [rest_client.get_workflow(created["id"])[key] for key in ("name", "connections")] == [
        "Renamed",
        source["connections"],
    ]
    call_workflow_tool("transfer", destinationProjectId=(project := scene.create_user()["project"]))
    assert call_workflow_tool("get")["projectId"] == project
    call_workflow_tool("delete")
    assert "not found" in admin.call_expecting_error("n8n_workflows_get", **workflow_arguments)
