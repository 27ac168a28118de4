"""Register the functions that compute a node type's output, and define the arguments that they receive."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.evaluation import Evaluator, ItemResolver
from n8nwright.domain.data_flow.json_shapes import infer_shape_from_values
from n8nwright.domain.data_flow.locations import ItemSource
from n8nwright.domain.data_flow.node_source import NodeSource, get_literal
from n8nwright.domain.data_flow.reads import parse_field_name, parse_plain_read
from n8nwright.domain.data_flow.shapes import ItemShape, Shape
from n8nwright.domain.javascript import get_operands
from n8nwright.domain.workflow.expressions import is_expression, split_expression

# One shape applies to every output. A list has one shape for each output.
type OutputRule = Callable[[NodeInputs], ItemShape | list[ItemShape]]

OUTPUT_RULES: dict[str, OutputRule] = {}


@dataclass
class NodeInputs:
    """A node with the shapes that reach it."""

    node: NodeSource
    # The joined shape of the connections to each input index.
    by_index: Mapping[int, ItemShape]
    # The joined shapes of the connections that enter the node from outside a loop, and of those that close a loop.
    entry: ItemShape
    feedback: ItemShape
    resolve_items: ItemResolver
    # Returns the enabled sub-nodes of a node, for a connection type.
    list_subnodes: Callable[[NodeSource, str], list[NodeSource]]

    @cached_property
    def item(self) -> ItemShape:
        """Return the shape of the items on any input."""
        return shapes.join_items(self.by_index.values()) if self.by_index else shapes.UNKNOWN_ITEM

    @property
    def version(self) -> float:
        """Return the node's `typeVersion`."""
        return self.node.context.version

    @property
    def response(self) -> Shape:
        """Return an object with unknown fields, which replaces the node's input."""
        return Shape("object", replaced_by=self.node.context.name)

    def evaluate_parameter(self, value: object) -> Shape:
        """Return the shape of the parameter `value`, after n8n has evaluated it if it is an expression."""
        if not isinstance(value, str) or not is_expression(value):
            return infer_shape_from_values([value])
        parts = split_expression(value)
        if len(parts) != 1 or not parts[0].is_code:
            return shapes.STRING
        return self.evaluate_code(parts[0].text)

    def evaluate_code(self, code: str) -> Shape:
        """Return the shape of the JavaScript expression `code`."""
        if read := parse_plain_read(code):
            return shapes.get_descendant(self.resolve_items(ItemSource(read.source)).json, read.path)
        locator = self.node.parse_expression(code)
        statements = get_operands(locator.script.root) if locator else []
        if not locator or len(statements) != 1:
            return shapes.UNKNOWN
        return Evaluator(locator, self.resolve_items).evaluate(get_operands(statements[0])[0])

    def assign_field(self, shape: Shape, name: object, value: Shape, *, uses_dot_notation: bool | None = None) -> Shape:
        """Return `shape` with `value` in the field that the parameter `name` gives. A computed name opens it."""
        if (literal := get_literal(name)) is None:
            return shapes.join_shapes(shape, shapes.OPEN_OBJECT)
        uses_dot_notation = self.node.uses_dot_notation if uses_dot_notation is None else uses_dot_notation
        shape = shapes.OPEN_OBJECT if shape.type == "any" else shape
        updated = shapes.set_field(shape, parse_field_name(literal, uses_dot_notation=uses_dot_notation), value)
        if ("." in literal or "[" in literal) and literal in shape.fields:
            # lodash prefers an existing key with a dot in it to the nested field.
            flat = shapes.set_field(shape, (literal,), value)
            updated = shapes.join_shapes(flat, updated) if literal in shape.optional else flat
        return updated if updated.type == "object" else shapes.OPEN_OBJECT


def output_rule(prefix: str, *names: str) -> Callable[[OutputRule], OutputRule]:
    """Register a rule for the node types that consist of `prefix` and one of `names`."""

    def register_rule(rule: OutputRule) -> OutputRule:
        OUTPUT_RULES.update({prefix + name: rule for name in names})
        return rule

    return register_rule


def create_item(fields: Mapping[str, Shape], optional: str = "") -> ItemShape:
    """Return an item without binary data that has `fields`, and at most the space-separated `optional` ones besides."""
    names = optional.split()
    json = shapes.create_object({**dict.fromkeys(names, shapes.UNKNOWN), **fields}, optional=names)
    return ItemShape(json, shapes.EMPTY_OBJECT)
