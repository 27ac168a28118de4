"""Propagate item shapes along the connections of a workflow, in time linear in its size."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.locations import ItemSource, Locator
from n8nwright.domain.data_flow.node_source import NodeSource
from n8nwright.domain.data_flow.outputs.dispatch import infer_outputs
from n8nwright.domain.data_flow.outputs.registry import NodeInputs
from n8nwright.domain.data_flow.reads import Read
from n8nwright.domain.data_flow.shapes import UNKNOWN_ITEM, ItemShape, Shape
from n8nwright.domain.workflow.model import MAIN, Connection

if TYPE_CHECKING:
    from n8nwright.domain.validation.graph import WorkflowGraph

# Shapes from outside the workflow, by node name: one for the first output, or one for each output.
type KnownShapes = Mapping[str, ItemShape | Sequence[ItemShape | None]]

# A loop whose shapes still change after this many passes gets unknown items on the connections that close it.
_MAX_LOOP_PASSES = 4
_MAX_OUTPUTS = 256


class DataFlow:
    """The shapes of the items that enter and leave each node of a workflow."""

    def __init__(self, graph: WorkflowGraph, known_shapes: KnownShapes) -> None:
        """Infer the shapes of `graph`. `known_shapes` fill in the parts of a node's output that are open or unknown."""
        self.graph = graph
        self._known_shapes = known_shapes
        expressions: dict[str, Locator | None] = {}
        self._sources = {name: NodeSource(context, expressions) for name, context in graph.nodes_by_name.items()}
        # The node names in topological order. The members of a loop are adjacent, and start with its entry.
        self.order = [name for component in graph.components for name in component]
        self.ranks = {name: rank for rank, name in enumerate(self.order)}
        self._outputs: dict[str, list[ItemShape]] = {}
        self._inputs: dict[str, NodeInputs] = {}
        self._subnode_inputs: dict[str, ItemShape] = {}
        self._target_masks: dict[str, dict[int, int]] = {}
        for component in graph.components:
            self._infer_component([name for name in component if not graph.nodes_by_name[name].is_subnode])

    def list_reads(self, node_name: str) -> list[Read]:
        """Return the fields and binary keys that the node `node_name` reads."""
        return self._sources[node_name].reads

    def get_parameters(self, node_name: str) -> JsonObject:
        """Return the parameters of `node_name` that are in effect, with their defaults."""
        return self._sources[node_name].parameters

    def list_outputs(self, node_name: str) -> list[ItemShape]:
        """Return the shape of each output of `node_name`, up to its last connected one. A sub-node has none."""
        return self._outputs.get(node_name, [])

    def get_output(self, node_name: str, output_index: int = 0) -> ItemShape:
        """Return the shape of the items on the output `output_index` of `node_name`."""
        outputs = self.list_outputs(node_name)
        return outputs[output_index] if output_index < len(outputs) else UNKNOWN_ITEM

    def get_input(self, node_name: str, input_index: int | None = None) -> ItemShape:
        """Return the shape of the items on one or all inputs of `node_name`. A sub-node has its parent's input."""
        if inputs := self._inputs.get(node_name):
            return inputs.item if input_index is None else inputs.by_index.get(input_index, UNKNOWN_ITEM)
        if node_name not in self._subnode_inputs:
            self._subnode_inputs[node_name] = UNKNOWN_ITEM  # Ends the recursion on a cycle of sub-nodes.
            parents = [connection.target for connection in self.graph.outgoing[node_name]]
            try:
                item = shapes.join_items(map(self.get_input, parents)) if parents else UNKNOWN_ITEM
            except RecursionError:
                item = UNKNOWN_ITEM
            # A tool's input may also have the arguments of the model's call.
            is_tool = self.graph.nodes_by_name[node_name].is_tool
            self._subnode_inputs[node_name] = ItemShape(shapes.open_shape(item.json)) if is_tool else item
        return self._subnode_inputs[node_name]

    def get_read_shape(self, node_name: str, read: Read) -> Shape:
        """Return the shape of the `json` or `binary` in which `read`, of the node `node_name`, looks for its path."""
        if read.source is None:
            item = self.get_input(node_name, read.input_index)
        else:
            item = self._get_referenced_output(node_name, ItemSource(read.source, read.selects_output))
        return item.json if read.part == "json" else item.binary

    def evaluate_parameter(self, node_name: str, value: object) -> Shape:
        """Return the shape of `value`, a parameter of `node_name`, after n8n has evaluated it."""
        item = self.get_input(node_name)
        inputs = self._inputs.get(node_name) or self._create_inputs(node_name, {0: item}, item, shapes.NO_ITEM)
        try:
            return inputs.evaluate_parameter(value)
        except RecursionError:
            return shapes.UNKNOWN

    def list_main_connections(self, node_name: str) -> list[Connection]:
        """Return the connections that bring items to `node_name`."""
        return [connection for connection in self.graph.incoming[node_name] if connection.type == MAIN]

    def _get_referenced_output(self, reader_name: str, source: ItemSource) -> ItemShape:
        """Return the items that `$('Name')` gives in `reader_name`: those of the outputs that lead to the reader."""
        name = source.node_name or ""
        if name not in self._outputs:
            return UNKNOWN_ITEM
        if name not in self._target_masks:
            masks = self._target_masks[name] = {}
            for connection in self.graph.outgoing[name]:
                target_bit = 1 << self.graph.nodes_by_name[connection.target].index
                masks[connection.source_index] = masks.get(connection.source_index, 0) | target_bit
        reader = self.graph.nodes_by_name[reader_name]
        upstream_mask = 0 if source.selects_output else self.graph.get_ancestor_mask(reader) | 1 << reader.index
        indexes = tuple(index for index, mask in self._target_masks[name].items() if mask & upstream_mask)
        indexes = indexes or tuple(range(len(self._outputs[name])))
        return shapes.join_items(self.get_output(name, index) for index in indexes)

    def _resolve_items(self, reader_name: str, source: ItemSource) -> ItemShape:
        if source.node_name is None:
            return self.get_input(reader_name)
        # The shape of a later node is not final yet.
        is_earlier = self.ranks.get(source.node_name, len(self.order)) < self.ranks[reader_name]
        return self._get_referenced_output(reader_name, source) if is_earlier else UNKNOWN_ITEM

    def _list_subnodes(self, node: NodeSource, connection_type: str) -> list[NodeSource]:
        return [self._sources[context.name] for context in self.graph.list_subnodes(node.context.name, connection_type)]

    def _create_inputs(
        self, name: str, by_index: dict[int, ItemShape], entry: ItemShape, feedback: ItemShape
    ) -> NodeInputs:
        resolve_items = partial(self._resolve_items, name)
        return NodeInputs(self._sources[name], by_index, entry, feedback, resolve_items, self._list_subnodes)

    def _infer_component(self, names: list[str]) -> None:
        members = set(names)
        is_loop = any(connection.source in members for name in names for connection in self.list_main_connections(name))
        for _ in range(_MAX_LOOP_PASSES):
            changes = [self._infer_node(name, members, is_widened=False) for name in names]
            if not is_loop or not any(changes):
                return
        for name in names:
            self._infer_node(name, members, is_widened=True)

    def _infer_node(self, name: str, loop_members: set[str], *, is_widened: bool) -> bool:
        """Compute the outputs of the node `name` from the current shapes, and return whether they changed."""
        by_index: dict[int, list[ItemShape]] = {}
        entries: list[ItemShape] = []
        feedback: list[ItemShape] = []
        is_reentered = False
        for connection in self.list_main_connections(name):
            is_feedback = self.ranks[connection.source] >= self.ranks[name]
            if is_feedback and not is_widened and connection.source not in self._outputs:
                continue
            item = (
                UNKNOWN_ITEM
                if is_feedback and is_widened
                else self.get_output(connection.source, connection.source_index)
            )
            by_index.setdefault(connection.target_index, []).append(item)
            (feedback if is_feedback else entries).append(item)
            is_reentered |= not is_feedback and (connection.source in loop_members or len(entries) > 1)
        joined_by_index = {index: shapes.join_items(items) for index, items in sorted(by_index.items())}
        # Loop Over Items takes the items of a second entry for processed ones.
        processed = shapes.join_items(feedback + entries if is_reentered else feedback)
        inputs = self._inputs[name] = self._create_inputs(name, joined_by_index, shapes.join_items(entries), processed)
        last_index = max((connection.source_index for connection in self.graph.outgoing[name]), default=0)
        outputs = list(self._apply_known_shapes(name, infer_outputs(inputs, min(last_index + 1, _MAX_OUTPUTS))))
        has_changed = outputs != self._outputs.get(name)
        self._outputs[name] = outputs
        return has_changed

    def _apply_known_shapes(self, name: str, outputs: list[ItemShape]) -> Iterator[ItemShape]:
        known = self._known_shapes.get(name, ())
        known_outputs = [known] if isinstance(known, ItemShape) else known
        for index, output in enumerate(outputs):
            if self._has_combined_binary and (output.binary.fields or not output.binary.is_closed):
                yield ItemShape(shapes.open_shape(output.json))
            elif index < len(known_outputs) and (item := known_outputs[index]):
                yield ItemShape(*map(shapes.refine_shape, output, item, strict=True))
            else:
                yield output

    @cached_property
    def _has_combined_binary(self) -> bool:
        """Return whether the workflow's `binaryMode` setting stores files among the fields of `json`."""
        settings = self.graph.workflow.get("settings")
        return isinstance(settings, dict) and settings.get("binaryMode") == "combined"
