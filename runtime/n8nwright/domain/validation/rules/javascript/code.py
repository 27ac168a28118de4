"""Check parameters that contain a program: its syntax, its variables, and what a Code node returns."""

import ast
import re
from collections.abc import Iterator

from n8nwright.common.json_values import ParameterPath
from n8nwright.common.placeholders import PLACEHOLDER_PREFIX
from n8nwright.domain import javascript
from n8nwright.domain.data_flow.python_program import PythonProgram, parse_python
from n8nwright.domain.validation.node_context import NodeContext, NodeReference
from n8nwright.domain.validation.registry import node_rule
from n8nwright.domain.validation.rules.javascript.references import classify_access, record_references
from n8nwright.domain.validation.rules.javascript.variables import (
    CODE_GLOBALS,
    FUNCTION_GLOBALS,
    check_item_access,
    check_undefined_variables,
)
from n8nwright.domain.workflow.expressions import find_python_references, get_code_language
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE, ITEM_KEYS

_GUARD = re.compile(r"\bisExecuted\b|\btry\s*[{:]")
_ALL_ITEMS_ACCESS = re.compile(r"^(?![ \t]*(?://|/\*|\*)).*?\$input\.(first|last|all|itemMatching)\b", re.MULTILINE)
_EXPRESSION_AS_TEXT = re.compile(r"""[=:(]\s*(['"])\{\{\s*\$(?:json|input|\()[^{}\n]{0,200}\}\}\1""")
_CODE_PLACEHOLDER = re.compile(r"<<?(?:your|replace|insert|enter)[\w -]{0,60}>>?", re.IGNORECASE)
_ALL_ITEMS_GLOBALS, _PER_ITEM_GLOBALS = CODE_GLOBALS | {"items"}, CODE_GLOBALS | {"item"}
_FUNCTION_GLOBALS_BY_TYPE = {
    f"{BASE}function": FUNCTION_GLOBALS | {"items"},
    f"{BASE}functionItem": FUNCTION_GLOBALS | {"item"},
}
_SCALARS = ("string", "template_string", "number", "true")
_PYODIDE_NAMES = {"_input", "_json", "_node", "_"}


@node_rule()
def check_code_parameters(context: NodeContext) -> Iterator[Finding]:
    """Check each JavaScript or Python parameter that contains no placeholder."""
    for path, text, _ in context.texts:
        if (language := get_code_language(context.node, path)) and PLACEHOLDER_PREFIX not in text:
            check = _check_python if language == "python" else _check_javascript
            yield from check(context, text.removeprefix("="), path)


@node_rule(f"{BASE}code", f"{BASE}aiTransform")
def check_empty_code(context: NodeContext) -> Iterator[Finding]:
    """Report a Code or AI Transform node whose code is empty."""
    for name in ("jsCode", "pythonCode"):
        if context.values.get_visible_field(name) and context.values.get_value(name) == "":
            yield context.create_error("missing_required", "Write the code. It must return its items.", (name,))


def _check_javascript(context: NodeContext, source: str, path: ParameterPath) -> Iterator[Finding]:
    tree = context.parse_program(source)
    if syntax_error := javascript.find_first_syntax_error(source, tree, function_body=True):
        if placeholder := _find_code_placeholder(source):
            yield context.create_finding("setup", "placeholder", f"Fill in: {placeholder}", path)
            return
        message = f"Line {syntax_error.line}, column {syntax_error.column}: {syntax_error.message}."
        yield context.create_error("code_syntax", message + _format_double_escape_hint(source), path)
        return
    # Code that loads cheerio binds `$` to a page.
    if not re.search(r"\b(?:const|let|var)\s+\$\s*=|[(,]\s*\$\s*[,)]", source):
        record_references(context, source, tree, path, bool(_GUARD.search(source)))
    yield from check_item_access(context, source, path)
    if context.type in _FUNCTION_GLOBALS_BY_TYPE and not tree.root_node.has_error:
        yield from check_undefined_variables(context, tree, _FUNCTION_GLOBALS_BY_TYPE[context.type], path)
        yield from _check_missing_return(context, source, tree, path)
    if context.type != f"{BASE}code" or not source:
        return
    is_per_item = context.values.get_value("mode") == "runOnceForEachItem"
    if is_per_item and (match := _ALL_ITEMS_ACCESS.search(source)):
        message = f"$input.{match[1]}() works only in mode 'runOnceForAllItems'. Use $input.item, or change the mode."
        yield context.create_error("code_mode", message, path)
    # The tree is unreliable if the grammar could not parse part of the code.
    elif not tree.root_node.has_error:
        yield from check_undefined_variables(
            context, tree, _PER_ITEM_GLOBALS if is_per_item else _ALL_ITEMS_GLOBALS, path
        )
        yield from _check_missing_return(context, source, tree, path)
        yield from _check_returned_items(context, tree, is_per_item, path)
    if "{{" in source and any(javascript.find_in_code(_EXPRESSION_AS_TEXT, source)):
        yield context.create_warning("expression_in_code", "{{ }} stays as text in code. Write the value bare.", path)


def _find_code_placeholder(source: str) -> str | None:
    """Return a placeholder such as `<your id>` if it is the only syntax error in `source`."""
    match = _CODE_PLACEHOLDER.search(source)
    is_valid_when_filled = match and not javascript.find_first_syntax_error(
        _CODE_PLACEHOLDER.sub("0", source), function_body=True
    )
    return match[0] if match and is_valid_when_filled else None


def _format_double_escape_hint(source: str) -> str:
    is_single_line = "\n" not in source and re.search(r"[;{}]\\n", source)
    return " It is all one line: its line ends were escaped twice, as \\\\n." if is_single_line else ""


def _check_missing_return(
    context: NodeContext, source: str, tree: javascript.Tree, path: ParameterPath
) -> Iterator[Finding]:
    if not any(javascript.iter_top_level_returns(tree.root_node)) and not re.search(r"\bthrow\b", source):
        message = "The code must return its items, outside any function."
        yield context.create_error("code_returns_nothing", message + _format_double_escape_hint(source), path)


def _check_returned_items(
    context: NodeContext, tree: javascript.Tree, is_per_item: bool, path: ParameterPath
) -> Iterator[Finding]:
    returns = list(javascript.iter_top_level_returns(tree.root_node))
    for statement in returns:
        if (values := javascript.get_operands(statement)) and (
            reason := _explain_invalid_items(values[0], is_per_item)
        ):
            create_finding = context.create_error if len(returns) == 1 else context.create_warning
            yield create_finding("code_return", f"Line {statement.start_point[0] + 1}: {reason}", path)
            return


def _explain_invalid_items(value: javascript.Node, is_per_item: bool) -> str | None:
    """Return why the returned `value` is not valid as items, or None. Only literals are checked."""
    if value.type == "array" and is_per_item:
        return "In this mode, return one item, {json: {...}}, and no list."
    for item in javascript.get_operands(value) if value.type == "array" else [value]:
        if item.type in (*_SCALARS, "array"):
            return "Return objects: [{json: {...}}]."
        pairs = [pair.children for pair in item.named_children if item.type == "object" and pair.type == "pair"]
        members = {
            javascript.get_string_value(pair[0]) or javascript.get_node_text(pair[0]): pair[-1] for pair in pairs
        }
        if "json" in members:
            if members["json"].type in (*_SCALARS, "array"):
                return "An item's json must be an object."
            if unknown_keys := [key for key in members if key not in ITEM_KEYS and key[0] != "["]:
                return None if is_per_item else f"Move {unknown_keys[0][:40]} into json."
    return None


def _check_python(context: NodeContext, source: str, path: ParameterPath) -> Iterator[Finding]:
    try:
        tree = parse_python(source)
    except SyntaxError as error:
        # Only a warning, since n8n's Python version may be newer than this interpreter.
        yield context.create_warning("code_syntax", f"Line {error.lineno}: {error.msg}.", path)
    except ValueError, MemoryError:
        yield context.create_warning("code_syntax", "Python cannot read this code.", path)
    else:
        if context.values.get_value("language") == "pythonNative":
            names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in _PYODIDE_NAMES]
            if legacy_names := {name.id for name in names} - {
                name.id for name in names if isinstance(name.ctx, ast.Store)
            }:
                message = f"'{min(legacy_names)}' is undefined. Python has only _items, or _item for each item."
                yield context.create_warning("unknown_variable", message, path)
            elif context.type == f"{BASE}code" and (reason := _explain_native_access(context, tree)):
                yield context.create_warning("unknown_variable", reason, path)
        is_guarded = bool(_GUARD.search(source))
        context.references += [
            NodeReference(path, name, classify_access(source, end), is_guarded)
            for name, _, end, _ in find_python_references(source)
        ]


def _explain_native_access(context: NodeContext, tree: ast.Module) -> str | None:
    """Return why native Python cannot reach its items: it uses the other mode's variable, or attribute syntax."""
    program = PythonProgram(tree)
    is_per_item = context.values.get_value("mode") == "runOnceForEachItem"
    undefined_name, defined_name = ("_items", "_item") if is_per_item else ("_item", "_items")
    if undefined_name in program.uses and undefined_name not in program.bindings:
        return f"'{undefined_name}' is undefined in this mode. Use {defined_name}, or change the mode."
    for node, parent in program.parents.items():
        if (
            isinstance(node, ast.Attribute)
            and node.attr == "json"
            and isinstance(parent, ast.Attribute | ast.Subscript)
        ):
            return f"Line {node.lineno}: An item is a dict, and has no attributes. Write item['json']['name']."
    return None
