"""Compare the old triggers with their upgrades: the output on a real n8n, and the schedules as cron expressions."""

import json
import subprocess

import pytest

from n8nwright.cli.sandbox.installation import install
from n8nwright.common.nodejs import get_node_executable
from tests.domain.migrations.comparison import build_workflow, run_workflow, upgrade_completely
from tests.support.rest_client import build_node

TRIGGER_TIMES = [
    {},
    {"mode": "everyMinute"},
    {"mode": "everyHour", "minute": 20},
    {"hour": 0, "minute": 5},
    {"mode": "everyWeek"},
    {"mode": "everyWeek", "weekday": "0", "hour": 9},
    {"mode": "everyMonth", "dayOfMonth": 31},
    {"mode": "everyX", "unit": "minutes", "value": 7},
    {"mode": "everyX", "value": 5},
    {"mode": "custom", "cronExpression": " 0 30 8 * * 1-5 "},
]
# Prints the cron expressions that each of the two nodes registers, with n8n's defaults filled in.
SCHEDULE_SCRIPT = """
const {NodeHelpers} = require('n8n-workflow');
const {Cron} = require('n8n-nodes-base/dist/nodes/Cron/Cron.node');
const {ScheduleTrigger} = require('n8n-nodes-base/dist/nodes/Schedule/ScheduleTrigger.node');
Promise.all(JSON.parse(process.argv[1]).map(async (node, index) => {
  const type = new (index ? ScheduleTrigger : Cron)(), expressions = [];
  const {description} = type;
  const values = NodeHelpers.getNodeParameters(description.properties, node.parameters, true, false, node, description);
  await type.trigger.call({
    getNode: () => node, getNodeParameter: (name) => values[name], getTimezone: () => 'UTC', getMode: () => 'trigger',
    getWorkflow: () => ({}), getWorkflowStaticData: () => ({}),
    helpers: {registerCron: ({expression}) => expressions.push(expression)},
  });
  return expressions;
})).then((result) => console.log(JSON.stringify(result)));
"""


@pytest.fixture(scope="module")
def outputs(rest_client):
    old_nodes = [
        build_node("cron", "cron", 1, {"triggerTimes": {"item": [{}]}}),
        build_node("unscheduled", "cron", 1, {"cronExpression": "0 6 * * *"}),
        build_node("interval", "interval", 1, {"interval": 30}),
        build_node("event", "workflowTrigger", 1, {"events": ["update"]}),
    ]
    upgraded = upgrade_completely(build_workflow(old_nodes, []))["nodes"]
    nodes = old_nodes + [node | {"name": f"new {node['name']}", "id": f"new {node['id']}"} for node in upgraded]
    results = run_workflow(rest_client, build_workflow(nodes, []), [node["name"] for node in nodes])
    return {name: [item["json"] for item in items] for name, items in results.items()}


@pytest.mark.parametrize("name", ["cron", "interval"])
def test_upgraded_timer_on_n8n_outputs_one_item_with_time_fields(name, outputs):
    [old], [new] = outputs[name], outputs[f"new {name}"]
    assert (old, len(new)) == ({}, 11)


def test_upgraded_cron_without_times_on_n8n_outputs_same_item(outputs):
    assert outputs["new unscheduled"] == outputs["unscheduled"] == [{}]


def test_upgraded_workflow_trigger_on_n8n_outputs_same_event(outputs):
    [old], [new] = outputs["event"], outputs["new event"]
    assert new | {"timestamp": old["timestamp"]} == old


def test_upgraded_cron_in_n8n_source_registers_same_times(newest_instance):
    installation = install(newest_instance.version, lambda _: None)
    old = build_workflow([build_node("Node", "cron", 1, {"triggerTimes": {"item": TRIGGER_TIMES}})], [])
    nodes = json.dumps(old["nodes"] + upgrade_completely(old)["nodes"])
    command = [get_node_executable(installation.node_home), "-e", SCHEDULE_SCRIPT, nodes]
    output = subprocess.run(command, cwd=installation.package, capture_output=True, check=True).stdout
    for entry, *expressions in zip(TRIGGER_TIMES, *json.loads(output), strict=True):
        # Cron picks the second at random, and for every X hours also the minute.
        random_field_count = 2 if entry == {"mode": "everyX", "value": 5} else int(entry.get("mode") != "custom")
        old_fields, new_fields = (
            [field.removesuffix("/1") for field in expression.split()[random_field_count:]]
            for expression in expressions
        )
        assert new_fields == old_fields, entry
