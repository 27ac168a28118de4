"""Generate random inputs. Each round uses new ones, so that no server benefits from a response cache.

A step is a tuple of a node type, its version and its parameters.
"""

import uuid
from itertools import cycle, islice, pairwise

from n8nwright.domain.workflow.model import BASE

WORDS = """order invoice customer ticket lead report stock refund region owner status amount channel summary contact
    payment shipment review budget campaign""".split()  # noqa: SIM905
# Search queries, each with a node type that every server must find.
SEARCHES = {
    "slack": "slack",
    "google sheets": "googleSheets",
    "http request": "httpRequest",
    "postgres": "postgres",
    "gmail": "gmail",
    "notion": "notion",
    "airtable": "airtable",
    "telegram": "telegram",
    "webhook": "webhook",
    "github": "github",
    "discord": "discord",
    "hubspot": "hubspot",
}
# The built-in server requires `resource` and `operation` for nodes that have them.
NODE_TYPES = [
    {"nodeId": f"{BASE}httpRequest"},
    {"nodeId": f"{BASE}webhook"},
    {"nodeId": f"{BASE}if"},
    {"nodeId": f"{BASE}scheduleTrigger"},
    {"nodeId": f"{BASE}slack", "resource": "message", "operation": "post"},
    {"nodeId": f"{BASE}gmail", "resource": "message", "operation": "send"},
    {"nodeId": f"{BASE}googleSheets", "resource": "sheet", "operation": "append"},
    {"nodeId": f"{BASE}telegram", "resource": "message", "operation": "sendMessage"},
    {"nodeId": f"{BASE}github", "resource": "issue", "operation": "create"},
]


def generate_word(random):
    """Return a random word with a numeric suffix."""
    return f"{random.choice(WORDS)}{random.randrange(10_000)}"


def generate_sentence(random, length=8):
    """Return `length` random words."""
    return " ".join(generate_word(random) for _ in range(length))


def generate_unique_name():
    """Return a name that does not depend on the seed, for values that n8n requires to be unique."""
    return f"b{uuid.uuid4().hex[:12]}"


def generate_set_step(random):
    """Return a step for a Set node with three random assignments."""
    assignments = [
        {
            "id": generate_word(random),
            "name": generate_word(random),
            "type": "string",
            "value": f"={{{{ $json.{generate_word(random)} ?? 1 }}}}",
        }
        for _ in range(3)
    ]
    return "set", 3.4, {"assignments": {"assignments": assignments}, "includeOtherFields": True, "options": {}}


def generate_if_step(random):
    """Return a step for an If node with a random condition."""
    operator = {"type": "string", "operation": "notEquals"}
    condition = {
        "id": generate_word(random),
        "leftValue": f"={{{{ $json.{generate_word(random)} }}}}",
        "rightValue": generate_word(random),
    }
    options = {"caseSensitive": True, "leftValue": "", "typeValidation": "loose", "version": 2}
    conditions = {"options": options, "conditions": [{**condition, "operator": operator}], "combinator": "and"}
    return "if", 2.2, {"conditions": conditions, "looseTypeValidation": True, "options": {}}


def generate_limit_step(random):
    """Return a step for a Limit node."""
    return "limit", 1, {"maxItems": random.randrange(100, 1000)}


def generate_http_step(random):
    """Return a step for an HTTP Request node."""
    url = f"=https://api.example.com/{generate_word(random)}/{{{{ $json.{generate_word(random)} }}}}"
    query = {"parameters": [{"name": generate_word(random), "value": generate_word(random)}]}
    return "httpRequest", 4.2, {"url": url, "sendQuery": True, "queryParameters": query, "options": {}}


def generate_code_step(random):
    """Return a step for a Code node."""
    name = generate_word(random)
    code = (
        f"const {name} = $input.all().filter((item) => item.json.{generate_word(random)} > {random.randrange(99)});\n"
        f"return {name}.map((item) => ({{ json: {{ ...item.json, {generate_word(random)}: "
        f"'{generate_sentence(random)}' }} }}));"
    )
    return "code", 2, {"jsCode": code}


def generate_slack_step(random):
    """Return a step for a Slack node that posts a message."""
    channel = {"__rl": True, "mode": "id", "value": f"C{random.randrange(10**9)}"}
    text = f"={generate_sentence(random)} {{{{ $json.{generate_word(random)} }}}}"
    parameters = {"resource": "message", "operation": "post", "select": "channel", "channelId": channel, "text": text}
    return "slack", 2.3, {**parameters, "otherOptions": {}}


def generate_post_step(random, url):
    """Return a step for an HTTP Request node that posts to a path under `url`."""
    body = {"sendBody": True, "specifyBody": "json", "jsonBody": "={{ JSON.stringify({ note: $json.note ?? 1 }) }}"}
    return "httpRequest", 4.2, {"method": "POST", "url": f"{url}/{generate_word(random)}", **body, "options": {}}


def generate_function_step(random):
    """Return a step for a Function node, which n8n 3 removes."""
    code = f"return items.map((item) => ({{ json: {{ ...item.json, {generate_word(random)}: 1 }} }}));"
    return "function", 1, {"functionCode": code}


def generate_item_lists_step(random):
    """Return a step for an Item Lists node, which n8n 3 removes."""
    return "itemLists", 3.1, {"operation": "limit", "maxItems": random.randrange(100, 1000)}


def generate_repairable_step(random):
    """Return a step for an HTTP Request node whose URL expression lacks its leading "="."""
    node_type, version, parameters = generate_http_step(random)
    return node_type, version, parameters | {"url": parameters["url"].removeprefix("=")}


SIDE_EFFECT_FREE_STEPS = (generate_set_step, generate_if_step, generate_limit_step)
MIXED_STEPS = (generate_set_step, generate_if_step, generate_http_step, generate_code_step, generate_slack_step)


def build_node(name, node_type, version, parameters, index=0):
    """Return a node of the base type `node_type`, positioned in column `index`."""
    return {
        "id": str(uuid.uuid4()),
        "name": name,
        "type": BASE + node_type,
        "typeVersion": version,
        "position": [220 * index, 0],
        "parameters": parameters,
    }


def build_linear_workflow(steps):
    """Return a workflow with a Webhook node followed by `steps` in sequence."""
    webhook_node = build_node(
        "Start", "webhook", 2.1, {"httpMethod": "POST", "path": generate_unique_name(), "options": {}}
    )
    nodes = [{**webhook_node, "webhookId": str(uuid.uuid4())}]
    nodes += [build_node(f"Step {index}", *step, index) for index, step in enumerate(steps, 1)]
    connections = {
        source["name"]: {"main": [[{"node": target["name"], "type": "main", "index": 0}]]}
        for source, target in pairwise(nodes)
    }
    settings = {"executionOrder": "v1", "availableInMCP": True}
    return {"name": f"Bench {generate_unique_name()}", "nodes": nodes, "connections": connections, "settings": settings}


def generate_workflow(random, node_count, step_generators=MIXED_STEPS):
    """Return a workflow of `node_count` nodes in which `Step 1` is a Set node.

    With `SIDE_EFFECT_FREE_STEPS`, it executes to the end and calls no external service.
    """
    return build_linear_workflow(
        [generate_set_step(random), *(random.choice(step_generators)(random) for _ in range(node_count - 2))]
    )


def generate_alternating_workflow(random, node_count, step_generators):
    """Return a linear workflow of `node_count` nodes whose steps come from `step_generators` in turn."""
    return build_linear_workflow([generate(random) for generate in islice(cycle(step_generators), node_count - 1)])


def generate_legacy_workflow(random, node_count):
    """Return a workflow without side effects in which every second node is one that n8n 3 removes."""
    step_generators = generate_set_step, generate_function_step, generate_set_step, generate_item_lists_step
    return generate_alternating_workflow(random, node_count, step_generators)


def generate_repairable_workflow(random, node_count):
    """Return a workflow in which every second node has a repairable finding."""
    return generate_alternating_workflow(random, node_count, (generate_set_step, generate_repairable_step))


def set_first_value(workflow, value):
    """Set the first assignment of the Set node `Step 1` in `workflow` to `value`."""
    workflow["nodes"][1]["parameters"]["assignments"]["assignments"][0]["value"] = value


def build_large_output_workflow(item_count):
    """Return a workflow that outputs `item_count` items of about 1 KB,
    all distinct because n8n deduplicates strings.
    """
    code = (
        f"return Array.from({{ length: {item_count} }}, (_, index) => ({{ json: {{"
        " index, email: `user${index}@example.com`, tags: ['a' + index, 'b' + index],"
        " text: `Line ${index} of the export. `.repeat(33) } }));"
    )
    return build_linear_workflow([("code", 2, {"jsCode": code})])


def generate_failing_workflow(random):
    """Return a workflow that fails with the message "Out of stock"."""
    return build_linear_workflow([generate_set_step(random), ("stopAndError", 1, {"errorMessage": "Out of stock"})])


COLUMNS = [{"name": "title", "type": "string"}, {"name": "amount", "type": "number"}]


def generate_rows(random, count):
    """Return `count` random data table rows that match `COLUMNS`."""
    return [{"title": generate_sentence(random), "amount": random.randrange(10**6)} for _ in range(count)]
