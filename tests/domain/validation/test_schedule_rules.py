"""Tests of schedule and time zone findings, compared with the schedules that a real n8n starts."""

import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.domain.node_catalog.catalog import EmptyCatalog
from n8nwright.domain.validation.validator import check_workflow
from tests.domain.validation.builders import build_chain, build_node, build_webhook_chain
from tests.domain.validation.test_rules_integration import can_execute
from tests.support.instances import VERSIONS


def build_schedule(version=1.3, **rule):
    return build_node("Timer", "scheduleTrigger", {"typeVersion": version}, rule={"interval": [rule]})


def build_poller(**entry):
    return build_node("Timer", "rssFeedReadTrigger", feedUrl="http://127.0.0.1/feed", pollTimes={"item": [entry]})


def build_cron_node(**entry):
    return build_node("Timer", "cron", triggerTimes={"item": [entry]})


def list_findings(workflow, catalog):
    return [(finding.severity, finding.code, finding.parameter_path) for finding in check_workflow(workflow, catalog)]


# Each trigger, with the name of the parameter for which n8n rejects it, or None if n8n starts it.
TRIGGERS = [
    (build_schedule(field="seconds", secondsInterval=60), "secondsInterval"),
    (build_schedule(field="minutes", minutesInterval=90), "minutesInterval"),
    (build_schedule(field="minutes", minutesInterval="60"), "minutesInterval"),
    (build_schedule(field="hours", hoursInterval=24), "hoursInterval"),
    (build_schedule(daysInterval=32), "daysInterval"),
    (build_schedule(field="months", monthsInterval=0), "monthsInterval"),
    (build_schedule(1.2, field="minutes", minutesInterval=0), "minutesInterval"),
    (build_schedule(1.2, field="hours", hoursInterval=1.5), "hoursInterval"),
    (build_schedule(1.2, field="hourly"), "field"),
    (build_schedule(1, triggerAtHour=24), "triggerAtHour"),
    (build_schedule(triggerAtHour="09:00"), "triggerAtHour"),
    (build_schedule(triggerAtMinute=60), "triggerAtMinute"),
    (build_schedule(triggerAtMinute={}), "triggerAtMinute"),
    (build_schedule(field="weeks", triggerAtDay=[1, "friday"]), "triggerAtDay"),
    (build_schedule(field="months", triggerAtDayOfMonth=0), "triggerAtDayOfMonth"),
    (build_schedule(field="cronExpression", expression="0 0 31 2,4 *"), "expression"),
    (build_schedule(field="cronExpression", expression="=0 25 * * *"), "expression"),
    (build_cron_node(mode="everyDay", hour=24), "hour"),
    (build_cron_node(mode="everyX", value=0), "value"),
    (build_cron_node(mode="daily"), "mode"),
    (build_node("Timer", "interval", interval=600, unit="hours"), "interval"),
    (build_schedule(), None),
    (build_schedule(field="hours", hoursInterval=23, minutesInterval=5), None),
    (build_schedule(field="hours", hoursInterval=2.5), None),
    (build_schedule(1.2, field="minutes", minutesInterval=90), None),
    (build_schedule(1.2, field="hours", hoursInterval=24), None),
    (build_schedule(triggerAtHour="9", triggerAtMinute=""), None),
    (build_schedule(triggerAtHour="={{ 4 + 5 }}"), None),
    (build_schedule(field="weeks", weeksInterval=60, triggerAtDay=["mon", 7]), None),
    (build_schedule(field="cronExpression", expression="0 0 31 2 1"), None),
    (build_cron_node(mode="everyMonth", dayOfMonth=31), None),
]
POLLERS = [
    (build_poller(mode="custom"), "cronExpression"),
    (build_poller(mode="custom", cronExpression="*/30 * * * * *"), "cronExpression"),
    (build_poller(mode="custom", cronExpression="0,30 * * * * *"), "cronExpression"),
    (build_poller(mode="everyX", value=30, unit="seconds"), "unit"),
    (build_poller(mode="everyHour", minute=60), "minute"),
    (build_poller(mode="everyWeek", weekday="monday"), "weekday"),
    (build_node("Timer", "rssFeedReadTrigger", feedUrl="http://127.0.0.1/feed", pollTimes={"item": []}), "pollTimes"),
    (build_poller(mode="everyMinute"), None),
    (build_poller(mode="custom", cronExpression=" 15 */5 * * * * "), None),
]
TIMEZONES = {
    **dict.fromkeys(["Eastern", "CEST", "GMT+2", "Europe/Berln", "localtime"], "invalid_timezone"),
    **dict.fromkeys(["PST", "UTC+2", "+02:00"], "nonstandard_timezone"),
    **dict.fromkeys(["europe/berlin", "US/Eastern", "DEFAULT"]),
}


@pytest.mark.parametrize(("trigger", "parameter"), [*TRIGGERS, *POLLERS])
def test_check_workflow_schedule_reports_rejected_parameter_once(trigger, parameter, catalog):
    findings = check_workflow(build_chain(trigger, start=False), catalog)
    errors = [
        (finding.node_name, finding.parameter_path.split(".")[-1])
        for finding in findings
        if finding.severity == "error"
    ]
    assert errors == ([("Timer", parameter)] if parameter else [])
    assert not parameter or sum(finding.code != "removed_in_n8n3" for finding in findings) == 1


# The newest n8n responds to a publish before it starts the triggers, so only the oldest reports a rejection.
@pytest.mark.parametrize("instance", [min(VERSIONS)], indirect=True)
@pytest.mark.parametrize(("trigger", "parameter"), TRIGGERS)
def test_n8n_schedule_starts_only_without_error(trigger, parameter, instance):
    assert can_execute(copy.deepcopy(build_webhook_chain(build_node("Next", "noOp"), extra=[trigger])), instance) == (
        parameter is None
    )


def test_check_workflow_interval_that_never_elapses_warns(catalog):
    workflow = build_chain(build_schedule(1.2, field="hours", hoursInterval=24), start=False)
    assert list_findings(workflow, catalog) == [("warning", "invalid_schedule", "rule.interval[0].hoursInterval")]


def test_check_workflow_disabled_trigger_has_no_schedule_finding(catalog):
    assert list_findings(build_chain(build_schedule(daysInterval=0) | {"disabled": True}, start=False), catalog) == []


@pytest.mark.parametrize(("timezone", "code"), TIMEZONES.items())
def test_check_workflow_timezone_reports_expected_code(timezone, code, catalog):
    findings = check_workflow(build_chain() | {"settings": {"timezone": timezone}}, catalog)
    assert [finding.code for finding in findings] == ([code] if code else [])


@given(
    st.sampled_from(["seconds", "minutes", "hours", "days", "weeks", "months"]),
    st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3),
)
def test_check_workflow_arbitrary_schedule_value_reports_only_that_node(catalog, unit, value):
    trigger = build_schedule(field=unit, **{f"{unit}Interval": value}, triggerAtHour=value, triggerAtDay=value)
    assert {finding.node_name for finding in check_workflow(build_chain(trigger, start=False), catalog)} <= {"Timer"}


@pytest.mark.parametrize("trigger", [trigger for trigger, _ in (*TRIGGERS, *POLLERS)])
def test_check_workflow_without_catalog_reports_same_schedule_errors(trigger, catalog):
    workflow = build_chain(trigger, start=False)
    expected = [finding for finding in list_findings(workflow, catalog) if finding[0] == "error"]
    findings = list_findings(workflow, EmptyCatalog(catalog.n8n_version, "offline"))
    assert [finding for finding in findings if finding[0] == "error"] == expected
