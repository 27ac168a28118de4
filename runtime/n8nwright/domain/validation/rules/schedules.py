"""Report schedules that n8n cannot start: Schedule Trigger rules, poll times, and the Cron and Interval nodes.

n8n interpolates each value into a cron expression without validating it, and publishes the workflow even if the
scheduler then rejects that expression.
"""

import copy
import re
from collections.abc import Iterator

from n8nwright.common.json_values import ParameterPath, format_value_list, format_value_preview
from n8nwright.common.placeholders import PLACEHOLDER_PREFIX
from n8nwright.domain.node_catalog.parameters import FieldSet, ParameterValues
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import node_rule
from n8nwright.domain.validation.rules.structured_parameters import is_numeric
from n8nwright.domain.validation.schedule_parameters import get_schedule_properties
from n8nwright.domain.workflow import cron
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE

_CRON_FIELDS = {
    **dict.fromkeys(("triggerAtMinute", "minute"), cron.MINUTE),
    **dict.fromkeys(("triggerAtHour", "hour"), cron.HOUR),
    **dict.fromkeys(("triggerAtDayOfMonth", "dayOfMonth"), cron.DAY),
    **dict.fromkeys(("triggerAtDay", "weekday"), cron.WEEKDAY),
}
# From typeVersion 1.3, the Schedule Trigger rejects an interval above the maximum of its unit.
_MAXIMUM_INTERVALS = {"seconds": 59, "minutes": 59, "hours": 23, "days": 31}
_NEXT_UNITS = {"seconds": "minutes", "minutes": "hours", "hours": "days", "days": "weeks"}
# Earlier versions compute the elapsed time modulo this period, so an interval at least as long never elapses.
_COUNTER_PERIODS = {"hours": 24, "days": 365}
_MAXIMUM_TIMER_SECONDS = (2**31 - 1) / 1000


def _get_static_value(values: ParameterValues, name: str) -> object:
    """Return the value of parameter `name`, or None if it is hidden, a placeholder or computed at run time."""
    value = values.get_value(name)
    if not isinstance(value, str):
        return value
    return None if PLACEHOLDER_PREFIX in value or (is_expression(value) and "{{" in value) else value.removeprefix("=")


def _format_value(value: object) -> str:
    """Format `value` as JavaScript's string interpolation does for numbers, strings and arrays."""
    if isinstance(value, list):
        return ",".join(map(_format_value, value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _parse_number(value: object) -> float | None:
    return float(str(value)) if is_numeric(value) else None


def _is_cron_step(value: object) -> bool:
    return bool(re.fullmatch(r"0*[1-9][0-9]*", _format_value(value)))


def _check_entries(context: NodeContext, name: str, group_name: str) -> Iterator[Finding]:
    """Check each entry of the fixed collection `name`. The parameter rules report a wrong shape."""
    field, collection = context.values.get_visible_field(name), context.values.get_value(name)
    if not field or group_name not in field.groups or not isinstance(collection, dict):
        return
    entries = collection.get(group_name)
    if not entries:
        message = f"The schedule is empty, so the trigger never fires. Add an entry to {name}.{group_name}."
        yield context.create_error("missing_required", message, (name,))
    for index, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, dict):
            values, path = ParameterValues(field.groups[group_name], entry, context.values), (name, group_name, index)
            yield from _check_options(context, values, path)
            yield from _check_cron_fields(context, values, path)
            yield from _check_cron_expression(context, values, path)
            yield from _check_interval(context, values, path)


def _check_options(context: NodeContext, values: ParameterValues, path: ParameterPath) -> Iterator[Finding]:
    for name in ("field", "mode", "unit"):
        field, value = values.get_visible_field(name), _get_static_value(values, name)
        if field and isinstance(value, str | int | float) and value not in field.option_values:
            message = (
                f"{format_value_preview(value)} is not a valid {name}. Use one of: "
                f"{format_value_list(field.option_values)}."
            )
            yield context.create_error("invalid_schedule", message, (*path, name))


def _check_cron_fields(context: NodeContext, values: ParameterValues, path: ParameterPath) -> Iterator[Finding]:
    for name, cron_field in _CRON_FIELDS.items():
        value = _get_static_value(values, name)
        text = "" if value is None else _format_value(value)
        # An empty value shortens the expression to five fields, which the scheduler accepts.
        if text and "{{" not in text and PLACEHOLDER_PREFIX not in text:
            try:
                cron.parse_cron_field(text, cron_field)
            except ValueError:
                bounds = f"an integer from {cron_field.minimum} to {cron_field.maximum}"
                message = f"n8n cannot schedule {cron_field.name} {format_value_preview(value)}. Use {bounds}."
                yield context.create_error("invalid_schedule", message, (*path, name))


def _check_cron_expression(context: NodeContext, values: ParameterValues, path: ParameterPath) -> Iterator[Finding]:
    name = "expression" if path[0] == "rule" else "cronExpression"
    if (value := _get_static_value(values, name)) is None:
        return
    # n8n trims the expression everywhere except in the Schedule Trigger.
    expression = str(value) if path[0] == "rule" else str(value).strip()
    if not expression:
        yield context.create_error("invalid_cron", "Give the rule, such as '0 9 * * 1'.", (*path, name))
    elif message := cron.find_cron_error(expression):
        yield context.create_error("invalid_cron", message, (*path, name))
    elif path[0] == "pollTimes" and len(fields := expression.split()) == 6 and not fields[0].isdigit():
        # n8n 2.27 rejects only a wildcard in the seconds field. n8n 2.41 also rejects a list or a range.
        release = tuple(map(int, re.findall(r"[0-9]+", context.catalog.n8n_version)[:2]))
        if "*" in fields[0] or release >= (2, 41):
            message = "n8n rejects a polling interval below one minute. Use 5 fields, or one fixed second."
            yield context.create_error("invalid_cron", message, (*path, name))


def _check_interval(context: NodeContext, values: ParameterValues, path: ParameterPath) -> Iterator[Finding]:
    is_rule = path[0] == "rule"
    unit = str(_get_static_value(values, "field" if is_rule else "unit"))
    name = f"{unit}Interval" if is_rule else "value"
    if (value := _get_static_value(values, name)) is None:
        return
    number, maximum, path = _parse_number(value), _MAXIMUM_INTERVALS.get(unit), (*path, name)
    # Days, weeks, and hours that do not divide 24 are compared with a counter. Other intervals become a cron step.
    uses_counter = is_rule and (unit in ("days", "weeks") or (unit == "hours" and number and 24 % number))
    hint = f"Use field '{_NEXT_UNITS.get(unit)}' or 'cronExpression'."
    if number is None or number < 1 or not (uses_counter or _is_cron_step(value)):
        message = f"n8n cannot schedule an interval of {format_value_preview(value)} {unit}. Use a positive integer."
        yield context.create_error("invalid_schedule", message, path)
    elif is_rule and maximum and number > maximum and context.version >= 1.3:
        message = f"n8n cannot start the trigger with an interval above {maximum} {unit}. {hint}"
        yield context.create_error("invalid_schedule", message, path)
    elif is_rule and unit in _COUNTER_PERIODS and number >= _COUNTER_PERIODS[unit]:
        message = f"With {_COUNTER_PERIODS[unit]} or more {unit}, the trigger fires once and never again. {hint}"
        yield context.create_warning("invalid_schedule", message, path)


@node_rule(f"{BASE}scheduleTrigger")
def check_schedule_rules(context: NodeContext) -> Iterator[Finding]:
    """Report the rules of a Schedule Trigger that n8n cannot start."""
    return _check_entries(context, "rule", "interval")


@node_rule()
def check_trigger_times(context: NodeContext) -> Iterator[Finding]:
    """Report the poll times of a polling trigger, and the times of a Cron node, that n8n cannot start."""
    if context.is_trigger or context.type == f"{BASE}cron":
        yield from _check_entries(context, "triggerTimes" if context.type == f"{BASE}cron" else "pollTimes", "item")


@node_rule(f"{BASE}interval")
def check_timer_interval(context: NodeContext) -> Iterator[Finding]:
    """Report an Interval node whose delay is outside the range of a Node.js timer."""
    unit_seconds = {"minutes": 60, "hours": 3600}.get(str(context.values.get_value("unit")), 1)
    interval = _parse_number(_get_static_value(context.values, "interval"))
    if interval is not None and not 0 < interval * unit_seconds <= _MAXIMUM_TIMER_SECONDS:
        message = "n8n cannot start the trigger unless the interval is positive and at most 596 hours."
        yield context.create_error("invalid_schedule", message, ("interval",))


def check_undescribed_schedule(context: NodeContext) -> Iterator[Finding]:
    """Run the schedule rules on a node that the catalog does not describe, using its parameters alone."""
    if not isinstance(parameters := context.node.get("parameters"), dict):
        return
    context = copy.copy(context)
    context.values = ParameterValues(FieldSet.from_properties(get_schedule_properties(context.type), {}), parameters)
    # Each rule reads only the properties of its own node types.
    for rule in (check_schedule_rules, check_trigger_times, check_timer_interval):
        yield from rule(context)
