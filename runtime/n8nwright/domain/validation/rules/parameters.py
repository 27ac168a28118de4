"""Check parameters against the node's description: which keys exist, which apply, and which are missing."""

from typing import Any

from n8nwright.common.json_values import (
    JsonObject,
    ParameterPath,
    describe_json_type,
    format_path,
    format_value_list,
    format_value_preview,
    iter_strings,
)
from n8nwright.common.placeholders import PLACEHOLDER_PREFIX, format_placeholder
from n8nwright.common.text_matching import find_closest_match
from n8nwright.domain.node_catalog.parameters import (
    DISPLAY_ONLY_TYPES,
    LOCATOR_TYPES,
    Field,
    FieldSet,
    ParameterValues,
    is_condition_met,
)
from n8nwright.domain.validation.node_context import NodeContext, Repair
from n8nwright.domain.validation.rules.parameter_values import VALUE_CHECKS, has_dynamic_options, is_empty_locator
from n8nwright.domain.validation.rules.settings import NODE_SETTINGS
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.findings import Finding

_NON_VALUE_TYPES = (*DISPLAY_ONLY_TYPES, "button")
_SELECTED_SENTINEL = "picked"
_EMPTY_VALUES: tuple[object, ...] = (None, "", {}, [])
# The types for which n8n does not start a workflow while a required value is empty.
_ENFORCED_TYPES = {"string", "options", "multiOptions", "dateTime", *LOCATOR_TYPES}


def check_parameters(context: NodeContext) -> list[Finding]:
    """Return the findings for the node's parameters, and populate `context.texts`."""
    checker = _ParameterChecker(context)
    checker.check_level(context.values, ())
    return checker.findings


class _ParameterChecker:
    """Traverses a node's parameters and collects findings."""

    def __init__(self, context: NodeContext) -> None:
        """Create a checker for the node of `context`."""
        self.context = context
        self.findings: list[Finding] = []

    def check_level(self, values: ParameterValues, path: ParameterPath) -> None:
        """Check `values`, the parameters at nesting level `path`."""
        if not path and self._check_selectors(values):
            return
        ignored_keys = []
        for name, value in values.provided.items():
            if field := values.get_visible_field(name):
                if value is not None:
                    self._check_parameter(field, value, (*path, name), values)
            elif value not in _EMPTY_VALUES:
                ignored_keys.append(name)
        for name in ignored_keys:
            self._report_ignored_key(values, name, path)
        if values.use_defaults:
            for name in values.fields.required:
                self._check_required_value(values, name, path)

    def _check_selectors(self, values: ParameterValues) -> bool:
        """Check the resource and operation, and return whether one is invalid. All other parameters depend on them."""
        for name in ("resource", "operation"):
            if (
                values.provided.get(name) is not None
                and (field := values.get_visible_field(name))
                and field.type == "options"
            ):
                if values.provided[name] not in field.option_values:
                    self.findings += VALUE_CHECKS["options"](
                        self.context, field, values.provided[name], (name,), values
                    )
                if self.findings:
                    return True
        return False

    def _check_parameter(self, field: Field, value: Any, path: ParameterPath, values: ParameterValues) -> None:
        if field.type == "fixedCollection":
            self._check_fixed_collection(field, value, path)
        elif field.type_options.get("multipleValues") and isinstance(value, list):
            for index, item in enumerate(value):
                self._check_value(field, item, (*path, index), values)
        elif field.type_options.get("multipleValues") and not is_expression(value) and field.type != "options":
            # A node that only joins or forwards the list may still work.
            message = f"Must be a list, not {describe_json_type(value)}. Put it in [ ]."
            repair = self.context.create_parameter_repair(path, [value]) if "," not in str(value) else None
            if value not in _EMPTY_VALUES and value != field.prop.get("default"):
                self.findings.append(self.context.create_warning("wrong_shape", message, path, repair))
        else:
            self._check_value(field, value, path, values)

    def _check_value(self, field: Field, value: Any, path: ParameterPath, values: ParameterValues) -> None:
        context = self.context
        if type(value) is str:
            context.texts.append((path, value, field))
            if PLACEHOLDER_PREFIX in value or (value.startswith("=") and not field.prop.get("noDataExpression")):
                return
        if field.type == "collection":
            if isinstance(value, dict):
                if value:
                    self.check_level(ParameterValues(field.members, value, context.values, use_defaults=False), path)
            elif value not in _EMPTY_VALUES and not is_expression(value):
                message = f"Ignored: it must be an object, with any of {format_value_list(field.members.by_name, 8)}."
                self.findings.append(context.create_warning("wrong_shape", message, path))
            return
        if check := VALUE_CHECKS.get(field.type):
            self.findings += check(context, field, value, path, values)
        if isinstance(value, dict | list):
            # A mapper's schema and a locator's cached name are editor metadata, which is never evaluated.
            if isinstance(value, dict) and (field.type == "resourceMapper" or field.type in LOCATOR_TYPES):
                value, path = value.get("value"), (*path, "value")
            context.texts += [(text_path, text, field) for text_path, text in iter_strings(value, path)]

    def _report_wrong_shape(self, value: object, path: ParameterPath, shape: str, repair: Repair | None = None) -> None:
        self.findings.append(
            self.context.create_error("wrong_shape", f"Must be {shape}, not {describe_json_type(value)}.", path, repair)
        )

    def _check_fixed_collection(self, field: Field, value: Any, path: ParameterPath) -> None:
        context, is_multiple = self.context, field.type_options.get("multipleValues")
        if not isinstance(value, dict):
            if value not in _EMPTY_VALUES:
                shape = " or ".join(
                    f"{{{key}: {_format_entry_shape(group, is_multiple)}}}" for key, group in field.groups.items()
                )
                is_repairable = len(field.groups) == 1 and is_multiple and isinstance(value, list)
                repair = (
                    context.create_parameter_repair(path, dict.fromkeys(field.groups, value)) if is_repairable else None
                )
                self._report_wrong_shape(value, path, shape, repair)
            return
        for key, entries in value.items():
            group_path, group = (*path, key), field.groups.get(key)
            if group is None:
                if entries not in _EMPTY_VALUES:
                    self._report_unknown_group(field, value, group_path)
            elif isinstance(entries, list) if is_multiple else isinstance(entries, dict):
                for index, entry in enumerate(entries if is_multiple else (entries,)):
                    entry_path = (*group_path, index) if is_multiple else group_path
                    if isinstance(entry, dict):
                        self.check_level(ParameterValues(group, entry, context.values), entry_path)
                    else:
                        self._report_wrong_shape(entry, entry_path, _format_entry_shape(group, False))
            elif is_multiple:
                repair = (
                    context.create_parameter_repair(group_path, [entries])
                    if isinstance(entries, dict) and entries
                    else None
                )
                self._report_wrong_shape(entries, group_path, _format_entry_shape(group, is_multiple), repair)
            elif entries not in _EMPTY_VALUES:
                message = (
                    f"Ignored: it must be {_format_entry_shape(group, is_multiple)}, not {describe_json_type(entries)}."
                )
                self.findings.append(context.create_warning("wrong_shape", message, group_path))

    def _report_unknown_group(self, field: Field, collection: JsonObject, path: ParameterPath) -> None:
        is_multiple = field.type_options.get("multipleValues")
        shapes = " or ".join(
            f"{key}: {_format_entry_shape(group, is_multiple)}" for key, group in list(field.groups.items())[:4]
        )
        only_group = next(iter(field.groups)) if len(field.groups) == len(collection) == 1 else None
        is_repairable = (
            only_group
            and isinstance(collection[str(path[-1])], list if is_multiple else dict)
            and find_closest_match(str(path[-1]), [only_group], 85)
        )
        repair = self._create_rename_repair(path, only_group) if only_group and is_repairable else None
        message = f"n8n ignores this key. It expects {shapes}."
        self.findings.append(self.context.create_warning("unknown_parameter", message, path, repair))

    def _create_rename_repair(self, path: ParameterPath, name: str) -> Repair:
        def rename_key(container: JsonObject) -> None:
            if name not in container:
                entries = [(name if key == path[-1] else key, value) for key, value in container.items()]
                container.clear()
                container.update(entries)

        return self.context.create_repair(("parameters", *path[:-1]), rename_key)

    def _report_ignored_key(self, values: ParameterValues, name: str, path: ParameterPath) -> None:
        """Report a key that n8n drops."""
        context, key_path, value = self.context, (*path, name), values.provided[name]
        declared = values.fields.declared.get(name, [])
        if any(
            field.type in _NON_VALUE_TYPES or field.type == "hidden" or field.prop.get("default") == value
            for field in declared
        ):
            return
        if applicable_fields := [field for field in declared if field.is_applicable]:
            # Some parameters apply only after the user has selected what they depend on, such as the sheet.
            for candidate in reversed(applicable_fields):
                if candidate.is_visible(
                    lambda key: (
                        _SELECTED_SENTINEL if _is_empty_locator_field(values, key) else values.get_condition_value(key)
                    )
                ):
                    self._check_parameter(candidate, value, key_path, values)
                    return
            message = f"Ignored unless {_describe_unmet_conditions(applicable_fields, values)}."
            self.findings.append(context.create_warning("inactive_parameter", message, key_path))
            return
        if not path and name in NODE_SETTINGS:

            def move_to_node(node: JsonObject) -> None:
                node.setdefault(name, node["parameters"].pop(name))

            repair = context.create_repair((), move_to_node) if name not in context.node else None
            message = "This is a setting of the node. Move it out of parameters, to stand beside them."
            self.findings.append(context.create_warning("misplaced_key", message, key_path, repair))
            return

        active_keys = [
            key
            for key in values.fields.by_name
            if (field := values.get_visible_field(key)) and field.type not in _NON_VALUE_TYPES
        ]
        unset_keys = [key for key in active_keys if key not in values.provided]
        equivalent_key = next((key for key in unset_keys if _normalize_name(key) == _normalize_name(name)), None)
        if not equivalent_key and (correct_location := self._find_correct_location(name, values, path)):
            self.findings.append(
                context.create_warning("misplaced_key", f"Ignored here. Move it to {correct_location}.", key_path)
            )
            return
        suggestion = (
            equivalent_key
            or find_closest_match(name, unset_keys)
            or next((key for key in unset_keys if _is_overlapping_name(key, name)), None)
        )
        reason = f"typeVersion {context.version} has no such parameter" if declared else "No such parameter"
        hint = (
            f"Did you mean '{suggestion}'?"
            if suggestion
            else f"It takes {format_value_list(active_keys, 12) or 'none'}."
        )
        repair = self._create_rename_repair(key_path, equivalent_key) if equivalent_key else None
        self.findings.append(
            context.create_warning("unknown_parameter", f"{reason}; n8n drops it. {hint}", key_path, repair)
        )

    def _find_correct_location(self, name: str, values: ParameterValues, path: ParameterPath) -> str | None:
        """Return where the key `name` belongs, if that is one level up or down."""
        for key in values.fields.by_name:
            field = values.get_visible_field(key)
            if field and field.type == "collection" and name in field.members.by_name:
                return format_path((*path, key, name))
        return "the top of parameters" if len(path) == 1 and self.context.values.get_visible_field(name) else None

    def _check_required_value(self, values: ParameterValues, name: str, path: ParameterPath) -> None:
        stored_value = values.provided.get(name)
        if stored_value and type(stored_value) is str:
            return
        field = values.get_visible_field(name)
        if field and field.type == "fixedCollection":
            self._check_required_entries(field, stored_value, (*path, name))
        if not field or not field.prop.get("required") or field.type not in _ENFORCED_TYPES:
            return
        value = values.get_value(name)
        if field.type in LOCATOR_TYPES and isinstance(value, dict):
            value = None if is_empty_locator(value) else value
        if value not in (None, "", []) or "multipleValues" in field.type_options or not _is_enforced(field, values):
            return
        label, field_path = field.prop.get("displayName", name).removesuffix(" Name or ID"), (*path, name)
        if (field.type in LOCATOR_TYPES and stored_value is not None) or has_dynamic_options(field):
            self.findings.append(
                self.context.create_finding("setup", "unpicked_value", f"Choose the {label}.", field_path)
            )
        else:
            format_hint = (
                " as {__rl: true, mode, value}; an empty value leaves it to the user"
                if field.type in LOCATOR_TYPES
                else ""
            )
            if field.type == "string":
                format_hint = f", or leave it to the user with '{format_placeholder('what to enter')}'"
            options = (
                f": {format_value_list(choice for choice in field.option_values if choice != '')}"
                if field.option_values
                else ""
            )
            self.findings.append(
                self.context.create_error(
                    "missing_required", f"{label} is required. Set it{format_hint}{options}.", field_path
                )
            )

    def _check_required_entries(self, field: Field, collection: object, path: ParameterPath) -> None:
        min_count = field.type_options.get("minRequiredFields", 0)
        collection = field.prop.get("default") if collection is None else collection
        if not isinstance(collection, dict):
            return
        for key, group in field.groups.items():
            entries = collection.get(key) or []
            if isinstance(entries, list) and len(entries) < min_count:
                message = f"Needs {min_count} or more entries: {{{key}: {_format_entry_shape(group, True)}}}."
                if field.name == "workflowInputs":
                    message += " To take any data, set inputSource: 'passthrough'."
                self.findings.append(self.context.create_error("missing_required", message, path))


def _is_empty_locator_field(values: ParameterValues, key: str) -> bool:
    field = values.get_visible_field(key)
    return bool(field and field.type in LOCATOR_TYPES and not values.get_condition_value(key))


def _is_enforced(field: Field, values: ParameterValues) -> bool:
    """Return whether n8n requires `field`. It removes hidden values first, so a condition on one of them fails."""
    for key, expected in field.show.items():
        level = (values.root or values) if key[0] == "/" else values
        if level.get_visible_field(key.lstrip("/").partition(".")[0]) is None and not is_condition_met(expected, None):
            return False
    return True


def _format_entry_shape(group: FieldSet, is_multiple: object) -> str:
    entry = f"{{{format_value_list(group.by_name, 6)}}}"
    return f"[{entry}, ...]" if is_multiple else entry


def _normalize_name(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def _is_overlapping_name(first: str, second: str) -> bool:
    return min(len(first), len(second)) > 3 and (first.lower() in second.lower() or second.lower() in first.lower())


def _describe_unmet_conditions(fields: list[Field], values: ParameterValues) -> str:
    """Describe what must change for a hidden parameter to apply, for the variant that needs the fewest changes."""

    def list_unmet_clauses(field: Field) -> list[str]:
        def format_clause(key: str, verb: str, expected: list[Any]) -> str:
            previews = [format_value_preview(value) for value in expected[:4] if not isinstance(value, dict)]
            return f"{key.lstrip('/')} {verb} {' or '.join(previews)}" if previews else f"{key.lstrip('/')} changes"

        return [
            format_clause(key, verb, expected)
            for verb, conditions, must_hold in (("is", field.show, True), ("is not", field.hide, False))
            for key, expected in conditions.items()
            if is_condition_met(expected, values.get_condition_value(key)) != must_hold
        ]

    clauses: list[str] = min(map(list_unmet_clauses, fields), key=len)
    return " and ".join(clauses) or "other parameters change"
