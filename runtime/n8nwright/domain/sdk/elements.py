"""Define the values that SDK functions return: nodes, chains, branches, ports and workflows."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.sdk.values import UNDEFINED, SdkValue
from n8nwright.domain.workflow.model import BASE

IF = f"{BASE}if"
SWITCH = f"{BASE}switch"
LOOP = f"{BASE}splitInBatches"
# Sentinel for a node's error output, whose index depends on the node's parameters.
ERROR_OUTPUT = -1
# Limited because a name is repeated in connections and findings.
MAX_NAME_LENGTH = 1000
type NodeRole = Literal["node", "trigger", "subnode", "sticky", "loop"]


class PendingConnection(NamedTuple):
    """A main connection between two node values, before their final names are known."""

    source: NodeValue
    output: int
    target: NodeValue
    input: int


@dataclass(eq=False, slots=True)
class GraphElement(SdkValue):
    """The base class of the values that can be added to a workflow."""

    # The elements that are added to a workflow together with this one.
    dependencies: list[GraphElement] = field(default_factory=list, kw_only=True)
    connections: list[PendingConnection] = field(default_factory=list, kw_only=True)


@dataclass(eq=False, slots=True)
class NodeValue(GraphElement):
    """A node as the program declared it."""

    type: str
    version: int | float
    name: str
    config: JsonObject
    offset: int
    role: NodeRole = "node"
    anchors: list[NodeValue] = field(default_factory=list)

    def get_description(self) -> str:
        """Return a phrase that identifies the node in a message."""
        return f"the node '{self.name}'"

    def read_property(self, key: str) -> Any:
        """Return the JavaScript property `key`, or `UNDEFINED`."""
        fields = {"name": self.name, "type": self.type, "version": str(self.version), "config": self.config}
        return self.config.get("id", UNDEFINED) if key == "id" else fields.get(key, UNDEFINED)


@dataclass(eq=False, slots=True)
class Chain(GraphElement):
    """The result of `a.to(b)`: connections enter at `head` and continue from `tail`."""

    head: NodeValue
    tail: NodeValue | Branches
    # Whether `tail` is the last of several targets.
    fans_out: bool = False

    def get_description(self) -> str:
        """Return a phrase that identifies the chain in a message."""
        return f"the chain from '{self.head.name}'"

    def read_property(self, key: str) -> Any:
        """Return `head`, `tail`, or the tail's JavaScript property `key`."""
        return {"head": self.head, "tail": self.tail}.get(key) or self.tail.read_property(key)


class Branch(NamedTuple):
    """The targets of one output, with the name and source offset of the method that set them."""

    targets: list[GraphElement | Port]
    method: str
    offset: int


@dataclass(eq=False, slots=True)
class Branches(GraphElement):
    """An IF, Switch or loop node with the targets of each output.

    The connections belong to this value, not to the node.
    """

    node_value: NodeValue
    head: NodeValue
    outputs: dict[int, Branch] = field(default_factory=dict)

    def get_description(self) -> str:
        """Return a phrase that identifies the branches in a message."""
        return f"the branches of '{self.node_value.name}'"

    def read_property(self, key: str) -> Any:
        """Return the branching node if `key` names it, otherwise `UNDEFINED`."""
        return self.node_value if key in ("ifNode", "switchNode", "sibNode") else UNDEFINED


@dataclass(eq=False, slots=True)
class Port(SdkValue):
    """One input or output of a node, as `.input()` and `.output()` return it."""

    node_value: NodeValue
    side: Literal["input", "output"]
    index: int

    def get_description(self) -> str:
        """Return a phrase that identifies the port in a message."""
        return f"{self.side} {self.index} of '{self.node_value.name}'"


class Group(NamedTuple):
    """The arguments and source offset of a `.group()` call."""

    name: str
    members: list[NodeValue]
    options: JsonObject
    offset: int


@dataclass(eq=False, slots=True)
class WorkflowValue(GraphElement):
    """The result of `workflow()`."""

    name: str
    settings: JsonObject
    offset: int
    groups: list[Group] = field(default_factory=list)
    # The node and output from which the next .to() connects.
    cursor: NodeValue | None = None
    cursor_output: int = 0
    # The node name and message to report if a .to() follows, because that call would be misleading.
    pending_warning: tuple[str, str] | None = None

    def get_description(self) -> str:
        """Return a phrase that identifies the workflow in a message."""
        return "the workflow"

    def read_property(self, key: str) -> Any:
        """Return the JavaScript property `key`, or `UNDEFINED`."""
        return self.name if key == "name" else UNDEFINED


@dataclass(eq=False, slots=True)
class Credential(SdkValue):
    """The result of `newCredential()`."""

    name: str
    id: str | None

    def get_description(self) -> str:
        """Return a phrase that identifies the credential in a message."""
        return "newCredential()"

    def read_property(self, key: str) -> Any:
        """Return the JavaScript property `key`, or `UNDEFINED`."""
        return {"name": self.name, "id": self.id}.get(key) or UNDEFINED


def get_entry_point(target: GraphElement | Port) -> tuple[NodeValue, int]:
    """Return the node and the input index at which a connection to `target` arrives."""
    if isinstance(target, Port):
        return target.node_value, target.index
    assert isinstance(target, NodeValue | Chain | Branches)
    return (target if isinstance(target, NodeValue) else target.head), 0


def get_element(target: GraphElement | Port) -> GraphElement:
    """Return the node of `target` if it is a port, otherwise `target` itself."""
    return target.node_value if isinstance(target, Port) else target


def get_tail(target: GraphElement | Port) -> NodeValue | Branches:
    """Return the node or branches from which `target` continues."""
    element = get_element(target)
    assert isinstance(element, NodeValue | Chain | Branches)
    return element.tail if isinstance(element, Chain) else element


def get_last_node(target: GraphElement | Port) -> NodeValue:
    """Return the node from which `target` continues."""
    tail = get_tail(target)
    return tail.node_value if isinstance(tail, Branches) else tail
