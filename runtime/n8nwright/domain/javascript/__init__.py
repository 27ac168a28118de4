"""Parse and analyze JavaScript with tree-sitter, without executing it."""

from tree_sitter import Node, Tree

from n8nwright.domain.javascript.analysis import find_free_names, is_conditional, iter_top_level_returns
from n8nwright.domain.javascript.literals import get_string_value, map_cooked_offsets, quote_string, unescape_string
from n8nwright.domain.javascript.parser import (
    encode_source,
    find_in_code,
    get_line_and_column,
    get_node_text,
    get_operands,
    get_token_at,
    parse_source,
    walk_tree,
)
from n8nwright.domain.javascript.syntax_errors import SyntaxErrorInfo, find_first_syntax_error

__all__ = [
    "Node",
    "SyntaxErrorInfo",
    "Tree",
    "encode_source",
    "find_first_syntax_error",
    "find_free_names",
    "find_in_code",
    "get_line_and_column",
    "get_node_text",
    "get_operands",
    "get_string_value",
    "get_token_at",
    "is_conditional",
    "iter_top_level_returns",
    "map_cooked_offsets",
    "parse_source",
    "quote_string",
    "unescape_string",
    "walk_tree",
]
