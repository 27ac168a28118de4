"""A safety check that scans the workflow list must see each workflow, although others are deleted during the scan."""

import asyncio

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.domain.workflow.triggers import list_triggers
from n8nwright.n8n.api.webhooks.preflight import iter_published_triggers
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.services.access.indirect_changes import require_accessible_project
from n8nwright.services.access.policy import AccessDeniedError, AccessPolicy
from n8nwright.services.executions.webhook_ownership import WebhookOwnershipError, require_webhook_ownership
from tests.support.servers.large_instance_mock import start_large_instance_mock
from tests.tools.offline.workflows import WEBHOOK_NODE

WEBHOOK_GRAPH = {"versionId": "v", "nodes": [WEBHOOK_NODE], "connections": {}}


@pytest.fixture
def run_scan():
    """Yield a function that runs a scan in which the only restricted webhook moves onto the page that was just read."""

    async def run_with_client(scan):
        class DeletingTransport(httpx.AsyncHTTPTransport):
            async def handle_async_request(self, request):
                response = await super().handle_async_request(request)
                n8n.workflows.pop("w0000", None)
                return response

        async with N8nClient(InstanceConfig(n8n.url, n8n.api_key), DeletingTransport()) as client:
            return await scan(client)

    with start_large_instance_mock(PAGE_SIZE + 2) as n8n:
        n8n.save(f"w{PAGE_SIZE:04}", settings={}, activeVersion=WEBHOOK_GRAPH)
        yield lambda scan: asyncio.run(run_with_client(scan))


def test_project_access_check_with_concurrent_deletion_finds_restricted_workflow(run_scan):
    with pytest.raises(AccessDeniedError, match=f"w{PAGE_SIZE:04}"):
        run_scan(lambda client: require_accessible_project(AccessPolicy(client), "project1", "n8n_projects_delete"))


def test_webhook_ownership_check_with_concurrent_deletion_finds_other_owner(run_scan):
    workflow = {"id": "own", **WEBHOOK_GRAPH}
    with pytest.raises(WebhookOwnershipError, match=f"w{PAGE_SIZE:04}"):
        run_scan(lambda client: require_webhook_ownership(client, workflow, list_triggers(workflow)[0], {}))


def test_published_triggers_with_concurrent_deletion_are_complete(run_scan):
    async def list_workflow_ids(client):
        return [trigger.workflow_id async for trigger in iter_published_triggers(client)]

    assert f"w{PAGE_SIZE:04}" in run_scan(list_workflow_ids)
