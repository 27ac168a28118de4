"""Encode request paths, queries and pagination cursors."""

import base64
import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from n8nwright.common.json_values import drop_none_values
from n8nwright.errors import N8nwrightError

API_KEY_HEADER = "X-N8N-API-KEY"


def build_path(template: str, *values: object) -> str:
    """Return `template` with each `{}` replaced by one of `values`, percent-encoded as a single path segment."""
    for value in values:
        if not str(value).strip("."):
            raise N8nwrightError(f"{value!r} is not an id.")
    return template.format(*(quote(str(value), safe="", errors="replace") for value in values))


def encode_cursor(**fields: object) -> str:
    """Return the public API pagination cursor that encodes `fields`."""
    return base64.b64encode(json.dumps(fields).encode()).decode()


def build_query_string(query: Mapping[str, Any] | None) -> str:
    """Encode `query` with a leading `?`, and non-strings as JSON.

    Spaces are %20, since n8n's filters do not decode `+`.
    """
    serialized = {
        key: value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        for key, value in drop_none_values(query or {}).items()
    }
    return "?" + urlencode(serialized, quote_via=quote, errors="replace") if serialized else ""
