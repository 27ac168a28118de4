"""Convert the instance-specific IDs in a workflow to names and back.

In a backup, `{"$workflow": "Name"}` or `{"$dataTable": "Name"}` replaces the ID, and a credential has no ID.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from n8nwright.admin.backup.model import BackupWorkflow, ItemKey
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import BASE, Node
from n8nwright.domain.workflow.subworkflow_calls import CALLING_TYPES, list_inline_nodes

WORKFLOW_REFERENCE, TABLE_REFERENCE = "$workflow", "$dataTable"
# Keyed by node type, since nodes for other services also have a `workflowId`.
_REFERENCE_PARAMETERS = {
    **dict.fromkeys([*CALLING_TYPES, f"{BASE}n8n", f"{BASE}n8nTool"], ("workflowId", WORKFLOW_REFERENCE)),
    **{
        BASE + name: ("dataTableId", TABLE_REFERENCE)
        for name in ("dataTable", "dataTableTool", "evaluation", "evaluationTrigger")
    },
}
# Takes a reference's type and value, and returns the replacement value.
type ReferenceMapper = Callable[[str, Any], Any]
# Takes a node, a credential type and a credential, and returns the replacement credential.
type CredentialMapper = Callable[[Node, str, JsonObject], JsonObject]

# The implicit values of absent settings, which some n8n APIs and releases store and others omit.
DEFAULT_SETTINGS = {
    "availableInMCP": False,
    "binaryMode": "separate",
    "callerIds": "",
    "callerPolicy": "workflowsFromSameOwner",
    "errorWorkflow": "",
    "executionTimeout": -1,
    "timeSavedMode": "fixed",
}
_LEADING_FIELDS = ("name", "type", "typeVersion", "id")


def build_id_to_name_mapper(keys: Mapping[str, Mapping[str, ItemKey]]) -> ReferenceMapper:
    """Return a mapper that replaces IDs with references, using `keys` by reference type. Unknown IDs are unchanged."""

    def replace_id(reference_type: str, value: Any) -> Any:
        key = keys.get(reference_type, {}).get(value.removeprefix("=").strip()) if isinstance(value, str) else None
        return {reference_type: key.name, **({"number": key.number} if key.number > 1 else {})} if key else value

    return replace_id


def parse_reference(reference_type: str, value: Any) -> ItemKey | None:
    """Return the key in `value`, or None if it is not a valid reference of `reference_type`."""
    if not (isinstance(value, dict) and value.keys() <= {reference_type, "number"}):
        return None
    name, number = value.get(reference_type), value.get("number", 1)
    return ItemKey(name, number) if isinstance(name, str) and type(number) is int else None


def map_node_references(
    nodes: list[Node], map_reference: ReferenceMapper, map_credential: CredentialMapper
) -> list[Node]:
    """Return copies of `nodes` with their references and credentials mapped, and their fields in a fixed order."""
    result = []
    for original in nodes:
        node = {key: original[key] for key in (*_LEADING_FIELDS, *sorted(original)) if key in original}
        for name, reference_type, value in iter_reference_parameters(node):
            if isinstance(value, dict) and "value" in value:
                value = {**value, "value": map_reference(reference_type, value["value"])}
                # The editor's URL also contains the IDs. It is regenerated when the node is next set.
                value.pop("cachedResultUrl", None)
            else:
                value = map_reference(reference_type, value)
            node["parameters"] = {**node["parameters"], name: value}
        result.append(_map_credentials(node, node, map_credential))
    return result


def iter_inline_nodes(nodes: Iterable[Node]) -> Iterator[Node]:
    """Yield the nodes in the `workflowJson` of `nodes`, at any depth, as a `CredentialMapper` receives them."""
    for node in nodes:
        inline_nodes = [_qualify_node(node, inline_node) for inline_node in _list_inline_nodes(node)]
        yield from inline_nodes
        yield from iter_inline_nodes(inline_nodes)


def map_workflow_references(workflow: BackupWorkflow, map_reference: ReferenceMapper) -> BackupWorkflow:
    """Return `workflow` with the references in its graphs and settings mapped."""
    mapped = workflow.map_nodes(lambda nodes: map_node_references(nodes, map_reference, lambda _, __, value: value))
    # A default that the file states is kept, since it replaces the target's value.
    settings = workflow.settings | map_setting_references(workflow.settings, map_reference)
    return mapped.model_copy(update={"settings": settings})


def link_cached_names(workflow: BackupWorkflow, keys: Mapping[str, Mapping[str, ItemKey]]) -> BackupWorkflow:
    """Return `workflow` with each ID that `keys` lacks replaced by the name that the editor stored beside it."""

    def link_node(node: Node) -> Node:
        for name, reference_type, locator in iter_reference_parameters(node):
            match locator:
                case {"mode": "list", "value": str(item_id), "cachedResultName": str(item_name)} if (
                    item_id and item_name and item_id not in keys.get(reference_type, {})
                ):
                    linked = {**locator, "value": {reference_type: item_name}}
                    node = {**node, "parameters": {**node["parameters"], name: linked}}
        return node

    return workflow.map_nodes(lambda nodes: list(map(link_node, nodes)))


def fill_dangling_references(workflow: BackupWorkflow, other: BackupWorkflow) -> BackupWorkflow:
    """Return `workflow`, whose valid references are names, with each blank or remaining ID taken from `other`."""

    def is_dangling(value: object) -> bool:
        return isinstance(value, str) and "{{" not in value

    locators = {
        (node.get("name"), name): locator
        for graph in filter(None, (other.get_published_graph(), other.get_draft_graph()))
        for node in graph["nodes"]
        for name, _, locator in iter_reference_parameters(node)
    }

    def fill_node(node: Node) -> Node:
        name, _ = _REFERENCE_PARAMETERS.get(str(node.get("type")), (None, None))
        if (key := (node.get("name"), str(name))) in locators and isinstance(node.get("parameters"), dict):
            locator = node["parameters"].get(name)
            if is_dangling(locator.get("value") if isinstance(locator, dict) else locator):
                return {**node, "parameters": {**node["parameters"], name: locators[key]}}
        return node

    settings = dict(workflow.settings)
    for name in other.settings.keys() & {"errorWorkflow", "callerIds"}:
        if any(map(is_dangling, value if isinstance(value := settings.get(name), list) else [value])):
            settings[name] = other.settings[name]
    return workflow.map_nodes(lambda nodes: list(map(fill_node, nodes))).model_copy(update={"settings": settings})


def add_editor_urls(nodes: list[Node], project_id: str | None) -> list[Node]:
    """Return `nodes` with the URLs by which the editor opens a sub-workflow or data table selected from a list."""
    result = []
    for node in nodes:
        for name, reference_type, value in iter_reference_parameters(node):
            if isinstance(value, dict) and value.get("mode") == "list" and value.get("value") and project_id:
                url_prefix = (
                    "/workflow" if reference_type == WORKFLOW_REFERENCE else f"/projects/{project_id}/datatables"
                )
                value = {**value, "cachedResultUrl": f"{url_prefix}/{value['value']}"}
                node = {**node, "parameters": {**node["parameters"], name: value}}
        result.append(node)
    return result


def map_setting_references(settings: JsonObject | None, map_reference: ReferenceMapper) -> JsonObject:
    """Return `settings` sorted, with references mapped and with empty and default values removed."""
    result = dict(sorted((settings or {}).items()))
    if result.get("errorWorkflow") not in (None, "", "DEFAULT"):
        result["errorWorkflow"] = map_reference(WORKFLOW_REFERENCE, result["errorWorkflow"])
    if callers := result.get("callerIds"):
        caller_ids = callers if isinstance(callers, list) else str(callers).replace(",", " ").split()
        callers = [map_reference(WORKFLOW_REFERENCE, caller) for caller in caller_ids]
        result["callerIds"] = (
            ",".join(filter(None, callers)) if all(isinstance(caller, str) for caller in callers) else callers
        )
    return {key: value for key, value in result.items() if value not in (None, "DEFAULT", DEFAULT_SETTINGS.get(key))}


def iter_reference_parameters(node: Node) -> Iterator[tuple[str, str, Any]]:
    """Yield the name, reference type and value of the parameter of `node` that holds an ID, if it has one."""
    parameters = node.get("parameters")
    if isinstance(parameters, dict) and (parameter_spec := _REFERENCE_PARAMETERS.get(str(node.get("type")))):
        name, reference_type = parameter_spec
        value = parameters.get(name)
        if value and not (isinstance(value, dict) and value.get("mode") == "name"):
            yield name, reference_type, value


def _map_credentials(node: Node, qualified_node: Node, map_credential: CredentialMapper) -> Node:
    """Return `node` with its credentials mapped, and those in its `workflowJson`."""
    if isinstance(node.get("credentials"), dict):
        credentials = {
            credential_type: map_credential(qualified_node, credential_type, credential)
            if _is_credential(credential)
            else credential
            for credential_type, credential in node["credentials"].items()
        }
        node = {**node, "credentials": credentials}
    if any(inline_node.get("credentials") for inline_node in iter_inline_nodes([node])):
        # The text is rewritten even if no credential changes, so that equal sub-workflows compare equal.
        inline_workflow = json.loads(node["parameters"]["workflowJson"])
        inline_workflow["nodes"] = [
            _map_credentials(item, _qualify_node(qualified_node, item), map_credential)
            if isinstance(item, dict)
            else item
            for item in inline_workflow["nodes"]
        ]
        workflow_json = json.dumps(inline_workflow, indent=2, ensure_ascii=False)
        node = {**node, "parameters": {**node["parameters"], "workflowJson": workflow_json}}
    return node


def _list_inline_nodes(node: Node) -> list[Node]:
    is_caller = str(node.get("type")) in CALLING_TYPES and isinstance(node.get("parameters"), dict)
    return list_inline_nodes(node["parameters"]) if is_caller else []


def _qualify_node(caller: Node, inline_node: Node) -> Node:
    """Return `inline_node` with the name `Caller/Node`, and disabled if `caller` is."""
    name = f"{caller.get('name')}/{inline_node.get('name')}"
    return {**inline_node, "name": name, "disabled": caller.get("disabled") or inline_node.get("disabled")}


def _is_credential(value: object) -> bool:
    return isinstance(value, dict) and bool(value.keys() & {"id", "name"}) and "__aiGatewayManaged" not in value
