"""The spec's notation for a value, and the JSON Schemas derived from it."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

type Schema = dict[str, Any]

_SCALARS: list[Schema] = [{"type": "string"}, {"type": "number"}, {"type": "boolean"}, {"type": "object"}]
# Some hosts reject a property with no type, and an array whose items have none.
_ANY_ARGUMENT: Schema = {"anyOf": [*_SCALARS, {"type": "array", "items": {"anyOf": _SCALARS}}]}
_LIMITS = {"enum", "minimum", "maximum", "min_length", "max_length", "min_items", "max_items", "pattern", "default"}


class SpecModel(BaseModel):
    """The base of the spec's models: camelCase keys, and no unknown ones."""

    model_config = ConfigDict(extra="forbid", alias_generator=to_camel, populate_by_name=True)


class FieldSchema(SpecModel):
    """The schema of one value.

    `type` may be omitted where `items`, `fields`, `values`, `variants` or `anyOf` implies it. The default is string.
    """

    type: Literal["string", "integer", "number", "boolean", "object", "array", "any"] | None = None
    # Sent to the agent in every tool list, so keep it short.
    description: str = ""
    # Shown only in the reference.
    doc: str = ""
    since: str | None = None
    required: bool = False
    nullable: bool = False
    # False: accepted, but left out of the tool list.
    listed: bool = True
    # The name of the generated class, for an object with `fields`.
    name: str | None = None
    fields: dict[str, FieldSchema] | None = None
    items: FieldSchema | None = None
    values: FieldSchema | None = None
    any_of: list[FieldSchema] | None = None
    # Objects that are discriminated by their `type` field.
    variants: dict[str, FieldSchema] | None = None
    enum: list[Any] | None = None
    default: Any = None
    minimum: int | None = None
    maximum: int | None = None
    min_length: int | None = None
    max_length: int | None = None
    min_items: int | None = None
    max_items: int | None = None
    pattern: str | None = None

    @property
    def json_type(self) -> str:
        """Return the explicit or implied JSON type."""
        if self.type:
            return self.type
        if self.items:
            return "array"
        return "object" if self.fields is not None or self.values or self.variants else "string"

    def get_constraints(self) -> Schema:
        """Return the JSON Schema constraints that are set, including `enum` and `default`."""
        return self.model_dump(include=_LIMITS, by_alias=True, exclude_none=True)

    def expand_variants(self) -> dict[str, FieldSchema]:
        """Return each variant as a separate object schema that includes its `type` field."""
        return {
            tag: variant.model_copy(
                update={
                    "name": tag[0].upper() + tag[1:],
                    "fields": {"type": FieldSchema(enum=[tag], required=True), **(variant.fields or {})},
                }
            )
            for tag, variant in (self.variants or {}).items()
        }


def build_listed_schema(field_schema: FieldSchema, *, is_argument: bool) -> Schema:
    """Return the compact JSON Schema for tools/list, which has no `$ref` and no list-valued `type`."""
    if field_schema.variants:
        return _merge_variants(field_schema)
    schema: Schema
    if field_schema.any_of:
        schema = {"anyOf": [build_listed_schema(choice, is_argument=is_argument) for choice in field_schema.any_of]}
    elif field_schema.type == "any":
        schema = dict(_ANY_ARGUMENT) if is_argument else {}
    else:
        schema = {"type": field_schema.json_type, **field_schema.get_constraints()}
    if field_schema.items:
        schema["items"] = build_listed_schema(field_schema.items, is_argument=is_argument) or {"anyOf": _SCALARS}
    if field_schema.values:
        schema["additionalProperties"] = build_listed_schema(field_schema.values, is_argument=is_argument)
    if field_schema.fields is not None:
        fields = {key: field for key, field in field_schema.fields.items() if field.listed}
        schema["properties"] = {
            key: build_listed_schema(field, is_argument=is_argument) for key, field in fields.items()
        }
        if required := [key for key, field in fields.items() if field.required]:
            schema["required"] = required
    if field_schema.nullable and schema and not is_argument:
        schema = {"anyOf": [schema, {"type": "null"}]}
    if field_schema.description and is_argument:
        schema["description"] = field_schema.description
    return schema


def _merge_variants(field_schema: FieldSchema) -> Schema:
    """Return one flat object with a signature per variant.

    It is much smaller than a union and works on every host.
    """
    variants = field_schema.variants or {}
    fields = {"type": FieldSchema(enum=list(variants), required=True)}
    for variant in variants.values():
        for key, field in (variant.fields or {}).items():
            fields[key] = _merge_field_schemas(fields.get(key), field.model_copy(update={"required": False}))
    signatures = [
        f"{tag}({', '.join(key + '?' * (not field.required) for key, field in (variant.fields or {}).items())})"
        + (f": {variant.description}" if variant.description else "")
        for tag, variant in variants.items()
    ]
    return build_listed_schema(FieldSchema(fields=fields, description="; ".join(signatures)), is_argument=True)


def _merge_field_schemas(first: FieldSchema | None, second: FieldSchema) -> FieldSchema:
    """Return a schema for a field that two variants share."""
    if first is None or (first.json_type, first.fields) == (second.json_type, second.fields):
        return second
    if first.json_type == second.json_type:
        return FieldSchema(type="object")
    return FieldSchema(any_of=[first, second])


def build_model_schema(field_schema: FieldSchema, definitions: dict[str, Schema], *, is_argument: bool) -> Schema:
    """Return the exact JSON Schema for the model generator, and add named objects to `definitions`."""

    def convert_nested_schema(nested_schema: FieldSchema) -> Schema:
        return build_model_schema(nested_schema, definitions, is_argument=is_argument)

    schema: Schema
    if field_schema.variants:
        schema = {
            "oneOf": [convert_nested_schema(variant) for variant in field_schema.expand_variants().values()],
            "discriminator": {"propertyName": "type"},
        }
    elif field_schema.any_of:
        schema = {"anyOf": [convert_nested_schema(choice) for choice in field_schema.any_of]}
    elif field_schema.type == "any":
        return {}
    else:
        schema = {"type": field_schema.json_type, **field_schema.get_constraints()}
    if field_schema.items:
        schema["items"] = convert_nested_schema(field_schema.items)
    if field_schema.values:
        schema["additionalProperties"] = convert_nested_schema(field_schema.values)
    if field_schema.fields is not None:
        schema["properties"] = {key: convert_nested_schema(field) for key, field in field_schema.fields.items()}
        schema["required"] = [key for key, field in field_schema.fields.items() if field.required]
        if is_argument:
            schema["additionalProperties"] = False
        if not field_schema.name:
            raise ValueError(f"the object with fields {', '.join(field_schema.fields)} needs a `name`")
        if definitions.setdefault(field_schema.name, schema) != schema:
            raise ValueError(f"two different objects are named {field_schema.name}")
        schema = {"$ref": f"#/$defs/{field_schema.name}"}
    return {"anyOf": [schema, {"type": "null"}]} if field_schema.nullable else schema
