"""Narrow a node description to one version, resource, operation and mode, and find the fields that then apply."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, Self

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.parameters import Field, FieldSet, get_parameter_values, is_condition_met
from n8nwright.domain.workflow.model import SUBNODE_KEY_BY_CONNECTION_TYPE

DISCRIMINATORS = ("resource", "operation", "mode")
# The exceptions that reading a malformed description raises, such as that of some community nodes.
MALFORMED_DESCRIPTION_ERRORS = (AttributeError, KeyError, TypeError)


class DisplayCondition(NamedTuple):
    """A requirement that the parameter `key` matches `expected`, or does not if `negated`."""

    key: str
    expected: list[Any]
    negated: bool


class ApplicableField(NamedTuple):
    """A field that can be visible, with the conditions that are still undecided."""

    field: Field
    # The field is visible if all of these are met.
    conditions: list[DisplayCondition]


class OperationSelection:
    """A node description at one version, with values selected for some of its discriminators."""

    def __init__(self, description: JsonObject, version: float, selected: dict[str, str] | None = None) -> None:
        """Narrow `description` to `version` and to the discriminator values in `selected`."""
        self.description = description
        self.version = version
        self.selected = selected or {}
        self._settable_by_name: dict[str, bool] = {}

    @cached_property
    def fields(self) -> FieldSet:
        """Return the top-level fields that the selected discriminators do not exclude."""
        # An empty resource or operation excludes no fields, whereas a missing one would select the default.
        parameters = {"resource": "", "operation": ""}
        fields = get_parameter_values(self.description, {"typeVersion": self.version, "parameters": parameters}).fields
        for name, value in self.selected.items():
            fields = fields.filter_by_value(name, value)
        return fields

    def select_value(self, name: str, value: str) -> Self:
        """Return a copy in which the discriminator `name` is set to `value`."""
        return type(self)(self.description, self.version, self.selected | {name: value})

    def get_choices(self, name: str) -> dict[str, JsonObject]:
        """Return the options of the discriminator `name` by value, given those already selected."""
        options_by_value: dict[str, JsonObject] = {}
        for field, conditions in self.iter_applicable_fields(self.fields.by_name.get(name, ())):
            # Several nodes use `mode` for a minor setting that is only conditionally visible.
            if name == "mode" and conditions:
                return {}
            if field.type == "hidden":
                options_by_value.setdefault(field.prop.get("default", ""), {})
            elif field.type == "options":
                for option in self.list_options(field):
                    options_by_value.setdefault(option["value"], option)
        return {value: option for value, option in options_by_value.items() if value and isinstance(value, str)}

    def iter_operations(self) -> Iterator[tuple[Self, JsonObject]]:
        """Yield a selection and its option for each combination of resource and operation. `mode` stays unselected."""
        for resource, resource_option in (self.get_choices("resource") or {"": {}}).items():
            resource_selection = self.select_value("resource", resource) if resource else self
            operations = resource_selection.get_choices("operation")
            for operation, option in operations.items():
                yield resource_selection.select_value("operation", operation), option
            if not operations:
                yield resource_selection, resource_option

    def list_options(self, field: Field, at_root: bool = True) -> list[JsonObject]:
        """Return the options of `field` that can be visible. `at_root` is false for a nested field."""
        return [
            option
            for option in field.prop.get("options") or ()
            if "value" in option
            and ("displayOptions" not in option or any(self.iter_applicable_entries([option], at_root)))
        ]

    def iter_applicable_fields(self, fields: Iterable[Field], at_root: bool = True) -> Iterator[ApplicableField]:
        """Yield those of `fields` that can be visible, each with its undecided conditions."""
        for field in fields:
            if (conditions := self._get_undecided_conditions(field, at_root)) is not None:
                yield ApplicableField(field, conditions)

    def iter_applicable_entries(self, entries: Iterable[JsonObject], at_root: bool = True) -> Iterator[ApplicableField]:
        """Yield those of `entries` that can be visible: options, credentials or inputs with `displayOptions`."""
        node_metadata = next((field.node_metadata for field in self.fields), {"@version": self.version})
        return self.iter_applicable_fields(FieldSet.from_properties(entries, node_metadata), at_root)

    def iter_subnodes(self) -> Iterator[ApplicableField]:
        """Yield the sub-node inputs that the node accepts, each named by its SDK key."""
        inputs = self.description.get("inputs") or []
        declared = (self.description.get("builderHint") or {}).get("inputs")
        if not declared and isinstance(inputs, str):
            declared = {connection_type: {"varies": True} for connection_type in re.findall(r"\bai_\w+", inputs)}
        elif not declared:
            ports = [{"type": port} if isinstance(port, str) else port for port in inputs]
            declared = {port["type"]: port for port in ports if port["type"].startswith("ai_")}
        return self.iter_applicable_entries(
            port | {"name": SUBNODE_KEY_BY_CONNECTION_TYPE.get(connection_type, connection_type.removeprefix("ai_"))}
            for connection_type, port in declared.items()
        )

    def _get_undecided_conditions(self, field: Field, at_root: bool) -> list[DisplayCondition] | None:
        """Return the conditions of `field` that depend on other parameters, or `None` if it can never be visible."""
        remaining = []
        value: object
        for negated, rules in ((False, field.show), (True, field.hide)):
            for key, expected in rules.items():
                path = key.removeprefix("/")
                refers_to_root = at_root or path != key
                if refers_to_root and path in self.selected:
                    value = self.selected[path]
                elif refers_to_root and not self._is_settable(path.partition(".")[0]):
                    value = self._get_fixed_value(path)
                else:
                    remaining.append(DisplayCondition(path if at_root else key, expected, negated))
                    continue
                if is_condition_met(expected, value) == negated:
                    return None
        return remaining

    def _is_settable(self, name: str) -> bool:
        if name not in self._settable_by_name:
            self._settable_by_name[name] = True  # Prevents infinite recursion on circular conditions.
            variants = self.fields.by_name.get(name, ())
            self._settable_by_name[name] = any(
                self.iter_applicable_fields(field for field in variants if field.type != "hidden")
            )
        return self._settable_by_name[name]

    def _get_fixed_value(self, name: str) -> object:
        """Return the value of the unsettable parameter `name` if it is constant or declared only once, else `None`."""
        declared = self.fields.declared.get(name, [])
        if len(declared) > 1:
            declared = [field for field in self.fields.by_name.get(name, ()) if field.type == "hidden"]
        return declared[0].prop.get("default") if declared else None


def format_choices(selection: OperationSelection) -> str:
    """Return all discriminator values of `selection` on one line.

    An example is `resource(operation): user(get list) file(upload)`.
    """
    by_resource: dict[str, list[str]] = {}
    for narrowed, _ in selection.iter_operations():
        if "operation" in narrowed.selected:
            by_resource.setdefault(narrowed.selected.get("resource", ""), []).append(narrowed.selected["operation"])
    if len(by_resource) > 1:
        groups = (f"{resource}({' '.join(operations)})" for resource, operations in by_resource.items())
        return f"resource(operation): {' '.join(groups)}"
    for operations in by_resource.values():
        if len(operations) > 1:
            return f"operation: {' '.join(operations)}"
    for name in ("resource", "mode"):
        if len(values := selection.get_choices(name)) > 1:
            return f"{name}: {' '.join(values)}"
    return ""
