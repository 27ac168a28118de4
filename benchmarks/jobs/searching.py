"""The jobs that query executions and the whole instance."""

import re
from collections import Counter
from random import Random

from benchmarks.jobs.job import Job
from benchmarks.speed import inputs
from benchmarks.speed.environment import get_webhook_path, wait_until
from n8nwright.domain.diagnosis.execution_data import get_result_data, list_task_items
from n8nwright.domain.workflow.model import BASE

SLACK = f"{BASE}slack"
ORDERS_CODE = """return Array.from({ length: 500 }, (_, index) => ({ json: {
  id: `order-${index}`, email: `user${index}@example.com`, amount: index === %d ? 'n/a' : index * 3 } }));"""


def build_number_field_step(expression):
    """Return the step for a Set node that assigns `expression` to the number field `amount`."""
    assignment = {"id": "1", "name": "amount", "type": "number", "value": expression}
    return "set", 3.4, {"assignments": {"assignments": [assignment]}}


class BadItem(Job):
    """Given an execution ID and its workflow ID, find the item that made the execution fail."""

    title = "Find the bad item in a 500-item run"
    bad_index = 250

    def __init__(self, instance):
        super().__init__(instance)
        execution = instance.create_and_execute(
            inputs.build_linear_workflow(
                [("code", 2, {"jsCode": ORDERS_CODE % self.bad_index}), build_number_field_step("={{ $json.amount }}")]
            )
        )
        self.workflow_id, self.execution_id = execution["id"], execution["executionId"]

    async def run_on_n8nwright(self, meter):
        return (await meter("diagnose_execution", executionId=self.execution_id))["item"]

    async def run_on_built_in(self, meter):
        common_arguments = {"workflowId": self.workflow_id, "executionId": self.execution_id, "includeData": True}
        # The reply contains the failed node's entire input, whatever `nodeNames` and `truncateData` are.
        execution = await meter("get_workflow_execution", **common_arguments, nodeNames=[], truncateData=1)
        [pending] = execution["data"]["executionData"]["nodeExecutionStack"]
        return list_task_items(pending)[get_result_data(execution)["error"]["context"]["itemIndex"]]["json"]

    async def run_on_n8n_mcp(self, meter):
        common_arguments = {"action": "get", "id": self.execution_id}
        minimal_options = {"errorItemsLimit": 0, "includeExecutionPath": False}
        error_info = (await meter("n8n_executions", **common_arguments, mode="error", **minimal_options))["data"][
            "errorInfo"
        ]
        index = int(re.search(r"\[item (\d+)\]", error_info["primaryError"]["message"])[1])
        source = error_info["upstreamContext"]["nodeName"]
        data = await meter(
            "n8n_executions", **common_arguments, mode="filtered", nodeNames=[source], itemsLimit=index + 1
        )
        return data["data"]["nodes"][source]["data"]["output"][0][index]["json"]

    def is_correct(self, result):
        return result == {
            "id": f"order-{self.bad_index}",
            "email": f"user{self.bad_index}@example.com",
            "amount": "n/a",
        }


class Usages(Job):
    """Find the workflows that have a Slack node. There are 200 workflows of eight nodes each, and 20 match."""

    title = "Find who uses a node among 200 workflows"

    def __init__(self, instance):
        super().__init__(instance)
        random, self.expected_ids = Random(0), set()
        for index in range(200):
            steps = [
                random.choice((inputs.generate_set_step, inputs.generate_if_step, inputs.generate_http_step))(random)
                for _ in range(6)
            ]
            has_slack = index % 10 == 3
            workflow = instance.create_workflow(
                inputs.build_linear_workflow(
                    [*steps, (inputs.generate_slack_step if has_slack else inputs.generate_code_step)(random)]
                )
            )
            self.expected_ids |= {workflow["id"]} if has_slack else set()

    async def run_on_n8nwright(self, meter):
        return {match["workflowId"] for match in (await meter("find_usages", nodeType=SLACK))["matches"]}

    async def run_on_built_in(self, meter):
        workflows = (await meter("search_workflows", limit=200))["data"]
        return find_slack_workflow_ids(
            [(await meter("get_workflow_details", workflowId=workflow["id"]))["workflow"] for workflow in workflows]
        )

    async def run_on_n8n_mcp(self, meter):
        workflows = await fetch_all_pages(meter, "n8n_list_workflows", "workflows")
        return find_slack_workflow_ids(
            [(await meter("n8n_get_workflow", id=workflow["id"], mode="structure"))["data"] for workflow in workflows]
        )

    def is_correct(self, result):
        return result == self.expected_ids


def find_slack_workflow_ids(workflows):
    """Return the IDs of the `workflows` that have a Slack node."""
    return {workflow["id"] for workflow in workflows if any(node["type"] == SLACK for node in workflow["nodes"])}


async def fetch_all_pages(meter, tool, key, **arguments):
    """Return the entries under `key` from all pages of the n8n-mcp tool `tool`."""
    entries = []
    while True:
        page = (await meter(tool, **arguments))["data"]
        entries += page[key]
        if not page.get("nextCursor"):
            return entries
        arguments["cursor"] = page["nextCursor"]


class Ranking(Job):
    """Rank the failing workflows by failure count. Six workflows have 12 executions each, and 30 executions failed."""

    title = "Rank failing workflows"

    def __init__(self, instance):
        super().__init__(instance)
        self.failures = Counter()
        for failures in (4, 11, 0, 2, 7, 6):
            # The first execution, which confirms that the webhook is registered, has no amount and succeeds.
            workflow = instance.publish_and_trigger(
                instance.create_workflow(
                    inputs.build_linear_workflow([build_number_field_step("={{ $json.body.amount ?? 0 }}")])
                )
            )
            for number in range(11):
                instance.send("POST", get_webhook_path(workflow), {"amount": "n/a" if number < failures else number})
            self.failures += {workflow["id"]: failures}
        wait_until(
            lambda: (
                sum(
                    bool(execution["stoppedAt"])
                    for execution in instance.request_public_api("GET", "/executions")["data"]
                )
                == 72
            )
        )

    async def run_on_n8nwright(self, meter):
        ranked = (await meter("summarize_executions"))["workflows"]
        return [(workflow["workflowId"], workflow["failures"]) for workflow in ranked if workflow["failures"]]

    async def run_on_built_in(self, meter):
        failed_executions = (await meter("search_workflow_executions", status=["error", "crashed"]))["data"]
        return Counter(execution["workflowId"] for execution in failed_executions).most_common()

    async def run_on_n8n_mcp(self, meter):
        failed_executions = await fetch_all_pages(meter, "n8n_executions", "executions", status="error")
        return Counter(execution["workflowId"] for execution in failed_executions).most_common()

    def is_correct(self, result):
        return result == self.failures.most_common()
