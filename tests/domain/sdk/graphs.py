"""Helpers that build SDK programs and compare workflow graphs."""

import json
import re

from n8nwright.domain.sdk.program import read_program
from n8nwright.domain.workflow.model import STICKY_NOTE, iter_connections

_FACTORY_NAMES = {"check": "ifElse", "route": "switchCase", "loop": "splitInBatches", "join": "merge"}
_FACTORY_ARGUMENTS = dict.fromkeys(_FACTORY_NAMES, "version: 3") | {"check": "version: 2"}
NO_OP = "type: 'n8n-nodes-base.noOp', version: 1"


def build_program(body):
    """Return `body` as a program that declares the nodes `a` to `e`, `check`, `route`, `loop` and `join` it uses."""
    names = dict.fromkeys(re.findall(r"(?<![\w'.])([a-e]|check|route|loop|join)(?![\w':])", body))
    declarations = (
        f"const {name} = {_FACTORY_NAMES.get(name, 'node')}({{ {_FACTORY_ARGUMENTS.get(name, NO_OP)}, config: {{ "
        f"name: '{name}' }} }});"
        for name in names
    )
    return " ".join(declarations) + "\n" + body.replace("WF", "export default workflow('id', 'Name')")


def build_value_program(expression, preamble=""):
    """Return a program that runs `preamble` and assigns `expression` to the node parameter `x`."""
    return build_program(f"{preamble} WF.add(node({{ {NO_OP}, config: {{ parameters: {{ x: \0 }} }} }}))").replace(
        "\0", expression
    )


def evaluate_expression(expression, preamble=""):
    """Return the value of `expression` after `preamble`, asserting that there are no findings."""
    result = read_program(build_value_program(expression, preamble))
    assert result.findings == []
    return result.workflow["nodes"][0]["parameters"].get("x")


def format_connections(workflow):
    """Return the connections of `workflow` as strings with their nonzero indexes: `a>b`, `a1>b`, `a>join1`."""
    return {
        f"{connection.source}{connection.source_index or ''}>{connection.target}{connection.target_index or ''}"
        for connection in iter_connections(workflow)
    }


def normalize_graph(workflow):
    """Return `workflow` without its generated values: IDs, positions, and sticky note names and sizes."""
    nodes = []
    for node in workflow["nodes"]:
        node = {key: value for key, value in node.items() if key not in ("id", "position", "webhookId")}
        node.setdefault("credentials", {})
        if node["type"] == STICKY_NOTE:
            node["name"] = re.sub(r"^Sticky Note \w+$", "Sticky Note", node["name"])
            node["parameters"] = node["parameters"] | {"width": 0, "height": 0}
        nodes.append(json.dumps(node, sort_keys=True))
    return workflow.get("name"), sorted(nodes), sorted(iter_connections(workflow))


def is_valid(result):
    """Return whether `result` has a workflow and no error finding."""
    return result.workflow is not None and all(finding.severity != "error" for finding in result.findings)
