"""Check a workflow with an MCP Server Trigger, as far as is possible without other workflows."""

import re
from collections.abc import Iterator

from n8nwright.common.json_values import ParameterPath, format_value_preview, get_value_at
from n8nwright.domain import javascript
from n8nwright.domain.node_catalog.ports import TOOL
from n8nwright.domain.redaction.field_names import SecretLabel, classify_name, split_words
from n8nwright.domain.validation import mcp_tool_schemas
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.mcp_tool_schemas import CODE_TOOL, HTTP_TOOL, MCP_TRIGGER, WORKFLOW_TOOL, ToolArgument
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import graph_rule, node_rule
from n8nwright.domain.validation.subworkflow_inputs import get_input_mapping
from n8nwright.domain.workflow.expressions import is_expression, split_expression
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import LANGCHAIN, MAIN

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TENANT = re.compile(r"(?:.* )?(?:tenant(?: (?:id|name|key|slug|code))?|(?:org|organi[sz]ation|workspace) id)")
_FROM_AI = re.compile(r"\$fromAI\b", re.IGNORECASE)
# Sentinels in a URL template: a part that the model supplies, and one that is computed at run time.
_MODEL_SEGMENT, _RUNTIME_SEGMENT = "\0", "\1"
_MODEL_CONTROLLED_HOST = re.compile(f"\\s*(?:[a-zA-Z]+://)?[^/?#{_RUNTIME_SEGMENT}]*{_MODEL_SEGMENT}")
_MAX_URL_TEMPLATES = 16


@node_rule(MCP_TRIGGER)
def check_mcp_endpoint(context: NodeContext) -> Iterator[Finding]:
    """Report an MCP Server Trigger without authentication or with a random path."""
    if context.values.get_value("authentication") == "none":
        message = "Anyone who knows the URL can call every tool. Set it to 'bearerAuth', with a credential."
        yield context.create_warning("mcp_no_authentication", message, ("authentication",))
    if isinstance(path := context.values.get_value("path"), str) and _UUID.fullmatch(path.strip("/ ")):
        message = "This random path changes in a copy of the workflow, and clients break. Give it a name."
        yield context.create_warning("mcp_random_path", message, ("path",))


@graph_rule
def check_mcp_tools(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report an MCP server without tools, nodes after its trigger, and problems with each tool."""
    for trigger in graph.iter_nodes_of_type(MCP_TRIGGER):
        if not graph.list_subnodes(trigger.name, TOOL):
            yield trigger.create_warning(
                "mcp_no_tools", "Clients get no tool. Connect an enabled one to this node by ai_tool."
            )
        for connection in graph.outgoing[trigger.name]:
            if connection.type == MAIN and not (successor := graph.nodes_by_name[connection.target]).is_disabled:
                message = "It runs on each call, but cannot change the reply. Move it into the tool's sub-workflow."
                yield successor.create_warning("mcp_node_after_trigger", message)
        colliding_tools = set()
        for tool, other_tool, name in mcp_tool_schemas.iter_name_collisions(graph, trigger.name):
            colliding_tools.add(tool)
            message = (
                f"This and '{other_tool.name}' both become the tool {format_value_preview(name, 70)}, so every client "
                "gets a 500."
            )
            yield tool.create_error("mcp_name_collision", f"{message} Give them distinct ASCII names.")
        for tool in mcp_tool_schemas.list_served_tools(graph, trigger.name):
            if tool not in colliding_tools and not (name := mcp_tool_schemas.get_tool_name(tool)).strip("_-"):
                yield tool.create_warning(
                    "mcp_unreadable_name", f"Clients see the name {format_value_preview(name)}. Use ASCII letters."
                )
            if tool.is_known:
                try:
                    yield from _check_tool(tool)
                except RecursionError:
                    continue  # The node rules report this.


def _check_tool(tool: NodeContext) -> Iterator[Finding]:
    if tool.type in (WORKFLOW_TOOL, CODE_TOOL) and mcp_tool_schemas.get_static_description(tool) == "":
        yield tool.create_warning("mcp_no_description", "Say when a model should use this tool.", ("description",))
    mapped_inputs, columns = get_input_mapping(tool.node) if tool.type == WORKFLOW_TOOL else ({}, {})
    if not mapped_inputs and not all(column.get("removed") for column in columns.values()):
        message = "No input is filled, so each is null in every call. Give each a $fromAI or a fixed value."
        yield tool.create_warning("mcp_no_arguments", message, ("workflowInputs",))
    if tool.type in (HTTP_TOOL, f"{LANGCHAIN}toolHttpRequest") and _has_model_controlled_host(tool):
        message = "The model chooses the host, so a client can make n8n call any address. Fix the URL up to its path."
        yield tool.create_warning("mcp_open_url", message, ("url",))
    if mcp_tool_schemas.has_from_ai_schema(tool):
        try:
            arguments = list(mcp_tool_schemas.iter_from_ai_arguments(tool))
        except mcp_tool_schemas.InvalidFromAiCallError as error:
            message = "n8n cannot read this $fromAI, so every client gets a 500. Balance its quotes and brackets."
            yield tool.create_error("mcp_unreadable_argument", message, error.path)
            return
        parameters = tool.values.resolve_parameters()
        for path, argument in arguments:
            yield from _check_argument(tool, parameters, path, argument, columns)
        return
    for key in mcp_tool_schemas.get_input_schema(tool).get("properties") or ():
        yield from _check_exposure(tool, (), [str(key)])
    if tool.type == CODE_TOOL and _FROM_AI.search(code := str(tool.values.get_value("jsCode"))):
        identifiers = (
            node for node in javascript.walk_tree(javascript.parse_source(code).root_node) if node.type == "identifier"
        )
        if any(_FROM_AI.fullmatch(javascript.get_node_text(node)) for node in identifiers):
            message = "$fromAI makes no argument in a Code Tool. Specify an input schema, and read query.KEY."
            yield tool.create_warning("mcp_ignored_argument", message, ("jsCode",))


def _check_argument(
    tool: NodeContext,
    parameters: object,
    path: ParameterPath,
    argument: ToolArgument,
    columns: dict[str, dict[str, object]],
) -> Iterator[Finding]:
    text, container = get_value_at(parameters, path), get_value_at(parameters, path[:-1])
    if argument.key in mcp_tool_schemas.RESERVED_KEYS:
        yield tool.create_error("from_ai_key", f"n8n reserves the $fromAI key '{argument.key}'. Choose another.", path)
    if "{{" not in text:
        message = (
            f"Clients are asked for {format_value_preview(argument.key)}, but this stays as text. Write ={{{{ "
            f"$fromAI(…) }}}}."
        )
        yield tool.create_warning("mcp_ignored_argument", message, path)
    # If the call is the entire value, the field's name indicates what the model supplies.
    is_entire_value = re.fullmatch(r"=(?:Bearer )?\{\{\s*(?:/\*.*?\*/\s*)?\$fromAI\([^()]*\)\s*\}\}\s*", text)
    field = container.get("name") if isinstance(container, dict) and path[-1] == "value" else path[-1]
    yield from _check_exposure(
        tool, path, [argument.key, *([field] if is_entire_value and isinstance(field, str) else [])]
    )
    expected_type = columns.get(str(path[-1]), {}).get("type")
    if is_entire_value and expected_type in ("number", "boolean") and argument.type != expected_type:
        message = (
            f"The input takes a {expected_type}, but clients are asked for {argument.type}. Give $fromAI that type."
        )
        yield tool.create_warning("mcp_input_mismatch", message, path)


def _check_exposure(tool: NodeContext, path: ParameterPath, names: list[str]) -> Iterator[Finding]:
    """Report an argument that lets the client supply a secret or a tenant. `names[0]` is the argument's key."""
    if any(
        classify_name(name) >= SecretLabel.TOKEN or split_words(name)[-1:] in (["credential"], ["credentials"])
        for name in names
    ):
        message = (
            f"The model is asked for a secret, as {format_value_preview(names[0])}. Use a credential or a fixed value."
        )
        yield tool.create_warning("mcp_open_secret", message, path)
    elif any(_TENANT.fullmatch(" ".join(split_words(name))) for name in names):
        message = (
            f"With {format_value_preview(names[0])}, any client can choose whose data it gets. Make it a fixed value."
        )
        yield tool.create_warning("mcp_open_tenant", message, path)


def _has_model_controlled_host(tool: NodeContext) -> bool:
    if not isinstance(url := tool.values.get_value("url"), str):
        return False
    if not is_expression(url):
        # The older HTTP tool has placeholders in single braces.
        return tool.type != HTTP_TOOL and bool(_MODEL_CONTROLLED_HOST.match(re.sub(r"\{\w+\}", _MODEL_SEGMENT, url)))
    if not _FROM_AI.search(url):
        return False
    parts = [
        _list_url_templates(javascript.parse_source(f"({part.text}\n)").root_node) if part.is_code else [part.text]
        for part in split_expression(url)
    ]
    return any(map(_MODEL_CONTROLLED_HOST.match, _concatenate_templates(parts)))


def _list_url_templates(node: javascript.Node) -> list[str]:
    """Return the strings that the expression `node` can produce, with sentinels for the dynamic parts."""
    if (text := javascript.get_string_value(node)) is not None:
        return [text]
    operands = javascript.get_operands(node)
    match node.type:
        case "program" | "expression_statement" | "parenthesized_expression" | "template_substitution" if operands:
            return _list_url_templates(operands[0])
        case "string_fragment" | "escape_sequence":
            return [javascript.get_node_text(node)]
        case "template_string":
            return _concatenate_templates([_list_url_templates(child) for child in operands])
        case "binary_expression" if any(child.type == "+" for child in node.children):
            return _concatenate_templates([_list_url_templates(child) for child in operands])
        case "ternary_expression":
            return [template for child in operands[1:] for template in _list_url_templates(child)][-_MAX_URL_TEMPLATES:]
        case "subscript_expression":  # A lookup in a table that the author defined.
            node = operands[0]
    identifiers = (
        javascript.get_node_text(child) for child in javascript.walk_tree(node) if child.type == "identifier"
    )
    return [_MODEL_SEGMENT if any(map(_FROM_AI.fullmatch, identifiers)) else _RUNTIME_SEGMENT]


def _concatenate_templates(parts: list[list[str]]) -> list[str]:
    templates = [""]
    for choices in parts:
        templates = [(start + end)[:300] for start in templates for end in choices][:_MAX_URL_TEMPLATES]
    return templates
