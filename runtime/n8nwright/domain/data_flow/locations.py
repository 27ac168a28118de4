"""Resolve a JavaScript expression to the part of n8n's items, or of a variable, that it refers to."""

from collections.abc import Mapping
from typing import NamedTuple

from n8nwright.domain.data_flow.script import (
    ELEMENT_METHODS,
    MEMBER_TYPES,
    SUBSET_METHODS,
    WRAPPER_TYPES,
    AccessPath,
    Script,
    Term,
    Variable,
    get_field,
    get_property_key,
    split_call,
)
from n8nwright.domain.data_flow.shapes import EACH_ELEMENT
from n8nwright.domain.javascript import Node, get_node_text, get_operands, get_string_value

# The path in the input's list of items that each of n8n's variables stands for.
type InputVariables = Mapping[str, AccessPath]

EXPRESSION_VARIABLES: InputVariables = {"$json": (EACH_ELEMENT, "json"), "$binary": (EACH_ELEMENT, "binary")}
_ITEM_METHODS = {"first", "last", "itemMatching", "pairedItem"}
_MAX_PATH_LENGTH = 64


class ItemSource(NamedTuple):
    """The list of items that the node `node_name` output, or the input of the running node if that is None."""

    node_name: str | None
    # Whether the code selects an output by its index, instead of the one that leads to the running node.
    selects_output: bool = False


class Location(NamedTuple):
    """The value at `path` in `root`."""

    root: Variable | ItemSource
    path: AccessPath = ()
    # The number of arrays around the value, as in the result of `items.map(item => item.json)`.
    list_depth: int = 0
    # Whether a `?.` or a default value precedes it.
    is_optional: bool = False

    def extend_path(self, path: AccessPath) -> Location | None:
        """Return the location of `path` in this value, or None if that is a property of an enclosing array."""
        unwrapped = path[: self.list_depth]
        if any(isinstance(segment, str) for segment in unwrapped) or len(self.path) > _MAX_PATH_LENGTH:
            return None
        return Location(
            self.root, self.path + path[self.list_depth :], self.list_depth - len(unwrapped), self.is_optional
        )


class Locator:
    """Resolves the expressions of one script, following its aliases."""

    def __init__(self, script: Script, input_variables: InputVariables) -> None:
        """Resolve the undeclared names of `script` with `input_variables`."""
        self.script = script
        self._input_variables = input_variables
        self._locations: dict[int, Location | None] = {}

    def locate_term(self, term: Term) -> Location | None:
        """Return the location that `term` refers to, or None if it is a computed value."""
        location = self.locate(term.node) if term.node else None
        return location.extend_path(term.path) if location and term.path else location

    def locate(self, node: Node) -> Location | None:
        """Return the location that the expression `node` refers to, or None if it is a computed value."""
        if node.id not in self._locations:
            self._locations[node.id] = None  # Ends the recursion on a variable that is defined by itself.
            self._locations[node.id] = self.locate_items(node) or self._locate_derived_value(node)
        return self._locations[node.id]

    def locate_items(self, node: Node) -> Location | None:
        """Return the location of `node` if it is one of n8n's accessors, such as `$json` or `$('Name').first()`."""
        if node.type in ("identifier", "shorthand_property_identifier"):
            path = self._input_variables.get(get_node_text(node))
            return None if path is None or self.script.find_variable(node) else Location(ItemSource(None), path)
        if node.type in MEMBER_TYPES:
            owner, key = get_field(node, "object"), get_property_key(node)
            if key == "item" and (source := self._get_item_source(owner)):
                return Location(source, (EACH_ELEMENT,))
            if isinstance(key, str) and self._is_global(owner, "$node"):
                return Location(ItemSource(key), (EACH_ELEMENT,))
        elif node.type == "call_expression":
            receiver, name, arguments = split_call(node)
            if receiver and (name == "all" or name in _ITEM_METHODS) and (source := self._get_item_source(receiver)):
                selects_output = bool(arguments) and name in ("all", "first", "last")
                return Location(ItemSource(source.node_name, selects_output), () if name == "all" else (EACH_ELEMENT,))
            if self._is_global(get_field(node, "function"), "$items"):
                node_name = get_string_value(arguments[0]) if arguments else None
                return Location(ItemSource(node_name, True)) if node_name or not arguments else None
        return None

    def _is_global(self, node: Node, name: str) -> bool:
        return node.type == "identifier" and get_node_text(node) == name and not self.script.find_variable(node)

    def _get_item_source(self, node: Node) -> ItemSource | None:
        if self._is_global(node, "$input"):
            return ItemSource(None)
        if node.type == "call_expression" and self._is_global(get_field(node, "function"), "$"):
            arguments = split_call(node)[2]
            return ItemSource(name) if arguments and (name := get_string_value(arguments[0])) else None
        return None

    def _locate_derived_value(self, node: Node) -> Location | None:
        if node.type in ("identifier", "shorthand_property_identifier"):
            if (variable := self.script.find_variable(node)) is None:
                return None
            return (self.locate_term(variable.values[0]) if len(variable.values) == 1 else None) or Location(variable)
        if node.type in MEMBER_TYPES:
            location = self.locate_term(Term(get_field(node, "object"), (get_property_key(node),)))
            return location._replace(is_optional=True) if location and has_optional_chain(node) else location
        if node.type in WRAPPER_TYPES:
            return self.locate(get_operands(node)[-1])
        if node.type == "binary_expression" and get_field(node, "operator").type in ("||", "??"):
            default = get_field(node, "right")
            is_empty = default.type in ("object", "array", "null") and not default.named_child_count
            location = self.locate(get_field(node, "left")) if is_empty else None
            return location._replace(is_optional=True) if location else None
        if node.type == "call_expression":
            receiver, name, arguments = split_call(node)
            if receiver and name in SUBSET_METHODS:
                return self.locate(receiver)
            if receiver and name in ELEMENT_METHODS:
                return self.locate_term(Term(receiver, (EACH_ELEMENT,)))
            if name == "map" and arguments and len(results := self.script.returns.get(arguments[0].id, [])) == 1:
                location = self.locate(results[0])
                return location._replace(list_depth=location.list_depth + 1) if location else None
        return None


def has_optional_chain(node: Node) -> bool:
    """Return whether the member or subscript expression `node` uses `?.`."""
    return node.child_by_field_name("optional_chain") is not None
