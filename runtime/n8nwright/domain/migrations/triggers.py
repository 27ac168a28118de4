"""Migrate Cron, Interval, Workflow Trigger and Manual Chat Trigger."""

import calendar
from uuid import uuid4

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode, Replacement
from n8nwright.domain.workflow.model import BASE, Node
from n8nwright.domain.workflow.schedules import ScheduleRule
from n8nwright.domain.workflow.triggers import CHAT_TRIGGER

_TIME_FIELDS_NOTE = "Schedule Trigger outputs the time in 11 fields, where the old item was empty."
_NO_SCHEDULE_NOTE = (
    "It had no trigger time, so only a manual run started it. "
    "If it should run on a schedule, or the workflow needs a trigger to be published, add a Schedule Trigger."
)
_SECONDS_BY_UNIT = {"seconds": 1, "minutes": 60, "hours": 3600}
_DAY_SECONDS = 86_400
_MANUAL_TRIGGER = f"{BASE}manualTrigger"


def migrate_cron(old: OldNode) -> Replacement:
    """Convert each trigger time of a Cron node to a rule of a Schedule Trigger."""
    no_times: JsonObject = {}
    if not (entries := old.get_literal("triggerTimes", no_times).get("item")):
        return _migrate_unscheduled_cron(old)
    return _build_schedule_trigger(old, [_convert_trigger_time(entry) for entry in entries], _TIME_FIELDS_NOTE)


def migrate_interval(old: OldNode) -> Replacement:
    """Convert an Interval node whose period evenly divides a minute, an hour or a day to a Schedule Trigger."""
    seconds = old.get_literal("interval", 1) * _SECONDS_BY_UNIT[old.get_literal("unit", "seconds")]
    note = f"{_TIME_FIELDS_NOTE} Its periods start on the clock, not at publication."
    if seconds == _DAY_SECONDS:
        return _build_schedule_trigger(old, [{"field": "days", "daysInterval": 1}], note)
    for (unit, unit_seconds), cycle_seconds in zip(_SECONDS_BY_UNIT.items(), (60, 3600, _DAY_SECONDS), strict=True):
        if 0 < seconds < cycle_seconds and seconds % unit_seconds == 0 and cycle_seconds % seconds == 0:
            return _build_schedule_trigger(
                old, [{"field": unit, f"{unit}Interval": int(seconds // unit_seconds)}], note
            )
    raise ManualUpgradeError("A Schedule Trigger follows the clock, and cannot keep this period. Choose a schedule.")


def migrate_workflow_trigger(old: OldNode) -> Replacement:
    """Convert a Workflow Trigger to an n8n Trigger with the same events."""
    events, note = old.get_literal("events", list[str]()), ""
    if "activate" in events:
        note = "`event` is 'Workflow published' instead of 'Workflow activated'."
        old.check_readers(note, r"\bevent\b")
    return Replacement(f"{BASE}n8nTrigger", 1, {"events": events}, note)


def migrate_manual_chat_trigger(old: OldNode) -> Replacement:
    """Convert a Manual Chat Trigger to a Chat Trigger that is not public."""
    if any(node["type"] == CHAT_TRIGGER for node in old.graph.nodes.values()):
        raise ManualUpgradeError("The workflow already has a Chat Trigger, and n8n allows one. Choose which to keep.")
    note = ""
    if old.version < 1.1:
        note = "The message is in `chatInput` instead of `input`."
        old.check_readers(note, r"(?<!\$)\binput\b")
    node_fields = {"webhookId": old.node.get("webhookId") or str(uuid4())}
    return Replacement(CHAT_TRIGGER, 1.1, {"public": False, "options": {}}, note, node_fields)


def _migrate_unscheduled_cron(old: OldNode) -> Replacement:
    """Return a Manual Trigger, since a Schedule Trigger without a rule fails in a manual run."""
    if sum(map(_is_manual_only_trigger, old.graph.nodes.values())) > 1:
        raise ManualUpgradeError(
            "It has no trigger time, and n8n allows one Manual Trigger to replace it. Remove it, or choose a schedule."
        )
    return Replacement(_MANUAL_TRIGGER, 1, {}, _NO_SCHEDULE_NOTE)


def _is_manual_only_trigger(node: Node) -> bool:
    if node["type"] != f"{BASE}cron":
        return bool(node["type"] == _MANUAL_TRIGGER)
    return not ((node.get("parameters") or {}).get("triggerTimes") or {}).get("item")


def _build_schedule_trigger(old: OldNode, rules: list[JsonObject], note: str) -> Replacement:
    old.check_readers(_TIME_FIELDS_NOTE)
    summary = f"same schedule: {' and '.join(_describe_rule(ScheduleRule(old.name, rule)) for rule in rules)}"
    return Replacement(f"{BASE}scheduleTrigger", 1.2, {"rule": {"interval": rules}}, note, summary=summary)


def _describe_rule(rule: ScheduleRule) -> str:
    """Return a phrase such as "every Monday at 06:45" for a `rule` that this module built."""
    match rule.settings:
        case {"triggerAtDay": [weekday]}:
            period = f"every {calendar.Day((weekday - 1) % 7).name.title()}"
        case {"triggerAtDayOfMonth": day}:
            period = f"{rule} on day {day}"
        case _:
            period = str(rule)
    match rule.settings:
        case {"triggerAtHour": hour, "triggerAtMinute": minute}:
            return f"{period} at {hour!s:0>2}:{minute!s:0>2}"
        case {"triggerAtMinute": minute}:
            return f"{period} at minute {minute}"
    return period


def _convert_trigger_time(entry: JsonObject) -> JsonObject:
    """Return the rule for the Cron `entry`. The two nodes have different defaults, so every value is explicit."""
    minute = {"triggerAtMinute": entry.get("minute", 0)}
    time = {"triggerAtHour": entry.get("hour", 14), **minute}
    # Cron picks the second at random, and for `everyX` hours also the minute. Its steps restart each hour or day.
    step = entry.get("value", 2)
    match entry.get("mode", "everyDay"):
        case "everyMinute":
            return {"field": "minutes", "minutesInterval": 1}
        case "everyHour":
            return {"field": "hours", "hoursInterval": 1, **minute}
        case "everyDay":
            return {"field": "days", **time}
        case "everyWeek":
            return {"field": "weeks", "triggerAtDay": [int(entry.get("weekday", 1))], **time}
        case "everyMonth":
            return {"field": "months", "triggerAtDayOfMonth": entry.get("dayOfMonth", 1), **time}
        case "everyX":
            expression = f"0 */{step} * * * *" if entry.get("unit") == "minutes" else f"0 0 */{step} * * *"
        case _:
            expression = entry.get("cronExpression", "* * * * * *").strip()
    return {"field": "cronExpression", "expression": expression}
