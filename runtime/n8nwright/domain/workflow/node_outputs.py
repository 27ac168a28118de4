"""Name and count a node's main outputs from its type and parameters."""

from n8nwright.common.json_values import JsonObject, coerce_to_dict
from n8nwright.domain.node_catalog import ports
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.parameters import get_parameter_values
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, MAIN, Node

_DEFAULT_SWITCH_OUTPUT_COUNT = 4
_MAX_SWITCH_OUTPUT_COUNT = 999


def list_output_names(node: Node) -> list[str]:
    """Return the names of the regular outputs of `node`. It is empty for a single unnamed output or an unknown type."""
    node_type, version = node.get("type"), node.get("typeVersion")
    parameters = coerce_to_dict(node.get("parameters"))
    options = coerce_to_dict(parameters.get("options"))
    if node_type == f"{BASE}if":
        return ["true", "false"]
    if node_type == f"{BASE}switch":
        return _list_switch_outputs(parameters, version)
    if node_type == f"{BASE}splitInBatches" and version != 1:
        return ["loop", "done"] if version == 2 else ["done", "loop"]
    if node_type == f"{BASE}compareDatasets":
        return ["only A", "same", "different", "only B"]
    if node_type == f"{BASE}webhook" and parameters.get("multipleMethods"):
        methods = parameters.get("httpMethod")
        return list(map(str, methods)) if isinstance(methods, list) else ["GET", "POST"]
    if node_type == f"{BASE}respondToWebhook" and (version == 1.3 or parameters.get("enableResponseOutput")):
        return ["input", "response"]
    if node_type == f"{BASE}evaluation" and parameters.get("operation") == "checkIfEvaluating":
        return ["evaluation", "normal"]
    if node_type == f"{LANGCHAIN}guardrails" and parameters.get("operation", "classify") == "classify":
        return ["pass", "fail"]
    if node_type == f"{LANGCHAIN}textClassifier":
        categories = _list_entry_names(coerce_to_dict(parameters.get("categories")).get("categories"), "category")
        return categories + ["other"] * (options.get("fallback") == "other")
    if node_type == f"{LANGCHAIN}sentimentAnalysis":
        return str(options.get("categories") or "Positive,Neutral,Negative").split(",")
    return []


def get_error_output_index(node: Node, catalog: Catalog | None) -> int:
    """Return the index of the error output of `node`, which follows its regular outputs.

    Only `catalog` has the outputs of a community node.
    """
    if names := list_output_names(node):
        return len(names)
    if not (catalog and is_community_node(node)):
        return 1
    version = node.get("typeVersion")
    version = version if isinstance(version, int | float) else catalog.get_default_version(node["type"]) or 1
    if not (description := catalog.get_description(node["type"], version)):
        return 1
    outputs = ports.get_node_outputs(
        description, get_parameter_values(description, {**node, "typeVersion": version}), version
    )
    return outputs[MAIN].port_count if outputs and MAIN in outputs else 1


def is_community_node(node: Node) -> bool:
    """Return whether the type of `node` is from another package than n8n's own two."""
    return isinstance(node_type := node.get("type"), str) and not node_type.startswith((BASE, LANGCHAIN))


def _list_switch_outputs(parameters: JsonObject, version: object) -> list[str]:
    if version == 1 or parameters.get("mode") == "expression":
        output_count = parameters.get("outputsAmount" if version == 2 else "numberOutputs")
        if version == 1 or type(output_count) is not int or not 0 < output_count <= _MAX_SWITCH_OUTPUT_COUNT:
            output_count = _DEFAULT_SWITCH_OUTPUT_COUNT
        return list(map(str, range(output_count)))
    rules = coerce_to_dict(parameters.get("rules"))
    has_fallback = coerce_to_dict(parameters.get("options")).get("fallbackOutput") == "extra"
    return _list_entry_names(rules.get("values", rules.get("rules")), "outputKey") + ["fallback"] * has_fallback


def _list_entry_names(entries: object, key: str) -> list[str]:
    """Return the value of `key` in each of `entries`, or the index of an entry that has none."""
    return [
        str(coerce_to_dict(entry).get(key) or index)
        for index, entry in enumerate(entries if isinstance(entries, list) else ())
    ]
