"""Classify trigger nodes by what n8n does with them on a publish, using type names instead of a catalog."""

from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node, Workflow

_TYPES_WITHOUT_SUFFIX = {f"{BASE}{name}" for name in ("webhook", "cron", "interval", "emailReadImap")}
# Publishing starts none of these.
_IDLE_TYPES = {
    f"{LANGCHAIN}manualChatTrigger",
    *(f"{BASE}{name}Trigger" for name in ("manual", "executeWorkflow", "error", "evaluation")),
}
# These register a route, a timer or a listener inside n8n, and contact no other service.
_INTERNAL_TYPES = {
    *(f"{LANGCHAIN}{name}Trigger" for name in ("chat", "mcp")),
    *(f"{BASE}{name}Trigger" for name in ("form", "schedule", "n8n", "workflow")),
    *(f"{BASE}{name}" for name in ("webhook", "cron", "interval")),
}
# These open the same connection on start as the test of their credential does.
PERSISTENT_CONNECTION_TYPES = {
    f"{BASE}emailReadImap",
    *(f"{BASE}{name}Trigger" for name in ("amqp", "kafka", "mqtt", "postgres", "rabbitmq", "redis")),
}


def list_started_triggers(workflow: Workflow) -> list[Node]:
    """Return the enabled trigger nodes that n8n starts when it publishes the workflow."""
    return [
        node
        for node in workflow["nodes"]
        if (node["type"].lower().endswith("trigger") or node["type"] in _TYPES_WITHOUT_SUFFIX)
        and node["type"] not in _IDLE_TYPES
        and not node.get("disabled")
    ]


def list_external_triggers(workflow: Workflow) -> list[Node]:
    """Return the started triggers that connect to, poll or register with a service outside n8n."""
    return [node for node in list_started_triggers(workflow) if node["type"] not in _INTERNAL_TYPES]
