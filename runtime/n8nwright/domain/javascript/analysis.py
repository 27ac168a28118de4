"""Analyze a program statically for its free identifiers, return statements and conditional code."""

from collections.abc import Container, Iterator
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from n8nwright.domain.javascript.parser import FUNCTION_NODE_TYPES, LANGUAGE, get_node_text

_IDENTIFIER_QUERY = """
(identifier) @used
(shorthand_property_identifier) @used
(shorthand_property_identifier_pattern) @bound
(variable_declarator name: (identifier) @bound)
(formal_parameters (identifier) @bound)
(arrow_function parameter: (identifier) @bound)
(array_pattern (identifier) @bound)
(rest_pattern (identifier) @bound)
(pair_pattern value: (identifier) @bound)
(assignment_pattern left: (identifier) @bound)
(assignment_expression left: (identifier) @bound)
(catch_clause parameter: (identifier) @bound)
(for_in_statement left: (identifier) @bound)
(function_declaration name: (identifier) @bound)
(function_expression name: (identifier) @bound)
(generator_function name: (identifier) @bound)
(generator_function_declaration name: (identifier) @bound)
(class name: (identifier) @bound)
(class_declaration name: (identifier) @bound)
(unary_expression operator: "typeof" argument: (identifier) @bound)
"""
_BRANCH_NODE_TYPES = ("if_statement", "ternary_expression")
_SKIPPED_TYPE_SUFFIXES = ("declaration", "expression", "expression_statement")
_MAX_DEPTH = 100


@cache
def _compile_identifier_query() -> Query:
    return Query(LANGUAGE, _IDENTIFIER_QUERY)


def find_free_names(root: Node, known_names: Container[str]) -> list[str]:
    """Return the sorted names that `root` reads without declaring them in any scope.

    Names in `known_names` and names tested with `typeof` are excluded.
    """
    captured = QueryCursor(_compile_identifier_query()).captures(root)
    free = {node.text for node in captured.get("used", ())} - {node.text for node in captured.get("bound", ())}
    names = ((name or b"").decode("utf-8", "surrogatepass") for name in free)
    return sorted(name for name in names if name not in known_names)


def iter_top_level_returns(root: Node) -> Iterator[Node]:
    """Yield the return statements of `root` that are outside every function.

    Expressions contain none, so they are skipped.
    """
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == "return_statement":
            yield node
        elif node.type not in FUNCTION_NODE_TYPES and not node.type.endswith(_SKIPPED_TYPE_SUFFIXES):
            pending += reversed(node.named_children)


def is_conditional(node: Node) -> bool:
    """Return whether execution can skip the syntax node `node`."""
    for _ in range(_MAX_DEPTH):
        if (parent := node.parent) is None:
            return False
        operator = parent.child_by_field_name("operator") if parent.type == "binary_expression" else None
        if (
            (parent.type in _BRANCH_NODE_TYPES and node != parent.child_by_field_name("condition"))
            or (operator and operator.type in ("||", "&&", "??") and node.start_byte > operator.start_byte)
            or parent.type in ("switch_case", "switch_default", "function_declaration")
            or (parent.type == "call_expression" and get_node_text(parent.children[0]) == "$if")
        ):
            return True
        node = parent
    return True
