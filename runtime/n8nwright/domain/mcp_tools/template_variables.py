"""Substitute a tool's arguments and fixed values for the `{key}` variables in its templates."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.mcp_tools.escaping import (
    format_constant_parameter,
    format_expression,
    format_js_literal,
    quote_from_ai_argument,
)
from n8nwright.domain.redaction.field_names import classify_name
from n8nwright.domain.validation.mcp_tool_schemas import RESERVED_KEYS, ToolArgument
from n8nwright.domain.workflow.expressions import FROM_AI_KEY_PATTERN
from n8nwright.errors import N8nwrightError

_VARIABLE_PATTERN = re.compile(r"\{([^{}\s\"']{1,64})\}")
_ARGUMENT_TYPES: dict[type, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    dict: "json",
    list: "json",
}
# Replaces an argument while a URL is analyzed. A URL that contains a control character is rejected beforehand.
_ARGUMENT_MARKER = re.compile("\0([^\0]+)\0")
_ORIGIN = re.compile("https?://[^/?#\\\\\0]+(?:[/?#]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class TemplateVariable:
    """A `{key}` reference in a template."""

    key: str


type TemplateSegments = list[str | TemplateVariable]


def infer_argument_type(value: object) -> str | None:
    """Return the `$fromAI` type of `value`, or `None` if it has none."""
    return _ARGUMENT_TYPES.get(type(value))


def require_valid_key(key: str) -> None:
    """Raise `N8nwrightError` unless `key` can be the name of an argument or of a sub-workflow's input."""
    if not FROM_AI_KEY_PATTERN.fullmatch(key):
        raise N8nwrightError(f"The key {key[:80]!r} must be 1 to 64 ASCII letters, digits, _ or -.")
    if key in RESERVED_KEYS:
        raise N8nwrightError(f"n8n reserves the key '{key}'. Choose another.")


def parse_argument(definition: JsonObject, fallback_type: str | None) -> ToolArgument:
    """Return the argument for `definition`, with `fallback_type` if it declares no type.

    Raise `N8nwrightError` if its key or its default is invalid.
    """
    key, default = definition["key"], definition.get("default")
    require_valid_key(key)
    argument_type = definition.get("type") or fallback_type or infer_argument_type(default) or "string"
    if argument_type != "string" and isinstance(default, str):  # Some MCP hosts send every value as a string.
        with suppress(ValueError, RecursionError):
            default = json.loads(default, parse_constant=str)
    if default is not None and infer_argument_type(default) != argument_type:
        raise N8nwrightError(f"The default of '{key}' must have its type, {argument_type}.")
    return ToolArgument(key, (definition.get("description") or "").strip(), argument_type, default)


class TemplateVariables:
    """The arguments and fixed values of one tool, with a record of those not yet used."""

    def __init__(self, arguments: list[ToolArgument], fixed: JsonObject) -> None:
        """Index `arguments` and `fixed` by key. Raise `N8nwrightError` if a key occurs twice."""
        self.arguments: dict[str, ToolArgument] = {}
        self.fixed = fixed
        for argument in arguments:
            if argument.key in fixed:
                raise N8nwrightError(f"'{argument.key}' is both an argument and fixed. Keep one.")
            if argument.key in self.arguments:
                raise N8nwrightError(f"Two arguments have the key '{argument.key}'. Keep one.")
            self.arguments[argument.key] = argument
        # The keys that have not been rendered yet, in declaration order.
        self.unused = dict.fromkeys([*self.arguments, *fixed])

    def __contains__(self, key: str) -> bool:
        """Return whether `key` is an argument or a fixed value."""
        return key in self.arguments or key in self.fixed

    def render_value(self, key: str) -> str:
        """Return JavaScript source for the value of `key`, and record `key` as used."""
        self.unused.pop(key, None)
        if key in self.fixed:
            # Redaction recognizes a secret by its adjacent name, so the key is kept next to the value.
            value = self.fixed[key]
            return (
                f"({format_js_literal({key: value})})[{format_js_literal(key)}]"
                if classify_name(key)
                else format_js_literal(value)
            )
        _, description, argument_type, default = self.arguments[key]
        parts = [f"'{key}'", quote_from_ai_argument(description), f"'{argument_type}'"]
        if argument_type == "json" and default is not None and not default:
            raise N8nwrightError(
                f"n8n takes no empty object or list for a json argument, so '{key}' cannot default to one."
            )
        if default is not None:
            text = default if argument_type == "string" else json.dumps(default, ensure_ascii=False)
            parts.append(quote_from_ai_argument(text) if argument_type in ("string", "json") else text)
        call = f"$fromAI({', '.join(parts)})"
        if default is None or (argument_type != "json" and "\\" not in parts[-1]):
            return call
        # A queue-mode worker uses the default as JavaScript parses it, not as n8n's scan does. The scan skips the
        # second call.
        return f"[{call}, ($fromAI)('{key}') ?? {format_js_literal(default)}][1]"

    def render_string_value(self, key: str) -> str:
        """Return JavaScript source for the value of `key` as a string, JSON-encoded if it has another type."""
        argument_type = infer_argument_type(self.fixed[key]) if key in self.fixed else self.arguments[key].type
        return self.render_value(key) if argument_type == "string" else f"JSON.stringify({self.render_value(key)})"

    def render_parameter(self, key: str, *, as_text: bool = False) -> str:
        """Return the value for a parameter whose name is `key`, converted to a string if `as_text`."""
        if key in self.fixed:
            self.unused.pop(key, None)
            return format_constant_parameter(_convert_to_string(self.fixed[key]) if as_text else self.fixed[key])
        return format_expression(self.render_string_value(key) if as_text else self.render_value(key))

    def parse_template(self, template: str, *, strict: bool = False) -> TemplateSegments:
        """Split `template` into text and variables.

        Braces around anything but a known key are text. With `strict`, an unknown `{key}` raises `N8nwrightError`.
        """
        segments: TemplateSegments = []
        offset = 0
        for match in _VARIABLE_PATTERN.finditer(template):
            if match[1] in self:
                segments += [template[offset : match.start()], TemplateVariable(match[1])]
                offset = match.end()
            elif strict:
                suggestion = format_suggestion(match[1], [*self.arguments, *self.fixed])
                raise N8nwrightError(f"The slot {match[0]} is neither an argument nor fixed.{suggestion}")
        return [segment for segment in [*segments, template[offset:]] if segment]

    def render_segments(self, segments: TemplateSegments) -> str:
        """Return JavaScript source that concatenates `segments`."""
        return " + ".join(
            self.render_string_value(segment.key)
            if isinstance(segment, TemplateVariable)
            else format_js_literal(segment)
            for segment in segments
        )

    def render_url(self, template: str) -> str:
        """Return a URL parameter for `template` in which no argument can change the host or another path segment."""
        if "{{" in template or re.search("[\0-\x1f]", template := template.strip()):
            raise N8nwrightError("The URL is plain text on one line. Write a slot as {key}, with single braces.")
        segments = self.parse_template(template, strict=True)
        masked_url = "".join(self._mask_segment(segment) for segment in segments)
        if not _ORIGIN.match(masked_url):
            raise N8nwrightError(
                "The URL must start with http:// or https:// and a whole host, with no argument in it."
            )
        if not any(isinstance(segment, TemplateVariable) for segment in segments):
            return format_constant_parameter(template)
        source = " + ".join(
            f"encodeURIComponent({self.render_string_value(segment.key)})"
            if isinstance(segment, TemplateVariable)
            else format_js_literal(segment)
            for segment in segments
        )
        # Percent-encoding keeps dots, and a URL parser resolves the segments . and .. however they are encoded.
        for path_segment in re.split(r"[/\\]", re.split("[?#]", masked_url)[0]):
            parts = _ARGUMENT_MARKER.split(re.sub("(?i)%2e", ".", path_segment))
            keys = parts[1::2]
            if keys and not "".join(parts[::2]).strip("."):
                may_be_empty = all(self.arguments[key].default == "" for key in keys)
                value = self.render_segments(
                    [TemplateVariable(part) if index % 2 else part for index, part in enumerate(parts) if part]
                )
                forbidden_values = [".", ".."] if may_be_empty else ["", ".", ".."]
                # n8n rejects this text as a URL, and includes it in the error that the client receives.
                reason = f"{' and '.join(keys)} cannot be {'' if may_be_empty else 'empty or '}only dots"
                source = (
                    f"{format_js_literal(forbidden_values)}.includes(String({value})) ? "
                    f"{format_js_literal(f'({reason})')} : {source}"
                )
        # A queue-mode worker validates neither the presence nor the type of an argument.
        for key in dict.fromkeys(_ARGUMENT_MARKER.findall(masked_url)):
            if self.arguments[key].default is None:
                source = (
                    f"{self.render_value(key)} === undefined ? {format_js_literal(f'({key} is required)')} : {source}"
                )
        return format_expression(source)

    def _mask_segment(self, segment: str | TemplateVariable) -> str:
        if isinstance(segment, str):
            return segment
        return (
            quote(_convert_to_string(self.fixed[segment.key]), safe="")
            if segment.key in self.fixed
            else f"\0{segment.key}\0"
        )


def _convert_to_string(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
