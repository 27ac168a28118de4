"""Evaluate a program from its syntax tree. The language has no loops and no function definitions."""

import math
import re
from collections.abc import Callable
from contextvars import ContextVar, Token
from copy import deepcopy
from typing import Any

from n8nwright import limits
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.javascript import Node, get_operands, unescape_string
from n8nwright.domain.sdk import values
from n8nwright.domain.sdk.functions import SUBNODE_FUNCTIONS, SdkFunctions
from n8nwright.domain.sdk.interpreter_state import ENTRY_BYTES, InterpreterState, ProgramError, raise_nesting_error
from n8nwright.domain.sdk.methods import SdkMethods
from n8nwright.domain.sdk.unsupported import build_unknown_name_error, build_unsupported_syntax_error
from n8nwright.domain.sdk.values import (
    UNDEFINED,
    SdkValue,
    convert_to_number,
    convert_to_string,
    describe_value,
    is_nullish,
    is_truthy,
)

_ARGUMENT_PADDING = [UNDEFINED] * 4
_GLOBALS = {"undefined": UNDEFINED, "NaN": math.nan, "Infinity": math.inf}
_POSTFIX_NODE_TYPES = ("call_expression", "member_expression", "subscript_expression")
_LOGICAL_OPERATORS: dict[str, Callable[[Any], bool]] = {
    "&&": is_truthy,
    "||": lambda left: not is_truthy(left),
    "??": is_nullish,
}
_UNARY_OPERATORS: dict[str, Callable[[Any], Any]] = {
    "-": lambda value: values.normalize_number(-convert_to_number(value)),
    "+": lambda value: values.normalize_number(convert_to_number(value)),
    "!": lambda value: not is_truthy(value),
    "typeof": values.get_js_type,
    "void": lambda _: UNDEFINED,
}
_LEGACY_ESCAPE = re.compile(rb"(?<!\\)(?:\\\\)*+\\(?:[1-9]|0[0-9])")
_input_trigger: ContextVar[JsonObject | None] = ContextVar("input_trigger", default=None)


def predefine_input(trigger_spec: JsonObject) -> Token[JsonObject | None]:
    """Return a context manager in which `input` is `trigger(trigger_spec)`, unless a program declares that name."""
    return _input_trigger.set(trigger_spec)


def _require_child(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    if child is None:
        raise build_unsupported_syntax_error(node)
    return child


class Interpreter:
    """A tree-walking interpreter for the SDK's subset of JavaScript."""

    def __init__(self, data: bytes, state: InterpreterState) -> None:
        """Prepare to evaluate the source bytes `data`, recording findings and sizes in `state`."""
        self._data = data
        self._state = state
        self._constants: dict[str, Any] = {}
        self.methods = SdkMethods(state)
        self.functions = SdkFunctions(state, self.methods)

    def evaluate_program(self, program: Node) -> Any:
        """Return the default export of `program`, or the value of its last expression if it has none."""
        result = UNDEFINED
        statements = [
            child for child in get_operands(program) if child.type not in ("import_statement", "empty_statement")
        ]
        for statement_number, statement in enumerate(statements, 1):
            if statement.type == "lexical_declaration" and statement.children[0].type == "const":
                for declarator in get_operands(statement):
                    self._declare_constant(_require_child(declarator, "name"), _require_child(declarator, "value"))
            elif statement.type == "expression_statement":
                result = self._evaluate_expression(get_operands(statement)[0], 0)
            elif statement.type == "export_statement":
                result = self._evaluate_expression(_require_child(statement, "value"), 0)
                if statement_number < len(statements):
                    message = "Code after `export default` is ignored. Move the export to the end."
                    self._state.add_finding(
                        "ignored_code", "warning", message, None, statements[statement_number].start_byte
                    )
                self._state.offset = statement.start_byte
                break
            else:
                raise build_unsupported_syntax_error(statement)
        return result

    def _declare_constant(self, target: Node, value: Node) -> None:
        if target.type != "identifier":
            raise build_unsupported_syntax_error(target)
        name = self._get_source_text(target)
        if name in self._constants:
            raise ProgramError(
                f"'{name}' is already declared. Give it another name.", target.start_byte, "syntax_error"
            )
        if name in self.functions.by_name and name not in (*SUBNODE_FUNCTIONS, "expr"):
            message = f"'{name}' is an SDK function. Call the constant something else, such as '{name}Node'."
            raise ProgramError(message, target.start_byte, "reserved_name")
        self._constants[name] = self._evaluate_expression(value, 0)

    def _get_source_text(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode("utf-8", "surrogatepass")

    def _evaluate_expression(self, node: Node, depth: int) -> Any:
        if depth > limits.MAX_NESTING_DEPTH:
            raise_nesting_error()
        handler = _HANDLERS.get(node.type)
        if handler is None:
            raise build_unsupported_syntax_error(node)
        return handler(self, node, depth + 1)

    def _track_reuse(self, value: Any) -> Any:
        if type(value) is str:
            self._state.charge_bytes(len(value))
        elif type(value) in (dict, list):
            self._state.shares_values = True
        return value

    def _coerce_to_string(self, value: Any) -> str:
        if type(value) is list:
            self._state.charge_copy(value)
        return convert_to_string(value)

    def _evaluate_identifier(self, node: Node, _: int) -> Any:
        name = self._get_source_text(node)
        if name in self._constants:
            return self._track_reuse(self._constants[name])
        if name == "input" and (trigger_spec := _input_trigger.get()):
            # Declared at its first use, so that a program with its own trigger has no unused node.
            self._constants[name] = self.functions.by_name["trigger"](deepcopy(trigger_spec))
            return self._constants[name]
        if name in _GLOBALS or name in self.functions.by_name:
            return self.functions.by_name.get(name) or _GLOBALS[name]
        raise build_unknown_name_error(name, node.start_byte, self._data, [*self._constants, *self.functions.by_name])

    def _evaluate_string(self, node: Node, _: int = 0) -> str:
        raw = self._data[node.start_byte + 1 : node.end_byte - 1]
        text = raw.decode("utf-8", "surrogatepass")
        if "\\" not in text and "\n" not in text:
            return text
        if "\n" in text and "\n" in re.sub(r"\\(\r\n|[\s\S])", "", text):
            message = "A quoted string cannot span lines. Write \\n, or use backticks."
            raise ProgramError(message, node.start_byte, "syntax_error")
        return self._unescape_range(node.start_byte + 1, node.end_byte - 1)

    def _unescape_range(self, start: int, end: int) -> str:
        raw = self._data[start:end]
        if b"\\" in raw and (escape := _LEGACY_ESCAPE.search(raw)):
            message = "A backslash cannot precede a digit. Double it to keep it in the text."
            raise ProgramError(message, start + escape.start(), "syntax_error")
        return unescape_string(raw.decode("utf-8", "surrogatepass"))

    def _evaluate_template(self, node: Node, depth: int) -> str:
        fragments, start = [], node.start_byte + 1
        for part in node.named_children:
            if part.type == "template_substitution":
                fragments += [
                    self._unescape_range(start, part.start_byte),
                    self._coerce_to_string(self._evaluate_expression(get_operands(part)[0], depth)),
                ]
                start = part.end_byte
        return "".join([*fragments, self._unescape_range(start, node.end_byte - 1)])

    def _evaluate_number(self, node: Node, _: int = 0) -> int | float:
        text = self._get_source_text(node)
        if len(text) < 16 and text.isdigit() and (text[0] != "0" or text == "0"):
            return int(text)
        if text[-1] == "n" or re.match("0[0-9]", text):
            raise ProgramError(f"Write {text[:40]} as a plain number, or as a string.", node.start_byte, "syntax_error")
        return values.normalize_number(convert_to_number(text.replace("_", "")))

    def _evaluate_object(self, node: Node, depth: int) -> dict[str, Any]:
        result: dict[str, Any] = {}
        data = self._data
        for member in node.named_children:
            node_type = member.type
            if node_type == "pair":
                parts = member.children
                key, value = parts[0], parts[-1]
                if key.type == "property_identifier":
                    name = data[key.start_byte : key.end_byte].decode("utf-8", "surrogatepass")
                else:
                    name = self._coerce_to_string(self._evaluate_expression(key, depth))
                result[name] = (
                    self._evaluate_string(value) if value.type == "string" else self._evaluate_expression(value, depth)
                )
            elif node_type == "shorthand_property_identifier":
                result[self._get_source_text(member)] = self._evaluate_identifier(member, depth)
            elif node_type == "spread_element":
                result.update(self._evaluate_spread(member, depth, dict))
            elif not member.is_extra:
                raise build_unsupported_syntax_error(member)
        return result

    def _evaluate_array(self, node: Node, depth: int) -> list[Any]:
        result: list[Any] = []
        expects_item = True
        for item in node.children[1:-1]:
            node_type = item.type
            if node_type == ",":
                result += [UNDEFINED] * expects_item
            elif node_type == "spread_element":
                result += self._evaluate_spread(item, depth, list)
            elif item.is_extra:
                continue
            else:
                result.append(self._evaluate_expression(item, depth))
            expects_item = node_type == ","
        return result

    def _evaluate_spread(self, node: Node, depth: int, container_type: type) -> Any:
        value = self._evaluate_expression(get_operands(node)[0], depth)
        if isinstance(value, dict | list):
            self._state.charge_bytes(len(value) * ENTRY_BYTES)
        if isinstance(value, container_type):
            return value
        if isinstance(value, SdkValue | dict | list):
            fix = "Spread a list into a list, and a plain object into an object."
            raise ProgramError(
                f"Here ... cannot spread {describe_value(value)}. {fix}", node.start_byte, "unsupported_syntax"
            )
        return ()

    def _evaluate_operand(self, node: Node, depth: int) -> Any:
        return self._evaluate_expression(get_operands(node)[0], depth)

    def _evaluate_conditional_expression(self, node: Node, depth: int) -> Any:
        branch_name = (
            "consequence"
            if is_truthy(self._evaluate_expression(_require_child(node, "condition"), depth))
            else "alternative"
        )
        return self._evaluate_expression(_require_child(node, branch_name), depth)

    def _evaluate_unary_expression(self, node: Node, depth: int) -> Any:
        operator, value = (
            _require_child(node, "operator"),
            self._evaluate_expression(_require_child(node, "argument"), depth),
        )
        if operator.type not in _UNARY_OPERATORS:
            raise build_unsupported_syntax_error(operator)
        self._state.charge_copy(value)
        return _UNARY_OPERATORS[operator.type](value)

    def _evaluate_binary_expression(self, node: Node, depth: int) -> Any:
        """Evaluate a left-nested chain such as `a + b + c` iteratively, so that it counts as one nesting level."""
        operations = []
        while node.type == "binary_expression":
            operations.append((_require_child(node, "operator"), _require_child(node, "right")))
            node = _require_child(node, "left")
        value = self._evaluate_expression(node, depth)
        # Strings are joined once at the end, because repeated concatenation is quadratic.
        fragments: list[str] = []
        for operator, operand in reversed(operations):
            if fragments and operator.type != "+":
                value, fragments = "".join([value, *fragments]), []
                self._state.charge_bytes(len(value))
            if operator.type in _LOGICAL_OPERATORS:
                value = self._evaluate_expression(operand, depth) if _LOGICAL_OPERATORS[operator.type](value) else value
                continue
            if operator.type not in values.OPERATORS:
                raise build_unsupported_syntax_error(operator)
            right = self._evaluate_expression(operand, depth)
            if operator.type == "+" and any(isinstance(side, str | list | dict | SdkValue) for side in (value, right)):
                value = self._coerce_to_string(value)
                fragments.append(self._coerce_to_string(right))
            else:
                self._state.charge_copy([value, right])
                value = values.apply_operator(operator.type, value, right)
        return "".join([value, *fragments]) if fragments else value

    def _evaluate_assignment(self, node: Node, depth: int) -> Any:
        target = _require_child(node, "left")
        if target.type not in _POSTFIX_NODE_TYPES[1:]:
            raise build_unsupported_syntax_error(node)
        container, key = (
            self._evaluate_expression(_require_child(target, "object"), depth),
            self._evaluate_property_key(target),
        )
        value = self._track_reuse(self._evaluate_expression(_require_child(node, "right"), depth))
        if isinstance(container, dict):
            container[key] = value
        elif isinstance(container, list) and (index := _parse_list_index(key)) is not None:
            self._state.charge_bytes(max(0, index - len(container)) * ENTRY_BYTES)
            container += [UNDEFINED] * (index + 1 - len(container))
            container[index] = value
        else:
            raise ProgramError(
                f"'{key}' cannot be set on {describe_value(container)}. Set it in config.", target.start_byte
            )
        return value

    def _evaluate_property_key(self, access: Node) -> str:
        if chain := access.child_by_field_name("optional_chain"):
            raise build_unsupported_syntax_error(chain)
        key = access.child_by_field_name("property") or _require_child(access, "index")
        if key.type not in ("property_identifier", "string", "number"):
            raise build_unsupported_syntax_error(access)
        name = (
            self._get_source_text(key)
            if key.type == "property_identifier"
            else convert_to_string(self._evaluate_expression(key, 0))
        )
        if name in ("__proto__", "prototype", "constructor"):
            raise build_unsupported_syntax_error(key)
        return name

    def _evaluate_postfix_chain(self, node: Node, depth: int) -> Any:
        """Evaluate a chain of calls and property reads iteratively, so that it counts as one nesting level."""
        operations = []
        while (node_type := node.type) in _POSTFIX_NODE_TYPES:
            operations.append(node)
            node = _require_child(node, "function" if node_type == "call_expression" else "object")
        name = self._get_source_text(node) if node_type == "identifier" else None
        if name == "JSON" and len(operations) > 1 and operations[-1].type != "call_expression":
            value: Any = _JSON_GLOBAL
        elif name in self.functions.by_name and operations[-1].type == "call_expression":
            value = self.functions.by_name[name]
        elif name in self._constants and type(self._constants[name]) is dict:
            value = self._constants[name]
        else:
            value = self._evaluate_expression(node, depth)
        while operations:
            operation, method = operations.pop(), None
            offset = operation.start_byte
            if operation.type != "call_expression":
                key, offset = self._evaluate_property_key(operation), operation.children[-1].start_byte
                if not operations or operations[-1].type != "call_expression":
                    value = self._read_property(value, key, offset)
                    continue
                operation, method = operations.pop(), key
            argument_list = _require_child(operation, "arguments")
            if argument_list.type != "arguments" or operation.child_by_field_name("optional_chain"):
                raise build_unsupported_syntax_error(operation)
            if method and not isinstance(value, SdkValue | str) and value is not _JSON_GLOBAL:
                self._state.offset = offset
                # Raises an error about the method, before a callback argument can raise a less useful one.
                self.methods.call_method(value, method, [])
            arguments = []
            for argument in argument_list.named_children:
                if not argument.is_extra:
                    arguments.append(self._evaluate_expression(argument, depth))
            self._state.offset = offset
            value = self._evaluate_call(value, method, arguments)
        return value

    def _read_property(self, container: Any, key: str, offset: int) -> Any:
        if is_nullish(container) or container is _JSON_GLOBAL:
            raise ProgramError(
                f"'{key}' cannot be read from {describe_value(container)}. Check the name before it.", offset
            )
        if isinstance(container, dict | SdkValue):
            return self._track_reuse(
                container.get(key, UNDEFINED) if isinstance(container, dict) else container.read_property(key)
            )
        if isinstance(container, list | str):
            if key == "length":
                return (
                    len(container.encode("utf-16-le", "surrogatepass")) // 2
                    if isinstance(container, str)
                    else len(container)
                )
            if (index := _parse_list_index(key)) is not None and index < len(container):
                return self._track_reuse(container[index])
        return UNDEFINED

    def _evaluate_call(self, receiver: Any, method: str | None, arguments: list[Any]) -> Any:
        first, second, third, *_ = padded = arguments + _ARGUMENT_PADDING
        if method is None:
            if not callable(receiver):
                raise ProgramError(f"Only SDK functions can be called, and this is {describe_value(receiver)}.")
            return receiver(*padded)
        if receiver is _JSON_GLOBAL:
            if method != "stringify" or not is_nullish(second):
                raise ProgramError("Of JSON, only JSON.stringify(value, null, indent) is available.")
            indent = " " * int(min(third, 10)) if values.is_number(third) and third > 0 else ""
            indent = third[:10] if isinstance(third, str) else indent
            self._state.charge_copy(first, len(indent))
            return self._track_reuse(values.stringify_json(first, indent))
        if isinstance(receiver, str) and method == "trim":
            return self._track_reuse(receiver.strip(values.WHITESPACE))
        if isinstance(receiver, str) and method == "repeat":
            count = convert_to_number(self._coerce_to_string(first))
            if count <= -1 or count == math.inf:
                raise ProgramError(f".repeat() needs a finite count of 0 or more, not {convert_to_string(count)}.")
            repeat_count = int(count) if receiver and count >= 1 else 0
            self._state.charge_bytes(len(receiver) * repeat_count)
            return receiver * repeat_count
        return self.methods.call_method(receiver, method, arguments)


def _parse_list_index(key: str) -> int | None:
    return int(key) if re.fullmatch(r"0|[1-9][0-9]{0,14}", key) else None


_JSON_GLOBAL = object()
_HANDLERS: dict[str, Callable[[Interpreter, Node, int], Any]] = {
    "identifier": Interpreter._evaluate_identifier,
    "undefined": Interpreter._evaluate_identifier,
    "true": lambda *_: True,
    "false": lambda *_: False,
    "null": lambda *_: None,
    "number": Interpreter._evaluate_number,
    "string": Interpreter._evaluate_string,
    "template_string": Interpreter._evaluate_template,
    "object": Interpreter._evaluate_object,
    "array": Interpreter._evaluate_array,
    "parenthesized_expression": Interpreter._evaluate_operand,
    "computed_property_name": Interpreter._evaluate_operand,
    "spread_element": Interpreter._evaluate_operand,
    "ternary_expression": Interpreter._evaluate_conditional_expression,
    "unary_expression": Interpreter._evaluate_unary_expression,
    "binary_expression": Interpreter._evaluate_binary_expression,
    "assignment_expression": Interpreter._evaluate_assignment,
    **dict.fromkeys(_POSTFIX_NODE_TYPES, Interpreter._evaluate_postfix_chain),
}
