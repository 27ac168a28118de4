"""Rewrite the expressions and code of a test copy, so that they see the original workflow and its nodes."""

import re

from n8nwright.common.json_values import JsonObject, ParameterPath, iter_strings, replace_values
from n8nwright.domain import javascript
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, split_expression
from n8nwright.domain.workflow.model import Node, Workflow, index_nodes_by_name
from n8nwright.domain.workflow_tests.helper_nodes import build_node, format_helper_name, format_literal

_STRING_LITERAL = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`(?:[^`\\]|\\.)*+`"""
_IDENTITY_READ = re.compile(
    r"\$workflow\.(?P<workflow_field>id|name)\b"
    rf"|\$\(\s*(?P<called_name>{_STRING_LITERAL})\s*\)\s*\??\.params\b"
    rf"|\$node(?:\[\s*(?P<indexed_name>{_STRING_LITERAL})\s*\]|\.(?P<plain_name>\w+))\s*\??\.parameter\b"
    r"|(?<![\w$.])\$(?P<own_field>parameter|nodeVersion|nodeId)\b"
)


class IdentityRewriter:
    """Rewrites what reads the id or name of `workflow`, or the parameters of a node that the copy may replace.

    n8n drops the parameters that a node's type lacks, so a disabled node of the original type holds them.
    """

    def __init__(self, workflow: Workflow) -> None:
        """Rewrite for the nodes of `workflow`."""
        self._workflow = workflow
        self._nodes = index_nodes_by_name(workflow)
        self._referenced_nodes: dict[str, Node] = {}

    def rewrite_parameters(self, node: Node) -> JsonObject:
        """Return the parameters of `node`, which runs in the copy."""
        return self._rewrite_texts(node.get("parameters") or {}, node, None)

    def rewrite_values(self, owner: Node, values: JsonObject) -> JsonObject:
        """Return `values`, the expressions of `owner` that another node evaluates."""
        return self._rewrite_texts(values, {}, owner)

    def build_parameter_nodes(self) -> list[Node]:
        """Return the disabled nodes that the rewritten texts refer to."""
        return [
            build_node(node, holder_name, "", node["typeVersion"], node.get("parameters") or {})
            | {"type": node["type"], "disabled": True}
            for holder_name, node in self._referenced_nodes.items()
        ]

    def _rewrite_texts(self, parameters: JsonObject, node: Node, owner: Node | None) -> JsonObject:
        replacements: dict[ParameterPath, object] = {}
        for path, text in iter_strings(parameters):
            if not _IDENTITY_READ.search(text):
                continue
            if get_code_language(node, path) == "javascript":
                spans = [(0, len(text))]
            else:
                spans = [(part.start, part.end) for part in split_expression(text) if part.is_code]
                spans = spans if is_expression(text) else []
            pieces, offset = [], 0
            for start, end in spans:
                for match in javascript.find_in_code(_IDENTITY_READ, text[start:end]):
                    pieces += [text[offset : start + match.start()], self._format_replacement(match, owner)]
                    offset = start + match.end()
            replacements[path] = "".join(pieces) + text[offset:]
        return dict(replace_values(parameters, replacements))

    def _format_replacement(self, match: re.Match[str], owner: Node | None) -> str:
        if field := match["workflow_field"]:
            return format_literal(str(self._workflow.get(field, "")))
        if field := match["own_field"]:
            if not owner:
                return match[0]
            if field == "parameter":
                return f"$node[{self._refer_to_parameters(owner)}].parameter"
            return f"({owner['typeVersion']})" if field == "nodeVersion" else format_literal(str(owner.get("id", "")))
        literal = match["called_name"] or match["indexed_name"]
        if not (node := self._nodes.get(javascript.unescape_string(literal[1:-1]) if literal else match["plain_name"])):
            return match[0]
        holder = self._refer_to_parameters(node)
        return f"$({holder}).params" if match["called_name"] else f"$node[{holder}].parameter"

    def _refer_to_parameters(self, node: Node) -> str:
        """Return the string literal that names the node with the parameters of `node`."""
        holder_name = format_helper_name(node["name"], "parameters")
        self._referenced_nodes[holder_name] = node
        return format_literal(holder_name)
