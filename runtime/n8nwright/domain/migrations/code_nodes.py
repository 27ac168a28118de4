"""Migrate Function, Function Item and AI Transform to the Code node."""

import re
from collections.abc import Iterator

from n8nwright.domain import javascript
from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode, Replacement
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, ITEM_KEYS

# The Code node runs in a task runner, which lacks these names or replaces them with stubs. Its other `helpers` are
# missing, or asynchronous where the old ones were not.
_UNSUPPORTED = re.compile(
    r"(?:(?<![\w$.])|(?<=this\.))(?:[gs]etBinaryData(?:Async)?\b|getNodeParameter\b|process\.|__dirname\b"
    r"|helpers\b(?!\.(?:httpRequest|request|getBinaryDataBuffer|prepareBinaryData)\b)(?:\.\w+)?"
    r"|\$evaluateExpression\b|(?:Object|Reflect)\.(?:definePropert\w+|[gs]etPrototypeOf)|Error\.\w+StackTrace)"
)
_STATIC_DATA = re.compile(r"(?<![\w$.])(?:this\.)?getWorkflowStaticData\b")
_REQUIRE = re.compile(r"(?<![\w$.])require\(")
_ITEMS = re.compile(r"(?<![\w$.])items\b")
_ITEMS_DECLARATION = re.compile(r"^(?:const|let|var)\s+items\b", re.MULTILINE)
_INPUT = re.compile(r"\$(?:json|input|binary|data|items?)\b")
_ITEM_INDEX = re.compile(r"\.index\b")
_ALL_ITEMS_ACCESS = re.compile(r"\$input\.(?:first|last|all|itemMatching)")
_ARRAY_CALL = re.compile(r"\.(?:map|filter|flatMap|flat|split)$|^(?:Object\.(?:keys|values|entries)|Array\.from)$")
_REQUIRE_NOTE = "require() now uses the task runner's list of allowed modules."
_SAME_SCRIPT_SUMMARY = "same script"
_FUNCTION_ITEM_TEMPLATE = """\
let item = JSON.parse(JSON.stringify($json));
return (async () => {
%s
})().then((json) => {
  if (json === undefined) throw new Error('The code returned no item.');
  return { json, binary: $input.item.binary };
});"""


def build_code_replacement(source: str, *, is_per_item: bool = False, note: str = "", summary: str = "") -> Replacement:
    """Return a Code node that runs the JavaScript `source` once, or for each item if `is_per_item` is true."""
    mode = {"mode": "runOnceForEachItem"} if is_per_item else {}
    return Replacement(f"{BASE}code", 2, {**mode, "jsCode": source}, note, summary=summary)


def migrate_function(old: OldNode) -> Replacement:
    """Run the code of a Function node in a Code node, where `items` also exists."""
    source = _convert_source(old, "for (const item of items) item.json.myNewField = 1;\nreturn items;")
    root = javascript.parse_source(source).root_node
    if not root.has_error and not any(javascript.iter_top_level_returns(root)):
        old.check_error_handling("Its code returns nothing, for which a Code node passes on its input, not an error.")
    if any(_iter_invalid_items(root)):
        raise ManualUpgradeError(
            "The code builds an item whose json is an array, or that has keys beside json, which a Code node rejects. "
            "Decide how those values should be output."
        )
    prelude = ""
    if _has_match(_ITEMS, source) and not _has_match(_ITEMS_DECLARATION, source):
        # In a Function node, `items` is a copy of the input, and each item has an `index`.
        if _has_match(_INPUT, source):
            prelude += "items = JSON.parse(JSON.stringify(items));\n"
        if _has_match(_ITEM_INDEX, source):
            prelude += "items.forEach((item, index) => { item.index = index; });\n"
    note, summary = _REQUIRE_NOTE * _has_match(_REQUIRE, source), _summarize_source(old)
    return build_code_replacement(prelude + source, note=note, summary=summary + " after a prelude" * bool(prelude))


def migrate_function_item(old: OldNode) -> Replacement:
    """Wrap the code of a Function Item node, which gets and returns an item's JSON and keeps the item's files."""
    source = _convert_source(old, "item.myNewField = 1;\nreturn item;")
    # Unbalanced brackets could pair with those of the wrapper.
    if javascript.find_first_syntax_error(source, function_body=True):
        raise ManualUpgradeError("Its code has a syntax error. Fix that first.")
    if match := _ALL_ITEMS_ACCESS.search(source):
        raise ManualUpgradeError(f"A Code node that runs for each item rejects {match[0]}. Write it for all items.")
    note, summary = _REQUIRE_NOTE * _has_match(_REQUIRE, source), f"{_summarize_source(old)} in a per-item wrapper"
    return build_code_replacement(_FUNCTION_ITEM_TEMPLATE % source, is_per_item=True, note=note, summary=summary)


def migrate_ai_transform(old: OldNode) -> Replacement:
    """Run the generated script of an AI Transform node in a Code node, and keep its instructions as notes."""
    source = old.get_literal("jsCode", "")
    notes = "\n\n".join(filter(None, (old.node.get("notes"), old.parameters.get("instructions"))))
    node_fields = {"notes": notes} if notes else {}
    return Replacement(f"{BASE}code", 2, {"jsCode": source}, node_fields=node_fields, summary=_SAME_SCRIPT_SUMMARY)


def _convert_source(old: OldNode, default: str) -> str:
    """Return the `functionCode` of `old` with the Code node's names, or raise if a Code node cannot run it."""
    source: str = old.parameters.get("functionCode", default)
    if is_expression(source):
        if "{{" in source:
            raise ManualUpgradeError("Its code is an expression, which a Code node cannot be. Read the values in code.")
        source = source[1:]
    if match := next(javascript.find_in_code(_UNSUPPORTED, source), None):
        raise ManualUpgradeError(f"A Code node has no equivalent of {match[0].rstrip('.')}. Rewrite that part.")
    for match in reversed(list(javascript.find_in_code(_STATIC_DATA, source))):
        source = f"{source[: match.start()]}$getWorkflowStaticData{source[match.end() :]}"
    return source


def _summarize_source(old: OldNode) -> str:
    """Return a phrase for what `_convert_source` does to the `functionCode` of `old`."""
    has_static_data = _has_match(_STATIC_DATA, old.parameters.get("functionCode", "").removeprefix("="))
    return _SAME_SCRIPT_SUMMARY + " but for $getWorkflowStaticData" * has_static_data


def _has_match(pattern: re.Pattern[str], source: str) -> bool:
    return any(javascript.find_in_code(pattern, source))


def _iter_invalid_items(root: javascript.Node) -> Iterator[javascript.Node]:
    """Yield the object literals and assignments under `root` that make an item which only a Function node accepts."""
    syntax_nodes = list(javascript.walk_tree(root))
    array_names = {
        node.children[0].text
        for node in syntax_nodes
        if node.type == "variable_declarator" and _is_array(node.children[-1])
    }
    for node in syntax_nodes:
        members = {}
        if node.type == "object":
            pairs = (child for child in node.named_children if child.type in ("pair", "shorthand_property_identifier"))
            parts = (pair.children or [pair] for pair in pairs)
            members = {javascript.get_node_text(part[0]).strip("'\""): part[-1] for part in parts}
        elif node.type == "assignment_expression" and (node.children[0].text or b"").endswith(b".json"):
            members = {"json": node.children[-1]}
        # `json: true` is an option of an HTTP request, and both nodes reject an item whose `json` is a string.
        if not (value := members.get("json")) or value.type in ("true", "false") or _is_string(value):
            continue
        if _is_array(value) or value.text in array_names or members.keys() - ITEM_KEYS:
            yield node


def _is_string(value: javascript.Node) -> bool:
    return value.type in ("string", "template_string") or (
        value.type == "call_expression" and value.children[0].text == b"JSON.stringify"
    )


def _is_array(value: javascript.Node) -> bool:
    return value.type == "array" or (
        value.type == "call_expression" and bool(_ARRAY_CALL.search(javascript.get_node_text(value.children[0])))
    )
