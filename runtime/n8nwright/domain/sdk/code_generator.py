"""Generate SDK code from which `read_program` rebuilds the same workflow graph."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.javascript import quote_string
from n8nwright.domain.sdk.elements import IF, MAX_NAME_LENGTH, SWITCH
from n8nwright.domain.sdk.functions import SUBNODE_FUNCTIONS
from n8nwright.domain.sdk.methods import MAX_PORTS
from n8nwright.domain.sdk.serialization import CONFIG_ONLY_KEYS, EXACT_KEY, is_round_trip_safe
from n8nwright.domain.sdk.values import is_number
from n8nwright.domain.workflow.model import (
    MAIN,
    STICKY_NOTE,
    SUBNODE_KEY_BY_CONNECTION_TYPE,
    Connection,
    Node,
    Workflow,
    iter_connections,
)

_FUNCTION_BY_SUBNODE_KEY = {"model": "languageModel", "tools": "tool"}
_RESERVED_WORDS = """
    workflow node trigger sticky placeholder newCredential ifElse switchCase merge splitInBatches nextBatch fromAi
    nodeJson expr arguments async await break case catch class const continue debugger default delete do else enum eval
    export extends false finally for function get if implements import in instanceof interface let new null of package
    private protected public return set static super switch this throw true try typeof undefined using var void while
    with yield"""
_UNAVAILABLE_NAMES = {*SUBNODE_FUNCTIONS, *_RESERVED_WORDS.split()}
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class _RawCode(str):
    """A string that is emitted as source code, without quoting."""


def generate_program(workflow: Workflow) -> str:
    """Return `workflow` as SDK code.

    A graph that the SDK cannot express, such as one with a connection to a missing node, is exported as JSON.
    """
    connections = list(dict.fromkeys(iter_connections(workflow)))
    order = _sort_declarations(workflow["nodes"], connections)
    if order is None:
        exported_fields = {
            key: workflow[key] for key in ("name", "nodes", "connections", "settings", "nodeGroups") if key in workflow
        }
        return f"export default {json.dumps(exported_fields, ensure_ascii=False, separators=(',', ':'))};\n"
    return _ProgramGenerator(workflow, order, connections).generate_source()


def _sort_declarations(nodes: list[Node], connections: list[Connection]) -> list[Node] | None:
    """Return `nodes` with sub-nodes before their parents, or `None` if the SDK cannot express the graph."""
    by_name = {node.get("name"): node for node in nodes}
    if len(by_name) < len(nodes) or not all(map(_is_declarable, nodes)):
        return None
    dependencies: dict[Any, list[str]] = {name: [] for name in by_name}
    for connection in connections:
        if connection.source not in by_name or connection.target not in by_name or not _is_expressible(connection):
            return None
        if STICKY_NOTE in (by_name[connection.source]["type"], by_name[connection.target]["type"]):
            return None
        if connection.type != MAIN:
            dependencies[connection.target].append(connection.source)
    try:
        TopologicalSorter(dependencies).prepare()
    except CycleError:
        return None
    order: dict[str, Node] = {}
    pending = list(reversed(dependencies))
    while pending:
        if undeclared := [name for name in dependencies[pending[-1]] if name not in order]:
            pending += reversed(undeclared)
        else:
            name = pending.pop()
            order[name] = by_name[name]
    return list(order.values())


def _is_declarable(node: Node) -> bool:
    has_name_and_type = all(node.get(key) and isinstance(node[key], str) for key in ("name", "type"))
    has_version = is_number(node.get("typeVersion")) and abs(node["typeVersion"]) < 1e9
    return (
        has_name_and_type
        and has_version
        and len(node["name"]) <= MAX_NAME_LENGTH
        and node.keys().isdisjoint((EXACT_KEY, *CONFIG_ONLY_KEYS))
    )


def _is_expressible(connection: Connection) -> bool:
    if type(connection.target_index) is not int or not (
        0 <= connection.target_index < MAX_PORTS and connection.source_index < MAX_PORTS
    ):
        return False
    key = SUBNODE_KEY_BY_CONNECTION_TYPE.get(connection.type)
    return connection.type == MAIN or bool(
        key and connection.source_index == 0 and (connection.target_index == 0 or key == "model")
    )


def format_key(key: str) -> str:
    """Return `key` as the key of a JavaScript object literal."""
    return key if _IDENTIFIER.fullmatch(key) else quote_string(key)


def format_literal(value: Any) -> str:
    """Return the JSON `value` as a JavaScript literal."""
    if isinstance(value, str):
        return (
            value
            if isinstance(value, _RawCode)
            else quote_string(value, '"' if value.count("'") > value.count('"') else "'")
        )
    if isinstance(value, dict):
        pairs = [f"{format_key(key)}: {format_literal(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(format_literal, value)) + "]"
    return json.dumps(value)


class _ProgramGenerator:
    def __init__(self, workflow: Workflow, nodes: list[Node], connections: list[Connection]) -> None:
        """Index `connections`, and choose a constant name for each of `nodes`."""
        self._workflow = workflow
        self._nodes = {node["name"]: node for node in nodes}
        self._constants = dict(zip(self._nodes, _generate_constant_names(list(self._nodes)), strict=True))
        self._outgoing: defaultdict[str, list[Connection]] = defaultdict(list)
        self._subnode_connections: defaultdict[str, list[Connection]] = defaultdict(list)
        self._subnode_keys: dict[str, str] = {}
        self._target_names: set[str] = set()
        for connection in connections:
            if connection.type == MAIN:
                self._outgoing[connection.source].append(connection)
                self._target_names.add(connection.target)
            else:
                self._subnode_connections[connection.target].append(connection)
                self._subnode_keys[connection.source] = SUBNODE_KEY_BY_CONNECTION_TYPE[connection.type]

    def generate_source(self) -> str:
        """Return the node declarations, followed by the exported workflow."""
        workflow = self._workflow
        lines = [
            f"const {self._constants[name]} = {self._format_declaration(node)};" for name, node in self._nodes.items()
        ]
        arguments: list[Any] = [str(workflow.get("id") or "workflow"), str(workflow.get("name") or "")]
        if settings := workflow.get("settings"):
            has_reserved_keys = not settings.keys().isdisjoint(("settings", "nodes", "connections"))
            arguments.append({"settings": settings} if has_reserved_keys else settings)
        lines.append(f"export default workflow({format_literal(arguments)[1:-1]})")
        lines += [f"  {line}" for line in (*self._iter_path_lines(), *self._iter_group_lines())]
        return "\n".join(lines) + ";\n"

    def _format_declaration(self, node: Node) -> str:
        name = node["name"]
        config = {"name": name} | {key: value for key, value in node.items() if key not in ("type", "typeVersion")}
        if not is_round_trip_safe(node):
            config[EXACT_KEY] = True
        elif name not in self._subnode_connections and (note := _format_sticky_note(node)):
            return note
        else:
            if not config["parameters"]:
                del config["parameters"]
            if "credentials" in config:
                config["credentials"] = {
                    credential_type: _format_credential(value)
                    for credential_type, value in config["credentials"].items()
                }
        if name in self._subnode_connections:
            config["subnodes"] = self._build_subnodes_config(name)
        spec = {"type": node["type"], "version": node["typeVersion"], "config": config}
        return f"{self._choose_sdk_function(node)}({format_literal(spec)})"

    def _choose_sdk_function(self, node: Node) -> str:
        name = node["name"]
        if name in self._target_names:
            return "node"
        if name in self._subnode_keys and not self._outgoing[name]:
            return _FUNCTION_BY_SUBNODE_KEY.get(self._subnode_keys[name], self._subnode_keys[name])
        return "trigger" if node["type"].endswith(("Trigger", ".webhook")) else "node"

    def _build_subnodes_config(self, parent: str) -> JsonObject:
        inputs_by_key: defaultdict[str, list[list[_RawCode]]] = defaultdict(list)
        for connection in self._subnode_connections[parent]:
            inputs = inputs_by_key[SUBNODE_KEY_BY_CONNECTION_TYPE[connection.type]]
            inputs.extend([] for _ in range(connection.target_index + 1 - len(inputs)))
            inputs[connection.target_index].append(_RawCode(self._constants[connection.source]))
        subnodes: JsonObject = {}
        for key, inputs in inputs_by_key.items():
            references: list[Any] = inputs[0]
            if key == "model":
                references = (
                    [input_subnodes[0] for input_subnodes in inputs]
                    if all(len(input_subnodes) == 1 for input_subnodes in inputs)
                    else inputs
                )
            subnodes[key] = (
                references[0]
                if len(references) == 1 and key != "tools" and isinstance(references[0], str)
                else references
            )
        return subnodes

    def _format_target(self, connection: Connection) -> str:
        return self._constants[connection.target] + (
            f".input({connection.target_index})" if connection.target_index else ""
        )

    def _iter_path_lines(self) -> Iterator[str]:
        """Yield one line for each unbranched path.

        Calls are not nested, so a graph of any depth can be parsed again.
        """
        pending = sorted(self._nodes, key=lambda name: (name in self._target_names, not self._outgoing[name]))[::-1]
        visited: set[str] = set()
        while pending:
            name = pending.pop()
            if name in visited or (
                not self._outgoing[name] and (name in self._target_names or name in self._subnode_keys)
            ):
                continue
            line = f".add({self._constants[name]})"
            while name not in visited:
                visited.add(name)
                outgoing = self._outgoing[name]
                if len(outgoing) == 1 and outgoing[0].source_index == 0:
                    line += f".to({self._format_target(outgoing[0])})"
                    name = outgoing[0].target
                else:
                    line += "".join(map(self._format_branch, outgoing))
                    pending += [connection.target for connection in reversed(outgoing)]
            yield line

    def _format_branch(self, connection: Connection) -> str:
        node_type, output, target = (
            self._nodes[connection.source]["type"],
            connection.source_index,
            self._format_target(connection),
        )
        if node_type == IF and self._outgoing[connection.source][-1].source_index < 2:
            return f".{'onFalse' if output else 'onTrue'}({target})"
        if node_type == SWITCH:
            return f".onCase({output}, {target})"
        return f"\n  .add({self._constants[connection.source]}.output({output}).to({target}))"

    def _iter_group_lines(self) -> Iterator[str]:
        by_id = {node.get("id"): _RawCode(self._constants[name]) for name, node in self._nodes.items()}
        for group in self._workflow.get("nodeGroups") or ():
            members = [by_id[member] for member in group["nodeIds"] if member in by_id]
            options = {key: group[key] for key in ("id", "description") if key in group}
            yield f".group({format_literal([group['name'], members, options])[1:-1]})"


def _format_sticky_note(node: Node) -> str | None:
    parameters = dict(node["parameters"])
    content = parameters.pop("content", None)
    options = {key: value for key, value in node.items() if key not in ("type", "typeVersion", "parameters")}
    has_only_supported_keys = options.keys() <= {"name", "id", "position"} and parameters.keys() <= {
        "color",
        "width",
        "height",
    }
    if (
        node["type"] == STICKY_NOTE
        and node["typeVersion"] == 1
        and isinstance(content, str)
        and has_only_supported_keys
    ):
        return f"sticky({format_literal(content)}, {format_literal(options | parameters)})"
    return None


def _format_credential(value: Any) -> Any:
    match value:
        case {"id": str(identifier), "name": str(name), **other_fields} if not other_fields:
            return _RawCode(f"newCredential({format_literal(name)}, {format_literal(identifier)})")
    return value


def _generate_constant_names(names: list[str]) -> Iterator[str]:
    use_counts: dict[str, int] = {}
    for name in names:
        ascii_name = unicodedata.normalize("NFKD", name[:200]).encode("ascii", "ignore").decode("ascii")
        first, *other_words = re.findall(r"[A-Za-z][A-Za-z0-9]*", ascii_name)[:4] or ["step"]
        constant = first.lower() + "".join(word.capitalize() for word in other_words)
        constant += "Node" if constant in _UNAVAILABLE_NAMES else ""
        use_counts[constant] = use_counts.get(constant, 0) + 1
        yield constant if use_counts[constant] == 1 else f"{constant}_{use_counts[constant]}"
