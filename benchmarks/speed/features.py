"""Time the tool options, resources and commands that the other servers lack, each on a small and a large input."""

import json
import shutil
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace

import httpx

from benchmarks.speed import inputs, servers
from benchmarks.speed.cases import (
    Call,
    get_data_table_rows,
    get_executed_workflow,
    get_execution_ids,
    get_large_execution,
    get_or_create_workflow,
    register_case,
)
from benchmarks.speed.environment import get_webhook_path, wait_until
from benchmarks.speed.profiles import collect_profiles
from benchmarks.speed.timing import TRANSPORT_COLUMNS, print_table
from n8nwright.domain.sdk.base_line import build_code_base, format_base_line
from n8nwright.domain.sdk.code_generator import generate_program
from tests.support.rest_client import RestClient
from tests.support.servers.order_service import OrderScenario
from tests.support.servers.proxy import respond_with, start_proxy

CASES, COMMAND_CASES = [], []
case, command_case = partial(register_case, CASES), partial(register_case, COMMAND_CASES)
_NODE_COUNTS = (10, 200)
# n8n's time to execute a node dominates the calls that run a workflow.
_EXECUTED_NODE_COUNTS = (5, 50)


def run_benchmark(instance, options):
    """Print the tables of the features and of the commands."""
    with ExitStack() as stack:
        service, library = stack.enter_context(start_proxy()), stack.enter_context(start_proxy())
        service.add_rule(None, "", respond_with(200, json={"id": 1}), times=None)
        scenario = OrderScenario(RestClient(SimpleNamespace(**instance.n8n)), stack.enter_context(start_proxy()))
        instance.get_or_create("mocks", lambda: SimpleNamespace(service=service, library=library, orders=scenario))
        instance.variables["N8NWRIGHT_TEMPLATES_URL"] = library.url
        running_servers = servers.start_transports(stack, instance, "--toolsets", "default,templates")
        profile = stack.enter_context(collect_profiles("Profiles of features", instance, options))
        print_table("Features (ms)", CASES, TRANSPORT_COLUMNS, instance, running_servers, options, profile)
        print_table("Commands (ms)", COMMAND_CASES, ["CLI"], instance, running_servers, options)


def get_mocks(instance):
    """Return the loopback servers that `run_benchmark` started: `service`, `library` and `orders`."""
    return instance.get_or_create("mocks", None)


def generate_calling_workflow(instance, random, size):
    """Return a workflow of `size` nodes in which every second node posts to the mock service."""
    generate_request = partial(inputs.generate_post_step, url=get_mocks(instance).service.url)
    return inputs.generate_alternating_workflow(random, size, (inputs.generate_set_step, generate_request))


def get_calling_draft(instance, random, size):
    """Return the cached, unpublished workflow of `size` nodes that posts to the mock service."""
    workflow = instance.get_or_create(
        ("calling", size), lambda: instance.create_workflow(generate_calling_workflow(instance, random, size))
    )
    instance.wait_until_copies_deleted(workflow["id"])
    return workflow


def create_executions(instance, workflow, count):
    """Create and publish `workflow`, and return it with `executionId` once it has `count` successful executions."""
    published = instance.create_and_execute(workflow)
    for index in range(count - 1):
        instance.send("POST", get_webhook_path(published), {"order": index})
    target = f"/executions?workflowId={published['id']}&status=success&limit=250"
    wait_until(lambda: len(instance.request_public_api("GET", target)["data"]) == count)
    return published


def save_draft(instance, workflow):
    """Save the nodes of the published `workflow` as its draft."""
    instance.request_editor_api("PATCH", f"/workflows/{workflow['id']}", {"nodes": workflow["nodes"]})


def publish_with_draft(instance, workflow):
    """Create and publish `workflow`, save a pending draft beside it, and return its ID."""
    stored = instance.create_workflow(workflow)
    instance.request_public_api("POST", f"/workflows/{stored['id']}/activate")
    stored["nodes"][-1]["notes"] = "Pending"
    save_draft(instance, stored)
    return stored["id"]


def build_draft_arguments(instance, random, size):
    """Return the `execute_workflow` arguments that run a draft of `size` nodes to its end."""
    return {
        "workflowId": get_calling_draft(instance, random, size)["id"],
        "executionMode": "manual",
        "inputs": {"webhookData": {"body": {"note": inputs.generate_sentence(random)}}},
        "wait": True,
    }


@case(*_EXECUTED_NODE_COUNTS, name="test_workflow with mocks and effects")
def run_test_with_mocks(instance, random, size):
    workflow = get_calling_draft(instance, random, size)
    mocks = {node["name"]: [{"items": [{"note": inputs.generate_word(random)}]}] for node in workflow["nodes"][::2]}
    return Call({"workflowId": workflow["id"], "mocks": mocks}, r'(?s)"status": ?"success".*"effects"')


@case(2, 20, name="test_workflow with cases", unit="cases")
def run_test_with_cases(instance, random, size):
    workflow = get_calling_draft(instance, random, 5)
    trigger_name = workflow["nodes"][0]["name"]
    mocks = [{trigger_name: [{"items": [{"note": inputs.generate_word(random)}]}]} for _ in range(size)]
    return Call({"workflowId": workflow["id"], "cases": mocks}, rf'(?s)"status": ?"success"(?:.*?"lastNode"){{{size}}}')


@case(2, 20, name="update_workflow with test", unit="cases")
def update_and_test_workflow(instance, random, size):
    arguments = run_test_with_cases(instance, random, size).arguments
    operation = {"type": "setNodePosition", "nodeName": "Step 1", "position": [random.randrange(9_999), 0]}
    edit = {"workflowId": arguments["workflowId"], "operations": [operation], "test": {"cases": arguments["cases"]}}
    return Call(edit, rf"cases\[{size - 1}\]: success")


@case(1, 10, name="test_workflow with replay", unit="executions")
def replay_executions(instance, random, size):
    def record_and_edit():
        workflow = create_executions(instance, generate_calling_workflow(instance, random, 5), size)
        workflow["nodes"][2]["parameters"]["url"] += "/v2"
        save_draft(instance, workflow)
        return workflow["id"]

    workflow_id = instance.get_or_create(("replayed", size), record_and_edit)
    instance.wait_until_copies_deleted(workflow_id)
    return Call({"workflowId": workflow_id, "replay": {"last": size}}, rf'"changedCount": ?{size}\b')


@case(*_EXECUTED_NODE_COUNTS, name="test_workflow with hotfix")
def run_test_with_hotfix(instance, random, size):
    workflow_id = instance.get_or_create(
        ("hotfix test", size), lambda: publish_with_draft(instance, generate_calling_workflow(instance, random, size))
    )
    path = inputs.generate_unique_name().replace(" ", "-")
    instance.wait_until_copies_deleted(workflow_id)
    url = f"{get_mocks(instance).service.url}/{path}"
    hotfix = [{"type": "setNodeParameter", "nodeName": "Step 2", "path": "/url", "value": url}]
    return Call({"workflowId": workflow_id, "hotfix": hotfix}, rf'(?s)"status": ?"success".*"effects".*/{path}')


@case(*_EXECUTED_NODE_COUNTS, name="execute_workflow of a draft")
def execute_draft(instance, random, size):
    return Call(build_draft_arguments(instance, random, size), r'"status": ?"success"')


@case(*_EXECUTED_NODE_COUNTS, name="execute_workflow with mockWrites")
def execute_with_mock_writes(instance, random, size):
    arguments = {**build_draft_arguments(instance, random, size), "mockWrites": True}
    return Call(arguments, r'(?s)"status": ?"success".*"effects"')


@case(2, 10, name="execute_workflow with cases as an outline", unit="cases")
def execute_cases(instance, random, size):
    arguments = build_draft_arguments(instance, random, 5)
    cases = [arguments.pop("inputs")] * size
    return Call({**arguments, "mockWrites": True, "cases": cases, "view": "outline"}, rf"cases\[{size - 1}\]: success")


@case(*_EXECUTED_NODE_COUNTS, name="execute_workflow with code")
def execute_code(instance, random, size):
    code = generate_program(generate_calling_workflow(instance, random, size))
    return Call({"code": code, "inputs": {"webhookData": {"body": {"note": "once"}}}}, r'"status": ?"success"')


@case(1, 10, name="create_mcp_server with workflowCode", unit="tools")
def create_server_with_workflow_code(instance, random, size):
    code = (
        "const done = node({type: 'n8n-nodes-base.noOp', version: 1, config: {name: 'Done'}});\n"
        "export default workflow('id', 'Tool').add(input).to(done);"
    )
    tools = [
        {"name": f"tool_{index}", "description": inputs.generate_sentence(random), "workflowCode": code}
        for index in range(size)
    ]
    name = inputs.generate_unique_name()
    arguments = {"name": name, "path": name.replace(" ", "-"), "tools": tools, "view": "outline"}
    return Call(arguments, rf"tool_{size - 1}\(\) workflow")


@case(1, 100, name="get_data_table_rows as an outline", unit="rows")
def get_row_outline(instance, random, size):
    arguments = get_data_table_rows(instance, random, size).arguments
    return Call({**arguments, "view": "outline"}, rf"\\n{size},")


@case(1, 10, unit="executions")
def retry_executions(instance, random, size, **options):
    scenario = get_mocks(instance).orders
    # The scenario fails only its newest workflow, so each row needs its own.
    workflow_id = instance.get_or_create(("retried", size, *options), scenario.create_workflow)
    arguments = {"workflowId": workflow_id, "errorText": "503", "maxPerMinute": 6_000, **options}
    scenario.create_failures(random.sample(range(10**6), size))
    return Call(arguments, rf'"recovered": ?{size}\b')


@case(1, 10, name="retry_executions with fromTrigger", unit="executions")
def retry_from_trigger(instance, random, size):
    return retry_executions(instance, random, size, fromTrigger=True)


@case(1, 10, name="retry_executions with displaceDraft", unit="executions")
def retry_beside_draft(instance, random, size):
    scenario = get_mocks(instance).orders
    workflow_id = scenario.create_workflow()
    scenario.create_failures(random.sample(range(10**6), size))
    scenario.save_path("/fix")
    scenario.publish_draft()
    scenario.save_path("/draft")
    arguments = {"workflowId": workflow_id, "displaceDraft": True, "maxPerMinute": 6_000}
    return Call(arguments, rf'(?s)"recovered": ?{size}\b.*draft is restored')


@case(*_NODE_COUNTS, name="validate_workflow by workflowId")
def validate_saved_workflow(instance, random, size):
    return Call({"workflowId": get_executed_workflow(instance, random, size)["id"]}, r'"valid": ?true')


@case(*_NODE_COUNTS, name="get_workflow_details with input fields")
def get_input_fields(instance, random, size):
    workflow = get_executed_workflow(instance, random, size)
    arguments = {"workflowId": workflow["id"], "view": "fields", "nodeNames": [f"Step {size - 1}"]}
    return Call(arguments, f"Step {size - 1}")


@case(*_NODE_COUNTS, name="get_workflow_details as an outline")
def get_workflow_outline(instance, random, size):
    workflow_id = get_or_create_workflow(instance, random, size)["id"]
    return Call({"workflowId": workflow_id, "view": "outline"}, f"Step {size - 1}")


@case(*_NODE_COUNTS, name="get_workflow_details with parameters")
def get_workflow_parameters(instance, random, size):
    workflow_id = get_or_create_workflow(instance, random, size)["id"]
    return Call({"workflowId": workflow_id, "view": "parameters"}, r"Step 1 \(")


@case(1, 8, name="get_node_types as an outline")
def get_node_type_outlines(instance, random, size):
    return Call({"nodeIds": random.sample(inputs.NODE_TYPES, size), "view": "outline"}, "export type")


@case(10, 1_000, name="get_execution as an outline with items", unit="items")
def get_execution_items(instance, random, size):
    ids = get_execution_ids(get_large_execution(instance, size))
    return Call({**ids, "view": "outline", "nodeNames": ["Step 1"]}, rf"Step 1: {size} .*user0@")


@case(10, 1_000, name="get_execution as an outline", unit="items")
def get_execution_outline(instance, random, size):
    return Call({**get_execution_ids(get_large_execution(instance, size)), "view": "outline"}, rf"Step 1\W.*\b{size}\b")


@case(10, 200, name="search_executions as an outline", unit="executions")
def list_execution_outlines(instance, random, size):
    def create_history():
        execution = instance.create_and_execute(inputs.build_linear_workflow([]))
        instance.copy_execution(execution["executionId"], size - 1, status="success")
        return execution

    execution = instance.get_or_create(("history", size), create_history)
    return Call({"workflowId": execution["id"], "view": "outline"}, f"{execution['executionId']} success")


@case(1, 25, name="search_executions with nodeNames", unit="executions")
def list_execution_items(instance, random, size):
    workflow = instance.get_or_create(
        ("outlined history", size), lambda: create_executions(instance, inputs.build_linear_workflow([]), size)
    )
    return Call({"workflowId": workflow["id"], "nodeNames": [workflow["nodes"][0]["name"]]}, r": 1 \[")


@case(1, 25, name="search_executions with includeData", unit="executions")
def list_external_items(instance, random, size):
    workflow_id = list_execution_items(instance, random, size).arguments["workflowId"]
    return Call({"workflowId": workflow_id, "includeData": True}, r": 1 \[")


@case(*_NODE_COUNTS, name="update_workflow as a hotfix")
def hotfix_beside_draft(instance, random, size):
    def publish_and_edit():
        return publish_with_draft(instance, inputs.generate_workflow(random, size, inputs.SIDE_EFFECT_FREE_STEPS))

    path, value = "/assignments/assignments/0/value", inputs.generate_unique_name()
    arguments = {
        "workflowId": instance.get_or_create(("hotfixed", size), publish_and_edit),
        "target": "published",
        "operations": [{"type": "setNodeParameter", "nodeName": "Step 1", "path": path, "value": value}],
    }
    return Call(arguments, "(?s)^(?!.*draftConflict).*previousActiveVersionId")


@case(*_NODE_COUNTS, name="update_workflow with code")
def update_with_code(instance, random, size):
    workflow = instance.create_workflow(inputs.generate_workflow(random, size))
    base_line = format_base_line(build_code_base(workflow, ()))
    inputs.set_first_value(workflow, inputs.generate_word(random))
    arguments = {"workflowId": workflow["id"], "code": base_line + generate_program(workflow)}
    return Call(arguments, rf'"previousVersionId": ?"{workflow["versionId"]}')


@case(*_NODE_COUNTS, name="update_workflow with upgradeNodes")
def upgrade_nodes(instance, random, size):
    workflow = instance.create_workflow(inputs.generate_legacy_workflow(random, size))
    return Call({"workflowId": workflow["id"], "operations": [{"type": "upgradeNodes"}]}, "Upgraded")


@case(*_NODE_COUNTS, name="update_workflow with repairNodes")
def repair_nodes(instance, random, size):
    workflow = instance.create_workflow(inputs.generate_repairable_workflow(random, size))
    return Call({"workflowId": workflow["id"], "operations": [{"type": "repairNodes"}]}, "Repaired")


def serve_from_library(instance, target, body):
    """Make the mock template library answer the next request for `target` with `body`."""
    response = httpx.Response(200, json=body)
    get_mocks(instance).library.add_rule("GET", target, lambda call: call.reply(response))


def generate_template_entry(random):
    """Return a template's entry in the library, without its workflow."""
    return {
        "id": random.randrange(1, 10**6),
        "name": inputs.generate_sentence(random, 4),
        "description": inputs.generate_sentence(random, 300),
        "totalViews": random.randrange(10**4),
        "user": {"name": inputs.generate_word(random), "username": inputs.generate_word(random)},
        "nodes": [{"name": node["type"]} for node in inputs.generate_workflow(random, 10)["nodes"]],
    }


@case(1, 50, unit="results")
def search_templates(instance, random, size):
    entries = [generate_template_entry(random) for _ in range(size)]
    serve_from_library(instance, "/templates/search", {"totalWorkflows": size, "workflows": entries})
    return Call({"query": inputs.generate_word(random), "limit": size}, entries[-1]["name"])


@case(*_NODE_COUNTS, name="create_workflow_from_code with templateId")
def create_from_template(instance, random, size):
    entry = generate_template_entry(random) | {"workflow": inputs.generate_workflow(random, size)}
    serve_from_library(instance, f"/templates/workflows/{entry['id']}", {"workflow": entry})
    return Call({"templateId": entry["id"]}, entry["name"])


def build_canvas_call(workflow, query, *render_options):
    """Return the call that reads the canvas resource with `query`, or on the CLI runs `render`."""
    return Call(
        {},
        workflow["nodes"][-1]["name"],
        resource_uri=f"n8nwright://canvas?workflowId={workflow['id']}{query}",
        command=("render", workflow["id"], *render_options),
    )


@case(*_NODE_COUNTS, name="Canvas of a workflow")
def draw_workflow(instance, random, size):
    return build_canvas_call(get_or_create_workflow(instance, random, size), "")


@case(11, 201, name="Canvas of a diff")
def draw_diff(instance, random, size):
    workflow = get_or_create_workflow(instance, random, size)
    version_id = workflow["firstVersionId"]
    return build_canvas_call(workflow, f"&fromVersionId={version_id}", "--from", version_id)


@case(*_NODE_COUNTS, name="Canvas of an execution")
def draw_execution(instance, random, size):
    workflow = get_executed_workflow(instance, random, size)
    execution_id = workflow["executionId"]
    return build_canvas_call(workflow, f"&executionId={execution_id}", "--execution", execution_id)


def write_workflow_files(instance, random, generate_workflow, count):
    """Write `count` workflows of 10 nodes to a new directory, and return it."""
    directory = instance.create_directory()
    for index in range(count):
        (directory / f"{index}.json").write_text(json.dumps(generate_workflow(random, 10)), encoding="utf-8")
    return directory


@command_case(1, 10, name="`test`", unit="cases")
def run_saved_tests(instance, random, size):
    def record_case():
        execution = instance.create_and_execute(generate_calling_workflow(instance, random, 5))
        command = "test", "--record", execution["executionId"], (directory := instance.create_directory())
        servers.CliRunner(servers.build_environment(instance)).run_command(command)
        return next(directory.rglob("*.yaml"))

    case_file, directory = instance.get_or_create("saved test", record_case), instance.create_directory()
    for index in range(size):
        shutil.copy(case_file, directory / f"{index}.yaml")
    return Call({}, rf"\b{size} passed", command=("test", directory))


@command_case(10, 200, name="`check --sarif`", unit="files")
def check_files(instance, random, size):
    directory = write_workflow_files(instance, random, inputs.generate_repairable_workflow, size)
    command = "check", directory, "--sarif", instance.create_directory() / "findings.sarif"
    return Call({}, rf"\b{size - 1}\.json", command=command)


@command_case(10, 200, name="`upgrade`", unit="files")
def upgrade_files(instance, random, size):
    directory = write_workflow_files(instance, random, inputs.generate_legacy_workflow, size)
    return Call({}, rf"\b{size - 1}\.json", command=("upgrade", directory))


@command_case(*_EXECUTED_NODE_COUNTS, name="`upgrade` with one replay")
def upgrade_published_workflow(instance, random, size):
    workflow = instance.create_and_execute(inputs.generate_legacy_workflow(random, size))
    return Call({}, r"\b1 identical", command=("upgrade", "--only", workflow["name"]))
