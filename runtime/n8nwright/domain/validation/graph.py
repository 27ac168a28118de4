"""Represent a workflow as a graph. Any JSON is accepted: malformed parts are reported and omitted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from n8nwright import limits
from n8nwright.common.json_values import describe_json_type, format_value_preview
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import MAIN, Connection
lazy from n8nwright.domain.data_flow.inference import DataFlow, KnownShapes
lazy from n8nwright.domain.data_flow.provenance import FieldIndex

_CONNECTIONS_SHAPE = '{"main": [[{"node": "Next", "type": "main", "index": 0}]]}, with one inner list for each output'


class WorkflowGraph:
    """The nodes and connections of a workflow, with reachability queries."""

    def __init__(
        self,
        workflow: Any,
        catalog: Catalog,
        *,
        is_edited: bool = False,
        needs_warnings: bool = True,
        known_shapes: KnownShapes | None = None,
    ) -> None:
        """Read `workflow`, recording a finding in `malformed` for each part with a wrong shape."""
        self.workflow = workflow
        # Whether the workflow is one of the two versions that are compared for an edit.
        self.is_edited = is_edited
        # False if only errors or repairs are collected, so that the checks that give neither are skipped.
        self.needs_warnings = needs_warnings
        self.catalog = catalog
        self.known_shapes = known_shapes or {}
        self.malformed: list[Finding] = []
        self.nodes: list[NodeContext] = []
        self.nodes_by_name: dict[str, NodeContext] = {}
        # All node names, including those of malformed nodes.
        self.names: set[str] = set()
        self.connections: list[Connection] = []
        # The keys of the workflow's `connections`, including those with empty entries.
        self.sources: set[str] = set()
        # Connections whose own `type` differs from the key that they are listed under, with that type.
        self.type_mismatches: list[tuple[Connection, str]] = []
        # Only connections between existing nodes.
        self.incoming: defaultdict[str, list[Connection]] = defaultdict(list)
        self.outgoing: defaultdict[str, list[Connection]] = defaultdict(list)

        if not isinstance(workflow, dict) or not isinstance(workflow.get("nodes"), list):
            self._report_malformed_workflow('A workflow is an object: {"nodes": [...], "connections": {...}}.')
        elif len(workflow["nodes"]) > limits.MAX_NODES:
            message = f"More than {limits.MAX_NODES:,} nodes. Split the workflow into sub-workflows."
            self.malformed.append(Finding("too_many_nodes", "error", message))
        else:
            self._read_nodes(workflow["nodes"])
            self._read_connections(workflow.get("connections"))

    def _report_malformed_workflow(self, message: str, node_name: str | None = None) -> None:
        self.malformed.append(Finding("malformed_workflow", "error", message, node_name))

    def _read_nodes(self, nodes: list[Any]) -> None:
        for index, node in enumerate(nodes):
            name = node.get("name") if isinstance(node, dict) else None
            if not name or not isinstance(name, str):
                self._report_malformed_workflow(
                    f"nodes[{index}] must be an object with a name, type, typeVersion and parameters."
                )
                continue
            self.names.add(name)
            if not node.get("type") or not isinstance(node["type"], str):
                self._report_malformed_workflow("Give the node a type, such as 'n8n-nodes-base.set'.", name)
                continue
            context = NodeContext(node, index, self.catalog, needs_warnings=self.needs_warnings)
            self.nodes.append(context)
            self.nodes_by_name[name] = context

    def _read_connections(self, connections: Any) -> None:
        if not isinstance(connections, dict):
            if connections is not None:
                self._report_malformed_workflow(
                    f"connections is {describe_json_type(connections)}. Map each source's name to {_CONNECTIONS_SHAPE}."
                )
            return
        self.sources = set(connections)
        for source, outputs_by_type in connections.items():
            if not (
                isinstance(outputs_by_type, dict)
                and all(self._read_outputs(source, *entry) for entry in outputs_by_type.items())
            ):
                self._report_malformed_workflow(f"Its connections must be {_CONNECTIONS_SHAPE}.", source)

    def _read_outputs(self, source: str, connection_type: str, outputs: Any) -> bool:
        if not isinstance(outputs, list):
            return False
        for source_index, targets in enumerate(outputs):
            if not isinstance(targets, list | None):
                return False
            for target in targets or ():
                if not isinstance(target, dict):
                    return False
                name, declared_type, index = target.get("node"), target.get("type"), target.get("index")
                index = int(index) if isinstance(index, float) and index.is_integer() else index
                if not (isinstance(name, str) and isinstance(declared_type, str)):
                    return False
                if type(index) is not int or index < 0:
                    actual = (
                        f"the string {format_value_preview(index)}"
                        if isinstance(index, str)
                        else format_value_preview(index)
                    )
                    message_prefix = f"The index of its connection to {format_value_preview(name, 80)}"
                    self._report_malformed_workflow(
                        f"{message_prefix} must be an integer from 0, not {actual}.", source
                    )
                    if not (isinstance(index, str) and re.fullmatch("[0-9]{1,3}", index)):
                        continue
                    # The intended connection is kept, so that its target is not also reported as unreachable.
                    index = int(index)
                connection = Connection(source, name, connection_type, source_index, index)
                self.connections.append(connection)
                if declared_type != connection_type:
                    self.type_mismatches.append((connection, declared_type))
                if source in self.nodes_by_name and name in self.nodes_by_name:
                    self.outgoing[source].append(connection)
                    self.incoming[name].append(connection)
        return True

    def iter_nodes_of_type(self, *types: str) -> Iterator[NodeContext]:
        """Yield the enabled, known nodes whose type is in `types`."""
        return (
            context for context in self.nodes if context.type in types and context.is_known and not context.is_disabled
        )

    def list_subnodes(self, name: str, connection_type: str) -> list[NodeContext]:
        """Return the enabled nodes that are connected to node `name` by `connection_type`."""
        sources = dict.fromkeys(
            connection.source for connection in self.incoming[name] if connection.type == connection_type
        )
        return [self.nodes_by_name[source] for source in sources if not self.nodes_by_name[source].is_disabled]

    @cached_property
    def triggers(self) -> list[NodeContext]:
        """Return the trigger nodes, including disabled ones."""
        return [context for context in self.nodes if context.is_trigger]

    @cached_property
    def _successors(self) -> dict[str, list[str]]:
        """Return the nodes that each node starts: its main targets and its sub-nodes."""
        return {
            name: [connection.target for connection in self.outgoing[name] if connection.type == MAIN]
            + [connection.source for connection in self.incoming[name] if connection.type != MAIN]
            for name in self.nodes_by_name
        }

    def _list_postorder(self, starts: Iterable[str]) -> list[str]:
        """Return the names that are reachable from `starts`, in depth-first postorder."""
        order: list[str] = []
        visited: set[str] = set()
        stack = [("", iter(starts))]
        while stack:
            for name in stack[-1][1]:
                if name not in visited:
                    visited.add(name)
                    stack.append((name, iter(self._successors[name])))
                    break
            else:
                order.append(stack.pop()[0])
        return order[:-1]

    @cached_property
    def reachable(self) -> set[str]:
        """Return the names of the nodes that are reachable from any trigger, even a disabled one."""
        return set(self._list_postorder(trigger.name for trigger in self.triggers))

    @cached_property
    def _predecessors(self) -> defaultdict[str, list[str]]:
        """Return the nodes that start each node."""
        predecessors: defaultdict[str, list[str]] = defaultdict(list)
        for name, successors in self._successors.items():
            for target in successors:
                predecessors[target].append(name)
        return predecessors

    @cached_property
    def components(self) -> list[list[str]]:
        """Return the strongly connected components in topological order, each with its names in reverse postorder."""
        # The search starts outside loops, so that a loop's first member is the node at which items enter it.
        roots = [name for name in self.nodes_by_name if not self._predecessors[name]]
        order = self._list_postorder([*roots, *self.nodes_by_name])[::-1]
        ranks = {name: rank for rank, name in enumerate(order)}
        # Kosaraju's algorithm: in reverse postorder, each backward traversal visits one strongly connected component.
        components = []
        visited: set[str] = set()
        for start in order:
            if start in visited:
                continue
            visited.add(start)
            members = [start]
            for member in members:
                for source in self._predecessors[member]:
                    if source not in visited:
                        visited.add(source)
                        members.append(source)
            components.append(sorted(members, key=ranks.__getitem__))
        return components

    @cached_property
    def _ancestors(self) -> dict[str, int]:
        """Return a bitmask for each node, in which the bit at the index of each of its ancestors is set."""
        masks = dict.fromkeys(self.nodes_by_name, 0)
        for members in self.components:
            mask = 0
            for member in members:
                for source in self._predecessors[member]:
                    mask |= masks[source] | 1 << self.nodes_by_name[source].index
            masks.update(dict.fromkeys(members, mask))
        return masks

    def close(self) -> None:
        """Break the graph's reference cycles, which makes it unusable.

        The garbage collector blocks all threads for over 100 ms to free a large graph.
        """
        if "data_flow" in vars(self):
            vars(self.data_flow).clear()
        vars(self).clear()

    @cached_property
    def data_flow(self) -> DataFlow:
        """Return the shapes of the items on the connections, and the fields that the nodes read."""
        return DataFlow(self, self.known_shapes)

    @cached_property
    def field_index(self) -> FieldIndex:
        """Return the index that finds the node at which a field was lost."""
        return FieldIndex(self.data_flow)

    def has_path(self, source: NodeContext, target: NodeContext) -> bool:
        """Return whether `target` is reachable from `source`."""
        return bool(self._ancestors[target.name] >> source.index & 1)

    def build_mask(self, contexts: Iterable[NodeContext]) -> int:
        """Return the bitmask of `contexts`, for intersection with the result of `get_ancestor_mask`."""
        return sum(1 << index for index in {context.index for context in contexts})

    def get_ancestor_mask(self, context: NodeContext) -> int:
        """Return the bitmask of the nodes from which `context` is reachable."""
        return self._ancestors[context.name]

    @cached_property
    def root_mask(self) -> int:
        """Return the bitmask of the nodes that have no ancestors."""
        return self.build_mask(context for context in self.nodes if not self.get_ancestor_mask(context))
