"""Tests of schedule rule parsing and due times."""

from datetime import UTC, datetime, timedelta

import pytest

from n8nwright.domain.workflow.schedules import iter_schedule_rules
from tests.support.rest_client import build_node

NOW = datetime(2026, 6, 10, 12, 30, tzinfo=UTC)


def parse_rule(node_type, **parameters):
    [rule] = iter_schedule_rules(
        {
            "nodes": [
                build_node("Clock", node_type, 1, parameters),
                build_node("Off", node_type, 1, parameters, disabled=True),
            ]
        }
    )
    return rule


def parse_cron_node_rule(**entry):
    return parse_rule("cron", triggerTimes={"item": [entry]})


@pytest.mark.parametrize(
    ("rule", "period"),
    [
        (parse_rule("scheduleTrigger"), timedelta(hours=25)),
        (parse_rule("interval", interval=10, unit="minutes"), timedelta(minutes=10)),
        (parse_cron_node_rule(), timedelta(hours=25)),
        (parse_cron_node_rule(mode="everyMinute"), timedelta(minutes=1)),
        (parse_cron_node_rule(mode="everyX", value=5, unit="minutes"), timedelta(minutes=5)),
        (parse_cron_node_rule(mode="everyWeek", weekday="3"), timedelta(days=7, hours=1)),
        (parse_cron_node_rule(mode="everyMonth", dayOfMonth=31), timedelta(days=62, hours=1)),
        (parse_cron_node_rule(mode="custom", cronExpression="0 0 9 * * *"), timedelta(hours=3.5)),
    ],
)
def test_due_since_each_schedule_type_returns_start_of_period(rule, period):
    assert rule.compute_due_time(NOW, "UTC", None) == NOW - period


@pytest.mark.parametrize(
    ("cron", "is_invalid"),
    [
        ("0 0 30 2 *", True),
        ("0 0 0 31 4,6 *", True),
        ("0 0 31 4,5 *", False),
        ("0 0 30 2 1", False),
        ("0 30 2 * * *", False),
    ],
)
def test_cron_rule_with_nonexistent_date_is_invalid(cron, is_invalid):
    assert bool(parse_cron_node_rule(mode="custom", cronExpression=cron).find_error()) == is_invalid
