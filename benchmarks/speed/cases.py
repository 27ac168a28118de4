"""Benchmark cases: a call of each default tool, with the equivalent call on the other servers.

A case function runs before each timed call and is not timed. It gets the same random numbers for every server. Unless
its decorator sets `name`, it is named after the tool that it measures.
"""

import json
import time
from dataclasses import dataclass
from functools import partial

from benchmarks.speed import inputs, servers
from benchmarks.speed.environment import get_webhook_path
from n8nwright.domain.sdk.code_generator import generate_program

SAME_ARGUMENTS = object()
ROW_COUNT = 100


@dataclass
class Call:
    """The arguments of a tool call, its expected reply, and its equivalents on the other servers."""

    arguments: dict
    # A pattern that every server's reply must match.
    expected: str
    # The built-in server's arguments, if they differ from n8nwright's. None if it has no such tool.
    built_in: object = SAME_ARGUMENTS
    # The name and arguments of the equivalent n8n-mcp tool.
    n8n_mcp: tuple | None = None
    # The minimal equivalent REST requests, as (method, target, body).
    rest_requests: tuple = ()
    # "login" or "all", if the call needs a server that is configured as in that column.
    only: str | None = None
    # The resource that the servers read instead of calling a tool.
    resource_uri: str | None = None
    # The arguments that the CLI gets instead of `call`, and the exit code that it must return.
    command: tuple = ()
    exit_code: int = 0


@dataclass
class Case:
    """A table row: a tool, a label, and the function `make` that returns a `Call`."""

    tool: str
    label: str
    make: object
    size: int | None = None
    skipped_columns: tuple = ()
    # False if a smaller size of the same case has already loaded the servers' code.
    needs_warm_up: bool = True


OFFLINE_CASES, CASES = [], []
BUILT_IN_NAMES = {
    "get_sdk_reference": "get_workflow_sdk_reference",
    "get_execution": "get_workflow_execution",
    "search_executions": "search_workflow_executions",
    "prepare_test_pin_data": "prepare_workflow_pin_data",
}


def register_case(cases, *sizes, name=None, unit="nodes", skipped_columns=()):
    """Return a decorator that appends a case function to `cases`, once for each of `sizes`.

    The first word of `name` is the tool. It defaults to the function's name.
    """

    def register(make):
        label = name or make.__name__
        tool = label.split()[0].rstrip(",")
        for size in sizes:
            sized_label = f"{label}, {size:,} {unit.removesuffix('s' * (size == 1))}"
            cases.append(Case(tool, sized_label, partial(make, size=size), size, skipped_columns, size == sizes[0]))
        if not sizes:
            cases.append(Case(tool, label, make, None, skipped_columns))
        return make

    return register


case, offline_case = partial(register_case, CASES), partial(register_case, OFFLINE_CASES)


def build_get_requests(target):
    """Return a `Call.rest_requests` value with one GET request."""
    return (("GET", target, None),)


def build_post_requests(target, body=None):
    """Return a `Call.rest_requests` value with one POST request."""
    return (("POST", target, body),)


def get_or_create_workflow(instance, random, size):
    """Return the cached workflow of `size` nodes. It has two versions, and `firstVersionId` identifies the first."""

    def create_versions():
        first = instance.create_workflow(inputs.generate_workflow(random, size))
        first["nodes"][1]["parameters"] = inputs.generate_set_step(random)[2]
        return {**instance.save_workflow(first), "firstVersionId": first["versionId"]}

    return instance.get_or_create(("workflow", size), create_versions)


def get_executed_workflow(instance, random, size=10):
    """Return the cached workflow of `size` nodes with a successful execution, identified by `executionId`."""
    return instance.get_or_create(
        ("run", size),
        lambda: instance.create_and_execute(inputs.generate_workflow(random, size, inputs.SIDE_EFFECT_FREE_STEPS)),
    )


def get_large_execution(instance, item_count):
    """Return the cached workflow whose execution has `item_count` items."""
    return instance.get_or_create(
        ("bulky", item_count), lambda: instance.create_and_execute(inputs.build_large_output_workflow(item_count))
    )


def get_failed_execution(instance, random):
    """Return the cached workflow whose execution failed."""
    return instance.get_or_create(
        "failed", lambda: instance.create_and_execute(inputs.generate_failing_workflow(random))
    )


def get_execution_ids(execution):
    """Return the `workflowId` and `executionId` arguments for `execution`."""
    return {"workflowId": execution["id"], "executionId": execution["executionId"]}


def create_filled_table(instance, random):
    """Create and return a data table with `ROW_COUNT` rows."""
    table = instance.create_table()
    instance.request_public_api(
        "POST", f"/data-tables/{table['id']}/rows", {"data": inputs.generate_rows(random, ROW_COUNT)}
    )
    return table


def get_table_ids(table):
    """Return the `dataTableId` and `projectId` arguments for `table`."""
    return {"dataTableId": table["id"], "projectId": table["projectId"]}


def build_table_action(action, table=None, **arguments):
    """Return the n8n-mcp call that performs `action` on `table`."""
    return "n8n_manage_datatable", {"action": action, **({"tableId": table["id"]} if table else {}), **arguments}


@offline_case()
def search_nodes(instance, random):
    query, expected = random.choice(list(inputs.SEARCHES.items()))
    return Call({"queries": [query]}, expected, n8n_mcp=("search_nodes", {"query": query}))


@case(8, unit="queries", name="search_nodes")
def search_many_nodes(instance, random, size):
    queries = random.sample(list(inputs.SEARCHES), size)
    return Call({"queries": queries}, inputs.SEARCHES[queries[-1]])


@offline_case()
def get_node_types(instance, random):
    type_request = random.choice(inputs.NODE_TYPES)
    name = type_request["nodeId"]
    return Call({"nodeIds": [type_request]}, name.split(".")[1], n8n_mcp=("get_node", {"nodeType": name}))


@case(8, name="get_node_types")
def get_many_node_types(instance, random, size):
    type_requests = random.sample(inputs.NODE_TYPES, size)
    return Call({"nodeIds": type_requests}, type_requests[-1]["nodeId"].split(".")[1])


@offline_case(1, 50)
def validate_node_config(instance, random, size):
    nodes = [inputs.build_node("Node", *random.choice(inputs.MIXED_STEPS)(random)) for _ in range(size)]
    configs = [{key: node[key] for key in ("type", "typeVersion", "parameters")} for node in nodes]
    single = "validate_node", {"nodeType": nodes[0]["type"], "config": nodes[0]["parameters"]}
    return Call({"nodes": configs}, r'"valid": ?true', n8n_mcp=single if size == 1 else None)


@offline_case(10, 200)
def validate_workflow(instance, random, size):
    workflow = inputs.generate_workflow(random, size)
    n8n_mcp_call = "validate_workflow", {"workflow": workflow}
    return Call({"code": generate_program(workflow)}, r'"valid": ?true', n8n_mcp=n8n_mcp_call)


@case()
def get_sdk_reference(instance, random):
    return Call({"section": random.choice(["patterns", "expressions", "rules"])}, r"expr|node")


@case()
def get_workflow_best_practices(instance, random):
    return Call({"technique": random.choice(["scheduling", "chatbot", "triage"])}, "(?i)trigger|node")


@case(10, 200)
def get_workflow_details(instance, random, size):
    workflow_id = get_or_create_workflow(instance, random, size)["id"]
    n8n_mcp_call = "n8n_get_workflow", {"id": workflow_id}
    return Call(
        {"workflowId": workflow_id},
        "Step 9",
        n8n_mcp=n8n_mcp_call,
        rest_requests=build_get_requests(f"/workflows/{workflow_id}"),
    )


@case(10, 200)
def create_workflow_from_code(instance, random, size):
    workflow = inputs.generate_workflow(random, size)
    n8n_mcp_call, rest_requests = ("n8n_create_workflow", workflow), build_post_requests("/workflows", workflow)
    return Call(
        {"code": generate_program(workflow), "name": workflow["name"]},
        workflow["name"],
        n8n_mcp=n8n_mcp_call,
        rest_requests=rest_requests,
    )


@case(10, 200)
def update_workflow(instance, random, size):
    workflow, value = get_or_create_workflow(instance, random, size), inputs.generate_unique_name()
    parameters = workflow["nodes"][1]["parameters"]
    parameters["assignments"]["assignments"][0]["value"] = value
    edit = {"type": "updateNodeParameters", "nodeName": "Step 1", "parameters": parameters}
    n8n_mcp_edit = {"type": "updateNode", "nodeName": "Step 1", "updates": {"parameters": parameters}}
    target, body = f"/workflows/{workflow['id']}", {key: workflow[key] for key in inputs.build_linear_workflow([])}
    return Call(
        {"workflowId": workflow["id"], "operations": [edit]},
        workflow["id"],
        n8n_mcp=("n8n_update_partial_workflow", {"id": workflow["id"], "operations": [n8n_mcp_edit]}),
        rest_requests=(*build_get_requests(target), ("PUT", target, body)),
    )


@case()
def get_workflow_history(instance, random):
    workflow = get_or_create_workflow(instance, random, 11)
    rest_requests = build_get_requests(f"/workflows/{workflow['id']}/history")
    return Call({"workflowId": workflow["id"]}, workflow["versionId"], rest_requests=rest_requests)


@case(11, 201)
def get_workflow_versions_diff(instance, random, size):
    workflow = get_or_create_workflow(instance, random, size)
    versions = {"fromVersionId": workflow["firstVersionId"], "toVersionId": workflow["versionId"]}
    return Call({"workflowId": workflow["id"], **versions}, "Step 1")


@case()
def restore_workflow_version(instance, random):
    workflow = get_or_create_workflow(instance, random, 12)
    instance.save_workflow(workflow)
    return Call({"workflowId": workflow["id"], "versionId": workflow["firstVersionId"]}, workflow["id"])


def build_state_change_call(workflow, action, n8n_mcp_operation=None):
    """Return the call that performs the REST `action` (activate, deactivate or archive) on `workflow`."""
    operations = [{"type": n8n_mcp_operation}]
    n8n_mcp_call = "n8n_update_partial_workflow", {"id": workflow["id"], "operations": operations}
    rest_requests = build_post_requests(f"/workflows/{workflow['id']}/{action}")
    return Call(
        {"workflowId": workflow["id"]},
        workflow["id"],
        n8n_mcp=n8n_mcp_call if n8n_mcp_operation else None,
        rest_requests=rest_requests,
    )


@case()
def publish_workflow(instance, random):
    return build_state_change_call(
        instance.create_workflow(inputs.generate_workflow(random, 10, inputs.SIDE_EFFECT_FREE_STEPS)),
        "activate",
        "activateWorkflow",
    )


@case()
def unpublish_workflow(instance, random):
    return build_state_change_call(
        instance.create_and_execute(inputs.generate_workflow(random, 2, inputs.SIDE_EFFECT_FREE_STEPS)),
        "deactivate",
        "deactivateWorkflow",
    )


@case()
def archive_workflow(instance, random):
    return build_state_change_call(instance.create_workflow(inputs.generate_workflow(random, 10)), "archive")


@case()
def execute_workflow(instance, random):
    workflow, body = get_executed_workflow(instance, random, 3), {"note": inputs.generate_sentence(random)}
    # Every server responds before the execution ends, which would slow down the next server's call.
    time.sleep(0.2)
    webhook_inputs = {"webhookData": {"method": "POST", "body": body}}
    arguments = {"workflowId": workflow["id"], "executionMode": "production", "inputs": webhook_inputs}
    return Call(
        arguments,
        "started",
        built_in={**arguments, "triggerNodeName": "Start"},
        n8n_mcp=("n8n_test_workflow", {"workflowId": workflow["id"], "data": body}),
        rest_requests=build_post_requests(get_webhook_path(workflow), body),
    )


@case()
def prepare_test_pin_data(instance, random):
    return Call({"workflowId": get_executed_workflow(instance, random)["id"]}, "Start")


@case()
def test_workflow(instance, random):
    workflow_id = get_executed_workflow(instance, random)["id"]
    instance.wait_until_copies_deleted(workflow_id)
    pin_data = {"Start": [{"json": {"body": {"note": inputs.generate_sentence(random)}}}]}
    return Call({"workflowId": workflow_id, "pinData": pin_data}, r'"status": ?"success"')


def build_execution_call(execution, expected):
    """Return the call that reads `execution` with its data."""
    n8n_mcp_call = "n8n_executions", {"action": "get", "id": execution["executionId"], "mode": "summary"}
    rest_requests = build_get_requests(f"/executions/{execution['executionId']}?includeData=true")
    arguments = {**get_execution_ids(execution), "includeData": True, "truncateData": 2}
    return Call(arguments, expected, n8n_mcp=n8n_mcp_call, rest_requests=rest_requests)


@case(10)
def get_execution(instance, random, size):
    return build_execution_call(get_executed_workflow(instance, random, size), "Step 9")


@case(1_000, unit="items", name="get_execution")
def get_execution_with_many_items(instance, random, size):
    return build_execution_call(get_large_execution(instance, size), "user1@example")


@case(name="search_executions, one workflow")
def search_executions(instance, random):
    execution = get_executed_workflow(instance, random)
    arguments = {"workflowId": execution["id"], "limit": 20}
    n8n_mcp_call = "n8n_executions", {"action": "list", **arguments}
    return Call(
        arguments,
        execution["id"],
        n8n_mcp=n8n_mcp_call,
        rest_requests=build_get_requests(f"/executions?workflowId={execution['id']}&limit=20"),
    )


@case(name="search_executions, all workflows")
def search_all_executions(instance, random):
    for size in range(2, 7):
        get_executed_workflow(instance, random, size)
    n8n_mcp_call = "n8n_executions", {"action": "list", "limit": 20}
    return Call(
        {"limit": 20}, "success", n8n_mcp=n8n_mcp_call, rest_requests=build_get_requests("/executions?limit=20")
    )


@case()
def diagnose_execution(instance, random):
    execution_id = get_failed_execution(instance, random)["executionId"]
    n8n_mcp_call = "n8n_executions", {"action": "get", "id": execution_id, "mode": "error"}
    rest_requests = build_get_requests(f"/executions/{execution_id}?includeData=true")
    return Call(
        {"executionId": execution_id}, "Out of stock", built_in=None, n8n_mcp=n8n_mcp_call, rest_requests=rest_requests
    )


@case()
def summarize_executions(instance, random):
    execution = get_failed_execution(instance, random)
    return Call({"workflowId": execution["id"]}, "Out of stock", built_in=None)


@case()
def explore_node_resources(instance, random):
    table = instance.get_or_create("explored", instance.create_table)
    arguments = {"nodeType": "n8n-nodes-base.dataTable", "methodName": "dataTableId", "filter": table["name"]}
    # The built-in server's tool requires a credential, and therefore an external service.
    return Call(arguments, table["id"], built_in=None, only="login")


def generate_server_arguments(random):
    """Return the `create_mcp_server` arguments for a server with three tools."""
    amount_argument = {"key": "amount", "type": "number"}
    tools = [
        {
            "name": name,
            "description": inputs.generate_sentence(random),
            "arguments": [amount_argument],
            "code": "return query.amount * 2",
        }
        for name in ("double", inputs.generate_word(random), inputs.generate_word(random))
    ]
    return {"name": f"Bench {inputs.generate_unique_name()}", "path": inputs.generate_unique_name(), "tools": tools}


def get_published_server(instance, random):
    """Return the `workflowId` argument of the cached, published MCP server workflow."""

    def publish_server():
        command = servers.CliRunner(servers.build_environment(instance))
        return json.loads(command.call("create_mcp_server", {**generate_server_arguments(random), "publish": True}))

    return {"workflowId": instance.get_or_create("served", publish_server)["workflowId"]}


@case()
def create_mcp_server(instance, random):
    return Call(generate_server_arguments(random), "double", built_in=None)


@case()
def check_mcp_server(instance, random):
    return Call(get_published_server(instance, random), r'"ok": ?true', built_in=None)


@case()
def call_mcp_tool(instance, random):
    amount = random.randrange(10**6)
    arguments = {**get_published_server(instance, random), "tool": "double", "arguments": {"amount": amount}}
    return Call(arguments, str(amount * 2), built_in=None)


@case()
def search_projects(instance, random):
    return Call({}, instance.project_id)


@case()
def search_folders(instance, random):
    return Call({"projectId": instance.project_id}, "count", built_in=None)


@case()
def list_credentials(instance, random):
    def create_credentials():
        secret = {"name": "X-Token", "value": inputs.generate_unique_name()}
        bodies = [
            {"name": inputs.generate_sentence(random, 2), "type": "httpHeaderAuth", "data": secret} for _ in range(10)
        ]
        return [instance.request_public_api("POST", "/credentials", body) for body in bodies]

    n8n_mcp_call = "n8n_manage_credentials", {"action": "list"}
    return Call(
        {},
        instance.get_or_create("credentials", create_credentials)[0]["id"],
        n8n_mcp=n8n_mcp_call,
        rest_requests=build_get_requests("/credentials"),
    )


@case()
def create_credential(instance, random):
    arguments = {"type": random.choice(["slackApi", "postgres", "githubApi"]), "name": inputs.generate_unique_name()}
    return Call(arguments, "/credentials/", built_in=None)


@case()
def search_data_tables(instance, random):
    table = instance.get_or_create("tables", lambda: [instance.create_table() for _ in range(10)])[-1]
    return Call(
        {}, table["id"], n8n_mcp=build_table_action("listTables"), rest_requests=build_get_requests("/data-tables")
    )


@case()
def create_data_table(instance, random):
    body = {"name": inputs.generate_unique_name(), "columns": inputs.COLUMNS}
    n8n_mcp_call, rest_requests = build_table_action("createTable", **body), build_post_requests("/data-tables", body)
    return Call(
        {**body, "projectId": instance.project_id}, body["name"], n8n_mcp=n8n_mcp_call, rest_requests=rest_requests
    )


@case()
def rename_data_table(instance, random):
    table, name = instance.get_or_create("renamed", instance.create_table), inputs.generate_unique_name()
    n8n_mcp_call, rest_requests = (
        build_table_action("updateTable", table, name=name),
        [("PATCH", f"/data-tables/{table['id']}", {"name": name})],
    )
    return Call(
        {**get_table_ids(table), "name": name}, f"{name}|success", n8n_mcp=n8n_mcp_call, rest_requests=rest_requests
    )


@case()
def add_data_table_column(instance, random):
    table, column = instance.create_table(), {"name": inputs.generate_unique_name(), "type": "string"}
    return Call(
        get_table_ids(table) | column,
        column["name"],
        rest_requests=build_post_requests(f"/data-tables/{table['id']}/columns", column),
    )


@case()
def rename_data_table_column(instance, random):
    table, name = instance.get_or_create("renamed", instance.create_table), inputs.generate_unique_name()
    column_id = table["columns"][0]["id"]
    rest_requests = [("PATCH", f"/data-tables/{table['id']}/columns/{column_id}", {"name": name})]
    return Call({**get_table_ids(table), "columnId": column_id, "name": name}, name, rest_requests=rest_requests)


@case()
def delete_data_table_column(instance, random):
    table = instance.create_table()
    column_id = table["columns"][0]["id"]
    rest_requests = [("DELETE", f"/data-tables/{table['id']}/columns/{column_id}", None)]
    return Call({**get_table_ids(table), "columnId": column_id}, "success|^$", rest_requests=rest_requests)


@case(1, 1_000, unit="rows")
def add_data_table_rows(instance, random, size):
    table, rows = instance.get_or_create("filled", instance.create_table), inputs.generate_rows(random, size)
    n8n_mcp_call = build_table_action("insertRows", table, data=rows)
    rest_requests = build_post_requests(f"/data-tables/{table['id']}/rows", {"data": rows, "returnType": "count"})
    return Call(
        {**get_table_ids(table), "rows": rows},
        rf'"inserted\w+": ?{size}\b',
        n8n_mcp=n8n_mcp_call,
        rest_requests=rest_requests,
    )


@case(1, 100, unit="rows")
def get_data_table_rows(instance, random, size):
    table = instance.get_or_create("read", lambda: create_filled_table(instance, random))
    n8n_mcp_call, rest_requests = (
        build_table_action("getRows", table, limit=size),
        build_get_requests(f"/data-tables/{table['id']}/rows?limit={size}"),
    )
    return Call(
        {**get_table_ids(table), "limit": size}, rf'"id": ?{size}\b', n8n_mcp=n8n_mcp_call, rest_requests=rest_requests
    )
