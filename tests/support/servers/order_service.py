"""A workflow that forwards orders to a loopback service, whose outages produce failed executions."""

import json
from contextlib import contextmanager

import httpx

from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, wait_until
from tests.support.servers.proxy import start_proxy


class OrderScenario:
    """The service, which responds with `status`, and the workflows that call it."""

    def __init__(self, rest_client, service):
        self.rest_client, self.service = rest_client, service
        self.status, self.attempt_count = 200, 0
        self.accepted_orders, self.accepted_paths, self.workflow_ids = [], [], []
        # Called with each accepted order, before the response.
        self.on_order = lambda _: None
        service.add_rule(None, "", self._respond, times=None)

    def _respond(self, call):
        order = json.loads(call.exchange.body)["order"]
        self.attempt_count += 1
        if self.status == 200:
            self.accepted_orders.append(order)
            self.accepted_paths.append(call.path)
            self.on_order(order)
        call.reply(httpx.Response(self.status, json={"message": f"Order {order}"}))

    def build_request_node(self, path="/order"):
        """Return the node that sends the order in the webhook's body to `path`."""
        body = {"sendBody": True, "specifyBody": "json", "jsonBody": "={{ JSON.stringify($json.body) }}"}
        return build_node("Send", "httpRequest", 4.2, {"method": "POST", "url": self.service.url + path, **body})

    def publish_workflow(self, workflow):
        """Create and publish `workflow`, and return its ID."""
        self.workflow_ids.append(self.rest_client.create_workflow(workflow, publish=True))
        return self.workflow_ids[-1]

    def create_workflow(self, *nodes, **fields):
        """Publish a webhook followed by `nodes`, by default the request node, and return the workflow's ID."""
        self.hook = build_webhook_node(responseMode="lastNode")
        return self.publish_workflow(
            build_linear_workflow(self.hook, *(nodes or [self.build_request_node()]), **fields)
        )

    def save_path(self, path):
        """Save a draft of the latest workflow that sends orders to `path`."""
        draft = build_linear_workflow(self.hook, self.build_request_node(path))
        graph = {key: draft[key] for key in ("nodes", "connections")}
        self.rest_client.request_editor_api("PATCH", f"/workflows/{self.workflow_ids[-1]}", graph)

    def publish_draft(self):
        """Publish the draft of the latest workflow."""
        self.rest_client.request_public_api("POST", f"/workflows/{self.workflow_ids[-1]}/activate")

    def create_failures(self, orders, status=503):
        """Send `orders` to the latest workflow during an outage, and return the failed executions' IDs."""
        previous_count, self.status = len(self.list_failed_ids()), status
        for order in orders:
            self.rest_client.http.post(f"/webhook/{self.hook['parameters']['path']}", json={"order": order})
        wait_until(lambda: len(self.list_failed_ids()) == previous_count + len(orders))
        self.status = 200
        return self.list_failed_ids()[previous_count:]

    def list_failed_ids(self):
        """Return the IDs of the failed executions of the latest workflow, oldest first."""
        ids, query = [], {"workflowId": self.workflow_ids[-1], "status": "error", "limit": 250}
        while True:
            page = self.rest_client.request_public_api("GET", "/executions", **query)
            ids += [str(execution["id"]) for execution in page["data"]]
            if not page["nextCursor"]:
                return ids[::-1]
            query["cursor"] = page["nextCursor"]


@contextmanager
def start_order_scenario(rest_client):
    """Yield an `OrderScenario`, and archive its workflows afterwards, which unpublishes them."""
    with start_proxy() as service:
        scenario = OrderScenario(rest_client, service)
        try:
            yield scenario
        finally:
            for workflow_id in reversed(scenario.workflow_ids):
                rest_client.request_public_api("POST", f"/workflows/{workflow_id}/archive")
