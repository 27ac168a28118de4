"""Paginate lists so that each page fits the reply size limit and no entry is skipped.

n8n's cursor can only point to the end of one of its own pages, and fixes the page size. Our cursor therefore also
holds the requested size, and the number of entries of that page that were already returned.
"""

import re
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from n8nwright import limits
from n8nwright.common.json_values import JsonObject, drop_none_values, format_value_preview
from n8nwright.common.truncation import get_json_size
from n8nwright.domain.redaction import redact_secrets
from n8nwright.errors import N8nwrightError, TransportError

_CURSOR_PATTERN = re.compile(r"(\d{1,9})~(\d{1,9})?~(.*)")
# The access check can remove every entry of a page.
_MAX_EMPTY_PAGES = 20


async def build_page(
    fetch_page: Callable[[JsonObject], Awaitable[JsonObject]], arguments: JsonObject, secrets: Collection[str]
) -> JsonObject:
    """Return the page that `cursor` and `limit` in `arguments` select, reading n8n's pages with `fetch_page`."""
    limit = arguments.get("limit")
    offset, page_size, api_cursor = _parse_cursor(arguments["cursor"]) if "cursor" in arguments else (0, limit, None)
    for _ in range(_MAX_EMPTY_PAGES):
        reply = await fetch_page(drop_none_values({**arguments, "limit": page_size, "cursor": api_cursor}))
        if not isinstance(reply.get("data"), list):
            raise TransportError("The response is not a list, so this is not n8n's API. Check the URL.")
        if (entries := reply["data"][offset:]) or not reply.get("nextCursor"):
            break
        offset, api_cursor = 0, reply["nextCursor"]
    page_entries, truncation_fields = _truncate_entries(entries[:limit], secrets)
    cursor = f"0~{page_size or ''}~{reply['nextCursor']}" if reply.get("nextCursor") else None
    if len(page_entries) < len(entries):
        cursor = f"{offset + len(page_entries)}~{page_size or ''}~{api_cursor or ''}"
    return {**reply, "data": page_entries, "nextCursor": cursor, **truncation_fields}


def _parse_cursor(cursor: str) -> tuple[int, int | None, str | None]:
    if not (parts := _CURSOR_PATTERN.fullmatch(cursor)):
        raise N8nwrightError(
            f"cursor {format_value_preview(cursor)} is not one of this tool's. Pass nextCursor unchanged, or omit it."
        )
    return int(parts[1]), int(parts[2]) if parts[2] else None, parts[3] or None


def _truncate_entries(entries: list[Any], secrets: Collection[str]) -> tuple[list[Any], JsonObject]:
    """Return the leading `entries` that fit in a page, redacted, and a `truncated` field if one was shortened.

    Sizes are measured after redaction, since a redaction marker can be longer than its secret.
    """
    page_entries: list[Any] = []
    remaining_bytes = limits.MAX_PAGE_BYTES
    for entry in entries:
        entry = redact_secrets(entry, secrets)
        if (remaining_bytes := remaining_bytes - get_json_size(entry) - 1) >= 0:
            page_entries.append(entry)
        elif page_entries or not isinstance(entry, dict):
            return page_entries or [entry], {}
        else:
            oversized_keys = [
                key for key, value in entry.items() if get_json_size({key: value}) > limits.MAX_PAGE_BYTES // len(entry)
            ]
            note = (
                f"This entry alone is over {limits.MAX_REPLY_BYTES} bytes, so it is without "
                f"{', '.join(oversized_keys)[:500]}."
            )
            return [{key: value for key, value in entry.items() if key not in oversized_keys}], {"truncated": note}
    return page_entries, {}
