"""The job that recovers the executions that failed during an outage."""

import atexit
from contextlib import ExitStack
from types import SimpleNamespace

from benchmarks.jobs.job import Job
from benchmarks.jobs.searching import fetch_all_pages
from benchmarks.speed.environment import wait_until
from n8nwright.domain.diagnosis.execution_data import get_result_data, list_task_items
from tests.support.rest_client import RestClient
from tests.support.servers.order_service import OrderScenario
from tests.support.servers.proxy import start_proxy

ORDER_COUNT, REJECTED_ORDERS = 40, [100, 101]


class Recovery(Job):
    """Given a workflow ID, deliver once each of the 40 orders that failed with HTTP 503, and not the 2 with HTTP 400.

    The other servers cannot retry an execution, so their scripts read each request and send it again.
    """

    title = "Recover 40 runs after an outage"

    def __init__(self, instance):
        super().__init__(instance)
        stack = ExitStack()
        atexit.register(stack.close)
        self.scenario = OrderScenario(RestClient(SimpleNamespace(**instance.n8n)), stack.enter_context(start_proxy()))

    def prepare(self):
        self.workflow_id = self.scenario.create_workflow()
        self.scenario.create_failures(range(ORDER_COUNT))
        self.scenario.create_failures(REJECTED_ORDERS, status=400)
        self.scenario.accepted_orders.clear()

    async def run_on_n8nwright(self, meter):
        while (await meter("retry_executions", workflowId=self.workflow_id, errorText="503"))["remaining"]:
            pass

    async def run_on_built_in(self, meter):
        failures = (await meter("search_workflow_executions", workflowId=self.workflow_id, status=["error"]))["data"]
        for failure in reversed(failures):
            execution = await meter(
                "get_workflow_execution",
                workflowId=self.workflow_id,
                executionId=failure["id"],
                includeData=True,
                nodeNames=[],
            )
            if get_result_data(execution)["error"]["httpCode"] == "503":
                [pending] = execution["data"]["executionData"]["nodeExecutionStack"]
                inputs = {"webhookData": {"method": "POST", "body": list_task_items(pending)[0]["json"]["body"]}}
                await meter(
                    "execute_workflow",
                    workflowId=self.workflow_id,
                    executionMode="production",
                    triggerNodeName="Hook",
                    inputs=inputs,
                )

    async def run_on_n8n_mcp(self, meter):
        failures = await fetch_all_pages(
            meter, "n8n_executions", "executions", workflowId=self.workflow_id, status="error"
        )
        for failure in reversed(failures):
            reply = await meter(
                "n8n_executions", action="get", id=failure["id"], mode="error", includeExecutionPath=False
            )
            error_info = reply["data"]["errorInfo"]
            if "unavailable" in error_info["primaryError"]["message"].lower():
                body = error_info["upstreamContext"]["sampleItems"][0]["json"]["body"]
                await meter("n8n_test_workflow", workflowId=self.workflow_id, data=body)

    def is_correct(self, result):
        wait_until(lambda: len(self.scenario.accepted_orders) >= ORDER_COUNT, timeout_seconds=30)
        return sorted(self.scenario.accepted_orders) == list(range(ORDER_COUNT))
