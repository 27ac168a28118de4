"""Replace `$getPairedItem(node, source, pairedItem)` where its arguments describe the node's own input."""

import re
from typing import Any

from n8nwright.common.json_values import ParameterPath
from n8nwright.domain import javascript
from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, is_template, split_expression
from n8nwright.domain.workflow.model import MAIN

_FUNCTION_NAME = "$getPairedItem"


def replace_paired_item_calls(old: OldNode, value: Any, path: ParameterPath = ()) -> Any:
    """Return a copy of `value`, which is at `path` in the parameters of `old`, with `$('Node')` for each call."""
    if isinstance(value, dict):
        return {key: replace_paired_item_calls(old, item, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [replace_paired_item_calls(old, item, (*path, index)) for index, item in enumerate(value)]
    if not isinstance(value, str) or _FUNCTION_NAME not in value:
        return value
    if language := get_code_language(old.node, path):
        return _replace_in_source(old, value) if language == "javascript" else value
    for part in reversed(split_expression(value)) if is_expression(value) or is_template(path) else ():
        if part.is_code:
            # The parentheses make `{a: 1}` an object instead of a block.
            code = _replace_in_source(old, f"({value[part.start : part.end]}\n)")[1:-2]
            value = value[: part.start] + code + value[part.end :]
    return value


def _replace_in_source(old: OldNode, source: str) -> str:
    encoded, previous_start = javascript.encode_source(source), None
    for call in reversed(list(javascript.walk_tree(javascript.parse_source(source).root_node))):
        if call.type == "call_expression" and call.children[0].text == _FUNCTION_NAME.encode():
            if previous_start is not None and previous_start < call.end_byte:
                raise ManualUpgradeError(f"It has nested {_FUNCTION_NAME} calls. Use $('Node').itemMatching(index).")
            replacement = _convert_call(old, javascript.get_operands(call.children[-1]))
            encoded = encoded[: call.start_byte] + javascript.encode_source(replacement) + encoded[call.end_byte :]
            previous_start = call.start_byte
    return encoded.decode("utf-8", "surrogatepass")


def _convert_call(old: OldNode, arguments: list[javascript.Node]) -> str:
    if len(arguments) == 3 and _is_own_source(old, _read_object(arguments[1])):
        accessor, paired_item = f"$({javascript.get_node_text(arguments[0])})", _read_object(arguments[2])
        if arguments[2].text == b"$input.item.pairedItem" or paired_item == {"item": "$itemIndex"}:
            return f"{accessor}.item"
        if paired_item.keys() == {"item"}:
            return f"{accessor}.itemMatching({paired_item['item']})"
    raise ManualUpgradeError(
        f"Its {_FUNCTION_NAME} call does not start from the node's own input. "
        "Decide whether $('Node').item or $('Node').itemMatching(index) gives the item that is meant."
    )


def _read_object(node: javascript.Node) -> dict[str, str]:
    """Return the source text of each value of the object literal `node`, or nothing if it is anything else."""
    members = javascript.get_operands(node)
    if node.type != "object" or any(member.type != "pair" for member in members):
        return {}
    texts = ([javascript.get_node_text(member.children[index]) for index in (0, -1)] for member in members)
    return {key.strip("'\""): value for key, value in texts}


def _is_own_source(old: OldNode, source: dict[str, str]) -> bool:
    """Return whether the `source` argument always names the node, output and run that the input of `old` is from."""
    connections = [connection for connection in old.graph.incoming[old.name] if connection.type == MAIN]
    previous_node = source.get("previousNode", "")
    is_own_node = previous_node == "$prevNode.name" or all(
        re.fullmatch(f"(['\"]){re.escape(connection.source)}\\1", previous_node) for connection in connections
    )
    # The output and the run default to 0.
    output = source.get("previousNodeOutput", "0")
    is_own_output = output == "$prevNode.outputIndex" or all(str(entry.source_index) == output for entry in connections)
    run = source.get("previousNodeRun", "0")
    runs_once = all(
        len(old.graph.list_sources(node["name"])) <= 1 for node in old.graph.iter_ancestors(old.name, is_main=True)
    )
    return (
        bool(connections)
        and is_own_node
        and is_own_output
        and (run == "$prevNode.runIndex" or (run == "0" and runs_once))
    )
