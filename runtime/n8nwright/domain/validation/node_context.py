"""Provide the context in which one node is validated, and create its findings."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from n8nwright.common.json_values import JsonObject, ParameterPath, format_path
from n8nwright.domain import javascript
from n8nwright.domain.node_catalog import ports
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.parameters import Field, ParameterValues, get_parameter_values
from n8nwright.domain.workflow.findings import Finding, Severity
from n8nwright.domain.workflow.model import MAIN, Node, Workflow

type Repair = Callable[[Workflow], None]


class NodeReference(NamedTuple):
    """A reference by name to another node, in an expression or in code."""

    path: ParameterPath
    name: str
    # Settings exist before the node runs. An item requires a path of connections from the node, and other data only
    # requires that the node has run.
    access: Literal["settings", "item", "data"]
    # Whether the code handles the case that the node has not run.
    is_guarded: bool
    # The location of the reference, if the JavaScript is more than a property chain.
    source: str = ""
    offset: int = 0


class NodeContext:
    """A node being validated. It has a description, values and ports only if `is_known` is true."""

    description: JsonObject
    values: ParameterValues

    def __init__(self, node: Node, index: int, catalog: Catalog, *, needs_warnings: bool = True) -> None:
        """Look up `node`, which is at `index` in its workflow, in `catalog`."""
        self.node = node
        self.index = index
        self.catalog = catalog
        self.needs_warnings = needs_warnings
        self.name: str = node["name"]
        self.type: str = node["type"]
        self.is_disabled = node.get("disabled") is True
        self.inputs: ports.PortsByType | None = None
        self.outputs: ports.PortsByType | None = None
        # The strings in active parameters, which `check_parameters` collects for the rules that run after it.
        self.texts: list[tuple[ParameterPath, str, Field]] = []
        self.references: list[NodeReference] = []
        self._trees: dict[str, javascript.Tree] = {}

        version = node.get("typeVersion")
        if isinstance(version, bool) or not isinstance(version, int | float):
            version = catalog.get_default_version(self.type) or 1
        self.version: float = version
        description = catalog.get_description(self.type, version)
        self.is_known = description is not None
        if description is not None:
            self.description = description
            self.values = get_parameter_values(
                description, {"typeVersion": version, "parameters": node.get("parameters")}
            )
            self.inputs = ports.get_node_inputs(description, self.values, version)
            self.outputs = ports.get_node_outputs(description, self.values, version)

    @property
    def is_trigger(self) -> bool:
        """Return whether the node is a trigger, judging by its type name if it is unknown."""
        if not self.is_known:
            return self.type.lower().endswith(("trigger", "webhook", ".start"))
        return "trigger" in self.description.get("group", ())

    @property
    def is_tool(self) -> bool:
        """Return whether the node has a tool output."""
        return ports.TOOL in (self.outputs or ())

    @property
    def is_subnode(self) -> bool:
        """Return whether the node has outputs, none of which is a main output."""
        return bool(self.outputs and MAIN not in self.outputs)

    def parse_program(self, source: str) -> javascript.Tree:
        """Return the syntax tree of the node's JavaScript program `source`, which several checks share."""
        if source not in self._trees:
            self._trees[source] = javascript.parse_source(source)
        return self._trees[source]

    def create_finding(
        self, severity: Severity, code: str, message: str, path: ParameterPath = (), repair: Repair | None = None
    ) -> Finding:
        """Create a finding for this node's parameter at `path`."""
        return Finding(code, severity, message, self.name, format_path(path) or None, repair=repair)

    def create_error(self, code: str, message: str, path: ParameterPath = (), repair: Repair | None = None) -> Finding:
        """Create a finding with severity `error`."""
        return self.create_finding("error", code, message, path, repair)

    def create_warning(
        self, code: str, message: str, path: ParameterPath = (), repair: Repair | None = None
    ) -> Finding:
        """Create a finding with severity `warning`."""
        return self.create_finding("warning", code, message, path, repair)

    def create_parameter_repair(self, path: ParameterPath, value: object) -> Repair:
        """Create a repair that sets the parameter at `path` to `value`."""
        return self.create_repair(("parameters", *path[:-1]), lambda container: container.__setitem__(path[-1], value))

    def create_repair(self, path: ParameterPath, mutate: Callable[[Any], object]) -> Repair:
        """Create a repair that calls `mutate` on the value at `path`, relative to the node."""
        index = self.index

        def apply_repair(workflow: Workflow) -> None:
            container = workflow["nodes"][index]
            for segment in path:
                container = container[segment]
            mutate(container)

        return apply_repair
