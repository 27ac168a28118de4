"""Resolve which of a node's parameters apply, and their values, from `displayOptions` and defaults as n8n does."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import Node

LOCATOR_TYPES = ("resourceLocator", "workflowSelector", "agentSelector")
# Property types that are displayed in the editor but have no value.
DISPLAY_ONLY_TYPES = ("notice", "callout", "credentials", "curlImport")
GENERIC_CREDENTIALS = (
    *(f"http{scheme}Auth" for scheme in ("Basic", "Bearer", "Header", "Query", "Digest", "Custom")),
    "oAuth1Api",
    "oAuth2Api",
)
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "eq": operator.eq,
    "not": operator.ne,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
    "between": lambda value, ends: ends["from"] <= value <= ends["to"],
    "includes": lambda value, part: isinstance(value, str) and part in value,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "regex": lambda value, pattern: re.search(pattern, value),
    "exists": lambda value, _: value not in (None, ""),
}


def is_generic_credential(credential_type: str) -> bool:
    """Return whether `credential_type` fits any service, and so does not determine where the secret may be sent."""
    return credential_type.startswith(("http", "oAuth1Api", "oAuth2Api"))


def is_condition_met(expected: list[Any], actual: object) -> bool:
    """Return whether `actual`, a value or a list of values, matches the `show` or `hide` entry `expected`."""
    values = actual if isinstance(actual, list) else (actual,)
    for expected_value in expected:
        if isinstance(expected_value, dict):
            if all(
                _evaluate_comparison(name, values, operand)
                for name, operand in expected_value.get("_cnd", {"": 0}).items()
            ):
                return True
        elif expected_value in values and (
            expected_value not in (0, 1) or any(is_same_value(expected_value, value) for value in values)
        ):
            return True
    return False


def is_same_value(left: object, right: object) -> bool:
    """Return whether `left` and `right` are equal as in JavaScript, where `true` is not `1`."""
    return left == right and isinstance(left, bool) == isinstance(right, bool)


def _evaluate_comparison(operator_name: str, values: Iterable[object], operand: object) -> bool:
    try:
        return all(_OPERATORS[operator_name](value, operand) for value in values) if values else operator_name == "not"
    except KeyError, TypeError, re.error:
        return False


def _resolve_path(value: Any, keys: Iterable[str]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value.get("value") if isinstance(value, dict) and value.get("__rl") else value


class Field:
    """One property of a node description, with its `@version`, `@tool` and `@feature` conditions evaluated."""

    def __init__(self, prop: JsonObject, node_metadata: JsonObject) -> None:
        """Wrap `prop` and evaluate its `@` conditions against `node_metadata`."""
        self.prop = prop
        self.node_metadata = node_metadata
        self.name: str = prop.get("name", "")
        self.type: str = prop.get("type", "")
        self.type_options: JsonObject = prop.get("typeOptions") or {}
        rules = prop.get("displayOptions") or {}
        show, hide = rules.get("show") or {}, rules.get("hide") or {}
        self.show = {key: expected for key, expected in show.items() if key[0] != "@"}
        self.hide = {key: expected for key, expected in hide.items() if key[0] != "@"}
        self.is_applicable = all(
            is_condition_met(show[key], node_metadata.get(key)) for key in show if key[0] == "@"
        ) and not any(
            node_metadata.get(key) != [] and is_condition_met(hide[key], node_metadata.get(key))
            for key in hide
            if key[0] == "@"
        )

    def is_visible(self, get_value: Callable[[str], Any]) -> bool:
        """Return whether the field is visible, given the parameter values that `get_value` returns."""
        for key, expected in self.show.items():
            actual = get_value(key)
            if type(actual) is str:
                if actual in expected:
                    continue
                if actual.startswith("="):
                    return True  # An expression's value is known only during an execution.
            if not is_condition_met(expected, actual):
                return False
        for key, expected in self.hide.items():
            actual = get_value(key)
            if actual != [] and is_condition_met(expected, actual):
                return False
        return True

    @cached_property
    def members(self) -> FieldSet:
        """Return the fields of a `collection`."""
        return FieldSet.from_properties(self.prop.get("options") or (), self.node_metadata)

    @cached_property
    def groups(self) -> dict[str, FieldSet]:
        """Return the fields of a `fixedCollection`, by group name."""
        options = self.prop.get("options") or ()
        return {
            group["name"]: FieldSet.from_properties(group.get("values") or (), self.node_metadata) for group in options
        }

    @cached_property
    def option_values(self) -> list[Any]:
        """Return the values of the field's options."""
        return [option.get("value") for option in self.prop.get("options") or ()]


class FieldSet:
    """The properties at one nesting level. Several may share a name and differ in their display conditions."""

    def __init__(self, fields: Iterable[Field], declared: dict[str, list[Field]]) -> None:
        """Index the applicable `fields` by name. `declared` also includes the fields that do not apply."""
        self.declared = declared
        self.by_name: dict[str, list[Field]] = {}
        for field in fields:
            self.by_name.setdefault(field.name, []).append(field)
        self.required = [
            name
            for name, variants in self.by_name.items()
            if any(
                variant.prop.get("required") or variant.type_options.get("minRequiredFields") for variant in variants
            )
        ]
        self._narrowed: dict[tuple[str, str], FieldSet] = {}

    @classmethod
    def from_properties(cls, properties: Iterable[JsonObject], node_metadata: JsonObject) -> FieldSet:
        """Build the fields of `properties` that apply under `node_metadata`."""
        fields = [Field(prop, node_metadata) for prop in properties]
        declared: dict[str, list[Field]] = {}
        for field in fields:
            declared.setdefault(field.name, []).append(field)
        return cls((field for field in fields if field.is_applicable), declared)

    def __iter__(self) -> Iterator[Field]:
        """Iterate over the applicable fields."""
        return (field for variants in self.by_name.values() for field in variants)

    @cached_property
    def controlling_names(self) -> set[str]:
        """Return the names of the parameters whose values determine the visibility of others."""
        return {key.lstrip("/") for field in self for key in (*field.show, *field.hide)}

    def filter_by_value(self, name: str, value: object) -> FieldSet:
        """Return the fields that can be visible when the parameter `name` has `value`.

        A large node has hundreds of fields, of which one operation uses about ten.
        """
        if not isinstance(value, str):
            return self
        if (name, value) not in self._narrowed:
            if not any(value in field.option_values for field in self.by_name.get(name, ())):
                return self
            remaining_fields = (
                field for field in self if name not in field.show or is_condition_met(field.show[name], value)
            )
            self._narrowed[name, value] = FieldSet(remaining_fields, self.declared)
        return self._narrowed[name, value]


class ParameterValues:
    """The parameters at one nesting level of one node, resolved lazily."""

    __slots__ = ("_condition_values", "_visible_fields", "fields", "provided", "root", "use_defaults")

    def __init__(
        self, fields: FieldSet, provided: JsonObject, root: ParameterValues | None = None, use_defaults: bool = True
    ) -> None:
        """Pair `fields` with the `provided` parameters. `root` is the top level, or `None` if this is it."""
        self.fields = fields
        self.provided = provided
        self.root = root
        # Inside a `collection`, an omitted parameter has no value.
        self.use_defaults = use_defaults
        self._visible_fields: dict[str, Field | None] = {}
        self._condition_values: JsonObject = {}

    def get_visible_field(self, name: str) -> Field | None:
        """Return the visible field called `name`, or `None`."""
        if name in self._visible_fields:
            return self._visible_fields[name]
        self._visible_fields[name] = None  # Prevents infinite recursion on circular conditions.
        for field in reversed(self.fields.by_name.get(name, ())):
            if field.is_visible(self.get_condition_value):
                self._visible_fields[name] = field
                return field
        return None

    def get_value(self, name: str) -> Any:
        """Return the effective value of the parameter `name`, or `None` if it is hidden."""
        field = self.get_visible_field(name)
        return self._get_field_value(field) if field else None

    def get_condition_value(self, key: str) -> Any:
        """Return the value that a display condition on `key` compares.

        A name that is declared only once has a value even while it is hidden.
        """
        if key in self._condition_values:
            return self._condition_values[key]
        if key[0] == "/":
            return (self.root or self).get_condition_value(key[1:])
        name, *subkeys = key.split(".")
        declared = self.fields.declared.get(name, ())
        field = declared[0] if len(declared) == 1 else self.get_visible_field(name)
        value = self._get_field_value(field) if field else None
        self._condition_values[key] = value = _resolve_path(value, subkeys) if subkeys or type(value) is dict else value
        return value

    def _get_field_value(self, field: Field) -> Any:
        value = self.provided.get(field.name)
        if value is None:
            value = field.prop.get("default") if self.use_defaults else None
            return {"__rl": True, **value} if field.type == "resourceLocator" and isinstance(value, dict) else value
        if type(value) is str and value.startswith("=") and field.prop.get("noDataExpression"):
            return value if "$fromAI" in value else value[1:]
        return value

    def resolve_parameters(self) -> JsonObject:
        """Return the effective values of all visible parameters, including nested ones."""
        visible_fields = (
            self.get_visible_field(name) for name in self.fields.by_name if self.use_defaults or name in self.provided
        )
        return {
            field.name: self._resolve_nested_value(field, self._get_field_value(field))
            for field in visible_fields
            if field
        }

    def resolve_parameter(self, name: str) -> Any:
        """Return the effective value of the parameter `name` with those nested in it, or `None` if it is hidden."""
        field = self.get_visible_field(name)
        return self._resolve_nested_value(field, self._get_field_value(field)) if field else None

    def _resolve_nested_value(self, field: Field, value: Any) -> Any:
        root = self.root or self
        if field.type == "collection" and isinstance(value, dict):
            return ParameterValues(field.members, value, root, use_defaults=False).resolve_parameters()
        if field.type == "fixedCollection" and isinstance(value, dict):
            return {
                key: _resolve_group(field.groups[key], item, root) for key, item in value.items() if key in field.groups
            }
        # Some descriptions give a list as the default, which n8n replaces.
        return {} if field.type == "fixedCollection" and value == [] else value


def _resolve_group(fields: FieldSet, provided: Any, root: ParameterValues) -> Any:
    if isinstance(provided, list):
        return [_resolve_group(fields, item, root) if isinstance(item, dict) else item for item in provided]
    return ParameterValues(fields, provided, root).resolve_parameters() if isinstance(provided, dict) else provided


def _build_node_metadata(description: JsonObject, version: float) -> JsonObject:
    features = description.get("features") or {}
    return {
        "@version": version,
        "@tool": description.get("name", "").endswith("Tool"),
        "@feature": [name for name, rule in features.items() if is_condition_met(rule["@version"], version)],
    }


class _CompiledDescription(NamedTuple):
    description: JsonObject  # Keeps the object alive, so that its id() is not reused.
    fields: FieldSet
    credentials: list[Field]


_compiled_descriptions: dict[tuple[int, float], _CompiledDescription] = {}
_MAX_COMPILED_DESCRIPTIONS = 512


def _compile_description(description: JsonObject, node: Node) -> _CompiledDescription:
    version = node.get("typeVersion")
    version = version if isinstance(version, int | float) else 1
    key = (id(description), version)
    if (compiled := _compiled_descriptions.get(key)) is None:
        if len(_compiled_descriptions) >= _MAX_COMPILED_DESCRIPTIONS:
            _compiled_descriptions.clear()
        node_metadata = _build_node_metadata(description, version)
        credentials = [Field(entry, node_metadata) for entry in description.get("credentials") or ()]
        fields = FieldSet.from_properties(description.get("properties") or (), node_metadata)
        compiled = _compiled_descriptions[key] = _CompiledDescription(
            description, fields, [entry for entry in credentials if entry.is_applicable]
        )
    return compiled


def get_parameter_values(description: JsonObject, node: Node) -> ParameterValues:
    """Return the lazily resolved parameters of `node`, narrowed to its resource and operation."""
    provided = node.get("parameters")
    values = ParameterValues(
        _compile_description(description, node).fields, provided if isinstance(provided, dict) else {}
    )
    for name in ("resource", "operation"):
        if name in values.fields.by_name:
            values.fields = values.fields.filter_by_value(name, values.get_condition_value(name))
    return values


def is_property_visible(
    prop: JsonObject, values: JsonObject, root_values: JsonObject, version: float, description: JsonObject | None = None
) -> bool:
    """Return whether `prop` is visible with the sibling `values` and the top-level `root_values`.

    `description` is needed for the conditions `@tool` and `@feature`.
    """
    field = Field(prop, _build_node_metadata(description or {}, version))
    return field.is_applicable and field.is_visible(
        lambda key: _resolve_path(root_values if key[0] == "/" else values, key.lstrip("/").split("."))
    )


def resolve_node_parameters(description: JsonObject, node: Node) -> JsonObject:
    """Return the effective parameters of `node`, with defaults added and hidden and unknown ones removed.

    The result shares values with its inputs, so copy it before modifying it.
    """
    return get_parameter_values(description, node).resolve_parameters()


class CredentialKey(NamedTuple):
    """A credential type that a node accepts, and whether it is required."""

    name: str
    required: bool


def list_credential_keys(
    description: JsonObject, node: Node, values: ParameterValues | None = None
) -> list[CredentialKey]:
    """Return the credential types that `node` accepts with its current parameters."""
    values = values or get_parameter_values(description, node)
    keys = {
        entry.name: bool(entry.prop.get("required"))
        for entry in _compile_description(description, node).credentials
        if entry.is_visible(values.get_condition_value)
    }
    for name in ("nodeCredentialType", "genericAuthType"):
        selected_type = values.get_value(name) if name in values.fields.by_name else None
        if selected_type and isinstance(selected_type, str) and not is_expression(selected_type):
            keys[selected_type] = True
    return [CredentialKey(*key) for key in keys.items()]
