"""Determine which of a node's parameters caused an error."""

import json
import re
from collections.abc import Callable, Iterator

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path, get_value_at, iter_strings
from n8nwright.domain import javascript
from n8nwright.domain.diagnosis.failures import Failure
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, split_expression
from n8nwright.domain.workflow.model import BASE, Node
from n8nwright.domain.workflow.subworkflow_calls import CALLING_TYPES

type ParameterPredicate = Callable[[ParameterPath, str], object]

_LINE_NUMBER = re.compile(r"\[line (\d{1,9})")
_ACCESSED_PROPERTY = re.compile(r"\(reading '([^']{1,100})'\)|\.([\w$]{1,100}) is not a function")
_MAX_ERROR_LINES = 3
_PAIRED_ITEM_ACCESS = re.compile(r"\.item(?:Matching)?\b")
_NOT_CALLABLE = re.compile(r"Workflow (?:does not exist|is not active)")


def find_code_path(node: Node) -> ParameterPath | None:
    """Return the path of the parameter that contains the code of `node`, or `None`."""
    parameters = node.get("parameters") or {}
    # A Code node retains the source for the language that is no longer selected.
    unused_path = ("jsCode",) if str(parameters.get("language", "")).startswith("python") else ("pythonCode",)
    return next(
        (path for path, _ in iter_strings(parameters) if get_code_language(node, path) and path != unused_path), None
    )


def get_node_code(node: Node) -> str | None:
    """Return the source code in the parameters of `node`, or `None`."""
    return str(get_value_at(node["parameters"], path)) if (path := find_code_path(node)) else None


def find_error_line_indexes(failure: Failure, code: str) -> list[int]:
    """Return the indexes of the lines of `code` that may have thrown `failure`, or none if n8n reports no line.

    For an error inside a callback, n8n reports the line of the outer call, such as `items.map(`. If that line lacks the
    property that the message names, the result is the lines that access it.
    """
    lines = code.split("\n")
    reported_index = int(match[1]) - 1 if (match := _LINE_NUMBER.search(failure.message)) else -1
    if not 0 <= reported_index < len(lines):
        return []
    if not (accessed := _ACCESSED_PROPERTY.search(failure.message)):
        return [reported_index]
    name = re.escape(accessed[1] or accessed[2])
    access = re.compile(rf"""\.{name}(?![\w$])|\[['"]?{name}['"]?\]""")
    indexes = [index for index, line in enumerate(lines) if access.search(line)]
    return indexes[:_MAX_ERROR_LINES] if indexes and reported_index not in indexes else [reported_index]


def get_parameter_words(node: Node) -> set[str]:
    """Return the words in all string parameters of `node`."""
    return {word for _, text in iter_strings(node.get("parameters")) for word in re.findall(r"\w+", text)}


def find_candidate_parameters(failure: Failure, node: Node, item: JsonObject) -> tuple[list[ParameterPath], bool]:
    """Return the parameters of `node` that may have caused `failure` on `item`.

    The second result is whether the error implicates them specifically.
    """
    parameters, context, message = node.get("parameters") or {}, failure.context, failure.message
    if failure.error.get("executionId"):
        return [], False
    if path := find_code_path(node):
        return [path], True
    if status := str(failure.error.get("httpCode") or ""):
        if status == "404" or not status.isdigit():
            return _find_first_set_parameter(parameters, "url", "model"), True
        if status not in {"400", "422"}:
            return [], False  # A rejected credential or a failing service is not caused by a parameter.
    if node["type"] == f"{BASE}stopAndError":
        return _find_first_set_parameter(parameters, "errorMessage", "errorObject"), True
    if node["type"] in CALLING_TYPES and _NOT_CALLABLE.match(message):
        return _find_first_set_parameter(parameters, "workflowId"), True
    recorded_parameter = str(context.get("parameter") or "")
    quoted_strings = _find_quoted_strings(message)
    condition = re.search(r"\[condition (\d+)", message)
    quoted_fields = {key for key, value in item.items() if isinstance(value, str) and value in quoted_strings}

    def has_quoted_name(path: ParameterPath, _: str) -> bool:
        container = get_value_at(parameters, path[:-1])
        return isinstance(container, dict) and str(container.get("name")) in quoted_strings

    predicates: list[ParameterPredicate] = [
        lambda path, _: (
            recorded_parameter and f"{format_path(path)}.".replace("[", ".").startswith(f"{recorded_parameter}.")
        ),
        lambda _, text: context.get("nodeCause") in _find_quoted_strings(text),
        lambda _, text: str(context.get("type")).startswith("paired_item") and _PAIRED_ITEM_ACCESS.search(text),
        lambda path, _: condition and path[-3:-1] == ("conditions", int(condition[1])),
        has_quoted_name,
        lambda _, text: "syntax" in message and not _has_valid_syntax(text),
        lambda _, text: quoted_fields.intersection(re.findall(r"\w+", text)),
        lambda path, _: path == ("url",) and "URL" in message,
        lambda path, _: "json" in str(path[-1]).lower() and "JSON" in message,
    ]
    candidates = [(path, text) for path, text in iter_strings(parameters) if is_expression(text) or len(path) == 1]
    is_specific = False
    for predicate in predicates:
        if narrowed := [candidate for candidate in candidates if predicate(*candidate)]:
            candidates, is_specific = narrowed, True
    return [path for path, text in candidates if is_specific or is_expression(text)], is_specific


def _find_quoted_strings(text: str) -> list[str]:
    return re.findall(r"""['"]([^'"]+)['"]""", text)


def _find_first_set_parameter(parameters: JsonObject, *names: str) -> list[ParameterPath]:
    return next(([(name,)] for name in names if parameters.get(name)), [])


def _has_valid_syntax(text: str) -> bool:
    code_parts = (part.text for part in split_expression(text) if part.is_code)
    return not any(javascript.find_first_syntax_error(f"({code}\n)") for code in code_parts)


def iter_condition_summaries(value: object) -> Iterator[str]:
    """Yield a one-line summary of each If, Filter or Switch condition in the parameters `value`."""
    if isinstance(value, dict) and isinstance(operator := value.get("operator"), dict):
        right = "" if operator.get("singleValue") else json.dumps(value.get("rightValue"), ensure_ascii=False)
        yield f"{value.get('leftValue')} {operator.get('type')}.{operator.get('operation')} {right}".strip()
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from iter_condition_summaries(part)
