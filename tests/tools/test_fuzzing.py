"""Test that every default tool returns a reply or a clear error for random, mutated arguments, and never hangs."""

import json
import os
from random import Random

import pytest

from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
)

# These variables allow a longer fuzzing session than CI has time for.
CALLS_PER_TOOL = int(os.environ.get("N8NWRIGHT_TEST_FUZZ_CALLS", "12"))
TOOLSETS = os.environ.get("N8NWRIGHT_TEST_FUZZ_TOOLSETS", "default")
# A seed that ends in 0 enables the editor login.
SEED = os.environ.get("N8NWRIGHT_TEST_FUZZ_SEED", "1")
# None of these strings is a network address, so generated arguments cannot cause an outbound request.
TEXTS = [
    *["", " ", "0", "-1", "1.5", "1e400", "NaN", "²", "٣", "9" * 30, "9" * 5000, "true", "null", "[]", "{}", "[[]]"],
    *[".", "..", "/", "a/../b", "/a/0/-", "%", "%00", "\0", "\n", "'", '"', "\\", "*", "(", "a:b", "a:desc", "a b"],
    *["Größe 表 ✅", "İ", "x" * 300, "=", "={{", "={{ $('Hook') }}", "__proto__", "main", "ai_tool", "personal"],
    *["0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "2026-01-01", "Hook", "Fields", "a", "id"],
]
NUMBERS = [0, 1, 1, 2, 3, -1, 100, 2**31, 10**30, 0.5, 3.4, 1e308]
KEYS = ["a", "json", "binary", "Hook", "Fields", "assignments", "options", "values", "path", "id", "name", "value", ""]
NODE_TYPES = [f"n8n-nodes-base.{name}" for name in ("set", "if", "switch", "merge", "noOp", "stickyNote", "webhook")]


def generate_value(random, depth=2):
    generators = [
        lambda: random.choice(TEXTS),
        lambda: random.choice(NUMBERS),
        lambda: random.choice([None, True, False]),
    ]
    if depth:
        generators.append(lambda: [generate_value(random, depth - 1) for _ in range(random.randrange(3))])
        generators.append(
            lambda: {key: generate_value(random, depth - 1) for key in random.sample(KEYS, random.randrange(3))}
        )
    return random.choice(generators)()


def generate_from_schema(random, schema, known_values, name=""):
    """Return a value that usually matches `schema`, preferring `known_values` for the fields that it names."""
    if name and random.random() < 0.03:
        return generate_value(random)
    if "enum" in schema:
        return random.choice(schema["enum"])
    if "anyOf" in schema:
        return generate_from_schema(random, random.choice(schema["anyOf"]), known_values, name)
    match schema.get("type"):
        case "object" if "properties" in schema:
            inclusion_probability = random.choice([0.2, 0.5, 0.9])
            fields = schema["properties"].items()
            selected_fields = [
                entry
                for entry in fields
                if entry[0] in schema.get("required", ()) or random.random() < inclusion_probability
            ]
            return {key: generate_from_schema(random, field, known_values, key) for key, field in selected_fields}
        case "object":
            values = schema["additionalProperties"] if isinstance(schema.get("additionalProperties"), dict) else {}
            return {
                key: generate_from_schema(random, values, known_values, key)
                for key in random.sample(KEYS, random.randrange(3))
            }
        case "array":
            return [
                generate_from_schema(random, schema["items"], known_values, name)
                for _ in range(random.choice([0, 1, 1, 1, 2]))
            ]
        case "string":
            return random.choice(known_values[name] if name in known_values and random.random() < 0.8 else TEXTS)
        case "integer" | "number":
            return random.choice(NUMBERS)
        case "boolean":
            return random.random() < 0.3
    return generate_value(random)


def generate_mutated_workflow(random):
    workflow = build_linear_workflow(build_webhook_node(), build_set_node("Fields", a="b"))
    container = workflow
    while isinstance(child := container[key := random.choice(list(get_keys(container)))], dict | list) and child:
        if random.random() < 0.2:
            break
        container = child
    container[key] = generate_value(random)
    return json.dumps(workflow)


def get_keys(container):
    return container if isinstance(container, dict) else range(len(container))


def generate_operation(random, known_values):
    """Return a random operation. The listed schema merges all operations, so few values from it pass validation."""
    fields = {
        "addNode": {"node": {"name": generate_unique_name(), "type": random.choice(NODE_TYPES), "typeVersion": 1}},
        "updateNodeParameters": {"nodeName": "Fields", "parameters": {random.choice(KEYS): generate_value(random, 3)}},
        "setNodeParameter": {"nodeName": "Fields", "path": f"/{random.choice(TEXTS)}", "value": generate_value(random)},
        "addConnection": {"source": "Hook", "target": "Fields", "sourceIndex": random.choice(NUMBERS)},
        "removeConnection": {"source": "Hook", "target": "Fields", "targetIndex": random.choice(NUMBERS)},
        "renameNode": {"oldName": random.choice(known_values["nodeName"]), "newName": random.choice(TEXTS)},
        "setNodePosition": {"nodeName": "Hook", "position": random.choices(NUMBERS, k=2)},
        "setWorkflowMetadata": {random.choice(["name", "description"]): random.choice(TEXTS)},
    }
    operation_type = random.choice(list(fields))
    return {"type": operation_type, **fields[operation_type]}


@pytest.fixture(scope="module")
def newest_rest_client(newest_instance):
    return RestClient(newest_instance)


@pytest.fixture
def known_values(newest_rest_client):
    workflow = build_linear_workflow(hook := build_webhook_node(), build_set_node("Fields", a="b"))
    workflow_id = newest_rest_client.create_workflow(workflow, publish=True)
    newest_rest_client.http.post(f"/webhook/{hook['parameters']['path']}")
    table = newest_rest_client.request_public_api(
        "POST", "/data-tables", {"name": generate_unique_name(), "columns": [{"name": "a", "type": "string"}]}
    )
    executions = newest_rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]
    version, nodes = [newest_rest_client.get_workflow(workflow_id)["versionId"]], ["Hook", "Fields"]
    return {
        **dict.fromkeys(("versionId", "fromVersionId", "toVersionId"), version),
        **dict.fromkeys(("nodeName", "nodeNames", "triggerNodeName", "source", "target", "oldName"), nodes),
        **dict.fromkeys(("type", "nodeType", "nodeId", "nodeIds"), NODE_TYPES),
        "workflowId": [workflow_id],
        "executionId": [str(execution["id"]) for execution in executions] or ["0"],
        "dataTableId": [table["id"]],
        "projectId": [table["projectId"]],
        "columnId": [table["columns"][0]["id"]],
        "columnName": ["a", "id", "createdAt"],
    }


def test_tools_with_random_arguments_never_crash_or_hang(newest_instance, known_values):
    crashes, succeeded_tools = [], set()
    with start_server(build_environment(newest_instance, login=SEED.endswith("0")), "--toolsets", TOOLSETS) as agent:
        # Tools that unpublish or archive the workflow are called last.
        for name, tool in sorted(
            agent.get_tools().items(), key=lambda entry: entry[0].startswith(("unpub", "archive"))
        ):
            for call_index in range(CALLS_PER_TOOL):
                random = Random(f"{SEED} {name} {call_index}")
                arguments = generate_from_schema(
                    random, tool.input_schema, {**known_values, "code": [generate_mutated_workflow(random)]}
                )
                if "operations" in arguments and random.random() < 0.7:
                    arguments["operations"] = [generate_operation(random, known_values)]
                # Real writes are slow, and a dry run follows the same code path up to the request. A management tool
                # could change the whole instance, which other tests share.
                is_dry_run = call_index > CALLS_PER_TOOL // 6 or name.startswith("n8n_")
                if is_dry_run and "dryRun" in tool.input_schema["properties"]:
                    arguments["dryRun"] = True
                result = agent.validate_result(name, agent.start(name, **arguments).result(timeout=60))
                text = result.content[0].text
                if not result.is_error:
                    succeeded_tools.add(name)
                elif "failed with an unexpected" in text or "unexpected structure" in text:
                    crashes.append(f"{name} {json.dumps(arguments)[:600]}: {text[:200]}")
        assert not crashes, "\n".join(crashes)
        assert len(succeeded_tools) > len(agent.get_tools()) * (2 / 3 if TOOLSETS == "default" else 1 / 4)
