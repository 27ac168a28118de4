"""Truncate an oversized reply so that it stays valid, keeps its errors and states what was omitted."""

from n8nwright import limits
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import truncate_json, truncate_text

_MAX_NOTE_BYTES = 1_200


def truncate_response(reply: JsonObject, truncation_hint: str) -> JsonObject:
    """Truncate `reply`, which exceeds the size limit, and describe the omissions in its `truncated` field."""
    truncations: list[str] = []
    handler_note = reply.get("truncated", "")
    truncated_reply: JsonObject = truncate_json(reply, limits.MAX_REPLY_BYTES - _MAX_NOTE_BYTES, truncations)
    # A cursor or offset would skip the truncated entries, and so would a handler's note that quotes it.
    truncated_reply.pop("nextCursor", None)
    if truncated_reply.pop("nextOffset", None) is not None:
        handler_note = ""
    summary = truncate_text("; ".join(truncations[:4]), 300) + (
        f"; and {len(truncations) - 4} more" if len(truncations) > 4 else ""
    )
    note = f"Cut to fit {limits.MAX_REPLY_BYTES} bytes: {summary}. {handler_note or truncation_hint}"
    return {**truncated_reply, "truncated": truncate_text(note, _MAX_NOTE_BYTES - len(',"truncated":'))}
