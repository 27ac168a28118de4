"""Compare a replay of a generated workflow with what a loopback service and the caller really received."""

import asyncio
import json
import zlib
from collections import Counter
from contextlib import asynccontextmanager, contextmanager
from random import Random

import httpx

from n8nwright.common.connection import InstanceConfig
from n8nwright.n8n.api import workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.catalog_loading.provider import NodeCatalogProvider
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests.replay import replay_executions
from tests.support.rest_client import wait_until
from tests.support.servers.proxy import start_proxy
from tests.support.workflows.random_workflows import WorkflowGenerator


@contextmanager
def start_service(seed):
    """Yield a loopback service whose responses are random, so that only a recording can reproduce them."""
    random = Random(seed)

    def respond(call):
        def generate_row():
            return {"id": random.randrange(1000), "tag": random.choice(["a", "{{ 1 }}", "\\'\n", "=ü"])}

        match call.exchange.target.split("/")[1]:
            case "list":
                response = httpx.Response(200, json=[generate_row() for _ in range(random.choice([0, 1, 2, 2]))])
            case "flaky" if random.random() < 0.35:
                response = httpx.Response(500, json={"message": "down"})
            case "page":
                response = httpx.Response(200, json={**generate_row(), "more": random.random() < 0.4})
            case "file":
                content = random.randbytes(random.randint(1, 40)).hex()
                response = httpx.Response(200, content=content, headers={"content-type": "text/csv"})
            case _:
                response = httpx.Response(200, json=generate_row())
        call.reply(response)

    with start_proxy() as service:
        service.set_default_action(respond)
        yield service


def describe_exchange(exchange, service_url):
    """Return the request that the service received, in the form of an effect."""
    url, media_type = httpx.URL(exchange.target), exchange.headers["content-type"].partition(";")[0]
    file = {"mimeType": media_type, "bytes": len(exchange.body), "crc32": f"{zlib.crc32(exchange.body):08x}"}
    return {
        "method": exchange.method,
        "url": service_url + url.path,
        "query": dict(url.params),
        "headers": {"x-row": exchange.headers["x-row"]},
        "body": json.loads(exchange.body) if media_type == "application/json" else file,
    }


def sort_requests(requests):
    """Return `requests` in a fixed order, since a node sends those of its items concurrently.

    A raw upload does not transmit the file's name.
    """
    for request in requests:
        request["body"].pop("fileName", None)
    return sorted(requests, key=lambda request: json.dumps(request, sort_keys=True))


@asynccontextmanager
async def open_context(instance, http_transport=None, *, has_login=False):
    """Yield a service context that has an API key, and the editor login if `has_login` is set."""

    async def ignore_progress(_message):
        pass

    login = {"email": instance.email, "password": instance.password} if has_login else {}
    n8n = N8nClient(InstanceConfig(instance.url, instance.api_key, **login), http_transport)
    try:
        yield Context(AccessPolicy(n8n), NodeCatalogProvider(n8n), ignore_progress)
    finally:
        await n8n.close()


async def replay_execution(instance, workflow_id, execution_id):
    """Replay one execution through the unchanged draft."""
    async with open_context(instance) as context:
        draft = await context.access.get_workflow(workflow_id)
        [comparison] = [comparison async for comparison in replay_executions(context, draft, [execution_id])]
        return comparison


def delete_workflow(instance, workflow_id):
    """Unpublish and delete `workflow_id`."""

    async def send_requests():
        async with open_context(instance) as context:
            await workflows.delete_workflow(context.n8n, workflow_id)

    asyncio.run(send_requests())


def check_generated_workflow(instance, rest_client, seed, blocks=()):
    """Run the workflow for `seed` for real, and assert that its replay agrees. Return its block and request counts."""
    random, workflow_ids = Random(seed), []

    def publish_workflow(workflow):
        workflow_ids.append(rest_client.create_workflow(workflow, publish=True))
        return workflow_ids[-1]

    def find_finished_execution():
        executions = rest_client.request_public_api("GET", "/executions", workflowId=workflow_ids[-1])["data"]
        return next((execution for execution in executions if execution["stoppedAt"]), None)

    with start_service(seed) as service:
        try:
            generator = WorkflowGenerator(random, service.url, publish_workflow)
            workflow = generator.generate_workflow(blocks)
            publish_workflow(workflow)
            rows = [{"id": random.randrange(100), "tag": "row"} for _ in range(random.randint(1, 4))]
            response = rest_client.http.post(
                f"/webhook/{workflow['nodes'][0]['parameters']['path']}", json={"rows": rows}
            )
            execution = wait_until(find_finished_execution, 120)
            received = [describe_exchange(exchange, service.url) for exchange in service.exchanges]
            comparison = asyncio.run(replay_execution(instance, workflow_ids[-1], str(execution["id"])))
        finally:
            for workflow_id in reversed(workflow_ids):
                delete_workflow(instance, workflow_id)
        assert len(service.exchanges) == len(received), "A replay reached the service."
    assert (comparison.uncovered_reason, comparison.changes) == (None, []), (
        comparison.uncovered_reason,
        comparison.changes[:3],
        comparison.before.get("outcome"),
        comparison.after.get("outcome"),
    )
    effects = comparison.after["effects"]
    assert all(request["url"].endswith(f"/{node_key}") for node_key in effects for request in effects[node_key])
    actual, expected = (
        sort_requests([request for node_requests in effects.values() for request in node_requests]),
        sort_requests(received),
    )
    assert actual == expected, (actual, expected)
    expected_response = {"statusCode": response.status_code, "body": response.json() if response.content else ""}
    assert comparison.after["response"] == expected_response, (comparison.after["response"], expected_response)
    assert comparison.after["outcome"]["status"] == execution["status"], comparison.after["outcome"]
    return generator.block_counts + Counter({"HTTP requests": len(received), execution["status"]: 1})
