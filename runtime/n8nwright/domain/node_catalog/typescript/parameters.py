"""Render a node's parameters as the members of a TypeScript type, with comments for what types cannot express."""

import json
import re
from collections.abc import Iterable

from n8nwright.common.json_values import iter_strings
from n8nwright.domain.node_catalog.help_text import collapse_whitespace, has_new_words, summarize_help_text
from n8nwright.domain.node_catalog.operation_selection import ApplicableField, DisplayCondition, OperationSelection
from n8nwright.domain.node_catalog.parameters import DISPLAY_ONLY_TYPES, GENERIC_CREDENTIALS, LOCATOR_TYPES, Field

# The types of the values that n8n stores for its composite controls. A response declares those that it uses.
SHARED_TYPES = {
    "Locator": "type Locator<M>={__rl:true,mode:M,value:string} // list: an id, or '' for the user",
    "Assignments": (
        "type Assignments={assignments:{id:string,name:string,value:unknown,"
        "type:'string'|'number'|'boolean'|'array'|'object'|'binary'}[]}"
    ),
    "Mapper": (
        "type Mapper={mappingMode:'defineBelow'|'autoMapInputData',value:{[column:string]:unknown},"
        "matchingColumns?:string[],schema:{id:string,displayName:string,type:string,display:true}[]}"
        " // schema lists each column"
    ),
    "Filter": (
        "type Filter={combinator:'and'|'or',options:{caseSensitive:boolean,leftValue:'',"
        "typeValidation:'strict'|'loose',version:1|2|3},conditions:{leftValue:unknown,rightValue?:unknown,"
        "operator:{type:'string'|'number'|'dateTime'|'boolean'|'array'|'object',"
        "operation:string,singleValue?:true}}[]}\n"
        "// operation: equals notEquals; string: contains notContains startsWith notStartsWith endsWith notEndsWith "
        "regex notRegex; number: gt gte lt lte; dateTime: after before afterOrEquals beforeOrEquals; array: contains "
        "notContains length(Equals|NotEquals|Gt|Gte|Lt|Lte); "
        "with singleValue: exists notExists empty notEmpty true false"
    ),
}
_SHARED_TYPE_BY_FIELD_TYPE = {"filter": "Filter", "assignmentCollection": "Assignments", "resourceMapper": "Mapper"}
_SIMPLE_TYPES = {
    "boolean": "boolean",
    "number": "number",
    "json": "string/*JSON*/",
    "dateTime": "string/*ISO date*/",
    "icon": "{type:'icon'|'emoji',value:string}",
}
_COMPARISONS = {"eq": "=", "not": "!=", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_NEEDS_ESCAPE = re.compile(r"[\\'\x00-\x1f\u2028\u2029]")
_MAX_HELP_LENGTH = 70
_MAX_DEFAULT_LENGTH = 60
# Longer option lists are countries or time zones, whose codes need no label.
_MAX_LABELLED_OPTIONS = 30


def format_literal(value: object) -> str:
    """Return `value` as a TypeScript literal."""
    # Single quotes are shorter, because the response is JSON, in which a double quote must be escaped.
    if isinstance(value, str):
        return "'" + _NEEDS_ESCAPE.sub(lambda match: _escape_character(match[0]), value) + "'"
    return json.dumps(value, separators=(",", ":"))


def _escape_character(character: str) -> str:
    return "\\'" if character == "'" else json.dumps(character)[1:-1]


def format_key(name: str) -> str:
    """Return `name` as a property key, quoted if it is not an identifier."""
    return name if _IDENTIFIER.fullmatch(name) else format_literal(name)


def format_comment(*notes: str) -> str:
    """Return the non-empty `notes` as one trailing `//` comment, or an empty string."""
    text = "; ".join(filter(None, notes))
    return f" // {collapse_whitespace(text)}" if text else ""


def format_conditions(alternatives: Iterable[list[DisplayCondition]]) -> str:
    """Format `alternatives` as `if a=1 & b!='x' or c=true`. Return an empty string if one of them is always true."""
    if not any(alternatives := list(alternatives)):
        return ""
    cases = [list(map(_format_condition, conditions)) for conditions in _merge_alternatives(alternatives)]
    common = [text for text in cases[0] if all(text in case for case in cases)]
    differences = dict.fromkeys(" & ".join(text for text in case if text not in common) for case in cases)
    if "" not in differences:
        common.append(f"({' or '.join(differences)})" if common else " or ".join(differences))
    return f"if {' & '.join(common)}" if common else ""


def _merge_alternatives(alternatives: list[list[DisplayCondition]]) -> list[list[DisplayCondition]]:
    """Merge `alternatives` that test the same key, so that `a=1 or a=2` becomes `a=1|2`."""
    single_conditions = [
        conditions[0] for conditions in alternatives if len(conditions) == 1 and not conditions[0].negated
    ]
    if len(single_conditions) == len(alternatives) and len({condition.key for condition in single_conditions}) == 1:
        return [
            [
                single_conditions[0]._replace(
                    expected=[value for condition in single_conditions for value in condition.expected]
                )
            ]
        ]
    return alternatives


def _format_condition(condition: DisplayCondition) -> str:
    name, expected, negated = condition
    if not any(isinstance(value, dict) for value in expected):
        return f"{name}{'!=' if negated else '='}{'|'.join(dict.fromkeys(map(format_literal, expected)))}"
    comparisons = [
        f"{name}{_COMPARISONS.get(operator, f' {operator} ')}{format_literal(operand)}"
        for value in expected
        for operator, operand in (value.get("_cnd", {}) if isinstance(value, dict) else {"eq": value}).items()
    ]
    return f"{'not' if negated else ''}({' or '.join(comparisons)})"


class ParameterFormatter:
    """Formats the parameters of one node operation as TypeScript members."""

    def __init__(
        self,
        selection: OperationSelection,
        used_types: set[str],
        expanded_names: frozenset[str] | None = None,
        *,
        has_help: bool = True,
    ) -> None:
        """Format parameters for `selection`, adding the name of each shared type that they use to `used_types`.

        With `expanded_names`, the result is an outline. Outside the parameters with those names, it has no help text,
        no conditions of nested members, and only the names of the members of a collection, which are all optional.
        """
        self._selection = selection
        self._expanded_names = expanded_names
        self._has_help = has_help and expanded_names is None
        self._used_types = used_types
        self._context = " ".join([selection.description["name"].rpartition(".")[2], *selection.selected.values()])

    def format_members(self, fields: Iterable[Field], depth: int = 0, optional: bool = False) -> str:
        """Return the applicable `fields` as members, one per line and indented by `depth`.

        `optional` makes all optional.
        """
        by_name: dict[str, list[ApplicableField]] = {}
        for entry in self._selection.iter_applicable_fields(fields, at_root=depth == 0):
            if entry.field.type not in DISPLAY_ONLY_TYPES:
                by_name.setdefault(entry.field.name, []).append(entry)
        lines, collapsed_names = [], []
        for name, entries in by_name.items():
            if self._expanded_names is not None and name in self._expanded_names:
                # A caller expands a collection to see its members' types, and rarely needs the help of all of them.
                has_help = entries[0].field.type != "collection"
                formatter = ParameterFormatter(self._selection, self._used_types, has_help=has_help)
                lines.append(formatter._format_member(name, entries, depth, optional))
            elif optional and all(self._is_collapsed(entry.field) for entry in entries):
                collapsed_names.append(f"{format_key(name)}?")
            else:
                lines.append(self._format_member(name, entries, depth, optional))
        if collapsed_names:
            lines.append(",".join(collapsed_names))
        return "".join(f"{' ' * depth}{line}\n" for line in lines)

    def _is_collapsed(self, field: Field) -> bool:
        """Return whether this is an outline in which neither `field` nor one of its descendants is expanded."""
        if self._expanded_names is None or field.name in self._expanded_names:
            return False
        groups = field.groups.values() if field.type == "fixedCollection" else ()
        children = field.members if field.type == "collection" else [child for group in groups for child in group]
        return all(map(self._is_collapsed, children))

    def _format_member(self, name: str, entries: list[ApplicableField], depth: int, optional: bool) -> str:
        if depth == 0 and name in self._selection.selected:
            value = self._selection.selected[name]
            alternatives = [conditions for field, conditions in entries if value in field.option_values] or [[]]
            return f"{name}:{format_literal(value)}{format_comment(format_conditions(alternatives))}"
        is_always_required = not optional and all(
            _is_value_required(field) and not conditions for field, conditions in entries
        )
        head = f"{format_key(name)}{'' if is_always_required else '?'}:"
        if depth and self._expanded_names is not None:
            return head + self._format_merged_type([entry.field for entry in entries], depth)
        # n8n redeclares a name for each case in which it is visible, often with the same type and default.
        entries_by_signature: dict[tuple[str, str], list[ApplicableField]] = {}
        for entry in entries:
            entries_by_signature.setdefault(
                (self._format_type(entry.field, depth), _format_default(entry.field)), []
            ).append(entry)

        lines = []
        for (type_source, default), variants in entries_by_signature.items():
            field = variants[0].field
            is_required = (
                not optional and not is_always_required and any(_is_value_required(entry.field) for entry in variants)
            )
            condition = format_conditions(entry.conditions for entry in variants)
            notes = format_comment(
                f"required {condition}".strip() if is_required else condition,
                default,
                *(_build_help_notes(field, self._context) if self._has_help else ()),
            )
            first, newline, remaining_lines = type_source.partition("\n")
            lines.append(f"{first}{notes}{newline}{remaining_lines}")
        return head + f"\n{' ' * depth}|".join(lines)

    def _format_merged_type(self, fields: list[Field], depth: int) -> str:
        """Return one type for all `fields`, which have the same name, without the conditions that select each."""
        types = dict.fromkeys(
            alternative
            for field in fields
            for alternative in (
                self._list_option_types(field, depth)
                if field.type == "options" and not field.type_options.get("multipleValues")
                else [self._format_type(field, depth)]
            )
        )
        first, newline, remaining_lines = "|".join(types).partition("\n")
        default = _format_default(fields[0]) if len(fields) == 1 and fields[0].type != "hidden" else ""
        return f"{first}{format_comment(default)}{newline}{remaining_lines}"

    def _format_type(self, field: Field, depth: int) -> str:
        if field.type == "fixedCollection":
            return self._format_fixed_collection(field, depth)
        if field.type == "collection":
            type_source = wrap_in_braces(self.format_members(field.members, depth + 1, optional=True), depth)
        elif field.type in {"options", "multiOptions"}:
            type_source = "|".join(self._list_option_types(field, depth))
        elif field.type in LOCATOR_TYPES:
            self._used_types.add("Locator")
            modes = [mode["name"] for mode in field.prop.get("modes") or ()] or ["list", "id"]
            type_source = f"Locator<{'|'.join(map(format_literal, modes))}>"
        elif field.type in _SHARED_TYPE_BY_FIELD_TYPE:
            self._used_types.add(type_source := _SHARED_TYPE_BY_FIELD_TYPE[field.type])
        elif field.type == "hidden":
            type_source = "unknown"
        elif field.type == "credentialsSelect":
            is_generic = "has:genericAuth" in field.prop.get("credentialTypes", ())
            type_source = (
                "|".join(map(format_literal, GENERIC_CREDENTIALS))
                if is_generic
                else "string/*credential type, e.g. slackApi*/"
            )
        else:
            type_source = _SIMPLE_TYPES.get(field.type, "string")
        if field.type == "multiOptions" or field.type_options.get("multipleValues"):
            return (
                f"({type_source})[]"
                if field.type in {"options", "multiOptions"} and "|" in type_source
                else f"{type_source}[]"
            )
        return type_source

    def _format_fixed_collection(self, field: Field, depth: int) -> str:
        """Format a `fixedCollection`: an object of named groups, each one entry or a list of entries."""
        array_suffix = "[]" if field.type_options.get("multipleValues") else ""
        inner_depth = depth + (len(field.groups) > 1)
        groups = [
            f"{format_key(name)}?:"
            f"{wrap_in_braces(self.format_members(fields, inner_depth + 1), inner_depth)}{array_suffix}"
            for name, fields in field.groups.items()
        ]
        if len(groups) == 1:
            return f"{{{groups[0]}}}"
        return wrap_in_braces("".join(f"{' ' * inner_depth}{group}\n" for group in groups), depth)

    def _list_option_types(self, field: Field, depth: int) -> list[str]:
        options = self._selection.list_options(field, at_root=depth == 0)
        values = {}
        for option in options:
            value, label = option["value"], str(option.get("name", ""))
            if isinstance(value, str):
                needs_label = len(options) <= _MAX_LABELLED_OPTIONS and has_new_words(
                    label, value, 1 if value.isdigit() else 2
                )
            else:
                needs_label = not re.match(rf"{re.escape(str(value))}(?!\d)", label)
            values[format_literal(value)] = (
                f"/*{collapse_whitespace(label).replace('*/', '* /')}*/" if needs_label else ""
            )
        if field.type_options.keys() & {"loadOptionsMethod", "loadOptions"}:
            values["string|number" if type(field.prop.get("default")) is int else "string"] = "/*id or name*/"
        elif not values or field.prop.get("allowArbitraryValues"):
            values["string"] = ""
        return [value + label for value, label in values.items()]


def wrap_in_braces(members: str, depth: int = 0) -> str:
    """Return `members` in braces: on one line if it is a single uncommented member, otherwise closed at `depth`."""
    if members.count("\n") <= 1 and "//" not in members:
        return f"{{{members.strip()}}}"
    return f"{{\n{members}{' ' * depth}}}"


def _is_value_required(field: Field) -> bool:
    """Return whether `field` must be set. n8n's `required` only forbids an empty value, so a default satisfies it."""
    default = field.prop.get("default")
    if field.type in LOCATOR_TYPES and isinstance(default, dict):
        default = default.get("value")
    return bool(field.prop.get("required")) and (field.type == "resourceMapper" or default in (None, "", [], {}))


def _format_default(field: Field) -> str:
    default = field.prop.get("default")
    if field.type in LOCATOR_TYPES and isinstance(default, dict):
        default = default.get("value")
    if (
        default is False
        or default in (None, "", [], {})
        or field.type in _SHARED_TYPE_BY_FIELD_TYPE
        or field.name == "toolDescription"
    ):
        return ""
    if field.type in {"collection", "fixedCollection"} and not any(text for _, text in iter_strings(default)):
        return ""
    text = format_literal(default)
    return f"={text}" if len(text) <= _MAX_DEFAULT_LENGTH else f"={text[:_MAX_DEFAULT_LENGTH]}..."


def _build_help_notes(field: Field, context: str) -> list[str]:
    """Return the help text of `field` that is not already implied by its name or by `context`."""
    prop, type_options = field.prop, field.type_options
    if field.type == "hidden":
        return ["set by n8n"]
    if field.name == "toolDescription" and prop.get("default"):
        return []
    notes = []
    if field.type == "number" and "maxValue" in type_options:
        notes.append(f"{type_options.get('minValue', '')}..{type_options['maxValue']}")
    if prop.get("noDataExpression") and field.type == "string":
        notes.append("no expression")
    text = summarize_help_text(prop.get("description") or prop.get("hint") or "", _MAX_HELP_LENGTH)
    # Options and booleans are largely self-explanatory, so their help text must add more words.
    if has_new_words(text, f"{field.name} {context}", 4 if field.type in {"options", "boolean"} else 2):
        notes.append(text)
    elif has_new_words(label := prop.get("displayName", ""), f"{field.name} names or ids", 2):
        notes.append(summarize_help_text(label, _MAX_HELP_LENGTH))
    # A composite control's hint describes its structure, which the type already shows.
    advice = (prop.get("builderHint") or {}).get("propertyHint")
    if (
        advice
        and field.type not in LOCATOR_TYPES
        and field.type not in _SHARED_TYPE_BY_FIELD_TYPE
        and field.type != "credentialsSelect"
    ):
        notes.append(summarize_help_text(advice, _MAX_HELP_LENGTH))
    elif field.type == "string" and not prop.get("default") and (example := str(prop.get("placeholder") or "")):
        notes.append(f"e.g. {summarize_help_text(example, _MAX_DEFAULT_LENGTH)}")
    return notes
