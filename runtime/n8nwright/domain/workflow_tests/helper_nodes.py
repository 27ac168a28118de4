"""Build the nodes that a test copy adds, and define their names."""

import json
import re
import uuid
from typing import Literal

from n8nwright.common.json_values import JsonObject
from n8nwright.domain import javascript
from n8nwright.domain.workflow.model import BASE, Node

type Role = Literal["entry", "input", "values", "mock", "stop", "guard", "parameters"]

# The item field in which a Set node passes on the values of expressions.
VALUES_FIELD = "n8nwrightValues"
# The sticky note that holds the case in a sub-workflow, which has no request to read it from.
CASE_NODE_NAME = "n8nwright case"
# The trigger of the sub-workflow in which a stubbed tool records the values of its expressions.
TOOL_INPUT_NODE_NAME = "n8nwright tool input"
_HELPER_NAME = re.compile(r"(.*) \(n8nwright [a-z]+(?: \d+)?\)", re.DOTALL)


def format_helper_name(owner_name: str, role: Role, index: int | None = None) -> str:
    """Return the name of the helper node that has `role` for the node `owner_name`."""
    return f"{owner_name} (n8nwright {role}{'' if index is None else f' {index}'})"


def get_owner_name(name: str) -> str:
    """Return the name of the original node for which `name` is a helper, or `name` itself."""
    match = _HELPER_NAME.fullmatch(name)
    return match[1] if match else name


def format_literal(text: str) -> str:
    """Return a JavaScript string literal for `text` that is also valid between the braces of an expression."""
    return javascript.quote_string(text).replace("{", "\\x7b").replace("}", "\\x7d")


def build_node(owner: Node, name: str, node_type: str, version: float, parameters: JsonObject) -> Node:
    """Return a node of the base package at the position of `owner`, which decides the order in which branches run."""
    return {
        "id": str(uuid.uuid4()),
        "name": name,
        "position": owner.get("position", [0, 0]),
        "type": BASE + node_type,
        "typeVersion": version,
        "parameters": parameters,
    }


def build_values_node(owner: Node, values: JsonObject) -> Node:
    """Return a Set node that adds `values` to each item. n8n evaluates the expressions in them and keeps their type."""
    assignment = {"id": "values", "name": VALUES_FIELD, "type": "object", "value": values}
    parameters = {"assignments": {"assignments": [assignment]}, "includeOtherFields": True, "options": {}}
    return build_node(owner, format_helper_name(owner["name"], "values"), "set", 3.4, parameters)


def build_script_node(owner: Node, config: JsonObject, script: str) -> Node:
    """Return a Code node that runs `script` with the constant `config`."""
    config_literal = javascript.quote_string(json.dumps({**config, "valuesField": VALUES_FIELD}))
    source = f"const config = JSON.parse({config_literal});\n{script}"
    return build_node(owner, format_helper_name(owner["name"], "mock"), "code", 2, {"jsCode": source})


def build_router_node(owner: Node, output_count: int) -> Node:
    """Return a Switch node with the name of `owner` that sends each item to the output in its `index`, or drops it."""
    options = {"caseSensitive": True, "leftValue": "", "typeValidation": "strict", "version": 2}
    condition = {"leftValue": "={{ $input.item.index }}", "operator": {"type": "number", "operation": "equals"}}
    rules = [
        {"conditions": {"options": options, "combinator": "and", "conditions": [{**condition, "rightValue": index}]}}
        for index in range(output_count)
    ]
    return build_node(owner, owner["name"], "switch", 3.2, {"rules": {"values": rules}, "options": {}})


def build_stop_node(owner: Node, message: str, index: int | None = None) -> Node:
    """Return a node that fails with `message`. A Code node would alter the message."""
    name = format_helper_name(owner["name"], "stop", index)
    return build_node(owner, name, "stopAndError", 1, {"errorMessage": message})
