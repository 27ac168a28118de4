"""Validate cron expressions with the grammar of n8n's scheduler, the npm package `cron`."""

import calendar
import re
from typing import NamedTuple

from n8nwright.common.json_values import format_value_preview


class CronField(NamedTuple):
    """The name and inclusive bounds of one field of a cron expression."""

    name: str
    minimum: int
    maximum: int


SECOND, MINUTE, HOUR = CronField("second", 0, 59), CronField("minute", 0, 59), CronField("hour", 0, 23)
DAY, MONTH, WEEKDAY = CronField("day", 1, 31), CronField("month", 1, 12), CronField("weekday", 0, 7)

_FIELDS = (SECOND, MINUTE, HOUR, DAY, MONTH, WEEKDAY)
_PRESET = re.compile(r"@(?:(?:year|month|week|dai|hour|minute|second)ly|weekdays|weekends)")
_RANGE = re.compile(r"(?:\*|([0-9]{1,12})(?:-([0-9]{1,12}))?)(?:/([0-9]{1,12}))?")
_ALIASES = {
    name: str(number)
    for names, first in (("jan feb mar apr may jun jul aug sep oct nov dec", 1), ("sun mon tue wed thu fri sat", 0))
    for number, name in enumerate(names.split(), first)
}
_LEAP_YEAR = 2000


def parse_cron_field(text: str, field: CronField) -> set[int]:
    """Return the values that `text` selects in `field`, or raise `ValueError` with a message for the user."""
    values: set[int] = set()
    for item in re.sub(r"[a-z]{1,3}", lambda alias: _ALIASES.get(alias[0], alias[0]), text.lower()).split(","):
        match = _RANGE.fullmatch(item)
        if not match:
            raise ValueError(f"{format_value_preview(text)} is not a valid {field.name}. Use numbers and * , - / only.")
        first, step = int(match[1] or field.minimum), int(match[3] or 1)
        last = int(match[2] or (first if match[1] and not match[3] else field.maximum))
        if not field.minimum <= first <= last <= field.maximum or step == 0:
            raise ValueError(
                f"{format_value_preview(text)} is not a valid {field.name}: the range is {field.minimum} up to "
                f"{field.maximum}."
            )
        values.update(range(first, last + 1, step))
    return values


def find_cron_error(expression: str) -> str | None:
    """Return the reason why n8n cannot schedule `expression`, or None if it can."""
    if _PRESET.fullmatch(expression.lower()):
        return None
    texts = expression.split()
    if len(texts) not in (5, 6):
        return "Give 5 fields (minute hour day month weekday), or 6 with the second first."
    try:
        *_, days, months, weekdays = map(parse_cron_field, texts, _FIELDS[-len(texts) :], strict=True)
    except ValueError as error:
        return str(error)
    # A restricted weekday field matches on its own, whatever the day field selects.
    is_every_weekday = len({weekday % 7 for weekday in weekdays}) == 7
    if is_every_weekday and all(min(days) > calendar.monthrange(_LEAP_YEAR, month)[1] for month in months):
        return f"Month {','.join(map(str, sorted(months)))} has no day {min(days)}."
    return None
