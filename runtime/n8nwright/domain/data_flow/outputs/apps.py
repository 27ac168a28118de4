"""Compute the output of the nodes that call a service, whose response replaces the input item."""

import re
from weakref import WeakKeyDictionary

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.json_shapes import convert_schema
from n8nwright.domain.data_flow.outputs.registry import NodeInputs, create_item, output_rule
from n8nwright.domain.data_flow.shapes import (
    EMPTY_OBJECT,
    NUMBER,
    OPEN_OBJECT,
    STRING,
    UNKNOWN,
    UNKNOWN_ITEM,
    ItemShape,
)
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.model import BASE

# The operations that only acknowledge a message, with every top-level field of the service's response.
_ACKNOWLEDGEMENTS = {
    ("gmail", "message", "send"): "id threadId labelIds",
    ("gmail", "message", "reply"): "id threadId labelIds",
    ("slack", "message", "post"): "ok channel ts message message_timestamp warning warnings response_metadata",
    ("telegram", "message", "sendMessage"): "ok result",
    ("telegram", "message", "sendPhoto"): "ok result",
    ("telegram", "message", "sendDocument"): "ok result",
    ("telegram", "message", "sendChatAction"): "ok result",
    ("microsoftOutlook", "message", "send"): "success",
    ("whatsApp", "message", "send"): "messaging_product contacts messages",
    ("emailSend", "email", "send"): (
        "accepted rejected rejectedErrors pending ehlo envelopeTime messageTime messageSize response envelope messageId"
    ),
}
# The operations that return the service's record of what they did. Others, such as downloads, may keep their input.
_WRITE_OPERATION = re.compile("send|post|reply|create|add|update|upsert|upload|delete|remove|message")
# The fields of these nodes' responses are the user's own columns, and some of their operations return their input.
_DATA_STORE = re.compile(
    "sql|postgres|db$|database|table|supabase|baserow|grist|coda|sheets|excel|redis|snowflake|bigquery|firebase|"
    "elasticsearch|notion|airtop|ftp|ssh",
    re.IGNORECASE,
)
# These return a written record's columns nested or renamed, so that none has the name of an input field.
_RECORD_STORES = ("airtable", "notion")
_EXPLICIT_QUERY = re.compile(r"=?\s*(?:select|insert|update|delete)\b", re.IGNORECASE)
# A `*` other than that of `count(*)`, or a computed list of columns.
_WILDCARD = re.compile(r"(?<!\()\*|(?:select|returning)\s+\{\{", re.IGNORECASE)
# The shape of each output schema that was used, by node type, version, resource and operation.
_converted_schemas: WeakKeyDictionary[Catalog, dict[tuple[object, ...], shapes.Shape]] = WeakKeyDictionary()


@output_rule(BASE, "httpRequest")
def infer_http_request(inputs: NodeInputs) -> ItemShape:
    """Return the response in the configured format. A file keeps the input's fields."""
    if inputs.version < 3:
        return UNKNOWN_ITEM
    response_format = inputs.node.get_parameter("options.response.response.responseFormat", "autodetect")
    name = inputs.node.get_parameter("options.response.response.outputPropertyName", "data")
    is_full = inputs.node.get_parameter("options.response.response.fullResponse", False)
    if response_format not in ("autodetect", "json", "text", "file") or not isinstance(is_full, bool):
        return UNKNOWN_ITEM
    envelope = {"headers": OPEN_OBJECT, "statusCode": NUMBER, "statusMessage": UNKNOWN} if is_full else {}
    json = shapes.create_object(envelope)
    if response_format == "file":
        binary = inputs.assign_field(inputs.item.binary, name, UNKNOWN, uses_dot_notation=False)
        return ItemShape(json if is_full else inputs.item.json, binary)
    if response_format == "text":
        return ItemShape(inputs.assign_field(json, name, STRING, uses_dot_notation=False), EMPTY_OBJECT)
    json = create_item(envelope, "body data").json if is_full else inputs.response
    return ItemShape(json, EMPTY_OBJECT if response_format == "json" else OPEN_OBJECT)


def infer_app_node(inputs: NodeInputs) -> ItemShape:
    """Return the fields of n8n's output schema for the node's operation. The schemas are samples, so it is open."""
    context = inputs.node.context
    resource, operation = (context.values.get_value(name) for name in ("resource", "operation"))
    if not isinstance(resource, str | None) or not isinstance(operation, str | None):
        return UNKNOWN_ITEM
    if operation == "sendAndWait":
        # The reply replaces the item. If a time limit ends the wait, the node passes its input on.
        reply = ItemShape(create_item({"data": OPEN_OBJECT}).json)
        return shapes.join_items([reply, inputs.item]) if inputs.node.get_parameter("options.limitWaitTime") else reply
    schema = _load_schema_shape(context, resource, operation)
    json = schema or OPEN_OBJECT
    if names := _ACKNOWLEDGEMENTS.get((context.type.removeprefix(BASE), resource or "email", operation or "send")):
        return create_item({name: json.fields.get(name, UNKNOWN) for name in names.split()}, names)
    if json.type != "object":
        json = OPEN_OBJECT
    is_write = context.description.get("credentials") and _WRITE_OPERATION.match(operation or "")
    is_record = context.type.removeprefix(BASE) in _RECORD_STORES and operation in ("create", "update", "upsert")
    if (_DATA_STORE.search(context.type) and not is_record) or "download" in (operation or ""):
        return ItemShape(json)
    return ItemShape(json._replace(replaced_by=context.name) if schema or is_write else json)


@output_rule(BASE, "postgres", "mySql")
def infer_sql_query(inputs: NodeInputs) -> ItemShape:
    """Return the rows of a query. Unless it selects `*`, they have only columns that its text names."""
    query = inputs.node.get_parameter("query")
    if inputs.version < 2 or not isinstance(query, str) or not _EXPLICIT_QUERY.match(query) or _WILDCARD.search(query):
        return infer_app_node(inputs)
    return ItemShape(inputs.response, EMPTY_OBJECT)


@output_rule(BASE, "redis")
def infer_redis(inputs: NodeInputs) -> ItemShape:
    """Return only the value that `get` reads."""
    if inputs.node.get_parameter("operation") != "get":
        return infer_app_node(inputs)
    return ItemShape(
        inputs.assign_field(EMPTY_OBJECT, inputs.node.get_parameter("propertyName"), UNKNOWN), EMPTY_OBJECT
    )


@output_rule(BASE, "rssFeedRead", "graphql")
def infer_response(inputs: NodeInputs) -> ItemShape:
    """Return a response with unknown fields."""
    return ItemShape(inputs.response)


@output_rule(BASE, "googleSheets")
def infer_google_sheets(inputs: NodeInputs) -> ItemShape:
    """Return the values that were written to a row. Rows that are read have the user's own columns."""
    if inputs.version < 4 or inputs.node.get_parameter("operation") not in ("append", "appendOrUpdate", "update"):
        return UNKNOWN_ITEM
    mode, values = inputs.node.get_parameter("columns.mappingMode"), inputs.node.get_parameter("columns.value")
    if mode != "defineBelow" or not values or not isinstance(values, dict):
        return ItemShape(shapes.open_shape(inputs.item.json)) if mode == "autoMapInputData" else UNKNOWN_ITEM
    # n8n maps the input automatically if the sheet is empty, so the written columns are not certain to be all.
    columns = dict.fromkeys(values, UNKNOWN)
    return ItemShape(shapes.create_object(columns, is_closed=False, optional=columns, base=inputs.response))


def _load_schema_shape(context: NodeContext, resource: str | None, operation: str | None) -> shapes.Shape | None:
    """Return the fields of n8n's output schema for an operation of the node `context`, or None if it has none."""
    converted = _converted_schemas.setdefault(context.catalog, {})
    key = (context.type, context.version, resource, operation)
    if key not in converted and (schema := context.catalog.get_output_schema(*key)):
        converted[key] = _erase_types(convert_schema(schema, is_closed=False))
    return converted.get(key)


def _erase_types(shape: shapes.Shape) -> shapes.Shape:
    """Return the field names of `shape`. A sampled schema's types do not hold for every option of the node."""
    if shape.element:
        return shape._replace(type="any", element=_erase_types(shape.element))
    if shape.type != "object":
        return UNKNOWN
    fields = {name: _erase_types(child) for name, child in shape.fields.items()}
    return shape._replace(fields=fields, optional=frozenset(fields))
