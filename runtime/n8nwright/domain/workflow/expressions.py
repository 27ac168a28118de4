"""Locate the code in a node's parameters, and find or rename its references to other nodes."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from n8nwright.common.json_values import ParameterPath, iter_strings
from n8nwright.domain import javascript
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node

type Language = Literal["javascript", "python"]

_CODE_NODE_PARAMETERS: dict[ParameterPath, Language] = {("jsCode",): "javascript", ("pythonCode",): "python"}
_CODE_PARAMETERS: dict[str, dict[ParameterPath, Language]] = {
    f"{BASE}code": _CODE_NODE_PARAMETERS,
    f"{BASE}aiTransform": _CODE_NODE_PARAMETERS,
    f"{LANGCHAIN}toolCode": _CODE_NODE_PARAMETERS,
    f"{BASE}function": {("functionCode",): "javascript"},
    f"{BASE}functionItem": {("functionCode",): "javascript"},
    f"{BASE}sort": {("code",): "javascript"},
    f"{BASE}itemLists": {("code",): "javascript"},
    f"{LANGCHAIN}code": {("code", "execute", "code"): "javascript", ("code", "supplyData", "code"): "javascript"},
}
# SQL and HTML parameters evaluate {{ }} themselves, without a leading "=".
_TEMPLATE_KEYS = ("query", "sqlQuery", "html")

# The keys and types that `$fromAI` accepts.
FROM_AI_KEY_PATTERN = re.compile(r"[A-Za-z0-9_-]{1,64}")
FROM_AI_TYPES = ("string", "number", "boolean", "json")
_REFERENCE_HINT = re.compile(r"\$(?:\s*\(|node\b|items\b)")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_PYTHON_STRING = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_PYTHON_TOKEN = re.compile(
    rf"""\#.*
    | (?P<format>\b(?:[fF][rR]?|[rR][fF]))?
      (?P<text>(?P<quotes>'{{3}}|"{{3}}|['"])(?:(?!(?P=quotes))(?s:\\.|.))*+(?P=quotes)?)
    | (?<![\w.]) (?: (?:_\(|_items\(|_node\[) \s*+ (?P<literal>{_PYTHON_STRING}) (?=\s*+[,)\]])
                   | _node (?P<attribute>\.\w+) )""",
    re.VERBOSE,
)


class ExpressionPart(NamedTuple):
    """Literal text, or the code between {{ and }}. `start` and `end` are offsets in the parameter, excluding braces."""

    is_code: bool
    text: str
    start: int
    end: int
    is_closed: bool = True


class ReferenceSpan(NamedTuple):
    """A reference to a node by name. The span covers the string with its quotes, or `.Name` with its dot."""

    name: str
    start: int
    end: int
    # The quotation mark of the enclosing string literal, if the reference is in a template for `$evaluateExpression`.
    enclosing_quote: str = ""

    def shift_span(self, offset: int) -> ReferenceSpan:
        """Return a copy whose span is moved by `offset`."""
        return self._replace(start=self.start + offset, end=self.end + offset)


def is_expression(value: object) -> bool:
    """Return whether `value` is an n8n expression, that is, a string that starts with `=`."""
    return isinstance(value, str) and value.startswith("=")


def split_expression(value: str) -> list[ExpressionPart]:
    """Split `value` into text and code as n8n does: the first }} ends the code, even in a string or an object."""
    parts = []
    offset = 1 if is_expression(value) else 0
    while offset < len(value):
        opening = _find_unescaped_braces(value, "{{", offset)
        if opening < 0:
            parts.append(ExpressionPart(False, value[offset:], offset, len(value)))
            break
        if opening > offset:
            parts.append(ExpressionPart(False, value[offset:opening].replace("\\\\", "\\"), offset, opening))
        closing = _find_unescaped_braces(value, "}}", opening + 2)
        end = closing if closing >= 0 else len(value)
        parts.append(
            ExpressionPart(True, value[opening + 2 : end].replace("\\}}", "}}", 1), opening + 2, end, closing >= 0)
        )
        offset = end + 2
    return parts


def _find_unescaped_braces(text: str, braces: str, start: int) -> int:
    while (index := text.find(braces, start)) >= 0:
        prefix = text[start:index]
        if (len(prefix) - len(prefix.rstrip("\\"))) % 2 == 0:
            break
        start = index + 2
    return index


def get_code_language(node: Node, path: ParameterPath) -> Language | None:
    """Return the language of the parameter at `path` if it contains a program, where {{ }} is not evaluated."""
    return _CODE_PARAMETERS.get(node.get("type", ""), {}).get(path)


def is_template(path: ParameterPath) -> bool:
    """Return whether `path` may be an SQL or HTML parameter, whose {{ }} are evaluated without a leading `=`."""
    return bool(path) and path[-1] in _TEMPLATE_KEYS


def find_javascript_references(source: str, tree: javascript.Tree | None = None) -> list[ReferenceSpan]:
    """Return the references by literal name in the JavaScript `source`, in order, with character offsets."""
    if not _REFERENCE_HINT.search(source):
        return []
    encoded = javascript.encode_source(source)
    root = (tree or javascript.parse_source(source)).root_node
    references = []
    byte_offset = character_offset = 0
    for reference in sorted(_iter_references_with_byte_offsets(root, encoded), key=lambda reference: reference.start):
        start, end = reference.start, reference.end
        character_offset += len(encoded[byte_offset:start].decode("utf-8", "surrogatepass"))
        byte_offset = start
        length = len(encoded[start:end].decode("utf-8", "surrogatepass"))
        references.append(reference._replace(start=character_offset, end=character_offset + length))
    return references


def _iter_references_with_byte_offsets(root: javascript.Node, encoded: bytes) -> Iterator[ReferenceSpan]:
    evaluates_templates = b"evaluateExpression" in encoded
    evaluation_end = 0
    pending = [root]
    while pending:
        syntax_node, literal = pending.pop(), None
        # Most subtrees have no dollar sign. Only a template can spell an accessor without one, as an escape.
        if not evaluates_templates and encoded.find(b"$", syntax_node.start_byte, syntax_node.end_byte) < 0:
            continue
        pending += reversed(syntax_node.children)
        if syntax_node.type in ("string", "template_string"):
            # A template is an argument of the call, or a literal with {{ that may reach it through a variable.
            if evaluates_templates and (syntax_node.start_byte < evaluation_end or b"{{" in (syntax_node.text or b"")):
                yield from _find_template_references(syntax_node)
        elif syntax_node.type == "call_expression" and _get_accessor_name(syntax_node) in (
            b"$evaluateExpression",
            b"evaluateExpression",
        ):
            evaluation_end = max(evaluation_end, syntax_node.end_byte)
        elif syntax_node.type == "call_expression" and _get_accessor_name(syntax_node) in (b"$", b"$items"):
            arguments = syntax_node.children[-1]
            literal = next(iter(javascript.get_operands(arguments)), None) if arguments.type == "arguments" else None
        elif syntax_node.type == "subscript_expression" and _get_accessor_name(syntax_node) == b"$node":
            literal = syntax_node.child_by_field_name("index")
        elif syntax_node.type == "member_expression" and _get_accessor_name(syntax_node) == b"$node":
            dot, attribute = syntax_node.children[-2:]
            if not attribute.is_missing:
                yield ReferenceSpan(javascript.get_node_text(attribute), dot.start_byte, attribute.end_byte)
        if literal and not literal.has_error and (name := javascript.get_string_value(literal)) is not None:
            yield ReferenceSpan(name, literal.start_byte, literal.end_byte)


def _find_template_references(literal: javascript.Node) -> Iterator[ReferenceSpan]:
    """Yield the references in the n8n expression that the string `literal` contains, with byte offsets."""
    content = bytearray(literal.text or b"")
    # A substitution is ordinary code, whose references the caller finds. Its value is unknown.
    substitutions = [child for child in literal.named_children if child.type == "template_substitution"]
    for child in substitutions:
        start, end = child.start_byte - literal.start_byte, child.end_byte - literal.start_byte
        content[start:end] = b"\0" * (end - start)
    raw = content.decode("utf-8", "surrogatepass")
    template, offsets = javascript.map_cooked_offsets(raw[1:-1])
    byte_offsets = list(
        accumulate((len(javascript.encode_source(character)) for character in raw), initial=literal.start_byte)
    )
    # A literal without {{ is one operand of a concatenated template.
    parts = split_expression(template) if "{{" in template else [ExpressionPart(True, template, 0, len(template))]
    for part in parts:
        code = template[part.start : part.end]
        for reference in find_javascript_references(code.replace("\0", "_")) if part.is_code else ():
            if not reference.enclosing_quote and "\0" not in code[reference.start : reference.end]:
                start, end = (
                    byte_offsets[offsets[part.start + index] + 1] for index in (reference.start, reference.end)
                )
                yield ReferenceSpan(reference.name, start, end, raw[0])


def _get_accessor_name(syntax_node: javascript.Node) -> bytes | None:
    """Return the name that is called or indexed.

    `$item(0).$node` and `this.$items` count, but not jQuery's `page.$`.
    """
    head = syntax_node.children[0]
    if head.type == "member_expression" and (name := head.children[-1].text) != b"$":
        return name
    return head.text if head.type == "identifier" else None


def find_python_references(source: str) -> list[ReferenceSpan]:
    """Return the references by literal name in the Python `source`, which uses `_` instead of `$`."""
    references = []
    for token in _PYTHON_TOKEN.finditer(source):
        if token["literal"]:
            references.append(ReferenceSpan(javascript.unescape_string(token["literal"][1:-1]), *token.span("literal")))
        elif token["attribute"]:
            references.append(ReferenceSpan(token["attribute"][1:], *token.span("attribute")))
        elif token["format"]:
            for field in re.finditer(r"\{[^{}]*+\}", token["text"]):
                references += [
                    reference.shift_span(token.start("text") + field.start())
                    for reference in find_python_references(field[0])
                ]
    return references


def iter_parameter_references(node: Node) -> Iterator[tuple[ParameterPath, ReferenceSpan]]:
    """Yield each reference in the expressions and code of `node`, with its parameter path."""
    for path, text in iter_strings(node.get("parameters")):
        for reference in _find_references(node, path, text):
            yield path, reference


def _find_references(node: Node, path: ParameterPath, text: str) -> list[ReferenceSpan]:
    if language := get_code_language(node, path):
        return find_python_references(text) if language == "python" else find_javascript_references(text)
    if "$" not in text or not (is_expression(text) or is_template(path)):
        return []
    # The parentheses make `{a: 1, b: 2}` an object instead of a block.
    return [
        reference.shift_span(part.start - 1)
        for part in split_expression(text)
        if part.is_code
        for reference in find_javascript_references(f"({text[part.start : part.end]}\n)")
    ]


def rename_references(node: Node, old_name: str, new_name: str) -> Node:
    """Return a copy of `node` whose references to `old_name` use `new_name`, or `node` itself if it has none."""

    def rename_in_value(value: Any, path: ParameterPath) -> Any:
        if isinstance(value, dict):
            return {key: rename_in_value(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [rename_in_value(item, (*path, index)) for index, item in enumerate(value)]
        # The name occurs verbatim unless it is written with escape sequences.
        if not isinstance(value, str) or (old_name not in value and "\\" not in value):
            return value
        output_parts, offset = [], 0
        for name, start, end, enclosing_quote in _find_references(node, path, value):
            if name == old_name:
                if enclosing_quote:
                    inner = _format_reference(javascript.unescape_string(value[start:end]), new_name, None)
                    replacement = javascript.quote_string(inner, enclosing_quote)[1:-1]
                else:
                    replacement = _format_reference(value[start:end], new_name, get_code_language(node, path))
                output_parts += [value[offset:start], replacement]
                offset = end
        return "".join(output_parts) + value[offset:]

    parameters = rename_in_value(node.get("parameters"), ())
    return node if parameters == node.get("parameters") else {**node, "parameters": parameters}


def _format_reference(reference: str, name: str, language: Language | None) -> str:
    """Format `name` in the syntax of the `reference` that it replaces, preserving the quotation marks."""
    if dot := re.match(r"(\??)\.", reference):
        if _PLAIN_NAME.fullmatch(name):
            return dot[0] + name
        return ("?." if dot[1] else "") + "[" + _format_reference("'", name, language) + "]"
    literal = javascript.quote_string(name, reference[0])
    # In an expression, }} would end the code, even inside a string, and {{ would make the string a template.
    return literal if language else re.sub(r"(?<=([{}]))\1", lambda brace: f"\\x{ord(brace[0]):x}", literal)
