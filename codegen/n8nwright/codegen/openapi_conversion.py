"""Convert schemas of n8n's OpenAPI document to the spec's `FieldSchema` notation."""

from pydantic.alias_generators import to_pascal, to_snake

from n8nwright.codegen.schemas import FieldSchema, Schema

_LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern", "default")


def flatten_schema(schema: Schema) -> Schema:
    """Merge the objects under allOf, oneOf or anyOf into one object, which every MCP host accepts.

    n8n itself validates the combination.
    """
    for keyword in ("allOf", "oneOf", "anyOf"):
        if keyword not in schema:
            continue
        parts = [flatten_schema(part) for part in schema[keyword]]
        base_schema = {key: value for key, value in schema.items() if key != keyword}
        types = {part["type"] for part in (base_schema, *parts) if "type" in part}
        if types != {"object"}:
            return {**base_schema, "type": types.pop()} if len(types) == 1 else base_schema
        properties: Schema = {}
        for part in (base_schema, *parts):
            for name, field in part.get("properties", {}).items():
                properties[name] = _merge_property_schemas(properties.get(name, field), field)
        quantifier = any if keyword == "allOf" else all
        required = [name for name in properties if quantifier(name in part.get("required", ()) for part in parts)]
        return flatten_schema(
            {
                **base_schema,
                "type": "object",
                "properties": properties,
                "required": base_schema.get("required", []) + required,
            }
        )
    return schema


def _merge_property_schemas(first: Schema, second: Schema) -> Schema:
    if first == second:
        return first
    if "enum" in first and "enum" in second:
        return {**first, "enum": list(dict.fromkeys(first["enum"] + second["enum"]))}
    return {"anyOf": [first, second]}


def convert_properties(schema: Schema, class_name_prefix: str) -> dict[str, FieldSchema]:
    """Convert the writable properties of `schema`. Nested classes are named after `class_name_prefix`."""
    schema = flatten_schema(schema)
    return {
        name: convert_schema(
            field, class_name_prefix + to_pascal(to_snake(name)), required=name in schema.get("required", ())
        )
        for name, field in schema.get("properties", {}).items()
        if not field.get("readOnly")
    }


def convert_schema(schema: Schema, class_name: str, *, required: bool = False) -> FieldSchema:
    """Convert an OpenAPI `schema`. `class_name` names the generated class if it is an object."""
    schema = flatten_schema(schema)
    json_type = schema.get("type", "object" if "properties" in schema else "any")
    attributes = {key: schema[key] for key in _LIMITS if schema.get(key) is not None}
    if schema.get("exclusiveMinimum") is True and json_type == "integer":
        attributes["minimum"] += 1
    choices = [choice for choice in schema.get("enum", ()) if choice is not None]
    if json_type == "string" and choices:
        attributes["enum"] = choices
    elif json_type in {"integer", "number"} and choices:  # Gemini takes an enum of strings only.
        json_type = "integer" if all(isinstance(choice, int) for choice in choices) else json_type
        attributes |= {"minimum": min(choices), "maximum": max(choices)}
    if json_type == "array":
        attributes["items"] = convert_schema(schema.get("items", {}), f"{class_name}Item")
    if fields := convert_properties(schema, class_name):
        attributes |= {"fields": fields, "name": class_name}
    if schema.get("format") == "date-time":
        attributes["description"] = "ISO time."
    return FieldSchema(type=json_type, required=required, nullable=bool(schema.get("nullable")), **attributes)


def convert_query_parameter(parameter: Schema, class_name: str) -> FieldSchema:
    """Convert a query `parameter` to its logical type, since n8n declares some values as the strings that are sent."""
    schema = parameter["schema"]
    if set(schema.get("enum", ())) == {"true", "false"}:
        schema = {"type": "boolean", "default": {"true": True, "false": False}.get(schema.get("default"))}
    elif schema.get("format") == "jsonString":
        schema = {"type": "object"}
    elif schema.get("type") == "number":
        schema = {**schema, "type": "integer", "minimum": int(parameter["name"] == "limit")}
    return convert_schema(schema, class_name, required=bool(parameter.get("required")))


def patch_field(fields: dict[str, FieldSchema], path: str, patch: FieldSchema) -> bool:
    """Apply `patch` in place to the field at the dotted `path`, and return whether that field exists."""
    name, _, remaining_path = path.partition(".")
    if (field_schema := fields.get(name)) is None:
        return False
    if remaining_path:
        return patch_field((field_schema.items or field_schema).fields or {}, remaining_path, patch)
    base = FieldSchema(required=field_schema.required) if patch.type or patch.items else field_schema
    fields[name] = base.model_copy(update={key: getattr(patch, key) for key in patch.model_fields_set})
    return True
