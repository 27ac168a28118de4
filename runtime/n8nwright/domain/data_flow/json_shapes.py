"""Build shapes from JSON values, from n8n items and from JSON Schemas."""

from collections.abc import Iterable, Sequence

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.shapes import MAX_DEPTH, UNKNOWN, ItemShape, Shape

_SHAPE_BY_PYTHON_TYPE = {str: shapes.STRING, bool: shapes.BOOLEAN, int: shapes.NUMBER, float: shapes.NUMBER}
_SHAPE_BY_TYPE_NAME = {
    "string": shapes.STRING,
    "number": shapes.NUMBER,
    "integer": shapes.NUMBER,
    "boolean": shapes.BOOLEAN,
    "object": shapes.OPEN_OBJECT,
    "array": shapes.create_array(UNKNOWN),
}


def get_shape_of_type(type_name: object) -> Shape:
    """Return the shape for a JSON Schema or n8n field type such as `"string"`, or `UNKNOWN` for any other value."""
    return _SHAPE_BY_TYPE_NAME.get(type_name, UNKNOWN) if isinstance(type_name, str) else UNKNOWN


def infer_shape_from_values(
    values: Sequence[object], *, is_closed: bool = True, is_observed: bool = False, depth: int = 0
) -> Shape:
    """Return the shape that covers all the JSON `values`. `is_closed` and `is_observed` apply to each object in it."""
    if depth >= MAX_DEPTH or not values:
        return UNKNOWN

    def infer_child(children: Sequence[object]) -> Shape:
        return infer_shape_from_values(children, is_closed=is_closed, is_observed=is_observed, depth=depth + 1)

    alternatives = [_SHAPE_BY_PYTHON_TYPE[key] for key in set(map(type, values)) & _SHAPE_BY_PYTHON_TYPE.keys()]
    if arrays := [value for value in values if isinstance(value, list)]:
        alternatives.append(shapes.create_array(infer_child([element for array in arrays for element in array])))
    if objects := [value for value in values if isinstance(value, dict)]:
        columns: dict[str, list[object]] = {}
        for value in objects:
            for name, child in value.items():
                columns.setdefault(name, []).append(child)
        alternatives.append(
            shapes.create_object(
                {name: infer_child(column) for name, column in columns.items()},
                is_closed=is_closed,
                optional=[name for name, column in columns.items() if len(column) < len(objects)],
                base=Shape(is_observed=is_observed),
            )
        )
    # A null does not constrain the field's type in other items.
    return shapes.join_all(alternatives) if alternatives else UNKNOWN


def infer_shape_from_items(items: Iterable[object], *, is_closed: bool = True) -> ItemShape:
    """Return the shape of the n8n `items`, which are `{json, binary?}` objects. It is unknown if there are none."""
    valid_items = [item for item in items if isinstance(item, dict) and isinstance(item.get("json"), dict)]
    if not valid_items:
        return shapes.UNKNOWN_ITEM
    binary_keys = [dict.fromkeys(item.get("binary") or ()) for item in valid_items]
    return ItemShape(
        infer_shape_from_values([item["json"] for item in valid_items], is_closed=is_closed, is_observed=True),
        infer_shape_from_values(binary_keys, is_closed=is_closed, is_observed=True),
    )


def convert_schema(schema: object, *, is_closed: bool, depth: int = 0) -> Shape:
    """Return the shape of the JSON Schema `schema`. `is_closed` closes the objects that only list properties."""
    if not isinstance(schema, dict) or depth >= MAX_DEPTH or schema.keys() & {"anyOf", "oneOf", "allOf", "$ref"}:
        return UNKNOWN
    if schema.get("type") == "array":
        return shapes.create_array(convert_schema(schema.get("items"), is_closed=is_closed, depth=depth + 1))
    properties, required = schema.get("properties"), schema.get("required")
    if schema.get("type") != "object" or not properties or not isinstance(properties, dict):
        return get_shape_of_type(schema.get("type"))
    return shapes.create_object(
        {name: convert_schema(child, is_closed=is_closed, depth=depth + 1) for name, child in properties.items()},
        is_closed=is_closed
        and schema.get("additionalProperties", False) is False
        and "patternProperties" not in schema,
        optional=properties.keys() - set(map(str, required if isinstance(required, list) else ())),
    )
