"""Compute a node's inputs and outputs.

Where they depend on parameters, the description contains JavaScript that computes them. That code is never executed,
so the logic of those nodes is reimplemented here. For any other such node, for example a community node, the result is
`None` (unknown).
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.parameters import ParameterValues
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, MAIN

MODEL = "ai_languageModel"
TOOL = "ai_tool"
MEMORY = "ai_memory"
PARSER = "ai_outputParser"
DOCUMENT = "ai_document"
SPLITTER = "ai_textSplitter"


class PortGroup(NamedTuple):
    """All the inputs, or all the outputs, of one connection type."""

    port_count: int = 1
    # The number of ports, starting at index 0, that must be connected.
    required_count: int = 0
    # Whether each port accepts only one connection.
    is_single_connection: bool = False


PortsByType = dict[str, PortGroup]
_DEFAULT_PORT = PortGroup()
_OPTIONAL_PORT = PortGroup(is_single_connection=True)
_REQUIRED_PORT = PortGroup(required_count=1, is_single_connection=True)


class _UnknownPortsError(Exception):
    """Raised when a parameter that determines the ports is an expression or is malformed."""


def _read_parameter(values: ParameterValues, path: str, expected_type: type, default: Any) -> Any:
    name, *subkeys = path.split(".")
    value = values.get_value(name)
    for key in subkeys:
        if value is not None and not isinstance(value, dict):
            raise _UnknownPortsError
        value = (value or {}).get(key)
    if value is None:
        return default
    if expected_type is int and isinstance(value, str) and re.fullmatch(r"[0-9]{1,4}", value):
        return int(value)
    if not isinstance(value, expected_type) or is_expression(value):
        raise _UnknownPortsError
    return value


def _build_main_ports(port_count: int) -> PortsByType:
    return {MAIN: PortGroup(port_count)} if port_count > 0 else {}


def _include_ports_if(condition: object, ports: PortsByType) -> PortsByType:
    return ports if condition else {}


def _get_switch_outputs(values: ParameterValues, version: float) -> PortsByType:
    if _read_parameter(values, "mode", str, "rules") == "expression":
        return _build_main_ports(_read_parameter(values, "numberOutputs" if version >= 3 else "outputsAmount", int, 4))
    rules = _read_parameter(values, "rules.values" if version >= 3 else "rules.rules", list, [])
    return _build_main_ports(len(rules) + (values.get_condition_value("options.fallbackOutput") == "extra"))


def _get_classifier_outputs(values: ParameterValues, _: float) -> PortsByType:
    return _build_main_ports(
        len(_read_parameter(values, "categories.categories", list, []))
        + (values.get_condition_value("options.fallback") == "other")
    )


def _get_webhook_outputs(values: ParameterValues, _: float) -> PortsByType:
    methods = values.get_value("httpMethod")
    return _build_main_ports(len(methods) if isinstance(methods, list) else 1)


def _get_vector_store_outputs(values: ParameterValues, _: float) -> PortsByType:
    mode = _read_parameter(values, "mode", str, "retrieve")
    return {{"retrieve": "ai_vectorStore", "retrieve-as-tool": TOOL}.get(mode, MAIN): _DEFAULT_PORT}


def _get_vector_store_inputs(values: ParameterValues, _: float) -> PortsByType:
    mode = _read_parameter(values, "mode", str, "retrieve")
    return (
        {"ai_embedding": _REQUIRED_PORT}
        | _include_ports_if(_read_parameter(values, "useReranker", bool, False), {"ai_reranker": _REQUIRED_PORT})
        | _include_ports_if(mode in ("insert", "load", "update"), {MAIN: _DEFAULT_PORT})
        | _include_ports_if(mode == "insert", {DOCUMENT: _REQUIRED_PORT})
    )


def _get_model_and_parser_inputs(values: ParameterValues) -> PortsByType:
    model_count = 1 + (values.get_value("needsFallback") is True)
    has_parser = values.get_value("hasOutputParser") in (None, True)
    return {MODEL: PortGroup(model_count, model_count, is_single_connection=True)} | _include_ports_if(
        has_parser, {PARSER: _OPTIONAL_PORT}
    )


def _get_agent_subnode_inputs(values: ParameterValues, _: float) -> PortsByType:
    return _get_model_and_parser_inputs(values) | {MEMORY: _OPTIONAL_PORT, TOOL: _DEFAULT_PORT}


def _get_summarization_inputs(values: ParameterValues, _: float) -> PortsByType:
    uses_loader = values.get_value("operationMode") == "documentLoader"
    uses_splitter = not uses_loader and values.get_value("chunkingMode") == "advanced"
    return (
        {MAIN: _DEFAULT_PORT, MODEL: _REQUIRED_PORT}
        | _include_ports_if(uses_loader, {DOCUMENT: _REQUIRED_PORT})
        | _include_ports_if(uses_splitter, {SPLITTER: _OPTIONAL_PORT})
    )


def _get_vendor_inputs(values: ParameterValues, _: float) -> PortsByType:
    resource = values.get_value("resource")
    accepts_tools = resource in ("text", "assistant") and values.get_value("operation") in ("message", "response")
    accepts_memory = accepts_tools and resource == "assistant" and values.get_value("memory") != "threadId"
    return (
        {MAIN: _DEFAULT_PORT}
        | _include_ports_if(accepts_tools, {TOOL: _DEFAULT_PORT})
        | _include_ports_if(accepts_memory, {MEMORY: _OPTIONAL_PORT})
    )


def _get_guardrails_inputs(values: ParameterValues, version: float) -> PortsByType:
    model_guardrails = _read_parameter(values, "guardrails", dict, {}).keys() & {
        "nsfw",
        "topicalAlignment",
        "custom",
        "jailbreak",
    }
    return {MAIN: _DEFAULT_PORT} | _include_ports_if(
        model_guardrails if version >= 2 else values.get_value("operation") != "sanitize", {MODEL: _REQUIRED_PORT}
    )


def _get_model_selector_inputs(values: ParameterValues, _: float) -> PortsByType:
    model_count = _read_parameter(values, "numberInputs", int, 2)
    return {MODEL: PortGroup(model_count, model_count, is_single_connection=True)}


def _get_loader_inputs(values: ParameterValues, _: float) -> PortsByType:
    return _include_ports_if(values.get_value("textSplittingMode") in (None, "custom"), {SPLITTER: _REQUIRED_PORT})


_PortResolver = Callable[[ParameterValues, float], PortsByType]
_VECTOR_STORE = f"{LANGCHAIN}vectorStore"
_VENDORS = ("openAi", "anthropic", "googleGemini", "ollama", "alibabaCloud", "moonshot", "minimax")

_OUTPUT_RESOLVERS: dict[str, _PortResolver] = {
    f"{BASE}switch": _get_switch_outputs,
    f"{BASE}webhook": _get_webhook_outputs,
    f"{BASE}respondToWebhook": lambda values, version: _build_main_ports(
        2 if version == 1.3 or values.get_value("enableResponseOutput") else 1
    ),
    f"{BASE}evaluation": lambda values, _: _build_main_ports(
        1 + (values.get_value("operation") == "checkIfEvaluating")
    ),
    f"{LANGCHAIN}textClassifier": _get_classifier_outputs,
    f"{LANGCHAIN}sentimentAnalysis": lambda values, _: _build_main_ports(
        _read_parameter(values, "options.categories", str, ",,").count(",") + 1
    ),
    f"{LANGCHAIN}guardrails": lambda values, _: _build_main_ports(
        1 + (values.get_value("operation") in (None, "classify"))
    ),
    _VECTOR_STORE: _get_vector_store_outputs,
}
_INPUT_RESOLVERS: dict[str, _PortResolver] = {
    f"{BASE}merge": lambda values, _: _build_main_ports(_read_parameter(values, "numberInputs", int, 2)),
    f"{BASE}evaluation": lambda values, _: (
        {MAIN: _DEFAULT_PORT}
        | _include_ports_if(values.get_value("metric") in ("correctness", "helpfulness"), {MODEL: _OPTIONAL_PORT})
    ),
    f"{LANGCHAIN}agent": lambda values, version: {MAIN: _DEFAULT_PORT} | _get_agent_subnode_inputs(values, version),
    f"{LANGCHAIN}agentTool": _get_agent_subnode_inputs,
    f"{LANGCHAIN}microsoftAgent365Trigger": _get_agent_subnode_inputs,
    f"{LANGCHAIN}chainLlm": lambda values, _: {MAIN: _DEFAULT_PORT} | _get_model_and_parser_inputs(values),
    f"{LANGCHAIN}chainSummarization": _get_summarization_inputs,
    f"{LANGCHAIN}chat": lambda values, _: (
        {MAIN: _DEFAULT_PORT}
        | _include_ports_if(values.get_condition_value("options.memoryConnection"), {MEMORY: _OPTIONAL_PORT})
    ),
    f"{LANGCHAIN}chatTrigger": lambda values, _: _include_ports_if(
        values.get_value("mode") and values.get_condition_value("options.loadPreviousSession") == "memory",
        {MEMORY: _REQUIRED_PORT},
    ),
    f"{LANGCHAIN}documentDefaultDataLoader": _get_loader_inputs,
    f"{LANGCHAIN}documentGithubLoader": _get_loader_inputs,
    f"{LANGCHAIN}guardrails": _get_guardrails_inputs,
    f"{LANGCHAIN}modelSelector": _get_model_selector_inputs,
    f"{LANGCHAIN}outputParserStructured": lambda values, _: _include_ports_if(
        values.get_value("autoFix"), {MODEL: _REQUIRED_PORT}
    ),
    _VECTOR_STORE: _get_vector_store_inputs,
    **{f"{LANGCHAIN}{vendor}": _get_vendor_inputs for vendor in _VENDORS},
}


def _resolve_ports(
    declared: object, resolvers: dict[str, _PortResolver], node_type: str, values: ParameterValues, version: float
) -> PortsByType | None:
    if isinstance(declared, list):
        ports: PortsByType = {}
        for port in declared:
            if isinstance(port, str):
                ports[port] = PortGroup(ports[port].port_count + 1) if port in ports else _DEFAULT_PORT
            else:
                port_count, required_count, _ = ports.get(port["type"]) or PortGroup(0)
                is_required = bool(port.get("required")) and port["type"] != MAIN
                ports[port["type"]] = PortGroup(
                    port_count + 1, required_count + is_required, port.get("maxConnections") == 1
                )
        return ports
    resolver = resolvers.get(_VECTOR_STORE if node_type.startswith(_VECTOR_STORE) else node_type)
    try:
        return resolver(values, version) if resolver else None
    except _UnknownPortsError:
        return None


def get_node_inputs(description: JsonObject, values: ParameterValues, version: float) -> PortsByType | None:
    """Return the inputs of the node `description` for `values` and `version`, or `None` if they are unknown."""
    return _resolve_ports(description.get("inputs"), _INPUT_RESOLVERS, description["name"], values, version)


def get_node_outputs(description: JsonObject, values: ParameterValues, version: float) -> PortsByType | None:
    """Return the outputs of the node `description` for `values` and `version`, or `None` if they are unknown.

    The error output, which `onError` appends, is not included.
    """
    return _resolve_ports(description.get("outputs"), _OUTPUT_RESOLVERS, description["name"], values, version)
