"""Index one JavaScript source: its variables, its return values, and the properties that it reads and writes.

The analysis ignores the order of statements. A variable has every value that is assigned to it anywhere.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from n8nwright.domain import javascript
from n8nwright.domain.data_flow.shapes import EACH_ELEMENT
from n8nwright.domain.javascript import Node, get_node_text, get_operands
from n8nwright.domain.javascript.parser import FUNCTION_NODE_TYPES

# None stands for a computed property name.
type AccessPath = tuple[str | int | None, ...]

MEMBER_TYPES = ("member_expression", "subscript_expression")
WRAPPER_TYPES = ("parenthesized_expression", "await_expression")
# The array methods that return some of the receiver's elements, and those that return one.
SUBSET_METHODS = {"filter", "slice", "sort", "reverse", "toSorted", "toReversed", "splice"}
ELEMENT_METHODS = {"find", "findLast", "at", "pop", "shift", "first", "last"}
_CALLBACK_METHODS = {"map", "flatMap", "forEach", "filter", "find", "findLast", "findIndex", "some", "every"}
_SCOPE_TYPES = {"statement_block", "for_statement", "for_in_statement", "catch_clause"}
_LEAF_TYPES = {"string", "number", "comment", "regex", "property_identifier", "string_fragment"}
_TEST_FUNCTIONS = {"Boolean", "Array.isArray", "$if", "$ifEmpty"}
_TEST_METHODS = {"isEmpty", "isNotEmpty"}
_KEY_TEST_METHODS = {"hasOwnProperty", "hasField"}
_MUTATING_FUNCTIONS = {"Object.assign", "Object.defineProperty", "Object.defineProperties", "Reflect.set"}
_INDEX = re.compile("[0-9]{1,9}")


class Term(NamedTuple):
    """The value at `path` in the result of the expression `node`. It is unknown if `node` is None."""

    node: Node | None
    path: AccessPath = ()


@dataclass(eq=False, slots=True)
class Variable:
    """A declared variable, with every value that is assigned to it."""

    values: list[Term] = field(default_factory=list)
    # A parameter of a function whose callers are not tracked. It may refer to any object.
    is_parameter: bool = False


class Access(NamedTuple):
    """A read of `term`. `is_test` is true if the code handles an undefined value there."""

    term: Term
    is_test: bool
    # The innermost `if` or `?:` that may skip the read.
    branch: Branch | None
    # The method that is called on the value.
    method: str | None = None


@dataclass(eq=False, slots=True)
class Branch:
    """The code that depends on `condition`, inside the branch `parent`. A `try` block has no condition."""

    condition: Node | None
    parent: Branch | None


class Write(NamedTuple):
    """An assignment of `value` to `target`."""

    target: Term
    value: Term


@dataclass(slots=True)
class _Scope:
    parent: _Scope | None
    # The ID of the enclosing function's syntax node.
    function_id: int
    variables: dict[str, Variable] = field(default_factory=dict)


def get_field(node: Node, name: str) -> Node:
    """Return the child of `node` that the grammar requires under `name`."""
    return node.child_by_field_name(name) or node


def get_property_key(node: Node) -> str | int | None:
    """Return the property that the member or subscript expression `node` selects, or None if it is computed."""
    if node.type == "member_expression":
        return get_node_text(get_field(node, "property"))
    index = get_field(node, "index")
    if index.type == "number":
        return int(text) if _INDEX.fullmatch(text := get_node_text(index)) else None
    return javascript.get_string_value(index)


def get_literal_key(key: Node) -> str | None:
    """Return the name that `key` has in an object literal or pattern, or None if it is computed."""
    if key.type == "computed_property_name":
        return javascript.get_string_value(get_operands(key)[0])
    return javascript.get_string_value(key) if key.type == "string" else get_node_text(key)


def split_call(call: Node) -> tuple[Node | None, str, list[Node]]:
    """Return the receiver of `call` if it has one, the name of its method or function, and its arguments."""
    callee, arguments = get_field(call, "function"), get_field(call, "arguments")
    operands = get_operands(arguments) if arguments.type == "arguments" else []
    if callee.type == "member_expression":
        return get_field(callee, "object"), get_node_text(get_field(callee, "property")), operands
    return None, get_node_text(callee) if callee.type == "identifier" else "", operands


def get_qualified_name(receiver: Node | None, name: str) -> str:
    """Return a name such as `Object.assign` for the method `name` of `receiver`, or "" if that is no identifier."""
    if receiver is None:
        return name
    return f"{get_node_text(receiver)}.{name}" if receiver.type == "identifier" else ""


class Script:
    """The variables, reads, writes and return values of a syntax tree without errors."""

    def __init__(self, root: Node) -> None:
        """Index the program `root`."""
        self.root = root
        self.accesses: list[Access] = []
        self.writes: list[Write] = []
        # The returned expressions, by the ID of the function's syntax node or of `root`.
        self.returns: dict[int, list[Node]] = {}
        self._global_scope = _Scope(None, root.id)
        self._scopes: dict[int, _Scope] = {}
        self._assignments: list[tuple[Node, Term]] = []
        # The values of the parameters of each callback of an array method.
        self._arguments: dict[int, list[Term]] = {}
        self._pending: list[tuple[Node, _Scope, bool, Branch | None]] = [(root, self._global_scope, False, None)]
        while self._pending:
            self._visit(*self._pending.pop())
        for identifier, value in self._assignments:
            if (variable := self.find_variable(identifier)) is None:
                # The name is undeclared, or one of n8n's own.
                variable = self._global_scope.variables[get_node_text(identifier)] = Variable([Term(None)])
            variable.values.append(value)

    def find_variable(self, identifier: Node) -> Variable | None:
        """Return the variable that `identifier` names, or None if the source does not declare it."""
        name, scope = get_node_text(identifier), self._scopes.get(identifier.id)
        while scope and name not in scope.variables:
            scope = scope.parent
        return scope.variables[name] if scope else None

    def _visit(self, node: Node, scope: _Scope, is_test: bool, branch: Branch | None) -> None:
        node_type = node.type
        if node_type in ("identifier", "shorthand_property_identifier", *MEMBER_TYPES):
            self.accesses.append(Access(Term(node), is_test, branch))
            self._visit_chain(node, scope, branch)
            return
        if node_type in FUNCTION_NODE_TYPES:
            self._visit_function(node, scope, branch)
            return
        if node_type == "call_expression":
            self._visit_call(node, scope, branch)
            return
        if node_type in _SCOPE_TYPES:
            scope = _Scope(scope, scope.function_id)
        children, tests, condition = node.named_children, [], None
        match node_type:
            case "variable_declaration" | "lexical_declaration":
                children = self._visit_declaration(node, scope, branch)
            case "for_in_statement":
                operator, source = get_field(node, "operator").type, get_field(node, "right")
                value = Term(source, (EACH_ELEMENT,)) if operator == "of" else Term(None)
                is_declaration = node.child_by_field_name("kind") is not None
                self._bind(get_field(node, "left"), value, scope, branch, scope if is_declaration else None)
                children = [source, get_field(node, "body")]
            case "catch_clause" if parameter := node.child_by_field_name("parameter"):
                self._bind(parameter, Term(None), scope, branch, scope)
            case "assignment_expression" | "augmented_assignment_expression":
                right = get_field(node, "right")
                value = Term(right if node_type == "assignment_expression" else None)
                self._bind(get_field(node, "left"), value, scope, branch, None)
                children = [right]
            case "return_statement":
                self.returns.setdefault(scope.function_id, []).extend(get_operands(node))
            case "if_statement" | "ternary_expression" | "while_statement":
                tests = [condition := get_field(node, "condition")]
            case "try_statement":
                branch = Branch(None, branch)
            case "unary_expression" if (operator := get_field(node, "operator").type) in ("!", "typeof", "delete"):
                tests = children
                if operator == "delete":
                    self.writes.append(Write(Term(get_field(node, "argument")), Term(None)))
            case "binary_expression" if self._is_existence_test(node, branch):
                tests = children
            case "parenthesized_expression" | "spread_element" if is_test or node_type == "spread_element":
                tests = children
        inner_branch = Branch(condition, branch) if condition else branch
        self._pending += [
            (child, scope, child in tests, branch if child == condition else inner_branch)
            for child in reversed(children)
            if child.type not in _LEAF_TYPES
        ]

    def _is_existence_test(self, node: Node, branch: Branch | None) -> bool:
        operator, left, right = get_field(node, "operator").type, get_field(node, "left"), get_field(node, "right")
        if operator == "in":
            self.accesses.append(Access(Term(right, (javascript.get_string_value(left),)), True, branch))
        return operator in ("||", "??", "&&") or (
            operator in ("==", "===", "!=", "!==") and not {left.type, right.type}.isdisjoint(("null", "undefined"))
        )

    def _visit_chain(self, node: Node, scope: _Scope, branch: Branch | None) -> None:
        """Visit the computed indexes and the head of the property chain `node`."""
        while node.type in MEMBER_TYPES:
            if node.type == "subscript_expression":
                self._pending.append((get_field(node, "index"), scope, False, branch))
            node = get_field(node, "object")
        if node.type in ("identifier", "shorthand_property_identifier"):
            self._scopes[node.id] = scope
        else:
            self._pending.append((node, scope, False, branch))

    def _visit_call(self, call: Node, scope: _Scope, branch: Branch | None) -> None:
        receiver, name, arguments = split_call(call)
        function_name, callee = get_qualified_name(receiver, name), get_field(call, "function")
        self._visit_chain(callee, scope, branch)
        if receiver:
            is_optional = name in _TEST_METHODS or callee.child_by_field_name("optional_chain") is not None
            self.accesses.append(Access(Term(receiver), is_optional, branch, name))
            if name in ("push", "unshift", "splice", "fill"):
                for argument in arguments[2:] if name == "splice" else arguments:
                    is_spread = argument.type == "spread_element"
                    value = Term(get_operands(argument)[0], (EACH_ELEMENT,)) if is_spread else Term(argument)
                    self.writes.append(Write(Term(receiver, (EACH_ELEMENT,)), value))
            elif arguments and name in _KEY_TEST_METHODS:
                self.accesses.append(Access(Term(receiver, (javascript.get_string_value(arguments[0]),)), True, branch))
            elif arguments and function_name in _MUTATING_FUNCTIONS:
                self.writes.append(Write(Term(arguments[0], (None,)), Term(None)))
            elif arguments:
                element = Term(receiver, (EACH_ELEMENT,))
                if name in _CALLBACK_METHODS:
                    self._arguments[arguments[0].id] = [element]
                elif name in ("sort", "toSorted", "reduce"):
                    self._arguments[arguments[0].id] = [Term(None) if name == "reduce" else element, element]
        if not arguments:
            # A tagged template has a template in place of its arguments.
            self._pending.append((get_field(call, "arguments"), scope, False, branch))
        inner_branch = Branch(arguments[0], branch) if function_name == "$if" and arguments else branch
        self._pending += [
            (argument, scope, index == 0 and function_name in _TEST_FUNCTIONS, inner_branch if index else branch)
            for index, argument in reversed(list(enumerate(arguments)))
        ]

    def _visit_function(self, node: Node, outer_scope: _Scope, branch: Branch | None) -> None:
        scope = _Scope(outer_scope, node.id)
        if node.type == "function_declaration":
            outer_scope.variables[get_node_text(get_field(node, "name"))] = Variable([Term(node)])
        single_parameter = node.child_by_field_name("parameter")
        values = self._arguments.get(node.id)
        for index, parameter in enumerate(
            [single_parameter] if single_parameter else get_operands(get_field(node, "parameters"))
        ):
            self._bind(parameter, values[index] if values and index < len(values) else Term(None), scope, branch, scope)
        for variable in scope.variables.values():
            variable.is_parameter = values is None
        body = get_field(node, "body")
        if body.type != "statement_block":
            self.returns[node.id] = [body]
        self._pending.append((body, scope, False, branch))

    def _visit_declaration(self, node: Node, scope: _Scope, branch: Branch | None) -> list[Node]:
        """Declare the variables of the declaration `node`, and return their initializers."""
        declaring_scope, initializers = scope, []
        while (
            node.type == "variable_declaration"
            and declaring_scope.parent
            and declaring_scope.parent.function_id == scope.function_id
        ):
            declaring_scope = declaring_scope.parent
        for declarator in get_operands(node):
            name = get_field(declarator, "name")
            if value := declarator.child_by_field_name("value"):
                self._bind(name, Term(value), scope, branch, declaring_scope)
                initializers.append(value)
            else:
                declaring_scope.variables.setdefault(get_node_text(name), Variable())
        return initializers

    def _bind(
        self, target: Node, value: Term, scope: _Scope, branch: Branch | None, declaring_scope: _Scope | None
    ) -> None:
        """Record that `value` is assigned to the pattern `target`, whose names `declaring_scope` declares if given."""

        def bind_part(part: Node, segment: str | int | None) -> None:
            part_value = Term(value.node, (*value.path, segment))
            has_default = part.type.endswith("assignment_pattern")
            self.accesses.append(Access(part_value, has_default, branch))
            self._bind(part, part_value, scope, branch, declaring_scope)

        match target.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                self._scopes[target.id] = scope
                if declaring_scope:
                    declaring_scope.variables.setdefault(get_node_text(target), Variable()).values.append(value)
                else:
                    self._assignments.append((target, value))
            case "assignment_pattern" | "object_assignment_pattern":
                self._pending.append((get_field(target, "right"), scope, True, branch))
                for alternative in (value, Term(get_field(target, "right"))):
                    self._bind(get_field(target, "left"), alternative, scope, branch, declaring_scope)
            case "rest_pattern":
                self._bind(get_operands(target)[0], Term(None), scope, branch, declaring_scope)
            case "array_pattern":
                for part in get_operands(target):
                    bind_part(part, EACH_ELEMENT)
            case "object_pattern":
                for part in get_operands(target):
                    if part.type == "pair_pattern":
                        bind_part(get_field(part, "value"), get_literal_key(get_field(part, "key")))
                    else:
                        bind_part(part, None if part.type == "rest_pattern" else get_node_text(get_field(part, "left")))
            case _:
                self.writes.append(Write(Term(target), value))
                self._visit_chain(target, scope, branch)
