"""The parameters that the schedule rules read, for nodes that no available catalog describes."""

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import BASE

_UNITS = ["seconds", "minutes", "hours", "days", "weeks", "months"]
_MODES = ["everyMinute", "everyHour", "everyDay", "everyWeek", "everyMonth", "everyX", "custom"]


def _build_property(name: str, default: object = None, **conditions: list[str]) -> JsonObject:
    """Return a property that applies only while each parameter in `conditions` has one of the listed values."""
    return {"name": name, "default": default, "displayOptions": {"show": conditions}}


def _build_options(name: str, choices: list[str], default: str, **conditions: list[str]) -> JsonObject:
    return _build_property(name, default, **conditions) | {"options": [{"value": choice} for choice in choices]}


def _build_collection(name: str, group_name: str, properties: list[JsonObject]) -> JsonObject:
    return {"name": name, "options": [{"name": group_name, "values": properties}]}


_RULE_PROPERTIES = [
    _build_options("field", [*_UNITS, "cronExpression"], "days"),
    *(_build_property(f"{unit}Interval", field=[unit]) for unit in _UNITS),
    _build_property("triggerAtMinute", field=_UNITS[2:]),
    _build_property("triggerAtHour", field=_UNITS[3:]),
    _build_property("triggerAtDay", field=["weeks"]),
    _build_property("triggerAtDayOfMonth", field=["months"]),
    _build_property("expression", "", field=["cronExpression"]),
]
_TIME_PROPERTIES = [
    _build_options("mode", _MODES, "everyDay"),
    _build_property("minute", mode=_MODES[1:5]),
    _build_property("hour", mode=_MODES[2:5]),
    _build_property("weekday", mode=["everyWeek"]),
    _build_property("dayOfMonth", mode=["everyMonth"]),
    _build_property("value", mode=["everyX"]),
    _build_options("unit", ["minutes", "hours"], "hours", mode=["everyX"]),
    _build_property("cronExpression", "* * * * * *", mode=["custom"]),
]
_PROPERTIES_BY_TYPE = {
    f"{BASE}scheduleTrigger": [_build_collection("rule", "interval", _RULE_PROPERTIES)],
    f"{BASE}cron": [_build_collection("triggerTimes", "item", _TIME_PROPERTIES)],
    f"{BASE}interval": [_build_property("interval"), _build_property("unit")],
}
_POLL_PROPERTIES = [_build_collection("pollTimes", "item", _TIME_PROPERTIES)]


def get_schedule_properties(node_type: str) -> list[JsonObject]:
    """Return the schedule properties of `node_type`. For any other type, return those of a polling trigger."""
    return _PROPERTIES_BY_TYPE.get(node_type, _POLL_PROPERTIES)
