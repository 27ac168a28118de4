"""Parse the files of a trigger's input, and describe the item in which the trigger outputs them."""

import base64
import mimetypes
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.triggers import Trigger
from n8nwright.errors import N8nwrightError

_FILE_KEYS = {"field", "fileName", "mimeType", "text", "base64"}
_MIME_TYPE = re.compile(r"[\w.+-]+/[ -~]+", re.ASCII)


class InputFile(NamedTuple):
    """An uploaded file. `field` is the name of its multipart or form field."""

    field: str
    name: str
    mime_type: str
    content: bytes

    def build_binary_data(self) -> JsonObject:
        """Return the file as an entry of an item's `binary`."""
        return {
            "data": base64.b64encode(self.content).decode(),
            "fileName": self.name,
            "fileExtension": PurePosixPath(self.name).suffix.removeprefix("."),
            "mimeType": self.mime_type,
        }


def decode_file_content(entry: JsonObject) -> bytes:
    """Return the bytes in the `text` or `base64` of `entry`. Raise `ValueError` if they are invalid."""
    if ("text" in entry) == ("base64" in entry):
        raise ValueError("it needs either text or base64")
    if not isinstance(content := entry.get("text", entry.get("base64")), str):
        raise ValueError("its content must be a string")
    return content.encode() if "text" in entry else base64.b64decode("".join(content.split()), validate=True)


def parse_input_files(trigger: Trigger, inputs: JsonObject) -> list[InputFile]:
    """Return the files in `inputs`, each with the field in which `trigger` receives it."""
    files = []
    for index, entry in enumerate(inputs.get("files", ())):
        try:
            files.append(_parse_file(trigger, entry))
        except ValueError as error:
            raise N8nwrightError(f"inputs.files[{index}] is invalid: {error}.") from None
    if files and isinstance(inputs.get("webhookData", {}).get("body"), str):
        raise N8nwrightError("inputs.files are sent as multipart fields, so webhookData.body must be an object.")
    return files


def _parse_file(trigger: Trigger, entry: JsonObject) -> InputFile:
    if trigger.kind not in {"webhook", "form", "chat"}:
        raise ValueError(f"'{trigger.name}' takes no files")
    if unknown_keys := entry.keys() - _FILE_KEYS:
        raise ValueError(f"{min(unknown_keys)} is not one of {', '.join(sorted(_FILE_KEYS))}")
    if not entry.get("fileName") or not all(isinstance(value, str) for value in entry.values()):
        raise ValueError("it needs a fileName, and each value must be a string")
    mime_type = entry.get("mimeType") or mimetypes.guess_file_type(entry["fileName"])[0] or "application/octet-stream"
    if not _MIME_TYPE.fullmatch(mime_type):
        raise ValueError(f"{mime_type!r} is no MIME type")
    field = entry.get("field")
    if trigger.kind == "form":
        file_fields = [definition for definition in trigger.form_fields if definition.get("fieldType") == "file"]
        matches = [
            definition for definition in file_fields if field in {None, definition["key"], definition.get("fieldLabel")}
        ]
        if len(matches) != 1:
            keys = ", ".join(definition["key"] for definition in file_fields) or "none"
            raise ValueError(f"its field must name one file field of the form, which has: {keys}")
        field = matches[0]["key"]
    return InputFile(field or "data", entry["fileName"], mime_type, decode_file_content(entry))


def build_trigger_item(trigger: Trigger, inputs: JsonObject) -> JsonObject:
    """Return the item, with `json` and any `binary`, that `trigger` would output for `inputs`."""
    fields, files = trigger.build_output_item(inputs), parse_input_files(trigger, inputs)
    if not files:
        return {"json": fields}
    binary: dict[str, JsonObject] = {}
    for field in dict.fromkeys(file.field for file in files):
        group = [file for file in files if file.field == field]
        for index, file in enumerate(group):
            if trigger.kind == "chat":
                key = f"data{len(binary)}"
            elif trigger.kind == "form":
                key = re.sub(r"\W", "_", field, flags=re.ASCII) + f"_{index}" * (len(group) > 1)
            else:
                key = field.removesuffix("[]") + str(index) * (len(group) > 1)
            binary[key] = file.build_binary_data()
        if trigger.kind == "form":
            summaries = [
                {"filename": file.name, "mimetype": file.mime_type, "size": len(file.content)} for file in group
            ]
            definition = next(definition for definition in trigger.form_fields if definition["key"] == field)
            fields[field] = summaries if definition.get("multipleFiles", True) else summaries[0]
    if trigger.kind == "chat":
        fields["files"] = [{key: value for key, value in file.items() if key != "data"} for file in binary.values()]
    return {"json": fields, "binary": binary}
