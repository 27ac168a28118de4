"""Reduce the effects of an old node and of its upgrade, whose parameters have other names, to a common form."""

import re
from collections.abc import Callable

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.migrations.openai import STABLE_MODERATION_MODEL
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node

type EffectNormalizer = Callable[[JsonObject], JsonObject]


def get_effect_normalizer(old_node: Node) -> EffectNormalizer | None:
    """Return the function for the effects of `old_node` and its upgrade, or None if they cannot be compared."""
    parameters = old_node.get("parameters") or {}
    if parameters.get("resource") == "image":
        return None
    if old_node["type"] == f"{BASE}openAi" and parameters.get("resource") != "chat":
        return _normalize_moderation_request
    return _NORMALIZERS.get(old_node["type"])


def _normalize_file_read(effect: JsonObject) -> JsonObject:
    # The upgrade of Read Binary File escapes the special characters of a pattern.
    path = effect.get("filePath") or re.sub(r"\\([*?{|}!])", r"\1", str(effect.get("fileSelector")))
    return {"path": path, "field": (effect | effect.get("options", {})).get("dataPropertyName", "data")}


def _normalize_file_write(effect: JsonObject) -> JsonObject:
    return {name: value for name, value in effect.items() if name != "operation"}


def _normalize_agent_call(effect: JsonObject) -> JsonObject:
    # Without `promptType`, the prompt is the item's `chatInput`, and only some versions show it in `text`.
    ignored_names = {"agent"} if "promptType" in effect else {"agent", "text"}
    return {name: value for name, value in effect.items() if name not in ignored_names}


def _normalize_chat_request(effect: JsonObject) -> JsonObject:
    return {
        "model": next(filter(None, map(effect.get, ("model", "chatModel", "modelId"))), "gpt-3.5-turbo"),
        "messages": effect.get("prompt", {}).get("messages") or effect.get("messages", {}).get("values"),
        "options": effect.get("options", {}),
        "simplify": effect.get("simplify", effect.get("simplifyOutput", True)),
    }


def _normalize_moderation_request(effect: JsonObject) -> JsonObject:
    is_stable = effect.get("model") == STABLE_MODERATION_MODEL or effect.get("options", {}).get("useStableModel")
    return {"input": effect.get("input"), "useStableModel": bool(is_stable)}


_NORMALIZERS: dict[str, EffectNormalizer] = {
    f"{BASE}openAi": _normalize_chat_request,
    f"{BASE}readBinaryFile": _normalize_file_read,
    f"{BASE}readBinaryFiles": _normalize_file_read,
    f"{BASE}writeBinaryFile": _normalize_file_write,
    f"{LANGCHAIN}agent": _normalize_agent_call,
}
