"""Parse JavaScript with tree-sitter and traverse the syntax tree."""

import re
import threading
import time
from collections.abc import Iterator

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Tree

from n8nwright import limits
from n8nwright.errors import LimitExceededError

LANGUAGE = Language(tree_sitter_javascript.language())
FUNCTION_NODE_TYPES = {
    "arrow_function",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
}
_TEXT_TOKENS = {"comment", "html_comment", "string_fragment", "regex_pattern"}
_thread_local = threading.local()
_CHUNK_BYTES = 4096
_PARSE_TIMEOUT_SECONDS = 1.0


def encode_source(source: str) -> bytes:
    """Return the UTF-8 bytes of `source`, to which a tree's offsets refer.

    Lone surrogates, which JSON allows, are kept.
    """
    return source.encode("utf-8", "surrogatepass")


def parse_source(source: str) -> Tree:
    """Return the syntax tree of `source`. Raise `LimitExceededError` if parsing a long, malformed source times out."""
    # A parser holds state, so each thread has its own.
    if not hasattr(_thread_local, "parser"):
        _thread_local.parser = Parser(LANGUAGE)
    parser: Parser = _thread_local.parser
    data = encode_source(source)
    if len(data) <= _CHUNK_BYTES:
        return parser.parse(data)
    # Error recovery is quadratic in the worst case, so the parse is stopped at a deadline by signalling end of input.
    timeout_seconds = _PARSE_TIMEOUT_SECONDS * (1 + len(data) / limits.MEGABYTE)
    deadline = time.thread_time() + timeout_seconds

    def read_chunk(offset: int, _: object) -> bytes:
        return data[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    tree = parser.parse(read_chunk)
    if time.thread_time() >= deadline:
        raise LimitExceededError(
            "The JavaScript exceeds the time limit for parsing. Look for an unclosed quote or comment.",
            limit=timeout_seconds,
        )
    # This reuses `tree` without reparsing, and attaches the source text to its nodes.
    return parser.parse(data, tree)


def get_node_text(node: Node) -> str:
    """Return the source text of the syntax node `node`."""
    return (node.text or b"").decode("utf-8", "surrogatepass")


def get_operands(node: Node) -> list[Node]:
    """Return the named children of `node`, excluding comments."""
    return [child for child in node.named_children if not child.is_extra]


def walk_tree(node: Node) -> Iterator[Node]:
    """Yield `node` and all its descendants in source order, without recursion."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def get_token_at(root: Node, source: str, character_index: int) -> Node:
    """Return the smallest node under `root` that contains the character of `source` at `character_index`."""
    offset = len(encode_source(source[:character_index]))
    return root.descendant_for_byte_range(offset, offset + 1) or root


def find_in_code(pattern: re.Pattern[str], source: str) -> Iterator[re.Match[str]]:
    """Yield the matches of `pattern` in `source` that start outside comments and string or regex literals."""
    root, position, offset = None, 0, 0
    for match in pattern.finditer(source):
        root = root or parse_source(source).root_node
        offset += len(encode_source(source[position : match.start()]))
        position = match.start()
        if (root.descendant_for_byte_range(offset, offset + 1) or root).type not in _TEXT_TOKENS:
            yield match


def get_line_and_column(data: bytes, offset: int) -> tuple[int, int]:
    """Return the one-based line and column, in characters, of the byte `offset` in `data`."""
    line_start = data.rfind(b"\n", 0, offset) + 1
    return data.count(b"\n", 0, offset) + 1, len(data[line_start:offset].decode("utf-8-sig", "replace")) + 1
