"""Assemble the workflow that a program describes, and report the nodes and connections that it omits."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import find_closest_match
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.sdk.elements import (
    ERROR_OUTPUT,
    Branches,
    GraphElement,
    NodeValue,
    PendingConnection,
    WorkflowValue,
    get_element,
    get_entry_point,
)
from n8nwright.domain.sdk.groups import serialize_groups
from n8nwright.domain.sdk.interpreter_state import CONNECTION_BYTES, InterpreterState, ProgramError
from n8nwright.domain.sdk.serialization import serialize_node
from n8nwright.domain.sdk.values import convert_to_json, describe_value, is_truthy
from n8nwright.domain.workflow.layout import AnchoredNote
from n8nwright.domain.workflow.model import (
    CONNECTION_TYPE_BY_SUBNODE_KEY,
    MAIN,
    SUBNODE_KEY_BY_CONNECTION_TYPE,
    Connection,
    Node,
    Workflow,
    iter_connections,
)
from n8nwright.domain.workflow.node_outputs import get_error_output_index

_SUBNODE_KEY_ALIASES = SUBNODE_KEY_BY_CONNECTION_TYPE | {"llm": "model", "chatModel": "model"}


class WorkflowAssembler:
    """Converts the interpreter's values to workflow JSON."""

    def __init__(self, state: InterpreterState, catalog: Catalog | None) -> None:
        """Create an empty assembler that records findings and sizes in `state`."""
        self._state = state
        self._catalog = catalog
        self._nodes: dict[NodeValue, Node] = {}
        self._nodes_by_name: dict[str, Node] = {}
        self._duplicate_counts: Counter[str] = Counter()
        self._visited: set[GraphElement] = set()
        self._pending_connections: dict[PendingConnection, None] = {}
        self._attachments: list[tuple[NodeValue, str, NodeValue, int]] = []
        self._subnodes: set[NodeValue] = set()
        self.requested_credentials: dict[str, dict[str, str]] = {}

    def build_workflow(self, workflow_value: WorkflowValue) -> Workflow:
        """Return the workflow JSON for `workflow_value` and every element reachable from it."""
        self._collect_elements(workflow_value)
        self._state.offset = workflow_value.offset
        self._state.charge_copy(workflow_value.settings)
        # Keyed by name, because a sub-node that is declared twice is one node.
        nodes_by_name = {
            node["name"]: self._build_anchored_note(node_value) if node_value.anchors else node
            for node_value, node in self._nodes.items()
        }
        workflow: Workflow = {
            "name": workflow_value.name,
            "nodes": list(nodes_by_name.values()),
            "connections": self._build_connections(),
            "settings": convert_to_json(workflow_value.settings),
        }
        pin_data = {node["name"]: node_value.config.get("pinData") for node_value, node in self._nodes.items()}
        if pin_data := {
            name: convert_to_json(items) for name, items in pin_data.items() if items and isinstance(items, list)
        }:
            workflow["pinData"] = pin_data
        if workflow_value.groups:
            workflow["nodeGroups"] = serialize_groups(
                workflow_value.groups, self._nodes, iter_connections(workflow), self._state
            )
        return workflow

    def _collect_elements(self, workflow_value: WorkflowValue) -> None:
        pending: list[GraphElement] = [workflow_value]
        while pending:
            element = pending.pop()
            if element in self._visited:
                continue
            self._visited.add(element)
            self._pending_connections.update(dict.fromkeys(element.connections))
            dependencies = element.dependencies
            if isinstance(element, NodeValue):
                self._state.offset = element.offset
                self._add_node(element)
                dependencies = (
                    [*self._attach_subnodes(element), *dependencies] if "subnodes" in element.config else dependencies
                )
            elif isinstance(element, Branches):
                self._pending_connections.update(
                    dict.fromkeys(connection for connection, _, _ in _iter_branch_connections(element))
                )
                targets = (
                    get_element(target) for _, branch in sorted(element.outputs.items()) for target in branch.targets
                )
                dependencies = [*dependencies, element.node_value, *targets]
            pending += reversed(dependencies)

    def _add_node(self, node_value: NodeValue) -> None:
        node, requested_credentials = serialize_node(node_value, node_value.name, self._state)
        existing_node = self._nodes_by_name.get(node_value.name)
        if existing_node and node_value in self._subnodes:
            if existing_node == node:  # An identical sub-node, declared under each of its parents.
                self._nodes[node_value] = existing_node
                return
            message = "Two different sub-nodes have this name, so the second is given a number. Name each one."
            self._state.add_finding("renamed_node", "warning", message, node_value.name)
        while node["name"] in self._nodes_by_name:
            self._duplicate_counts[node_value.name] += 1
            node["name"] = f"{node_value.name} {self._duplicate_counts[node_value.name]}"
        self._nodes[node_value] = self._nodes_by_name[node["name"]] = node
        if requested_credentials:
            self.requested_credentials[node["name"]] = requested_credentials

    def _attach_subnodes(self, parent: NodeValue) -> Iterator[NodeValue]:
        subnodes = parent.config["subnodes"]
        if is_truthy(subnodes) and not isinstance(subnodes, dict):
            raise ProgramError(
                f"config.subnodes must be an object, not {describe_value(subnodes)}: {{ model, tools: [a] }}."
            )
        for key, value in subnodes.items() if isinstance(subnodes, dict) else ():
            if not is_truthy(value):
                continue
            if key not in CONNECTION_TYPE_BY_SUBNODE_KEY:
                closest_key = find_closest_match(
                    key, [*CONNECTION_TYPE_BY_SUBNODE_KEY, *_SUBNODE_KEY_ALIASES], cutoff=60
                )
                fix = (
                    f"Call it '{_SUBNODE_KEY_ALIASES.get(closest_key, closest_key)}'"
                    if closest_key
                    else f"Use {', '.join(CONNECTION_TYPE_BY_SUBNODE_KEY)}"
                )
                message = f"'{key}' is not a key of subnodes, so its value is lost. {fix}."
                self._state.add_finding("misplaced_key", "error", message, parent.name)
                continue
            if key == "tools" and not isinstance(value, list):
                raise ProgramError("subnodes.tools is a list. Write tools: [myTool].")
            for index, input_subnodes in enumerate(_wrap_in_list(value)):
                for subnode in filter(is_truthy, _wrap_in_list(input_subnodes)):
                    if not isinstance(subnode, NodeValue):
                        raise ProgramError(
                            f"subnodes.{key} holds {describe_value(subnode)}. Give it what languageModel(), tool() "
                            "or another sub-node function makes."
                        )
                    self._state.charge_bytes(CONNECTION_BYTES)
                    self._subnodes.add(subnode)
                    # A second model is the fallback, which has an input of its own.
                    self._attachments.append(
                        (subnode, CONNECTION_TYPE_BY_SUBNODE_KEY[key], parent, index if key == "model" else 0)
                    )
                    yield subnode

    def _build_connections(self) -> JsonObject:
        nodes = self._nodes
        resolved_connections = [
            Connection(
                nodes[source]["name"], nodes[target]["name"], MAIN, self._resolve_output_index(source, output), index
            )
            for source, output, target, index in self._pending_connections
        ]
        resolved_connections += [
            Connection(nodes[subnode]["name"], nodes[parent]["name"], connection_type, 0, input_index)
            for subnode, connection_type, parent, input_index in self._attachments
        ]
        # Adding connections one at a time searches for duplicates, which makes a wide fan-out quadratic.
        connections: JsonObject = {}
        for source, target, connection_type, output, index in dict.fromkeys(resolved_connections):
            self._state.charge_bytes(len(target))
            outputs = connections.setdefault(source, {}).setdefault(connection_type, [])
            while len(outputs) <= output:
                outputs.append([])
            outputs[output].append({"node": target, "type": connection_type, "index": index})
        return connections

    def _resolve_output_index(self, source: NodeValue, output: int) -> int:
        return get_error_output_index(self._nodes[source], self._catalog) if output == ERROR_OUTPUT else output

    def _build_anchored_note(self, node_value: NodeValue) -> Node:
        note = self._nodes[node_value] = AnchoredNote(self._nodes[node_value])
        note.anchors = [self._nodes[anchor]["name"] for anchor in node_value.anchors if anchor in self._nodes]
        return note

    def report_omitted_elements(self, node_values: list[NodeValue], all_branches: list[Branches]) -> None:
        """Record a finding for each connection of `all_branches` and each of `node_values` that the workflow omits."""
        for branches in all_branches:
            if branches in self._visited or branches.node_value not in self._nodes:
                continue
            if lost_connections := [
                branch_connection
                for branch_connection in _iter_branch_connections(branches)
                if branch_connection[0] not in self._pending_connections
            ]:
                names = ", ".join(f"'{connection.target.name}'" for connection, _, _ in lost_connections[:5])
                _, method, offset = lost_connections[0]
                message = (
                    f"The connections to {names} are lost: .{method}() counts only where its result goes into the "
                    f"workflow. Write it inside .to(): .to(myNode.{method}(...))."
                )
                self._state.add_finding("lost_connection", "error", message, branches.node_value.name, offset)
        if any(finding.severity == "error" for finding in self._state.findings):
            return  # That error is the likely cause of any omitted node.
        for node_value in node_values:
            if node_value not in self._nodes:
                destination = "its parent's config.subnodes" if node_value.role == "subnode" else ".add() or .to()"
                message = f"This node is declared but is not in the workflow. Put it in {destination}, or remove it."
                self._state.add_finding("unused_node", "warning", message, node_value.name, node_value.offset)


def _wrap_in_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _iter_branch_connections(branches: Branches) -> Iterator[tuple[PendingConnection, str, int]]:
    for output, (targets, method, offset) in branches.outputs.items():
        for target in targets:
            yield PendingConnection(branches.node_value, output, *get_entry_point(target)), method, offset
