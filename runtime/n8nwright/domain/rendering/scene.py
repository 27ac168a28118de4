"""Build the scene of a workflow, a diff or an execution. All text in a scene is redacted."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from n8nwright import limits
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import count_items
from n8nwright.domain.diagnosis.failures import find_fatal_failure, iter_handled_failures
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.redaction import collect_execution_secrets, redact_secrets
from n8nwright.domain.workflow.diff import diff_workflows
from n8nwright.domain.workflow.model import STICKY_NOTE, Connection, Node, Workflow, iter_connections
from n8nwright.errors import LimitExceededError

type State = Literal["", "added", "changed", "removed", "succeeded", "failed", "handled", "unreached"]

STATE_LABELS: dict[State, str] = {
    "added": "added",
    "changed": "changed",
    "removed": "removed",
    "succeeded": "succeeded",
    "failed": "failed",
    "handled": "continued after an error",
    "unreached": "not reached",
}
# A connection to a port with a higher index is not drawn.
_MAX_PORT_COUNT = 1_000


@dataclass
class SceneNode:
    """A redacted node, with its state in a diff or an execution."""

    node: Node
    state: State = ""
    changes: list[JsonObject] = field(default_factory=list)
    error: str = ""
    run_count: int = 0
    item_count: int = 0
    # The number of items by main output index, over all runs.
    output_item_counts: Counter[int] = field(default_factory=Counter)

    @property
    def is_note(self) -> bool:
        """Return whether the node is a sticky note."""
        return bool(self.node["type"] == STICKY_NOTE)


@dataclass
class Scene:
    """The content of a picture. Nodes have generated keys, because a name can be a secret or occur twice in a diff."""

    title: str
    subtitle: str
    nodes: dict[str, SceneNode] = field(default_factory=dict)
    # The `source` and `target` of each connection are keys of `nodes`.
    connections: dict[Connection, State] = field(default_factory=dict)
    error: str = ""

    @property
    def summary(self) -> str:
        """Return the subtitle, followed by the number of nodes in each state that occurs."""
        counts = Counter(node.state for node in self.nodes.values())
        state_counts = [f"{counts[state]:,} {label}" for state, label in STATE_LABELS.items() if counts[state]]
        return " · ".join([self.subtitle, *state_counts])


def build_workflow_scene(workflow: Workflow, known_secrets: Collection[str] = ()) -> Scene:
    """Return the scene of `workflow`."""
    scene, _ = _build_base_scene(workflow, _collect_secrets(workflow, known_secrets))
    node_count = sum(not node.is_note for node in scene.nodes.values())
    scene.subtitle = format_quantity(node_count, "node")
    return scene


def build_diff_scene(before: Workflow, after: Workflow, subtitle: str, known_secrets: Collection[str] = ()) -> Scene:
    """Return the scene of `after` with the changes since `before`, including the removed nodes and connections."""
    secrets = _collect_secrets(after, _collect_secrets(before, known_secrets))
    diff = diff_workflows(before, after, secrets)
    scene, keys = _build_base_scene(after, secrets)
    scene.subtitle = subtitle
    for entry in diff.get("nodesAdded", ()):
        scene.nodes[keys[entry["name"]]].state = "added"
    renames = diff.get("nodesRenamed", ())
    name_changes = [{"node": rename["to"], "changes": [{"path": "name", **rename}]} for rename in renames]
    for entry in (*name_changes, *diff.get("nodesChanged", ())):
        node = scene.nodes[keys[entry["node"]]]
        node.state = "changed"
        node.changes += redact_secrets(entry["changes"], secrets)

    removed_names = {entry["name"] for entry in diff.get("nodesRemoved", ())}
    removed_nodes = [node for node in before["nodes"] if node["name"] in removed_names]
    previous_keys = keys | {rename["from"]: keys[rename["to"]] for rename in renames}
    previous_keys |= _add_nodes(scene, removed_nodes, secrets, "removed")
    previous_connections = _map_connections(before, previous_keys)
    for connection in scene.connections.keys() - previous_connections.keys():
        scene.connections[connection] = "added"
    for connection in previous_connections:
        scene.connections.setdefault(connection, "removed")
    return scene


def build_execution_scene(execution: JsonObject, known_secrets: Collection[str] = ()) -> Scene:
    """Return the scene of the workflow as `execution` ran it, with item counts and errors."""
    view = ExecutionView(execution)
    secrets = collect_execution_secrets(execution, known_secrets)
    scene, keys = _build_base_scene(view.workflow, secrets)
    scene.subtitle = f"Execution {execution['id']}: {execution['status']}"
    nodes = {name: scene.nodes[key] for name, key in keys.items() if not scene.nodes[key].is_note}
    for node in nodes.values():
        node.state = "unreached"
    for node_run in view.node_runs:
        if run_node := nodes.get(node_run.name):
            run_node.state = "succeeded"
            run_node.run_count += 1
            counts = Counter(dict(enumerate(map(len, node_run.list_outputs()))))
            run_node.output_item_counts.update(counts)
            run_node.item_count += counts.total() if counts else count_items([node_run.task])
    for failure in iter_handled_failures(view):
        if (handling_node := nodes.get(failure.node_name or "")) and not handling_node.error:
            handling_node.state, handling_node.error = "handled", redact_secrets(failure.message, secrets)
    if fatal_failure := find_fatal_failure(view):
        message = redact_secrets(fatal_failure.message, secrets)
        scene.error = message
        for name in (fatal_failure.node_run and fatal_failure.node_run.name, fatal_failure.node_name):
            if failed_node := nodes.get(name or ""):
                failed_node.state, failed_node.error = "failed", message
                scene.error = f"{failed_node.node['name']}: {message}"
    for connection in scene.connections:
        source = scene.nodes[connection.source]
        item_count = (
            source.output_item_counts[connection.source_index] if source.output_item_counts else source.item_count
        )
        scene.connections[connection] = "succeeded" if item_count else "unreached"
    return scene


def format_quantity(quantity: int, noun: str) -> str:
    """Return `quantity` followed by `noun`, in the plural unless `quantity` is 1."""
    return f"{quantity:,} {noun}{'s' * (quantity != 1)}"


def _collect_secrets(workflow: Workflow, known_secrets: Collection[str]) -> list[str]:
    """Return `known_secrets` and the secrets in the parameters of `workflow`, which a note or a name may repeat."""
    return collect_execution_secrets({"workflowData": workflow}, known_secrets)


def _build_base_scene(workflow: Workflow, secrets: Collection[str]) -> tuple[Scene, dict[str, str]]:
    """Return the scene of `workflow` without states, and the key of each node by its unredacted name."""
    if (node_count := len(workflow["nodes"])) > limits.MAX_NODES:
        raise LimitExceededError(
            f"The workflow has {node_count:,} nodes, and the limit is {limits.MAX_NODES:,}.", limit=limits.MAX_NODES
        )
    scene = Scene(redact_secrets(str(workflow.get("name") or "Workflow"), secrets), "")
    keys = _add_nodes(scene, workflow["nodes"], secrets, "")
    scene.connections = _map_connections(workflow, keys)
    return scene, keys


def _add_nodes(scene: Scene, nodes: list[Node], secrets: Collection[str], state: State) -> dict[str, str]:
    keys = {}
    for node, redacted_node in zip(nodes, redact_secrets({"nodes": nodes}, secrets)["nodes"], strict=True):
        key = keys[node["name"]] = str(len(scene.nodes))
        scene.nodes[key] = SceneNode(redacted_node, state)
    return keys


def _map_connections(workflow: Workflow, keys: dict[str, str]) -> dict[Connection, State]:
    port_indexes = range(_MAX_PORT_COUNT)
    return {
        connection._replace(source=keys[connection.source], target=keys[connection.target]): ""
        for connection in iter_connections(workflow)
        if connection.source in keys and connection.target in keys
        if connection.source_index in port_indexes and connection.target_index in port_indexes
    }
