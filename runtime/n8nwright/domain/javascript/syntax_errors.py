"""Find the syntax errors that V8 would report, using a grammar that is both stricter and more lenient than V8's."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor, Tree

from n8nwright.domain.javascript.literals import ESCAPE
from n8nwright.domain.javascript.parser import (
    FUNCTION_NODE_TYPES,
    LANGUAGE,
    encode_source,
    get_line_and_column,
    get_node_text,
    parse_source,
)


class SyntaxErrorInfo(NamedTuple):
    """The message, line and column of a syntax error."""

    message: str
    line: int
    column: int


def find_first_syntax_error(
    source: str, tree: Tree | None = None, *, function_body: bool = False
) -> SyntaxErrorInfo | None:
    """Return the first error for which V8 would not compile `source`, or `None`.

    With `function_body`, treat `source` as the body of an async function, as a Code node does.
    """
    root = (tree or parse_source(source)).root_node
    data = encode_source(source)
    if (
        root.has_error
        and (normalized := _apply_grammar_workarounds(source)) != source
        and not parse_source(normalized).root_node.has_error
    ):
        return None
    error = (
        _describe_parse_error(root, data)
        if root.has_error
        else min(_iter_strict_errors(root, data, function_body), default=None)
    )
    return error and SyntaxErrorInfo(error[1], *get_line_and_column(data, error[0]))


# Patterns that V8 accepts and the grammar rejects, each with an equivalent that the grammar accepts.
_GRAMMAR_WORKAROUNDS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\0", " "),
    (r"\r(?!\n)", "\n"),
    # An escape need not be valid in a tagged template: String.raw`C:\users`.
    (r"(?<=[\w)\]])`(?:[^`\\]|\\.)*+`?", lambda match: re.sub(r"\\[ux]", "", match[0])),
    # Statements that end without a semicolon.
    (r"(?m)^[ \t]*+in(?:stanceof)?(?=[\d_$])", "name"),
    (r"\b(break|continue|(?:let|var) +\w++)(?=[ \t\r]*+\n\s*+[(\[`])", r"\1;"),
    (r"/\*.*?(?:\*/|\Z)", lambda match: match[0] + "\n" * ("\n" in match[0])),
]


def _apply_grammar_workarounds(source: str) -> str:
    for pattern, replacement in _GRAMMAR_WORKAROUNDS:
        source = re.sub(pattern, replacement, source, flags=re.S)
    return source


# A byte offset and a message.
type _OffsetAndMessage = tuple[int, str]
_CLOSING_DELIMITERS = {"(": ")", "[": "]", "{": "}", "${": "}", "'": "'", '"': '"', "`": "`"}


def _describe_parse_error(node: Node, data: bytes) -> _OffsetAndMessage:
    while error_child := next((child for child in node.children if child.has_error), None):
        if node.is_error and not error_child.is_missing and error_child.start_byte > node.start_byte + 200:
            unclosed = _find_unclosed_quote(node)
            if unclosed and unclosed.start_byte < error_child.start_byte:
                break
        node = error_child
    if node.is_missing:
        return node.start_byte, "Expected a name or a value" if node.is_named else f"Missing {node.type}"
    if unclosed := _find_unclosed_quote(node):
        return unclosed.start_byte, f"This {unclosed.type} is never closed"
    open_brackets: list[Node] = []
    for child in node.children:
        if child.type in ("(", "[", "{", "${"):
            open_brackets.append(child)
        elif open_brackets and child.type == _CLOSING_DELIMITERS[open_brackets[-1].type]:
            open_brackets.pop()
    if open_brackets and not data[node.end_byte :].strip():
        return open_brackets[-1].start_byte, f"This {open_brackets[-1].type} is never closed"
    excerpt = data[node.start_byte : node.end_byte][:30].decode("utf-8", "ignore").partition("\n")[0].strip()
    return node.start_byte, f"Unexpected `{excerpt}`" if excerpt else "Unexpected end of the code"


def _find_unclosed_quote(error: Node) -> Node | None:
    quotes = [child for child in error.children if child.type in ("'", '"', "`")]
    return quotes[0] if len(quotes) % 2 else None


# tree-sitter's grammar is lenient, because editors need a tree for any input. This query captures the constructs
# affected.
_STRICT_CHECK_QUERY = """
[(program) (statement_block) (switch_body)] @scope
(lexical_declaration kind: "const" (variable_declarator !value) @no_value)
(variable_declarator name: [(object_pattern) (array_pattern)] !value) @no_value
[(jsx_element) (jsx_self_closing_element) (decorator)] @foreign
(try_statement !handler !finalizer) @bare_try
(return_statement) @return
(await_expression) @await
[(break_statement) (continue_statement)] @jump
[(import_statement) (export_statement)] @module
"??" @coalesce
(optional_chain) @optional
"""
# Cheaper to find in the bytes than by a query, which would yield every comma, string and name.
_DOUBLE_COMMA = re.compile(rb"[({,]\s*+(,)[\s,]*")
_NEWLINE_IN_STRING = re.compile(rb"""\n[ \t\r]*['"]""")
_NON_ASCII = re.compile(rb"[\x80-\xff]+")

_LOOP_NODE_TYPES = {"do_statement", "for_in_statement", "for_statement", "while_statement"}


@cache
def _compile_strict_check_query() -> Query:
    return Query(LANGUAGE, _STRICT_CHECK_QUERY)


def _iter_strict_errors(root: Node, data: bytes, function_body: bool) -> Iterator[_OffsetAndMessage]:
    for capture_name, nodes in QueryCursor(_compile_strict_check_query()).captures(root).items():
        for node in nodes:
            if capture_name == "scope":
                yield from _iter_redeclarations(node)
            elif message := _CHECKS[capture_name](node, function_body):
                yield node.start_byte, message
    for match in _DOUBLE_COMMA.finditer(data):
        first, comma = _get_token_at_offset(root, match.start()), _get_token_at_offset(root, match.start(1))
        is_in_list = comma.parent and comma.parent.type in ("arguments", "object", "object_pattern")
        if is_in_list and comma.type == "," and first.type in ("(", "{", ","):
            yield comma.start_byte, "Unexpected comma"
    for match in _NEWLINE_IN_STRING.finditer(data):
        string = _get_token_at_offset(root, match.end() - 1).parent
        if string and string.type == "string" and re.search(r"[\r\n]", ESCAPE.sub("", get_node_text(string))):
            yield string.start_byte, "A quoted string cannot span lines: write \\n, or use backticks"
    checked_until = 0
    for match in _NON_ASCII.finditer(data):
        if match.start() >= checked_until:
            token = _get_token_at_offset(root, match.start())
            checked_until = token.end_byte if token.child_count == 0 else 0
            if token.type.endswith("identifier") and (
                invalid_character := _find_invalid_character(get_node_text(token))
            ):
                yield token.start_byte, f"Unexpected character {invalid_character} outside a string"


def _get_token_at_offset(root: Node, offset: int) -> Node:
    return root.descendant_for_byte_range(offset, offset + 1) or root


def _find_invalid_character(name: str) -> str | None:
    """Return the first invalid character of the identifier `name`.

    The grammar accepts typographic quotes, dashes and emoji.
    """
    return next(
        (
            character
            for character in name
            if not (character.isascii() or character in "\u200c\u200d" or f"a{character}".isidentifier())
        ),
        None,
    )


def _iter_redeclarations(scope: Node) -> Iterator[_OffsetAndMessage]:
    statements = scope.named_children
    if scope.type == "switch_body":
        statements = [statement for case in statements for statement in case.named_children]
    is_lexical_by_name: dict[bytes | None, bool] = {}
    parent = scope.parent
    if parent and (parent.type in FUNCTION_NODE_TYPES or parent.type == "catch_clause"):
        parameters = parent.child_by_field_name("parameters") or parent.child_by_field_name("parameter")
        is_lexical_by_name = {name.text: False for name in _iter_bound_names(parameters)}
    for statement in statements:
        if statement.type.endswith("_declaration"):
            is_lexical = statement.type in ("lexical_declaration", "class_declaration")
            for name in _iter_bound_names(statement):
                if name.text in is_lexical_by_name and (is_lexical or is_lexical_by_name[name.text]):
                    yield name.start_byte, f"'{get_node_text(name)}' is already declared"
                is_lexical_by_name[name.text] = is_lexical


def _iter_bound_names(declaration: Node | None) -> Iterator[Node]:
    pending = [declaration]
    while pending:
        if (node := pending.pop()) is None:
            continue
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif node.type == "pair_pattern":
            pending.append(node.child_by_field_name("value"))
        elif bound := node.child_by_field_name("name") or node.child_by_field_name("left"):
            pending.append(bound)
        else:
            pending.extend(reversed(node.named_children))


def _find_ancestor(node: Node, node_types: set[str]) -> Node | None:
    # Each access to `parent` searches from the root, so after 100 levels the node is assumed to be valid.
    for _ in range(100):
        if (parent := node.parent) is None:
            return None
        node = parent
        if node.type in node_types:
            break
    return node


def _check_await(node: Node, function_body: bool) -> str | None:
    function = _find_ancestor(node, FUNCTION_NODE_TYPES)
    if function is None:
        allowed = function_body
    else:
        allowed = function.type not in FUNCTION_NODE_TYPES or any(child.type == "async" for child in function.children)
    # Outside an async function `await` is an ordinary identifier, so `await (x)` is a call.
    if allowed or not re.match(rb"await[ \t]+[\w$'\"{]", (node.text or b"")[:40]):
        return None
    return "await works only in an async function: mark this one async, or use a for...of loop"


def _check_jump(node: Node, _: bool) -> str | None:
    targets = _LOOP_NODE_TYPES | {"switch_statement"} if node.type == "break_statement" else _LOOP_NODE_TYPES
    target = _find_ancestor(node, FUNCTION_NODE_TYPES | targets)
    if node.child_by_field_name("label") or (target and target.type not in FUNCTION_NODE_TYPES):
        return None
    return f"{node.children[0].type} works only in a loop: in a callback, use return"


def _check_coalescing_operator(operator: Node, _: bool) -> str | None:
    expression = operator.parent
    for neighbor in (expression.parent, *expression.named_children) if expression else ():
        other = neighbor and neighbor.type == "binary_expression" and neighbor.child_by_field_name("operator")
        if other and other.type in ("||", "&&"):
            return f"?? cannot be mixed with {other.type} without parentheses"
    return None


def _check_optional_chain(chain: Node, _: bool) -> str | None:
    member = chain.parent
    assignment = member and member.parent
    if assignment and assignment.type.endswith("assignment_expression") and assignment.children[0] == member:
        return "?. cannot be assigned to"
    return None


_CHECKS: dict[str, Callable[[Node, bool], str | None]] = {
    "no_value": lambda node, _: f"'{get_node_text(node)[:40]}' is declared without a value",
    "foreign": lambda node, _: f"Unexpected {get_node_text(node)[0]}: markup and decorators are not JavaScript",
    "bare_try": lambda node, _: "try needs a catch or a finally",
    "return": lambda node, body: (
        None if body or _find_ancestor(node, FUNCTION_NODE_TYPES) else "return works only in a function"
    ),
    "module": lambda node, body: f"{get_node_text(node)[:6]} works only in a module" if body else None,
    "await": _check_await,
    "jump": _check_jump,
    "coalesce": _check_coalescing_operator,
    "optional": _check_optional_chain,
}
