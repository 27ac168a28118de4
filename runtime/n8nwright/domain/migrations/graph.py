"""Estimate from a workflow's graph which nodes would notice a change in another node's items."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from n8nwright.common.json_values import iter_strings
from n8nwright.domain.workflow.expressions import get_code_language, iter_parameter_references
from n8nwright.domain.workflow.model import BASE, MAIN, Connection, Node, Workflow, iter_connections


def _build_type_set(short_names: str) -> frozenset[str]:
    return frozenset(BASE + name for name in short_names.split())


_CODE_TYPES = _build_type_set("aiTransform code function functionItem")
# These output their input items, possibly with more fields.
_FORWARDING_TYPES = _build_type_set(
    "compression crypto dateTime editImage executionData filter if limit markdown merge noOp readBinaryFile "
    "readWriteFile renameKeys sort splitInBatches switch wait writeBinaryFile"
)
# These can use every field of an item without an expression.
_WHOLE_ITEM_TYPES = _build_type_set(
    "aggregate compareDatasets convertToFile executeWorkflow html itemLists moveBinaryData removeDuplicates "
    "respondToWebhook splitOut spreadsheetFile summarize xml"
)
# These write every field of an item with some operations, in some versions by default.
_WRITER_TYPES = _build_type_set(
    "airtable amqp baserow crateDb googleBigQuery googleSheets kafka microsoftExcel microsoftSql mongoDb mqtt mySql "
    "nocoDb postgres questDb rabbitmq snowflake supabase timescaleDb"
)
_MESSAGE_TYPES = _build_type_set("amqp kafka mqtt rabbitmq")
_WRITE_OPERATIONS = {"append", "appendOrUpdate", "create", "insert", "update", "upsert"}
_INSERTING_TYPES = _build_type_set("crateDb googleBigQuery microsoftSql mySql postgres questDb snowflake timescaleDb")
_BINARY_FREE_TYPES = _build_type_set("cron executeCommand interval manualTrigger scheduleTrigger set") | _CODE_TYPES
_BINARY_CREATING_TYPES = _build_type_set("compression editImage readBinaryFile readWriteFile wait")
_INPUT_ACCESS = re.compile(r"\$(?:json|input|data|item|items|binary)\b")
_CODE_INPUT_ACCESS = re.compile(rf"{_INPUT_ACCESS.pattern}|\b_?(?:items?)\b|\b_(?:input|json)\b")
_WHOLE_ITEM_ACCESS = re.compile(r"[$.]json\b(?!\s*(?:\??\.\w+\b(?!\()|\[\s*['\"]))|\.all\(\)|^autoMap")
_PARAMETER_ACCESS = r"""(?:\??\.(\w+)|\[['"](\w+)['"]\])?"""
_OWN_PARAMETER = re.compile(rf"\$parameter\b{_PARAMETER_ACCESS}")
_REFERENCED_PARAMETER = re.compile(rf"[])]?\.(?:parameter|params)\b{_PARAMETER_ACCESS}")


class MigrationGraph:
    """The nodes and connections of a workflow before its upgrade."""

    def __init__(self, workflow: Workflow) -> None:
        """Index the nodes and connections of `workflow`."""
        self.nodes = {node["name"]: node for node in workflow["nodes"] if "name" in node}
        self.incoming: defaultdict[str, list[Connection]] = defaultdict(list)
        self._targets: defaultdict[str, list[str]] = defaultdict(list)
        self._parents: defaultdict[str, list[str]] = defaultdict(list)
        for connection in iter_connections(workflow):
            if connection.source in self.nodes and connection.target in self.nodes:
                self.incoming[connection.target].append(connection)
                targets = self._targets if connection.type == MAIN else self._parents
                targets[connection.source].append(connection.target)

    def list_sources(self, name: str, connection_type: str = MAIN) -> list[Node]:
        """Return the nodes that are connected to an input of `connection_type` of the node `name`."""
        return [self.nodes[entry.source] for entry in self.incoming[name] if entry.type == connection_type]

    def list_targets(self, name: str) -> list[Node]:
        """Return the nodes that are connected to a main output of the node `name`."""
        return [self.nodes[target] for target in self._targets[name]]

    def list_parents(self, name: str) -> list[Node]:
        """Return the nodes that have the node `name` as a sub-node."""
        return [self.nodes[parent] for parent in self._parents[name]]

    def iter_ancestors(self, name: str, *, is_main: bool) -> Iterator[Node]:
        """Yield the nodes upstream of the node `name` if `is_main` is true, and otherwise all its nested sub-nodes."""
        pending, visited = [name], {name}
        while pending:
            for entry in self.incoming[pending.pop()]:
                if (entry.type == MAIN) == is_main and entry.source not in visited:
                    visited.add(entry.source)
                    pending.append(entry.source)
                    yield self.nodes[entry.source]

    def find_reader(self, name: str, field_pattern: str | None = None) -> str | None:
        """Return the name of a node that uses the whole JSON of the items of node `name`, or None.

        A node also counts if it accesses its input with a text that matches `field_pattern`, and so does a last node
        whose output the workflow returns.
        """
        pending, visited = [name], {name}
        while pending:
            current = pending.pop()
            if field_pattern and not self._targets[current] and self._returns_output:
                return current
            for reader, text in self._references[current]:
                if _WHOLE_ITEM_ACCESS.search(text) or (field_pattern and re.search(field_pattern, text)):
                    return reader
            for target in self._targets[current]:
                if target not in visited:
                    visited.add(target)
                    if self._reads_input(self.nodes[target], field_pattern):
                        return target
                    if _forwards_items(self.nodes[target]):
                        pending.append(target)
        return None

    def iter_parameter_readers(self, name: str) -> Iterator[tuple[str, str | None]]:
        """Yield each node that reads a parameter of the node `name`, with the parameter's name if it is literal."""
        for reader, text in self._references[name]:
            if match := _REFERENCED_PARAMETER.match(text):
                yield reader, match[1] or match[2]
        for _, text in iter_strings(self.nodes[name].get("parameters")):
            yield from ((name, match[1] or match[2]) for match in _OWN_PARAMETER.finditer(text))

    def may_receive_binary(self, name: str) -> bool:
        """Return whether an input item of the node `name` may have a file."""
        pending, visited = [name], {name}
        while pending:
            for source in self.list_sources(pending.pop()):
                if source["name"] in visited:
                    continue
                visited.add(source["name"])
                is_forwarding = _forwards_items(source)
                if (
                    source["type"] in _BINARY_CREATING_TYPES
                    or not (is_forwarding or source["type"] in _BINARY_FREE_TYPES)
                    or "binary" in str(source.get("parameters")).lower()
                ):
                    return True
                if is_forwarding:
                    pending.append(source["name"])
        return False

    def _reads_input(self, node: Node, field_pattern: str | None) -> bool:
        if node.get("disabled"):
            return False
        if node["type"] in _WHOLE_ITEM_TYPES or _writes_all_fields(node):
            return not _reads_only_file(node)
        for member in (node, *self.iter_ancestors(node["name"], is_main=False)):
            for path, text in iter_strings(member.get("parameters")):
                # Code that accesses whole items nearly always returns them, which `_forwards_items` covers.
                is_code = get_code_language(member, path) is not None
                is_access = (_CODE_INPUT_ACCESS if is_code else _INPUT_ACCESS).search(text)
                if text.startswith("autoMap") or (is_access and not is_code and _WHOLE_ITEM_ACCESS.search(text)):
                    return True
                if is_access and field_pattern and re.search(field_pattern, text):
                    return True
        return False

    @cached_property
    def _references(self) -> defaultdict[str, list[tuple[str, str]]]:
        """Return, by node name, each node that refers to it, with the text that follows the reference on its line."""
        references = defaultdict(list)
        for node in self.nodes.values():
            texts = dict(iter_strings(node.get("parameters")))
            for path, reference in iter_parameter_references(node):
                suffix = texts[path][reference.end : reference.end + 200].partition("\n")[0]
                references[reference.name].append((node["name"], suffix))
        return references

    @cached_property
    def _returns_output(self) -> bool:
        return any(
            node["type"] == f"{BASE}executeWorkflowTrigger"
            or (node.get("parameters") or {}).get("responseMode") == "lastNode"
            for node in self.nodes.values()
        )


def _forwards_items(node: Node) -> bool:
    parameters = node.get("parameters") or {}
    if node.get("disabled") or node["type"] in _FORWARDING_TYPES:
        return True
    if node["type"] == f"{BASE}set":
        if node["typeVersion"] < 3:
            return not parameters.get("keepOnlySet")
        if node["typeVersion"] < 3.3:
            return parameters.get("include") != "none"
        return bool(parameters.get("includeOtherFields"))
    if node["type"] in _CODE_TYPES:
        # The default code of these nodes returns the input items.
        code = [text for path, text in iter_strings(parameters) if get_code_language(node, path)]
        return not code or any(map(_CODE_INPUT_ACCESS.search, code))
    return False


def _writes_all_fields(node: Node) -> bool:
    parameters = node.get("parameters") or {}
    if node["type"] not in _WRITER_TYPES or "defineBelow" in str(parameters):
        return False
    default_operation = "insert" if node["type"] in _INSERTING_TYPES else None
    return node["type"] in _MESSAGE_TYPES or parameters.get("operation", default_operation) in _WRITE_OPERATIONS


def _reads_only_file(node: Node) -> bool:
    operation = (node.get("parameters") or {}).get("operation", "fromFile")
    return node["type"] == f"{BASE}spreadsheetFile" and bool(operation == "fromFile")
