"""Tests that a large audit gives the same result with and without its worker process, and leaves no process behind."""

import asyncio
import os
import pickle
import sys
from contextlib import closing

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.domain.audit.inspection import inspect_workflow
from n8nwright.domain.node_catalog.catalog import EmptyCatalog
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.audit import record_loader, run, worker
from n8nwright.services.audit.worker import InspectionWorker
from tests.support.rest_client import build_node
from tests.support.servers.in_memory_n8n import API_KEY, URL
from tests.tools.offline.workflows import WEBHOOK_NODE, build_workflow

WORKFLOW_COUNT = 6


@pytest.fixture
def workers(n8n, monkeypatch, tmp_path):
    """Return the list of started workers, for an instance on which every audit needs one."""
    started_workers = []

    def start_worker(catalog):
        started_workers.append(InspectionWorker(catalog))
        return started_workers[-1]

    for number in range(WORKFLOW_COUNT):
        nodes = [WEBHOOK_NODE, build_node(f"Code {API_KEY}", "code", 2, {"jsCode": f"return [{number}"})]
        n8n.add_workflow(build_workflow(f"Workflow {number}", nodes), is_published=True)
    monkeypatch.setenv("N8NWRIGHT_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    monkeypatch.setattr(run, "_PAGE_SIZE", 2)
    monkeypatch.setattr(record_loader, "_WORKER_THRESHOLD", 0)
    monkeypatch.setattr(record_loader, "InspectionWorker", start_worker)
    return started_workers


async def run_audit(n8n, catalog, progress=lambda _: asyncio.sleep(0)):
    client = N8nClient(InstanceConfig(URL, API_KEY), httpx.MockTransport(n8n.handle_request))
    try:
        return (await run.audit_workflows(AccessPolicy(client), catalog, progress)).records
    finally:
        await client.close()


def inspect_all_workflows(n8n, catalog):
    return [inspect_workflow(workflow, catalog, [API_KEY]) for workflow in n8n.workflows.values()]


def test_audit_with_worker_shares_the_work_and_returns_same_records(n8n, catalog, workers, monkeypatch):
    def inspect_in_parent(workflow, *arguments):
        parent_ids.append(workflow["id"])
        return inspect_workflow(workflow, *arguments)

    parent_ids = []
    monkeypatch.setattr(record_loader, "inspect_workflow", inspect_in_parent)
    records = asyncio.run(run_audit(n8n, catalog))
    assert records == inspect_all_workflows(n8n, catalog)
    assert all("code_syntax" in repr(record) and API_KEY not in repr(record) for record in records)
    assert 0 < len(parent_ids) < WORKFLOW_COUNT
    assert asyncio.run(run_audit(n8n, catalog)) == records
    assert [started.process.returncode is not None for started in workers] == [True]


@pytest.mark.parametrize("failure", ["missing interpreter", "other version", "killed"])
def test_audit_with_failing_worker_returns_all_records(n8n, catalog, workers, monkeypatch, tmp_path, failure):
    async def kill_worker(_):
        if failure == "killed":
            workers[0].process.kill()

    if failure == "missing interpreter":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    elif failure == "other version":
        monkeypatch.setattr(worker, "__version__", "0.0.0")
    assert asyncio.run(run_audit(n8n, catalog, kill_worker)) == inspect_all_workflows(n8n, catalog)


def test_audit_when_cancelled_stops_worker_and_permits_another(n8n, catalog, workers):
    async def cancel_audit(_):
        asyncio.current_task().cancel()

    for _ in range(2):
        with pytest.raises(asyncio.CancelledError):
            asyncio.run(run_audit(n8n, catalog, cancel_audit))
    assert [started.process.returncode is not None for started in workers] == [True, True]


def test_worker_when_parent_closes_stdin_exits(catalog):
    with closing(InspectionWorker(catalog)) as started:
        started.process.stdin.close()
        assert started.process.wait(60) == 0


def test_catalog_after_pickling_keeps_its_attributes(catalog):
    restored = pickle.loads(pickle.dumps(catalog))
    assert restored.get_description("n8n-nodes-base.set") == catalog.get_description("n8n-nodes-base.set")
    assert restored.n8n_version == catalog.n8n_version
    empty_catalog = EmptyCatalog("2.0.0", "it is offline")
    assert vars(pickle.loads(pickle.dumps(empty_catalog))) == vars(empty_catalog)
