"""Find the parameters whose options are loaded from a service, and how n8n's editor requests them."""

from collections.abc import Iterator
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.parameters import Field, FieldSet, ParameterValues


class DynamicOptionsSource(NamedTuple):
    """A parameter whose options are loaded at edit time, and the method or request that loads them."""

    # The dotted path below the node's parameters.
    path: str
    # None if the description declares a request instead, which is then in `routing`.
    method: str | None
    is_search: bool = False
    routing: JsonObject | None = None

    def has_name(self, name: str) -> bool:
        """Return whether `name` is the parameter's path, its last path segment, or its load method."""
        return name in {self.path, self.path.rpartition(".")[2], self.method}


def get_dynamic_options_source(field: Field, prefix: str = "") -> DynamicOptionsSource | None:
    """Return the source of the options of `field`, with `prefix` before its path, or `None` if they are static."""
    for mode in field.prop.get("modes") or ():
        if method := (mode.get("typeOptions") or {}).get("searchListMethod"):
            return DynamicOptionsSource(prefix + field.name, method, is_search=True)
    if method := field.type_options.get("loadOptionsMethod"):
        return DynamicOptionsSource(prefix + field.name, method)
    routing = field.type_options.get("loadOptions")
    return DynamicOptionsSource(prefix + field.name, None, routing=routing) if routing else None


def list_dynamic_options_sources(values: ParameterValues) -> list[DynamicOptionsSource]:
    """Return all of a node's dynamic options sources, those that are visible with `values` first."""
    declared = [field for variants in values.fields.declared.values() for field in variants if field.is_applicable]
    declared.sort(key=lambda field: values.get_visible_field(field.name) is not field)
    return [source for field in declared for source in _iter_sources(field, "")]


def _iter_sources(field: Field, prefix: str) -> Iterator[DynamicOptionsSource]:
    if source := get_dynamic_options_source(field, prefix):
        yield source
    nested_fields: dict[str, FieldSet] = {}
    if field.type == "collection":
        nested_fields = {"": field.members}
    elif field.type == "fixedCollection":
        nested_fields = {f"{name}.": fields for name, fields in field.groups.items()}
    for group, fields in nested_fields.items():
        for member in fields:
            yield from _iter_sources(member, f"{prefix}{field.name}.{group}")
