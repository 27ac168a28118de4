"""Decide which nodes only read. A node that is not known to do so counts as a write."""

import json
import re

from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.parameters import get_parameter_values
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node
from n8nwright.services.workflow_tests.side_effects import needs_pin

_READ_METHODS = ("GET", "HEAD")
_METHOD_OVERRIDE = re.compile(r"method-override|x-http-method|\b_method\b", re.IGNORECASE)
_READ_OPERATIONS = ("get", "getAll", "getMany", "list", "search", "read", "lookup", "select", "find", "download")
_MODEL_OPERATIONS = ("message", "response", "classify", "analyze", "transcribe", "translate")
_MODEL_VENDORS = {"openAi", "anthropic", "googleGemini", "ollama"}
# With these parameters, the vendor stores the conversation or calls tools itself.
_VENDOR_STATE = re.compile(r"conversationId|mcp", re.IGNORECASE)
# Simple Memory is keyed by workflow id, so that of a copy is private.
_READING_AI_TYPE = re.compile(
    r"(?:lm|embeddings|chain|outputParser|textSplitter|reranker)[A-Z]\w*|document\w+Loader|agent|agentTool|guardrails"
    r"|informationExtractor|textClassifier|sentimentAnalysis|modelSelector|memoryBufferWindow"
    r"|retriever(?:VectorStore|MultiQuery|ContextualCompression)"
    r"|tool(?:Calculator|Think|Wikipedia|SerpApi|SearXng|WolframAlpha|VectorStore)"
)


def may_write(node: Node, catalog: Catalog) -> bool:
    """Return whether `node` may change something outside its own execution. Its sub-nodes are not considered."""
    if node.get("disabled") or not needs_pin(node):
        return False
    node_type, parameters = node["type"], node.get("parameters") or {}
    if node_type == f"{LANGCHAIN}toolCode":
        return needs_pin({**node, "type": f"{BASE}code"})
    description = catalog.get_description(node_type, node["typeVersion"])
    if not description or not node_type.startswith((BASE, LANGCHAIN)):
        return True
    values, name = get_parameter_values(description, node), node_type.removeprefix(BASE).removeprefix(LANGCHAIN)

    def has_option(parameter_name: str, options: tuple[str, ...]) -> bool:
        """Return whether the parameter is one of `options`. An expression is not, nor is another resource's option."""
        field, value = values.get_visible_field(parameter_name), values.get_value(parameter_name)
        return bool(field and value in options and value in field.option_values)

    if name in {"httpRequest", "httpRequestTool", "toolHttpRequest"}:
        is_read = has_option("method", _READ_METHODS) or has_option("requestMethod", _READ_METHODS)
        return not is_read or bool(_METHOD_OVERRIDE.search(json.dumps(parameters)))
    if str(parameters.get("resource")).startswith("="):
        return True
    if node_type.startswith(BASE):
        if name.endswith("Tool") and not needs_pin({**node, "type": node_type.removesuffix("Tool")}):
            return False
        return name.removesuffix("Tool") != "rssFeedRead" and not has_option("operation", _READ_OPERATIONS)
    if name.startswith("vectorStore"):
        return not has_option("mode", ("load", "retrieve", "retrieve-as-tool"))
    if name.removesuffix("Tool") in _MODEL_VENDORS:
        has_state = _VENDOR_STATE.search(json.dumps([parameters.get("options"), parameters.get("builtInTools")]))
        return (
            bool(has_state)
            or parameters.get("resource") == "assistant"
            or not has_option("operation", _MODEL_OPERATIONS)
        )
    # The SQL Agent runs the model's statements without a tool node.
    agent_kind = str(parameters.get("agent"))
    return not _READING_AI_TYPE.fullmatch(name) or agent_kind == "sqlAgent" or agent_kind.startswith("=")
