"""Describe what a mocked node would have sent for one item."""

import json
import math
import re
import zlib
from functools import partial
from typing import Any

from n8nwright.common.json_values import JsonObject, iter_strings, replace_values
from n8nwright.domain.diagnosis.node_runs import SUB_WORKFLOW
from n8nwright.domain.workflow.expressions import get_code_language
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node
from n8nwright.domain.workflow_tests.cases import Item
from n8nwright.domain.workflow_tests.http_requests import UNDEFINED, describe_request, has_request_description
from n8nwright.domain.workflow_tests.plan import FILE_PARAMETERS, MockedNode

_AUTO_MAPPING_MODES = ("autoMapInputData", "autoMapInputs", "autoMap")
# If one of these parameters is true, the node sends its whole input item.
_WHOLE_ITEM_SWITCHES = ("sendInputData", "addAllFields", "updateAllFields")
# By node type, the last version and the operations that send the whole input item without a parameter for it.
_WHOLE_ITEM_OPERATIONS: dict[str, tuple[float, set[str | None]]] = {
    f"{BASE}amqp": (math.inf, {None}),
    f"{BASE}coda": (math.inf, {"createRow"}),
    f"{BASE}googleSheets": (2, {"append", "update", "upsert"}),
    f"{BASE}microsoftExcel": (1, {"addRow"}),
}
# The parameters of a write that name the fields to take from the input item.
_FIELD_LIST_PARAMETERS = ("columns", "fields", "attributes", "updateKey")
_WRITE_OPERATION = re.compile(r"insert|upsert|update|append|create|push|findOneAnd\w+")


def describe_effect(mocked: MockedNode, values: JsonObject, item: Item) -> JsonObject:
    """Return what `mocked` sends for the input `item`.

    `values` has the result of each expression by its index. An undefined result is missing.
    """
    is_request = has_request_description(mocked)
    undefined = UNDEFINED if is_request else None
    resolved = {path: values.get(str(index), undefined) for index, path in enumerate(mocked.expressions)}
    parameters = replace_values(mocked.parameters or {}, resolved)
    if is_request:
        return describe_request(parameters, mocked.node["typeVersion"], partial(_describe_file, item))
    payload = {name: _simplify_value(value, item) for name, value in parameters.items() if value not in ({}, [])}
    for value in parameters.values():
        if isinstance(value, dict) and "mappingMode" in value and value.get("matchingColumns"):
            payload["matchingColumns"] = value["matchingColumns"]
    # What code or a sub-workflow sends is unknown. Its input and a digest of the code let a replay notice a change.
    code_names = [name for name in payload if get_code_language(mocked.node, (name,))]
    for name in code_names:
        payload[name] = f"code {zlib.crc32(json.dumps(payload[name]).encode()):08x}"
    if code_names or (mocked.node["type"] == SUB_WORKFLOW and not payload.get("workflowInputs")):
        payload["input"] = item["json"]
    if (row := _select_sent_fields(mocked.node, parameters, item["json"])) is not None:
        payload["row"] = row
    file_fields = _find_file_fields(parameters, item)
    if _loads_documents(mocked.node, parameters):
        payload["input"], file_fields = item["json"], list(item.get("binary") or ())
    if file_fields:
        payload["files"] = {name: _describe_file(item, name) for name in file_fields}
    return payload


def may_send_files(mocked: MockedNode) -> bool:
    """Return whether an effect of `mocked` can describe a file of its input item."""
    paths = (path for path, _ in iter_strings(mocked.parameters))
    return _loads_documents(mocked.node, mocked.parameters or {}) or any(
        name in FILE_PARAMETERS or "attachments" in str(name).lower() for path in paths for name in path
    )


def _select_sent_fields(node: Node, parameters: JsonObject, fields: JsonObject) -> JsonObject | None:
    """Return the `fields` of the input item that `node` sends without an expression, or None if it sends none."""
    operation = parameters.get("operation")
    last_version, whole_item_operations = _WHOLE_ITEM_OPERATIONS.get(node["type"], (0, set()))
    if (
        any(value in _AUTO_MAPPING_MODES for value in parameters.values())
        or any(parameters.get(name) is True for name in _WHOLE_ITEM_SWITCHES)
        or (node["typeVersion"] <= last_version and any(operation == name for name in whole_item_operations))
    ):
        return fields
    field_lists = [value for name in _FIELD_LIST_PARAMETERS if isinstance(value := parameters.get(name), str | list)]
    if not (field_lists and _WRITE_OPERATION.fullmatch(str(operation))):
        return None
    entries = [entry for value in field_lists for entry in (value.split(",") if isinstance(value, str) else value)]
    # Postgres takes a type after a colon, and MongoDB a path with dots.
    names = {part for entry in entries for part in (str(entry).strip(), re.split("[:.]", str(entry))[0].strip())}
    return {name: value for name, value in fields.items() if name in names} or None


def _loads_documents(node: Node, parameters: JsonObject) -> bool:
    """Return whether `node` reads its input item through a document loader, whose expressions are not evaluated."""
    name = node["type"].removeprefix(LANGCHAIN)
    is_insert = name.endswith("Insert") or parameters.get("mode") in ("insert", "update")
    return name == "chainSummarization" or (name.startswith("vectorStore") and is_insert)


def _simplify_value(value: Any, item: Item) -> Any:
    """Replace a resource locator by its value, and a column mapping by its row."""
    if isinstance(value, dict) and "mappingMode" in value:
        return item["json"] if value["mappingMode"] in _AUTO_MAPPING_MODES else value.get("value")
    return unwrap_resource_locator(value)


def unwrap_resource_locator(value: Any) -> Any:
    """Return the value that the resource locator `value` selects, or `value` itself if it is none."""
    is_locator = isinstance(value, dict) and (value.get("__rl") or value.keys() == {"mode", "value"})
    return value.get("value") if is_locator else value


def _find_file_fields(parameters: JsonObject, item: Item) -> list[str]:
    """Return the binary fields of `item` that a file or attachment parameter names."""
    texts = [value for name, value in parameters.items() if name in FILE_PARAMETERS and isinstance(value, str)]
    options = parameters.get("options") if isinstance(parameters.get("options"), dict) else {}
    texts += [json.dumps(value) for name, value in (options or {}).items() if "attachments" in name.lower()]
    names = {name.strip() for text in texts for name in re.split(r'[,"]', text)}
    return [name for name in item.get("binary") or () if name in names]


def _describe_file(item: Item, field_name: object) -> JsonObject:
    file = (item.get("binary") or {}).get(str(field_name))
    if not file:
        return {"missingFile": field_name if isinstance(field_name, str) else None}
    description = {key: file[key] for key in ("fileName", "mimeType", "bytes", "crc32") if key in file}
    if "id" not in file:  # `data` is the content in base64. With an `id`, it is the name of n8n's storage mode.
        description["bytes"] = len(str(file.get("data", "")).rstrip("=")) * 3 // 4
    return description
