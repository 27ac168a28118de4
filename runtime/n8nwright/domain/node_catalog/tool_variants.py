"""Derive the tool variants of a node, which an AI agent can call.

n8n generates them at startup, so its npm packages do not contain them.
"""

from collections.abc import Iterator

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import LANGCHAIN

TOOL_SUFFIX = "Tool"
APPROVAL_TOOL_SUFFIX = "HitlTool"
SEND_AND_WAIT = "sendAndWait"


def iter_tool_variants(node: JsonObject) -> Iterator[JsonObject]:
    """Yield the descriptions of the tool and approval-tool variants that the description `node` supports."""
    if node.get("usableAsTool"):
        yield _build_tool_variant(node)
    wait_properties = [prop for prop in node["properties"] if prop["name"] == "operation" and _can_wait(prop)]
    if wait_properties and node.get("webhooks") and not node["name"].endswith(TOOL_SUFFIX):
        resources = [name for prop in wait_properties for name in _get_show_values(prop, "resource")]
        yield _build_approval_variant(node, resources[0] if resources else None)


def _build_tool_variant(node: JsonObject) -> JsonObject:
    """Return `node` without main inputs and outputs, and with a description parameter for the model."""
    tool = dict(node)
    usable_as_tool = tool.pop("usableAsTool")
    if isinstance(usable_as_tool, dict):
        tool |= usable_as_tool.get("replacements", {})
    names = {prop["name"] for prop in tool["properties"]}
    added_properties: list[JsonObject] = []
    if "toolDescription" not in names:
        description_property = _build_property("toolDescription", "Description", "string", tool["description"]) | {
            "required": True,
        }
        added_properties = [description_property]
        if names & {"resource", "operation"}:
            description_type_property = _build_property("descriptionType", "Tool Description", "options", "auto") | {
                "noDataExpression": True,
                "options": [{"name": "Automatic", "value": "auto"}, {"name": "Manual", "value": "manual"}],
            }
            added_properties = [
                description_type_property,
                description_property | {"displayOptions": {"show": {"descriptionType": ["manual"]}}},
            ]
    return tool | {
        "name": tool["name"] + TOOL_SUFFIX,
        "displayName": f"{tool['displayName']} Tool",
        "inputs": [],
        "outputs": ["ai_tool"],
        "properties": added_properties + tool["properties"],
    }


def _build_approval_variant(node: JsonObject, resource: str | None) -> JsonObject:
    """Return the variant of `node` that connects an agent to its tools and asks a person to approve each call."""
    fixed_values = {"resource": resource, "operation": SEND_AND_WAIT, "responseType": "approval"}
    message_property = _build_property(
        "message", "Message", "string", "=Allow {{ $tool.name }} with {{ $tool.parameters }}?"
    ) | {
        "required": True,
        "description": "What the reviewer reads. It can use $tool.name and $tool.parameters",
    }
    properties = [message_property]
    for prop in node["properties"]:
        if prop["name"] not in {*fixed_values, "message"}:
            properties.append(prop)
        elif value := fixed_values.get(prop["name"]):
            properties.append(_build_property(prop["name"], prop["displayName"], "hidden", value))
    return node | {
        "name": node["name"] + APPROVAL_TOOL_SUFFIX,
        "description": "Asks a person before an agent may use the tools connected to it",
        "inputs": [{"displayName": "Tool", "type": "ai_tool", "required": True}],
        "outputs": [{"type": "ai_tool", "filter": {"nodes": [f"{LANGCHAIN}agent", f"{LANGCHAIN}agentTool"]}}],
        "properties": properties,
    }


def _build_property(name: str, label: str, property_type: str, default: str) -> JsonObject:
    return {"displayName": label, "name": name, "type": property_type, "default": default}


def _can_wait(operation: JsonObject) -> bool:
    return any(option.get("value") == SEND_AND_WAIT for option in operation.get("options", ()))


def _get_show_values(prop: JsonObject, name: str) -> list[str]:
    return list(prop.get("displayOptions", {}).get("show", {}).get(name, ()))
