"""Migrate each operation of Item Lists to the node that took it over."""

import json
import re

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.migrations.code_nodes import build_code_replacement
from n8nwright.domain.migrations.migration import ManualUpgradeError, Migration, OldNode, Replacement
from n8nwright.domain.workflow.model import BASE

_MISSING_FIELD_NOTE = "A missing field no longer fails the node."
_DEDUPLICATION_TEMPLATE = """\
// Removes duplicate items. Unlike the Remove Duplicates node, it accepts null and mixed types in a field.
const listFields = (value, path) => value !== null && typeof value === 'object'
  ? Object.keys(value).flatMap((key) => listFields(value[key], [...path, key]))
  : [path.join('.')];
const fields = %s;
const seen = new Set();
return $input.all().filter(({ json }) => {
  const key = JSON.stringify(fields.map((field) => {
    const value = field in json ? json[field] : field.split('.').reduce((parent, name) => parent?.[name], json);
    if (value === undefined) throw new Error(`The field '${field}' is missing from an item.`);
    return value;
  }));
  return !seen.has(key) && seen.add(key);
});"""


def migrate_item_lists(old: OldNode) -> Replacement:
    """Migrate an Item Lists node according to its operation."""
    if not (migration := _MIGRATIONS_BY_OPERATION.get(old.get_literal("operation", "splitOutItems"))):
        raise ManualUpgradeError("Its operation is unknown.")
    return migration(old)


def _migrate_split_out(old: OldNode) -> Replacement:
    parameters, note = _convert_parameters(old, "fieldToSplitOut", "include", "fieldsToInclude", "options"), ""
    if old.version < 2.2:
        note = "A field that is missing or not a list no longer fails the node."
        old.check_error_handling(note)
    if old.version < 3 and re.search(r"(?:^|,)\s*\$(?:json\.|binary)", parameters.get("fieldToSplitOut", "")):
        raise ManualUpgradeError("Split Out gives $json and $binary in a field name a meaning. Check the field name.")
    if old.version < 2:
        field = old.get_literal("fieldToSplitOut", "")
        if "," in field + old.options.get("destinationFieldName", "") or field != field.strip():
            raise ManualUpgradeError("Split Out separates field names at commas, and trims them. Rename the field.")
        if field in parameters.get("fieldsToInclude", "").split(", "):
            raise ManualUpgradeError("Split Out would overwrite the split field with the list. Do not include it.")
        note += " A null element becomes a null field instead of an empty item."
    return Replacement(f"{BASE}splitOut", 1, parameters, note)


def _migrate_aggregate(old: OldNode) -> Replacement:
    names = ("aggregate", "fieldsToAggregate", "destinationFieldName", "include", "fieldsToExclude", "fieldsToInclude")
    note = ""
    if old.version < 2.1 and old.parameters.get("aggregate") != "aggregateAllItemData":
        old.check_error_handling(note := _MISSING_FIELD_NOTE)
    return Replacement(f"{BASE}aggregate", 1, _convert_parameters(old, *names, "options"), note)


def _migrate_sort(old: OldNode) -> Replacement:
    return Replacement(f"{BASE}sort", 1, old.select_parameters("type", "sortFieldsUi", "code", "options"))


def _migrate_limit(old: OldNode) -> Replacement:
    return Replacement(f"{BASE}limit", 1, old.select_parameters("maxItems", "keep"))


def _migrate_remove_duplicates(old: OldNode) -> Replacement:
    if old.version < 3.1:
        parameters = _convert_parameters(old, "compare", "fieldsToExclude", "fieldsToCompare", "options")
        return Replacement(f"{BASE}removeDuplicates", 1, parameters)
    # Version 3.1 compares values of different types. Remove Duplicates fails on them, or mis-sorts null.
    old.check_error_handling("Its replacement outputs an error item where it passed on its input.")
    compare = old.get_literal("compare", "allFields")
    names_text = old.get_literal("fieldsToCompare" if compare == "selectedFields" else "fieldsToExclude", "")
    names = [name.strip() for name in names_text.split(",") if name.strip()]
    if compare != "allFields" and (any(old.options.values()) or "[" in names_text or not names):
        raise ManualUpgradeError(
            "Remove Duplicates needs one type in each compared field. "
            "Use it if no such field is ever null or of another type."
        )
    fields_by_mode = {
        "allFields": "[...new Set($input.all().flatMap(({ json }) => listFields(json, [])))]",
        "allFieldsExcept": f"listFields($input.first().json, []).filter((name) => !{json.dumps(names)}.includes(name))",
        "selectedFields": json.dumps(names),
    }
    return build_code_replacement(_DEDUPLICATION_TEMPLATE % fields_by_mode[compare])


def _migrate_summarize(old: OldNode) -> Replacement:
    parameters, note = old.select_parameters("fieldsToSummarize", "fieldsToSplitBy"), ""
    entries = parameters.get("fieldsToSummarize", {}).get("values", [])
    split_fields = parameters.get("fieldsToSplitBy", "")
    if old.version < 3 and any(entry.get("aggregation") in ("min", "max") for entry in entries):
        raise ManualUpgradeError("Its min and max convert values to numbers, and Summarize's do not. Check the types.")
    names = [entry.get("field", "") for entry in entries] + [name.strip() for name in split_fields.split(",")]
    if old.version < 2 and re.search(r'[][". =]', "".join(names)):
        raise ManualUpgradeError("Summarize replaces dots, spaces and brackets in output names. Update their readers.")
    if split_fields and old.options.get("skipEmptySplitFields"):
        raise ManualUpgradeError("Summarize treats other values as empty. Decide which groups should be skipped.")
    if split_fields and old.options.get("outputFormat") != "singleItem":
        note = "Summarize puts the split fields last, and keeps groups with whole-number keys in input order."
        old.check_readers(note)
    if entries:
        # Item Lists ignores `includeEmpty` when it counts.
        values = [
            entry
            if entry.get("aggregation") in ("append", "concatenate")
            else {key: value for key, value in entry.items() if key != "includeEmpty"}
            for entry in entries
        ]
        parameters["fieldsToSummarize"] = {"values": values}
    options = old.options | ({"continueIfFieldNotFound": True} if old.version >= 2.1 else {})
    # Like Item Lists, version 1 converts the split values to strings.
    return Replacement(f"{BASE}summarize", 1, parameters | {"options": options}, note)


def _convert_parameters(old: OldNode, *names: str) -> JsonObject:
    """Return the parameters `names`, with the field lists of versions 1 and 2 as comma-separated strings."""
    parameters = old.select_parameters(*names)
    for name in (
        parameters.keys() & {"fieldsToInclude", "fieldsToExclude", "fieldsToCompare"} if old.version < 3 else ()
    ):
        fields = [entry.get("fieldName", "") for entry in old.get_literal(name, parameters[name]).get("fields", [])]
        if any(not field or "," in field or field != field.strip() for field in fields):
            raise ManualUpgradeError(f"A name in `{name}` is empty, or has a comma or outer spaces. Rename the field.")
        parameters[name] = ", ".join(fields)
    return parameters


_MIGRATIONS_BY_OPERATION: dict[str, Migration] = {
    "splitOutItems": _migrate_split_out,
    "aggregateItems": _migrate_aggregate,
    "concatenateItems": _migrate_aggregate,
    "sort": _migrate_sort,
    "limit": _migrate_limit,
    "removeDuplicates": _migrate_remove_duplicates,
    "summarize": _migrate_summarize,
}
