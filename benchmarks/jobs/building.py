"""The job that builds and executes a new workflow."""

import json

from benchmarks.jobs.job import Job
from benchmarks.speed.environment import wait_until
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node, list_task_items
from n8nwright.domain.workflow.model import BASE
from tests.support.rest_client import generate_unique_name

SEARCHES = ["webhook", "edit fields"]
TYPES = [f"{BASE}webhook", f"{BASE}set"]
TYPE_REQUESTS = [{"nodeId": TYPES[0]}, {"nodeId": TYPES[1], "mode": "manual"}]
REQUIRED_TEXTS = ["lastNode", "assignments"]
ORDER = {"price": 7, "quantity": 6}
INPUTS = {"webhookData": {"method": "POST", "body": ORDER}}
TOTAL = {"id": "1", "name": "total", "type": "number", "value": "={{ $json.body.price * $json.body.quantity }}"}


class BuildAndRun(Job):
    """Build a webhook workflow that responds with price times quantity, and execute it once.

    The nodes' types and parameters must come from the server's replies.
    """

    title = "Build and run a webhook workflow"
    max_byte_ratio = 1

    def prepare(self):
        self.webhook_parameters = {"httpMethod": "POST", "path": generate_unique_name(), "responseMode": "lastNode"}
        self.set_parameters = {"assignments": {"assignments": [TOTAL]}}

    async def _create_from_code(self, meter, reference_tool):
        guide = str(await meter(reference_tool, section="patterns"))
        # A node is looked up only if the guide lacks its type or the parameter text that the job needs.
        lookups = [
            (query, request, text)
            for query, request, text in zip(SEARCHES, TYPE_REQUESTS, REQUIRED_TEXTS, strict=True)
            if request["nodeId"] not in guide or text not in guide
        ]
        if lookups:
            queries, requests, texts = map(list, zip(*lookups, strict=True))
            require_substrings(
                await meter("search_nodes", queries=queries), [request["nodeId"] for request in requests]
            )
            require_substrings(await meter("get_node_types", nodeIds=requests), texts)
        webhook_node = {
            "type": TYPES[0],
            "version": 2.1,
            "config": {"name": "Order", "parameters": self.webhook_parameters},
        }
        set_node = {"type": TYPES[1], "version": 3.4, "config": {"name": "Total", "parameters": self.set_parameters}}
        code = (
            "export default workflow('w', "
            f"'Total').add(trigger({json.dumps(webhook_node)})).to(node({json.dumps(set_node)}))"
        )
        return (await meter("create_workflow_from_code", code=code))["workflowId"]

    async def run_on_n8nwright(self, meter):
        workflow_id = await self._create_from_code(meter, "get_sdk_reference")
        await meter("publish_workflow", workflowId=workflow_id)
        return (await meter("execute_workflow", workflowId=workflow_id, inputs=INPUTS, wait=True))["output"][0]

    async def run_on_built_in(self, meter):
        workflow_arguments = {"workflowId": await self._create_from_code(meter, "get_workflow_sdk_reference")}
        execution = await meter(
            "execute_workflow", **workflow_arguments, executionMode="manual", triggerNodeName="Order", inputs=INPUTS
        )
        wait_until(
            lambda: self.instance.request_public_api("GET", f"/executions/{execution['executionId']}")["stoppedAt"]
        )
        finished_execution = await meter(
            "get_workflow_execution",
            **workflow_arguments,
            executionId=execution["executionId"],
            includeData=True,
            nodeNames=["Total"],
        )
        return list_task_items(get_tasks_by_node(finished_execution)["Total"][0])[0]["json"]

    async def run_on_n8n_mcp(self, meter):
        # A single search for both nodes finds only one of them.
        for query, node_type in zip(SEARCHES, TYPES, strict=True):
            require_substrings(await meter("search_nodes", query=query, limit=1, source="core"), [node_type])
        require_substrings(await meter("get_node", nodeType="nodes-base.webhook"), ["responseMode"])
        require_substrings(await meter("get_node", nodeType="nodes-base.set"), ["assignments"])
        node_specs = [("Order", TYPES[0], 2.1, self.webhook_parameters), ("Total", TYPES[1], 3.4, self.set_parameters)]
        nodes = [
            dict(  # noqa: C408
                id=name,
                name=name,
                type=node_type,
                typeVersion=version,
                position=[220 * index, 0],
                parameters=parameters,
            )
            for index, (name, node_type, version, parameters) in enumerate(node_specs)
        ]
        connections = {"Order": {"main": [[{"node": "Total", "type": "main", "index": 0}]]}}
        workflow_id = (await meter("n8n_create_workflow", name="Total", nodes=nodes, connections=connections))["data"][
            "id"
        ]
        await meter("n8n_update_partial_workflow", id=workflow_id, operations=[{"type": "activateWorkflow"}])
        wait_until(lambda: self.instance.send("POST", f"/webhook/{self.webhook_parameters['path']}", ORDER))
        return (await meter("n8n_test_workflow", workflowId=workflow_id, data=ORDER))["data"]["data"]

    def is_correct(self, result):
        return result == {"total": 42}


def require_substrings(reply, substrings):
    """Raise RuntimeError unless `reply` contains each of `substrings`."""
    if missing := [substring for substring in substrings if substring not in str(reply)]:
        raise RuntimeError(f"The reply does not contain {missing}: {str(reply)[:1000]}")
