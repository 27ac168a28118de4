"""Describe the request of a mocked HTTP Request node, and list the values that the node checks before it sends."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from n8nwright.common.json_values import JsonObject, ParameterPath, coerce_to_dict, get_value_at
from n8nwright.common.placeholders import PLACEHOLDER_PREFIX
from n8nwright.domain.data_flow.reads import parse_field_name
from n8nwright.domain.workflow_tests.plan import HTTP_REQUEST, MockedNode

type FileDescriber = Callable[[object], JsonObject]

# Stands for the result `undefined`, which JSON cannot express.
UNDEFINED = object()
_MULTIPART = "multipart-form-data"
_MEDIA_TYPES = {"form-urlencoded": "application/x-www-form-urlencoded", _MULTIPART: "multipart/form-data"}
# A field name can come from an item. These limits keep it from building a huge list or a deep recursion.
_MAX_INDEX_DIGITS = 3
_MAX_PATH_LENGTH = 50


def has_request_description(mocked: MockedNode) -> bool:
    """Return whether `mocked` is an HTTP Request node with the parameters of version 3 and later."""
    return bool(mocked.node["type"] == HTTP_REQUEST and mocked.node["typeVersion"] >= 3)


def list_request_checks(mocked: MockedNode, settings: JsonObject) -> list[JsonObject]:
    """Return the checks of `CHECK_REQUEST_SCRIPT` for `mocked`, whose workflow has `settings`.

    Each has a literal `value`, or the `key` of an expression's result.
    """
    if mocked.node["type"] != HTTP_REQUEST or mocked.parameters is None:
        return []
    keys, checks = {path: index for index, path in enumerate(mocked.expressions)}, []
    # The default of these is empty text, which `mocked.parameters` omits.
    parameters = dict.fromkeys(("url", "jsonQuery", "jsonHeaders", "jsonBody", "body"), "") | mocked.parameters
    for kind, path in _iter_checked_paths(mocked, parameters):
        if kind == "file" and settings.get("binaryMode") == "combined":  # The files are then part of `json`.
            continue
        check, value = {"kind": kind, "name": path[0]}, get_value_at(parameters, path)
        if path in keys:
            checks.append(check | {"key": keys[path]})
        # A value that the user has yet to supply must not stop the test of the nodes after it.
        elif PLACEHOLDER_PREFIX not in str(value) and (value or kind != "url"):
            checks.append(check | {"value": value})
    return checks


def _iter_checked_paths(mocked: MockedNode, parameters: JsonObject) -> Iterator[tuple[str, ParameterPath]]:
    yield "url", ("url",)
    if not has_request_description(mocked):
        return
    content_type = parameters.get("contentType")
    if parameters.get("sendQuery") is True and parameters.get("specifyQuery") == "json":
        yield "jsonQuery", ("jsonQuery",)
    if parameters.get("sendHeaders") is True and parameters.get("specifyHeaders") == "json":
        yield "jsonHeaders", ("jsonHeaders",)
    elif parameters.get("sendHeaders") is True:
        for index, entry in enumerate(_list_entries(parameters, "headerParameters")):
            if "name" in entry:
                yield "headerName", ("headerParameters", "parameters", index, "name")
    if parameters.get("sendBody") is not True:
        return
    if content_type == "binaryData" and "inputDataFieldName" in parameters:
        yield "file", ("inputDataFieldName",)
    elif content_type == "raw":
        yield "rawBody", ("body",)
    elif content_type == _MULTIPART:
        value_kind = "formPart" if mocked.node["typeVersion"] >= 4.2 else "formPartOrList"
        for index, entry in enumerate(_list_entries(parameters, "bodyParameters")):
            is_file = entry.get("parameterType") == "formBinaryData"
            if (name := "inputDataFieldName" if is_file else "value") in entry:
                yield "file" if is_file else value_kind, ("bodyParameters", "parameters", index, name)
    elif parameters.get("specifyBody") == "json":
        yield "jsonBody", ("jsonBody",)


def _list_entries(parameters: JsonObject, list_name: str) -> list[JsonObject]:
    entries = coerce_to_dict(parameters.get(list_name)).get("parameters")
    return list(map(coerce_to_dict, entries)) if isinstance(entries, list) else []


def describe_request(parameters: JsonObject, version: float, describe_file: FileDescriber) -> JsonObject:
    """Return the request for the evaluated `parameters`, in which an undefined result is `UNDEFINED`."""
    defined = {name: value for name, value in parameters.items() if value is not UNDEFINED}
    request = {"method": defined.get("method", "GET"), "url": str(defined.get("url", "")).strip()}
    if defined.get("sendQuery"):
        request["query"] = (
            _parse_json(defined.get("jsonQuery"))
            if defined.get("specifyQuery") == "json"
            else _collect_fields(_iter_fields(defined, "queryParameters"), keeps_repeats=version >= 4.3)
        )
    if defined.get("sendHeaders"):
        request["headers"] = _describe_headers(defined, version)
    if defined.get("sendBody"):
        content_type = defined.get("contentType")
        media_type = defined.get("rawContentType") if content_type == "raw" else _MEDIA_TYPES.get(str(content_type))
        if media_type:
            request["contentType"] = media_type
        request["body"] = _describe_body(defined, version, describe_file)
    return request


def _describe_headers(parameters: JsonObject, version: float) -> Any:
    if parameters.get("specifyHeaders") == "json":
        headers = _parse_json(parameters.get("jsonHeaders"))
    else:
        headers = _collect_fields(_iter_fields(parameters, "headerParameters"), keeps_repeats=version >= 4.3)
    if not isinstance(headers, dict):
        return headers
    return {
        name: "[object Object]" if isinstance(value, dict) else value
        for name, value in headers.items()
        if value is not None
    }


def _describe_body(parameters: JsonObject, version: float, describe_file: FileDescriber) -> Any:
    content_type, fields = parameters.get("contentType", "json"), _iter_fields(parameters, "bodyParameters")
    if content_type == "binaryData":
        return describe_file(parameters.get("inputDataFieldName"))
    if content_type == _MULTIPART:
        return _collect_fields(_iter_form_parts(parameters, describe_file), keeps_repeats=version >= 4.2)
    if content_type == "raw" or parameters.get("specifyBody") == "string":
        return parameters.get("body")
    if parameters.get("specifyBody") == "json":
        return _parse_json(parameters.get("jsonBody"))
    if content_type == "json" and version >= 4:
        return _nest_fields(fields)
    return _collect_fields(fields, keeps_repeats=version >= 4.3)


def _parse_json(value: Any) -> Any:
    """Return `value`, parsed if it is JSON text."""
    with suppress(ValueError, TypeError):
        return json.loads(value, parse_constant=int)
    return value


def _iter_fields(parameters: JsonObject, list_name: str) -> Iterator[tuple[str, Any]]:
    """Yield the name and value of each entry that has a name. One whose value is undefined is not sent."""
    for entry in _list_entries(parameters, list_name):
        if entry.get("name") and entry["name"] is not UNDEFINED and entry.get("value") is not UNDEFINED:
            yield str(entry["name"]), entry.get("value", "")


def _iter_form_parts(parameters: JsonObject, describe_file: FileDescriber) -> Iterator[tuple[str, Any]]:
    """Yield the name and content of each part. n8n sends null and undefined as text."""
    for entry in _list_entries(parameters, "bodyParameters"):
        if entry.get("name") and entry["name"] is not UNDEFINED:
            value = entry.get("value", "")
            if entry.get("parameterType") == "formBinaryData":
                value = describe_file(entry.get("inputDataFieldName"))
            yield str(entry["name"]), "undefined" if value is UNDEFINED else "null" if value is None else value


def _collect_fields(fields: Iterator[tuple[str, Any]], *, keeps_repeats: bool) -> JsonObject:
    """Return `fields` by name. A repeated name has a list of its values if `keeps_repeats`, or else the last one."""
    collected: JsonObject = {}
    for name, value in fields:
        if keeps_repeats and name in collected:
            previous = collected[name]
            collected[name] = [*previous, value] if isinstance(previous, list) else [previous, value]
        else:
            collected[name] = value
    return collected


def _nest_fields(fields: Iterator[tuple[str, Any]]) -> Any:
    """Return the JSON body in which a name such as `user.tags[0]` is a path."""
    body: Any = {}
    for name, value in fields:
        first, *rest = map(str, parse_field_name(name)[:_MAX_PATH_LENGTH] or (name,))
        body[first] = _assign_at_path(body.get(first), rest, value)
    return body


def _assign_at_path(container: Any, path: list[str], value: Any) -> Any:
    """Return a copy of `container` with `value` at `path`. A missing container is a list if its key is an index."""
    if not path:
        return value
    key, *rest = path
    if not isinstance(container, dict) and key.isascii() and key.isdigit() and len(key) <= _MAX_INDEX_DIGITS:
        items = list(container) if isinstance(container, list) else []
        items += [None] * (int(key) + 1 - len(items))
        items[int(key)] = _assign_at_path(items[int(key)], rest, value)
        return items
    # JSON has no named keys in a list.
    if isinstance(container, list):
        return container
    fields = coerce_to_dict(container)
    return {**fields, key: _assign_at_path(fields.get(key), rest, value)}
