"""Migrate the old HTTP Request Tool, whose `{name}` placeholders become `$fromAI` calls."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

from n8nwright.common.json_values import JsonObject, iter_strings
from n8nwright.domain.migrations.ai_nodes import has_removed_agent_mode
from n8nwright.domain.migrations.expressions import is_property_chain
from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode, Replacement
from n8nwright.domain.workflow.expressions import FROM_AI_KEY_PATTERN, FROM_AI_TYPES, is_expression, split_expression
from n8nwright.domain.workflow.model import BASE

_PLACEHOLDER = re.compile(r"\{([A-Za-z0-9_-]+)\}")
# The characters that JavaScript's `encodeURI` keeps, besides letters, digits and `_.-~`.
_URI_CHARACTERS = ";,/?:@&=+$!*'()#"
_UNCHANGED_PARAMETERS = (
    *("toolDescription", "method", "authentication", "nodeCredentialType", "genericAuthType", "optimizeResponse"),
    *("responseType", "dataField", "fieldsToInclude", "fields", "cssSelector", "onlyContent", "elementsToOmit"),
    *("truncateResponse", "maxLength"),
)
# By section: the new name of its list, and the name of the argument when the model provides the whole section.
_SECTIONS = {
    "Query": ("queryParameters", "qs"),
    "Headers": ("headerParameters", "headers"),
    "Body": ("bodyParameters", "body"),
}
_NOTE = "The model gets the response as compact JSON in a list, and errors in other words."


class _Segment(NamedTuple):
    """Literal text, the code of an expression, or the name of a placeholder."""

    kind: Literal["text", "code", "placeholder"]
    value: str


def migrate_http_tool(old: OldNode) -> Replacement:
    """Send the same request from the HTTP Request node as a tool, with the same arguments for the model."""
    if any(map(has_removed_agent_mode, old.graph.list_parents(old.name))):
        raise ManualUpgradeError(
            "Its agent's mode may pass a tool one string, which the new tool rejects. Upgrade that first."
        )
    if old.parameters.get("genericAuthType") == "httpDigestAuth":
        raise ManualUpgradeError("It takes digest authentication from a basic credential. Choose the credential.")
    parameters = {**old.select_parameters(*_UNCHANGED_PARAMETERS), "url": _convert_url(old), "options": {}}
    for section in _SECTIONS:
        if old.get_literal(f"send{section}", False):
            parameters |= _convert_section(old, section)
    headers = json.dumps([parameters.get("headerParameters"), parameters.get("jsonHeaders")]).lower()
    has_other_content_type = "content-type" in headers and "application/json" not in headers
    if parameters.get("sendBody") and (has_other_content_type or parameters.get("method", "GET") == "GET"):
        raise ManualUpgradeError("It has a body with GET or with another Content-Type than JSON. Choose the encoding.")
    # The old tool reports a failed request to the model, without failing or retrying.
    node_fields = {"onError": "continueRegularOutput", "retryOnFail": False}
    has_optional_argument = any(text == "modelOptional" for _, text in iter_strings(old.parameters))
    note = _NOTE + " An optional argument is not sent if it is an empty string." * has_optional_argument
    return Replacement(f"{BASE}httpRequestTool", 4.2, parameters, note, node_fields)


def _convert_url(old: OldNode) -> str:
    """Return the URL. The old tool strips quotes from the arguments, and applies `encodeURI` to the result."""
    segments = []
    for kind, value in _iter_segments(old.parameters.get("url", "")):
        if kind == "text":
            segments.append(_Segment(kind, quote(value, _URI_CHARACTERS)))
        elif kind == "code":
            segments.append(_Segment(kind, f"encodeURI(({value.strip()}) ?? '')"))
        else:
            argument = f"""String({_format_argument(old, value)}).replace(/^['"]+|['"]+$/g, '')"""
            segments.append(_Segment("code", f"encodeURI({argument})"))
    return _join_segments(segments)


def _convert_section(old: OldNode, section: str) -> JsonObject:
    list_name, argument_name = _SECTIONS[section]
    mode = old.get_literal(f"specify{section}", "keypair")
    if mode == "keypair":
        entries = old.parameters.get(f"parameters{section}", {}).get("values", [{}])
        # The old tool omits a field with an empty value.
        pairs = [
            {"name": entry.get("name", ""), "value": _convert_field(old, entry, argument_name)}
            for entry in entries
            if entry.get("valueProvider") != "fieldValue" or entry.get("value")
        ]
        return {f"send{section}": True, list_name: {"parameters": pairs}} if pairs else {}
    if mode == "model":
        call = f"$fromAI('{argument_name}', 'The {section.lower()} of the request, as key-value pairs', 'json')"
        text = f"={{{{ JSON.stringify({call}) }}}}"
    elif not (text := _convert_json(old, f"json{section}")):
        return {}
    return {f"send{section}": True, f"specify{section}": "json", f"json{section}": text}


def _convert_field(old: OldNode, entry: JsonObject, section_argument_name: str) -> object:
    name, provider = entry.get("name", ""), entry.get("valueProvider", "modelRequired")
    if provider in ("modelRequired", "modelOptional"):
        if name == section_argument_name:
            raise ManualUpgradeError(f"The argument '{name}' replaces its whole section. Decide whether that is meant.")
        return f"={{{{ {_format_argument(old, name, is_optional=provider == 'modelOptional')} }}}}"
    value = entry["value"]
    if not isinstance(value, str) or all(kind != "placeholder" for kind, _ in _iter_segments(value)):
        return value
    return _join_segments(
        [
            _Segment("code", f"String({_format_argument(old, text)})")
            if kind == "placeholder"
            else _Segment(kind, text)
            for kind, text in _iter_segments(value)
        ]
    )


def _convert_json(old: OldNode, name: str) -> str:
    """Return the JSON template `name`. The old tool repairs invalid JSON, so here each inserted string is escaped."""
    segments, sample, is_in_string = [], "", False
    originals = list(_iter_segments(old.parameters.get(name, "")))
    for index, (kind, value) in enumerate(originals):
        if kind == "text":
            is_in_string ^= re.sub(r"\\.", "", value).count('"') % 2 == 1
            segments.append(_Segment(kind, value))
            sample += value
            continue
        code = value.strip()
        if kind == "placeholder":
            code, declared_type = _format_argument(old, value), _get_definition(old, value).get("type")
            following_text = originals[index + 1].value if index + 1 < len(originals) else ""
            is_whole_string = sample.endswith('"') and following_text.startswith('"')
            # The old tool quotes a declared string even inside another, and inserts an undeclared one as JSON source.
            if is_in_string:
                is_ambiguous = declared_type == "json" or (declared_type == "string" and not is_whole_string)
            else:
                is_ambiguous = declared_type not in FROM_AI_TYPES
            if is_ambiguous:
                raise ManualUpgradeError(f"Decide how the placeholder '{value}' in `{name}` should be quoted.")
            code = code if is_in_string else f"JSON.stringify({code})"
        if is_in_string and (kind == "placeholder" or is_property_chain(code)):
            code = f"JSON.stringify(String({code} ?? '')).slice(1, -1)"
        segments.append(_Segment("code", code))
        sample += "0"
    try:
        json.loads(sample or "0")
    except ValueError as error:
        raise ManualUpgradeError(f"`{name}` is not valid JSON, which only the old tool repairs. Fix it.") from error
    return _join_segments(segments)


def _iter_segments(value: str) -> Iterator[_Segment]:
    parts = (
        [(part.is_code, part.text) for part in split_expression(value)] if is_expression(value) else [(False, value)]
    )
    for is_code, text in parts:
        if is_code:
            yield _Segment("code", text)
        else:
            indexed_parts = enumerate(_PLACEHOLDER.split(text))
            yield from (_Segment("placeholder" if index % 2 else "text", part) for index, part in indexed_parts if part)


def _join_segments(segments: list[_Segment]) -> str:
    """Return the parameter value for text and code `segments`, as an expression if any is code."""
    if all(kind == "text" for kind, _ in segments):
        return "".join(value for _, value in segments)
    if any(kind == "text" and re.search(r"\{\{|\\\\|[{\\]$", value) for kind, value in segments):
        raise ManualUpgradeError("A value has braces or backslashes that an expression would interpret. Rewrite it.")
    return "=" + "".join(value if kind == "text" else f"{{{{ {value.strip()} }}}}" for kind, value in segments)


def _get_definition(old: OldNode, name: str) -> JsonObject:
    definitions = (old.parameters.get("placeholderDefinitions") or {}).get("values", [])
    return next((entry for entry in definitions if entry.get("name") in (name, f"{{{name}}}")), {})


def _format_argument(old: OldNode, name: str, *, is_optional: bool = False) -> str:
    """Return the `$fromAI` call for the argument `name`, with the description and type of its definition."""
    definition = _get_definition(old, name)
    description = definition.get("description", "")
    if not FROM_AI_KEY_PATTERN.fullmatch(name):
        raise ManualUpgradeError("An argument's name is not 1 to 64 letters, digits, _ or -. Choose another name.")
    if is_expression(description) and "{{" in description:
        raise ManualUpgradeError(f"The description of '{name}' is an expression, which $fromAI does not evaluate.")
    # n8n reads this argument without a JavaScript parser, and would take `\n` for `n`. `}}` would end the expression.
    description = re.sub(r"[\\`$]", r"\\\g<0>", re.sub(r"([{}])(?=\1)", r"\1 ", description.removeprefix("=")))
    argument_type = definition["type"] if definition.get("type") in FROM_AI_TYPES else "string"
    call_arguments = f"'{name}', `{description}`, '{argument_type}'"
    if not is_optional:
        return f"$fromAI({call_arguments})"
    if argument_type != "string":
        raise ManualUpgradeError(f"The new tool cannot omit the optional {argument_type} '{name}'. Choose a default.")
    # Only a default makes an argument optional, and n8n does not send a field whose value is undefined.
    return f"$fromAI({call_arguments}, '') || undefined"
