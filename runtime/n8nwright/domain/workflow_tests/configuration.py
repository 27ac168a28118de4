"""Describe the settings that no effect shows, so that a replay notices when they change."""

from collections.abc import Iterator

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.parameters import get_parameter_values
from n8nwright.domain.workflow.model import BASE, MAIN, Node, index_nodes_by_name, iter_connections
from n8nwright.domain.workflow_tests import graph
from n8nwright.domain.workflow_tests.cases import CaseResult
from n8nwright.domain.workflow_tests.effects import unwrap_resource_locator
from n8nwright.domain.workflow_tests.plan import HTTP_REQUEST, WorkflowPlan
from n8nwright.generated.removals import REMOVED_TYPES

_REQUEST_SETTINGS = ("authentication", "options")


def describe_configuration(result: CaseResult, catalog: Catalog) -> dict[str, dict[str, JsonObject]]:
    """Return, by the key of each replaced node that ran, its settings and those of its sub-nodes, each by node key."""
    configuration = {}
    for plan, node in iter_reached_mocked_nodes(result):
        settings = {"credentials": _get_credential_ids(node)}
        if node["type"] == HTTP_REQUEST:
            parameters = _resolve_parameters(node, catalog)
            settings["parameters"] = {name: parameters.get(name) for name in _REQUEST_SETTINGS}
        configuration[plan.prefix + node["name"]] = {plan.prefix + node["name"]: settings} | {
            plan.prefix + subnode["name"]: _describe_subnode(plan, subnode, catalog)
            for subnode in list_enabled_subnodes(plan, node)
        }
    trigger = result.plan.mocked_nodes[result.case.trigger_name].node
    # The upgrade of a removed trigger has other parameters for the same behavior.
    triggers = [] if trigger["type"] in REMOVED_TYPES else [(trigger["name"], trigger)]
    for node_key, node in (*triggers, *_iter_skipped_waits(result)):
        settings = {"parameters": _resolve_parameters(node, catalog), "credentials": _get_credential_ids(node)}
        configuration[node_key] = {node_key: settings}
    return configuration


def _iter_skipped_waits(result: CaseResult) -> Iterator[tuple[str, Node]]:
    """Yield each Wait node that ran in `result` without waiting, with its key."""
    for prefix, execution in result.list_executions():
        tasks_by_node = get_tasks_by_node(execution)
        for node in execution["workflowData"]["nodes"]:
            if node["type"] == f"{BASE}wait" and not node.get("disabled") and node["name"] in tasks_by_node:
                yield prefix + node["name"], node


def iter_reached_mocked_nodes(result: CaseResult) -> Iterator[tuple[WorkflowPlan, Node]]:
    """Yield each mocked node that ran in `result`, with the plan that contains it."""
    reached_keys = set(result.mocked_keys)
    for plan in result.plan.iter_plans():
        for name, mocked in plan.mocked_nodes.items():
            if plan.prefix + name in reached_keys:
                yield plan, mocked.node


def list_enabled_subnodes(plan: WorkflowPlan, parent: Node) -> list[Node]:
    """Return the enabled sub-nodes of `parent`, including those of other sub-nodes."""
    names = graph.find_attached_subnodes(plan.workflow, [parent["name"]])
    return [node for node in plan.workflow["nodes"] if node["name"] in names and not node.get("disabled")]


def _describe_subnode(plan: WorkflowPlan, node: Node, catalog: Catalog) -> JsonObject:
    nodes = index_nodes_by_name(plan.workflow)
    connections = [
        connection
        for connection in iter_connections(plan.workflow)
        if connection.source == node["name"] and connection.type != MAIN and connection.target in nodes
    ]
    # A parent is identified by its type, because renaming it changes nothing. The model sees the name of a tool.
    inputs = {f"{nodes[edge.target]['type']} {edge.type} {edge.target_index}" for edge in connections}
    return {
        **({"name": node["name"]} if any(edge.type == "ai_tool" for edge in connections) else {}),
        "type": node["type"],
        "typeVersion": node["typeVersion"],
        "parameters": _resolve_parameters(node, catalog),
        "credentials": _get_credential_ids(node),
        "connectedTo": sorted(inputs),
    }


def _resolve_parameters(node: Node, catalog: Catalog) -> JsonObject:
    """Return the parameters of `node` with their defaults, which a recorded workflow has and a stored one omits."""
    description = catalog.get_description(node["type"], node["typeVersion"])
    parameters = get_parameter_values(description, node).resolve_parameters() if description else node.get("parameters")
    return {name: unwrap_resource_locator(value) for name, value in (parameters or {}).items()}


def _get_credential_ids(node: Node) -> JsonObject:
    return {
        credential_type: {"id": reference.get("id") if isinstance(reference, dict) else reference}
        for credential_type, reference in (node.get("credentials") or {}).items()
    }
