"""Describe the response that a trigger's URL sends to its caller."""

import hashlib
import json
import re
from contextlib import suppress

import httpx

from n8nwright.common.json_values import JsonObject

MAX_BODY_BYTES = 16_000_000
_TEXT_TYPE = re.compile(r"^$|^text/|[/+](?:json|xml|javascript|x-www-form-urlencoded)$")


def describe_response(response: httpx.Response, content: bytes) -> JsonObject:
    """Return the `statusCode` of `response`, and its `content` as a `body`: JSON, text or the description of a file."""
    media_type = response.headers.get("content-type", "").partition(";")[0]
    description: JsonObject = {"statusCode": response.status_code}
    if len(content) > MAX_BODY_BYTES:
        description["body"] = {"mimeType": media_type, "moreThanBytes": MAX_BODY_BYTES}
    elif content and not _TEXT_TYPE.search(media_type):
        description["body"] = {
            "mimeType": media_type,
            "bytes": len(content),
            "sha256": hashlib.sha256(content).hexdigest(),
        }
    else:
        description["body"] = content.decode(errors="replace")
        if "json" in media_type:
            with suppress(ValueError, RecursionError):
                description["body"] = json.loads(content)
    if "location" in response.headers:
        description["location"] = response.headers["location"]
    return description
