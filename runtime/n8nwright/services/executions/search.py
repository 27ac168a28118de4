"""Search the executions of accessible workflows."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from n8nwright.common.concurrency import prefetch, run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.common.truncation import estimate_json_size
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node
from n8nwright.domain.diagnosis.outline import MAX_ITEM_BYTES, ItemLimits, NodeSummary, summarize_nodes
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import executions, waiting_executions
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context
from n8nwright.services.executions import listing, local_store
lazy from n8nwright.services.executions.external_data import find_external_node_names

_SCAN_TIMEOUT_SECONDS = 20
# The number of executions whose data one search reads.
MAX_OUTLINED_EXECUTIONS = 25
_MAX_UNREQUESTED_ITEM_BYTES = 12_000
_MAX_UNREQUESTED_TEXT_BYTES = 300


@dataclass(frozen=True)
class ExecutionSearchResult:
    """One page of executions, newest first."""

    executions: list[JsonObject]
    # The number of matches on all pages, or -1 if it is unknown.
    count: int
    is_count_estimated: bool
    # Why matches may be missing.
    truncation_note: str | None


async def search_executions(
    context: Context, execution_filter: executions.ExecutionFilter, limit: int
) -> ExecutionSearchResult:
    """Return the newest `limit` accessible executions that match `execution_filter`, including test executions."""
    n8n, workflow_id = context.n8n, execution_filter.workflow_id
    with prefetch(_list_accessible_executions(context.access, execution_filter, limit + 1)) as search_task:
        # With --all-workflows, this read only distinguishes an unknown ID from a workflow without executions.
        if workflow_id and not (context.access.all_workflows and (await search_task)[0]):
            await context.access.get_workflow(workflow_id)
        saved_executions, is_complete = await search_task
    test_executions = local_store.list_stored_executions(n8n, workflow_id) if workflow_id else []
    matches = executions.sort_newest_first([*saved_executions, *filter(execution_filter.matches, test_executions)])
    count, estimated = (len(matches), False) if is_complete and execution_filter.below_id is None else (-1, False)
    if count == -1 and n8n.has_login and (workflow_id or context.access.all_workflows):
        count, estimated = await listing.count_executions(n8n, execution_filter)
        count += sum(map(replace(execution_filter, below_id=None).matches, test_executions))
    truncation_note = None
    if not is_complete and len(saved_executions) <= limit:
        truncation_note = (
            f"The search stopped after {_SCAN_TIMEOUT_SECONDS} s, short of the oldest runs. Name a workflowId, or one "
            "status."
        )
    elif (
        "waiting" in execution_filter.statuses
        and not n8n.has_login
        and not await capabilities.can_list_waiting_executions(n8n)
    ):
        truncation_note = (
            f"Waiting runs before this instance's latest {waiting_executions.RECENT_ID_COUNT} runs may be missing: "
            "this n8n release lists them all only with the editor login."
        )
    return ExecutionSearchResult(matches[:limit], count, estimated, truncation_note)


async def load_node_summaries(
    context: Context, workflow: Workflow, execution_ids: Sequence[str], node_names: Sequence[str] | None
) -> dict[str, list[NodeSummary] | None]:
    """Return the summaries of `node_names`, with their items, for the leading `execution_ids` of `workflow`.

    The default nodes are those with external data or an error. The result is shorter than `execution_ids` if reading
    them exceeds the timeout. Raise for a name that is in neither the workflow nor any of the executions.
    """
    known_names = dict.fromkeys(node["name"] for node in workflow["nodes"])
    max_bytes = (MAX_ITEM_BYTES if node_names else _MAX_UNREQUESTED_ITEM_BYTES) // max(len(execution_ids), 1)

    def summarize_execution(execution: JsonObject) -> list[NodeSummary] | None:
        tasks_by_node = get_tasks_by_node(execution)
        known_names.update(dict.fromkeys(tasks_by_node))
        names = node_names or find_external_node_names(execution)
        selected = {
            name: tasks
            for name, tasks in tasks_by_node.items()
            if name in names or (not node_names and any(task.get("error") for task in tasks))
        }
        item_limits = ItemLimits(names, max_bytes, max_text_bytes=None if node_names else _MAX_UNREQUESTED_TEXT_BYTES)
        return summarize_nodes(execution, selected, context.n8n.secrets, item_limits)

    deadline, summaries = time.monotonic() + _SCAN_TIMEOUT_SECONDS, {}
    # An execution can have tens of MB, so only one is in memory at a time.
    for execution_id in execution_ids:
        execution = await context.access.get_execution_of(workflow, execution_id)
        summarize = partial(summarize_execution, execution)
        summaries[execution_id] = await run_in_thread_if_large(estimate_json_size(execution), summarize)
        if time.monotonic() > deadline:
            break
    if name := next((name for name in node_names or () if name not in known_names), None):
        raise N8nwrightError(f"The workflow has no node '{name}'.{format_suggestion(name, known_names)}")
    return summaries


async def _list_accessible_executions(
    access: AccessPolicy, execution_filter: executions.ExecutionFilter, min_count: int
) -> tuple[list[JsonObject], bool]:
    """Return the newest accessible executions, stopping once there are `min_count`, and whether the list is complete.

    The caller must check access to the workflow named in `execution_filter`.
    """
    matches: list[JsonObject] = []
    is_accessible = {execution_filter.workflow_id: True}
    deadline = time.monotonic() + _SCAN_TIMEOUT_SECONDS
    async for page in listing.iter_execution_pages(access.n8n, execution_filter, min_count):
        # An access check costs requests, so a workflow is checked only when one of its executions is reached.
        for start in range(0, len(page), min_count):
            batch = page[start : start + min_count]
            new_ids = {execution["workflowId"] for execution in batch} - is_accessible.keys()
            restricted_ids = await access.find_restricted_ids(new_ids, expect_published=True)
            is_accessible |= {workflow_id: workflow_id not in restricted_ids for workflow_id in new_ids}
            matches += [execution for execution in batch if is_accessible[execution["workflowId"]]]
            if len(matches) >= min_count:
                return matches, False
        if time.monotonic() > deadline:
            return matches, False
    return matches, True
