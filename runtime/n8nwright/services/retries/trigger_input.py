"""Rebuild the request that a failed execution's trigger received, or say why that is not possible."""

import json
import re
from collections.abc import Iterator
from email.message import Message
from urllib.parse import urlencode

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.workflow.model import BASE, Workflow
from n8nwright.domain.workflow.trigger_selection import get_url_blocking_reason
from n8nwright.domain.workflow.triggers import INPUT_FIELDS, Trigger, list_triggers
from n8nwright.services.retries.selection import SkippedRetryError

# These describe the original connection or encoding, and a proxy may reject a request that already has them.
_TRANSPORT_HEADERS = {"accept-encoding", "content-encoding", "expect", "keep-alive", "te", "upgrade", "tracestate"}
_TRANSPORT_HEADERS |= {"http2-settings", "via", "cdn-loop", "cf-connecting-ip", "cf-ray"}
_SIGNATURE_HEADER = re.compile(r"signature|hmac|digest")
# Beyond these limits, n8n parses a query string into another structure.
_MAX_QUERY_DEPTH = 5
_MAX_QUERY_LIST_LENGTH = 20


class UnsendableInputError(SkippedRetryError):
    """The trigger's input cannot be sent again as it was received."""

    def __init__(self, reason: str) -> None:
        """Build the message from `reason`."""
        super().__init__(f"Its input cannot be sent again, because {reason}.")


def build_trigger_request(execution: JsonObject, published: Workflow) -> tuple[Trigger, JsonObject]:
    """Return the trigger of `published` that started `execution`, and the inputs of `start_by_url` that repeat it."""
    view = ExecutionView(execution)
    recorded = next((trigger for trigger in list_triggers(view.workflow) if trigger.name in view.tasks), None)
    if not recorded or recorded.kind not in INPUT_FIELDS:
        raise UnsendableInputError("n8n has no output of a Webhook, Form or Chat trigger for it")
    trigger = _find_published_trigger(recorded, published)
    trigger_run = view.get_node_run(recorded.name, 0)
    outputs = trigger_run.list_outputs() if trigger_run else []
    items = [(output_index, item) for output_index, output in enumerate(outputs) for item in output]
    if len(items) != 1 or not items[0][1].get("json") or items[0][1].get("redaction"):
        raise UnsendableInputError("n8n does not show it")
    [(output_index, item)] = items
    options = trigger.parameters.get("options") or {}
    if item.get("binary") or options.get("rawBody") or options.get("binaryData"):
        raise UnsendableInputError("it has a file or a raw body")
    if trigger.kind == "chat":
        return trigger, {"webhookData": {"body": item["json"]}}
    if trigger.kind == "form":
        return trigger, _build_form_inputs(item["json"], recorded, published)
    request = _build_webhook_data(item["json"], published)
    return trigger, {"webhookData": {**request, "method": recorded.methods[output_index]}}


def _find_published_trigger(recorded: Trigger, published: Workflow) -> Trigger:
    candidates = [trigger for trigger in list_triggers(published) if trigger.kind == recorded.kind]
    matches = (
        trigger
        for key in ("id", "name")
        for trigger in candidates
        if trigger.node.get(key) == recorded.node.get(key, "")
    )
    if not (trigger := next(matches, None)):
        raise UnsendableInputError(f"the published version has no trigger '{recorded.name}'")
    # has_login adds the triggers that may reject this server, since a 403 does not prove that nothing ran.
    if reason := get_url_blocking_reason(trigger, has_login=True):
        raise UnsendableInputError(reason)
    return trigger


def _build_webhook_data(fields: JsonObject, published: Workflow) -> JsonObject:
    headers = _select_headers(fields)
    # The workflow would reject a signature of other bytes or an expired timestamp, and may still end as a success.
    for name in filter(_SIGNATURE_HEADER.search, headers):
        if name in json.dumps(published["nodes"]).lower():
            raise UnsendableInputError(f"the workflow reads the signature in the header {name}")
    request = {"headers": headers, "params": fields.get("params") or {}, "query": _flatten_query(fields.get("query"))}
    body = fields.get("body")
    if body in ({}, None) and headers.get("content-length", "0") == "0" and "transfer-encoding" not in headers:
        return request
    return {**request, "body": _encode_body(body, headers.get("content-type", ""))}


def _select_headers(fields: JsonObject) -> dict[str, str]:
    return {name: value for name, value in (fields.get("headers") or {}).items() if name not in _TRANSPORT_HEADERS}


def _encode_body(body: object, content_type: str) -> str:
    message = Message()
    message["Content-Type"] = content_type
    if message.get_content_charset("utf-8") == "utf-8":
        match message.get_content_type(), body:
            case "application/json", _:
                return json.dumps(body, separators=(",", ":"))
            case "application/x-www-form-urlencoded", dict(fields):
                return urlencode(fields, doseq=True)
            case "text/plain", str(text):
                return text
    raise UnsendableInputError(f"n8n did not keep the bytes of its {content_type.partition('; boundary')[0]} body")


def _flatten_query(query: JsonObject | None) -> dict[str, str]:
    """Return the parameters, in bracket notation, from which n8n parses `query`."""

    def iter_parameters(name: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
        if isinstance(value, str) and depth <= _MAX_QUERY_DEPTH and name.count("[") == depth:
            yield name, value
        elif isinstance(value, dict) or (isinstance(value, list) and len(value) <= _MAX_QUERY_LIST_LENGTH):
            for key, member in value.items() if isinstance(value, dict) else enumerate(value):
                yield from iter_parameters(f"{name}[{key}]", member, depth + 1)
        else:
            raise UnsendableInputError("its query string cannot be rebuilt")

    return dict(entry for name, value in (query or {}).items() for entry in iter_parameters(name, value, 0))


def _build_form_inputs(fields: JsonObject, recorded: Trigger, published: Workflow) -> JsonObject:
    if any(
        node["type"] == f"{BASE}form"
        and not node.get("disabled")
        and (node.get("parameters") or {}).get("operation") != "completion"
        for node in published["nodes"]
    ):
        raise UnsendableInputError("its form has several pages")
    form_data = {}
    for definition in recorded.form_fields:
        is_html = definition.get("fieldType") == "html"
        if (value := fields.get(definition.get("elementName", "") if is_html else definition["key"])) is None:
            continue
        if is_html or (value and definition.get("fieldType") == "date" and definition.get("formatDate")):
            raise UnsendableInputError("its form has a custom HTML value or a reformatted date")
        form_data[definition["key"]] = value
    request = {"headers": _select_headers(fields), "query": _flatten_query(fields.get("formQueryParameters"))}
    return {"formData": form_data, "webhookData": request}
