"""Define and detect redaction markers, and the IDs that distinguish them."""

import hmac
import json
import re
from collections.abc import Callable, Collection

from n8nwright.common.json_values import JsonObject, format_path, iter_strings
from n8nwright.errors import N8nwrightError

# Not plain "[REDACTED]", which workflows that scrub their own data have in their code.
REDACTED = "[REDACTED:secret]"
# Also matches a malformed ID, so that such a marker is rejected instead of saved as text.
MARKER_PATTERN = re.compile(r"\[REDACTED:secret(?::[^\[\]\s]{0,32}+)?\]")
_ID_LENGTH = 8

type MarkerFactory = Callable[[str], str]


def has_redaction_marker(value: object) -> bool:
    """Return whether a marker, with or without an id, is anywhere in `value`, keys included."""
    return bool(MARKER_PATTERN.search(repr(value)))


def get_plain_marker(secret: str) -> str:
    """Return the marker without an id. A marker is returned unchanged, so that redaction is idempotent."""
    return secret if MARKER_PATTERN.fullmatch(secret) else REDACTED


def strip_marker_ids(text: str) -> str:
    """Replace every marker in `text` with the plain marker."""
    return MARKER_PATTERN.sub(REDACTED, text)


def create_marker_factory(known_secrets: Collection[str], workflow_id: object) -> MarkerFactory:
    """Create the function that maps a secret of the workflow `workflow_id` to its marker with an id.

    The id is an HMAC whose key is the first of `known_secrets`, the API key. It is therefore equal in every process
    with that configuration, and neither a reply nor another workflow can confirm a guess of the secret.
    """
    key = next(iter(known_secrets), "").encode(errors="replace")

    def create_marker(secret: str) -> str:
        if secret != REDACTED and MARKER_PATTERN.fullmatch(secret):
            return secret
        digest = hmac.digest(key, json.dumps(["redaction marker", workflow_id, secret]).encode(), "sha256")
        return f"[REDACTED:secret:{digest.hex()[:_ID_LENGTH]}]"

    return create_marker


def get_workflow_id(value: object) -> object:
    """Return the workflow id if `value` is a stored workflow or one of its versions, otherwise None."""
    return (value.get("workflowId") or value.get("id")) if isinstance(value, dict) and "nodes" in value else None


def reject_redaction_markers(arguments: JsonObject) -> None:
    """Raise `N8nwrightError` if `arguments` contains a redaction marker."""
    if has_redaction_marker(arguments):
        location = next(
            (format_path(value_path) for value_path, text in iter_strings(arguments) if has_redaction_marker(text)),
            "A key",
        )
        raise N8nwrightError(
            f"{location} holds a redaction marker, which would be saved in place of the secret. Nothing was changed. "
            "Give the real value, or leave the field out."
        )
