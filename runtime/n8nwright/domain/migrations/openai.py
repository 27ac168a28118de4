"""Migrate the old OpenAI node's chat completions, moderations and images to the current OpenAI node."""

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode, Replacement
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import LANGCHAIN

# The last version that calls Chat Completions. Version 2 calls the Responses API, whose output differs.
_VERSION = 1.8
_CHAT_OPTIONS = ("frequency_penalty", "maxTokens", "n", "presence_penalty", "temperature", "topP")
_TOKEN_LIMIT_NOTE = "The token limit is sent as max_completion_tokens, which a server other than OpenAI's may ignore."
_LATEST_MODERATION_MODEL, STABLE_MODERATION_MODEL = "text-moderation-latest", "text-moderation-stable"
_MODERATION_NOTE = "If the input is a list of texts, only the first result is output."
_IMAGE_FILE_NOTE = "The item's JSON is the file's metadata, where it was empty."
# By model: the new name of each option that both nodes send.
_IMAGE_OPTIONS = {
    "dall-e-2": {"n": "n", "size": "size"},
    "dall-e-3": {"quality": "dalleQuality", "size": "size", "style": "style"},
}


def migrate_openai(old: OldNode) -> Replacement:
    """Send the same chat completion, moderation or image request from the current OpenAI node."""
    if old.version not in (1, 1.1):
        raise ManualUpgradeError(f"This type has no typeVersion {old.version}. {LANGCHAIN}openAi may be meant.")
    resource = old.get_literal("resource", "text")
    is_moderation = resource == "text" and old.parameters.get("operation") == "moderate"
    if resource not in ("chat", "image") and not is_moderation:
        raise ManualUpgradeError("The new OpenAI node has no text completions or edits. Choose a chat model.")
    if any((old.parameters.get("requestOptions") or {}).values()):
        raise ManualUpgradeError("The new OpenAI node has no batching, proxy or timeout. Decide whether one is needed.")
    old.check_error_handling("The new OpenAI node outputs another item for a failed request.")
    if is_moderation:
        return _migrate_moderation(old)
    return _migrate_chat(old) if resource == "chat" else _migrate_image(old)


def _migrate_chat(old: OldNode) -> Replacement:
    messages = (old.parameters.get("prompt") or {}).get("messages") or []
    if not any(message.get("content") for message in messages):
        raise ManualUpgradeError("It has no prompt, which the new OpenAI node requires. Write one.")
    if "echo" in old.options:
        raise ManualUpgradeError("The new OpenAI node has no `echo` option. Remove it.")
    model = old.parameters.get("model" if old.version == 1 else "chatModel", "gpt-3.5-turbo")
    parameters = {
        "modelId": {"__rl": True, "mode": "id", "value": model},
        "messages": {"values": messages},
        "simplify": old.get_literal("simplifyOutput", True),
        "options": {name: value for name, value in old.options.items() if name in _CHAT_OPTIONS},
    }
    return Replacement(f"{LANGCHAIN}openAi", _VERSION, parameters, _TOKEN_LIMIT_NOTE * ("maxTokens" in old.options))


def _migrate_moderation(old: OldNode) -> Replacement:
    model = old.get_literal("model", _LATEST_MODERATION_MODEL)
    if model not in (_LATEST_MODERATION_MODEL, STABLE_MODERATION_MODEL):
        raise ManualUpgradeError(f"Version {_VERSION} of the new OpenAI node cannot request {model}. Choose a model.")
    if not old.get_literal("simplifyOutput", True):
        raise ManualUpgradeError("The new OpenAI node outputs one result, not the whole response. Update its readers.")
    options = {"useStableModel": model == STABLE_MODERATION_MODEL}
    parameters = {"operation": "classify", **old.select_parameters("input"), "options": options}
    return Replacement(
        f"{LANGCHAIN}openAi", _VERSION, parameters, _MODERATION_NOTE * is_expression(parameters.get("input"))
    )


def _migrate_image(old: OldNode) -> Replacement:
    model = old.get_literal("model" if old.version == 1 else "imageModel", "dall-e-2")
    if (new_names := _IMAGE_OPTIONS.get(model)) is None:
        raise ManualUpgradeError(f"The new OpenAI node sends other options for {model}. Choose the model and options.")
    # Version 1.1 hides every option but `n`, and so does not send them.
    options: JsonObject = {
        new_names[name]: value
        for name, value in old.options.items()
        if name in new_names and (old.version == 1 or name == "n")
    }
    if "n" not in new_names and old.options.get("n", 1) != 1:
        raise ManualUpgradeError(f"The new OpenAI node requests one image from {model}. Remove the option `n`.")
    note = ""
    if old.get_literal("responseFormat", "binaryData") == "imageUrl":
        options["returnImageUrls"] = True
    else:
        old.check_readers(note := _IMAGE_FILE_NOTE)
    parameters = {"resource": "image", "model": model, **old.select_parameters("prompt"), "options": options}
    return Replacement(f"{LANGCHAIN}openAi", _VERSION, parameters, note)
