"""Compute the output of the core nodes that convert dates, text and files."""

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.outputs.registry import NodeInputs, create_item, output_rule
from n8nwright.domain.data_flow.shapes import EMPTY_OBJECT, OPEN_OBJECT, STRING, UNKNOWN, UNKNOWN_ITEM, ItemShape
from n8nwright.domain.workflow.model import BASE


@output_rule(BASE, "dateTime")
def infer_date_time(inputs: NodeInputs) -> ItemShape:
    """Return the result field, with the input's fields only if `includeInputFields` is set."""
    if inputs.version < 2:
        return UNKNOWN_ITEM
    json, binary = inputs.item if inputs.node.get_parameter("options.includeInputFields") else create_item({})
    name = inputs.node.get_parameter("outputFieldName")
    return ItemShape(inputs.assign_field(json, name, UNKNOWN, uses_dot_notation=False), binary)


@output_rule(BASE, "crypto")
def infer_crypto(inputs: NodeInputs) -> ItemShape:
    """Return the input with the result field. Whether a dot in its name nests it depends on the version."""
    name = inputs.node.get_parameter("dataPropertyName")
    alternatives = (
        inputs.assign_field(inputs.item.json, name, STRING, uses_dot_notation=flag) for flag in (True, False)
    )
    return ItemShape(shapes.join_all(alternatives))


@output_rule(BASE, "markdown")
def infer_markdown(inputs: NodeInputs) -> ItemShape:
    """Return the input's fields with the converted text."""
    return ItemShape(
        inputs.assign_field(inputs.item.json, inputs.node.get_parameter("destinationKey"), STRING), EMPTY_OBJECT
    )


@output_rule(BASE, "html", "htmlExtract")
def infer_html(inputs: NodeInputs) -> ItemShape:
    """Return `html`, `table` or the extracted values."""
    operation = inputs.node.get_parameter("operation")
    if operation in ("generateHtmlTemplate", "convertToHtmlTable"):
        return create_item({"html" if operation == "generateHtmlTemplate" else "table": STRING})
    entries = inputs.node.list_entries("extractionValues.values")
    json = EMPTY_OBJECT if entries else OPEN_OBJECT
    for entry in entries or ():
        json = inputs.assign_field(json, entry.get("key"), UNKNOWN, uses_dot_notation=False)
    return ItemShape(json._replace(optional=frozenset(json.fields)), EMPTY_OBJECT)


@output_rule(BASE, "convertToFile")
def infer_convert_to_file(inputs: NodeInputs) -> ItemShape:
    """Return an item that has the file and no fields."""
    key = inputs.node.get_parameter("binaryPropertyName")
    return ItemShape(EMPTY_OBJECT, inputs.assign_field(EMPTY_OBJECT, key, UNKNOWN, uses_dot_notation=False))


@output_rule(BASE, "extractFromFile")
def infer_extract_from_file(inputs: NodeInputs) -> ItemShape:
    """Return the file's content, with the input's fields only if `keepSource` includes them."""
    keeps_json = inputs.node.get_parameter("options.keepSource", "binary") != "binary"
    json = inputs.item.json if keeps_json else EMPTY_OBJECT
    if inputs.node.get_parameter("operation") == "pdf":
        content = create_item({"text": UNKNOWN}, "numpages numrender info metadata version").json
        return ItemShape(shapes.merge_objects(json, content))
    destination = inputs.node.get_parameter("destinationKey")
    return UNKNOWN_ITEM if destination is None else ItemShape(inputs.assign_field(json, destination, UNKNOWN))


@output_rule(BASE, "executeCommand")
def infer_execute_command(inputs: NodeInputs) -> ItemShape:
    """Return the exit code and the output streams."""
    return create_item({"exitCode": UNKNOWN, "stdout": STRING, "stderr": STRING})
