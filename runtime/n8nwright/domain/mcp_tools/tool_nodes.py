"""Build a tool node from its definition: a sub-workflow, an HTTP request, code, or an app node."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path, iter_strings, replace_values
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain import javascript
from n8nwright.domain.mcp_tools.escaping import (
    escape_scanned_text,
    format_constant_parameter,
    format_expression,
    format_js_literal,
    format_js_object,
)
from n8nwright.domain.mcp_tools.template_variables import TemplateVariable, TemplateVariables, parse_argument
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.parameters import Field, is_generic_credential
from n8nwright.domain.validation.mcp_tool_schemas import (
    CODE_TOOL,
    HTTP_TOOL,
    WORKFLOW_TOOL,
    build_arguments_schema,
    get_json_type,
    has_from_ai_schema,
)
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.rules.parameters import check_parameters
from n8nwright.domain.validation.subworkflow_inputs import (
    find_subworkflow_trigger,
    get_argument_type,
    get_declared_inputs,
)
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, Node, Workflow
from n8nwright.errors import N8nwrightError

_IMPLEMENTATION_KEYS = ("workflowCode", "workflowId", "http", "code", "node")
_HAS_BODY_BY_METHOD = {
    "GET": False,
    "HEAD": False,
    "OPTIONS": False,
    "DELETE": False,
    "POST": True,
    "PUT": True,
    "PATCH": True,
}
_STRING_MEMBERS = {"length", "search", "match", "replace", "split", "slice", "repeat", "trim", "normalize", "includes"}
_STRING_MEMBERS |= {"at", "concat", "link", "anchor", "bold", "big", "small", "fixed", "sub", "sup", "substring"}
_FROM_AI_KEY = re.compile(r"""\$fromAI\(\s*(['"`])([\w-]+)\1\s*\)""")


@dataclass(frozen=True)
class ToolBuildContext:
    """The data from the n8n instance that is needed to build tool nodes."""

    catalog: Catalog
    # By ID, each in the version that would be executed.
    subworkflows: Mapping[str, Workflow]
    # By tool name, the workflow that each `workflowCode` describes.
    inline_subworkflows: Mapping[str, Workflow]
    credentials: Mapping[str, JsonObject]
    # Older releases do not evaluate an app node's description, and look for its arguments in `query` first.
    has_current_semantics: bool


def build_tool_node(name: str, definition: JsonObject, context: ToolBuildContext) -> Node:
    """Return the tool node called `name` for `definition`. Raise `N8nwrightError` if the definition is invalid."""
    implementations = [key for key in _IMPLEMENTATION_KEYS if definition.get(key)]
    if len(implementations) != 1:
        conflict_detail = f", and it has {' and '.join(implementations)}" if implementations else ""
        raise N8nwrightError(f"A tool needs exactly one of {', '.join(_IMPLEMENTATION_KEYS)}{conflict_detail}.")
    subworkflow = context.inline_subworkflows.get(name) or context.subworkflows.get(definition.get("workflowId", ""))
    inputs = (get_declared_inputs(subworkflow) if subworkflow else None) or {}
    arguments = [
        parse_argument(argument, get_argument_type(inputs.get(argument["key"])))
        for argument in definition.get("arguments", ())
    ]
    variables = TemplateVariables(arguments, definition.get("fixed", {}))
    if subworkflow:
        node = _build_workflow_node(subworkflow, variables, is_inline=implementations == ["workflowCode"])
    elif implementations == ["code"]:
        node = _build_code_node(definition["code"], variables)
    elif implementations == ["http"]:
        node = _build_http_node(definition["http"], variables)
    else:
        node = _build_app_node(definition["node"], variables, context.catalog)
    node = {"name": name, **node}
    has_query = "query" in variables.arguments and implementations[0] in ("http", "node")
    if (
        has_query
        and not context.has_current_semantics
        and (shadowed_names := variables.arguments.keys() & _STRING_MEMBERS)
    ):
        raise N8nwrightError(
            f"Beside an argument 'query', this n8n misreads one named '{min(shadowed_names)}'. Rename either."
        )
    _set_tool_description(node, definition["description"], context)
    if credential_id := definition.get("credentialId"):
        if implementations[0] not in ("http", "node"):
            raise N8nwrightError(
                "credentialId goes with http or node. A sub-workflow's own nodes hold its credentials."
            )
        _attach_credential(node, context.credentials[credential_id])
    return node


def _build_workflow_node(subworkflow: Workflow, variables: TemplateVariables, *, is_inline: bool) -> Node:
    label = "The published version of workflow" if subworkflow.get("activeVersionId") else "Workflow"
    message_prefix = "Its workflowCode" if is_inline else f"{label} {subworkflow['id']}"
    if not find_subworkflow_trigger(subworkflow):
        fix = "Start with the predefined one: .add(input)." if is_inline else "Add one first."
        raise N8nwrightError(
            f"{message_prefix} has no Execute Sub-workflow Trigger ({BASE}executeWorkflowTrigger). {fix}"
        )
    inputs, keys = get_declared_inputs(subworkflow), list(variables.unused)
    for key in keys if inputs is not None else ():
        assert inputs is not None
        if key not in inputs:
            input_names = ", ".join(inputs) or "none"
            raise N8nwrightError(
                f"{message_prefix} has no input '{key}'.{format_suggestion(key, inputs)} Its inputs are: {input_names}."
            )
        if key in variables.fixed:
            is_compatible = inputs[key] in ("any", get_json_type(variables.fixed[key])) or variables.fixed[key] is None
        else:
            is_compatible = get_argument_type(inputs[key]) in (None, variables.arguments[key].type)
        if not is_compatible:
            raise N8nwrightError(f"{message_prefix} takes '{key}' as {inputs[key]}. Give it that type.")
    null_keys = {key for key, value in variables.fixed.items() if value is None}
    columns = [
        {"id": key, "displayName": key, "required": False, "defaultMatch": False, "display": True}
        | {"canBeUsedToMatch": True, "removed": key in null_keys}
        | ({} if input_type == "any" else {"type": input_type})
        for key, input_type in (dict.fromkeys(keys, "any") if inputs is None else inputs).items()
    ]
    values = {key: variables.render_parameter(key) for key in keys if key not in null_keys}
    parameters = {
        "workflowId": {"__rl": True, "mode": "id", "value": subworkflow["id"]},
        "workflowInputs": {"mappingMode": "defineBelow", "value": values, "matchingColumns": [], "schema": columns},
    }
    return {"type": WORKFLOW_TOOL, "typeVersion": 2.2, "parameters": parameters}


def _build_code_node(code: str, variables: TemplateVariables) -> Node:
    if syntax_error := javascript.find_first_syntax_error(code, function_body=True):
        raise N8nwrightError(
            f"Line {syntax_error.line}, column {syntax_error.column} of its code: {syntax_error.message}."
        )
    if not re.search(r"\b(?:return|throw)\b", code):
        raise N8nwrightError("Its code must return the result.")
    # n8n accepts only a string or a number as the result of a Code Tool.
    lines = [
        *([f"query = {{ ...query, ...{format_js_literal(variables.fixed)} }};"] if variables.fixed else []),
        "const result = await (async () => {",
        code,
        "})();",
        "return typeof result === 'string' ? result : JSON.stringify(result ?? null);",
    ]
    strict_schema = build_arguments_schema(list(variables.arguments.values())) | {"additionalProperties": False}
    schema = json.dumps(strict_schema, ensure_ascii=False, indent=2)
    # {{ can occur only in a string, where n8n must not treat it as an expression.
    schema = schema.replace("{{", "{\\u007b")
    parameters = {"jsCode": "\n".join(lines), "specifyInputSchema": True, "schemaType": "manual", "inputSchema": schema}
    return {"type": CODE_TOOL, "typeVersion": 1.3, "parameters": parameters}


def _build_http_node(request: JsonObject, variables: TemplateVariables) -> Node:
    method = (request.get("method") or "GET").strip().upper()
    if method not in _HAS_BODY_BY_METHOD:
        raise N8nwrightError(f"The method must be one of: {', '.join(_HAS_BODY_BY_METHOD)}. It is {method[:80]!r}.")
    parameters: JsonObject = {"method": method, "url": variables.render_url(request["url"])}
    if headers := request.get("headers"):
        values = {name: _render_text_template(value, variables, strict=True) for name, value in headers.items()}
        parameters |= {"sendHeaders": True, "headerParameters": _build_name_value_pairs(values)}
    has_body = _HAS_BODY_BY_METHOD[method]
    if remaining_values := {
        key: variables.render_parameter(key, as_text=not has_body) for key in list(variables.unused)
    }:
        toggle_key, list_key = ("sendBody", "bodyParameters") if has_body else ("sendQuery", "queryParameters")
        parameters |= {toggle_key: True, list_key: _build_name_value_pairs(remaining_values)}
    return {"type": HTTP_TOOL, "typeVersion": 4.2, "parameters": parameters | {"options": {}}}


def _build_name_value_pairs(values: dict[str, str]) -> JsonObject:
    return {"parameters": [{"name": format_constant_parameter(name), "value": value} for name, value in values.items()]}


def _render_text_template(template: str, variables: TemplateVariables, *, strict: bool) -> str:
    segments = variables.parse_template(template, strict=strict)
    return (
        format_expression(variables.render_segments(segments))
        if any(isinstance(segment, TemplateVariable) for segment in segments)
        else format_constant_parameter(template)
    )


def _build_app_node(definition: JsonObject, variables: TemplateVariables, catalog: Catalog) -> Node:
    node_type = definition["type"] if "." in definition["type"] else BASE + definition["type"]
    node_type = f"{node_type}Tool" if catalog.list_versions(f"{node_type}Tool") else node_type
    version = definition.get("typeVersion") or catalog.get_default_version(node_type) or 1
    node = {
        **definition,
        "name": "Tool",
        "type": node_type,
        "typeVersion": int(version) if version == int(version) else version,
        "parameters": definition.get("parameters", {}),
    }
    node_context = NodeContext(node, 0, catalog)
    if node_context.is_known:
        check_parameters(node_context)
    fields = {path: field for path, _, field in node_context.texts}
    rendered_values = {
        path: _render_parameter(text, path, fields.get(path), node_type, variables)
        for path, text in iter_strings(node["parameters"])
    }
    parameters = dict(replace_values(node["parameters"], rendered_values))
    for key in list(variables.unused):
        if key in parameters or not (node_context.is_known and key in node_context.values.fields.declared):
            raise N8nwrightError(f"Nothing uses '{key}'. Put the slot {{{key}}} in one of the node's parameters.")
        value = variables.fixed.get(key)
        parameters[key] = value if isinstance(value, int | float) else variables.render_parameter(key)
    node["parameters"] = parameters
    if variables.arguments and node_context.is_known and not has_from_ai_schema(NodeContext(node, 0, catalog)):
        raise N8nwrightError(f"n8n gives {node_type} its arguments itself, so it can have none of yours.")
    return {key: value for key, value in node.items() if key != "name"}


def _render_parameter(
    text: str, path: ParameterPath, field: Field | None, node_type: str, variables: TemplateVariables
) -> str:
    """Substitute `variables` in the parameter value `text`.

    As in workflow JSON, a value that is an expression remains one.
    """
    if is_expression(text):
        text = _FROM_AI_KEY.sub(lambda call: variables.render_value(call[2]) if call[2] in variables else call[0], text)
        for key in re.findall(r"""\$fromAI\(\s*['"`]([\w-]+)""", text):
            if key in variables.fixed:
                raise N8nwrightError(
                    f"'{key}' is fixed, but {format_path(path)} asks the model for it. Use the slot {{{key}}}."
                )
            variables.unused.pop(key, None)
        return text
    segments = variables.parse_template(text)
    if not any(isinstance(segment, TemplateVariable) for segment in segments):
        return text
    if path == ("url",) and node_type == HTTP_TOOL:
        return variables.render_url(text)
    if len(segments) == 1 and isinstance(variable := segments[0], TemplateVariable):
        is_plain = variable.key in variables.fixed and field and field.prop.get("noDataExpression")
        return (
            variables.render_parameter(variable.key)
            if is_plain
            else format_expression(variables.render_value(variable.key))
        )
    if field and field.type == "json":
        try:
            return format_expression(f"JSON.stringify({_render_json_source(json.loads(text), variables)})")
        except ValueError, RecursionError:
            raise N8nwrightError(
                f'{format_path(path)} must be JSON, with each slot inside quotes: "{{key}}".'
            ) from None
    if field and (field.type_options.get("editor") or field.prop.get("noDataExpression")):
        raise N8nwrightError(
            f"A slot inside {format_path(path)} would let a client write code. Pass the value as a parameter of its "
            "own, such as options.queryReplacement for SQL."
        )
    return format_expression(variables.render_segments(segments))


def _render_json_source(value: Any, variables: TemplateVariables) -> str:
    if isinstance(value, dict):
        return format_js_object({key: _render_json_source(item, variables) for key, item in value.items()})
    if isinstance(value, list):
        return f"[{', '.join(_render_json_source(item, variables) for item in value)}]"
    segments = variables.parse_template(value) if isinstance(value, str) else []
    if len(segments) == 1 and isinstance(segments[0], TemplateVariable):
        return variables.render_value(segments[0].key)
    return variables.render_segments(segments) or format_js_literal(value)


def _set_tool_description(node: Node, text: str, context: ToolBuildContext) -> None:
    node_context = NodeContext(node, 0, context.catalog)
    declared = node_context.values.fields.declared if node_context.is_known else {"toolDescription": []}
    if "toolDescription" in declared:
        description_type = {"descriptionType": "manual"} if "descriptionType" in declared else {}
        escaped_text = format_constant_parameter(text) if context.has_current_semantics else escape_scanned_text(text)
        node["parameters"] = {**node["parameters"], **description_type, "toolDescription": escaped_text}
    elif "description" in declared:
        node["parameters"] = {**node["parameters"], "description": format_constant_parameter(text)}


def _attach_credential(node: Node, credential: JsonObject) -> None:
    credential_type = credential["type"]
    node["credentials"] = {
        **node.get("credentials", {}),
        credential_type: {"id": credential["id"], "name": credential["name"]},
    }
    if node["type"] == HTTP_TOOL and is_generic_credential(credential_type):
        node["parameters"] |= {"authentication": "genericCredentialType", "genericAuthType": credential_type}
    elif node["type"] == HTTP_TOOL:
        node["parameters"] |= {"authentication": "predefinedCredentialType", "nodeCredentialType": credential_type}
