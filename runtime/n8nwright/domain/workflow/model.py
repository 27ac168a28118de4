"""Define workflows as n8n stores them: plain dicts, so that unknown fields survive every edit."""

from collections.abc import Iterator
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import get_json_size
from n8nwright.errors import N8nwrightError

type Workflow = JsonObject
type Node = JsonObject

# A workflow with more nodes is large whatever their parameters are.
_MAX_MEASURED_NODES = 60
MAIN = "main"
BASE = "n8n-nodes-base."
LANGCHAIN = "@n8n/n8n-nodes-langchain."
STICKY_NOTE = f"{BASE}stickyNote"
# The fields of a workflow that n8n versions.
VERSIONED_FIELDS = ("nodes", "connections", "nodeGroups")
# The keys that an item may have.
ITEM_KEYS = frozenset({"json", "binary", "pairedItem", "error", "index"})
# The keys that code may find on an item, including those that n8n adds.
READABLE_ITEM_KEYS = ITEM_KEYS | {"metadata", "evaluationData"}
# The keys of config.subnodes in SDK code, with the connection type of each.
CONNECTION_TYPE_BY_SUBNODE_KEY = {
    "model": "ai_languageModel",
    "memory": "ai_memory",
    "tools": "ai_tool",
    "outputParser": "ai_outputParser",
    "embedding": "ai_embedding",
    "embeddings": "ai_embedding",
    "vectorStore": "ai_vectorStore",
    "retriever": "ai_retriever",
    "documentLoader": "ai_document",
    "textSplitter": "ai_textSplitter",
    "reranker": "ai_reranker",
}
SUBNODE_KEY_BY_CONNECTION_TYPE = {
    connection_type: key for key, connection_type in reversed(CONNECTION_TYPE_BY_SUBNODE_KEY.items())
}


class Connection(NamedTuple):
    """A connection from an output of node `source` to an input of node `target`."""

    source: str
    target: str
    type: str = MAIN
    source_index: int = 0
    target_index: int = 0


def iter_connections(workflow: Workflow) -> Iterator[Connection]:
    """Yield every connection of `workflow`."""
    for source, outputs_by_type in (workflow.get("connections") or {}).items():
        for connection_type, outputs in (outputs_by_type or {}).items():
            for source_index, targets in enumerate(outputs or ()):
                for target in targets or ():
                    yield Connection(source, target["node"], connection_type, source_index, target.get("index", 0))


def insert_connection(connections: JsonObject, connection: Connection) -> None:
    """Add `connection` to a workflow's `connections` object, unless it is already present."""
    outputs = connections.setdefault(connection.source, {}).setdefault(connection.type, [])
    outputs.extend([] for _ in range(connection.source_index + 1 - len(outputs)))
    targets = outputs[connection.source_index] = outputs[connection.source_index] or []
    target = {"node": connection.target, "type": connection.type, "index": connection.target_index}
    if target not in targets:
        targets.append(target)


def index_nodes_by_name(workflow: Workflow) -> dict[str, Node]:
    """Return the nodes of `workflow` by name."""
    return {node["name"]: node for node in workflow["nodes"]}


def iter_credential_ids(node: Node) -> Iterator[tuple[str, str]]:
    """Yield the type and ID of each credential that `node` references by ID."""
    for credential_type, reference in (node.get("credentials") or {}).items():
        if isinstance(reference, dict) and reference.get("id"):
            yield credential_type, str(reference["id"])


def list_caller_ids(workflow: Workflow) -> list[str]:
    """Return the IDs of the workflows that may call `workflow` under the `callerPolicy` "workflowsFromAList"."""
    caller_ids = (workflow.get("settings") or {}).get("callerIds")
    return [caller_id.strip() for caller_id in str(caller_ids or "").split(",")]


def get_published_version(workflow: Workflow) -> Workflow | None:
    """Return `workflow` with its published graph, or None if it is unpublished."""
    version = workflow.get("activeVersion")
    return replace_graph(workflow, version) if version else None


def replace_graph(workflow: Workflow, version: JsonObject) -> Workflow:
    """Return a copy of `workflow` with the graph and version ID of `version`."""
    return {
        **workflow,
        **{key: version[key] for key in ("versionId", *VERSIONED_FIELDS) if key in version},
    }


def has_same_graph(first: Workflow, second: Workflow) -> bool:
    """Return whether `first` and `second` have equal nodes and connections."""
    return bool((first["nodes"], first["connections"]) == (second["nodes"], second["connections"]))


def require_unarchived(workflow: Workflow) -> None:
    """Raise if `workflow` is archived."""
    if workflow.get("isArchived"):
        raise N8nwrightError(f"Workflow {workflow['id']} is archived. The user can unarchive it in n8n.")


def get_project_id(workflow: Workflow) -> str | None:
    """Return the ID of the project that owns `workflow`, or None if the response omits it."""
    owner_ids = (share["projectId"] for share in workflow.get("shared") or () if share["role"] == "workflow:owner")
    return next(owner_ids, (workflow.get("homeProject") or {}).get("id"))


def estimate_size(workflow: Workflow) -> int:
    """Return the approximate size of `workflow` in bytes, for `run_in_thread_if_large`."""
    return max(500 * len(workflow["nodes"]), get_json_size(workflow["nodes"][:_MAX_MEASURED_NODES]))


def is_available_in_mcp(workflow: Workflow) -> bool:
    """Return whether `workflow` has "Available in MCP" turned on."""
    return (workflow.get("settings") or {}).get("availableInMCP") is True
