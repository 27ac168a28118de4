"""Check the braces, syntax and variables of expressions."""

import re
from collections.abc import Iterator

from n8nwright.common.json_values import ParameterPath, format_value_preview
from n8nwright.common.placeholders import PLACEHOLDER_PREFIX
from n8nwright.domain import javascript
from n8nwright.domain.validation.node_context import NodeContext, NodeReference
from n8nwright.domain.validation.registry import node_rule
from n8nwright.domain.validation.rules.javascript.references import classify_access, record_references
from n8nwright.domain.validation.rules.javascript.variables import (
    EXPRESSION_GLOBALS,
    N8N_VARIABLES,
    check_item_access,
    check_undefined_variables,
)
from n8nwright.domain.workflow.expressions import get_code_language, split_expression
from n8nwright.domain.workflow.findings import Finding

_VARIABLE = "|".join(map(re.escape, sorted({*N8N_VARIABLES, "$credentials"})))
_N8N_CODE = re.compile(rf"\$\(\s*['\"`]|(?:{_VARIABLE})\b|\bDateTime\.")
# Most expressions are a property chain with at most one literal operand. Those are valid and need no parser.
_PROPERTY_CHAIN = re.compile(
    r"""\s*(?:\$\((?:'([^'\\\r\n]+)'|"([^"\\\r\n]+)")\)|\$(?:json|input|now|today|env|vars|execution|workflow))"""
    r"""(?:\??\.[A-Za-z_]\w*(?:\(\))?|\[(?:[0-9]|'[^'\\\r\n]*'|"[^"\\\r\n]*")\])*\s*"""
    r"""(?:(?:\?\?|\|\||&&|[=!]==?|[<>]=?|[-+*])\s*"""
    r"""(?:0|[1-9][0-9]*|true|false|null|'[^'\\\r\n]*'|"[^"\\\r\n]*")\s*)?""",
    re.ASCII,
)
_BARE_CODE = re.compile(r"""(?:^=?\s*|\{\s*)(?:\$(?:json|input|node|now|env|vars)[.\[]|\$\(['"])""")
_TEMPLATE_LITERAL = re.compile(r"\$\{\s*\$(?:json\b|input\b|\()")
# The JSON of a workflow or node, also as an escaped string inside other JSON.
_EMBEDDED_WORKFLOW = re.compile(r"""["']nodes\\*["']\s*:\s*\[|["']typeVersion\\*["']\s*:""")
_QUOTED_EXPRESSION = re.compile(r"""["'`]=[^"'`{]*+\{\{""")


@node_rule()
def check_expressions(context: NodeContext) -> Iterator[Finding]:
    """Report invalid expressions, and plain text that was probably intended as an expression."""
    for path, text, field in context.texts:
        if get_code_language(context.node, path):
            continue
        # On a resource mapper, noDataExpression applies to the whole value and not to its columns.
        if not field.prop.get("noDataExpression") or field.type == "resourceMapper":
            if text.startswith("="):
                yield from _check_expression(context, text, path)
            elif "$" in text or "DateTime" in text:
                yield from _check_plain_text(context, text, path)
        # These editors evaluate {{ }} on their own, with no leading "=".
        elif "{{" in text and field.type_options.get("editor") in ("sqlEditor", "htmlEditor"):
            yield from _check_expression(context, text, path)


def _check_plain_text(context: NodeContext, text: str, path: ParameterPath) -> Iterator[Finding]:
    # The expressions of an embedded workflow are evaluated when that workflow runs, with its own data.
    if _EMBEDDED_WORKFLOW.search(text):
        return
    parts = split_expression(text) if "{{" in text else []
    if any(part.is_code and part.is_closed and _N8N_CODE.search(part.text) for part in parts):
        if path[-1] != "queryReplacement":  # The node evaluates it, like its query.
            message = "Start it with = (in SDK code, expr()), or {{ }} stays as text."
            # A quoted "={{ }}" is either meant for a later evaluation, or its = would remain in the result.
            repair = None if _QUOTED_EXPRESSION.search(text) else context.create_parameter_repair(path, f"={text}")
            yield context.create_warning("missing_equals", message, path, repair)
    elif text.startswith("$") and _BARE_CODE.match(text) and _PROPERTY_CHAIN.fullmatch(text):
        repair = context.create_parameter_repair(path, f"={{{{ {text} }}}}")
        yield context.create_warning("missing_braces", "This stays as text. Write ={{ ... }}.", path, repair)
    elif "`" not in text and _TEMPLATE_LITERAL.search(text):
        yield context.create_warning("missing_braces", "${ } stays as text. Start with =, and write {{ }}.", path)


def _check_expression(context: NodeContext, text: str, path: ParameterPath) -> Iterator[Finding]:
    is_guarded = "isExecuted" in text
    # In a spreadsheet, the second = starts a formula.
    if text.startswith("=={{") and not re.search("sheets|excel", context.type, re.IGNORECASE):
        yield context.create_warning("extra_equals", "The second = stays as text. Write ={{ ... }}.", path)
    parts = split_expression(text)
    for part in parts:
        code = part.text
        if not part.is_code:
            if "$" in code and _BARE_CODE.search(code if part.start == 1 else f" x{code}"):
                yield context.create_warning("missing_braces", "Code outside {{ }} stays as text.", path)
            continue
        yield from check_item_access(context, code, path)
        if chain := _PROPERTY_CHAIN.fullmatch(code):
            if name := chain[1] or chain[2]:
                name_end = chain.end(1 if chain[1] else 2) + 1
                context.references.append(NodeReference(path, name, classify_access(code, name_end), is_guarded))
        elif PLACEHOLDER_PREFIX not in code:
            source = f"({code}\n)" if code.lstrip().startswith("{") else code
            tree = javascript.parse_source(source)
            syntax_error = javascript.find_first_syntax_error(source, tree)
            if syntax_error or not _is_expression(tree):
                yield _create_syntax_error(context, text, part.end, part.is_closed, code, syntax_error, path)
                return
            record_references(context, source, tree, path, is_guarded)
            yield from check_undefined_variables(context, tree, EXPRESSION_GLOBALS, path, "$json.")
        if not part.is_closed:
            yield context.create_warning("unbalanced_braces", "{{ is never closed. End it with }}.", path)
    literal_text = " ".join(part.text for part in parts if not part.is_code)
    if "}}" in literal_text and "{" not in literal_text and "{{" in text:
        yield context.create_warning("unbalanced_braces", "One }} closes nothing, and stays as text. Remove it.", path)


def _is_expression(tree: javascript.Tree) -> bool:
    statements = javascript.get_operands(tree.root_node)
    return bool(statements) and statements[0].type == "expression_statement"


def _create_syntax_error(
    context: NodeContext,
    text: str,
    end: int,
    is_closed: bool,
    code: str,
    syntax_error: javascript.SyntaxErrorInfo | None,
    path: ParameterPath,
) -> Finding:
    if not is_closed or ("{{" in code and code.count("}") > code.count("{") - 2):
        return context.create_error("unbalanced_braces", "{{ is never closed. End it with }}.", path)
    if code.count("{") > code.count("}") and "}}" in text[end + 1 :]:
        return context.create_error(
            "unbalanced_braces", "The first }} ends the code. Inside it, write } } with a space.", path
        )
    reason = syntax_error.message if syntax_error else "It must be one expression that gives a value"
    return context.create_error("expression_syntax", f"{reason}, in {format_value_preview(code.strip())}.", path)
