"""Decode an HTTP response from n8n to JSON data, or to an error that names its cause."""

import re
from typing import Any

import httpx

from n8nwright.errors import ApiError, N8nwrightError, TransportError
from n8nwright.n8n.json_bodies import parse_body
from n8nwright.n8n.transport import (
    STARTING_NOTICE,
    build_starting_error,
    build_unknown_outcome_error,
    parse_retry_after,
)

_HINTS_BY_STATUS = {
    401: "Check the API key: it may have expired or been deleted.",
    403: "The key lacks the scope for {request}, or its user the permission. `n8nwright doctor` names missing scopes.",
    413: "The request is larger than n8n or its proxy accepts (N8N_PAYLOAD_SIZE_MAX).",
    429: "Nothing was done. Wait, then try again.",
}
# The values of `reason` in the body of a 403 or 409.
_HINTS_BY_REASON = {
    "review_pending": (
        "The workflow has an open review, which blocks publishing until a reviewer decides. Do not retry: tell the "
        "user, who can follow the review in n8n."
    ),
    "changes_requested": (
        "A reviewer has requested changes, which blocks publishing. Ask the user for the reviewer's comments, edit the "
        "draft, and have the user submit it again in n8n."
    ),
    "review_required": (
        "The workflow's project requires an approved review before publishing, for owners too. Do not retry: ask the "
        "user to submit the version for review in n8n."
    ),
    "insufficient_api_key_scope": "The API key lacks a scope for {request}. `n8nwright doctor` names missing scopes.",
    "insufficient_permissions": "The API key's user lacks the permission for {request}. A project admin can grant it.",
}
_DEPRECATED_NODE_HINT = (
    "This n8n refuses to add or change a deprecated node (Function, Function Item, LangChain Code), even its name or "
    "position, and in a copy too. Replace it: update_workflow's upgradeNodes operation rewrites those that it can."
)


async def decode_response(response: httpx.Response) -> Any:
    """Return the JSON body of a successful `response`, or raise `ApiError` or `TransportError`."""
    status, is_write = response.status_code, response.request.method != "GET"
    if status == 204 or (status == 201 and not response.content):
        return None
    if response.is_redirect:
        location = response.headers.get("Location", "").partition("?")[0]
        raise TransportError(
            f"The n8n URL redirects ({status}) to {location}, and redirects are not followed. Use the final address. "
            "If that is a sign-in page, the proxy in front of n8n needs its own headers.",
            response_status=status,
        )
    try:
        response_body = await parse_body(response.content)
    except ValueError:
        raise _build_non_json_error(response, is_write) from None
    if response.is_success:
        return response_body
    if is_write and status in {502, 503, 504}:
        raise build_unknown_outcome_error(f"the response status was {status}", status)
    raise _build_api_error(response, response_body)


def is_licence_error(error: ApiError) -> bool:
    """Return whether `error` reports a feature that the instance's licence does not include."""
    return error.status in {402, 403} and bool(re.search(r"licen[sc]e|\bplan\b", error.detail, re.IGNORECASE))


def _build_api_error(response: httpx.Response, response_body: Any) -> ApiError:
    status, request = response.status_code, response.request
    fields = response_body if isinstance(response_body, dict) else {}
    parts = dict.fromkeys(str(fields[key]) for key in ("message", "description", "hint") if fields.get(key))
    detail = " ".join(parts)[:2000].rstrip(".") or "no reason given"
    error = ApiError("", status, detail)
    hint = _select_hint(error, str(fields.get("reason"))).format(request=f"{request.method} {request.url.path}")
    if str(fields.get("reason")) in _HINTS_BY_REASON and isinstance(fields.get("versionId"), str):
        hint += f" This concerns version {fields['versionId'][:64]}."
    if status == 429 and (retry_seconds := parse_retry_after(response)) > 0:
        hint += f" n8n asks to wait {retry_seconds:.0f} s."
    error.args = (f"n8n responded with {status}: {detail}. {hint}".rstrip(),)
    return error


def _select_hint(error: ApiError, reason: str) -> str:
    if reason in _HINTS_BY_REASON:
        return _HINTS_BY_REASON[reason]
    if is_licence_error(error):
        return "That needs a paid n8n plan."
    # This refusal has no `reason`, and its exact text is not documented.
    if error.status == 400 and all(word in error.detail.lower() for word in ("deprecated", "node")):
        return _DEPRECATED_NODE_HINT
    return _HINTS_BY_STATUS.get(error.status, "")


def _build_non_json_error(response: httpx.Response, is_write: bool) -> N8nwrightError:
    status = response.status_code
    content_description = (
        "an HTML page" if "html" in response.headers.get("Content-Type", "") else "something that is not JSON"
    )
    if response.text.startswith(STARTING_NOTICE):
        return build_starting_error()
    if status in {413, 429}:
        return ApiError(f"n8n or its proxy responded with {status}. {_HINTS_BY_STATUS[status]}", status)
    if is_write and (status >= 500 or response.is_success):
        return build_unknown_outcome_error(
            f"the response ({status}) was {content_description}, which comes from a proxy or a wrong URL", status
        )
    return TransportError(
        f"{response.request.url.path} responded with {status} and {content_description}, so this is not n8n's API. "
        "Check the URL and its sub-path, that the public API is on and n8n has started, and whether a proxy in front "
        "of it requires a sign-in.",
        response_status=status,
    )
