"""Derive the tool names and input schemas that n8n generates from an MCP server's nodes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from n8nwright.common.json_values import JsonObject, ParameterPath, iter_strings
from n8nwright.domain.node_catalog.ports import TOOL
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, LANGCHAIN

MCP_TRIGGER = f"{LANGCHAIN}mcpTrigger"
WORKFLOW_TOOL = f"{LANGCHAIN}toolWorkflow"
CODE_TOOL = f"{LANGCHAIN}toolCode"
HTTP_TOOL = f"{BASE}httpRequestTool"
MAX_TOOL_NAME_LENGTH = 64
# The names that n8n's expressions may not read from an object.
RESERVED_KEYS = frozenset(
    """__proto__ prototype constructor getPrototypeOf setPrototypeOf getOwnPropertyDescriptor getOwnPropertyDescriptors
    defineProperty defineProperties mainModule binding _linkedBinding _load prepareStackTrace __lookupGetter__
    __lookupSetter__ __defineGetter__ __defineSetter__ caller callee arguments getBuiltinModule dlopen execve
    loadEnvFile""".split()  # noqa: SIM905
)

_FROM_AI_CALL = re.compile(r"\$fromAI\s*\(", re.IGNORECASE)
_TOKEN = re.compile(r"""(['"`])(?:(?!\1)[^\\]|\\.)*+\1|[^'"`(),]+|.""", re.DOTALL)
# These nodes proxy the tools of another MCP server.
_MCP_CLIENT_TYPES = (f"{LANGCHAIN}mcpClientTool", f"{LANGCHAIN}mcpRegistryClientTool")
_SINGLE_STRING_SCHEMA: JsonObject = {"type": "object", "properties": {"input": {"type": "string"}}}


class ToolArgument(NamedTuple):
    """One argument of a tool, as a `$fromAI` call declares it."""

    key: str
    description: str = ""
    type: str = "string"
    # None for an argument that is required.
    default: Any = None


class InvalidFromAiCallError(Exception):
    """Raised for a `$fromAI` call that n8n cannot parse."""

    def __init__(self, path: ParameterPath) -> None:
        """Store the `path` of the parameter that contains the call."""
        self.path = path


def list_served_tools(graph: WorkflowGraph, trigger_name: str) -> list[NodeContext]:
    """Return the tool nodes connected to `trigger_name`, excluding those that proxy another MCP server."""
    return [tool for tool in graph.list_subnodes(trigger_name, TOOL) if tool.type not in _MCP_CLIENT_TYPES]


def sanitize_tool_name(name: str) -> str:
    """Return the tool name that n8n derives from the node name `name`."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", name)
    return name if len(name) <= MAX_TOOL_NAME_LENGTH else name[:MAX_TOOL_NAME_LENGTH].rstrip("_-")


def get_tool_name(tool: NodeContext) -> str:
    """Return the name under which n8n lists `tool`."""
    # Older versions of n8n's dedicated tool nodes have a parameter for the name.
    if tool.is_known and _is_native_tool(tool):
        for key in ("name", "toolName"):
            if tool.values.get_visible_field(key) and isinstance(name := tool.values.get_value(key), str):
                return name
    return (
        "thinking_tool" if (tool.type, tool.version) == (f"{LANGCHAIN}toolThink", 1) else sanitize_tool_name(tool.name)
    )


def iter_name_collisions(graph: WorkflowGraph, parent_name: str) -> Iterator[tuple[NodeContext, NodeContext, str]]:
    """Yield `(tool, earlier_tool, name)` for each tool of `parent_name` that has the same name as an earlier one."""
    tools_by_name: dict[str, NodeContext] = {}
    for tool in list_served_tools(graph, parent_name):
        if (earlier_tool := tools_by_name.setdefault(name := get_tool_name(tool), tool)) is not tool:
            yield tool, earlier_tool, name


def has_from_ai_schema(tool: NodeContext) -> bool:
    """Return whether n8n derives the arguments of `tool` from its `$fromAI` calls."""
    if tool.type == WORKFLOW_TOOL:
        mapping = tool.values.get_value("workflowInputs") if tool.is_known else None
        return isinstance(mapping, dict) and bool(mapping.get("schema"))
    return not _is_native_tool(tool)


def _is_native_tool(tool: NodeContext) -> bool:
    """Return whether `tool` is a dedicated tool node, as opposed to the tool variant of an app node."""
    return tool.type.startswith(LANGCHAIN) and not tool.type.endswith("Tool")


def iter_from_ai_arguments(tool: NodeContext) -> Iterator[tuple[ParameterPath, ToolArgument]]:
    """Yield the parameter path and argument of each `$fromAI` call in `tool`, or raise `InvalidFromAiCallError`.

    n8n scans every parameter, expression or not, for `$fromAI(`, and splits what follows without parsing it.
    """
    for path, text in iter_strings(tool.values.resolve_parameters() if tool.is_known else tool.node.get("parameters")):
        for call in _FROM_AI_CALL.finditer(text):
            if (parts := _split_call_arguments(text, call.end())) is None:
                raise InvalidFromAiCallError(path)
            key, description, argument_type, *extra_parts = parts + ["", "", "string"][len(parts) :]
            default = extra_parts[0] if extra_parts else None
            if default is not None and argument_type.lower() != "string":
                with suppress(ValueError, RecursionError):
                    default = json.loads(default, parse_constant=str)
            yield path, ToolArgument(key, description.strip(), argument_type.lower(), default)


def _split_call_arguments(text: str, start: int) -> list[str] | None:
    parts: list[list[str]] = [[]]
    depth = 0
    for token in (match[0] for match in _TOKEN.finditer(text, start)):
        depth += (token == "(") - (token == ")")
        if depth < 0:
            return [_unquote_argument("".join(part)) for part in (parts if parts[-1] else parts[:-1])]
        # n8n would also scan each nested call, which takes quadratic time.
        if token in ("'", '"', "`") or depth > 20:
            break
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return None


def _unquote_argument(source: str) -> str:
    text = re.sub(r"(?s)\\(.)", r"\1", source).strip()
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "'\"`":
        return text
    return re.sub(r"""\\(['"`])""", r"\1", text[1:-1]).replace("\\\\", "\\")


def build_arguments_schema(arguments: list[ToolArgument]) -> JsonObject:
    """Return the JSON Schema of `arguments`.

    A json argument has no type, because n8n's releases list either no type or an unconstrained one.
    """
    properties = {
        key: ({} if argument_type == "json" else {"type": argument_type})
        | ({"description": description} if description else {})
        | ({} if default is None else {"default": default})
        for key, description, argument_type, default in arguments
    }
    required = [key for key, schema in properties.items() if "default" not in schema]
    return {"type": "object", "properties": properties, **({"required": required} if required else {})}


def get_input_schema(tool: NodeContext) -> JsonObject:
    """Return the input schema that n8n lists for `tool`.

    It allows additional properties unless it explicitly forbids them.
    """
    return {"additionalProperties": True} | _derive_schema(tool)


def _derive_schema(tool: NodeContext) -> JsonObject:
    if has_from_ai_schema(tool):
        arguments: list[ToolArgument] = []
        with suppress(InvalidFromAiCallError):
            arguments += (argument for _, argument in iter_from_ai_arguments(tool))
        return build_arguments_schema(arguments) if arguments or tool.type != WORKFLOW_TOOL else _SINGLE_STRING_SCHEMA
    if tool.is_known and tool.values.get_value("specifyInputSchema") is True:
        is_example = tool.values.get_value("schemaType") == "fromJson"
        parameter_value = parse_json_parameter(
            tool.values.get_value("jsonSchemaExample" if is_example else "inputSchema")
        )
        if not is_example:
            return parameter_value
        schema = build_arguments_schema(
            [ToolArgument(key, type=get_json_type(value)) for key, value in parameter_value.items()]
        )
        return schema if tool.type == CODE_TOOL and tool.version >= 1.3 else omit_key(schema, "required")
    return _SINGLE_STRING_SCHEMA


def parse_json_parameter(value: object) -> JsonObject:
    """Return the object in the JSON parameter `value`, or an empty dict if it does not contain one."""
    with suppress(ValueError, RecursionError):
        value = json.loads(value) if isinstance(value, str) else value
    return value if isinstance(value, dict) else {}


def get_json_type(value: object) -> str:
    """Return the JSON Schema type name of `value`."""
    type_names = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}
    return type_names.get(type(value), "null")


def omit_key(fields: JsonObject, key: str) -> JsonObject:
    """Return a copy of `fields` without `key`."""
    return {name: value for name, value in fields.items() if name != key}


def get_static_description(tool: NodeContext) -> str | None:
    """Return the description of `tool`, or `None` if n8n generates it or it is an expression."""
    text = tool.values.get_value("description" if tool.type in (WORKFLOW_TOOL, CODE_TOOL) else "toolDescription")
    return text if isinstance(text, str) and not is_expression(text) else None
