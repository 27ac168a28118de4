"""Compute the time since which a schedule must have fired.

Any ambiguity is resolved to the earlier time, to avoid false alarms.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.cron import find_cron_error
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, Workflow

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_DEFAULT_INTERVALS = {"seconds": 30, "minutes": 5, "hours": 1, "days": 1, "weeks": 1, "months": 1}
_PRESETS = {
    "@secondly": "* * * * * *",
    "@minutely": "* * * * *",
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekdays": "0 0 * * 1-5",
    "@weekends": "0 0 * * 0,6",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_LEGACY_CRON_UNITS = {"everyMinute": "minutes", "everyHour": "hours", "everyWeek": "weeks", "everyMonth": "months"}
_ALL_UTC_OFFSETS = [timezone(timedelta(minutes=minutes)) for minutes in range(-12 * 60, 14 * 60 + 1, 15)]


class ScheduleRule(NamedTuple):
    """One schedule entry of a trigger node, in the Schedule Trigger's format."""

    node_name: str
    settings: JsonObject

    @property
    def unit(self) -> str:
        """Return the unit of the interval, or `cronExpression`."""
        return str(self.settings.get("field") or "days")

    @property
    def interval(self) -> int:
        """Return the length of the interval, measured in `unit`."""
        return int(self.settings.get(f"{self.unit}Interval", _DEFAULT_INTERVALS[self.unit]))

    @property
    def cron(self) -> str | None:
        """Return the cron expression, or None if the rule is an interval."""
        return str(self.settings.get("expression") or "").strip() if self.unit == "cronExpression" else None

    def __str__(self) -> str:
        """Return a phrase such as "every 5 minutes"."""
        if self.cron is not None:
            return f"by the cron rule '{self.cron}'"
        return f"every {self.unit[:-1]}" if self.interval == 1 else f"every {self.interval} {self.unit}"

    def find_error(self) -> str | None:
        """Return the reason why the rule can never fire, or None."""
        if self.cron is None or is_expression(self.cron):
            return None
        return find_cron_error(self.cron)

    def compute_due_time(
        self, now: datetime, zone_name: str | None, last_execution_time: datetime | None
    ) -> datetime | None:
        """Return a time since which the rule has fired at least once, or None if only n8n can evaluate it."""
        try:
            if any(map(is_expression, self.settings.values())):
                return None
            if self.cron is None:
                return now - self._compute_max_gap()
            earliest = now
            for zone in _list_candidate_timezones(zone_name):
                earliest = min(earliest, _find_last_firing(_PRESETS.get(self.cron.lower(), self.cron), now, zone))
                if last_execution_time and earliest <= last_execution_time:
                    break  # The last execution is recent enough for any time zone.
            return earliest
        except CronSimError, StopIteration, ValueError, TypeError, KeyError, OverflowError:
            return None

    def _compute_max_gap(self) -> timedelta:
        """Return the maximum time between firings.

        n8n counts days and weeks per year, so one can be late at New Year.
        """
        unit, interval = self.unit, self.interval
        if unit in {"seconds", "minutes"}:
            return timedelta(**{unit: interval})
        if unit == "hours":
            max_interval = interval * _HOUR
        elif unit == "days":
            max_interval = (interval + (interval > 1)) * _DAY
        elif unit == "weeks" and interval == 1:
            days = sorted(map(int, self.settings.get("triggerAtDay", [0]))) or list(range(7))
            max_interval = max(next_day - day for day, next_day in pairwise([*days, days[0] + 7])) * _DAY
        elif unit == "weeks":
            max_interval = (interval + 1) * 7 * _DAY
        else:
            may_skip_a_month = int(self.settings.get("triggerAtDayOfMonth", 1)) > 28
            max_interval = interval * (2 if may_skip_a_month else 1) * 31 * _DAY
        return max_interval + _HOUR  # Allows for the end of daylight saving time.


def iter_schedule_rules(workflow: Workflow) -> Iterator[ScheduleRule]:
    """Yield the schedule rules of the enabled nodes of `workflow`."""
    for node in workflow["nodes"]:
        if not node.get("disabled"):
            yield from (
                ScheduleRule(node["name"], entry)
                for entry in _list_schedule_entries(node["type"], node.get("parameters") or {})
            )


def _list_schedule_entries(node_type: str, parameters: JsonObject) -> list[JsonObject]:
    """Return a node's entries in the Schedule Trigger's format, also for the legacy Cron and Interval nodes."""
    if node_type == f"{BASE}scheduleTrigger":
        return _get_object_list(parameters.get("rule", {"interval": [{}]}), "interval")
    if node_type == f"{BASE}cron":
        return [_convert_legacy_cron_entry(entry) for entry in _get_object_list(parameters.get("triggerTimes"), "item")]
    if node_type == f"{BASE}interval":
        return [_build_interval_entry(parameters.get("interval", 1), parameters.get("unit", "seconds"))]
    return []


def _get_object_list(container: object, key: str) -> list[JsonObject]:
    entries = container.get(key) if isinstance(container, dict) else None
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def _build_interval_entry(interval: object, unit: object) -> JsonObject:
    return {"field": unit, f"{unit}Interval": interval}


def _convert_legacy_cron_entry(entry: JsonObject) -> JsonObject:
    mode = str(entry.get("mode"))
    if mode == "custom":
        return {"field": "cronExpression", "expression": entry.get("cronExpression", "* * * * * *")}
    if mode == "everyX":
        return _build_interval_entry(entry.get("value", 2), entry.get("unit", "hours"))
    return {
        **_build_interval_entry(1, _LEGACY_CRON_UNITS.get(mode, "days")),
        "triggerAtDayOfMonth": entry.get("dayOfMonth", 1),
    }


def _list_candidate_timezones(name: str | None) -> list[tzinfo]:
    try:
        return [ZoneInfo(name)] if name else [*_ALL_UTC_OFFSETS]
    except ZoneInfoNotFoundError, ValueError:
        return [*_ALL_UTC_OFFSETS]


def _find_last_firing(cron: str, now: datetime, zone: tzinfo) -> datetime:
    """Return the last firing before `now` that is not near a daylight saving change, where cron libraries disagree."""
    fire_time = now
    while True:
        fire_time = next(CronSim(cron, fire_time.astimezone(zone), reverse=True)).astimezone(UTC)
        if (fire_time - 2 * _HOUR).astimezone(zone).utcoffset() == (fire_time + 2 * _HOUR).astimezone(zone).utcoffset():
            return fire_time
        fire_time -= _HOUR
