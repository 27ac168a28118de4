"""Check `$fromAI(key, description, type, default)` calls: the arguments that a model supplies to a tool."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from n8nwright.common.json_values import ParameterPath, format_path, format_value_list, format_value_preview
from n8nwright.domain import javascript
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import node_rule
from n8nwright.domain.workflow.expressions import FROM_AI_KEY_PATTERN, FROM_AI_TYPES, is_expression, split_expression
from n8nwright.domain.workflow.findings import Finding

_FUNCTION_NAMES = (b"$fromAI", b"$fromAi", b"$fromai")


class FromAiCall(NamedTuple):
    """One `$fromAI` call. A non-string argument is stored as its source text, which is how n8n reads it."""

    path: ParameterPath
    key: str = ""
    description: str | None = None
    type: str = "string"
    default: str | None = None


def iter_from_ai_calls(context: NodeContext) -> Iterator[FromAiCall]:
    """Yield the `$fromAI` calls in the node's active parameters."""
    for path, text, _ in context.texts:
        if "$from" not in text or not is_expression(text):
            continue
        for part in split_expression(text):
            if part.is_code and "$from" in part.text:
                yield from _parse_calls(f"({part.text}\n)", path)


def _parse_calls(source: str, path: ParameterPath) -> Iterator[FromAiCall]:
    root = javascript.parse_source(source).root_node
    for call in () if root.has_error else javascript.walk_tree(root):
        if call.type == "call_expression" and call.children[0].text in _FUNCTION_NAMES:
            arguments = javascript.get_operands(call.children[-1])[:4]
            literals = [javascript.get_string_value(argument) for argument in arguments]
            values = [
                javascript.get_node_text(argument) if literal is None else literal
                for argument, literal in zip(arguments, literals, strict=True)
            ]
            yield FromAiCall(path, *values)


@node_rule()
def check_from_ai(context: NodeContext) -> Iterator[Finding]:
    """Report `$fromAI` calls with an invalid key or type, with conflicting definitions, or outside a tool."""
    first_call_by_key: dict[str, FromAiCall] = {}
    for call in iter_from_ai_calls(context):
        if not FROM_AI_KEY_PATTERN.fullmatch(call.key):
            suggestion = re.sub(r"[^A-Za-z0-9_-]+", "_", call.key).strip("_")[:64] or "value"
            message = (
                f"$fromAI key {format_value_preview(call.key)} must be 1 to 64 letters, digits, _ or -, such as "
                f"'{suggestion}'."
            )
            yield context.create_error("from_ai_key", message, call.path)
        elif context.outputs is not None and not context.is_tool:
            # Outside a tool, the call reads a field of the input item.
            message = f"No model fills in $fromAI outside a tool. Use $json.{call.key}."
            yield context.create_warning("from_ai_outside_tool", message, call.path)
        elif call.type.lower() not in FROM_AI_TYPES:
            yield context.create_error(
                "from_ai_type",
                f"$fromAI type {format_value_preview(call.type)} must be one of: {format_value_list(FROM_AI_TYPES)}.",
                call.path,
            )
        else:
            first_call = first_call_by_key.setdefault(call.key, call)
            if (first_call.description, first_call.type.lower()) != (call.description, call.type.lower()):
                # n8n's dedicated tool nodes keep one of the two definitions. A node used as a tool fails.
                create_finding = context.create_error if context.type.endswith("Tool") else context.create_warning
                message = f"$fromAI key '{call.key}' has another description or type in {format_path(first_call.path)}."
                yield create_finding("from_ai_conflict", f"{message} Make them equal, or use two keys.", call.path)
