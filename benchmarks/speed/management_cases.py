"""Benchmark cases for the management tools that n8n's free edition supports, with the equivalent n8n-mcp calls.

Each case function is named after its tool, without the prefix `n8n_`.
"""

import re
from functools import partial

from benchmarks.speed import inputs
from benchmarks.speed.cases import (
    ROW_COUNT,
    Call,
    Case,
    build_table_action,
    create_filled_table,
    get_executed_workflow,
    get_failed_execution,
    get_or_create_workflow,
)
from benchmarks.speed.environment import get_webhook_path, wait_until
from n8nwright.generated.versions import NEWEST
from n8nwright.n8n.api.operations import Route
from n8nwright.n8n.requests import build_query_string
from tests.support.management import load_management_spec

CASES = []


def build_rest_request(tool, arguments):
    """Return the method, target and body of the REST request that `tool` sends for `arguments`."""
    release = load_management_spec().operations[tool].releases[NEWEST]
    method, target, query, body = Route(release.key, release.query, release.body).build_request(arguments)
    return method, target + build_query_string(query), body


def case(case_function):
    """Register `case_function`, which is named after its tool and returns a `Call`, with the tool's REST operation."""
    tool = f"n8n_{case_function.__name__}"

    def build_call_with_request(instance, random, *size):
        tool_call = case_function(instance, random, *size)
        tool_call.rest_requests = (build_rest_request(tool, tool_call.arguments),)
        return tool_call

    CASES.append(Case(tool, tool, build_call_with_request))
    return build_call_with_request


build_call = partial(Call, built_in=None)
# For writes whose reply is empty or differs between the servers. A tool error still fails the case.
ANY_REPLY = ""


def create_user(instance):
    """Invite a user with a unique email address, and return the user."""
    return instance.request_public_api("POST", "/users", [{"email": f"{inputs.generate_unique_name()}@example.com"}])[
        0
    ]["user"]


def get_other_project_id(instance):
    """Return the ID of the personal project of a cached second user."""

    def create_project():
        user = create_user(instance)
        return next(
            project["id"]
            for project in instance.request_editor_api("GET", "/projects")
            if project["creatorId"] == user["id"]
        )

    return instance.get_or_create("other project", create_project)


@case
def audit_generate(instance, random):
    n8n_mcp_call = "n8n_audit_instance", {"includeCustomScan": False}
    return build_call({}, "(?i)risk", n8n_mcp=n8n_mcp_call)


@case
def community_packages_list(instance, random):
    return build_call({}, r"\[\]")


def generate_credential_body(random):
    """Return the request body for a new header credential."""
    return {
        "name": inputs.generate_unique_name(),
        "type": "httpHeaderAuth",
        "data": {"name": "X-Token", "value": inputs.generate_word(random)},
    }


def create_credential(instance, random):
    """Create a credential and return its ID."""
    return instance.request_public_api("POST", "/credentials", generate_credential_body(random))["id"]


def get_cached_credential_id(instance, random):
    """Return the ID of the credential that the cases share."""
    return instance.get_or_create("credential", lambda: create_credential(instance, random))


def build_credential_action(action, **arguments):
    """Return the n8n-mcp call that performs `action` on credentials."""
    return "n8n_manage_credentials", {"action": action, **arguments}


@case
def credentials_list(instance, random):
    get_cached_credential_id(instance, random)
    return build_call({"limit": 20}, '"type"', n8n_mcp=build_credential_action("list", limit=20))


@case
def credentials_create(instance, random):
    body = generate_credential_body(random)
    return build_call(body, body["name"], n8n_mcp=build_credential_action("create", **body))


@case
def credentials_schema(instance, random):
    credential_type = random.choice(["slackApi", "postgres", "httpBasicAuth", "githubApi"])
    return build_call(
        {"credentialTypeName": credential_type},
        "properties",
        n8n_mcp=build_credential_action("getSchema", type=credential_type),
    )


@case
def credentials_get(instance, random):
    credential_id = get_cached_credential_id(instance, random)
    return build_call(
        {"credentialId": credential_id}, credential_id, n8n_mcp=build_credential_action("get", id=credential_id)
    )


@case
def credentials_update(instance, random):
    credential_id, name = get_cached_credential_id(instance, random), inputs.generate_unique_name()
    return build_call(
        {"credentialId": credential_id, "name": name},
        name,
        n8n_mcp=build_credential_action("update", id=credential_id, name=name),
    )


@case
def credentials_delete(instance, random):
    credential_id = create_credential(instance, random)
    return build_call(
        {"credentialId": credential_id}, credential_id, n8n_mcp=build_credential_action("delete", id=credential_id)
    )


@case
def credentials_test(instance, random):
    data = {"apiKey": instance.n8n["api_key"], "baseUrl": f"{instance.n8n['url']}/api/v1"}
    body = {"name": inputs.generate_unique_name(), "type": "n8nApi", "data": data}
    return build_call(
        {
            "credentialId": instance.get_or_create(
                "testable", lambda: instance.request_public_api("POST", "/credentials", body)
            )["id"]
        },
        "OK",
    )


@case
def credentials_transfer(instance, random):
    return build_call(
        {"credentialId": create_credential(instance, random), "destinationProjectId": get_other_project_id(instance)},
        ANY_REPLY,
    )


def get_cached_table(instance, random):
    """Return the filled data table that the cases share."""
    return instance.get_or_create("managed table", lambda: create_filled_table(instance, random))


def build_table_call(table, expected, n8n_mcp_action=None, **arguments):
    """Return a call on `table` with `arguments`, whose n8n-mcp equivalent is `n8n_mcp_action`."""
    n8n_mcp_call = n8n_mcp_action and build_table_action(n8n_mcp_action, table, **arguments)
    return build_call({"dataTableId": table["id"], **arguments}, expected, n8n_mcp=n8n_mcp_call)


def generate_row_filter(random):
    """Return a filter that matches one random row."""
    return {"type": "and", "filters": [{"columnName": "id", "condition": "eq", "value": random.randint(1, ROW_COUNT)}]}


@case
def data_tables_list(instance, random):
    get_cached_table(instance, random)
    return build_call({"limit": 20}, "columns", n8n_mcp=build_table_action("listTables", limit=20))


@case
def data_tables_create(instance, random):
    body = {"name": inputs.generate_unique_name(), "columns": inputs.COLUMNS}
    return build_call(body, body["name"], n8n_mcp=build_table_action("createTable", **body))


@case
def data_tables_get(instance, random):
    return build_table_call(get_cached_table(instance, random), "amount", "getTable")


@case
def data_tables_update(instance, random):
    return build_table_call(
        get_cached_table(instance, random), name := inputs.generate_unique_name(), "updateTable", name=name
    )


@case
def data_tables_delete(instance, random):
    return build_table_call(instance.create_table(), ANY_REPLY, "deleteTable")


@case
def data_tables_list_columns(instance, random):
    return build_table_call(get_cached_table(instance, random), "amount")


@case
def data_tables_add_column(instance, random):
    return build_table_call(instance.create_table(), name := inputs.generate_unique_name(), name=name, type="string")


@case
def data_tables_update_column(instance, random):
    table, name = instance.get_or_create("renamed", instance.create_table), inputs.generate_unique_name()
    return build_table_call(table, name, columnId=table["columns"][0]["id"], name=name)


@case
def data_tables_delete_column(instance, random):
    return build_table_call(table := instance.create_table(), ANY_REPLY, columnId=table["columns"][0]["id"])


@case
def data_tables_list_rows(instance, random):
    return build_table_call(get_cached_table(instance, random), rf'"id": ?{ROW_COUNT}\b', "getRows", limit=ROW_COUNT)


@case
def data_tables_insert_rows(instance, random, size=ROW_COUNT):
    table = instance.get_or_create("filled", instance.create_table)
    return build_table_call(table, rf'"inserted\w+": ?{size}\b', "insertRows", data=inputs.generate_rows(random, size))


@case
def data_tables_update_rows(instance, random):
    [row] = inputs.generate_rows(random, 1)
    table = get_cached_table(instance, random)
    return build_table_call(
        table, row["title"], "updateRows", filter=generate_row_filter(random), data=row, returnData=True
    )


@case
def data_tables_upsert_row(instance, random):
    [row] = inputs.generate_rows(random, 1)
    table = get_cached_table(instance, random)
    return build_table_call(
        table, row["title"], "upsertRows", filter=generate_row_filter(random), data=row, returnData=True
    )


@case
def data_tables_delete_rows(instance, random):
    return build_table_call(
        create_filled_table(instance, random),
        "amount",
        "deleteRows",
        filter=generate_row_filter(random),
        returnData=True,
    )


@case
def data_tables_clear_rows(instance, random):
    return build_table_call(create_filled_table(instance, random), rf'"deletedCount": ?{ROW_COUNT}\b')


@case
def discover_get(instance, random):
    return build_call({}, "workflow:read")


def start_execution(instance, workflow, status):
    """Publish and trigger `workflow`, and return the ID of the new execution once it has `status`."""

    def list_execution_ids():
        return {
            execution["id"]
            for execution in instance.request_public_api(
                "GET", f"/executions?workflowId={workflow['id']}&status={status}"
            )["data"]
        }

    previous_ids = list_execution_ids()
    instance.publish_and_trigger(workflow)
    return str(wait_until(lambda: list_execution_ids() - previous_ids).pop())


def start_waiting_execution(instance):
    """Start an execution that waits for an hour, and return the workflow ID and the execution ID."""
    steps = [("wait", 1.1, {"amount": 1, "unit": "hours"})]
    workflow = instance.get_or_create("waiting", lambda: instance.create_workflow(inputs.build_linear_workflow(steps)))
    return workflow["id"], start_execution(instance, workflow, "waiting")


@case
def executions_list(instance, random):
    execution = get_executed_workflow(instance, random)
    arguments = {"workflowId": execution["id"], "limit": 20}
    return build_call(arguments, execution["id"], n8n_mcp=("n8n_executions", {"action": "list", **arguments}))


@case
def executions_get(instance, random):
    execution_id = get_executed_workflow(instance, random)["executionId"]
    n8n_mcp_call = "n8n_executions", {"action": "get", "id": execution_id, "mode": "full"}
    return build_call({"executionId": execution_id, "includeData": True}, "Step 9", n8n_mcp=n8n_mcp_call)


@case
def executions_delete(instance, random):
    execution_id = start_execution(instance, get_executed_workflow(instance, random, 2), "success")
    return build_call(
        {"executionId": execution_id},
        execution_id,
        n8n_mcp=("n8n_executions", {"action": "delete", "id": execution_id}),
    )


@case
def executions_retry(instance, random):
    return build_call({"executionId": get_failed_execution(instance, random)["executionId"]}, '"retry"')


@case
def executions_stop(instance, random):
    return build_call({"executionId": start_waiting_execution(instance)[1]}, "canceled")


@case
def executions_stop_many(instance, random):
    return build_call({"workflowId": start_waiting_execution(instance)[0], "status": ["waiting"]}, r'"stopped": ?[1-9]')


def get_tagged_execution(instance, random):
    """Return the ID and the tags of a cached, tagged execution."""
    tag = instance.get_or_create(
        "run tag",
        lambda: instance.request_editor_api("POST", "/annotation-tags", {"name": inputs.generate_unique_name()}),
    )
    execution_id, tags = get_executed_workflow(instance, random)["executionId"], [{"id": tag["id"]}]
    instance.get_or_create(
        "tagged run", lambda: instance.request_public_api("PUT", f"/executions/{execution_id}/tags", tags)
    )
    return execution_id, tags


@case
def executions_get_tags(instance, random):
    execution_id, tags = get_tagged_execution(instance, random)
    return build_call({"executionId": execution_id}, tags[0]["id"])


@case
def executions_set_tags(instance, random):
    execution_id, tags = get_tagged_execution(instance, random)
    return build_call({"executionId": execution_id, "tags": tags}, tags[0]["id"])


@case
def insights_summary(instance, random):
    return build_call({}, "failureRate")


@case
def roles_list(instance, random):
    return build_call({}, "global:owner")


@case
def roles_get(instance, random):
    return build_call({"roleSlug": "global:member"}, "systemRole")


@case
def settings_get_otel(instance, random):
    return build_call({}, "exporterEndpoint")


@case
def settings_update_otel(instance, random):
    settings = instance.request_public_api("GET", "/settings/otel") | {
        "exporterServiceName": inputs.generate_unique_name()
    }
    return build_call(settings, settings["exporterServiceName"], only="all")


@case
def settings_test_otel(instance, random):
    collector = get_webhook_path(get_executed_workflow(instance, random, 4))
    exporter_settings = {
        "exporterEndpoint": instance.n8n["url"],
        "exporterTracingPath": collector,
        "exporterHeaders": "",
    }
    return build_call(
        {**exporter_settings, "exporterServiceName": "bench", "startupConnectivityTimeoutMs": 5_000}, "success"
    )


def create_tag(instance):
    """Create a tag and return its ID."""
    return instance.request_public_api("POST", "/tags", {"name": inputs.generate_unique_name()})["id"]


def get_cached_tag_id(instance):
    """Return the ID of the tag that the cases share."""
    return instance.get_or_create("tag", lambda: create_tag(instance))


@case
def tags_list(instance, random):
    get_cached_tag_id(instance)
    return build_call({}, '"name"', n8n_mcp=("n8n_list_catalog", {"kind": "tags"}))


@case
def tags_create(instance, random):
    return build_call({"name": (name := inputs.generate_unique_name())}, name)


@case
def tags_get(instance, random):
    return build_call({"tagId": get_cached_tag_id(instance)}, get_cached_tag_id(instance))


@case
def tags_update(instance, random):
    return build_call({"tagId": get_cached_tag_id(instance), "name": (name := inputs.generate_unique_name())}, name)


@case
def tags_delete(instance, random):
    return build_call({"tagId": (tag_id := create_tag(instance))}, tag_id)


@case
def test_runs_list(instance, random):
    arguments = {"workflowId": get_or_create_workflow(instance, random, 10)["id"]}
    return build_call(arguments, r"\[\]", n8n_mcp=("n8n_evaluations", {"action": "list_runs", **arguments}))


@case
def users_list(instance, random):
    return build_call({"limit": 20}, "@")


@case
def users_get(instance, random):
    return build_call({"userId": instance.n8n["email"]}, re.escape(instance.n8n["email"]))


@case
def users_delete(instance, random):
    return build_call({"userId": create_user(instance)["id"]}, ANY_REPLY)


@case
def users_invite(instance, random):
    return build_call({"users": [{"email": f"{(name := inputs.generate_unique_name())}@example.com"}]}, name)


def build_workflow_call(workflow, expected=None, n8n_mcp_call=None, **arguments):
    """Return a call on `workflow` with `arguments`. `expected` defaults to the workflow ID."""
    n8n_mcp_call = n8n_mcp_call and (n8n_mcp_call[0], {"id": workflow["id"], **n8n_mcp_call[1]})
    return build_call(
        {"workflowId": workflow["id"], **arguments},
        workflow["id"] if expected is None else expected,
        n8n_mcp=n8n_mcp_call,
    )


def create_workflow(instance, random):
    """Create and return a 10-node workflow without side effects."""
    return instance.create_workflow(inputs.generate_workflow(random, 10, inputs.SIDE_EFFECT_FREE_STEPS))


def build_partial_update(operation_type):
    """Return the n8n-mcp call that applies one operation of `operation_type`."""
    return "n8n_update_partial_workflow", {"operations": [{"type": operation_type}]}


@case
def workflows_list(instance, random):
    get_or_create_workflow(instance, random, 10)
    return build_call({"limit": 20}, "Bench", n8n_mcp=("n8n_list_workflows", {"limit": 20}))


@case
def workflows_create(instance, random, size=10):
    workflow = inputs.generate_workflow(random, size)
    return build_call(workflow, workflow["name"], n8n_mcp=("n8n_create_workflow", workflow))


@case
def workflows_get(instance, random, size=10):
    return build_workflow_call(get_or_create_workflow(instance, random, size), "Step 9", ("n8n_get_workflow", {}))


@case
def workflows_update(instance, random, size=13):
    workflow = get_or_create_workflow(instance, random, size)
    workflow["nodes"][1]["parameters"] = inputs.generate_set_step(random)[2]
    workflow["nodes"][1]["notes"] = inputs.generate_unique_name()
    graph = {key: workflow[key] for key in ("name", "nodes", "connections", "settings")}
    return build_workflow_call(workflow, None, ("n8n_update_full_workflow", graph), **graph)


@case
def workflows_delete(instance, random):
    return build_workflow_call(create_workflow(instance, random), None, ("n8n_delete_workflow", {}))


@case
def workflows_publish(instance, random):
    return build_workflow_call(create_workflow(instance, random), None, build_partial_update("activateWorkflow"))


@case
def workflows_unpublish(instance, random):
    return build_workflow_call(
        instance.create_and_execute(inputs.generate_workflow(random, 2, inputs.SIDE_EFFECT_FREE_STEPS)),
        None,
        build_partial_update("deactivateWorkflow"),
    )


@case
def workflows_archive(instance, random):
    return build_workflow_call(create_workflow(instance, random))


@case
def workflows_unarchive(instance, random):
    return build_workflow_call(
        instance.request_public_api("POST", f"/workflows/{create_workflow(instance, random)['id']}/archive")
    )


@case
def workflows_history(instance, random):
    return build_workflow_call(workflow := get_or_create_workflow(instance, random, 11), workflow["versionId"])


@case
def workflows_get_version(instance, random):
    return build_workflow_call(
        workflow := get_or_create_workflow(instance, random, 11), "Step 9", versionId=workflow["firstVersionId"]
    )


def get_tagged_workflow(instance, random):
    """Return a cached, tagged workflow and its tags."""
    workflow, tags = get_or_create_workflow(instance, random, 11), [{"id": get_cached_tag_id(instance)}]
    instance.get_or_create(
        "tagged workflow", lambda: instance.request_public_api("PUT", f"/workflows/{workflow['id']}/tags", tags)
    )
    return workflow, tags


@case
def workflows_get_tags(instance, random):
    return build_workflow_call(get_tagged_workflow(instance, random)[0], get_cached_tag_id(instance))


@case
def workflows_set_tags(instance, random):
    workflow, tags = get_tagged_workflow(instance, random)
    return build_workflow_call(workflow, get_cached_tag_id(instance), tags=tags)


@case
def workflows_transfer(instance, random):
    return build_workflow_call(
        create_workflow(instance, random), ANY_REPLY, destinationProjectId=get_other_project_id(instance)
    )
