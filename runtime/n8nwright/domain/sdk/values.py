"""Implement JavaScript's values and operators in Python: `None` is null, and a whole number is an `int`."""

import json
import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from typing import Any

from n8nwright.domain.sdk.interpreter_state import ProgramError


class Undefined(Enum):
    """The type of JavaScript's `undefined`."""

    UNDEFINED = "undefined"


UNDEFINED = Undefined.UNDEFINED
WHITESPACE = " \t\n\r\v\f\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
_DECIMAL = re.compile(r"[+-]?(?:Infinity|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)")
_PREFIXED_INTEGER = re.compile(r"0(?:x[0-9a-f]{1,200}|o[0-7]{1,200}|b[01]{1,200})", re.I)


class SdkValue:
    """The base class of the values that SDK functions return."""

    __slots__ = ()

    def get_description(self) -> str:
        """Return a phrase that identifies the value in a message."""
        raise NotImplementedError

    def read_property(self, key: str) -> Any:
        """Return the JavaScript property `key`, or `UNDEFINED`."""
        return UNDEFINED


def is_nullish(value: object) -> bool:
    """Return whether `value` is null or `undefined`."""
    return value is None or value is UNDEFINED


def is_number(value: object) -> bool:
    """Return whether `value` is a number and not a boolean."""
    return type(value) in (int, float)


def is_truthy(value: object) -> bool:
    """Return whether `value` is truthy in JavaScript."""
    return isinstance(value, dict | list) or (bool(value) and value is not UNDEFINED and value == value)


def get_js_type(value: object) -> str:
    """Return the result of JavaScript's `typeof` for `value`."""
    names = {str: "string", bool: "boolean", int: "number", float: "number", Undefined: "undefined"}
    return "function" if callable(value) else names.get(type(value), "object")


def describe_value(value: object) -> str:
    """Return a phrase that identifies `value` in a message, such as "a list" or "the node 'Send'"."""
    if isinstance(value, SdkValue):
        return value.get_description()
    if is_nullish(value):
        return convert_to_string(value)
    return (
        "a list"
        if isinstance(value, list)
        else "a plain object"
        if isinstance(value, dict)
        else f"a {get_js_type(value)}"
    )


def normalize_number(number: float) -> int | float:
    """Return `number` as an `int` if it is a whole number of at most 2**53 in magnitude, otherwise unchanged."""
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def convert_to_number(value: Any) -> float:
    """Convert `value` as JavaScript's `Number()` does."""
    if isinstance(value, int | float):
        return float(value)
    if value is None:
        return 0.0
    text = convert_to_string(value).strip(WHITESPACE) or "0"
    if _DECIMAL.fullmatch(text):
        return float(text)
    return float(int(text, 0)) if _PREFIXED_INTEGER.fullmatch(text) else math.nan


def convert_to_string(value: Any) -> str:
    """Convert `value` as JavaScript's `String()` does."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return _format_float(value)
    if isinstance(value, list):
        return ",".join(["" if is_nullish(item) else convert_to_string(item) for item in value])
    if value is None or isinstance(value, int):
        return json.dumps(value)
    return "undefined" if value is UNDEFINED else "[object Object]"


def _format_float(number: float) -> str:
    if not math.isfinite(number):
        return json.dumps(number)
    if 1e-6 <= abs(number) < 1e21:
        return format(Decimal(repr(number)), "f").removesuffix(".0")
    return repr(number).replace("e-0", "e-")


def convert_to_json(value: Any) -> Any:
    """Return a JSON-compatible copy of `value`. Raise `ProgramError` if it contains a function or an SDK value."""
    value_type = type(value)
    if value_type is dict:
        return {
            key: item if type(item) is str else convert_to_json(item)
            for key, item in value.items()
            if item is not UNDEFINED
        }
    if value_type is list:
        return list(map(convert_to_json, value))
    if value_type is str or value_type is int or value_type is bool or value is None:
        return value
    if value_type is float or value is UNDEFINED:
        return value if value_type is float and math.isfinite(value) else None
    raise ProgramError(
        f"Only data can be stored here, not {describe_value(value)}. Nodes go in .to() or config.subnodes, "
        "newCredential() in config.credentials, and nodeJson(node, 'field') reads a node's output."
    )


def stringify_json(value: Any, indent: str) -> str | Undefined:
    """Serialize `value` with `indent` as `JSON.stringify()` does."""
    if isinstance(value, Undefined):
        return value
    separators = (",", ": " if indent else ":")
    return json.dumps(convert_to_json(value), ensure_ascii=False, indent=indent or None, separators=separators)


def _divide_numbers(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _compute_power(left: float, right: float) -> float:
    try:
        return math.pow(left, right)
    except OverflowError:
        return math.inf
    except ValueError:
        return math.nan if left else math.inf


_ARITHMETIC_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide_numbers,
    "%": lambda left, right: math.fmod(left, right) if right and math.isfinite(left) else math.nan,
    "**": _compute_power,
}
_RELATIONAL_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPERATORS = {*_ARITHMETIC_OPERATORS, *_RELATIONAL_OPERATORS, "==", "!=", "===", "!=="}


def _is_equal(left: Any, right: Any, strict: bool) -> bool:
    if get_js_type(left) == get_js_type(right):
        return left is right if get_js_type(left) == "object" else bool(left == right)
    if strict or is_nullish(left) or is_nullish(right):
        return not strict and is_nullish(left) and is_nullish(right)
    return convert_to_number(left) == convert_to_number(right)


def apply_operator(operator_symbol: str, left: Any, right: Any) -> Any:
    """Apply one of `OPERATORS` to `left` and `right`. String concatenation with `+` is the caller's responsibility."""
    if operator_symbol in _ARITHMETIC_OPERATORS:
        return normalize_number(
            _ARITHMETIC_OPERATORS[operator_symbol](convert_to_number(left), convert_to_number(right))
        )
    if operator_symbol in _RELATIONAL_OPERATORS:
        both_strings = isinstance(left, str) and isinstance(right, str)
        return (
            _RELATIONAL_OPERATORS[operator_symbol](left, right)
            if both_strings
            else _RELATIONAL_OPERATORS[operator_symbol](convert_to_number(left), convert_to_number(right))
        )
    return _is_equal(left, right, strict=len(operator_symbol) == 3) == (operator_symbol[0] == "=")
