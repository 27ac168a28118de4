"""Hold the state of a workflow while a batch of operations is applied to it."""

from collections.abc import Collection

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import restore_secrets
from n8nwright.domain.redaction.markers import create_marker_factory
from n8nwright.domain.redaction.values import find_secrets, mask_secrets
from n8nwright.domain.workflow.expressions import iter_parameter_references
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Node, Workflow
from n8nwright.errors import N8nwrightError


class EditBatch:
    """A workflow being edited, with the bookkeeping of one batch of operations.

    Operations may mutate the workflow's top-level keys, its node list and the keys of `connections`. Deeper values are
    shared with the caller's workflow, so they are replaced and never mutated.
    """

    def __init__(self, workflow: Workflow, known_secrets: Collection[str], catalog: Catalog | None = None) -> None:
        """Start a batch on a shallow copy of `workflow`."""
        self.nodes: list[Node] = list(workflow.get("nodes") or ())
        self.connections: JsonObject = dict(workflow.get("connections") or {})
        self.workflow: Workflow = {**workflow, "nodes": self.nodes, "connections": self.connections}
        self.known_secrets = known_secrets
        self.catalog = catalog
        # Sentences for the reply.
        self.notes: list[str] = []
        # The IDs of the node groups whose members an operation has set.
        self.regrouped_ids: set[str] = set()
        # The next three attributes are updated when a node is renamed.
        self.original_names: dict[str, str] = {node["name"]: node["name"] for node in self.nodes}
        self.findings: list[Finding] = []
        self.detached_from: dict[str, str] = {}
        self.removed: set[str] = set()
        # True to add, False to remove.
        self.tags: dict[str, bool] = {}
        # By the `id()` of a node. The entry holds the node, so that no other object can have that ID.
        self._referenced_names: dict[int, tuple[Node, set[str]]] = {}

    def get_referenced_names(self, node: Node) -> set[str]:
        """Return the names of the nodes that `node` references. It is parsed once, until an operation replaces it."""
        if id(node) not in self._referenced_names:
            names = {reference.name for _, reference in iter_parameter_references(node)}
            self._referenced_names[id(node)] = node, names
        return self._referenced_names[id(node)][1]

    def get_node_index(self, name: str) -> int:
        """Return the index of the node named `name`, or raise an error if there is none."""
        # If a name is duplicated, n8n runs the last node with that name.
        for index in reversed(range(len(self.nodes))):
            if self.nodes[index]["name"] == name:
                return index
        name_for_id = next((node["name"] for node in self.nodes if node.get("id") == name), None)
        hint = (
            f" That is the id of '{name_for_id}': use its name."
            if name_for_id
            else format_suggestion(name, self.list_node_names())
        )
        raise N8nwrightError(f"there is no node named '{name}'.{hint or ' The outline view lists the names.'}")

    def get_node(self, name: str) -> Node:
        """Return the node named `name`, or raise an error if there is none."""
        return self.nodes[self.get_node_index(name)]

    def list_node_names(self) -> list[str]:
        """Return the current names of all nodes."""
        return [node["name"] for node in self.nodes]

    def update_node(self, name: str, /, **fields: object) -> None:
        """Replace the node named `name` with a copy that has `fields` set."""
        index = self.get_node_index(name)
        self.nodes[index] = {**self.nodes[index], **fields}

    # Parameters are edited in redacted form, so that no operation can find, move or expose a secret. Every marker has
    # an ID here, so that it identifies its secret however an operation changes the surrounding text.

    def get_redacted_parameters(self, node: Node) -> JsonObject:
        """Return the parameters of `node` with each secret replaced by a marker that has an ID."""
        parameters = node.get("parameters") or {}
        create_marker = create_marker_factory(self.known_secrets, self.workflow.get("id"))
        return mask_secrets(parameters, find_secrets(parameters, self.known_secrets), create_marker)

    def restore_node_secrets(self, edited: JsonObject, node: Node) -> JsonObject:
        """Return the parameters `edited` with the secrets of `node` in place of their markers."""
        return restore_secrets(edited, node.get("parameters") or {}, self.known_secrets, self.workflow.get("id"))
