"""Compute the output of triggers and forms."""

import re

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.json_shapes import get_shape_of_type
from n8nwright.domain.data_flow.node_source import get_literal
from n8nwright.domain.data_flow.outputs.registry import NodeInputs, create_item, output_rule
from n8nwright.domain.data_flow.shapes import EMPTY_OBJECT, OPEN_OBJECT, STRING, UNKNOWN, UNKNOWN_ITEM, ItemShape
from n8nwright.domain.validation.mcp_tool_schemas import get_json_type, parse_json_parameter
from n8nwright.domain.workflow.model import BASE, LANGCHAIN

_SCHEDULE_FIELDS = (
    *("timestamp", "Readable date", "Readable time", "Day of week", "Year", "Month", "Day of month"),
    *("Hour", "Minute", "Second", "Timezone"),
)
# The fields of the Telegram Bot API's Update object, besides `update_id` and `message`.
_TELEGRAM_UPDATES = (
    "message edited_message channel_post edited_channel_post callback_query inline_query chosen_inline_result poll "
    "poll_answer pre_checkout_query shipping_query my_chat_member chat_member chat_join_request message_reaction "
    "message_reaction_count business_connection business_message edited_business_message deleted_business_messages "
    "purchased_paid_media chat_boost removed_chat_boost"
)
_SHAPE_BY_FORM_FIELD_TYPE = {
    "number": shapes.NUMBER,
    **dict.fromkeys(("text", "textarea", "email", "password", "date"), STRING),
}


@output_rule(BASE, "webhook")
def infer_webhook(inputs: NodeInputs) -> ItemShape:
    """Return the envelope of a request. Any request may carry files."""
    fields = {"headers": OPEN_OBJECT, "params": OPEN_OBJECT, "query": OPEN_OBJECT, "body": UNKNOWN}
    item = create_item({**fields, "webhookUrl": STRING, "executionMode": STRING}, "body jwtPayload user")
    return ItemShape(item.json)


@output_rule(BASE, "scheduleTrigger")
def infer_schedule(inputs: NodeInputs) -> ItemShape:
    """Return the parts of the current time."""
    return create_item(dict.fromkeys(_SCHEDULE_FIELDS, STRING))


@output_rule(BASE, "manualTrigger")
def infer_manual_trigger(inputs: NodeInputs) -> ItemShape:
    """Return an unknown item, because a test may pin any data to the trigger."""
    return UNKNOWN_ITEM


@output_rule(BASE, "errorTrigger")
def infer_error_trigger(inputs: NodeInputs) -> ItemShape:
    """Return the failed workflow, with either its execution or its trigger's error."""
    return create_item({"workflow": OPEN_OBJECT}, "execution trigger")


@output_rule(BASE, "telegramTrigger")
def infer_telegram_trigger(inputs: NodeInputs) -> ItemShape:
    """Return a Telegram update."""
    return ItemShape(create_item({"update_id": shapes.NUMBER}, _TELEGRAM_UPDATES).json)


@output_rule(LANGCHAIN, "chatTrigger")
def infer_chat_trigger(inputs: NodeInputs) -> ItemShape:
    """Return a chat message. The item is the request's body, so a public chat's own client may add fields."""
    json = create_item(dict.fromkeys(("sessionId", "action", "chatInput"), STRING), "files metadata user").json
    return ItemShape(shapes.open_shape(json) if inputs.node.get_parameter("public") else json)


@output_rule(BASE, "executeWorkflowTrigger")
def infer_subworkflow_trigger(inputs: NodeInputs) -> ItemShape:
    """Return the declared inputs. n8n drops all other fields of the caller's items."""
    input_source = inputs.node.get_parameter("inputSource")
    if input_source == "jsonExample":
        example = parse_json_parameter(inputs.node.get_parameter("jsonExample"))
        types = {name: get_json_type(value) for name, value in example.items()}
    else:
        entries = inputs.node.list_entries("workflowInputs.values") if input_source == "workflowInputs" else None
        types = {str(entry["name"]): str(entry.get("type")) for entry in entries or () if entry.get("name")}
    fields = {name: get_shape_of_type(type_name) for name, type_name in types.items()}
    return ItemShape(shapes.create_object(fields)) if fields else UNKNOWN_ITEM


@output_rule(BASE, "formTrigger", "form")
def infer_form(inputs: NodeInputs) -> ItemShape:
    """Return the submitted fields, and a binary key for each file."""
    entries = inputs.node.list_entries("formFields.values")
    if not entries or inputs.node.get_parameter("operation") == "completion":
        return UNKNOWN_ITEM
    json = create_item({"submittedAt": STRING, "formMode": STRING}, "formQueryParameters headers user").json
    binary = EMPTY_OBJECT
    for entry in entries:
        field_type = str(entry.get("fieldType", "text"))
        label, field_name = entry.get("fieldLabel"), entry.get("fieldName")
        name = (field_name if inputs.version >= 2.4 else None) or label or field_name or ""
        if field_type in ("html", "hiddenField"):
            # The key of these types depends on the n8n release.
            for alias in filter(None, (label, field_name, entry.get("elementName"))):
                json = shapes.join_shapes(json, inputs.assign_field(json, alias, UNKNOWN, uses_dot_notation=False))
            json = shapes.join_shapes(json, shapes.set_field(json, ("",), UNKNOWN)) if not label else json
            continue
        value = _SHAPE_BY_FORM_FIELD_TYPE.get(field_type, UNKNOWN)
        json = inputs.assign_field(json, name, value, uses_dot_notation=False)
        if field_type == "file":
            # Several files get the suffixes `_0`, `_1` and so on.
            key = re.sub(r"\W", "_", get_literal(name) or "", flags=re.ASCII)
            uploaded = shapes.set_field(binary, (key,), UNKNOWN)
            is_single = key and not entry.get("multipleFiles")
            binary = shapes.join_shapes(binary, uploaded if is_single else shapes.open_shape(uploaded))
    return ItemShape(json, binary)
