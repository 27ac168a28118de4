"""Decide which nodes a test must not run. A node runs only if it is known to have no side effects."""

import ast
import re
import warnings
from collections.abc import Iterator

from n8nwright.common.json_values import iter_strings
from n8nwright.domain import javascript
from n8nwright.domain.workflow.expressions import get_code_language
from n8nwright.domain.workflow.model import BASE, Node

_PURE_NODE_TYPES = {
    BASE + name
    for name in """aggregate aiTransform code compareDatasets compression convertToFile crypto dateTime editImage
    executionData extractFromFile filter function functionItem html htmlExtract iCal if itemLists limit markdown merge
    moveBinaryData n8nTrainingCustomerDatastore noOp readPDF removeDuplicates renameKeys respondToWebhook set sort
    splitInBatches splitOut spreadsheetFile stickyNote stopAndError summarize switch timeSaved xml""".split()  # noqa: SIM905
}
_TABLE_READ_OPERATIONS = {"get", "rowExists", "rowNotExists"}

# Identifiers through which a Code node can perform I/O, directly or indirectly.
_IO_IDENTIFIERS = {"helpers", "fetch", "XMLHttpRequest", "WebSocket", "$http", "axios", "import", "this"}
_IO_IDENTIFIERS |= {"globalThis", "global", "process", "module", "eval", "Function", "require"}
# The helpers that only read or create the file of an item.
_PURE_HELPER_CALL = re.compile(rb"(?:this\.)?helpers\.(?:getBinaryDataBuffer|prepareBinaryData)\(")
_PURE_JAVASCRIPT_MODULES = {
    "crypto",
    "buffer",
    "url",
    "querystring",
    "path",
    "util",
    "zlib",
    "lodash",
    "luxon",
    "moment",
    "cheerio",
}
_PURE_PYTHON_MODULES = {
    "json",
    "math",
    "re",
    "datetime",
    "time",
    "random",
    "string",
    "collections",
    "itertools",
    "functools",
}
_PURE_PYTHON_MODULES |= {
    "hashlib",
    "hmac",
    "base64",
    "uuid",
    "decimal",
    "statistics",
    "textwrap",
    "html",
    "typing",
    "urllib.parse",
}
_PYTHON_IO_IDENTIFIERS = {"open", "eval", "exec", "compile", "__import__", "__builtins__", "getattr", "globals"}


def needs_pin(node: Node) -> bool:
    """Return whether `node` may have side effects, so that a test must replace it with pin data."""
    parameters = node.get("parameters") or {}
    if node["type"] == f"{BASE}dataTable":
        return parameters.get("resource", "row") != "row" or parameters.get("operation") not in _TABLE_READ_OPERATIONS
    if node["type"] == f"{BASE}wait":  # A test skips the pause, but a request that resumes it also supplies data.
        return parameters.get("resume") in {"webhook", "form"}
    if node["type"] not in _PURE_NODE_TYPES or node.get("credentials"):
        return True
    for path, text in iter_strings(parameters):
        language = get_code_language(node, path)
        may_perform_io = _has_python_io if language == "python" else _has_javascript_io
        if language and (text.startswith("=") or may_perform_io(text)):
            return True
    return False


def needs_recording(node: Node) -> bool:
    """Return whether the output of `node` depends on more than its input, so that a replay must use its recording."""
    operation = (node.get("parameters") or {}).get("operation")
    has_history = node["type"] == f"{BASE}removeDuplicates" and operation == "removeItemsSeenInPreviousExecutions"
    return has_history or node["type"] == f"{BASE}dataTable" or needs_pin(node)


def _has_javascript_io(source: str) -> bool:
    data = javascript.encode_source(source)
    for syntax_node in javascript.walk_tree(javascript.parse_source(source).root_node):
        if syntax_node.type not in {"identifier", "shorthand_property_identifier", "this", "import"}:
            continue
        if _PURE_HELPER_CALL.match(data, syntax_node.start_byte):
            continue
        name = javascript.get_node_text(syntax_node)
        if name == "require" and (arguments := syntax_node.next_named_sibling) and arguments.type == "arguments":
            module = "".join(
                javascript.get_string_value(argument) or "?" for argument in javascript.get_operands(arguments)
            )
            if module.removeprefix("node:") in _PURE_JAVASCRIPT_MODULES:
                continue
        # An escape sequence can spell any of these names.
        if "\\" in name or (name in _IO_IDENTIFIERS and not _is_local(syntax_node, name)):
            return True
    return False


def _is_local(reference: javascript.Node, name: str) -> bool:
    """Return whether a scope that encloses `reference` binds `name`."""
    scope = reference.parent
    while scope:
        if name == "this":
            if scope.type in {"class_body", "method_definition"}:
                return True
        elif name in _iter_bound_names(scope):
            return True
        scope = scope.parent
    return False


def _iter_bound_names(scope: javascript.Node) -> Iterator[str]:
    patterns = [scope.child_by_field_name(field) for field in ("parameters", "parameter")]
    if scope.type == "for_in_statement" and scope.child_by_field_name("kind"):
        patterns.append(scope.child_by_field_name("left"))
    for statement in scope.named_children if scope.type in {"program", "statement_block", "for_statement"} else ():
        if statement.type in {"lexical_declaration", "variable_declaration"}:
            patterns += [declarator.child_by_field_name("name") for declarator in statement.named_children]
        elif statement.type in {"function_declaration", "class_declaration"}:
            patterns.append(statement.child_by_field_name("name"))
    while patterns:
        if not (pattern := patterns.pop()):
            continue
        if pattern.type in {"identifier", "shorthand_property_identifier_pattern"}:
            yield javascript.get_node_text(pattern)
        else:  # A default value and a key bind nothing.
            target = pattern.child_by_field_name("left") or pattern.child_by_field_name("value")
            patterns += [target] if target else pattern.named_children


def _has_python_io(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return True
    for syntax_node in ast.walk(tree):
        modules = [alias.name for alias in syntax_node.names] if isinstance(syntax_node, ast.Import) else []
        if isinstance(syntax_node, ast.ImportFrom):
            modules = [syntax_node.module or ""]
        if not _PURE_PYTHON_MODULES.issuperset(modules) or (
            isinstance(syntax_node, ast.Name) and syntax_node.id in _PYTHON_IO_IDENTIFIERS
        ):
            return True
    return False
