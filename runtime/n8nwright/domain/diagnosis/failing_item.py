"""Infer which input item a node failed on. n8n often does not record it, and never for an error thrown in code."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path, iter_strings
from n8nwright.domain.diagnosis.failing_parameter import find_error_line_indexes, get_node_code, get_parameter_words
from n8nwright.domain.diagnosis.failures import Failure
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, Node

_MISSING: Any = object()
_MAX_DEPTH = 4
# Only this prefix of a text is searched, so that the time depends only on the number of items.
_MAX_TEXT_LENGTH = 2_000
_NULLISH_READ_ERROR = re.compile(r"Cannot read properties of (null|undefined) \(reading '([^']+)'\)")
_NOT_A_FUNCTION_ERROR = re.compile(r"(\S+)\.(\w+) is not a function")
_PROPERTY_ACCESS = re.compile(r"""\??\.([\w$]+)|\[(\d{1,9})\]|\[['"]([^'"\]]+)['"]\]""")
_ACCESS_CHAIN = re.compile(rf"(?<![\w$.)\]])([\w$]+)((?:{_PROPERTY_ACCESS.pattern})+)")
_NON_DATA_NUMBER = re.compile(r"\b(?:line|column|position|index|item|condition|status code) \d+", re.IGNORECASE)
_JSON_PARSE_CALL = re.compile(r"JSON\.parse\(([^()]+)\)")
_INVALID_VALUE_WORD = re.compile(r"\b(?:invalid|empty|required|undefined|missing)\b", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_BUILT_IN_ERRORS = ("TypeError", "ReferenceError", "SyntaxError", "RangeError")
_TYPE_DESCRIPTIONS: dict[type, str] = {str: "text", list: "a list", dict: "an object"}
_METHODS_BY_TYPE = {
    str: "toLowerCase toUpperCase trim split replace replaceAll startsWith endsWith substring match padStart charAt",
    list: "map filter forEach reduce join find some every sort push flatMap",
    float: "toFixed toPrecision",
}


class FailingItem(NamedTuple):
    """The input item on which a node failed."""

    item_index: int
    # The reasoning that identified the item, if n8n did not record its index.
    inference: str | None = None


def find_failing_item(failure: Failure, node: Node, items: list[JsonObject]) -> FailingItem | None:
    """Return which of the input `items` of `node` caused `failure`, or `None` if that cannot be determined."""
    index = failure.context.get("itemIndex")
    # Code that runs once for all items has no current item: its `itemIndex` refers to the items that it returned.
    runs_once = node["type"] == f"{BASE}code" and (node.get("parameters") or {}).get("mode") != "runOnceForEachItem"
    if type(index) is int and 0 <= index < len(items) and not runs_once:
        return FailingItem(index)
    if len(items) <= 1:
        return FailingItem(0) if items else None
    if node["type"] == f"{BASE}stopAndError":
        return FailingItem(0, "This node stops at its first item.")
    if failure.error.get("executionId"):
        return None  # All items were passed to a sub-workflow.
    message = failure.message[:_MAX_TEXT_LENGTH]
    code = get_node_code(node) or ""
    lines, indexes = code.split("\n"), find_error_line_indexes(failure, code)
    line = "\n".join(lines[index] for index in indexes)
    context_lines = [text for index in indexes for text in lines[max(index - 2, 0) : index + 1]]
    if _NULLISH_READ_ERROR.search(message) or _NOT_A_FUNCTION_ERROR.search(message):
        return _find_item_with_nullish_field(message, line[:_MAX_TEXT_LENGTH], items) or _find_item_with_wrong_type(
            message, items
        )
    if failure.error.get("description") == "ReferenceError":
        return None
    if "JSON" in message and (invalid_json_item := _find_item_with_invalid_json(line[:_MAX_TEXT_LENGTH], items)):
        return invalid_json_item
    if _INVALID_VALUE_WORD.search(f"{message} {failure.error.get('description')}"):
        context_lines += [text for _, text in iter_strings(node.get("parameters")) if is_expression(text)]
    mentioned_words = set(re.findall(r"\w+", " ".join([message, *context_lines])))
    is_data_error = not failure.error.get("httpCode")
    return _find_item_quoted_in_error(failure, node, items) or (
        _find_outlier_item(items, mentioned_words) if is_data_error else None
    )


def _find_item_with_nullish_field(message: str, line: str, items: list[JsonObject]) -> FailingItem | None:
    """Find the item whose `customer` is null or missing, if `line` threw on a read such as `order.customer.email`."""
    if not (match := _NULLISH_READ_ERROR.search(message)):
        return None
    nullish_value, state = (None, "null") if match[1] == "null" else (_MISSING, "missing")
    for chain in _iter_access_chains(line):
        for end in (end for end, segment in enumerate(chain) if str(segment) == match[2]):
            for path, is_certain in _list_candidate_paths(chain[:end]):
                failing_indexes = [
                    index
                    for index, item in enumerate(items)
                    if _get_value_at(item, path) is nullish_value
                    and _get_value_at(item, path[:-1]) not in (None, _MISSING)
                ]
                if failing_indexes and (is_certain or nullish_value is None or len(failing_indexes) < len(items)):
                    return _select_first_item(failing_indexes, items, f"`{format_path(path)}` is {state}")
    return None


def _find_item_with_wrong_type(message: str, items: list[JsonObject]) -> FailingItem | None:
    """Find the item whose `name` is not a string, for a `message` such as `order.name.trim is not a function`."""
    if not (match := _NOT_A_FUNCTION_ERROR.search(message)):
        return None
    expected_type = next(
        (value_type for value_type, names in _METHODS_BY_TYPE.items() if match[2] in names.split()), None
    )
    for chain in _iter_access_chains(match[0]) if expected_type else ():
        for path, _ in _list_candidate_paths(chain[:-1]):
            values = [_get_value_at(item, path) for item in items]
            failing_indexes = [
                index
                for index, value in enumerate(values)
                if value not in (None, _MISSING) and (float if type(value) is int else type(value)) is not expected_type
            ]
            if failing_indexes:
                return _select_first_item(failing_indexes, items, f"`{format_path(path)}` has no {match[2]}()")
    return None


def _find_item_with_invalid_json(line: str, items: list[JsonObject]) -> FailingItem | None:
    """Find the item whose `raw` is not valid JSON, if `line` threw on a call such as `JSON.parse(order.raw)`."""
    for chain in (chain for argument in _JSON_PARSE_CALL.findall(line) for chain in _iter_access_chains(argument)):
        for path, is_certain in _list_candidate_paths(chain):
            failing_indexes = [index for index, item in enumerate(items) if not _is_json(_get_value_at(item, path))]
            if failing_indexes and (is_certain or len(failing_indexes) < len(items)):
                return _select_first_item(failing_indexes, items, f"`{format_path(path)}` is not JSON text")
    return None


def _is_json(value: object) -> bool:
    """Return whether `JSON.parse`, which first converts its argument to a string, accepts `value`."""
    if not isinstance(value, str):
        return value is None or isinstance(value, int | float)
    try:
        json.loads(value)
    except ValueError, RecursionError:
        return False
    return True


def _iter_access_chains(source: str) -> Iterator[ParameterPath]:
    for chain in _ACCESS_CHAIN.finditer(source):
        yield (
            chain[1],
            *(int(number) if number else name or key for name, number, key in _PROPERTY_ACCESS.findall(chain[2])),
        )


def _list_candidate_paths(chain: ParameterPath) -> list[tuple[ParameterPath, bool]]:
    """Return the paths in an input item to which `chain` may refer, each with whether it is the only interpretation."""
    for index, segment in enumerate(chain):
        if segment in ("json", "$json"):
            is_input = chain[0] != "$node" and not any(
                isinstance(prefix_segment, int) for prefix_segment in chain[:index]
            )
            return [(chain[index + 1 :], True)] if is_input and chain[index + 1 :] else []
    return [(path, False) for path in (chain[1:], chain) if path]


def _find_item_quoted_in_error(failure: Failure, node: Node, items: list[JsonObject]) -> FailingItem | None:
    """Find the item whose values the error message repeats.

    Only fields that `node` refers to are considered, and values that occur in its own parameters are ignored.
    """
    text = _NON_DATA_NUMBER.sub("", failure.message[:_MAX_TEXT_LENGTH])
    if failure.error.get("description") in _BUILT_IN_ERRORS or failure.error.get("httpCode"):
        text = " ".join(re.findall(r"""["'][^"']+["']""", text))  # The rest is the engine's or the service's wording.
    parameter_words = get_parameter_words(node)
    is_quoted: dict[str, bool] = {}
    indexes_by_quotes: dict[tuple[tuple[ParameterPath, str], ...], list[int]] = defaultdict(list)
    for index, item in enumerate(items):
        quotes = []
        for path, value in _iter_fields(item):
            if type(value) in (str, int, float) and path[-1] in parameter_words and (value_text := str(value).strip()):
                if value_text not in is_quoted:
                    token = (
                        rf"(?<![\w-])(?<!\d[.:]){re.escape(value_text)}(?![\w-]|[.:]\d)" if value_text in text else None
                    )
                    is_quoted[value_text] = bool(token and value_text not in parameter_words and re.search(token, text))
                if is_quoted[value_text]:
                    quotes.append((path, value_text))
        indexes_by_quotes[tuple(quotes)].append(index)
    best_quotes = max(indexes_by_quotes, key=len)
    values = {value_text for _, value_text in best_quotes}
    # The item must account for every quoted value, and no other item may match equally well.
    competing_quotes = (
        other_quotes
        for other_quotes in indexes_by_quotes
        if other_quotes != best_quotes
        and (len(other_quotes) == len(best_quotes) or {*dict(other_quotes).values()} - values)
    )
    if not best_quotes or any(competing_quotes):
        return None
    return _select_first_item(
        indexes_by_quotes[best_quotes], items, f"`{format_path(best_quotes[0][0])}` is the value in the message"
    )


def _find_outlier_item(items: list[JsonObject], mentioned_words: set[str]) -> FailingItem | None:
    """Find the only item whose value category differs from all the others in a field named in `mentioned_words`."""
    paths = {path for item in items[:3] for path, _ in _iter_fields(item) if path[-1] in mentioned_words}
    reasons_by_index: dict[int, str] = {}
    for path in sorted(paths, key=str) if len(items) >= 3 else ():
        categories = [_classify_value(_get_value_at(item, path)) for item in items]
        counts = Counter(categories).most_common()
        if len(counts) == 2 and counts[1][1] == 1:
            reasons_by_index.setdefault(categories.index(counts[1][0]), f"`{format_path(path)}` is {counts[1][0]}")
    if len(reasons_by_index) != 1:
        return None
    [(index, reason)] = reasons_by_index.items()
    return FailingItem(index, f"A guess: it is the only one of {len(items)} items whose {reason}.")


def _classify_value(value: object) -> str:
    if value is _MISSING or value is None or value in ("", [], {}):
        return "empty or missing"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return "negative" if value < 0 else "a number"
    if isinstance(value, str) and _DATE.match(value):
        return "a date"
    return _TYPE_DESCRIPTIONS.get(type(value), "a boolean")


def _select_first_item(indexes: list[int], items: list[JsonObject], reason: str) -> FailingItem:
    ordinal_phrase = "the only one" if len(indexes) == 1 else f"the first of {len(indexes)} out"
    return FailingItem(indexes[0], f"It is {ordinal_phrase} of {len(items)} items whose {reason}.")


def _iter_fields(container: JsonObject, path: ParameterPath = ()) -> Iterator[tuple[ParameterPath, object]]:
    for key, value in container.items():
        yield (*path, key), value
        if isinstance(value, dict) and len(path) < _MAX_DEPTH:
            yield from _iter_fields(value, (*path, key))


def _get_value_at(value: Any, path: ParameterPath) -> Any:
    for segment in path:
        if isinstance(value, list | str) and segment == "length":
            value = len(value)
        elif isinstance(value, list) and isinstance(segment, int):
            value = value[segment] if segment < len(value) else _MISSING
        else:
            value = value.get(str(segment), _MISSING) if isinstance(value, dict) else _MISSING
    return value
