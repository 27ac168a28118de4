"""Build the table rows of the tool reference in docs/."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from n8nwright.codegen.schemas import FieldSchema


class Row(NamedTuple):
    """One field in a reference table."""

    path: str
    type: str
    description: str


def escape_table_cell(text: str) -> str:
    """Escape the column separators in `text`."""
    return text.replace("|", "\\|")


def iter_rows(fields: dict[str, FieldSchema], prefix: str = "") -> Iterator[Row]:
    """Yield a row for each of `fields` and for their nested fields."""
    for key, field_schema in fields.items():
        yield Row(
            prefix + key,
            _format_type(field_schema) + ", required" * field_schema.required,
            _format_description(field_schema),
        )
        yield from _iter_nested_rows(field_schema, prefix + key)


def _iter_nested_rows(field_schema: FieldSchema, path: str) -> Iterator[Row]:
    if field_schema.items:
        yield from _iter_nested_rows(field_schema.items, f"{path}[]")
    for choice in field_schema.any_of or ():
        yield from _iter_nested_rows(choice, path)
    for tag, variant in (field_schema.variants or {}).items():
        yield Row(f"type: {tag}", "variant", _format_description(variant))
        yield from iter_rows(variant.fields or {}, f"{tag}.")
    yield from iter_rows(field_schema.fields or {}, f"{path}.")


def _format_type(field_schema: FieldSchema) -> str:
    if field_schema.any_of:
        name = " or ".join(map(_format_type, field_schema.any_of))
    elif field_schema.items:
        name = f"list of {_format_type(field_schema.items)}"
    elif field_schema.values:
        name = f"map to {_format_type(field_schema.values)}"
    else:
        name = " / ".join(f"`{value}`" for value in field_schema.enum) if field_schema.enum else field_schema.json_type
    return name + " or null" * field_schema.nullable


def _format_description(field_schema: FieldSchema) -> str:
    limits = ", ".join(
        f"{key} `{json.dumps(value)}`" for key, value in field_schema.get_constraints().items() if key != "enum"
    )
    since = field_schema.since and f"Since n8n {field_schema.since}."
    parts = [field_schema.doc or field_schema.description, limits and f"({limits})", since]
    return escape_table_cell(" ".join(part for part in parts if part))
