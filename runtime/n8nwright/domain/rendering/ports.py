"""Name the ports of a node from its type and parameters, without a node catalog."""

from n8nwright.domain.workflow.model import Node
from n8nwright.domain.workflow.node_outputs import list_output_names

_SUBNODE_PORT_LABELS = {
    "ai_languageModel": "model",
    "ai_outputParser": "parser",
    "ai_textSplitter": "splitter",
    "ai_vectorStore": "store",
}


def get_subnode_port_label(connection_type: str) -> str:
    """Return the label of the input for sub-nodes of `connection_type`."""
    return _SUBNODE_PORT_LABELS.get(connection_type, connection_type.removeprefix("ai_"))


def list_output_labels(node: Node, connected_count: int) -> list[str]:
    """Return a label for each main output of `node`, of which there are at least `connected_count`.

    The label of an only output is empty.
    """
    labels = list_output_names(node)
    has_error_output = node.get("onError") == "continueErrorOutput"
    labels += map(str, range(len(labels), max(1, connected_count - has_error_output)))
    if labels == ["0"]:
        labels = ["success" if has_error_output else ""]
    return [*labels, "error"] if has_error_output else labels
