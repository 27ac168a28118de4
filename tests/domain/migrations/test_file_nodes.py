"""Compare the file nodes with their upgrades on a real n8n."""

import json
import re
import tempfile
from base64 import b64encode
from pathlib import Path

import pytest

from tests.domain.migrations.comparison import Case, build_items_node, run_cases
from tests.support.rest_client import build_code_node, build_node

# By default, n8n lets nodes access only this directory.
N8N_FILES_DIRECTORY = Path.home() / ".n8n-files"
PDF = b"""%PDF-1.1
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 50]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 35>>stream
BT /F 12 Tf 10 20 Td (Hello) Tj ET
endstream endobj
trailer<</Root 1 0 R>>
"""
FILES = {"data": '\ufeff{"city": "Köln"}'.encode(), "pdf": PDF}
ENCODED_FILES = json.dumps({key: b64encode(content).decode() for key, content in FILES.items()})
ITEM = {"name": "a", "text": "Größe", "encoded": "aGk=", "nested": {"a": 1}}
FILE_ITEM_CODE = f"""const binary = {{}};
for (const [key, text] of Object.entries({ENCODED_FILES})) {{
  binary[key] = await this.helpers.prepareBinaryData(Buffer.from(text, 'base64'), key);
}}
const items = [{{json: {json.dumps(ITEM)}, binary}}];
"""
SOURCES = [
    build_items_node("Items", [ITEM, ITEM | {"name": "b"}]),
    build_code_node("File", FILE_ITEM_CODE + "return items;"),
    build_code_node("Mixed", FILE_ITEM_CODE + "return [{json: {name: 'empty'}}, ...items];"),
]


def build_move_case(version=1, source="Mixed", options=None, **parameters):
    return Case(build_node("Node", "moveBinaryData", version, {**parameters, "options": options or {}}), source)


def build_field_case(version, source_key, **options):
    parameters = {"mode": "jsonToBinary", "convertAllData": False, "sourceKey": source_key, "destinationKey": "file"}
    return build_move_case(version, options=options, **parameters)


EVENT = {"title": "Review", "start": "2027-01-02T10:00:00Z", "end": "2027-01-02T11:00:00Z"}
CASES = {
    "parse_whole_item": build_move_case(),
    "parse_into_field": build_move_case(setAllData=False, options={"jsonParse": True, "keepSource": True}),
    "decode_with_bom": build_move_case(
        setAllData=False, destinationKey="text", options={"stripBOM": False, "encoding": "utf8"}
    ),
    "decode_with_hidden_option": build_move_case(setAllData=False, options={"stripBOM": False}),
    "encode_base64": build_move_case(setAllData=False, sourceKey="pdf", options={"keepAsBase64": True}),
    "json_file": build_move_case(1, "Items", {"fileName": "={{ $json.name.toUpperCase() }}"}, mode="jsonToBinary"),
    "json_file_unnamed": build_move_case(1.1, "Items", {"encoding": "utf16le"}, mode="jsonToBinary"),
    "json_file_beside_others": build_move_case(mode="jsonToBinary", destinationKey="file"),
    "field_as_json": build_field_case(1, "text", keepSource=True),
    "field_as_text": build_field_case(
        1, "text", useRawData=True, fileName="={{ $json.name }}.txt", mimeType="text/csv"
    ),
    "field_as_text_detected": build_field_case(1.1, "text", useRawData=True, addBOM=True, encoding="utf8"),
    "field_as_raw_object": build_field_case(1.1, "nested", useRawData=True),
    "field_from_base64": build_field_case(1.1, "encoded", dataIsBase64=True),
    "function_item_with_file": Case(build_node("Node", "functionItem"), "Mixed"),
    "function_with_file": Case(build_node("Node", "function"), "Mixed"),
    "pdf": Case(build_node("Node", "readPDF", 1, {"binaryPropertyName": "pdf"}), "File"),
}


@pytest.fixture(scope="module")
def directory():
    N8N_FILES_DIRECTORY.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=N8N_FILES_DIRECTORY) as name:
        for file_name in ("a*.txt", "a(1).txt", "b*.txt"):
            Path(name, file_name).write_text(file_name)
        Path(name, "log").touch()
        yield Path(name)


@pytest.fixture(scope="module")
def outputs(rest_client, directory):
    disk_parameters = {
        "read": ("readBinaryFile", {"filePath": f"{directory}/a(1).txt", "dataPropertyName": "file"}),
        "read_expression": ("readBinaryFile", {"filePath": f"={directory}/{{{{ $json.name + '*' }}}}.txt"}),
        "read_pattern": ("readBinaryFiles", {"fileSelector": f"{directory}/*.txt"}),
        "calendar": ("iCal", EVENT | {"additionalFields": {"uid": "1", "fileName": "review.ics"}}),
    }
    cases = {
        key: Case(build_node("Node", node_type, 1, values)) for key, (node_type, values) in disk_parameters.items()
    }
    writer = build_node("Node", "writeBinaryFile", 1, {"fileName": f"{directory}/log", "options": {"append": True}})
    results = run_cases(rest_client, SOURCES, CASES | cases | {"write": Case(writer, "File")}, inline_files=True)
    return {key: [[item["json"] for item in items] for items in pair] for key, pair in results.items()}


@pytest.mark.parametrize("key", [*CASES, "write"])
def test_upgraded_file_node_on_n8n_outputs_same_items_and_files(key, outputs):
    old, new = outputs[key]
    assert old
    assert new == old


@pytest.mark.parametrize(("key", "item_count"), [("read", 2), ("read_expression", 2), ("read_pattern", 3)])
def test_upgraded_file_reader_on_n8n_outputs_same_files(key, item_count, outputs):
    old, new = ([item["files"] for item in items] for items in outputs[key])
    assert len(old) == item_count
    assert new == old


@pytest.mark.usefixtures("outputs")
def test_upgraded_file_writer_on_n8n_appends_same_bytes(directory):
    assert (directory / "log").read_bytes() == FILES["data"] * 2


def test_upgraded_calendar_on_n8n_differs_only_in_creation_time(outputs):
    old, new = (items[0]["files"]["data"] for items in outputs["calendar"])
    old_text, new_text = (
        re.sub(r"DTSTAMP:\w+", "", bytes.fromhex(file.pop("content")).decode()) for file in (old, new)
    )
    assert "SUMMARY:Review" in old_text
    assert (new, new_text) == (old, old_text)
