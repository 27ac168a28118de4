"""Test that the tools reject a schedule that n8n cannot start."""

import json

import pytest

from tests.support.rest_client import build_linear_workflow, build_node

INVALID_SCHEDULES = pytest.mark.parametrize(
    ("rule", "timezone", "code"),
    [
        ({"field": "minutes", "minutesInterval": 90}, "UTC", "invalid_schedule"),
        ({"field": "hours", "hoursInterval": 24}, "UTC", "invalid_schedule"),
        ({"field": "months", "triggerAtDayOfMonth": 20}, "Eastern", "invalid_timezone"),
    ],
)


def build_workflow(rule, timezone):
    trigger = build_node("Timer", "scheduleTrigger", 1.3, {"rule": {"interval": [rule]}})
    return build_linear_workflow(trigger, build_node("Work", "noOp"), settings={"timezone": timezone})


@INVALID_SCHEDULES
def test_validate_and_create_invalid_schedule_report_error(key_agent, rule, timezone, code):
    source = json.dumps(build_workflow(rule, timezone))
    result = key_agent.call("validate_workflow", code=source)
    assert result["valid"] is False
    assert code in json.dumps(result)
    assert code in key_agent.call_expecting_error("create_workflow_from_code", code=source)


@INVALID_SCHEDULES
def test_publish_invalid_schedule_is_refused(key_agent, rest_client, rule, timezone, code):
    workflow_id = rest_client.create_workflow(build_workflow(rule, timezone))
    assert code in key_agent.call_expecting_error("publish_workflow", workflowId=workflow_id)
    assert rest_client.get_workflow(workflow_id)["activeVersionId"] is None
