"""Define the input and the result of a migration, and the checks that several migrations share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from n8nwright.common.json_values import JsonObject, iter_strings
from n8nwright.domain.migrations.graph import MigrationGraph
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import Node


class ManualUpgradeError(Exception):
    """No rewrite of the node has the same behavior. `reason` names the manual decision."""

    def __init__(self, reason: str, *, has_replacement: bool = False) -> None:
        """Store `reason`, which is also the message, and whether accepting it would allow a rewrite."""
        super().__init__(reason)
        self.reason = reason
        self.has_replacement = has_replacement


@dataclass(frozen=True, slots=True)
class Replacement:
    """The type, version and parameters that replace those of a node."""

    type: str
    version: float
    parameters: JsonObject
    # A difference from the old node that remains, as full sentences.
    note: str = ""
    # Other fields to set on the node, such as `executeOnce`.
    node_fields: Mapping[str, object] = field(default_factory=dict)
    # What the rewrite preserves, as a short phrase that saves reading the new node.
    summary: str = ""


class OldNode:
    """A node to migrate, in its workflow. A migration must not mutate it."""

    def __init__(self, node: Node, graph: MigrationGraph) -> None:
        """Wrap `node`, which is in `graph`."""
        self.node = node
        self.graph = graph
        self.name: str = node["name"]
        self.version: float = node.get("typeVersion", 1)
        self.parameters: JsonObject = node.get("parameters") or {}
        self.options: JsonObject = self.parameters.get("options") or {}
        # For each difference that the workflow may depend on, a sentence that says what it affects.
        self.impacts_by_difference: dict[str, str] = {}

    def select_parameters(self, *names: str) -> JsonObject:
        """Return those of the parameters `names` that the node sets."""
        return {name: self.parameters[name] for name in names if name in self.parameters}

    def get_literal[Value](self, name: str, default: Value) -> Value:
        """Return the parameter `name` or `default`. Raise `ManualUpgradeError` if it contains an expression."""
        value: Value = self.parameters.get(name, default)
        if any(is_expression(text) for _, text in iter_strings(value)):
            raise ManualUpgradeError(f"`{name}` has an expression, and the rewrite depends on its value.")
        return value

    def check_error_handling(self, difference: str) -> None:
        """Record `difference`, which concerns the node's errors, if the workflow handles them."""
        if self.node.get("continueOnFail") or self.node.get("onError", "stopWorkflow") != "stopWorkflow":
            self.impacts_by_difference[difference] = "That affects its onError handling."

    def check_readers(self, difference: str, field_pattern: str | None = None) -> None:
        """Record `difference` if another node may depend on it. See `MigrationGraph.find_reader`."""
        if reader := self.graph.find_reader(self.name, field_pattern):
            user = "the workflow's caller" if reader == self.name else f"'{reader}'"
            self.impacts_by_difference[difference] = f"That may affect {user}."


type Migration = Callable[[OldNode], Replacement]
