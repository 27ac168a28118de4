"""Compute the output of the nodes that split and group items: Split Out, Aggregate, Summarize and Item Lists."""

import re

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.node_source import get_literal, split_names
from n8nwright.domain.data_flow.outputs.registry import NodeInputs, create_item, output_rule
from n8nwright.domain.data_flow.outputs.routing import infer_remove_duplicates
from n8nwright.domain.data_flow.reads import resolve_field_name
from n8nwright.domain.data_flow.shapes import EMPTY_OBJECT, OPEN_OBJECT, UNKNOWN, UNKNOWN_ITEM, ItemShape, Shape
from n8nwright.domain.workflow.model import BASE

# The prefix of the output field of each aggregation in Summarize, and its shape.
_AGGREGATIONS = {
    "append": ("appended_", shapes.create_array(UNKNOWN)),
    "average": ("average_", shapes.NUMBER),
    "concatenate": ("concatenated_", shapes.STRING),
    "count": ("count_", shapes.NUMBER),
    "countUnique": ("unique_count_", shapes.NUMBER),
    "max": ("max_", UNKNOWN),
    "min": ("min_", UNKNOWN),
    "sum": ("sum_", UNKNOWN),
}


def _get_input_field(inputs: NodeInputs, name: str) -> Shape:
    path = resolve_field_name(inputs.item.json, name, uses_dot_notation=inputs.node.uses_dot_notation)
    shape = shapes.get_descendant(inputs.item.json, path)
    return UNKNOWN if shape.type in ("null", "never") else shape


@output_rule(BASE, "splitOut")
def infer_split_out(inputs: NodeInputs) -> ItemShape:
    """Return an item for each element. An object's fields go to the top level only if nothing else is included."""
    get_parameter = inputs.node.get_parameter
    names = split_names(get_parameter("fieldToSplitOut"))
    destinations = split_names(get_parameter("options.destinationFieldName"))
    included, include = split_names(get_parameter("fieldsToInclude")), get_parameter("include")
    if not names or destinations is None or included is None or "$binary" in names:
        return UNKNOWN_ITEM
    names = [name.removeprefix("$json.") for name in names]
    binary = inputs.item.binary if get_parameter("options.includeBinary") else EMPTY_OBJECT
    fields = {}
    for name, destination in zip(names, destinations or names, strict=False):
        value = _get_input_field(inputs, name)
        if value.type == "object":
            value = shapes.join_all(value.fields.values()) if value.is_closed else UNKNOWN
        elif value.type in ("array", "any"):
            value = shapes.get_child(value, shapes.EACH_ELEMENT)
        fields[destination] = UNKNOWN if value.type == "never" else value
    json = shapes.create_object(fields, optional=fields if len(fields) > 1 else ())
    if include == "noOtherFields":
        if len(names) == 1 and not destinations and (element := fields[names[0]]).type in ("object", "any", "array"):
            json = element if element.type == "object" else shapes.join_shapes(json, OPEN_OBJECT)
    elif include == "allOtherFields":
        other_fields = inputs.item.json
        for name in names:
            path = resolve_field_name(other_fields, name, uses_dot_notation=inputs.node.uses_dot_notation)
            other_fields = shapes.remove_field(other_fields, path)
        json = shapes.merge_objects(other_fields, json)
    elif include == "selectedOtherFields":
        other_fields = shapes.create_object(
            {name: _get_input_field(inputs, name) for name in included}, optional=included
        )
        json = shapes.merge_objects(json, other_fields)
    else:
        return UNKNOWN_ITEM
    return ItemShape(json, binary)


@output_rule(BASE, "aggregate")
def infer_aggregate(inputs: NodeInputs) -> ItemShape:
    """Return one item with a list of the input items, or with a list for each aggregated field."""
    get_parameter = inputs.node.get_parameter
    binary = OPEN_OBJECT if get_parameter("options.includeBinaries") else EMPTY_OBJECT
    if get_parameter("aggregate") == "aggregateAllItemData":
        element = inputs.item.json
        included, excluded = (
            split_names(get_parameter("fieldsToInclude")),
            split_names(get_parameter("fieldsToExclude")),
        )
        if included:
            fields = {name: shapes.get_child(element, name) for name in included}
            element = shapes.create_object(fields, optional=included)
        elif included is None or excluded is None:
            element = shapes.join_shapes(element, EMPTY_OBJECT)
        for excluded_name in excluded or ():
            element = shapes.remove_field(element, (excluded_name,))
        destination = get_parameter("destinationFieldName")
        json = inputs.assign_field(EMPTY_OBJECT, destination, shapes.create_array(element), uses_dot_notation=False)
        return ItemShape(json, binary)
    if not (entries := inputs.node.list_entries("fieldsToAggregate.fieldToAggregate")):
        return UNKNOWN_ITEM
    json = EMPTY_OBJECT
    for entry in entries:
        name = get_literal(entry.get("fieldToAggregate"))
        if name == "":
            continue
        value = _get_input_field(inputs, name) if name else UNKNOWN
        if get_parameter("options.mergeLists") and value.type in ("array", "any"):
            value = shapes.get_child(value, shapes.EACH_ELEMENT)
        default_name = name and f"={name.rpartition('.')[2] if inputs.node.uses_dot_notation else name}"
        json = inputs.assign_field(json, entry.get("outputFieldName") or default_name, shapes.create_array(value))
    return ItemShape(json, binary)


@output_rule(BASE, "summarize")
def infer_summarize(inputs: NodeInputs) -> ItemShape:
    """Return the grouping fields, and a field such as `sum_price` for each aggregation."""
    entries = inputs.node.list_entries("fieldsToSummarize.values")
    group_names = split_names(inputs.node.get_parameter("fieldsToSplitBy"))
    # In a single item, the keys are the values of the grouping fields.
    if (
        not entries
        or group_names is None
        or (group_names and inputs.node.get_parameter("options.outputFormat") == "singleItem")
    ):
        return ItemShape(OPEN_OBJECT, EMPTY_OBJECT)
    fields = dict.fromkeys(group_names, UNKNOWN)
    for entry in entries:
        name, aggregation = get_literal(entry.get("field")), _AGGREGATIONS.get(str(entry.get("aggregation")))
        if name is None or aggregation is None:
            return ItemShape(OPEN_OBJECT, EMPTY_OBJECT)
        fields[aggregation[0] + name] = aggregation[1]
    normalized = {re.sub(r"[ .]", "_", re.sub(r'[\]\["]', "", name)): shape for name, shape in fields.items()}
    item = create_item(normalized)
    return item._replace(json=item.json._replace(optional=frozenset(list(normalized)[: len(group_names)])))


@output_rule(BASE, "itemLists")
def infer_item_lists(inputs: NodeInputs) -> ItemShape | list[ItemShape]:
    """Return the output of the node that replaced this operation. Versions before 3 name their fields differently."""
    operation = inputs.node.get_parameter("operation")
    if operation in ("limit", "sort"):
        return inputs.item
    rules = {
        "splitOutItems": infer_split_out,
        "concatenateItems": infer_aggregate,
        "summarize": infer_summarize,
        "removeDuplicates": infer_remove_duplicates,
    }
    return rules[operation](inputs) if inputs.version >= 3 and str(operation) in rules else UNKNOWN_ITEM
