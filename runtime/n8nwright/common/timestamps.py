"""Parse timestamps that callers provide."""

from datetime import UTC, datetime

from n8nwright.common.json_values import format_value_preview
from n8nwright.errors import N8nwrightError


def parse_timestamp(text: str | None, argument_name: str) -> datetime | None:
    """Parse the ISO 8601 `text`, assuming UTC if it has no time zone.

    The error for invalid text names `argument_name`.
    """
    if text is None:
        return None
    try:
        parsed = datetime.fromisoformat(text.strip().upper())
        return parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC)
    except ValueError, OverflowError:
        raise N8nwrightError(
            f"{argument_name} must be an ISO 8601 time, such as 2026-03-01T09:00:00Z, not {format_value_preview(text)}."
        ) from None
