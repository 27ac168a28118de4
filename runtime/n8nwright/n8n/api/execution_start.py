"""Start an execution and determine its ID. The public API supports neither."""

import asyncio
import json
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any

import httpx

from n8nwright.common.json_values import JsonObject
from n8nwright.common.polling import PollingTimeoutError, poll_while_pending, wait_until
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.workflow.trigger_files import InputFile, parse_input_files
from n8nwright.domain.workflow.triggers import Trigger
from n8nwright.errors import N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.api.publishing import ENDPOINT_ADVICE
from n8nwright.n8n.api.webhooks.execution_finder import get_shared_finder
from n8nwright.n8n.api.webhooks.webhook_responses import MAX_BODY_BYTES, describe_response
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import DryRunInterceptError, is_dry_run
from n8nwright.n8n.requests import build_path, build_query_string
from n8nwright.n8n.transport import STARTING_NOTICE, build_starting_error, build_unknown_outcome_error

# The time allowed for an execution to be listed, after the webhook's response and before it.
_POST_RESPONSE_TIMEOUT_SECONDS = 3
_START_TIMEOUT_SECONDS = 45
_WEBHOOK_TIMEOUT_SECONDS = 3600
_VALID_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+: [\t -~]*", re.ASCII)
_HTML_PAGE = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)
_RESERVED_HEADERS = {"host", "content-length", "transfer-encoding", "connection", "traceparent"}
_request_tasks: set[asyncio.Task[tuple[int, str]]] = set()


class UnrecordedResponseError(N8nwrightError):
    """A trigger's URL responded with an error status, and n8n lists no execution. An unsaved one may have run."""


def generate_traceparent() -> str:
    """Return a unique value for the `traceparent` header."""
    return f"00-{secrets.token_hex(16)}-{secrets.token_hex(8)}-01"


async def start_in_editor(
    n8n: N8nClient, workflow_id: str, trigger_name: str, items: list[JsonObject], output_index: int = 0
) -> str:
    """Run the draft as if the trigger had emitted `items` on `output_index`. Stored pin data overrides `items`."""
    outputs = [*([] for _ in range(output_index)), items]
    task = {"startTime": 0, "executionTime": 0, "executionIndex": 0, "source": [], "data": {"main": outputs}}
    body = {"triggerToStartFrom": {"name": trigger_name, "data": task}}
    return str(
        (await n8n.request_editor_api("POST", build_path("/workflows/{}/run", workflow_id), body=body))["executionId"]
    )


async def get_latest_execution_id(n8n: N8nClient, workflow_id: str) -> int:
    """Return the ID of the newest listed execution of `workflow_id`, or 0 if there is none."""
    page = await n8n.get_page("/executions", {"workflowId": workflow_id, "limit": 1})
    return int(page["data"][0]["id"]) if page["data"] else 0


def select_method(trigger: Trigger, inputs: JsonObject) -> str:
    """Return the HTTP method for `inputs`, rejecting one that `trigger` does not listen for."""
    webhook_data = inputs.get("webhookData", {})
    if not trigger.methods:
        raise N8nwrightError(f"'{trigger.name}' has no HTTP method.")
    method = webhook_data.get("method") or (
        "POST" if "body" in webhook_data and "POST" in trigger.methods else trigger.methods[0]
    )
    if method not in trigger.methods:
        raise N8nwrightError(f"'{trigger.name}' listens for {' and '.join(trigger.methods)}, not {method}.")
    return str(method)


async def start_by_url(
    n8n: N8nClient,
    trigger: Trigger,
    inputs: JsonObject,
    min_execution_id: int,
    deadline: float | None = None,
    response: asyncio.Future[JsonObject] | None = None,
    traceparent: str | None = None,
) -> str | None:
    """Call the production URL of `trigger` once, and return the execution ID, or None if n8n did not save it.

    The response has no ID, but n8n stores the unique `traceparent` header with the execution. Only IDs above
    `min_execution_id`, an earlier result of `get_latest_execution_id`, are searched. The search ends at `deadline`, a
    `time.monotonic` value. `response` gets the response of the URL, which may arrive after this returns.
    """
    traceparent = traceparent or generate_traceparent()
    request = _build_webhook_request(n8n, trigger, inputs, traceparent)
    finder = get_shared_finder(n8n, trigger.workflow_id)
    # The webhook may not respond until the execution finishes, so the search runs concurrently.
    request_task = asyncio.create_task(_send_webhook_request(n8n, request, response))
    _request_tasks.add(request_task)
    request_task.add_done_callback(_discard_task)
    sent_at = time.monotonic()
    deadline = deadline or sent_at + _START_TIMEOUT_SECONDS

    async def find_execution_id(*, is_last_attempt: bool = False) -> str | None:
        try:
            return await finder.find_execution_id(
                n8n, trigger.workflow_id, min_execution_id, traceparent, is_last_attempt
            )
        except N8nwrightError as error:
            raise build_unknown_outcome_error(f"its run could not be looked up ({error})") from error

    execution_id = await _poll_for_execution(find_execution_id, request_task, trigger, deadline)
    if execution_id := execution_id or await find_execution_id(is_last_attempt=True):
        n8n.cache.next_execution_id = int(execution_id) + 1
        return execution_id
    if not request_task.done():
        raise build_unknown_outcome_error(
            f"no run showed up within {time.monotonic() - sent_at:.0f} s; it may be queued"
        )
    status, text = request_task.result()
    if status >= 500:
        raise build_unknown_outcome_error(
            f"the URL responded with {status} ({text}), and n8n has no record of a run", status
        )
    if status == 404 and _HTML_PAGE.match(text):
        raise N8nwrightError(
            f"{trigger.build_path()} responded with a 404 page, and n8n has no record of a run. {ENDPOINT_ADVICE}"
        )
    if status >= 300:
        raise UnrecordedResponseError(
            f"The URL of '{trigger.name}' responded with {status} ({text}), and n8n has no record of a run."
        )
    if _HTML_PAGE.match(text):
        raise build_unknown_outcome_error(
            "the URL responded with an HTML page, as a proxy does, and n8n has no record of a run", status
        )
    return None


async def _poll_for_execution(
    find_execution_id: Callable[[], Awaitable[str | None]],
    request_task: asyncio.Task[tuple[int, str]],
    trigger: Trigger,
    deadline: float,
) -> str | None:
    """Return the execution ID, or None at `deadline` or `_POST_RESPONSE_TIMEOUT_SECONDS` after the response."""
    try:
        if execution_id := await poll_while_pending(
            request_task,
            find_execution_id,
            deadline - time.monotonic(),
            interval_seconds=partial(_get_poll_interval, 0.075),
        ):
            return execution_id
        _require_accepted(request_task, trigger)
        timeout_seconds = min(deadline - time.monotonic(), _POST_RESPONSE_TIMEOUT_SECONDS)
        return await wait_until(find_execution_id, timeout_seconds, interval_seconds=partial(_get_poll_interval, 0.015))
    except PollingTimeoutError:
        return None


def _get_poll_interval(first_interval_seconds: float, elapsed_seconds: float) -> float:
    return min(first_interval_seconds + elapsed_seconds / 2, 0.5)


def _discard_task(request_task: asyncio.Task[tuple[int, str]]) -> None:
    _request_tasks.discard(request_task)
    if not request_task.cancelled():
        request_task.exception()  # Mark it as retrieved: once the execution is found, the response is irrelevant.


async def _send_webhook_request(
    n8n: N8nClient, request: httpx.Request, description: asyncio.Future[JsonObject] | None
) -> tuple[int, str]:
    async with aclosing(await n8n.transport.send_write(request, _WEBHOOK_TIMEOUT_SECONDS, stream=True)) as response:
        body = bytearray()
        with suppress(httpx.HTTPError):
            async for chunk in response.aiter_bytes():
                body += chunk if len(body) <= MAX_BODY_BYTES else b""
            if description and not description.done():
                description.set_result(describe_response(response, bytes(body)))
        return response.status_code, body[:300].decode(errors="replace")


def _require_accepted(request_task: asyncio.Task[tuple[int, str]], trigger: Trigger) -> None:
    """Raise only if it is certain that nothing ran. A workflow itself can respond with any status."""
    with suppress(UnknownOutcomeError):
        status, text = request_task.result()
        if text.startswith(STARTING_NOTICE):
            raise build_starting_error()
        if status == 404 and "not registered" in text:
            raise N8nwrightError(
                f"n8n does not serve the URL of '{trigger.name}' now, so nothing ran. Publish the workflow again."
            )


def _build_webhook_request(n8n: N8nClient, trigger: Trigger, inputs: JsonObject, traceparent: str) -> httpx.Request:
    """Build the request for `trigger`, without the API key or session cookie, since the workflow sees every header."""
    webhook_data, method = inputs.get("webhookData", {}), select_method(trigger, inputs)
    path_values = webhook_data.get("params", {})
    if missing_names := [
        part[1:] for part in trigger.segments or () if part.startswith(":") and not path_values.get(part[1:])
    ]:
        raise N8nwrightError(
            f"The path of '{trigger.name}' needs inputs.webhookData.params with {', '.join(missing_names)}."
        )
    headers = {
        name: value for name, value in webhook_data.get("headers", {}).items() if name.lower() not in _RESERVED_HEADERS
    }
    for name, value in headers.items():
        if not _VALID_HEADER.fullmatch(f"{name}: {value}"):
            raise N8nwrightError(f"The header {name!r} has a line break or a character that HTTP does not allow there.")
    target = f"{trigger.build_path(path_values)}{build_query_string(webhook_data.get('query'))}"
    body = webhook_data.get("body", trigger.build_output_item(inputs) if trigger.kind == "chat" else None)
    form = _build_form_parts(trigger, inputs.get("formData", {})) if trigger.kind == "form" else None
    if (files := parse_input_files(trigger, inputs)) and form is None:
        fields = (body or {}).items()
        body, form = None, {key: value if isinstance(value, str) else json.dumps(value) for key, value in fields}
    file_parts = [(_get_part_name(trigger, file), (file.name, file.content, file.mime_type)) for file in files]
    if is_dry_run():
        file_names = {part_name: f"(the file {name})" for part_name, (name, _, _) in file_parts}
        raise DryRunInterceptError(method, n8n.url + target, headers, body, None if form is None else form | file_names)
    if form is not None:
        parts: list[tuple[str, Any]] = [*((key, (None, value)) for key, value in form.items()), *file_parts]
        encoded = httpx.Request("POST", n8n.url, files=parts)
        content, content_type = encoded.read(), encoded.headers["Content-Type"]
        headers = {name: value for name, value in headers.items() if name.lower() != "content-type"}
    elif isinstance(body, str):
        content, content_type = body.encode(errors="replace"), "text/plain; charset=utf-8"
    else:
        content, content_type = b"" if body is None else json.dumps(body).encode(), "application/json"
    defaults = {"Content-Type": content_type} if content and "content-type" not in map(str.lower, headers) else {}
    return n8n.transport.build_request(
        method, target, {**defaults, **headers, "traceparent": traceparent}, content or None
    )


def _get_part_name(trigger: Trigger, file: InputFile) -> str:
    if trigger.kind == "form":
        return f"field-{[definition['key'] for definition in trigger.form_fields].index(file.field)}"
    return "files" if trigger.kind == "chat" else file.field


def _build_form_parts(trigger: Trigger, form_data: JsonObject) -> dict[str, str]:
    """Return the multipart fields for `form_data`. n8n identifies form fields only by their index."""
    fields = trigger.form_fields
    indexes_by_name = {
        name: index
        for index, definition in enumerate(fields)
        for name in (definition.get("fieldLabel"), definition["key"])
        if name
    }
    parts = {}
    for name, value in form_data.items():
        if name not in indexes_by_name:
            field_keys = [definition["key"] for definition in fields]
            raise N8nwrightError(
                f"The form has no field '{name}'.{format_suggestion(name, field_keys)} It has: {', '.join(field_keys)}."
            )
        form_field = fields[indexes_by_name[name]]
        if form_field.get("fieldType") == "file":
            raise N8nwrightError(f"The form field '{name}' takes a file. Pass it in inputs.files.")
        if form_field.get("multiselect") or form_field.get("fieldType") in {"checkbox", "radio"}:
            value = value if isinstance(value, list) else [value]
        if value is not None:
            parts[f"field-{indexes_by_name[name]}"] = value if isinstance(value, str) else json.dumps(value)
    return parts or {"none": ""}
