"""Migrate the nodes that read, write, create or parse files."""

import re

from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode, Replacement
from n8nwright.domain.workflow.expressions import is_expression, split_expression
from n8nwright.domain.workflow.model import BASE

_READ_WRITE_FILE = f"{BASE}readWriteFile"
# Read/Write Files escapes brackets and parentheses itself.
_GLOB_CHARACTERS = r"[*?{|}!]"


def migrate_read_binary_file(old: OldNode) -> Replacement:
    """Read one file with Read/Write Files, provided that nothing needs the rest of the input item."""
    note = "Read/Write Files outputs the file's metadata instead of the input item's fields."
    old.check_readers(note, r"json|\$input\.all")
    if old.graph.may_receive_binary(old.name):
        raise ManualUpgradeError("Read/Write Files drops the input item's other files. Decide whether any is needed.")
    # Version 1.1 fails if no file matches, as the old node does.
    return _build_file_reader(old, 1.1, _escape_glob(old.parameters.get("filePath", "")), note)


def migrate_read_binary_files(old: OldNode) -> Replacement:
    """Read the files that match a pattern with Read/Write Files, once for all input items."""
    note = "Read/Write Files outputs each file's metadata, where the old JSON was empty."
    old.check_readers(note)
    old.check_error_handling("Read/Write Files outputs an error item where the old node passed on its input.")
    selector = old.parameters.get("fileSelector", "")
    parts = split_expression(selector) if is_expression(selector) else None
    if re.search(r"[][()]", "".join(part.text for part in parts if not part.is_code) if parts else selector):
        raise ManualUpgradeError("Read/Write Files takes brackets and parentheses literally. Rewrite the pattern.")
    # Version 1 outputs nothing if no file matches, as the old node does.
    reader = _build_file_reader(old, 1, selector, note)
    return Replacement(reader.type, reader.version, reader.parameters, note, {"executeOnce": True})


def migrate_write_binary_file(old: OldNode) -> Replacement:
    """Write the file with Read/Write Files."""
    parameters = {**old.select_parameters("fileName", "dataPropertyName"), "options": old.get_literal("options", {})}
    return Replacement(_READ_WRITE_FILE, 1, {"operation": "write", **parameters})


def migrate_read_pdf(old: OldNode) -> Replacement:
    """Parse the PDF with Extract from File, keeping the item's files."""
    password = old.select_parameters("password") if old.get_literal("encrypted", False) else {}
    parameters = {**old.select_parameters("binaryPropertyName"), "options": {"keepSource": "binary", **password}}
    return Replacement(f"{BASE}extractFromFile", 1, {"operation": "pdf", **parameters})


def migrate_icalendar(old: OldNode) -> Replacement:
    """Create the event file with Convert to File, which has the same parameters and implementation."""
    return Replacement(f"{BASE}convertToFile", 1.1, {**old.parameters, "operation": "iCal"})


def migrate_html_extract(old: OldNode) -> Replacement:
    """Extract the values with version 1.1 of the HTML node, the last that does not reformat text."""
    parameters = old.select_parameters("sourceData", "dataPropertyName", "extractionValues")
    entries = parameters.get("extractionValues", {}).get("values", [])
    has_text = any(entry.get("returnValue", "text") == "text" for entry in entries)
    note = "An empty text is left out, or null in a list, instead of ''." if has_text else ""
    # The HTML node trims only if the option is present.
    options = {"trimValues": old.options.get("trimValues", True)}
    return Replacement(f"{BASE}html", 1.1, {"operation": "extractHtmlContent", **parameters, "options": options}, note)


def _build_file_reader(old: OldNode, version: float, selector: str, note: str) -> Replacement:
    parameters = {"fileSelector": selector, "options": old.select_parameters("dataPropertyName")}
    return Replacement(_READ_WRITE_FILE, version, parameters, note)


def _escape_glob(path: str) -> str:
    """Return a glob pattern that matches only `path`, which may be an expression."""
    parts = split_expression(path) if is_expression(path) else None
    if re.search(
        rf"{_GLOB_CHARACTERS}|\\", "".join(part.text for part in parts if not part.is_code) if parts else path
    ):
        raise ManualUpgradeError("Read/Write Files would read the path as a pattern. Escape its special characters.")
    if not parts:
        return path
    return "=" + "".join(
        rf"{{{{ String(({part.text.strip()}) ?? '').replace(/{_GLOB_CHARACTERS}/g, '\\$&') }}}}"
        if part.is_code
        else part.text
        for part in parts
    )
