"""Serialize a program's node to the JSON that n8n stores."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.common.placeholders import PLACEHOLDER_HINT
from n8nwright.common.text_matching import find_closest_match
from n8nwright.domain.sdk.elements import Credential, NodeValue
from n8nwright.domain.sdk.interpreter_state import ENTRY_BYTES, InterpreterState, ProgramError
from n8nwright.domain.sdk.values import UNDEFINED, convert_to_json, describe_value, is_nullish, is_number, is_truthy
from n8nwright.domain.workflow.model import Node

# These keys are stored only if they have a value.
_NODE_SETTINGS = (
    "id",
    "position",
    "webhookId",
    "disabled",
    "notes",
    "notesInFlow",
    "executeOnce",
    "retryOnFail",
    "maxTries",
    "waitBetweenTries",
    "alwaysOutputData",
    "onError",
    "continueOnFail",
    "extendsCredential",
    "customTelemetryTags",
)
CONFIG_ONLY_KEYS = ("pinData", "output", "subnodes")
_OBJECT_KEYS = ("parameters", "credentials")
CONFIG_KEYS = frozenset(("name", *_OBJECT_KEYS, *_NODE_SETTINGS, *CONFIG_ONLY_KEYS))
# If this config key is true, all other keys are stored verbatim, so any exported node can be written as code.
EXACT_KEY = "_exact"
# Dropping these keys does not affect execution.
_COSMETIC_KEYS = {
    "color",
    "comment",
    "description",
    "id",
    "label",
    "notes",
    "notesInFlow",
    "output",
    "outputs",
    "position",
}


def _get_placeholder_hint(value: object) -> str | None:
    match = PLACEHOLDER_HINT.fullmatch(value) if isinstance(value, str) else None
    return match[1] if match else None


def report_dropped_keys(
    state: InterpreterState,
    properties: JsonObject,
    known_keys: Collection[str],
    fixes_by_key: Mapping[str, str],
    container_name: str,
    node_name: str,
    offset: int,
) -> None:
    """Record a `misplaced_key` finding for up to ten keys of `properties` that are not in `known_keys`."""
    state.charge_bytes(len(properties) * ENTRY_BYTES)
    dropped_keys = [
        key for key, value in properties.items() if key not in known_keys and key[:1] != "_" and value is not UNDEFINED
    ]
    for key in dropped_keys[:10]:
        closest_key = find_closest_match(key, known_keys, cutoff=80)
        fix = fixes_by_key.get(key) or (
            f"Did you mean '{closest_key}'?" if closest_key else "A parameter goes in config.parameters."
        )
        message = f"'{key}' is not a key of {container_name}, so its value is lost. {fix}"
        state.add_finding("misplaced_key", "warning" if key in _COSMETIC_KEYS else "error", message, node_name, offset)


def serialize_node(node_value: NodeValue, name: str, state: InterpreterState) -> tuple[Node, dict[str, str]]:
    """Return the JSON of `node_value`, and the credential names that it requests without an ID, by type."""
    config = node_value.config
    node: Node = {"name": name, "type": node_value.type, "typeVersion": node_value.version}
    state.charge_copy(config)
    if config.get(EXACT_KEY) is True:
        return node | convert_to_json(
            {key: value for key, value in config.items() if key not in (EXACT_KEY, *node, *CONFIG_ONLY_KEYS)}
        ), {}
    if not config.keys() <= CONFIG_KEYS:
        fixes_by_key = dict.fromkeys(("type", "version", "typeVersion"), "type and version go beside config.")
        fixes_by_key |= dict.fromkeys(
            ("model", "memory", "tools", "outputParser"), "It goes in subnodes or in parameters."
        )
        report_dropped_keys(state, config, CONFIG_KEYS, fixes_by_key, "config", name, node_value.offset)
    node["parameters"] = serialize_parameters(_require_object(config, "parameters"))
    for key, value in config.items():
        if key in _NODE_SETTINGS and (
            is_truthy(value) or (is_number(value) and key in ("maxTries", "waitBetweenTries"))
        ):
            node[key] = convert_to_json(value)
    requested_credentials: dict[str, str] = {}
    for credential_type, credential in _require_object(config, "credentials").items():
        if (requested_name := _get_requested_credential_name(credential)) is not None:
            requested_credentials[credential_type] = requested_name
        elif isinstance(credential, Credential):
            state.charge_bytes(len(credential.name) + len(credential.id or ""))
            node.setdefault("credentials", {})[credential_type] = {"id": credential.id, "name": credential.name}
        elif credential is not UNDEFINED:
            node.setdefault("credentials", {})[credential_type] = convert_to_json(credential)
    return node, requested_credentials


def is_round_trip_safe(node: Node) -> bool:
    """Return whether a config with the fields of `node` serializes back to `node` without `EXACT_KEY`."""
    config = {key: value for key, value in node.items() if key not in ("type", "typeVersion")}
    if not config.keys() <= CONFIG_KEYS or not all(isinstance(node.get(key, {}), dict) for key in _OBJECT_KEYS):
        return False
    node_value = NodeValue(node["type"], node["typeVersion"], node["name"], config, 0)
    return serialize_node(node_value, node_value.name, InterpreterState())[0] == node


def _require_object(config: JsonObject, key: str) -> JsonObject:
    value = config.get(key)
    if isinstance(value, dict) or is_nullish(value):
        return value if isinstance(value, dict) else {}
    example = "{ slackApi: newCredential('Slack') }" if key == "credentials" else "{ name: value }"
    raise ProgramError(f"config.{key} must be an object, not {describe_value(value)}. Write {key}: {example}.")


def _get_requested_credential_name(credential: Any) -> str | None:
    if isinstance(credential, Credential):
        return credential.name if credential.id is None else None
    if not isinstance(credential, dict):
        return _get_placeholder_hint(credential)
    if "id" in credential and _get_placeholder_hint(credential["id"]) is None:
        return None
    if "id" not in credential and "value" not in credential:
        return None
    name = credential.get("name") or credential.get("id") or credential.get("value")
    return _get_placeholder_hint(name) or (name if isinstance(name, str) else "")


def serialize_parameters(value: Any) -> Any:
    """Return a copy of `value` with `__rl` set on resource locators.

    Line breaks in the string literals of expressions are escaped.
    """
    value_type = type(value)
    if value_type is str:
        return _repair_expression(value) if value[:1] == "=" and "\n" in value else value
    if value_type is list:
        return list(map(serialize_parameters, value))
    if value_type is not dict:
        return convert_to_json(value)
    serialized: JsonObject = {}
    for key, item in value.items():
        if type(item) is str and "\n" not in item:
            serialized[key] = item
        elif item is not UNDEFINED:
            serialized[key] = copy = serialize_parameters(item)
            if type(item) is dict and "mode" in item and "value" in item:
                is_unselected = item["mode"] == "list" and _get_placeholder_hint(item["value"]) is not None
                serialized[key] = {"__rl": True, **copy, **({"value": ""} if is_unselected else {})}
    return serialized


# Templates, comments and regular expressions are matched so that a quotation mark in them starts no string.
_TOKEN = re.compile(
    r"""`(?:[^`\\]|\\.)*+`?|//[^\n]*|/\*.*?(?:\*/|\Z)|[(,=:\[!&|?;{]\s*+/(?![/*])(?:[^/\\\n]|\\.)*+/?"""
    r"""|('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)""",
    re.S,
)
_UNESCAPED_NEWLINE = re.compile(r"(\\.)|\n", re.S)


def _repair_string(token: re.Match[str]) -> str:
    return _UNESCAPED_NEWLINE.sub(lambda match: match[1] or "\\n", token[0]) if token[1] else token[0]


def _repair_expression(text: str) -> str:
    segments = text.split("}}")
    for index, segment in enumerate(segments[:-1]):
        prefix, opening, code = segment.partition("{{")
        if "\n" in code:
            segments[index] = prefix + opening + _TOKEN.sub(_repair_string, code)
    return "}}".join(segments)
