"""Check the requirements of common nodes that their descriptions do not declare."""

import json
import re
from collections.abc import Iterator

from n8nwright.common.json_values import format_value_list
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import node_rule
from n8nwright.domain.validation.rules.parameter_values import check_placeholder_value
from n8nwright.domain.workflow.expressions import is_expression, split_expression
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE, LANGCHAIN

# Valid both as a JSON value and inside a string.
_JSON_SENTINEL = "-0.0e0"
_OBJECT_EXPRESSION = re.compile(r"=\{\{\s*\(?\s*\{.*\}\s*\)?\s*\}\}$", re.DOTALL)
# Lists that are not declared as required, although the node fails or outputs nothing without them.
_REQUIRED_LISTS = {
    f"{BASE}aggregate": "fieldsToAggregate",
    f"{BASE}sort": "sortFieldsUi",
    f"{BASE}summarize": "fieldsToSummarize",
    f"{LANGCHAIN}informationExtractor": "attributes",
    f"{LANGCHAIN}textClassifier": "categories",
}


@node_rule(f"{BASE}httpRequest")
def check_request_url(context: NodeContext) -> Iterator[Finding]:
    """Report a static HTTP Request URL that does not start with `http://` or `https://`."""
    url = context.values.get_value("url")
    is_static = isinstance(url, str) and url.strip() and url[0] not in "=<$[" and "{{" not in url
    if is_static and context.version >= 3 and not url.strip().lower().startswith(("http://", "https://")):
        message = "Must start with http:// or https://."
        yield check_placeholder_value(context, url, ("url",)) or context.create_warning(
            "invalid_value", message, ("url",)
        )


@node_rule(f"{BASE}if", f"{BASE}filter")
def check_filter_conditions(context: NodeContext) -> Iterator[Finding]:
    """Report an If or Filter node without conditions."""
    field, conditions = context.values.get_visible_field("conditions"), context.values.get_value("conditions")
    if (
        field
        and field.type == "filter"
        and (not conditions or (isinstance(conditions, dict) and conditions.get("conditions") == []))
    ):
        yield context.create_warning(
            "missing_required", "Add a condition. Without one, all items go the same way.", ("conditions",)
        )


@node_rule(f"{BASE}switch")
def check_switch_conditions(context: NodeContext) -> Iterator[Finding]:
    """Report each rule of a Switch node that has no conditions."""
    rules = context.values.get_value("rules") if context.version >= 3 else None
    entries = rules.get("values") if isinstance(rules, dict) else None
    for index, rule in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(rule, dict) and "conditions" not in rule:
            yield context.create_warning("missing_required", "Give the rule conditions.", ("rules", "values", index))


@node_rule(f"{BASE}merge")
def check_merge_fields(context: NodeContext) -> Iterator[Finding]:
    """Report a Merge node that combines by fields but names none."""
    if context.values.get_value("fieldsToMatchString") == "":
        message = "Name the fields to match, or set combineBy to 'combineByPosition' or 'combineAll'."
        yield context.create_warning("missing_required", message, ("fieldsToMatchString",))


@node_rule(*_REQUIRED_LISTS)
def check_required_list(context: NodeContext) -> Iterator[Finding]:
    """Report a node whose list in `_REQUIRED_LISTS` is empty."""
    name = _REQUIRED_LISTS[context.type]
    field, value = context.values.get_visible_field(name), context.values.provided.get(name)
    if field and (not value or (isinstance(value, dict) and not any(value.values()))):
        shapes = (f"{{{key}: [{{{format_value_list(group.by_name, 2)}}}]}}" for key, group in field.groups.items())
        yield context.create_warning("missing_required", f"Needs at least one entry: {' or '.join(shapes)}.", (name,))


@node_rule(f"{BASE}httpRequest")
def check_json_body(context: NodeContext) -> Iterator[Finding]:
    """Report an HTTP Request body whose text outside its expressions is not valid JSON."""
    body = context.values.get_value("jsonBody")
    if not is_expression(body) or not re.match(r'=\s*\{\s*"', body):
        return
    parts = split_expression(body)
    text = "".join(_JSON_SENTINEL if part.is_code else body[part.start : part.end] for part in parts)
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        # An expression may produce a JSON fragment that is not a complete value.
        before, after = text[: error.pos].rstrip(), text[error.pos :].lstrip()
        if (
            not before.endswith(_JSON_SENTINEL)
            and not after.startswith(_JSON_SENTINEL)
            and all(part.is_closed for part in parts)
        ):
            yield context.create_warning(
                "invalid_json", f"Not JSON: {error.msg} at line {error.lineno}.", ("jsonBody",)
            )


@node_rule(f"{BASE}httpRequest")
def check_json_text_parameters(context: NodeContext) -> Iterator[Finding]:
    """Report a JSON query or JSON headers whose expression is an object. Unlike the body, these must be text."""
    for name in ("jsonQuery", "jsonHeaders"):
        value = context.values.get_value(name)
        if is_expression(value) and _OBJECT_EXPRESSION.match(value) and len(split_expression(value)) == 1:
            message = "n8n parses this as JSON text, so an object fails. Wrap it in JSON.stringify()."
            yield context.create_warning("invalid_json", message, (name,))
