"""Parse and generate JavaScript string literals."""

import re

from tree_sitter import Node

from n8nwright.domain.javascript.parser import get_node_text

ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([0-3][0-7]{2}|[0-7]{1,2})|(\r\n|.))", re.S
)
_CHARACTER_BY_ESCAPE = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v"}
_CHARACTER_BY_ESCAPE |= dict.fromkeys(("\n", "\r", "\r\n", "\u2028", "\u2029"), "")


def _decode_escape(match: re.Match[str]) -> str:
    if match[5]:
        return _CHARACTER_BY_ESCAPE.get(match[5], match[5])
    return chr(int(match[4], 8) if match[4] else min(int(match[1] or match[2] or match[3], 16), 0x10FFFF))


def unescape_string(raw: str) -> str:
    """Return the value of `raw`, the source text between the quotes of a string or template."""
    if "\r" in raw:
        raw = raw.replace("\r\n", "\n").replace("\r", "\n")
    if "\\" not in raw:
        return raw
    unescaped = ESCAPE.sub(_decode_escape, raw)
    if "\\u" in raw:  # Two escapes may form a surrogate pair.
        return unescaped.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return unescaped


def map_cooked_offsets(raw: str) -> tuple[str, list[int]]:
    """Return `raw` with its escapes decoded, and the offset in `raw` of each decoded character and of the end."""
    characters, offsets = [], []
    for match in re.finditer(f"{ESCAPE.pattern}|.", raw, re.DOTALL):
        if character := _decode_escape(match) if match.lastindex else match[0]:
            characters.append(character)
            offsets.append(match.start())
    return "".join(characters), [*offsets, len(raw)]


def get_string_value(node: Node) -> str | None:
    """Return the value of `node` if it is a string or a template without substitutions, otherwise `None`."""
    if node.type == "string" or (
        node.type == "template_string" and all(part.type != "template_substitution" for part in node.named_children)
    ):
        return unescape_string(get_node_text(node)[1:-1])
    return None


_NEEDS_ESCAPE = re.compile(r"""[\\'"`\x00-\x1f\x7f\u2028\u2029\ud800-\udfff]|\$(?=\{)""")
_SHORT_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def quote_string(text: str, quote_character: str = "'") -> str:
    """Return a literal for `text`, delimited by `quote_character`: a single quote, double quote or backtick."""

    def escape_character(match: re.Match[str]) -> str:
        character = match[0]
        if character in "'\"`$":
            return f"\\{character}" if quote_character == character.replace("$", "`") else character
        return _SHORT_ESCAPES.get(character) or f"\\u{ord(character):04x}"

    return f"{quote_character}{_NEEDS_ESCAPE.sub(escape_character, text)}{quote_character}"
