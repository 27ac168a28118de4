"""Render a workflow compactly, as a text outline or a Mermaid flowchart."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.workflow.model import (
    BASE,
    LANGCHAIN,
    MAIN,
    STICKY_NOTE,
    Connection,
    Node,
    Workflow,
    index_nodes_by_name,
    iter_connections,
)
from n8nwright.errors import N8nwrightError

_OUTPUT_NAMES = {f"{BASE}if": ("true", "false")}
# These nodes keep a credential, and ignore it, when `authentication` is set back to its default "none".
_OPTIONAL_AUTHENTICATION_TYPES = {
    *(f"{BASE}{name}" for name in ("webhook", "formTrigger", "httpRequest")),
    *(f"{LANGCHAIN}{name}" for name in ("chatTrigger", "mcpTrigger")),
}
_MAX_DETAIL_LENGTH = 40
_HOST = re.compile(r"=?https?://(?:[^/\s]*@)?([\w.:-]+)(?:[/?#]|$)")
_NEEDS_QUOTES = re.compile(r"""[,()\[\]"\x00-\x1f\x85\u2028\u2029]|->|^\s|\s$|^$""")


def render_outline(workflow: Workflow, suffixes: Mapping[str, str] = frozendict()) -> str:
    """Return one line per node, with the node's outgoing connections and then its text in `suffixes`.

    A suffix has the node's parameters, so its heading does not repeat any of them.

    In `Check (if) -true-> Send, Log -false-> Merge[1]`, the number in brackets is the input index.
    """
    nodes = index_nodes_by_name(workflow)
    targets: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for connection in iter_connections(workflow):
        targets[connection.source][_format_arrow(connection, nodes.get(connection.source))].append(
            _format_target(connection)
        )
    headings = [(node["name"], _format_heading(node, node["name"] not in suffixes)) for node in workflow["nodes"]]
    headings += [(source, "no such node") for source in targets if source not in nodes]
    return "\n".join(
        f"{_quote_name(name)} ({summary})"
        + "".join(f" {arrow} {', '.join(names)}" for arrow, names in targets[name].items())
        + suffixes.get(name, "")
        for name, summary in headings
    )


def format_connection(connection: Connection, source: Node | None = None) -> str:
    """Format `connection` as the outline does. The `source` node determines the output's name."""
    return f"{_quote_name(connection.source)} {_format_arrow(connection, source)} {_format_target(connection)}"


def render_mermaid(workflow: Workflow) -> str:
    """Return a Mermaid flowchart without sticky notes, in which sub-node connections are dotted."""
    nodes = {name: node for name, node in index_nodes_by_name(workflow).items() if node.get("type") != STICKY_NOTE}
    ids = {name: f"n{number}" for number, name in enumerate(nodes)}
    lines = ["flowchart LR"]
    for name, node in nodes.items():
        summary = get_short_type(node) + (", disabled" if node.get("disabled") else "")
        lines.append(f'{ids[name]}["{_escape_mermaid_text(name)}<br/>{_escape_mermaid_text(summary)}"]')
    for connection in iter_connections(workflow):
        if connection.source in ids and connection.target in ids:
            label_parts = [
                _get_output_name(connection, nodes[connection.source]),
                f"to input {connection.target_index}" if connection.target_index else "",
            ]
            label = _escape_mermaid_text(" ".join(label_parts).strip())
            arrow = ("-->" if connection.type == MAIN else "-.->") + (f'|"{label}"|' if label else "")
            lines.append(f"{ids[connection.source]} {arrow} {ids[connection.target]}")
    return "\n".join(lines)


def get_short_type(node: Node) -> str:
    """Return the type of `node` without its package, such as `set`. A community node keeps its package."""
    return str(node.get("type", "")).removeprefix(BASE).removeprefix(LANGCHAIN)


def _format_heading(node: Node, has_parameter_details: bool) -> str:
    parts = [
        get_short_type(node),
        *(_list_parameter_details(node) if has_parameter_details else ()),
        *(f"credential {json.dumps(name, ensure_ascii=False)}" for name in _list_credential_names(node)),
    ]
    return " ".join([*parts, "disabled"] if node.get("disabled") else parts)


def _list_parameter_details(node: Node) -> list[str]:
    """Return the details that distinguish `node` from others of its type. Free text is excluded: it may be secret."""
    parameters = node.get("parameters") or {}

    def get_short_value(key: str) -> str:
        value = parameters.get(key)
        value = value.get("value") if isinstance(value, dict) else value
        is_short = isinstance(value, str) and len(value) <= _MAX_DETAIL_LENGTH
        return str(value) if is_short and re.fullmatch(r"[\w./:@-]+", str(value)) else ""

    action = ".".join(filter(None, (get_short_value("resource"), get_short_value("operation"))))
    host = _HOST.match(str(parameters.get("url", ""))[:500])
    is_webhook = node.get("type") == f"{BASE}webhook"
    details = [
        action or get_short_value("model") or get_short_value("modelName") or get_short_value("mode"),
        get_short_value("method") or get_short_value("httpMethod"),
        host[1] if host else "",
        f"/{get_short_value('path').lstrip('/')}" if is_webhook and get_short_value("path") else "",
    ]
    return [detail for detail in details if detail]


def _list_credential_names(node: Node) -> list[str]:
    authentication = (node.get("parameters") or {}).get("authentication", "none")
    if authentication == "none" and node.get("type") in _OPTIONAL_AUTHENTICATION_TYPES:
        return []
    return [" ".join(str(reference["name"]).split()) for reference in _get_credential_references(node).values()]


def _get_credential_references(node: Node) -> JsonObject:
    """Return the `id` and `name` of each credential of `node` by type. A reference without an ID is unusable."""
    return {
        credential_type: {"id": reference["id"], "name": reference.get("name") or ""}
        for credential_type, reference in (node.get("credentials") or {}).items()
        if isinstance(reference, dict) and reference.get("id")
    }


def summarize_credentials(nodes: list[Node]) -> list[Node]:
    """Return copies of `nodes` whose `credentials` have only the `id` and `name` of each usable reference."""
    return [
        {key: value for key, value in node.items() if key != "credentials"}
        | ({"credentials": references} if (references := _get_credential_references(node)) else {})
        for node in nodes
    ]


def list_node_groups(workflow: Workflow) -> list[JsonObject]:
    """Return the node groups of `workflow`, with `nodeNames` in place of `nodeIds`."""
    names_by_id = {node.get("id"): node["name"] for node in workflow["nodes"]}
    return [
        {key: value for key, value in group.items() if key != "nodeIds"}
        | {"nodeNames": [names_by_id[node_id] for node_id in group.get("nodeIds", ()) if node_id in names_by_id]}
        for group in workflow.get("nodeGroups") or ()
    ]


def _get_output_name(connection: Connection, source: Node | None) -> str:
    if connection.type != MAIN:
        return connection.type
    names = _OUTPUT_NAMES.get(source.get("type", ""), ()) if source else ()
    return (
        names[connection.source_index] if connection.source_index < len(names) else str(connection.source_index or "")
    )


def _format_arrow(connection: Connection, source: Node | None) -> str:
    output = _get_output_name(connection, source)
    return f"-{output}->" if output else "->"


def _format_target(connection: Connection) -> str:
    return _quote_name(connection.target) + (f"[{connection.target_index}]" if connection.target_index else "")


def _quote_name(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if _NEEDS_QUOTES.search(name) else name


def _escape_mermaid_text(text: str) -> str:
    """Replace with entities the characters that Mermaid could parse as syntax, HTML, Markdown or an icon."""
    return re.sub(r"[^\w ,.'/?!-]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"#{ord(match[0])};", text)


def select_nodes(workflow: Workflow, names: list[str]) -> Workflow:
    """Return `workflow` with only the nodes in `names` and their outgoing connections. Raise for an unknown name."""
    nodes = index_nodes_by_name(workflow)
    for name in names:
        if name not in nodes:
            raise N8nwrightError(f"The workflow has no node '{name}'.{format_suggestion(name, nodes)}")
    connections = {name: workflow["connections"][name] for name in names if name in workflow["connections"]}
    return {**workflow, "nodes": [nodes[name] for name in dict.fromkeys(names)], "connections": connections}
