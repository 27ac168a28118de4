"""Select the trigger from which a real execution starts."""

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.triggers import INPUT_FIELDS, Trigger, list_triggers
from n8nwright.errors import N8nwrightError


def select_trigger(graph: Workflow, is_manual: bool, name: str | None, trigger_inputs: JsonObject) -> Trigger:
    """Return the trigger of `graph` that matches `name` and `trigger_inputs`. Raise if there is none."""
    trigger_types = {
        trigger_type
        for trigger_type, field in INPUT_FIELDS.items()
        if field in trigger_inputs or trigger_inputs.get("type") == trigger_type
    }
    trigger_types |= {"chat"} if "sessionId" in trigger_inputs else set()
    if len(trigger_types) > 1:
        raise N8nwrightError(
            f"inputs is for one trigger, but has parts for: {', '.join(sorted(trigger_types))}. Keep one."
        )
    usable = [
        trigger for trigger in list_triggers(graph) if trigger.kind != "mcp" and (is_manual or trigger.kind != "manual")
    ]
    if not usable:
        raise N8nwrightError(
            "This version has no enabled Webhook, Form, Chat or Schedule trigger, nor a Manual Trigger with "
            'executionMode "manual". test_workflow can start from any trigger, and inputs.toolCall runs a tool of an '
            "MCP server."
        )
    matches = [
        trigger
        for trigger in usable
        if name in {None, trigger.name} and (not trigger_types or trigger.kind in trigger_types)
    ]
    if not matches:
        names = [trigger.name for trigger in usable]
        problem = (
            f"'{name}' is not a trigger to start from.{format_suggestion(name, names)}"
            if name and name not in names
            else "The inputs fit no such trigger."
        )
        raise N8nwrightError(f"{problem} There is: {'; '.join(trigger.format_summary('') for trigger in usable)}.")
    method = trigger_inputs.get("webhookData", {}).get("method")
    return next((trigger for trigger in matches if method in trigger.methods), matches[0])


def get_url_blocking_reason(trigger: Trigger, has_login: bool) -> str | None:
    """Return why `trigger` cannot be started through its URL, or None if it can."""
    options = trigger.parameters.get("options") or {}
    if has_login and (options.get("ignoreBots") or options.get("ipWhitelist")):
        return f"'{trigger.name}' may reject requests from this server"
    if trigger.kind == "schedule":
        return "an API key cannot fire a schedule"
    if trigger.has_authentication:
        return f"'{trigger.name}' has its own authentication"
    if trigger.build_path() is None:
        return (
            f"'{trigger.name}' is a private chat"
            if trigger.kind == "chat"
            else f"the path of '{trigger.name}' is not plain text"
        )
    return None
