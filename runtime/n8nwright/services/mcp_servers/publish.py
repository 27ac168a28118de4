"""Publish the sub-workflows of an MCP server, and roll back publications and edits."""

from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter

from n8nwright.domain.mcp_tools.inline_subworkflows import index_owned_subworkflow_ids, is_planned_id
from n8nwright.domain.node_catalog.catalog import Catalog, is_trigger
from n8nwright.domain.workflow.model import BASE, Workflow
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import publishing, workflow_reads
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.mcp_servers.graph_checks import format_subworkflow
from n8nwright.services.rollback import RollbackStack
from n8nwright.services.workflows import locks
from n8nwright.services.workflows.call_graph import CallEdge, CallGraphLoader
from n8nwright.services.workflows.edits import rebase_edit
from n8nwright.services.workflows.publish import PublishResult, publish_workflow
from n8nwright.services.workflows.records.draft_ownership import list_foreign_ranges
from n8nwright.services.workflows.save import save_workflow

# Publishing does not start these triggers.
_PASSIVE_TRIGGER_TYPES = (f"{BASE}executeWorkflowTrigger", f"{BASE}manualTrigger", f"{BASE}errorTrigger")


class _RevertedWorkflowIds(set[str]):
    """The IDs of the workflows that a rollback in this process has unpublished."""


async def list_subworkflows_to_publish(
    access: AccessPolicy, call_edges: list[CallEdge], server: Workflow, catalog: Catalog
) -> list[Workflow]:
    """Return the unpublished sub-workflows in `call_edges`, callees first.

    Raise if one is restricted, was unpublished earlier, or has a trigger that publishing would start.
    """
    unpublished = {
        edge.target_id: edge.target
        for edge in call_edges
        if edge.target and edge.target is not server and not edge.target.get("activeVersionId")
    }
    for workflow_id, workflow in unpublished.items():
        access.require_accessible(workflow)
        if reason := await _get_publish_blocking_reason(access.n8n, workflow, catalog):
            fix = (
                "Remove that trigger from its workflowCode."
                if is_planned_id(workflow_id)
                else "If it is meant to be live, use publish_workflow on it first."
            )
            raise N8nwrightError(f"Nothing was saved. Sub-workflow {format_subworkflow(workflow)} {reason}. {fix}")
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(unpublished, ()))
    for edge in call_edges:
        if edge.target_id in unpublished and edge.caller.get("id") in unpublished.keys() - {edge.target_id}:
            sorter.add(edge.caller["id"], edge.target_id)
    try:
        return [unpublished[workflow_id] for workflow_id in sorter.static_order()]
    except CycleError:
        return list(reversed(unpublished.values()))


async def _get_publish_blocking_reason(n8n: N8nClient, workflow: Workflow, catalog: Catalog) -> str | None:
    """Return why `workflow` must not be published automatically, or None."""
    for node in workflow["nodes"]:
        if is_trigger(node, catalog) and node["type"] not in _PASSIVE_TRIGGER_TYPES and not node.get("disabled"):
            return f"is unpublished, and publishing it would also start its trigger '{node['name']}'"
    # The public API does not report whether a workflow was ever published.
    is_new = is_planned_id(workflow["id"]) or workflow["id"] in n8n.cache.get_state(_RevertedWorkflowIds)
    if n8n.has_login and not is_new:
        with suppress(ApiError):
            if await n8n.request_editor_api(
                "GET", build_path("/workflow-history/workflow/{}/publish-timeline", workflow["id"])
            ):
                return "was published once, and has been turned off since"
    return None


async def publish_owned_subworkflows(
    access: AccessPolicy, server: Workflow, catalog: Catalog, rollback: RollbackStack
) -> None:
    """Publish the unpublished sub-workflows that were created for the tools of `server`, which fail without them."""
    owned_ids = set(index_owned_subworkflow_ids(server).values())
    edges = [edge for edge in await CallGraphLoader(access).list_call_edges(server) if edge.target_id in owned_ids]
    await publish_drafts(access, await list_subworkflows_to_publish(access, edges, server, catalog), catalog, rollback)


async def publish_drafts(
    access: AccessPolicy, drafts: list[Workflow], catalog: Catalog, rollback: RollbackStack
) -> list[PublishResult]:
    """Publish the validated version of each of `drafts`, recording each step in `rollback`."""

    async def publish_draft(draft: Workflow) -> PublishResult:
        async with locks.lock_workflow(draft["id"]):
            return await publish_workflow(access, draft, draft["versionId"], catalog=catalog)

    return [
        await rollback.apply_step(
            f"publishing workflow {draft['id']}", publish_draft(draft), partial(_revert_publish, access.n8n, draft)
        )
        for draft in drafts
    ]


async def _revert_publish(n8n: N8nClient, draft: Workflow, _: object) -> None:
    current = await workflow_reads.fetch_workflow(n8n, draft["id"])
    if current.get("activeVersionId") == draft["versionId"]:
        n8n.cache.get_state(_RevertedWorkflowIds).add(draft["id"])
        await publishing.unpublish_workflow(n8n, current)


async def restore_workflow(access: AccessPolicy, before: Workflow, attempted: Workflow, _: object) -> None:
    """Restore the draft and the published version of `before`, unless the draft no longer matches `attempted`."""
    n8n = access.n8n
    current, published_id = await workflow_reads.fetch_workflow(n8n, before["id"]), before.get("activeVersionId")
    if _list_node_parameters(current) != _list_node_parameters(attempted):
        return
    was_draft_published = published_id == before["versionId"]
    previous_fields = {key: before[key] for key in ("name", "nodes", "connections") if before[key] != attempted[key]}
    if (
        all(current[key] == value for key, value in previous_fields.items())
        and current.get("activeVersionId") == published_id
    ):
        return
    # Restoring earlier sub-workflow calls adds no new call, so the access policy does not apply.
    unrestricted_access = AccessPolicy(n8n, all_workflows=True)
    if current.get("activeVersionId") and not was_draft_published and not await capabilities.can_save_drafts(n8n):
        # On this n8n, saving a published workflow also publishes it, and the old draft must not be published.
        await publishing.unpublish_workflow(n8n, current)
    build_edit = rebase_edit(current, current | previous_fields, list_foreign_ranges(before))
    result = await save_workflow(
        unrestricted_access, before["id"], build_edit, allow_production_changes=was_draft_published
    )
    published_id = result.draft["versionId"] if was_draft_published else published_id
    if not published_id:
        await publishing.unpublish_workflow(n8n, result.before)
    elif published_id != result.before.get("activeVersionId"):
        await publish_workflow(access, result.before, published_id, check_warnings=())


def _list_node_parameters(workflow: Workflow) -> list[object]:
    return [(node["name"], node.get("parameters")) for node in workflow["nodes"]]
