"""Infer a JSON Schema from items, and generate a sample value from a schema."""

from typing import Any

from n8nwright.common.json_values import JsonObject

_SAMPLES_BY_TYPE: JsonObject = {"string": "text", "integer": 1, "number": 1, "boolean": True, "null": None}
_SAMPLES_BY_FORMAT = {
    "date-time": "2026-01-01T12:00:00.000Z",
    "date": "2026-01-01",
    "email": "user@example.com",
    "uri": "https://example.com",
}
_MAX_SAMPLED_VALUES = 20


def infer_schema(values: list[Any]) -> JsonObject:
    """Return a JSON Schema for the first non-null `values`. It contains their keys and types, but no data."""
    values = [value for value in values if value is not None][:_MAX_SAMPLED_VALUES]
    if not values:
        return {}
    same_type_values = [value for value in values if type(value) is type(values[0])]
    if isinstance(values[0], dict):
        keys = dict.fromkeys(key for value in same_type_values for key in value)
        return {
            "type": "object",
            "properties": {key: infer_schema([value.get(key) for value in same_type_values]) for key in keys},
        }
    if isinstance(values[0], list):
        return {
            "type": "array",
            "items": infer_schema([item for value in same_type_values for item in value[:_MAX_SAMPLED_VALUES]]),
        }
    return {"type": "boolean" if isinstance(values[0], bool) else "string" if isinstance(values[0], str) else "number"}


def generate_sample(schema: JsonObject) -> Any:
    """Return a sample value for the JSON Schema `schema`."""
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return generate_sample(choices[0])
    if schema.get("enum"):
        return schema["enum"][0]
    schema_type = schema.get("type", "object" if "properties" in schema else "null")
    schema_type = schema_type[0] if isinstance(schema_type, list) else schema_type
    if schema_type == "object":
        return {key: generate_sample(property_schema) for key, property_schema in schema.get("properties", {}).items()}
    if schema_type == "array":
        return [generate_sample(items)] if isinstance(items := schema.get("items"), dict) and items else []
    return _SAMPLES_BY_FORMAT.get(schema.get("format", ""), _SAMPLES_BY_TYPE.get(schema_type))
