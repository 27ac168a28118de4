"""Compute the shape of a JavaScript expression, and of the items that a program returns."""

from collections import defaultdict
from collections.abc import Callable

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.locations import ItemSource, Locator
from n8nwright.domain.data_flow.script import (
    ELEMENT_METHODS,
    MEMBER_TYPES,
    SUBSET_METHODS,
    WRAPPER_TYPES,
    AccessPath,
    Term,
    Variable,
    get_field,
    get_literal_key,
    get_property_key,
    get_qualified_name,
    split_call,
)
from n8nwright.domain.data_flow.shapes import BOOLEAN, EACH_ELEMENT, NUMBER, STRING, UNKNOWN, ItemShape, Shape
from n8nwright.domain.javascript import Node, get_node_text, get_operands

type ItemResolver = Callable[[ItemSource], ItemShape]

_SHAPE_BY_LITERAL = {
    **dict.fromkeys(("string", "template_string"), STRING),
    **dict.fromkeys(("true", "false"), BOOLEAN),
    **dict.fromkeys(("null", "undefined"), shapes.NULL),
    "number": NUMBER,
}
_SHAPE_BY_OPERATOR = {
    **dict.fromkeys(("-", "*", "/", "%", "**"), NUMBER),
    **dict.fromkeys(("==", "===", "!=", "!==", "<", "<=", ">", ">=", "!", "in", "instanceof"), BOOLEAN),
    "typeof": STRING,
}
_SHAPE_BY_FUNCTION = {
    **dict.fromkeys(("String", "JSON.stringify", "encodeURIComponent"), STRING),
    **dict.fromkeys(("Number", "parseInt", "parseFloat", "Date.now", "Math.round", "Math.floor", "Math.ceil"), NUMBER),
    "Boolean": BOOLEAN,
}
_STRING_METHODS = {
    *("toString", "toFixed", "toISOString", "toISO", "toFormat", "toLowerCase", "toUpperCase", "toJsonString"),
    *("trim", "join", "replace", "replaceAll", "substring", "padStart", "padEnd"),
}


class Evaluator:
    """Computes shapes for the expressions of one script, given the items of the nodes that it reads."""

    def __init__(self, locator: Locator, resolve_items: ItemResolver) -> None:
        """Group the writes of the script of `locator` by the variable or items that they modify."""
        self._locator = locator
        self._script = locator.script
        self._resolve_items = resolve_items
        self._shapes: dict[Variable | ItemSource | int, Shape] = {}
        self._writes: defaultdict[Variable | ItemSource, list[tuple[AccessPath, Term]]] = defaultdict(list)
        # The last path segment of each write that may modify an object through an untracked alias.
        self._untracked_keys: set[str | int | None] = set()
        for target, value in self._script.writes:
            location = locator.locate_term(target)
            if location and not location.list_depth:
                root = location.root
                self._writes[ItemSource(root.node_name) if isinstance(root, ItemSource) else root].append(
                    (location.path, value)
                )
                if isinstance(root, ItemSource) or self._owns_value(root, location.path):
                    continue
            is_member = target.node is not None and target.node.type in MEMBER_TYPES
            key = (
                target.path[-1] if target.path else get_property_key(target.node) if target.node and is_member else None
            )
            is_parameter = location and isinstance(location.root, Variable) and location.root.is_parameter
            if isinstance(key, str) or is_parameter or (location and self._may_alias(location.root)):
                self._untracked_keys.add(key)

    def _owns_value(self, variable: Variable, path: AccessPath) -> bool:
        """Return whether a write to `path` in `variable` can only modify a literal that was assigned to it."""
        is_literal = all(
            value.node and not value.path and value.node.type in ("object", "array") for value in variable.values
        )
        return is_literal and (len(path) == 1 or None not in path[:-1])

    def _may_alias(self, root: Variable | ItemSource) -> bool:
        """Return whether one of the several values of `root` is also reachable under another name."""
        return isinstance(root, Variable) and any(map(self._locator.locate_term, root.values))

    def evaluate_returned_items(self, *, returns_json: bool = False) -> ItemShape:
        """Return the shape of the items that the program returns. With `returns_json`, it returns an item's `json`."""
        if None in self._untracked_keys or EACH_ELEMENT in self._untracked_keys:
            return shapes.UNKNOWN_ITEM
        # A written value may depend on the object that it is written to, so it is evaluated with that object unknown.
        # The shapes from that step are imprecise, and only those of the modified items are kept.
        modified = {root: self._evaluate_root(root) for root in list(self._writes) if isinstance(root, ItemSource)}
        self._shapes = dict(modified.items())
        results = [self.evaluate(node) for node in self._script.returns.get(self._script.root.id, ())]
        item = convert_results_to_items(results, returns_json=returns_json)
        if not self._untracked_keys:
            return item
        if "json" in self._untracked_keys:
            return shapes.UNKNOWN_ITEM
        return ItemShape(_add_untracked_fields(item.json, {str(key) for key in self._untracked_keys}))

    def evaluate(self, node: Node) -> Shape:
        """Return the shape of the value of the expression `node`."""
        if node.id not in self._shapes:
            self._shapes[node.id] = UNKNOWN  # Ends the recursion on a recursive function.
            self._shapes[node.id] = _SHAPE_BY_LITERAL.get(node.type) or self._evaluate_compound(node)
        return self._shapes[node.id]

    def _evaluate_term(self, term: Term) -> Shape:
        return _select_path(self.evaluate(term.node), term.path) if term.node else UNKNOWN

    def _evaluate_root(self, root: Variable | ItemSource) -> Shape:
        if root not in self._shapes:
            self._shapes[root] = UNKNOWN  # Ends the recursion on a variable that is defined by itself.
            if isinstance(root, Variable):
                shape, writes = shapes.join_all(map(self._evaluate_term, root.values)), self._writes[root]
            else:
                item = self._resolve_items(root)
                # An item is not nested in a list here, which keeps the full depth for its fields.
                element = Shape("object", {"json": item.json, "binary": item.binary}, is_closed=True)
                shape, writes = Shape("array", element=element), self._writes[ItemSource(root.node_name)]
            # Shorter paths go first, because they create the objects that longer paths extend.
            for path, value in sorted(writes, key=lambda write: len(write[0])):
                shape = _apply_write(shape, path, self._evaluate_term(value))
            self._shapes[root] = shape
        return self._shapes[root]

    def _evaluate_compound(self, node: Node) -> Shape:
        if location := self._locator.locate_items(node):
            return _select_path(self._evaluate_root(location.root), location.path)
        match node.type:
            case "identifier" | "shorthand_property_identifier":
                variable = self._script.find_variable(node)
                return self._evaluate_root(variable) if variable and variable.values else UNKNOWN
            case "member_expression" | "subscript_expression":
                return self._evaluate_term(Term(get_field(node, "object"), (get_property_key(node),)))
            case "object":
                return self._evaluate_object(node)
            case "array":
                return shapes.create_array(shapes.join_all(map(self._evaluate_element, get_operands(node))))
            case "ternary_expression":
                return shapes.join_all(self.evaluate(get_field(node, name)) for name in ("consequence", "alternative"))
            case "binary_expression" | "unary_expression":
                return self._evaluate_operation(node)
            case "call_expression":
                return self._evaluate_call(node)
        return self.evaluate(get_operands(node)[-1]) if node.type in WRAPPER_TYPES else UNKNOWN

    def _evaluate_element(self, node: Node) -> Shape:
        if node.type == "spread_element":
            return shapes.get_child(self.evaluate(get_operands(node)[0]), EACH_ELEMENT)
        return self.evaluate(node)

    def _evaluate_object(self, node: Node) -> Shape:
        shape, fields = shapes.EMPTY_OBJECT, {}
        for member in get_operands(node):
            if member.type == "shorthand_property_identifier":
                fields[get_node_text(member)] = self.evaluate(member)
            elif member.type == "pair" and (name := get_literal_key(get_field(member, "key"))) is not None:
                fields[name] = self.evaluate(get_field(member, "value"))
            else:
                spread = self.evaluate(get_operands(member)[0]) if member.type == "spread_element" else UNKNOWN
                shape = shapes.merge_objects(shapes.merge_objects(shape, shapes.create_object(fields)), spread)
                fields = {}
        literal = shapes.create_object(fields)
        return literal if shape is shapes.EMPTY_OBJECT else shapes.merge_objects(shape, literal)

    def _evaluate_operation(self, node: Node) -> Shape:
        operator = get_field(node, "operator").type
        if node.type == "unary_expression" or operator not in ("||", "??", "&&", "+"):
            return _SHAPE_BY_OPERATOR.get(operator, UNKNOWN)
        right = self.evaluate(get_field(node, "right"))
        if operator == "+" and right.type == "string":
            return STRING
        if operator == "&&" and right.type == "object":
            return shapes.join_shapes(right, shapes.EMPTY_OBJECT)
        left = self.evaluate(get_field(node, "left"))
        if operator == "+":
            return left if left.type == "string" or left.type == right.type == "number" else UNKNOWN
        return shapes.join_shapes(left, right)

    def _evaluate_result(self, function: Node) -> Shape:
        """Return the shape of what `function`, a function or the name of one, returns."""
        if function.type == "identifier" and (variable := self._script.find_variable(function)):
            function = (variable.values[0].node if len(variable.values) == 1 else None) or function
        elif function.type == "parenthesized_expression":
            function = get_operands(function)[-1]
        results = self._script.returns.get(function.id)
        return shapes.join_all(map(self.evaluate, results)) if results else UNKNOWN

    def _evaluate_call(self, node: Node) -> Shape:
        receiver, name, arguments = split_call(node)
        function_name = get_qualified_name(receiver, name)
        if function_name in _SHAPE_BY_FUNCTION:
            return _SHAPE_BY_FUNCTION[function_name]
        if receiver is None:
            return self._evaluate_result(get_field(node, "function"))
        if name in _STRING_METHODS:
            return STRING
        if name in SUBSET_METHODS or name in ELEMENT_METHODS:
            array = self.evaluate(receiver)
            if array.type != "array":
                return UNKNOWN
            return array if name in SUBSET_METHODS else shapes.get_child(array, EACH_ELEMENT)
        if not arguments:
            return UNKNOWN
        if name in ("map", "flatMap"):
            result = self._evaluate_result(arguments[0])
            return result if name == "flatMap" and result.type == "array" else shapes.create_array(result)
        if function_name == "Object.assign" and arguments[0].type == "object":
            merged = shapes.EMPTY_OBJECT
            for argument in arguments:
                merged = shapes.merge_objects(merged, self.evaluate(argument))
            return merged
        return self.evaluate(arguments[0]) if function_name == "Promise.all" else UNKNOWN


def convert_results_to_items(results: list[Shape], *, returns_json: bool = False) -> ItemShape:
    """Return the items that n8n makes of a program's `results`. With `returns_json`, a result is an item's `json`."""
    values = [shapes.get_child(result, EACH_ELEMENT) if result.type == "array" else result for result in results]
    item = shapes.join_items(
        ItemShape(value) if returns_json else _normalize_item(value)
        for value in values
        if value.type not in ("never", "null")
    )
    return item if item.json.type == "object" else shapes.UNKNOWN_ITEM


def _select_path(shape: Shape, path: AccessPath) -> Shape:
    for segment in path:
        shape = (shape.element or UNKNOWN) if segment is None else shapes.get_child(shape, segment)
    return shape


def _apply_write(shape: Shape, path: AccessPath, value: Shape) -> Shape:
    """Return the shape of a value that had `shape`, and to whose `path` the code may have assigned `value`."""
    if not path:
        return shapes.join_shapes(shape, value)
    key = path[0]
    if shape.type == "array":
        return (
            shape
            if isinstance(key, str)
            else shapes.create_array(_apply_write(shape.element or UNKNOWN, path[1:], value))
        )
    if shape.type not in ("object", "any"):
        return shape
    if not isinstance(key, str):
        return shapes.join_shapes(shape, shapes.OPEN_OBJECT if shape.type == "object" else UNKNOWN)
    fields = {**shape.fields, key: _apply_write(shapes.get_child(shape, key), path[1:], value)}
    # The statement may be skipped, or be a `delete`.
    is_required = key in shape.fields and (len(path) > 1 or key == "json")
    optional = shape.optional if is_required else shape.optional | {key}
    updated = shapes.create_object(fields, is_closed=shape.is_closed, optional=optional, base=shape)
    return updated._replace(type=shape.type)


def _add_untracked_fields(shape: Shape, names: set[str]) -> Shape:
    """Return `shape` with `names` as optional fields, and with all nested objects open."""

    def open_nested(child: Shape) -> Shape:
        if child.type == "array":
            return shapes.create_array(open_nested(child.element or UNKNOWN))
        fields = {name: UNKNOWN if name in names else open_nested(value) for name, value in child.fields.items()}
        return child._replace(fields=fields, is_closed=False, replaced_by=None)

    fields = {**open_nested(shape).fields, **dict.fromkeys(sorted(names), UNKNOWN)}
    return shapes.create_object(fields, is_closed=shape.is_closed, optional=shape.optional | names, base=shape)


def _normalize_item(value: Shape) -> ItemShape:
    """Return the item that n8n makes of the returned object `value`, which it wraps unless that has a `json` key."""
    binary = value.fields.get("binary", shapes.EMPTY_OBJECT if value.is_closed else UNKNOWN)
    binary = binary if binary.type == "object" else shapes.OPEN_OBJECT
    if "binary" in value.optional:
        binary = shapes.join_shapes(binary, shapes.EMPTY_OBJECT)
    unwrapped = shapes.remove_field(value, ("binary",))
    if "binary" in value.fields:
        # A single returned object keeps `binary` as a field, unlike one in a list.
        unwrapped = shapes.join_shapes(unwrapped, value)
    json = value.fields.get("json")
    if json is None:
        json = unwrapped
    elif "json" in value.optional:
        json = shapes.join_shapes(json, shapes.remove_field(unwrapped, ("json",)))
    return ItemShape(json if json.type == "object" else shapes.open_shape(json._replace(type="object")), binary)
