"""Escape caller-supplied text for a node's parameters, so that n8n never evaluates it."""

import json
import re
from typing import Any

from n8nwright.domain import javascript

# Even inside a string, n8n ends an expression at }}, treats $fromAI( as an argument, and rejects .constructor.
_SPECIAL_IN_STRINGS = re.compile(r"(?<=\})\}|(?<=\{)\{|\$(?=fromai)|\.(?=\s*constructor)", re.IGNORECASE)
_CODE_PATTERN = re.compile(r"^[=$]|\{\{|\$fromai", re.IGNORECASE)
_SPECIAL_IN_RAW_TEXT = re.compile(r"^(?==)|(?<=\$)(?=fromai\s*\()", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def format_js_literal(value: Any) -> str:
    """Return JavaScript source for the JSON `value` that is safe inside an n8n expression."""
    if isinstance(value, str):
        return _SPECIAL_IN_STRINGS.sub(lambda match: f"\\x{ord(match[0]):02x}", javascript.quote_string(value))
    if isinstance(value, dict):
        return format_js_object({key: format_js_literal(item) for key, item in value.items()})
    if isinstance(value, list):
        return f"[{', '.join(map(format_js_literal, value))}]"
    return json.dumps(value)


def format_js_object(sources: dict[str, str]) -> str:
    """Return a JavaScript object literal whose values are the source texts in `sources`."""
    return "{ " + ", ".join(f"{format_js_literal(key)}: {source}" for key, source in sources.items()) + " }"


def format_expression(source: str) -> str:
    """Return the n8n expression that evaluates the JavaScript `source`."""
    return f"={{{{ {source} }}}}"


def format_constant_parameter(value: Any) -> str:
    """Return a parameter value that always evaluates to `value`."""
    return (
        value
        if isinstance(value, str) and not _CODE_PATTERN.search(value)
        else format_expression(format_js_literal(value))
    )


def escape_scanned_text(text: str) -> str:
    """Escape `text` for a parameter that n8n scans but does not evaluate.

    An invisible word joiner is inserted before a leading `=` and into each `$fromAI(`.
    """
    return _SPECIAL_IN_RAW_TEXT.sub(_WORD_JOINER, text)


def quote_from_ai_argument(text: str) -> str:
    """Return `text` as a string argument of `$fromAI`.

    n8n reads the argument from the source text, removes each backslash, and then unescapes it again.
    """
    escaped_once = re.sub(r"""(\\+)(['"`]?)""", lambda match: match[1] * 2 + (match[2] and f"\\{match[2]}"), text)
    # A backslash also makes a line break legal in JavaScript, which has to parse the same source.
    escaped_twice = re.sub(r"[\\'{}\n\r\u2028\u2029]|(?<=\$)[fF]|c(?=onstructor)", r"\\\g<0>", escaped_once)
    return f"'{escaped_twice}'"
