"""Migrate AI Agent 1, the old document loaders and the old vector stores."""

import re

from n8nwright.common.json_values import JsonObject, iter_strings
from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode, Replacement
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import LANGCHAIN, Node

_ITEM_ACCESS = re.compile(r"\$(?:json|binary|itemIndex|node)\b|\.item\b")
# n8n 2 runs the OpenAI Functions mode with the code of the Tools mode.
_TOOL_CALLING_MODES = ("toolsAgent", "openAiFunctionsAgent")
_DEFAULT_LOADER = f"{LANGCHAIN}documentDefaultDataLoader"
# The new stores clear once for each batch, so all documents must be in one.
_SINGLE_BATCH = {"embeddingBatchSize": 1_000_000}
_CLEAR_NOTE = "With no documents to insert, the store is no longer cleared."
_BINARY_LOADER_OPTIONS: dict[str, JsonObject] = {
    "csvLoader": {"column": "", "separator": ","},
    "jsonLoader": {"pointers": ""},
    "pdfLoader": {"splitPages": True},
}


def has_removed_agent_mode(node: Node) -> bool:
    """Return whether `node` is an AI Agent 1 in a mode that does not run the loop of the Tools mode."""
    if node["type"] != f"{LANGCHAIN}agent" or (version := node.get("typeVersion", 1)) >= 2:
        return False
    default_mode = "toolsAgent" if version >= 1.6 else "conversationalAgent"
    return bool((node.get("parameters") or {}).get("agent", default_mode) not in _TOOL_CALLING_MODES)


def migrate_agent(old: OldNode) -> Replacement:
    """Raise a Tools or OpenAI Functions agent to version 2, which runs the same loop. Version 3 does not."""
    if has_removed_agent_mode(old.node) or old.version < 1.3:
        raise ManualUpgradeError(
            "Only the Tools mode remains, which prompts the model differently from this agent's mode. "
            "Set typeVersion 2 or later, use a model that calls tools, and check the answers."
        )
    for model in old.graph.list_sources(old.name, "ai_languageModel"):
        # A Model Selector has the models as its own sub-nodes.
        if any(map(_uses_responses_api, (model, *old.graph.list_sources(model["name"], "ai_languageModel")))):
            raise ManualUpgradeError(
                "Agent 2 rejects a model that uses OpenAI's Responses API. Turn that off, or move to Agent 3."
            )
    for parser in old.graph.list_sources(old.name, "ai_outputParser"):
        if any(is_expression(text) and _ITEM_ACCESS.search(text) for _, text in iter_strings(parser.get("parameters"))):
            raise ManualUpgradeError(
                f"Agent 2 evaluates '{parser['name']}' for each item, and Agent 1 for the first. Decide which is meant."
            )
    return Replacement(old.node["type"], 2, {key: value for key, value in old.parameters.items() if key != "agent"})


def migrate_json_loader(old: OldNode) -> Replacement:
    """Load each item's JSON with the Default Data Loader."""
    if not old.graph.list_sources(old.name, "ai_textSplitter"):
        raise ManualUpgradeError("The Default Data Loader always splits text, and this has no splitter. Choose one.")
    return Replacement(_DEFAULT_LOADER, 1, {"options": old.options | old.select_parameters("pointers")})


def migrate_binary_loader(old: OldNode) -> Replacement:
    """Load each item's files with the Default Data Loader. The old node also loads all, whatever `binaryDataKey` is."""
    loader = old.get_literal("loader", "jsonLoader")
    defaults = _BINARY_LOADER_OPTIONS.get(loader, {})
    options = old.options | defaults | old.select_parameters(*defaults)
    return Replacement(_DEFAULT_LOADER, 1, {"dataType": "binary", "loader": loader, "options": options})


def migrate_in_memory_insert(old: OldNode) -> Replacement:
    """Insert with version 1.1 of the Simple Vector Store, the last whose keys are private to the workflow."""
    return _build_inserter(
        "InMemory", old.select_parameters("memoryKey", "clearStore"), old.parameters.get("clearStore")
    )


def migrate_in_memory_load(old: OldNode) -> Replacement:
    """Retrieve with version 1.1 of the Simple Vector Store, the last whose keys are private to the workflow."""
    return _build_store("InMemory", "retrieve", old.select_parameters("memoryKey"))


def migrate_pinecone_insert(old: OldNode) -> Replacement:
    """Insert with the Pinecone Vector Store, which has the namespace in its options."""
    options = _select_set_parameters(old, "pineconeNamespace", "clearNamespace")
    parameters = {**old.select_parameters("pineconeIndex"), "options": options}
    return _build_inserter("Pinecone", parameters, options.get("clearNamespace"))


def migrate_pinecone_load(old: OldNode) -> Replacement:
    """Retrieve with the Pinecone Vector Store, which has the namespace in its options."""
    options = old.options | _select_set_parameters(old, "pineconeNamespace")
    return _build_store("Pinecone", "retrieve", {**old.select_parameters("pineconeIndex"), "options": options})


def migrate_supabase_insert(old: OldNode) -> Replacement:
    """Insert with the Supabase Vector Store, which has the query name in its options."""
    parameters = {**old.select_parameters("tableName"), "options": old.select_parameters("queryName")}
    return _build_store("Supabase", "insert", parameters)


def migrate_supabase_load(old: OldNode) -> Replacement:
    """Retrieve with the Supabase Vector Store, which has the query name in its options."""
    options = old.options | old.select_parameters("queryName")
    return _build_store("Supabase", "retrieve", {**old.select_parameters("tableName"), "options": options})


def _uses_responses_api(model: Node) -> bool:
    is_enabled = (model.get("parameters") or {}).get("responsesApiEnabled", True)
    return bool(model["type"] == f"{LANGCHAIN}lmChatOpenAi" and model.get("typeVersion", 1) >= 1.3 and is_enabled)


def _select_set_parameters(old: OldNode, *names: str) -> JsonObject:
    return {name: value for name, value in old.select_parameters(*names).items() if value}


def _build_inserter(store: str, parameters: JsonObject, clears_store: object) -> Replacement:
    if clears_store:
        return _build_store(store, "insert", parameters | _SINGLE_BATCH, _CLEAR_NOTE)
    return _build_store(store, "insert", parameters)


def _build_store(store: str, mode: str, parameters: JsonObject, note: str = "") -> Replacement:
    return Replacement(f"{LANGCHAIN}vectorStore{store}", 1.1, {"mode": mode, **parameters}, note)
