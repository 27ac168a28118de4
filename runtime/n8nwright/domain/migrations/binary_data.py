"""Migrate Move Binary Data.

Convert to File and Extract from File fail on an item without the source, which the old node drops, and they discard or
nest the item's other data. So only one mode has an equivalent node, and the others become a few lines of code.
"""

import json
import re

from n8nwright.common.json_values import iter_strings
from n8nwright.domain.migrations.code_nodes import build_code_replacement
from n8nwright.domain.migrations.expressions import convert_to_javascript
from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode, Replacement
from n8nwright.domain.workflow.model import BASE

_JSON_MIME_TYPE = "application/json"
_ARRAY_ACCESS = re.compile(
    r"json(?:\[\d|\.(?:length|map|forEach|filter|find|reduce|slice)\b|\s*(?:[);]|$))", re.MULTILINE
)


def migrate_move_binary_data(old: OldNode) -> Replacement:
    """Migrate a Move Binary Data node according to its mode."""
    old.check_error_handling("Its replacement outputs an error item where it passed on its input.")
    if any(
        isinstance(value, str) for key, value in old.options.items() if key not in ("fileName", "mimeType", "encoding")
    ):
        raise ManualUpgradeError("An option has an expression, and the rewrite depends on its value.")
    if any(all(map(old.options.get, pair)) for pair in (("jsonParse", "keepAsBase64"), ("dataIsBase64", "useRawData"))):
        raise ManualUpgradeError("It has two options that exclude each other. Choose one.")
    is_to_json = old.get_literal("mode", "binaryToJson") == "binaryToJson"
    if not is_to_json and _is_json_file_conversion(old):
        options = {key: value for key, value in old.options.items() if key in ("encoding", "fileName")}
        destination = {"binaryPropertyName": old.parameters.get("destinationKey", "data")}
        parameters = {"operation": "toJson", "mode": "each", **destination, "options": options}
        return Replacement(f"{BASE}convertToFile", 1.1, parameters)
    if old.options.get("encoding", "utf8") != "utf8":
        node_name = "Extract from File" if is_to_json else "Convert to File"
        raise ManualUpgradeError(f"Only {node_name} has this encoding, and it outputs other fields. Check its readers.")
    lines = _build_to_json_lines(old) if is_to_json else _build_to_binary_lines(old)
    source = "\n".join(["let json = { ...$json };", "const binary = { ...$input.item.binary };", *lines])
    replaces_json = is_to_json and old.get_literal("setAllData", True)
    note = "A file whose JSON is an array now fails the node, since an item must be an object." * replaces_json
    for target in old.graph.list_targets(old.name) if replaces_json else ():
        if any(_ARRAY_ACCESS.search(text) for _, text in iter_strings(target.get("parameters"))):
            raise ManualUpgradeError(
                f"'{target['name']}' may read the file's JSON as an array, which an item can no longer be. "
                "Use Extract from File, and read the array from its field."
            )
    return build_code_replacement(source, is_per_item=True, note=note)


def _is_json_file_conversion(old: OldNode) -> bool:
    return bool(
        old.get_literal("convertAllData", True)
        and not old.options.get("keepSource")
        and not old.options.get("addBOM")
        and old.options.get("mimeType", _JSON_MIME_TYPE) == _JSON_MIME_TYPE
        # Convert to File names an unnamed file, which version 1 does not.
        and (old.options.get("fileName") or old.version > 1)
        and "." not in old.parameters.get("destinationKey", "")
        and not old.graph.may_receive_binary(old.name)
    )


def _build_to_json_lines(old: OldNode) -> list[str]:
    source_key, options = _format_key(old, "sourceKey"), old.options
    sets_all_data = old.get_literal("setAllData", True)
    if options.get("keepAsBase64") and not sets_all_data:
        value = "buffer.toString('base64')"
    else:
        value = "buffer.toString()" + (r".replace(/^\uFEFF/, '')" if _get_bom_option(old, "stripBOM", True) else "")
    if sets_all_data:
        assignment = f"json = JSON.parse({value});"
    else:
        value = f"JSON.parse({value})" if options.get("jsonParse") else value
        assignment = f"json[{_format_key(old, 'destinationKey')}] = {value};"
    return _guard_lines(
        f"binary[{source_key}]",
        f"const buffer = await this.helpers.getBinaryDataBuffer($itemIndex, {source_key});",
        assignment,
        "" if options.get("keepSource") else f"delete binary[{source_key}];",
    )


def _build_to_binary_lines(old: OldNode) -> list[str]:
    options, converts_all_data = old.options, old.get_literal("convertAllData", True)
    value = "$json" if converts_all_data else f"$json[{_format_key(old, 'sourceKey')}]"
    is_base64 = options.get("dataIsBase64") and not converts_all_data
    is_raw = options.get("useRawData") and not converts_all_data
    text = (
        f"(typeof {value} === 'object' ? JSON.stringify({value}) : String({value}))"
        if is_raw
        else f"JSON.stringify({value})"
    )
    data = (
        f"{value}, 'base64'" if is_base64 else (r"'\uFEFF' + " if _get_bom_option(old, "addBOM", False) else "") + text
    )
    # Version 1.1 detects the MIME type of raw and Base64 data.
    mime_type = json.dumps(_JSON_MIME_TYPE)
    if old.version > 1 and (is_base64 or is_raw):
        mime_type = "undefined" if is_base64 else f"(typeof {value} === 'object' ? {mime_type} : undefined)"
    if options.get("mimeType"):
        mime_type = convert_to_javascript("mimeType", options["mimeType"])
    file_name = convert_to_javascript("fileName", options.get("fileName", ""))
    removal = "json = {};" if converts_all_data else f"delete {value[1:]};"
    return _guard_lines(
        value,
        f"const buffer = Buffer.from({data});",
        f"const file = await this.helpers.prepareBinaryData(buffer, {file_name}, {mime_type});",
        "file.fileName ||= file.fileExtension ? `file.${file.fileExtension}` : 'file';" if old.version > 1 else "",
        f"binary[{_format_key(old, 'destinationKey')}] = file;",
        "" if options.get("keepSource") else removal,
    )


def _guard_lines(source_value: str, *statements: str) -> list[str]:
    """Return code that runs `statements` and returns the item, or drops an item whose `source_value` is undefined."""
    return [
        f"const hasSource = {source_value} !== undefined;",
        "if (hasSource) {",
        *(f"  {statement}" for statement in statements if statement),
        "}",
        "return hasSource ? { json, binary } : null;",
    ]


def _get_bom_option(old: OldNode, name: str, default: bool) -> bool:
    """Return the option `name`, which n8n hides and ignores unless the `encoding` option is also present."""
    return bool(old.options.get(name, default)) if "encoding" in old.options else default


def _format_key(old: OldNode, name: str) -> str:
    key = old.get_literal(name, "data")
    if "." in key or "[" in key:
        raise ManualUpgradeError(f"`{name}` is a path. Move the value to or from a top-level field first.")
    return json.dumps(key)
