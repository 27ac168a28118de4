"""Test which nodes of a failed execution count as writes that a run from its trigger would repeat."""

import pytest

from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.workflow_tests.recordings import Recording
from n8nwright.services.retries.completed_writes import iter_completed_writes
from tests.support.rest_client import build_code_node, build_linear_workflow, build_node, build_webhook_node
from tests.support.servers.in_memory_n8n import InMemoryN8n

GET, POST = (build_node("Step", "httpRequest", 4.2, {"method": name, "url": "https://a"}) for name in ("GET", "POST"))
DEDUPLICATION = build_node("Step", "removeDuplicates", 2, {"operation": "removeItemsSeenInPreviousExecutions"})


def list_writes(catalog, step, *, has_failed=False, item_count=1, status="error"):
    n8n = InMemoryN8n()
    n8n.add_workflow(build_linear_workflow(build_webhook_node(), step, build_node("Last", "noOp"), settings={}))
    outputs = {"Hook": [{}] * item_count} | ({} if has_failed else {"Step": [{}]})
    n8n.add_execution("workflow1", outputs, errors={"Step" if has_failed else "Last": "Failed"})
    return list(iter_completed_writes(Recording(ExecutionView(n8n.executions["1"] | {"status": status})), catalog))


@pytest.mark.parametrize(
    ("step", "options", "expected"),
    [
        (GET, {}, []),
        (POST, {}, ["Step"]),
        (POST, {"has_failed": True}, []),
        (POST, {"has_failed": True, "item_count": 2}, ["Step"]),
        (POST, {"has_failed": True, "status": "crashed"}, ["Step"]),
        (DEDUPLICATION, {}, ["Step"]),
        (build_node("Step", "removeDuplicates", 2), {}, []),
        (build_code_node("Step", "$getWorkflowStaticData('global').seen = 1; return [];"), {}, ["Step"]),
        (build_code_node("Step", "return [];"), {}, []),
    ],
)
def test_iter_completed_writes_yields_nodes_that_may_have_written(catalog, step, options, expected):
    assert list_writes(catalog, step, **options) == expected
